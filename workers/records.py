"""The records of a job's paid tasks. Those that it reuses lie in a file among its inputs, and the others in Redis."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cityloom.base.errors import CityloomError
from cityloom.pipeline.reuse import Reuse
from cityloom.scheduler import tasks
from cityloom.scheduler.folders import JobFolders
from cityloom.service.db.database import Database
from cityloom.storage.copies import checked_copy
from cityloom.storage.manifest import ShardRecord, digest
from cityloom.storage.scanner import JsonText
from cityloom.storage.spool import Spool

_FORMAT = 1


def store_reuse(folders: JobFolders, reuse: Reuse) -> str:
    """Returns the file's name, which holds its hash, so that a late planner cannot replace what the job pinned."""
    data = Spool(piece.encode() for piece in _as_json(reuse))
    name = f"reuse-{digest(data)[1][:16]}"
    folders.inputs.write(name, data)
    return name


def _as_json(reuse: Reuse) -> Iterator[str]:
    """Each record is text within it, so that a task that needs four of them does not parse them all."""
    yield f'{{"format":{_FORMAT},"reasons":{json.dumps(reuse.reasons)},"records":{{'
    for number, (index, record) in enumerate(reuse.records.items()):
        yield f'{"," if number else ""}"{index}":{json.dumps(tasks.encode_record(record))}'
    yield "}}"


@dataclass(frozen=True)
class Records:
    """One job's records. `reuse` is what `store_reuse` returned; that file is read once."""

    database: Database
    folders: JobFolders
    reuse: str

    @property
    def reasons(self) -> dict[str, int]:
        return self._stored.reasons

    def read(self, indices: Sequence[int]) -> Iterator[ShardRecord]:
        """The records of tasks that are done, in the order asked for."""
        reused = self._stored.records
        built = tasks.records(self.database, self.folders.job, [index for index in indices if index not in reused])
        for index in indices:
            yield reused[index] if index in reused else ShardRecord.model_validate_json(next(built))

    @cached_property
    def _stored(self) -> Reuse:
        stored, text = Reuse(), JsonText(checked_copy(self.folders.inputs, self.reuse, self.reuse.rpartition("-")[2]))
        for key in text.members():
            if key == "records":
                for index in text.members():
                    stored.records.put_json(int(index), text.value().encode())
                continue
            value = text.value()
            if key == "reasons":
                stored.reasons.update(value)
            elif key == "format" and value > _FORMAT:
                raise CityloomError(f"{self.reuse} has format {value}, and this version reads up to {_FORMAT}")
        return stored
