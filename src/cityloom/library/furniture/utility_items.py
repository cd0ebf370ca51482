"""Items for laundries, pantries and stores. Each fills its box and faces its front."""

from cityloom.library._cupboards import REACH
from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import LINEN, OAK, OCHRE, ORANGE, PORCELAIN, SCREEN, SLATE_CLOTH, TEAL_VINYL
from cityloom.library._item_parts import ALL, at, columns, cutout, drum, label, lay, on_edge, patch, ranks
from cityloom.library._palette import BLUE, GREEN, IRON, RED, STEEL, WHITE
from cityloom.library._parts import BOARD, is_flat, shelf_under, shelving
from cityloom.rules import Material, Shape, flex, hinge, rel, rule


def laundry_machine(s: Shape, has_window: bool) -> None:
    if is_flat(s):
        return
    body = s.setback(front=min(REACH, s.size.z / 2))
    show(body, ("left", "right", "back", "top"), PORCELAIN)
    left, middle, right = body.face("front").split("x", rel(0.21), flex(), rel(0.21))
    below, hatch, above = middle.split("y", rel(0.27), rel(0.41), flex())
    mouth = hatch.ellipse(8)
    for part in (left, right, below, above, mouth.outside()):
        part.fill(PORCELAIN)
    bottom = mouth.move(z=-0.7 * body.size.z)
    bottom.fill(STEEL)
    for side in bottom.extrude(0.7 * body.size.z).sides():
        side.turn(2).fill(STEEL)
    leaf = at(s, (14, 86), (22, 73)).strip("front", min(REACH, s.size.z / 2))
    leaf.goal("_Porthole" if has_window else "_Dryer door", joint=hinge("left", 0, 90))
    label(body, (8, 50), (85, 94)).fill(IRON)
    drum(label(body, (72, 86), (85, 95)), STEEL, 6)
    lay(body, "laundry")


def round_door(s: Shape, rim: Material, middle: Material) -> None:
    s.body("appliance door", 2)
    ring = at(s, z=(5, 80))
    drum(on_edge(ring), rim)
    drum(label(ring, (13, 87), (13, 87)), middle)


@rule("_Porthole", variants=1)
def porthole(s: Shape) -> None:
    round_door(s, STEEL, SCREEN)


@rule("_Dryer door", variants=1)
def dryer_door(s: Shape) -> None:
    round_door(s, IRON, STEEL)


@rule("Washing machine", variants=1)
def washing_machine(s: Shape) -> None:
    """A front loader with a round window."""
    s.body("washing machine", 68)
    laundry_machine(s, True)


@rule("Dryer", variants=1)
def dryer(s: Shape) -> None:
    """A tumble dryer, whose door has no window."""
    s.body("dryer", 38)
    laundry_machine(s, False)


@rule("Ironing board", variants=1)
def ironing_board(s: Shape, fabric: Material = SLATE_CLOTH) -> None:
    """A pointed board on crossed legs, with an iron."""
    s.body("ironing board", 6)
    if is_flat(s):
        return
    at(s, y=(85, 88)).outline(((0, 0), (0.7, 0), (1, 0.4), (1, 0.6), (0.7, 1), (0, 1))).fill(fabric)
    for leg in ranks(at(s, (10, 75), (0, 85), (25, 75)), 2, 40):
        cutout(leg.turn(2 * leg.index), ((0, 0), (0.05, 0), (1, 1), (0.95, 1)), STEEL)
    at(s, (6, 24), (88, 100), (35, 65)).turn(1).draw("wedge", WHITE)


@rule("Laundry basket", variants=1)
def laundry_basket(s: Shape) -> None:
    """A wicker basket, heaped with washing."""
    s.body("laundry basket", 4, moves=True)
    drum(at(s, (5, 95), (0, 74), (5, 95)), OCHRE)
    drum(at(s, y=(74, 80)), OAK)
    at(s, (10, 90), (60, 100), (10, 90)).draw("sphere", WHITE, segments=6)


@rule("Water heater", variants=1)
def water_heater(s: Shape) -> None:
    """A round tank with two pipes and a dial."""
    s.body("water heater", 160)
    drum(at(s, y=(0, 84), z=(0, 96)), PORCELAIN)
    for pipe in columns(at(s, (28, 72), (84, 100), (42, 50)), 2, 18):
        standing(pipe, RED if pipe.index else BLUE)
    at(s, (38, 62), (20, 30), (84, 100)).fill(IRON)


