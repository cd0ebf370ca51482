"""One run of a function, or of a file's top level, and the ways in which it divides its lanes."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from numpy import ndarray

from cityloom.engine import keys, operators
from cityloom.engine.faults import Fault
from cityloom.engine.frame import Frame
from cityloom.engine.queue import Batch
from cityloom.engine.site import Derivation, Site
from cityloom.engine.values import Cases, Flags, Lanes, Value, by_case, merge, take
from cityloom.grammar.program import Function, Module

#: An expression, a condition and the target of an assignment, once they are prepared to run.
Code = Callable[["Activation", Frame], Value]
Condition = Callable[["Activation", Frame], Flags]
Target = Callable[["Activation", Frame, Value], None]


@dataclass
class Exits:
    """The frames that have left a loop's running turn early."""

    continued: list[Frame] = field(default_factory=list)
    broken: list[Frame] = field(default_factory=list)


class Activation(ABC):
    def __init__(self, run: Derivation, batch: Batch | None, module: Module, salt: int, offset: int = 0) -> None:
        self.run, self.meter, self.batch, self.module = run, run.meter, batch, module
        #: See `keys`. `offset` is the part of the keys that is the same in every lane.
        self.salt, self.offset = salt, offset
        #: How many helpers' calls lead here.
        self.depth = 0
        self.loops: list[Exits] = []
        self.returned: list[tuple[Frame, Value]] = []

    @abstractmethod
    def call_helper(self, function: Function, arguments: dict[str, Value], frame: Frame, site: str) -> Value:
        """Run a helper on a frame's lanes."""

    def site(self, node: ast.Call | ast.Attribute, frame: Frame) -> Site:
        return Site(self.run, self.meter, self.batch, self.module, node, frame, self.salt, self.offset)

    def locate(self, fault: Fault, node: ast.AST, frame: Frame) -> None:
        if fault.place is None:
            fault.place, fault.lane = (self.module.source, node), int(frame.rows[fault.lane])

    def divide(self, condition: Flags, frame: Frame) -> list[tuple[bool, Lanes | None]]:
        """Each outcome that occurs, with its lanes, or with None if it is the only one."""
        if not isinstance(condition, ndarray):
            return [(condition, None)]
        (holds,) = condition.nonzero()
        if len(holds) in (0, frame.size):
            return [(len(holds) > 0, None)]
        self.meter.step(frame.size, 8)
        return [(True, holds), (False, (~condition).nonzero()[0])]

    @contextmanager
    def looping(self) -> Iterator[Callable[[int], None]]:
        """Enter a loop's salt. Gives a function that makes the keys those of one turn."""
        salt, offset = self.salt, self.offset
        self.salt = inner = keys.salted(salt, "loop")

        def begin_turn(turn: int) -> None:
            self.offset = (offset + (turn + 1) * inner) % keys.WRAP

        try:
            yield begin_turn
        finally:
            self.salt, self.offset = salt, offset

    def either(self, condition: Flags, then: Code, otherwise: Code, frame: Frame) -> Value:
        parts = []
        for holds, lanes in self.divide(condition, frame):
            code = then if holds else otherwise
            if lanes is None:
                return code(self, frame)
            parts.append((lanes, self._on(frame.select(lanes), frame, code)))
        return merge(self.meter, frame.size, parts)

    def short_circuit(self, parts: Sequence[Code], goes_on_if: bool, frame: Frame) -> Value:
        """`and` or `or`: each part runs only on the lanes that the ones before it left undecided."""
        decided: list[tuple[Lanes, Value]] = []
        going = frame
        for part in parts[:-1]:
            value = self._on(going, frame, part)
            outcomes = dict(self.divide(operators.truth(self.meter, value), going))
            if goes_on_if not in outcomes:
                break
            if (stopped := outcomes.get(not goes_on_if)) is not None:
                lanes = stopped if going is frame else going.lanes_in(frame)[stopped]
                decided.append((lanes, take(value, stopped)))
                going = going.select(np.asarray(outcomes[goes_on_if]))
        else:
            value = self._on(going, frame, parts[-1])
        return merge(self.meter, frame.size, [*decided, (going.lanes_in(frame), value)]) if decided else value

    def for_each_case(self, work: Callable[..., Value], value: Value, frame: Frame) -> Value:
        """`work(self, frame, value)`, on a frame for each case."""
        if type(value) is not Cases:
            return work(self, frame, value)
        lanes = np.arange(frame.size)
        return by_case(self.meter, lambda some, one: work(self, frame.select(some), one), lanes, value)

    def _on(self, part: Frame, whole: Frame, code: Code) -> Value:
        """Run on some of a frame's lanes. A fault that has no place yet names its lane in the whole frame."""
        try:
            return code(self, part)
        except Fault as fault:
            if fault.place is None:
                fault.lane = int(part.lanes_in(whole)[fault.lane])
            raise
