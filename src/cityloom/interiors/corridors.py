"""Grows each floor's corridors as a tree: the cheapest way to the farthest goal, then to the next, and so on.

A way is found over two nodes for each cell, one for each axis along which it can be crossed, so that turning costs.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.graphs import Arrows, components
from cityloom.geometry.indices import best_of_each
from cityloom.interiors.cells import NONE, PlanCells
from cityloom.interiors.columns import Array, ColumnTable, draw, numbered
from cityloom.interiors.lines import Lines, left_of, owned_by
from cityloom.interiors.model import FRONT, RIGHT
from cityloom.interiors.shells import PlanFloors

_TURN, _NARROW, _GATE = 6, 3, 10


@dataclass
class Gates(ColumnTable):
    """Places where a corridor can pass from one wing to another."""

    point: Array
    axis: Array
    #: Shape (gates, 2, samples): the cells on its left and right that its way needs, the farthest first.
    cells: Array
    luck: Array


def gates_in(seams: Lines, floors: PlanFloors, keys: Array, cells: PlanCells, passage: float) -> Gates:
    """`keys` are the floors'."""
    parts, _ = seams.divided(0.5)
    floor, part = owned_by(parts.owner, floors.body)
    point, axis = parts.at(0.5)[part], parts.axis[part]
    offsets = np.array([(along, deep) for deep in (1.2, 0.65, 0.1) for along in (0, -0.35, 0.35, -0.7, 0.7)]) * passage
    offsets = np.stack([offsets, offsets * (1, -1)])
    samples = (
        point[:, None, None] + offsets[..., :1] * axis[:, None, None] + offsets[..., 1:] * left_of(axis)[:, None, None]
    )
    found = cells.at(floor.repeat(offsets[..., 0].size), samples.reshape(-1, 2)).reshape(-1, *offsets.shape[:2])
    is_sound = (found != NONE).all(axis=(1, 2)) & (cells.sheet[found[:, 0, 0]] != cells.sheet[found[:, 1, 0]])
    point, axis, found, floor, part = (column[is_sound] for column in (point, axis, found, floor, part))
    # The cells on each side must be linked among themselves, as they are to be one corridor.
    are_linked = (cells.link[found][..., None] == found[:, :, None, None]).any(axis=3) | (
        found[..., None] == found[:, :, None]
    )
    is_joined = are_linked[:, :, 0]
    for _ in range(3):
        is_joined = (are_linked & is_joined[..., None]).any(axis=2)
    luck = draw(numbered(keys[floor], part - np.searchsorted(parts.owner, parts.owner[part])), "gate")
    return Gates(point, axis, found, luck).take(is_joined.all(axis=(1, 2)))


class Corridors:
    """`is_way` marks the cells that have been joined, and `is_passed` the gates."""

    def __init__(
        self, cells: PlanCells, cost: Array, width: float, gates: Gates, is_start: Array, meter: Meter
    ) -> None:
        """`cost` is that of taking each cell: a whole number, or infinite. Narrower cells than `width` cost more."""
        self._cells, self._meter = cells, meter
        self.gates = gates = gates.take(np.isfinite(cost[gates.cells].sum(axis=(1, 2))))
        self.is_way, self.is_passed = np.zeros(len(cells), bool), np.zeros(len(gates), bool)
        is_open = np.isfinite(cost)
        one, side = np.nonzero(is_open[cells.link] & is_open[:, None])
        other, axis, cell = cells.link[one, side], side % 2, np.flatnonzero(is_open)
        is_narrow = cells.clear[other, 2 + axis] - cells.clear[other, axis] < width
        left, right = 2 * gates.cells[:, :, 0].T
        toll = _GATE + np.rint(cost[gates.cells].sum(axis=(1, 2)) / 6 + 10 * gates.luck)
        source = np.concatenate([left, right, 2 * one + axis, 2 * cell, 2 * cell + 1])
        target = np.concatenate([right, left, 2 * other + axis, 2 * cell + 1, 2 * cell])
        self._cost = np.concatenate([toll, toll, cost[other] + _NARROW * is_narrow, np.full(2 * len(cell), _TURN)])
        self._arrows, self._distance = Arrows(2 * len(cells), source, target), np.full(2 * len(cells), np.inf)
        self._join(np.flatnonzero(is_start))

    def reach(self, goal: Array, dislike: Array, joins: bool) -> None:
        """Lead a corridor to some cell of each goal, which are numbered by cell from 0, or -1.

        `dislike` is added to the way to a cell. With `joins`, the whole of a goal becomes part of the corridors.
        """
        cells, arrows = self._cells, self._arrows
        while True:
            self._meter.charge(prices.CORRIDOR_GROWN, len(self._cost))
            node = np.flatnonzero(((goal >= 0) & ~self.is_way).repeat(2) & np.isfinite(self._distance))
            node = node[best_of_each(goal[node // 2], -self._distance[node] - dislike[node // 2])]
            arrow = np.full(len(self._distance), len(self._cost))
            (tight,) = np.nonzero(self._distance[arrows.source] + self._cost == self._distance[arrows.target])
            np.minimum.at(arrow, arrows.target[tight], tight)
            if not joins:
                is_beside = self.is_way[arrows.source[arrow[node]] // 2] & (arrow[node] >= 2 * len(self.gates))
                node = node[~is_beside]
            if not len(node):
                return
            node = node[best_of_each(cells.floor[node // 2], self._distance[node])]
            taken = [np.flatnonzero(np.isin(goal, goal[node // 2]) & joins)]
            while len(node):
                gate = arrow[node][arrow[node] < 2 * len(self.gates)] % max(1, len(self.gates))
                self.is_passed[gate] = True
                node = arrows.source[arrow[node]]
                node = node[self._distance[node] > 0]
                taken += [node // 2, self.gates.cells[gate].ravel()]
            self._join(np.concatenate(taken))

    def widen(self, cost: Array, width: float) -> None:
        """Give each straight run that is narrower than a width the cells along its cheaper side."""
        cells, is_way = self._cells, self.is_way & np.isfinite(cost)
        for along in (FRONT, RIGHT):
            (cell,) = np.nonzero(is_way & self.is_way[cells.link[:, [along, along + 2]]].any(axis=1))
            goes_on = cell[is_way[cells.link[cell, along]]]
            run = components(len(cells), goes_on, cells.link[goes_on, along])[cell]
            beside = cells.link[cell[:, None], [along + 1, (along + 3) % 4]]
            tolls = [np.bincount(run, np.minimum(toll, _GATE * 3))[run] for toll in cost[beside].T]
            taken = np.where(tolls[0] <= tolls[1], *beside.T)
            is_narrow = (cells.clear[cell, along + 2] - cells.clear[cell, along] < width) & ~is_way[beside].all(axis=1)
            self.is_way[taken[is_narrow & np.isfinite(cost[taken])]] = True

    def _join(self, cell: Array) -> None:
        self.is_way[cell] = True
        node = np.concatenate([2 * cell, 2 * cell + 1])
        self._distance[node] = 0
        self._distance = self._arrows.envelope(self._distance, self._cost, node)
