"""Small things for tables and kitchens. Each is drawn once, and scaled to fit its box."""

from cityloom.library._cupboards import line
from cityloom.library._faces import show, standing, two_sided, walls
from cityloom.library._indoor_palette import LINEN, OAK, OCHRE, ORANGE, PORCELAIN, SCREEN, SKIN
from cityloom.library._item_parts import at, columns, drum, label, patch, ranks, wheel
from cityloom.library._palette import BLUE, GREEN, IRON, RED, SOIL, STEEL
from cityloom.rules import Shape, flex, hinge, rel, rule


@rule("Cup", variants=1, drawn_at=(0.11, 0.09, 0.08))
def cup(s: Shape) -> None:
    """A mug of coffee."""
    s.body("cup", 0.35, moves=True)
    glaze = s.choice([PORCELAIN, BLUE])
    body = at(s, (0, 74), (0, 95))
    drum(body, glaze, 6)
    drum(patch(body, (12, 88), (12, 88)), SOIL, 6)
    two_sided(at(s, (70, 100), (25, 78), (0, 50)).face("front"), glaze)


@rule("Plate", variants=1, drawn_at=(0.23, 0.024, 0.23))
def plate(s: Shape) -> None:
    """A plate with a blue centre."""
    s.body("plate", 0.5, moves=True)
    dish = at(s, y=(0, 80))
    drum(dish, PORCELAIN)
    drum(patch(dish, (22, 78), (22, 78)), BLUE)


@rule("Fruit bowl", variants=1, drawn_at=(0.24, 0.13, 0.24))
def fruit_bowl(s: Shape) -> None:
    """A wooden bowl of apples and oranges."""
    s.body("fruit bowl", 0.9, moves=True)
    drum(at(s, y=(0, 45)), OAK, 6)
    for fruit in columns(at(s, (12, 88), (30, 100), (30, 70)), 2, 50):
        fruit.draw("sphere", ORANGE if fruit.index else RED, segments=5)


@rule("Bottle", variants=1, drawn_at=(0.08, 0.29, 0.08))
def bottle(s: Shape) -> None:
    """A green wine bottle."""
    s.body("bottle", 1.2, moves=True)
    drum(at(s, y=(0, 60)), GREEN, 6)
    at(s, y=(60, 82)).draw("cone", GREEN, segments=6)
    standing(at(s, (36, 64), (70, 100), (36, 64)), GREEN)


@rule("Glass", variants=1, drawn_at=(0.07, 0.13, 0.07))
def glass(s: Shape) -> None:
    """A tumbler of juice, with a straw."""
    s.body("glass", 0.35, moves=True)
    drum(at(s, y=(0, 75)), ORANGE, 6)
    walls(at(s, (58, 68), (75, 100), (45, 55)), PORCELAIN)


@rule("Kettle", variants=1, drawn_at=(0.22, 0.22, 0.15))
def kettle(s: Shape) -> None:
    """A steel kettle with a black handle."""
    s.body("kettle", 1.1, moves=True)
    drum(at(s, (14, 82), (0, 80)), STEEL, 6)
    at(s, (20, 76), (80, 100), (8, 92)).draw("cone", IRON, segments=6)
    two_sided(at(s, (0, 18), (45, 80), (0, 50)).face("front").outline(((1, 0), (1, 0.8), (0, 1))), STEEL)
    two_sided(at(s, (80, 100), (20, 78), (0, 50)).face("front"), IRON)


@rule("Toaster", variants=1, drawn_at=(0.26, 0.19, 0.16))
def toaster(s: Shape) -> None:
    """A toaster with two slices up."""
    s.body("toaster", 1.5, moves=True)
    standing(at(s, y=(0, 78)), STEEL)
    for bread in ranks(at(s, (22, 78), (78, 100), (25, 75)), 2, 24):
        standing(bread, OCHRE)


@rule("Pot", variants=1, drawn_at=(0.27, 0.16, 0.2))
def pot(s: Shape) -> None:
    """A red casserole with a lid."""
    s.body("pot", 3, moves=True)
    drum(at(s, (13, 87), (0, 72)), RED, 6)
    at(s, (13, 87), (72, 100)).draw("cone", STEEL, segments=6)
    standing(at(s, y=(56, 64), z=(40, 60)), IRON)


@rule("Bread board", variants=1, drawn_at=(0.28, 0.1, 0.18))
def bread_board(s: Shape) -> None:
    """A loaf on a board."""
    s.body("bread board", 1, moves=True)
    standing(at(s, y=(0, 16)), LINEN)
    wheel(at(s, (14, 86), (8, 100), (20, 80)), OCHRE, 6)


@rule("Jar", variants=1, drawn_at=(0.11, 0.17, 0.11))
def jar(s: Shape) -> None:
    """A storage jar with a wooden lid."""
    s.body("jar", 0.8, moves=True)
    drum(at(s, y=(0, 86)), PORCELAIN, 6)
    drum(at(s, (10, 90), (86, 100), (10, 90)), OAK, 6)


@rule("Coffee maker", variants=1, drawn_at=(0.18, 0.28, 0.22))
def coffee_maker(s: Shape) -> None:
    """A filter machine with its jug."""
    s.body("coffee maker", 2, moves=True)
    standing(at(s, y=(0, 72), z=(0, 35)), IRON)
    at(s, y=(72, 100)).fill(IRON)
    drum(at(s, (10, 90), (0, 55), (38, 100)), STEEL, 6)


@rule("Microwave", variants=1, drawn_at=(0.42, 0.25, 0.3))
def microwave(s: Shape) -> None:
    """A white microwave oven."""
    s.body("microwave", 10, moves=True)
    chamber, controls = s.split("x", rel(0.75), flex())
    body = chamber.setback(front=0.02)
    show(body, ("left", "back", "top"), PORCELAIN)
    standing(controls.setback(front=SKIN), PORCELAIN)
    label(controls.setback(front=SKIN), (14, 80), (14, 86)).fill(STEEL)
    left, rest = body.split("x", 0.02, flex())
    sill, space, lintel = rest.setback(right=0.003).split("y", 0.02, flex(), 0.02)
    for edge in (left, sill, lintel):
        edge.face("front").fill(PORCELAIN)
    line(space, STEEL)
    chamber.strip("front", 0.018).setback(right=0.003, bottom=0.01).goal("_Microwave door", joint=hinge("left", 0, 90))


@rule("_Microwave door", variants=1, drawn_at=(0.312, 0.24, 0.018))
def microwave_door(s: Shape) -> None:
    s.body("appliance door", 1)
    board = s.setback(front=SKIN)
    board.fill(PORCELAIN)
    label(board, (8, 88), (12, 86)).fill(SCREEN)
