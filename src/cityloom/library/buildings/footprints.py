"""Reads a footprint's data, guesses what that leaves out, and asks for a `Building` that keeps to it."""

from cityloom.library._bays import STOREY, wanted_storeys
from cityloom.library._faces import ground
from cityloom.library._roof_measures import ANY_TURN, OPEN_SKY
from cityloom.library._styles import look_of
from cityloom.rules import Shape, atan2, rule

#: The least and the greatest height that is guessed, for the uses that do not go by storeys.
GUESSED_HEIGHTS = {
    "shed": (3, 3.6),
    "canopy": (2.6, 3.4),
    "industrial": (8, 10),
    "shop": (6, 9),
    "structure": (6, 9),
    "worship": (13, 17),
    "tower": (22, 32),
}
#: The fewest and the most storeys that are guessed for flats and offices, in a zone that names a district.
DISTRICT_STOREYS = {"suburb": (2, 3), "town": (3, 5), "centre": (5, 8), "downtown": (8, 20)}


@rule("Footprint")
def footprint(
    s: Shape,
    height: float = 0,
    min_height: float = 0,
    levels: float = 0,
    building_use: str = "",
    style: str = "",
    district: str = "",
    roof_form: str = "",
    roof_shape: str = "",
    roof_height: float = 0,
    roof_orientation: str = "",
    roof_direction: float = 0,
    part_of: str = "",
    kin: float = 0,
    shop: bool | None = None,
    storeys: int = 0,
    built_storeys: int = 0,
    edited_storeys: int = 0,
    edited_roof_form: int = 0,
) -> None:
    """A building on an outline, as tall, as coloured and as roofed as its attributes say."""
    lot, is_part = ground(s), part_of != ""
    use = building_use or ("flats" if is_part else guessed_use(lot, height))
    tall = height - min_height if height else s.size.y or guessed_height(lot, use, style, district)
    form = roof_shape or roof_form
    if edited_roof_form > 0 and roof_form != roof_shape:
        form, roof_height = roof_form, 0
    if form == "" and 0 < roof_height < height:
        form = "pyramid" if use == "tower" else lot.choice(["gable", "hip"])
    elif form == "" and is_part and use in ("house", "worship"):
        form = "flat"
    headroom = 0.0 if height or s.size.y or is_part else OPEN_SKY
    if use == "worship" and form == "" and headroom == 0:
        nave = lot.inner_box()
        width = min(nave.size.x, nave.size.z)
        if width >= 5 and tall > 2.2 * max(8, min(lot.size.x, lot.size.z)):  # so it is the height of a spire
            tall, headroom = 0.5 * tall, 0.5 * tall
    first_level = max(1, round(min_height / STOREY)) if min_height > 0 else 0
    wanted = wanted_storeys(storeys, built_storeys, edited_storeys)
    if wanted > first_level:
        tall = (wanted - first_level) * STOREY + roof_height
    lot.move(y=min_height).extrude(tall).goal(
        "Building",
        role="none",  # the footprint is the building
        is_exact=True,
        building_use=use,
        use="house" if use in ("house", "shed") else "flats" if use in ("flats", "shop") else "office",
        shop=True if use == "shop" else shop,
        kin=kin if is_part else 0,
        exact_storeys=max(0, round(levels - min_height / STOREY)),
        first_level=first_level,
        roof_form=form,
        roof_rise=roof_height,
        roof_turn=quarters_to_the_eaves(lot, roof_orientation, roof_direction),
        roof_headroom=headroom,
    )


def quarters_to_the_eaves(lot: Shape, orientation: str, direction: float) -> int:
    """The turn that brings the side to the front toward which a gable or a shed roof slopes down."""
    if direction > 0:
        ahead = lot.move(z=1).center
        bearing = atan2(ahead.x - lot.center.x, lot.center.z - ahead.z)
        return round((bearing - direction) / 90) % 4
    if orientation == "":
        return ANY_TURN
    return 1 if (lot.size.z > lot.size.x) != (orientation == "across") else 0


def guessed_use(lot: Shape, height: float) -> str:
    if lot.area < 20 and height < 5:
        return "shed"
    if lot.area < 160 and height < 10:
        return "house"
    return "office" if height > 25 and lot.chance(0.25 if height < 90 else 0.7) else "flats"


def guessed_height(lot: Shape, use: str, style: str, district: str) -> float:
    if use in GUESSED_HEIGHTS:
        return lot.uniform(*GUESSED_HEIGHTS[use])
    if use == "house" or lot.area < 80:
        return STOREY * lot.randint(2, 3) + 2
    fewest, most = look_of(style, use)["storeys"]
    usual = DISTRICT_STOREYS[district] if district in DISTRICT_STOREYS else (3, 6)
    return STOREY * (lot.randint(fewest + 1, most + 1) if most else lot.randint(usual[0], usual[1]))
