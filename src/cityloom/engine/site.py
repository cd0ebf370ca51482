"""What a built-in can reach from the place where it is called."""

import ast
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cityloom.diagnostics import Diagnostic, Severity
from cityloom.engine import keys
from cityloom.engine.frame import Frame
from cityloom.engine.meter import Meter
from cityloom.engine.queue import Batch, GoalQueue
from cityloom.engine.tree import TreeBuilder
from cityloom.engine.values import Value
from cityloom.grammar.program import Constant, Module, Program

_Implementation = TypeVar("_Implementation", bound=Callable[..., Value])


@dataclass
class Derivation:
    """The state of one run."""

    program: Program
    params: Mapping[str, Value]
    constants: dict[Constant, Value]
    meter: Meter
    tree: TreeBuilder = field(default_factory=TreeBuilder)
    queue: GoalQueue = field(default_factory=GoalQueue)
    #: How many shapes each warning and note was raised for.
    remarks: Counter[Diagnostic] = field(default_factory=Counter)


@dataclass(slots=True)
class Site:
    """One call of a built-in, on a frame's lanes. At the top of a file there is no batch."""

    run: Derivation
    batch: Batch | None
    module: Module
    call: ast.Call
    frame: Frame
    #: The salt of the calls and loops around this one, and what turn-by-turn loops add to the keys.
    salt: int
    offset: int

    @property
    def meter(self) -> Meter:
        return self.run.meter

    def keys(self) -> keys.Keys:
        """A fresh key for each lane."""
        return keys.mix(self.frame.keys, keys.salted(self.salt, self.module.sites[self.call]) + self.offset)

    def draw(self) -> NDArray[np.float64]:
        """A fresh number in [0, 1) for each lane."""
        return keys.unit(self.keys())

    def remark(self, severity: Severity, message: str, count: int, hint: str = "") -> None:
        if count:
            self.run.remarks[self.module.source.describe(self.call, message, hint, severity)] += count


#: Each built-in's implementation, by its name in the language. It takes a Site and then the declared parameters.
IMPLEMENTATIONS: dict[str, Callable[..., Value]] = {}


def builtin(implementation: _Implementation) -> _Implementation:
    IMPLEMENTATIONS[implementation.__name__.removesuffix("_")] = implementation
    return implementation
