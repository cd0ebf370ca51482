"""The language's values over a batch, and the two moves that batching needs: `take` lanes, and `merge` them again.

A number is a float or a float64 column, and a flag a bool or a bool column. Strings, materials and None are the
same in every lane. Lists are tuples, and shapes and the like are named tuples, of values. Where lanes differ in
anything else, they are `Cases`.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple, TypeAlias, TypeVar, cast, final, get_args, overload

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from cityloom.assets.font import LoadedFont
from cityloom.assets.material import Material, Texture
from cityloom.assets.model import LoadedModel
from cityloom.assets.programme import ProgrammeSpec, SpaceSpec
from cityloom.base import limits
from cityloom.engine import prices
from cityloom.engine.faults import Fault, LimitFault
from cityloom.engine.meter import Meter

#: A number, for all lanes or for each.
Column: TypeAlias = float | NDArray[np.number]
#: The same for a flag, which has `&`, `|` and `^`; and for a whole number, which can index a table.
Flags: TypeAlias = bool | NDArray[np.bool_]
Wholes: TypeAlias = int | NDArray[np.integer]
Lanes: TypeAlias = NDArray[np.intp]
#: What is declared once, and is known by its name.
Named: TypeAlias = Material | LoadedModel | LoadedFont | SpaceSpec | ProgrammeSpec
Asset: TypeAlias = Named | Texture
#: Any value of the language, or a part of one. It must be narrowed before use, by its type or by `operators.number`.
Value: TypeAlias = "Column | Flags | str | Asset | tuple[Value, ...] | Cases | type[Unset] | Make | None"
#: Makes an item of a `Series`.
Make: TypeAlias = Callable[..., Value]
_Value = TypeVar("_Value", bound=Value)
_Column = TypeVar("_Column", bound=Column | Flags)
#: `abs`, whose own signature cannot take a union.
magnitude: Callable[[Column], Column] = abs  # type: ignore[assignment]


class Unset:
    """Stands, as the class itself, in lanes where a variable or an attribute has no value."""


#: The types that are the same in every lane, `Unset`'s among them.
UNIFORM = frozenset({float, int, bool, str, type(None), type, *get_args(Asset)})
#: Types that hold no other values. Looking them up here saves a call for each part of a shape.
_SINGLE = UNIFORM | {ndarray}
_OF_NUMPY = ndarray, np.generic
_FAMILIES = {"f": float, "b": bool}


@final
@dataclass(frozen=True, eq=False, slots=True)
class Cases:
    """Lane i holds lane i of `options[codes[i]]`. An option means nothing in the other lanes."""

    codes: Lanes
    options: tuple[Value, ...]


class Series(NamedTuple):
    """A sequence whose length may differ by lane. Its items are made only when asked for: `make(index, *sources)`."""

    length: Column
    sources: tuple[Value, ...]
    make: Make

    def item(self, index: Column) -> Value:
        return self.make(index, *self.sources)


class DictValue(NamedTuple):
    """A dict."""

    keys: tuple[Value, ...]
    values: tuple[Value, ...]
    #: Its whole width if it is the same in every lane, and else 0. Such a table is passed on without a look inside.
    table_width: int = 0

    @classmethod
    def of(cls, keys: tuple[Value, ...], values: tuple[Value, ...]) -> "DictValue":
        return cls(keys, values, 0 if columns(values) else width((keys, values), with_tables=True))


class Vectors(NamedTuple):
    """A `rules.Vector` for each lane."""

    x: Column
    y: Column
    z: Column


class Sizes(NamedTuple):
    """A `rules.Size` for each lane."""

    weight: Column
    fraction: Column


def plain(result: _Column) -> _Column:
    """What numpy returned, with its scalars turned into Python's."""
    if isinstance(result, _OF_NUMPY) and not result.ndim:
        return result.item()  # type: ignore[return-value]
    return result


