"""A result's layout, and the manifest that lists its files. docs/results.md describes both."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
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

# No part may begin with a dot, so a manifest from elsewhere cannot name a file outside its result.
_PART = r"[A-Za-z0-9_-][A-Za-z0-9_.-]*"
#: The lowest and the highest corner of a box, in city coordinates.
Bounds = tuple[tuple[float, float, float], tuple[float, float, float]]


class DamagedManifestError(InputError):
    """No version of cityloom could read it."""


class _Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class FileRecord(_Record):
    """One file of a result."""

    path: Annotated[str, Field(pattern=rf"^{_PART}(/{_PART})*$")]
    layer: str | None = None
    lod: int | None = None
    bytes: int
    sha256: str
    triangles: int | None = None
    #: For a GLB, how far in metres it strays from full detail, and the box around its geometry.
    error: float | None = None
    bounds: Bounds | None = None


class PartialSum(_Record):
    """What one shard reported under a name. Its `parts` add up to that with no rounding."""

    parts: list[float]
    count: int


class ReportedSum(_Record):
    """What a city's rules reported under a name, and for how many shapes."""

    sum: float
    count: int


class ShardRecord(_Record):
    """What building one shard made, and what it cost."""

    region: tuple[int, int]
    files: list[FileRecord]
    #: The paths of the files that it uses together with other shards.
    shared: list[str] = []
    #: Around its geometry at every level; None if it has none.
    bounds: Bounds | None = None
    #: [x_min, z_min, x_max, z_max] around its nodes' centres, so that a query by area can pass it over.
    area: tuple[float, float, float, float] | None = None
    nodes: int
    leaves: int
    vertices: int
    triangles: int
    #: What it cost this run: nothing, if it was `reused` from an earlier one.
    energy: int
    reused: bool = False
    #: None if it reported nothing.
    reports: dict[str, PartialSum] | None = None
    diagnostics: list[Diagnostic] = []

    @property
    def stored_bytes(self) -> int:
        """Levels that come out the same are one file."""
        return sum({file.path: file.bytes for file in self.files}.values())

    def layer(self, name: str) -> list[FileRecord]:
        return [file for file in self.files if file.layer == name]


class Overviews(_Record):
    """How many coarse tiles stand above the shards, and what those that were not reused cost."""

    count: int = 0
    reused: int = 0
    energy: int = 0


class Totals(_Record):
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
    def of(cls, shards: Sequence[ShardRecord], files: Sequence[FileRecord], overviews: Overviews | None = None) -> Self:
        """The sums over some shards, the files that belong to none of them, and the overviews."""
        counts = ("reused", "nodes", "leaves", "vertices", "triangles", "energy")
        sums = {name: sum(map(attrgetter(name), shards)) for name in counts}
        sums["energy"] += overviews.energy if overviews else 0
        size = sum(file.bytes for file in files) + sum(shard.stored_bytes for shard in shards)
        return cls(shards=len(shards), bytes=size, **sums)


class Pin(_Record):
    """A version of a repository's grammar that a job uses."""

    name: str
    version: int
    source: str = Field(description='"own" if the spec names it; otherwise "mine", "team:NAME", "shared" or "import".')


class FootprintSummary(_Record):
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


class Manifest(_Record):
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
    totals: Totals
    reports: dict[str, ReportedSum] = {}
    #: How many shards this run built for each reason.
    rebuilt: dict[str, int] = {}
    #: None where there are none. Their files are among `files`.
    overviews: Overviews | None = None
    shards: list[ShardRecord]
    files: list[FileRecord]
    diagnostics: list[Diagnostic]

    @property
    def surveyed_origin(self) -> tuple[float, float, float] | None:
        """Where on Earth its source put the city, if the source decided that."""
        return self.footprints.origin if self.footprints else None

    @classmethod
    def parse(cls, data: bytes, place: str) -> Self:
        """Read a manifest's bytes; `place` names them in errors."""
        try:
            table = json.loads(data)
            if table["format"] > FORMAT and "engine" in table:
                problem = f"has format {table['format']}, and this version reads up to {FORMAT}: upgrade cityloom"
                raise InputError(Diagnostic("error", problem, place))
            return cls.model_validate(table)
        except (ValidationError, ValueError, KeyError, TypeError, RecursionError):
            raise DamagedManifestError(
                Diagnostic("error", "is not a cityloom manifest, or is damaged", place)
            ) from None

    def to_bytes(self) -> bytes:
        """The lines that diagnostics quote are for their owner, and are not stored."""
        quotes: dict[str, Any] = {"diagnostics": {"__all__": {"source"}}}
        return self.model_dump_json(exclude_none=True, exclude=quotes | {"shards": {"__all__": quotes}}).encode()

    def all_files(self) -> list[FileRecord]:
        return [*(file for shard in self.shards for file in shard.files), *self.files]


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
