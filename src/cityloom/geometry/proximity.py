"""What lies near what in a plane, found through the squares of a grid."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats

_AT_ONCE = 16_384


class BoxGrid:
    """Boxes, by the squares that they touch. Boxes and points of different `layers` never meet."""

    def __init__(self, low: Floats, high: Floats, side: float, layers: Rows | None = None) -> None:
        self._side = side
        box, keys = self._squares(low, high, layers)
        order = np.argsort(keys, kind="stable")
        self._keys, self._boxes = keys[order], box[order]

    def near(self, points: Floats, layers: Rows | None = None) -> tuple[Rows, Rows]:
        """Each point with each box in its square, in the order of both."""
        column, row = np.floor(points / self._side).astype(np.int64).T
        return self._pairs(_key(column, row, 0 if layers is None else layers))

    def meeting(self, low: Floats, high: Floats, layers: Rows | None = None) -> tuple[Rows, Rows]:
        """The same for other boxes."""
        asking, keys = self._squares(low, high, layers)
        square, box = self._pairs(keys)
        return np.divmod(np.unique(asking[square] << 32 | box), 1 << 32)

    def _pairs(self, keys: Rows) -> tuple[Rows, Rows]:
        firsts = np.searchsorted(self._keys, keys)
        asking, entry = expand(np.searchsorted(self._keys, keys, "right") - firsts, firsts)
        return asking, self._boxes[entry]

    def _squares(self, low: Floats, high: Floats, layers: Rows | None) -> tuple[Rows, Rows]:
        first = np.floor(low / self._side).astype(np.int64)
        across, down = (np.floor(high / self._side).astype(np.int64) - first + 1).T
        box, place = expand(across * down)
        row, column = np.divmod(place, across[box])
        return box, _key(first[box, 0] + column, first[box, 1] + row, 0 if layers is None else layers[box])


def _key(column: Rows, row: Rows, layer: Rows | int) -> Rows:
    return np.asarray((((layer << 20) + column) << 20) + row)


class Near(NamedTuple):
    """Pairs of a point and a segment."""

    point: Rows
    segment: Rows
    distance: Floats
    #: Where the point lies along the segment's line: 0 at its beginning, and 1 at its end.
    along: Floats


def near_segments(points: Floats, begin: Floats, end: Floats, reach: Floats | float) -> Iterator[Near]:
    """The points within each segment's reach, some at a time. All of one point's pairs come together."""
    reach = np.broadcast_to(reach, len(begin))
    grid = BoxGrid(np.minimum(begin, end) - reach[:, None], np.maximum(begin, end) + reach[:, None], 8.0)
    (x, y), (dx, dy) = np.ascontiguousarray(begin.T), np.ascontiguousarray((end - begin).T)
    squared = np.maximum(dx * dx + dy * dy, 1e-12)
    for first in range(0, max(1, len(points)), _AT_ONCE):
        point, segment = grid.near(points[first : first + _AT_ONCE])
        point += first
        u, v, du, dv = points[point, 0] - x[segment], points[point, 1] - y[segment], dx[segment], dy[segment]
        along = (u * du + v * dv) / squared[segment]
        within = along.clip(0, 1)
        distance = np.sqrt(np.square(u - within * du) + np.square(v - within * dv))
        kept = np.flatnonzero(distance < reach[segment])
        yield Near(point[kept], segment[kept], distance[kept], along[kept])


def all_near(points: Floats, begin: Floats, end: Floats, reach: Floats | float) -> Near:
    return Near(*map(np.concatenate, zip(*near_segments(points, begin, end, reach), strict=True)))


def lengths(steps: Floats) -> Floats:
    """Of vectors along the last axis. Unlike `hypot`, this rounds alike on every machine."""
    return np.asarray(np.sqrt(reduce(np.add, np.moveaxis(steps * steps, -1, 0))))


def cross(one: Floats, other: Floats) -> Floats:
    """Of vectors in a plane."""
    return np.asarray(one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0])


def along_headings(steps: Floats, headings: Floats) -> Floats:
    """Vectors in a plane, each in the axes whose x is its unit heading."""
    (x, z), (cosine, sine) = steps.T, headings.T
    return np.column_stack([x * cosine + z * sine, z * cosine - x * sine])
