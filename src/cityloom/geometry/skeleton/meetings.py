"""What happens where parts of a front meet.

There is one kind of event, however many corners and edges take part. Every corner at the place ends, and every edge
through it is cut. The edges that are left are then joined up afresh, in their order round the place.
"""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.skeleton.arrays import cross, dot, least_rows, marked, pairs
from cityloom.geometry.skeleton.corners import Corners


class Meetings(NamedTuple):
    """For each corner: the place, time and node of its outline's next event."""

    place: Floats
    time: Floats
    node: Rows


def meet(corners: Corners, meetings: Meetings, is_certain: Mask, tolerance: float) -> tuple[Corners, Mask, Rows]:
    """The corners afterward, which of the old ones ended, and the outlines whose edges could not be joined up.

    A corner that `is_certain` takes part wherever it is.
    """
    count, following = len(corners.owner), corners.following
    offset = corners.at(meetings.time) - meetings.place
    ends = (dot(offset, offset) < tolerance**2) | is_certain
    behind, ahead = -dot(offset, corners.along), dot(offset.take(following, axis=1), corners.along)
    next_ends = ends[following]
    is_cut = (np.abs(cross(corners.along, offset)) < tolerance) & (behind > 0) & (ahead > 0) & ~ends & ~next_ends
    leaving, arriving = ((ends & ~next_ends) | is_cut).nonzero()[0], ((~ends & next_ends) | is_cut).nonzero()[0]
    partner = _partners(corners, leaving, arriving, ahead, behind, tolerance)
    is_alone = np.bincount(partner, minlength=count)[arriving] != 1
    tangled = corners.owner[arriving[is_alone]]

    # A new corner for each stretch that leaves, as a copy of the corner at which that stretch began.
    rows = np.concatenate([(~ends).nonzero()[0], leaving])
    order = corners.owner[rows].argsort(kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    after = corners.take(rows[order])
    kept, new = len(rows) - len(leaving), place[len(rows) - len(leaving) :]
    moved = np.zeros(count, np.intp)
    moved[rows[:kept]] = place[:kept]
    after.following = moved[following[rows[order]]]
    after.following[moved[partner]] = new
    after.arriving[new], after.node[new] = corners.edge[partner], meetings.node[leaving]
    after.start[:, new], after.born[new] = meetings.place[:, leaving], meetings.time[leaving]
    after.is_new = marked(new, len(rows))
    return after, ends, tangled


def _partners(corners: Corners, leaving: Rows, arriving: Rows, ahead: Floats, behind: Floats, tolerance: float) -> Rows:
    """For each stretch that leaves, the first that arrives anticlockwise from it: unswept ground lies between them."""
    partner = np.empty_like(leaving)
    for one, other in pairs(corners.owner[leaving], corners.owner[arriving]):
        out, back = corners.along[:, leaving[one]], -corners.along[:, arriving[other]]
        cosine, sine = dot(out, back), cross(out, back)
        shorter = np.minimum(ahead[leaving[one]], behind[arriving[other]])
        is_folded = (cosine > 0.99) & (np.abs(sine) * shorter < 4 * tolerance)
        # This grows with the angle, from 0 to 4.
        share = cosine / (np.abs(cosine) + np.abs(sine))
        best = least_rows(one, np.where(is_folded, 0, np.where(sine >= 0, 1 - share, 3 + share)))
        partner[one[best]] = arriving[other[best]]
    return partner
