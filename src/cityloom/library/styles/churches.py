"""Churches and towers: pointed windows between buttresses, belfries, and spires."""

from cityloom.library._faces import LIFT, ledge, show, upright, walls
from cityloom.library._joinery import arch_over, glaze, glazing_bars
from cityloom.library._palette import CONCRETE, IRON, SLATE
from cityloom.library._style_palette import BOARDS, DRESSED_STONE, OAK, RUBBLE, STAINED_GLASS
from cityloom.library._walls import REVEAL, cut, cut_doorway, opening
from cityloom.rules import Material, Shape, clamp, flex, rel, rule

HOOD = ((0, 0), (0.1, 0), (0.1, 0.2), (0, 0.2))


@rule("Facade bay", when=lambda s, facade="classic": facade == "gothic")
def gothic_bay(s: Shape, wall: Material = RUBBLE, bay_use: str = "window", level: int = 0) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    bay, height = upright(s), s.size.y
    if bay_use == "door":
        hole = cut_doorway(bay, wall, OAK)
        hole.goal("Entrance", has_canopy=False, joinery="planks")
        if height >= 5 and bay.size.x >= 3.6:
            portal(bay, hole)
    else:
        width, sill, head = clamp(0.2 * height, 0.9, 0.36 * bay.size.x), min(0.28 * height, 2.8), 0.88 * height
        cut(bay, width, sill, head, wall, DRESSED_STONE).goal("Window", joinery="lancet")
    if level == 0 and height >= 4 and bay.size.x >= 2.9:
        pier = bay.resize(y=0.8 * height).strip("left", 0.6)
        pier.move(x=-0.3 if bay.index else 0).extrude(0.7).goal("Buttress")
        if bay.index == bay.count - 1:
            pier.move(x=bay.size.x - 0.6).extrude(0.7).goal("Buttress")


def portal(bay: Shape, wicket: Shape) -> None:
    """A great pointed door, in which the entrance is a wicket."""
    leaves, head = bay.resize(x=2.3, y=4.3).move(z=0.05).split("y", wicket.size.y + 0.06, flex())
    beside = (leaves.size.x - wicket.size.x) / 2
    for leaf in (leaves.strip("left", beside), leaves.strip("right", beside), head.arch(pointed=True)):
        leaf.fill(BOARDS)
    head.move(z=-0.05).arch(pointed=True).sweep(HOOD, DRESSED_STONE)
    for jamb in leaves.setback(left=-0.2, right=-0.2).move(z=-0.05).repeat("x", 0.2, gap=2.3):
        ledge(jamb, 0.11, DRESSED_STONE)


@rule("Buttress", variants=1)
def buttress(s: Shape, wall: Material = RUBBLE) -> None:
    """A pier that steps back as it rises. Its back is against the wall."""
    foot, shoulder = s.split("y", rel(0.55), flex())
    for stage in (foot, shoulder.setback(front=rel(0.45))):
        shaft, weathering = stage.split("y", flex(), 0.6)
        show(shaft, ("front", "left", "right"), wall)
        weathering.setback(back=rel(0.55 if stage.size.z == s.size.z else 0)).draw("wedge", CONCRETE)
    show(foot.strip("top", 0.6).setback(front=rel(0.45)), ("left", "right"), wall)


@rule("Window", when=lambda s, joinery="": joinery == "lancet", variants=1)
def lancet(s: Shape, wall: Material = RUBBLE) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    hole = upright(s)
    rise = min(0.87 * hole.size.x, hole.size.y / 2)
    arch_over(hole, rise, True, wall)
    hole.strip("top", rise).arch(rise, pointed=True, segments=8).sweep(HOOD, DRESSED_STONE)
    glaze(hole.move(z=-REVEAL), STAINED_GLASS)
    glazing_bars(hole.move(z=-REVEAL), 2, max(1, round(hole.size.y / 1.6)), 0.09, DRESSED_STONE)
    ledge(hole.resize(x=hole.size.x + 0.3, y=0.15).move(y=-0.15), 0.12, DRESSED_STONE)


