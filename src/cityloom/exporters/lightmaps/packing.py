"""Puts rectangles in a square of texels, in rows by their height, as large as they will go."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats

#: The texels between any two charts. Half as many lie between a chart and the square's edge.
PADDING = 4
#: The square's side is the least power of two that gives so many texels a metre. Past the second, any will do.
_DENSITY, _SMALLEST, _LARGE = 4.0, 32, 1024
_REFINEMENTS = 7


class Atlas(NamedTuple):
    side: int
    #: In texels, with shape (rectangles, 2) both. Each covers whole ones, so that every chart gets some light.
    corners: Rows
    sizes: Rows


def packed(metres: Floats) -> Atlas:
    """`metres` has each one's width and height."""
    side, area = _SMALLEST, float(metres.prod(axis=1).sum())

    def least(side: int) -> float:
        return _DENSITY if side < _LARGE else min(_DENSITY, side / np.sqrt(4 * area + metres.max() ** 2 + 1e-9))

    while not (best := _in_rows(metres * least(side), side)):
        side *= 2
    fits, too_many = least(side), side / max(np.sqrt(area), metres.max(), 1e-9)
    for _ in range(_REFINEMENTS):
        found = _in_rows(metres * (density := np.sqrt(fits * too_many)), side)
        best, fits, too_many = (found, density, too_many) if found else (best, fits, density)
    return best


def _in_rows(texels: Floats, side: int) -> Atlas | None:
    sizes = np.ceil(texels).astype(np.intp).clip(1)
    if (sizes + PADDING).prod(axis=1).sum() > side * side or sizes.max() + PADDING > side:
        return None
    order = np.lexsort((-sizes[:, 0], -sizes[:, 1]))
    widths, heights = (sizes[order] + PADDING).T
    before, corners, first, top = np.append(0, widths.cumsum()), np.empty_like(sizes), 0, 0
    while first < len(order):
        past = int(np.searchsorted(before, before[first] + side, "right")) - 1
        corners[order[first:past], 0], corners[order[first:past], 1] = before[first:past] - before[first], top
        first, top = past, top + heights[first]
    return Atlas(side, corners + PADDING // 2, sizes) if top <= side else None
