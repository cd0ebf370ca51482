"""An overview's real ground: a grid of triangles of bounded size, with a skirt round it.

Shards have no skirts. So the grid's edge is lifted until the true edge is nowhere above it, and its skirt hangs to
below that. Whatever is drawn beside it, at whatever level, the higher of the two closes the gap.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from cityloom.geometry.primitives import Floats, Triangles
from cityloom.geometry.proximity import lengths
from cityloom.mesh.lands import HeightGrid, centres
from cityloom.mesh.masses import Masses, corner, middles

#: The most squares along its longer side.
MOST_STEPS = 64
#: In pixels of the picture: it takes fewer squares if it then strays by no more than this; and its skirt's margin.
_CLOSE, _HEM = 0.75, 2
#: In metres. A mass whose base is this near to the land stands on it.
_STANDS = 1.0
#: The sides of a grid, each with the way that it looks, and whether its skirt's corners run backward along it.
_SIDES = (
    (np.s_[0, :], (0, 0, -1), True),
    (np.s_[-1, :], (0, 0, 1), False),
    (np.s_[:, 0], (-1, 0, 0), False),
    (np.s_[:, -1], (1, 0, 0), True),
)


@dataclass(frozen=True)
class Landform:
    grid: HeightGrid
    #: Those of its grid's vertices, of shape (rows + 1, columns + 1).
    heights: Floats
    positions: Floats
    normals: Floats
    triangles: Triangles
    #: How far, in metres and across its slope, it strays from the land.
    error: float

    @classmethod
    def of(cls, grid: HeightGrid, pixel: float) -> Self:
        middle, shape = _filled(grid.ranges.mean(axis=0, dtype=np.float64)), np.array(grid.ranges.shape[1:])
        for steps in (1, MOST_STEPS // 8, MOST_STEPS // 2, MOST_STEPS):
            smooth = _resampled(middle, np.minimum(shape, -(-shape * steps // shape.max())))
            heights = _lifted(smooth, grid)
            if (error := _strays(heights, grid)) <= _CLOSE * pixel:
                break
        axes = (np.linspace(grid.area[0, axis], grid.area[1, axis], heights.shape[1 - axis]) for axis in (0, 1))
        x, z = np.meshgrid(*axes)
        places = np.dstack([x, heights, z])
        down, across = np.gradient(smooth, z[:, 0], axis=0), np.gradient(smooth, x[0], axis=1)
        upward = np.dstack([-across, np.ones_like(x), -down]).reshape(-1, 3)
        parts = [(places.reshape(-1, 3), upward / lengths(upward)[:, None], _triangles(*np.array(x.shape) - 1))]
        parts += _skirts(places, grid, _HEM * pixel)
        positions, normals, triangles = zip(*parts, strict=True)
        firsts = np.cumsum([0, *map(len, positions)])
        joined = np.concatenate([some + first for some, first in zip(triangles, firsts, strict=False)])
        return cls(grid, heights, np.concatenate(positions), np.concatenate(normals), joined, error)

    def carrying(self, masses: Masses) -> Masses:
        """What stands on the land reaches down to this ground, and at least half of each one's bulk shows above it."""
        masses, area = masses.copy(), self.grid.area
        low, high, middle = masses["low"], masses["high"], middles(masses)
        feet = [np.column_stack(corner(masses, x[:, 0], z[:, 2])) for x in (low, high) for z in (low, high)]
        under = np.array([_planes(self.heights, area, places)[0] for places in (middle, *feet)])
        # Beyond the edge is a neighbour's ground, of which only the slope here gives a hint.
        beyond = np.max([np.maximum(area[0] - places, places - area[1]).max(axis=1) for places in feet], axis=0)
        stands = ~(low[:, 1] > self.grid.ranges[1][self.grid.squares(middle)] + _STANDS)
        foot = under.min(axis=0) - _STANDS - beyond.clip(0, 2 * np.ptp(under, axis=0))
        low[stands, 1] = np.minimum(low[:, 1], foot)[stands]
        high[:, 1] = np.maximum(high[:, 1], under[0] + masses["bulk"] / 2)
        return masses


def _filled(heights: Floats) -> Floats:
    """Where there is no land, the height of the nearest along its row, or else along its column."""
    for _ in range(2):
        places, is_known = np.arange(heights.shape[1]), ~np.isnan(heights)
        before = np.maximum.accumulate(np.where(is_known, places, -len(places)), axis=1)
        after = np.minimum.accumulate(np.where(is_known, places, 2 * len(places))[:, ::-1], axis=1)[:, ::-1]
        nearest = np.where(places - before <= after - places, before, after).clip(0, len(places) - 1)
        heights = np.take_along_axis(heights, nearest, axis=1).T
    return np.nan_to_num(heights)


