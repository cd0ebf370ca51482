"""Bathrooms, toilets and restrooms."""

from cityloom.library._faces import ahead_of
from cityloom.library._hanging import DAYLIGHT, hang
from cityloom.library._rooms import LANE, NEEDS, TOILET_AND_SINK
from cityloom.rules import Shape, clamp, flex, floor

PAIR = TOILET_AND_SINK[0]
SHOWER = 0.8
#: A bathroom that is narrower may have no space for its fittings along its sides.
NARROW = 1.75
STALL = max(0.95, LANE + 0.2)
STALL_DEPTH = 1.5
SINK = 0.7


def washroom(s: Shape, room_type: str) -> None:
    """A toilet and a sink share one place, so that a room that has the one has the other."""
    _, height, depth = TOILET_AND_SINK
    place = stalls(s) if room_type == "restroom" else s.resize(x=0, y=0)
    if place:
        return
    if room_type == "bathroom" and min(s.size.x, s.size.z) < NARROW:
        place = s.put(PAIR + 2 * SHOWER, height, depth, least=PAIR + SHOWER, step=SHOWER)
        if not place and fills_the_end(s):
            return
    # A bathroom's place may take a shower as well, or a bath.
    place = place or s.put(
        PAIR + (2 * SHOWER if room_type == "bathroom" else 0), height, depth, least=PAIR, step=SHOWER
    )
    if not place:
        s.put(*NEEDS["toilet"]).goal("Toilet")
        sink(s.put(0.36, height, 0.22))
        return
    toilet_and_sink(with_bath(s, place) if room_type == "bathroom" else place)


def fills_the_end(s: Shape) -> bool:
    """Put a shower and a toilet across the end of a narrow room, and a sink on the side wall before the shower."""
    _, height, depth = TOILET_AND_SINK
    least = max(1.2, LANE + 0.45)
    end = s.put(max(least, NARROW), height, 1.5, least=least, step=0.1)
    if end:
        is_left = ahead_of(end.turn(1), s) > 0
        back = end.strip("back", depth)
        shower(back.setback(left=0 if is_left else 0.46, right=0.46 if is_left else 0))
        back.strip("right" if is_left else "left", 0.46).resize(x=0.42, y=0.78).goal("Toilet")
        sink(end.strip("front", 0.44).strip("left" if is_left else "right", 0.35).turn(1 if is_left else 3))
    return end.exists


def with_bath(s: Shape, first: Shape) -> Shape:
    """Add a bath or a shower, in the first place or in another. Return what is left for the toilet and the sink."""
    _, height, depth = TOILET_AND_SINK
    if first.size.x > PAIR + 1.5 * SHOWER:
        tub, rest = first.split("x", flex(), PAIR)
        bath(tub)
        return rest
    is_long = first.size.x > PAIR + SHOWER / 2
    second = s.put(PAIR if is_long else 1.6, height, depth, least=PAIR if is_long else 0.7, step=0.9)
    if second and is_long:
        bath(first)
        return second
    if second.size.x > 1.5:
        bath(second)
        return first
    if is_long:
        is_left = not first.strip("left", SHOWER).near_window(DAYLIGHT)
        shower(first.strip("left" if is_left else "right", SHOWER))
        return first.strip("right" if is_left else "left", PAIR)
    shower(second)
    return first


def bath(place: Shape) -> None:
    place.resize(y=0.6).goal("Bathtub")


def shower(place: Shape) -> None:
    """By a window, where nothing tall may stand, a hip bath takes its place."""
    if place.near_window(DAYLIGHT):
        bath(place)
    else:
        place.resize(y=2).goal("Shower")


def toilet_and_sink(place: Shape) -> None:
    toilet, basin = place.split("x", flex(), 0.44)
    toilet.resize(x=0.42, y=0.78).goal("Toilet")
    sink(basin.strip("back", 0.5))


def sink(place: Shape) -> None:
    place.goal("Sink")
    hang(place, "Mirror", min(0.44, place.size.x), 0.7, 0.03, 1.15)


def stalls(s: Shape) -> Shape:
    """Stalls on one wall or on two that face each other, and a bank of sinks. Return the first run, if one fits."""
    narrow, long = min(s.size.x, s.size.z), max(s.size.x, s.size.z)
    is_wide = narrow > 2 * STALL_DEPTH + LANE + 0.1
    # The stalls leave some of their wall to the sinks.
    count = clamp(floor((long - (1.2 if is_wide else 1.7)) / STALL), 0, 5)
    if count < 2:
        return s.resize(x=0, y=0)
    first = s.put(count * STALL, 2.0, STALL_DEPTH, least=STALL, step=STALL)
    if not first:
        return first
    if is_wide:
        row_of_stalls(s.put(count * STALL, 2.0, STALL_DEPTH, least=STALL, step=STALL, opposite=first))
    sinks = s.put(min(count, 3) * SINK, 1.05, 0.48, least=SINK, step=SINK)
    if not sinks:
        toilet_and_sink(first.strip("back", TOILET_AND_SINK[2]).resize(x=PAIR, y=TOILET_AND_SINK[1]))
        return first
    for place in sinks.repeat("x", SINK):
        sink(place)
    row_of_stalls(first)
    return first


def row_of_stalls(run: Shape) -> None:
    for stall in run.repeat("x", STALL):
        stall.goal("Stall", is_last=stall.index == stall.count - 1)
