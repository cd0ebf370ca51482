"""The values in a rule's `@rule(…)`, which are worked out once, as constants are."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from cityloom.base import limits
from cityloom.engine import operators
from cityloom.engine.faults import Fault, require
from cityloom.engine.frame import Frame
from cityloom.engine.interpreter import Interpreter
from cityloom.engine.prototypes import Variety
from cityloom.engine.values import Value
from cityloom.grammar.program import Rule

_MOST_VARIANTS = 1_000_000


def weight(top: Interpreter, rule: Rule, frame: Frame) -> float:
    if rule.weight is None:
        return 1.0
    with _value_of(top, rule.weight, frame) as value:
        number = float(operators.number(value))
        require(0 <= number <= 1e9, "a rule's weight must be from 0 to 1e9, not {:g}", number)
    return number


def variety(top: Interpreter, rule: Rule, frame: Frame) -> Variety | None:
    variants, size = None, None
    with _value_of(top, rule.variants or ast.Constant(None), frame) as value:
        if value is not None:
            variants = int(operators.whole(operators.number(value), "a rule's variants"))
            problem = f"a rule's variants must be from 1 to {_MOST_VARIANTS:,}, not {{:g}}"
            require(1 <= variants <= _MOST_VARIANTS, problem, variants)
    with _value_of(top, rule.drawn_at or ast.Constant(None), frame) as value:
        if value is not None:
            require(variants is not None, "drawn_at is for a rule with variants", hint="add variants=1")
            given = operators.as_list(operators.listed(top.meter, value)) if isinstance(value, tuple) else ()
            sides = [float(operators.number(side)) for side in given]
            is_shape = len(sides) == 3 and sides.count(0) < 2 and all(side == 0 or side >= 0.001 for side in sides)
            require(is_shape and max(sides) <= limits.METRES, "drawn_at is a shape's size in metres, such as (4, 6, 4)")
            size = sides[0], sides[1], sides[2]
    return None if variants is None else Variety(variants, size)


@contextmanager
def _value_of(top: Interpreter, node: ast.expr, frame: Frame) -> Iterator[Value]:
    """A fault in checking the value points at its expression."""
    try:
        yield top.value(node, frame)
    except Fault as fault:
        top.locate(fault, node, frame)
        raise
