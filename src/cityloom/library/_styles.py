"""Styles, as data. A *look* lists what a building may choose from, where its attributes leave it free."""

from collections.abc import Sequence
from typing import Any

from cityloom.library._palette import (
    BLUE_PANEL,
    BRICKS,
    BROWN_BRICK,
    BROWN_TILES,
    CLAY_TILES,
    CONCRETE,
    FELT,
    LIMESTONE,
    MASONRY,
    OCHRE_PLASTER,
    RED_BRICK,
    SAGE_PLASTER,
    SLATE,
    TILES,
    WHITE,
    WHITE_PLASTER,
)
from cityloom.library._style_palette import (
    BOARDS,
    COPPER,
    DARK_BRICK,
    FADED_PANTILES,
    LEMON_PLASTER,
    LIMEWASH,
    OAK,
    OLD_TILES,
    PANTILES,
    PARIS_STONES,
    ROSE_PLASTER,
    RUBBLE,
    SANDSTONE,
    SIENNA_PLASTER,
    SPANDRELS,
    STOCK_BRICK,
    ZINC,
)
from cityloom.rules import Material, param

STYLE = param("style", "mixed")


def new_look(
    walls: Sequence[Material],
    facades: Sequence[str] = ("classic",),
    roofs: Sequence[str] = ("flat",),
    roofings: Sequence[Material] = TILES,
    pitch: tuple[float, float] = (32, 42),
    eaves: float = 0.4,  # metres of overhang
    fascia: Material = WHITE,
    gable_first: bool = False,  # whether a gable faces the street
    dormers: float = 0.55,  # this, `balconies` and `shops` are shares of the buildings
    chimneys: str = "slope",  # "slope", "wall" for stacks on gables and party walls, or "none"
    balconies: float = 0,
    shops: float = 0,
    jetty: float = 0,  # how far the first two upper storeys each stand forward
    storey: float = 0,  # its height, if that is not the usual one
    storeys: tuple[int, int] = (0, 0),  # the fewest and the most in a row of buildings, if not the district's
    frontage: int = 5,  # the bays of each building in such a row
    matched_rows: bool = False,  # whether the houses of a terrace look alike
    lots: Sequence[str] = ("suburb", "town", "centre", "downtown"),  # what each of these districts is built as
) -> dict[str, Any]:
    return {
        "walls": walls,
        "facades": facades,
        "roofs": roofs,
        "roofings": roofings,
        "pitch": pitch,
        "eaves": eaves,
        "fascia": fascia,
        "gable_first": gable_first,
        "dormers": dormers,
        "chimneys": chimneys,
        "balconies": balconies,
        "shops": shops,
        "jetty": jetty,
        "storey": storey,
        "storeys": storeys,
        "frontage": frontage,
        "matched_rows": matched_rows,
        "lots": lots,
    }


