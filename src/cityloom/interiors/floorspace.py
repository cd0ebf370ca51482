"""What is taken, and what must stay free, on each room's floor, in whole centimetres from a corner of the room.

Every lane is at least as wide as the agent needs, and joined to the others. Nothing is ever put on one, so whatever
a lane reaches stays reachable.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors import rects
from cityloom.interiors.columns import Array, ColumnTable, rank
from cityloom.interiors.doors import LEAF_FAR
from cityloom.interiors.model import Areas, Doors, Openings, Purpose
from cityloom.interiors.walls import on_side

#: What a rectangle is. A FRONT is the lane before a door or an item; a PATH only joins two of those.
EMPTY, SOLID, FRONT, PATH = range(4)
CAPACITY = 56
#: Furniture keeps this far from the walls, in metres, to clear their skirting.
MARGIN = 0.02
#: Nothing taller than TALL stands within WINDOW_CLEARANCE of a wall with windows.
TALL, WINDOW_CLEARANCE = 120, 50
_MOST_DOORS = 10
# In a room narrower than this, lanes keep to the first door's side, and leave the other side whole.
_ROOMY = 340


def centimetres(metres: Array | float) -> Array:
    """A length, rounded up."""
    return np.asarray(np.ceil(np.multiply(metres, 100) - 1e-6).astype(np.int32))


def lane_width(metres: float) -> int:
    """In centimetres, and even, so that a lane has a middle."""
    return 2 * int(centimetres(metres / 2))


@dataclass
class Floorspace(ColumnTable):
    #: Shape (rooms, 2), and (rooms, 4) for the sides that have windows.
    size: Array
    windows: Array
    #: Shape (rooms, CAPACITY, 4) and (rooms, CAPACITY); the first `count` of each room are in use.
    rects: Array
    kinds: Array
    count: Array
    #: How many of those are the fronts of doors, which come first.
    doors: Array
    #: Whether nothing has been put there yet, and whether nothing can be.
    is_bare: Array
    is_closed: Array

    def add(self, rooms: Array, new: Array, kind: int) -> None:
        """Add one rectangle to each of some distinct rooms."""
        place = self.count[rooms]
        self.rects[rooms, place], self.kinds[rooms, place], self.count[rooms] = new, kind, place + 1

    def refill(self, rooms: Array, new: Array, kinds: Array) -> None:
        """Replace all that some rooms hold, given each rectangle's room. One that cannot hold so many is closed."""
        place = rank(rooms, np.zeros(len(rooms)))
        self.is_bare[rooms], self.kinds[rooms], self.count[rooms] = False, EMPTY, 0
        self.is_closed[rooms[place >= CAPACITY]] = True
        rooms, place, new, kinds = (column[place < CAPACITY] for column in (rooms, place, new, kinds))
        self.rects[rooms, place], self.kinds[rooms, place] = new, kinds
        np.maximum.at(self.count, rooms, place + 1)

    def can_take_an_item(self, rooms: Array) -> Array:
        return np.asarray(~self.is_closed[rooms] & (self.count[rooms] <= CAPACITY - 8))

    def in_use(self, rooms: Array) -> tuple[Array, Array]:
        """Some rooms' rectangles and their kinds, with no more padding than they need."""
        most = max(1, int(self.count[rooms].max(initial=0)))
        return self.rects[rooms, :most], self.kinds[rooms, :most]


def reserve_lanes(
    rooms: Areas, boxes: Array, windows: Array, doors: Doors, openings: Openings, lane: int
) -> Floorspace:
    """Empty rooms, each with a lane from every door to a hub. A landing or a busy hall is all lane."""
    count, half, corner = len(rooms), lane // 2, boxes[:, :2] + MARGIN
    size = -centimetres(corner - boxes[:, 2:] + MARGIN)
    door_count = np.bincount(openings.room, minlength=count)
    is_closed = np.isin(rooms.purpose, (Purpose.STAIRS, Purpose.LIFT)) | (door_count > _MOST_DOORS) | (door_count == 0)
    empty = np.zeros((count, CAPACITY, 4), np.int32), np.zeros((count, CAPACITY), np.int8), np.zeros(count, np.intp)
    space = Floorspace(size, windows, *empty, door_count * ~is_closed, np.ones(count, bool), is_closed)

    def measured(room: Array, metres: Array) -> Array:
        local = metres - np.tile(corner[room], 2)
        return np.concatenate([-centimetres(-local[:, :2]), centimetres(local[:, 2:])], axis=1)

    openings = openings.take(~is_closed[openings.room])
    room, order = openings.room, rank(openings.room, np.zeros(len(openings)))
    # The agent stands clear of any leaf, all of which lie flat against the walls.
    inset = half + int(centimetres(LEAF_FAR - MARGIN))
    thresholds = measured(room, on_side(boxes[room], openings.side, openings.span, MARGIN, MARGIN))
    stands = np.clip((thresholds[:, :2] + thresholds[:, 2:]) // 2, inset, size[room] - inset)
    squares = rects.swept(stands, stands, half)
    fronts = np.concatenate([np.minimum(squares, thresholds)[:, :2], np.maximum(squares, thresholds)[:, 2:]], axis=1)
    for place in range(order.max(initial=-1) + 1):
        space.add(room[order == place], fronts[order == place], FRONT)
    with_leaf = np.flatnonzero(doors.has_leaf & ~is_closed)
    space.add(with_leaf, measured(with_leaf, doors.leaf[with_leaf]), SOLID)

    is_roomy = size[room].min(axis=1) >= _ROOMY
    hubs = np.where(is_roomy[:, None], size[room] // 2, stands[np.arange(len(room)) - order])
    # Straight in from the door until level with the hub, and then across to it.
    bends = np.where((openings.side % 2 == 0)[:, None] == [True, False], stands, hubs)
    needs_path = (door_count[room] > 1) & (is_roomy | (order > 0))
    for place in range(order.max(initial=-1) + 1):
        some = needs_path & (order == place)
        space.add(room[some], rects.swept(stands[some], bends[some], half), PATH)
        space.add(room[some], rects.swept(bends[some], hubs[some], half), PATH)
    return space
