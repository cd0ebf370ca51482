"""Hangs things on walls."""

from cityloom.library._rooms import GAP
from cityloom.rules import Shape

#: Nothing tall stands, and nothing hangs, this near to a wall with windows.
DAYLIGHT = 0.5
FLUSH = 0.005


def is_behind(wall: Shape, x: float, z: float, width: float) -> bool:
    """Whether a wall reaches the floor, and runs through a point and for half a width to either side of it."""
    middle, ahead = wall.center, wall.move(z=1).center
    out_x, out_z, x, z = ahead.x - middle.x, ahead.z - middle.z, x - middle.x, z - middle.z
    is_within = abs(x * out_z - z * out_x) < (wall.size.x - width) / 2 + FLUSH
    return is_within and abs(x * out_x + z * out_z) < FLUSH and wall.size.y > 1.5


def hang(item: Shape, name: str, width: float, height: float, depth: float, low: float) -> None:
    """Ask for a goal on the wall behind an item, `low` above the floor, if one wall without windows is there.

    A room's outline may step back, bend or open behind what stands at its side.
    """
    box = item.resize(x=width, y=height).strip("back", depth).move(y=low, z=-GAP)
    if not box or box.near_window(DAYLIGHT):
        return
    back = box.face("back").center
    for wall in box.walls():
        if is_behind(wall, back.x, back.z, width):
            if name == "Cabinet":
                box.goal("Cabinet", upper=True)
            else:
                box.goal(name)


def overhead_shelf(room: Shape, name: str) -> None:
    """For a store whose floor is all lane: a shelf above the height of its door."""
    longest = max([0, *[usable_length(wall) for wall in room.walls()]])
    for wall in room.walls():
        if longest > 0.6 and usable_length(wall) == longest:
            overhead(wall).goal(name)


def overhead(wall: Shape) -> Shape:
    return wall.resize(x=0.5, y=0.4).move(y=2.1).extrude(0.2)


def usable_length(wall: Shape) -> float:
    """0 for a lintel. A wall by a window is the last choice. No two walls of a room tie."""
    length = min(wall.size.x, 0.601) if overhead(wall).near_window(DAYLIGHT) else wall.size.x
    return length + wall.index / 10_000 if wall.size.y > 2.5 else 0
