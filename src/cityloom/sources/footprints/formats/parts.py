"""A building's parts, where a format keeps them inside it or in a layer beside it."""

import re
from functools import partial

import numpy as np

from cityloom.base.names import plain_key
from cityloom.sources.footprints.formats.layers import FeatureLayer, Features, check_count, only_system
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.footprints.vocabulary import facts_in

MARK = {"building:part": "yes"}
_SIZES = ("height", "levels", "min_height", "min_level", "max_level", "levels_below", "roof_height", "roof_levels")
_ROOF = ("roof_shape", "roof_angle", "roof_orientation", "roof_direction")
#: CityGML's sizes that only a grammar would read.
_STOREY_HEIGHTS = ("storeyheightsaboveground", "storeyheightsbelowground")
_PARTS = re.compile(r"(?<=building)s?_?parts?(?![a-z])|_parts?$")


def handed_down(building: Tags, part: Tags, is_solid: bool, height_column: str | None) -> Tags:
    """What a part takes from its building. That is no size, unless nothing else says how high the part is."""
    named, said = plain_key(height_column or "height"), facts_in(part)
    if not (is_solid or said.get("height") or said.get("levels") or named in map(plain_key, part)):
        return building
    facts = facts_in(building)
    own = {one.column for fact in (*_SIZES, *(_ROOF if is_solid else ())) for one in facts.get(fact, ())}
    return {
        key: text
        for key, text in building.items()
        if key not in own and plain_key(key) not in (named, *_STOREY_HEIGHTS)
    }


def with_their_parts(layers: dict[str, FeatureLayer]) -> tuple[dict[str, FeatureLayer], set[str]]:
    """The layers, of which one such as "building" also reads "building_part"; and the names of those so read."""
    wholes = {_singular(plain_key(name)): name for name, layer in layers.items() if layer.may_have_areas}
    joined, taken = dict(layers), set()
    for name, layer in layers.items():
        rest, times = _PARTS.subn("", plain_key(name))
        if times and layer.may_have_areas and (whole := wholes.get(_singular(rest))):
            joined[whole] = joined[whole]._replace(read=partial(_together, joined[whole], layer))
            taken.add(name)
    return joined, taken


def _singular(name: str) -> str:
    return name.replace("buildings", "building")


def _together(buildings: FeatureLayer, parts: FeatureLayer) -> Features:
    first, second = buildings.read(), parts.read()
    check_count(len(first.tags) + len(second.tags))
    # Coordinates are read with the longitude first, so these two are one system.
    crs = only_system({"EPSG:4326" if one.crs == "OGC:CRS84" else one.crs for one in (first, second)})
    marked = [tags if facts_in(tags).keys() & {"part", "part_of"} else tags | MARK for tags in second.tags]
    before = len(first.tags) + len(first.strays)
    strays = first.strays + [before + place for place in second.strays]
    geometry = np.concatenate([first.geometry, second.geometry])
    return Features(geometry, first.tags + marked, first.ids + second.ids, crs, strays, first.bounds)
