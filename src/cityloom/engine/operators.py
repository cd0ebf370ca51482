"""Python's operators, with Python's meaning, on values that may differ by lane."""

import ast
import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np
from numpy import ndarray

from cityloom.assets.font import LoadedFont
from cityloom.assets.model import LoadedModel
from cityloom.assets.programme import ProgrammeSpec, SpaceSpec
from cityloom.base import limits
from cityloom.base.diagnostics import did_you_mean
from cityloom.engine.faults import Fault, require
from cityloom.engine.meter import Meter
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import (
    Cases,
    Column,
    DictValue,
    Flags,
    Named,
    Series,
    Sizes,
    Value,
    Vectors,
    by_case,
    choose,
    greatest,
    least,
    magnitude,
    pick,
    plain,
    spread,
    width,
)
from cityloom.grammar.kinds import NUMERIC, SEQUENCES, Kind
from cityloom.rules import Material

KINDS: dict[type, Kind] = {
    float: Kind.NUMBER,
    bool: Kind.FLAG,
    str: Kind.TEXT,
    type(None): Kind.NONE,
    Material: Kind.MATERIAL,
    LoadedModel: Kind.MODEL,
    LoadedFont: Kind.FONT,
    SpaceSpec: Kind.SPACE,
    ProgrammeSpec: Kind.PROGRAMME,
    Sizes: Kind.SIZE,
    Shapes: Kind.SHAPE,
    Vectors: Kind.VECTOR,
    tuple: Kind.LIST,
    DictValue: Kind.DICT,
    Series: Kind.SERIES,
}
_ARITHMETIC: dict[type[ast.operator], Callable[[Column, Column], Column]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.float_power,  # unlike np.power, it does not vary with the processor's vector unit
}
_DIVISIONS, _SLOW = frozenset({ast.Div, ast.FloorDiv, ast.Mod}), frozenset({ast.FloorDiv, ast.Mod, ast.Pow})
#: The types of numbers and flags, which need no look at their kind.
_NUMERIC = frozenset({float, bool, ndarray})
_ORDER: dict[type[ast.cmpop], Callable[..., Flags]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_TOO_MANY_ITEMS = f"a list may have at most {limits.LIST_LENGTH:,} items, not {{:.0f}}"
_NUMBER_FORMAT = re.compile(r"(.?[<>^])?[+ ]?0?[0-9]{0,2},?(\.[0-9]{1,2})?[dfeg%]?")


def kind_of(value: Value) -> Kind:
    if type(value) is ndarray:
        return Kind.FLAG if value.dtype == bool else Kind.NUMBER
    return KINDS[type(value)]


def number(value: Value) -> Column:
    """A number, or a flag counted as one."""
    if type(value) is float:
        return value
    if type(value) is ndarray:
        return np.asarray(value, np.float64)
    if type(value) is bool:
        return value * 1.0
    raise Fault(f"a number is needed here, not {kind_of(value)}")


def numbers(meter: Meter, value: Value) -> Column:
    """`number`, for a value that may be cases."""
    return by_case(meter, number, value) if type(value) is Cases else number(value)


def whole(value: Value, what: str) -> Column:
    value = number(value)
    if type(value) is not float or not value.is_integer():
        require(
            np.floor(value) == value, f"{what} must be a whole number, not {{:g}}", value, hint="use round() or '//'"
        )
    return value


def finite(result: Column) -> Column:
    if type(result) is not float or not math.isfinite(result):
        require(np.isfinite(result := plain(result)), "the result is not a finite number")
    return result


def new_list(items: Sequence[Value]) -> tuple[Value, ...]:
    """A list, within the limit that keeps nested ones from doubling without end."""
    made = tuple(items)
    _check_length(len(made))
    if width(made, with_tables=True) > limits.LIST_LENGTH * 16:
        raise Fault("this list holds too much, counting the lists inside it")
    return made


def as_list(value: Value) -> tuple[Value, ...]:
    """The items of what `listed` gave, for work that cannot be done case by case."""
    if not isinstance(value, tuple):
        raise Fault("this list must have the same length for every shape")
    return value


def unpacked(meter: Meter, value: Value, count: int) -> tuple[Value, ...]:
    """The items of a value that is assigned to so many names."""
    if type(value) is tuple and len(value) == count:
        return value

    def unpack(items: Value) -> Value:
        length = as_series(meter, items).length
        require(length == count, f"{{:g}} values cannot be unpacked into {count} names", length)
        return listed(meter, items)

    return as_list(by_case(meter, unpack, value))


def _check_length(length: Column) -> None:
    require(length <= limits.LIST_LENGTH, _TOO_MANY_ITEMS, length)


def _check_text_length(length: float) -> None:
    require(length <= limits.TEXT_LENGTH, f"a string may have at most {limits.TEXT_LENGTH:,} characters")


def truth(meter: Meter, value: Value) -> Flags:
    return by_case(meter, is_true, value) if type(value) is Cases else is_true(value)


def is_true(value: Value) -> Flags:
    if type(value) is bool:
        return value
    if type(value) is ndarray:
        return np.asarray(value, np.bool_)
    if type(value) is Series or type(value) is DictValue:
        return length(value) != 0
    return plain(value.real) if type(value) is Shapes else bool(value)


def negate(flag: Flags) -> Flags:
    return flag ^ True


def arithmetic(meter: Meter, op: type[ast.operator], left: Value, right: Value) -> Value:
    if type(left) in _NUMERIC and type(right) in _NUMERIC:
        left, right = number(left), number(right)
        if op in _DIVISIONS:
            require(right != 0, "division by zero")
        if op in _SLOW:
            if op in _DIVISIONS:
                require(magnitude(left) <= magnitude(right) * 2.0**53, "the quotient is too large to be exact")
            meter.step(max(np.size(left), np.size(right)) * 32)
        return finite(_ARITHMETIC[op](left, right))
    if type(left) is Cases or type(right) is Cases:
        return by_case(meter, partial(arithmetic, meter, op), left, right)
    if op is ast.Add and type(left) is str and type(right) is str:
        _check_text_length(len(left) + len(right))
        return left + right
    if op is ast.Add and type(left) is tuple and type(right) is tuple:
        return new_list(left + right)
    if op is ast.Mult:
        for items, times in ((left, right), (right, left)):
            if kind_of(items) in (Kind.TEXT, Kind.LIST) and kind_of(times) in NUMERIC:
                return by_case(meter, _repeat, items, spread(whole(times, "a count")))
    raise Fault(f"this operator does not work on {kind_of(left)} and {kind_of(right)}")


def _repeat(items: str | tuple[Value, ...], times: float) -> Value:
    (_check_text_length if isinstance(items, str) else _check_length)(len(items) * times)
    items *= int(max(0, min(times, limits.LIST_LENGTH + limits.TEXT_LENGTH)))
    return items if isinstance(items, str) else new_list(items)


def compare(meter: Meter, op: type[ast.cmpop], left: Value, right: Value) -> Flags:
    if op in _ORDER:
        if type(left) in _NUMERIC and type(right) in _NUMERIC:
            return _ORDER[op](left, right)
        return by_case(meter, partial(_order, op), left, right)
    if op in (ast.Is, ast.IsNot):
        holds = by_case(meter, lambda a, b: kind_of(a) is kind_of(b) and _equal(meter, a, b), left, right)
    elif op in (ast.In, ast.NotIn):
        holds = by_case(meter, partial(_contains, meter), right, left)
    else:
        holds = by_case(meter, partial(_equal, meter), left, right)
    return negate(holds) if op in (ast.IsNot, ast.NotIn, ast.NotEq) else holds


def _order(op: type[ast.cmpop], left: Value, right: Value) -> Flags:
    kinds = {kind_of(left), kind_of(right)}
    if not (kinds <= NUMERIC or kinds == {Kind.TEXT}):
        raise Fault(f"{kind_of(left)} and {kind_of(right)} cannot be put in order")
    return _ORDER[op](left, right)


def _equal(meter: Meter, left: Value, right: Value) -> Flags:
    meter.step(left.size if type(left) is ndarray else 1)
    if (type(left) in _NUMERIC and type(right) in _NUMERIC) or type(left) is type(right) is str:
        return left == right
    kinds = {kind_of(left), kind_of(right)}
    if isinstance(left, tuple) and isinstance(right, tuple) and kinds <= {Kind.LIST, Kind.VECTOR}:
        pairs = (compare(meter, ast.Eq, *pair) for pair in zip(left, right, strict=True))
        return len(left) == len(right) and reduce(operator.and_, pairs, True)
    if len(kinds) > 1 and not kinds <= NUMERIC:
        return False
    if isinstance(left, tuple):
        raise Fault(f"{kind_of(left)} cannot be compared with another")
    return left == right


def _contains(meter: Meter, items: Value, wanted: Value) -> Flags:
    if type(items) is str and type(wanted) is str:
        return wanted in items
    if type(items) is Series:
        return compare(meter, ast.In, wanted, listed(meter, items))
    items = items.keys if type(items) is DictValue else as_list(listed(meter, items))
    if type(wanted) is str and set(map(type, items)) == {str}:
        meter.step(1, 1 + len(items) // 16)
        return wanted in items
    return reduce(operator.or_, (compare(meter, ast.Eq, item, wanted) for item in items), False)


def length(items: Value) -> Column:
    if type(items) is Series:
        return items.length
    if not isinstance(items, tuple | str) or kind_of(items) in (Kind.SHAPE, Kind.SIZE):
        raise Fault(f"{kind_of(items)} has no length")
    return float(len(items.keys if type(items) is DictValue else items))


def as_series(meter: Meter, items: Value) -> Series:
    if not isinstance(items, tuple) or KINDS[type(items)] not in SEQUENCES:
        raise Fault(f"a list, a range or a shape's children is needed here, not {kind_of(items)}")
    return items if type(items) is Series else Series(float(len(items)), (tuple(items),), partial(pick, meter))


def listed(meter: Meter, items: Value) -> Value:
    """A sequence as a list; as cases of lists where its length differs by lane."""

    def make_all(series: Series, count: float) -> Value:
        made, held = [], 0
        for index in range(int(count)):
            made.append(series.item(float(index)))
            meter.step(np.size(series.length), width(made[-1]))
            held += width(made[-1])
            require(held <= limits.LIST_LENGTH * 4, "too many items to hold at once", hint="loop over them with 'for'")
        return tuple(made)

    def make_list(items: Value) -> Value:
        series = as_series(meter, items)
        if series is not items:
            return tuple(as_list(items))
        _check_length(series.length)
        return by_case(meter, make_all, series, spread(series.length))

    return items if type(items) is tuple else by_case(meter, make_list, items)


def subscript(meter: Meter, items: Value, index: Value) -> Value:
    return by_case(meter, partial(_subscript, meter), items, index)


def _subscript(meter: Meter, items: Value, index: Value) -> Value:
    if type(items) is tuple and type(index) is float and index.is_integer() and -len(items) <= index < len(items):
        return items[int(index)]
    if type(items) is DictValue:
        return by_case(meter, _entry, items, spread(index))
    series = as_series(meter, tuple(items) if type(items) is str else items)
    index = whole(index, "an index")
    if least(index) >= 0 and greatest(index) < least(series.length):
        return series.item(index)
    inside = (index >= -series.length) & (index < series.length)
    require(inside, "index {:g} is past the end of {:g} items", index, series.length)
    return series.item(choose(index < 0, index + series.length, index))


def _entry(table: DictValue, key: Value) -> Value:
    if isinstance(key, tuple) or key not in table.keys:
        hint = did_you_mean(str(key), map(str, table.keys)) if isinstance(key, str) else ""
        raise Fault(f"the dict has no key {kind_of(key) if isinstance(key, tuple) else repr(key)}", hint)
    return table.values[table.keys.index(key)]


def sliced(meter: Meter, items: Value, bounds: Sequence[Value]) -> Value:
    def cut(items: str | tuple[Value, ...], *bounds: float | None) -> Value:
        require(bounds[2] != 0, "a slice's step cannot be zero")
        return items[slice(*(None if bound is None else int(bound) for bound in bounds))]

    def spread_out(items: Value, *bounds: Value) -> Value:
        each = [None if bound is None else spread(whole(bound, "a slice's bound")) for bound in bounds]
        return by_case(meter, cut, items if type(items) is str else listed(meter, items), *each)

    return by_case(meter, spread_out, items, *bounds)


def as_text(meter: Meter, value: Value, form: Value = "") -> Value:
    return by_case(meter, lambda value, form: by_case(meter, _format, spread(value), form), value, form)


def _format(value: Value, form: str) -> str:
    if isinstance(value, tuple | Named):
        raise Fault(f"{kind_of(value)} cannot be written as text")
    if type(value) is float and value.is_integer() and abs(value) <= 2**53:
        value = int(value)
    try:
        if _NUMBER_FORMAT.fullmatch(form):
            return format(value, form)
    except (ValueError, TypeError):
        pass
    raise Fault(f"{value!r} cannot be written in the format {form!r}")
