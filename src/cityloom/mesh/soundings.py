"""Real ground's triangles in the city, and what a plumb line meets among them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import Floats, Triangles
from cityloom.geometry.proximity import BoxGrid, cross, lengths
from cityloom.mesh.levels.ground import are_ground

#: In metres. A surface with an underside this near below it is a bridge's deck or its parapet.
_DECK = 2.0
#: In metres: how far beyond an edge more ground is sought.
_ASIDE = 0.01
_TRIANGLE_SOUNDED, _POINT_SOUNDED = prices.Price(300_000, 900), prices.Price(200_000, 1_500)


class GroundTriangles(NamedTuple):
    """Some of a tree's leaves of ground, one after another."""

    positions: Floats
    triangles: Triangles
    #: For each vertex, its leaf's place among them.
    leaf: Lanes

    @classmethod
    def of(cls, tree: ParseTree, rows: Lanes) -> "GroundTriangles":
        """Vertices are put back on the lattice that they were made on, so those that met there are equal."""
        from cityloom.geometry.planar import snapped  # slow to import, and only real ground needs it

        leaves = tree.leaves.take(rows)
        meshes = [tree.primitives[number] for number in leaves.primitive.tolist()]
        counts = np.array([len(mesh.positions) for mesh in meshes], np.intp)
        leaf, firsts = np.arange(len(rows)).repeat(counts), counts.cumsum() - counts
        corners = (leaves.corner + tree.start_origins[:, tree.nodes.start[leaves.node]]).T
        unit = np.concatenate([np.zeros((0, 3)), *(mesh.positions for mesh in meshes)])
        triangles = [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=True)]
        positions = snapped(corners[leaf] + unit * leaves.size.T[leaf])
        return cls(positions, np.concatenate([np.zeros((0, 3), np.intp), *triangles]), leaf)

    def welded(self) -> "GroundTriangles":
        """With each of a leaf's places only once, in the order in which they came."""
        order = np.lexsort((*self.positions.T, self.leaf))
        is_new = np.append(True, np.diff(self.positions[order], axis=0).any(axis=1) | (np.diff(self.leaf) > 0))
        first = np.empty(len(order), np.intp)
        first[order] = order[is_new][is_new.cumsum() - 1]
        is_kept = first == np.arange(len(first))
        triangles = (is_kept.cumsum() - 1)[first][self.triangles]
        return GroundTriangles(self.positions[is_kept], triangles, self.leaf[is_kept])


class Sounder:
    """All of a tree's ground. Its heights are NaN where it has none."""

    def __init__(self, tree: ParseTree, meter: Meter) -> None:
        positions, triangles, _ = GroundTriangles.of(tree, rows := np.flatnonzero(are_ground(tree)))
        meter.charge(_TRIANGLE_SOUNDED, len(triangles))
        corners = positions[triangles]
        twice = cross(corners[:, 2, ::2] - corners[:, 0, ::2], corners[:, 1, ::2] - corners[:, 0, ::2])
        self._corners, self._twice, self._meter = corners[twice != 0], twice[twice != 0], meter
        #: For each start shape, whether it is a cell of ground.
        self.is_cell = np.bincount(tree.nodes.start[tree.leaves.node[rows]], minlength=len(tree.start_ids)) > 0

    @classmethod
    def of(cls, tree: ParseTree, meter: Meter) -> "Sounder | None":
        """None for a tree with no ground to stand on."""
        found = cls(tree, meter) if are_ground(tree).any() else None
        return found if found and len(found.floors) else None

    @cached_property
    def floors(self) -> Floats:
        """Shape (triangles, 3, 3): those that look up."""
        return np.asarray(self._corners[self._twice > 0])

    @property
    def area(self) -> Floats:
        """[[x_min, z_min], [x_max, z_max]]."""
        return np.array([self.floors.min(axis=(0, 1))[::2], self.floors.max(axis=(0, 1))[::2]])

    def heights(self, points: Floats) -> tuple[Floats, Floats]:
        """At each x and z: the land's, under any bridge and over any tunnel; and that of whatever is on top."""
        point, height, is_up = self._hits(points)
        land, top, underside = np.full((3, len(points)), np.nan)
        np.fmax.at(top, point[is_up], height[is_up])
        land[:] = top
        # Down through one deck after another. A plumb line on an edge meets a surface twice.
        while True:
            underside[:] = np.nan
            below = ~is_up & (height < land[point])
            np.fmax.at(underside, point[below], height[below])
            lower = np.full(len(points), np.nan)
            below = is_up & (height <= underside[point]) & (land - underside <= _DECK)[point]
            if not below.any():
                return land, top
            np.fmax.at(lower, point[below], height[below])
            land = np.fmin(land, lower)

    def edges(self) -> Floats:
        """Shape (edges, 2, 3): where the ground ends. Seen from outside, each runs from left to right."""
        edges = np.stack([self.floors, np.roll(self.floors, -1, axis=1)], axis=2).reshape(-1, 2, 3)
        # Most are the edge of two triangles, which their middles show more cheaply than a plumb line.
        x, y, z = edges.sum(axis=1).T
        _, middle, counts = np.unique(x + 1j * (z + y / 4096), return_inverse=True, return_counts=True)
        edges = edges[counts[middle] == 1]
        middles, along = edges.mean(axis=1), (edges[:, 1] - edges[:, 0])[:, ::2]
        outward = _ASIDE * along[:, ::-1] * (-1, 1) / lengths(along)[:, None]
        return np.asarray(edges[np.isnan(self.heights(middles[:, ::2] + outward)[0])])

    def lie_on(self, points: Floats, within: float) -> np.ndarray:
        """Whether each point in space is this near to a surface that looks up, on a bridge or in a tunnel too."""
        point, height, is_up = self._hits(points[:, ::2])
        return np.bincount(point[is_up & (np.abs(points[point, 1] - height) <= within)], minlength=len(points)) > 0

    def _hits(self, points: Floats) -> tuple[Lanes, Floats, np.ndarray]:
        """Each meeting of a plumb line and a triangle: the point, the height, and whether the triangle looks up."""
        self._meter.charge(_POINT_SOUNDED, len(points))
        point, triangle = self._grid.near(points)
        (x, z), (low, high) = points.T[:, point], self._boxes[:, :, triangle]
        is_near = (low[0] <= x) & (x <= high[0]) & (low[1] <= z) & (z <= high[1])
        point, triangle = point[is_near], triangle[is_near]
        arms = self._corners[triangle][..., ::2] - points[point, None]
        shares = cross(arms[:, [2, 0, 1]], arms[:, [1, 2, 0]]) / self._twice[triangle, None]
        is_inside = (shares >= -1e-9).all(axis=1)
        triangle = triangle[is_inside]
        first, others = self._corners[triangle, 0, 1], self._corners[triangle, 1:, 1]
        height = first + (shares[is_inside, 1:] * (others - first[:, None])).sum(axis=1)
        return point[is_inside], height, self._twice[triangle] > 0

    @cached_property
    def _boxes(self) -> Floats:
        """Shape (2, 2, triangles): the lowest and the highest x and z."""
        plan = self._corners.T[::2]
        return np.array([plan.min(axis=1), plan.max(axis=1)])

    @cached_property
    def _grid(self) -> BoxGrid:
        return BoxGrid(self._boxes[0].T, self._boxes[1].T, 6.0)
