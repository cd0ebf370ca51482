"""The rooms that are filled with rows: of desks, tables, shelves or pews."""

from cityloom.library._faces import ahead_of
from cityloom.library._hanging import DAYLIGHT, hang
from cityloom.library._rooms import LANE, NEEDS
from cityloom.rules import Shape

PEW = 0.55
#: In a narrower room, what stands by the walls leaves no aisle.
NARROWEST = 3.2
#: Each lot's width and depth, and the least floor that has space for rows beside its other furniture.
ROWS = {
    "open_office": (2.0, 1.9, 0),
    "shop": (0.8, 0.45, 30),
    "stockroom": (0.8, 0.45, 14),
    "pharmacy": (0.8, 0.45, 30),
    "archive": (1.0, 0.35, 20),
    "storage": (0.8, 0.45, 30),
    "warehouse": (2.2, 1.0, 35),
    "workshop": (2.4, 1.2, 45),
    "library": (0.8, 0.32, 45),
    "cafe": (1.8, 0.75, 16),
    "restaurant": (1.9, 0.8, 16),
    "canteen": (1.2, 0.95, 25),
    "classroom": (1.05, 0.65, 20),
    "laboratory": (1.8, 1.15, 25),
    "nave": (PEW + LANE, 2.4, 40),
}


SEATED = ("cafe", "restaurant", "canteen", "classroom", "laboratory")


def in_rows(s: Shape, room_type: str, head: Shape) -> None:
    """`head` is what desks and pews face."""
    width, depth, least_area = ROWS[room_type]
    if least_area > 0 and (s.area < least_area or min(s.size.x, s.size.z) < NARROWEST):
        return
    lots = s.rows(width, depth)
    for lot in lots:
        fill(lot, room_type, head)
    if room_type == "open_office" and len(lots) == 0:
        s.put(*NEEDS["open_office"]).goal("Cubicle")


def head_of(s: Shape, room_type: str) -> Shape:
    """The altar, or the board with the teacher's desk before it: at an end of the room, where the rows can face it."""
    is_nave = room_type == "nave"
    width, height, depth = (1.8, 1.15, 0.8) if is_nave else (1.4 + LANE + 0.25, 2, 1.25 + LANE)
    inner = s.inner_box()
    lengthwise = inner.turn(1 if inner.size.x > inner.size.z else 0)
    place = s.resize(x=0, y=0)
    # A wall without windows is better, and only there is the place high.
    for high, quarters in ((height, 2), (height, 0), (1.15, 2), (1.15, 0), (1.15, 1), (1.15, 3)):
        place = place or s.put(width, high, depth, at="middle", opposite=lengthwise.turn(quarters))
    if is_nave:
        place.resize(y=1.15 if place.near_window(DAYLIGHT) else 1.5).goal("Altar")
        hang(place, "Wall cross", 0.6, 0.9, 0.06, 1.6)
    else:
        # The teacher faces the class, and has a lane beside the desk and behind it.
        place.strip("front", 1.25).strip("left", 1.4).resize(y=1.15).turn(2).goal("Workstation")
        hang(place, "Blackboard" if room_type == "classroom" else "Whiteboard", width, 1.1, 0.04, 0.9)
    return place


def fill(lot: Shape, room_type: str, head: Shape) -> None:
    is_low = lot.near_window(DAYLIGHT + 0.1)
    if room_type == "open_office":
        if lot.count > 5 and lot.picked():
            lot.strip("back", 0.6).strip("left", 0.9).resize(x=0.6).extrude(1.1).goal("Printer")
            lot.strip("back", 0.32).strip("right", 0.9).resize(x=0.32).extrude(1.2).goal("Water cooler")
        else:
            lot.extrude(1.15 if is_low else 1.55).goal("Cubicle")
    elif room_type in ("shop", "storage", "stockroom", "pharmacy"):
        lot.extrude(1.15).goal("Shelf")
    elif room_type in ("archive", "library"):
        lot.extrude(1.15 if is_low else 2).goal("Archive shelf" if room_type == "archive" else "Bookcase")
    elif room_type == "warehouse":
        if is_low:
            lot.resize(x=1.2, z=0.8).extrude(1.1).goal("Pallet")
        else:
            lot.extrude(2.4).goal("Pallet rack")
    elif room_type == "workshop":
        lot.strip("back", 0.75).resize(x=1.8).extrude(0.9).goal("Workbench")
    elif room_type in ("cafe", "restaurant"):
        lot.strip("front", 0.7).resize(x=1.6).extrude(0.9).goal("Table for two")
    elif room_type in ("canteen", "laboratory"):
        # Two rows that stand back to back make one long table.
        lot.extrude(0.9).goal("Table and chairs")
    elif not head or ahead_of(head, lot) > (2.5 if room_type == "nave" else head.size.z / 2):
        looks_right = ahead_of(lot.turn(1), head.move(z=-100)) > 0
        if room_type == "classroom":
            lot.resize(x=0.95).extrude(0.9).goal("School place", looks_right=looks_right)
        else:
            lot.extrude(0.9).turn(1 if looks_right else 3).strip("back", PEW).goal("Pew")
