"""A floor as metric rasters: where an agent can stand, and which room each place is in."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.base.errors import InputError
from cityloom.geometry.indices import expand
from cityloom.results.boxes import Box, along
from cityloom.results.furniture import is_in_the_way
from cityloom.results.openings import BALCONY_JOINT
from cityloom.results.prisms import Nearby, Prism, PrismPiece, bounds_of, edges_of, grown, pieces_of, united
from cityloom.results.rooms import Floor, Interior

VALUES = {"occupied": 0, "outside": 128, "stairs": 192, "free": 255}
FINEST, COARSEST = 0.005, 0.5
_MOST_PIXELS = 50_000_000
#: The ground kept around the walls and balconies, which holds the entrance's open leaves.
_MARGIN = 1.5
_HALF_WALL = 0.06
#: The thickness of a balcony's parapet or railing.
RIM = 0.08
#: Settles a pixel's centre that lies on an edge the same way, however the building is turned in the city.
_NUDGE = 1e-5


def check_resolution(resolution: float) -> None:
    if not FINEST <= resolution <= COARSEST:
        raise InputError(f"the resolution is in metres a pixel, from {FINEST} to {COARSEST}, not {resolution}")


@dataclass(frozen=True)
class PixelGrid:
    """Pixels in a building's coordinates: columns run along x and rows along z, from the corner (x, z)."""

    x: float
    z: float
    resolution: float
    columns: int
    rows: int

    @classmethod
    def over(cls, interior: Interior, resolution: float) -> "PixelGrid":
        """One grid for all the floors, so that their rasters stack."""
        covered = [prism for floor in interior.floors for prism in (*floor.outlines, *floor.entered_decks)]
        extent = bounds_of(covered).grown(_MARGIN, _MARGIN)
        x, z = (round(value, 6) for value in extent.corners()[0])
        columns, rows = (math.ceil(side / resolution - 1e-6) for side in (extent.width, extent.depth))
        if columns * rows > _MOST_PIXELS:
            raise InputError(
                f"a resolution of {resolution} m makes rasters of {columns:,} × {rows:,} pixels, "
                f"and the limit is {_MOST_PIXELS:,} in all"
            )
        return cls(x, z, resolution, columns, rows)

    def paint(self, raster: NDArray[Any], box: Box, value: int) -> None:
        """Set the pixels whose centres are in a box."""
        corners = (np.array(box.corners()) - (self.x, self.z)) / self.resolution
        left, top = np.clip(np.floor(corners.min(axis=0)), 0, (self.columns, self.rows)).astype(int)
        right, bottom = np.clip(np.ceil(corners.max(axis=0)), 0, (self.columns, self.rows)).astype(int)
        x = self.x + (np.arange(left, right) + 0.5) * self.resolution - box.centre[0] + _NUDGE
        z = self.z + (np.arange(top, bottom)[:, None] + 0.5) * self.resolution - box.centre[1] + _NUDGE
        dx, dz = box.right
        inside = (abs(x * dx + z * dz) <= box.width / 2) & (abs(z * dx - x * dz) <= box.depth / 2)
        raster[top:bottom, left:right][inside] = value

    def fill(self, raster: NDArray[Any], pieces: Sequence[PrismPiece], value: int) -> None:
        """Set the pixels whose centres are in a polygon: those with an odd number of its edges to their left."""
        if not pieces:
            return
        # Shape (edges, 2 ends, 2), in pixels, with the centres on whole numbers.
        edges = (np.array(list(edges_of(pieces))) - (self.x, self.z) - _NUDGE) / self.resolution - 0.5
        rounded = np.clip(np.ceil(edges), 0, (self.columns, self.rows)).astype(np.intp)
        (left, top), (right, bottom) = rounded.min(axis=(0, 1)), rounded.max(axis=(0, 1))
        # Each edge crosses the rows from its upper end to just before its lower one.
        first, end = np.sort(rounded[:, :, 1]).T
        edge, step = expand(end - first)
        row, (x, z), (far_x, far_z) = first[edge] + step, edges[edge, 0].T, edges[edge, 1].T
        column = np.clip(np.ceil(x + (row - z) / (far_z - z) * (far_x - x)), left, right).astype(np.intp)
        crossings = np.zeros((bottom - top, right - left + 1), bool)
        np.logical_xor.at(crossings, (row - top, column - left), True)
        raster[top:bottom, left:right][np.logical_xor.accumulate(crossings, axis=1)[:, :-1]] = value

    def least(self, box: Box) -> float:
        """How thick a box must be to leave no gap between its pixels."""
        return self.resolution * (abs(box.right[0]) + abs(box.right[1]))

    def block(self, raster: NDArray[np.uint8], box: Box) -> None:
        """Mark an obstacle, at least a pixel thick."""
        least = self.least(box)
        self.paint(raster, replace(box, width=max(box.width, least), depth=max(box.depth, least)), VALUES["occupied"])


