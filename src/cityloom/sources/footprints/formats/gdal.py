"""Layers as GDAL reads them, and what keeps it from reaching past the file that it is given."""

import ctypes
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import pyogrio.raw
from numpy.typing import NDArray
from pyogrio._geometry import GEOMETRY_TYPES
from pyogrio.errors import DataLayerError, DataSourceError

from cityloom.base import limits
from cityloom.base.names import plain_key
from cityloom.sources.footprints import bbox
from cityloom.sources.footprints.errors import WANTED_THE_NETWORK, FootprintError
from cityloom.sources.footprints.formats import text, wkb
from cityloom.sources.footprints.formats.layers import UNREADABLE, Dataset, FeatureLayer, Features, check_count
from cityloom.sources.footprints.properties import tidy_tags

#: By the suffix that a reader gives its file: the driver, and the format's name in messages.
_DRIVERS = {
    ".shp": ("ESRI Shapefile", "a Shapefile"),
    ".gpkg": ("GPKG", "a GeoPackage"),
    ".sqlite": ("SQLite", "SpatiaLite"),
    ".fgb": ("FlatGeobuf", "FlatGeobuf"),
    ".gdb": ("OpenFileGDB", "a file geodatabase"),
    ".tab": ("MapInfo File", "a MapInfo table"),
    ".mif": ("MapInfo File", "MapInfo MIF"),
    ".dxf": ("DXF", "DXF"),
    ".geojson": ("GeoJSON", "GeoJSON"),
    ".topojson": ("TopoJSON", "TopoJSON"),
    ".json": ("ESRIJSON", "Esri JSON"),
    ".csv": ("CSV", "a table"),
}
#: The formats that are searched for a box. The others are text, whose readers check or need all of it.
_SEARCHED = (".shp", ".gpkg", ".sqlite", ".fgb", ".gdb", ".tab")
_SETTINGS = {
    "OGR_GEOJSON_MAX_OBJ_SIZE": "0",
    "OGR_CSV_MAX_LINE_SIZE": "-1",
    "SHAPE_RESTORE_SHX": "YES",
    "DXF_ENCODING": "UTF-8",
    "DXF_CLOSED_LINE_AS_POLYGON": "YES",
}
#: pyogrio refuses a file with a layer of polyhedral surfaces, TINs or triangles, although it can read their features.
_SURFACES = {kind + dimensions: "Surface" for kind in (15, 16, 17) for dimensions in (0, 1000, 2000, 3000)}
#: It gives every byte a character, so text that is read in it can be decoded afterwards.
_BYTES = "ISO-8859-1"
_REFUSE_THE_NETWORK = ctypes.CFUNCTYPE(None)(lambda: os._exit(WANTED_THE_NETWORK))


def restrict_gdal() -> None:
    """Leave it the readers' drivers and no way to fetch, so that a file cannot point at another or at a URL.

    This cannot be undone, so it is for a child process alone.
    """
    if sys.platform != "win32":
        gdal = ctypes.CDLL(sys.modules["pyogrio._io"].__file__)
        others = pyogrio.list_drivers().keys() - {driver for driver, _ in _DRIVERS.values()}
        pyogrio.set_gdal_config_options({"GDAL_SKIP": ",".join(others)})
        gdal.GDALAllRegister()
        gdal.CPLHTTPSetFetchCallback(_REFUSE_THE_NETWORK, None)


def layers(dataset: Dataset, source: Path) -> list[FeatureLayer]:
    """Those with geometry, in a format that names its layers."""
    with reading(source):
        kinds = {str(name): str(kind) for name, kind in pyogrio.list_layers(source) if kind is not None}
    return [
        FeatureLayer(name, partial(read_layer, dataset, source, name), "Point" not in kind and "Line" not in kind)
        for name, kind in kinds.items()
    ]


def only_layer(dataset: Dataset, source: Path, declares_encoding: bool) -> list[FeatureLayer]:
    """For a format whose layer is its file."""
    read = partial(read_layer, dataset, source, None, declares_encoding)
    return [layer._replace(name="", read=read) for layer in layers(dataset, source)]


