"""What offices, shops and the ways through a building are furnished with."""

from cityloom.library._rooms import (
    GAP,
    LANE,
    NEEDS,
    WORKSTATION,
    hung_over,
    plant,
    table_and_chairs,
    toilet_and_sink,
    trashcan,
)
from cityloom.rules import Shape, clamp, flex, floor, rule

STALL = max(0.95, LANE + 0.2)
STALL_DEPTH = 1.5
SINK = 0.7


@rule("Furnishing", when=lambda s, room_type="": room_type == "restroom")
def restroom(s: Shape) -> None:
    narrow, long = min(s.size.x, s.size.z), max(s.size.x, s.size.z)
    is_wide = narrow > 2 * STALL_DEPTH + LANE + 0.1
    # The stalls leave some of their wall to the sinks.
    count = clamp(floor((long - (1.2 if is_wide else 2.2)) / STALL), 0, 5)
    first = s.resize(x=0, y=0)
    if count >= 2:
        first = s.put(count * STALL, 2.0, STALL_DEPTH, least=2 * STALL, step=STALL)
    if first.exists:
        stalls(first)
        if is_wide:
            stalls(s.put(count * STALL, 2.0, STALL_DEPTH, least=STALL, step=STALL, opposite=first))
        for sink in s.put(min(count, 3) * SINK, 1.05, 0.48, least=SINK, step=SINK).repeat("x", SINK):
            sink.goal("Sink")
            hung_over(sink, SINK - 0.06, 1.15, 0.7, 0.03).goal("Mirror")
    else:
        toilet_and_sink(s)
    trashcan(s, 0.65)


def stalls(run: Shape) -> None:
    for stall in run.repeat("x", STALL):
        stall.goal("Stall", is_last=stall.index == stall.count - 1)


@rule("Furnishing", when=lambda s, room_type="": room_type == "open_office")
def open_office(s: Shape) -> None:
    width, low, depth = NEEDS["open_office"]
    lots = s.rows(width, depth)
    for lot in lots:
        lot.extrude(low if lot.near_window(0.6) else 1.55).goal("Cubicle")
    if len(lots) == 0:
        s.put(width, low, depth).goal("Cubicle")


@rule("Furnishing", when=lambda s, room_type="": room_type in ("office", "study"))
def office(s: Shape, room_type: str = "office") -> None:
    least, height, depth = WORKSTATION
    desks = 1 if room_type == "study" else clamp(floor(s.size.x * s.size.z / 7), 1, 4)
    for _ in range(int(desks)):
        s.put(1.6, height, depth, at="middle", least=least, step=0.2).goal("Workstation")
    trashcan(s, 0.4)
    if room_type == "study":
        s.put(0.8, 2.0, 0.32).goal("Bookcase")
    else:
        s.put(0.9, 1.1, 0.5, least=0.45, step=0.45).goal("Filing cabinet")
    if s.chance(0.5):
        plant(s)


@rule("Workstation")
def workstation(s: Shape) -> None:
    """A `Desk`, and an `Office chair` before it."""
    desk, seat = s.split("z", flex(), 0.55)
    desk.goal("Desk")
    seat.resize(x=0.55, y=0.95).turn(2).goal("Office chair")


@rule("Furnishing", when=lambda s, room_type="": room_type == "meeting")
def meeting_room(s: Shape) -> None:
    table_and_chairs(s, clamp(max(s.size.x, s.size.z) - 2 * LANE - 0.9, 1.3, 4))
    s.put(1.8, 2.0, 0.03, at="middle", least=1.0).strip("top", 1.05).move(z=-GAP).goal("Whiteboard")
    plant(s)


@rule("Furnishing", when=lambda s, room_type="": room_type == "storage")
def storage(s: Shape) -> None:
    shelves(s, 3)
    shelves(s, 3)


def shelves(room: Shape, most: int) -> None:
    width, height, depth = NEEDS["storage"]
    for shelf in room.put(most * width, height, depth, least=width, step=width).repeat("x", width):
        shelf.resize(y=height if shelf.near_window(0.5) else 1.9).goal("Shelf")


@rule("Furnishing", when=lambda s, room_type="": room_type == "shop")
def shop(s: Shape) -> None:
    least, height, depth = NEEDS["shop"]
    s.put(1.8, height, depth, least=least, step=0.3).goal("Shop counter")
    island = s.put(2.4, 1.15, 0.9, at="open")
    back, front = island.split("z", flex(), flex())
    for row in (front, back.turn(2)):
        for shelf in row.repeat("x", 1.2):
            shelf.goal("Shelf")
    shelves(s, 5)
    shelves(s, 4)


@rule("Furnishing", when=lambda s, room_type="": room_type == "lobby")
def lobby(s: Shape, use: str = "flats") -> None:
    least, height, depth = NEEDS["lobby"]
    s.put(1.6, height, depth, at="middle", least=least, step=0.2).goal("Bench")
    if use == "office":
        s.put(2.2, 1.1, 0.7, at="middle", least=1.4, step=0.2).goal("Reception desk")
    plant(s)


@rule("Furnishing", when=lambda s, room_type="hall": room_type == "hall")
def hall(s: Shape) -> None:
    if s.has_interior and s.chance(0.4):  # a `Room` that stands alone counts as a hall
        plant(s)


@rule("Furnishing", when=lambda s, room_type="hall": room_type not in NEEDS and room_type != "hall")
def bare(s: Shape) -> None:
    plant(s)
