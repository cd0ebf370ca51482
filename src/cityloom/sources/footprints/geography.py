"""From a file's coordinates to metres on the plane that touches the Earth at the city's origin.

A point goes straight up or down to that plane, so through the tileset's transform it has its own longitude and
latitude again, however far it is from the origin.
"""

import re

import numpy as np
import pyproj
import shapely
from pyproj.exceptions import ProjError

from cityloom.base import limits
from cityloom.geometry.globe import Origin
from cityloom.geometry.primitives import Floats
from cityloom.geometry.projection import on_the_plane
from cityloom.sources.footprints.errors import GIVE_CRS, FootprintError
from cityloom.sources.footprints.shares import Polygons

#: An origin that the spec does not give is a multiple of this many degrees, so that edits leave it where it is.
_STEP = 0.05
#: In metres, from an earlier origin to the outlines' median.
_SAME_TOWN = 50_000
#: PROJ opens the file that a system names for a grid or a definition. One with no folder is among its own.
_NAMES_A_PATH = re.compile(
    r"""(?:(?:grids|init|file|model)\s*=\s*"?[^\s"]*|(?:PARAMETERFILE\["[^"]*"|"PROJ4_GRIDS"),\s*"[^"]*)[/\\]"""
)


def refuse_swapped(origin: Origin | None, in_degrees: Polygons) -> None:
    """Only where the town is out of this origin's reach, and within that of the swapped one."""
    if origin is None or abs(origin[0]) > 90:
        return
    town, swapped = np.array(origin_near(in_degrees, None)[:2]), (origin[1], origin[0], origin[2])
    if _distance(town, swapped) <= limits.CITY_RADIUS < _distance(town, origin):
        problem = "lies far from output.origin, which seems to have its latitude first"
        hint = f"write origin = {list(swapped)}, unless it is the file that has its latitudes first"
        raise FootprintError(problem, hint)


def to_degrees(geometry: Polygons, declared: str | None, given: str | None) -> tuple[Polygons, pyproj.CRS]:
    """The geometry in longitude and latitude, and the system that it was in."""
    try:
        crs = _system(given or declared or "OGC:CRS84")
        if not given and crs.is_engineering:  # how a GeoPackage says that it does not know
            crs = _system("OGC:CRS84")
        transformer = pyproj.Transformer.from_crs(crs, "OGC:CRS84", always_xy=True)
    except ProjError:
        problem = f"cannot be placed: {given!r} is not a system on the Earth" if given else "has an unknown system"
        raise FootprintError(problem, GIVE_CRS, key="crs") from None
    x, y = _median(geometry)
    if crs.is_geographic and abs(x) <= 90 < abs(y) <= 180:
        raise FootprintError(f"has coordinates like ({x:g}, {y:g}), with the latitude first", "swap them")
    are_projected = crs.is_geographic and (abs(x) > 360 or abs(y) > 90)
    if are_projected or not np.isfinite(transformer.transform(x, y)).all():
        said = "are projected, but names no CRS for them" if are_projected and not given else f"do not fit {crs.name}"
        raise FootprintError(f"has coordinates like ({x:.0f}, {y:.0f}) that {said}", GIVE_CRS, key="crs")
    moved = shapely.transform(geometry, lambda points: _finite(np.column_stack(transformer.transform(*points.T))))
    return moved, crs


def name_of(crs: pyproj.CRS) -> str:
    return ":".join(crs.to_authority() or ()) or crs.name


def _system(text: str) -> pyproj.CRS:
    if _NAMES_A_PATH.search(text) or _NAMES_A_PATH.search((crs := pyproj.CRS(text)).to_wkt()):
        raise FootprintError("has a system that refers to another file, which is never opened", GIVE_CRS, key="crs")
    return crs


def _finite(points: Floats) -> Floats:
    """A ring that is not closed cannot be built, and NaN closes none. The pole is too far away to be kept."""
    return np.where(np.isfinite(points).all(axis=1, keepdims=True), points, (0.0, 90.0))


def _median(geometry: Polygons) -> Floats:
    corners = shapely.bounds(geometry)[:, :2]
    corners = corners[np.isfinite(corners).all(axis=1)]
    # An entry itself, and no mean of two: those may lie either side of the date line.
    return np.asarray(np.sort(corners, axis=0)[len(corners) // 2]) if len(corners) else np.zeros(2)


def origin_near(geometry: Polygons, earlier: Origin | None, is_on_terrain: bool = False) -> Origin:
    """The earlier origin if it is still in the same town, and otherwise a round one: on terrain, at sea level."""
    middle = _median(geometry)
    if earlier and _distance(middle, earlier) <= _SAME_TOWN:
        return earlier
    longitude, latitude = (round(round(float(degrees) / _STEP) * _STEP, 6) + 0.0 for degrees in middle)
    height = 0.0
    if is_on_terrain:
        from cityloom.sources.terrain.geoid import undulation  # slow to import

        height = round(float(undulation(np.array([[longitude, latitude]]))[0]), 1) + 0.0
    return round(180 - (180 - longitude) % 360, 6) + 0.0, latitude, height


def _distance(degrees: Floats, origin: Origin) -> float:
    return float(np.hypot(*shapely.get_coordinates(to_city(np.array([shapely.Point(degrees)]), origin))[0]))


def to_city(geometry: Polygons, origin: Origin) -> Polygons:
    """The geometry as the city's x and z."""
    return np.asarray(shapely.transform(geometry, lambda degrees: on_the_plane(degrees, origin)))
