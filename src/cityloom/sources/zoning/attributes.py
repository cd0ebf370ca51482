"""From what zones say of places to the attributes of the start shapes there."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.values import Unset, Value, cases, from_each

Entries = NDArray[Any] | Sequence[Any]


def as_attributes(columns: Mapping[str, Entries]) -> dict[str, Value]:
    """Where an entry is None the start shape lacks the attribute, so a rule's default holds.

    A column of nothing else is left out, and so the result says nothing of zones that lie elsewhere.
    """
    found = {name: _value(list(entries)) for name, entries in columns.items()}
    return {name: value for name, value in found.items() if value is not Unset}


def from_tables(tables: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
    """The same from a table for each start shape, which need not all have the same attributes."""
    names = dict.fromkeys(name for table in tables for name in table)
    return as_attributes({name: [table.get(name) for table in tables] for name in names})


def _value(entries: list[Any]) -> Value:
    kinds = set(map(type, entries))
    if kinds <= {type(None)}:
        return Unset
    if len(kinds) == 1:
        return from_each(entries)
    # Each string is a case of its own. The numbers share one, as do the flags.
    numbers: dict[object, int] = {}
    codes = [numbers.setdefault(one if isinstance(one, str) else _kind(one), len(numbers)) for one in entries]
    return cases(np.array(codes, np.intp), [_option(case, entries) for case in numbers])


def _kind(entry: object) -> type:
    return Unset if entry is None else bool if isinstance(entry, bool) else float


def _option(case: Any, entries: list[Any]) -> Value:
    if case in (bool, float):
        return np.array([one if not isinstance(one, str) and _kind(one) is case else 0 for one in entries], case)
    return case if isinstance(case, str) else Unset
