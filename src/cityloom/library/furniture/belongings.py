"""Small things for shelves, desks and basins. Each is drawn once, and scaled to fit its box."""

from cityloom.library._faces import show, standing, two_sided, walls
from cityloom.library._indoor_palette import BRASS, LINEN, OCHRE, ORANGE, PORCELAIN, RED_GLOW, SCREEN, SKIN, TEAL_VINYL
from cityloom.library._item_parts import at, columns, cutout, drum, funnel, label, patch, tiers, wheel
from cityloom.library._palette import BLUE, GREEN, IRON, LEAVES, RED, STEEL, WHITE
from cityloom.rules import Shape, rule


@rule("Vase", variants=1, drawn_at=(0.16, 0.3, 0.16))
def vase(s: Shape) -> None:
    """A vase of flowers."""
    s.body("vase", 1.2, moves=True)
    drum(at(s, (24, 76), (0, 48), (24, 76)), s.choice([BLUE, PORCELAIN]), 6)
    funnel(at(s, (8, 92), (34, 82), (8, 92)), LEAVES, 6)
    at(s, y=(82, 100)).draw("cone", s.choice([RED, ORANGE]), segments=6)


@rule("Candle", variants=1, drawn_at=(0.07, 0.2, 0.07))
def candle(s: Shape) -> None:
    """A lit candle in a brass holder."""
    s.body("candle", 0.3, moves=True)
    at(s, y=(0, 25)).draw("cone", BRASS, segments=6)
    standing(at(s, (36, 64), (12, 82), (36, 64)), LINEN)
    at(s, (38, 62), (82, 100), (38, 62)).draw("cone", ORANGE, segments=4)


@rule("Photo frame", variants=1, drawn_at=(0.14, 0.18, 0.06))
def photo_frame(s: Shape) -> None:
    """A portrait in a standing frame."""
    s.body("photo frame", 0.3, moves=True)
    frame = at(s, z=(56, 80))
    standing(frame, IRON)
    photo = label(frame, (12, 88), (10, 90))
    photo.fill(LINEN)
    drum(label(photo, (25, 75), (30, 80)), OCHRE, 6)
    at(s, (42, 58), (0, 60), (0, 56)).turn(2).draw("wedge", IRON)
    standing(at(s, (20, 80), (0, 4), (80, 100)), IRON)


@rule("Alarm clock", variants=1, drawn_at=(0.13, 0.07, 0.06))
def alarm_clock(s: Shape) -> None:
    """A clock with glowing figures."""
    s.body("alarm clock", 0.2, moves=True)
    body = s.setback(front=SKIN)
    standing(body, IRON)
    for figure in columns(label(body, (14, 86), (25, 75)), 4, 18):
        figure.fill(RED_GLOW)


@rule("Book pile", variants=1, drawn_at=(0.22, 0.08, 0.16))
def book_pile(s: Shape) -> None:
    """Two books, one on the other."""
    s.body("book pile", 1.1, moves=True)
    for book in tiers(s, 2, 50):
        volume = book.inset(0.014 * book.index)
        show(volume, ("top", "front"), book.choice([RED, GREEN, BLUE]))
        show(volume, ("left", "right", "back"), WHITE)


@rule("Cactus", variants=1, drawn_at=(0.1, 0.2, 0.1))
def cactus(s: Shape) -> None:
    """A small cactus in a clay pot."""
    s.body("cactus", 0.5, moves=True)
    drum(at(s, y=(0, 38)), ORANGE, 6)
    standing(at(s, (36, 64), (38, 100), (36, 64)), LEAVES)
    at(s, (6, 94), (60, 74), (40, 60)).fill(LEAVES)


@rule("Cushion", variants=1, drawn_at=(0.34, 0.3, 0.14))
def cushion(s: Shape) -> None:
    """A plump cushion, standing on its edge."""
    s.body("cushion", 0.45, moves=True)
    cutout(s.turn(1), ((0.3, 0), (0.7, 0), (1, 0.45), (0.6, 1), (0, 0.45)), OCHRE)


@rule("Laptop", variants=1, drawn_at=(0.3, 0.2, 0.22))
def laptop(s: Shape) -> None:
    """An open laptop."""
    s.body("laptop", 1.5, moves=True)
    base, lid = at(s, y=(0, 7)), at(s, y=(7, 100), z=(0, 4))
    standing(base, STEEL)
    standing(lid, STEEL)
    label(lid, (5, 95), (8, 94)).fill(SCREEN)
    patch(base, (8, 92), (14, 62)).fill(IRON)


@rule("Papers", variants=1, drawn_at=(0.21, 0.016, 0.28))
def papers(s: Shape) -> None:
    """A pile of paper with a pen on it."""
    s.body("papers", 0.4, moves=True)
    pile = at(s, y=(0, 70))
    standing(pile, WHITE)
    patch(pile, (70, 76), (25, 80)).fill(BLUE)


@rule("Pen holder", variants=1, drawn_at=(0.08, 0.16, 0.08))
def pen_holder(s: Shape) -> None:
    """A pot of pens."""
    s.body("pen holder", 0.2, moves=True)
    standing(at(s, y=(0, 58)), IRON)
    for pen in columns(at(s, (18, 82), (58, 100), (44, 56)), 3, 16):
        walls(pen, RED if pen.index == 1 else BLUE)


