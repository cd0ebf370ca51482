"""Keyed random numbers, and smooth fields made of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cityloom.engine import keys
from cityloom.geometry.primitives import Floats

#: Noise repeats after so many of its steps.
_PERIOD = 128
_AROUND = np.arange(-1, 2)[:, None]


def draws(seed: int, name: str, count: int) -> Floats:
    """Numbers from 0 to 1."""
    return keys.unit(keys.mix(np.arange(count, dtype=np.uint64), keys.salted(seed, name)))


@dataclass(frozen=True)
class SmoothField:
    """A quadratic spline through a table of values by z and x, which repeats. Its first lies at `corner`."""

    table: Floats
    step: Floats | float
    corner: Floats | float = 0.0

    @classmethod
    def noise(cls, seed: int, name: str, step: float) -> Self:
        """From -1 to 1."""
        return cls(2 * draws(seed, name, _PERIOD**2).reshape(_PERIOD, _PERIOD) - 1, step)

    def at(self, points: Floats) -> Floats:
        """`points` has x and z along its last axis."""
        places = (points.reshape(-1, 2).T - np.reshape(self.corner, (-1, 1))) / np.reshape(self.step, (-1, 1))
        off = places - (nearest := np.rint(places))
        weights = np.array([(0.5 - off) * (0.5 - off) / 2, 0.75 - off * off, (0.5 + off) * (0.5 + off) / 2])
        (down, across), (column, row) = self.table.shape, nearest.astype(np.intp)
        around = self.table.take(((row + _AROUND) % down * across)[:, None] + (column + _AROUND) % across)
        along = around[:, 0] * weights[0, 0] + around[:, 1] * weights[1, 0] + around[:, 2] * weights[2, 0]
        along *= weights[:, 1]
        return np.reshape(along[0] + along[1] + along[2], points.shape[:-1])
