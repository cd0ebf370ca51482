"""Runs functions, and what stands at the top of a file. A function is prepared when it is first called."""

import ast
from typing import NamedTuple

import numpy as np

from cityloom.base import limits
from cityloom.engine import keys, statements
from cityloom.engine.activation import Activation, Code
from cityloom.engine.evaluator import Evaluator
from cityloom.engine.faults import Fault
from cityloom.engine.frame import Frame
from cityloom.engine.loops import Block
from cityloom.engine.values import Cases, Flags, Unset, Value, is_set, merge, take
from cityloom.grammar.flow import Flow
from cityloom.grammar.program import Function


class _Prepared(NamedTuple):
    #: Each one's name, and its default if it has one.
    parameters: list[tuple[str, Code | None]]
    body: Block


def _prepare(function: Function) -> _Prepared:
    outside, inside = Evaluator(function.module, frozenset()), Evaluator(function.module, function.flow.variables)
    parameters = [
        (name, None if found.default is found.empty else outside.paying(outside.value, found.default))
        for name, found in function.signature.parameters.items()
    ]
    return _Prepared(parameters, statements.block(function.body, inside, function.flow))


class Interpreter(Activation):
    def value(self, node: ast.expr, frame: Frame) -> Value:
        """Evaluate an expression at the top of the file."""
        evaluator = Evaluator(self.module, None)
        return evaluator.paying(evaluator.value, node)(self, frame)

    def block(self, body: list[ast.stmt], frame: Frame) -> None:
        """Run assignments at the top of the file."""
        statements.block(body, Evaluator(self.module, None), Flow())(self, frame)

    def invoke(self, function: Function, arguments: dict[str, Value], caller: Frame) -> Value:
        """Run a function. In lanes where an argument is unset, its parameter takes its default."""
        if (prepared := self.module.prepared.get(function)) is None:
            prepared = self.module.prepared[function] = _prepare(function)
        frame = caller.nested(sees_variables=False)
        for name, default in prepared.parameters:
            value = arguments.get(name, Unset)
            if (value is Unset or type(value) is Cases) and (given := is_set(value)) is not True:
                if default is None:
                    raise self._missing_attribute(function, name, given, frame)
                usual = default(self, caller.nested(sees_variables=False))
                value = usual if given is False else self._with_default(value, given, usual, frame)
            frame.set(name, value)
        if rest := prepared.body(self, frame):
            self.returned.append((rest, None))
        if len(self.returned) == 1:
            return self.returned[0][1]
        if all(value is None for _, value in self.returned):
            return None
        return merge(self.meter, frame.size, [(part.lanes_in(frame), value) for part, value in self.returned])

    def call_helper(self, function: Function, arguments: dict[str, Value], frame: Frame, site: str) -> Value:
        hint = "a helper that calls itself needs a case in which it stops"
        if self.depth >= limits.CALL_DEPTH:
            raise Fault(f"helpers call each other more than {limits.CALL_DEPTH} deep", hint)
        self.meter.step(0, 12)
        callee = Interpreter(self.run, self.batch, function.module, keys.salted(self.salt, site), self.offset)
        callee.depth = self.depth + 1
        if self.batch is not None or function.module is self.module:
            return callee.invoke(function, arguments, frame)
        with self.run.usage.reading_beside(function.module.source.name):
            return callee.invoke(function, arguments, frame)

    def _missing_attribute(self, function: Function, name: str, given: Flags, frame: Frame) -> Fault:
        hint = f"pass {name}=... to goal(), or give the parameter a default"
        fault = Fault(f"{function.name}() needs the attribute {name!r}", hint, int(np.argmin(given)))
        self.locate(fault, function.node, frame)
        return fault

    def _with_default(self, value: Value, given: Flags, default: Value, frame: Frame) -> Value:
        parts = self.divide(given, frame)
        if len(parts) == 1:
            return value if parts[0][0] else default
        halves = [(lanes, value if has else default) for has, lanes in parts if lanes is not None]
        return merge(self.meter, frame.size, [(lanes, take(source, lanes)) for lanes, source in halves])
