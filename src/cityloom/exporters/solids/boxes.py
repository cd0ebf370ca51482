"""The pieces that are boxes, which engines collide far faster and more steadily than hulls."""

from typing import NamedTuple

import numpy as np

from cityloom.exporters.solids.skin import THINNEST, cross
from cityloom.geometry.primitives import Floats

#: A box's corners are in this order, and no other piece's points are.
_CORNERS = np.array([[x, y, z] for z in (0.0, 1.0) for y in (0.0, 1.0) for x in (0.0, 1.0)])


class SolidBox(NamedTuple):
    center: Floats
    #: Right-handed unit axes, as rows, and its whole size along each.
    axes: Floats
    size: Floats


def box_points(axes: Floats, low: Floats, high: Floats) -> Floats:
    """The piece that reaches from `low` to `high` along right-handed axes."""
    return np.asarray((low + _CORNERS * (high - low)) @ axes)


def as_box(piece: Floats) -> SolidBox | None:
    """The box that one of `convex_pieces` is, if it is one."""
    if len(piece) != len(_CORNERS):
        return None
    edges = piece[[1, 2, 4]] - piece[0]
    size = np.sqrt((edges**2).sum(axis=1))
    if np.abs(piece[0] + _CORNERS @ edges - piece).max() > 1e-7 or size.min() < 1e-7:
        return None
    axes = edges / size[:, None]
    is_square = abs(axes[0] @ axes[1]) < 1e-5 and np.abs(cross(axes[0], axes[1]) - axes[2]).max() < 1e-5
    return SolidBox((piece[0] + piece[7]) / 2, axes, size) if is_square else None


def uncovered(pieces: list[Floats]) -> list[Floats]:
    """Those that lie within no box among the others. Each face of a board gives the same box, for one."""
    if len(pieces) < 2:
        return pieces
    points, firsts = np.concatenate(pieces), np.cumsum([0, *map(len, pieces[:-1])])
    lows, highs = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    boxes = [(number, box) for number, piece in enumerate(pieces) if (box := as_box(piece))]
    is_kept, slack = np.ones(len(pieces), bool), 1.1 * THINNEST
    for number, box in sorted(boxes, key=lambda found: -found[1].size.prod()):
        if is_kept[number]:
            may_be = is_kept & ((lows >= lows[number] - 2 * slack) & (highs <= highs[number] + 2 * slack)).all(axis=1)
            for other in np.flatnonzero(may_be):
                if other != number:
                    is_kept[other] = (np.abs((pieces[other] - box.center) @ box.axes.T) > box.size / 2 + slack).any()
    return [piece for piece, kept in zip(pieces, is_kept, strict=True) if kept]
