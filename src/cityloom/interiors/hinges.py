"""Where a leaf that lies open against a wall must turn, to close its doorway.

Any turn that leads from one pose to another has one fixed point. Points here are complex numbers, x + zi.
"""

from typing import NamedTuple

import numpy as np

from cityloom.interiors.columns import Array
from cityloom.interiors.lines import Lines, into
from cityloom.interiors.model import LEAF_FAR, LEAF_NEAR, PARTITION

#: A closed leaf lies over its doorway, this far from the wall, which leaves room for a casing.
_SHUT = 0.005


class Hinges(NamedTuple):
    is_left: Array
    #: The degrees by which each leaf's free end swings toward its front, to close.
    turn: Array
    #: Along the leaf's axes, from the back edge at its hinged end.
    x: Array
    z: Array


def hinges_of(doors: Lines, leaves: Lines) -> Hinges:
    """`doors` are doorways' faces, and `leaves` the stretches of wall that their leaves lie against, on either side."""
    begin, end = (into(point - leaves.begin, leaves.axis) @ (1, 1j) for point in (doors.begin, doors.end))
    along, width = (end - begin) / doors.length, leaves.length
    is_beyond = ((width / 2 - begin) * along.conj()).imag < -PARTITION / 2
    inward = 1j * along * np.where(is_beyond, -1, 1)
    is_left = (begin + end).real < width
    edge = np.where(is_left, 0, width) + 1j * LEAF_FAR
    # Closing turns the leaf's front to the doorway, and brings its hinged end to the jamb on that side.
    turn = 1j * inward
    jamb = (begin + end) / 2 + turn * np.where(is_left, -width, width) / 2
    shut = jamb + inward * (_SHUT + PARTITION * is_beyond)
    shift = (shut - edge) / np.where(turn == 1, 1, 1 - turn) + 1j * (LEAF_FAR - LEAF_NEAR)
    degrees = np.degrees(np.angle(turn)) * np.where(is_left, 1, -1) % 360
    return Hinges(is_left, np.round(degrees, 4), np.round(shift.real, 6) + 0.0, np.round(shift.imag, 6) + 0.0)
