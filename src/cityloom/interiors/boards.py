"""Suites as bit boards: one 64-bit number holds a set of a suite's cells, row after row."""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import expand
from cityloom.interiors.cells import PlanCells
from cityloom.interiors.columns import Array, ColumnTable
from cityloom.interiors.model import SQUARES

ONE = np.uint64(1)
_EVERY = np.arange(SQUARES, dtype=np.uint64)


@dataclass
class Boards(ColumnTable):
    """Each field has a row for each suite, and broadcasts against the sets that it is used on."""

    stride: Array
    #: The squares that are not in the first column, and those that are not in the last.
    not_first: Array
    not_last: Array

    def upright(self) -> "Boards":
        """For several sets of each suite."""
        return Boards(self.stride[:, None], self.not_first[:, None], self.not_last[:, None])

    def beside(self, squares: Array) -> Array:
        """The squares next to any of these. Some may lie beyond the last row."""
        sideways = (squares & self.not_last) << ONE | (squares & self.not_first) >> ONE
        return np.asarray(sideways | squares << self.stride | squares >> self.stride)

    def stranded(self, squares: Array) -> Array:
        """Those that are in no block of two by two."""
        pairs = squares & (squares & self.not_first) >> ONE
        blocks = pairs & pairs >> self.stride
        blocks |= blocks << ONE
        return np.asarray(squares & ~(blocks | blocks << self.stride))


def size(squares: Array) -> Array:
    return np.bitwise_count(squares)


def lowest(squares: Array) -> Array:
    return np.asarray(squares & (~squares + ONE))


def packed(flags: Array) -> Array:
    """From shape (suites, SQUARES)."""
    return np.packbits(flags, axis=-1, bitorder="little").view("<u8")[..., 0]


def unpacked(squares: Array) -> Array:
    return np.asarray((squares[..., None] >> _EVERY & ONE) > 0)


def boards_of(cells: PlanCells, cell: Array, suite: Array, worth: Array) -> tuple[Boards, Array]:
    """Boards for suites that are numbered from 0, and the cell of each square, or NONE where it is not the suite's.

    A suite that is too large loses the rows and columns at its edges whose cells are worth least.
    """
    count, place = suite.max() + 1, cells.place[cell]
    while True:
        low, high = np.full((count, 2), 2**16), np.zeros((count, 2), np.intp)
        np.minimum.at(low, suite, place)
        np.maximum.at(high, suite, place)
        shape = high - low + 1
        if not (is_large := shape.prod(axis=1) > SQUARES).any():
            break
        at_edge = np.concatenate([place == low[suite], place == high[suite]], axis=1)
        losses = np.stack([np.bincount(suite, worth * edge, count) for edge in at_edge.T], axis=1)
        is_kept = ~is_large[suite] | ~at_edge[np.arange(len(suite)), losses.argmin(axis=1)[suite]]
        cell, suite, place, worth = cell[is_kept], suite[is_kept], place[is_kept], worth[is_kept]
    column, row = (place - low[suite]).T
    squares = np.zeros((count, SQUARES), np.intp)
    squares[suite, row * shape[suite, 0] + column] = cell
    column = np.arange(SQUARES) % shape[:, :1]
    return Boards(shape[:, 0].astype(np.uint64), packed(column > 0), packed(column < shape[:, :1] - 1)), squares


@dataclass
class Rectangles(ColumnTable):
    """In order of suite."""

    suite: Array
    squares: Array
    #: The squares beside it, and the number of its edges.
    ring: Array
    edges: Array
    #: In metres, between its walls.
    short: Array
    long: Array


def rectangles_in(boards: Boards, squares: Array, free: Array, clear: Array, most_area: Array) -> Rectangles:
    """Every rectangle of free squares that is neither too large nor too slender. `clear` is that of all cells."""
    suite, first = np.nonzero(unpacked(free))
    stride = boards.stride.astype(np.intp)
    start, more = expand(stride[suite] - first % stride[suite])
    suite, first, across = suite[start], first[start], more + 1
    row = (ONE << across.astype(np.uint64)) - ONE << first.astype(np.uint64)
    x0, z0, x1, z1 = clear.T.take(squares.ravel(), axis=1)
    found, whole, last = [], row, first + across - 1
    for deep in range(1, SQUARES):
        is_free = np.flatnonzero((whole & ~free[suite] == 0) & (last < SQUARES))
        suite, first, across, last = suite[is_free], first[is_free], across[is_free], last[is_free]
        row, whole = row[is_free], whole[is_free]
        back_left, front_right = suite * SQUARES + first, suite * SQUARES + last
        back_right, front_left = back_left + across - 1, front_right - across + 1
        width = np.minimum(x1[back_right], x1[front_right]) - np.maximum(x0[back_left], x0[front_left])
        depth = np.minimum(z1[front_left], z1[front_right]) - np.maximum(z0[back_left], z0[back_right])
        short, long = np.round(np.minimum(width, depth), 4), np.round(np.maximum(width, depth), 4)
        is_small = short * long <= most_area[suite]
        every = Rectangles(suite, whole, whole, 2 * (across + deep), short, long)
        found.append(every.take(is_small & (long <= 3.4 * short)))
        row = (row << boards.stride[suite]) * is_small
        whole, last = whole | row, np.where(is_small, last + stride[suite], SQUARES)
        if not len(suite):
            break
    rectangles = Rectangles.joined(found)
    rectangles = rectangles.take(np.argsort(rectangles.suite, kind="stable"))
    rectangles.ring = boards.take(rectangles.suite).beside(rectangles.squares) & ~rectangles.squares
    return rectangles
