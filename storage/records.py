"""What a manifest says of each file and each shard, and its lists of those, which are parsed when asked for."""

import struct
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, ClassVar, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler
from pydantic_core import core_schema

from cityloom.base.diagnostics import Diagnostic
from cityloom.storage.listings import PathIndex
from cityloom.storage.spool import Selection, SpooledList

# No part may begin with a dot, so a manifest from elsewhere cannot name a file outside its result.
_PART = r"[A-Za-z0-9_-][A-Za-z0-9_.-]*"
#: The lowest and the highest corner of a box, in city coordinates.
Bounds = tuple[tuple[float, float, float], tuple[float, float, float]]
_Listed = TypeVar("_Listed", bound=BaseModel)
#: A region, an area, bounds, whether it has each of those two, its last level, and whether it has an interior.
_SUMMARY = struct.Struct("2q4d6d??q?")


class ManifestPart(BaseModel):
    model_config = ConfigDict(defer_build=True)


class FileRecord(ManifestPart):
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


class PartialSum(ManifestPart):
    """What one shard reported under a name. Its `parts` add up to that with no rounding."""

    parts: list[float]
    count: int


class ShardRecord(ManifestPart):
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
    #: The ids in `interiors.buildings` that chose any of its buildings; None if there are none.
    chosen: list[str] | None = None
    #: The digests of the edits and attachments that selected any of its nodes; None if there are none.
    matched: list[str] | None = None
    diagnostics: list[Diagnostic] = []

    @property
    def stored_bytes(self) -> int:
        """Levels that come out the same are one file."""
        return sum({file.path: file.bytes for file in self.files}.values())

    def layer(self, name: str) -> list[FileRecord]:
        return [file for file in self.files if file.layer == name]


class RecordList(SpooledList[_Listed]):
    """To pydantic it is a list. Each look at a record gives a new copy of it."""

    model: ClassVar[Any]

    def __init__(self, records: Iterable[_Listed] = ()) -> None:
        super().__init__(_to_json, self.model.model_validate_json)
        self.extend(records)

    def append_json(self, text: bytes) -> None:
        """Raises ValidationError unless it is a record."""
        self.append(self._decode(text), text)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        plain = core_schema.list_schema(handler.generate_schema(cls.model))
        return core_schema.no_info_wrap_validator_function(
            lambda given, validate: given if isinstance(given, cls) else cls(validate(given)),
            plain,
            serialization=core_schema.wrap_serializer_function_ser_schema(
                lambda records, dump: dump(list(records)), schema=plain
            ),
        )


def _to_json(record: BaseModel) -> bytes:
    return record.model_dump_json(exclude_none=True).encode()


class FileList(RecordList[FileRecord]):
    model = FileRecord

    def __init__(self, records: Iterable[FileRecord] = ()) -> None:
        self._rows = PathIndex()
        super().__init__(records)

    def append(self, item: FileRecord, encoded: bytes | None = None) -> None:
        self._rows.note(item.path, len(self))
        super().append(item, encoded)

    def include(self, file: FileRecord) -> None:
        """Append a file unless its path is listed."""
        if file.path not in self._rows:
            self.append(file)

    def find(self, path: str) -> FileRecord | None:
        return next(map(self._item, self._rows.numbers(path)), None)


class ShardSummary(NamedTuple):
    """What is known of a shard without parsing its record."""

    region: tuple[int, int]
    area: tuple[float, float, float, float] | None
    bounds: Bounds | None
    last_level: int
    has_interior: bool


class ShardList(RecordList[ShardRecord]):
    model = ShardRecord

    def __init__(self, records: Iterable[ShardRecord] = ()) -> None:
        self._summaries = bytearray()
        super().__init__(records)

    def append(self, item: ShardRecord, encoded: bytes | None = None) -> None:
        low, high = item.bounds or ((0, 0, 0), (0, 0, 0))
        place = *item.region, *(item.area or (0, 0, 0, 0)), *low, *high, item.area, item.bounds
        last_level = max((file.lod or 0 for file in item.files), default=0)
        self._summaries += _SUMMARY.pack(*place, last_level, item.layer("interior"))
        super().append(item, encoded)

    def summaries(self) -> Iterator[ShardSummary]:
        for row in _SUMMARY.iter_unpack(self._summaries):
            area, bounds = row[2:6] if row[12] else None, (row[6:9], row[9:12]) if row[13] else None
            yield ShardSummary(row[:2], area, bounds, *row[14:])

    def where(self, is_wanted: Callable[[ShardSummary], object]) -> Selection[ShardRecord]:
        return Selection(self, (index for index, summary in enumerate(self.summaries()) if is_wanted(summary)))
