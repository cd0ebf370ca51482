"""What the planner is given.

Points are (x, z) in metres along a body's axes, or along a wing's. Sides are numbered front, right, back, left.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from cityloom.interiors.columns import Array, ColumnTable

FRONT, RIGHT, BACK, LEFT = range(4)
#: For each side: the way that it faces, and its coordinate in a rectangle of x0, z0, x1, z1.
OUTWARD = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)], float)
SIDE_EDGE = np.array([3, 2, 1, 0])

#: An inner wall's thickness, a doorway's height, and how far a doorway keeps from a corner.
PARTITION, DOOR_HEIGHT, JAMB = 0.12, 2.05, 0.09
#: How far a floor's surface is above its storey's base, and its ceiling below the storey's top.
FLOOR, CEILING = 0.05, 0.25
#: An open leaf lies flat against a wall, from this near to it to this far.
LEAF_NEAR, LEAF_FAR = 0.03, 0.07
#: The least wall between an opening and each edge of its bay.
PIER = 0.25
#: The most cells of a suite that are carved at once: the bits of one number.
SQUARES = 64
#: Lengths that differ by less are the same.
HAIR = 1e-6

#: Where a layout ends if it fails, in order of how far it got.
NO_WAY_IN, NO_STAIRS, NO_ROOMS, TOO_LARGE = range(4)

STAIR_FORMS = ("u", "straight", "l")
U_STAIRS, STRAIGHT_STAIRS, L_STAIRS = range(3)
WAYS = ("door", "arch", "open")
DOOR, ARCH, OPEN = range(3)


class BayUse(IntEnum):
    """What a bay of an outer wall is for. Grammars read the names in lower case, and the first as ""."""

    NONE = 0
    WINDOW = 1
    SHOP = 2
    ENTRANCE = 3
    SHOP_DOOR = 4
    BALCONY = 5


@dataclass(frozen=True)
class Standards:
    """What is the same for every building of a call."""

    #: The width of every way that the agent must pass.
    lane: float
    #: The outer walls' thickness, and how far an inner wall may stand from a line of a given grid.
    wall: float
    play: float
    entrance_width: float
    #: For a room type, the width, height and depth of an item that a room must have space for.
    needs: Mapping[str, tuple[float, float, float]]
    stair_forms: tuple[int, ...]
    #: Whether a neighbour stands against some walls, given their bodies' lanes, their ends, and levels from and to.
    is_covered: Callable[[Array, Array, Array, Array, Array], Array]
    #: For some lanes, the walls of their neighbours: a place among the lanes, two ends, and levels from and to.
    neighbours: Callable[[Array], tuple[Array, Array, Array]]

    @property
    def door_width(self) -> float:
        return max(0.85, self.lane + 0.06)

    @property
    def passage(self) -> float:
        """The least clear width of a cell: enough for a door, or for a lane past an open leaf."""
        return self.door_width + 0.06


@dataclass
class Bodies(ColumnTable):
    #: Its lane in the call.
    lane: Array
    key: Array
    #: A polygon, and the x0, z0, x1, z1 around it.
    outline: Array
    bounds: Array
    is_box: Array
    #: Shape (bodies, 2): the bays across and deep that inner walls must keep to, or zeros if windows follow the plan.
    grid: Array
    #: The widest bay.
    bay: Array
    storeys: Array
    #: Shape (bodies, 2): a point at the middle of the entrance.
    door: Array
    #: Shape (bodies, 4): the sides that have no windows.
    blank: Array
    #: Shape (bodies, tiers): the level at which each tier after the first begins, one bay further in all round.
    setbacks: Array
    #: How far each of the two storeys above the ground stands forward of the one below.
    jetty: Array
    shop: Array
    lift: Array
    balconies: Array
    #: A house's bedrooms, or 0 for as many as suit it.
    bedrooms: Array
    #: Whether its rooms are to be as small as they may be, and its stairs anywhere, as earlier layouts failed.
    is_thrifty: Array
    #: The depth that U stairs, or the shaft, take at the back of their rooms.
    well: Array
