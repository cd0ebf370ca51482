"""Walks a disc through a building, among the leaves that were drawn.

Each storey is a grid of places for the disc's centre. A place is free if there is floor under it and no leaf, taken as
its whole box, comes within the radius between the ankles and the head. Those approximations make the disc larger and
the gaps narrower. But a level face with an outline has only its box in the tree: that counts as floor, and as no
obstacle. `recast` sees its triangles.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from scipy import ndimage

from tests.interiors.buildings import axes_of, entrance_of, floors_of, grown
from tests.interiors.targets import Walk
from tests.library.geometry import NEAR, entering

CELL = 0.05
ANKLE, HEAD = 0.06, 1.8
HIGHEST_RISER = 0.2
#: How far from an item's face the disc's rim may stop. The nearest place on the grid may be a cell further back.
REACH = 0.2 + CELL
#: A box that is grown by the disc lies within its extents in these directions, which are taken from its longest edge.
_ANGLES = np.linspace(0, np.pi, 12, endpoint=False)
_STREET = 2.0
_CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])


@dataclass
class Solids:
    """Boxes at any angle: each has a middle, and three edges as rows."""

    middles: np.ndarray
    edges: np.ndarray
    is_obstacle: np.ndarray

    def __getitem__(self, rows):
        return Solids(self.middles[rows], self.edges[rows], self.is_obstacle[rows])

    def boxes(self, axes):
        middles, half = self.middles @ axes.T, np.abs(self.edges @ axes.T).sum(axis=1) / 2
        return np.stack([middles - half, middles + half], axis=1)

    def polygons(self):
        return shapely.convex_hull(shapely.linestrings((self.middles[:, None] + _CORNERS @ self.edges)[..., ::2]))


class Storey:
    def __init__(self, floor, axes, solids, radius):
        """The grid lies along `axes`. Outside the ground floor, the ground is taken for granted."""
        self._axes, height = axes[::2, ::2], floor.below("Room")[0].box[0, 1]
        points = shapely.get_coordinates(floor.polygon) @ self._axes.T
        self._corner = points.min(axis=0) - _STREET
        self._shape = np.ceil((points.max(axis=0) + _STREET - self._corner) / CELL).astype(int)
        low, high = solids.boxes(axes)[..., 1].T - height
        is_free = self._covered(solids[np.abs(high) <= ANKLE], NEAR)
        if floor["level"] == 0:
            cells = np.argwhere(~is_free)
            is_free[tuple(cells.T)] = ~shapely.contains_xy(floor.polygon, *self._in_city(cells).T)
        is_free &= ~self._covered(solids[(high > ANKLE) & (low < HEAD) & solids.is_obstacle], radius)
        self._islands, _ = ndimage.label(is_free)
        self.places = np.empty(0, object)

    def _in_city(self, cells):
        return (self._corner + CELL * cells) @ self._axes

    def _covered(self, solids, margin):
        middles = (solids.middles[:, ::2] @ self._axes.T - self._corner) / CELL
        edges = solids.edges[..., ::2] @ self._axes.T / CELL
        longest = edges[np.arange(len(edges)), np.linalg.norm(edges, axis=2).argmax(axis=1)]
        angles = (np.arctan2(longest[:, 1], longest[:, 0])[:, None] + _ANGLES) % np.pi
        cos, sin = np.cos(angles), np.maximum(np.sin(angles), 1e-9)
        extents = np.abs(edges @ np.stack([cos, sin], axis=1)).sum(axis=1) / 2 + margin / CELL
        # In each row of cells, a solid covers one run. That marks its two ends, and running sums fill it in.
        half = np.abs(edges[..., 0]).sum(axis=1) / 2 + margin / CELL
        first, end = (
            rows.clip(0, self._shape[0]).astype(int)
            for rows in (np.ceil(middles[:, 0] - half), np.floor(middles[:, 0] + half) + 1)
        )
        solid = np.repeat(np.arange(len(first)), end - first)
        row = np.arange(len(solid)) - (np.cumsum(end - first) - end)[solid]
        shift, width = (middles[solid, 0] - row) * (cos / sin).T[:, solid], (extents / sin).T[:, solid]
        low = np.ceil(middles[solid, 1] + (shift - width).max(axis=0)).clip(0, self._shape[1])
        high = (np.floor(middles[solid, 1] + (shift + width).min(axis=0)) + 1).clip(low, self._shape[1])
        shape = self._shape[0], self._shape[1] + 1
        starts, stops = (np.bincount(row * shape[1] + at.astype(int), minlength=np.prod(shape)) for at in (low, high))
        return (starts - stops).reshape(shape).cumsum(axis=1)[:, :-1] > 0

    def enter(self, zone):
        """Start from a free place in a polygon. From one only, so that the polygon cannot bridge two islands."""
        corners = (shapely.get_coordinates(zone) @ self._axes.T - self._corner) / CELL
        low, high = (ends.clip(0, self._shape).astype(int) for ends in (corners.min(axis=0), corners.max(axis=0) + 1))
        cells = np.argwhere(self._islands[low[0] : high[0], low[1] : high[1]]) + low
        islands = self._islands[tuple(cells[shapely.contains_xy(zone, *self._in_city(cells).T)].T)]
        if len(islands):
            is_reached = self._islands == np.bincount(islands).argmax()
            runs = np.argwhere(np.diff(is_reached, axis=1, prepend=False, append=False)).reshape(-1, 2, 2)
            self.places = shapely.linestrings(self._in_city(runs - [[0, 1e-3], [0, 1]]))


def walk(building, diameter, planted=()):
    """Look for every room, balcony and item from before the entrance. `planted` are the boxes of more obstacles."""
    axes, radius, found, entrance = axes_of(building), diameter / 2, Walk(), entrance_of(building)
    solids = _solids_near(building, np.reshape(planted, (-1, 2, 3)))
    low, high = solids.boxes(axes)[..., 1].T
    arrival = shapely.LineString([entrance.ahead(0.5), entrance.ahead(0.9)]).buffer(CELL)
    for floor in floors_of(building):
        near = solids[(high >= floor.box[0, 1] - ANKLE) & (low <= floor.box[1, 1] + HEAD + ANKLE)]
        storey = Storey(floor, axes, near, radius)
        if arrival is not None:
            storey.enter(arrival)
        found.look_over(floor, storey.places, radius, REACH)
        arrival = None
        for well in floor.below("Stairs"):
            treads = treads_of(well)
            if len(treads) and _can_climb(treads, well, near, diameter):
                foot, head = (_beyond(treads[end], treads[inner], well, radius) for end, inner in ((0, 1), (-1, -2)))
                if shapely.intersects(foot & well.parent.polygon, storey.places).any():
                    arrival = head
    return found


def _solids_near(building, planted):
    tree, heights = building.tree, [floor.box[:, 1] for floor in building.below("Floor")]
    box = grown(building.box, 2 * _STREET)
    box[:, 1] = np.min(heights) - 1, np.max(heights) + 1
    leaves = np.flatnonzero(entering(tree.leaf_boxes, box) & ~tree.leaf_is("ground"))
    middles, edges = tree.leaf_scopes(leaves)
    is_wide = np.abs(edges[:, :2, ::2]).sum(axis=2).min(axis=1) > 0.5
    is_part_of_a_face = tree.leaf_is("triangle", "quadrangle")[leaves] & is_wide
    return Solids(
        np.concatenate([middles, planted.mean(axis=1)]),
        np.concatenate([edges, np.diff(planted, axis=1) * np.eye(3)]),
        np.append(~is_part_of_a_face, np.ones(len(planted), bool)),
    )


def treads_of(well):
    """The boxes of a stair's steps and half landing, from the lowest, along the axes of its well."""
    leaves = np.flatnonzero(well.tree.leaf_nodes == well.row)
    boxes = Solids(*well.tree.leaf_scopes(leaves), leaves >= 0).boxes(well.axes)
    sizes = boxes[:, 1] - boxes[:, 0]
    treads = boxes[(sizes[:, ::2].min(axis=1) > 0.15) & (sizes[:, 1] > NEAR)]
    return treads[np.argsort(treads[:, 1, 1])]


