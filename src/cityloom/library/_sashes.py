"""The parts of windows and balcony doors that open, which only furnished buildings have."""

from cityloom.library._faces import two_sided
from cityloom.library._indoor_palette import CLEAR_GLASS
from cityloom.library._palette import WHITE
from cityloom.rules import Face, Joint, Material, Shape, flex, hinge, rule, slide

STILE = 0.04
#: How far behind the fixed glass a sash slides.
TRACK = 0.04


def sash(pane: Shape, joint: Joint, frame: Material, columns: int = 1, rows: int = 1, label: str = "window") -> None:
    pane.goal("_Sash", joint=joint, glazing=(frame, columns, rows, label))


def swinging(pane: Shape, edge: Face, frame: Material, rows: int = 1) -> None:
    """A sash that opens inward, clear of shutters and railings."""
    sash(pane, hinge(edge, 0, 90, toward="back"), frame, 1, rows)


def rising(pane: Shape, travel: float, frame: Material, columns: int = 1, rows: int = 1) -> None:
    """A sash that slides up behind the one above it."""
    sash(pane.move(z=-TRACK), slide("top", 0, travel), frame, columns, rows)


@rule("_Sash", variants=1)
def glazed_leaf(s: Shape, glazing: tuple[Material, int, int, str] = (WHITE, 1, 1, "window")) -> None:
    frame, columns, rows, label = glazing
    s.body(label, 0.5 + 12 * s.area)
    left, middle, right = s.split("x", STILE, flex(), STILE)
    below, pane, above = middle.split("y", STILE, flex(), STILE)
    for bar in (left, right, below, above):
        two_sided(bar, frame)
    if pane:
        two_sided(pane, CLEAR_GLASS)
        for column in pane.move(z=0.008).repeat("x", pane.size.x / columns):
            if column.index > 0:
                two_sided(column.strip("left", 0.03).move(x=-0.015), frame)
        for row in pane.move(z=0.004).repeat("y", pane.size.y / rows):
            if row.index > 0:
                two_sided(row.strip("bottom", 0.03).move(y=-0.015), frame)
