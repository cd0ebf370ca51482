"""A shard's receipt: what it was made from and what it made. It is written last, so its shard's files are whole."""

import re
from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from cityloom.base.diagnostics import Severity
from cityloom.storage.manifest import RECEIPT, FileRecord, ShardRecord, digest

FORMAT = 1
_NAME = re.compile(r"(-?[0-9]+)_(-?[0-9]+)-[0-9a-f]{16}\.json")


class _ReceiptPart(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Consulted(_ReceiptPart):
    """Which parts of a job a shard asked about. Its goals are in the order in which they ran."""

    goals: list[str]
    params: list[str]
    #: The names of its nodes, in lower case.
    names: list[str]
    buildings: tuple[float, float, float, float] | None = None
    agent: bool = False
    interior: bool = False
    #: Hashes of the ids and the source ids of its start shapes.
    starts: str = ""
    #: Around the centre of every node that it has had.
    area: tuple[float, float, float, float] | None = None
    #: Of the nodes that edits or `defer` changed: their names, the area of their centres, and what was set on them.
    altered: list[str] = []
    altered_area: tuple[float, float, float, float] | None = None
    altered_attributes: list[str] = []


class Remark(_ReceiptPart):
    """A diagnostic with no line: it belongs to a call, counted through the code that one goal can run."""

    goal: int
    call: int
    severity: Severity
    message: str
    hint: str
    count: int
    examples: tuple[str, ...] = ()


class Receipt(_ReceiptPart):
    """Nothing in it depends on the run, so a shard that is built again has the same one."""

    format: int
    consulted: Consulted
    #: A digest of each thing that the shard depends on, under the words that a summary has for it.
    digests: dict[str, str]
    shard: ShardRecord
    #: The length of each file in `shard.shared`.
    shared_bytes: list[int]
    remarks: list[Remark]

    @classmethod
    def parse(cls, path: str, data: bytes) -> Self | None:
        """None for one that is damaged, or of another format. Its shard is then simply built again."""
        try:
            receipt = cls.model_validate_json(data)
        except ValidationError:
            return None
        return receipt if receipt.format == FORMAT and path.endswith(f"-{digest([data])[1][:16]}.json") else None

    def to_bytes(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode()

    def sizes(self) -> Iterable[tuple[str, int]]:
        """The path and length of every file that the shard needs."""
        yield from ((file.path, file.bytes) for file in self.shard.files)
        yield from zip(self.shard.shared, self.shared_bytes, strict=False)


def folder(family: str) -> str:
    """Where the receipts of one family of jobs lie, so that one listing finds all that could serve a job."""
    return f"shards/receipts/{family}"


def record(family: str, region: tuple[int, int], data: bytes) -> FileRecord:
    size, sha256 = digest([data])
    path = f"{folder(family)}/{region[0]}_{region[1]}-{sha256[:16]}.json"
    return FileRecord(path=path, layer=RECEIPT, bytes=size, sha256=sha256)


def region_of(path: str) -> tuple[int, int] | None:
    found = _NAME.fullmatch(path.rpartition("/")[2])
    return (int(found[1]), int(found[2])) if found else None
