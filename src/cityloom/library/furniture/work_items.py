"""Items for offices, workshops and warehouses. Each fills its box and faces its front."""

from cityloom.library._cupboards import REACH, carcass, door, hollow
from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import (
    GREEN_GLOW,
    LINEN,
    OAK,
    OCHRE,
    ORANGE,
    PORCELAIN,
    SAGE_CABINET,
    SCREEN,
    SKIN,
    TEAL_VINYL,
)
from cityloom.library._item_parts import at, columns, drum, funnel, label, lay, legs, ranks, tiers
from cityloom.library._palette import BLUE, GREEN, IRON, RED, STEEL, WHITE
from cityloom.rules import Material, Shape, flex, rel, rule


@rule("Server rack", variants=2)
def server_rack(s: Shape) -> None:
    """A black cabinet of servers with their lights on."""
    s.body("server rack", 250)
    body = s.setback(front=2 * SKIN)
    standing(body, SCREEN)
    for server in label(body, (8, 92), (5, 96)).repeat("y", 0.13, gap=0.03):
        server.fill(server.choice([STEEL, IRON]))
        label(server, (80, 92), (35, 65)).fill(GREEN_GLOW)


@rule("Printer", variants=1)
def printer(s: Shape) -> None:
    """An office copier on its paper drawers."""
    s.body("printer", 65)
    base = at(s, y=(0, 66), z=(0, 96))
    standing(base, WHITE)
    for tray in tiers(label(base, (25, 75), (20, 82)), 3, 8):
        tray.fill(IRON)
    walls(at(s, (4, 96), (66, 80), (2, 55)), IRON)
    at(s, y=(80, 94), z=(0, 86)).fill(WHITE)
    standing(at(s, (4, 96), (94, 100), (4, 76)), IRON)
    at(s, (50, 95), (82, 90), (86, 100)).draw("wedge", BLUE)


@rule("Water cooler", variants=1)
def water_cooler(s: Shape) -> None:
    """A dispenser under a blue bottle."""
    s.body("water cooler", 32)
    body = at(s, y=(0, 68)).setback(front=2 * SKIN)
    standing(body, PORCELAIN)
    recess = label(body, (18, 82), (60, 90))
    recess.fill(IRON)
    for spout in columns(label(recess, (18, 82), (60, 90)), 2, 28):
        spout.fill(RED if spout.index else BLUE)
    drum(at(s, (8, 92), (68, 100), (8, 92)), TEAL_VINYL)


def glass_fronted(s: Shape, case: Material, right: float, low: float) -> Shape:
    """A cabinet with rows of drinks in a window, which starts `low` and ends `right`, in percent. Return its body."""
    body = s.setback(front=2 * SKIN)
    standing(body, case)
    window = label(body, (7, right), (low, 92))
    window.fill(SCREEN)
    for row in tiers(label(window, (6, 94), (5, 95)), 4, 17):
        for drink in columns(row, 5, 13):
            drink.fill(drink.choice([RED, ORANGE, GREEN, WHITE]))
    return body


@rule("Vending machine", variants=1)
def vending_machine(s: Shape) -> None:
    """A red machine with snacks behind glass, a keypad and a hatch."""
    s.body("vending machine", 280)
    body = glass_fronted(s, RED, 70, 28)
    label(body, (76, 94), (50, 76)).fill(STEEL)
    label(body, (12, 66), (9, 20)).fill(IRON)


@rule("Drinks fridge", variants=1)
def drinks_fridge(s: Shape) -> None:
    """A shop's refrigerator with a glass door."""
    s.body("drinks fridge", 110)
    label(glass_fronted(s, PORCELAIN, 93, 14), (7, 93), (3, 10)).fill(IRON)


@rule("Lockers", variants=1)
def lockers(s: Shape, paint: Material = SAGE_CABINET) -> None:
    """Two tiers of narrow lockers."""
    s.body("lockers", 45)
    plinth, body = s.split("y", rel(0.05), flex())
    walls(plinth.setback(front=REACH), IRON)
    carcass(body, IRON)
    body.setback(front=REACH).top().fill(IRON)
    for column in body.repeat("x", 0.3):
        hollow(column, STEEL, 1)
        for place in tiers(column, 2, 50):
            door(place, paint, "modern", "left", 0.1, 0.85)


def framed(s: Shape, frame: Material, field: Material) -> Shape:
    """Draw a board that hangs by its back, and return the face on which things are pinned or written."""
    board = s.setback(front=2 * SKIN)
    show(board, ("front", "left", "right", "top", "bottom"), frame)
    surface = label(board, (2.5, 97.5), (4, 96))
    surface.fill(field)
    return label(surface, (6, 94), (10, 90))


