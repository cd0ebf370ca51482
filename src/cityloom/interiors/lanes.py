"""Reserves the first lanes of each room: one that passes every way in.

Furniture stands only in a rectangle of its room. Where the room goes on beyond that, the gap is one more way in.
"""

import numpy as np

from cityloom.interiors import rects
from cityloom.interiors.columns import Array, best, rank
from cityloom.interiors.floorspace import CAPACITY, CLEAR, FRONT, MARGIN, PATH, SOLID, Floorspace, centimetres
from cityloom.interiors.lines import Lines, left_of, side_facing
from cityloom.interiors.model import LEAF_FAR, OUTWARD, SIDE_EDGE
from cityloom.interiors.outlines import around

#: In metres. A wall that is nearer than this to a side of the rectangle is that side's wall.
RECESS = 0.45
#: The tangent of the greatest angle by which furniture is turned to stand against a wall.
STEEPEST = 0.3
_MOST_DOORS, _WIDEST_DOOR = 10, 1.4
# In a room narrower than this, lanes keep to the side that has most doors, and leave the other side whole.
_ROOMY = 340


def reserve_lanes(
    boxes: Array, is_closed: Array, edges: Lines, doors: Lines, leaves: Lines, windows: Lines, lane: int
) -> Floorspace:
    """Empty rooms. All lines lie on their rooms' walls, and a room's own way in comes first among its doors."""
    count, half, corner = len(boxes), lane // 2, boxes[:, :2] + MARGIN
    size = -centimetres(corner - boxes[:, 2:] + MARGIN)
    # A wide opening needs only a lane through its middle.
    wide, share = (
        doors.take(doors.length > _WIDEST_DOOR),
        np.where(doors.length > _WIDEST_DOOR, lane / 200 / doors.length, 0.5),
    )
    doors = Lines(doors.owner, doors.at(0.5 - share), doors.at(0.5 + share))
    doors = doors.take(rects.overlap(_along(doors, RECESS + 0.05), boxes[doors.owner]))
    gaps = _gaps(boxes, edges)
    room = np.append(doors.owner, gaps.owner)
    door_count = np.bincount(room, minlength=count)
    is_closed = is_closed | (door_count > _MOST_DOORS) | (door_count == 0) | (size < lane).any(axis=1)
    window, side = np.nonzero(left_of(windows.axis) @ OUTWARD.T < -0.5)  # a slanted one counts for two sides
    is_glazed = np.bincount(4 * windows.owner[window] + side, minlength=4 * count) > 0
    empty = np.zeros((count, CAPACITY, 4), np.int32), np.zeros((count, CAPACITY), np.int8), np.zeros(count, np.intp)
    sides = is_glazed.reshape(-1, 4), _skew(boxes, edges)
    space = Floorspace(size, *sides, *empty, door_count * ~is_closed, np.ones(count, bool), is_closed)

    def measured(room: Array, metres: Array) -> Array:
        local = metres - np.tile(corner[room], 2)
        whole = np.concatenate([-centimetres(-local[:, :2]), centimetres(local[:, 2:])], axis=1)
        return np.asarray(whole.clip(0, np.tile(size[room], 2)))

    def add(room: Array, new: Array, kind: int) -> None:
        order = rank(room, np.zeros(len(room)))
        for place in range(order.max(initial=-1) + 1):
            space.add(room[order == place], new[order == place], kind)

    thresholds = np.concatenate([_along(doors, 0), _along(gaps, 0)])
    room, thresholds = room[~is_closed[room]], thresholds[~is_closed[room]]
    # The agent stands clear of any leaf, all of which lie flat against the walls.
    inset, thresholds = np.minimum(half + centimetres(LEAF_FAR - MARGIN), size[room] // 2), measured(room, thresholds)
    stands = np.clip((thresholds[:, :2] + thresholds[:, 2:]) // 2, inset, size[room] - inset)
    squares = rects.swept(stands, stands, half)
    add(room, np.column_stack([np.minimum(squares, thresholds)[:, :2], np.maximum(squares, thresholds)[:, 2:]]), FRONT)
    # A leaf swings over the square before it, and then over its doorway's front.
    swept = _along(leaves, 0, leaves.length[:, None] + LEAF_FAR)
    is_swept = ~is_closed[leaves.owner] & rects.overlap(swept, boxes[leaves.owner])
    add(leaves.owner[is_swept], measured(leaves.owner, swept)[is_swept], CLEAR)
    for lines, kind in ((leaves, SOLID), (wide, CLEAR)):
        lines = lines.take(~is_closed[lines.owner] & rects.overlap(_along(lines, RECESS + 0.1), boxes[lines.owner]))
        strips = measured(lines.owner, _along(lines, 0, LEAF_FAR))
        is_within = (strips[:, 2:] > strips[:, :2]).any(axis=1)
        # One in a recess takes a sliver, since items go back to their walls.
        strips[:, :2] = np.minimum(strips[:, :2], size[lines.owner] - 1)
        strips[:, 2:] = np.maximum(strips[:, 2:], 1)
        add(lines.owner[is_within], strips[is_within], kind)

    trunks, feet = _trunks(room, stands, size, count)
    goes_anywhere = (stands != feet).any(axis=1)
    add(room[goes_anywhere], rects.swept(stands, feet, half)[goes_anywhere], PATH)
    (long,) = np.nonzero((trunks[:, 2:] > trunks[:, :2]).any(axis=1))
    space.add(long, rects.swept(trunks[long, :2], trunks[long, 2:], half), PATH)
    return space


def _trunks(room: Array, stands: Array, size: Array, count: int) -> tuple[Array, Array]:
    """For each room, the ends of one straight way that passes all its doors; and where each door's way meets that."""
    spread = around(np.tile(stands, 2), room, count)
    extent, every = (spread[:, 2:] - spread[:, :2])[room], np.arange(len(room))
    across = (extent[:, 0] > extent[:, 1]) * 1
    aside, middle = stands[every, across], np.zeros(count, np.int32)
    median = best(rank(room, aside) == (np.bincount(room)[room] - 1) // 2, room, aside)
    middle[room[median]] = aside[median]
    # Through a wide room it keeps off the walls, so that both can be furnished.
    width = size[room, across]
    feet, is_roomy = stands.copy(), (width >= _ROOMY) & (extent.max(axis=1) >= _ROOMY // 2)
    feet[every, across] = np.where(
        is_roomy, middle[room].clip(_ROOMY // 2 - 25, width - _ROOMY // 2 + 25), middle[room]
    )
    trunks = around(np.tile(feet, 2), room, count)
    return np.where(np.isfinite(trunks), trunks, 0).astype(np.int32), feet


def _along(lines: Lines, margin: float, depth: Array | float = 0) -> Array:
    """The rectangle around each line and what lies within a depth on its left, with a margin."""
    inward = left_of(lines.axis) * depth
    low = np.minimum(lines.begin, lines.end) + np.minimum(inward, 0) - margin
    return np.column_stack([low, np.maximum(lines.begin, lines.end) + np.maximum(inward, 0) + margin])


def _gaps(boxes: Array, edges: Lines) -> Lines:
    """The stretches of each rectangle's sides beyond which its room goes on."""
    found = []
    for side, coordinate in enumerate(SIDE_EDGE):
        across, along = coordinate % 2, side % 2
        level = boxes[edges.owner, coordinate] + (RECESS if coordinate > 1 else -RECESS)
        crosses = (edges.begin[:, across] < level) != (edges.end[:, across] < level)
        some, level = edges.take(crosses), level[crosses]
        place = some.at((level - some.begin[:, across]) / (some.end - some.begin)[:, across])[:, along]
        # A line enters a room and leaves it in turn.
        order = np.lexsort((place, some.owner))
        room = some.owner[order[::2]]
        span = place[order].reshape(-1, 2).clip(boxes[room, along, None], boxes[room, along + 2, None])
        ends = np.empty((len(room), 2, 2))
        ends[..., along], ends[..., across] = span[:, :: 1 if side in (1, 2) else -1], boxes[room, coordinate, None]
        found.append(Lines(room, ends[:, 0], ends[:, 1]).take(span[:, 1] - span[:, 0] > 0.2))
    return Lines.joined(found)


def _skew(boxes: Array, edges: Lines) -> Array:
    slope = abs(edges.axis).min(axis=1) / abs(edges.axis).max(axis=1)
    is_near = (slope <= STEEPEST) & rects.overlap(_along(edges, RECESS), boxes[edges.owner])
    skew = np.zeros((len(boxes), 4))
    np.maximum.at(skew, (edges.owner, side_facing(-left_of(edges.axis))), slope * is_near)
    return skew
