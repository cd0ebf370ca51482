"""Real ground, as a tree file keeps it. Its leaves' boxes fill their cell, so only triangles tell what is where."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.primitives import Floats


def ground_near(table: Mapping[str, Any], point: Sequence[float], reach: float) -> tuple[NDArray[np.int32], Floats]:
    """The node and the distance of each triangle that may be within reach."""
    points, triangles = table["points"].T * table["step"] + table["origin"] - np.array(point), table["triangles"]
    # A bit for each side of the reach that a vertex lies beyond.
    beyond = (np.hstack([points < -reach, points > reach]) << np.arange(6)).sum(axis=1)
    near = np.flatnonzero(np.bitwise_and.reduce(beyond[triangles], axis=1) == 0)
    leaf = np.searchsorted(np.cumsum(table["count"]), near, side="right")
    return table["node"][leaf], _distances(points[triangles[near]])


def _distances(corners: Floats) -> Floats:
    """From the origin to each triangle."""
    edges = np.roll(corners, -1, axis=1) - corners
    along = (-(corners * edges).sum(axis=2) / (edges * edges).sum(axis=2).clip(1e-18)).clip(0, 1)
    to_edges = np.linalg.norm(corners + along[..., None] * edges, axis=2).min(axis=1, initial=np.inf)
    normals = np.cross(edges[:, 0], edges[:, 1])
    is_over = ((np.cross(corners, edges) * normals[:, None]).sum(axis=2) > 0).all(axis=1)
    to_planes = np.abs((corners[:, 0] * normals).sum(axis=1)) / np.linalg.norm(normals, axis=1).clip(1e-18)
    return np.asarray(np.where(is_over, to_planes, to_edges))
