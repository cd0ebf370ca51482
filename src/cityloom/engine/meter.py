"""Counts a shard's work, prices it as energy, and stops it at a limit before the time or the memory is spent."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from cityloom.base import limits
from cityloom.base.errors import OverBudgetError
from cityloom.engine import prices
from cityloom.engine.faults import LimitFault


@dataclass(slots=True)
class Meter:
    """The work done so far. A step is one operation on a batch; a shape step is one on each of its shapes."""

    budget: int | None = None
    steps: int = 0
    shape_steps: int = 0
    nodes: int = 0
    leaves: int = 0
    vertices: int = 0
    values: int = 0
    runs: int = 0
    objects: int = 0
    places: int = 0
    corners: int = 0
    #: In millionths of an energy: all that is owed, and the part of the charges that no number of shapes changes.
    cost: int = prices.SHARD
    fixed: int = 0
    #: Until the cost passes this, it rounds up to an energy that has been checked.
    _checked: int = 0
    #: For each cached function, the arguments that it would still hold if only this shard had called it.
    _held: dict[object, dict[Hashable, None]] = field(default_factory=dict)

    @property
    def energy(self) -> int:
        return -(-self.cost // prices.UNIT)

    @property
    def overhead(self) -> int:
        """The energy that the same work would have taken on a single shape, or near it."""
        return -(-(prices.SHARD + prices.STEP * self.steps + self.fixed) // prices.UNIT)

    def step(self, lanes: int, weight: int = 1) -> None:
        self.steps += weight
        self.shape_steps += weight * lanes
        self.cost += weight * (prices.STEP + prices.SHAPE_STEP * lanes)
        if self.steps > limits.STEPS:
            raise LimitFault("steps", limits.STEPS)
        if self.shape_steps > limits.SHAPE_STEPS:
            raise LimitFault("steps counted over all their shapes", limits.SHAPE_STEPS)
        if self.cost > self._checked:
            self.check_budget()

    def charge(self, price: prices.Price, count: int = 0, times: int = 1) -> None:
        """Pay for work that is about to be done `times` times, on `count` things in all."""
        once = price.once * times
        cost = self.cost + once + price.each * count
        if cost > limits.ENERGY * prices.UNIT:
            raise LimitFault("energy", limits.ENERGY)
        self.cost, self.fixed = cost, self.fixed + once
        if cost > self._checked:
            self.check_budget()

    def charge_for_miss(self, price: prices.Price, count: int, cached: Any, *arguments: Hashable) -> bool:
        """Pay for a call of a function with an `lru_cache`, unless this shard has put the answer there. Returns which.

        What earlier shards left in the cache must not change the price.
        """
        held = self._held.setdefault(cached, {})
        if is_miss := held.pop(arguments, True):
            self.charge(price, count)
            if len(held) == cached.cache_parameters()["maxsize"]:
                del held[next(iter(held))]
        held[arguments] = None
        return bool(is_miss)

    def foresee(self, turns: float) -> None:
        """Refuse a loop that could never finish before any of it runs."""
        if turns > limits.TURNS:
            raise LimitFault("turns of one loop", limits.TURNS)

    def add(
        self,
        nodes: int = 0,
        leaves: int = 0,
        vertices: int = 0,
        values: int = 0,
        runs: int = 0,
        objects: int = 0,
        places: int = 0,
        parts: int = 0,
        corners: int = 0,
        packed: int = 0,
    ) -> None:
        """Account for things that are about to be made and kept.

        `values` are attributes and orientations. A run is the copies of one primitive in one material and mesh, and an
        object a glTF node. `parts` are about to be simplified, and `packed` vertices to be compressed.
        """
        for what, total, limit in (
            ("nodes", self.nodes + nodes, limits.NODES),
            ("leaves", self.leaves + leaves, limits.LEAVES),
            ("vertices", self.vertices + vertices, limits.VERTICES),
            ("stored values", self.values + values, limits.VALUES),
            ("combinations of a mesh, a material and a primitive", self.runs + runs, limits.RUNS),
            ("models, lights and attachments", self.objects + objects, limits.OBJECTS),
            ("planned rooms and searches for a place", self.places + places, limits.PLACES),
            ("corners of outlines", self.corners + corners, limits.CORNERS),
        ):
            if total > limit:
                raise LimitFault(what, limit)
        self.nodes += nodes
        self.leaves += leaves
        self.vertices += vertices
        self.values += values
        self.runs += runs
        self.places += places
        self.corners += corners
        self.objects += objects
        self.cost += prices.NODE * nodes + prices.VALUE * values + prices.PLACE * places + prices.CORNER * corners
        self.cost += prices.LEAF * leaves + prices.VERTEX * vertices + prices.RUN * runs + prices.OBJECT * objects
        self.cost += prices.PART * parts + prices.PACKED * packed
        self.check_budget()

    def check_budget(self) -> None:
        self._checked = self.energy * prices.UNIT
        if self.energy > limits.ENERGY:
            raise LimitFault("energy", limits.ENERGY)
        if self.budget is not None and self.energy > self.budget:
            raise OverBudgetError(f"the shard needs more than {self.budget:,} energy")
