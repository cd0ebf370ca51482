"""Moves all the fronts in step: in each round, every outline goes on to its own next event."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.skeleton.arrays import Pay, dot, least_rows, marked
from cityloom.geometry.skeleton.corners import Corners, aim, closing_times, foresee_hits, slower
from cityloom.geometry.skeleton.fronts import Front
from cityloom.geometry.skeleton.meetings import Meetings, meet

#: Nanoseconds for a round, for each corner in it, and for a corner that is tried against an edge.
_ROUND, _CORNER, _PAIR = 400_000, 450, 50


class Skeleton(NamedTuple):
    """The ground that each edge swept, as the sides that run anticlockwise round it, in no order."""

    #: Shape (3, nodes): x, y and time. The front's points come first.
    nodes: Floats
    #: For each side: its two nodes, and the front's edge. The first sides are the front's edges themselves.
    tail: Rows
    head: Rows
    edge: Rows
    #: For each outline: its edges got tangled, or left ground that none could reach. Its sides mean nothing.
    failed: Mask


class _Trace:
    """The skeleton so far."""

    def __init__(self, front: Front) -> None:
        self.count = front.points.shape[1]
        self.nodes = [np.vstack([front.points, np.zeros(self.count)])]
        self.sides = [np.array([front.begin, front.begin[front.following], np.arange(len(front.begin))])]

    def add_nodes(self, places: Floats, times: Floats) -> Rows:
        self.nodes.append(np.vstack([places, times]))
        self.count += len(times)
        return np.arange(self.count - len(times), self.count)

    def end(self, corners: Corners, rows: Rows, nodes: Rows) -> None:
        """A corner's path is a side of both its edges' ground."""
        begun = corners.node[rows]
        self.sides += [np.array([begun, nodes, corners.arriving[rows]]), np.array([nodes, begun, corners.edge[rows]])]

    def halt(self, corners: Corners, times: Floats) -> None:
        nodes = self.add_nodes(corners.at(times), times)
        self.end(corners, np.arange(len(nodes)), nodes)
        self.sides.append(np.array([nodes[corners.following], nodes, corners.edge]))


def sweep(front: Front, pay: Pay, until: Floats | None = None, tolerance: float = 1e-6) -> Skeleton:
    """Move the edges until no ground is left, or until each outline's time. Places within `tolerance` count as one."""
    corners, trace = _first_corners(front), _Trace(front)
    sizes = np.bincount(front.owner, minlength=front.outlines)
    # A whole skeleton takes about a round for each corner. That is paid at once, so that a refusal comes early.
    squares = int((sizes * sizes).sum())
    credit = squares * _CORNER // 2 + int(sizes.max(initial=0)) * _ROUND if until is None else 0
    pay(credit)
    limit = np.full(front.outlines, np.inf) if until is None else until
    clock, failed, rounds = np.zeros(front.outlines), np.zeros(front.outlines, bool), 0
    while count := len(corners.owner):
        is_changed = marked(corners.edge[corners.is_new | corners.is_new[corners.following]], len(front.owner))
        stale = corners.is_new | (is_changed[corners.hit_edge] & (corners.hit_time < np.inf))
        credit -= _ROUND + count * _CORNER + int(sizes[corners.owner[stale]].sum()) * _PAIR
        if credit < 0:
            pay(-credit)
            credit = 0
        due, times, certain, places = _next_events(corners, clock[corners.owner], stale, tolerance)
        rounds += 1
        halts = times >= limit[due] - tolerance
        failed[due[(halts & (until is None)) | (rounds > 4 * sizes[due] + 8)]] = True
        clock[due] = np.where(halts, limit[due], times)
        goes_on = ~halts & ~failed[due]
        is_certain = marked(certain[:, goes_on].ravel(), count)
        if not goes_on.all():
            halted = corners.take(marked(due[halts & ~failed[due]], front.outlines)[corners.owner].nonzero()[0])
            trace.halt(halted, clock[halted.owner])
            rows = marked(due[goes_on], front.outlines)[corners.owner].nonzero()[0]
            corners, is_certain = corners.take(rows), is_certain[rows]
            due, times, places = due[goes_on], times[goes_on], places[:, goes_on]
            if not len(due):
                break
        event = due.searchsorted(corners.owner)
        meetings = Meetings(places.take(event, axis=1), times[event], trace.add_nodes(places, times)[event])
        after, ends, tangled = meet(corners, meetings, is_certain, tolerance)
        trace.end(corners, ends.nonzero()[0], meetings.node[ends])
        failed[tangled] = True
        corners = after.take((~failed[after.owner]).nonzero()[0]) if len(tangled) else after
    tail, head, edge = np.concatenate(trace.sides, axis=1)
    return Skeleton(np.concatenate(trace.nodes, axis=1), tail, head, edge, failed)


def _next_events(corners: Corners, now: Floats, stale: Mask, tolerance: float) -> tuple[Rows, Floats, Rows, Floats]:
    """The outlines that have corners, and for each: when, two corners that take part (shape (2, outlines)), where."""
    following, preceding, places = corners.following, corners.preceding, corners.at(now)
    lengths = dot(places.take(following, axis=1) - places, corners.along)
    aim(corners, preceding, lengths, tolerance)
    foresee_hits(corners, places, lengths, now, stale, tolerance)
    closing = closing_times(corners, lengths, now)
    times = np.where(corners.jump != 0, -1, np.minimum(closing, corners.hit_time))
    first = least_rows(corners.owner, times)
    jump, closes = corners.jump[first], closing[first] <= corners.hit_time[first]
    other = np.where(jump < 0, preceding[first], np.where((jump > 0) | closes, following[first], first))
    witness, time = np.where(jump != 0, other, slower(corners, first, other)), np.maximum(times[first], now[first])
    age = np.where(time < np.inf, time - corners.born[witness], 0)
    place = corners.start[:, witness] + corners.velocity[:, witness] * age
    return corners.owner[first], time, np.array([first, other]), place


def _first_corners(front: Front) -> Corners:
    count = len(front.owner)
    edges, arriving = np.arange(count), np.empty(count, np.intp)
    arriving[front.following] = edges
    corners = Corners(
        owner=front.owner,
        following=front.following,
        arriving=arriving,
        edge=edges,
        along=front.along,
        speed=front.moves.astype(float),
        node=front.begin,
        start=front.points[:, front.begin],
        born=np.zeros(count),
        velocity=np.zeros((2, count)),
        is_reflex=np.zeros(count, bool),
        jump=np.zeros(count, np.intp),
        hit_time=np.full(count, np.inf),
        hit_edge=edges,
        is_new=np.ones(count, bool),
    )
    return corners.take(front.owner.argsort(kind="stable"))
