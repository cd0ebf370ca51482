"""Rasters whose samples lie on one lattice, read as one, so that nothing shows where they meet."""

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.sources.terrain.raster import Raster

#: In samples: how far off the lattice a raster may lie, since files round their corners.
_SLACK = 0.01


class Mosaic:
    """Its places are those of its first raster, continued without end."""

    def __init__(self, first: Raster) -> None:
        self.first = first
        self._members: list[tuple[Raster, int, int]] = []

    def admit(self, raster: Raster) -> Floats | None:
        """The place of the raster's first sample, or None if it is on another lattice."""
        first = self.first
        drift = np.abs(raster.steps - first.steps).max() * max(raster.columns, raster.rows)
        if (raster.is_ellipsoidal, raster.crs) != (first.is_ellipsoidal, first.crs):
            return None
        if drift > _SLACK * np.abs(first.steps).max():
            return None
        x, y = raster.origin - first.origin
        if first.turn:
            x -= first.turn * round(x / first.turn)
        # A turn to the west and to the east as well, for what meets at the date line.
        turns = np.array([0, -1, 1] if first.turn else [0])
        places = first.from_origin(x + first.turn * turns, np.full(len(turns), y))
        fits = np.abs(places - np.round(places)).max(axis=1) <= _SLACK
        if not fits[0]:
            return None
        self._members += [(raster, round(column), round(row)) for column, row in places[fits].tolist()]
        return np.asarray(np.round(places[0]))

    def touches(self, top: int, left: int, rows: int, columns: int) -> bool:
        return any(
            row < top + rows and top < row + raster.rows and column < left + columns and left < column + raster.columns
            for raster, column, row in self._members
        )

    def read(self, top: int, left: int, rows: int, columns: int) -> Floats:
        """Each sample is from the first raster that has it, and NaN if none does."""
        window = np.full((rows, columns), np.nan)
        for raster, column, row in self._members:
            north, south = max(top, row), min(top + rows, row + raster.rows)
            west, east = max(left, column), min(left + columns, column + raster.columns)
            if north < south and west < east:
                part = window[north - top : south - top, west - left : east - left]
                if (is_void := np.isnan(part)).any():
                    samples = raster.read(slice(north - row, south - row), slice(west - column, east - column))
                    np.copyto(part, samples, where=is_void)
        return window
