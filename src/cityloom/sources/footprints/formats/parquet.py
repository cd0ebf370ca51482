"""GeoParquet, which needs the extra `cityloom[parquet]`."""

import json
from functools import partial
from typing import Any

import numpy as np
import pyarrow
import pyarrow.parquet
import shapely
from numpy.typing import NDArray

from cityloom.sources.footprints import bbox
from cityloom.sources.footprints.errors import FootprintError, NoOutlinesError
from cityloom.sources.footprints.formats import wkb
from cityloom.sources.footprints.formats.layers import Dataset, FeatureLayer, Features, check_count
from cityloom.sources.footprints.formats.overture import with_name
from cityloom.sources.footprints.formats.row_groups import RowGroups
from cityloom.sources.footprints.properties import Tags, tidy_tags
from cityloom.spec.sources import Footprints

_BUFFER_BYTES = 1 << 20
#: GeoArrow's encodings of areas, and how many lists lie around their points.
_NESTINGS = {"polygon": (shapely.GeometryType.POLYGON, 2), "multipolygon": (shapely.GeometryType.MULTIPOLYGON, 3)}
_USUAL_NAMES = ("geometry", "geom", "wkb_geometry", "wkb")
_DAMAGE = (pyarrow.ArrowException, OSError, AttributeError, KeyError, TypeError, ValueError, RecursionError)


def parquet_layers(dataset: Dataset) -> list[FeatureLayer]:
    return [FeatureLayer("", partial(_read, dataset))]


def _read(dataset: Dataset) -> Features:
    try:
        with dataset.path.open("rb") as opened:
            return _features(
                pyarrow.parquet.ParquetFile(opened, buffer_size=_BUFFER_BYTES, pre_buffer=False), dataset.options
            )
    except MemoryError:
        raise
    except _DAMAGE as error:
        raise FootprintError(f"cannot be read as GeoParquet: {error}") from None


def _features(file: Any, options: Footprints) -> Features:
    name, about = _geometry_column(file)
    crs = about.get("crs", "OGC:CRS84")
    crs = json.dumps(crs) if isinstance(crs, dict) else crs and str(crs)
    binary = partial(_binary, encoding=about.get("encoding", "WKB").lower())
    groups = RowGroups(file, name, about, lambda column: wkb.as_polygons(binary(column)))
    wanted, bounds, window = list(range(file.num_row_groups)), None, None
    if options.bbox:
        bounds = bbox.around(boxes := groups.boxes())
        if window := bbox.window(options.bbox, bounds, crs, options.crs):
            wanted = np.flatnonzero(bbox.overlap(boxes, window)).tolist()
    if window is None:
        check_count(file.metadata.num_rows)
    geometry: list[bytes | None] = []
    tags: list[Tags] = []
    # A column of boxes only speeds up queries.
    unread = (name, "bbox", f"{name}_bbox", *(path[0] for path in groups.sides))
    others = [field.name for field in file.schema_arrow if field.name not in unread]
    for batch in filter(len, groups.batches(wanted, window)):
        geometry.extend(binary(batch[name]))
        check_count(len(geometry))
        columns = {other: _values(batch[other]) for other in others if batch[other].null_count < len(batch)}
        rows = ({key: values[row] for key, values in columns.items()} for row in range(len(batch)))
        tags += (tidy_tags(with_name(row)) for row in rows)
    return Features(wkb.as_polygons(np.array(geometry, object)), tags, [None] * len(tags), crs, [], bounds)


def _geometry_column(file: Any) -> tuple[str, dict[str, Any]]:
    """Its name, and what GeoParquet's metadata or Parquet's own type says of it."""
    metadata = file.metadata.metadata or {}
    if b"geo" in metadata:
        geo = json.loads(metadata[b"geo"])
        return geo["primary_column"], geo["columns"][geo["primary_column"]]
    for column in file.schema:
        if (kind := json.loads(column.logical_type.to_json()))["Type"] in ("Geometry", "Geography"):
            crs = kind.get("crs") or "OGC:CRS84"
            if isinstance(crs, str) and crs.startswith("projjson:"):
                crs = json.loads(metadata[crs.removeprefix("projjson:").encode()])
            return column.path, {"crs": crs.replace("srid:", "EPSG:") if isinstance(crs, str) else crs}
    for column in file.schema:
        if column.path.lower() in _USUAL_NAMES and column.physical_type == "BYTE_ARRAY":
            return column.path, {"crs": None}
    raise NoOutlinesError("is Parquet with no column of geometry", "export it as GeoParquet")


def _binary(column: Any, encoding: str) -> NDArray[Any]:
    if pyarrow.types.is_string(column.type) or pyarrow.types.is_large_string(column.type):
        return np.asarray(shapely.to_wkb(shapely.from_wkt(column.to_pylist(), on_invalid="fix")))
    if encoding == "wkb":
        return np.array(column.cast(pyarrow.large_binary()).to_pylist(), object)
    if encoding not in _NESTINGS:
        raise NoOutlinesError(f"holds no areas, but geometry of the kind {encoding!r}")
    (kind, depth), offsets = _NESTINGS[encoding], []
    for _ in range(depth):
        offsets.append(np.r_[0, column.value_lengths().fill_null(0).to_numpy().cumsum()])
        column = column.flatten()
    axes = [column.field(axis).to_numpy() for axis in "xyz" if axis in column.type.names]
    return np.asarray(shapely.to_wkb(shapely.from_ragged_array(kind, np.column_stack(axes), tuple(offsets[::-1]))))


def _values(column: Any) -> list[object]:
    """As JSON would hold them, so that a file gives the same tags as its GeoJSON."""
    if column.type == pyarrow.float32():  # as Python's float, 7.3 would become 7.300000190734863
        column = column.cast(pyarrow.string())
    return [_plain(value) for value in column.to_pylist(maps_as_pydicts="lossy")]


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _plain(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, bytes):
        return None
    return value if value is None or isinstance(value, str | int | float) else str(value)