def _resampled(squares: Floats, steps: np.ndarray) -> Floats:
    """From the heights in the middles of some squares, those at the corners of so many rows and columns."""
    for count in steps:
        place = np.linspace(-0.5, len(squares) - 0.5, count + 1).clip(0, len(squares) - 1)
        first, second = squares[np.floor(place).astype(np.intp)], squares[np.ceil(place).astype(np.intp)]
        squares = (first + (second - first) * (place % 1)[:, None]).T
    return squares


def _along(line: Floats, squares: int) -> tuple[np.ndarray, np.ndarray, Floats]:
    """A side's line in stretches, each within one step and one square: its step, its square, and its lower end."""
    steps = len(line) - 1
    ends = np.union1d(np.arange(steps + 1) * squares, np.arange(squares + 1) * steps)
    heights = np.interp(ends / squares, np.arange(steps + 1), line)
    return ends[:-1] // squares, ends[:-1] // steps, np.minimum(heights[:-1], heights[1:])


def _lifted(smooth: Floats, grid: HeightGrid) -> Floats:
    lift = np.zeros_like(smooth)
    for side, _, _ in _SIDES:
        step, square, line = _along(smooth[side], len(highest := grid.ranges[1][side]))
        for end in (0, 1):
            np.fmax.at(lift[side], step + end, highest[square] - line)
    return smooth + lift


def _skirts(places: Floats, grid: HeightGrid, hem: float) -> Iterator[tuple[Floats, Floats, Triangles]]:
    for side, outward, is_backward in _SIDES:
        top, bottom = places[side], places[side].copy()
        step, square, _ = _along(top[:, 1], len(lowest := grid.ranges[0][side]))
        for end in (0, 1):
            np.fmin.at(bottom[:, 1], step + end, lowest[square].astype(np.float64))
        bottom[:, 1] -= hem
        triangles = _triangles(1, len(top) - 1)[:, :: -1 if is_backward else 1]
        yield np.concatenate([top, bottom]), np.tile(np.array(outward, float), (2 * len(top), 1)), triangles


def _triangles(rows: int, columns: int) -> Triangles:
    """Each square is cut from its south-west corner to its north-east one."""
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    return np.asarray(first + np.array([0, columns + 1, 1, 1, columns + 1, columns + 2])).reshape(-1, 3)


def _planes(heights: Floats, area: Floats, places: Floats) -> tuple[Floats, Floats]:
    """The height of the triangles at some x and z, and their slope there."""
    size = np.array(heights.shape[::-1]) - 1
    place = ((places - area[0]) / np.ptp(area, axis=0) * size).clip(0, size)
    column, row = (square := place.astype(np.intp).clip(max=size - 1)).T
    within = place - square
    is_far = (within.sum(axis=1) > 1).astype(np.intp)
    own = heights[row + is_far, column + is_far]
    rises = np.column_stack([heights[row + is_far, column + 1 - is_far], heights[row + 1 - is_far, column + is_far]])
    rises -= own[:, None]
    height = own + (rises * np.abs(within - is_far[:, None])).sum(axis=1)
    return height, lengths(rises * size / np.ptp(area, axis=0))


def _strays(heights: Floats, grid: HeightGrid) -> float:
    """The most, over all squares, of the way from their lowest and highest land to the triangles in or beside them."""
    shape = grid.ranges.shape[1:]
    height, slope = (found.reshape(shape) for found in _planes(heights, grid.area, centres(grid.area, shape)))
    distance, sides = np.abs(grid.ranges - height) / np.sqrt(1 + slope * slope), np.ptp(grid.area, axis=0) / shape[::-1]
    # The top of a wall is far above the slope that stands for it, but not far to its side.
    around = np.pad(height, 1, "edge")
    for row, column in product((0, 1, 2), repeat=2):
        other = around[row : row + shape[0], column : column + shape[1]]
        rise = grid.ranges - grid.ranges.clip(np.minimum(height, other), np.maximum(height, other))
        distance = np.minimum(distance, np.sqrt(rise * rise + ((sides * (column - 1, row - 1)) ** 2).sum()))
    return float(np.fmax.reduce(distance, None, initial=0))
