"""The part of Python's built-ins that grammars have."""

import ast
import operator
from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from cityloom.engine import operators
from cityloom.engine.faults import require
from cityloom.engine.operators import as_series, listed, numbers, whole
from cityloom.engine.site import BUILTINS, Site, builtin
from cityloom.engine.values import Column, Flags, Make, Series, Value, by_case, magnitude, plain, spread


@builtin
def abs_(site: Site, x: Column) -> Column:
    return magnitude(x)


@builtin
def bool_(site: Site, x: Value) -> Flags:
    return operators.truth(site.meter, x)


@builtin
def float_(site: Site, x: Column) -> Column:
    return x


@builtin
def int_(site: Site, x: Column) -> Column:
    return plain(np.trunc(x))


@builtin
def str_(site: Site, x: Value) -> Value:
    return operators.as_text(site.meter, x)


@builtin
def round_(site: Site, number: Column, ndigits: Column | None) -> Column:
    if ndigits is None:
        return plain(np.rint(number))
    return by_case(site.meter, partial(_round, site), number, spread(whole(ndigits, "ndigits")))


def _round(site: Site, value: Column, digits: float) -> Column:
    require(abs(digits) <= 15, "ndigits must be from -15 to 15, not {:g}", digits)
    if not isinstance(value, np.ndarray):
        return round(value, int(digits))
    scaled = value * 10.0**digits
    rounded = np.round(value, int(digits))
    # Scaling rounds too, so near a tie only Python's exact decimal arithmetic gives Python's answer.
    doubtful = np.flatnonzero(~(abs(abs(scaled - np.rint(scaled)) - 0.5) > abs(scaled) * 1e-15))
    distinct, places = np.unique(value[doubtful], return_inverse=True)
    site.meter.step(1, len(distinct) // 4)
    rounded[doubtful] = np.array([round(one, int(digits)) for one in distinct.tolist()])[places]
    return rounded


def _fold(site: Site, items: Value, fold: Callable[[tuple[Value, ...]], Value]) -> Value:
    def counted(items: tuple[Value, ...]) -> Value:
        site.meter.step(site.frame.size, 2 * len(items))
        return fold(items)

    return by_case(site.meter, counted, listed(site.meter, items))


def _extreme(site: Site, better: np.ufunc, first: Value, others: tuple[Column, ...]) -> Value:
    def best(items: tuple[Value, ...]) -> Column:
        require(len(items) > 0, "an empty list has no least or greatest item")
        return plain(reduce(better, (numbers(site.meter, item) for item in items)))

    if not others:
        return _fold(site, first, best)
    site.meter.step(site.frame.size, 2 + 2 * len(others))
    return plain(reduce(better, others, numbers(site.meter, first)))


@builtin
def min_(site: Site, first: Value, others: tuple[Column, ...]) -> Value:
    return _extreme(site, np.minimum, first, others)


@builtin
def max_(site: Site, first: Value, others: tuple[Column, ...]) -> Value:
    return _extreme(site, np.maximum, first, others)


@builtin
def sum_(site: Site, items: Value, start: Column) -> Value:
    add = partial(operators.arithmetic, site.meter, ast.Add)
    total: Make = partial(reduce, add)
    return by_case(site.meter, total, _fold(site, items, tuple), start)


@builtin
def all_(site: Site, items: Value) -> Value:
    return _fold(site, items, lambda items: reduce(operator.and_, (bool_(site, item) for item in items), True))


@builtin
def any_(site: Site, items: Value) -> Value:
    return _fold(site, items, lambda items: reduce(operator.or_, (bool_(site, item) for item in items), False))


@builtin
def len_(site: Site, items: Value) -> Column:
    return operators.length(items)


@builtin
def list_(site: Site, items: Value) -> Value:
    return listed(site.meter, items)


BUILTINS["tuple"] = list_


@builtin
def range_(site: Site, a: Column, b: Column | None, step: Column) -> Series:
    start, stop, step = (whole(bound, "a range's bound") for bound in ((0.0, a, step) if b is None else (a, b, step)))
    require(step != 0, "a range's step cannot be zero")
    return Series(operators.finite(np.maximum(0.0, np.ceil((stop - start) / step))), (start, step), _counted)


def _counted(index: Column, start: Column, step: Column) -> Column:
    return start + index * step


@builtin
def reversed_(site: Site, items: tuple[Value, ...]) -> Value:
    return Series(items.length, (items,), _from_the_end) if type(items) is Series else tuple(items)[::-1]


def _from_the_end(index: Column, series: Series) -> Value:
    return series.item(series.length - 1 - index)


@builtin
def enumerate_(site: Site, items: Value, start: Column) -> Value:
    counts = Series(operators.length(items), (start, 1.0), _counted)
    return _zipped(site, (counts, items), lazily=type(items) is Series)


@builtin
def zip_(site: Site, items: tuple[Value, ...], strict: Flags) -> Value:
    lengths = [operators.length(sequence) for sequence in items]
    for length in lengths:
        require((length == lengths[0]) | operators.negate(strict), "zip() was given lists of different lengths")
    return _zipped(site, items, lazily=any(type(sequence) is Series for sequence in items)) if items else ()


def _zipped(site: Site, items: tuple[Value, ...], lazily: bool) -> Value:
    sources = [as_series(site.meter, sequence) for sequence in items]
    rows = Series(plain(reduce(np.minimum, (series.length for series in sources))), operators.new_list(sources), _row)
    return rows if lazily else operators.new_list([rows.item(float(index)) for index in range(int(rows.length))])


def _row(index: Column, *sources: Series) -> Value:
    return tuple(series.item(index) for series in sources)
