"""What the planner must leave space for, and the helpers that the rules for rooms share."""

from cityloom.rules import Shape, ceil, lane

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
#: whose item fits, so the rule that furnishes it finds a place if it asks for that item first.
SINGLE_BED = (1.95, 0.9, 0.9)
KITCHEN_RUN = (1.2, 1.15, 0.6)
TOILET_AND_SINK = (1.2, 1.05, 0.68)
SMALL_TABLE = (1.0, 0.9, 1.15)
WORKSTATION = (1.0, 1.15, 1.25)
NEEDS = {
    "bedroom": SINGLE_BED,
    "kitchen": KITCHEN_RUN,
    "bathroom": TOILET_AND_SINK,
    "restroom": TOILET_AND_SINK,
    "dining": SMALL_TABLE,
    "meeting": SMALL_TABLE,
    "study": WORKSTATION,
    "office": WORKSTATION,
    "open_office": (2.0, 1.15, 1.9),
    "living": (1.4, 0.85, 0.85),
    "library": (0.8, 2.0, 0.32),
    "storage": (0.8, 1.15, 0.45),
    "shop": (1.2, 1.15, 0.6),
    "lobby": (1.0, 0.45, 0.4),
}


def risers_in_a_flight(storey: float) -> int:
    return ceil(storey / 2 / STEEPEST_RISER)


def well_depth(storey: float) -> float:
    """The depth of a stair's two flights with the half landing behind them."""
    return (risers_in_a_flight(storey) - 1) * TREAD + FLIGHT


def hung_over(item: Shape, width: float, low: float, height: float, depth: float) -> Shape:
    """A box on the wall behind an item, `low` above the floor. It is nothing where that wall has windows."""
    box = item.resize(x=min(width, item.size.x), y=height).strip("back", depth).move(y=low, z=-GAP)
    return box.resize(x=0, y=0) if box.near_window(0.5) else box


def table_and_chairs(room: Shape, length: float) -> None:
    """A table as near to `length` as fits: with chairs on both sides if there is space, and else against a wall."""
    group = room.put(length, 0.9, 1.75, at="open")
    if not group.exists:
        group = room.put(1.2, 0.9, 1.65, at="open")
    if not group.exists:
        width, height, depth = SMALL_TABLE
        group = room.put(length, height, depth, at="middle", least=width, step=0.1)
    if not group.exists:
        group = room.put(0.6, 0.9, 0.95)  # a table for one
    group.goal("Table and chairs")


def plant(room: Shape) -> None:
    room.put(0.5, 1.1, 0.5).goal("Potted plant")


def trashcan(room: Shape, height: float) -> None:
    room.put(0.3, height, 0.3).goal("Trashcan")


def toilet_and_sink(room: Shape) -> None:
    """The two side by side, in one place, so that a room that has the one has the other."""
    width, height, depth = TOILET_AND_SINK
    pair = room.put(1.5, height, depth, least=width)
    for part in pair.repeat("x", pair.size.x / 2):
        if part.picked():
            part.resize(x=0.42, y=0.78).goal("Toilet")
        else:
            sink = part.resize(x=part.size.x - 0.04).strip("back", 0.48)
            sink.goal("Sink")
            hung_over(sink, sink.size.x - 0.06, 1.15, 0.7, 0.03).goal("Mirror")
