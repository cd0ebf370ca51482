"""Ls, Us and courtyards: boxes from whose plan a rectangle, the *notch*, is missing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cityloom.engine import shapes
from cityloom.engine.outlines.table import Fronts, Outlines, put
from cityloom.engine.shapes import TINY, Shapes
from cityloom.engine.values import Column, Flags, Wholes, plain
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

#: By the number of closed sides, each corner as a choice among four lines each way: the box's and the notch's.
_CORNERS = {
    2: np.array([(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)]),
    3: np.array([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]),
    4: np.array([(0, 0), (3, 0), (3, 3), (0, 3), (1, 1), (1, 2), (2, 2), (2, 1)]),
}


class Wings(NamedTuple):
    """How wide each is. A shape that is no mass has none."""

    front: Column
    right: Column
    back: Column
    left: Column


def notched(table: Outlines, plans: Fronts, width: Floats, depth: Floats, closed_sides: int) -> Shapes:
    """Wings along the front and the left; along the right too if three sides are closed, and the back if four."""
    (low, size), wings = plans.rectangles, np.column_stack([width, depth])
    lines = np.stack([low, low + wings, low + size - wings * (closed_sides > np.array([2, 3])), low + size], axis=1)
    corners = _CORNERS[closed_sides]
    rings = Rings.of(lines[:, corners, [0, 1]])
    if closed_sides == 4:
        count = rings.count
        rings = Rings(rings.points, np.full(2 * count, 4), np.arange(2 * count) % 2 > 0, rings.owner.repeat(2), count)
    has_notch = (lines[:, 2] - lines[:, 1] > TINY).all(axis=1)
    if len(others := np.flatnonzero(~has_notch)):
        rings = rings.replacing(others, table.in_metres(plans.only(~has_notch)))
    is_uneven = has_notch & ((wings <= TINY).any(axis=1) | (plans.shapes.outline > 0))
    if len(others := np.flatnonzero(is_uneven)):
        from cityloom.engine.outlines.overlays import difference

        notches = Rings.rectangles(lines[others, 1], lines[others, 2])
        rings = rings.replacing(others, difference(table.meter, table.in_metres(plans.only(is_uneven)), notches))
    return table.assign(plans.shapes, rings)


def wings_of(table: Outlines, s: Shapes, total: int) -> Wings:
    plans = Fronts.along(s, 1, (s.outline > 0) & (s.outline_axis == 1), total)
    rings, which = table.distinct(plans)
    # The notch's corners are those that only one of the outline and the box has.
    at_end = np.abs(rings.points - np.rint(rings.points)) < 1e-9
    is_boxes, box = at_end.all(axis=1), Rings.rectangles(np.zeros((rings.count, 2)), np.ones((rings.count, 2)))
    is_missing = np.ones((rings.count, 4), bool)
    is_missing[rings.owner_of_point[is_boxes], _box_corner(rings.points[is_boxes])] = False
    points = np.concatenate([rings.points[~is_boxes], box.points[is_missing.ravel()]])
    owner = np.concatenate([rings.owner_of_point[~is_boxes], box.owner_of_point[is_missing.ravel()]])
    low, high = np.ones((rings.count, 2)), np.zeros((rings.count, 2))
    np.minimum.at(low, owner, points)
    np.maximum.at(high, owner, points)
    is_mass = (np.bincount(owner, minlength=rings.count) == 4) & (
        np.abs(rings.areas + (high - low).prod(axis=1) - 1) < 1e-9
    )
    size = plans.rectangles[1] * is_mass[which, None]
    (left, front), (right, back) = (low[which] * size).T, ((1 - high[which]) * size).T
    return Wings(*(put(0.0, total, plans.lanes, shapes.snap(width)) for width in (front, right, back, left)))


def _box_corner(points: Floats) -> Wholes:
    """Which corner of the unit square each point is, anticlockwise from the origin."""
    x, y = np.rint(points).astype(np.intp).T
    return np.asarray(2 * y + (x ^ y))


def wing_count(wings: Wings) -> Column:
    return plain(np.maximum(1.0, sum(np.asarray(width) > 0 for width in wings)))


def wing(index: Column, s: Shapes, count: Column, *widths: Column) -> Shapes:
    """The front and back wings run the whole width, and the others lie between them."""
    side = _nth(index, [width > 0 for width in widths])
    front, right, left = (
        plain(np.choose(np.asarray(side + way) % 4, np.broadcast_arrays(*widths))) for way in (0, 1, 3)
    )
    turned = shapes.quarter_turn(s._replace(outline=0, lie=0), side)
    box = turned.along(2, turned.corner.z + turned.size.z - front, front)
    box = shapes.shrink(box, 0, left * (side % 2), right * (side % 2))
    return shapes.either(front > 0, box, s)._replace(place=index, siblings=count)


def _nth(index: Column, exists: Sequence[Flags]) -> Wholes:
    """Which candidate is the index-th of those that exist."""
    candidate: Wholes = 0
    seen: Wholes = 0
    for one in exists[:-1]:
        seen = seen + one * 1
        candidate = candidate + (seen <= index) * 1
    return candidate
