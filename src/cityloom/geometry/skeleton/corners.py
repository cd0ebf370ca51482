"""The corners of a moving front, and when each next meets something."""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.skeleton.arrays import cross, dot, least_rows, left_of, norm, pairs


@dataclass
class Corners:
    """In order of owner. Each stands for the stretch of an edge that runs from it to the following corner, too."""

    owner: Rows
    following: Rows
    #: The front's edges that arrive and that leave.
    arriving: Rows
    edge: Rows
    #: Of the edge that leaves: its direction, of shape (2, corners), and its speed.
    along: Floats
    speed: Floats
    #: The skeleton's node from which it set out, and that node's place and time.
    node: Rows
    start: Floats
    born: Floats
    velocity: Floats
    is_reflex: Mask
    #: Its two edges lie on each other, so it jumps at once to a neighbour: 1 for the following, -1 for the preceding.
    jump: Rows
    #: When it next runs into an edge, and which.
    hit_time: Floats
    hit_edge: Rows
    #: It has not been aimed yet.
    is_new: Mask

    def take(self, rows: Rows) -> "Corners":
        """Whole chains only."""
        taken = Corners(*(column.take(rows, axis=-1) for column in vars(self).values()))
        place = np.zeros(len(self.owner), np.intp)
        place[rows] = np.arange(len(rows))
        taken.following = place[taken.following]
        return taken

    def at(self, time: Floats) -> Floats:
        return np.asarray(self.start + self.velocity * (time - self.born))

    @property
    def preceding(self) -> Rows:
        preceding = np.empty_like(self.following)
        preceding[self.following] = np.arange(len(preceding))
        return preceding


def aim(corners: Corners, preceding: Rows, lengths: Floats, tolerance: float) -> None:
    """Give each new corner the velocity that keeps it on both its edges."""
    new = corners.is_new.nonzero()[0]
    before = preceding[new]
    one, other = corners.along[:, before], corners.along[:, new]
    speed, other_speed = corners.speed[before], corners.speed[new]
    cosine, sine = dot(one, other), cross(one, other)
    is_folded = (cosine < -0.99) & (np.abs(sine) * np.minimum(lengths[before], lengths[new]) < 4 * tolerance)
    # A moving edge that has come into line with a still one takes its place.
    is_level = np.abs(sine) * np.maximum(lengths[before], lengths[new]) < 4 * tolerance
    overtakes = (cosine > 0.99) & (speed != other_speed) & is_level
    is_forward = np.where(overtakes, speed > other_speed, lengths[new] <= lengths[before])
    corners.jump[new] = jump = (is_folded | overtakes) * np.where(is_forward, 1, -1)
    # Two forms of one solution, each used where it does not divide by next to nothing.
    is_blunt = (cosine > 0) & (speed == other_speed)
    travel = np.where(is_blunt, left_of(one + other) * speed, one * other_speed - other * speed)
    divisor = np.where(is_blunt, 1 + cosine, -sine)
    corners.velocity[:, new] = travel / np.where((jump != 0) | (divisor == 0), np.inf, divisor)
    corners.is_reflex[new] = (sine < 1e-9) & (jump == 0)


def closing_times(corners: Corners, lengths: Floats, now: Floats) -> Floats:
    """When each stretch shrinks to nothing."""
    rate = dot(corners.velocity - corners.velocity.take(corners.following, axis=1), corners.along)
    return np.where(rate > 1e-12, now + np.maximum(lengths, 0) / np.maximum(rate, 1e-12), np.inf)


def foresee_hits(corners: Corners, places: Floats, lengths: Floats, now: Floats, stale: Mask, tolerance: float) -> None:
    """Bring `hit_time` up to date. A `stale` corner is tried against every stretch, the others against changed ones."""
    corners.hit_time[stale] = np.inf
    changed = (corners.is_new | corners.is_new[corners.following]).nonzero()[0]
    every = np.arange(len(stale))
    for is_tried, stretches in ((stale, every), (~stale, changed)):
        tried = (is_tried & corners.is_reflex).nonzero()[0]
        for one, other in pairs(corners.owner[tried], corners.owner[stretches]):
            corner, stretch, wait = _hits(corners, places, lengths, tried[one], stretches[other], tolerance)
            first = least_rows(corner, wait)
            corner, stretch, time = corner[first], stretch[first], now[corner[first]] + wait[first]
            sooner = time < corners.hit_time[corner]
            corners.hit_time[corner[sooner]] = time[sooner]
            corners.hit_edge[corner[sooner]] = corners.edge[stretch[sooner]]


def _hits(
    corners: Corners, places: Floats, lengths: Floats, corner: Rows, stretch: Rows, tolerance: float
) -> tuple[Rows, Rows, Floats]:
    """The pairs in which the corner runs into the stretch if nothing else happens first, and how soon."""
    along, offset = corners.along.take(stretch, axis=1), places.take(corner, axis=1) - places.take(stretch, axis=1)
    gap, rate = cross(along, offset), corners.speed[stretch] - cross(along, corners.velocity.take(corner, axis=1))
    nearing = ((gap > -tolerance) & (rate > 1e-9)).nonzero()[0]
    corner, stretch, wait = corner[nearing], stretch[nearing], np.maximum(gap[nearing], 0) / rate[nearing]
    along, end = along.take(nearing, axis=1), corners.following[stretch]
    own, at_begin, at_end = (dot(along, corners.velocity.take(rows, axis=1)) for rows in (corner, stretch, end))
    past_begin = dot(along, offset.take(nearing, axis=1))
    is_within = (past_begin + (own - at_begin) * wait > -tolerance / 2) & (
        past_begin - lengths[stretch] + (own - at_end) * wait < tolerance / 2
    )
    # What set out from one node only moves apart.
    node = corners.node[corner]
    hits = is_within & (node != corners.node[stretch]) & (node != corners.node[end])
    return corner[hits], stretch[hits], wait[hits]


def slower(corners: Corners, one: Rows, other: Rows) -> Rows:
    """Of each two, the one whose place is the less upset by an error in the time."""
    return np.where(norm(corners.velocity[:, one]) <= norm(corners.velocity[:, other]), one, other)
