"""Furniture for bedrooms and living rooms. Each piece fills its box, with its back to a wall."""

from cityloom.library._cupboards import DOOR_WIDTH, doors, drawer_in, fronted, hollow, tray_behind
from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import LINEN, OAK, OCHRE, SKIN, SLATE_CLOTH
from cityloom.library._item_parts import lay, tiers
from cityloom.library._looks import chest, upholstered
from cityloom.library._palette import BLUE, GREEN, IRON, LEAVES, RED, SOIL, STEEL, WHITE
from cityloom.library._parts import BOARD, is_flat, screen_on_foot, shelf_under, shelving
from cityloom.rules import Material, Shape, flex, lerp, rel, rule

COLOURS = (RED, GREEN, BLUE, OCHRE, WHITE)


@rule("Drawer", variants=1)
def drawer(
    s: Shape,
    wood: Material = OAK,
    look: str = "classic",
    drawer_depth: float = 0,
    drawer_front: tuple[Material, str] | None = None,
) -> None:
    """A drawer's front and its handle, in a box as deep as both. Its open box reaches `drawer_depth` behind that."""
    s.body("drawer", 0.2 + s.size.x * (11 * s.size.y + 8 * drawer_depth))
    wood, look = drawer_front or (wood, look)
    fronted(s, wood, look, 0.11, 0.016, 0.5, 0.85 if look == "modern" else 0.55)
    tray_behind(s, drawer_depth, LINEN)


def chest_of_drawers(s: Shape, wood: Material, look: str) -> Shape:
    body = chest(s, wood, look)
    hollow(body, IRON)
    return body


@rule("Nightstand", variants=1)
def nightstand(s: Shape, wood: Material = OAK, look: str = "classic") -> None:
    """A small chest of two drawers."""
    s.body("nightstand", 8)
    for row in tiers(chest_of_drawers(s, wood, look), 2, 50):
        drawer_in(row, wood, look)
    lay(s, "bedside", room=0.42)


@rule("Dresser", variants=8)
def dresser(s: Shape, wood: Material = OAK, look: str = "classic") -> None:
    """A chest with two or three rows of drawers, two to four in a row."""
    s.body("dresser", 1 + 22 * s.size.x)
    if is_flat(s):
        return
    most = 4 if s.size.x >= 1.2 else 3
    across = s.randint(2, most)
    for row in chest_of_drawers(s, wood, look).repeat("y", rel(1 / s.randint(2, 3))):
        for place in row.repeat("x", rel(1 / (across if row.index == row.count - 1 else max(2, across - 1)))):
            drawer_in(place, wood, look)
    lay(s, "ornaments")


@rule("Wardrobe", variants=1)
def wardrobe(s: Shape, wood: Material = OAK, look: str = "classic") -> None:
    """A tall cupboard. Unless it is modern, it has drawers under its doors."""
    s.body("wardrobe", 1 + 45 * s.size.x)
    low, high = chest(s, wood, look).split("y", rel(0 if look == "modern" else 0.14), flex())
    doors(high, wood, 0.25, 0.42, look)
    hollow(low, IRON)
    for place in low.repeat("x", DOOR_WIDTH):
        drawer_in(place, wood, look)


@rule("Bookcase", variants=1)
def bookcase(s: Shape, wood: Material = OAK) -> None:
    """An open case with `Books` on every shelf."""
    s.body("bookcase", 1 + 70 * s.size.x)
    for level in shelving(s, wood).repeat("y", 0.34, gap=BOARD):
        shelf_under(level, wood)
        has_gap = level.index % 2 == 1
        books, gap = level.setback(front=rel(0.08)).split("x", flex(), rel(0.35 if has_gap else 0))
        books.goal("Books")
        if has_gap:
            lay(gap.resize(y=0), "ornaments", room=0.9 * level.size.y)


@rule("Books", variants=2)
def books(s: Shape) -> None:
    """A shelf's worth of books, of many heights and colours."""
    if is_flat(s):
        return
    # Tall and short runs take turns, so only the tall ones show their covers.
    for place in s.repeat("x", 0.135):
        tall = place.index % 2 == 1
        run = place.resize(y=rel(place.uniform(0.74, 0.92) if tall else place.uniform(0.52, 0.72)))
        run.top().fill(WHITE)
        for book in run.repeat("x", rel(1 / run.randint(2, 4))):
            cover = book.choice(COLOURS, weights=(3, 3, 3, 2, 1.5))
            book.face("front").fill(cover)
            if tall and book.index == 0:
                book.face("left").fill(cover)
            if tall and book.index == book.count - 1:
                book.face("right").fill(cover)


