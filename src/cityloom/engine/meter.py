"""Counts a shard's work, prices it as energy, and stops it at a limit before the memory is spent."""

from dataclasses import dataclass

from cityloom import limits
from cityloom.engine.faults import LimitFault
from cityloom.errors import OverBudgetError

# Prices in millionths of a unit. A unit is about a millisecond of one core, from derivation to the written file.
_SHARD = 6_000_000
_STEP = 7_000
_SHAPE_STEP = 1
_NODE = 400
_PLACE = 15_000
_LEAF = 300
_VERTEX = 220
_CORNER = 1_000
_PACKED = 120
_PART = 800
_RUN = 60_000
_OBJECT = 20_000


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
    parts: int = 0
    corners: int = 0
    packed: int = 0

    @property
    def energy(self) -> int:
        derived = _STEP * self.steps + _SHAPE_STEP * self.shape_steps + _NODE * self.nodes + _PLACE * self.places
        written = _LEAF * self.leaves + _VERTEX * self.vertices + _RUN * self.runs + _OBJECT * self.objects
        others = _PART * self.parts + _PACKED * self.packed + _CORNER * self.corners
        return -(-(_SHARD + derived + written + others) // 1_000_000)

    def step(self, lanes: int, weight: int = 1) -> None:
        self.steps += weight
        self.shape_steps += weight * lanes
        if self.steps > limits.STEPS:
            raise LimitFault("steps", limits.STEPS)
        if self.shape_steps > limits.SHAPE_STEPS:
            raise LimitFault("steps counted over all their shapes", limits.SHAPE_STEPS)
        if self.steps % 1024 < weight:
            self.check_budget()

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
            ("planned bays and searches for a place", self.places + places, limits.PLACES),
            ("corners of outlines, counted at each use", self.corners + corners, limits.CORNERS),
        ):
            if total > limit:
                raise LimitFault(what, limit)
        self.nodes += nodes
        self.leaves += leaves
        self.vertices += vertices
        self.values += values
        self.runs += runs
        self.places += places
        self.parts += parts
        self.corners += corners
        self.packed += packed
        self.objects += objects
        self.check_budget()

    def check_budget(self) -> None:
        if self.budget is not None and self.energy > self.budget:
            raise OverBudgetError(f"the shard needs more than {self.budget:,} energy")