def total(columns: Iterable[Column]) -> Column:
    """Added in order. From Python 3.12 `sum` rounds floats more finely than arrays, so a batch would tell."""
    return reduce(operator.add, columns, 0.0)


def every(flag: Column | Flags) -> bool:
    """np.all, at a fraction of its fixed cost."""
    return bool(np.count_nonzero(flag) == flag.size if type(flag) is ndarray else flag)


def least(column: Column) -> float:
    """np.min, at a fraction of its fixed cost. It is NaN if any entry is, and infinite if there is none."""
    if type(column) is not ndarray:
        return column  # type: ignore[return-value]
    return column.item(column.argmin()) if column.size else np.inf  # type: ignore[return-value]


def greatest(column: Column) -> float:
    """The same for np.max."""
    if type(column) is not ndarray:
        return column  # type: ignore[return-value]
    return column.item(column.argmax()) if column.size else -np.inf  # type: ignore[return-value]


def alike(flag: Flags) -> Flags:
    """One flag in place of a column whose lanes all agree, which spares the work that follows."""
    if type(flag) is not ndarray or 0 < (count := np.count_nonzero(flag)) < flag.size:
        return flag
    return bool(count)


def is_set(value: Value) -> Flags:
    """In which lanes a variable or an attribute has a value."""
    if type(value) is Cases:
        for code, option in enumerate(value.options):
            if option is Unset:
                return np.not_equal(value.codes, code)
    return value is not Unset


@overload
def choose(condition: Flags, then: Flags, otherwise: Flags) -> Flags: ...
@overload
def choose(condition: Flags, then: Column, otherwise: Column) -> Column: ...
def choose(condition: Flags, then: Column | Flags, otherwise: Column | Flags) -> Column | Flags:
    """np.where that keeps a value the same in every lane where it can."""
    if type(condition) is not ndarray:
        return then if condition else otherwise
    return np.where(condition, then, otherwise)


def take(value: _Value, lanes: Lanes | slice) -> _Value:
    """A value in some of its lanes, which may repeat. It keeps its type, except that cases may leave one option."""
    taken: Value = value
    if type(taken) is ndarray:
        taken = taken[lanes]
    elif isinstance(taken, tuple) and not (type(taken) is DictValue and taken.table_width):
        parts = list(taken)
        for place, part in enumerate(taken):
            if type(part) not in UNIFORM:
                parts[place] = part[lanes] if type(part) is ndarray else take(part, lanes)
        taken = tuple.__new__(type(taken), parts)
    elif type(taken) is Cases:
        taken = cases(taken.codes[lanes], taken.options, lanes)
    return taken  # type: ignore[return-value]


def copied(meter: Meter, value: _Value, lanes: Lanes) -> _Value:
    """`take`, paid for: for a value whose width no step has counted."""
    if type(value) in UNIFORM:
        return value
    part = take(value, lanes)
    meter.charge(prices.PART_COPIED, width(part))
    meter.charge(prices.ENTRY_COPIED, columns(part) * len(lanes))
    return part


def cases(codes: Lanes, options: Sequence[Value], lanes: Lanes | slice = slice(None)) -> Value:
    """Cases without the options that no lane holds, or the one option if there is no other."""
    if 16 * len(codes) < len(options):
        present, codes = np.unique(codes, return_inverse=True)
    else:
        counts = np.bincount(codes)
        (present,) = counts.nonzero()
        if 1 < len(present) < len(counts):
            counts[present] = np.arange(len(present))
            codes = counts[codes]
    if len(present) == 1:
        return take(options[int(present[0])], lanes)
    kept = tuple(options if len(present) == len(options) else map(options.__getitem__, present.tolist()))
    return Cases(codes, kept if UNIFORM.issuperset(map(type, kept)) else take(kept, lanes))


def spread(column: Value) -> Value:
    """A column as one case for each distinct entry, for work that can only be done on one value at a time."""
    if type(column) is not ndarray:
        return column
    distinct, codes = np.unique(column, return_inverse=True)
    return cases(codes, distinct.tolist())


