"""What a feature's properties say about its building, by OpenStreetMap's Simple 3D Buildings and its kin."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from PIL import ImageColor
from shapely.geometry.base import BaseGeometry

from cityloom.base import limits
from cityloom.base.measures import measure
from cityloom.base.names import look_up_tag, plain_key
from cityloom.sources.footprints import vocabulary
from cityloom.sources.footprints.index import Remarks
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.footprints.units import Units, is_bare
from cityloom.sources.footprints.vocabulary import Said, facts_in, unit_of, word_of

#: How databases say "unknown" in a column of numbers.
_SENTINEL = re.compile(r"9{3,}([.,](9+|0*))?")
_MOST_LEVELS = 200
#: Rise over run, for a roof whose height the data leaves open.
_STEEPNESS = {"shed": 0.2, "dome": 1.0, "gable": 0.65, "hip": 0.65, "pyramid": 0.65, "mansard": 0.9, "gambrel": 0.9}
#: The roofs that slope toward two opposite sides, or one.
_DIRECTED = ("gable", "gambrel", "shed")


class Described(NamedTuple):
    """A `Footprint` node's attributes. A number that is not known is 0, and a word ""."""

    height: float = 0.0
    min_height: float = 0.0
    levels: float = 0.0
    building_use: str = ""
    wall_color: str = ""
    wall_material: str = ""
    roof_shape: str = ""
    roof_height: float = 0.0
    roof_orientation: str = ""
    #: A compass bearing, in which north is 360.
    roof_direction: float = 0.0
    roof_color: str = ""
    roof_material: str = ""


@dataclass
class Describer:
    """`column` is the spec's column of heights."""

    column: str | None
    units: Units
    storey_height: float
    remarks: Remarks

    def describe(self, source_id: str, tags: Tags, outline: BaseGeometry) -> Described:
        named = self.column and look_up_tag(tags, self.column)
        if self.column and named:
            facts = facts_in({key: text for key, text in tags.items() if plain_key(key) != plain_key(self.column)})
            facts["height"].insert(0, Said(named, self.column, unit_of(self.column)))
        else:
            facts = facts_in(tags)
        reader = _FactReader(self, source_id, facts)
        return reader.with_heights(reader.looks(), outline)


