"""Items for shops, cafes, canteens and restaurants. Customers stand at their fronts."""

from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import BRASS, CLEAR_GLASS, LINEN, OAK, OCHRE, ORANGE, SLATE_CLOTH
from cityloom.library._item_parts import at, columns, drum, label, lay, legs, patch, ranks, tiers
from cityloom.library._palette import BLUE, GREEN, IRON, LEAVES, RED, STEEL, WHITE
from cityloom.rules import Material, Shape, rel, rule


@rule("Cafe table", variants=1)
def cafe_table(s: Shape, wood: Material = OAK) -> None:
    """A round table on an iron foot."""
    s.body("cafe table", 14, moves=True)
    at(s, (20, 80), (0, 8), (20, 80)).draw("cone", IRON, segments=8)
    walls(at(s, (46, 54), (2, 96), (46, 54)), IRON)
    drum(at(s, y=(96, 100)), wood, 12)
    lay(s, "table", (17, 83), (17, 83))


@rule("Booth seat", variants=1)
def booth_seat(s: Shape, wood: Material = OAK, fabric: Material = SLATE_CLOTH) -> None:
    """A padded bench with a high back."""
    s.body("booth seat", 38)
    standing(at(s, z=(0, 8)), wood)
    walls(at(s, y=(0, 32), z=(8, 88)), wood)
    at(s, y=(32, 43), z=(8, 100)).fill(fabric)
    for pad in at(s, y=(43, 96), z=(8, 24)).repeat("x", 0.4, gap=0.015):
        show(pad, ("front", "left", "right", "top"), fabric)


@rule("Bar counter", variants=1)
def bar_counter(s: Shape, wood: Material = OAK) -> None:
    """A high, panelled counter with a brass footrail."""
    s.body("bar counter", 110)
    body = at(s, (1, 99), (0, 95), (4, 76))
    walls(body, wood)
    for panel in label(body, (4, 96), (26, 90)).repeat("x", 0.45, gap=0.08):
        panel.fill(GREEN)
    at(s, (2, 98), (16, 19), (76, 92)).fill(BRASS)
    at(s, y=(95, 100)).fill(wood)
    lay(s, "bar", z=(25, 90))


@rule("Display case", variants=1)
def display_case(s: Shape, wood: Material = OAK) -> None:
    """A counter with cakes under glass."""
    s.body("display case", 90)
    standing(at(s, y=(0, 64)), wood)
    standing(at(s, (1, 99), (64, 100), (2, 98)), CLEAR_GLASS)
    for cake in at(s, (8, 92), (64, 75), (30, 72)).repeat("x", 0.24, gap=0.08):
        drum(cake, cake.choice([LINEN, RED, OCHRE]), 6)


@rule("Produce stand", variants=2)
def produce_stand(s: Shape, wood: Material = OAK) -> None:
    """Sloping crates of fruit and vegetables."""
    s.body("produce stand", 70)
    legs(at(s, y=(0, 55)), 0.05, wood)
    at(s, y=(55, 70)).fill(wood)
    for crate in at(s, (2, 98), (70, 100), (3, 97)).repeat("x", 0.36, gap=0.03):
        crate.setback(top=rel(0.25)).draw("wedge", wood)
        colour = crate.choice([RED, ORANGE, LEAVES])
        for heap in ranks(crate, 2, 48):
            at(heap, y=(30 - 30 * heap.index, 100 - 35 * heap.index)).draw("sphere", colour, segments=5)


@rule("Serving counter", variants=1)
def serving_counter(s: Shape) -> None:
    """A steel counter with pans of food under a glass shelf, and a slide for trays."""
    s.body("serving counter", 120)
    body = at(s, y=(0, 68), z=(0, 72))
    standing(body, STEEL)
    at(s, y=(62, 65), z=(72, 100)).fill(STEEL)
    for pan in patch(body, (6, 94), (18, 84)).repeat("x", 0.32, gap=0.06):
        pan.fill((ORANGE, LEAVES, LINEN, RED)[pan.index % 4])
    for post in columns(at(s, y=(68, 98), z=(36, 42)), 2, 2):
        walls(post, STEEL)
    at(s, y=(98, 100), z=(20, 66)).fill(CLEAR_GLASS)


def trolley(s: Shape, shelves: int, finish: Material) -> None:
    """Shelves between four posts, on castors."""
    legs(at(s, y=(0, 6)), 0.05, IRON)
    legs(at(s, (1, 99), (6, 99), (1, 99)), 0.025, STEEL)
    for shelf in tiers(at(s, y=(14, 100)), shelves, 3):
        shelf.fill(finish)


@rule("Tray trolley", variants=1)
def tray_trolley(s: Shape) -> None:
    """A tall rack of trays on castors."""
    s.body("tray trolley", 28, moves=True)
    trolley(s, 6, ORANGE)


@rule("Medical trolley", variants=1)
def medical_trolley(s: Shape) -> None:
    """Three steel shelves on castors."""
    s.body("medical trolley", 15, moves=True)
    trolley(s, 3, STEEL)
    lay(s, "care")


@rule("Housekeeping cart", variants=1)
def housekeeping_cart(s: Shape) -> None:
    """A trolley of towels, with a laundry bag at its end."""
    s.body("housekeeping cart", 38, moves=True)
    cart = at(s, (0, 68))
    trolley(cart, 3, IRON)
    for pile in tiers(at(cart, (10, 90), (16.6, 82), (10, 90)), 2, 36.2):
        standing(pile, WHITE)
    at(s, (68, 100), (20, 96), (6, 94)).fill(BLUE)
    lay(cart, "laundry")
