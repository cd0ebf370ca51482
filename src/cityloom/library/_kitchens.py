"""Fitted kitchens."""

from cityloom.library._faces import ahead_of
from cityloom.library._hanging import DAYLIGHT, hang
from cityloom.library._rooms import LANE, NEEDS
from cityloom.rules import Shape, flex

UNIT = 0.6
WORKTOP = 0.9
#: The floor areas from which a kitchen tries for a run round a corner, and for an island instead.
CORNER_AREA, ISLAND_AREA = 6, 11


def kitchen(s: Shape, is_small: bool) -> None:
    """A run with a sink and a stove, and a refrigerator beside it, elsewhere, or else under the worktop."""
    least, height, _ = NEEDS["kitchen"]
    has_island = not is_small and s.area > ISLAND_AREA
    place = s.resize(x=0, y=0)
    if not is_small and not has_island and s.area > CORNER_AREA and LANE < 2 * UNIT:
        # Both arms and the floor between them are one place, or the lane before one arm would part it from the other.
        place = s.put(5 * UNIT, height, 3 * UNIT if s.area > 8 else 2 * UNIT, least=4 * UNIT, step=UNIT)
    if not place:
        place = s.put((3 if is_small else 6) * UNIT, height, UNIT, least=least, step=UNIT)
    if not place:
        return
    run, before = place.split("z", UNIT, flex())
    if has_island:
        s.put(1.2, WORKTOP, 0.7, before=run, gap=LANE + 0.1).goal("Kitchen island")
    has_refrigerator = refrigerator(s, run, is_needed=run.size.x < 2.5 * UNIT)
    if before:
        round_a_corner(s, run, before, has_refrigerator)
    else:
        in_line(run, has_refrigerator)


def refrigerator(s: Shape, run: Shape, is_needed: bool) -> bool:
    place = s.put(UNIT, 1.8, UNIT, near=run)
    if not place and is_needed:
        place = s.put(0.5, 0.86, 0.5, near=run)
    place.goal("Refrigerator")
    return place.exists


def in_line(run: Shape, has_refrigerator: bool) -> None:
    """The shortest run is cut in three if it must hold the refrigerator too."""
    first = 0 if has_refrigerator else 1
    for place in run.repeat("x", UNIT if has_refrigerator else min(UNIT, run.size.x / 3)):
        number, count = place.index - first, place.count - first
        # In a long run, the stove has a worktop on both sides.
        stove, sink = count - (2 if count > 4 else 1), 1 if count > 3 else 0
        if number < 0:
            name = "Refrigerator"
        elif number == stove:
            name = "Stove"
        else:
            name = "Sink" if number == sink else "Dishwasher" if number == 0 else "Counter"
        unit(place, name)


def round_a_corner(s: Shape, run: Shape, before: Shape, has_refrigerator: bool) -> None:
    """The short arm is at the end that is further from the middle of the room. If no wall is there, it juts out."""
    left, right = before.strip("left", UNIT).turn(1), before.strip("right", UNIT).turn(3)
    is_left = ahead_of(run.turn(1), s) > 0
    # One counter fills the blind corner and the place next to it, where it is reached.
    unit(run.strip("left" if is_left else "right", 2 * UNIT), "Counter")
    rest = run.setback(left=2 * UNIT if is_left else 0, right=0 if is_left else 2 * UNIT)
    for place in rest.repeat("x", UNIT):
        number = place.index if is_left else place.count - 1 - place.index
        is_last = number == place.count - 1
        unit(
            place,
            "Sink"
            if number == 0
            else "Refrigerator"
            if is_last and not has_refrigerator
            else "Dishwasher"
            if number == 1
            else "Counter",
        )
    for place in (left if is_left else right).repeat("x", UNIT):
        is_outer = place.index == (0 if is_left else place.count - 1)
        unit(place, "Stove" if is_outer else "Counter")


def unit(place: Shape, name: str) -> None:
    """One of a run, with what hangs over it."""
    if name == "Refrigerator":
        place.resize(y=0.86 if place.size.x < 0.5 or place.near_window(DAYLIGHT) else 1.8).goal("Refrigerator")
        return
    if name == "Stove":
        place.resize(y=WORKTOP).goal("Stove")
    elif name == "Dishwasher":
        place.resize(y=WORKTOP).goal("Dishwasher")
    else:
        place.resize(y=1.15 if name == "Sink" else WORKTOP).goal("Counter", has_sink=name == "Sink")
    above, height, depth, low = ("Hood", 0.6, 0.45, 1.55) if name == "Stove" else ("Cabinet", 0.7, 0.33, 1.45)
    hang(place, above, place.size.x, height, depth, low)
