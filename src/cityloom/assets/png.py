"""PNG files whose bytes depend on their pixels alone.

zlib and zlib-ng compress the same data differently, and a texture's hash names its file. So nothing is compressed.
"""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_BLOCK_BYTES = 65_535


def indexed_png(indices: NDArray[np.uint8], palette: NDArray[np.uint8]) -> bytes:
    """An image from `indices`, of shape (height, width), into `palette`, of shape (at most 256, 3)."""
    height, width = indices.shape
    # Each row opens with its filter, and 0 is none.
    rows = np.pad(indices, ((0, 0), (1, 0))).tobytes()
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + palette.tobytes(),
        b"IDAT" + _stored(rows),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def _stored(data: bytes) -> bytes:
    """A zlib stream of uncompressed blocks."""
    stream = b"\x78\x01"
    for start in range(0, len(data), _BLOCK_BYTES):
        block = data[start : start + _BLOCK_BYTES]
        stream += struct.pack("<?HH", start + len(block) == len(data), len(block), len(block) ^ 0xFFFF) + block
    return stream + struct.pack(">I", zlib.adler32(data))
