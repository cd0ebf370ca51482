"""Runs `for` loops: all the turns at once where they need no order, and else one after another."""

import ast
from collections.abc import Callable

import numpy as np

from cityloom.engine import operators
from cityloom.engine.activation import Activation, Code, Exits, Target
from cityloom.engine.faults import Fault
from cityloom.engine.frame import Frame, all_turns
from cityloom.engine.values import Cases, Series, Value, copied, groups
from cityloom.grammar.flow import Flow

#: Prepared statements, which return the frame of the lanes that reach their end.
Block = Callable[[Activation, Frame], Frame | None]


class Loop:
    def __init__(self, node: ast.For, flow: Flow, items: Code, target: Target, body: Block) -> None:
        self._node, self._items, self._target, self._body = node, items, target, body
        self._outliving = flow.outliving[node]
        self._needs_order = bool(self._outliving) or node in flow.exits or node in flow.furnishing

    def run(self, at: Activation, frame: Frame) -> Frame | None:
        return self._over(at, frame, self._items(at, frame))

    def _over(self, at: Activation, frame: Frame, items: Value) -> Frame | None:
        if type(items) is Cases:
            ends = []
            for _, lanes in groups(items.codes):
                at.meter.step(len(lanes), 4)
                ends.append(self._over(at, frame.select(lanes), copied(at.meter, items, lanes)))
            return frame.join([end for end in ends if end], self._outliving)
        try:
            series = operators.as_series(at.meter, items)
            length = series.length
            at.meter.foresee(float(length.sum()) if isinstance(length, np.ndarray) else length * frame.size)
        except Fault as fault:
            at.locate(fault, self._node.iter, frame)
            raise
        with at.looping() as begin_turn:
            # A list's items are whole batches already, and may differ in kind.
            if series is not items or self._needs_order:
                return self._turn_by_turn(at, frame, series, begin_turn)
            for lanes, turn in all_turns(np.full(frame.size, length, np.intp)):
                item = copied(at.meter, series, lanes).item(turn.astype(np.float64))
                self._turn(at, frame.expand(lanes, turn, at.salt), item, Exits())
        return frame

    def _turn(self, at: Activation, frame: Frame, item: Value, exits: Exits) -> list[Frame]:
        """Run the body once, and return the frames that reach the next turn."""
        at.loops.append(exits)
        try:
            at.meter.step(frame.size, 8)
            self._target(at, frame, item)
        except Fault as fault:
            at.locate(fault, self._node.target, frame)
            raise
        end = self._body(at, frame)
        at.loops.pop()
        ends, exits.continued = [*exits.continued, end] if end else exits.continued, []
        return ends

    def _turn_by_turn(
        self, at: Activation, frame: Frame, series: Series, begin_turn: Callable[[int], None]
    ) -> Frame | None:
        """Each turn runs on the lanes that still have one."""
        exits, turn = Exits(), 0
        going: Frame | None = frame
        while going:
            remaining = series if going is frame else copied(at.meter, series, going.lanes_in(frame))
            ends = []
            for has_turn, lanes in at.divide(remaining.length > turn, going):
                part = going if lanes is None else going.select(lanes)
                if has_turn:
                    begin_turn(turn)
                    item = (remaining if lanes is None else copied(at.meter, remaining, lanes)).item(float(turn))
                    ends = self._turn(at, part, item, exits)
                else:
                    exits.broken.append(part)
            going, turn = frame.join(ends, self._outliving), turn + 1
        return frame.join(exits.broken, self._outliving)
