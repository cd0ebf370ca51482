"""Furniture. Each piece fills the box that it is given and faces its front; on a flat shape it has a usual height."""

from cityloom.library._faces import show, standing, walls
from cityloom.library._palette import BLUE, FABRIC, GREEN, RED, WHITE, WOOD
from cityloom.rules import Material, Shape, flex, rel, rule


def solid(s: Shape, usual_height: float) -> Shape:
    return s if s.size.y > 0 else s.extrude(usual_height)


def legs(space: Shape, thickness: float, wood: Material) -> None:
    """A leg in each corner of the space under something."""
    thickness = min(thickness, space.size.x / 4, space.size.z / 4)
    for row in space.repeat("z", thickness, gap=space.size.z - 2 * thickness):
        for leg in row.repeat("x", thickness, gap=space.size.x - 2 * thickness):
            walls(leg, wood)


@rule("Chair", variants=1)
def chair(s: Shape, wood: Material = WOOD) -> None:
    """A wooden chair with a slatted back."""
    below, seat, above = solid(s, 0.9).split("y", rel(0.46), rel(0.05), flex())
    legs(below, 0.04, wood)
    seat.fill(wood)
    slats, rail = above.strip("back", rel(0.08)).split("y", flex(), rel(0.25))
    rail.fill(wood)
    for slat in slats.repeat("x", rel(0.1), gap=0.2 * slats.size.x):
        walls(slat, wood)


@rule("Table", variants=1)
def table(s: Shape, wood: Material = WOOD) -> None:
    """A wooden table on four legs."""
    below, top = solid(s, 0.75).split("y", flex(), rel(0.05))
    frame, apron = below.resize(x=rel(0.92), z=rel(0.9)).split("y", flex(), rel(0.1))
    legs(frame, 0.06, wood)
    show(apron, ("front", "right", "back", "left", "bottom"), wood)
    top.fill(wood)


@rule("Sofa", variants=1)
def sofa(s: Shape, wood: Material = WOOD, fabric: Material = FABRIC) -> None:
    """An upholstered sofa with as many cushions as fit. A narrow one is an armchair."""
    feet, base, upper = solid(s, 0.8).split("y", rel(0.1), rel(0.28), flex())
    legs(feet.resize(x=rel(0.95), z=rel(0.9)), 0.06, wood)
    base.fill(fabric)
    back, front = upper.split("z", rel(0.22), flex())
    standing(back, fabric)
    arm = min(0.16, front.size.x / 6)
    left, seats, right = front.split("x", arm, flex(), arm)
    for side in (left, right):
        show(side.resize(y=rel(0.6)), ("front", "left", "right", "top"), fabric)
    for cushion in seats.resize(y=rel(0.28)).repeat("x", 0.65):
        show(cushion.resize(x=rel(0.97)), ("front", "left", "right", "top"), fabric)


@rule("Bed", variants=4)
def bed(s: Shape, wood: Material = WOOD, fabric: Material = FABRIC) -> None:
    """A made bed, as tall as its headboard. That is at the back, or in a wide box on the left."""
    is_sideways = s.size.x > 1.5 * s.size.z
    headboard, rest = solid(s, 0.95).turn(1 if is_sideways else 0).split("z", rel(0.03), flex())
    standing(headboard, wood)
    feet, frame, mattress, bedding = rest.split("y", rel(0.15), rel(0.18), rel(0.22), rel(0.1))
    legs(feet, 0.06, wood)
    show(frame, ("front", "left", "right", "top", "bottom"), wood)
    sheet, blanket = mattress.resize(x=rel(0.96)).setback(front=rel(0.015)).split("z", rel(0.3), flex())
    show(sheet, ("left", "right", "top"), WHITE)
    show(blanket, ("front", "left", "right", "top"), s.choice([BLUE, GREEN, RED, fabric]))
    for pillow in bedding.resize(x=rel(0.9)).strip("back", rel(0.24)).repeat("x", 0.7):
        standing(pillow.resize(x=rel(0.88), z=rel(0.8)), WHITE)


@rule("Bench", variants=1)
def bench(s: Shape, wood: Material = WOOD) -> None:
    """A plain wooden bench."""
    below, seat = solid(s, 0.45).split("y", flex(), rel(0.12))
    legs(below.resize(x=rel(0.9)), 0.06, wood)
    seat.fill(wood)
