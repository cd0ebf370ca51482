"""Sums with no rounding, which are therefore the same in whatever order and groups their terms come."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

#: `np.frexp` gives a fraction of 53 bits, and an exponent of at least this.
_BITS, _LEAST_EXPONENT = 53, -1073
_LOW_BITS = 26


@dataclass
class ExactSum:
    """Every float is a whole number of some tiny unit, and Python's whole numbers have no limit."""

    count: int = 0
    _units: int = 0

    def add(self, terms: NDArray[np.float64]) -> int:
        """Add up to 2**26 finite terms. Returns how many different exponents they had, which is the work done."""
        fractions, exponents = np.frexp(terms)
        wholes, shifts = np.ldexp(fractions, _BITS).astype(np.int64), exponents - _LEAST_EXPONENT
        # Halves are small enough for floats to add them exactly.
        high, low = (np.bincount(shifts, half) for half in (wholes >> _LOW_BITS, wholes & (2**_LOW_BITS - 1)))
        present = np.flatnonzero((high != 0) | (low != 0)).tolist()
        self._units += sum(((int(high[shift]) << _LOW_BITS) + int(low[shift])) << shift for shift in present)
        self.count += len(terms)
        return len(present)

    def parts(self) -> list[float]:
        """The float nearest to the sum, then the one nearest to what that leaves, until nothing is left."""
        left, parts = Fraction(self._units, 2 ** (_BITS - _LEAST_EXPONENT)), []
        while left:
            parts.append(float(left))
            left -= Fraction(parts[-1])
        return parts
