"""Where the entrance goes on an outline, and how many openings a very large one can afford."""

from cityloom.library._bays import NARROWEST_BAY, bays_of
from cityloom.rules import Shape, ceil, clamp, floor

#: A building with more bays than this gets fewer and larger ones, so that no one feature can fill a shard.
MOST_OPENINGS = 12_000
#: A shorter wall has no bays.
NARROWEST_WALL = 1.9
#: Above any side's index, so that one number can hold a score and the index.
MANY_SIDES = 1_000_000
LIKING = {"street": 1000, "side": 30, "back": 10, "courtyard": 1}


def middle_bay(length: float, stretch: float) -> int:
    return (bays_of(length, stretch) - 1) // 2


def frontage(side: Shape, stretch: float) -> float:
    """How well a wall suits the entrance: a free one with room for a door, on the street, and long."""
    length = side.size.x
    bay = length / bays_of(length, stretch)
    if side.setback(left=middle_bay(length, stretch) * bay).strip("left", bay).resize(y=2).is_shared:
        return 0
    return ceil(100 * LIKING[side.faces or "street"] * (length if length >= NARROWEST_WALL else length / 200))


def way_in(body: Shape, stretch: float) -> tuple[int, int]:
    """The entrance's side and bay; or -1 for both, if neighbours wall the building in."""
    best = max([frontage(side, stretch) * MANY_SIDES + side.index for side in body.sides()])
    if best < MANY_SIDES:
        return -1, -1
    chosen = round(best % MANY_SIDES)
    return chosen, middle_bay(max([side.size.x if side.index == chosen else 0 for side in body.sides()]), stretch)


def offset_of(side: Shape, x: float, z: float) -> tuple[float, float]:
    """How far a place in the city is along a wall from its left end, and how far from the wall."""
    here, right = side.center, side.move(x=1).center
    along = (x - here.x) * (right.x - here.x) + (z - here.z) * (right.z - here.z)
    aside = (x - here.x) * (right.z - here.z) - (z - here.z) * (right.x - here.x)
    return along + side.size.x / 2, abs(aside) + max(0, abs(along) - side.size.x / 2)


def door_at(body: Shape, stretch: float, x: float, z: float) -> tuple[int, int]:
    """The side and the bay that are nearest to a place in the city."""
    chosen = round(
        min([round(100 * offset_of(side, x, z)[1]) * MANY_SIDES + side.index for side in body.sides()]) % MANY_SIDES
    )
    side = body.sides()[chosen]
    bays = bays_of(side.size.x, stretch)
    return chosen, int(clamp(offset_of(side, x, z)[0] / side.size.x * bays, 0, bays - 1))


def affordable(body: Shape, storeys: int) -> tuple[int, float]:
    """How many storeys a body may have, and how much its bays must be stretched."""
    sides = body.sides()
    walls = sum([1 if side.size.x >= NARROWEST_WALL else 0.25 for side in sides])
    storeys = min(storeys, ceil(MOST_OPENINGS / max(1, walls)))
    return storeys, max(1, storeys * sum([floor(side.size.x / NARROWEST_BAY) for side in sides]) / MOST_OPENINGS)
