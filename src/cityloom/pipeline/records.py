"""The records of a job's tasks, which would take some 10 KB each as objects."""

from array import array
from collections.abc import Iterable, Iterator, Mapping

from cityloom.storage.manifest import ShardRecord
from cityloom.storage.spool import SpooledList

_NONE = -1


class TaskRecords(Mapping[int, ShardRecord]):
    """By the tasks' indices, and in their order. One thread may add to it while others read."""

    def __init__(self, records: Iterable[ShardRecord] = ()) -> None:
        self._texts, self._rows = SpooledList[bytes](bytes, bytes), array("q")
        for task, record in enumerate(records):
            self[task] = record

    def put_json(self, task: int, text: bytes) -> None:
        self._texts.append(text)
        self._rows.extend([_NONE] * (task + 1 - len(self._rows)))
        self._rows[task] = len(self._texts) - 1

    def __setitem__(self, task: int, record: ShardRecord) -> None:
        self.put_json(task, record.model_dump_json(exclude_none=True).encode())

    def __getitem__(self, task: int) -> ShardRecord:
        if task not in self:
            raise KeyError(task)
        return ShardRecord.model_validate_json(self._texts[self._rows[task]])

    def __contains__(self, task: object) -> bool:
        return isinstance(task, int) and 0 <= task < len(self._rows) and self._rows[task] != _NONE

    def __iter__(self) -> Iterator[int]:
        return (task for task, row in enumerate(self._rows) if row != _NONE)

    def __len__(self) -> int:
        return len(self._rows) - self._rows.count(_NONE)
