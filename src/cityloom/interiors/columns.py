"""Tables of columns, and the few steps that every part of planning takes on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cityloom.engine import keys

#: A column: one entry, or one small array, for each row.
Array = NDArray[Any]


@dataclass
class ColumnTable:
    """Every field is a column."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def take(self, rows: Array) -> Self:
        """`rows` are indices or a mask. np.take is several times faster than indexing on columns of small arrays."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(**{name: column.take(rows, axis=0) for name, column in vars(self).items()})

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])})


@dataclass
class Owned(ColumnTable):
    """Each row belongs to one of another table's, in whose order they come."""

    owner: Array


def derived(key: Array, name: str) -> Array:
    """New keys for one purpose."""
    return keys.mix(key, keys.salted(0, name))


def numbered(key: Array, number: Array | int) -> Array:
    """New keys for the numbered children of these."""
    return derived(key + np.asarray(number).astype(np.uint64), "child")


def draw(key: Array, name: str) -> Array:
    """A number in [0, 1) for each key."""
    return keys.unit(derived(key, name))


def rank(group: Array, score: Array) -> Array:
    """Each row's place in its group, the highest score first. Ties keep their order."""
    order = np.lexsort((-score, group))
    ordered = group[order]
    places = np.empty(len(group), np.intp)
    places[order] = np.arange(len(group)) - np.searchsorted(ordered, ordered)
    return places


def best(eligible: Array, group: Array, score: Array, most: Array | int = 1) -> Array:
    """The eligible rows that have one of their group's `most` highest scores. `most` may be given for each row."""
    rows = np.flatnonzero(eligible)
    return np.asarray(rows[rank(group[rows], score[rows]) < np.broadcast_to(most, len(group))[rows]])
