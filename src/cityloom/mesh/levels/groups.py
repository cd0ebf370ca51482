"""Rows grouped by equal keys, and pairs of rows that share a key."""

from dataclasses import dataclass

import numpy as np

from cityloom.engine.primitives import Floats
from cityloom.engine.values import Lanes

#: Spreads a row's columns over 64 bits, where two that differ all but never meet.
_MIXER = np.int64(0x2545F4914F6CDD1D)


@dataclass
class Groups:
    """`rows` lists each group's rows together, from `starts`. `of` is the group of each entry of `rows`."""

    rows: Lanes
    starts: Lanes
    of: Lanes

    @classmethod
    def by(cls, rows: Lanes, *columns: Lanes) -> "Groups":
        """The groups of two or more among `rows`, for each of which `columns` have an entry."""
        key = columns[0].astype(np.int64)
        for column in columns[1:]:
            key = (key ^ key >> 29) * _MIXER + column
        # Sorting the keys themselves, with their places in the low bits, is many times faster than an argsort.
        places = (1 << len(key).bit_length()) - 1
        order = np.sort(key * _MIXER & ~places | np.arange(len(key))) & places
        same = key[order[1:]] == key[order[:-1]]
        continues, is_continued = np.append(False, same)[: len(key)], np.append(same, False)[: len(key)]
        kept = continues | is_continued
        return cls(rows[order[kept]], np.flatnonzero(~continues[kept]), np.cumsum(~continues[kept]) - 1)

    @property
    def firsts(self) -> Lanes:
        return self.rows[self.starts]

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """Each group's least, greatest or sum of `values`, which has an entry for each entry of `rows`."""
        return np.asarray(operation.reduceat(values, self.starts, axis=-1))


def pairs(few: Lanes, many: Lanes) -> tuple[Lanes, Lanes]:
    """Every (i, j) for which few[i] equals many[j]."""
    order = np.argsort(few, kind="stable")
    per_key = np.bincount(few, minlength=many.max(initial=0) + 1)
    counts, firsts = per_key[many], (np.cumsum(per_key) - per_key)[many]
    j = np.repeat(np.arange(len(many)), counts)
    return order[np.arange(len(j)) + np.repeat(firsts - np.cumsum(counts) + counts, counts)], j


def largest(key: Lanes, size: Floats, most: int, least_share: float = 0) -> Lanes:
    """The rows that are among the `most` largest of their key, and at least a share of its largest."""
    order = np.lexsort((-size, key))
    first = np.searchsorted(key[order], key[order])
    return order[(np.arange(len(order)) - first < most) & (size[order] >= least_share * size[order[first]])]
