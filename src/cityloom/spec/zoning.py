"""The table that says what is wanted where in a city."""

from typing import Annotated

from pydantic import Field

from cityloom.spec.sources import FilePath
from cityloom.spec.values import NOT_A_FLAG, Name, ParamValue, Table

#: A place in the city, as x and z.
Place = tuple[Annotated[float, NOT_A_FLAG], Annotated[float, NOT_A_FLAG]]


class Zone(Table):
    """A polygon, and the attributes of what stands in it."""

    points: Annotated[list[Place], Field(min_length=3)]
    set: dict[Name, ParamValue]


class Zoning(Table):
    """A picture or a file of polygons, and `zones` that lie on top of that."""

    path: FilePath | None = None
    #: For each colour of a picture: a district, or a table of attributes.
    colors: dict[Name, Name | dict[Name, ParamValue]] = {}
    zones: list[Zone] = []
