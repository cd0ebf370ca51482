"""Items for living rooms and halls. Each fills its box and faces its front."""

from cityloom.library._cupboards import doors
from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import BRASS, LINEN, OAK, OCHRE, ORANGE, SCREEN, SKIN, SLATE_CLOTH, WARM_GLOW
from cityloom.library._item_parts import at, columns, cutout, drum, label, lay, legs, patch, tiers, wheel
from cityloom.library._looks import by_look, chest, table_of
from cityloom.library._palette import BLUE, GREEN, IRON, RED, STEEL, WHITE
from cityloom.rules import Material, Shape, flex, rel, rule


@rule("Coffee table", variants=1)
def coffee_table(s: Shape, wood: Material = OAK, look: str = "classic") -> None:
    """A low table that matches the `Table`."""
    s.body("coffee table", 1 + 16 * s.area, moves=True)
    lay(table_of(s, wood, look, 8), "lounge")


@rule("Console table", variants=1)
def console_table(s: Shape, wood: Material = OAK, look: str = "classic") -> None:
    """A narrow table to stand against a wall."""
    s.body("console table", 10, moves=True)
    lay(table_of(s, wood, look, 4), "ornaments")


@rule("Sideboard", variants=1)
def sideboard(s: Shape, wood: Material = OAK, look: str = "classic") -> None:
    """A long, low cupboard."""
    s.body("sideboard", 1 + 24 * s.size.x)
    doors(chest(s, wood, look), wood, 0.11, 0.8, look)
    lay(s, "ornaments")


@rule("Ottoman", variants=1)
def ottoman(s: Shape, wood: Material = OAK, fabric: Material = SLATE_CLOTH) -> None:
    """A round, padded footstool."""
    s.body("ottoman", 6, moves=True)
    legs(at(s, (22, 78), (0, 25), (22, 78)), 0.04, wood)
    drum(at(s, y=(25, 100)), fabric)


def lamp_of(s: Shape, look: str, shade_percent: float) -> None:
    """A lamp with a globe, with a cone on brass, or with a drum on a wooden post."""
    stand, shade = s.split("y", flex(), rel(shade_percent / 100))
    finish = IRON if look == "modern" else OAK if look == "rustic" else BRASS
    at(stand, (15, 85), (0, 4 if look == "modern" else 12), (15, 85)).draw("cone", finish, segments=6)
    walls(
        stand.resize(x=rel(by_look(look, 0.06, 0.08, 0.2)), y=rel(1.01), z=rel(by_look(look, 0.06, 0.08, 0.2))), finish
    )
    if look == "modern":
        shade.draw("sphere", WARM_GLOW, segments=6)
    elif look == "rustic":
        drum(shade, LINEN, 6)
    else:
        shade.draw("cone", LINEN, segments=8)


@rule("Floor lamp", variants=1)
def floor_lamp(s: Shape, look: str = "classic") -> None:
    """A lamp on a tall stem."""
    s.body("floor lamp", 5, moves=True)
    lamp_of(s, look, 21)


@rule("Table lamp", variants=1, drawn_at=(0.22, 0.38, 0.22))
def table_lamp(s: Shape, look: str = "classic") -> None:
    """A small lamp that matches the `Floor lamp`."""
    s.body("table lamp", 1.3, moves=True)
    lamp_of(s, look, 50)


@rule("Fireplace", variants=1)
def fireplace(s: Shape, wood: Material = OAK) -> None:
    """A fire in a white surround, under a mantelpiece."""
    s.body("fireplace", 120)
    standing(at(s, y=(0, 5)), IRON)
    for jamb in columns(at(s, (4, 96), (5, 68), (0, 65)), 2, 20):
        walls(jamb, WHITE)
    at(s, (4, 96), (68, 95), (0, 65)).fill(WHITE)
    at(s, (22, 78), (5, 68), (0, 10)).face("front").fill(IRON)
    for flame in columns(at(s, (33, 67), (5, 42), (20, 55)), 3, 36):
        flame.resize(y=rel(1 if flame.index == 1 else 0.65)).draw("cone", ORANGE, segments=4)
    mantel = at(s, y=(95, 100), z=(0, 78))
    mantel.fill(wood)
    lay(mantel, "ornaments")


@rule("Piano", variants=1)
def piano(s: Shape) -> None:
    """An upright piano with its lid open."""
    s.body("piano", 210)
    case = at(s, z=(0, 55))
    standing(case, SCREEN)
    bed = at(s, y=(50, 58), z=(55, 100))
    bed.fill(SCREEN)
    for leg in columns(at(s, y=(0, 50), z=(86, 98)), 2, 5):
        walls(leg, SCREEN)
    keys = patch(bed, (4, 96), (20, 96))
    keys.fill(WHITE)
    for sharp in columns(patch(keys, (2, 98), (0, 60)), 20, 2.4):
        if sharp.index % 7 != 2 and sharp.index % 7 != 6:
            sharp.fill(SCREEN)
    label(case, (36, 64), (66, 88)).fill(WHITE)
    lay(case, "ornaments")


