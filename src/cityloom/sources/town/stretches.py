"""Planned roads, cut at their junctions into the ways that the ground is made from."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.planar import point_keys
from cityloom.geometry.polygons import points_at
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.ground.maps import Way
from cityloom.sources.town.roads import Road, rounded

#: In metres: how far a bridge's deck reaches over its banks, and how far rounding may put a junction from its road.
_ABUTMENT, _ON_IT = 7.0, 0.1


def ways_of(roads: list[Road], water: BaseGeometry) -> list[Way]:
    """Each runs from one junction to the next."""
    ends = np.array([road.points[[0, -1]] for road in roads]).reshape(-1, 2)
    lines = np.array([shapely.LineString(road.points) for road in roads], object)
    line, end = shapely.STRtree(points_at(ends)).query(lines, "dwithin", _ON_IT)
    junctions = np.split(ends[end], np.searchsorted(line, np.arange(1, len(roads))))
    ways = []
    for road, own, is_wet in zip(roads, junctions, shapely.intersects(water, lines), strict=False):
        spans = _decks(road.points, water) if is_wet else np.zeros((0, 2))
        for points in _cut_at(road.points, np.r_[own, spans]):
            is_deck = is_wet and water.intersects(shapely.LineString(points))
            ways.append(_way(road, points, is_deck))
    return ways


def _decks(points: Floats, water: BaseGeometry) -> Floats:
    """Where they begin and end."""
    line = shapely.LineString(points)
    wet = shapely.get_coordinates(shapely.boundary(shapely.line_merge(shapely.intersection(line, water))))
    at = np.sort(shapely.line_locate_point(line, points_at(wet))).reshape(-1, 2) + np.array([-_ABUTMENT, _ABUTMENT])
    return rounded(shapely.get_coordinates(shapely.line_interpolate_point(line, at.clip(0).ravel())))


def _cut_at(points: Floats, junctions: Floats) -> Iterator[Floats]:
    every = np.r_[points, junctions]
    keys, first = np.unique(point_keys(every), return_index=True)
    if len(keys) > len(points) - (points[0] == points[-1]).all():
        added = every[first[first >= len(points)]]
        marks = np.append(0, lengths(np.diff(points, axis=0)).cumsum())
        at = shapely.line_locate_point(shapely.LineString(points), points_at(added))
        points = np.r_[points, added][np.argsort(np.r_[marks, at.clip(1e-9, marks[-1] - 1e-9)], kind="stable")]
    cuts = np.flatnonzero((points[:, None] == junctions).all(axis=2).any(axis=1))
    return (points[begin : end + 1] for begin, end in pairwise(cuts.tolist()))


def _way(road: Road, points: Floats, is_deck: bool) -> Way:
    """It is named for a place on it, so that its name is the same in whichever region it is planned."""
    x, z = (points[0] + points[1]) / 2
    design = road.design._replace(span=1, layer=1, parking=(False, False)) if is_deck else road.design
    tags = {"name": road.name} if road.name else {}
    return Way(f"street_{x:.1f}_{abs(z):.1f}", point_keys(points), points, design, tags)
