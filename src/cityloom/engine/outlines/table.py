"""The outlines of one derivation.

Each is kept in the unit square, and stretches with its shape's box. So moving, resizing and turning a shape never
touch the table, and only cutting one adds to it.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.engine import bases, prices
from cityloom.engine.faults import LimitFault
from cityloom.engine.growing import GrowingArray
from cityloom.engine.meter import Meter
from cityloom.engine.shapes import UPRIGHT_TURNS, Shapes, reorient
from cityloom.engine.values import Column, Flags, Lanes, Vectors, Wholes, take
from cityloom.geometry.indices import expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

#: In square metres. Anything less is rounding error.
LEAST_AREA = 1e-8
_UPRIGHT = np.array(UPRIGHT_TURNS)
_LIES = 32


def each(value: Column | Flags, count: int) -> NDArray[Any]:
    """A column with an entry for each lane, even if all are the same."""
    return value if type(value) is np.ndarray and value.ndim else np.full(count, value)


def put(value: Column | Flags, count: int, lanes: Lanes, entries: Column | Flags) -> NDArray[Any]:
    """A column with other entries in some lanes."""
    column = np.array(each(value, count))
    column[lanes] = entries
    return column


class Fronts(NamedTuple):
    """Some lanes of a batch of `total`, turned so that each one's outline lies in x and y."""

    shapes: Shapes
    lanes: Lanes
    turn: Wholes
    total: int

    @classmethod
    def along(cls, s: Shapes, axis: Wholes, is_wanted: Flags, total: int) -> "Fronts":
        """Those that are real and have an area across an axis. An outline that lies another way is dropped."""
        lanes = np.flatnonzero(each(is_wanted & s.real, total))
        turn = _UPRIGHT[each(axis, total)[lanes]]
        front = reorient(take(s, lanes) if len(lanes) < total else s, turn)
        outline = each(front.outline * (front.outline_axis == 2), len(lanes))
        found = cls(front._replace(outline=outline), lanes, turn, total)
        return found.only(each((front.size.x > 0) & (front.size.y > 0), len(lanes)))

    @classmethod
    def outlined(cls, s: Shapes, total: int) -> "Fronts":
        return cls.along(s, s.outline_axis, s.outline > 0, total)

    def __bool__(self) -> bool:
        return bool(len(self.lanes))

    def only(self, is_kept: NDArray[np.bool_]) -> "Fronts":
        return self if is_kept.all() else take(self, np.flatnonzero(is_kept))

    def of(self, value: Column | Flags) -> NDArray[Any]:
        """The entries of one of the batch's columns."""
        return each(value, self.total)[self.lanes]

    def turned(self, others: Shapes) -> Shapes:
        """The same lanes of other shapes of the batch, turned alike."""
        return reorient(take(others, self.lanes), self.turn)

    @property
    def rectangles(self) -> tuple[Floats, Floats]:
        """Shape (lanes, 2), both: each one's lowest corner and its size."""
        return rectangles(self.shapes, len(self.lanes))

    def put_back(self, s: Shapes, fronts: Shapes, with_boxes: bool = False) -> Shapes:
        """The batch, with the outlines that these lanes have been given."""
        new = reorient(fronts, bases.UNDOING[self.turn])

        def merged(old: Column | Flags, entries: Column | Flags) -> NDArray[Any]:
            return put(old, self.total, self.lanes, entries)

        s = s._replace(
            real=merged(s.real, new.real), outline=merged(s.outline, new.outline), lie=merged(s.lie, new.lie)
        )
        if not with_boxes:
            return s
        return s._replace(
            corner=Vectors(*map(merged, s.corner, new.corner)), size=Vectors(*map(merged, s.size, new.size))
        )


def rectangles(fronts: Shapes, count: int) -> tuple[Floats, Floats]:
    low, size = np.empty((2, count, 2))
    low[:, 0], low[:, 1], size[:, 0], size[:, 1] = *fronts.corner[:2], *fronts.size[:2]
    return low, size


