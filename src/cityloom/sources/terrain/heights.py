"""The height of the ground at any points, from a list of terrain files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.sources.terrain import cubic, geoid
from cityloom.sources.terrain.errors import DOWNLOAD_AGAIN, TerrainError
from cityloom.sources.terrain.hgt import HgtTiles
from cityloom.sources.terrain.mosaic import Mosaic
from cityloom.sources.terrain.pyramid import TILE, Pyramid
from cityloom.sources.terrain.raster import Extent, Raster, spanning

_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_POINTS_AT_ONCE = 1 << 17


class _Sheet(NamedTuple):
    """A raster, and where its first sample lies in the mosaic that the pyramid stands on."""

    raster: Raster
    corner: Floats
    pyramid: Pyramid


def above_sea(files: Sequence[tuple[str, Path]], degrees: Floats, spacing: float) -> Floats:
    """Metres above the geoid at longitudes and latitudes that lie `spacing` metres apart, or NaN where no file reaches.

    A file is the user's name for it, and where it is. Points that follow each other should lie close together.
    """
    heights = np.empty(len(degrees))
    with _opened(files) as rasters, np.errstate(all="ignore"):
        sheets = _sheets([raster for of_a_file in rasters for raster in of_a_file], spacing)
        for start in range(0, len(degrees), _POINTS_AT_ONCE):
            some = slice(start, start + _POINTS_AT_ONCE)
            heights[some] = np.round(_heights(sheets, degrees[some]) * 1024) / 1024 + 0.0
    return heights


def extent(files: Sequence[tuple[str, Path]]) -> list[Extent]:
    """Each file's west, south, east and north in degrees. Across the date line, west is more than east."""
    with _opened(files) as rasters, np.errstate(all="ignore"):
        return [_around([raster.extent for raster in of_a_file]) for of_a_file in rasters]


def _around(extents: list[Extent]) -> Extent:
    west, south, east, north = np.array(extents).T
    nearby = west - 360 * np.round((west - west[0]) / 360)
    widths = np.where(east < west, east + 360, east) - west
    return spanning(nearby.min(), south.min(), (nearby + widths).max(), north.max())


@contextmanager
def _opened(files: Sequence[tuple[str, Path]]) -> Iterator[list[list[Raster]]]:
    with ExitStack() as closing:
        tiles = HgtTiles(closing)
        yield [_rasters(name, path, tiles, closing) for name, path in files]


def _rasters(name: str, path: Path, tiles: HgtTiles, closing: ExitStack) -> list[Raster]:
    """The format is told by the first bytes. No tile starts with the heights that those would stand for."""
    try:
        with path.open("rb") as file:
            head = file.read(4)
    except OSError as error:
        raise TerrainError(name, f"cannot be read: {error.strerror}") from None
    if not head:
        raise TerrainError(name, "is empty", DOWNLOAD_AGAIN)
    if head in _TIFF:
        if find_spec("rasterio") is None:
            message = "is a GeoTIFF, which needs the extra cityloom[raster]"
            raise TerrainError(name, message, "add it with: pip install rasterio")
        from cityloom.sources.terrain.geotiff import open_geotiff

        return [open_geotiff(name, path, closing)]
    if head.startswith(b"PK"):
        return tiles.zipped(name, path)
    return tiles.gzipped(name, path) if head.startswith(b"\x1f\x8b\x08") else tiles.plain(name, path)


def _sheets(rasters: list[Raster], spacing: float) -> list[_Sheet]:
    pyramids: dict[Mosaic, Pyramid] = {}
    sheets = []
    for raster in rasters:
        for mosaic in (*pyramids, Mosaic(raster)):
            if (corner := mosaic.admit(raster)) is not None:
                if mosaic not in pyramids:
                    pyramids[mosaic] = Pyramid(mosaic, spacing)
                sheets.append(_Sheet(raster, corner, pyramids[mosaic]))
                break
    return sheets


def _heights(sheets: list[_Sheet], degrees: Floats) -> Floats:
    heights = np.full(len(degrees), np.nan)
    # A later file replaces a height if its cells are smaller than this: 0 for a measured one, more for a filled void.
    doubts = np.full(len(degrees), np.inf)
    for raster, corner, pyramid in sheets:
        wanted = np.flatnonzero(doubts > pyramid.cell_metres)
        wanted = wanted[raster.may_cover(degrees[wanted])]
        places = raster.places(degrees[wanted])
        is_covered = raster.covers(places)
        wanted, places = wanted[is_covered], places[is_covered] + corner
        found, voids = _sampled(pyramid, (places + 0.5) / pyramid.samples - 0.5)
        if raster.is_ellipsoidal:
            found -= geoid.undulation(degrees[wanted])
        # A narrow void is better filled from its sides than from much coarser data.
        doubt = np.where(voids > 0, np.maximum(voids / 2, 1.5 * pyramid.cell_metres), 0)
        is_better = doubt < doubts[wanted]
        heights[wanted[is_better]], doubts[wanted[is_better]] = found[is_better], doubt[is_better]
    return heights


def _sampled(pyramid: Pyramid, places: Floats) -> tuple[Floats, Floats]:
    """At columns and rows of cells: the heights, and about how far into a void each lies."""
    heights, voids = np.empty(len(places)), np.zeros(len(places))
    nearest = np.floor(places + 0.5).astype(np.int64)
    tiles = nearest // TILE
    order = np.lexsort(tiles.T)
    starts = np.flatnonzero(np.diff(tiles[order], axis=0).any(axis=1)) + 1
    for points in np.split(order, starts) if len(order) else ():
        left, top = (tiles[points[0]] * TILE).tolist()
        window, within = (top - 2, left - 2, TILE + 4, TILE + 4), places[points] - (left - 2, top - 2)
        heights[points] = cubic.interpolated(pyramid.measured(*window), within)
        if (is_void := np.isnan(heights[points])).any():
            heights[points[is_void]] = cubic.interpolated(pyramid.filled(*window), within[is_void])
            columns, rows = (nearest[points] % TILE).T
            voids[points] = pyramid.metres_to_a_sample(top, left)[rows, columns]
    return heights, voids
