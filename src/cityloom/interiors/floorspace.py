"""What is taken, and what must stay free, in the rectangle of each room that is furnished, in whole centimetres.

Every lane is at least as wide as the agent needs, and joined to the others. Nothing is ever put on one, so whatever
a lane reaches stays reachable.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors.columns import Array, ColumnTable, rank

#: What a rectangle is. A FRONT is the lane before a door or an item; a PATH only joins two of those. What is
#: CLEAR has no wall for furniture to stand against.
EMPTY, SOLID, CLEAR, FRONT, PATH = range(5)
CAPACITY = 72
#: Furniture keeps this far from the walls, in metres, to clear their skirting.
MARGIN = 0.02
#: Nothing taller than TALL stands within WINDOW_CLEARANCE of a wall with windows.
TALL, WINDOW_CLEARANCE = 120, 50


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
    #: Shape (rooms, 4): the tangent of the angle by which the wall behind each side is turned from it.
    skew: Array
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
