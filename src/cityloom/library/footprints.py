"""Buildings on real outlines. Nothing reaches past the outline or above the height that the data gives."""

from collections.abc import Sequence

from cityloom.library._bays import LOWEST_STOREY, STOREY, bays_in, storeys_in
from cityloom.library._faces import ground, reverse, standing
from cityloom.library._palette import (
    BLUE_PANEL,
    BRICKS,
    CONCRETE,
    FELT,
    GRANITE,
    GRAVEL,
    LIMESTONE,
    MASONRY,
    PAINTS,
    SLATE,
    STEEL,
    TILES,
    WHITE,
    WHITE_PLASTER,
)
from cityloom.library._rooms import NEEDS, OUTER_WALL, well_depth
from cityloom.library._walls import ENTRANCE_HEIGHT, ENTRANCE_WIDTH, THRESHOLD, opening
from cityloom.rules import Material, Shape, atan2, clamp, floor, material, rel, rule, sin, sqrt

PARAPET, PARAPET_HEIGHT = 0.25, 0.6
#: The least share of its smallest rectangle that an outline fills, if it is to have an interior or a dome.
NEARLY_RECTANGULAR, NEARLY_ROUND = 0.9, 0.75
MOST_BAYS = 200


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
    if form == "dome" and fullness < NEARLY_ROUND:
        form = "hip"
    rise = roof_rise(lot, form, top - min_height, roof_height)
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
        lot.move(y=max(min_height, top - 0.3)).extrude(min(0.3, top - min_height)).fill(roofing)
        return
    furnished = body
    if s.wants_interior:
        furnished = planned(body, use, fullness, min_height)
    if furnished.has_interior:
        body = furnished
        storeys_of(body, use, wall, facade)
    else:
        walls_of(body, use, wall, facade, levels - floor(min_height / STOREY), min_height == 0)
    if min_height > 0:
        body.face("bottom").fill(CONCRETE)
    body.top().goal("_Roof", form=form, rise=rise, wall=wall, roofing=roofing)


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


def roof_run(lot: Shape, form: str) -> float:
    return min(lot.size.x, lot.size.z) / (1 if form == "shed" else 2)


def roof_rise(lot: Shape, form: str, height: float, given: float) -> float:
    """The part of a building's height that its roof, or its parapet, takes."""
    if form == "flat":
        return PARAPET_HEIGHT if height >= 4 else 0
    steepness = 0.2 if form == "shed" else 1 if form == "dome" else 0.65
    rise = min(given, (0.5 if form == "dome" else 0.9) * height) or min(steepness * roof_run(lot, form), 0.35 * height)
    return min(rise, 10 * roof_run(lot, form))


