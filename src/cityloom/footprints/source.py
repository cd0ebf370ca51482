"""A file's features, as GDAL reads them. Only a child process may import this, since it restricts GDAL for good."""

import ctypes
import json
import os
import sys
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyogrio
import pyogrio.raw
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError

from cityloom import limits
from cityloom.diagnostics import did_you_mean
from cityloom.footprints.errors import WANTED_THE_NETWORK, FootprintError

_DRIVERS = {"GeoJSON", "GPKG", "FlatGeobuf", "ESRI Shapefile"}
#: A file's kind follows from its first bytes, since an upload has no name. GDAL wants a suffix for each.
_SUFFIXES = {b"SQLite format 3": ".gpkg", b"fgb": ".fgb", b"PK": ".zip"}
_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_FORMATS = "GeoJSON, a GeoPackage, FlatGeobuf or a zipped Shapefile"


@dataclass
class Features:
    """Columns with an entry for each feature, in the file's order."""

    #: Well-known binary, or None.
    geometry: NDArray[Any]
    columns: dict[str, NDArray[Any]]
    #: GeoJSON's own ids.
    ids: list[object]
    crs: str | None
    #: The places, from 1, of the entries of a GeoJSON file that are not features.
    strays: list[int]


class _Feature(NamedTuple):
    id: object


@ctypes.CFUNCTYPE(None)
def _refuse_the_network() -> None:
    os._exit(WANTED_THE_NETWORK)


def restrict_gdal() -> None:
    """Leave it four drivers and no way to fetch, so that a file cannot point at another or at a URL."""
    if sys.platform != "win32":
        gdal = ctypes.CDLL(sys.modules["pyogrio._io"].__file__)
        pyogrio.set_gdal_config_options({"GDAL_SKIP": ",".join(pyogrio.list_drivers().keys() - _DRIVERS)})
        gdal.GDALAllRegister()
        gdal.CPLHTTPSetFetchCallback(_refuse_the_network, None)
    pyogrio.set_gdal_config_options({"OGR_GEOJSON_MAX_OBJ_SIZE": "0", "SHAPE_RESTORE_SHX": "YES"})


def read_features(path: Path, layer: str | None, scratch: Path) -> Features:
    with path.open("rb") as file:
        head = file.read(4096)
    suffix = next((suffix for magic, suffix in _SUFFIXES.items() if head.startswith(magic)), ".geojson")
    entries = _geojson_entries(path, head) if suffix == ".geojson" else None
    if suffix == ".zip":
        source = _unzipped(path, scratch)
    else:
        source = scratch / f"footprints{suffix}"
        source.symlink_to(path.resolve())  # so that GDAL finds nothing beside it
    try:
        with warnings.catch_warnings(action="ignore"):
            name = _layer(source, layer)
            options = {"DATE_AS_STRING": "YES"} if entries is not None else {}
            about, _, geometry, columns = pyogrio.raw.read(
                source, name, datetime_as_string=True, max_features=limits.FEATURES + 1, **options
            )
    except (DataSourceError, DataLayerError) as error:
        reason = str(error).replace(str(source), "it").partition(";")[0]
        raise FootprintError(f"cannot be read as {_FORMATS}: {reason}") from None
    except UnicodeDecodeError:
        raise FootprintError("holds text that is not in the encoding that it declares", "save it as UTF-8") from None
    if geometry is None or not len(geometry):
        raise FootprintError("has no features")
    if len(geometry) > limits.FEATURES:
        raise FootprintError(f"has more than the limit of {limits.FEATURES:,} features")
    flags = {name for name, kind in zip(about["fields"], about["ogr_subtypes"], strict=True) if kind == "OFSTBoolean"}
    named = {name: _as_flags(own) if name in flags else own for name, own in zip(about["fields"], columns, strict=True)}
    ids = [entry.id for entry in entries or () if isinstance(entry, _Feature)]
    strays = [place for place, entry in enumerate(entries or (), 1) if not isinstance(entry, _Feature)]
    if len(ids) != len(geometry):
        ids, strays = [None] * len(geometry), []
    return Features(geometry, named, ids, about["crs"], strays)


def _as_flags(column: NDArray[Any]) -> NDArray[Any]:
    """A column of flags with gaps arrives as numbers."""
    return np.where(np.isnan(column), None, column == 1) if column.dtype.kind == "f" else column  # type: ignore[call-overload]


def _geojson_entries(path: Path, head: bytes) -> list[object]:
    """What `features` holds, each feature as its id. GDAL loses some ids, and makes others up."""

    def shrink(table: dict[str, Any]) -> object:
        return (
            _Feature(table.get("id"))
            if table.get("type") == "Feature" and "geometry" in table
            else table
            if "coordinates" not in table
            else None
        )

    if head.startswith(b"\x00\x00\x27\x0a"):
        raise FootprintError("is one part of a Shapefile", "zip it with its .shx, .dbf and .prj, and name the zip")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FootprintError(f"is not {_FORMATS} in UTF-8", "save it as UTF-8", line=line) from None
    try:
        top = json.loads(text, object_hook=shrink, parse_float=len, strict=False)
    except json.JSONDecodeError as error:
        raise FootprintError(f"is not {_FORMATS}: as JSON, {error.msg.lower()}", line=error.lineno) from None
    except (RecursionError, ValueError):
        raise FootprintError("is nested too deeply, or holds a number with too many digits") from None
    return top["features"] if isinstance(top, dict) and isinstance(top.get("features"), list) else [top]


def _unzipped(path: Path, scratch: Path) -> Path:
    """A folder with only the Shapefiles' own parts, whatever folders they were zipped in."""
    folder = scratch / "shapes"
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            names = {Path(member.filename.replace("\\", "/")): member for member in archive.infolist()}
            parts = {
                name.stem + name.suffix.lower(): member
                for name, member in names.items()
                if name.suffix.lower() in _SHAPEFILE_PARTS and not name.name.startswith(".")
            }
            if not any(name.endswith(".shp") for name in parts):
                raise FootprintError("is a zip with no Shapefile in it", "other formats are given unzipped")
            if sum(member.file_size for member in parts.values()) > limits.UNZIPPED_BYTES:
                raise FootprintError(f"unzips to more than the limit of {limits.UNZIPPED_BYTES:,} bytes")
            for name, member in parts.items():
                Path(archive.extract(member, scratch / "unzipped")).rename(folder / name)
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError, EOFError, OSError) as error:
        raise FootprintError(f"cannot be unzipped: {error}") from None
    return folder


def _layer(source: Path, wanted: str | None) -> str:
    layers = {str(name): str(kind) for name, kind in pyogrio.list_layers(source) if kind is not None}
    if wanted is not None and wanted not in layers:
        hint = did_you_mean(wanted, layers) or f"it has {_some(layers)}"
        raise FootprintError(f"has no layer {wanted!r}", hint, key="layer")
    areas = [name for name, kind in layers.items() if "Point" not in kind and "Line" not in kind] or list(layers)
    if wanted is None and len(areas) != 1:
        problem = f"has several layers: {_some(areas)}" if areas else "has no layer with geometry"
        raise FootprintError(problem, "name one" if areas else "", key="layer" if areas else "path")
    return wanted or areas[0]


def _some(names: list[str] | dict[str, str]) -> str:
    return ", ".join(repr(name) for name in sorted(names)[:10])
