"""The tables that say what is to be generated. A spec has exactly one, and `cityloom.sources` has a class for each."""

import math
from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from cityloom.base import limits
from cityloom.spec.values import NOT_A_FLAG, KeyedError, Length, Name, Share, Table

#: What the lots of a town are asked for, and those that fill a real place.
LOT_GOAL = "Lot"


class SourceTable(Table):
    """What the rest of cityloom may know of a source without asking which kind it is."""

    #: Its keys that name a file.
    file_keys: ClassVar[tuple[str, ...]] = ()
    #: Whether it can stand on `[terrain]`.
    takes_terrain: ClassVar[bool] = False
    #: Whether it draws ground of its own even without that.
    lays_ground: ClassVar[bool] = False
    if TYPE_CHECKING:  # Each table declares it, in its own place and with its own default.
        goal: str

    @property
    def goals(self) -> list[str]:
        """Those that it asks for, besides that of the ground."""
        return [self.goal]

    @property
    def paths(self) -> dict[str, str]:
        """The files that it reads, by their keys."""
        return {key: getattr(self, key) for key in self.file_keys}

    @property
    @abstractmethod
    def size_in_words(self) -> str:
        """For lists of jobs."""

    @property
    def extent(self) -> float:
        """The longest side that a start shape can have."""
        return limits.OUTLINE_METRES

    def check_regions(self, region_size: float) -> None:
        """Raise a KeyedError if it cannot be cut into regions of this size."""
        if region_size < 1:
            raise KeyedError("output.region_size", "must be at least 1 for a source that is read from a file")


class LatticeTable(SourceTable):
    """Start shapes that stand in columns and rows."""

    @property
    @abstractmethod
    def lattice(self) -> tuple[int, int]:
        """The number of columns, and of rows."""

    @property
    @abstractmethod
    def spacing(self) -> float:
        """The distance between neighbours."""

    def region_side(self, region_size: float) -> int:
        """A region's side in start shapes: the whole number nearest to its size, and at least one."""
        return max(1, int(region_size / self.spacing + 0.5))

    def check_regions(self, region_size: float) -> None:
        (columns, rows), side = self.lattice, self.region_side(region_size)
        shards, starts = -(-columns // side) * -(-rows // side), min(side, columns) * min(side, rows)
        if shards > limits.SHARDS:
            raise KeyedError(
                "output.region_size", f"makes {shards:,} shards, and the limit is {limits.SHARDS:,}: raise it"
            )
        if starts > limits.TILES_PER_SHARD:
            problem = f"puts {starts:,} tiles in a shard, and the limit is {limits.TILES_PER_SHARD:,}: lower it"
            raise KeyedError("output.region_size", problem)


class Grid(LatticeTable):
    """A city of `width` × `length` square tiles."""

    width: Annotated[int, Field(ge=1, le=limits.GRID_SIDE), NOT_A_FLAG]
    length: Annotated[int, Field(ge=1, le=limits.GRID_SIDE), NOT_A_FLAG]
    tile_size: Annotated[float, Field(ge=0.1, le=limits.START_METRES), NOT_A_FLAG] = 60.0
    goal: Name = "Tile"
    big_share: Share = 0.5

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.width * self.length > limits.TILES:
            raise ValueError(f"width × length is {self.width * self.length:,} tiles, and the limit is {limits.TILES:,}")
        return self

    @property
    def size_in_words(self) -> str:
        return f"{self.width} × {self.length} tiles"

    @property
    def extent(self) -> float:
        return self.tile_size

    @property
    def lattice(self) -> tuple[int, int]:
        return self.width, self.length

    @property
    def spacing(self) -> float:
        return self.tile_size


class Object(LatticeTable):
    """`count` variants of one goal, each in a box of the same size."""

    goal: Name
    size: tuple[Length, Length, Length]
    center_on_pivot: bool = True
    count: Annotated[int, Field(ge=1, le=limits.TILES), NOT_A_FLAG] = 1

    @field_validator("size")
    @classmethod
    def _not_a_line(cls, size: tuple[float, float, float]) -> tuple[float, float, float]:
        if sum(side == 0 for side in size) > 1 or any(0 < side < 0.001 for side in size):
            raise ValueError("each side must be at least 0.001 m, but one may be 0")
        return size

    @property
    def size_in_words(self) -> str:
        return "1 variant" if self.count == 1 else f"{self.count:,} variants"

    @property
    def extent(self) -> float:
        return max(self.size)

    @property
    def spacing(self) -> float:
        return 1.5 * max(self.size[0], self.size[2])

    @property
    def lattice(self) -> tuple[int, int]:
        columns = math.isqrt(self.count - 1) + 1
        return columns, -(-self.count // columns)

    def region_side(self, region_size: float) -> int:
        return min(super().region_side(region_size), limits.VARIANTS_ACROSS)


def _check_bbox(bbox: list[float]) -> list[float]:
    west, south, east, north = bbox
    order = "it is [west, south, east, north], in degrees of longitude and latitude"
    if max(abs(west), abs(east)) > 180 or max(abs(south), abs(north)) > 90:
        raise ValueError(f"is not on the Earth: {order}")
    if south >= north:
        raise ValueError(f"its south, {south:g}, must be less than its north, {north:g}: {order}")
    if (east - west) % 360 > 180 or west == east:  # a small one may cross the date line
        raise ValueError(f"its west, {west:g}, must be less than its east, {east:g}: {order}")
    return bbox


Bbox = Annotated[list[Annotated[float, NOT_A_FLAG]], Field(min_length=4, max_length=4), AfterValidator(_check_bbox)]
FilePath = Annotated[str, Field(min_length=1, max_length=4096)]
Wanted = bool | float | Annotated[str, Field(max_length=limits.TEXT_LENGTH)]


class Footprints(SourceTable):
    """Buildings on the outlines in a file. `height`, `id` and `elevation` name its columns."""

    file_keys, takes_terrain = ("path",), True

    path: FilePath
    bbox: Bbox | None = None
    goal: Name = "Footprint"
    layer: Name | None = None
    encoding: Name | None = None
    crs: Annotated[str, Field(min_length=1, max_length=10_000)] | None = None
    id: Name | None = None
    height: Name | None = None
    height_unit: Literal["m", "ft"] | None = None
    elevation: Name | None = None
    elevation_unit: Literal["m", "ft"] | None = None
    #: For each of these columns, the values of the features to build.
    where: Annotated[dict[Name, Wanted | Annotated[list[Wanted], Field(max_length=1000)]], Field(max_length=20)] = {}

    @property
    def size_in_words(self) -> str:
        return self.path[-limits.NAME_LENGTH :]


class Osm(SourceTable):
    """A real town, with its streets and its ground, from an OpenStreetMap extract."""

    file_keys, takes_terrain, lays_ground = ("path",), True, True

    path: FilePath
    bbox: Bbox | None = None
    goal: Name = "Footprint"
    #: Whether the blocks in which no building is mapped are cut into lots.
    fill: bool = False

    @property
    def goals(self) -> list[str]:
        return [self.goal, *[LOT_GOAL] * self.fill]

    @property
    def size_in_words(self) -> str:
        return self.path[-limits.NAME_LENGTH :]
