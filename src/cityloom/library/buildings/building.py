"""One body with one entrance, on any outline. Every building of the library is made of these."""

from collections.abc import Sequence
from typing import Any, Literal

from cityloom.library._bays import (
    LOWEST_STOREY,
    NARROWEST_BAY,
    SLACK,
    STOREY,
    WIDEST_BAY,
    bays_in,
    mass,
    on_bays,
    storeys_in,
    wanted_storeys,
    width_of,
    with_storeys,
)
from cityloom.library._facade_kinds import GLAZED, WITH_BALCONIES, facade_kind
from cityloom.library._faces import ground, standing, walls
from cityloom.library._finishes import DESIGNS, finished, settled
from cityloom.library._fronts import affordable, door_at, way_in
from cityloom.library._palette import CONCRETE, MASONRY, PAINTS, STEEL, TILES, WHITE_PLASTER
from cityloom.library._planning import planned
from cityloom.library._roof_measures import (
    ANY_TURN,
    OPEN_SKY,
    PITCHED,
    ridge_turn,
    rise_within,
    roof_run,
    usual_rise,
)
from cityloom.library._styles import SPECIAL_USES, STYLE, STYLES, look_of, style_in_force
from cityloom.rules import Material, Programme, Shape, ceil, clamp, flex, floor, param, rule

#: The fewest bays that setbacks leave across the top tier.
TOP_TIER_BAYS = 5
#: With 0, each house chooses.
HOUSE_STOREYS = param("house_storeys", 0, low=0, high=6)
MOST_SETBACKS = 4
#: The time for a pitched roof grows with the square of its walls.
MOST_WALLS_UNDER_A_PITCH = 1000
#: Lower walls have no room for a door.
LOWEST_WALL = 2.3
POST = 0.15


@rule("House")
def house(
    s: Shape,
    wall: Material | None = None,
    roofing: Material | None = None,
    blank_left: bool = False,
    blank_right: bool = False,
    usual: Sequence[object] = (),
    storeys: int = 0,
    built_storeys: int = 0,
    edited_storeys: int = 0,
) -> None:
    """A home under a pitched roof. The shape is its walls, and the roof goes on top."""
    body = s if s.size.y > 0 else mass(s, s.randint(1, 2))
    wanted = wanted_storeys(storeys, built_storeys, edited_storeys)
    if wanted > 0:
        body = with_storeys(body, wanted)
    elif HOUSE_STOREYS > 0:
        body = mass(ground(body), HOUSE_STOREYS)
    masonry, tiles = s.choice(MASONRY), s.choice(TILES)
    form = "gable" if blank_left or blank_right or s.chance(0.6) else "hip"
    body.goal(
        "Building",
        use="house",
        wall=masonry if wall is None else wall,
        roofing=tiles if roofing is None else roofing,
        roof_form=form,
        usual=(masonry, tiles, form, *usual),
    )


def has_room_for_a_door(s: Shape) -> bool:
    return min(s.size.x, s.size.z) >= NARROWEST_BAY - SLACK and (s.size.y == 0 or s.size.y >= LOWEST_STOREY - SLACK)


