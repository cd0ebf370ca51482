"""Covers outlines with triangles and quadrangles that add no corner of their own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats, Triangles
from cityloom.geometry.rings import Rings
from cityloom.geometry.triangulation import triangulate_piece


class Tiles(NamedTuple):
    """In order of owner. A quadrangle is the two triangles on its first diagonal."""

    owner: Rows
    #: Shape (tiles, 4, 2), anticlockwise. A triangle's last corner is its third again.
    corners: Floats
    is_triangle: NDArray[np.bool_]


def tiles(rings: Rings) -> Tiles:
    is_convex = rings.is_convex[rings.owner]
    points = _fans(rings.firsts[is_convex], rings.sizes[is_convex])
    if not is_convex.all():
        points = np.concatenate([points, _paired(rings.points, _ears(rings, ~is_convex))])
        points = points[np.argsort(rings.owner_of_point[points[:, 0]], kind="stable")]
    return Tiles(rings.owner_of_point[points[:, 0]], rings.points[points], points[:, 2] == points[:, 3])


def _fans(firsts: Rows, sizes: Rows) -> Rows:
    ring, place = expand((sizes - 1) // 2)
    corners = np.minimum(2 * place[:, None] + np.arange(4), sizes[ring, None] - 1)
    corners[:, 0] = 0
    return np.asarray(corners + firsts[ring, None])


def _ears(rings: Rings, is_wanted: NDArray[np.bool_]) -> Triangles:
    """The triangles of the pieces that begin with a wanted ring."""
    outer, ends = np.flatnonzero(~rings.is_hole), rings.firsts + rings.sizes
    pieces = np.column_stack([rings.firsts[outer], outer, np.append(outer[1:], len(ends))])[is_wanted[outer]]
    triangles = np.concatenate(
        [
            triangulate_piece(rings.points[first : ends[past - 1]], ends[ring:past] - first) + first
            for first, ring, past in pieces.tolist()
        ]
    )
    (ux, uy), (vx, vy) = ((rings.points[triangles[:, other]] - rings.points[triangles[:, 0]]).T for other in (1, 2))
    area = ux * vy - uy * vx
    return np.asarray(np.where(area[:, None] < 0, triangles[:, ::-1], triangles)[np.abs(area) > 1e-14])


def _paired(points: Floats, triangles: Triangles) -> Rows:
    """Two triangles join if each one's longest side is the one that they share."""
    sides = points[np.roll(triangles, -1, axis=1)] - points[triangles]
    longest = (sides * sides).sum(axis=2).argmax(axis=1)
    begin, end, tip = np.take_along_axis(triangles, (longest[:, None] + np.arange(3)) % 3, axis=1).T
    key = np.minimum(begin, end) * len(points) + np.maximum(begin, end)
    order = np.argsort(key, kind="stable")
    shared = np.flatnonzero((np.diff(key[order]) == 0) & (begin[order[:-1]] == end[order[1:]]))
    last, stays = begin.copy(), np.ones(len(key), bool)
    last[order[shared]], stays[order[shared + 1]] = tip[order[shared + 1]], False
    return np.asarray(np.column_stack([end, tip, begin, last])[stays])