def _in_plan(box, well):
    return shapely.transform(shapely.box(*box[:, ::2].ravel()), lambda points: points @ well.axes[::2, ::2])


def _can_climb(treads, well, solids, diameter):
    tops = np.concatenate([well.box[:1, 1], treads[:, 1, 1], well.box[1:, 1]])
    joins = np.array([np.minimum(one[1], other[1]) - np.maximum(one[0], other[0]) for one, other in pairwise(treads)])
    # Where the way turns, the disc stands wholly on one tread.
    turns = np.flatnonzero(np.abs(np.diff(np.diff(treads.mean(axis=1)[:, ::2], axis=0), axis=0)).max(axis=1) > 0.01)
    widths = (treads[:, 1] - treads[:, 0])[:, ::2].min(axis=1)
    solids = solids[solids.is_obstacle & entering(solids.boxes(np.eye(3)), grown(well.box, 0, HEAD))]
    polygons, (low, high) = solids.polygons(), solids.boxes(well.axes)[..., 1].T
    over = ((tread, (high > tread[1, 1] + NEAR) & (low < tread[1, 1] + HEAD)) for tread in treads)
    return (
        np.diff(tops).max() <= HIGHEST_RISER
        and (joins[:, ::2].min(axis=1) >= -NEAR).all()
        and (joins[:, ::2].max(axis=1) >= diameter).all()
        and (not len(turns) or widths.max() >= diameter)
        and not any(shapely.intersects(_in_plan(grown(tread, -0.01), well), polygons[up]).any() for tread, up in over)
    )


def _beyond(tread, inner, well, radius):
    """Where the centre stands on the landing, in line with a flight's last tread."""
    way = tread.mean(axis=0) - inner.mean(axis=0)
    axis = 0 if abs(way[0]) > abs(way[2]) else 2
    zone = grown(tread, -radius + 2 * CELL)
    zone[:, axis] = np.sort(tread[int(way[axis] > 0), axis] + np.sign(way[axis]) * np.array([0, radius + REACH]))
    return _in_plan(zone, well)
