"""A southern town: small windows between shutters, iron balconies, and loggias under the eaves."""

from cityloom.library._faces import ledge, reverse, show, upright
from cityloom.library._joinery import arch_over, casement, railing
from cityloom.library._palette import BLUE, CLAY_TILES, GLASS, GREEN, WHITE
from cityloom.library._style_palette import BOARDS, LIMEWASH
from cityloom.library._walls import REVEAL, cut, cut_doorway, onto_balcony, window_head
from cityloom.rules import Material, Shape, material, rule

SHUTTERS = (GREEN, material("sea blue paint", color="#5b8fa8", roughness=0.6), BOARDS, GREEN, BLUE, BOARDS)
LOGGIA = 1.3


@rule("Facade bay", when=lambda s, facade="classic": facade == "shuttered")
def rendered_bay(
    s: Shape,
    wall: Material = LIMEWASH,
    bay_use: str = "window",
    level: int = 0,
    storeys: int = 1,
    facing: str = "front",
    balconies: bool = False,
    design: int = 0,
) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    bay, head = upright(s), window_head(s.size.y)
    is_open = balconies and level > 0 and facing == "front"
    is_inner = 0 < bay.index < bay.count - 1
    if bay_use == "door":
        cut_doorway(bay, wall, WHITE).goal("Entrance", has_canopy=False, joinery="planks")
    elif bay_use == "shop":
        cut(bay, bay.size.x - 0.8, 0.35, max(2.1, s.size.y - 0.32), wall, wall).goal("Shop front", joinery="arched")
    elif bay_use == "balcony":
        onto_balcony(bay, wall, WHITE)
    elif is_open and is_inner and level == storeys - 1 and design % 3 > 0 and not s.has_interior:
        cut(bay, bay.size.x, 0.25, s.size.y - 0.42, wall, wall).goal("Loggia")
    else:
        has_balcony = is_open and (bay.index + design) % 2 == 0 and not s.has_interior
        sill = 0.15 if has_balcony else 0.95
        cut(bay, 1, sill, head, wall, WHITE).goal("Window", joinery="shuttered", has_sill=not has_balcony)
        if has_balcony:
            bay.resize(x=min(2.1, bay.size.x - 0.5), y=1.15).extrude(0.9).goal("Balcony")


@rule("Window", when=lambda s, joinery="": joinery == "shuttered", variants=10)
def shuttered_window(s: Shape, has_sill: bool = True, design: int = 0) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    hole, paint = upright(s), SHUTTERS[design % len(SHUTTERS)]
    is_shut = s.chance(0.2) and not s.has_interior
    if is_shut:
        hole.move(z=-0.05).fill(paint)
    else:
        casement(hole, 2, 1, WHITE)
    for leaf in hole.repeat("x", hole.size.x / 2):
        swung = 0 if is_shut else (leaf.index - 0.5) * hole.size.x
        show(leaf.move(x=swung).inset(0.015).extrude(0.04), ("front", "left", "right", "top"), paint)
    if has_sill:
        ledge(hole.resize(x=hole.size.x + 0.2, y=0.08).move(y=-0.08), 0.1, WHITE)


@rule("Loggia", variants=1)
def loggia(s: Shape, wall: Material = LIMEWASH) -> None:
    """An open room behind an arch, with a railing and a glazed door."""
    hole = upright(s)
    arch_over(hole, min(0.85, hole.size.x / 2), False, wall)
    railing(hole.resize(y=0.85).move(z=-REVEAL / 2), 0.14)
    room = hole.move(z=-LOGGIA).extrude(LOGGIA - REVEAL)
    for side in room.sides():
        if side.index > 0:
            reverse(side).fill(wall)
    room.resize(y=0).fill(CLAY_TILES)
    room.top().face("bottom").fill(BOARDS)
    hole.resize(x=min(1, hole.size.x / 2), y=min(2, hole.size.y)).move(z=0.02 - LOGGIA).fill(GLASS)