@rule("Building", when=lambda s, is_exact=False: is_exact or has_room_for_a_door(s))
def building(
    s: Shape,
    use: Literal["house", "flats", "office"] = "flats",
    style: str = "",
    building_use: str = "",
    facade: str = "",
    wall: Material | None = None,
    roofing: Material | None = None,
    roof_form: str = "",
    wall_color: str = "",
    roof_color: str = "",
    wall_material: str = "",
    roof_material: str = "",
    usual: Sequence[object] = (),
    kin: float = 0,
    shop: bool | None = None,
    balconies: bool | None = None,
    setbacks: int = 0,
    base_storeys: int = 3,
    tier_storeys: int = 6,
    front_yard: float = 0,
    blank_right: bool = False,
    blank_back: bool = False,
    blank_left: bool = False,
    is_exact: bool = False,
    exact_storeys: int = 0,
    first_level: int = 0,
    has_entrance: bool = True,
    has_door: bool = False,
    door_x: float = 0,
    door_z: float = 0,
    roof_rise: float = 0,
    roof_turn: int = ANY_TURN,
    roof_headroom: float = OPEN_SKY,
    programme: Programme | None = None,
    lift: bool | None = None,
    storeys: int = 0,
    built_storeys: int = 0,
    edited_storeys: int = 0,
    edited_roof_form: int = 0,
) -> None:
    """Storeys on a grid of bays, in tiers that each step in by one bay all round, under a roof."""
    if STYLE not in STYLES:
        s.warn(f"the library has no style '{STYLE}': try haussmann, terrace, timber, mediterranean or glass")
    look, draw = look_of(style, building_use), kin or s.uniform(0, 0.999)
    design = floor(1009 * draw) % DESIGNS
    # What the library's lots ask for suits the mixed style, and gives way to any other.
    usual = () if style_in_force(style) == "mixed" and building_use not in SPECIAL_USES else usual
    wall = finished(settled(wall, usual, look["walls"], draw), wall_material, wall_color, False, draw)
    # The houses of one street were roofed alike, and a draw for each would stripe their terraces.
    tiles = 0.999 * s.noise(220, "roofing") if is_exact and use == "house" and kin == 0 else 61 * draw % 1
    roofing = finished(settled(roofing, usual, look["roofings"], tiles), roof_material, roof_color, True, draw)
    facade = settled(facade, usual, look["facades"], 17 * draw % 1)
    if wall_material == "glass" and facade not in GLAZED:
        facade = "grid" if design % 2 else "banded"
    form = settled(roof_form, () if edited_roof_form > 0 else usual, look["roofs"], 251 * draw % 1)

    body = s if s.size.y > 0 and is_exact else on_bays(s) if s.size.y > 0 else mass(s, 4)
    wanted = wanted_storeys(storeys, built_storeys, edited_storeys)
    if 0 < wanted <= first_level:
        return  # this part begins above the top storey
    wanted = max(0, wanted - first_level)
    if wanted > 0:
        is_own = is_exact or look["storey"] > 0
        body = ground(body).extrude(wanted * (look["storey"] or STOREY)) if is_own else with_storeys(body, wanted)
    width, has_neighbours = width_of(body), any(side.is_shared for side in body.sides())
    shop = (use == "flats" and s.chance(look["shops"])) if shop is None else shop
    balconies = (width >= 6 and s.chance(look["balconies"])) if balconies is None else balconies
    if is_exact:
        if roof_form == "" and roof_rise == 0 and form in ("gable", "hip") and width > 28 and look["storey"] == 0:
            form = "flat"  # too wide for a home's roof
        if form != "flat" and len(body.sides()) > MOST_WALLS_UNDER_A_PITCH:
            body.note("an outline has so many corners that its roof is flat")
            form, roof_rise = "flat", 0
        if roof_turn == ANY_TURN:
            is_in_row = body.face("left").is_shared or body.face("right").is_shared
            roof_turn = ridge_turn(body, form, look, is_in_row)
        exact_storeys -= roof_form == "" and form == "mansard" and exact_storeys > 2  # the attic is one of them
        # The roof comes out of a given height, but goes on top of a given number of storeys.
        whole = body.extrude(1.7 * body.size.y + roof_rise) if wanted > 0 and form != "flat" else body
        levels_below = wanted or exact_storeys
        form, roof_rise = roof_within(whole, form, look, design, roof_rise, roof_turn, levels_below, building_use)
        body = body if wanted > 0 else body.extrude(body.size.y - roof_rise)

    is_bare = building_use in ("canopy", "structure") or body.size.y < LOWEST_WALL or width < 1
    base_storeys, tier_storeys, storeys = max(1, base_storeys), max(1, tier_storeys), storeys_in(body.size.y)
    most_in_plan = (bays_in(width) - TOP_TIER_BAYS) // 2
    most_in_height = (storeys - base_storeys - 2) // tier_storeys + 1
    steps = int(clamp(min(most_in_plan, most_in_height), 0, clamp(setbacks, 0, MOST_SETBACKS)))
    steps = 0 if is_exact or is_bare or look["storey"] > 0 else steps
    bays = bays_in(body.size.x)
    entrance_bay = s.randint(*((0, bays - 1) if use == "house" and bays < 4 else ((bays - 1) // 2, bays // 2)))
    blank: Sequence[bool] = (False, blank_right, blank_back, blank_left)
    entrance_side, stretch = 0, 1.0
    if not is_bare:
        stretch = facade_kind(facade)["stretch"]
        if wanted > 0:
            storeys = wanted
        elif look["storey"] > 0:
            storeys = max(1, round(body.size.y / look["storey"]))
        elif LOWEST_STOREY * exact_storeys - SLACK <= body.size.y <= 6 * exact_storeys:
            storeys = exact_storeys
        if is_exact or body.has_outline or stretch > 1:
            storeys, crowding = affordable(body, storeys)
            if crowding > 1:
                body.note("a building is so large that its windows are joined into bands")
                facade, stretch, steps = "grid", crowding, 0
            is_entered = has_entrance or not is_exact or (first_level == 0 and body.wants_interior)
            if has_door and has_entrance and is_exact:
                entrance_side, entrance_bay = door_at(body, stretch, door_x, door_z)
            else:
                entrance_side, entrance_bay = way_in(body, stretch) if is_entered else (-1, -1)
    jetty = 0 if is_exact or is_bare or body.has_outline or steps > 0 else look["jetty"]
    if building_use in ("canopy", "structure"):
        if body.wants_interior:
            body.note("a canopy or a bare structure has no inside, and gets no interior")
    else:
        levels = [base_storeys + step * tier_storeys if step < steps else storeys for step in range(MOST_SETBACKS)]
        entrance = (-1 if first_level > 0 else entrance_side, entrance_bay)
        has_decks = balconies and facade in WITH_BALCONIES
        body = planned(
            body, use, building_use, programme, storeys, entrance, stretch, blank, levels, shop, lift, has_decks, jetty
        )
    if front_yard > 0:
        path_bay = entrance_bay if stretch == 1 else (bays - 1) / 2
        yard = ground(body).box().setback(front=-front_yard).strip("front", front_yard)
        yard.goal("Front yard", entrance_bay=path_bay)

    if first_level > 0 and building_use != "canopy":
        body.face("bottom").fill(CONCRETE)
    height, paint = body.size.y / storeys, s.choice(PAINTS)
    taste, exit_color = s.uniform(0, 1), s.choice(["red", "green"])
    for tier in range(steps + 1):
        first = 0 if tier == 0 else base_storeys + (tier - 1) * tier_storeys
        end = storeys if tier == steps else base_storeys + tier * tier_storeys
        block = stepped_in(body, tier).resize(y=(end - first) * height).move(y=first * height)
        if building_use == "canopy":
            canopy(block, roofing, first_level == 0)
        elif is_bare:
            walls(block, wall)
        else:
            for storey in block.repeat("y", height):
                jettied(storey, jetty, look["fascia"]).goal(
                    "Floor",
                    level=first_level + first + storey.index,
                    tier=tier,
                    use=use,
                    storeys=first_level + storeys,
                    built_storeys=first_level + storeys,
                    facade=facade,
                    wall=wall,
                    shop=shop and (use != "house" or not body.has_interior),
                    balconies=balconies,
                    design=design,
                    blank_right=blank[1],
                    blank_back=blank[2],
                    blank_left=blank[3],
                    has_neighbours=has_neighbours,
                    bay_stretch=stretch,
                    entrance_side=entrance_side,
                    entrance_bay=entrance_bay,
                    paint=paint,
                    taste=taste,
                    exit_color=exit_color,
                )
            block.goal(
                "Trim",
                tier=tier,
                facade=facade,
                roof_form=form,
                design=design,
                tier_floors=end - first,
                has_neighbours=has_neighbours,
            )
        if tier < steps:
            block.top().goal("Roof terrace", wall=wall, storeys=end, built_storeys=end)
        elif building_use != "canopy" or form != "flat":
            block.setback(front=-jetty * min(storeys - 1, 2)).top().goal(
                "Roof",
                storeys=storeys,
                built_storeys=storeys,
                paint=paint,
                facade=facade,
                wall=wall,
                roofing=roofing,
                design=design,
                roof_form=form,
                roof_rise=roof_rise,
                roof_turn=roof_turn,
                has_eaves=not is_bare,
                has_neighbours=has_neighbours,
            )
    if building_use == "worship" and roof_headroom >= 6:
        steeple_on(body, roof_rise, roof_headroom, wall, roofing)


@rule("Building", when=lambda s, is_exact=False: not is_exact and not has_room_for_a_door(s))
def massing_model(s: Shape, wall: Material = WHITE_PLASTER, wall_color: str = "") -> None:
    s = s.plan("house", 1, 1, 1, 0)  # no plan fits one bay, so this counts it among those that were too small
    standing(s.extrude(min(s.size.y or s.size.x, 2 * s.size.x)), finished(wall, "", wall_color, False, 0))


def roof_within(
    body: Shape, form: str, look: dict[str, Any], design: int, given: float, turn: int, levels: int, building_use: str
) -> tuple[str, float]:
    """The roof's form, and the part of an exact body's height that it takes."""
    if given > 0 and form not in PITCHED and form != "flat":
        form = "hip"
    if form in PITCHED or form in ("sawtooth", "crown"):
        run = roof_run(body, form, turn)
        rise = rise_within(body.size.y, form, run, given, usual_rise(form, run, look, design), levels)
        if rise > 0:
            return form, rise
        form = "flat"
    has_parapet = body.size.y >= 4 and building_use not in ("canopy", "structure")
    return form, (0.6 if body.size.y < 20 else 1.1) if has_parapet else 0


def stepped_in(body: Shape, tier: int) -> Shape:
    if tier == 0:
        return body
    if body.has_outline:
        return body.inset(tier * WIDEST_BAY)
    across, deep = bays_in(body.size.x), bays_in(body.size.z)
    return body.resize(x=body.size.x * (1 - 2 * tier / across), z=body.size.z * (1 - 2 * tier / deep))


def jettied(storey: Shape, jetty: float, beams: Material) -> Shape:
    """A storey that stands forward of the one below. This draws its underside."""
    if jetty == 0 or storey.index == 0:
        return storey
    storey = storey.setback(front=-jetty * min(storey.index, 2))
    if storey.index <= 2:
        storey.strip("front", jetty).face("bottom").fill(beams)
    return storey


def canopy(s: Shape, roofing: Material, is_grounded: bool) -> None:
    """A slab, with a post near each corner."""
    below, slab = s.split("y", flex(), min(0.3, s.size.y))
    slab.fill(roofing)
    if is_grounded:
        for side in below.inset(0.3).sides():
            # A round one has no long side, and gets about six posts.
            if side.size.x > 1.5 or (side.count > 8 and side.index % ceil(side.count / 6) == 0):
                side.strip("left", POST).move(z=-POST).extrude(POST).fill(STEEL)


def steeple_on(nave: Shape, rise: float, headroom: float, wall: Material, roofing: Material) -> None:
    """At one end of the ridge, from the height of the eaves."""
    room = nave.top().inner_box()
    room = room if room.size.z >= room.size.x else room.turn(3)
    side = clamp(0.42 * room.size.x, 2.2, 7)
    if room.size.x >= 4:
        tall = rise + headroom if headroom < OPEN_SKY else max(rise, 0.7 * room.size.x) + 3.6 * side
        room.setback(front=0.3).strip("front", side).resize(x=side).extrude(tall).goal(
            "Steeple", wall=wall, roofing=roofing
        )
