"""Covers a curved surface, such as that of a user's model, by halving it until each patch is nearly convex."""

import heapq
from itertools import count

import numpy as np

from cityloom.exporters.solids.boxes import box_points
from cityloom.exporters.solids.hulls import DIRECTIONS, MOST_POINTS, outermost
from cityloom.exporters.solids.skin import THINNEST, Skin, distinct
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats

#: The most pieces of one surface. Past that, a piece may bridge a shallow hollow.
MOST_PATCHES = 64
#: The share of its size by which a hull may shrink when it keeps only its outermost points.
_COARSENESS = 0.05


def patches(skin: Skin, rows: Rows) -> list[Floats]:
    numbers = count()
    worst_first = [(-_hollowness(skin, rows), next(numbers), rows)]
    while len(worst_first) < MOST_PATCHES and -worst_first[0][0] > THINNEST:
        for hollowness, half in _halves(skin, heapq.heappop(worst_first)[2]):
            heapq.heappush(worst_first, (-hollowness, next(numbers), half))
    return [_piece(skin, some) for _, _, some in worst_first]


def _hollowness(skin: Skin, rows: Rows) -> float:
    """How far the patch's hull reaches in front of its triangles, or about how far it falls short of them.

    The hull is taken to be bounded by planes that face in many directions, and a ray leaves each triangle for those.
    """
    some = rows[:: 1 + len(rows) // 128]
    points, normals = skin.corners[some].reshape(-1, 3), skin.normals[some]
    directions = np.vstack([normals, DIRECTIONS])
    gaps = (points @ directions.T).max(axis=0) - skin.corners[some].mean(axis=1) @ directions.T
    cosines = normals @ directions.T
    reach = np.where(cosines > 0.1, gaps / np.maximum(cosines, 0.1), np.inf).min(axis=1).max()
    return float(max(reach, _COARSENESS * np.ptp(points, axis=0).max() if len(rows) > MOST_POINTS else 0))


def _halves(skin: Skin, rows: Rows) -> list[tuple[float, Rows]]:
    """The best cut across a long axis, or between the two faces of a thin wall, such as a bowl's."""
    centers = skin.corners[rows].mean(axis=1)
    low, high = centers.min(axis=0), centers.max(axis=0)
    across = (centers < (low + high) / 2).T[high - low >= 0.6 * (high - low).max()]
    looks_inward = ((centers - centers.mean(axis=0)) * skin.normals[rows]).sum(axis=1) < 0
    masks = [mask for mask in (*across, looks_inward) if mask.any() and not mask.all()] or [rows < rows.max()]
    cuts = [[(_hollowness(skin, half), half) for half in (rows[mask], rows[~mask])] for mask in masks]
    return min(cuts, key=lambda cut: sum(depth for depth, _ in cut))


def _piece(skin: Skin, rows: Rows) -> Floats:
    points = outermost(distinct(skin.corners[rows].reshape(-1, 3)))
    axes = skin.axes_of(rows)
    along = points @ axes.T
    if np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[-1] > THINNEST:
        return points
    if np.ptp(along[:, :2], axis=0).min() > THINNEST >= np.ptp(along[:, 2]):
        return np.vstack([points, points - THINNEST * axes[2]])
    return box_points(axes, np.minimum(along.min(axis=0), along.max(axis=0) - THINNEST), along.max(axis=0))
