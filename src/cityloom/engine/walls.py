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
#: `corners` and `bends` are those of its left and right ends, as `geometry.corners` gives them.
_ROW = np.dtype([("corners", float, 2), ("bends", float, 2), ("facing", np.intp), ("roof_part", np.intp)])


class Walls:
    """The row of a box's wall is its facing, so boxes add none."""

    def __init__(self, meter: Meter) -> None:
        of_boxes = np.zeros(len(FACINGS), _ROW)
        of_boxes["corners"], of_boxes["facing"], of_boxes["roof_part"] = 90, np.arange(len(FACINGS)), -1
        self._meter, self._rows = meter, GrowingArray(of_boxes)
        self.has_curves = False

    def add(
        self, facing: Lanes, corners: Floats | float = 180, bends: Floats | float = 0, roof_part: Wholes = -1
    ) -> Lanes:
        self._meter.add(values=6 * len(facing))
        rows = np.empty(len(facing), _ROW)
        rows["corners"], rows["bends"], rows["facing"], rows["roof_part"] = corners, bends, facing, roof_part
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
        """Shape (lanes, 2): how far the normal leans along x at the left and the right of each flat shape."""
        left, right = np.moveaxis(self.column("bends", s), -1, 0)
        span = s.wall_end - s.wall_begin
        shares = (np.divide(x - s.wall_begin, span).clip(0, 1) for x in (s.corner.x, s.corner.x + s.size.x))
        is_on_wall = (s.size.z == 0) & (span > 0) & (span < FAR)
        ends = [np.where(is_on_wall, (left + right) * share - left, 0) for share in shares]
        return np.stack(np.broadcast_arrays(*ends), axis=-1)


def _reaches(s: Shapes, end: int) -> Flags:
    return s.corner.x + s.size.x >= s.wall_end - TINY if end else s.corner.x <= s.wall_begin + TINY


def as_walls(faces: Shapes, rows: Wholes) -> Shapes:
    """The faces, each as the whole of its wall."""
    return faces._replace(wall=rows, wall_begin=faces.corner.x, wall_end=faces.corner.x + faces.size.x)
