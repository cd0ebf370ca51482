"""Furniture. Each piece fills the box that it is given and faces its front; on a flat shape it has a usual height."""

from cityloom.library._faces import show, standing, walls
from cityloom.library._item_parts import at, columns, cutout, lay, legs, tiers
from cityloom.library._looks import by_look, table_of, upholstered
from cityloom.library._palette import BLUE, FABRIC, GREEN, IRON, RED, WHITE, WOOD
from cityloom.rules import Material, Shape, flex, rel, rule


def solid(s: Shape, usual_height: float) -> Shape:
    return s if s.size.y > 0 else s.extrude(usual_height)


@rule("Chair", variants=1)
def chair(s: Shape, wood: Material = WOOD, look: str = "classic") -> None:
    """A wooden chair: with a shell on thin steel legs, with a slatted back, or with a ladder back."""
    s.body("chair", 4.5, moves=True)
    below, seat, above = solid(s, 0.9).split("y", rel(0.46), rel(0.05), flex())
    legs(below, by_look(look, 0.02, 0.04, 0.055), IRON if look == "modern" else wood)
    seat.fill(wood)
    back = above.strip("back", rel(0.08))
    if look == "modern":
        cutout(back, ((0.15, 0), (0.85, 0), (1, 0.8), (0.85, 1), (0.15, 1), (0, 0.8)), wood)
    elif look == "rustic":
        for post in columns(back, 2, 12):
            standing(post, wood)
        for rung in tiers(at(back, (12, 88), (25, 92), (20, 80)), 2, 32):
            show(rung, ("front", "back", "top"), wood)
    else:
        slats, rail = back.split("y", flex(), rel(0.25))
        rail.fill(wood)
        for slat in columns(slats, 4, 10):
            walls(slat, wood)


@rule("Table", variants=1)
def table(s: Shape, wood: Material = WOOD, look: str = "classic") -> None:
    """A wooden table: on thin steel legs, on four legs with an apron, or on trestles."""
    s.body("table", 1 + 18 * s.area, moves=True)
    lay(table_of(solid(s, 0.75), wood, look, 5), "table")


@rule("Sofa", variants=1)
def sofa(s: Shape, wood: Material = WOOD, fabric: Material = FABRIC, look: str = "classic") -> None:
    """A sofa with as many seats as fit: square on steel legs, with rolled arms, or in a wooden frame."""
    s.body("sofa", 1 + 22 * s.size.x)
    upholstered(solid(s, 0.8), wood, fabric, look)


@rule("Bed", variants=1)
def bed(
    s: Shape, wood: Material = WOOD, fabric: Material = FABRIC, look: str = "classic", is_head_right: bool = False
) -> None:
    """A made bed, as tall as its headboard. That is at the back, or in a wide box on the left or the right."""
    s.body("bed", 1 + 20 * s.area)
    is_sideways = s.size.x > 1.5 * s.size.z
    whole = solid(s, 0.95).turn((3 if is_head_right else 1) if is_sideways else 0)
    headboard, rest, footboard = whole.split("z", rel(0.03), flex(), rel(0 if look == "modern" else 0.025))
    feet, frame, mattress, bedding = rest.split("y", rel(0.15), rel(0.18), rel(0.22), rel(0.1))
    if look == "modern":
        standing(headboard, fabric)
        walls(feet.resize(x=rel(0.8), z=rel(0.85)), IRON)
    elif look == "rustic":
        for end in (headboard, footboard.resize(y=rel(0.7))):
            left, between, right = end.split("x", rel(0.06), flex(), rel(0.06))
            standing(left, wood)
            standing(right, wood)
            for plank in tiers(at(between, y=(25, 92), z=(20, 80)), 3, 26):
                show(plank, ("front", "back", "top"), wood)
    else:
        cutout(headboard, ((0, 0), (1, 0), (1, 0.8), (0.7, 1), (0.3, 1), (0, 0.8)), wood)
        standing(footboard.resize(y=rel(0.6)), wood)
    show(frame, ("front", "left", "right", "top", "bottom"), fabric if look == "modern" else wood)
    sheet, blanket = mattress.resize(x=rel(0.96)).setback(front=rel(0.015)).split("z", rel(0.3), flex())
    show(sheet, ("left", "right", "top"), WHITE)
    show(blanket, ("front", "left", "right", "top"), s.choice([BLUE, GREEN, RED, fabric], weights=[1, 1, 1, 3]))
    for pillow in bedding.resize(x=rel(0.9)).strip("back", rel(0.24)).repeat("x", 0.7):
        standing(pillow.resize(x=rel(0.88), z=rel(0.8)), WHITE)


@rule("Bench", variants=1)
def bench(s: Shape, wood: Material = WOOD) -> None:
    """A plain wooden bench."""
    s.body("bench", 1 + 9 * s.size.x, moves=True)
    below, seat = solid(s, 0.45).split("y", flex(), rel(0.12))
    legs(below.resize(x=rel(0.9)), 0.06, wood)
    seat.fill(wood)
