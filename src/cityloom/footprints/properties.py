"""A feature's properties, and what they say about its building."""

import json
import operator
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from cityloom import limits
from cityloom.measures import measure
from cityloom.names import look_up_tag, plain_key

#: Values are text, so that they read the same whatever type an edit elsewhere gives their column.
Tags = dict[str, str]
_NESTED = ("tags", "other_tags", "all_tags")
_HSTORE = re.compile(r'"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"')
_WHOLE = re.compile(r"-?[0-9]+\.0")
_HEIGHTS = ("height", "building_height", "est_height", "render_height")
_STOREYS = ("building_levels", "levels", "num_floors", "floors", "storeys", "stories", "building_l")
_USES = {
    "house": "house detached semidetached_house semi terrace bungalow cabin farm static_caravan dwelling_house",
    "flats": "apartments residential dormitory hotel",
    "office": "office commercial",
    "shop": "retail supermarket kiosk mall",
    "civic": "civic public government school university college kindergarten hospital library museum fire_station "
    "train_station transportation education medical entertainment",
    "worship": "church cathedral chapel mosque synagogue temple shrine religious",
    "industrial": "industrial warehouse factory manufacture hangar barn stable agricultural sports_hall stadium parking",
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


def tags_of(columns: Mapping[str, NDArray[Any]], count: int) -> list[Tags]:
    """Each feature's properties that have a value, with those that were nested under `tags` among them."""
    tags: list[Tags] = [{} for _ in range(count)]
    # Nested ones first, so that a column wins. By name, since the columns' order follows the features'.
    for name in sorted(columns, key=lambda name: (plain_key(name) not in _NESTED, name)):
        column = columns[name]
        rows = _with_values(column)
        for row, value in zip(
            rows.tolist(), column[rows] if column.dtype == np.float32 else column[rows].tolist(), strict=True
        ):
            pairs = _nested(value) if plain_key(name) in _NESTED else None
            for key, given in pairs or ((name, value),):
                if (kept := _tidy(given)) is not None:
                    tags[row][key] = kept
    return [dict(sorted(found.items())) for found in tags]


def _with_values(column: NDArray[Any]) -> NDArray[np.intp]:
    """The rows that are not empty, which in most of OpenStreetMap's columns are few."""
    if column.dtype == object:
        return np.flatnonzero(np.frompyfunc(operator.is_not, 2, 1)(column, None).astype(bool))
    return np.flatnonzero(column == column)


def _nested(value: object) -> list[tuple[str, object]] | None:
    """The pairs in a JSON object, or in the text that GDAL makes of OpenStreetMap's tags."""
    if not isinstance(value, str):
        return None
    try:
        table = json.loads(value)
    except (ValueError, RecursionError):
        return [(key, re.sub(r"\\(.)", r"\1", text)) for key, text in _HSTORE.findall(value)] or None
    return [(_text(key), item) for key, item in table.items()] if isinstance(table, dict) else None


def _text(text: str) -> str:
    return text.strip()[: limits.TEXT_LENGTH].encode(errors="replace").decode()


def _tidy(value: object) -> str | None:
    """A value as text, or None if it is empty. The parts of a list have ";" between them, as OpenStreetMap's do."""
    if isinstance(value, np.ndarray | list):
        value = ";".join(filter(None, map(_tidy, list(value))))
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

    def first(values: Iterator[str], most: float, scale: float = 1.0) -> float:
        return next((round(found, 3) for value in values if 0 < (found := measure(value, scale) or 0) <= most), 0.0)

    def word(table: dict[str, str], *names: str) -> str:
        return next((table[key] for value in given(*names) if (key := plain_key(value)) in table), "")

    named = [] if column is None or (own := look_up_tag(tags, column)) is None else [own]
    most_storeys = limits.BUILDING_HEIGHT / storey_height
    levels, roof_height = first(given(*_STOREYS), most_storeys), first(given("roof_height"), limits.BUILDING_HEIGHT)
    height = first(iter(named), limits.BUILDING_HEIGHT, unit) or first(given(*_HEIGHTS), limits.BUILDING_HEIGHT)
    height = height or (levels and min(round(levels * storey_height + roof_height, 3), limits.BUILDING_HEIGHT))
    base = first(given("min_height", "building_min_height", "render_min_height"), limits.BUILDING_HEIGHT)
    base = base or round(storey_height * first(given("building_min_level", "min_level", "min_floor"), most_storeys), 3)
    described = Described(
        height=height,
        min_height=base if not height or base < height else 0.0,
        levels=levels,
        building_use=word(_USE_OF, "building", "building_use", "class", "subtype", "use", "building_part"),
        roof_shape=word(_ROOF_OF, "roof_shape", "building_roof_shape"),
        roof_height=roof_height,
        wall_color=_color(
            given("building_colour", "building_color", "facade_color", "facade_colour", "colour", "color")
        ),
        roof_color=_color(given("roof_colour", "roof_color", "building_roof_colour")),
    )
    return described, None if height else next(iter([*named, *given(*_HEIGHTS, *_STOREYS)]), None)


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
