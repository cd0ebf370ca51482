"""The sea behind a coastline, the level of each water, and the land's way down to it."""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.polygons import edges_of, lines_through
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths, near_segments
from cityloom.sources.ground.covers import KERB
from cityloom.sources.ground.maps import Area
from cityloom.sources.ground.relief import STEP, Relief

#: How far below its banks each kind of still water lies.
_FREEBOARD = {"pool": 0.2, "lake": 0.8, "river": 1.5, "sea": 1.5}
#: A river that falls by more than so many metres is cut into level reaches of this length.
_MOST_FALL, _REACH = 4.0, 200.0
#: In metres and square metres. Smaller water leaves the land as it is.
_SHORE, _SMALL = 32.0, 600.0


def sea(coasts: list[Floats], frame: BaseGeometry) -> list[Area]:
    """What lies to the right of the coasts, within a frame. A coast that stops short runs on to the frame's edge."""
    if not coasts:
        return []
    lines = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(coasts), directed=True))
    loose = lines[~shapely.is_closed(lines)]
    ends = np.r_[shapely.get_point(loose, 0), shapely.get_point(loose, -1)]
    onward = shapely.get_coordinates(shapely.shortest_line(ends[shapely.within(ends, frame)], frame.boundary))
    begin, end = onward[::2], onward[1::2]
    onward_lines = lines_through(np.stack([begin, end + (end - begin) / lengths(end - begin)[:, None]], axis=1))
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([*lines, *onward_lines, frame.boundary])]))
    points, line = shapely.get_coordinates(lines, return_index=True)
    begin, step = points[:-1][line[1:] == line[:-1]], np.diff(points, axis=0)[line[1:] == line[:-1]]
    right, votes = 0.05 * step[:, ::-1] * (-1, 1) / lengths(step)[:, None].clip(1e-6), np.zeros(len(faces))
    for side in (1, -1):
        face, edge = shapely.STRtree(shapely.points(begin + step / 2 + side * right)).query(faces, "contains")
        votes += side * np.bincount(face, lengths(step)[edge], len(faces))
    wet = faces[(votes > 0) & shapely.within(shapely.point_on_surface(faces), frame)]
    return [Area("sea", "sea", shapely.union_all(wet), {})] if len(wet) else []


def levelled(areas: list[Area], relief: Relief, sea_level: float | None) -> Iterator[Area]:
    """The same areas, with the levels of still waters, and of pitches on a slope."""
    for area in areas:
        if area.kind == "pitch" and relief.heights is not None:
            yield area._replace(level=_level(area.outline, relief, 50) + KERB)
        elif area.kind not in _FREEBOARD:
            yield area
        elif area.kind == "sea" and sea_level is not None:
            yield area._replace(level=sea_level)
        elif area.kind == "river" and relief.heights is not None:
            yield from _reaches(area, relief)
        else:
            yield area._replace(level=_level(area.outline, relief) - _FREEBOARD[area.kind])


def _level(outline: BaseGeometry, relief: Relief, percentile: int = 15) -> float:
    """By default near the lowest of its shore, since terrain that is measured from above includes the trees on it."""
    shore = relief.at(shapely.get_coordinates(shapely.segmentize(outline, STEP)))
    return round(float(np.percentile(shore, percentile, method="lower")) * 8) / 8


def _reaches(river: Area, relief: Relief) -> Iterator[Area]:
    west, north, east, south = np.floor(np.array(river.outline.bounds) / _REACH)
    x, z = (np.ravel(side) * _REACH for side in np.mgrid[west : east + 1, north : south + 1])
    parts = shapely.get_parts(shapely.intersection(river.outline, shapely.box(x, z, x + _REACH, z + _REACH)))
    parts = parts[shapely.area(parts) > 0]
    levels = np.array([_level(part, relief) for part in parts]) - _FREEBOARD["river"]
    low, middle, high = np.percentile(levels, [15, 35, 85], method="lower")
    if high - low <= _MOST_FALL:
        yield river._replace(level=float(middle))
    else:
        yield from (river._replace(outline=part, level=float(at)) for part, at in zip(parts, levels, strict=True))


def _open_waters(areas: list[Area]) -> list[Area]:
    return [area for area in areas if area.kind in _FREEBOARD and area.outline.area >= _SMALL]


def offshore(areas: list[Area], points: Floats) -> tuple[Floats, Floats]:
    """The level of the open water at or near each point, or NaN; and how far out in it the point is, or inland."""
    level, out = np.full(len(points), np.nan), np.full(len(points), -_SHORE)
    if not (waters := _open_waters(areas)):
        return level, out
    outlines, levels = np.array([water.outline for water in waters]), np.array([water.level for water in waters])
    shores = edges_of(shapely.segmentize(shapely.simplify(outlines, 2), 2 * _SHORE))
    for near in near_segments(points, shores.begin, shores.end, _SHORE):
        order = np.argsort(-near.distance, kind="stable")  # the nearest is written last
        level[near.point[order]], out[near.point[order]] = (
            levels[shores.owner[near.segment[order]]],
            -near.distance[order],
        )
    by_x = np.argsort(points[:, 0], kind="stable")
    xs = points[by_x, 0]
    shapely.prepare(outlines)
    for outline, its_level in zip(outlines, levels, strict=True):
        rows = by_x[slice(*np.searchsorted(xs, outline.bounds[::2]))]
        inside = rows[shapely.contains_xy(outline, *points[rows].T)]
        level[inside], out[inside] = its_level, np.abs(out[inside])
    return level, out


def shape_shores(areas: list[Area], relief: Relief) -> None:
    """Land stays above the water beside it, and comes down to that no more steeply than a cliff."""
    if relief.heights is not None:
        level, out = offshore(areas, relief.points)
        near = np.flatnonzero(np.isfinite(level))
        inland = (-out[near]).clip(0)
        lowest, highest = 1.0 - 0.3 * (inland - STEP).clip(0), 1.8 + 0.3 * inland + 0.04 * inland * inland
        relief.heights[near] = relief.heights[near].clip(level[near] + lowest, level[near] + highest)
