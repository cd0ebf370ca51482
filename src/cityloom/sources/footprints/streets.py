"""Which sides of buildings are likely to have a street, judged from the buildings alone.

A street is a long free corridor that runs past a side, often with buildings across it. A back yard, a gap between
houses or a block's court is soon closed in. The outlines are drawn on a grid of metres, one square of the city at a
time, and each side looks along and ahead of itself in that picture.
"""

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints.shares import Polygons

# All in metres.
_SQUARE = 512
#: How far a corridor is followed each way, and how far before the side.
_ALONG = np.arange(0, 80, 2.0)
_LANES = (3.0, 8.0)
_AHEAD = np.arange(2, 40, 1.0)
_MARGIN = 84
#: Buildings across a street are usually nearer than the first of these. Those beyond the second are across open land.
_ACROSS = (18.0, 40.0)
#: The share of its score that a side loses by facing open land.
_OPEN_LAND = 0.15
_AT_ONCE = 4096


def street_scores(obstacles: Polygons, middles: Floats, outward: Floats) -> Floats:
    """From 0 to 1 for each side, given its middle and the way that it faces. Both have shape (sides, 2)."""
    parts = shapely.get_parts(obstacles)
    tree, rings = shapely.STRtree(parts), shapely.get_exterior_ring(parts)
    squares, square, counts = np.unique(middles // _SQUARE, axis=0, return_inverse=True, return_counts=True)
    by_square = np.split(np.argsort(square.ravel(), kind="stable"), np.cumsum(counts)[:-1])
    scores = np.zeros(len(middles))
    for corner, members in zip(squares * _SQUARE - _MARGIN, by_square, strict=True):
        built = _drawn(rings[tree.query(shapely.box(*corner, *corner + _SQUARE + 2 * _MARGIN))], corner)
        for first in range(0, len(members), _AT_ONCE):
            sides = members[first : first + _AT_ONCE]
            scores[sides] = _scores(built, middles[sides] - corner, outward[sides])
    return scores


def _drawn(rings: Polygons, corner: Floats) -> NDArray[np.uint8]:
    """1 in each cell that a ring covers, by z and x."""
    picture = Image.new("L", (_SQUARE + 2 * _MARGIN,) * 2)
    pen = ImageDraw.Draw(picture)
    numbers = np.floor(shapely.get_coordinates(rings) - corner).ravel().tolist()
    ends = np.cumsum(2 * shapely.get_num_coordinates(rings)).tolist()
    for begin, end in zip([0, *ends], ends, strict=False):
        pen.polygon(numbers[begin:end], fill=1)
    return np.asarray(picture)


def _scores(built: NDArray[np.uint8], middles: Floats, outward: Floats) -> Floats:
    ahead = _AHEAD[0] + _free_steps(built, middles, outward, _AHEAD)
    along = outward[:, ::-1] * (1, -1)
    free = sum(
        _free_steps(built, middles + lane * outward, way, _ALONG) * (ahead > lane)
        for lane in _LANES
        for way in (along, -along)
    )
    return np.asarray(free / (2 * len(_LANES) * len(_ALONG)) * np.interp(ahead, _ACROSS, (1, 1 - _OPEN_LAND)))


def _free_steps(built: NDArray[np.uint8], starts: Floats, ways: Floats, steps: Floats) -> NDArray[np.intp]:
    """How many of the steps each ray takes before it meets a building."""
    x, z = ((starts[:, axis, None] + ways[:, axis, None] * steps).astype(np.intp) for axis in (0, 1))
    met = built[z, x]
    return np.where(met.any(axis=1), met.argmax(axis=1), len(steps))