def groups(codes: NDArray[np.integer]) -> Iterator[tuple[int, Lanes]]:
    """Each code that occurs, with its lanes in order."""
    if 64 * len(codes) < greatest(codes):
        found, counts = np.unique(codes, return_counts=True)
    else:
        counts = np.bincount(codes)
        (found,) = counts.nonzero()
        counts = counts[found]
    present = found.tolist()
    if len(present) <= 8:
        return ((code, (codes == code).nonzero()[0]) for code in present)
    return zip(present, stretches(np.argsort(codes, kind="stable"), counts.tolist()), strict=True)


def stretches(lanes: Lanes, sizes: Iterable[int]) -> list[Lanes]:
    """np.split by sizes, at a fraction of its fixed cost."""
    return [lanes[first:past] for first, past in pairwise(accumulate(sizes, initial=0))]


@overload
def by_case(meter: Meter, function: Callable[..., Flags], *values: Value) -> Flags: ...
@overload
def by_case(meter: Meter, function: Callable[..., Column], *values: Value) -> Column: ...
@overload
def by_case(meter: Meter, function: Callable[..., Value], *values: Value) -> Value: ...
def by_case(meter: Meter, function: Callable[..., Value], *values: Value) -> Value:
    """Call a function that knows nothing of cases, once for each combination that occurs."""
    for divider in values:
        if type(divider) is Cases:
            break
    else:
        return function(*values)
    weight = 6 + sum([width(value) for value in values if type(value) is not Cases]) // 4
    if columns(values) == 1:
        return _by_option(meter, function, values, divider, weight)
    parts = []
    for _, lanes in groups(divider.codes):
        meter.step(len(lanes), weight)
        try:
            parts.append((lanes, by_case(meter, function, *copied(meter, values, lanes))))
        except Fault as fault:
            if fault.place is None:
                fault.lane = int(lanes[fault.lane])
            raise
    return merge(meter, len(divider.codes), parts)


def _by_option(
    meter: Meter, function: Callable[..., Value], values: Sequence[Value], divider: Cases, weight: int
) -> Value:
    """Where only the divider's codes differ by lane, as in `use == "office"`, no lanes need to be taken."""
    codes, results = divider.codes, {}
    counts = np.bincount(codes)
    for code in counts.nonzero()[0].tolist():
        meter.step(counts.item(code), weight)
        try:
            results[code] = function(*[divider.options[code] if value is divider else value for value in values])
        except Fault as fault:
            if fault.place is None:
                fault.lane = int((codes == code).argmax())
            raise
    if set(map(type, results.values())) not in ({bool}, {float}):
        return merge(meter, len(codes), [(lanes, results[code]) for code, lanes in groups(codes)])
    first, *others = results.values()
    if others.count(first) == len(others):
        return first
    meter.charge(prices.ENTRY_MERGED, len(codes))
    return np.array(list(map(results.get, range(len(counts)), repeat(first))))[codes]


def merge(meter: Meter, size: int, parts: Sequence[tuple[Lanes, Value]]) -> Value:
    """One value of `size` lanes, from values for ascending, disjoint sets of them."""
    if len(parts) == 1 and len(parts[0][0]) == size:
        return parts[0][1]
    families: dict[object, list[tuple[Lanes, Value]]] = {}
    for lanes, value in parts:
        if type(value) is Cases:
            for code, inner in groups(value.codes):
                option = copied(meter, value.options[code], inner)
                families.setdefault(_family(option), []).append((lanes[inner], option))
        else:
            families.setdefault(_family(value), []).append((lanes, value))
    options, held = [], 0
    for family in families.values():
        options.append(_merge_family(meter, size, family))
        if len(families) > 1 and (held := held + columns(options[-1]) * size) > limits.VALUES:
            raise LimitFault("values in variables at once", limits.VALUES)
    if len(options) == 1:
        return options[0]
    codes = np.zeros(size, np.intp)
    for code, family in enumerate(families.values()):
        for lanes, _ in family:
            codes[lanes] = code
    return Cases(codes, tuple(options))


