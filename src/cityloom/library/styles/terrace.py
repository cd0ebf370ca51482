"""A brick terrace: sashes under pale lintels, bay windows, and doors between pilasters."""

from cityloom.library._faces import LIFT, ledge, show, upright
from cityloom.library._joinery import framed, glaze, glazing_bars, thin
from cityloom.library._palette import BLINDS, BLUE, GLASS, RED_BRICK, SLATE, WHITE
from cityloom.library._sashes import rising
from cityloom.library._walls import REVEAL, cut, cut_doorway, cut_shop, window_head
from cityloom.rules import Material, Shape, flex, rule

#: The plan of a bay window, with its back on the wall.
CANTED = ((0, 0), (1, 0), (0.78, 1), (0.22, 1))
SILL = 0.75


@rule("Facade bay", when=lambda s, facade="classic": facade == "sash")
def brick_bay(
    s: Shape,
    wall: Material = RED_BRICK,
    paint: Material = BLUE,
    bay_use: str = "window",
    level: int = 0,
    facing: str = "front",
    use: str = "flats",
    design: int = 0,
    is_exact: bool = False,
) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    bay, head = upright(s), window_head(s.size.y)
    if bay_use == "door":
        hole = cut_doorway(bay, wall, WHITE)
        hole.goal("Entrance", has_canopy=False)
        if bay.size.y >= 2.8:
            door_case(hole)
    elif bay_use == "shop":
        cut_shop(bay, paint).goal("Shop front")
    elif level == 0 and facing == "front" and use == "house" and design % 4 > 0 and not is_exact:
        cut(bay, 2.1, SILL, head, wall, WHITE).goal("Window", joinery="bay")
    else:
        cut(bay, 1.05, SILL, head, wall, WHITE).goal("Window", joinery="sash")


def door_case(hole: Shape) -> None:
    case = hole.setback(left=-0.2, right=-0.2, bottom=-0.05)
    for pilaster in (case.strip("left", 0.18), case.strip("right", 0.18)):
        show(pilaster.extrude(0.08), ("front", "left", "right"), WHITE)
    ledge(case.resize(x=case.size.x + 0.12, y=0.1).move(y=case.size.y), 0.16, WHITE)
    fanlight = hole.resize(y=0.46).move(y=hole.size.y + 0.1, z=LIFT)
    fanlight.arch(0.46).fill(WHITE)
    fanlight.resize(x=hole.size.x - 0.2, y=0.37).move(z=LIFT).arch(0.37).fill(GLASS)


@rule("Window", when=lambda s, joinery="": joinery == "sash", variants=10)
def sash_window(s: Shape, design: int = 0) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    hole = upright(s)
    lower, rail, upper = framed(hole, WHITE).split("y", flex(), 0.07, flex())
    thin(rail, WHITE)
    for number, sash in enumerate((lower, upper)):
        if s.has_interior and number == 0:
            rising(sash, upper.size.y, WHITE, 2 + design % 2, 1 + design % 2)
        else:
            glaze(sash, BLINDS if s.chance(0.15) else GLASS)
            glazing_bars(sash, 2 + design % 2, 1 + design % 2, 0.03, WHITE)
    ledge(hole.resize(x=hole.size.x + 0.16, y=0.1).move(y=-0.1), 0.09, WHITE)
    lintel = hole.resize(x=hole.size.x + 0.3, y=0.2).move(y=hole.size.y, z=LIFT)
    lintel.outline([(0.08, 0), (0.92, 0), (1, 1), (0, 1)]).fill(WHITE)


@rule("Window", when=lambda s, joinery="": joinery == "bay", variants=1)
def bay_window(s: Shape, wall: Material = RED_BRICK) -> None:
    bay = upright(s).setback(left=-0.1, right=-0.1, bottom=-SILL, top=-0.22).extrude(0.65).outline(CANTED)
    base, lights, lid = bay.split("y", SILL, flex(), 0.22)
    base.top().fill(WHITE)
    lid.face("bottom").fill(WHITE)
    lid.top().fill(SLATE)
    for side in bay.sides():
        if side.size.x < bay.size.x - 0.01:  # all but the one on the wall
            below, sill, light, above = side.split("y", SILL - 0.1, 0.1, lights.size.y, flex())
            below.fill(wall)
            sill.fill(WHITE)
            above.fill(WHITE)
            pane = framed(light.move(z=REVEAL), WHITE)
            glaze(pane, GLASS)
            glazing_bars(pane, 1, 2, 0.06, WHITE)
