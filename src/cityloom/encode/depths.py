"""What a thumbnail of real ground keeps beside its pixels: on hills, no order of pasting hides the right things."""

import struct
import zlib
from typing import NamedTuple

import msgpack
import numpy as np
import zstandard
from numpy.typing import NDArray
from PIL.PngImagePlugin import PngImageFile

from cityloom.base.errors import CityloomError
from cityloom.geometry.primitives import Floats

#: A private chunk of the PNG, which other readers skip.
_CHUNK, FORMAT = b"clDP", 1
#: The PNG's signature and its header.
_OPENING_BYTES = 33


class Depths(NamedTuple):
    #: For each pixel, in metres along the way to the viewer. It means nothing where the pixel is transparent.
    nearness: NDArray[np.float32]
    #: Shape (edges, 2, 3): where the shard's land ends, in the city.
    edges: Floats

    def added_to(self, png: bytes, is_drawn: NDArray[np.bool_], step: float) -> bytes:
        """Nearness is kept to `step` metres."""
        far = float(np.floor(self.nearness[is_drawn].min())) if is_drawn.any() else 0.0
        step = max(step, (float(self.nearness[is_drawn].max(initial=far)) - far) / 65_535)
        steps = np.rint(np.where(is_drawn, self.nearness - far, 0) / step).astype("<u2")
        # From one row to the next it mostly grows by the same amount.
        changes = np.diff(steps, axis=0, prepend=np.uint16(0)).view(np.uint8).reshape(-1, 2).T.tobytes()
        stored = {"far": far, "step": step, "changes": changes, "edges": self.edges.astype("<f4").tobytes()}
        chunk = _CHUNK + zstandard.ZstdCompressor(level=1).compress(msgpack.packb({"format": FORMAT, **stored}))
        framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        return png[:_OPENING_BYTES] + framed + png[_OPENING_BYTES:]

    @classmethod
    def of(cls, thumbnail: PngImageFile) -> "Depths | None":
        """None for a thumbnail of a flat city."""
        chunk = next((found[1] for found in thumbnail.private_chunks if found[0] == _CHUNK), None)
        if chunk is None:
            return None
        stored = msgpack.unpackb(zstandard.decompress(chunk))
        if stored["format"] != FORMAT:
            raise CityloomError(f"a thumbnail's depths have format {stored['format']}, and this version reads {FORMAT}")
        low, high = np.frombuffer(stored["changes"], np.uint8).reshape(2, thumbnail.height, -1).astype(np.uint16)
        steps = np.cumsum(high << 8 | low, axis=0, dtype=np.uint16).astype(np.float32)
        edges = np.frombuffer(stored["edges"], "<f4").reshape(-1, 2, 3).astype(np.float64)
        return cls(steps * np.float32(stored["step"]) + np.float32(stored["far"]), edges)
