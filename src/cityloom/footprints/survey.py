"""A file of footprints once it has been read: an index of its regions, and the files that hold their shares.

Reading runs in a child process. That keeps GDAL's memory and its crashes away from the worker, and lets it be
restricted without changing it for a program that has imported cityloom.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic import BaseModel

from cityloom import limits
from cityloom.assets.files import AssetError, Files
from cityloom.diagnostics import Diagnostic
from cityloom.errors import CityloomError, InputError
from cityloom.footprints.errors import WANTED_THE_NETWORK
from cityloom.footprints.shares import Building
from cityloom.spec import Footprints, Spec
from cityloom.storage.folder import FolderStore
from cityloom.storage.store import Store

SHARES, SKIPPED, ANSWER = "shares", "skipped.json", "answer.json"
_STOREY_HEIGHT = 3.0


class Request(BaseModel, defer_build=True):
    """`path` is where the file really is."""

    path: str
    footprints: Footprints
    origin: Sequence[float] | None
    region_size: float
    storey_height: float


class Share(NamedTuple):
    """A region that has buildings, and where they lie in the file of shares."""

    region: tuple[int, int]
    buildings: int
    offset: int
    length: int
    digest: str


class Index(BaseModel, defer_build=True):
    origin: tuple[float, float, float]
    crs: str
    built: int
    #: How many features had each reason.
    skipped: dict[str, int]
    repaired: int
    without_height: int
    #: Of those, how many gave one that could not be used, and one such feature's id and value.
    unusable_heights: int
    unusable_example: tuple[str, str] | None
    without_elevation: int
    #: Row by row, from the south-west.
    shares: list[Share]

    def diagnostics(self) -> Iterator[Diagnostic]:
        key = "footprints"
        for reason, count in self.skipped.items():
            yield Diagnostic("warning", f"a feature was skipped because it {reason}", key=key, count=count)
        if self.unusable_example:
            message = "a height cannot be used, such as {1!r} of {0!r}".format(*self.unusable_example)
            yield Diagnostic("warning", message, key=f"{key}.height", count=self.unusable_heights)
        counted = {
            "an invalid outline was repaired": self.repaired,
            "a building has no height, so the grammar chooses one": self.without_height,
            "a building has no elevation, and stands at the origin's": self.without_elevation,
        }
        yield from (Diagnostic("note", message, key=key, count=count) for message, count in counted.items() if count)


@dataclass(frozen=True)
class Survey:
    """`files` holds SHARES and SKIPPED."""

    index: Index
    files: Store
    #: The folder of those files, if it lasts only as long as this does.
    scratch: TemporaryDirectory[str] | None = None

    def buildings(self, share: Share) -> list[Building]:
        data = bytearray()
        with closing(self.files.stream(SHARES, share.offset)) as pieces:  # type: ignore[type-var]
            for piece in pieces:
                data += piece
                if len(data) >= share.length:
                    break
        return Building.decode(bytes(data[: share.length]))

    def copy_to(self, store: Store) -> None:
        for name in (SHARES, SKIPPED):
            store.write(name, list(self.files.stream(name)))


def take_survey(spec: Spec, files: Files) -> Survey:
    """Read the file that a spec's `[footprints]` names."""
    assert spec.footprints is not None
    scratch, storey = TemporaryDirectory(prefix="cityloom-"), spec.params.get("storey_height")
    with ExitStack() as failing, TemporaryDirectory(dir=scratch.name) as reading:
        failing.callback(scratch.cleanup)
        try:
            path = files.whole(spec.footprints.path, limits.FOOTPRINT_BYTES, Path(reading))
        except AssetError as error:
            raise InputError(
                Diagnostic("error", error.args[0], key="footprints.path", hint="".join(error.args[1:]))
            ) from None
        request = Request(
            path=str(path),
            footprints=spec.footprints,
            origin=spec.output.origin,
            region_size=spec.output.region_size,
            storey_height=storey if isinstance(storey, int | float) and storey >= 1 else _STOREY_HEIGHT,
        )
        index = _read_index(request, Path(reading))
        for name in (SHARES, SKIPPED):
            Path(reading, name).rename(Path(scratch.name, name))
        failing.pop_all()
    return Survey(index, FolderStore(Path(scratch.name)), scratch)


def _read_index(request: Request, folder: Path) -> Index:
    environment = os.environ | {"PROJ_NETWORK": "OFF", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", "cityloom.footprints.surveying", str(folder)]
    child = subprocess.run(command, input=request.model_dump_json().encode(), capture_output=True, env=environment)
    name = request.footprints.path
    if child.returncode == WANTED_THE_NETWORK:
        hint = 'remove the link, and name its system as in crs = "EPSG:25832"'
        raise InputError(
            Diagnostic("error", f"{name!r} refers to a URL, which is never opened", key="footprints.path", hint=hint)
        )
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"exit code {child.returncode}"
        raise CityloomError(f"reading {name!r} failed: {cause}")
    answer = json.loads((folder / ANSWER).read_text())
    if error := answer.get("error"):
        place = f"{name!r}, at line {error['line']}," if error["line"] else repr(name)
        raise InputError(
            Diagnostic("error", f"{place} {error['message']}", key=f"footprints.{error['key']}", hint=error["hint"])
        )
    return Index.model_validate(answer["index"])
