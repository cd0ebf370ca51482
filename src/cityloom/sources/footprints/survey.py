"""A file of footprints once it has been read: an index of its regions, and the files that hold their shares.

Reading runs in a child process. That keeps GDAL's memory and its crashes away from the worker, and lets it be
restricted without changing it for a program that has imported cityloom.
"""

import json
import os
import posixpath
import signal
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from cityloom.assets.files import Files, check_size, naming_the_key
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import CityloomError, InputError, MissingFileError
from cityloom.geometry.globe import Origin
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints.errors import GIVE_CRS, OUT_OF_MEMORY, WANTED_THE_NETWORK, FootprintError
from cityloom.sources.footprints.formats.sides import file_in, known_suffix, link, side_files, side_files_on_disk
from cityloom.sources.footprints.index import Index, Share
from cityloom.sources.footprints.shares import Building, PackedCell, decode, digest
from cityloom.sources.zoning.zonemap import ZoneMap, storey_height
from cityloom.sources.zoning.zones import ZONE_MAP
from cityloom.spec.sources import Footprints
from cityloom.spec.tables import Spec
from cityloom.storage.folder import FolderStore
from cityloom.storage.store import Store

SHARES, SKIPPED, ANSWER = "shares", "skipped.json", "answer.json"
STREETS, POINTS = "streets-{}.json", "points.npy"
#: The signals that a process brings on itself. Any other came from outside, and says nothing of the file.
_CRASHES = ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL")


class ReadingLimits(NamedTuple):
    """The time and the memory that reading an upload may take."""

    seconds: float
    bytes: int


class SurveyRequest(BaseModel, defer_build=True):
    """`path` is where the file really is."""

    path: str
    #: The spec's table, whose package has the child process.
    kind: str = "footprints"
    footprints: Footprints
    #: The user's name for each file of terrain, and where it really is.
    terrain: list[tuple[str, str]] = []
    origin: Origin | None
    #: The origin of the result that this one follows, which stands in for a missing `origin` while it is near.
    earlier_origin: Origin | None = None
    region_size: float
    storey_height: float
    #: Whether the blocks that have no buildings get lots.
    fills: bool = False
    allowance: ReadingLimits | None = None


@dataclass(frozen=True)
class Survey:
    """`files` holds SHARES, SKIPPED and those of the streets."""

    index: Index
    files: Store
    #: The folder of those files, if it lasts only as long as this does.
    scratch: TemporaryDirectory[str] | None = None

    def contents(self, share: Share) -> list[Building | PackedCell]:
        data = bytearray()
        for piece in self.files.stream(SHARES, share.offset):
            data += piece[: share.length - len(data)]
            if len(data) == share.length:
                break
        if digest(bytes(data)) != share.digest:
            raise MissingFileError(f"{self.files.location}/{SHARES} is damaged")
        return decode(bytes(data))


def take_survey(spec: Spec, files: Files, earlier_origin: Origin | None = None) -> Survey:
    """Read the files that a spec's `[footprints]` or `[osm]` names, with its `[terrain]` and its `[zoning]`."""
    name, scratch = spec.subject.paths["path"], TemporaryDirectory(prefix="cityloom-")
    with ExitStack() as failing:
        failing.callback(scratch.cleanup)
        with TemporaryDirectory(dir=scratch.name) as reading:
            try:
                with naming_the_key(f"{spec.kind}.path"):
                    path = (
                        gather(name, files, spec.files, Path(reading))
                        if spec.footprints
                        else _whole(name, files, reading)
                    )
                request = request_for(spec, path, files.are_uploads, earlier_origin)
                with naming_the_key("terrain.path"):
                    request.terrain = [(one, str(_whole(one, files, reading))) for one in spec.terrain_paths]
                if spec.zoning:
                    Path(reading, ZONE_MAP).write_bytes(ZoneMap.read(spec, files, is_on_earth=True).packed())
                index = Index.model_validate(ask_child(request, Path(reading)))
            except FootprintError as error:
                raise InputError(_diagnostic(error, name, spec.kind)) from None
            for kept in (SHARES, SKIPPED, *map(STREETS.format, range(index.street_files))):
                Path(reading, kept).rename(Path(scratch.name, kept))
        failing.pop_all()
    return Survey(index, FolderStore(Path(scratch.name)), scratch)


def heights_of_terrain(spec: Spec, files: Files, points: Floats) -> Floats:
    """The city's y at points that are given as x and z, from the files of the spec's `[terrain]`."""
    with TemporaryDirectory(prefix="cityloom-") as reading:
        with naming_the_key("terrain.path"):
            terrain = [(one, str(_whole(one, files, reading))) for one in spec.terrain_paths]
        request = SurveyRequest(
            path="",
            kind=spec.kind,
            footprints=Footprints(path=terrain[0][0]),
            terrain=terrain,
            origin=spec.output.place,
            region_size=0,
            storey_height=0,
            allowance=ReadingLimits(limits.READING_SECONDS, limits.READING_BYTES) if files.are_uploads else None,
        )
        np.save(Path(reading, POINTS), points)
        try:
            ask_child(request, Path(reading))
        except FootprintError as error:
            raise InputError(_diagnostic(error, terrain[0][0], "terrain")) from None
        return np.asarray(np.load(Path(reading, POINTS)))


