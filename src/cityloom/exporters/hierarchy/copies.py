"""Finds the meshes that are equal but for rounding, or but for an even scale, in bounded memory."""

import hashlib
from collections import OrderedDict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.exporters.scene import ScenePart

#: In metres, how far apart two copies' vertices may lie in each profile. `web` rounds each by up to 0.85 mm.
PLAY = {"portable": 0.0002, "web": 0.0018}
#: How far their normals and their UVs may differ.
_DIRECTION_PLAY, _UV_PLAY = 0.02, 0.001
#: The bytes that are remembered of light meshes, and of heavy ones. Apart, a few towers cannot displace every chair.
_MOST_BYTES = 12 * 2**20, 4 * 2**20
#: In triangles; and what Python takes for a part besides its arrays.
_LEAST_HEAVY, _BYTES_A_PART = 1_000, 2_000
#: How many meshes are remembered that have the same triangles and materials.
_MOST_ALIKE = 64
#: A lighter mesh is not worth a further node, which would hold its scale.
_LEAST_SCALED = 100


class _Original(NamedTuple):
    parts: list[ScenePart]
    #: The root mean square of its vertices' distances from the pivot.
    radius: float
    bytes: int


class Originals:
    """The meshes that were met last. The same meshes in the same order always get the same answers."""

    def __init__(self, play: float) -> None:
        self._play, self._bytes = play, [0, 0]
        self._known = [OrderedDict[bytes, list[_Original]]() for _ in _MOST_BYTES]

    def of(self, parts: list[ScenePart], may_scale: bool) -> tuple[list[ScenePart], float]:
        """An earlier mesh and the scale that makes it this one; or else this one, which is then remembered."""
        points = _points(parts)
        radius = float(np.sqrt(np.square(points, dtype=np.float64).sum() / len(points)))
        known = self._known[is_heavy := sum(len(part.triangles) for part in parts) >= _LEAST_HEAVY]
        alike = known.setdefault(form := _form(parts), [])
        known.move_to_end(form)
        play = min(self._play, radius / 50)
        tried = [(one, 1.0) for one in alike if abs(one.radius - radius) <= play]
        if may_scale and len(points) >= _LEAST_SCALED:
            tried += [(one, round(radius / one.radius, 7)) for one in alike if one.radius]
        for original, scale in tried:
            if _fits(original.parts, scale, parts, play):
                return original.parts, scale
        arrays = (array for part in parts for array in (part.triangles, part.owners, *part.vertices.values()))
        alike.append(_Original(parts, radius, sum(array.nbytes for array in arrays) + _BYTES_A_PART * len(parts)))
        self._bytes[is_heavy] += alike[-1].bytes
        if len(alike) > _MOST_ALIKE:
            self._bytes[is_heavy] -= alike.pop(0).bytes
        while self._bytes[is_heavy] > _MOST_BYTES[is_heavy]:
            self._bytes[is_heavy] -= sum(one.bytes for one in known.popitem(last=False)[1])
        return parts, 1.0


def _points(parts: list[ScenePart]) -> NDArray[np.float32]:
    return np.concatenate([part.vertices["positions"] for part in parts])


def _form(parts: list[ScenePart]) -> bytes:
    """A digest of all that rounding cannot change."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(f"{part.material.stored}{[*part.vertices]}{len(part.triangles)}".encode())
        digest.update(part.triangles.tobytes())
    return digest.digest()


def _fits(original: list[ScenePart], scale: float, copy: list[ScenePart], play: float) -> bool:
    for first, second in zip(original, copy, strict=True):
        for name, values in first.vertices.items():
            if name == "positions":
                is_near = np.square(values * scale - second.vertices[name]).sum(axis=1).max() <= play * play
            elif name == "normals":
                is_near = np.abs(values - second.vertices[name]).max() <= _DIRECTION_PLAY
            else:
                # With no texture, UVs show nowhere. They run on along a wall, so no two windows have the same.
                most = _DIRECTION_PLAY if name == "tangents" else _UV_PLAY
                is_near = not first.material.textures or np.abs(values - second.vertices[name]).max() <= most
            if not is_near:
                return False
    return True