def _add_balconies(raster: NDArray[np.uint8], decks: Sequence[Prism], floor: Floor, grid: PixelGrid) -> None:
    """Each has a rim, except against the wall."""
    whole, building = united(decks, BALCONY_JOINT), united(floor.outlines)
    grid.fill(raster, pieces_of(whole), VALUES["free"])
    for start, end in edges_of(pieces_of(whole)):
        rim = along(start, end, RIM)
        if building.distance(shapely.Point(rim.centre)) > RIM:
            grid.block(raster, replace(rim, centre=rim.at(0, RIM / 2)))


def _middles_of_walls(floor: Floor, gaps: Sequence[Box]) -> Iterator[Box]:
    """Lines round each room, which stop at its doorways."""
    cuts = [Prism.of_box(gap.grown(1e-6, _HALF_WALL / 2)).polygon for gap in gaps]
    nearby = Nearby(cuts, cuts)
    for room in floor.rooms:
        ring = grown(room.space.polygon, _HALF_WALL).boundary
        for line in shapely.get_parts(ring - shapely.union_all(nearby.within(0, ring))):
            yield from (along(*ends) for ends in pairwise(line.coords))


def occupancy(floor: Floor, grid: PixelGrid) -> NDArray[np.uint8]:
    raster = np.full((grid.rows, grid.columns), VALUES["outside"], np.uint8)
    if decks := floor.entered_decks:
        _add_balconies(raster, decks, floor, grid)
    for outline in floor.outlines:
        grid.fill(raster, outline.pieces, VALUES["occupied"])
    for room in floor.rooms:
        grid.fill(raster, room.space.pieces, VALUES["free"])
    gaps = [replace(door.box, depth=max(door.box.depth, 2 * _HALF_WALL)) for door in floor.doors]
    for gap in gaps:
        grid.paint(raster, gap.grown(0, grid.least(gap) / 2), VALUES["free"])
    # At a coarse resolution a wall could fall between two rows of centres.
    for wall in _middles_of_walls(floor, gaps):
        grid.block(raster, wall)
    obstacles = [leaf for door in floor.doors for leaf in door.leaves]
    for room in floor.rooms:
        for well in (*room.flights_from_below, *room.wells):
            grid.paint(raster, well.box, VALUES["stairs" if well.kind == "stairs" else "occupied"])
        obstacles += [*room.partitions, *(item.box for item in room.items if not item.is_group)]
    for box in obstacles:
        if is_in_the_way(box, floor.elevation):
            grid.block(raster, box)
    return raster


def room_labels(floor: Floor, grid: PixelGrid, labels: Mapping[str, int]) -> NDArray[np.uint16]:
    raster = np.zeros((grid.rows, grid.columns), np.uint16)
    for room in floor.rooms:
        grid.fill(raster, room.space.pieces, labels[room.id])
    return raster