def stocked(s: Shape, frame: Material, pitch: float, width: float, colours: tuple[Material, ...], tall: float) -> None:
    """Open shelving with rows of packs, which are `width` wide and up to `tall` of their shelf's height."""
    for level in shelving(s, frame).repeat("y", pitch, gap=BOARD):
        shelf_under(level, frame)
        for place in at(level, (3, 97), z=(0, 90)).repeat("x", width, gap=0.2 * width):
            pack = place.resize(y=rel(tall * place.uniform(0.65, 1)))
            show(pack, ("front", "left", "right", "top"), place.choice(colours))


@rule("Linen shelf", variants=2)
def linen_shelf(s: Shape, wood: Material = OAK) -> None:
    """Shelves of folded sheets and towels."""
    s.body("linen shelf", 45)
    stocked(s, wood, 0.42, 0.34, (WHITE, WHITE, LINEN, TEAL_VINYL), 0.65)


@rule("Pantry shelf", variants=1)
def pantry_shelf(s: Shape, wood: Material = OAK) -> None:
    """Shelves of tins and packets."""
    s.body("pantry shelf", 50)
    stocked(s, wood, 0.42, 0.16, (RED, GREEN, ORANGE, LINEN), 0.6)


@rule("Archive shelf", variants=2)
def archive_shelf(s: Shape) -> None:
    """Steel shelves of box files."""
    s.body("archive shelf", 120)
    stocked(s, STEEL, 0.42, 0.2, (OCHRE, OCHRE, BLUE, IRON), 0.92)


@rule("Medicine shelf", variants=2)
def medicine_shelf(s: Shape) -> None:
    """White shelves of small packs."""
    s.body("medicine shelf", 45)
    stocked(s, WHITE, 0.34, 0.2, (PORCELAIN, TEAL_VINYL, GREEN, BLUE), 0.5)


@rule("Cartons", variants=1)
def cartons(s: Shape) -> None:
    """A pile of three taped cardboard boxes."""
    s.body("cartons", 18, moves=True)
    for low in columns(at(s, y=(0, 55)), 2, 48):
        standing(low, OCHRE)
    high = at(s, (18, 74), (55, 99), (8, 88))
    standing(high, OCHRE)
    patch(high, (42, 58), ALL).fill(LINEN)
    label(high, (42, 58), (55, 100)).fill(LINEN)


@rule("Bicycle", variants=3)
def bicycle(s: Shape) -> None:
    """A bicycle, seen from its side."""
    s.body("bicycle", 14)
    if is_flat(s):
        return
    for disc in columns(at(s, y=(0, 66), z=(48.2, 51.8)), 2, 39):
        show(on_edge(disc).ellipse(8).courtyard(0.045), ("top", "bottom"), IRON)
    frame, paint = at(s, (19, 81), (28, 92), (47.5, 52.5)), s.choice([RED, BLUE, GREEN])
    tubes = on_edge(frame).outline(((0, 0.94), (0.26, 0.26), (0.88, 0.2), (0.42, 1)))
    show(tubes.courtyard(0.035), ("top", "bottom"), paint)
    cutout(at(frame, z=(15, 85)), ((0.39, 0.02), (0.42, 0.02), (0.28, 0.72), (0.25, 0.72)), paint)
    cutout(at(frame, z=(-15, 115)), ((0.97, 0.06), (1, 0.06), (0.85, 1), (0.82, 1)), STEEL)
    walls(at(s, (35, 37), (72, 88), (46.5, 53.5)), STEEL)
    at(s, (28, 43), (88, 92), (38, 62)).fill(IRON)
    at(s, (69, 72), (92, 96)).fill(IRON)


@rule("Bike rack", variants=1)
def bike_rack(s: Shape) -> None:
    """A row of steel hoops on two rails."""
    s.body("bike rack", 28)
    for rail in ranks(at(s, y=(0, 4)), 2, 8):
        standing(rail, STEEL)
    for hoop in at(s, y=(4, 100)).repeat("x", 0.04, gap=0.55):
        for post in ranks(at(hoop, y=(0, 94)), 2, 8):
            walls(post, STEEL)
        at(hoop, y=(94, 100)).fill(STEEL)