def read_geometry(source: Path, given: Sequence[object], **options: str) -> tuple[NDArray[Any], str | None]:
    """The geometry and the system in a copy that a reader wrote. `given` says which features had any."""
    if not given:
        return np.empty(0, object), None
    with reading(source):
        about, _, geometry, _ = pyogrio.raw.read(source, columns=[], **options)
    for row, (one, binary) in enumerate(zip(given, geometry, strict=True)):
        if one and binary is None:
            geometry[row] = UNREADABLE
    return wkb.as_polygons(geometry), about["crs"]


def read_layer(dataset: Dataset, source: Path, layer: str | None, declares_encoding: bool = True) -> Features:
    encoding = None if declares_encoding else _BYTES
    box = dataset.options.bbox if source.suffix in _SEARCHED else None
    with reading(source):
        info = pyogrio.read_info(source, layer, encoding=encoding, force_total_bounds=bool(box))
        bounds = bbox.around(np.array([info["total_bounds"]])) if box and info["total_bounds"] else None
        window = bbox.window(box, bounds, info["crs"], dataset.options.crs) if box else None
        if window is None:
            check_count(info["features"])
        read = partial(pyogrio.raw.read, source, layer, encoding=encoding, return_fids=True, bbox=window)
        about, keys, geometry, columns = read(datetime_as_string=True, max_features=limits.FEATURES + 1)
        for place, kind in enumerate(about["dtypes"]):
            if kind == "int64" and columns[place].dtype.kind == "f" and (np.abs(columns[place]) >= 2**53).any():
                columns[place] = _whole_numbers(read, about["fields"][place], keys)
    check_count(len(geometry))
    named = list(zip(about["fields"], columns, about["ogr_subtypes"], strict=True))
    # A database's key is as a rule a row number, but converters also keep a column of whole ids there.
    if plain_key(info["fid_column"]) == plain_key(dataset.options.id or "id"):
        named.append((info["fid_column"], keys, ""))

    def decoded(value: Any) -> Any:
        is_raw = encoding and isinstance(value, str) and not value.isascii()
        return text.decode(dataset, value.encode(_BYTES)) if is_raw else value

    properties: list[dict[str, object]] = [{} for _ in geometry]
    for name, column, subtype in named:
        key = decoded(name)
        for row, value in _values(column):
            properties[row][key] = bool(value) if subtype == "OFSTBoolean" and np.isscalar(value) else decoded(value)
    tags = list(map(tidy_tags, properties))
    return Features(
        wkb.as_polygons(geometry), tags, [None] * len(geometry), about["crs"], [], bounds if window else None
    )


def _whole_numbers(read: Callable[..., Any], name: str, keys: NDArray[Any]) -> NDArray[Any]:
    """A column of integers with gaps arrives as floats, which round long ids. Without its gaps it does not."""
    where = '"{}" IS NOT NULL'.format(name.replace('"', '""'))
    _, filled, _, (values,) = read(columns=[name], where=where, read_geometry=False)
    found = dict(zip(filled.tolist(), values.tolist(), strict=True))
    return np.array([found.get(key) for key in keys.tolist()], object)


def _values(column: NDArray[Any]) -> Iterable[tuple[int, object]]:
    """Those that are not empty, which in most of OpenStreetMap's columns are few. Binary ones are no tags."""
    if column.dtype == object:
        return ((row, one) for row, one in enumerate(column.tolist()) if not (one is None or isinstance(one, bytes)))
    rows = np.flatnonzero(column == column)
    # As Python's float, a single-precision 7.3 would become 7.300000190734863.
    return zip(rows.tolist(), column[rows] if column.dtype == np.float32 else column[rows].tolist(), strict=True)


@contextmanager
def reading(source: Path) -> Iterator[None]:
    pyogrio.set_gdal_config_options(_SETTINGS)
    GEOMETRY_TYPES.update(_SURFACES)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnicodeDecodeError:
        raise FootprintError("holds text that is not in the encoding that it declares", "save it as UTF-8") from None
    except (DataSourceError, DataLayerError, ValueError) as error:
        reason = str(error).replace(f"'{source}'", "it is").replace(f"{source.parent}{os.sep}", "").partition(";")[0]
        raise FootprintError(f"cannot be read as {_DRIVERS[source.suffix][1]}: {reason}") from None
