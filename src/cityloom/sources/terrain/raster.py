"""A rectangle of heights, and where on the Earth its samples lie."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Geod, Transformer

from cityloom.geometry.primitives import Floats

WGS84 = CRS.from_epsg(4326)
#: West, south, east and north in degrees. Across the date line, west is more than east.
Extent = tuple[float, float, float, float]


@dataclass(eq=False)
class Raster:
    """A place in it is a column and a row, which are whole numbers at its samples."""

    columns: int
    rows: int
    #: Horizontal alone.
    crs: CRS
    #: The first sample's x and y.
    origin: Floats
    #: How x (first row) and y (second) change with a column and with a row.
    steps: Floats
    #: How far it reaches beyond its outer samples, in samples.
    rim: float
    is_ellipsoidal: bool
    #: The metres in some rows and columns, with NaN for voids.
    read: Callable[[slice, slice], Floats]

    def places(self, degrees: Floats) -> Floats:
        """Shape (points, 2). They are not finite where the system does not reach."""
        x, y = degrees.T if self._transformer is None else self._transformer.transform(*degrees.T)
        if self.turn:
            x = x - self.turn * np.round((x - self._coordinates(self._middle)[0, 0]) / self.turn)
        return self.from_origin(x - self.origin[0], y - self.origin[1])

    def from_origin(self, x: Floats, y: Floats) -> Floats:
        (a, b), (c, d) = self.steps
        return np.asarray(np.column_stack([d * x - b * y, a * y - c * x]) / (a * d - b * c))

    def may_cover(self, degrees: Floats) -> NDArray[np.bool_]:
        """Far cheaper than projecting. It is generous, since the extent is measured at a few points only."""
        west, south, east, north = self.extent
        width, height = east - west + (360 if east < west else 0), north - south
        is_near = np.abs(degrees[:, 1] - (south + north) / 2) <= 0.6 * height
        is_near[is_near] = (degrees[is_near, 0] - west + 0.1 * width) % 360 <= 1.2 * width
        return is_near

    def covers(self, places: Floats) -> NDArray[np.bool_]:
        # The allowance keeps rounding from opening a crack between two files.
        return np.asarray((np.abs(places - self._middle) <= self._middle + self.rim + 1e-6).all(axis=1))

    @cached_property
    def turn(self) -> float:
        """The x that goes once round the Earth, or 0 where x is no longitude."""
        return round(2 * np.pi / self.crs.axis_info[0].unit_conversion_factor, 6) if self.crs.is_geographic else 0.0

    @cached_property
    def metres(self) -> Floats:
        """From one column to the next and from one row to the next, in its middle."""
        ends = self._degrees(self._middle + np.array([[-0.5, 0], [0, -0.5], [0.5, 0], [0, 0.5]]))
        return np.asarray(np.round(Geod(ellps="WGS84").inv(*ends[:2].T, *ends[2:].T)[2], 4))

    @cached_property
    def extent(self) -> Extent:
        along = np.linspace(-1, 1, 33)
        lattice = np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)
        degrees = self._degrees(self._middle + lattice * (self._middle + self.rim))
        longitudes, latitudes = degrees[np.isfinite(degrees).all(axis=1)].T
        middle = self._degrees(self._middle)[0, 0]
        if not self.turn:
            longitudes = middle + (longitudes - middle + 180) % 360 - 180
        return spanning(longitudes.min(), latitudes.min(), longitudes.max(), latitudes.max())

    @cached_property
    def _middle(self) -> Floats:
        return np.array([[(self.columns - 1) / 2, (self.rows - 1) / 2]])

    @cached_property
    def _transformer(self) -> Transformer | None:
        is_plain = self.crs.equals(WGS84, ignore_axis_order=True)
        return None if is_plain else Transformer.from_crs(WGS84, self.crs, always_xy=True)

    def _coordinates(self, places: Floats) -> Floats:
        return np.asarray(self.origin + places[:, :1] * self.steps[:, 0] + places[:, 1:] * self.steps[:, 1])

    def _degrees(self, places: Floats) -> Floats:
        coordinates = self._coordinates(places)
        if self._transformer is None:
            return coordinates
        return np.column_stack(self._transformer.transform(coordinates[:, 0], coordinates[:, 1], direction="INVERSE"))


def spanning(west: float, south: float, east: float, north: float) -> Extent:
    """With longitudes that may run past 180° brought back within it."""
    west, south, east, north = (round(float(one), 7) for one in (west, max(south, -90), east, min(north, 90)))
    if east - west >= 360:
        return -180.0, south, 180.0, north
    return round((west + 180) % 360 - 180, 7), south, round(180 - (180 - east) % 360, 7), north
