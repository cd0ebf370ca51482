"""Paris: a rusticated base with arched shop fronts, tall windows, and iron balconies that run the whole way along."""

from cityloom.library._faces import LIFT, ledge, reverse, show, upright
from cityloom.library._joinery import arch_over, casement, framed, glaze, glazing_bars, railing
from cityloom.library._palette import BLUE, SHOP_GLASS, WHITE
from cityloom.library._style_palette import DRESSED_STONE, JOINT
from cityloom.library._walls import cut, cut_doorway, onto_balcony, window_head
from cityloom.rules import Material, Shape, flex, rule


@rule("Facade bay", when=lambda s, facade="classic": facade == "ashlar")
def ashlar_bay(
    s: Shape,
    wall: Material = DRESSED_STONE,
    bay_use: str = "window",
    level: int = 0,
    storeys: int = 1,
    facing: str = "front",
    balconies: bool = False,
    design: int = 0,
) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    bay, height, is_seen = upright(s), s.size.y, facing != "back"
    if bay_use == "door":
        hole = cut_doorway(bay, wall, wall)
        hole.goal("Entrance", has_canopy=False)
    elif bay_use == "shop":
        hole = cut(bay, bay.size.x - 0.8, 0.35, max(2.1, height - 0.32), wall, wall)
        hole.goal("Shop front", joinery="arched")
    elif bay_use == "balcony":
        onto_balcony(bay, wall, wall)
        return
    else:
        runs = balconies and not s.has_interior and is_seen and level > 0 and level in (2, storeys - 1)
        sill = 0.95 if level == 0 or not is_seen else 0.16
        hole = cut(bay, 1.15 + 0.05 * (design % 3), sill, window_head(height), wall, wall)
        has_hood = is_seen and 0 < level < storeys - 1 and (level == 2 or design % 3 == 0) and height >= 2.8
        hole.goal("Window", joinery="french", has_hood=has_hood, has_guard=is_seen and level > 0 and not runs)
        if runs:
            first, last = bay.index == 0, bay.index == bay.count - 1
            deck = bay.setback(left=0.15 if first else 0, right=0.15 if last else 0).resize(y=1.1).extrude(0.6)
            deck.goal("Balcony", joinery="running", closed_left=first, closed_right=last)
    if level <= 1 and is_seen and (level == 0 or storeys > 4):
        beside = (bay.size.x - hole.size.x) / 2 - (0.14 if level else 0)
        for course in bay.setback(top=0.15).move(z=0.012).repeat("y", 0.45):
            if course.index > 0:
                course.strip("bottom", 0.045).strip("left", beside).fill(JOINT)
                course.strip("bottom", 0.045).strip("right", beside).fill(JOINT)


@rule("Window", when=lambda s, joinery="": joinery == "french", variants=10)
def french_window(s: Shape, has_hood: bool = False, has_guard: bool = False) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    hole = upright(s)
    casement(hole, 2, 3, WHITE)
    posts, head = hole.setback(left=-0.14, right=-0.14, top=-0.14).move(z=LIFT).split("y", flex(), 0.14)
    for stone in (posts.strip("left", 0.14), posts.strip("right", 0.14), head):
        stone.fill(DRESSED_STONE)
    if has_hood:
        ledge(hole.resize(x=hole.size.x + 0.5, y=0.11).move(y=hole.size.y + 0.14), 0.2, DRESSED_STONE)
    if has_guard:
        railing(hole.resize(y=0.85).move(z=0.04), 0.13)


@rule("Shop front", when=lambda s, joinery="": joinery == "arched", variants=1)
def arched_shop_front(s: Shape, wall: Material = DRESSED_STONE, paint: Material = BLUE) -> None:
    """A display window, or the glass of an office's lobby. Some shops have awnings."""
    hole = upright(s)
    rise = min(0.7, hole.size.x / 2)
    arch_over(hole, rise, False, wall)
    pane, fascia, light = framed(hole, paint).split("y", flex(), 0.2, rise - 0.1)
    fascia.fill(paint)
    glaze(pane, SHOP_GLASS)
    glaze(light, SHOP_GLASS)
    glazing_bars(light, 3, 1, 0.05, paint)


@rule("Balcony", when=lambda s, joinery="": joinery == "running", variants=1)
def running_balcony(s: Shape, closed_left: bool = True, closed_right: bool = True) -> None:
    """A slab with a parapet or a railing on three sides. Its back is against the wall."""
    slab, guard = s.split("y", 0.13, flex())
    show(slab, ("front", "top", "bottom"), DRESSED_STONE)
    railing(guard.face("front").setback(left=0.04, right=0.04).move(z=-LIFT), 0.1)
    if closed_left:
        slab.face("left").fill(DRESSED_STONE)
        railing(reverse(guard.face("left")), 0.1)
    if closed_right:
        slab.face("right").fill(DRESSED_STONE)
        railing(reverse(guard.face("right")), 0.1)
    under = slab.setback(left=0.3, right=0.3, front=0.2).resize(y=0.3).move(y=-0.3)
    for bracket in (under.strip("left", 0.16), under.strip("right", 0.16)):
        show(bracket, ("front", "left", "right", "bottom"), DRESSED_STONE)
