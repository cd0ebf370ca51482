"""A result's layout, and the manifest that lists its files. docs/results.md describes both."""

import hashlib
import re
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Self

from pydantic import ConfigDict, Field

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.storage.records import Bounds as Bounds
from cityloom.storage.records import FileList, ManifestPart, RecordList, ShardList
from cityloom.storage.records import FileRecord as FileRecord
from cityloom.storage.records import PartialSum as PartialSum
from cityloom.storage.records import ShardRecord as ShardRecord
from cityloom.storage.scanner import scan_manifest
from cityloom.storage.store import Chunks, Writer

FORMAT = 2
MANIFEST = "manifest.json"
TILESET = "tileset.json"
PREVIEW = "preview.png"
ROOT_FILES = (TILESET, PREVIEW, MANIFEST)
RECEIPT, MASSING, OVERVIEW = "receipt", "massing", "overview"
SHARD_PATH = re.compile(
    r"shards/((-?[0-9]+_-?[0-9]+|shared)/[a-z0-9_]+|receipts/[0-9a-f]{16}/-?[0-9]+_-?[0-9]+)-[0-9a-f]{16}\.[a-z0-9]+"
)
_LISTS: dict[str, type[RecordList[Any]]] = {"shards": ShardList, "files": FileList}
_DAMAGE = (ValueError, KeyError, TypeError, RecursionError, struct.error)


class DamagedManifestError(InputError):
    """No version of cityloom could read it."""


class ReportedSum(ManifestPart):
    """What a city's rules reported under a name, and for how many shapes."""

    sum: float
    count: int


class Overviews(ManifestPart):
    """How many coarse tiles stand above the shards, and what those that were not reused cost."""

    count: int = 0
    reused: int = 0
    energy: int = 0


class Totals(ManifestPart):
    """A result's sums. `bytes` counts every file that the manifest lists."""

    shards: int = 0
    reused: int = 0
    nodes: int = 0
    leaves: int = 0
    vertices: int = 0
    triangles: int = 0
    bytes: int = 0
    energy: int = 0

    @classmethod
    def of(cls, shards: Iterable[ShardRecord], files: Iterable[FileRecord], overviews: Overviews | None = None) -> Self:
        """The sums over some shards, the files that belong to none of them, and the overviews."""
        sums = Counter(bytes=sum(file.bytes for file in files), energy=overviews.energy if overviews else 0)
        for shard in shards:
            sums["shards"] += 1
            sums["bytes"] += shard.stored_bytes
            for name in ("reused", "nodes", "leaves", "vertices", "triangles", "energy"):
                sums[name] += getattr(shard, name)
        return cls(**sums)


class Pin(ManifestPart):
    """A version of a repository's grammar that a job uses."""

    name: str
    version: int
    source: str = Field(description='"own" if the spec names it; otherwise "mine", "team:NAME", "shared" or "import".')


class FootprintSummary(ManifestPart):
    """What became of a file's features. `built` and `skipped` add up to their number."""

    built: int
    skipped: int
    #: The path of the file that lists each skipped feature with its reason.
    skipped_file: str
    #: How many of those that were built got their height from the grammar.
    without_height: int
    regions: int
    crs: str
    origin: tuple[float, float, float]


