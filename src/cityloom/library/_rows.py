"""Rows of buildings that share party walls, for small lots and big ones alike."""

from cityloom.library._bays import NARROWEST_BAY, WIDEST_BAY, bays_in, mass
from cityloom.library._faces import ground
from cityloom.library._palette import BRICKS, MASONRY, TILES
from cityloom.library._styles import look_of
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
def terrace(lot: Shape, style: str = "") -> None:
    """Narrow houses under one roof line, each with a yard in front and a garden behind."""
    lot.goal("Lawn")
    room = lot.size.x - 1.2
    count = floor(room / (2 * NARROWEST_BAY))
    row = lot.resize(x=min(room, count * 2 * WIDEST_BAY))
    storeys, brick, roofing, painted = lot.randint(2, 3), lot.choice(BRICKS), lot.choice(TILES), lot.chance(0.4)
    kin = lot.uniform(0.001, 0.999) if look_of(style, "")["matched_rows"] else 0
    for plot in row.repeat("x", row.size.x / count):
        wall = plot.choice(MASONRY) if painted else brick
        garden, home, yard = plot.split("z", flex(), 10.6, 2.8)
        mass(home, storeys).goal(
            "House",
            wall=wall,
            roofing=roofing,
            usual=(wall, roofing),
            kin=kin,
            blank_left=plot.index > 0,
            blank_right=plot.index < count - 1,
            front_yard=yard.size.z,
        )
        garden.strip("left", 0.4).goal("Garden hedge")
        garden.setback(left=0.5, front=1).goal("Garden")


@rule("_Street corner")
def street_corner(lot: Shape, style: str = "") -> None:
    """Flats along the lot's front and right, round a corner of a courtyard."""
    ground(lot).turn(1).l_shape(APRON + FLATS).goal("Forecourt")
    site = lot.setback(front=APRON, right=APRON)
    court = site.setback(front=FLATS, right=FLATS)
    court.goal("Lawn")
    court.inset(1).goal("Garden")

    along_front, along_right = site.strip("front", FLATS), site.turn(1).strip("front", FLATS)
    along_front.strip("right", FLATS).goal("_Flats", blank_left=True, blank_back=True, shop=True)
    for run in (along_front.setback(right=FLATS), along_right.setback(left=FLATS)):
        bays = bays_in(run.size.x)
        bay, count = run.size.x / bays, max(1, floor(bays / look_of(style, "")["frontage"]))
        for share in run.repeat("x", run.size.x / count):
            first, end = floor(share.index * bays / count), floor((share.index + 1) * bays / count)
            plot = run.setback(left=first * bay, right=(bays - end) * bay)
            plot.goal("_Flats", blank_left=True, blank_right=True, shop=share.chance(0.6))


@rule("_Flats")
def flats(plot: Shape, usual_storeys: int = 4, blank_back: bool = False, shop: bool = False, style: str = "") -> None:
    """One body of a street corner, with a look of its own. It is a house if it is too narrow for flats."""
    look, wall, roofing = look_of(style, ""), plot.choice(MASONRY), plot.choice(TILES)
    form = "flat" if plot.chance(0.45) else "hip" if blank_back else "gable"
    fewest, most = look["storeys"] if look["storeys"][1] else (usual_storeys - 1, usual_storeys + 1)
    is_narrow = bays_in(plot.size.x) < 4
    mass(plot, plot.randint(fewest, most)).goal(
        "Building",
        use="house" if is_narrow else "flats",
        shop=shop and not is_narrow,
        wall=wall,
        roofing=roofing,
        roof_form=form,
        usual=(wall, roofing, form),
        balconies=plot.chance(look["balconies"] or 0.4),
    )
