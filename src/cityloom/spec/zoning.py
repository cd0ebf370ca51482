"""The table that says what is wanted where in a city."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, WrapValidator, model_validator

from cityloom.base import limits
from cityloom.spec.sources import FilePath
from cityloom.spec.suffixes import is_picture
from cityloom.spec.values import NOT_A_FLAG, KeyedError, Name, ParamValue, Table

#: What a zone sets, by the attributes' names.
Wishes = dict[str, bool | int | float | str]
#: The attributes that are numbers, each with its greatest; and those that are text, even if it is all digits.
NUMBERS = {"height": limits.BUILDING_HEIGHT, "storeys": limits.ZONE_STOREYS, "big_share": 1}
WORDS = ("district", "style", "wall_color", "roof_color")
_COLOR = re.compile(r"#([0-9a-fA-F]{3}){1,2}")


def channels(color: str) -> tuple[int, ...]:
    """The red, green and blue of "#rrggbb" or "#rgb"."""
    return tuple(bytes.fromhex(color[1:] if len(color) == 7 else "".join(2 * digit for digit in color[1:])))


def check_wishes(wishes: Wishes) -> Wishes:
    for name, value in wishes.items():
        if not name.isidentifier():
            raise KeyedError(name, "is not an attribute's name, which has letters, digits and '_'")
        if name == "source_id":
            raise KeyedError(name, "tells one building from another, so a zone cannot set it")
        if name in NUMBERS and (isinstance(value, str | bool) or not 0 <= value <= NUMBERS[name]):
            raise KeyedError(name, f"must be a number from 0 to {NUMBERS[name]:,.0f}, not {value!r:.60}")
        if name == "storeys" and float(value) % 1:
            raise KeyedError(name, f"must be a whole number, not {value!r}")
        if name in WORDS and not isinstance(value, str):
            raise KeyedError(name, f"must be a string, not {value!r}")
        if name in ("wall_color", "roof_color") and value and not _COLOR.fullmatch(str(value)):
            raise KeyedError(name, f'must be a colour such as "#c08040", not {value!r:.60}')
    return wishes


def _check_place(place: object) -> object:
    if not isinstance(place, list | tuple) or len(place) != 2:
        raise ValueError("must be two numbers, [x, z]; z is negative to the north")
    return place


Attributes = Annotated[dict[Name, ParamValue], Field(max_length=limits.ZONE_ATTRIBUTES), AfterValidator(check_wishes)]
Coordinate = Annotated[float, Field(ge=-limits.ZONE_METRES, le=limits.ZONE_METRES), NOT_A_FLAG]
#: A place in the city, as x and z.
Place = Annotated[tuple[Coordinate, Coordinate], BeforeValidator(_check_place)]


def _check_meaning(meaning: object, _: object) -> Any:
    """Each kind is checked alone, so that an error does not list what both kinds would have wanted."""
    if not isinstance(meaning, str | dict):
        raise ValueError('must be a district such as "park", or a table of attributes')
    return TypeAdapter(Name if isinstance(meaning, str) else Attributes).validate_python(meaning)


class Zone(Table):
    """A polygon, and the attributes of what stands in it."""

    points: Annotated[list[Place], Field(min_length=3, max_length=limits.OUTLINE_CORNERS)]
    set: Attributes


class Zoning(Table):
    """A picture or a file of polygons, and `zones` that lie on top of that."""

    path: FilePath | None = None
    #: For each colour of a picture: a district, or a table of attributes. A file without these holds polygons.
    colors: Annotated[
        dict[Name, Annotated[Name | Attributes, WrapValidator(_check_meaning)]], Field(max_length=limits.ZONE_COLORS)
    ] = {}
    zones: Annotated[list[Zone], Field(max_length=limits.DRAWN_ZONES)] = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.colors and not self.path:
            raise KeyedError("path", "this key is required with colors, and names the picture that has them")
        if self.path and not self.colors and is_picture(self.path):
            raise KeyedError("colors", 'this key is required with a picture, as in colors = { "#00ff00" = "park" }')
        listed: dict[tuple[int, ...], str] = {}
        for color in self.colors:
            if not _COLOR.fullmatch(color):
                raise KeyedError(f"colors.{color}", 'is not a colour: write it as "#rrggbb"')
            if (first := listed.setdefault(channels(color), color)) != color:
                raise KeyedError(f"colors.{color}", f"is the same colour as {first!r}")
        if len({name for wishes in self.wishes.values() for name in wishes}) > limits.ZONE_ATTRIBUTES:
            raise ValueError(f"sets more than the limit of {limits.ZONE_ATTRIBUTES} different attributes")
        return self

    @property
    def wishes(self) -> dict[str, Wishes]:
        """What each colour and then each zone sets, by its key in the spec."""
        painted = {color: {"district": one} if isinstance(one, str) else one for color, one in self.colors.items()}
        drawn = {f"zoning.zones.{number}": zone.set for number, zone in enumerate(self.zones)}
        return {f"zoning.colors.{color}": dict(wishes) for color, wishes in painted.items()} | drawn

    @property
    def paths(self) -> list[str]:
        return [self.path] if self.path else []

    def path_for(self, names: Sequence[str]) -> str:
        """What `path` says once its file has this name."""
        return names[0]
