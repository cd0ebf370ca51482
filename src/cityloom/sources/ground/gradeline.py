"""The heights of a network's nodes while they are solved, and the steps that make them smooth."""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.graphs import Arrows
from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import all_near, lengths
from cityloom.sources.ground import field
from cityloom.sources.ground.crossings import Crossings, ranks
from cityloom.sources.ground.network import Network

#: In metres, from a crossing or a junction.
_NEAR = 20.0


@dataclass
class Gradeline:
    """The heights of all nodes, of which it moves those of some segments."""

    network: Network
    rows: Rows
    heights: Floats
    is_fixed: Mask
    crossings: Crossings

    def __post_init__(self) -> None:
        network, count = self.network, len(self.heights)
        self.segments, self.length = network.segments[self.rows], network.lengths[self.rows]
        self.grades = network.design("grade")[self.rows]
        self.one, self.other = self.ends = network.ends[self.rows].T
        self.has_node = np.bincount(self.ends.ravel(), minlength=count) > 0
        self.is_grounded = np.bincount(self.ends[:, self.segments["tier"] == 0].ravel(), minlength=count) > 0
        self._link()

    def _link(self) -> None:
        """Roads that overlap side by side, as they do at every junction, are one surface."""
        segments, count = self.segments, len(self.heights)
        half = np.zeros(count)
        np.maximum.at(half, self.ends.ravel(), np.tile(segments["half"] * field.are_heavy(segments), 2))
        nodes = np.flatnonzero(half)
        near = all_near(
            self.network.points[nodes], segments["begin"], segments["end"], segments["half"] + half.max(initial=0) + 1
        )
        node, row = nodes[near.point], near.segment
        kept = (near.distance < half[node] + segments["half"][row] + 1) & (near.along > 0.001) & (near.along <= 1)
        kept &= (node != self.one[row]) & (node != self.other[row])
        kept &= self._may_meet(node, row)
        self.linked, self.link_row, self.link_share = node[kept], row[kept], near.along[kept]
        nearer = np.where(self.link_share < 0.5, self.one[self.link_row], self.other[self.link_row])
        sources, targets = (
            np.r_[self.one, self.other, self.linked, nearer],
            np.r_[self.other, self.one, nearer, self.linked],
        )
        self.arrows = Arrows(count, sources, targets)

    def _may_meet(self, nodes: Rows, rows: Rows) -> Mask:
        """Ways of one rank do, except beside a crossing, where one is a bridge's end. Near their junction all do."""
        network, count = self.network, len(self.heights)
        places = network.middles[self.crossings.upper]
        is_beside = np.bincount(all_near(network.points, places, places, _NEAR).point, minlength=count) > 0
        row_of = np.zeros(count, np.intp)
        row_of[self.ends] = np.arange(len(self.rows))
        rank, stretch = ranks(network)[self.rows] * (self.segments["tier"] != 0), network.stretch[self.rows]
        ends = np.column_stack([network.ends[network.firsts, 0], network.ends[network.lasts, 1]])[stretch]
        own = ends[row_of[nodes]]
        is_near = lengths(network.points[own] - network.points[nodes, None]) < _NEAR
        share_a_junction = ((own[:, :, None] == ends[rows, None]).any(axis=2) & is_near).any(axis=1)
        return np.asarray(share_a_junction | (~is_beside[nodes] & (rank[row_of[nodes]] == rank[rows])))

    def rises(self, forward: Floats, backward: Floats, play: Floats | float = 0.2) -> Floats:
        """For each of its arrows: the metres that some grades of its segments allow, and `play` more across a link."""
        along = (
            np.minimum(self.link_share, 1 - self.link_share)
            * (np.maximum(forward, backward) * self.length)[self.link_row]
        )
        return np.asarray(np.r_[forward * self.length, backward * self.length, along + play, along + play])

    def straighten_spans(self) -> None:
        """Bridges and tunnels run straight between the ground at their ends, whatever lies between."""
        network, heights = self.network, self.heights
        rows = self.rows[self.segments["tier"] != 0]
        is_free = ~(self.is_grounded | self.is_fixed)
        begins = np.ones(len(rows), bool)
        begins[1:] = (np.diff(network.stretch[rows]) != 0) | ~is_free[network.ends[rows[1:], 0]]
        run, firsts = begins.cumsum() - 1, np.flatnonzero(begins)
        lasts = np.flatnonzero(np.diff(run, append=-1))
        nodes, ends = np.unique([network.ends[rows[firsts], 0], network.ends[rows[lasts], 1]], return_inverse=True)
        ends, length = ends.reshape(2, -1), np.bincount(run, network.lengths[rows])
        # A dead end is where the data stops, and would otherwise hang level with the other end.
        moves = is_free[nodes] & (np.bincount(ends.ravel(), minlength=len(nodes)) > 1)
        at, weight = heights[nodes], np.tile(1 / length.clip(10), 2)
        for _ in range(400 if moves.any() else 0):
            mean = np.bincount(ends.ravel(), weight * at[ends[::-1].ravel()]) / np.bincount(ends.ravel(), weight)
            at[moves] += 0.9 * (mean - at)[moves]
        share = (network.travelled[rows] - network.travelled[rows[firsts]][run]) / length[run]
        heights[network.ends[rows, 0]] = at[ends[0, run]] + share * (at[ends[1, run]] - at[ends[0, run]])
        heights[nodes] = at

    def limit_grades(self) -> None:
        """Halfway between the gradeline that only cuts and the one that only fills."""
        cost = self.rises(self.grades, self.grades)
        self.heights = (self.arrows.envelope(self.heights, cost) - self.arrows.envelope(-self.heights, cost)) / 2

    def smooth(self, metres: float, rounds: int) -> None:
        """Bumps that are shorter than about `metres` go."""
        self.heights = self.smoothed(self.heights, self.is_fixed, metres, rounds)

    def smoothed(self, wanted: Floats, is_fixed: Mask, metres: float, rounds: int) -> Floats:
        count, at = len(wanted), wanted.copy()
        length, row, share = np.tile(self.length.clip(2.5), 2), self.link_row, self.link_share
        node, neighbour = self.ends.ravel(), self.ends[::-1].ravel()
        own = np.bincount(node, length / 2, count) / metres**2
        total = (own + np.bincount(node, 1 / length, count) + 0.5 * np.bincount(self.linked, None, count)).clip(1e-9)
        step = 0.8 * (self.has_node & ~is_fixed)
        for _ in range(rounds):
            beside = at[self.one[row]] * (1 - share) + at[self.other[row]] * share
            pulls = np.bincount(node, at[neighbour] / length, count) + 0.5 * np.bincount(self.linked, beside, count)
            at += step * ((own * wanted + pulls) / total - at)
        return at
