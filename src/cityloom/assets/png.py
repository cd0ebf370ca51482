"""PNG files whose bytes depend on their pixels alone.

zlib and zlib-ng compress the same data differently, and an image's hash names its file. So nothing is compressed.
"""

import struct
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

_BLOCK_BYTES = 65_535


def indexed_png(indices: NDArray[np.uint8], palette: NDArray[np.uint8]) -> bytes:
    """An image from `indices`, of shape (height, width), into `palette`, of shape (at most 256, 3)."""
    return _png(indices, indices.shape[1], 3, b"PLTE" + palette.tobytes())


def rgba_png(indices: NDArray[np.int64], palette: NDArray[np.uint8], notes: Mapping[str, str]) -> bytes:
    """An image from `indices` into any number of colours, of shape (n, 4), with some ASCII text."""
    texts = [f"tEXt{key}\0{text}".encode("ascii") for key, text in notes.items()]
    is_used = np.bincount(indices.ravel(), minlength=len(palette)) > 0
    if is_used.sum() > 256:
        return _png(palette.view(np.uint32).take(indices, mode="clip").view(np.uint8), indices.shape[1], 6, *texts)
    colors = b"PLTE" + palette[is_used, :3].tobytes(), b"tRNS" + palette[is_used, 3].tobytes()
    return _png(
        (np.cumsum(is_used) - 1).astype(np.uint8).take(indices, mode="clip"), indices.shape[1], 3, *colors, *texts
    )


def _png(rows: NDArray[np.uint8], width: int, color_type: int, *extra_chunks: bytes) -> bytes:
    # Each row opens with its filter, and 0 is none.
    data = np.concatenate([np.zeros((len(rows), 1), np.uint8), rows], axis=1).tobytes()
    header = b"IHDR" + struct.pack(">IIBBBBB", width, len(rows), 8, color_type, 0, 0, 0)
    chunks = (header, *extra_chunks, b"IDAT" + _stored(data), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def _stored(data: bytes) -> bytes:
    """A zlib stream of uncompressed blocks."""
    pieces = [b"\x78\x01"]
    for start in range(0, len(data), _BLOCK_BYTES):
        block = data[start : start + _BLOCK_BYTES]
        pieces += [struct.pack("<?HH", start + len(block) == len(data), len(block), len(block) ^ 0xFFFF), block]
    return b"".join([*pieces, struct.pack(">I", zlib.adler32(data))])