def _family(value: Value) -> object:
    """Values of one family can share a column, or a tuple of columns."""
    kind = type(value)
    if type(value) is ndarray:
        return _FAMILIES.get(value.dtype.kind, int)
    if kind is float or kind is bool or kind is int:
        return kind
    if kind is Series:
        return id(value)  # what its sources mean depends on how it was made, so it never shares
    if type(value) is DictValue:
        return kind, value.keys
    return (kind, len(value)) if isinstance(value, tuple) else (kind, value)


def _merge_family(meter: Meter, size: int, parts: list[tuple[Lanes, Value]]) -> Value:
    first = parts[0][1]
    if type(first) is DictValue:
        if first.table_width and all(value is first for _, value in parts):
            return first
        meter.charge(prices.PART_MERGED, 2 * len(first.keys))
        values = _merge_family(meter, size, [(lanes, cast(DictValue, one).values) for lanes, one in parts])
        return DictValue(first.keys, cast(tuple[Value, ...], values))
    if isinstance(first, tuple):
        meter.charge(prices.PART_MERGED, len(first) * (2 + len(parts)))
        places, rows = zip(*parts, strict=True)
        fields = []
        for field in zip(*rows, strict=True):
            is_shared = type(field[0]) in UNIFORM and all(map(operator.is_, field, repeat(field[0])))
            fields.append(field[0] if is_shared else merge(meter, size, list(zip(places, field, strict=True))))
        return tuple.__new__(type(first), fields)
    for _, value in parts:
        if type(value) is ndarray or (value is not first and value != first):
            break
    else:
        return first
    meter.charge(prices.ENTRY_MERGED, size)
    column = np.zeros(size, first.dtype if type(first) is ndarray else type(first))
    for lanes, value in parts:
        column[lanes] = value
    return column


def pick(meter: Meter, index: Column, options: Sequence[Value]) -> Value:
    """In each lane, the option at that lane's index."""
    if type(index) is not ndarray:
        return options[int(index)]
    codes = index.astype(np.intp, copy=False)
    meter.charge(prices.PART_COPIED, len(options) // 4)
    kinds = set(map(type, options))
    if kinds in ({float}, {bool}):
        return np.array(options)[codes]
    if not any(issubclass(kind, (tuple, ndarray, Cases, float, bool)) for kind in kinds):
        return cases(codes, options)
    return merge(meter, len(codes), [(lanes, copied(meter, options[code], lanes)) for code, lanes in groups(codes)])


def from_each(items: Sequence[Value]) -> Value:
    """A value from one plain item for each lane: all numbers, all flags or all strings."""
    if not isinstance(items[0], str):
        return np.array(items, bool if isinstance(items[0], bool) else np.float64)
    numbers: dict[Value, int] = {}
    codes = np.array([numbers.setdefault(item, len(numbers)) for item in items], np.intp)
    return cases(codes, list(numbers))


def width(value: Value, with_tables: bool = False) -> int:
    """How many columns a value is made of, at most: what it costs to keep or to take. A table costs its keys."""
    if type(value) is Cases:
        value = value.options
    elif type(value) is DictValue:
        if value.table_width:
            return value.table_width if with_tables else 1 + len(value.keys)
        value = value[:2]
    elif not isinstance(value, tuple):
        return 1
    total = 1 + len(value)
    for part in value:
        if type(part) not in _SINGLE:
            total += width(part, with_tables) - 1
    return total


def columns(value: Value) -> int:
    """How many entries a value really holds for each lane."""
    if not isinstance(value, tuple):
        return 1 + columns(value.options) if type(value) is Cases else int(type(value) is ndarray)
    if type(value) is DictValue and value.table_width:
        return 0
    total = 0
    for part in value:
        if type(part) not in UNIFORM:
            total += 1 if type(part) is ndarray else columns(part)
    return total
