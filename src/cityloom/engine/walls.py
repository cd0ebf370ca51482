"""What the walls of one derivation know of the solid that they were taken from. All parts of a wall share its row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.growing import GrowingArray
from cityloom.engine.meter import Meter
from cityloom.engine.shapes import FAR, TINY, Shapes
from cityloom.engine.values import Column, Flags, Lanes, Wholes, choose, plain
from cityloom.geometry.primitives import Floats

#: What a wall faces. The first is for a shape that is on no wall.
FACINGS = ("", "street", "side", "back", "courtyard")
STREET, SIDE, BACK, COURTYARD = range(1, 5)
#: What the front, the right, the back and the left of a box face.
BOX_FACINGS = np.array([STREET, SIDE, BACK, SIDE])
#: `corners` are the angles at its ends. `bends` are how far its normal leans outward at its left, right, bottom and
#: top, and what its x lacks of the way round its curve. `heights` are the y of its bottom and top.
_ROW = np.dtype(
    [("corners", float, 2), ("bends", float, 5), ("heights", float, 2), ("facing", int), ("roof_part", int)]
)


class Walls:
    """The row of a box's wall is its facing, so boxes add none."""

    def __init__(self, meter: Meter) -> None:
        of_boxes = np.zeros(len(FACINGS), _ROW)
        of_boxes["corners"], of_boxes["facing"], of_boxes["roof_part"] = 90, np.arange(len(FACINGS)), -1
        of_boxes["heights"] = 0, 1
        self._meter, self._rows = meter, GrowingArray(of_boxes)
        self.has_curves = False

    def add(
        self,
        facing: Lanes,
        corners: Floats | float = 180,
        bends: Floats | float = 0,
        roof_part: Wholes = -1,
        heights: Floats | tuple[float, float] = (0, 1),
    ) -> Lanes:
        self._meter.add(values=11 * len(facing))
        rows = np.empty(len(facing), _ROW)
        rows["corners"], rows["bends"], rows["facing"], rows["roof_part"] = corners, bends, facing, roof_part
        rows["heights"] = heights
        self.has_curves |= bool(np.any(bends))
        return self._rows.add(rows)

    def column(self, name: str, s: Shapes) -> NDArray[Any]:
        return np.asarray(self._rows.rows[name][s.wall])

    def facing_within(self, parent: Shapes, own: Wholes) -> Wholes:
        """Whatever is made from a wall faces as that does. The walls of anything else face their `own` way."""
        if type(parent.wall) is int and not parent.wall:
            return own
        inherited = self.column("facing", parent)
        return plain(np.where(inherited > 0, inherited, own))

    def corner(self, s: Shapes, end: int) -> Column:
        """The inner angle at the left or the right end. Short of its wall's end, a shape runs straight on."""
        return choose(_reaches(s, end), plain(self.column("corners", s)[..., end]), 180.0)

    def bends(self, s: Shapes) -> Floats:
        """Shape (lanes, 5), for flat shapes: the `bends` of their patches, and how far their textures run on."""
        bends, heights = self.column("bends", s), self.column("heights", s)
        is_on_wall = (s.size.z == 0) & (s.wall_end > s.wall_begin) & (s.wall_end - s.wall_begin < FAR)
        leans = []
        for axis, (begin, end) in enumerate(((s.wall_begin, s.wall_end), (heights[..., 0], heights[..., 1]))):
            low, high = bends[..., 2 * axis], bends[..., 2 * axis + 1]
            for edge in (s.corner[axis], s.corner[axis] + s.size[axis]):
                share = np.divide(edge - begin, end - begin).clip(0, 1)
                leans.append(np.where(is_on_wall, (low + high) * share - low, 0))
        return np.stack(np.broadcast_arrays(*leans, np.where(is_on_wall, bends[..., 4], 0)), axis=-1)


def _reaches(s: Shapes, end: int) -> Flags:
    return s.corner.x + s.size.x >= s.wall_end - TINY if end else s.corner.x <= s.wall_begin + TINY


def as_walls(faces: Shapes, rows: Wholes) -> Shapes:
    """The faces, each as the whole of its wall."""
    return faces._replace(wall=rows, wall_begin=faces.corner.x, wall_end=faces.corner.x + faces.size.x)
