"""The land as it lies before anything is built: a height at every point of a lattice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from cityloom.engine.ground import CELL
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground import cells

#: In metres, between the lattice's points.
STEP = 8.0
ACROSS = round(CELL / STEP)


def lattice(first: int, past: int) -> Floats:
    """Shape (points, 2), row by row: a square of its points, from a cell's corner."""
    down, across = np.divmod(np.arange((past - first) ** 2), past - first)
    return np.asarray((np.column_stack([across, down]) + first) * STEP)


def interpolated(at: Callable[[Rows, Rows], Floats], points: Floats) -> Floats:
    """`at` gives the heights of lattice points, by their numbers along x and z."""
    whole = np.floor(points / STEP)
    (u, v), (x, z) = (points / STEP - whole).T, whole.astype(np.intp).T
    near, far = (at(x, row) * (1 - u) + at(x + 1, row) * u for row in (z, z + 1))
    return np.asarray(near * (1 - v) + far * v)


class Elevation(Protocol):
    def at(self, points: Floats) -> Floats:
        """The land's y at points that are given as x and z."""


@dataclass
class Relief:
    """That of some cells, and of all within two of them."""

    cells: Rows
    #: Cell by cell, as `points` has them. None stands for level land at 0.
    heights: Floats | None

    @classmethod
    def around(cls, town: Rows) -> Self:
        return cls(cells.grown(town, 2), None)

    @property
    def points(self) -> Floats:
        return np.asarray(cells.places(self.cells)[:, None] * CELL + lattice(0, ACROSS)).reshape(-1, 2)

    def at(self, points: Floats) -> Floats:
        return interpolated(self._at, points)

    def _at(self, x: Rows, z: Rows) -> Floats:
        if self.heights is None:
            return np.zeros(len(x))
        cell = cells.rows_of(cells.keys_at(np.array([x, z], np.float64).T * STEP), self.cells)
        return self.heights[(cell * ACROSS + z % ACROSS) * ACROSS + x % ACROSS]
