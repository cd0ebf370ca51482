"""An array that rows are added to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.values import Lanes


class GrowingArray:
    def __init__(self, first_rows: NDArray[Any]) -> None:
        self._room, self._count = first_rows, len(first_rows)

    def __len__(self) -> int:
        return self._count

    @property
    def rows(self) -> NDArray[Any]:
        return self._room[: self._count]

    def add(self, rows: NDArray[Any]) -> Lanes:
        """Returns their numbers."""
        first, end = self._count, self._count + len(rows)
        if end > len(self._room):
            old, self._room = self.rows, np.empty((2 * end, *self._room.shape[1:]), self._room.dtype)
            self._room[:first] = old
        self._room[first:end], self._count = rows, end
        return np.arange(first, end)
