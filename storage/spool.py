"""Bytes and lists that grow with the number of shards, kept in a temporary file once they are large."""

import mmap
import threading
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import eq
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar, overload

from cityloom.base.errors import StoreError
from cityloom.storage.streams import SeekableReader

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_Item = TypeVar("_Item")
#: How much of a spool is in memory at most, and the size of its chunks.
HELD_BYTES = 1 << 20


class LazySequence(Sequence[_Item]):
    """Items that are made when they are asked for. It compares, slices and prints as a list does."""

    def _item(self, index: int) -> _Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> _Item: ...

    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...

    def __getitem__(self, index: int | slice) -> _Item | list[_Item]:
        chosen = range(len(self))[index]
        return self._item(chosen) if isinstance(chosen, int) else list(map(self._item, chosen))

    def __iter__(self) -> Iterator[_Item]:
        return map(self._item, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | LazySequence) and len(self) == len(other) and all(map(eq, self, other))

    def __add__(self, other: Iterable[_Item]) -> list[_Item]:
        return [*self, *other]

    def __radd__(self, other: Iterable[_Item]) -> list[_Item]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(list(self))

    __hash__ = None  # type: ignore[assignment]


class Selection(LazySequence[_Item]):
    """Some items of a sequence, by their indices."""

    def __init__(self, items: Sequence[_Item], indices: Iterable[int]) -> None:
        self._items, self._indices = items, array("q", indices)

    def __len__(self) -> int:
        return len(self._indices)

    def _item(self, index: int) -> _Item:
        return self._items[self._indices[index]]


class Spool(LazySequence[bytes]):
    """Bytes that can only be added to. Its items are the chunks that a store's `write` takes.

    Threads may share it, and a forked process may read it. Its file has no name, and goes when the spool does.
    """

    def __init__(self, pieces: Iterable[bytes] = ()) -> None:
        self.size, self._tail, self._lock = 0, bytearray(), threading.Lock()
        self._file: IO[bytes] | None = None
        for piece in pieces:
            self.add(piece)

    def add(self, data: bytes) -> int:
        """Returns where the data begins."""
        with self._lock:
            self._tail += data
            self.size += len(data)
            if len(self._tail) >= HELD_BYTES:
                self._spill()
            return self.size - len(data)

    def read(self, start: int, stop: int) -> bytes:
        with self._lock:
            spilt = self.size - len(self._tail)
            end = bytes(self._tail[max(0, start - spilt) : max(0, stop - spilt)])
        if self._file is None or start >= min(stop, spilt):
            return end
        # A mapping, since forked processes would move each other's place in the file.
        first = start - start % mmap.ALLOCATIONGRANULARITY
        with mmap.mmap(self._file.fileno(), min(stop, spilt) - first, access=mmap.ACCESS_READ, offset=first) as part:
            return part[start - first :] + end

    def __len__(self) -> int:
        return -(-self.size // HELD_BYTES)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (list(self),)

    def _item(self, index: int) -> bytes:
        return self.read(index * HELD_BYTES, (index + 1) * HELD_BYTES)

    def _spill(self) -> None:
        try:
            if self._file is None:
                self._file = TemporaryFile(buffering=0, prefix="cityloom-")  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            while self._tail:
                del self._tail[: self._file.write(self._tail)]
        except OSError as error:
            problem = f"cannot write a temporary file: {error.strerror or error}"
            raise StoreError(f"{problem}; free some space, or name another folder in TMPDIR") from error


class SpoolReader(SeekableReader):
    """A spool as a seekable file, for an upload."""

    def __init__(self, spool: Spool) -> None:
        super().__init__(spool.size)
        self._spool = spool

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        data = self._spool.read(self._position, self._position + len(target))
        target[: len(data)] = data
        self._position += len(data)
        return len(data)


class SpooledList(LazySequence[_Item]):
    """A list that can only be added to, and takes 8 bytes of memory for an item."""

    def __init__(self, encode: Callable[[_Item], bytes], decode: Callable[[bytes], _Item]) -> None:
        self._encode, self._decode = encode, decode
        self._spool, self._ends = Spool(), array("q", [0])

    def append(self, item: _Item, encoded: bytes | None = None) -> None:
        """`encoded` spares encoding an item that has just been decoded."""
        data = self._encode(item) if encoded is None else encoded
        self._ends.append(self._spool.add(data) + len(data))

    def extend(self, items: Iterable[_Item]) -> Self:
        for item in items:
            self.append(item)
        return self

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __iter__(self) -> Iterator[_Item]:
        held, first = b"", 0
        for index in range(len(self)):
            start, stop = self._ends[index], self._ends[index + 1]
            if stop > first + len(held):
                held, first = self._spool.read(start, max(stop, start + HELD_BYTES // 8)), start
            yield self._decode(held[start - first : stop - first])

    def _item(self, index: int) -> _Item:
        return self._decode(self._spool.read(self._ends[index], self._ends[index + 1]))