class Outlines:
    """Number 0 is the whole square."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        #: Measured from the square's middle, so that turning them is exact.
        self._points = GrowingArray(np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]))
        #: A ring's first point, its size and whether it is a hole. An outline's first ring, its rings and its points.
        self._rings, self._outlines = GrowingArray(np.array([(0, 4, 0)])), GrowingArray(np.array([(0, 1, 4)]))

    def add(self, rings: Rings) -> Lanes:
        """Keep outlines that lie in the unit square, and return their numbers."""
        self.meter.add(corners=len(rings.points))
        first_ring, counts = len(self._rings), np.bincount(rings.owner, minlength=rings.count)
        self._rings.add(np.column_stack([rings.firsts + len(self._points), rings.sizes, rings.is_hole]))
        self._points.add(rings.points - 0.5)
        return self._outlines.add(np.column_stack([first_ring + counts.cumsum() - counts, counts, rings.corner_counts]))

    def in_unit_square(self, numbers: Lanes, lies: Lanes) -> Rings:
        first_ring, ring_count, corners = self._outlines.rows[numbers].T
        if corners.sum() > limits.CORNERS:
            raise LimitFault("corners of outlines at once", limits.CORNERS)
        self.meter.charge(prices.CORNER_USED, int(corners.sum()))
        owner, ring = expand(ring_count, first_ring)
        first_point, sizes, is_hole = self._rings.rows[ring].T
        points = self._points.rows[expand(sizes, first_point)[1]]
        if not lies.any():
            return Rings(points + 0.5, sizes, is_hole > 0, owner, len(numbers))
        axes = bases.TURNS[lies, :2, :2].repeat(corners, axis=0)
        points = points[:, :1] * axes[:, 0] + points[:, 1:] * axes[:, 1]
        return Rings(points + 0.5, sizes, is_hole > 0, owner, len(numbers)).reversed(bases.TURNS[lies, 2, 2] < 0)

    def distinct(self, fronts: Fronts) -> tuple[Rings, Lanes]:
        """The outlines that occur, in the unit square, and which is each lane's."""
        codes, which = np.unique(_codes(fronts), return_inverse=True)
        return self.in_unit_square(*np.divmod(codes, _LIES)), which

    def in_metres(self, fronts: Fronts) -> Rings:
        low, size = fronts.rectangles
        return self.in_unit_square(*np.divmod(_codes(fronts), _LIES)).mapped(size, low)

    def assign(self, fronts: Shapes, rings: Rings, tighten: bool = False) -> Shapes:
        """The shapes with outlines that are given in metres. `tighten` fits each box to its outline.

        An empty one leaves nothing, and one that fills its box leaves a plain box.
        """
        area = rings.areas
        is_real = area > LEAST_AREA
        low, size = rectangles(fronts, rings.count)
        if tighten:
            least, most = rings.bounds
            low, size = np.where(is_real[:, None], (least, most - least), (low, size))
            fronts = fronts.along(0, low[:, 0], size[:, 0]).along(1, low[:, 1], size[:, 1])
        is_full = (area >= size.prod(axis=1) * (1 - 1e-9)) & (rings.corner_counts == 4)
        numbers, new = np.zeros(rings.count, np.intp), np.flatnonzero(is_real & ~is_full)
        if len(new):
            kept = rings.take(new)
            own = new[kept.owner_of_point]
            numbers[new] = self.add(replace(kept, points=(kept.points - low[own]) / size[own]))
        return fronts._replace(outline=numbers, lie=0).only_where(is_real)

    def with_plans(self, s: Shapes, polygons: NDArray[np.object_]) -> Shapes:
        """The shapes, each with a shapely polygon in x and z as its plan."""
        from cityloom.geometry.polygons import to_rings

        plans, rings = Fronts.along(s, 1, True, len(polygons)), to_rings(polygons)
        rings = replace(rings, points=rings.points * (1, -1)).reversed(np.ones(rings.count, bool))
        return plans.put_back(s, self.assign(plans.shapes, rings.take(plans.lanes)))


def _codes(fronts: Fronts) -> Lanes:
    s = fronts.shapes
    return each(s.outline * _LIES + s.lie * (s.outline > 0), len(fronts.lanes))
