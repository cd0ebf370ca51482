"""The ground around buildings, and what grows on it."""

from cityloom.library._bays import bays_in
from cityloom.library._covers import cover_anew
from cityloom.library._faces import LIFT, ground, standing, walls
from cityloom.library._palette import (
    BARK,
    DARK_LEAVES,
    FELT,
    GRASS,
    LEAVES,
    LIGHT_LEAVES,
    PAVING,
    SETTS,
    WHITE,
    WHITE_PLASTER,
)
from cityloom.library._rows import HEDGE
from cityloom.rules import Material, Shape, cos, flex, floor, rel, rule, sin

PATH = 1.6
#: The sizes at which most trees are drawn. The second is a quarter taller.
SQUAT, SLENDER = (4, 6, 4), (4, 7.5, 4)


@rule("Lawn")
def lawn(s: Shape, former_goal: str = "") -> None:
    """Grass."""
    if former_goal:
        cover_anew(s, GRASS, former_goal)
    else:
        ground(s).fill(GRASS)


@rule("Forecourt")
def forecourt(s: Shape, former_goal: str = "") -> None:
    """Paved ground on a lot, level with the pavement."""
    if former_goal:
        cover_anew(s, PAVING, former_goal)
    else:
        ground(s).fill(PAVING)


@rule("Garden")
def garden(s: Shape, former_goal: str = "") -> None:
    """Trees scattered over ground that is already drawn. Their crowns stay inside it."""
    if former_goal:
        cover_anew(s, GRASS, former_goal)
    crown = min(s.size.x, s.size.z, 6)
    if crown >= 2.5:
        count = min(24, floor(s.size.x * s.size.z / 75 + s.uniform(0.2, 1)))
        for spot in ground(s).scatter(count, crown):
            spot.inset(spot.uniform(0, 0.12 * crown)).turn(spot.randint(0, 3)).goal("Tree")


@rule("Front yard")
def front_yard(s: Shape, entrance_bay: int = 0) -> None:
    """The ground before a building: a path from its entrance to the pavement, between hedges."""
    yard = ground(s)
    middle = (entrance_bay + 0.5) * yard.size.x / bays_in(yard.size.x)
    left, path, right = yard.split("x", max(0, middle - PATH / 2), PATH, flex())
    path.move(y=LIFT).goal("Path")
    for side in (left, right):
        side.strip("front", HEDGE).goal("Garden hedge")


@rule("Path")
def path(s: Shape) -> None:
    """A garden path or a drive."""
    ground(s).fill(SETTS)


@rule("Garden hedge")
def garden_hedge(s: Shape) -> None:
    """A clipped hedge, waist high."""
    standing(s.extrude(s.size.y or 1), DARK_LEAVES)


@rule("Garage")
def garage(s: Shape, wall: Material = WHITE_PLASTER) -> None:
    """A flat-roofed garage with its door at the front."""
    body, lid = s.extrude(s.size.y or 2.6).split("y", flex(), 0.15)
    walls(body, wall)
    body.face("front").resize(x=rel(0.8), y=2.1).move(z=LIFT).fill(WHITE)
    walls(lid, WHITE)
    lid.top().fill(FELT)


def is_about(s: Shape, size: tuple[float, float, float]) -> bool:
    """Whether a tree of some size nearly fills a box, once it is scaled. A square lot takes a squat one."""
    height = size[0] * (s.size.y or SQUAT[1] / SQUAT[0] * s.size.x)
    return abs(s.size.z - s.size.x) < 0.1 * s.size.x and 0.9 * s.size.x * size[1] <= height < 1.125 * s.size.x * size[1]


@rule("Tree", weight=5, when=lambda s: is_about(s, SQUAT), variants=4, drawn_at=SQUAT)
@rule("Tree", weight=5, when=lambda s: is_about(s, SLENDER), variants=4, drawn_at=SLENDER)
@rule("Tree", weight=5, when=lambda s: not (is_about(s, SQUAT) or is_about(s, SLENDER)), variants=8)
def broadleaf(s: Shape) -> None:
    """A tree that fills its box, or whose crown covers its lot."""
    box = s.extrude(s.size.y or 1.5 * min(s.size.x, s.size.z))
    trunk = 0.07 * min(box.size.x, box.size.z)
    box.resize(x=trunk, y=rel(0.5), z=trunk).draw("cylinder", BARK, segments=5)
    crown, leaves = box.strip("top", rel(0.62)), s.choice([LEAVES, LEAVES, LIGHT_LEAVES, DARK_LEAVES])
    crown.resize(x=rel(0.72), y=rel(0.88), z=rel(0.72)).move(y=0.12 * crown.size.y).draw("sphere", leaves, segments=8)
    # Boughs wind up round the middle, each a golden angle on from the last.
    first = s.uniform(0, 360)
    for layer in crown.resize(y=rel(0.68)).repeat("y", rel(1 / 10)):
        size, angle = layer.uniform(0.32, 0.46), first + 137.5 * layer.index
        reach = (1 - size) / 2 * (1 - 0.004 * layer.index**2)
        bough = layer.move(x=rel(reach * cos(angle)), z=rel(reach * sin(angle)))
        bough = bough.resize(x=rel(size), y=0.9 * size * crown.size.y, z=rel(size))
        bough.rotate("y", angle).draw("sphere", LEAVES if layer.chance(0.35) else leaves, segments=6)


@rule("Tree", when=lambda s, species="conifer": species == "conifer" and s.size.y == 0, variants=1, drawn_at=SLENDER)
@rule("Tree", when=lambda s, species="conifer": species == "conifer" and s.size.y > 0, variants=1)
def conifer(s: Shape) -> None:
    s.resize(x=rel(0.06), y=rel(0.15), z=rel(0.06)).draw("cylinder", BARK, segments=5)
    for layer in s.setback(bottom=rel(0.12), top=rel(0.2)).repeat("y", rel(1 / 4)):
        spread = rel(0.8 - 0.15 * layer.index)
        layer.resize(x=spread, y=0.37 * s.size.y, z=spread).draw("cone", DARK_LEAVES, segments=8)
