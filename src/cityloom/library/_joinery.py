"""Parts that many windows, doors and balconies share: frames, glass, arches and railings."""

from cityloom.library._faces import reverse, two_sided, upright
from cityloom.library._indoor_palette import CLEAR_GLASS
from cityloom.library._palette import BLINDS, GLASS, IRON
from cityloom.library._sashes import swinging
from cityloom.library._walls import REVEAL
from cityloom.rules import Material, Shape, flex, rel

FRAME = 0.07


def thin(face: Shape, material: Material) -> None:
    """Draw part of a window: from both sides if it can be seen from within."""
    face.fill(material)
    if face.has_interior:
        reverse(face).fill(material)


def glaze(pane: Shape, glass: Material) -> None:
    """Glass that hides an empty building, and shows a furnished one."""
    thin(pane, CLEAR_GLASS if pane.has_interior else glass)


def framed(hole: Shape, material: Material) -> Shape:
    """Draw a frame at the back of a hole's reveal. Returns what it surrounds."""
    left, middle, right = upright(hole).move(z=-REVEAL).split("x", FRAME, flex(), FRAME)
    below, inside, above = middle.split("y", FRAME, flex(), FRAME)
    for bar in (left, right, below, above):
        thin(bar, material)
    return inside


def glazing_bars(pane: Shape, columns: int, rows: int, width: float, material: Material) -> None:
    """Bars that divide a pane. Those across lie behind those that go up, so that they do not flicker."""
    for column in pane.move(z=0.02).repeat("x", pane.size.x / columns):
        if column.index > 0:
            thin(column.strip("left", width).move(x=-width / 2), material)
    for row in pane.move(z=0.01).repeat("y", pane.size.y / rows):
        if row.index > 0:
            thin(row.strip("bottom", width).move(y=-width / 2), material)


def casement(hole: Shape, columns: int, rows: int, material: Material) -> None:
    """A framed window of small panes."""
    pane = framed(hole, material)
    if hole.has_interior:
        for half in pane.repeat("x", rel(0.5)):
            swinging(half.setback(left=0.002, right=0.002), "right" if half.index else "left", material, rows)
        return
    glaze(pane, BLINDS if hole.chance(0.2) else GLASS)
    glazing_bars(pane, columns, rows, 0.045, material)


def arch_over(hole: Shape, rise: float, is_pointed: bool, wall: Material) -> None:
    """Wall up a hole's upper corners, so that it becomes an arch."""
    head = hole.strip("top", rise).arch(rise, pointed=is_pointed, segments=8)
    thin(head.outside(), wall)
    for stone in head.move(z=-REVEAL).extrude(REVEAL).sides():
        if stone.pitch < 179:
            reverse(stone).fill(wall)


def railing(face: Shape, gap: float) -> None:
    bars, rail = face.split("y", flex(), 0.06)
    two_sided(rail, IRON)
    for bar in bars.repeat("x", 0.035, gap=gap):
        two_sided(bar, IRON)
