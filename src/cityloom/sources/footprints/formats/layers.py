"""What every reader takes and gives."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.base.names import look_up_tag
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.formats.sides import link
from cityloom.sources.footprints.properties import Tags
from cityloom.spec.sources import Footprints

#: Stands for geometry that a feature has, but that could not be turned into well-known binary.
UNREADABLE = b"?"


@dataclass
class Features:
    """Columns with an entry for each feature, in the file's order."""

    #: Well-known binary, or None.
    geometry: NDArray[Any]
    tags: list[Tags]
    #: The ids that a format keeps apart from the columns, as GeoJSON does.
    ids: list[str | None]
    crs: str | None
    #: The places, from 1, of the file's entries that are not features.
    strays: list[int]
    #: Those of the whole layer, in its own coordinates, from a reader that left out what is far from the spec's `bbox`.
    bounds: tuple[float, float, float, float] | None = None


class FeatureLayer(NamedTuple):
    """`name` is "" in a format that has no layers."""

    name: str
    read: Callable[[], Features]
    may_have_areas: bool = True


@dataclass(frozen=True)
class Dataset:
    """A file, or a geodatabase's folder, with its side files by role. `name` is the user's, and is never opened."""

    name: str
    path: Path
    sides: dict[str, Path]
    options: Footprints
    scratch: Path

    def head(self, size: int = 4096) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    def new_path(self, suffix: str) -> Path:
        """In a folder of its own. GDAL wants a suffix, and should find nothing beside a file that was not put there."""
        return Path(mkdtemp(dir=self.scratch), "footprints" + suffix)

    def isolated(self, suffix: str, roles: Iterable[str] = ()) -> Path:
        """The file under a new path, with those of its side files that have these roles."""
        link(self.path, path := self.new_path(suffix))
        for role in self.sides.keys() & roles:
            link(self.sides[role], path.with_suffix(role))
        return path

    def crs_beside(self) -> str | None:
        """What the .prj says, for a format that cannot name a system itself."""
        prj = self.sides.get(".prj")
        return (prj and prj.read_text("utf-8-sig", "replace").strip()) or None


def check_count(features: int) -> None:
    if features > limits.FEATURES:
        hint = "divide it; or, for GeoParquet, a database or a Shapefile, give a small footprints.bbox"
        raise FootprintError(f"has more than the limit of {limits.FEATURES:,} features", hint)


def only_system(named: set[str | None]) -> str | None:
    """For a format in which each feature may name one."""
    if len(named := named - {None}) > 1:
        raise FootprintError("has features in several coordinate systems", "export them in one")
    return next(iter(named), None)


def element_ids(ids: Sequence[str | None], tags: list[Tags]) -> list[str | None]:
    """XML's ids yield to a column of ids, and do not count where the writer only numbered the rows."""
    numbers = [int(found[1]) for one in ids if (found := re.search(r"[._]([0-9]{1,9})$", one or ""))]
    if numbers in (list(range(len(ids))), list(range(1, len(ids) + 1))):
        return [None] * len(ids)
    return [None if look_up_tag(columns, "id") else one for one, columns in zip(ids, tags, strict=True)]
