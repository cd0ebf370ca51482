"""The shapes that are waiting for their goal's rules."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from cityloom.base import limits
from cityloom.engine import prices
from cityloom.engine.faults import LimitFault
from cityloom.engine.frame import BATCH
from cityloom.engine.meter import Meter
from cityloom.engine.shapes import Shapes, shapes_in
from cityloom.engine.values import Lanes, Unset, Value, columns, copied, merge, stretches, take
from cityloom.grammar.program import Goal


@dataclass
class Batch:
    """Nodes that ask for one goal, with their shapes and the attributes that rules below may read."""

    nodes: Lanes
    shapes: Shapes
    attributes: dict[str, Value]

    def take(self, meter: Meter, lanes: Lanes) -> "Batch":
        attributes = dict(zip(self.attributes, copied(meter, tuple(self.attributes.values()), lanes), strict=True))
        return Batch(self.nodes[lanes], take(self.shapes, lanes), attributes)


class GoalQueue:
    """Hands out each goal's shapes together, askers before what they ask for."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        #: The goals that have batches, as a heap by rank and then by arrival.
        self._order: list[tuple[int, int, Goal]] = []
        self._arrivals = count()
        self._waiting: dict[Goal, list[Batch]] = {}
        self._held = 0

    def put(self, goal: Goal, batch: Batch) -> None:
        self._held += _held_by(batch)
        if self._held > limits.VALUES:
            raise LimitFault("attribute values waiting for their rules", limits.VALUES)
        if goal not in self._waiting:
            heapq.heappush(self._order, (goal.rank, next(self._arrivals), goal))
        self._waiting.setdefault(goal, []).append(batch)

    def drain(self) -> Iterator[tuple[Goal, Batch]]:
        """Batches until none is left, those that are put meanwhile included."""
        while self._waiting:
            *_, goal = heapq.heappop(self._order)
            gathered: list[Batch] = []
            size = 0
            for batch in self._waiting.pop(goal):
                if gathered and size + len(batch.nodes) > BATCH:
                    yield goal, concatenate(self._meter, gathered)
                    gathered, size = [], 0
                gathered.append(batch)
                self._held -= _held_by(batch)
                size += len(batch.nodes)
            yield goal, concatenate(self._meter, gathered)


def _held_by(batch: Batch) -> int:
    return len(batch.nodes) * columns(tuple(batch.attributes.values()))


def concatenate(meter: Meter, batches: list[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    nodes = np.concatenate([batch.nodes for batch in batches])
    places = stretches(np.arange(len(nodes)), [len(batch.nodes) for batch in batches])

    def merged(values: list[Value]) -> Value:
        return merge(meter, len(nodes), list(zip(places, values, strict=True)))

    names = sorted({name for batch in batches for name in batch.attributes})
    meter.charge(prices.PART_MERGED, len(names) * len(batches))
    attributes = {name: merged([batch.attributes.get(name, Unset) for batch in batches]) for name in names}
    (shapes,) = shapes_in(merged([batch.shapes for batch in batches]))
    return Batch(nodes, shapes, attributes)
