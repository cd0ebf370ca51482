"""Start shapes in rows and columns, cut into square regions."""

from abc import ABC, abstractmethod

import numpy as np

from cityloom.engine.derive import Starts
from cityloom.engine.values import Lanes
from cityloom.spec import Spec

Region = tuple[int, int]


class Layout(ABC):
    """Cells and shards are both numbered row by row, from the south-west. Only the last row can be short."""

    def __init__(self, spec: Spec, cells: int) -> None:
        (self._columns, rows), self._cells = spec.lattice, cells
        self._side, self._spacing = spec.region_side, spec.spacing
        self._across = -(-self._columns // self._side)
        self.shards = self._across * -(-rows // self._side)
        while not self.size(self.shards - 1):
            self.shards -= 1

    @abstractmethod
    def _starts(self, columns: Lanes, rows: Lanes) -> Starts:
        """The start shapes of some cells."""

    def region(self, shard: int) -> Region:
        return shard % self._across, shard // self._across

    def origin(self, shard: int) -> tuple[float, float, float]:
        """The region's south-west corner, to which its vertices are local."""
        column, row = self.region(shard)
        return column * self._side * self._spacing, 0.0, 0.0 - row * self._side * self._spacing

    def size(self, shard: int) -> int:
        """How many start shapes a shard has."""
        return sum(map(len, self._rows(shard)))

    def starts(self, shard: int) -> Starts:
        return self._numbered(np.array([cell for row in self._rows(shard) for cell in row]))

    def sample(self, count: int) -> Starts:
        """Up to `count` start shapes from all over."""
        stretch = np.arange(min(count, self._cells))
        # One from each equal stretch, at a place in it that the golden ratio keeps from lining up in columns.
        places = (stretch + (stretch + 1) * 0.618034 % 1) * self._cells / len(stretch)
        return self._numbered(np.unique(places.astype(np.intp)))

    def _numbered(self, cells: Lanes) -> Starts:
        return self._starts(cells % self._columns, cells // self._columns)

    def _rows(self, shard: int) -> list[range]:
        """The numbers of a shard's cells."""
        column, row = (self._side * place for place in self.region(shard))
        width = min(self._side, self._columns - column)
        firsts = range(
            row * self._columns + column, min(self._cells, (row + self._side) * self._columns), self._columns
        )
        return [range(first, min(first + width, self._cells)) for first in firsts]
