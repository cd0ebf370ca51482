"""What every kind of source provides. tests/sources/test_conformance.py holds each kind to it."""

import itertools
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.files import Files
from cityloom.base.diagnostics import Diagnostic
from cityloom.engine.derivation import Starts
from cityloom.engine.values import Lanes
from cityloom.geometry.globe import Origin
from cityloom.geometry.quadtree import Region
from cityloom.spec.references import is_file_name
from cityloom.spec.tables import Spec
from cityloom.storage.folder import FolderStore
from cityloom.storage.store import Store

#: Stores a file of JSON with the result, given its kind and its bytes, and returns its path.
AddFile = Callable[[str, bytes], str]
#: A stretch between two junctions, with the keys that docs/street-network.md lists.
Street = dict[str, Any]
#: An attribute's name, and a value that a zone gives it.
Wish = tuple[str, bool | float | str]
_STREETS_IN_A_FILE = 4000


@dataclass(frozen=True)
class Findings:
    """What a survey found, kept so that no worker has to read the user's files again."""

    #: JSON, which goes into the job's plan. Its `origin`, if it has one, passes to the job that follows.
    index: dict[str, Any]
    shares: Store
    #: The folder of those files, if it lasts only as long as this does.
    scratch: TemporaryDirectory[str] | None = None

    @classmethod
    def of(cls, index: dict[str, Any], files: Mapping[str, bytes]) -> Self:
        scratch = TemporaryDirectory(prefix="cityloom-")
        for name, data in files.items():
            Path(scratch.name, name).write_bytes(data)
        return cls(index, FolderStore(Path(scratch.name)), scratch)


class Inputs(NamedTuple):
    """What a service must be sent."""

    #: What the keys that name files say there.
    paths: dict[str, str]
    #: The files on this machine, by their names there.
    files: dict[str, Path]
    #: For each of the spec's `file_tables`, what its `path` says there.
    others: Mapping[str, str | list[str]] = {}

    def with_others(self, spec: Spec, folder: Path) -> "Inputs":
        """A file's name may say where it lies or what it is, so one whose name is taken keeps it in a folder."""
        files, others = dict(self.files), {}
        for key, table in spec.file_tables.items():
            names = []
            for path in (local_path(folder, given) for given in table.paths):
                name = _sent_name(path)
                choices = itertools.chain([name], (f"{key}-{number}/{name}" for number in itertools.count(2)))
                names.append(next(choice for choice in choices if files.setdefault(choice, path) == path))
            others[key] = table.path_for(names)
        return Inputs(self.paths, files, others)


def local_path(folder: Path, given: str) -> Path:
    """Where a path of a spec in `folder` leads."""
    return folder / os.path.expanduser(given.replace("\\", "/"))


def _sent_name(path: Path) -> str:
    """Its name, less what no upload's name may hold."""
    return path.name if is_file_name(path.name) else re.sub(r"[^\w.-]|^\.*$", "_", path.name, flags=re.ASCII)


def street_files(streets: Iterator[Street]) -> Iterator[bytes]:
    """What a manifest lists as its `streets`."""
    while some := list(itertools.islice(streets, _STREETS_IN_A_FILE)):
        yield json.dumps({"format": 1, "streets": some}, separators=(",", ":")).encode()


class Source(ABC):
    """Start shapes in square regions. Shards are numbered row by row from the south-west.

    Work is counted and sampled in *units*, which are numbered from 0. A unit is one start shape, unless the source
    cannot count those beforehand.
    """

    #: Whether the reader of a result, who may be of a later release, can lay it out again from the spec.
    follows_from_spec: ClassVar[bool] = True
    shards: int
    #: Where on Earth the city's (0, 0, 0) lies, if the source decides that.
    place: Origin | None = None
    #: Whom its data must credit.
    credit: str | None = None
    findings: Findings | None = None
    diagnostics: Sequence[Diagnostic] = ()
    #: Its `Zones.samples`, which are checked against the job's rules.
    zone_samples: Sequence[Wish] = ()
    #: The distance between start shapes, if they have one.
    spacing: float | None = None
    #: Sources that differ in this have no start shape in common.
    cell: object = None

    @classmethod
    def inputs(cls, spec: Spec, folder: Path) -> Inputs:
        """The files that it reads. `folder` is the spec's."""
        local = {key: local_path(folder, path) for key, path in spec.subject.paths.items()}
        names = {key: _sent_name(path) for key, path in local.items()}
        return Inputs(names, {names[key]: path for key, path in local.items()}).with_others(spec, folder)

    @classmethod
    @abstractmethod
    def survey(cls, spec: Spec, files: Files, earlier_place: Origin | None = None) -> Self:
        """Read its files. `earlier_place` is that of the result which this one follows."""

    @classmethod
    def recall(cls, spec: Spec, files: Files, findings: Findings | None) -> Self:
        """The same source in another process. One that keeps no findings is surveyed again."""
        return cls.survey(spec, files)

    @abstractmethod
    def region(self, shard: int) -> Region: ...

    @abstractmethod
    def origin(self, shard: int) -> tuple[float, float, float]:
        """The region's south-west corner, to which its vertices are local."""

    @abstractmethod
    def starts(self, shard: int) -> Starts: ...

    def identity(self, shard: int) -> object:
        """A value that changes whenever a shard's start shapes do, and only then."""
        return self.starts(shard)

    @abstractmethod
    def numbered(self, numbers: Lanes) -> Starts:
        """The start shapes of some units of any shards, for a sample. The numbers are in order."""

    @abstractmethod
    def shard_of_each(self) -> Lanes:
        """Each unit's shard."""

    def units_of(self, shard: int, starts: Sequence[int]) -> Lanes:
        """For some of a shard's start shapes, the places of their units among the shard's."""
        return np.array(starts, np.intp)

    def regions_with(self, start_id: str) -> list[Region] | None:
        """The regions that can hold a start shape, or None if its id does not tell."""
        return None

    def instead_of(self, start_id: str) -> str:
        """A hint, if no start shape has this id but one may have taken its place."""
        return ""

    @abstractmethod
    def reaching(self, area: Sequence[float]) -> NDArray[np.bool_]:
        """Which units may reach into [x_min, z_min, x_max, z_max]."""

    def meets(self, area: Sequence[float]) -> bool:
        """Whether any building may stand there."""
        return bool(self.reaching(area).any())

    @abstractmethod
    def bounds(self) -> tuple[float, float, float, float]:
        """An area that holds the middle of every start shape."""

    def fewer(self, count: int) -> str:
        """What to ask for, in order to get about so many units."""
        return f"{count:,} start shapes"

    def in_preview(self, regions: NDArray[np.int64], bounds: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which of the shards that have geometry the preview shows. The shapes are (shards, 2) and (shards, 2, 3)."""
        return np.ones(len(regions), bool)

    def streets(self, area: Sequence[float] | None = None) -> Sequence[Street]:
        """Its streets that reach into an area, if they follow from the spec. Others are the manifest's `streets`."""
        return ()

    def manifest_part(self, add_file: AddFile) -> dict[str, Any]:
        """The keys that it adds to the manifest."""
        return {}
