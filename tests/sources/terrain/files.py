"""Writes small terrain files, and asks them for heights."""

import numpy as np
import pyproj
import pytest
import rasterio
from rasterio.transform import Affine

from cityloom.sources.terrain.errors import TerrainError
from cityloom.sources.terrain.heights import above_sea

UTM = "EPSG:25832"
#: Near 9° east and 48° north.
CORNER = (500_000, 5_317_000)


def hgt(height, west=7, south=43, side=1201):
    """A tile's bytes, from a function of longitude and latitude."""
    along = np.linspace(0, 1, side)
    samples = np.round(height(west + along, south + 1 - along[:, None])).astype(">i2")
    return np.broadcast_to(samples, (side, side)).tobytes()


def saved(path, content):
    path.write_bytes(content)
    return path


def slope(east, south):
    return 100 + 0.1 * east + 0.05 * south


def sampled(height, side=100, step=10):
    """From a function of the metres east and south of the corner."""
    middles = (np.arange(side) + 0.5) * step
    return np.broadcast_to(height(middles, middles[:, None]), (side, side)).astype("float32")


def geotiff(path, samples, crs=UTM, corner=CORNER, step=10, band=(), tags=(), **profile):
    bands = samples.reshape(-1, *samples.shape[-2:])
    count, rows, columns = bands.shape
    profile = {"transform": Affine(step, 0, corner[0], 0, -step, corner[1])} | profile
    with rasterio.open(path, "w", "GTiff", columns, rows, count, crs, dtype=bands.dtype, **profile) as file:
        file.update_tags(**dict(tags))
        for name, value in dict(band).items():
            setattr(file, name, [value])
        file.write(bands)
    return path


def in_degrees(east, south, crs=UTM, corner=CORNER):
    east, south = (one.ravel() for one in np.broadcast_arrays(east, south))
    transformer = pyproj.Transformer.from_crs(crs, "OGC:CRS84", always_xy=True)
    return np.column_stack(transformer.transform(corner[0] + east, corner[1] - south))


def heights(paths, degrees):
    paths = paths if isinstance(paths, list) else [paths]
    return above_sea([(path.name, path) for path in paths], np.array(degrees, float), 8)


def refused(path, name=None):
    with pytest.raises(TerrainError) as caught:
        above_sea([(name or path.name, path)], in_degrees(np.array([5, 900]), 900), 8)
    assert caught.value.name == (name or path.name)
    return caught.value
