"""Quick ways to make and apply arrays of indices."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Entry = TypeVar("_Entry", bound=np.generic)
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


def gather(table: NDArray[_Entry], places: NDArray[np.integer[Any]]) -> NDArray[_Entry]:
    """`table[..., places]`, for places from 0 that lie within it. np.take is twice as fast when it need not check."""
    return table.take(places, axis=-1, mode="clip")


def as_slice(places: Rows) -> Rows | slice:
    """A slice in place of consecutive indices, which takes them with no copy."""
    is_run = len(places) and places[-1] - places[0] == len(places) - 1 and (places[1:] > places[:-1]).all()
    return slice(places[0], places[-1] + 1) if is_run else places


def stable_order(keys: NDArray[np.integer[Any]]) -> Rows:
    """A stable argsort of keys from 0. numpy sorts those of 16 bits by radix, several times faster."""
    return np.argsort(keys.astype(np.uint16) if keys.max(initial=0) < 2**16 else keys, kind="stable")


def occurring(codes: NDArray[np.integer[Any]], count: int) -> tuple[Rows, Rows]:
    """The codes that occur, of so many that could, and each one's place among those."""
    if count > 4 * len(codes):
        return np.unique(codes.astype(np.intp), return_inverse=True)
    occurs = np.bincount(codes, minlength=count) > 0
    return np.flatnonzero(occurs), gather(np.cumsum(occurs) - 1, codes)


def best_of_each(group: Rows, score: NDArray[np.float64]) -> Rows:
    """For each group that occurs, in order, the first of its rows with the highest score."""
    order = np.lexsort((-score, group))
    return np.asarray(order[np.diff(group[order], prepend=-1) != 0])


def expand(counts: Rows, firsts: Rows | int = 0) -> tuple[Rows, Rows]:
    """(i, firsts[i] + j) for every j below counts[i]."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + gather(firsts + counts - counts.cumsum(), owners)