@rule("Notice board", variants=2)
def notice_board(s: Shape, wood: Material = OAK) -> None:
    """A cork board with papers on it. It hangs by its back."""
    s.body("notice board", 4)
    for row in tiers(framed(s, wood, OCHRE), 2, 46):
        for place in row.repeat("x", 0.2, gap=0.05):
            place.resize(y=rel(place.uniform(0.55, 1))).fill(place.choice([WHITE, WHITE, TEAL_VINYL]))


def chalked(area: Shape) -> None:
    for line in tiers(area, 5, 4):
        line.strip("left", rel(line.uniform(0.4, 1))).fill(WHITE)


@rule("Blackboard", variants=2)
def blackboard(s: Shape, wood: Material = OAK) -> None:
    """A green board with lines of chalk. It hangs by its back."""
    s.body("blackboard", 28)
    chalked(at(framed(s, wood, GREEN), (0, 55), (25, 100)))


@rule("Menu board", variants=2)
def menu_board(s: Shape, wood: Material = OAK) -> None:
    """A slate with dishes and their prices. It hangs by its back."""
    s.body("menu board", 5)
    area = framed(s, wood, IRON)
    chalked(at(area, (0, 72)))
    for price in tiers(at(area, (86, 100)), 5, 4):
        price.fill(ORANGE)


@rule("Wall screen", variants=1)
def wall_screen(s: Shape) -> None:
    """A flat screen that shows a chart. It hangs by its back."""
    s.body("wall screen", 18)
    for bar in columns(framed(s, IRON, SCREEN), 4, 16):
        bar.resize(y=rel(0.3 + 0.2 * bar.index)).fill(TEAL_VINYL)


@rule("Tool board", variants=1)
def tool_board(s: Shape, wood: Material = OAK) -> None:
    """A board with hammers and chisels on it. It hangs by its back."""
    s.body("tool board", 12)
    for tool in framed(s, wood, LINEN).repeat("x", 0.12, gap=0.05):
        is_hammer = tool.index % 2 == 0
        at(tool, (36, 64), (10 if is_hammer else 35, 70)).fill(RED if is_hammer else BLUE)
        at(tool, (0 if is_hammer else 43, 100 if is_hammer else 57), (70, 82 if is_hammer else 100)).fill(IRON)


@rule("Workbench", variants=1)
def workbench(s: Shape, wood: Material = OAK) -> None:
    """A heavy bench with a shelf under it and a vice at its front."""
    s.body("workbench", 75)
    legs(at(s, (3, 97), (0, 91), (3, 84)), 0.08, wood)
    at(s, (4, 96), (20, 24), (5, 82)).fill(wood)
    top = at(s, y=(91, 100), z=(0, 88))
    top.fill(wood)
    at(s, (10, 24), (84, 100), (88, 96)).fill(BLUE)
    at(s, (16, 18), (72, 92), (96, 100)).fill(STEEL)
    lay(top, "tools")


@rule("Drill press", variants=1)
def drill_press(s: Shape) -> None:
    """A pillar drill with its table."""
    s.body("drill press", 65)
    standing(at(s, y=(0, 4)), IRON)
    walls(at(s, (41, 59), (4, 82), (8, 22)), STEEL)
    at(s, (14, 86), (52, 55), (22, 90)).fill(IRON)
    at(s, (24, 76), (82, 100), (0, 82)).fill(GREEN)
    funnel(at(s, (43, 57), (66, 82), (56, 68)), STEEL, 6)
    at(s, (76, 100), (86, 88), (50, 55)).fill(RED)


@rule("Pallet", variants=1)
def pallet(s: Shape) -> None:
    """A wooden pallet, loaded with cartons."""
    s.body("pallet", 250)
    for runner in columns(at(s, y=(0, 10)), 3, 10):
        walls(runner, OAK)
    at(s, y=(10, 13)).fill(OAK)
    for layer in tiers(at(s, (3, 97), (13, 100), (3, 97)), 2, 50):
        for carton in columns(layer.turn(layer.index), 2, 48):
            standing(carton, OCHRE)


@rule("Pallet rack", variants=2)
def pallet_rack(s: Shape) -> None:
    """Blue uprights and orange beams, with loads on every level."""
    s.body("pallet rack", 700)
    for end in columns(s, 2, 3):
        for post in ranks(end, 2, 8):
            standing(post, BLUE)
    for level in at(s, (3, 97), (4, 100)).repeat("y", 0.85):
        at(level, y=(0, 10)).fill(ORANGE)
        for load in at(level, (3, 97), (10, 88), (6, 94)).repeat("x", 0.9, gap=0.12):
            standing(load.resize(y=rel(load.uniform(0.55, 1))), load.choice([OCHRE, OCHRE, LINEN]))


@rule("Oil drum", variants=1)
def oil_drum(s: Shape) -> None:
    """A blue steel drum with two hoops."""
    s.body("oil drum", 190)
    drum(at(s, (3, 97), z=(3, 97)), BLUE)
    for hoop in tiers(at(s, y=(30, 70)), 2, 8):
        drum(hoop, IRON)