@rule("Telephone", variants=1, drawn_at=(0.19, 0.09, 0.18))
def telephone(s: Shape) -> None:
    """A desk phone with its handset."""
    s.body("telephone", 0.7, moves=True)
    at(s, y=(0, 75)).draw("wedge", IRON)
    standing(at(s, (4, 28), (10, 100), (4, 84)), IRON)
    at(s, (42, 90), (20, 62), (24, 80)).draw("wedge", STEEL)


@rule("Towels", variants=1, drawn_at=(0.26, 0.12, 0.2))
def towels(s: Shape) -> None:
    """Three folded towels."""
    s.body("towels", 1.2, moves=True)
    for towel in tiers(s, 3, 33.34):
        standing(towel.inset(0.005 * towel.index), TEAL_VINYL if towel.index == 1 else WHITE)


@rule("Soap", variants=1, drawn_at=(0.055, 0.14, 0.055))
def soap(s: Shape) -> None:
    """A pump bottle of soap."""
    s.body("soap", 0.3, moves=True)
    standing(at(s, y=(0, 70)), TEAL_VINYL)
    walls(at(s, (40, 60), (70, 92), (40, 60)), STEEL)
    standing(at(s, (38, 62), (92, 100), (36, 100)), STEEL)


@rule("Toothbrush mug", variants=1, drawn_at=(0.055, 0.16, 0.055))
def toothbrush_mug(s: Shape) -> None:
    """A beaker with two toothbrushes."""
    s.body("toothbrush mug", 0.2, moves=True)
    drum(at(s, y=(0, 52)), BLUE, 6)
    for brush in columns(at(s, (22, 78), (52, 100), (0, 50)), 2, 28):
        two_sided(brush.face("front"), RED if brush.index else GREEN)


@rule("Detergent", variants=1, drawn_at=(0.15, 0.26, 0.09))
def detergent(s: Shape) -> None:
    """A bottle of washing liquid."""
    s.body("detergent", 1.5, moves=True)
    body = at(s, y=(0, 88)).setback(front=SKIN)
    cutout(body, ((0, 0), (1, 0), (1, 0.6), (0.5, 1), (0, 1)), ORANGE)
    standing(at(s, (8, 42), (88, 100), (22, 74)), BLUE)
    label(body, (15, 85), (18, 55)).fill(WHITE)


@rule("Toy blocks", variants=1, drawn_at=(0.16, 0.14, 0.07))
def toy_blocks(s: Shape) -> None:
    """Two building blocks under a third."""
    s.body("toy blocks", 0.3, moves=True)
    for block in columns(at(s, y=(0, 50)), 2, 44):
        standing(block, GREEN if block.index else OCHRE)
    cutout(at(s, (10, 90), (50, 100)), ((0, 0), (1, 0), (0.5, 1)), BLUE)


@rule("Toy car", variants=1, drawn_at=(0.2, 0.1, 0.09))
def toy_car(s: Shape) -> None:
    """A wooden car."""
    s.body("toy car", 0.3, moves=True)
    cutout(at(s, y=(20, 100), z=(10, 90)), ((0, 0), (1, 0), (1, 0.45), (0.62, 1), (0.15, 1)), OCHRE)
    for axle in columns(at(s, (10, 90), (0, 44)), 2, 28):
        wheel(axle.turn(1), IRON, 6)


@rule("Toolbox", variants=1, drawn_at=(0.3, 0.17, 0.15))
def toolbox(s: Shape) -> None:
    """A red toolbox with a handle."""
    s.body("toolbox", 4, moves=True)
    cutout(at(s, y=(0, 82)).turn(1), ((0, 0), (1, 0), (1, 0.7), (0.75, 1), (0.25, 1), (0, 0.7)), RED)
    standing(at(s, (30, 70), (82, 100), (45, 55)), IRON)


@rule("Flask", variants=2, drawn_at=(0.12, 0.19, 0.12))
def flask(s: Shape) -> None:
    """A chemist's conical flask."""
    s.body("flask", 0.3, moves=True)
    at(s, y=(0, 80)).draw("cone", s.choice([TEAL_VINYL, ORANGE]), segments=6)
    standing(at(s, (40, 60), (55, 100), (40, 60)), PORCELAIN)


@rule("Microscope", variants=1, drawn_at=(0.13, 0.3, 0.19))
def microscope(s: Shape) -> None:
    """A microscope with its stage and tube."""
    s.body("microscope", 3, moves=True)
    standing(at(s, y=(0, 9)), PORCELAIN)
    standing(at(s, (34, 66), (9, 76), (4, 40)), PORCELAIN)
    standing(at(s, (8, 92), (30, 35), (40, 92)), IRON)
    standing(at(s, (36, 64), (48, 100), (40, 64)), IRON)


@rule("First aid kit", variants=1, drawn_at=(0.22, 0.15, 0.09))
def first_aid_kit(s: Shape) -> None:
    """A green case with a white cross."""
    s.body("first aid kit", 0.7, moves=True)
    case = s.setback(front=2 * SKIN)
    standing(case, GREEN)
    label(case, (44, 56), (22, 78)).fill(WHITE)
    label(case, (31, 69), (41, 59)).move(z=SKIN).fill(WHITE)
