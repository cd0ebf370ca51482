"""A spec's `bbox`: west, south, east and north in degrees. Across the date line, west is more than east."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import Transformer
from pyproj.exceptions import ProjError

from cityloom.base import limits
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints import geography
from cityloom.sources.footprints.errors import FootprintError

Box = tuple[float, float, float, float]
#: In degrees of latitude. What lies this near a box may be a building in it, or one of its parts.
_MARGIN = limits.OUTLINE_METRES / 2 / 110_000
_NOWHERE: Box = (1e30, 1e30, 2e30, 2e30)
_ORDER = "bbox is [west, south, east, north], in degrees of longitude and latitude"


def missed(bbox: Sequence[float], data_bounds: Sequence[float]) -> FootprintError:
    """For a box with nothing in it. The bounds are in the box's own order."""
    west, south, east, north = bbox
    where = f"its data lies in {_written([round(float(one), 4) for one in data_bounds])}"
    if _meet(bbox, data_bounds):
        return FootprintError(f"has nothing in bbox {_written(bbox)}, though {where}", "widen or move it", key="bbox")
    problem, swapped = f"has nothing in bbox {_written(bbox)}", [south, west, north, east]
    if -90 <= west < east <= 90 and _meet(swapped, data_bounds):
        problem += ", which seems to have its latitudes first"
        return FootprintError(f"{problem}: {where}", f"write bbox = {_written(swapped)}", key="bbox")
    return FootprintError(f"{problem}: {where}", _ORDER, key="bbox")


def holds(bbox: Sequence[float], degrees: Floats) -> NDArray[np.bool_]:
    """A box has its west and south edges and not the others, so that boxes side by side share nothing."""
    longitudes, latitudes = degrees.T
    return np.asarray(((longitudes - bbox[0]) % 360 < _width(bbox)) & (bbox[1] <= latitudes) & (latitudes < bbox[3]))


def around(boxes: Floats) -> Box | None:
    """The box round those of them, shape (boxes, 4), that are numbers."""
    west, south, east, north = boxes[np.isfinite(boxes).all(axis=1)].T
    return (float(west.min()), float(south.min()), float(east.max()), float(north.max())) if len(west) else None


def overlap(boxes: Floats, window: Box) -> NDArray[np.bool_]:
    return np.asarray((boxes[:, :2] <= window[2:]).all(axis=1) & (boxes[:, 2:] >= window[:2]).all(axis=1))


def in_degrees(bounds: Box, declared: str | None, given: str | None) -> Box:
    """A file's bounds, from the system that it declares or that the spec gives."""
    west, south, east, north = _to_degrees(bounds, declared, given).transform_bounds(*bounds, densify_pts=101)
    return (west - 360, south, east - 360, north) if west > 180 else (west, south, east, north)


def window(bbox: Sequence[float], bounds: Box | None, declared: str | None, given: str | None) -> Box | None:
    """The part of a file with these bounds that a reader must read, in the file's coordinates; or None for all of it.

    Bounds that make no sense are no fault yet. One stray feature can cause them, and the features will tell.
    """
    if bounds is None:
        return None
    try:
        transformer = _to_degrees(bounds, declared, given)
        data = transformer.transform_bounds(*bounds, densify_pts=101)
        south, north = bbox[1] - _MARGIN, bbox[3] + _MARGIN
        aside = _MARGIN / max(np.cos(np.radians(max(abs(south), abs(north)))), _MARGIN / 90)
        west, east = bbox[0] - aside, bbox[0] + _width(bbox) + aside
        if not np.isfinite(data).all():
            return None
        if not _meet((west, south, east, north), data):
            return _NOWHERE
        # Far from its data a projection folds over, so only what the two have in common is projected.
        is_plain = min(west, data[0]) >= -180 and max(east, data[2]) <= 180 and data[0] <= data[2]
        west, east = (max(west, data[0] - aside), min(east, data[2] + aside)) if is_plain else (data[0], data[2])
        common = west, max(south, data[1] - _MARGIN, -90), east, min(north, data[3] + _MARGIN, 90)
        left, bottom, right, top = transformer.transform_bounds(*common, densify_pts=101, direction="INVERSE")
    except (FootprintError, ProjError):
        return None
    found = (left, bottom, right, top) if is_plain else (bounds[0] - 1, bottom, bounds[2] + 1, top)
    return found if np.isfinite(found).all() and found[0] < found[2] else None


def _to_degrees(bounds: Box, declared: str | None, given: str | None) -> Transformer:
    middle = shapely.Point((bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2)
    return Transformer.from_crs(
        geography.to_degrees(np.array([middle]), declared, given)[1], "OGC:CRS84", always_xy=True
    )


def _width(box: Sequence[float]) -> float:
    return box[2] - box[0] + (360 if box[2] < box[0] else 0)


def _meet(one: Sequence[float], other: Sequence[float]) -> bool:
    in_longitude = (other[0] - one[0]) % 360 <= _width(one) or (one[0] - other[0]) % 360 <= _width(other)
    return in_longitude and one[1] <= other[3] and other[1] <= one[3]


def _written(box: Sequence[float]) -> str:
    return "[" + ", ".join(f"{one + 0.0:.10g}" for one in box) + "]"