def planned(body: Shape, use: str, fullness: float, min_height: float) -> Shape:
    """A box of the same area with a plan of its inside, if the building is one that can have it."""
    if fullness < NEARLY_RECTANGULAR:
        body.warn("a building is too far from a rectangle for an interior")
        return body
    box = body.upright().resize(x=rel(sqrt(min(fullness, 1))), z=rel(sqrt(min(fullness, 1))))
    columns, rows, storeys = bays_in(box.size.x), bays_in(box.size.z), storeys_in(box.size.y)
    if min_height > 0 or box.face("front").is_shared or max(columns, rows, storeys) > MOST_BAYS:
        body.warn("a building is off the ground, has no free side or is too large, and gets no interior")
        return body
    return box.plan(
        plan_use(use),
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


def plan_use(use: str) -> str:
    return "house" if use in ("house", "shed") else "flats" if use in ("flats", "shop") else "office"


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


def frontage(side: Shape) -> float:
    """How well a wall suits the entrance: the longest free one wins, and of equals the first."""
    return 0 if side.resize(x=min(side.size.x, 4), y=2).is_shared else side.size.x - 0.001 * side.index


def walls_of(body: Shape, use: str, wall: Material, facade: str, levels: float, is_grounded: bool) -> None:
    tall = body.size.y
    storeys = round(levels) if LOWEST_STOREY * levels <= tall <= 6 * levels else storeys_in(tall)
    if use in ("worship", "industrial"):
        storeys = max(1, floor(tall / 7))
    best, paint = max([frontage(side) for side in body.sides()]), body.choice(PAINTS)
    has_shops = use in ("shop", "office") or (use == "flats" and body.chance(0.3))
    for side in body.sides():
        if side.size.x < 2.2 or tall < LOWEST_STOREY:
            side.fill(wall)
        else:
            is_front = is_grounded and best > 0 and frontage(side) == best
            for storey in side.repeat("y", tall / storeys):
                is_street = is_grounded and storey.index == 0
                storey.goal(
                    "_Storey",
                    wall=wall,
                    facade=facade,
                    paint=paint,
                    use=plan_use(use),
                    has_door=is_street and is_front,
                    has_shops=is_street and has_shops,
                    spacing=0 if use == "shed" else 2 if use in ("worship", "industrial") else 1,
                )


@rule("_Storey")
def storey_of_a_wall(
    s: Shape,
    wall: Material = WHITE_PLASTER,
    facade: str = "classic",
    has_door: bool = False,
    has_shops: bool = False,
    spacing: int = 1,
) -> None:
    """A window in every `spacing`-th bay that no neighbour covers."""
    if s.strip("left", 1).is_shared and s.strip("right", 1).is_shared and s.resize(x=1).is_shared:
        s.fill(wall)
        return
    for bay in s.repeat("x", s.size.x / bays_in(s.size.x)):
        if bay.is_shared:
            bay.fill(wall)
        elif has_door and bay.index == bay.count // 2 and bay.size.x >= 1.5:
            hole = opening(bay, ENTRANCE_WIDTH, THRESHOLD, THRESHOLD + ENTRANCE_HEIGHT, wall, WHITE)
            hole.goal("Entrance", shop=True, use="flats")  # as a shop's, it has no canopy over the pavement
        elif spacing == 0 or bay.index % spacing:
            bay.fill(wall)
        elif has_shops:
            opening(bay, bay.size.x, 0.4, min(3.2, s.size.y - 0.4), GRANITE, GRANITE).goal("Shop front", use="office")
        elif facade == "classic":
            head = max(2.1, s.size.y - 0.55 * spacing)
            opening(bay, 1.25, 0.85 * spacing, head, wall, WHITE).goal("Window", has_sill=False)
        else:
            opening(bay, bay.size.x, 0.75, s.size.y - 0.25, wall, wall).goal("Window")


@rule("_Roof", when=lambda s, form="flat": form == "flat")
def flat_roof(s: Shape, rise: float = 0, wall: Material = WHITE_PLASTER, roofing: Material = FELT) -> None:
    if rise == 0:
        s.fill(roofing)
        return
    rim, deck = s.extrude(rise), s.inset(PARAPET)
    for side in rim.sides():
        side.fill(wall)
    rim.top().courtyard(PARAPET).fill(CONCRETE)
    for side in deck.extrude(rise).sides():
        reverse(side).fill(CONCRETE)
    deck.fill(roofing)
    for spot in deck.scatter(min(12, floor(deck.size.x * deck.size.z / 60)), 2.4):
        standing(spot.inset(spot.uniform(0.3, 0.7)).extrude(spot.uniform(0.5, 0.9) * rise), spot.choice([STEEL, WHITE]))


@rule("_Roof", when=lambda s, form="flat": form == "dome")
def dome(s: Shape, rise: float = 1, roofing: Material = SLATE) -> None:
    s.fill(roofing)
    s.resize(x=rel(0.9), z=rel(0.9)).move(y=-rise).extrude(2 * rise).draw("sphere", roofing, segments=16)


@rule("_Roof", when=lambda s, form="flat": form not in ("flat", "dome"))
def pitched_roof(
    s: Shape, form: str = "gable", rise: float = 1, wall: Material = WHITE_PLASTER, roofing: Material = SLATE
) -> None:
    run = roof_run(s, form)
    if s.has_outline:
        # Its ridge may lie over a courtyard, and then the slopes must rise within a shorter run.
        run = max([face.center.y + face.size.y * sin(face.pitch) / 2 for face in slopes(s, form, 45)]) - s.center.y
    for face in slopes(s, form, clamp(atan2(rise, run), 1, 85)):
        face.fill(wall if face.pitch == 90 else roofing)


def slopes(s: Shape, form: str, pitch: float) -> Sequence[Shape]:
    return (
        s.roof("gable", pitch) if form == "gable" else s.roof("shed", pitch) if form == "shed" else s.roof("hip", pitch)
    )
