"""Packs maps and lists that hold arrays: each large array is compressed alone, so a reader can leave it shut.

docs/tree-format.md has the format, and results/columns.py reads it.
"""

from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray
from zstandard import ZstdCompressor

#: What a file unpacks to is at most this many times its size, so that a small file cannot fill a reader's memory.
MOST_GROWTH = 256
#: A byte of the head counts as this many, since it becomes objects.
HEAD_WEIGHT = 16
#: Smaller arrays lie in the head, where they share one frame and what they have in common.
_LEAST_BLOCK_BYTES = 2048


def pack(version: int, contents: dict[str, Any]) -> bytes:
    """`contents` may hold little-endian arrays as the values of any of its maps."""
    # Level 3 saves a tenth of the bytes, and takes half as long again.
    compress, blocks, unpacked = ZstdCompressor(level=1).compress, list[bytes](), 0

    def describe(array: NDArray[Any]) -> dict[str, Any]:
        nonlocal unpacked
        about = {"type": array.dtype.str[1:], "shape": array.shape}
        if array.nbytes < _LEAST_BLOCK_BYTES:
            return about | {"data": array.tobytes()}
        # Rows and numbers in tables mostly repeat or count up. Measures and hashes recur whole or not at all.
        counts = array.dtype.kind in "iu" and array.itemsize in (2, 4)
        blocks.append(compress((_delta_planes(array.ravel()) if counts else array.ravel()).data))
        unpacked += array.nbytes
        return about | {"block": len(blocks) - 1, "encoding": "deltas" if counts else "plain"}

    head = msgpack.packb(contents, default=describe)
    frame = compress(head)
    lacking = (unpacked + HEAD_WEIGHT * len(head)) // MOST_GROWTH - len(frame) - sum(map(len, blocks))
    return bytes(msgpack.packb({"format": version, "head": frame, "blocks": blocks, "padding": bytes(max(lacking, 0))}))


def _delta_planes(numbers: NDArray[np.integer]) -> NDArray[np.uint8]:
    """Each number less the one before it: first the lowest byte of every difference, then the next, and so on."""
    deltas = np.empty_like(numbers)
    deltas[0] = numbers[0]
    np.subtract(numbers[1:], numbers[:-1], out=deltas[1:])
    planes = np.empty((numbers.itemsize, len(numbers)), np.uint8)
    for plane in planes:  # a cast keeps the lowest byte, and is much faster than a strided copy
        plane[:] = deltas
        deltas >>= 8
    return planes.ravel()
