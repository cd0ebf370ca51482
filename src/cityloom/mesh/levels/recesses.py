"""The sides of a recess, such as a window's reveal, which the wall would close over in every copy."""

import numpy as np

from cityloom.engine.hierarchy import Mask
from cityloom.engine.tree import ParseTree
from cityloom.geometry.primitives import QUAD
from cityloom.mesh.levels.tolerance import Tolerance


def recess_sides(prototypes: ParseTree, is_flat: Mask, tolerance: Tolerance) -> Mask:
    """Which leaves are quads that lead straight back from a flat prototype's face, and no deeper than a decal lies."""
    leaves = prototypes.leaves
    outward = prototypes.axes[leaves.basis, :, 2].T  # how much each of a leaf's axes points out of that face
    middle = (outward * (leaves.corner + leaves.size / 2)).sum(axis=0)
    reach = (np.abs(outward) * leaves.size).sum(axis=0) / 2
    is_quad = np.array([primitive is QUAD for primitive in prototypes.primitives], bool)[leaves.primitive]
    is_behind = (np.abs(middle + reach) <= tolerance.flush) & (reach - middle <= tolerance.depth)
    return np.asarray(is_flat[leaves.node] & is_quad & (np.abs(outward[2]) < 1e-6) & is_behind)
