"""The two ways in which a building's outer wall is drawn: blank, or around a hole."""

from cityloom.library._faces import reverse
from cityloom.rules import Material, Shape, flex

#: How far glass and doors lie behind the face of the wall.
REVEAL = 0.16
#: The least wall between an opening and each edge of its bay.
PIER = 0.25
#: The entrance's width and height, and how far its threshold is above the building's base.
ENTRANCE_WIDTH = 1.3
ENTRANCE_HEIGHT = 2.15
THRESHOLD = 0.05


def blank_wall(side: Shape, wall: Material) -> None:
    side.fill(wall)


def opening(bay: Shape, width: float, sill: float, head: float, wall: Material, lining: Material) -> Shape:
    """Draw a bay around a centred hole, and line the hole. Returns the hole, in the plane of the wall."""
    left, middle, right = bay.split("x", flex(), min(width, bay.size.x - 2 * PIER), flex())
    below, hole, above = middle.split("y", sill, head - sill, flex())
    for part in (left, right, below, above):
        part.fill(wall)

    recess = hole.move(z=-REVEAL).extrude(REVEAL)
    reverse(recess.face("left")).fill(lining)
    reverse(recess.face("right")).fill(lining)
    recess.resize(y=0).fill(lining)
    recess.top().face("bottom").fill(lining)
    return hole
