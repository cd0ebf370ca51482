"""What the planner must leave space for, and the measures that the rules for rooms share."""

from cityloom.rules import ceil, lane

LANE = lane()
#: The outer walls' thickness, and that of a floor with the ceiling below it.
OUTER_WALL = 0.24
SLAB = 0.3
TREAD = 0.25
#: The width of a half landing, and of the flights of L stairs.
FLIGHT = max(0.95, LANE + 0.05)
STEEPEST_RISER = 0.19
#: `put` keeps this far from a wall. What hangs on one is moved back by as much.
GAP = 0.02

#: The smallest form of each room type's essential item, as its width, height and depth. A room only gets a type
#: whose item fits, so the rule that furnishes it finds a place if it asks for that item first. A room that fails
#: may cost its whole home, so these are as small as can be. None is over 1.2 m high, which would keep it from windows.
SINGLE_BED = (1.9, 0.9, 0.8)
TOILET_AND_SINK = (1.0, 1.05, 0.63)
SMALL_TABLE = (0.6, 0.9, 1.0)
SMALL_DESK = (0.9, 1.15, 1.1)
SMALL_SHELF = (0.5, 1.15, 0.25)
NEEDS = {
    "living": (1.4, 0.85, 0.85),
    "bedroom": SINGLE_BED,
    "kitchen": (1.2, 1.15, 0.6),
    "bathroom": TOILET_AND_SINK,
    "restroom": TOILET_AND_SINK,
    "toilet": (0.42, 0.78, 0.63),
    "laundry": (0.6, 0.85, 0.6),
    "bike_store": (1.7, 1.0, 0.5),
    "dining": SMALL_TABLE,
    "meeting": SMALL_TABLE,
    "study": SMALL_DESK,
    "office": SMALL_DESK,
    "open_office": (1.4, 1.15, 1.4),
    "library": SMALL_SHELF,
    "storage": SMALL_SHELF,
    "pantry": SMALL_SHELF,
    "closet": SMALL_SHELF,
    "shop": (0.9, 1.15, 0.5),
    "lobby": (0.8, 0.45, 0.35),
}


def risers_in_a_flight(storey: float) -> int:
    return ceil(storey / 2 / STEEPEST_RISER)


def well_depth(storey: float) -> float:
    """The depth of a stair's two flights with the half landing behind them."""
    return (risers_in_a_flight(storey) - 1) * TREAD + FLIGHT
