"""Items for children's rooms, guest rooms and balconies. Each fills its box and faces its front."""

from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import OAK, OCHRE, ORANGE, SKIN, SLATE_CLOTH
from cityloom.library._item_parts import ALL, at, bars, columns, cutout, drum, label, lay, legs, patch, ranks, tiers
from cityloom.library._palette import BLUE, IRON, LEAVES, RED, SOIL, WHITE
from cityloom.library._parts import is_flat
from cityloom.rules import Material, Shape, rel, rule


@rule("Bunk bed", variants=1)
def bunk_bed(s: Shape, wood: Material = OAK, fabric: Material = SLATE_CLOTH) -> None:
    """Two beds with their heads at the left, and a ladder at the front."""
    s.body("bunk bed", 75)
    for end in columns(s, 2, 3):
        for post in ranks(end, 2, 6):
            standing(post, wood)
    for berth in tiers(at(s, (1, 99), (12, 88), (3, 95)), 2, 26):
        at(berth, y=(0, 40)).fill(wood)
        standing(at(berth, (3, 97), (40, 75), (4, 96)), fabric)
        standing(at(berth, (5, 22), (75, 100), (18, 82)), WHITE)
    for guard in ranks(at(s, (3, 70), (92, 97), (1, 99)), 2, 3):
        guard.fill(wood)
    ladder = at(s, (70, 92), (0, 98), (95, 99))
    for rail in columns(ladder, 2, 10):
        standing(rail, wood)
    for rung in tiers(at(ladder, (10, 90), (24, 66)), 3, 6):
        show(rung, ("front", "back", "top"), wood)


@rule("Crib", variants=1)
def crib(s: Shape, wood: Material = OAK) -> None:
    """A baby's bed with barred sides."""
    s.body("crib", 20)
    for end in columns(s, 2, 3):
        standing(end, wood)
    inside = at(s, (3, 97), (25, 96), (1, 99))
    at(inside, y=(0, 20), z=(4, 96)).fill(WHITE)
    for side in ranks(inside, 2, 3):
        at(side, y=(94, 100)).fill(wood)
        bars(at(side, y=(0, 94), z=(0, 50)), 0.11, wood)


@rule("Toy box", variants=1)
def toy_box(s: Shape) -> None:
    """A painted chest, with toys on its lid."""
    s.body("toy box", 8, moves=True)
    body = at(s, (3, 97), (0, 88), (3, 95))
    walls(body, BLUE)
    at(s, y=(88, 100)).fill(RED)
    for spot in columns(label(body, (12, 88), (28, 72)), 3, 26):
        drum(spot, OCHRE, 3 + spot.index * 2)
    lay(s, "toys")


@rule("Play tent", variants=1)
def play_tent(s: Shape) -> None:
    """A child's ridge tent with a dark opening."""
    s.body("play tent", 2)
    if is_flat(s):
        return
    cloth = s.setback(front=SKIN)
    cutout(cloth, ((0, 0), (1, 0), (0.5, 1)), ORANGE)
    label(cloth, (26, 74), (0, 68)).outline(((0, 0), (1, 0), (0.5, 1))).fill(IRON)


@rule("Dollhouse", variants=1)
def dollhouse(s: Shape) -> None:
    """A toy house with a red roof."""
    s.body("dollhouse", 4, moves=True)
    body = at(s, (6, 94), (0, 66), (6, 94))
    walls(body, WHITE)
    cutout(at(s, y=(66, 100)), ((0, 0), (1, 0), (0.5, 1)), RED)
    for row in tiers(label(body, (10, 90), (18, 88)), 2, 36):
        for window in columns(row, 2, 24):
            window.fill(BLUE)
    label(body, (41, 59), (0, 42)).fill(RED)


@rule("Luggage rack", variants=1)
def luggage_rack(s: Shape, wood: Material = OAK) -> None:
    """A low stand with a suitcase on it."""
    s.body("luggage rack", 14, moves=True)
    legs(at(s, y=(0, 60)), 0.035, wood)
    at(s, y=(60, 66)).fill(wood)
    case = at(s, (6, 94), (66, 99), (4, 90))
    standing(case, RED)
    at(s, (38, 62), (80, 85), (90, 97)).fill(IRON)
    for strap in columns(patch(case, (18, 82), ALL), 2, 10):
        strap.fill(IRON)


@rule("Planter", variants=2)
def planter(s: Shape, wood: Material = OAK) -> None:
    """A trough of flowering plants."""
    s.body("planter", 30, moves=True)
    trough = at(s, y=(0, 55))
    walls(trough, wood)
    trough.top().fill(SOIL)
    for bush in at(s, y=(35, 94)).repeat("x", 0.3):
        bush.draw("sphere", LEAVES, segments=6)
        petals = bush.choice([RED, ORANGE, WHITE])
        for bloom in columns(at(bush, (12, 88), (72, 104), (36, 80)), 2, 44):
            bloom.draw("sphere", petals, segments=4)


@rule("Deck chair", variants=1)
def deck_chair(s: Shape, wood: Material = OAK, fabric: Material = SLATE_CLOTH) -> None:
    """A reclining chair of canvas on a wooden frame."""
    s.body("deck chair", 5)
    for side in columns(s, 2, 6):
        cutout(side.turn(1), ((0, 0), (0.07, 0), (1, 0.94), (1, 1), (0.95, 1), (0, 0.04)), wood)
        cutout(side.resize(x=rel(0.6)).turn(1), ((0.9, 0), (1, 0), (0.02, 0.42), (0, 0.36)), wood)
    sling = ((0, 0.38), (0.4, 0.24), (0.98, 0.95), (0.96, 0.98), (0.39, 0.28), (0, 0.42))
    cutout(at(s, (6, 94)).turn(1), sling, fabric)
