"""Rows of buildings that share party walls, for small lots and big ones alike."""

from cityloom.library._bays import NARROWEST_BAY, WIDEST_BAY, mass
from cityloom.library._faces import ground
from cityloom.library._palette import BRICKS, MASONRY, TILES
from cityloom.rules import Shape, flex, floor, rule

HEDGE = 0.5
#: The room that balconies and awnings need between a facade and the pavement.
APRON = 1.0
#: The depth of a block of flats, and its least width: four bays.
FLATS = 4 * NARROWEST_BAY + 0.1
#: The least side of a lot that takes `_Street corner`.
CORNER_LOT = 2 * FLATS + APRON


def terrace_on(lot: Shape) -> None:
    lot.goal("_Terrace")


def street_corner_on(lot: Shape, storeys: int) -> None:
    lot.goal("_Street corner", usual_storeys=storeys)


@rule("_Terrace")
def terrace(lot: Shape) -> None:
    """Narrow houses under one roof line, each with a yard in front and a garden behind."""
    lot.goal("Lawn")
    room = lot.size.x - 1.2
    count = floor(room / (2 * NARROWEST_BAY))
    row = lot.resize(x=min(room, count * 2 * WIDEST_BAY))
    storeys, brick, roofing, painted = lot.randint(2, 3), lot.choice(BRICKS), lot.choice(TILES), lot.chance(0.4)
    for plot in row.repeat("x", row.size.x / count):
        garden, home, yard = plot.split("z", flex(), 10.6, 2.8)
        mass(home, storeys).goal(
            "House",
            wall=plot.choice(MASONRY) if painted else brick,
            roofing=roofing,
            blank_left=plot.index > 0,
            blank_right=plot.index < count - 1,
            front_yard=yard.size.z,
        )
        garden.strip("left", 0.4).goal("Garden hedge")
        garden.setback(left=0.5, front=1).goal("Garden")


@rule("_Street corner")
def street_corner(lot: Shape) -> None:
    """Flats along the lot's front and right, round a corner of a courtyard."""
    ground(lot).turn(1).l_shape(APRON + FLATS).goal("Forecourt")
    site = lot.setback(front=APRON, right=APRON)
    court = site.setback(front=FLATS, right=FLATS)
    court.goal("Lawn")
    court.inset(1).goal("Garden")

    along_front, along_right = site.strip("front", FLATS), site.turn(1).strip("front", FLATS)
    along_front.strip("right", FLATS).goal("_Flats", blank_left=True, blank_back=True, shop=True)
    for run in (along_front.setback(right=FLATS), along_right.setback(left=FLATS)):
        # Wider plots leave no length that is not a whole number of bays.
        for plot in run.repeat("x", run.size.x / max(1, floor(run.size.x / (5 * NARROWEST_BAY)))):
            plot.goal("_Flats", blank_left=True, blank_right=True, shop=plot.chance(0.6))


@rule("_Flats")
def flats(plot: Shape, usual_storeys: int = 4, blank_back: bool = False) -> None:
    """One body of a street corner, in a style of its own."""
    mass(plot, usual_storeys + plot.randint(-1, 1)).goal(
        "Building",
        use="flats",
        wall=plot.choice(MASONRY),
        roofing=plot.choice(TILES),
        roof_form="flat" if plot.chance(0.45) else "hip" if blank_back else "gable",
        balconies=plot.chance(0.4),
    )
