"""What makes a flat leaf differ from its primitive: corners of its own, a texture laid another way, or a curve."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

PATCH = np.dtype(
    [
        # Those of a triangle or a quadrangle, as shares of the leaf's width and height.
        ("corners", float, (4, 2)),
        # Its UVs are those in metres, times the scale, plus the shift.
        ("uv_scale", float, 2),
        ("uv_shift", float, 2),
        # Whether its picture is fitted to it, and would be spoilt if it were joined to its neighbours.
        ("is_fitted", bool),
        # How far its normal leans along x at its left and its right, and along y at its bottom and its top.
        ("bends", float, 4),
    ],
    align=True,
)
Patches = NDArray[Any]
#: Patch 0 changes nothing, and is that of most leaves.
_PLAIN = np.array([([(0, 0), (1, 0), (1, 1), (0, 1)], 1, 0, False, 0)], PATCH)


def plain_patches(count: int) -> Patches:
    return _PLAIN.repeat(count)
