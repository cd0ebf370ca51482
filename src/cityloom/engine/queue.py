"""The shapes that are waiting for their goal's rules."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cityloom import limits
from cityloom.engine.faults import LimitFault
from cityloom.engine.frame import BATCH
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import Lanes, Unset, Value, columns, merge, take
from cityloom.grammar.program import Goal


@dataclass
class Batch:
    """Nodes that ask for one goal, with their shapes and the attributes that rules below may read."""

    nodes: Lanes
    shapes: Shapes
    attributes: dict[str, Value]

    def take(self, lanes: Lanes | slice) -> "Batch":
        attributes = {name: take(value, lanes) for name, value in self.attributes.items()}
        return Batch(self.nodes[lanes], take(self.shapes, lanes), attributes)


class GoalQueue:
    """Hands out each goal's shapes together, askers before what they ask for."""

    def __init__(self) -> None:
        self._waiting: dict[Goal, list[Batch]] = {}
        self._held = 0

    def put(self, goal: Goal, batch: Batch) -> None:
        self._held += _held_by(batch)
        if self._held > limits.VALUES:
            raise LimitFault("attribute values waiting for their rules", limits.VALUES)
        self._waiting.setdefault(goal, []).append(batch)

    def drain(self) -> Iterator[tuple[Goal, Batch]]:
        """Batches until none is left, those that are put meanwhile included."""
        while self._waiting:
            goal = min(self._waiting, key=lambda goal: goal.rank)
            gathered: list[Batch] = []
            size = 0
            for batch in self._waiting.pop(goal):
                if gathered and size + len(batch.nodes) > BATCH:
                    yield goal, _concatenate(gathered)
                    gathered, size = [], 0
                gathered.append(batch)
                self._held -= _held_by(batch)
                size += len(batch.nodes)
            yield goal, _concatenate(gathered)


def _held_by(batch: Batch) -> int:
    return len(batch.nodes) * columns(tuple(batch.attributes.values()))


def _concatenate(batches: list[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    nodes = np.concatenate([batch.nodes for batch in batches])
    places = np.split(np.arange(len(nodes)), np.cumsum([len(batch.nodes) for batch in batches[:-1]]))

    def merged(values: list[Value]) -> Value:
        return merge(len(nodes), list(zip(places, values, strict=True)))

    names = sorted({name for batch in batches for name in batch.attributes})
    attributes = {name: merged([batch.attributes.get(name, Unset) for batch in batches]) for name in names}
    return Batch(nodes, merged([batch.shapes for batch in batches]), attributes)
