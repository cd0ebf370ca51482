"""Tables and desks, with their seats."""

from cityloom.library._tables import PLACE_SETTING
from cityloom.rules import Shape, flex, rule

SEAT = 0.42


@rule("Table and chairs")
def table_and_chairs(s: Shape, room_type: str = "") -> None:
    """A `Table` with a row of chairs at its front, and another behind it if the box is deep."""
    behind, board, before = s.split("z", SEAT if s.size.z > 1.5 else 0, flex(), SEAT)
    if room_type == "laboratory":
        board.goal("Lab bench")
        # One at each end, so that the bench can be worked at between them.
        for seat in (before.strip("left", SEAT), before.strip("right", SEAT)):
            seat.resize(x=0.36, y=0.55, z=0.36).turn(2).goal("Stool")
        return
    board.resize(y=0.75).goal("Table")
    for row in (behind, before.turn(2)):
        for seat in row.repeat("x", PLACE_SETTING):
            seat.resize(x=0.44).goal("Office chair" if room_type == "meeting" else "Chair")


@rule("Table for two")
def table_for_two(s: Shape) -> None:
    """A `Cafe table` with a `Chair` to its left and another to its right."""
    left, middle, right = s.split("x", SEAT, flex(), SEAT)
    middle.resize(y=0.74).goal("Cafe table")
    for seat in (left.turn(1), right.turn(3)):
        seat.resize(x=0.44, y=0.9).goal("Chair")


@rule("Workstation")
def workstation(s: Shape) -> None:
    """A `Desk`, and an `Office chair` before it."""
    desk, seat = s.split("z", flex(), 0.55)
    desk.goal("Desk")
    seat.resize(x=0.55, y=0.95).turn(2).goal("Office chair")


@rule("School place")
def school_place(s: Shape, looks_right: bool = True) -> None:
    """A `School desk` and its `Chair`, entered from the side. The pupil faces the right of the box, or its left."""
    desk, seat = s.turn(3 if looks_right else 1).split("z", flex(), SEAT)
    desk.resize(y=0.72).goal("School desk")
    seat.resize(x=0.44, y=0.9).turn(2).goal("Chair")