STYLES = {
    "mixed": new_look((WHITE_PLASTER,), roofings=(SLATE,), matched_rows=True),
    "haussmann": new_look(
        PARIS_STONES,
        ("ashlar",),
        ("mansard",),
        (ZINC, ZINC, ZINC, SLATE),
        dormers=1,
        chimneys="wall",
        balconies=1,
        shops=0.7,
        storeys=(6, 6),
        lots=("rows", "rows", "rows", "rows"),
    ),
    "terrace": new_look(
        (RED_BRICK, DARK_BRICK, STOCK_BRICK, DARK_BRICK, BROWN_BRICK),
        ("sash",),
        ("gable",),
        (SLATE,),
        pitch=(30, 38),
        eaves=0.25,
        dormers=0.2,
        chimneys="wall",
        storeys=(3, 4),
        frontage=2,
        matched_rows=True,
        lots=("terraces", "terraces", "rows", "rows"),
    ),
    "timber": new_look(
        (LIMEWASH, LIMEWASH, WHITE_PLASTER, OCHRE_PLASTER, LEMON_PLASTER, ROSE_PLASTER, SAGE_PLASTER),
        ("timbered",),
        ("gable",),
        (OLD_TILES, OLD_TILES, CLAY_TILES, BROWN_TILES),
        pitch=(52, 59),
        eaves=0.35,
        fascia=OAK,
        gable_first=True,
        dormers=0.4,
        jetty=0.35,
        storeys=(2, 4),
        frontage=2,
        lots=("rows", "rows", "rows", "rows"),
    ),
    "mediterranean": new_look(
        (LIMEWASH, LIMEWASH, LEMON_PLASTER, OCHRE_PLASTER, ROSE_PLASTER, SIENNA_PLASTER),
        ("shuttered",),
        ("hip",),
        (PANTILES, PANTILES, FADED_PANTILES),
        pitch=(22, 27),
        eaves=0.85,
        fascia=BOARDS,
        dormers=0,
        balconies=0.7,
        shops=0.3,
        storeys=(2, 4),
        frontage=4,
        lots=("suburb", "rows", "rows", "rows"),
    ),
    "glass": new_look(
        SPANDRELS,
        ("curtain",),
        ("crown", "crown", "flat"),
        (ZINC,),
        dormers=0,
        chimneys="none",
        lots=("centre", "downtown", "downtown", "downtown"),
    ),
}
#: What the mixed style makes of each `building_use`.
MIXED_USES = {
    "house": new_look(MASONRY, roofs=("gable", "hip")),
    "flats": new_look(MASONRY, ("classic", "classic", "classic", "classic", "modern"), balconies=0.25, shops=0.3),
    "shop": new_look(MASONRY),
    "office": new_look((LIMESTONE, CONCRETE, BLUE_PANEL), ("grid", "grid", "banded", "ribbed")),
    "civic": new_look((LIMESTONE, LIMESTONE, *BRICKS)),
}
#: These look like what they are in every style.
SPECIAL_USES = {
    "worship": new_look(
        (RUBBLE, RUBBLE, SANDSTONE),
        ("gothic",),
        ("gable",),
        (SLATE, SLATE, OLD_TILES),
        pitch=(48, 54),
        eaves=0.2,
        fascia=CONCRETE,
        dormers=0,
        chimneys="none",
        storey=12,
    ),
    "tower": new_look(
        (RUBBLE, RUBBLE, SANDSTONE),
        ("belfry",),
        ("pyramid",),
        (SLATE, COPPER, OLD_TILES),
        pitch=(64, 74),
        eaves=0.25,
        fascia=CONCRETE,
        dormers=0,
        chimneys="none",
        storey=5,
    ),
    "industrial": new_look(
        (RED_BRICK, BROWN_BRICK, DARK_BRICK, CONCRETE),
        ("works",),
        ("sawtooth", "sawtooth", "gable"),
        (ZINC, FELT),
        pitch=(11, 15),
        fascia=ZINC,
        dormers=0,
        chimneys="none",
        storey=5.5,
    ),
    "shed": new_look(
        (BOARDS,),
        ("boarded",),
        ("gable", "gable", "shed"),
        (FELT, ZINC),
        pitch=(20, 30),
        eaves=0.25,
        fascia=OAK,
        gable_first=True,
        dormers=0,
        chimneys="none",
        storey=5,
    ),
    "canopy": new_look((CONCRETE,), roofings=(ZINC,), eaves=0, dormers=0, chimneys="none"),
    "structure": new_look((CONCRETE,), roofings=(ZINC,), eaves=0, dormers=0, chimneys="none"),
}


def style_in_force(style: str) -> str:
    """The attribute, or else the param. A word of a user's own leaves the library's look as it is."""
    return style if style in STYLES else STYLE if STYLE in STYLES else "mixed"


def look_of(style: str, building_use: str) -> dict[str, Any]:
    if building_use in SPECIAL_USES:
        return SPECIAL_USES[building_use]
    style = style_in_force(style)
    return MIXED_USES[building_use] if style == "mixed" and building_use in MIXED_USES else STYLES[style]
