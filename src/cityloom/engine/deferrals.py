"""The nodes that rules hand on with `defer`, and the attributes that this sets on nodes which already exist."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cityloom.engine import prices
from cityloom.engine.faults import Fault
from cityloom.engine.meter import Meter
from cityloom.engine.queue import Batch
from cityloom.engine.tree import AttributeRun, TreeBuilder
from cityloom.engine.values import Lanes, Unset, Value, is_set, take, width
from cityloom.grammar.program import Goal

#: A run takes as much memory as so many stored values, for each of its attributes.
_RUN_AS_VALUES = 32


class HandedOn:
    """What one rule has deferred, while it runs on one batch."""

    def __init__(self, goal: Goal, size: int) -> None:
        self.goal = goal
        self.batches: list[Batch] = []
        self._is_deferred = np.zeros(size, bool)

    def claim(self, rows: Lanes, lanes: Lanes) -> None:
        """Refuse a node that goes twice. `rows` are places in the rule's batch, and `lanes` those in the frame."""
        is_again = self._is_deferred[rows]
        is_again[1:] |= rows[1:] == rows[:-1]  # the turns of a loop lie side by side
        if is_again.any():
            hint = "defer once, outside any loop, and give each part a node of its own with goal()"
            raise Fault("this node has already been deferred", hint, int(lanes[is_again.argmax()]))
        self._is_deferred[rows] = True


def with_overlays(meter: Meter, tree: TreeBuilder) -> list[AttributeRun]:
    """A tree's attributes, over those of `body` and under those of `defer` and of edits. No two runs overlap."""
    runs = tree.attributes
    under, over = (
        [run for nodes, values in laid for run in _runs_of(meter, nodes, values)]
        for laid in (tree.underlays, tree.overlays)
    )
    layers = [*under, *runs, *over]
    if len(layers) == len(runs):
        return runs
    ends = sorted({end for run in layers for end in (run.first, run.first + run.size)})
    pieces: dict[tuple[int, int], dict[str, Value]] = {}
    for run in layers:
        within = ends[bisect_left(ends, run.first) : bisect_left(ends, run.first + run.size) + 1]
        if len(within) > 2:
            _pay_to_cut(meter, run.values, len(within) - 1)
        for low, high in pairwise(within):
            values = run.values if len(within) == 2 else _cut(run.values, slice(low - run.first, high - run.first))
            pieces.setdefault((low, high), {}).update(values)
    return [AttributeRun(low, high - low, values) for (low, high), values in sorted(pieces.items())]


def without_gaps(meter: Meter, run: AttributeRun) -> list[AttributeRun]:
    """The same as runs in which every node has every attribute. Start shapes in different zones may each lack some."""
    have = [np.broadcast_to(given, run.size) for given in map(is_set, run.values.values()) if given is not True]
    if not have:
        return [run]
    breaks = (np.flatnonzero(np.diff(have).any(axis=0)) + 1).tolist()
    _pay_to_cut(meter, run.values, len(breaks) + 1)
    pieces = []
    for low, high in pairwise([0, *breaks, run.size]):
        if values := {name: one for name, one in _cut(run.values, slice(low, high)).items() if one is not Unset}:
            pieces.append(AttributeRun(run.first + low, high - low, values))
    return pieces


def _runs_of(meter: Meter, nodes: Lanes, attributes: dict[str, Value]) -> Iterator[AttributeRun]:
    """One for each stretch of neighbouring nodes."""
    if attributes:
        breaks = (np.flatnonzero(np.diff(nodes) != 1) + 1).tolist()
        _pay_to_cut(meter, attributes, len(breaks) + 1)
        for low, high in pairwise([0, *breaks, len(nodes)]):
            yield AttributeRun(int(nodes[low]), high - low, _cut(attributes, slice(low, high)))


def _cut(values: dict[str, Value], lanes: slice) -> dict[str, Value]:
    return {name: take(value, lanes) for name, value in values.items()}


def _pay_to_cut(meter: Meter, values: dict[str, Value], pieces: int) -> None:
    count = pieces * width(tuple(values.values()))
    meter.charge(prices.ATTRIBUTE_CUT, count)
    meter.add(values=_RUN_AS_VALUES * count)
