"""Triangulations of a plane whose triangles follow given edges. Points are x and z, and triangles face upward."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pythoncdt
import shapely
from numpy.typing import NDArray

from cityloom.geometry.floors import NORTH_UP
from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Rows, best_of_each
from cityloom.geometry.polygons import Polygons
from cityloom.geometry.primitives import Floats, Triangles
from cityloom.geometry.proximity import cross, lengths

#: In metres. A 32-bit float holds its multiples exactly as far as 8 km, so meshes that share a corner leave no crack.
SNAP = 1 / 1024


def snapped(values: Floats) -> Floats:
    return np.asarray(np.rint(values / SNAP) * SNAP + 0.0)


def point_keys(points: Floats) -> Rows:
    x, z = np.rint(points / SNAP).astype(np.int64).T
    return np.asarray((x << 32) + z)


def noded(lines: Polygons, others: Floats) -> tuple[Floats, Rows]:
    """Lines that may cross, as edges that do not. The points, which include some `others`, are sorted by their keys."""
    parts = shapely.get_parts(shapely.union_all(lines, grid_size=SNAP))
    points, line = shapely.get_coordinates(parts, return_index=True)
    points = np.r_[points, others]
    _, first, number = np.unique(point_keys(points), return_index=True, return_inverse=True)
    begins = np.flatnonzero(np.diff(line) == 0)
    return snapped(points[first]), np.column_stack([number[begins], number[begins + 1]])


@dataclass(frozen=True, eq=False)
class Triangulation:
    """Side i of a triangle runs from its corner i to the next, and has the triangle on its left."""

    points: Floats
    triangles: Triangles
    #: Shape (triangles, 3), both: the triangle across each side, or -1; and whether that side was given.
    neighbours: Triangles
    is_given: NDArray[np.bool_]

    @classmethod
    def of(cls, points: Floats, edges: Rows, free: Rows) -> Self:
        """Over the ends of some edges, which enclose a convex area, and some `free` points."""
        used, local = np.unique(np.r_[edges.ravel(), free], return_inverse=True)
        order, crossing = pythoncdt.VertexInsertionOrder.AUTO, pythoncdt.IntersectingConstraintEdges.DONT_CHECK
        made = pythoncdt.Triangulation(order, crossing, 0.0)
        made.insert_vertices(points[used] * NORTH_UP)
        made.insert_edges(local[: edges.size].reshape(-1, 2).astype(np.uintc))  # type: ignore[call-overload]
        made.erase_super_triangle()
        found = made.triangles_array()
        triangles, neighbours = used[found["vertices"]], found["neighbors"].astype(np.intp)
        neighbours[neighbours == pythoncdt.NO_NEIGHBOR] = -1
        # An edge that runs through a point is cut there.
        if made.piece_to_originals_count():
            edges = np.r_[edges, used[np.array([(edge.v1, edge.v2) for edge in made.piece_to_originals])]]
        given, sides = np.sort(_either_way(*edges.T)), _either_way(triangles, np.roll(triangles, -1, axis=1))
        return cls(
            points, triangles, neighbours, given[np.searchsorted(given, sides).clip(max=len(given) - 1)] == sides
        )

    @cached_property
    def following(self) -> Triangles:
        """The corner at which each side ends."""
        return np.roll(self.triangles, -1, axis=1)

    @cached_property
    def areas(self) -> Floats:
        a, b, c = self.points[self.triangles.T]
        return np.asarray(cross(c - a, b - a) / 2)

    @cached_property
    def side_lengths(self) -> Floats:
        return lengths(self.points[self.following] - self.points[self.triangles])

    def faces(self, is_border: NDArray[np.bool_]) -> Rows:
        """Each triangle's face: the triangles that reach each other without crossing some sides."""
        triangle, side = np.nonzero(~is_border & (self.neighbours > np.arange(len(self.triangles))[:, None]))
        return np.unique(
            components(len(self.triangles), triangle, self.neighbours[triangle, side]), return_inverse=True
        )[1]

    def largest(self, faces: Rows) -> Rows:
        """A triangle of each face."""
        return best_of_each(faces, self.areas)

    def across(self, values: NDArray[np.integer] | NDArray[np.bool_]) -> Rows:
        """For each side, the value of the triangle beyond it, or -1."""
        return np.asarray(np.append(values, -1)[self.neighbours])


def _either_way(one: Rows, other: Rows) -> Rows:
    return np.asarray(np.minimum(one, other) << 32 | np.maximum(one, other))
