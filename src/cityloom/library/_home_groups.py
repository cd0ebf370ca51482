"""The groups of furniture that people sit and sleep in."""

from cityloom.library._faces import ahead_of
from cityloom.library._hanging import hang
from cityloom.library._rooms import LANE, NEEDS, SINGLE_BED
from cityloom.rules import Shape, flex

BED_LENGTH = 2.05
NIGHTSTAND = 0.45
TELEVISION = (1.2, 1.15, 0.4)
#: From a sofa to its coffee table, and that table's depth.
LEGROOM, COFFEE_TABLE = 0.4, 0.5
RUG = 0.015
#: From this floor area, a sofa stands free if it can.
LARGE_LOUNGE = 24


def picture_over(item: Shape) -> None:
    if item.chance(0.7):
        hang(item, "Picture", 0.8, 0.55, 0.04, 1.25)


def beds(s: Shape, room_type: str) -> None:
    if room_type == "ward":
        for _ in range(2):
            for bay in s.put(3 * (1 + LANE), 1, 2.1, least=1 + LANE, step=1 + LANE).repeat("x", 1 + LANE):
                bed_in(bay, 1, "Hospital bed")
    else:
        bed(s, 1.6 if s.area > 14 else 1.4 if s.area > 9 else 0.9)


def bed(s: Shape, width: float) -> None:
    """With its head to a wall if there is space, or else along one."""
    if not has_free_bed(s, width):
        wide = s.put(BED_LENGTH, 0.95, 1.3) if width > 1.5 else s.resize(x=0, y=0)
        place = wide or s.put(*SINGLE_BED)
        # Its head is toward the corner.
        place.goal("Bed", is_head_right=ahead_of(place.turn(1), s) < 0)


def has_free_bed(s: Shape, width: float) -> bool:
    """Put a bed, with a lane on both sides or on one. The lanes are part of its place, so nightstands are reached."""
    place = s.put(width + 2 * LANE, 0.95, BED_LENGTH, at="middle", least=width + LANE, step=LANE)
    bed_in(place, width, "Bed")
    return place.exists


def bed_in(place: Shape, width: float, name: str) -> None:
    """A bed with one or two lanes beside it, and a nightstand at the end of each."""
    has_two = place.size.x > width + 1.5 * LANE
    left, middle, right = place.split("x", LANE if has_two else 0, width, flex())
    middle.goal(name)
    for side in (left.strip("right", NIGHTSTAND), right.strip("left", NIGHTSTAND)):
        side.strip("back", 0.4).resize(y=0.5).goal("Nightstand")
    picture_over(middle)


def lounge(s: Shape, has_bed: bool) -> Shape:
    """A sofa that faces the television across a coffee table on a rug. Return its box."""
    least, height, depth = NEEDS["living"]
    by_wall = s.put(2, height, depth, at="middle", least=least, step=0.6)
    if has_bed and not has_free_bed(s, 1.4 if s.area > 17 else 0.9):
        # The longer of two places is the bed's.
        is_long = by_wall.size.x > SINGLE_BED[0]
        other = s.put(least if is_long else 2, height, depth)
        if other:
            (by_wall if is_long else other).goal("Bed")
            by_wall = other if is_long else by_wall
    # The place by the wall is sure to be there. If the sofa can stand free before it, it goes to the television.
    sofa = by_wall
    viewing = LEGROOM + COFFEE_TABLE + LANE + 0.05
    free = s.put(2, height, depth, before=by_wall, gap=viewing) if s.area > LARGE_LOUNGE else by_wall.resize(x=0, y=0)
    if free:
        sofa = free
        width, tall, deep = TELEVISION
        by_wall.strip("back", deep).resize(x=width, y=tall).goal("Television")
    else:
        picture_over(sofa)
        television(s, sofa, viewing)
    sofa.goal("Sofa")
    coffee_table(s, sofa)
    if s.area > 16 and s.chance(0.6):
        s.put(0.45, 0.5, 0.45, beside=sofa).goal("Side table")
    return sofa


def television(s: Shape, sofa: Shape, viewing: float) -> None:
    width, height, depth = TELEVISION
    # In a large room the opposite wall may be too far away, so there it stands free for choice.
    place = s.put(width, height, depth, before=sofa, gap=viewing) if s.area > 1.3 * LARGE_LOUNGE else s.resize(x=0, y=0)
    place = place or s.put(width, height, depth, at="middle", near=sofa, opposite=sofa)
    (place or s.put(width, height, depth, before=sofa, gap=viewing)).goal("Television")


def coffee_table(s: Shape, sofa: Shape) -> None:
    """It leaves both ends of the sofa within reach, and its rug lies within the lane that is kept round it."""
    width = min(1.1, sofa.size.x - LANE - 0.05)
    if width > 0.45:
        table = s.put(width, 0.42, COFFEE_TABLE, before=sofa, gap=LEGROOM).turn(2)
        if table:
            table.setback(bottom=RUG).goal("Coffee table")
            table.resize(x=width + 0.9, y=RUG, z=COFFEE_TABLE + 0.6).goal("Rug", collision="none")
