"""A mosaic averaged into cells, and those into ever coarser levels, from which its voids are filled.

A void starts from the level above it, and is then relaxed towards its neighbours. All of it is worked out in fixed
tiles as they are asked for, so a height is the same whatever else is asked for, and memory holds only a few tiles.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.geometry.primitives import Floats
from cityloom.sources.terrain.mosaic import Mosaic

TILE = 128
#: Each round of relaxing reaches one cell further.
_ROUNDS = 16
#: Samples along a side of the most that is read at once.
_READ = 1024
_KEPT_TILES = 36
_Tiles = Callable[[int, int], Floats]


class Pyramid:
    """A window is its top row, its left column, and its number of rows and of columns."""

    def __init__(self, mosaic: Mosaic, spacing: float) -> None:
        self._mosaic = mosaic
        #: The columns and rows of samples in a cell.
        self.samples = np.clip(np.floor(spacing / mosaic.first.metres + 0.05), 1, _READ).astype(int)
        self.cell_metres = float((self.samples * mosaic.first.metres).max())
        levels = range(max(3, math.ceil(math.log2(limits.TERRAIN_VOID_METRES / self.cell_metres)) + 1))
        # Each level keeps its own tiles, so that the many fine ones do not push out the dear coarse ones.
        keep = lru_cache(maxsize=_KEPT_TILES)
        self._means: list[_Tiles] = [keep(partial(self._mean_tile, level)) for level in levels]
        self._filled: list[_Tiles] = [keep(partial(self._filled_tile, level)) for level in levels]

    def measured(self, *window: int) -> Floats:
        return _window(self._means[0], *window)

    def filled(self, *window: int) -> Floats:
        """NaN remains only far from any sample."""
        return _window(self._filled[0], *window)

    def metres_to_a_sample(self, top: int, left: int) -> Floats:
        """For each cell of the tile there, roughly: the side of the least cell round it that has or touches one."""
        metres = np.where(np.isnan(self.measured(top, left, TILE, TILE)), np.inf, 0.0)
        for level, means in enumerate(self._means):
            if np.isfinite(metres).all():
                break
            side, places = max(TILE >> level, 1), np.arange(TILE) >> level
            is_known = ~np.isnan(_window(means, (top >> level) - 1, (left >> level) - 1, side + 2, side + 2))
            is_near = sliding_window_view(is_known, (3, 3)).max(axis=(2, 3))
            metres[is_near[np.ix_(places, places)] & np.isinf(metres)] = self.cell_metres * 2**level
        return metres

    def _mean_tile(self, level: int, row: int, column: int) -> Floats:
        wide, high = (int(one) << level for one in self.samples)
        if not self._mosaic.touches(row * TILE * high, column * TILE * wide, TILE * high, TILE * wide):
            return np.broadcast_to(np.nan, (TILE, TILE))
        if level:
            return _averaged(
                _window(self._means[level - 1], 2 * row * TILE, 2 * column * TILE, 2 * TILE, 2 * TILE), 2, 2
            )
        tile, step = np.full((TILE, TILE), np.nan), _READ // max(wide, high)
        for top, left in product(range(0, TILE, step), repeat=2):
            part = tile[top : top + step, left : left + step]
            window = (row * TILE + top) * high, (column * TILE + left) * wide, len(part) * high, part.shape[1] * wide
            if self._mosaic.touches(*window):
                part[:] = _averaged(self._mosaic.read(*window), high, wide)
        return tile

    def _filled_tile(self, level: int, row: int, column: int) -> Floats:
        tile = self._means[level](row, column)
        if not np.isnan(tile).any():
            return tile
        top, left, side = row * TILE - _ROUNDS, column * TILE - _ROUNDS, TILE + 2 * _ROUNDS
        heights = _window(self._means[level], top, left, side, side)
        is_void = np.isnan(heights)
        if level + 1 < len(self._filled):
            above = _window(self._filled[level + 1], top // 2 - 1, left // 2 - 1, side // 2 + 2, side // 2 + 2)
            heights[is_void] = _doubled(_doubled(above).T).T[is_void]
        _relax(heights, is_void)
        return heights[_ROUNDS:-_ROUNDS, _ROUNDS:-_ROUNDS].copy()


def _relax(heights: Floats, is_void: NDArray[np.bool_]) -> None:
    """In each round a void takes the mean of its four neighbours. Where those are all NaN, so is it."""
    around = heights[:-2, 1:-1], heights[2:, 1:-1], heights[1:-1, :-2], heights[1:-1, 2:]
    is_unknown = np.isnan(heights)
    for _ in range(0 if is_unknown.all() else _ROUNDS):
        means = _mean(np.stack(around)) if is_unknown.any() else (around[0] + around[1] + around[2] + around[3]) / 4
        np.copyto(heights[1:-1, 1:-1], means, where=is_void[1:-1, 1:-1])


def _window(tiles: _Tiles, top: int, left: int, rows: int, columns: int) -> Floats:
    window = np.empty((rows, columns))
    for row in range(top // TILE, (top + rows - 1) // TILE + 1):
        for column in range(left // TILE, (left + columns - 1) // TILE + 1):
            down, across = row * TILE - top, column * TILE - left
            part = tiles(row, column)[max(-down, 0) : rows - down, max(-across, 0) : columns - across]
            window[max(down, 0) : down + TILE, max(across, 0) : across + TILE] = part
    return window


def _mean(layers: Floats) -> Floats:
    """Of those that are not NaN. Along the first axis numpy adds in order, so every processor gives the same sum."""
    is_known = ~np.isnan(layers)
    return np.asarray(np.where(is_known, layers, 0).sum(axis=0) / is_known.sum(axis=0))


def _averaged(samples: Floats, high: int, wide: int) -> Floats:
    rows, columns = len(samples) // high, samples.shape[1] // wide
    blocks = samples.reshape(rows, high, columns, wide).transpose(1, 3, 0, 2)
    return _mean(np.ascontiguousarray(blocks).reshape(high * wide, rows, columns))


def _doubled(cells: Floats) -> Floats:
    """Two rows for each but the first and the last, interpolated linearly."""
    halves = [0.75 * cells[1:-1] + 0.25 * beside for beside in (cells[:-2], cells[2:])]
    return np.stack(halves, axis=1).reshape(-1, cells.shape[1])
