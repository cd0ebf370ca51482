"""Cuts outlines along lines, one side at a time, as Sutherland and Hodgman did.

The area that is left is always right. The rings are sound only if the outline was convex: the pieces of any other stay
joined by edges that run there and back along a cut.
"""

from dataclasses import replace

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings


def clipped(rings: Rings, low: Floats, high: Floats) -> Rings:
    """`low` and `high` have shape (outlines, 2)."""
    for axis in (0, 1):
        for limits, way in ((low, 1), (high, -1)):
            limit = limits[rings.owner_of_point, axis]
            rings = on_one_side(rings, way * (rings.points[:, axis] - limit), (axis, limit))
    return rings


def on_one_side(rings: Rings, depth: Floats, exactly: tuple[int, Floats] | None = None) -> Rings:
    """`depth` is each point's beyond its outline's line. `exactly` gives that line, if it runs across an axis."""
    if not (depth < 0).any():
        return rings
    next_depth = depth[rings.following]
    crosses = depth * next_depth < 0
    crossing = rings.points + rings.steps * (depth / np.where(crosses, depth - next_depth, 1))[:, None]
    if exactly:
        crossing[:, exactly[0]] = exactly[1]
    # Each edge offers its beginning, and the point at which it crosses.
    offered = replace(rings, points=np.hstack([rings.points, crossing]).reshape(-1, 2), sizes=2 * rings.sizes)
    return offered.keep(np.column_stack([depth >= 0, crosses]).ravel())


def extended(rings: Rings, axis: int, old: Floats, new: Floats, tolerance: float) -> Rings:
    """With the edges that lie on a line moved to a parallel one. Their neighbours run on to meet them."""
    old, new = old[rings.owner_of_point], new[rings.owner_of_point]
    is_on = np.abs(rings.points[:, axis] - old) <= tolerance
    arrives, leaves = is_on & ~is_on[rings.preceding], is_on & ~is_on[rings.following]
    way = np.where(arrives[:, None], rings.steps[rings.preceding], rings.steps)
    way[~(arrives | leaves)] = np.eye(2)[axis]
    # A lone corner on the line has no edge there.
    moves = is_on & ~(arrives & leaves)
    shift = way * np.divide(new - old, way[:, axis], out=np.zeros(len(way)), where=moves)[:, None]
    return replace(rings, points=rings.points + shift)
