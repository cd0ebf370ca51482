"""A tile: half a street on every side, a pavement, and one big lot, four small ones or a park."""

from cityloom.library._districts import district_at
from cityloom.library._faces import LIFT, ground, standing, walls
from cityloom.library._palette import CONCRETE, GRANITE
from cityloom.library._rows import HEDGE
from cityloom.rules import Shape, flex, rel, rule

HALF_STREET = 4.4
PAVEMENT = 2.8
KERB_HEIGHT = 0.15
BORDER_HEIGHT = 3.0
PARK_PATH = 2.6


@rule("Tile")
def tile(
    s: Shape,
    big_share: float = 0.5,
    district: str = "",
    border_south: bool = False,
    border_east: bool = False,
    border_north: bool = False,
    border_west: bool = False,
) -> None:
    """A city block, with half of each street around it."""
    s = ground(s)
    scale = min(1, s.size.x / 56, s.size.z / 56)  # small tiles get narrow streets
    street, pavement = scale * HALF_STREET, scale * PAVEMENT
    block = s.inset(street).move(y=KERB_HEIGHT)
    district = district or district_at(s)
    # Each side takes the corner on its right, so that the four go round without overlapping.
    for side in s.extrude(1).sides():
        s.turn(side.index).strip("front", street).setback(left=street).goal("Street")
        walk = block.turn(side.index).strip("front", pavement).setback(left=pavement)
        walk.move(y=-KERB_HEIGHT).extrude(KERB_HEIGHT).goal("Pavement", district=district)

    plot = block.inset(pavement)
    if district in ("park", "country"):
        pass  # it comes last, since a call above the others would change their random values
    elif s.chance(big_share):
        plot.turn(s.randint(0, 3)).goal("Big building", district=district)
    else:
        for side in s.extrude(1).sides():
            lot = plot.turn(side.index).strip("front", rel(0.5)).strip("right", rel(0.5))
            lot.goal("Small building", district=district)

    borders = (border_south, border_east, border_north, border_west)
    thickness = 0.5 * scale
    for turn in range(4):
        if borders[turn]:
            strip = s.turn(turn).strip("front", thickness).setback(left=thickness if borders[turn - 1] else 0)
            strip.extrude(BORDER_HEIGHT).goal("Border wall")
    if district in ("park", "country"):
        plot.mark("Park")
        plot.goal("_Green")


@rule("_Green")
def green(s: Shape) -> None:
    """A block that is a park: paths from its four sides meet in a square, between hedged lawns with trees."""
    side = min(s.size.x, s.size.z)
    path, square = min(PARK_PATH, side / 10), side / 4
    s.goal("Lawn")
    s.resize(x=square, z=square).move(y=LIFT).goal("Path")
    s.resize(x=0.6 * square, z=0.6 * square).move(y=2 * LIFT).goal("Lawn")
    s.resize(x=0.6 * square, z=0.6 * square).goal("Tree")
    for edge in s.extrude(1).sides():
        lot = s.turn(edge.index)
        lot.strip("front", (lot.size.z - square) / 2).resize(x=path).move(y=LIFT).goal("Path")
        quarter = lot.strip("front", (lot.size.z - path) / 2).strip("right", (lot.size.x - path) / 2)
        if side >= 12:
            quarter.strip("front", HEDGE).goal("Garden hedge")
            quarter.setback(front=HEDGE).strip("right", HEDGE).goal("Garden hedge")
            beds = quarter.setback(front=2 * HEDGE, right=2 * HEDGE)
            beds.setback(back=square / 2).goal("Garden")
            beds.strip("back", square / 2).setback(left=square / 2).goal("Garden")


@rule("Border wall")
def border_wall(s: Shape) -> None:
    """The wall along one side of a tile at the city's edge. Its front faces out of the city."""
    stone, coping = (s if s.size.y > 0 else s.extrude(BORDER_HEIGHT)).split("y", flex(), 0.25)
    walls(stone, GRANITE)
    standing(coping, CONCRETE)
