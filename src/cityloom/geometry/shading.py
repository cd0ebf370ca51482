"""Normals that make a surface of flat faces look curved."""

import numpy as np

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

#: The cosine of the greatest angle at which two faces count as one curve.
_GENTLE = 0.87


def leans(faces: Rings, origin: Floats, axes: Floats, surface: Rows) -> Floats:
    """Shape (faces, 4): how far the normal leans outward at each one's left, right, bottom and top.

    Each face is given in its own plane. The normal at a corner is the mean of those of the faces of one `surface` that
    meet gently there.
    """
    face, normal = faces.owner_of_point, axes[faces.owner_of_point, 2]
    points = origin[face] + (faces.points[:, :, None] * axes[face, :2]).sum(axis=1)
    _, corner = np.unique(np.column_stack([surface[face], np.rint(points * 1e4 + 0.318)]), axis=0, return_inverse=True)
    counts, corner = np.bincount(corner.ravel()), corner.ravel()
    own, other = expand(counts[corner], (counts.cumsum() - counts)[corner])
    other = normal[np.argsort(corner, kind="stable")[other]]
    other *= (other * normal[own]).sum(axis=1, keepdims=True) > _GENTLE
    x, y, z = (np.bincount(own, (other * axes[face[own], axis]).sum(axis=1)) for axis in range(3))
    low, high = faces.bounds
    across, up = ((faces.points - low[face]) / (high - low)[face]).T
    # Each side takes its corners' leans, the more as they are nearer to it.
    sides = ((x, 1 - across), (x, across), (y, 1 - up), (y, up))
    means = [np.bincount(face, lean / z * share * share) / np.bincount(face, share * share) for lean, share in sides]
    return np.asarray(np.round(np.column_stack(means), 6) * [-1, 1, -1, 1] + 0.0)
