"""Items for schools and churches. Each fills its box and faces its front."""

from cityloom.library._cupboards import carcass, doors
from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import BRASS, CLEAR_GLASS, LINEN, OAK, SKIN, TEAL_VINYL
from cityloom.library._item_parts import at, columns, cutout, drum, funnel, label, lay, legs, patch
from cityloom.library._palette import BLUE, IRON, RED, STEEL, WHITE
from cityloom.rules import Material, Shape, rule


@rule("School desk", variants=1)
def school_desk(s: Shape, wood: Material = OAK) -> None:
    """A pupil's desk on steel legs, with a shelf for books."""
    s.body("school desk", 11, moves=True)
    legs(at(s, (3, 97), (0, 96), (4, 96)), 0.03, BLUE)
    at(s, (4, 96), (78, 80), (6, 80)).fill(BLUE)
    at(s, y=(96, 100)).fill(wood)
    lay(s, "school")


@rule("Stool", variants=1)
def stool(s: Shape, wood: Material = OAK) -> None:
    """A round seat on four legs."""
    s.body("stool", 3, moves=True)
    legs(at(s, (18, 82), (0, 92), (18, 82)), 0.03, IRON)
    drum(at(s, y=(92, 100)), wood)


@rule("Lab bench", variants=1)
def lab_bench(s: Shape) -> None:
    """A black worktop on a white cupboard at each end."""
    s.body("lab bench", 85)
    for cupboard in columns(at(s, (1, 99), (0, 96), (2, 98)), 2, 27):
        carcass(cupboard, WHITE)
        doors(cupboard, WHITE, 0.11, 0.88)
    at(s, y=(96, 100)).fill(IRON)
    lay(s, "science", z=(15, 70))


@rule("Fume cupboard", variants=1)
def fume_cupboard(s: Shape) -> None:
    """A worktop behind a glass sash, under a duct."""
    s.body("fume cupboard", 170)
    base = at(s, y=(0, 40))
    carcass(base, WHITE)
    doors(base, WHITE, 0.11, 0.88)
    worktop = at(s, y=(40, 42))
    worktop.fill(IRON)
    for side in columns(at(s, y=(42, 78)), 2, 5):
        walls(side, WHITE)
    show(at(s, (5, 95), (42, 78), (0, 5)), ("front", "back"), STEEL)
    at(s, (5, 95), (54, 78), (0, 96)).face("front").fill(CLEAR_GLASS)
    at(s, y=(78, 90)).fill(WHITE)
    drum(at(s, (38, 62), (90, 100), (25, 62)), STEEL)
    lay(worktop, "science", (8, 92), (25, 80), 0.3 * s.size.y)


@rule("Pew", variants=1)
def pew(s: Shape, wood: Material = OAK) -> None:
    """A long church bench between shaped ends."""
    s.body("pew", 1 + 22 * s.size.x)
    for end in columns(s, 2, 2):
        cutout(end.turn(1), ((0, 0), (1, 0), (1, 1), (0.7, 1), (0.5, 0.68), (0, 0.62)), wood)
    at(s, (2, 98), (44, 49), (14, 96)).fill(wood)
    at(s, (2, 98), (44, 95), (6, 14)).fill(wood)


def cross_of(s: Shape, finish: Material) -> None:
    at(s, (41, 59)).fill(finish)
    at(s, y=(62, 74), z=(15, 85)).fill(finish)


@rule("Altar", variants=1)
def altar(s: Shape) -> None:
    """A table with a white cloth, a red frontal and a cross. The box includes the cross."""
    s.body("altar", 150)
    body = at(s, (5, 95), (0, 60), (6, 92))
    walls(body, LINEN)
    label(body, (36, 64), (15, 100)).fill(RED)
    top = at(s, y=(60, 66))
    top.fill(WHITE)
    cross_of(at(s, (42, 58), (66, 100), (18, 24)), BRASS)
    lay(top, "candles", (4, 38), (10, 50))
    lay(top, "candles", (62, 96), (10, 50))


@rule("Wall cross", variants=1)
def wall_cross(s: Shape, wood: Material = OAK) -> None:
    """A plain wooden cross. It hangs by its back."""
    s.body("wall cross", 4)
    cross_of(s, wood)


@rule("Lectern", variants=1)
def lectern(s: Shape, wood: Material = OAK) -> None:
    """A sloping desk on a post. The speaker stands at its front."""
    s.body("lectern", 16)
    standing(at(s, (10, 90), (0, 5), (10, 90)), wood)
    walls(at(s, (38, 62), (5, 84), (36, 62)), wood)
    at(s, y=(84, 98)).draw("wedge", wood)
    at(s, (14, 86), (87.5, 97.5), (14, 86)).draw("wedge", WHITE)


@rule("Font", variants=1)
def baptismal_font(s: Shape) -> None:
    """An eight-sided stone basin on a pillar."""
    s.body("font", 220)
    drum(at(s, (14, 86), (0, 10), (14, 86)), LINEN)
    drum(at(s, (34, 66), (10, 72), (34, 66)), LINEN)
    funnel(at(s, y=(52, 80)), LINEN)
    bowl = at(s, y=(80, 100)).setback(top=SKIN)
    drum(bowl, LINEN)
    drum(patch(bowl, (12, 88), (12, 88)), TEAL_VINYL)
