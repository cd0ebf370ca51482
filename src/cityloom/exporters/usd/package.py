"""A .usdz: a zip archive with the root layer first, no compression, and each file's bytes at a multiple of 64.

USD reads no Zip64, and `zipfile` turns to that at 2 GB, so the few headers are written here.
"""

import struct
import zlib
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.exporters import ExportFiles
from cityloom.storage.streams import PIECE_BYTES

MOST_BYTES, MOST_FILES = 2**32 - 2, 2**16 - 2
_ALIGNMENT = 64
#: 1 January 1980, the first that a zip archive can say.
_DATE = 0x21
#: An extra field that no reader knows, and so skips.
_PADDING_ID = 0x1986
#: The most that a file's two headers and its padding take, without its name.
_OVERHEAD = 30 + 46 + 4 + _ALIGNMENT


class _Packed(NamedTuple):
    name: bytes
    #: Where it waits in the temporary file.
    start: int
    size: int
    checksum: int

    def fields(self, extra: int) -> bytes:
        """What its own header and the archive's directory both say."""
        return struct.pack("<5H3I2H", 10, 0, 0, 0, _DATE, self.checksum, self.size, self.size, len(self.name), extra)


def packed(files: ExportFiles, root: str) -> Iterator[bytes]:
    """The root layer is written last and must come first, so all wait in a temporary file."""
    with SpooledTemporaryFile(PIECE_BYTES) as waiting:
        members, headers = list[_Packed](), 22
        for name, pieces in files:
            start, checksum = waiting.tell(), 0
            for piece in pieces:
                checksum = zlib.crc32(piece, checksum)
                waiting.write(piece)
            member = _Packed(name.encode(), start, waiting.tell() - start, checksum)
            members.insert(0 if name == root else len(members), member)
            headers += _OVERHEAD + 2 * len(name)
            _check_size(waiting.tell() + headers, len(members))
        directory, offset = bytearray(), 0
        for member in members:
            padding = -(offset + 30 + len(member.name) + 4) % _ALIGNMENT
            extra = struct.pack("<2H", _PADDING_ID, padding) + bytes(padding)
            header = b"PK\3\4" + member.fields(len(extra)) + member.name + extra
            directory += b"PK\1\2\x14\0" + member.fields(0) + struct.pack("<3H2I", 0, 0, 0, 0, offset) + member.name
            offset += len(header) + member.size
            yield header
            waiting.seek(member.start)
            for done in range(0, member.size, PIECE_BYTES):
                yield waiting.read(min(PIECE_BYTES, member.size - done))
        count = len(members)
        yield bytes(directory) + struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, count, count, len(directory), offset, 0)


def _check_size(size: int, count: int = 1) -> None:
    if size > MOST_BYTES or count > MOST_FILES:
        hint = "export to .usdc, which has no limit, or an --area at a time"
        message = f"this would pass 4 GB or {MOST_FILES:,} files, which is the most that a USDZ can hold"
        raise InputError(Diagnostic("error", message, hint=hint))
