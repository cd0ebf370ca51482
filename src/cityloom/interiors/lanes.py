"""Reserves the first lanes of each room: from every way in to a hub.

Furniture stands only in a rectangle of its room. Where the room goes on beyond that, the gap is one more way in.
"""

import numpy as np

from cityloom.interiors import rects
from cityloom.interiors.columns import Array, rank
from cityloom.interiors.floorspace import CAPACITY, CLEAR, FRONT, MARGIN, PATH, SOLID, Floorspace, centimetres
from cityloom.interiors.lines import Lines, left_of, side_facing
from cityloom.interiors.model import LEAF_FAR, SIDE_EDGE

#: In metres. A wall that is nearer than this to a side of the rectangle is that side's wall.
RECESS = 0.45
#: The tangent of the greatest angle by which furniture is turned to stand against a wall.
STEEPEST = 0.3
_MOST_DOORS, _WIDEST_DOOR = 10, 1.4
# In a room narrower than this, lanes keep to the first door's side, and leave the other side whole.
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
    doors = doors.take(rects.overlap(_around(doors, RECESS + 0.05), boxes[doors.owner]))
    gaps = _gaps(boxes, edges)
    room = np.append(doors.owner, gaps.owner)
    side = side_facing(-left_of(np.concatenate([doors.axis, gaps.axis])))
    door_count = np.bincount(room, minlength=count)
    is_closed = is_closed | (door_count > _MOST_DOORS) | (door_count == 0) | (size < lane).any(axis=1)
    is_glazed = np.bincount(4 * windows.owner + side_facing(-left_of(windows.axis)), minlength=4 * count) > 0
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

    thresholds = np.concatenate([_around(doors, 0), _around(gaps, 0)])
    room, side, thresholds = (column[~is_closed[room]] for column in (room, side, thresholds))
    # The agent stands clear of any leaf, all of which lie flat against the walls.
    inset, thresholds = np.minimum(half + centimetres(LEAF_FAR - MARGIN), size[room] // 2), measured(room, thresholds)
    stands = np.clip((thresholds[:, :2] + thresholds[:, 2:]) // 2, inset, size[room] - inset)
    squares = rects.swept(stands, stands, half)
    add(room, np.column_stack([np.minimum(squares, thresholds)[:, :2], np.maximum(squares, thresholds)[:, 2:]]), FRONT)
    for lines, kind in ((leaves, SOLID), (wide, CLEAR)):
        lines = lines.take(~is_closed[lines.owner])
        strips = measured(lines.owner, _around(lines, 0, LEAF_FAR))
        is_within = (strips[:, 2:] > strips[:, :2]).all(axis=1)
        add(lines.owner[is_within], strips[is_within], kind)

    first = np.zeros((count, 2), np.int32)
    first[room[::-1]] = stands[::-1]
    is_roomy = (size[room].min(axis=1) >= _ROOMY) & (door_count[room] > 2)
    mean = np.stack([np.bincount(room, along, count)[room] // door_count[room] for along in stands.T], axis=1)
    hubs = np.where(is_roomy[:, None], mean.astype(np.int32), first[room])
    # Straight in from the door until level with the hub, and then across to it.
    bends = np.where((side % 2 == 0)[:, None] == [True, False], stands, hubs)
    for begin, end in ((stands, bends), (bends, hubs)):
        goes_anywhere = (begin != end).any(axis=1)
        add(room[goes_anywhere], rects.swept(begin, end, half)[goes_anywhere], PATH)
    return space


def _around(lines: Lines, margin: float, depth: float = 0) -> Array:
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
    is_near = (slope <= STEEPEST) & rects.overlap(_around(edges, RECESS), boxes[edges.owner])
    skew = np.zeros((len(boxes), 4))
    np.maximum.at(skew, (edges.owner, side_facing(-left_of(edges.axis))), slope * is_near)
    return skew
