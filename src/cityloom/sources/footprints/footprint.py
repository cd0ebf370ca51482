"""A feature that is to be built, while the file is surveyed."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from cityloom.sources.footprints.description import Described
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.footprints.shares import Polygons

#: The top of a building whose height is left to the grammar.
ANY_HEIGHT = 1e6


class Door(NamedTuple):
    """Where a building is entered, and the way that the wall there faces."""

    x: float
    z: float
    outward_x: float
    outward_z: float


@dataclass(slots=True, eq=False)
class Footprint:
    """`outline` is in the city's x and z, and `ground` is its y."""

    id: str
    source_id: str
    outline: BaseGeometry
    ground: float
    tags: Tags
    described: Described
    #: Whether the data gives its ground.
    has_ground: bool = False
    #: If it is a solid: the third coordinate of its lowest point, in metres.
    solid_base: float | None = None
    is_part: bool = False
    #: The source id of the building that it is a part of.
    part_of: str = ""
    #: Why it is not built after all.
    reason: str = ""
    #: Only a town that has ground has doors, and a building of several parts has one.
    door: Door | None = None
    #: What its zone sets besides that which is `described`.
    zoned: dict[str, object] = field(default_factory=dict)

    @property
    def bottom(self) -> float:
        return self.ground + self.described.min_height

    @property
    def top(self) -> float:
        return self.ground + (self.described.height or ANY_HEIGHT)

    @property
    def has_walls(self) -> bool:
        return self.described.building_use != "canopy"

    def complete_from(self, other: Described, *names: str) -> None:
        """Take those of these attributes that it lacks."""
        lacking = (name for name in names if not getattr(self.described, name))
        self.described = self.described._replace(**{name: getattr(other, name) for name in lacking})


def outlines_of(footprints: list[Footprint]) -> Polygons:
    return np.fromiter((one.outline for one in footprints), object, len(footprints))
