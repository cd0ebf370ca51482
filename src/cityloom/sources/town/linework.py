"""Lines that meet only at their ends, and the land that they enclose. This takes little memory beyond their own."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Rows
from cityloom.geometry.planar import point_keys
from cityloom.geometry.polygons import Polygons
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import cross
from cityloom.sources.town.roads import QUANTUM

#: In metres. Lines are cut a square at a time. The squares' edges lie where no line is likely to run along them.
_SQUARE, _FIRST_CORNER = 4000.0, np.array([-10.375, -3989.625])


def cut_at_crossings(lines: Polygons, owner: Rows) -> tuple[Polygons, Rows]:
    """Their parts, and each one's owner. Lines that lie on each other become one."""
    found, owners = [lines[:0]], [owner[:0]]
    corners = np.reshape(shapely.bounds(lines[~shapely.is_empty(lines)]), (-1, 2))
    places = np.floor((corners - _FIRST_CORNER) / _SQUARE)
    for place in product(*map(np.arange, places.min(axis=0, initial=0), places.max(axis=0, initial=0) + 1)):
        corner = np.multiply(place, _SQUARE) + _FIRST_CORNER
        clipped = shapely.clip_by_rect(lines, *corner, *corner + _SQUARE)
        rows = np.flatnonzero(~shapely.is_empty(clipped))
        parts = shapely.get_parts(shapely.union_all(clipped[rows], grid_size=QUANTUM))
        middles = shapely.line_interpolate_point(parts := parts[shapely.length(parts) > 0], 0.5, normalized=True)
        found.append(parts)
        owners.append(owner[rows[shapely.STRtree(clipped[rows]).query_nearest(middles, all_matches=False)[1]]])
    return np.concatenate(found), np.concatenate(owners)


def corners_at(lines: Polygons, place: int | Rows) -> Floats:
    """One corner of each, counted from its end if that is negative."""
    return np.asarray(shapely.get_coordinates(shapely.get_point(lines, place)))


def junctions_of(lines: Polygons) -> tuple[Rows, Floats]:
    """The numbers of each line's two ends, and the place of each number."""
    places = np.stack([corners_at(lines, 0), corners_at(lines, -1)], axis=1).reshape(-1, 2)
    _, first, ends = np.unique(point_keys(places), return_index=True, return_inverse=True)
    return ends.reshape(-1, 2), places[first]


class Enclosures:
    """The faces between lines that are all connected. Each is made from its own lines when it is asked for."""

    def __init__(self, lines: Polygons) -> None:
        ends, places = junctions_of(lines)
        # Side 2i of line i leaves its beginning, and side 2i + 1 its end.
        leaves = ends.ravel()
        ahead = np.stack([corners_at(lines, 1), corners_at(lines, -2)], axis=1).reshape(-1, 2) - places[leaves]
        order = np.lexsort((np.arctan2(*ahead.T), leaves))
        firsts, pasts = (np.searchsorted(leaves[order], leaves[order], side) for side in ("left", "right"))
        # The side that arrives along one line goes on along the next one round the junction.
        following = order[firsts + (np.arange(len(order)) - firsts + 1) % (pasts - firsts)]
        face = np.unique(components(len(order), order ^ 1, following), return_inverse=True)[1]
        by_face = np.argsort(face, kind="stable")
        self._lines, self._firsts = lines[by_face // 2], np.searchsorted(face[by_face], np.arange(face.max() + 2))
        bounds = shapely.bounds(self._lines)
        self._low, self._high = (
            np.minimum.reduceat(bounds[:, :2], self._firsts[:-1]),
            np.maximum.reduceat(bounds[:, 2:], self._firsts[:-1]),
        )
        # One face is what lies outside them all. It alone is gone round the other way.
        self._low[np.bincount(face, np.outer(_swept(lines), (1, -1)).ravel()).argmax()] = np.inf

    def near(self, bounds: Sequence[float]) -> Rows:
        return np.flatnonzero(((self._low <= bounds[2:]) & (self._high >= bounds[:2])).all(axis=1))

    def outline(self, face: int) -> BaseGeometry:
        """Lines that hang into a face, or tie a ring of others to its edge, are no part of its outline."""
        rings = shapely.get_parts(shapely.polygonize(self._lines[self._firsts[face] : self._firsts[face + 1]]))
        outline: BaseGeometry = shapely.normalize(rings[shapely.area(shapely.envelope(rings)).argmax()])
        return outline


def _swept(lines: Polygons) -> Floats:
    """Each one's part of the signed area of a ring that it is in."""
    points, line = shapely.get_coordinates(lines, return_index=True)
    return np.asarray(np.bincount(line[1:], cross(points[1:], points[:-1]) * (np.diff(line) == 0), len(lines)), float)
