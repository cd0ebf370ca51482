"""A cell's share of a town: all that lies in it or near enough to shape it. Places are measured from its corner."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.polygons import Polygons
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground.field import SEGMENT, Segments
from cityloom.sources.ground.maps import Area, Spot, Tags
from cityloom.sources.ground.pieces import PIECE, Pieces
from cityloom.sources.ground.relief import ACROSS, interpolated

#: In metres. A cell is meshed this far past its edges, so that it knows what its neighbours have along them.
RIM = 0.25
#: The lattice's first point and the one past its last, each way, for that.
FIRST, PAST = -1, ACROSS + 2


class Street(NamedTuple):
    """What the pieces of one way have in common."""

    id: str
    mode: int
    attributes: dict[str, Any]
    tags: Tags


class Plots(NamedTuple):
    """Level ground, under buildings and lots."""

    outlines: Polygons
    levels: Floats
    #: How far round each the ground is paved.
    aprons: Floats
    #: Whether the map sends a road through each. Any other keeps the road out.
    are_crossed: NDArray[np.bool_]
    #: What a lot is laid with. It is empty under a building.
    surfaces: NDArray[Any]

    def take(self, rows: NDArray[Any]) -> "Plots":
        return Plots._make(column[rows] for column in self)

    def beside(self, others: "Plots") -> "Plots":
        return Plots._make(map(np.concatenate, zip(self, others, strict=True)))


@dataclass
class CellShare:
    #: How many cells along x and z it begins.
    place: tuple[int, int]
    #: The heights at `relief.lattice(FIRST, PAST)`.
    land: Floats
    segments: Segments
    pieces: Pieces
    streets: list[Street]
    #: A small one is whole, and a large one is cut off just outside the cell.
    areas: list[Area]
    spots: list[Spot]
    plots: Plots
    #: What of it lies beyond the town's edge.
    outside: BaseGeometry | None

    def land_at(self, points: Floats) -> Floats:
        return interpolated(lambda x, z: self.land[(z - FIRST) * (PAST - FIRST) + x - FIRST], points)

    @property
    def corners(self) -> int:
        outlines = [*(area.outline for area in self.areas), *self.plots.outlines, self.outside]
        return 4 * len(self.segments) + len(self.spots) + int(shapely.get_num_coordinates(outlines).sum())

    def packed(self) -> list[Any]:
        """As plain values."""
        areas = [area._replace(outline=_binary(area.outline)) for area in self.areas]
        plots = [column.tolist() for column in (_binary(self.plots.outlines), *self.plots[1:])]
        arrays = self.land.astype("<f4").tobytes(), self.segments.tobytes(), self.pieces.tobytes()
        return [self.place, *arrays, self.streets, areas, self.spots, plots, _binary(self.outside)]

    @classmethod
    def unpacked(cls, packed: list[Any]) -> Self:
        place, land, segments, pieces, streets, areas, spots, plots, outside = packed
        outlines, levels, aprons, crossed, surfaces = plots
        return cls(
            tuple(place),
            np.frombuffer(land, "<f4").astype(np.float64),
            np.frombuffer(segments, SEGMENT),
            np.frombuffer(pieces, PIECE),
            [Street(*street) for street in streets],
            [Area(name, kind, shapely.from_wkb(outline), *rest) for name, kind, outline, *rest in areas],
            [Spot(*spot) for spot in spots],
            Plots(
                shapely.from_wkb(np.array(outlines, object)),
                np.array(levels),
                np.array(aprons),
                np.array(crossed, bool),
                np.array(surfaces, object),
            ),
            shapely.from_wkb(outside),
        )


def _binary(geometry: Any) -> Any:
    return shapely.to_wkb(geometry, byte_order=1)
