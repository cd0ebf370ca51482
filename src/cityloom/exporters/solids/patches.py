"""Covers a curved surface, such as that of a user's model, by halving it until each patch is nearly convex."""

import heapq
from itertools import count

import numpy as np

from cityloom.exporters.solids.boxes import box_points
from cityloom.exporters.solids.hulls import outermost
from cityloom.exporters.solids.shells import heights_over
from cityloom.exporters.solids.skin import THINNEST, Skin, distinct
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats

#: The most pieces of one surface. Past that, a piece may bridge a shallow hollow.
MOST_PATCHES = 64


def patches(skin: Skin, rows: Rows) -> list[Floats]:
    numbers = count()
    worst_first = [(-_hollowness(skin, rows), next(numbers), rows)]
    while len(worst_first) < MOST_PATCHES and -worst_first[0][0] > THINNEST:
        for hollowness, half in _halves(skin, heapq.heappop(worst_first)[2]):
            heapq.heappush(worst_first, (-hollowness, next(numbers), half))
    return [_piece(skin, some) for _, _, some in worst_first]


def _hollowness(skin: Skin, rows: Rows) -> float:
    """How far the patch reaches in front of its own triangles."""
    return float(heights_over(skin, rows, skin.corners[rows[:: 1 + len(rows) // 128]].reshape(-1, 3)).max())


def _halves(skin: Skin, rows: Rows) -> list[tuple[float, Rows]]:
    """The best cut across an axis. A second one parts the two faces of a thin wall, as that of a bowl."""
    centers, cuts = skin.corners[rows].mean(axis=1), []
    outward = ((centers - centers.mean(axis=0)) * skin.normals[rows]).sum(axis=1)
    for is_first in (*(centers < (centers.min(axis=0) + centers.max(axis=0)) / 2).T, outward < 0):
        if is_first.any() and not is_first.all():
            cuts.append([(_hollowness(skin, half), half) for half in (rows[is_first], rows[~is_first])])
    anyhow = [(_hollowness(skin, half), half) for half in np.array_split(rows, 2)] if not cuts else []
    return min(cuts, key=lambda cut: sum(depth * skin.areas[half].sum() for depth, half in cut), default=anyhow)


def _piece(skin: Skin, rows: Rows) -> Floats:
    points = outermost(distinct(skin.corners[rows].reshape(-1, 3)))
    axes = skin.axes_of(rows)
    along = points @ axes.T
    if np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[-1] > THINNEST:
        return points
    if np.ptp(along[:, :2], axis=0).min() > THINNEST >= np.ptp(along[:, 2]):
        return np.vstack([points, points - THINNEST * axes[2]])
    return box_points(axes, np.minimum(along.min(axis=0), along.max(axis=0) - THINNEST), along.max(axis=0))
