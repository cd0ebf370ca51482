"""A glyph's contours as triangles that cover its ink once, however the contours overlap."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.assets.contours import EM, ContourPen, flattened
from cityloom.geometry.primitives import Floats, Triangles
from cityloom.geometry.triangulation import triangulate_rings

GLYPH_CORNERS = 2_000
#: Pairs of edges whose boxes overlap, which bounds how often they cross.
GLYPH_PAIRS = 10_000
#: No real glyph reaches so far from its origin, and one that did would have no end of chords.
_FARTHEST = 32 * EM
#: A corner this near to the line between its neighbours is dropped.
_STRAIGHT = 3


class TooIntricateError(Exception):
    """The argument says what a glyph has too much of."""


class Glyph(NamedTuple):
    #: Shape (vertices, 2), with y up.
    points: Floats
    #: Anticlockwise.
    triangles: Triangles
    #: The curves, corners and pairs of edges that it took.
    work: int


def filled(pen: ContourPen) -> Glyph:
    segments = [segment for contour in pen.contours for segment in contour]
    _check(len(segments), GLYPH_CORNERS, "corners")
    if any(max(abs(x), abs(y)) > _FARTHEST for segment in segments for x, y in segment):
        raise TooIntricateError("a point far outside its line")
    rings = [np.array(ring, np.float64) for ring in map(flattened, filter(None, pen.contours)) if len(ring) > 2]
    points, triangles, work = [np.empty((0, 2))], [np.empty((0, 3), np.intp)], len(segments)
    if rings:
        begin, end = np.concatenate(rings), np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
        _check(len(begin), GLYPH_CORNERS, "corners")
        _check(pairs := _near_pairs(begin, end), GLYPH_PAIRS, "pairs of edges that may cross")
        work, first = work + len(begin) + pairs, 0
        for part in _ink(rings, begin, end):
            outlines = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(part)]
            points += outlines
            triangles.append(triangulate_rings(outlines) + first)
            first += sum(map(len, outlines))
    return Glyph(np.concatenate(points), np.concatenate(triangles), work)


def _check(count: int, most: int, what: str) -> None:
    if count > most:
        raise TooIntricateError(f"more than the limit of {most:,} {what}")


def _near_pairs(begin: Floats, end: Floats) -> int:
    low, high = np.minimum(begin, end), np.maximum(begin, end)
    reaches = (low[:, None, 0] <= high[:, 0]) & (low[:, None, 1] <= high[:, 1])
    return (int(np.count_nonzero(reaches & reaches.T)) - len(begin)) // 2


def _ink(rings: list[Floats], begin: Floats, end: Floats) -> NDArray[np.object_]:
    """The polygons that the rings wind round, either way and any number of times."""
    lines = shapely.union_all([shapely.linestrings([*ring, ring[0]]) for ring in rings], grid_size=1)
    cells = shapely.get_parts(shapely.polygonize([lines]))
    inside = shapely.get_coordinates(shapely.point_on_surface(cells))
    ink = shapely.union_all(cells[np.array([_winding(point, begin, end) != 0 for point in inside], bool)])
    # In normal form, so that the triangles do not depend on where GEOS begins a ring.
    return shapely.get_parts(shapely.normalize(shapely.simplify(shapely.normalize(ink), _STRAIGHT)))


def _winding(point: Floats, begin: Floats, end: Floats) -> int:
    (x0, y0), (x1, y1) = (begin - point).T, (end - point).T
    side = x0 * y1 - x1 * y0
    return int(
        np.count_nonzero((y0 <= 0) & (y1 > 0) & (side > 0)) - np.count_nonzero((y1 <= 0) & (y0 > 0) & (side < 0))
    )
