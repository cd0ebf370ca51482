"""What stands on a lot of any shape. Its ground is already drawn, and its front is on its street."""

from cityloom.library._bays import STOREY, mass, whole_bays, width_of
from cityloom.library._faces import LIFT, ground
from cityloom.library._palette import BRICKS, MASONRY, TILES
from cityloom.library._rows import APRON, FLATS
from cityloom.library._styles import look_of, style_in_force
from cityloom.library._towers import office_tower
from cityloom.rules import Shape, clamp, flex, rule

#: In metres: a hedge's thickness on each side of a boundary, and the least width of a house.
HALF_HEDGE, NARROWEST_HOUSE = 0.25, 4.5
#: A terraced house's front yard, and its depth.
YARD, HOUSE = 2.2, 10.0


@rule("Lot")
def lot(
    s: Shape,
    district: str = "",
    corner: str = "",
    style: str = "",
    storeys: int = 0,
    gate_x: float | None = None,
    gate_z: float | None = None,
) -> None:
    """A building that suits the district, with its yard or its garden. Any other district is built as a suburb."""
    plot = ground(s)
    gate = plot.face("front").center
    door = (gate.x if gate_x is None else gate_x, gate.z if gate_z is None else gate_z)
    if district in ("park", "country"):
        trees(plot)
    elif district == "downtown":
        high_rise(plot)
    elif district == "centre":
        town_house(plot, corner != "", style, storeys, door)
    elif district == "town":
        terraced_house(plot, corner != "", style, storeys, door)
    else:
        detached_house(plot)


def detached_house(plot: Shape) -> None:
    hedges(plot, 1.2)
    yard = clamp(plot.size.z - 13, 2, plot.uniform(4, 6))
    site = plot.inset(1.2).setback(front=yard - 1.2).strip("front", plot.uniform(8.2, 9.6))
    site = site.inner_box() if site.has_outline else site
    if not site or min(site.size.x, site.size.z) < 5.3:
        trees(plot)
        return
    has_garage, wall = site.size.x > 12.5 and not plot.has_outline and plot.chance(0.6), plot.choice(MASONRY)
    room = site.setback(left=3.6) if has_garage else site
    home = room.resize(x=whole_bays(min(room.size.x, plot.uniform(8, 11.5))))
    body = mass(home, plot.choice([1, 2, 2, 2]))
    body.goal("House", wall=wall, usual=(wall,), front_yard=yard)
    if has_garage:
        _, garage, drive = plot.setback(left=1.2).strip("left", 3.2).split("z", flex(), 5.5, yard + 2.5)
        garage.extrude(2.6).goal("Garage", wall=wall)
        drive.move(y=LIFT).goal("Path")
    trees(plot.setback(front=yard + site.size.z + 1))


def terraced_house(plot: Shape, is_on_a_corner: bool, style: str, storeys: int, door: tuple[float, float]) -> None:
    """The houses along one street are alike, unless their style is to differ."""
    yard = clamp(plot.size.z - HOUSE, 0.5, YARD)
    site, row = plot.setback(front=yard).strip("front", HOUSE), 0.999 * plot.noise(70, "row")
    if not site or width_of(site) < NARROWEST_HOUSE:
        trees(plot)
        return
    look, brick = look_of(style, ""), BRICKS[int(11 * row) % len(BRICKS)]
    wall = plot.choice(MASONRY) if plot.noise(90, "paint") > 0.5 else brick
    is_wide, form = site.size.x >= FLATS and is_on_a_corner, "hip" if is_on_a_corner else "gable"
    fewest, most = look["storeys"] if look["storeys"][1] else (2, 3)
    storeys = storeys or fewest + (1 if row > 0.55 and most > fewest else 0)
    site.extrude(storeys * STOREY).goal(
        "Building",
        is_exact=True,
        storeys=storeys,
        has_door=True,
        use="flats" if is_wide else "house",
        shop=is_wide and plot.chance(0.4),
        wall=wall,
        roof_form=form,
        usual=(wall, form),
        kin=0.001 + int(5 * row) / 5 if look["matched_rows"] and style_in_force(style) != "mixed" else 0,
        door_x=door[0],
        door_z=door[1],
    )
    plot.strip("front", yard).move(y=LIFT).goal("Path")
    garden = plot.setback(front=yard + HOUSE)
    if garden and garden.size.z > 2:
        hedges(garden, 1.4)
        trees(garden.setback(front=1))


def town_house(plot: Shape, is_on_a_corner: bool, style: str, storeys: int, door: tuple[float, float]) -> None:
    """Flats over shops. One on a corner fills its lot, and so closes the block."""
    site = plot.setback(front=APRON / 2)
    site = site if is_on_a_corner or site.size.z < FLATS + 4 else site.strip("front", plot.uniform(FLATS, FLATS + 2.5))
    if not site or width_of(site) < NARROWEST_HOUSE:
        trees(plot)
    elif is_on_a_corner and site.area > 260 and plot.chance(0.035):
        nave = site.inset(0.8).inner_box()
        nave.extrude(plot.uniform(9, 12)).goal("Building", use="office", building_use="worship")
    else:
        look, wall, roofing = look_of(style, ""), plot.choice(MASONRY), plot.choice(TILES)
        form = "flat" if plot.chance(0.2) else "hip" if is_on_a_corner else "gable"
        fewest, most = look["storeys"] if look["storeys"][1] else (3, 5)
        is_narrow = width_of(site) < 9.7
        storeys = storeys or min(plot.randint(fewest, most), 4 if is_narrow else most)
        site.extrude(storeys * STOREY).goal(
            "Building",
            is_exact=True,
            storeys=storeys,
            has_door=True,
            use="house" if is_narrow else "flats",
            shop=not is_narrow and plot.chance(0.8 if is_on_a_corner else 0.5),
            wall=wall,
            roofing=roofing,
            roof_form=form,
            usual=(wall, roofing, form),
            balconies=not is_on_a_corner and plot.chance(look["balconies"] or 0.25),
            door_x=door[0],
            door_z=door[1],
        )


def high_rise(plot: Shape) -> None:
    site = plot.inset(2.2)
    site = site.inner_box() if site.has_outline else site
    if not site or min(site.size.x, site.size.z) < 11:
        trees(plot)
    else:
        tall = 0.55 * min(site.size.x, site.size.z) * plot.uniform(0.7, 1.7)
        office_tower(site, round(tall))


def hedges(garden: Shape, height: float) -> None:
    for side in garden.extrude(height).sides():
        if side.faces != "street" and side.size.x > 1:
            side.move(z=-HALF_HEDGE).extrude(HALF_HEDGE).goal("Garden hedge")


def trees(garden: Shape) -> None:
    if garden:
        (garden.inner_box() if garden.has_outline else garden).inset(0.4).goal("Garden")
