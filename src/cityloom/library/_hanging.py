"""Finds out where things can hang."""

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


def is_on_a_wall(item: Shape) -> bool:
    """Whether all of an item's back is against one wall. A room's outline may step back, bend or open there."""
    back, width = item.face("back").move(z=GAP).center, item.size.x
    return any(is_behind(wall, back.x, back.z, width) for wall in item.walls())


def can_hang_over(item: Shape) -> bool:
    return item.exists and not item.near_window(DAYLIGHT) and is_on_a_wall(item)


def over(item: Shape, width: float, height: float, depth: float, low: float) -> Shape:
    """A box on the wall behind an item, `low` above the floor."""
    return item.resize(x=width, y=height).strip("back", depth).move(y=low, z=-GAP)


def overhead_shelf(room: Shape) -> None:
    """For a store whose floor is all lane: a `Shelf` above the height of its door."""
    for wall in room.walls():
        if wall.size.x > 0.6 and wall.size.y > 2.5 and is_first_long_wall(room, wall):
            wall.resize(x=0.5, y=0.4).move(y=2.1).extrude(0.25).goal("Shelf")


def is_first_long_wall(room: Shape, wall: Shape) -> bool:
    return wall.index == min(one.index if one.size.x > 0.6 and one.size.y > 2.5 else one.count for one in room.walls())
