"""Which rooms get a table, and where."""

from cityloom.library._rooms import LANE, SMALL_TABLE
from cityloom.rules import Shape, clamp, floor

PLACE_SETTING = 0.6
#: The depth of a table with chairs on both sides.
BOTH_SIDES = 1.6
#: The types that get a table: the least floor for that, and the most places on each of its sides.
TABLES = {
    "dining": (0, 3),
    "meeting": (0, 6),
    "library": (0, 3),
    "living": (0, 2),
    "kitchen": (5, 2),
    "break_room": (0, 3),
    "staff_room": (0, 4),
    "playroom": (12, 2),
}


def table(s: Shape, room_type: str, use: str) -> None:
    """In the open with chairs on both sides if there is space, and else against a wall."""
    least_area, most = TABLES[room_type]
    if s.area < least_area:
        return
    places = clamp(floor((max(s.size.x, s.size.z) - 2 * LANE - 0.6) / PLACE_SETTING), 2, most)
    group = s.put(places * PLACE_SETTING, 0.9, BOTH_SIDES, at="open")
    if not group and room_type in ("dining", "meeting"):
        # With one end to a wall, and a lane behind each row of chairs.
        group = s.put(BOTH_SIDES + 2 * LANE, 0.9, 2 * PLACE_SETTING, at="middle").resize(x=BOTH_SIDES).turn(1)
    if not group:
        least, height, depth = SMALL_TABLE
        # A house's living room and kitchen do without a table for one, since most houses have a dining room.
        is_spare = use == "house" and room_type in ("living", "kitchen")
        group = s.put(2 * least, height, depth, at="middle", least=2 * least if is_spare else least, step=least)
    group.goal("Table and chairs")
