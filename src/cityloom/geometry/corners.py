"""The corners of outlines: their angles, and which of them are only steps along a curve."""

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

#: A curve turns by at most so many degrees at a corner, between edges whose lengths differ by at most this factor.
_GENTLE, _ALIKE = 25.0, 2.5


def inner_angles(rings: Rings) -> Floats:
    """At each point, in degrees: 90 at a box's corner, and 270 in that of an L."""
    ahead = (rings.steps * rings.steps[rings.preceding]).sum(axis=1)
    return np.asarray(np.round(180 - np.degrees(np.arctan2(rings.turns, ahead)), 6))


def bends(rings: Rings, angles: Floats) -> Floats:
    """At each point of a curve, the tangent of half its turn; elsewhere zero.

    An edge's normal plus this much of its direction is the curve's normal at the edge's end.
    """
    own, before = rings.lengths, rings.lengths[rings.preceding]
    turn = np.where((own <= _ALIKE * before) & (before <= _ALIKE * own), 180 - angles, 0)
    turn[(np.abs(turn) > _GENTLE) | (np.abs(turn) < 1)] = 0
    # One slight corner alone is a bent wall, and not a curve.
    is_curve = (turn * turn[rings.preceding] > 0) | (turn * turn[rings.following] > 0)
    ahead = (rings.steps * rings.steps[rings.preceding]).sum(axis=1)
    return np.asarray(np.divide(rings.turns, own * before + ahead, out=np.zeros(len(own)), where=is_curve))
