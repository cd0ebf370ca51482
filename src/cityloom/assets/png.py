"""PNG files whose bytes depend on their pixels alone.

zlib and zlib-ng compress the same data differently, and an image's hash names its file. So neither is used:
the only thing that is compressed is a run of zeros, by the few lines here.
"""

import struct
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_BLOCK_BYTES = 65_535
_MOST_ZERO_WORDS = 512
#: The sides of the cubes of colour space that share a palette's entry. The last makes at most 216 of them.
_CUBE_SIDES = (1, 3, 5, 7, 10, 14, 20, 30, 43)


def indexed_png(indices: NDArray[np.uint8], palette: NDArray[np.uint8]) -> bytes:
    """An image from `indices`, of shape (height, width), into `palette`, of shape (at most 256, 3)."""
    return _png(indices, indices.shape[1], 3, b"PLTE" + palette.tobytes())


def rgba_png(indices: NDArray[np.int64], palette: NDArray[np.uint8], notes: Mapping[str, str]) -> bytes:
    """An image from `indices` into any number of colours, of shape (n, 4), with some ASCII text."""
    texts = _texts(notes)
    is_used = np.bincount(indices.ravel(), minlength=len(palette)) > 0
    if is_used.sum() > 256:
        return _png(palette.view(np.uint32).take(indices, mode="clip").view(np.uint8), indices.shape[1], 6, *texts)
    colors = b"PLTE" + palette[is_used, :3].tobytes(), b"tRNS" + palette[is_used, 3].tobytes()
    return _png(
        (np.cumsum(is_used) - 1).astype(np.uint8).take(indices, mode="clip"), indices.shape[1], 3, *colors, *texts
    )


def cutout_png(indices: NDArray[np.int64], colors: NDArray[np.uint8], notes: Mapping[str, str]) -> bytes:
    """An image of one byte for each opaque pixel. Index 0 is transparent, and i is row i - 1 of `colors`, (n, 3).

    Of more than 255 colours, similar ones become the commonest among them.
    """
    counts = np.bincount(indices.ravel())[1:]
    used = np.flatnonzero(counts)
    used = used[np.argsort(-counts[used], kind="stable")]
    for side in _CUBE_SIDES:
        cubes = (colors[used] // side * [65_536, 256, 1]).sum(axis=1)
        _, commonest, entry = np.unique(cubes, return_index=True, return_inverse=True)
        if len(commonest) < 256:
            break
    entries = np.zeros(len(counts) + 1, np.uint8)
    entries[used + 1] = entry + 1
    chunks = b"PLTE\0\0\0" + colors[used[commonest]].tobytes(), b"tRNS\0", *_texts(notes)
    return _png(entries.take(indices, mode="clip"), indices.shape[1], 3, *chunks, deflate=_without_zeros)


def _texts(notes: Mapping[str, str]) -> list[bytes]:
    return [f"tEXt{key}\0{text}".encode("ascii") for key, text in notes.items()]


def _stored(data: bytes) -> bytes:
    """A deflate stream of uncompressed blocks."""
    pieces = []
    for start in range(0, len(data), _BLOCK_BYTES):
        block = data[start : start + _BLOCK_BYTES]
        pieces += [struct.pack("<?HH", start + len(block) == len(data), len(block), len(block) ^ 0xFFFF), block]
    return b"".join(pieces)


def _without_zeros(data: bytes) -> bytes:
    """A deflate stream that is uncompressed but for its runs of zeros, which are sought eight bytes at a time."""
    is_zero = np.zeros(len(data) // 8 + 2, bool)
    np.equal(np.frombuffer(data, np.uint64, len(data) // 8), 0, out=is_zero[1:-1])
    is_zero[::_MOST_ZERO_WORDS] = False  # so that there are few lengths, which are all remembered
    runs = np.flatnonzero(is_zero[1:] != is_zero[:-1]).reshape(-1, 2)
    edges, pieces = [0, 0, *(8 * runs[runs[:, 1] - runs[:, 0] > 1]).ravel().tolist(), len(data)], list[bytes]()
    for first_zero, first, end in zip(edges[::2], edges[1::2], edges[2::2], strict=False):
        opening = _zeros_block(first - first_zero) if first else b"\0"
        for start in range(first, max(end, first + 1), _BLOCK_BYTES):
            block = data[start : min(end, start + _BLOCK_BYTES)]
            pieces += opening, struct.pack("<HH", len(block), len(block) ^ 0xFFFF), block
            opening = b"\0"
    return b"".join([*pieces, b"\x01\0\0\xff\xff"])  # an empty block, marked as the last


@lru_cache(maxsize=_MOST_ZERO_WORDS)
def _zeros_block(count: int) -> bytes:
    """Zeros in RFC 1951's fixed codes, then the opening bits of an uncompressed block, which end on a whole byte."""
    # Bits, in the order that they are read. After the first zero, each copy repeats the byte before it.
    zero, end, from_one_back = "00110000", "0000000", "00000"
    bits, left = "010" + zero, count - 1
    for length, code in (
        (258, "11000101"),
        (131, "1100000100000"),
        (35, "0010001000"),
        (10, "0001000"),
        (3, "0000001"),
    ):
        copies, left = divmod(left, length)
        bits += (code + from_one_back) * copies
    bits += zero * left + end + "000"
    return int(bits[::-1], 2).to_bytes(-(-len(bits) // 8), "little")


def _png(
    rows: NDArray[np.uint8],
    width: int,
    color_type: int,
    *extra_chunks: bytes,
    deflate: Callable[[bytes], bytes] = _stored,
) -> bytes:
    # Each row opens with its filter, and 0 is none.
    data = np.concatenate([np.zeros((len(rows), 1), np.uint8), rows], axis=1).tobytes()
    header = b"IHDR" + struct.pack(">IIBBBBB", width, len(rows), 8, color_type, 0, 0, 0)
    pixels = b"IDAT\x78\x01" + deflate(data) + struct.pack(">I", zlib.adler32(data))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, *extra_chunks, pixels, b"IEND")
    )