class Manifest(ManifestPart):
    """A result's table of contents, written after everything that it lists. Its source may add keys."""

    model_config = ConfigDict(extra="allow")

    format: int
    engine: str
    #: Its grammars have hashes in place of their text, except in format 1.
    spec: dict[str, Any]
    #: In a folder that `generate` may choose by itself, which spec's result this is.
    made_from: str | None = None
    #: None where no repository took part.
    grammars: list[Pin] | None = None
    footprints: FootprintSummary | None = None
    #: Whom whatever shows the result must credit, if its source asks for that.
    credit: str | None = None
    #: The files that hold its network of streets, unless that follows from its spec.
    streets: list[str] | None = None
    totals: Totals
    reports: dict[str, ReportedSum] = Field(default_factory=dict)
    #: How many shards this run built for each reason.
    rebuilt: dict[str, int] = Field(default_factory=dict)
    #: None where there are none. Their files are among `files`.
    overviews: Overviews | None = None
    shards: ShardList
    files: FileList
    diagnostics: list[Diagnostic]

    @property
    def surveyed_origin(self) -> tuple[float, float, float] | None:
        """Where on Earth its source put the city, if the source decided that."""
        return self.footprints.origin if self.footprints else None

    @classmethod
    def parse(cls, data: bytes | Iterable[bytes], place: str) -> Self:
        """Read a manifest's bytes, whole or in pieces; `place` names them in errors."""
        try:
            members = scan_manifest([data] if isinstance(data, bytes) else data, as_text=True)
            table: dict[str, Any] = {
                key: _records(key, value) if isinstance(value, Iterator) else value for key, value in members
            }
            if table["format"] > FORMAT and "engine" in table:
                problem = f"has format {table['format']}, and this version reads up to {FORMAT}: upgrade cityloom"
                raise InputError(Diagnostic("error", problem, place))
            return cls.model_validate(table)
        except _DAMAGE:
            raise DamagedManifestError(
                Diagnostic("error", "is not a cityloom manifest, or is damaged", place)
            ) from None

    def pieces(self) -> Iterator[bytes]:
        """Its file, a record at a time. The lines that diagnostics quote are for their owner, and are not stored."""
        quotes: dict[str, Any] = {"diagnostics": {"__all__": {"source"}}}
        keys = list(Manifest.model_fields)
        first = set(keys[: keys.index("shards")])
        yield self.model_dump_json(exclude_none=True, include=first).encode().removesuffix(b"}")
        for key in _LISTS:
            yield f',"{key}":['.encode()
            for index, record in enumerate(getattr(self, key)):
                yield b"," * (index > 0) + record.model_dump_json(exclude_none=True, exclude=quotes).encode()
            yield b"]"
        written = dict.fromkeys([*first, *_LISTS], True)
        yield b"," + self.model_dump_json(exclude_none=True, exclude=written | quotes).encode().removeprefix(b"{")

    def each_file(self) -> Iterator[FileRecord]:
        for shard in self.shards:
            yield from shard.files
        yield from self.files

    def all_files(self) -> list[FileRecord]:
        return list(self.each_file())


def _records(key: str, texts: Iterator[str]) -> RecordList[Any] | None:
    """None if one is no record: the rest of the manifest may yet show that it has a newer format."""
    records = _LISTS[key]()
    for text in texts:
        try:
            records.append_json(text.encode())
        except _DAMAGE:
            return None
    return records


def digest(chunks: Iterable[bytes | memoryview]) -> tuple[int, str]:
    """A file's length and SHA-256, in one pass, so that it may be a stream."""
    hasher, length = hashlib.sha256(), 0
    for chunk in chunks:
        hasher.update(chunk)
        length += memoryview(chunk).nbytes
    return length, hasher.hexdigest()


def is_named_for(path: str, sha256: str) -> bool:
    """Whether the name of a file below `shards` holds this hash."""
    return f"-{sha256[:16]}." in path


def shared_path(kind: str, sha256: str, suffix: str) -> str:
    """Where a file lies that is stored once for all shards."""
    return f"shards/shared/{kind}-{sha256[:16]}.{suffix}"


def write_shard_file(store: Writer, region: tuple[int, int], layer: str, suffix: str, chunks: Chunks) -> FileRecord:
    """Store one of a shard's files under a name that holds its hash."""
    size, sha256 = digest(chunks)
    path = f"shards/{region[0]}_{region[1]}/{layer}-{sha256[:16]}.{suffix}"
    store.write(path, chunks)
    return FileRecord(path=path, layer=layer, bytes=size, sha256=sha256)
