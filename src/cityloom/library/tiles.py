"""A tile: half a street on every side, a pavement, and one big lot or four small ones."""

from cityloom.library._palette import ASPHALT, CONCRETE, GRASS, PAVING
from cityloom.rules import Shape, flex, rule

KERB = 0.15
WALL_THICKNESS = 0.6


@rule("Tile")
def tile(
    s: Shape,
    big_share: float = 0.5,
    border_south: bool = False,
    border_east: bool = False,
    border_north: bool = False,
    border_west: bool = False,
) -> None:
    street = min(4.0, s.size.x / 12)
    s.goal("Street")
    block = s.inset(street).extrude(KERB)
    block.goal("Pavement")
    plot = block.top().inset(0.7 * street)
    if s.chance(big_share):
        plot.turn(s.randint(0, 3)).goal("Big building")
    else:
        north, south = plot.split("z", flex(), flex())
        for row in (south, north.turn(2)):
            for lot in row.split("x", flex(), flex()):
                lot.goal("Small building")

    thickness = min(WALL_THICKNESS, street / 4)
    for side, is_border in enumerate((border_south, border_east, border_north, border_west)):
        if is_border:
            _, strip = s.turn(side).split("z", flex(), thickness)
            strip.extrude(4).goal("Border wall")


@rule("Street")
def street(s: Shape) -> None:
    s.fill(ASPHALT)


@rule("Pavement")
def pavement(s: Shape) -> None:
    s.top().fill(PAVING)
    for kerb in s.sides():
        kerb.fill(CONCRETE)


@rule("Garden")
def garden(s: Shape) -> None:
    s.move(y=0.03).fill(GRASS)


@rule("Border wall")
def border_wall(s: Shape) -> None:
    s.fill(CONCRETE)