@rule("Gable", when=lambda s, facade="timbered": facade == "gothic")
def gable_with_a_rose(s: Shape, wall: Material = RUBBLE) -> None:
    """The wall under a roof's end, for a facade that ornaments it."""
    gable = upright(s)
    gable.fill(wall)
    across = min(0.24 * gable.size.x, 0.42 * gable.size.y)
    beside = (gable.size.x - across) / 2
    rose = gable.setback(left=beside, right=beside, bottom=0.1 * gable.size.y).strip("bottom", across)
    if not rose.has_outline:
        rose.move(z=LIFT).ellipse(20).fill(DRESSED_STONE)
        rose.inset(0.09 * across).move(z=2 * LIFT).ellipse(20).fill(STAINED_GLASS)
        for spoke in range(4):
            bar = rose.resize(x=0.035 * across).setback(top=0.05 * across, bottom=0.05 * across)
            bar.move(z=0.05 + 0.01 * spoke).rotate("z", 45 * spoke).fill(DRESSED_STONE)


@rule("Facade bay", when=lambda s, facade="classic": facade == "belfry")
def tower_bay(s: Shape, wall: Material = RUBBLE, bay_use: str = "window", level: int = 0, storeys: int = 1) -> None:
    bay, height = upright(s), s.size.y
    if bay_use == "door":
        cut_doorway(bay, wall, DRESSED_STONE).goal("Entrance", has_canopy=False, joinery="planks")
    elif level == storeys - 1 and level > 0 and not s.has_interior:
        bell_openings(bay, wall)
    else:
        cut(bay, 0.5, 0.35 * height, min(0.35 * height + 1.7, 0.85 * height), wall, wall).goal("Window", joinery="pane")


def bell_openings(bay: Shape, wall: Material) -> None:
    left, middle, right = bay.split("x", rel(0.14), flex(), rel(0.14))
    left.fill(wall)
    right.fill(wall)
    for half in middle.repeat("x", middle.size.x / (2 if bay.size.x >= 3.5 else 1)):
        hole = opening(half, 0.7 * half.size.x, 0.18 * bay.size.y, 0.84 * bay.size.y, wall, wall)
        hole.goal("Window", joinery="louvres")


@rule("Window", when=lambda s, joinery="": joinery == "louvres", variants=1)
def louvres(s: Shape, wall: Material = RUBBLE) -> None:
    hole = upright(s)
    arch_over(hole, min(hole.size.x, hole.size.y) / 2, False, wall)
    hole.move(z=-REVEAL).fill(IRON)
    for slat in hole.move(z=0.01 - REVEAL).setback(top=hole.size.x / 2).repeat("y", 0.16, gap=0.24):
        slat.extrude(0.12).draw("wedge", BOARDS)


@rule("Steeple")
def steeple(s: Shape, wall: Material = RUBBLE, roofing: Material = SLATE) -> None:
    """A belfry on a shaft, under a spire that reaches the top of the box."""
    spire = min(2.2 * s.size.x, 0.45 * s.size.y)
    shaft, belfry, _ = s.split("y", flex(), min(s.size.x, 0.25 * s.size.y), spire)
    walls(shaft, wall)
    for side in belfry.sides():
        bell_openings(side, wall)
    for stage in (shaft, belfry):
        stage.sweep(((0, -0.22), (0.15, -0.14), (0.15, 0), (0, 0)), DRESSED_STONE)
    belfry.top().fill(roofing)
    plan = belfry.top().outline([(0.3, 0), (0.7, 0), (1, 0.3), (1, 0.7), (0.7, 1), (0.3, 1), (0, 0.7), (0, 0.3)])
    for face in plan.roof("pyramid", height=spire):
        face.fill(roofing)
    for side in belfry.sides():
        corner = belfry.top().turn(side.index).strip("front", rel(0.16)).strip("left", rel(0.16))
        corner.extrude(0.22 * spire).draw("cone", DRESSED_STONE, segments=6)
