"""How a bay of an outer wall is drawn round its hole, outside and inside. Rooms draw a blank wall's inside."""

from collections.abc import Sequence

from cityloom.library._faces import reverse
from cityloom.library._indoor_palette import PLASTER_WALL, TRIM_PAINT
from cityloom.library._rooms import LANE, OUTER_WALL
from cityloom.rules import Material, Shape, flex, rule, tan

#: How far glass and doors lie behind the face of the wall.
REVEAL = 0.16
#: The least wall between an opening and each edge of its bay.
PIER = 0.25
#: The entrance's width and height, and how far its threshold is above the building's base.
ENTRANCE_WIDTH = 1.3
ENTRANCE_HEIGHT = 2.15
THRESHOLD = 0.05


def shop_head(height: float) -> float:
    """The top of a shop front, which leaves room in its storey for a sign."""
    return min(3.2, max(THRESHOLD + ENTRANCE_HEIGHT, height - 0.7))


def window_head(height: float) -> float:
    return max(2.1, height - 0.55)


def cut(bay: Shape, width: float, sill: float, head: float, wall: Material, lining: Material | None) -> Shape:
    """As `opening`, with the inside of the wall too if there is an interior."""
    hole = opening(bay, min(width, bay.size.x - 2 * PIER), sill, head, wall, lining)
    if bay.has_interior:
        line(bay, hole)
    return hole


def cut_doorway(bay: Shape, wall: Material, lining: Material) -> Shape:
    return cut(bay, ENTRANCE_WIDTH, THRESHOLD, THRESHOLD + ENTRANCE_HEIGHT, wall, lining)


def cut_shop(bay: Shape, wall: Material) -> Shape:
    return cut(bay, bay.size.x, 0.4, shop_head(bay.size.y), wall, wall)


def onto_balcony(bay: Shape, wall: Material, lining: Material) -> None:
    """Draw a bay with a door onto a balcony that the agent can stand on. Its slab's top is level with the floor."""
    cut(bay, max(1, LANE + 0.21), THRESHOLD, THRESHOLD + ENTRANCE_HEIGHT, wall, lining).goal("Balcony door")
    deck = bay.resize(x=bay.size.x - 0.3, y=1.23).move(y=THRESHOLD - 0.13).extrude(max(1.4, LANE + 0.55))
    deck.goal("Balcony", joinery="")


def opening(bay: Shape, width: float, sill: float, head: float, wall: Material, lining: Material | None) -> Shape:
    """Draw a bay around a centred hole, and line the hole. Returns the hole, in the plane of the wall.

    With no `lining` it is a panel, all of one piece, whose texture does not run on into the next bay.
    """
    hole, parts = divided(bay, width, sill, head)
    if lining is None:
        bay.goal("_Panel", role="lining", wall=wall, hole=(width, sill, head))
        return hole
    for part in parts:
        part.fill(wall)
    hole.goal("_Reveal", role="lining", lining=lining)
    return hole


def divided(bay: Shape, width: float, sill: float, head: float) -> tuple[Shape, Sequence[Shape]]:
    """A centred hole, and the wall around it."""
    left, middle, right = bay.split("x", flex(), width, flex())
    below, hole, above = middle.split("y", sill, head - sill, flex())
    return hole, (left, right, below, above)


@rule("_Panel", variants=1)
def panel(s: Shape, wall: Material = TRIM_PAINT, hole: tuple[float, float, float] = (0, 0, 0)) -> None:
    gap, parts = divided(s, *hole)
    for part in parts:
        part.fill(wall)
    reveal(gap, wall)


@rule("_Reveal", variants=1)
def reveal(s: Shape, lining: Material = TRIM_PAINT) -> None:
    line_hole(s.move(z=-REVEAL).extrude(REVEAL), lining)


def line_hole(recess: Shape, lining: Material) -> None:
    reverse(recess.face("left")).fill(lining)
    reverse(recess.face("right")).fill(lining)
    recess.resize(y=0).fill(lining)
    recess.top().face("bottom").fill(lining)


def line(bay: Shape, hole: Shape) -> None:
    """Draw the inside of a bay that has a hole."""
    # The end bays stop at the next wall's inner face.
    left, right = (OUTER_WALL / tan(min(max(corner, 90), 179.99) / 2) for corner in (bay.corner_left, bay.corner_right))
    beside = (bay.size.x - hole.size.x) / 2
    sill = hole.center.y - hole.size.y / 2 - (bay.center.y - bay.size.y / 2)
    face = bay.setback(left=left, right=right).move(z=-OUTER_WALL)
    face.goal("_Lining", role="lining", layer="interior", hole=(beside - left, hole.size.x, sill, hole.size.y))


@rule("_Lining")
def inner_face(s: Shape, hole: tuple[float, float, float, float] = (0, 0, 0, 0)) -> None:
    pier, width, sill, height = hole
    left, middle, right = s.split("x", pier, width, flex())
    below, gap, above = middle.split("y", sill, height, flex())
    for part in (left, right, below, above):
        reverse(part).fill(PLASTER_WALL)
    line_hole(gap.extrude(OUTER_WALL - REVEAL), TRIM_PAINT)
