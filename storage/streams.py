"""Files as pieces, on their way into a store and out of it."""

import io
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from cityloom.storage.store import Chunks

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PIECE_BYTES = 1 << 20


class SeekableReader(io.RawIOBase):
    """A file of a known size, whose subclass reads from `_position`."""

    def __init__(self, size: int) -> None:
        self._position, self.size = 0, size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        return self._position


class ChunkReader(SeekableReader):
    """Chunks as one seekable file, so that an upload can be signed, sent and sent again without joining them."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = [view.cast("B") for chunk in chunks if (view := memoryview(chunk)).nbytes]
        self._starts = [0, *accumulate(len(chunk) for chunk in self._chunks)]
        super().__init__(self._starts[-1])

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        filled = 0
        while filled < len(target) and self._position < self.size:
            index = bisect_right(self._starts, self._position) - 1
            piece = self._chunks[index][self._position - self._starts[index] :][: len(target) - filled]
            target[filled : filled + len(piece)] = piece
            filled += len(piece)
            self._position += len(piece)
        return filled


def check_start(start: int) -> None:
    if start < 0:
        raise ValueError(f"a stream cannot start at byte {start}")


def opened(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Run a generator up to the empty piece that it yields once its file is open.

    A missing file then raises at once, and the file is closed even if nobody reads it.
    """
    next(pieces, None)
    return pieces
