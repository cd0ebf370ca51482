"""A school, a hotel and a clinic: each is a `Building` with a programme of its own."""

from cityloom.library._bays import mass
from cityloom.library._institutions import CLINIC, HOTEL, SCHOOL
from cityloom.library._palette import LIMESTONE, RED_BRICK, WHITE_PLASTER
from cityloom.rules import Shape, rule


def solid(s: Shape, storeys: int) -> Shape:
    return s if s.size.y > 0 else mass(s, storeys)


@rule("School")
def school(s: Shape) -> None:
    """A `Building` of classrooms along a corridor."""
    solid(s, 2).goal("Building", use="office", programme=SCHOOL, wall=RED_BRICK, usual=(RED_BRICK,), words="SCHOOL")


@rule("Hotel")
def hotel(s: Shape) -> None:
    """A `Building` of guest rooms, each with its bathroom, over a restaurant."""
    solid(s, 5).goal("Building", use="office", programme=HOTEL, wall=LIMESTONE, usual=(LIMESTONE,), words="HOTEL")


@rule("Clinic")
def clinic(s: Shape) -> None:
    """A `Building` of waiting, consulting and treatment rooms, with wards upstairs."""
    solid(s, 2).goal(
        "Building", use="office", programme=CLINIC, lift=True, facade="modern", wall=WHITE_PLASTER, words="CLINIC"
    )
