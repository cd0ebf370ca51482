"""A large rectangle inside each outline, along the axes.

Lines through the corners, and evenly spaced ones, cut the unit square into cells. The answer is the largest block of
cells that lie wholly inside. For an L, a U and the like, no larger rectangle exists.
"""

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import best_of_each, expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.tiling import tiles

#: Along each axis there are so many even lines, and as many through corners.
_LINES = 17
_ROUNDING = 1e-9
_CORNERS_AT_ONCE = 4096


def inner_rectangles(rings: Rings) -> Floats:
    """Shape (outlines, 2, 2): the lowest and the highest corner. The outlines lie in the unit square."""
    batch = np.cumsum(rings.corner_counts) // _CORNERS_AT_ONCE
    some = np.split(np.arange(rings.count), np.flatnonzero(np.diff(batch)) + 1)
    found = np.concatenate([_largest_blocks(rings.take(rows)) for rows in some])
    if len(thin := np.flatnonzero((found[:, 1] - found[:, 0]).min(axis=1) <= _ROUNDING)):
        found[thin] = _in_a_triangle(rings.take(thin))
    return found


def _largest_blocks(rings: Rings) -> Floats:
    x, y = (_lines(rings, axis) for axis in (0, 1))
    is_free = _free_cells(rings, x, y)
    cells = np.arange(is_free.shape[1])
    # Each cell's block reaches down to the last gap in its column, and as far aside as all of those rows do.
    bottom = np.maximum.accumulate(np.where(is_free, 0, cells[:, None] + 1), axis=1)
    left = np.maximum.accumulate(np.where(is_free, 0, cells + 1), axis=2)
    right = np.minimum.accumulate(np.where(is_free, len(cells), cells)[..., ::-1], axis=2)[..., ::-1]
    afresh = bottom * (len(cells) + 1)  # so that a running extreme starts again after each gap
    left = np.maximum.accumulate(left * is_free + afresh, axis=1) - afresh
    right = np.minimum.accumulate(np.where(is_free, right, len(cells)) - afresh, axis=1) + afresh
    own = np.arange(rings.count)[:, None, None]
    sides = np.broadcast_arrays(x[own, left], y[own, bottom], x[own, right], y[:, 1:, None])
    area = np.round((sides[2] - sides[0]) * (sides[3] - sides[1]) * is_free, 9).reshape(rings.count, -1)
    row, column = np.divmod(area.argmax(axis=1), len(cells))
    corners = np.column_stack([side[own.ravel(), row, column] for side in sides]).reshape(-1, 2, 2)
    return np.asarray(corners * area.any(axis=1)[:, None, None])


def _lines(rings: Rings, axis: int) -> Floats:
    counts, even = rings.corner_counts, np.linspace(0, 1, _LINES)
    ordered = rings.points[np.lexsort((rings.points[:, axis], rings.owner_of_point)), axis]
    chosen = (counts.cumsum() - counts)[:, None] + np.rint(even * (counts[:, None] - 1)).astype(np.intp)
    return np.sort(np.hstack([ordered[chosen], np.broadcast_to(even, chosen.shape)]), axis=1)


def _free_cells(rings: Rings, x: Floats, y: Floats) -> NDArray[np.bool_]:
    """Shape (outlines, rows, columns). A cell with no area is in nobody's way."""
    heights = y[rings.owner_of_point]
    low, high = np.sort([rings.points[:, 1], rings.points[rings.following, 1]], axis=0)[..., None]
    first, past = (heights[:, 1:] <= low + _ROUNDING).sum(axis=1), (heights[:, :-1] < high - _ROUNDING).sum(axis=1)
    edge, row = expand((past - first).clip(0), first)
    owner, (x0, y0), (dx, dy) = rings.owner_of_point[edge], rings.points[edge].T, rings.steps[edge].T
    bottom, top, is_level = y[owner, row], y[owner, row + 1], np.abs(dy) <= _ROUNDING
    shares = (np.array([bottom, top, (bottom + top) / 2]) - y0) / np.where(is_level, 1, dy)
    begin, end = np.sort(x0 + dx * np.where(is_level, [[0], [1]], shares[:2].clip(0, 1)), axis=0)[..., None]
    lefts, rights = x[owner, :-1], x[owner, 1:]
    is_crossed = (rights > begin + _ROUNDING) & (lefts < end - _ROUNDING)
    passes_middle = (y0 <= (bottom + top) / 2) != (rings.points[rings.following[edge], 1] <= (bottom + top) / 2)
    is_to_the_left = passes_middle[:, None] & ((x0 + dx * shares[2])[:, None] < (lefts + rights) / 2)

    shape = rings.count, y.shape[1] - 1, x.shape[1] - 1
    cell = ((owner * shape[1] + row)[:, None] * shape[2] + np.arange(shape[2])).ravel()
    crossings, to_the_left = (
        np.bincount(cell[flags.ravel()], minlength=int(np.prod(shape))).reshape(shape)
        for flags in (is_crossed, is_to_the_left)
    )
    is_empty = (np.diff(y) <= 2 * _ROUNDING)[:, :, None] | (np.diff(x) <= 2 * _ROUNDING)[:, None]
    return np.asarray(is_empty | ((crossings == 0) & (to_the_left % 2 == 1)))


def _in_a_triangle(rings: Rings) -> Floats:
    """For a slanting strip that holds no whole cell: a square in the largest circle that a triangle of it holds."""
    owner, corners, _ = tiles(rings)
    corners = corners[:, :3]
    sides = np.roll(corners, -1, axis=1) - np.roll(corners, 1, axis=1)
    opposite = np.sqrt((sides * sides).sum(axis=2))
    perimeter = opposite.sum(axis=1)
    radius = np.abs(sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]) / perimeter
    best = best_of_each(owner, radius)
    centre = (corners * opposite[..., None]).sum(axis=1) / perimeter[:, None]
    return np.asarray(centre[best, None] + radius[best, None, None] * np.array([[-0.7], [0.7]]))
