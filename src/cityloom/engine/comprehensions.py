"""Runs comprehensions.

One that is only folded, as in `max([f(side) for side in s.sides()])`, runs all its turns at once and makes no list. A
list would be limited in length, and would be made one item after another for each length that occurs.
"""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cityloom.base import limits
from cityloom.engine import operators
from cityloom.engine.activation import Activation, Code, Condition, Target
from cityloom.engine.faults import require
from cityloom.engine.frame import Frame, all_turns
from cityloom.engine.meter import Meter
from cityloom.engine.shapes import shapes_in
from cityloom.engine.values import Column, Flags, Series, Value, columns, copied, plain, width
from cityloom.grammar.program import Module

Comprehension = ast.ListComp | ast.GeneratorExp


class Clause(NamedTuple):
    """`for target in items if test ...`"""

    items: Code
    target: Target
    tests: list[Condition]


class Fold(NamedTuple):
    combine: np.ufunc
    start: float | bool
    read: Callable[[Meter, Value], Column | Flags]


_FOLDS = {
    "max": Fold(np.maximum, -np.inf, operators.numbers),
    "min": Fold(np.minimum, np.inf, operators.numbers),
    "sum": Fold(np.add, 0.0, operators.numbers),
    "any": Fold(np.logical_or, False, operators.truth),
    "all": Fold(np.logical_and, True, operators.truth),
}


def fold_in(call: ast.Call, name: str, module: Module) -> tuple[Fold, Comprehension] | None:
    """What a call of the built-in `name` folds, if that is one loop whose turns need no order."""
    if name not in _FOLDS or call.keywords or len(call.args) != 1:
        return None
    (items,) = call.args
    if not isinstance(items, Comprehension) or len(items.generators) != 1:
        return None
    furnishes = module.calls_method("put") or module.calls_method("rows")
    return None if furnishes else (_FOLDS[name], items)


def collected(clauses: Sequence[Clause], item: Code, at: Activation, frame: Frame) -> Value:
    """The list that a comprehension makes."""
    if not clauses:
        return (item(at, frame),)
    items = operators.listed(at.meter, clauses[0].items(at, frame))
    return at.for_each_case(partial(_collect, clauses, item), items, frame)


def _collect(clauses: Sequence[Clause], item: Code, at: Activation, frame: Frame, items: tuple[Value, ...]) -> Value:
    (_, target, tests), rest = clauses[0], partial(collected, clauses[1:], item)
    made: Value = ()
    with at.looping() as begin_turn:
        for turn, one in enumerate(items):
            begin_turn(turn)
            target(at, inner := frame.nested(sees_variables=True), one)
            wanted = operators.is_true(at.short_circuit(tests, True, inner)) if tests else True
            more = at.either(wanted, rest, lambda *_: (), inner)
            at.meter.step(0, 1 + width(made) // 32)
            made = operators.arithmetic(at.meter, ast.Add, made, more)
            require(columns(made) * frame.size <= limits.VALUES, "these values are too much to hold at once")
    return made


def folded(fold: Fold, clauses: Sequence[Clause], item: Code, at: Activation, frame: Frame) -> Value:
    """The call's arguments: a list that folds to the same as the comprehension. Of a shape's parts, it has one item."""

    def shortened(at: Activation, frame: Frame, items: Value) -> Value:
        if type(items) is Series and shapes_in(items.sources):
            return (_fold(fold, clauses[0], item, at, frame, items),)
        return at.for_each_case(partial(_collect, clauses, item), operators.listed(at.meter, items), frame)

    return (at.for_each_case(shortened, clauses[0].items(at, frame), frame),)


def _fold(fold: Fold, clause: Clause, item: Code, at: Activation, frame: Frame, series: Series) -> Value:
    counts = np.full(frame.size, series.length, np.float64)
    at.meter.foresee(float(counts.sum()))
    totals = np.full(frame.size, fold.start)
    with at.looping():
        for lanes, turn in all_turns(counts.astype(np.intp)):
            turns = frame.expand(lanes, turn, at.salt)
            at.meter.step(turns.size, 16)
            clause.target(at, turns, copied(at.meter, series, lanes).item(turn.astype(np.float64)))
            for test in clause.tests:
                if not len(kept := np.broadcast_to(test(at, turns), turns.size).nonzero()[0]):
                    break
                turns = turns.select(kept)
            else:
                fold.combine.at(totals, turns.lanes_in(frame), fold.read(at.meter, item(at, turns)))
    if np.isinf(fold.start):
        require(totals != fold.start, "an empty list has no least or greatest item")
    return plain(totals) if totals.dtype == bool else operators.finite(totals)
