"""GeoTIFF, through rasterio. GDAL is given one driver, and sees no file but the one that it reads."""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from pyproj import CRS
from pyproj.exceptions import ProjError
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.errors import CRSError, RasterioError
from rasterio.windows import Window

from cityloom.base import limits
from cityloom.geometry.primitives import Floats
from cityloom.sources.terrain import vertical
from cityloom.sources.terrain.errors import DOWNLOAD_AGAIN, TerrainError
from cityloom.sources.terrain.raster import Raster

_SETTINGS = {
    # No side files: masks, overviews and .aux.xml can each name a further file or a URL.
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",
    "GDAL_PAM_ENABLED": "NO",
    "GDAL_GEOREF_SOURCES": "INTERNAL",
    "GTIFF_REPORT_COMPD_CS": "YES",
    "GDAL_CACHEMAX": 128_000_000,
}
#: Files mark voids with these, or with something off the Earth's range, and often do not declare it.
_USUAL_VOIDS = (-9999, -32767, -32768)
_LOWEST, _HIGHEST = -11_000, 9_000
#: PROJ would open a grid or a definition that a system names with a folder.
_NAMES_A_PATH = re.compile(r"""(PARAMETERFILE\["[^"]*",\s*"[^"]*|(grids|init|file|model)\s*=\s*"*[^\s"]*)[/\\]""")
_ASSIGN = "assign the right one, as with: gdal_edit -a_srs EPSG:25832 FILE"


def open_geotiff(name: str, path: Path, closing: ExitStack) -> Raster:
    closing.enter_context(rasterio.Env(**_SETTINGS))
    with _reading(name, path):
        file = closing.enter_context(rasterio.open(path.absolute(), driver="GTiff"))
        _check_blocks(name, path, file)
        _check_heights(name, file)
        crs = _system(name, file)
        has_mask = MaskFlags.per_dataset in file.mask_flag_enums[0]
    unit, scale, offset = vertical.metres_in_a_unit(name, crs, file.units[0]), file.scales[0], file.offsets[0]
    # With a scale, any stored number may be a true height.
    voids = _USUAL_VOIDS if (scale, offset) == (1, 0) else ()

    def read(rows: slice, columns: slice) -> Floats:
        # Always at full size, since for less GDAL would look for overviews, which may be another file.
        window = Window.from_slices(rows, columns)
        with _reading(name, path):
            stored = file.read(1, window=window)
            is_void = file.read_masks(1, window=window) == 0 if has_mask else np.zeros(stored.shape, bool)
        for void in voids if file.nodata is None else (*voids, file.nodata):
            is_void |= stored == void
        metres = (stored.astype(float) * scale + offset) * unit
        return np.where(is_void | (metres < _LOWEST) | (metres > _HIGHEST), np.nan, metres)

    # GDAL gives the first pixel's corner, also for a file that ties its pixels as points.
    a, b, x, c, d, y = file.transform[:6]
    origin, steps = np.array([x + (a + b) / 2, y + (c + d) / 2]), np.array([[a, b], [c, d]])
    flat = crs.to_2d()
    return _on_the_earth(
        name, Raster(file.width, file.height, flat, origin, steps, 0.5, vertical.is_ellipsoidal(crs), read)
    )


def _check_blocks(name: str, path: Path, file: Any) -> None:
    rows, columns = file.block_shapes[0]
    if (
        rows * columns * file.count * np.dtype(file.dtypes[0].replace("complex_", "")).itemsize
        > limits.TERRAIN_BLOCK_BYTES
    ):
        message = f"is stored in blocks of more than {limits.TERRAIN_BLOCK_BYTES:,} bytes"
        raise TerrainError(name, message, "save it in tiles, as with: gdal_translate -co TILED=YES FILE NEW")
    last = f"{(file.width - 1) // columns}_{(file.height - 1) // rows}"
    end = sum(int(file.get_tag_item(f"BLOCK_{part}_{last}", "TIFF", bidx=1) or 0) for part in ("OFFSET", "SIZE"))
    if end > (size := path.stat().st_size):
        raise TerrainError(name, f"is cut short: it has {size:,} of {end:,} bytes", DOWNLOAD_AGAIN)


def _check_heights(name: str, file: Any) -> None:
    hint = "give the elevation model itself, often called DTM or DEM, and not a hillshade or a coloured map"
    if file.colorinterp[0] in (ColorInterp.red, ColorInterp.palette) or (file.count > 2 and file.dtypes[0] == "uint8"):
        raise TerrainError(name, "is a colour picture, and holds no heights", hint)
    if file.dtypes[0] == "uint8" and (file.scales[0], file.offsets[0]) == (1, 0) and not file.units[0]:
        raise TerrainError(name, "is a picture of 256 greys, and holds no heights", hint)
    if "complex" in file.dtypes[0]:
        raise TerrainError(name, "holds complex numbers, and no heights", hint)


def _system(name: str, file: Any) -> CRS:
    if file.transform.is_identity or file.transform.is_degenerate:
        hint = "a .tfw file is not read; write the place into the file, as with: gdalwarp FILE NEW"
        raise TerrainError(name, "does not say where on the Earth it lies", hint)
    if not file.crs:
        raise TerrainError(name, "has no coordinate system", _ASSIGN)
    if _NAMES_A_PATH.search(text := file.crs.to_wkt(version="WKT2_2019")):
        raise TerrainError(name, "has a system that refers to another file, which is never opened", _ASSIGN)
    return CRS.from_wkt(text)


def _on_the_earth(name: str, raster: Raster) -> Raster:
    try:
        is_placed = (raster.crs.is_geographic or raster.crs.is_projected) and all(
            math.isfinite(one) and one > 0 for one in raster.metres
        )
    except ProjError:
        is_placed = False
    if not is_placed:
        raise TerrainError(name, f"lies nowhere on the Earth in its coordinate system, {raster.crs.name!r}", _ASSIGN)
    return raster


@contextmanager
def _reading(name: str, path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (RasterioError, CRSError, ProjError, UnicodeDecodeError) as error:
        reason = str(error.__cause__ or error).replace(str(path.absolute()), name).replace(path.name, name)
        raise TerrainError(name, f"is cut short or damaged: {reason}", DOWNLOAD_AGAIN) from None
