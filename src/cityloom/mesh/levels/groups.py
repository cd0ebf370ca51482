"""Rows grouped by equal keys, and pairs of rows that share a key."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.prices import Price
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import expand
from cityloom.geometry.primitives import Floats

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
        """The groups of two or more among `rows` that agree in all `columns`."""
        key = columns[0].astype(np.int64)
        for column in columns[1:]:
            key *= _MIXER
            key += column
        key = key[rows] * _MIXER
        # Sorting the keys themselves, with their places in the low bits, is many times faster than an argsort.
        places = (1 << len(key).bit_length()) - 1
        order = np.sort(key & ~places | np.arange(len(key))) & places
        key = key[order]
        same = key[1:] == key[:-1]
        continues, is_continued = np.append(False, same)[: len(key)], np.append(same, False)[: len(key)]
        kept = np.flatnonzero(continues | is_continued)
        return cls._starting(rows[order[kept]], np.flatnonzero(~continues[kept]))

    @classmethod
    def _starting(cls, rows: Lanes, starts: Lanes) -> "Groups":
        return cls(rows, starts, np.repeat(np.arange(len(starts)), np.diff(starts, append=len(rows))))

    def only(self, wanted: Mask) -> "Groups":
        counts = np.diff(self.starts, append=len(self.rows))[wanted]
        return self._starting(self.rows[wanted[self.of]], np.cumsum(counts) - counts)

    @property
    def firsts(self) -> Lanes:
        return self.rows[self.starts]

    def reduce(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """Each group's least, greatest or sum of `values`, which has an entry for each entry of `rows`."""
        return np.asarray(operation.reduceat(values, self.starts, axis=-1))


def pairs(few: Lanes, many: Lanes, meter: Meter, price: Price) -> tuple[Lanes, Lanes]:
    """Every (i, j) for which few[i] equals many[j]. `price` is that of comparing the two."""
    order = np.argsort(few, kind="stable")
    per_key = np.bincount(few, minlength=many.max(initial=0) + 1)
    meter.charge(price, int((counts := per_key[many]).sum()))
    j, place = expand(counts, (np.cumsum(per_key) - per_key)[many])
    return order[place], j


def largest(key: Lanes, size: Floats, most: int) -> Lanes:
    """The rows that are among the `most` largest of their key. Of equal ones, the first count."""
    if len(key) <= most:
        return np.arange(len(key))
    order = np.lexsort((-size, key))
    return np.sort(order[np.append(np.ones(most, bool), key[order[most:]] != key[order[:-most]])])
