"""How a building's materials and words are settled: its data first, then its attributes, then its look."""

from collections.abc import Sequence
from typing import Any

from cityloom.library._palette import (
    BRICKS,
    CLAY_TILES,
    CONCRETE,
    FELT,
    GRANITE,
    GRASS,
    GRAVEL,
    LIMESTONE,
    OCHRE_PLASTER,
    OFFICE_GLASS,
    SLATE,
    STEEL,
    WHITE_PLASTER,
    WOOD,
)
from cityloom.library._style_palette import COPPER, THATCH
from cityloom.rules import Material, floor, material

#: The values that the attribute `design` takes. Lists of 2, 3, 4 and 6 options divide it evenly.
DESIGNS = 12
MADE_OF: dict[str, Sequence[Material]] = {
    "brick": BRICKS,
    "stone": (LIMESTONE, LIMESTONE, GRANITE),
    "concrete": (CONCRETE,),
    "plaster": (WHITE_PLASTER, OCHRE_PLASTER),
    "wood": (WOOD,),
    "metal": (STEEL,),
    "copper": (COPPER,),
    "glass": (OFFICE_GLASS,),
    "tiles": (CLAY_TILES,),
    "slate": (SLATE,),
    "felt": (FELT,),
    "gravel": (GRAVEL,),
    "grass": (GRASS,),
    "thatch": (THATCH,),
}


def settled(given: Any, usual: Sequence[Any], options: Sequence[Any], draw: float) -> Any:
    """What was asked for, unless that is nothing or only what is `usual`; else an option. `draw` is below 1."""
    if given is None or given in ("", *usual):
        return options[floor(draw * len(options))]
    return given


def finished(plain: Material, made_of: str, color: str, is_roof: bool, draw: float) -> Material:
    if color != "":
        return material("painted roof" if is_roof else "painted wall", color=color, roughness=0.8 if is_roof else 0.9)
    return MADE_OF[made_of][floor(draw * len(MADE_OF[made_of]))] if made_of in MADE_OF else plain