@rule("Armchair", variants=1)
def armchair(s: Shape, wood: Material = OAK, fabric: Material = SLATE_CLOTH, look: str = "classic") -> None:
    """An easy chair that matches the `Sofa`."""
    s.body("armchair", 22, moves=True)
    upholstered(s, wood, fabric, look)


@rule("Side table", variants=1)
def side_table(s: Shape, wood: Material = OAK) -> None:
    """A small round table on a pedestal."""
    s.body("side table", 4, moves=True)
    foot, stem, top = s.split("y", rel(0.04), flex(), rel(0.05))
    foot.resize(x=rel(0.6), z=rel(0.6)).draw("cylinder", wood, segments=10)
    walls(stem.resize(x=rel(0.1), z=rel(0.1)), wood)
    top.draw("cylinder", wood, segments=10)
    lay(top, "lounge", (18, 82), (18, 82))


@rule("Television", variants=1)
def television(s: Shape, wood: Material = OAK, look: str = "classic") -> None:
    """A flat screen on a low chest."""
    s.body("television", 32)
    stand, above = s.split("y", rel(0.36), flex())
    for place in chest_of_drawers(stand, wood, look).repeat("x", 0.5):
        drawer_in(place, wood, look)
    screen_on_foot(above.resize(x=min(0.88 * s.size.x, 1.52 * above.size.y), z=rel(0.5)))


@rule("Potted plant", variants=2)
def potted_plant(s: Shape) -> None:
    """A broad-leaved plant in a pot."""
    s.body("potted plant", 9, moves=True)
    width = min(s.size.x, s.size.z, s.size.y)
    pot, above = s.resize(x=0.55 * width, z=0.55 * width).split("y", rel(0.28), flex())
    pot.draw("cylinder", s.choice([WHITE, OCHRE, IRON]), segments=10)
    pot.top().inset(0.03 * width).move(y=min(SKIN, width / 2)).draw("cylinder", SOIL, segments=10)
    stem = above.resize(x=0.03 * width, z=0.03 * width).setback(top=0.48 * width)
    standing(stem, LEAVES)
    start = 90 * s.randint(0, 3)
    for joint in stem.setback(bottom=rel(0.12)).repeat("y", rel(1 / 14)):
        # Leaves spiral up by the golden angle, and the young ones stand straighter.
        blade = joint.resize(x=0.26 * width, y=0.5 * width, z=0.006 * width)
        leaf = blade.rotate("y", start + 137.5 * joint.index, "base").rotate(
            "x", lerp(72, 22, joint.index / 13), "base"
        )
        for side in (leaf.face("front"), leaf.face("back")):
            side.draw("cylinder", LEAVES, segments=8)


@rule("Trashcan", variants=1)
def trashcan(s: Shape) -> None:
    """A steel pedal bin."""
    s.body("trashcan", 2, moves=True)
    base, can, lid = s.split("y", rel(0.06), flex(), rel(0.06))
    can.resize(x=rel(0.86), z=rel(0.86)).draw("cylinder", STEEL, segments=10)
    for band in (base, lid):
        band.resize(x=rel(0.9), z=rel(0.9)).draw("cylinder", IRON, segments=10)
    standing(base.strip("front", rel(0.15)).resize(x=rel(0.25), y=rel(0.6)), STEEL)


@rule("Picture", variants=3)
def picture(s: Shape, wood: Material = OAK) -> None:
    """An abstract of coloured blocks, mounted and framed. It hangs by its back."""
    s.body("picture", 2)
    frame = s.setback(front=2 * SKIN)
    show(frame, ("front", "left", "right", "top", "bottom"), wood)
    mount = frame.face("front").inset(0.025).move(z=SKIN)
    mount.fill(WHITE)
    for column in mount.inset(0.045).move(z=SKIN).repeat("x", s.uniform(0.12, 0.28), gap=0.012):
        for block in column.split("y", flex(column.uniform(0.3, 2)), flex(column.uniform(0.3, 2)), flex()):
            block.fill(block.choice(COLOURS))


@rule("Rug", variants=1)
def rug(s: Shape, fabric: Material = SLATE_CLOTH) -> None:
    """A rug with a pale line round its field."""
    s.body("rug", 1 + 2 * s.area)
    walls(s, fabric)
    border = min(0.12, s.size.x / 8, s.size.z / 8)
    s.top().courtyard(border).fill(fabric)
    s.top().inset(border).courtyard(border / 3).fill(WHITE)
    s.top().inset(border * 4 / 3).fill(fabric)
