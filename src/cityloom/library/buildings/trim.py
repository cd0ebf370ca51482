"""Mouldings that run across bays and storeys: cornices, string courses, bands and ribs."""

from collections.abc import Sequence

from cityloom.library._bays import bays_in, storeys_in
from cityloom.library._facade_kinds import facade_kind, flat_band
from cityloom.library._faces import show
from cityloom.library._palette import LIMESTONE, WHITE_PLASTER
from cityloom.rules import Shape, rule

#: The roofs that have no eaves, and so want a cornice.
CORNICED = ("flat", "mansard", "dome", "crown")


@rule("Trim")
def trim(
    s: Shape,
    use: str = "flats",
    facade: str = "classic",
    roof_form: str = "flat",
    tier: int = 0,
    tier_floors: int = 0,
    design: int = 0,
    has_neighbours: bool = False,
    blank_right: bool = False,
    blank_back: bool = False,
    blank_left: bool = False,
) -> None:
    """The mouldings round one tier of a building."""
    if use == "house" and facade == "classic" and roof_form not in CORNICED:
        return
    kind, storeys = facade_kind(facade), tier_floors or storeys_in(s.size.y)
    # A body between party walls has a plain back, where a neighbour round the corner may touch it.
    bare = (False, blank_right, blank_back or blank_left or blank_right, blank_left)
    party: bool | Sequence[bool] = True if has_neighbours else bare
    height, cornices = s.size.y / storeys, kind["cornices"]
    if len(cornices) > 0 and (roof_form in CORNICED or facade in ("grid", "ribbed")):
        s.sweep(cornices[design % len(cornices)], kind["cornice_material"], party)
    if kind["course"] > 0:
        for storey in s.resize(y=s.size.y if kind["every_storey"] else height).repeat("y", height):
            if storey.index < storeys - 1 and (tier == 0 or kind["every_storey"]):
                storey.sweep(flat_band(kind["course"], 0.15), kind["course_material"], party)

    upper = s.setback(bottom=height if tier == 0 else 0)
    if facade == "ribbed":
        for side in upper.setback(top=0.22).sides():
            if s.has_outline or not bare[side.index]:
                ribs(side)
    elif facade == "banded":
        for storey in upper.repeat("y", height):
            storey.resize(y=0.75).sweep(flat_band(0.08, 0.75), WHITE_PLASTER, party)


def ribs(side: Shape) -> None:
    if min(side.corner_left, side.corner_right) < 45:  # its bays begin further in
        return
    for bay in side.repeat("x", side.size.x / bays_in(side.size.x)):
        rib = bay.strip("left", 0.44).move(x=-0.22)
        if bay.index > 0 and not rib.is_shared:
            show(rib.extrude(0.28), ("front", "left", "right"), LIMESTONE)
