"""Furnishes every type of room: first with what it must have, then with a table, further items, and rows.

One rule serves them all, because a call of `put` costs about the same for one room as for a thousand.
"""

from cityloom.library._hanging import hang, overhead_shelf
from cityloom.library._home_groups import beds, lounge
from cityloom.library._inventory import (
    AT_HOME,
    AT_WORK,
    BOXES,
    CENTRED,
    FIRST,
    HUNG,
    IN_INSTITUTIONS,
    MOST_FURTHER,
    OVER,
)
from cityloom.library._kitchens import kitchen
from cityloom.library._rooms import NEEDS, SMALL_SHELF
from cityloom.library._tables import TABLES, table
from cityloom.library._washrooms import washroom
from cityloom.library._workplaces import ROWS, SEATED, head_of, in_rows
from cityloom.rules import Shape, clamp, floor, rule

#: A run of items covers at most one part in so many of its room's floor, unless it is a single item.
SPARSENESS = 5
BY_THE_SOFA = ("Armchair", "Floor lamp")
#: A home has one of each.
APPLIANCES = ("Washing machine", "Dryer")


@rule("Furnishing")
def furnishing(s: Shape, room_type: str = "hall", suite: str = "", use: str = "house", home: int = 0) -> None:
    """The items of a room, by its `room_type`."""
    if not s.has_interior:  # a `Room` that stands alone
        return
    has_list = room_type in AT_HOME or room_type in AT_WORK or room_type in IN_INSTITUTIONS
    if not has_list and room_type not in ROWS:
        s.warn(f"rooms of type '{room_type}' stay empty; write a rule for 'Furnishing' to furnish them")
        return
    head = head_of(s, room_type) if room_type in ("classroom", "laboratory", "nave") else s
    sofa = lounge(s, has_bed=suite == "studio") if room_type == "living" else s.resize(x=0, y=0)
    essentials(s, room_type, home)
    if room_type in TABLES:
        table(s, room_type, use)
    # Seats come before what stands round them, unless their rows are so many that the room can keep track of no more.
    are_rows_first = room_type in SEATED and s.area < 120
    if are_rows_first:
        in_rows(s, room_type, head)
    if has_list:
        further_items(s, room_type, use, home, sofa)
    if room_type in ROWS and not are_rows_first:
        in_rows(s, room_type, head)


def essentials(s: Shape, room_type: str, home: int) -> None:
    """These come first, since the planner has only made sure of a place for them in the bare room."""
    if room_type in FIRST:
        name, most = FIRST[room_type]
        run = run_of(s, name, most, home)
        if not run:
            width, height, depth = NEEDS[room_type] if room_type in NEEDS else smaller(name)
            run = s.put(width, height, depth)
        arrange(run, name)
        if not run and name in ("Shelf", "Linen shelf"):
            overhead_shelf(s, name)
    elif room_type in ("bathroom", "toilet", "restroom"):
        washroom(s, room_type)
    elif room_type in ("kitchen", "break_room", "staff_room"):
        kitchen(s, is_small=room_type != "kitchen")
    elif room_type in ("bedroom", "guest_room", "ward"):
        beds(s, room_type)


def further_items(s: Shape, room_type: str, use: str, home: int, sofa: Shape) -> None:
    if room_type in AT_HOME:
        wanted = AT_HOME[room_type]
    else:
        wanted = AT_WORK[room_type] if room_type in AT_WORK else IN_INSTITUTIONS[room_type]
    for turn in list(range(MOST_FURTHER)):
        if turn < len(wanted):
            name, most, share = wanted[turn]
            if s.chance(share) and belongs(name, room_type, use, home):
                arrange(run_of(s, name, most, home, sofa if name in BY_THE_SOFA else s.resize(x=0, y=0)), name)


def smaller(name: str) -> tuple[float, float, float]:
    """A form that may stand by a window."""
    width, height, depth = BOXES[name]
    return (
        SMALL_SHELF
        if name in ("Shelf", "Linen shelf", "Archive shelf")
        else (min(width, 1.7), min(height, 1.15), depth)
    )


def belongs(name: str, room_type: str, use: str, home: int) -> bool:
    """Shared halls have no one's shoes in them, and a lobby has either letter boxes or a receptionist."""
    if room_type == "hall":
        return home > 0 or name == "Potted plant"
    return room_type != "lobby" or name != ("Mailboxes" if use == "office" else "Reception desk")


def run_of(s: Shape, name: str, most: int, home: int, near: Shape | None = None) -> Shape:
    """A place by a wall for as many of an item as fit side by side."""
    width, height, depth = BOXES[name]
    count = clamp(floor(s.area / (SPARSENESS * width * depth)), 1, 1 if home > 0 and name in APPLIANCES else most)
    return s.put(
        count * width, height, depth, at="middle" if name in CENTRED else "end", least=width, step=width, near=near
    )


def arrange(run: Shape, name: str) -> None:
    """Fill a run with its items, and hang on the wall what goes with them."""
    if not run:
        return
    for item in run.repeat("x", BOXES[name][0]):
        if name in HUNG:
            hang(item, name, item.size.x, HUNG[name], item.size.z, item.size.y - HUNG[name])
            continue
        item.goal(name)
        if name in OVER and (item.index == 0 or name == "Sink"):
            above, width, height, depth, low = OVER[name]
            hang(item, above, min(width, item.size.x), height, depth, low)
