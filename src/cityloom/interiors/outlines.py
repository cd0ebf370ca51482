"""Rooms in metres: the polygon of each, and the rectangle within it that is furnished."""

from dataclasses import dataclass

import numpy as np
import shapely

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.indices import best_of_each
from cityloom.geometry.polygons import to_rings
from cityloom.geometry.rings import Rings
from cityloom.interiors.cells import NARROWING, NONE, PlanCells
from cityloom.interiors.columns import Array, ColumnTable
from cityloom.interiors.lines import Lines, cut_back
from cityloom.interiors.model import HAIR, LEAF_FAR, PARTITION
from cityloom.interiors.shells import largest

_MOST_CUTS = 12


@dataclass
class RoomOutlines(ColumnTable):
    """Along their wings' axes."""

    box: Array
    #: None where the room fills its box.
    polygon: Array
    #: Where the agent's centre can be in the bare room; None where its cells vouch for that.
    walkable: Array

    @property
    def is_box(self) -> Array:
        return np.asarray(shapely.is_missing(self.polygon))

    def rings(self) -> Rings:
        rings, (shaped,) = Rings.rectangles(self.box[:, :2], self.box[:, 2:]), np.nonzero(~self.is_box)
        others = to_rings(self.polygon[shaped])
        others = others.keep(others.lengths > 10 * HAIR)
        return rings.replacing(shaped, others.keep(abs(others.turns) > HAIR * others.lengths))

    def admits(self, room: Array, points: Array) -> Array:
        """Whether the agent can stand at each point."""
        walkable = self.walkable[room]
        return np.asarray(shapely.is_missing(walkable) | shapely.contains_xy(walkable, points))


def around(rects: Array, group: Array, count: int) -> Array:
    """The rectangle around each group's."""
    box = np.tile([np.inf, np.inf, -np.inf, -np.inf], (count, 1))
    for side, widen in enumerate(NARROWING[::-1]):
        widen.at(box[:, side], group, rects[:, side])
    return box


def standoff(lane: float) -> float:
    """How far from a wall the agent's centre must be able to pass, with open leaves about."""
    return (lane + LEAF_FAR) / 2


def outlines_of(cells: PlanCells, room: Array, lane: float, meter: Meter) -> RoomOutlines:
    """`room` numbers the usable cells of each from 0."""
    count, room = room.max() + 1, np.where(cells.host != NONE, room[cells.host], -1)
    cell = np.flatnonzero(room >= 0)
    cell = cell[np.argsort(room[cell], kind="stable")]
    own, rect = room[cell], cells.rect[cell]
    lines = around(rect, own, count)
    covered = np.bincount(own, (rect[:, 2:] - rect[:, :2]).prod(axis=1))
    is_cut = np.bincount(own, ~(cells.is_whole & cells.is_usable)[cell]) > 0
    is_shaped = is_cut | (covered < (lines[:, 2:] - lines[:, :2]).prod(axis=1) - 0.01)
    outlines = RoomOutlines(around(cells.clear[cell], own, count), *np.full((2, count), None))
    if not is_shaped.any():
        return outlines

    meter.charge(prices.ROOM_CORNER, 2 * int(is_shaped[own].sum()))
    polygons = _united(rect[is_shaped[own]], (np.cumsum(is_shaped) - 1)[own[is_shaped[own]]])
    outlines.polygon[is_shaped] = shapely.buffer(polygons, -PARTITION / 2, join_style="mitre")
    sheets = cells.sheets.polygon[cells.sheet[cell[np.searchsorted(own, np.flatnonzero(is_cut))]]]
    meter.charge(prices.ROOM_CORNER, int((40 + shapely.get_num_coordinates(sheets) // 2).sum()))
    cut = largest(shapely.intersection(outlines.polygon[is_cut], sheets))
    outlines.polygon[is_cut], outlines.box[is_cut] = cut, shapely.bounds(cut)
    outlines.walkable[is_cut] = largest(shapely.buffer(cut, -standoff(lane), quad_segs=2))
    is_full = shapely.area(outlines.polygon) > (outlines.box[:, 2:] - outlines.box[:, :2]).prod(axis=1) - HAIR
    outlines.polygon[is_full] = None
    return outlines


def _united(rects: Array, owner: Array) -> Array:
    """The cells of each owner, which come row by row, as one polygon."""
    goes_on = (np.diff(owner, prepend=-1) == 0) & (rects[:, [0, 1, 3]] == np.roll(rects, 1, axis=0)[:, [2, 1, 3]]).all(
        axis=1
    )
    runs = np.column_stack([rects[~goes_on, :2], rects[~np.roll(goes_on, -1), 2:]])
    # A little overlap keeps rounding from leaving a crack between two rows.
    boxes = shapely.box(*(runs + 1e-9 * np.array([-1, -1, 1, 1])).T)
    return np.asarray(shapely.buffer(shapely.geometrycollections(boxes, indices=owner[~goes_on]), 0))


def furnishable(outlines: RoomOutlines, edges: Lines) -> tuple[Array, Array]:
    """A large rectangle inside each room, and whether one was found. It is the better of two ways to cut."""
    edges = edges.take(~outlines.is_box[edges.owner])
    one, other = (_cut_down(outlines, edges, is_longest_first) for is_longest_first in (False, True))
    worth = [(rects[:, 2:] - rects[:, :2]).prod(axis=1) * is_found for rects, is_found in (one, other)]
    return np.where((worth[1] > worth[0] + 0.01)[:, None], other[0], one[0]), one[1] | other[1]


def _cut_down(outlines: RoomOutlines, edges: Lines, is_longest_first: bool) -> tuple[Array, Array]:
    """Each room's box, cut back from the longest wall that crosses it or else the one that costs most, and so on."""
    rects = outlines.box.copy()
    for _ in range(_MOST_CUTS):
        kept, crossing = cut_back(rects[edges.owner], edges.begin, edges.end)
        edges, kept, crossing = edges.take(crossing > 0), kept[crossing > 0], crossing[crossing > 0]
        if not len(edges):
            break
        urgency = crossing if is_longest_first else -(kept[:, 2:] - kept[:, :2]).prod(axis=1)
        first = best_of_each(edges.owner, np.round(urgency, 6))
        rects[edges.owner[first]] = kept[first]
    is_found = outlines.is_box | shapely.contains_xy(outlines.polygon, (rects[:, :2] + rects[:, 2:]) / 2)
    is_found[edges.owner] = False
    return rects, is_found
