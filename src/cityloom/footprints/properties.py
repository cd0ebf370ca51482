"""A feature's properties, and what they say about its building."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import ImageColor

from cityloom import limits
from cityloom.measures import measure
from cityloom.names import look_up_tag, plain_key

#: Values are text, so that they read the same whatever type an edit elsewhere gives their column.
Tags = dict[str, str]
_NESTED = ("tags", "other_tags", "all_tags")
_HSTORE = re.compile(r'"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"')
_WHOLE = re.compile(r"-?[0-9]+\.0")
#: Some of these names are cut to ten letters, as a Shapefile has them.
_HEIGHTS = ("height", "building_height", "est_height", "render_height")
_STOREYS = ("building_levels", "levels", "num_floors", "floors", "storeys", "stories", "building_l")
_ROOF_HEIGHTS = ("roof_height", "roof_heigh")
_BASES = ("min_height", "building_min_height", "render_min_height")
_BASE_STOREYS = ("building_min_level", "min_level", "min_floor")
_WALL_COLORS = ("building_colour", "building_color", "facade_color", "facade_colour", "facade_col", "colour", "color")
_ROOF_COLORS = ("roof_colour", "roof_color", "roof_colou", "building_roof_colour")
_USES = {
    "house": "house detached semidetached_house semi terrace bungalow cabin farm static_caravan dwelling_house",
    "flats": "apartments residential dormitory hotel",
    "office": "office commercial",
    "shop": "retail supermarket kiosk mall",
    "civic": "civic public government school university college kindergarten hospital library museum fire_station "
    "train_station transportation education medical entertainment",
    "worship": "church cathedral chapel mosque synagogue temple shrine religious",
    "industrial": "industrial warehouse factory manufacture hangar barn stable agricultural sports_hall stadium "
    "parking",
    "shed": "shed garage garages hut service outbuilding greenhouse carport",
    "canopy": "roof canopy",
}
_ROOFS = {
    "flat": "flat",
    "gable": "gabled gable pitched saltbox gambrel round",
    "hip": "hipped hip half_hipped mansard",
    "pyramid": "pyramidal pyramid cone conical",
    "dome": "dome onion spherical",
    "shed": "skillion shed lean_to",
}
_USE_OF, _ROOF_OF = (
    {word: kind for kind, words in table.items() for word in words.split()} for table in (_USES, _ROOFS)
)


class Described(NamedTuple):
    """A `Footprint` node's attributes. A number that is not known is 0, and a word ""."""

    height: float
    min_height: float
    levels: float
    building_use: str
    roof_shape: str
    roof_height: float
    wall_color: str
    roof_color: str


def tidy_tags(properties: Mapping[str, object]) -> Tags:
    """Those that have a value, in the order of their names. One that is nested under `tags` gives way to a column."""
    nested: Tags = {}
    own: Tags = {}
    for name, value in properties.items():
        pairs = _nested(value) if plain_key(name) in _NESTED else None
        for key, given in ((name, value),) if pairs is None else pairs:
            if (text := as_text(given)) is not None:
                (own if pairs is None else nested)[_key(key)] = text
    return dict(sorted((nested | own).items()))


def _nested(value: object) -> list[tuple[str, object]] | None:
    """The pairs in a JSON object, or in the text that GDAL makes of OpenStreetMap's tags."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return [(key, re.sub(r"\\(.)", r"\1", text)) for key, text in _HSTORE.findall(str(value))] or None
    return list(value.items()) if isinstance(value, dict) else None


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """Cached, so that all the features share one copy."""
    return _text(name)


def _text(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip()[: limits.TEXT_LENGTH]).encode(errors="replace").decode()


def as_text(value: object) -> str | None:
    """A value as text, or None if it is empty. The parts of a list have ";" between them, as OpenStreetMap's do."""
    if isinstance(value, np.ndarray | list):
        value = ";".join(filter(None, map(as_text, list(value))))
    elif isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False, sort_keys=True)
    elif isinstance(value, bool | np.bool_):
        value = str(value).lower()
    elif value is None or value != value:
        return None
    text = _text(str(value))
    return (text.removesuffix(".0") if _WHOLE.fullmatch(text) else text) or None


def describe(tags: Tags, column: str | None, unit: float, storey_height: float) -> tuple[Described, str | None]:
    """Also returns a height or a number of storeys that was given and could not be used, if nothing else could be."""
    plain = {plain_key(key): value for key, value in reversed(tags.items())}

    def given(*names: str) -> Iterator[str]:
        return (plain[name] for name in names if name in plain)

    def metres(values: Iterable[str]) -> float:
        return _first_number(values, unit, limits.BUILDING_HEIGHT)

    def storeys(values: Iterable[str]) -> float:
        return _first_number(values, 1.0, limits.BUILDING_HEIGHT / storey_height)

    def word(table: dict[str, str], *names: str) -> str:
        return next((table[key] for value in given(*names) if (key := plain_key(value)) in table), "")

    named = look_up_tag(tags, column) if column else None
    heights = [*([named] if named else []), *given(*_HEIGHTS)]
    height, levels, roof_height = metres(heights), storeys(given(*_STOREYS)), metres(given(*_ROOF_HEIGHTS))
    if levels and not height:
        height = min(round(levels * storey_height + roof_height, 3), limits.BUILDING_HEIGHT)
    base = metres(given(*_BASES)) or round(storey_height * storeys(given(*_BASE_STOREYS)), 3)
    described = Described(
        height=height,
        min_height=base if not height or base < height else 0.0,
        levels=levels,
        building_use=word(_USE_OF, "building", "building_use", "class", "subtype", "use", "building_part"),
        roof_shape=word(_ROOF_OF, "roof_shape", "building_roof_shape"),
        roof_height=roof_height,
        wall_color=_color(given(*_WALL_COLORS)),
        roof_color=_color(given(*_ROOF_COLORS)),
    )
    return described, None if height else next(iter([*heights, *given(*_STOREYS)]), None)


def _first_number(values: Iterable[str], unit: float, most: float) -> float:
    found = (round(measure(value, unit) or 0.0, 3) for value in values)
    return next((number for number in found if 0 < number <= most), 0.0)


def _color(values: Iterator[str]) -> str:
    return next(filter(None, (_parse_color(value[:100]) for value in values)), "")


@lru_cache(maxsize=4096)
def _parse_color(text: str) -> str:
    """A CSS colour, a hexadecimal one with no "#", or the first of several, as "#rrggbb"."""
    text = re.sub(r"[\s_-]", "", text.partition(";")[0].casefold())
    try:
        channels = ImageColor.getrgb(f"#{text}" if re.fullmatch("[0-9a-f]{6}", text) else text)[:3]
    except ValueError:
        return ""
    return "#" + bytes(min(255, max(0, channel)) for channel in channels).hex()
