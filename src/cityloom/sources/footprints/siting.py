"""Gives a surveyed town its ground: which cells it has, and the land's heights from its files of terrain."""

from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.base import limits
from cityloom.engine.ground import CELL
from cityloom.geometry.globe import RADIUS, Origin
from cityloom.geometry.planar import snapped
from cityloom.geometry.primitives import Floats
from cityloom.geometry.projection import on_the_globe, on_the_plane
from cityloom.geometry.proximity import lengths
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.footprint import outlines_of
from cityloom.sources.footprints.survey import SurveyRequest
from cityloom.sources.footprints.town import RealTown
from cityloom.sources.ground import cells
from cityloom.sources.ground.maps import Map
from cityloom.sources.ground.relief import STEP
from cityloom.sources.ground.survey import Laid, Land, lay_out
from cityloom.sources.terrain import geoid, heights
from cityloom.sources.terrain.errors import TerrainError
from cityloom.sources.zoning.zones import Zones

_SMALLER = "choose a part of it with bbox"
_POINTS_AT_ONCE = 1 << 20


def site(town: RealTown, mapped: Map, request: SurveyRequest, zones: Zones) -> Laid:
    fill = zones if request.fills else None
    corners = shapely.get_coordinates(outlines_of(town.footprints))
    points = np.concatenate([np.zeros((0, 2)), *(way.points for way in mapped.ways)])
    if box := request.footprints.bbox:
        extent = mapped.extent = _extent(box, town.origin, np.r_[corners, points])
        _check_size(extent.area / CELL**2)
        near = cells.between(*np.reshape(extent.bounds, (2, 2)))
        own = np.union1d(near[shapely.intersects(extent, cells.squares(near, -0.5))], cells.keys_at(corners))
    else:
        own = cells.settled(corners, _junctions(mapped, points, len(corners) > 0))
    _check_size(len(own))
    if sum(lengths(np.diff(way.points, axis=0)).sum() for way in mapped.ways) > limits.STREET_METRES:
        raise FootprintError(
            f"has more than the limit of {limits.STREET_METRES / 1000:,.0f} km of ways", _SMALLER, "bbox"
        )
    if not request.terrain:
        return lay_out(own, mapped, town.footprints, None, fill)
    terrain = RealTerrain([(name, Path(path)) for name, path in request.terrain], town.origin)
    is_shown = cells.hold(own, points) & (
        True if mapped.extent is None else shapely.contains_xy(mapped.extent, *points.T)
    )
    terrain.check_cover(np.r_[corners, points[is_shown]], "set a bbox within the terrain")
    return lay_out(own, mapped, town.footprints, Land(terrain.heights, terrain.sea_level), fill)


def _check_size(count: float) -> None:
    if count > limits.CELLS:
        area, most = (f"{some * CELL**2 / 1e6:,.0f} km²" for some in (count, limits.CELLS))
        raise FootprintError(f"covers {area}, and the limit for a town's ground is {most}", _SMALLER, "bbox")


def _extent(box: list[float], origin: Origin, data: Floats) -> BaseGeometry:
    """The bbox, as far as the data reaches."""
    west, south, east, north = box
    edge = shapely.segmentize(shapely.box(west, south, west + (east - west) % 360, north), 0.02)
    whole = shapely.transform(
        edge, lambda degrees: on_the_plane(degrees, origin).clip(-2 * limits.CITY_RADIUS, 2 * limits.CITY_RADIUS)
    )
    low, high = np.floor(data.min(axis=0) / CELL - 1) * CELL, np.ceil(data.max(axis=0) / CELL + 1) * CELL
    extent: BaseGeometry = shapely.intersection(shapely.buffer(whole, 0), shapely.box(*low, *high))
    shapely.prepare(extent)
    return extent


def _junctions(mapped: Map, points: Floats, has_buildings: bool) -> Floats:
    """Where ways meet. In a map that has nothing else, every node counts."""
    places, counts = np.unique(points[:, 0] + 1j * points[:, 1], return_counts=True)
    ends = np.array([way.points[[0, -1]] for way in mapped.ways]).reshape(-1, 2)
    arms = 2 * counts - np.bincount(np.searchsorted(places, ends[:, 0] + 1j * ends[:, 1]), minlength=len(places))
    found = places[arms > 2] if has_buildings or (arms > 2).any() else places
    return np.column_stack([found.real, found.imag])


class RealTerrain:
    """Heights in the city's y. The Earth curves away below the city's plane, and the geoid lies above the ellipsoid."""

    def __init__(self, files: list[tuple[str, Path]], origin: Origin) -> None:
        self._files, self._origin = files, origin

    def heights(self, points: Floats) -> Floats:
        """What no file covers is as high as the nearest point that one does."""
        parts = np.split(points, range(_POINTS_AT_ONCE, len(points), _POINTS_AT_ONCE))
        found = np.concatenate([snapped(self._sea(some) + self._above_sea(some)) for some in parts])
        if (is_missed := np.isnan(found)).any():
            near = cells.grown(np.unique(cells.keys_at(points[is_missed])))
            rim = np.flatnonzero(cells.hold(near, points) & ~is_missed)
            tree = shapely.STRtree(np.asarray(shapely.points(points[rim])))
            missed, nearest = tree.query_nearest(shapely.points(points[is_missed]), all_matches=False)
            found[np.flatnonzero(is_missed)[missed]] = found[rim[nearest]]
        return np.nan_to_num(found)

    def sea_level(self, points: Floats) -> float:
        """At the middle of a round square, so that an edit to the coast leaves it where it is."""
        return round(float(self._sea(np.round(np.median(points, axis=0, keepdims=True), -3))[0]) * 8) / 8

    def check_cover(self, points: Floats, remedy: str) -> None:
        points = points[np.unique(np.floor(points / STEP) @ (1, 1j), return_index=True)[1]]
        points = points[np.argsort(cells.keys_at(points), kind="stable")]
        if (is_missed := np.isnan(self._above_sea(points))).any():
            missed = self._degrees(points[is_missed])
            needed = _written([*missed.min(axis=0), *missed.max(axis=0)])
            covered = " and ".join(map(_written, heights.extent(self._files)[:4]))
            share = "the town" if is_missed.all() else f"{max(1, round(100 * is_missed.mean()))}% of the town"
            problem = f"does not cover {share}: {needed} has no heights, and the terrain covers {covered}"
            hint = f"add the files for that to terrain.path, or {remedy}"
            raise TerrainError(self._files[0][0], problem + ", as west, south, east and north", hint)

    def _degrees(self, points: Floats) -> Floats:
        return on_the_globe(np.insert(points, 1, 0, axis=1), self._origin)[:, :2]

    def _above_sea(self, points: Floats) -> Floats:
        return heights.above_sea(self._files, self._degrees(points), STEP)

    def _sea(self, points: Floats) -> Floats:
        curve = (points * points).sum(axis=1) / (2 * RADIUS)
        return np.asarray(geoid.undulation(self._degrees(points)) - self._origin[2] - curve)


def _written(box: object) -> str:
    return "[" + ", ".join(f"{side:.4f}".rstrip("0").rstrip(".") for side in np.ravel(box)) + "]"  # type: ignore[call-overload]
