"""The height of every node of a network: smooth along each way, never too steep, and clear of what it crosses.

Roads and railways are solved first, and then the paths round them. Every step reaches a bounded way along the graph, or
fades along it, so that an edit moves only the streets near it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.graphs import envelope
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import all_near
from cityloom.sources.ground import field
from cityloom.sources.ground.crossings import Crossings, ranks
from cityloom.sources.ground.maps import Area, Mode
from cityloom.sources.ground.network import Network
from cityloom.sources.ground.relief import Relief
from cityloom.sources.ground.waters import offshore

Mask = NDArray[np.bool_]
#: By mode: the grade of a ramp, and the steepest that it may become to come down in time.
_RAMP, _STEEPEST = np.array([0.07, 0.03, 0.12, 0.6, 0.06, 0]), np.array([0.16, 0.05, 0.45, 0.8, 0.1, 0])
#: A deck falls more gently than its ramps, or it would sag between the things that it crosses.
_ON_A_SPAN = 0.35
#: A tunnel is this deep once it is so far from its portals.
_DEPTH, _SHALLOW = 6.0, 30.0
_QUANTUM = 1 / 256


def solve(network: Network, crossings: Crossings, relief: Relief, areas: list[Area]) -> None:
    """Fill in the heights of its segments."""
    segments, land = network.segments, relief.at(network.points)
    is_heavy = field.are_heavy(segments)
    roads = _Profile(network, np.flatnonzero(is_heavy), land.copy(), np.zeros(len(land), bool))
    roads.straighten_spans()
    roads.limit_grades()
    roads.smooth(20.0, 60)
    roads.clear(crossings, land, areas)
    segments["heights"] = np.rint(roads.heights[network.ends] / _QUANTUM) * _QUANTUM

    on_ground = segments[is_heavy & (segments["tier"] == 0)]
    heights, is_fixed = field.built_heights(on_ground, network.points, land), roads.has_node.copy()
    is_fixed |= _on_roads(network, heights)
    heights[network.ends[is_heavy]] = segments["heights"][is_heavy]
    paths = _Profile(network, np.flatnonzero(~is_heavy), heights, is_fixed)
    paths.straighten_spans()
    paths.smooth(4.0, 6)
    paths.clear(crossings, land, areas)
    segments["heights"] = np.rint(paths.heights[network.ends] / _QUANTUM) * _QUANTUM


def _on_roads(network: Network, heights: Floats) -> Mask:
    """The paths' nodes that lie on a carriageway, or along a road's bridge or tunnel. Those get its height."""
    segments, rank = network.segments, ranks(network)
    is_heavy, of_node = field.are_heavy(segments), np.zeros(len(network.points), np.intp)
    of_node[network.ends[~is_heavy]] = rank[~is_heavy, None]
    roads = segments[is_heavy]
    within = np.where(roads["tier"] == 0, roads["half"], field.reach(roads) + 4)
    node, road, distance, share = all_near(network.points, roads["begin"], roads["end"], within)
    is_alike = np.where(roads["tier"][road] == 0, np.abs(of_node[node]) < 50, rank[is_heavy][road] == of_node[node])
    order = np.flatnonzero(is_alike)[np.argsort(-distance[is_alike], kind="stable")]  # the nearest is written last
    on_span = order[roads["tier"][road[order]] != 0]
    heights[node[on_span]] = field.along(roads, road[on_span], share[on_span])
    return np.bincount(node[order], minlength=len(heights)) > 0


@dataclass
class _Profile:
    """The heights of all nodes, of which it moves those of some segments."""

    network: Network
    rows: Rows
    heights: Floats
    is_fixed: Mask

    def __post_init__(self) -> None:
        network, count = self.network, len(self.heights)
        self.segments, self.length = network.segments[self.rows], network.lengths[self.rows]
        self.one, self.other = self.ends = network.ends[self.rows].T
        self.has_node = np.bincount(self.ends.ravel(), minlength=count) > 0
        self.is_grounded = np.bincount(self.ends[:, self.segments["tier"] == 0].ravel(), minlength=count) > 0
        self._link()

    def _link(self) -> None:
        """Roads that overlap side by side, as they do at every junction, are one surface."""
        segments, count = self.segments, len(self.heights)
        half, span = np.zeros(count), np.zeros(count, np.intp)
        np.maximum.at(half, self.ends.ravel(), np.tile(segments["half"] * field.are_heavy(segments), 2))
        span[self.ends] = rank = ranks(self.network)[self.rows] * (segments["tier"] != 0)
        nodes = np.flatnonzero(half)
        near = all_near(
            self.network.points[nodes], segments["begin"], segments["end"], segments["half"] + half.max() + 1
        )
        node, row = nodes[near.point], near.segment
        kept = (near.distance < half[node] + segments["half"][row] + 1) & (near.along > 0.001) & (near.along <= 1)
        kept &= (span[node] == rank[row]) & (node != self.one[row]) & (node != self.other[row])
        self.linked, self.link_row, self.link_share = node[kept], row[kept], near.along[kept]

    def _envelope(self, values: Floats, grades: Floats) -> Floats:
        """Along the segments at their grades, and across the links."""
        row, share = self.link_row, self.link_share
        nearer = np.where(share < 0.5, self.one[row], self.other[row])
        across = 0.25 + (grades * self.length)[row] * np.minimum(share, 1 - share)
        cost = np.r_[grades * self.length, across]
        return envelope(values, np.r_[self.one, self.linked], np.r_[self.other, nearer], cost)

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
        """Halfway between the profile that only cuts and the one that only fills."""
        grades = self.network.design("grade")[self.rows]
        self.heights = (self._envelope(self.heights, grades) - self._envelope(-self.heights, grades)) / 2

    def smooth(self, metres: float, rounds: int) -> None:
        """Bumps that are shorter than about `metres` go."""
        self.heights = self._smoothed(self.heights, self.is_fixed, metres, rounds)

    def _smoothed(self, wanted: Floats, is_fixed: Mask, metres: float, rounds: int) -> Floats:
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

    def clear(self, crossings: Crossings, land: Floats, areas: list[Area]) -> None:
        """Lift its bridges and sink its tunnels. Where that is not enough, its ways on the other side give way."""
        network, tier, rank = self.network, self.segments["tier"], ranks(self.network)
        is_own, none = np.isin(np.arange(len(rank)), self.rows), np.zeros(0, np.intp)
        on_decks, in_tunnels = np.unique(self.ends[:, tier > 0]), np.unique(self.ends[:, tier < 0])
        level, out = offshore(areas, network.points[on_decks])
        arch = np.where(out > 0, level + 1.5 + np.minimum(0.1 * out, 3.2) - self.heights[on_decks], 0)
        self._move(1, on_decks, arch, none)
        inside = envelope(
            np.where(self.is_grounded, 0, np.inf), self.one, self.other, np.where(tier < 0, self.length, np.inf)
        )
        deep = in_tunnels[inside[in_tunnels] > _SHALLOW]
        self._move(-1, deep, self.heights[deep] - land[deep] + _DEPTH, none)

        sinks = network.segments["tier"][crossings.lower] < 0
        for is_first_try in (True, False, True):
            lifts = sinks != is_first_try
            mover, stayer = np.where(lifts, crossings[:2], crossings[1::-1])
            for way, is_so in ((1, lifts), (-1, ~lifts)):
                # From the ground outward, since each must clear those that have moved before it.
                for its_rank in np.unique(rank[mover[is_so & is_own[mover]]])[::way]:
                    turn = is_so & is_own[mover] & (rank[mover] == its_rank)
                    lacking = crossings.take(turn).lacking(network, self.heights)
                    self._move(way, network.ends[mover[turn]].ravel(), lacking.repeat(2), network.ends[stayer[turn]])

    def _move(self, way: int, nodes: Rows, amounts: Floats, pinned: Rows) -> None:
        """Raise or lower some nodes, with ramps that end before the pinned ones."""
        nodes, amounts = nodes[amounts > 0.05], amounts[amounts > 0.05]
        if not len(nodes):
            return
        mode, shift, room = self.segments["mode"], np.zeros(len(self.heights)), np.where(self.is_fixed, 0, np.inf)
        np.maximum.at(shift, nodes, amounts)
        room[pinned] = 0
        ramps = _RAMP[mode] * np.where((self.segments["tier"] == way) & (mode != Mode.STEPS), _ON_A_SPAN, 1)
        shift = np.minimum(-self._envelope(-shift, ramps), self._envelope(room, _STEEPEST[mode]))
        # Rounding the ramps' ends must not cost the clearance, so the nodes that asked for it stay.
        room[nodes] = 0
        self.heights += way * self._smoothed(shift, room == 0, 8.0, 8)
