"""Buildings on real outlines, which keep to the outline and the height that the data gives."""

from cityloom.library._bays import STOREY, bays_in, storeys_in
from cityloom.library._faces import ground
from cityloom.library._footprint_roofs import PARAPET_HEIGHT, holds_dome, roof_of, roof_rise
from cityloom.library._footprint_walls import plan_use, walls_of
from cityloom.library._palette import (
    BLUE_PANEL,
    BRICKS,
    CONCRETE,
    FELT,
    GRAVEL,
    LIMESTONE,
    MASONRY,
    PAINTS,
    STEEL,
    TILES,
)
from cityloom.library._rooms import NEEDS, OUTER_WALL, well_depth
from cityloom.library._walls import ENTRANCE_WIDTH
from cityloom.rules import Material, Shape, flex, material, rel, rule, sqrt

#: The least share of its smallest rectangle that an outline fills, if it is to have an interior.
NEARLY_RECTANGULAR = 0.9
MOST_BAYS = 200
POST = 0.15


@rule("Footprint")
def footprint(
    s: Shape,
    area: float = 0,
    height: float = 0,
    min_height: float = 0,
    levels: float = 0,
    building_use: str = "",
    roof_shape: str = "",
    roof_height: float = 0,
    wall_color: str = "",
    roof_color: str = "",
) -> None:
    """A building on an outline, as tall, as coloured and as roofed as its attributes say."""
    lot = ground(s)
    area = area or lot.size.x * lot.size.z
    use = building_use or guessed_use(lot, area, height)
    top = height or min_height + (s.size.y or guessed_height(lot, use, area))
    form = roof_shape or (s.choice(["gable", "hip"]) if use == "house" else "gable" if use == "worship" else "flat")
    fullness = area / (lot.size.x * lot.size.z)
    if form == "dome" and not holds_dome(lot, fullness):
        form = "hip"
    rise = 0.0 if form == "flat" else roof_rise(lot, form, top - min_height, roof_height)
    if rise == 0:
        form, rise = "flat", PARAPET_HEIGHT if top - min_height >= 4 else 0
    body = lot.move(y=min_height).extrude(top - min_height - rise)

    facade = s.choice(["grid", "banded"]) if use == "office" else "classic"
    wall = s.choice([LIMESTONE, CONCRETE, BLUE_PANEL] if use in ("office", "industrial") else MASONRY)
    if use in ("civic", "worship"):
        wall = s.choice([LIMESTONE, LIMESTONE, *BRICKS])
    if wall_color != "":
        wall = material("painted wall", color=wall_color, roughness=0.9)
    roofing = s.choice([FELT, GRAVEL] if form == "flat" else TILES)
    if roof_color != "":
        roofing = material("painted roof", color=roof_color, roughness=0.8)

    if use == "canopy":
        canopy(lot.move(y=min_height).extrude(top - min_height), roofing, min_height == 0)
        return
    furnished = body
    if s.wants_interior:
        furnished = planned(body, use, form, fullness, min_height)
    if furnished.has_interior:
        body = furnished
        storeys_of(body, use, wall, facade)
    else:
        walls_of(body, use, wall, facade, round(levels - min_height / STOREY), min_height == 0)
    if min_height > 0:
        body.face("bottom").fill(CONCRETE)
    roof_of(body, form, rise, wall, roofing)


def guessed_use(lot: Shape, area: float, height: float) -> str:
    if area < 20 and height < 5:
        return "shed"
    if area < 160 and height < 10:
        return "house"
    return "office" if height > 25 and lot.chance(0.25 if height < 90 else 0.7) else "flats"


def guessed_height(lot: Shape, use: str, area: float) -> float:
    if use in ("shed", "canopy"):
        return lot.uniform(2.6, 3.4)
    if use in ("industrial", "shop", "worship"):
        return lot.uniform(6, 9) + (6 if use == "worship" else 0)
    return STOREY * (lot.randint(2, 3) if use == "house" or area < 80 else lot.randint(3, 6))


def canopy(s: Shape, roofing: Material, is_grounded: bool) -> None:
    """A slab, with a post near each corner."""
    below, slab = s.split("y", flex(), min(0.3, s.size.y))
    slab.fill(roofing)
    if is_grounded:
        for side in below.inset(0.3).sides():
            if side.size.x > 1.5:
                side.strip("left", POST).move(z=-POST).extrude(POST).fill(STEEL)


def planned(body: Shape, use: str, form: str, fullness: float, min_height: float) -> Shape:
    """A box of the same area with a plan of its inside, if the building is one that can have it."""
    if fullness < NEARLY_RECTANGULAR:
        body.warn("a building is too far from a rectangle for an interior")
        return body
    box = body.upright().resize(x=rel(sqrt(min(fullness, 1))), z=rel(sqrt(min(fullness, 1))))
    columns, rows, storeys = bays_in(box.size.x), bays_in(box.size.z), storeys_in(box.size.y)
    # A dome is half of a sphere, whose other half would hang in the rooms.
    if min_height > 0 or form == "dome" or box.face("front").is_shared or max(columns, rows, storeys) > MOST_BAYS:
        body.warn("a building is off the ground, domed, walled in or too large, and gets no interior")
        return body
    kind = plan_use(use)
    return box.plan(
        "house" if kind == "house" else "flats" if kind == "flats" else "office",
        columns,
        rows,
        storeys,
        (columns - 1) // 2,
        blank=(False, box.face("right").is_shared, box.face("back").is_shared, box.face("left").is_shared),
        shop=use == "shop",
        lift=use != "house" and storeys >= 5,
        well=well_depth(box.size.y / storeys),
        wall=OUTER_WALL,
        play=0.15,
        entrance_width=ENTRANCE_WIDTH,
        needs=NEEDS,
    )


def storeys_of(box: Shape, use: str, wall: Material, facade: str) -> None:
    """The library's own floors, which know how to line their walls and fill their rooms."""
    storeys, paint, taste = storeys_in(box.size.y), box.choice(PAINTS), box.uniform(0, 1)
    right, back, left = box.face("right").is_shared, box.face("back").is_shared, box.face("left").is_shared
    for storey in box.repeat("y", box.size.y / storeys):
        storey.goal(
            "Floor",
            level=storey.index,
            storeys=storeys,
            use=plan_use(use),
            shop=use == "shop",
            entrance_bay=(bays_in(box.size.x) - 1) // 2,
            blank_right=right,
            blank_back=back,
            blank_left=left,
            wall=wall,
            facade=facade,
            paint=paint,
            taste=taste,
        )