def _whole(name: str, files: Files, scratch: str) -> Path:
    return files.whole(name, limits.FOOTPRINT_BYTES, Path(mkdtemp(dir=scratch))).absolute()


def request_for(spec: Spec, path: Path, is_upload: bool = False, earlier_origin: Origin | None = None) -> SurveyRequest:
    """An extract's buildings are read as footprints are."""
    options = spec.footprints or Footprints(**spec.subject.model_dump(exclude={"fill"}))
    return SurveyRequest(
        path=str(path),
        kind=spec.kind,
        footprints=options,
        origin=spec.output.place,
        earlier_origin=earlier_origin,
        region_size=spec.region_size,
        storey_height=storey_height(spec),
        fills=bool(spec.osm and spec.osm.fill),
        allowance=ReadingLimits(limits.READING_SECONDS, limits.READING_BYTES) if is_upload else None,
    )


def _diagnostic(error: FootprintError, name: str, kind: str) -> Diagnostic:
    if error.line:
        return Diagnostic("error", error.message, name, error.line, error.column, hint=error.hint)
    return Diagnostic("error", f"{name!r} {error.message}", key=f"{kind}.{error.key}", hint=error.hint)


def ask_child(request: SurveyRequest, folder: Path) -> object:
    """The JSON that the child process of a kind makes of its file."""
    settings = {"PROJ_NETWORK": "OFF", "OPENBLAS_NUM_THREADS": "1"}
    environment = os.environ | settings | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", f"cityloom.sources.{request.kind}.child", str(folder)]
    child = subprocess.run(command, input=request.model_dump_json().encode(), capture_output=True, env=environment)
    if child.returncode:
        raise _failure(request, child.returncode, child.stderr.decode(errors="replace"))
    answer = json.loads((folder / ANSWER).read_text())
    if "error" in answer:
        raise FootprintError(**answer["error"])
    if "terrain" in answer:
        name, problem, hint = answer["terrain"]
        raise InputError(Diagnostic("error", f"{name!r} {problem}", key="terrain.path", hint=hint))
    return answer["index"]


def _failure(request: SurveyRequest, code: int, printed: str) -> Exception:
    """Why the child left no answer. Whatever the file would cause again is the input's fault, and is not retried."""
    killer, allowance = {-known.value: known.name for known in signal.Signals}.get(code), request.allowance
    if code == WANTED_THE_NETWORK:
        return FootprintError("refers to a URL, which is never opened", f"remove the link, and {GIVE_CRS}")
    if code == OUT_OF_MEMORY or (killer == "SIGABRT" and ("bad_alloc" in printed or "Out of memory" in printed)):
        most = f"the limit of {allowance.bytes:,} bytes" if allowance else "this machine has"
        return FootprintError(f"needs more memory to read than {most}", "divide it")
    if killer == "SIGALRM" and allowance:
        return FootprintError(f"takes more than the limit of {allowance.seconds:g} s to read", "divide it")
    if killer in _CRASHES:
        return FootprintError(f"crashed its reader ({killer})", "it may be damaged, so export it again")
    cause = killer or printed.strip().rpartition("\n")[2] or f"exit code {code}"
    return CityloomError(f"reading {request.footprints.path!r} failed: {cause}")


def gather(name: str, files: Files, sent: dict[str, str] | None, scratch: Path) -> Path:
    """Link a file and its side files into one folder, under names of our own. `sent` is the spec's uploads."""
    if files.folder is not None:
        name = name.replace("\\", "/")
        if inside := file_in(files.folder / os.path.expanduser(name)):
            name = posixpath.join(name, inside)
    sides = _sides(name, files, sent)
    main = Path(mkdtemp(dir=scratch), "footprints" + known_suffix(name))
    if sides and not any(role.startswith(".") for role in sides):
        main.mkdir()
        places = {main / role: table for role, table in sides.items()}
    else:
        places = {main: name} | {main.with_suffix(role): side for role, side in sides.items()}
    size = 0
    for place, one in places.items():
        link(files.whole(one, limits.FOOTPRINT_BYTES, Path(mkdtemp(dir=scratch))), place)
        check_size(name, size := size + place.stat().st_size, limits.UNZIPPED_BYTES)
    return main


def _sides(name: str, files: Files, sent: dict[str, str] | None) -> dict[str, str]:
    if files.folder is None:
        return side_files(name, sent or {})
    name = name.rstrip("/")
    found = side_files_on_disk(files.folder / os.path.expanduser(name))
    return {role: posixpath.join(posixpath.dirname(name), side) for role, side in found.items()}
