"""A file's features, as GDAL reads them."""

import ctypes
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import pyogrio.raw
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError

from cityloom import limits
from cityloom.diagnostics import did_you_mean
from cityloom.footprints import containers, geojson
from cityloom.footprints.errors import FORMATS, WANTED_THE_NETWORK, FootprintError
from cityloom.footprints.properties import Tags, tidy_tags
from cityloom.names import plain_key
from cityloom.spec import Footprints

_DRIVERS = {"GeoJSON", "GPKG", "FlatGeobuf", "ESRI Shapefile"}
#: A file's kind follows from its first bytes, since an upload has no name.
_GEOPACKAGE, _FLATGEOBUF, _ZIP, _BARE_SHAPEFILE = b"SQLite format 3", b"fgb", b"PK", b"\x00\x00\x27\x0a"
_UNREADABLE = b"?"
_REFUSE_THE_NETWORK = ctypes.CFUNCTYPE(None)(lambda: os._exit(WANTED_THE_NETWORK))


@dataclass
class Features:
    """Columns with an entry for each feature, in the file's order."""

    #: Well-known binary, or None.
    geometry: NDArray[Any]
    tags: list[Tags]
    #: GeoJSON's own ids.
    ids: list[str | None]
    crs: str | None
    #: The places, from 1, of the entries of a GeoJSON file that are not features.
    strays: list[int]


def restrict_gdal() -> None:
    """Leave it four drivers and no way to fetch, so that a file cannot point at another or at a URL.

    This cannot be undone, so it is for a child process alone.
    """
    if sys.platform != "win32":
        gdal = ctypes.CDLL(sys.modules["pyogrio._io"].__file__)
        pyogrio.set_gdal_config_options({"GDAL_SKIP": ",".join(pyogrio.list_drivers().keys() - _DRIVERS)})
        gdal.GDALAllRegister()
        gdal.CPLHTTPSetFetchCallback(_REFUSE_THE_NETWORK, None)
    pyogrio.set_gdal_config_options({"OGR_GEOJSON_MAX_OBJ_SIZE": "0", "SHAPE_RESTORE_SHX": "YES"})


def read_features(path: Path, options: Footprints, scratch: Path) -> Features:
    with path.open("rb") as file:
        head = file.read(len(_GEOPACKAGE))
    if head.startswith(_BARE_SHAPEFILE):
        raise FootprintError("is one part of a Shapefile", "zip it with its .shx, .dbf and .prj, and name the zip")
    if head.startswith(_ZIP):
        return _read_layer(containers.unzip_shapefiles(path, scratch), options)
    if not head.startswith((_GEOPACKAGE, _FLATGEOBUF)):
        return _read_geojson(path, scratch / "footprints.geojson")
    if head == _GEOPACKAGE:
        containers.refuse_virtual_tables(path)
    link = scratch / ("footprints.gpkg" if head == _GEOPACKAGE else "footprints.fgb")
    link.symlink_to(path.resolve())  # GDAL wants a suffix, and should find nothing beside it
    return _read_layer(link, options)


def _read_geojson(path: Path, copy: Path) -> Features:
    collection = geojson.read_collection(path)
    entries = collection.entries
    _check_count(len(entries))
    collection.write_geometry(copy)
    with _reading(copy):
        about, _, geometry, _ = pyogrio.raw.read(copy)
    for row, (entry, binary) in enumerate(zip(entries, geometry, strict=True)):
        if entry.geometry and binary is None:
            geometry[row] = _UNREADABLE
    tags, ids = [entry.tags for entry in entries], [entry.id for entry in entries]
    return Features(geometry, tags, ids, about["crs"], collection.strays)


def _read_layer(source: Path, options: Footprints) -> Features:
    with _reading(source):
        layer = _layer(source, options.layer)
        info = pyogrio.read_info(source, layer)
        _check_count(info["features"])
        about, keys, geometry, columns = pyogrio.raw.read(
            source, layer, datetime_as_string=True, max_features=limits.FEATURES + 1, return_fids=True
        )
        for place, kind in enumerate(about["dtypes"]):
            if kind == "int64" and columns[place].dtype.kind == "f" and (np.abs(columns[place]) >= 2**53).any():
                columns[place] = _whole_numbers(source, layer, about["fields"][place], keys)
    _check_count(len(geometry))
    properties: list[dict[str, object]] = [{} for _ in geometry]
    named = list(zip(about["fields"], columns, about["ogr_subtypes"], strict=True))
    # A GeoPackage's key is as a rule a row number, but converters also keep a column of whole ids there.
    if plain_key(info["fid_column"]) == plain_key(options.id or "id"):
        named.append((info["fid_column"], keys, ""))
    for name, column, subtype in named:
        for row, value in _values(column):
            properties[row][name] = bool(value) if subtype == "OFSTBoolean" and np.isscalar(value) else value
    return Features(geometry, list(map(tidy_tags, properties)), [None] * len(geometry), about["crs"], [])


def _whole_numbers(source: Path, layer: str, name: str, keys: NDArray[Any]) -> NDArray[Any]:
    """A column of integers with gaps arrives as floats, which round long ids. Without its gaps it does not."""
    where = '"{}" IS NOT NULL'.format(name.replace('"', '""'))
    _, filled, _, (values,) = pyogrio.raw.read(
        source, layer, columns=[name], where=where, read_geometry=False, return_fids=True
    )
    found = dict(zip(filled.tolist(), values.tolist(), strict=True))
    return np.array([found.get(key) for key in keys.tolist()], object)


def _values(column: NDArray[Any]) -> Iterable[tuple[int, object]]:
    """Those that are not empty, which in most of OpenStreetMap's columns are few."""
    if column.dtype == object:
        return ((row, value) for row, value in enumerate(column.tolist()) if value is not None)
    rows = np.flatnonzero(column == column)
    # As Python's float, a single-precision 7.3 would become 7.300000190734863.
    return zip(rows.tolist(), column[rows] if column.dtype == np.float32 else column[rows].tolist(), strict=True)


@contextmanager
def _reading(source: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnicodeDecodeError:
        raise FootprintError("holds text that is not in the encoding that it declares", "save it as UTF-8") from None
    except (DataSourceError, DataLayerError, ValueError) as error:
        reason = str(error).replace(f"'{source}'", "it is").replace(f"{source.parent}{os.sep}", "").partition(";")[0]
        raise FootprintError(f"cannot be read as {FORMATS}: {reason}") from None


def _check_count(features: int) -> None:
    if features == 0:
        raise FootprintError("has no features")
    if features > limits.FEATURES:
        raise FootprintError(f"has more than the limit of {limits.FEATURES:,} features")


def _layer(source: Path, wanted: str | None) -> str:
    layers = {str(name): str(kind) for name, kind in pyogrio.list_layers(source) if kind is not None}
    if not layers:
        raise FootprintError("has no layer with geometry")
    if wanted is not None and wanted not in layers:
        hint = did_you_mean(wanted, layers) or f"it has {_some(layers)}"
        raise FootprintError(f"has no layer {wanted!r}", hint, key="layer")
    areas = [name for name, kind in layers.items() if "Point" not in kind and "Line" not in kind] or list(layers)
    if wanted is None and len(areas) > 1:
        raise FootprintError(f"has several layers: {_some(areas)}", "name one", key="layer")
    return wanted or areas[0]


def _some(names: Iterable[str]) -> str:
    return ", ".join(repr(name) for name in sorted(names)[:10])
