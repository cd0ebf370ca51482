"""Keyed random numbers, and smooth fields made of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cityloom.engine import keys
from cityloom.geometry.primitives import Floats

#: Noise repeats after so many of its steps.
_PERIOD = 128
_AROUND = np.arange(-1, 2)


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
        places = (points - self.corner) / self.step
        off = places - (nearest := np.rint(places))
        weights = ((0.5 - off) * (0.5 - off) / 2, 0.75 - off * off, (0.5 + off) * (0.5 + off) / 2)
        x, z = np.moveaxis(nearest.astype(np.intp), -1, 0)
        rows, columns = (np.add.outer(_AROUND, one) % size for one, size in zip((z, x), self.table.shape, strict=True))
        along = [sum(self.table[row, columns[k]] * weights[k][..., 0] for k in range(3)) for row in rows]
        return np.asarray(sum(along[k] * weights[k][..., 1] for k in range(3)))
