"""What serving a result needs of its manifest, in columns: some 120 bytes a file."""

import hashlib
import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.base.errors import InputError
from cityloom.engine.hierarchy import Mask
from cityloom.geometry.indices import Rows
from cityloom.results.picking import extent
from cityloom.results.query import NodeQuery
from cityloom.sources import from_spec_alone
from cityloom.sources.source import Source
from cityloom.spec.parser import parse_spec
from cityloom.storage.manifest import MANIFEST
from cityloom.storage.scanner import scan_manifest
from cityloom.storage.streams import PIECE_BYTES

_PUBLIC_KEYS = (
    "format",
    "engine",
    "spec",
    "footprints",
    "credit",
    "streets",
    "totals",
    "reports",
    "overviews",
    "shards",
    "files",
    "diagnostics",
)
_PRIVATE_SPEC_KEYS = ("grammars", "restrict", "files")
_EVERYWHERE = (-np.inf, -np.inf, np.inf, np.inf)


@dataclass(frozen=True)
class ResultFile:
    """A file of a result."""

    path: str
    bytes: int
    sha256: str


class ResultIndex:
    """A result's files by path, and its trees by shard. Raises ValueError for a manifest that is damaged."""

    def __init__(self, manifest: Iterable[bytes]) -> None:
        self._paths, self._hashes, self._ends, self._sizes = bytearray(), bytearray(), array("q", [0]), array("q")
        self._trees, keys, areas, extents = array("q"), array("q"), array("d"), array("d")
        #: Its source, if that follows from its spec.
        self.source: Source | None = None
        self.credit: str | None = None
        self.streets: list[str] = []
        regions = array("q")
        hasher, size = hashlib.sha256(), 0

        def measured() -> Iterator[bytes]:
            nonlocal size
            for piece in manifest:
                hasher.update(piece)
                size += len(piece)
                yield piece

        def add(file: dict[str, Any]) -> None:
            if file.get("layer") == "tree":
                self._trees.append(len(keys))
            keys.append(hash(file["path"]))
            self._paths += file["path"].encode()
            self._ends.append(len(self._paths))
            self._sizes.append(file["bytes"])
            self._hashes += bytes.fromhex(file["sha256"])

        pieces = measured()
        for key, value in scan_manifest(pieces):
            if key == "spec":
                # A worker of a newer version may have written it. Every shard is then searched for an id.
                with suppress(InputError):
                    self.source = from_spec_alone(parse_spec(_public_spec(value)))
            elif key == "credit":
                self.credit = value
            elif key == "streets":
                self.streets = list(value)
            elif key in ("shards", "files"):
                for entry in value:
                    for file in entry["files"] if key == "shards" else [entry]:
                        add(file)
                    if key == "shards":
                        regions.extend(entry["region"])
                        areas.extend(entry.get("area") or _EVERYWHERE)
                        extents.extend(extent(areas[-4:], entry.get("bounds")))
        for _ in pieces:
            pass
        add({"path": MANIFEST, "bytes": size, "sha256": hasher.hexdigest()})
        self._areas, self._extents = np.asarray(areas).reshape(-1, 4), np.asarray(extents).reshape(-1, 4)
        self._regions, self._rows = np.asarray(regions).reshape(-1, 2), np.argsort(keys)
        self._keys = np.asarray(keys)[self._rows]

    @property
    def bytes(self) -> int:
        """The memory that it takes."""
        columns = self._paths, self._hashes, self._ends, self._sizes, self._trees
        return sum(memoryview(column).nbytes for column in columns) + 2 * (self._keys.nbytes + self._areas.nbytes)

    @property
    def manifest(self) -> ResultFile:
        return self._entry(len(self._sizes) - 1)

    def find(self, path: str) -> ResultFile | None:
        first, last = self._keys.searchsorted(hash(path)), self._keys.searchsorted(hash(path), "right")
        return next((entry for entry in map(self._entry, self._rows[first:last]) if entry.path == path), None)

    def entries(self) -> Iterator[ResultFile]:
        """Every file, the manifest last."""
        return map(self._entry, range(len(self._sizes)))

    def tree(self, shard: int) -> ResultFile:
        return self._entry(self._trees[shard])

    def shards(self, query: NodeQuery) -> Rows:
        """The shards that may hold a match, in order."""
        possible = np.ones(len(self._areas), bool)
        if query.area is not None:
            possible &= _meeting(self._areas, query.area)
        if query.near is not None:
            possible &= _meeting(self._areas, [*query.near] * 2)
        if query.start is not None and self.source and (homes := self.source.regions_with(query.start)) is not None:
            possible &= np.any([(self._regions == home).all(axis=1) for home in homes], axis=0)
        return np.flatnonzero(possible)

    def shards_at(self, point: Sequence[float]) -> Rows:
        """The shards that may have something at a point, the nearest first."""
        place = [point[0], point[2]]
        shards = np.flatnonzero(_meeting(self._extents, place * 2))
        nearest = np.clip(place, self._areas[shards, :2], self._areas[shards, 2:])
        return shards[np.argsort(np.linalg.norm(nearest - place, axis=1), kind="stable")]

    def _entry(self, row: int) -> ResultFile:
        path = self._paths[self._ends[row] : self._ends[row + 1]].decode()
        return ResultFile(path, self._sizes[row], self._hashes[32 * row : 32 * row + 32].hex())


def _meeting(areas: NDArray[np.float64], area: Sequence[float]) -> Mask:
    return np.asarray(((areas[:, :2] <= np.add(area[2:], 1e-6)) & (areas[:, 2:] + 1e-6 >= area[:2])).all(axis=1))


def public_manifest(manifest: Iterable[bytes]) -> Iterator[bytes]:
    """A manifest without what it tells of its grammars: their names and sources, and diagnostics, which quote them."""
    held = bytearray()
    for text in _public_parts(manifest):
        held += text.encode()
        if len(held) >= PIECE_BYTES:
            yield bytes(held)
            held.clear()
    yield bytes(held)


def _public_parts(manifest: Iterable[bytes]) -> Iterator[str]:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    members = ((key, value) for key, value in scan_manifest(manifest) if key in _PUBLIC_KEYS)
    for number, (key, value) in enumerate(members):
        yield f'{"," if number else "{"}"{key}":'
        if key in ("shards", "files"):
            yield "["
            for index, entry in enumerate(value):
                yield ("," if index else "") + encode(entry | {"diagnostics": []} if key == "shards" else entry)
            yield "]"
        else:
            yield encode(_public_spec(value) if key == "spec" else [] if key == "diagnostics" else value)
    yield "}"


def _public_spec(spec: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in spec.items() if key not in _PRIVATE_SPEC_KEYS}
