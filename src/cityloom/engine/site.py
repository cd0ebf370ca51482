"""What a built-in can reach from the place where it is called."""

import ast
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from cityloom import limits
from cityloom.assets.shelf import Shelf
from cityloom.diagnostics import Severity
from cityloom.engine import keys, rotation
from cityloom.engine.bases import Bases
from cityloom.engine.faults import require
from cityloom.engine.frame import Frame
from cityloom.engine.meter import Meter
from cityloom.engine.queue import Batch, GoalQueue
from cityloom.engine.surroundings import Surroundings
from cityloom.engine.tree import TreeBuilder
from cityloom.engine.usage import Usage
from cityloom.engine.values import Column, Lanes, Value
from cityloom.grammar.program import Constant, Module, Program
from cityloom.interiors.book import PlanBook
from cityloom.rules import Vector
from cityloom.spec import Interiors

if TYPE_CHECKING:
    from cityloom.engine.outlines import Outlines

_Implementation = TypeVar("_Implementation", bound=Callable[..., Value])


@dataclass
class Derivation:
    """The state of one run."""

    program: Program
    params: Mapping[str, Value]
    constants: dict[Constant, Value]
    assets: Shelf
    meter: Meter
    tree: TreeBuilder
    interiors: Interiors
    seed: int = 0
    surroundings: Surroundings | None = None
    plans: PlanBook | None = None
    queue: GoalQueue = field(default_factory=GoalQueue)
    usage: Usage = field(default_factory=Usage)
    #: The default of each param that a constant declares.
    defaults: dict[str, Value] = field(default_factory=dict)
    #: Whether a `when` is running, and not a rule.
    is_choosing: bool = False

    @cached_property
    def outlines(self) -> "Outlines":
        from cityloom.engine.outlines import Outlines

        return Outlines(self.meter)


@dataclass(slots=True)
class Site:
    """One call of a built-in, on a frame's lanes. At the top of a file there is no batch."""

    run: Derivation
    batch: Batch | None
    module: Module
    call: ast.Call | ast.Attribute
    frame: Frame
    #: The salt of the calls and loops around this one, and what turn-by-turn loops add to the keys.
    salt: int
    offset: int

    @property
    def meter(self) -> Meter:
        return self.run.meter

    @property
    def bases(self) -> Bases:
        return self.run.tree.bases

    @property
    def nodes(self) -> Lanes:
        """The node to which each lane adds children and leaves."""
        assert self.batch is not None
        self.refuse_when()
        return self.batch.nodes[self.frame.rows]

    def refuse_when(self) -> None:
        require(not self.run.is_choosing, "a 'when' only answers a question, and cannot add to the tree")

    def in_city(self, basis: Column, point: Vector) -> Vector:
        """A point that is measured along a basis's axes, in city coordinates."""
        assert self.batch is not None
        self.meter.step(self.frame.size, 16)
        tree = self.run.tree
        origins = tree.start_origins.take(tree.nodes.columns.start[self.batch.nodes[self.frame.rows]], axis=1)
        return Vector(
            *(at + origin for at, origin in zip(rotation.in_start(self.bases, basis, point), origins, strict=True))
        )

    def keys(self) -> keys.Keys:
        """A fresh key for each lane."""
        assert isinstance(self.call, ast.Call)
        return keys.mix(self.frame.keys, keys.salted(self.salt, self.module.sites[self.call]) + self.offset)

    def draw(self) -> NDArray[np.float64]:
        """A fresh number in [0, 1) for each lane."""
        return keys.unit(self.keys())

    def remark(self, severity: Severity, message: str, where: Column, hint: str = "") -> None:
        """Raise a warning or a note for the lanes where a flag is set."""
        count = int(np.count_nonzero(where)) if np.ndim(where) else self.frame.size * bool(where)
        if count:
            self.meter.step(0, 8)
            assert isinstance(self.call, ast.Call)
            raised = self.run.usage.remarks.setdefault(self.call, Counter())
            found = self.module.source.describe(self.call, message, hint, severity)
            if found not in raised and len(raised) >= limits.MESSAGES:
                found = self.module.source.describe(self.call, "and other messages", "", severity)
            raised[found] += count


#: Each built-in's implementation, by its name in the language. It takes a Site and then the declared parameters.
IMPLEMENTATIONS: dict[str, Callable[..., Value]] = {}


def builtin(implementation: _Implementation) -> _Implementation:
    IMPLEMENTATIONS[implementation.__name__.removesuffix("_")] = implementation
    return implementation