@dataclass
class _FactReader:
    """Reads one feature's facts, and reports those that it passes over."""

    options: Describer
    source_id: str
    facts: dict[str, list[Said]]

    def looks(self) -> Described:
        return Described(
            building_use=self._use(),
            wall_color=self._color("wall_color"),
            wall_material=self._word(vocabulary.MATERIALS, "wall_material"),
            roof_shape=self._word(vocabulary.ROOFS, "roof_shape"),
            roof_orientation=self._word(vocabulary.ORIENTATIONS, "roof_orientation"),
            roof_direction=next(filter(None, map(_bearing, self._texts("roof_direction"))), 0.0),
            roof_color=self._color("roof_color"),
            roof_material=self._word(vocabulary.MATERIALS, "roof_material"),
        )

    def with_heights(self, looks: Described, outline: BaseGeometry) -> Described:
        storey, height, levels = self.options.storey_height, self._height(), self._storeys("levels")
        # Beside a `max_level`, `min_level` numbers the floors indoors and raises nothing.
        skipped_levels = 0.0 if self.facts.get("max_level") else self._storeys("min_level", may_be_none=True)
        if height and 0 < levels <= skipped_levels and not self.facts.get("part"):
            skipped_levels = self._pass_over("min_level", "a lowest level is above the highest, and is passed over")
        base = self._metres("min_height", may_be_none=True) or storey * skipped_levels
        roof = self._roof_height(looks, outline)
        if levels and not height:
            # Levels should count from the ground, but some are counted from a raised base.
            eaves = levels * storey + (base if levels * storey <= base else 0)
            if not roof and looks.roof_shape in _STEEPNESS:
                roof = min(_STEEPNESS[looks.roof_shape] * _run(looks, outline), (eaves - base) / 2 + 1)
            height = min(eaves + roof, limits.BUILDING_HEIGHT)
        if height and base >= height:
            fact = "min_height" if self.facts.get("min_height") else "min_level"
            base = self._pass_over(fact, "a base is not below the top, and is passed over")
        return looks._replace(
            height=round(height, 3), min_height=round(base, 3), levels=levels, roof_height=round(roof, 3)
        )

    def _height(self) -> float:
        """Some sources give the roof's and the ground's levels above the sea instead."""
        if height := self._metres("height"):
            return height
        top, ground = (next(map(measure, self._texts(fact)), None) for fact in ("top_level", "ground_level"))
        return top - ground if top is not None and ground is not None and 0 < top - ground < 500 else 0.0

    def _roof_height(self, looks: Described, outline: BaseGeometry) -> float:
        if given := self._metres("roof_height", may_be_none=True):
            return given
        angles = (measure(text.removesuffix("°")) for text in self._texts("roof_angle"))
        if looks.roof_shape in _STEEPNESS and (angle := next((one for one in angles if one and 0 < one < 90), 0)):
            return min(_run(looks, outline) * math.tan(math.radians(angle)), limits.BUILDING_HEIGHT)
        return self.options.storey_height * self._storeys("roof_levels", may_be_none=True)

    def _use(self) -> str:
        made = self._word(vocabulary.MAN_MADE, "man_made")
        use = self._word(vocabulary.USES, "part", "building", "use")
        # A church that also has `tower:type` is more than its tower.
        is_tower = "tower" in (made, use) or self.facts.get("part") or not use
        if is_tower and (kind := self._word(vocabulary.TOWER_TYPES, "tower")):
            return kind
        if made:
            return use if (made, use) == ("tower", "structure") else made
        is_open = word_of(self.facts, "wall") == "no" or (not use and word_of(self.facts, "amenity") == "shelter")
        return "canopy" if is_open else use

    def _texts(self, *facts: str) -> Iterator[str]:
        return (said.text for fact in facts for said in self.facts.get(fact, ()))

    def _word(self, table: Mapping[str, str], *facts: str) -> str:
        words = (plain_key(text.partition(";")[0]) for text in self._texts(*facts))
        return next((table[word] for word in words if word in table), "")

    def _color(self, fact: str) -> str:
        return next(filter(None, (_parse_color(text[:100]) for text in self._texts(fact))), "")

    def _metres(self, fact: str, may_be_none: bool = False) -> float:
        for said in self.facts.get(fact, ()):
            unit = self.options.units.of_heights(said.unit)
            if (metres := self._number(said, unit, limits.BUILDING_HEIGHT, may_be_none, "a height")) is not None:
                if not said.unit and is_bare(said.text):
                    self.options.units.report_bare_height(self.source_id, self.options.remarks)
                return metres
        return 0.0

    def _storeys(self, fact: str, may_be_none: bool = False) -> float:
        most = min(_MOST_LEVELS, limits.BUILDING_HEIGHT / self.options.storey_height)
        found = (self._number(said, 1.0, most, may_be_none, "a number of levels") for said in self.facts.get(fact, ()))
        return next((number for number in found if number is not None), 0.0)

    def _number(self, said: Said, unit: float, most: float, may_be_none: bool, what: str) -> float | None:
        number = None if _SENTINEL.fullmatch(said.text) else measure(said.text, unit)
        if number is not None and 0 < round(number, 3) <= most:
            return round(number, 3)
        is_none = may_be_none and number is not None and -most < number <= 0
        # A Shapefile's "building_m" may be the material as well as the lowest level.
        if not is_none and plain_key(said.text) not in vocabulary.MATERIALS:
            self._report(said, f"{what} cannot be used, and is passed over")
        return None

    def _pass_over(self, fact: str, message: str) -> float:
        self._report(self.facts[fact][0], message)
        return 0.0

    def _report(self, said: Said, message: str) -> None:
        example = f"{self.source_id} ({said.column} = {said.text[:30]!r})"
        self.options.remarks.add("warning", message, example, "height")


def _run(looks: Described, outline: BaseGeometry) -> float:
    """The level distance from a roof's eaves to its highest point."""
    sides = np.diff(shapely.get_coordinates(shapely.oriented_envelope(outline))[:3], axis=0)
    lengths = np.hypot(*sides.T)
    span = lengths.min()
    if looks.roof_shape in _DIRECTED and looks.roof_direction:
        bearing = math.radians(looks.roof_direction)
        span = lengths[np.argmax(np.abs(sides @ (math.sin(bearing), -math.cos(bearing))) / lengths)]
    elif looks.roof_shape in _DIRECTED and looks.roof_orientation == "across":
        span = lengths.max()
    return float(span) / (1 if looks.roof_shape == "shed" else 2)


def _bearing(text: str) -> float:
    """Degrees or a point of the compass, from above 0 to 360; or 0 if it is neither."""
    point = re.sub(r"orth|outh|ast|est|[\s_-]", "", text.casefold())
    degrees = vocabulary.COMPASS.get(point, measure(text.removesuffix("°")))
    return 0.0 if degrees is None or not 0 <= degrees <= 360 else round(degrees, 3) or 360.0


@lru_cache(maxsize=4096)
def _parse_color(text: str) -> str:
    """A CSS colour, a hexadecimal one with no "#", or the first of several, as "#rrggbb"."""
    text = re.sub(r"[\s_-]", "", text.partition(";")[0].casefold())
    try:
        channels = ImageColor.getrgb(f"#{text}" if re.fullmatch("[0-9a-f]{6}", text) else text)[:3]
    except ValueError:
        return ""
    return "#" + bytes(min(255, max(0, channel)) for channel in channels).hex()
