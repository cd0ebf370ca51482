"""Arrays of shapely's polygons: their edges, and how crowded those are."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

Polygons = NDArray[np.object_]
#: A polygon of up to so many points is not worth counting in: each of its edges is taken to be near two others.
_FEW_POINTS = 12
_PLACES = 2**30


class Edges(NamedTuple):
    """Each runs from left to right as seen from outside. `begin` and `end` have shape (edges, 2)."""

    owner: Rows
    begin: Floats
    end: Floats


def edges_of(polygons: Polygons) -> Edges:
    """Round each part, and then round its courtyards."""
    return edges_in_rings(polygons)[0]


def edges_in_rings(polygons: Polygons) -> tuple[Edges, Rows]:
    """The same, and the number of each one's ring."""
    parts, owner = shapely.get_parts(shapely.orient_polygons(polygons, exterior_cw=True), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    firsts = np.flatnonzero((ring[1:] == ring[:-1]) & (points[1:] != points[:-1]).any(axis=1))
    return Edges(owner[part[ring[firsts]]], points[firsts], points[firsts + 1]), ring[firsts]


def points_at(places: Floats) -> Polygons:
    return np.asarray(shapely.points(places))


def lines_through(points: Floats, line: Rows | None = None) -> Polygons:
    """From shape (lines, points, 2), or from shape (points, 2) and each one's line."""
    return np.asarray(shapely.linestrings(points, indices=line))


def to_polygons(rings: Rings) -> Polygons:
    """No outline may be empty."""
    closed = np.asarray(shapely.linearrings(rings.points, indices=rings.ring_of_point))
    pieces = np.asarray(shapely.polygons(closed, indices=np.cumsum(~rings.is_hole) - 1))
    return np.asarray(shapely.multipolygons(pieces, indices=rings.owner[~rings.is_hole]))


def to_rings(polygons: Polygons) -> Rings:
    """Without the lines and points that a cut along an edge leaves."""
    pieces, owner = shapely.get_parts(shapely.orient_polygons(polygons), return_index=True)
    rings, piece = shapely.get_rings(pieces, return_index=True)
    sizes, is_hole = shapely.get_num_coordinates(rings).astype(np.intp), np.diff(piece, prepend=-1) == 0
    return Rings(shapely.get_coordinates(rings), sizes, is_hole, owner[piece], len(polygons)).cleaned()


def ring_counts(polygons: Polygons) -> Rows:
    counts = shapely.get_num_interior_rings(polygons).astype(np.intp) + 1
    if len(several := np.flatnonzero(shapely.get_type_id(polygons) >= shapely.GeometryType.MULTIPOLYGON)):
        parts, owner = shapely.get_parts(polygons[several], return_index=True)
        counts[several] = np.bincount(owner, ring_counts(parts), len(several))
    return np.asarray(counts)


def near_pairs(polygons: Polygons, reach: Floats | float = 0, of_axes: np.ufunc = np.minimum) -> Rows:
    """For each polygon, a bound on the pairs of its edges whose boxes overlap once they have grown by its `reach`.

    Overlaps are counted along each axis apart, and `of_axes` chooses between the two counts.
    """
    pairs = shapely.get_num_coordinates(polygons).astype(np.intp)
    if len(large := np.flatnonzero(pairs > _FEW_POINTS)):
        points, owner = shapely.get_coordinates(polygons[large], return_index=True)
        firsts = np.flatnonzero(owner[1:] == owner[:-1])
        begin, end, owner = points[firsts], points[firsts + 1], owner[firsts]
        bounds, reach = shapely.bounds(polygons[large]), np.broadcast_to(reach, len(polygons))[large, None]
        # In whole steps across each polygon, so that the count does not depend on the others in its batch.
        corner, steps = bounds[owner, :2], (_PLACES / (bounds[:, 2:] - bounds[:, :2] + 2 * reach + 1e-12))[owner]
        low = ((np.minimum(begin, end) - corner) * steps).astype(np.intp)
        high = ((np.maximum(begin, end) - corner + 2 * reach[owner]) * steps).astype(np.intp)
        pairs[large] = of_axes(*(_overlapping(owner, low[:, axis], high[:, axis]) for axis in (0, 1)))
    return np.asarray(pairs)


def _overlapping(owner: Rows, low: Rows, high: Rows) -> Rows:
    """How many pairs of each owner's intervals overlap. The owners are in order."""
    apart = 2 * _PLACES * owner
    begun = np.searchsorted(np.sort(low + apart), np.sort(high + apart), side="right")
    return np.bincount(owner, begun - np.arange(1, len(owner) + 1)).astype(np.intp)
