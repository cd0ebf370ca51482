"""Curtain walls: glass flush with its spandrels, between mullions."""

from cityloom.library._faces import show, upright
from cityloom.library._joinery import glaze
from cityloom.library._palette import IRON, STEEL, WHITE
from cityloom.library._style_palette import SPANDRELS, TINTS
from cityloom.library._walls import cut, cut_doorway
from cityloom.rules import Material, Shape, flex, rule


@rule("Facade bay", when=lambda s, facade="classic": facade == "curtain")
def curtain_bay(s: Shape, wall: Material = SPANDRELS[0], bay_use: str = "window", design: int = 0) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    bay, metal = upright(s), (STEEL, WHITE, IRON)[design % 3]
    sill = 0.2 if bay_use == "shop" else 0.8
    if bay_use == "door":
        cut_doorway(bay, wall, STEEL).goal("Entrance", has_canopy=False)
    elif s.has_interior:  # inner walls need something to end on
        cut(bay, bay.size.x, sill, s.size.y - 0.25, wall, STEEL).goal("Window", joinery="curtain")
    else:
        spandrel, hole = bay.split("y", sill, flex())
        spandrel.fill(wall)
        hole.goal("Window", joinery="curtain")
    depth = 0.3 if design % 4 == 0 and bay_use == "window" else 0.07
    for half in bay.repeat("x", bay.size.x / 2):
        if half.index == 0 or (bay_use == "window" and design % 2):
            show(half.strip("left", 0.1).move(x=0.02).extrude(depth), ("front", "left", "right"), metal)
    if design % 4 > 1 and bay_use == "window":
        show(bay.resize(y=sill).strip("top", 0.1).extrude(0.05), ("front", "top", "bottom"), metal)


@rule("Window", when=lambda s, joinery="": joinery == "curtain", variants=10)
def curtain_window(s: Shape, wall: Material = SPANDRELS[0]) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    glaze(upright(s), TINTS[sum([place * (wall == SPANDRELS[place]) for place in range(1, len(SPANDRELS))])])
