"""The edges that set out from an outline, inward or outward."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.skeleton.arrays import cross, dot, left_of, unit

#: The cosines of a turn of 25 degrees, below which a corner is nearly straight, and of 150, above which it is a spike.
_STRAIGHT, _SPIKE = 0.906, -0.866


class Front(NamedTuple):
    """Closed chains of edges that move to their left: those of the outlines, in their order, and then any caps."""

    #: Shape (2, points): the outlines' points.
    points: Floats
    #: For each edge: its outline, the point at which it begins, and the next edge of its chain.
    owner: Rows
    begin: Rows
    following: Rows
    #: Shape (2, edges), of length 1.
    along: Floats
    #: An edge moves by one metre in one unit of time, or not at all.
    moves: Mask
    outlines: int


def front_of(outlines: Rings, moves: Mask, outward: bool = False) -> Front:
    """A corner that would race away gets a cap, which is an edge that begins with no length.

    A still cap is the step between a moving edge and a still one in line with it. Going outward, one also keeps a
    moving edge from sliding along a still one, and a cap blunts each spike.
    """
    along, begin, following = outlines.steps.T / outlines.lengths, np.arange(len(moves)), outlines.following
    if outward:
        along, begin, following = -along, following, outlines.preceding
    after = along[:, following]
    cosine, sine = dot(along, after), cross(along, after)
    is_step = (moves != moves[following]) & ((cosine > _STRAIGHT) | (outward & (sine > 0)))
    is_spike = outward & (cosine < _SPIKE) & (sine < 0) & (moves | moves[following])
    capped = (is_step | is_spike).nonzero()[0]
    step = left_of(unit(along + after)) * np.where(moves, -1, 1)
    caps = np.where(is_step, step, -left_of(unit(along - after)))[:, capped]
    next_edge, owner = following[capped], outlines.owner_of_point
    following = np.concatenate([following, next_edge])
    following[capped] = len(moves) + np.arange(len(capped))
    return Front(
        np.ascontiguousarray(outlines.points.T),
        np.concatenate([owner, owner[capped]]),
        np.concatenate([begin, begin[next_edge]]),
        following,
        np.concatenate([along, caps], axis=1),
        np.concatenate([moves, moves[capped] & moves[next_edge]]),
        outlines.count,
    )
