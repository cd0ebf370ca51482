"""Triangles that face upward, as things are stood on them and painted onto them."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from cityloom.geometry.clipping import on_one_side
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import BoxGrid, cross, lengths
from cityloom.geometry.rings import Rings

#: From x and z to the east and the north, in which what faces upward runs anticlockwise.
NORTH_UP = np.array([1.0, -1.0])


@dataclass(frozen=True, eq=False)
class Floors:
    """Those of one layer do not overlap in plan."""

    #: Shape (triangles, 3, 3).
    corners: Floats
    layer: Rows

    @cached_property
    def normals(self) -> Floats:
        across = np.cross(self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0])
        return np.asarray(across / lengths(across)[:, None])

    def under(self, points: Floats, layers: Rows) -> Rows:
        """The first triangle that holds each x and z, or -1."""
        point, triangle = self._grid.near(points := points * NORTH_UP, layers)
        (x, y), found = np.ascontiguousarray(points.T), np.full(len(points), -1)
        for (x0, y0), (dx, dy) in zip(self._plan.transpose(1, 2, 0), self._edges.transpose(1, 2, 0), strict=True):
            is_left = dx[triangle] * (y[point] - y0[triangle]) - dy[triangle] * (x[point] - x0[triangle]) >= -1e-9
            point, triangle = point[is_left], triangle[is_left]
        found[point[::-1]] = triangle[::-1]
        return found

    def heights(self, points: Floats, triangles: Rows) -> Floats:
        """That of each triangle's plane at an x and z."""
        corner, normal = self.corners[triangles, 0], self.normals[triangles]
        return np.asarray(corner[:, 1] - ((points - corner[:, ::2]) * normal[:, ::2]).sum(axis=1) / normal[:, 1])

    def meeting(self, rings: Rings, layers: Rows) -> tuple[Rows, Rows]:
        """Pairs of an outline, which is given north up, and a triangle whose box overlaps its own."""
        low, high = rings.bounds
        outline, triangle = self._grid.meeting(low, high, layers)
        plan = self._plan[triangle]
        overlaps = ((plan.min(axis=1) < high[outline]) & (plan.max(axis=1) > low[outline])).all(axis=1)
        return outline[overlaps], triangle[overlaps]

    def cut(self, convex: Rings, triangles: Rows) -> Rings:
        """The part of each outline that lies over its triangle."""
        for side in range(3):
            own = triangles[convex.owner_of_point]
            convex = on_one_side(convex, cross(self._edges[own, side], convex.points - self._plan[own, side]))
        return convex

    @cached_property
    def _plan(self) -> Floats:
        return np.asarray(self.corners[..., ::2] * NORTH_UP)

    @cached_property
    def _edges(self) -> Floats:
        return np.asarray(np.roll(self._plan, -1, axis=1) - self._plan)

    @cached_property
    def _grid(self) -> BoxGrid:
        corners = self._plan.transpose(1, 0, 2)
        return BoxGrid(reduce(np.minimum, corners), reduce(np.maximum, corners), 10.0, self.layer)