@rule("Wall shelf", variants=1)
def wall_shelf(s: Shape, wood: Material = OAK) -> None:
    """A board on two brackets. It hangs by its back."""
    s.body("wall shelf", 2.5)
    at(s, y=(84, 100)).fill(wood)
    for bracket in columns(at(s, (12, 88), (0, 84), (0, 80)), 2, 4):
        bracket.rotate("z", 180).draw("wedge", IRON)
    lay(s, "ornaments")


@rule("Wall clock", variants=1)
def wall_clock(s: Shape) -> None:
    """A round clock. It hangs by its back."""
    s.body("wall clock", 0.7)
    case = s.setback(front=2 * SKIN)
    wheel(case.turn(1), IRON, 12)
    drum(label(case, (7, 93), (7, 93)), WHITE, 12)
    dial = s.setback(front=SKIN)
    label(dial, (48, 52), (52, 86)).fill(IRON)
    label(dial, (48, 74), (47, 52)).fill(IRON)


@rule("Radiator", variants=1)
def radiator(s: Shape) -> None:
    """A ribbed radiator on two pipes."""
    s.body("radiator", 22)
    for pipe in columns(at(s, (4, 96), (0, 18), (35, 65)), 2, 3):
        walls(pipe, STEEL)
    body = at(s, y=(18, 100)).setback(front=SKIN)
    body.fill(WHITE)
    for groove in label(body, (5, 95), (8, 92)).repeat("x", 0.015, gap=0.06):
        groove.fill(STEEL)


#: A coat or a shirt on a hanger.
GARMENT = ((0.08, 0), (0.92, 0), (1, 0.86), (0.5, 1), (0, 0.86))


@rule("Coat stand", variants=1)
def coat_stand(s: Shape, wood: Material = OAK, fabric: Material = SLATE_CLOTH) -> None:
    """A post with pegs, and a coat on one."""
    s.body("coat stand", 6, moves=True)
    at(s, (8, 92), (0, 6), (8, 92)).draw("cone", wood, segments=6)
    standing(at(s, (45, 55), (2, 100), (45, 55)), wood)
    at(s, y=(92, 94), z=(47, 53)).fill(wood)
    at(s, (47, 53), (86, 88)).fill(wood)
    cutout(at(s, (10, 90), (36, 87), (70, 94)), GARMENT, fabric)


@rule("Coat hooks", variants=1)
def coat_hooks(s: Shape, wood: Material = OAK) -> None:
    """A board with coats on its hooks. It hangs by its back."""
    s.body("coat hooks", 4)
    at(s, y=(90, 100), z=(0, 20)).fill(wood)
    for place in at(s, y=(0, 96), z=(20, 100)).repeat("x", 0.33):
        cutout(at(place, (4, 96), (25 * (place.index % 2), 100)), GARMENT, place.choice([RED, BLUE, GREEN, OCHRE]))


@rule("Clothes rail", variants=1)
def clothes_rail(s: Shape) -> None:
    """A steel rail full of clothes."""
    s.body("clothes rail", 18)
    for end in columns(s, 2, 3):
        standing(at(end, y=(0, 3)), STEEL)
        standing(at(end, y=(3, 100), z=(47, 53)), STEEL)
    at(s, (3, 97), (96, 98), (48, 52)).fill(STEEL)
    for place in at(s, (7, 93), (30, 97), (4, 96)).repeat("x", 0.09, gap=0.07):
        garment = place.setback(bottom=rel(place.uniform(0, 0.35))).turn(1)
        cutout(garment, GARMENT, place.choice([RED, BLUE, GREEN, OCHRE, WHITE]))


@rule("Shoe rack", variants=1)
def shoe_rack(s: Shape, wood: Material = OAK) -> None:
    """Two boards with pairs of shoes on them."""
    s.body("shoe rack", 7)
    for end in columns(s, 2, 3):
        standing(end, wood)
    for level in tiers(at(s, (3, 97), (10, 100)), 2, 46):
        show(at(level, y=(0, 12)), ("front", "back", "top"), wood)
        for pair in at(level, (4, 96), (12, 65), (8, 92)).repeat("x", 0.19, gap=0.06):
            leather = pair.choice([IRON, RED, WHITE, BLUE])
            for shoe in columns(pair, 2, 44):
                shoe.draw("wedge", leather)


@rule("Mailboxes", variants=1)
def mailboxes(s: Shape) -> None:
    """A bank of letter boxes. It hangs by its back."""
    s.body("mailboxes", 25)
    body = s.setback(front=2 * SKIN)
    body.fill(IRON)
    for row in label(body, (2, 98), (3, 97)).repeat("y", 0.22, gap=0.012):
        for door in row.repeat("x", 0.3, gap=0.012):
            door.fill(STEEL)
            label(door, (15, 85), (68, 80)).fill(IRON)
