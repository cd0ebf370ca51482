"""The table that asks for an invented town."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cityloom.base import limits
from cityloom.spec.sources import LOT_GOAL, SourceTable
from cityloom.spec.values import NOT_A_FLAG, KeyedError, Name, Table

Metres = Annotated[float, NOT_A_FLAG]


def _check_side(metres: float) -> float:
    if not limits.LEAST_TOWN_METRES <= metres <= limits.TOWN_METRES:
        raise ValueError(f"must be from {limits.LEAST_TOWN_METRES:g} to {limits.TOWN_METRES:,.0f} metres")
    return metres


class MainStreet(Table):
    """A street of the user's own. A bare list of points stands for one with no name."""

    points: Annotated[list[tuple[Metres, Metres]], Field(min_length=2, max_length=limits.STREET_POINTS)]
    name: Annotated[str, Field(max_length=limits.NAME_LENGTH)] = ""
    width: Annotated[Metres, Field(ge=7, le=30)] = 11.0

    @model_validator(mode="before")
    @classmethod
    def _from_points(cls, entry: Any) -> Any:
        return {"points": entry} if isinstance(entry, list) else entry


class Town(SourceTable):
    """An invented town, which reaches from (0, 0) to the east and to the north."""

    takes_terrain, lays_ground = True, True

    size: Annotated[list[Annotated[Metres, AfterValidator(_check_side)]], Field(min_length=2, max_length=2)]
    pattern: Literal["organic", "radial", "grid", "suburban"] = "organic"
    river: bool = False
    coast: Literal["south", "north", "east", "west"] | None = None
    streets: Annotated[list[MainStreet], Field(max_length=limits.MAIN_STREETS)] = []
    goal: Name = LOT_GOAL

    @model_validator(mode="after")
    def _streets_within(self) -> Self:
        (east, north), margin = self.size, limits.START_METRES
        where = f"x runs from 0 to {east:g}, and z from {-north:g} in the north to 0"
        for number, street in enumerate(self.streets):
            (left, right), (top, bottom) = ((min(along), max(along)) for along in zip(*street.points, strict=True))
            if right <= 0 or left >= east or bottom <= -north or top >= 0:
                raise KeyedError(f"streets.{number}", f"lies outside the town, whose {where}")
            if max(-left, right - east, -north - top, bottom) > margin:
                raise KeyedError(f"streets.{number}", f"runs over {margin:g} m out of the town, whose {where}")
            if max(right - left, bottom - top) < 20:
                raise KeyedError(f"streets.{number}", "is less than 20 m long: its points are metres, as x and z")
        return self

    @property
    def size_in_words(self) -> str:
        return f"{self.pattern} town of {self.size[0]:,.0f} × {self.size[1]:,.0f} m"

    def check_regions(self, region_size: float) -> None:
        """A region is at least a cell, and the largest town has fewer of those than the limit of shards."""
