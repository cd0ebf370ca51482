"""What stands on a whole block. The lot has a street on every side."""

from cityloom.library._bays import mass
from cityloom.library._districts import built_as, density_at, suits
from cityloom.library._faces import LIFT
from cityloom.library._institutions import CLINIC, SCHOOL
from cityloom.library._palette import BRICKS, MASONRY, TILES
from cityloom.library._rows import CORNER_LOT, HEDGE, street_corner_on, terrace_on
from cityloom.library._towers import TOWER_STYLES
from cityloom.rules import Shape, clamp, flex, lerp, rel, rule


@rule(
    "Big building", when=lambda s, district="", style="": suits(s, 24, built_as(s, district, style, 2), ("downtown",))
)
def tower(lot: Shape) -> None:
    """A tower, a slab, a school, or a whole block of flats or houses, as suits the district."""
    lot.goal("Forecourt")
    width, depth = min(lot.size.x - 4, lot.uniform(27, 38)), min(lot.size.z - 4, lot.uniform(27, 35))
    storeys = round(lerp(18, 38, clamp((density_at(lot) - 0.7) / 0.25, 0, 1)) * lot.uniform(0.75, 1.15))
    facade, wall = lot.choice(TOWER_STYLES)
    base = lot.choice([3, 5, storeys // 2])
    mass(lot.resize(x=width, z=depth), storeys).goal(
        "Building",
        use="office",
        facade=facade,
        wall=wall,
        usual=(facade, wall),
        setbacks=lot.randint(1, 3),
        base_storeys=base,
        tier_storeys=round((storeys - base) * lot.uniform(0.4, 0.75)),
    )
    beside = (lot.size.x - width) / 2 - 1
    if beside >= 3:
        for bed in (lot.strip("left", beside), lot.strip("right", beside)):
            bed.inset(0.3).goal("Garden")


@rule("Big building", when=lambda s, district="", style="": suits(s, 24, built_as(s, district, style, 2), ("centre",)))
def slab(lot: Shape) -> None:
    lot.goal("Lawn")
    yard = min(10, lot.size.z / 4)
    park, strip, _ = lot.split("z", flex(), 13.5, yard)
    for plot in strip.repeat("x", 46):
        wall = lot.choice(MASONRY)
        mass(plot.resize(x=min(plot.size.x - 5, 38)), plot.randint(8, 12)).goal(
            "Building", use="flats", facade="modern", wall=wall, usual=("modern", wall), balconies=True, front_yard=yard
        )
    park.setback(front=2).goal("Garden")


@rule(
    "Big building",
    weight=2,
    when=lambda s, district="", style="": suits(
        s, 2 * CORNER_LOT, built_as(s, district, style, 2), ("town", "centre", "rows")
    ),
)
def perimeter_block(lot: Shape, district: str = "") -> None:
    for side in lot.extrude(1).sides():
        quarter = lot.turn(side.index).strip("front", rel(0.5)).strip("right", rel(0.5))
        street_corner_on(quarter, 6 if district == "centre" else 4)


@rule(
    "Big building",
    weight=2,
    when=lambda s, district="", style="": suits(s, 32, built_as(s, district, style, 2), ("suburb", "town", "terraces")),
)
def terraces(lot: Shape) -> None:
    for half in lot.repeat("z", rel(0.5)):
        terrace_on(half.turn(2 if half.index == 0 else 0))


@rule("Big building", when=lambda s, district="", style="": suits(s, 32, built_as(s, district, style, 2), ("suburb",)))
def hall_in_a_park(lot: Shape) -> None:
    lot.goal("Lawn")
    park, strip, yard = lot.split("z", flex(), 12, 8)
    left, middle, right = lot.strip("front", 20).split("x", flex(), lot.choice([20, 26]), flex())
    wall, roofing = lot.choice(BRICKS), lot.choice(TILES)
    words = lot.choice(["SCHOOL", "LIBRARY", "CLINIC", "MUSEUM"])
    mass(strip.resize(x=middle.size.x), 2).goal(
        "Building",
        use="office",
        wall=wall,
        roof_form="hip",
        roofing=roofing,
        usual=(wall, roofing, "hip"),
        words=words,
        programme=SCHOOL if words == "SCHOOL" else CLINIC if words == "CLINIC" else None,
        front_yard=yard.size.z,
    )
    for side in (left, right):
        side.strip("front", HEDGE).goal("Garden hedge")
        side.inset(1).goal("Garden")
    park.setback(front=2).goal("Garden")


@rule("Big building", weight=0.4, when=lambda s, district="", style="": built_as(s, district, style, 2) == "rows")
def church_in_a_square(lot: Shape) -> None:
    lot.goal("Forecourt")
    nave = lot.resize(x=lot.choice([12.8, 16]), z=min(lot.size.z - 12, 32))
    nave.extrude(lot.uniform(9, 12)).goal("Building", use="office", building_use="worship")
    for bed in (lot.strip("left", lot.size.x / 2 - 12), lot.strip("right", lot.size.x / 2 - 12)):
        bed.inset(1).move(y=LIFT).goal("Lawn")
        bed.inset(1.5).goal("Garden")


def is_cramped(lot: Shape, district: str = "", style: str = "") -> bool:
    """Whether a lot is too small for every other kind of building in its district."""
    district = built_as(lot, district, style, 2)
    return min(lot.size.x, lot.size.z) < (32 if district in ("suburb", "town", "terraces") else 24)


@rule("Big building", when=is_cramped)
def lone_block(lot: Shape, district: str = "") -> None:
    lot.goal("Forecourt")
    side = min(lot.size.x, lot.size.z)
    storeys = lot.randint(2, 4) if district in ("suburb", "town") else lot.randint(4, 8)
    wall = lot.choice(MASONRY)
    mass(lot.inset(min(1.2, side / 8)), storeys).goal(
        "Building", use="flats" if side >= 13 else "house", wall=wall, usual=(wall,), shop=side >= 13
    )
