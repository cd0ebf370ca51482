"""Vectors in the plane, of shape (2, vectors), and rows that come in groups.

Every sum here is taken in a fixed order, so that a result depends neither on the machine nor on the rest of its batch.
"""

from collections.abc import Callable, Iterator

import numpy as np

from cityloom.geometry.indices import Mask, Rows, expand
from cityloom.geometry.primitives import Floats

#: Is told the nanoseconds that the next piece of work will take, and may raise.
Pay = Callable[[int], None]
_PAIRS_AT_ONCE = 1 << 15


def dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(a[0] * b[0] + a[1] * b[1])


def cross(a: Floats, b: Floats) -> Floats:
    return np.asarray(a[0] * b[1] - a[1] * b[0])


def left_of(a: Floats) -> Floats:
    return np.array([-a[1], a[0]])


def norm(a: Floats) -> Floats:
    return np.sqrt(dot(a, a))


def unit(a: Floats) -> Floats:
    return np.asarray(a / np.maximum(norm(a), 1e-300))


def marked(rows: Rows, count: int) -> Mask:
    mask = np.zeros(count, bool)
    mask[rows] = True
    return mask


def greatest(group: Rows, values: Floats, count: int) -> Floats:
    """Minus infinity for an empty group."""
    found = np.full(count, -np.inf)
    np.maximum.at(found, group, values)
    return found


def run_starts(group: Rows) -> Mask:
    starts = np.ones(len(group), bool)
    starts[1:] = group[1:] != group[:-1]
    return starts


def least_rows(group: Rows, values: Floats) -> Rows:
    """The first row that has the least value of its group. The groups are in order, and no value is NaN."""
    if not len(group):
        return group
    starts = run_starts(group)
    least = np.minimum.reduceat(values, starts.nonzero()[0])
    rows = (values == least[starts.cumsum() - 1]).nonzero()[0]
    return np.asarray(rows[run_starts(group[rows])])


def pairs(group: Rows, others: Rows) -> Iterator[tuple[Rows, Rows]]:
    """Each row of `group` with each row of `others`, which is in order, that has the same value.

    They come in batches that fit a cache. All the pairs of one row of `group` are in one batch.
    """
    first = others.searchsorted(group)
    counts = others.searchsorted(group, "right") - first
    ends, begin = counts.cumsum(), 0
    while begin < len(group):
        end = max(int(ends.searchsorted(ends[begin] - counts[begin] + _PAIRS_AT_ONCE, "right")), begin + 1)
        one, other = expand(counts[begin:end], first[begin:end])
        yield one + begin, other
        begin = end


def find(keys: Rows, wanted: Rows) -> Rows:
    """The first row of `keys` that holds each wanted value, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order = keys.argsort(kind="stable")
    rows = order[np.minimum(keys[order].searchsorted(wanted), len(keys) - 1)]
    return np.where(keys[rows] == wanted, rows, -1)


def do_cross(a: Floats, b: Floats, c: Floats, d: Floats, margin: float) -> Mask:
    """Whether the segments from a to b and from c to d each reach more than `margin` past the other's line."""

    def straddles(begin: Floats, end: Floats, p: Floats, q: Floats) -> Mask:
        step = end - begin
        one, other = cross(step, p - begin), cross(step, q - begin)
        return np.asarray((one * other < 0) & (np.minimum(one * one, other * other) > margin**2 * dot(step, step)))

    return straddles(a, b, c, d) & straddles(c, d, a, b)
