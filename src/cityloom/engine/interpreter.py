"""Runs statements on a frame. Each returns the frame of the lanes that go on to the next, or None if none does."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from cityloom.base import limits
from cityloom.engine import keys, operators
from cityloom.engine.evaluator import Evaluator, is_set
from cityloom.engine.faults import Fault
from cityloom.engine.frame import Frame, all_turns
from cityloom.engine.queue import Batch
from cityloom.engine.site import Derivation
from cityloom.engine.values import Cases, Flags, Series, Unset, Value, copied, groups, merge, take
from cityloom.grammar.flow import Flow
from cityloom.grammar.program import Function, Module


@dataclass
class _Loop:
    """The frames that have left the running turn early."""

    continued: list[Frame] = field(default_factory=list)
    broken: list[Frame] = field(default_factory=list)


class Interpreter(Evaluator):
    """One activation of a function, or of a file's top level."""

    def __init__(self, run: Derivation, batch: Batch | None, module: Module, salt: int, offset: int = 0) -> None:
        super().__init__(run, batch, module, salt, offset)
        self._flow = Flow()
        self._depth = 0
        self._loops: list[_Loop] = []
        self._returned: list[tuple[Frame, Value]] = []

    def is_variable(self, name: str) -> bool:
        return name in self._flow.variables

    def invoke(self, function: Function, arguments: dict[str, Value], caller: Frame) -> Value:
        """Run a function. In lanes where an argument is unset, its parameter takes its default."""
        frame = caller.nested(sees_variables=False)
        for name, parameter in function.signature.parameters.items():
            value = arguments.get(name, Unset)
            if (given := is_set(value)) is not True:
                if parameter.default is parameter.empty:
                    raise self._missing_attribute(function, name, given, frame)
                default = self.value(parameter.default, caller.nested(sees_variables=False))
                value = self._with_default(value, given, default, frame)
            frame.set(name, value)
        self._flow = function.flow
        if rest := self.block(function.body, frame):
            self._returned.append((rest, None))
        if all(value is None for _, value in self._returned):
            return None
        return merge(self.meter, frame.size, [(part.lanes_in(frame), value) for part, value in self._returned])

    def call_helper(self, function: Function, arguments: dict[str, Value], frame: Frame, site: str) -> Value:
        hint = "a helper that calls itself needs a case in which it stops"
        if self._depth >= limits.CALL_DEPTH:
            raise Fault(f"helpers call each other more than {limits.CALL_DEPTH} deep", hint)
        self.meter.step(0, 12)
        callee = Interpreter(self.run, self.batch, function.module, keys.salted(self.salt, site), self.offset)
        callee._depth = self._depth + 1
        if self.batch is not None or function.module is self.module:
            return callee.invoke(function, arguments, frame)
        with self.run.usage.reading_beside(function.module.source.name):
            return callee.invoke(function, arguments, frame)

    def block(self, body: list[ast.stmt], frame: Frame) -> Frame | None:
        for statement in body:
            try:
                rest = self._statement(statement, frame)
            except Fault as fault:
                self.locate(fault, statement, frame)
                raise
            if rest is None:
                return None
            frame = rest
        return frame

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

    def _statement(self, statement: ast.stmt, frame: Frame) -> Frame | None:
        match statement:
            case ast.Expr(value):
                self.value(value, frame)
            case ast.Assign(targets, value):
                assigned = self.value(value, frame)
                for target in targets:
                    self.assign(target, assigned, frame)
            case ast.If():
                return self._branch(statement, frame)
            case ast.For():
                return self._loop(statement, self.value(statement.iter, frame), frame)
            case ast.Return(value):
                self._returned.append((frame, self.value(value, frame) if value else None))
                return None
            case ast.AugAssign(target, op, value):
                result = operators.arithmetic(self.meter, type(op), self.value(target, frame), self.value(value, frame))
                self.assign(target, result, frame)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self.assign(target, self.value(value, frame), frame)
            case ast.Assert():
                self._assert(statement, frame)
            case ast.Continue():
                self._loops[-1].continued.append(frame)
                return None
            case ast.Break():
                self._loops[-1].broken.append(frame)
                return None
            case _:
                self.meter.step(0)
        return frame

    def _assert(self, statement: ast.Assert, frame: Frame) -> None:
        holds = self.truth(statement.test, frame)
        if not np.all(holds):
            lane = int(np.argmin(holds))
            message: Value = "this assertion does not hold"
            if statement.msg:
                message = operators.as_text(self.meter, self.value(statement.msg, frame.select(np.array([lane]))))
            raise Fault(str(message), lane=lane)

    def _branch(self, statement: ast.If, frame: Frame) -> Frame | None:
        ends = []
        for holds, lanes in self.divide(self.truth(statement.test, frame), frame):
            body = statement.body if holds else statement.orelse
            if lanes is None:
                return self.block(body, frame)
            ends.append(self.block(body, frame.select(lanes)))
        return frame.join([end for end in ends if end], self._flow.outliving[statement])

    def _loop(self, loop: ast.For, items: Value, frame: Frame) -> Frame | None:
        outliving = self._flow.outliving[loop]
        if type(items) is Cases:
            ends = []
            for _, lanes in groups(items.codes):
                self.meter.step(len(lanes), 4)
                ends.append(self._loop(loop, copied(self.meter, items, lanes), frame.select(lanes)))
            return frame.join([end for end in ends if end], outliving)
        try:
            series = operators.as_series(self.meter, items)
            counts = np.full(frame.size, series.length, np.float64)
            self.meter.foresee(float(counts.sum()))
        except Fault as fault:
            self.locate(fault, loop.iter, frame)
            raise
        with self.looping() as begin_turn:
            # A list's items are whole batches already, and may differ in kind.
            if series is not items or outliving or loop in self._flow.exits or loop in self._flow.furnishing:
                return self._turn_by_turn(loop, series, frame, begin_turn)
            for lanes, turn in all_turns(counts.astype(np.intp)):
                inner = frame.expand(lanes, turn, self.salt)
                self._turn(loop, copied(self.meter, series, lanes).item(turn.astype(np.float64)), inner, _Loop())
        return frame

    def _turn(self, loop: ast.For, item: Value, frame: Frame, state: _Loop) -> list[Frame]:
        """Run the body once, and return the frames that reach the next turn."""
        self._loops.append(state)
        try:
            self.meter.step(frame.size, 8)
            self.assign(loop.target, item, frame)
        except Fault as fault:
            self.locate(fault, loop.target, frame)
            raise
        end = self.block(loop.body, frame)
        self._loops.pop()
        ends, state.continued = [*state.continued, *([end] if end else [])], []
        return ends

    def _turn_by_turn(
        self, loop: ast.For, series: Series, frame: Frame, begin_turn: Callable[[int], None]
    ) -> Frame | None:
        """Run a loop that carries values or may end early: each turn on the lanes that still have one."""
        outliving, state, turn = self._flow.outliving[loop], _Loop(), 0
        going: Frame | None = frame
        while going:
            remaining = series if going is frame else copied(self.meter, series, going.lanes_in(frame))
            ends = []
            for has_turn, lanes in self.divide(remaining.length > turn, going):
                part = going if lanes is None else going.select(lanes)
                if has_turn:
                    begin_turn(turn)
                    item = (remaining if lanes is None else copied(self.meter, remaining, lanes)).item(float(turn))
                    ends = self._turn(loop, item, part, state)
                else:
                    state.broken.append(part)
            going, turn = frame.join(ends, outliving), turn + 1
        return frame.join(state.broken, outliving)
