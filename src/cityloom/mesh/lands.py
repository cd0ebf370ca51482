"""How high the land lies, on a grid of bounded size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.primitives import Floats
from cityloom.mesh.soundings import Sounder

#: In metres. The edge is sounded this far inside, at so many places along each side.
_INSIDE, _EDGE_PLACES = 0.002, 512


@dataclass(frozen=True)
class HeightGrid:
    """Each square keeps a range and not a mean, so that what is drawn from it can say how far it strays."""

    #: [[x_min, z_min], [x_max, z_max]].
    area: Floats
    #: Shape (2, rows, columns), north up: the lowest and the highest land in each square, or NaN.
    ranges: NDArray[np.float32]

    @classmethod
    def of(cls, sounder: Sounder, land: Floats) -> Self:
        """`land` has the heights at `centres` of the sounder's area. Four of them make a square."""
        area, size = sounder.area, (np.array(land.shape[::-1]) + 1) // 2
        low, high = area[0] + _INSIDE, area[1] - _INSIDE
        # Neighbours are met along the edge, where nothing may be missed.
        x, z = np.linspace(low, high, _EDGE_PLACES).T
        sides = [(x, low[1]), (x, high[1]), (low[0], z), (high[0], z)]
        edge = np.concatenate([np.column_stack(np.broadcast_arrays(*side)) for side in sides])
        places = np.concatenate([centres(area, land.shape), edge])
        heights = np.append(land, sounder.heights(edge)[0]).astype(np.float32)
        grid = cls(area, np.full((2, *size[::-1]), np.nan, np.float32))
        np.fmin.at(grid.ranges[0], square := grid.squares(places), heights)
        np.fmax.at(grid.ranges[1], square, heights)
        return grid

    @classmethod
    def join(cls, parts: Sequence[Self], area: Floats, size: NDArray[np.int64]) -> Self:
        """`size` is its columns and rows. A square takes in every square of a part that it overlaps."""
        ranges = np.full((2, *size[::-1]), np.nan, np.float32)
        for part in parts:
            first, last = (part.area - area[0]) / np.ptp(area, axis=0) * size
            own = np.pad(part.ranges, ((0, 0), (0, 1), (0, 1)))  # `reduceat` takes no bound at the very end
            (columns, across), (rows, down) = (
                _overlaps(first[axis], last[axis], part.ranges.shape[2 - axis]) for axis in (0, 1)
            )
            for end, extreme in enumerate((np.fmin, np.fmax)):
                pooled = extreme.reduceat(extreme.reduceat(own[end], down, axis=0)[::2], across, axis=1)[:, ::2]
                extreme(ranges[end, rows, columns], pooled, out=ranges[end, rows, columns])
        return cls(area, ranges)

    def squares(self, places: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The row and the column that is nearest to each x and z."""
        size = np.array(self.ranges.shape[:0:-1])
        column, row = ((places - self.area[0]) / np.ptp(self.area, axis=0) * size).astype(np.intp).clip(0, size - 1).T
        return row, column


def centres(area: Floats, shape: Sequence[int]) -> Floats:
    """The x and z of the middles of so many rows and columns, row by row."""
    row, column = np.indices(shape).reshape(2, -1) + 0.5
    return np.asarray(area[0] + np.column_stack([column / shape[1], row / shape[0]]) * np.ptp(area, axis=0))


def _overlaps(first: float, last: float, count: int) -> tuple[slice, NDArray[np.intp]]:
    """For `count` squares between two places on another grid: the squares there, and the run that touches each."""
    begin = int(first + 1e-6)
    touched = np.arange(begin, max(begin + 1, np.ceil(last - 1e-6)) + 1)
    edges = (touched - first) / (last - first) * count
    firsts = np.floor(edges[:-1] + 1e-6).clip(0, count - 1)
    bounds = np.column_stack([firsts, np.ceil(edges[1:] - 1e-6).clip(firsts + 1, count)]).ravel()
    return slice(begin, begin + len(firsts)), bounds.astype(np.intp)
