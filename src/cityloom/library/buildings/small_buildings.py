"""What stands on a quarter of a block. The lot has streets at its front and its right, and neighbours elsewhere."""

from cityloom.library._bays import mass, whole_bays
from cityloom.library._districts import built_as, suits
from cityloom.library._faces import LIFT, ground
from cityloom.library._palette import BLUE_PANEL, BRONZE_PANEL, CONCRETE, LIMESTONE, MASONRY, RED_BRICK
from cityloom.library._rows import APRON, CORNER_LOT, HEDGE, street_corner_on, terrace_on
from cityloom.rules import Shape, flex, rule


@rule(
    "Small building",
    weight=3,
    when=lambda s, district="", style="": suits(s, 18, built_as(s, district, style, 1), ("suburb",)),
)
def villa(lot: Shape) -> None:
    """Houses, flats or offices on a quarter of a block, as suits the district."""
    lot.goal("Lawn")
    lot.strip("right", HEDGE).goal("Garden hedge")
    for plot in lot.setback(right=HEDGE).repeat("x", 23):
        wall, yard = plot.choice(MASONRY), plot.uniform(3.5, 5)
        width, depth = whole_bays(plot.uniform(9, min(12.8, plot.size.x - 6.5))), plot.uniform(8, 9.6)
        hedge, _, drive, _, middle, side = plot.split("x", HEDGE, 0.3, 3.2, 1.2, width, flex())
        home = middle.setback(front=yard).strip("front", depth)
        mass(home, plot.choice([1, 2, 2, 2])).goal("House", wall=wall, usual=(wall,), front_yard=yard)
        _, garage, approach = ground(drive).split("z", flex(), 5.5, yard + 2.5)
        garage.extrude(2.6).goal("Garage", wall=wall)
        approach.move(y=LIFT).goal("Path")
        hedge.goal("Garden hedge")
        side.strip("front", HEDGE).goal("Garden hedge")
        side.setback(left=0.8, front=1).strip("front", yard + depth).goal("Garden")
        plot.setback(left=HEDGE, front=yard + depth + 1).goal("Garden")


@rule(
    "Small building",
    weight=3,
    when=lambda s, district="", style="": suits(s, 18, built_as(s, district, style, 1), ("suburb",)),
)
def cottages(lot: Shape) -> None:
    lot.goal("Lawn")
    lot.strip("right", HEDGE).goal("Garden hedge")
    site = lot.setback(right=HEDGE)
    for plot in site.repeat("x", site.size.x / (site.size.x // 10.5)):
        yard, depth = plot.uniform(3, 5), plot.uniform(8, 9.6)
        hedge, left, middle, right = plot.split("x", HEDGE, flex(), plot.uniform(7.8, 8.4), flex())
        mass(middle.setback(front=yard).strip("front", depth), plot.choice([1, 2, 2])).goal("House", front_yard=yard)
        hedge.goal("Garden hedge")
        for side in (left, right):
            side.strip("front", HEDGE).goal("Garden hedge")
        plot.setback(left=HEDGE, front=yard + depth + 1).goal("Garden")


@rule(
    "Small building",
    weight=4,
    when=lambda s, district="", style="": suits(s, 16, built_as(s, district, style, 1), ("town", "terraces")),
)
def terrace(lot: Shape) -> None:
    terrace_on(lot)


@rule(
    "Small building",
    weight=4,
    when=lambda s, district="", style="": suits(
        s, CORNER_LOT, built_as(s, district, style, 1), ("town", "centre", "rows")
    ),
)
def shops_and_flats(lot: Shape, district: str = "") -> None:
    street_corner_on(lot, 5 if district == "centre" else 4)


@rule(
    "Small building",
    when=lambda s, district="", style="": suits(s, 13, built_as(s, district, style, 1), ("town", "centre")),
)
def apartments(lot: Shape, district: str = "") -> None:
    lot.goal("Lawn")
    yard = min(3, lot.size.z - 11.7)
    for plot in lot.repeat("x", 24):
        home = plot.setback(front=yard, back=1.2).resize(x=min(plot.size.x - 2.4, 18)).strip("front", 12.5)
        storeys = plot.randint(3, 4) if district == "town" else plot.randint(5, 8)
        wall = plot.choice(MASONRY)
        mass(home, storeys).goal(
            "Building", use="flats", facade="modern", wall=wall, usual=("modern", wall), balconies=True, front_yard=yard
        )
        plot.setback(front=yard + 14).goal("Garden")


@rule(
    "Small building",
    when=lambda s, district="", style="": suits(s, 13, built_as(s, district, style, 1), ("centre", "downtown")),
)
def offices(lot: Shape, district: str = "") -> None:
    lot.goal("Forecourt")
    for plot in lot.repeat("x", 26):
        storeys = plot.randint(7, 15) if district == "downtown" else plot.randint(5, 8)
        facade, wall = plot.choice(
            [
                ("grid", LIMESTONE),
                ("grid", RED_BRICK),
                ("grid", CONCRETE),
                ("ribbed", BRONZE_PANEL),
                ("banded", BLUE_PANEL),
            ]
        )
        mass(plot.inset(APRON + 0.2).strip("front", 22), storeys).goal(
            "Building",
            use="office",
            facade=facade,
            wall=wall,
            usual=(facade, wall),
            setbacks=plot.randint(0, 1),
            base_storeys=storeys - 2,
        )
        plot.setback(front=25).goal("Garden")


def is_cramped(lot: Shape, district: str = "", style: str = "") -> bool:
    """Whether a lot is too small for every other kind of building in its district."""
    district = built_as(lot, district, style, 1)
    return min(lot.size.x, lot.size.z) < (18 if district == "suburb" else 13)


@rule("Small building", when=is_cramped)
def lone_house(lot: Shape) -> None:
    lot.goal("Lawn")
    margin = min(0.7, lot.size.x / 8, lot.size.z / 8)
    yard = max(margin, min(3, lot.size.z - 10))
    home = lot.setback(front=yard, back=margin).resize(x=min(lot.size.x - 2 * margin, 9.6)).strip("front", 9.6)
    mass(home, lot.randint(1, 2)).goal("House", front_yard=yard)
