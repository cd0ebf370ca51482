"""A massing: the small file, of bounded size, from which the overview above a shard or another overview is made.

It holds the largest masses, a picture of everything from straight above, and the heights of real ground.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import msgpack
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cityloom.assets.material import Material
from cityloom.base.errors import CityloomError
from cityloom.encode.raster import Canvas
from cityloom.encode.thumbnail import faces_seen
from cityloom.engine.meter import Meter
from cityloom.engine.tree import Numbering
from cityloom.geometry.primitives import Floats
from cityloom.mesh.lands import HeightGrid, centres
from cityloom.mesh.masses import MASS, Masses, decks, find_masses, largest
from cityloom.mesh.scene import Scene
from cityloom.mesh.soundings import Sounder

#: Format 1 has no `land`.
FORMAT = 2
#: The longer side of a shard's picture, and the most of an overview's.
SHARD_PIXELS, MOST_PIXELS = 64, 256
_SAMPLES = 2
_UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True)
class Massing:
    masses: Masses
    #: The id and the name of each node that the masses' `owner` counts.
    owners: list[tuple[str, str]]
    #: RGBA of shape (rows, columns, 4), north up. It covers `area`, [[x_min, z_min], [x_max, z_max]], at y = `ground`.
    picture: NDArray[np.uint8]
    area: Floats
    ground: float
    #: The side of a pixel, and the largest thing that is missing, in metres.
    pixel: float
    error: float
    #: Real ground, over the same area, with a square to four pixels. The picture then lies on that.
    land: HeightGrid | None = None

    @classmethod
    def of(cls, scene: Scene, meter: Meter) -> Self:
        """From a shard's coarsest level."""
        meter.add(parts=SHARD_PIXELS**2 + len(scene.tree.leaves))
        low, high = scene.bounds
        # What reaches out over a neighbour's ground is left to the masses, so that no two grounds overlap.
        sounder, land = Sounder.of(scene.tree, meter), None
        area = sounder.area if sounder else np.array([low[::2], np.maximum(high[::2], low[::2] + 0.001)])
        ground, pixel = float(np.clip(0, low[1], high[1])), float(np.ptp(area, axis=0).max() / SHARD_PIXELS)
        masses, missing = find_masses(scene, sounder or ground, pixel, meter)
        picture = _from_above(scene, area, pixel, meter)
        if sounder:
            shape = picture.shape[:2]
            heights, top = (found.reshape(shape) for found in sounder.heights(centres(area, shape)))
            land, bridges = HeightGrid.of(sounder, heights), decks(area, heights, top, picture[..., :3], pixel)
            bridges["owner"] = -1
            masses, missing = largest(np.concatenate([masses, bridges]), pixel, missing)
        nodes, masses["owner"] = np.unique(masses["owner"], return_inverse=True)
        names = [scene.tree.names[name] for name in scene.tree.nodes.name[nodes[nodes >= 0]].tolist()]
        owners = [("", "")] * (len(nodes) - len(names))
        owners += zip(scene.tree.node_ids(nodes[nodes >= 0]), names, strict=True)
        return cls(masses, owners, picture, area, ground, pixel, max(missing, scene.error), land)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        # Beside real ground, a part that has none has no place for its picture.
        lands = [part.land for part in parts if part.land]
        shown = [part for part in parts if part.land or not lands]
        areas = np.array([part.area for part in shown])
        area = np.array([areas[:, 0].min(axis=0), areas[:, 1].max(axis=0)])
        pixel = max(float(np.ptp(area, axis=0).max() / MOST_PIXELS), *(part.pixel for part in parts))
        masses, owners = np.concatenate([part.masses for part in parts]), [one for part in parts for one in part.owners]
        firsts = np.cumsum([0, *(len(part.owners) for part in parts[:-1])])
        masses["owner"] += np.repeat(firsts, [len(part.masses) for part in parts])
        masses, missing = largest(masses, pixel)
        used, masses["owner"] = np.unique(masses["owner"], return_inverse=True)
        grounds = [part.ground for part in parts]
        land = HeightGrid.join(lands, area, _size(area, 2 * pixel)) if lands else None
        error = max(missing, 0 if land else max(grounds) - min(grounds), *(part.error for part in parts))
        picture = _collage(shown, area, pixel)
        return cls(masses, [owners[row] for row in used.tolist()], picture, area, min(grounds), pixel, error, land)

    def to_bytes(self) -> bytes:
        arrays = {"masses": self.masses.tobytes(), "picture": self.picture.tobytes(), "area": self.area.tolist()}
        land = self.land and [self.land.ranges.shape, self.land.ranges.astype("<f4").tobytes()]
        return bytes(msgpack.packb({"format": FORMAT, **vars(self), **arrays, "rows": len(self.picture), "land": land}))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = msgpack.unpackb(data)
        if (found := stored.pop("format")) not in (1, FORMAT):
            raise CityloomError(f"a massing has format {found}, and this version reads 1 and {FORMAT}")
        if stored.get("land"):
            shape, ranges = stored["land"]
            stored["land"] = HeightGrid(np.array(stored["area"]), np.frombuffer(ranges, "<f4").reshape(shape))
        arrays = {
            "masses": np.frombuffer(stored["masses"], MASS),
            "owners": [tuple(owner) for owner in stored["owners"]],
            "picture": np.frombuffer(stored["picture"], np.uint8).reshape(stored.pop("rows"), -1, 4),
            "area": np.array(stored["area"]),
        }
        return cls(**stored | arrays)


def _size(area: Floats, pixel: float) -> NDArray[np.int64]:
    return np.asarray(np.maximum(1, np.rint(np.ptp(area, axis=0) / pixel)), np.int64)


def _from_above(scene: Scene, area: Floats, pixel: float, meter: Meter) -> NDArray[np.uint8]:
    """Unlit, since the viewer lights it."""
    size, (low, high), origin = _size(area, pixel) * _SAMPLES, scene.bounds, np.array(scene.combined.origin)
    (across, down), rise = size / np.ptp(area, axis=0), 2**29 / (high[1] - low[1] + 1)
    shift = (np.array([area[0, 0], low[1], area[0, 1]]) - origin).astype(np.float32)
    scale = np.array([across, rise, down], np.float32)
    canvas, materials = Canvas(int(size[0]), int(size[1]), meter), Numbering[Material]()
    for faces, material in faces_seen(scene, materials, _UP, meter):
        x, nearness, y = np.ascontiguousarray(((faces[..., :3] - shift) * scale).T)
        canvas.draw(x - 0.5, y - 0.5, nearness + 2**20, material)
    colors = np.array([(0, 0, 0, 0), *((*found.mean_color, 1) for found in materials.items)])
    samples = np.rint(colors.clip(0, 1) * 255).astype(np.uint8)[canvas.labels + 1]
    return np.asarray(Image.fromarray(samples).reduce(_SAMPLES))


def _collage(parts: Sequence[Massing], area: Floats, pixel: float) -> NDArray[np.uint8]:
    size = _size(area, pixel)
    canvas = Image.new("RGBA", tuple(size.tolist()))
    for part in parts:
        # Neighbours round their common edge alike, so no seam opens between them.
        first, end = np.rint((part.area - area[0]) / np.ptp(area, axis=0) * size).astype(int)
        first = np.minimum(first, size - 1)
        own = Image.fromarray(part.picture).resize(tuple(np.maximum(1, end - first).tolist()), Image.Resampling.BOX)
        canvas.alpha_composite(own, tuple(first.tolist()))
    return np.asarray(canvas)
