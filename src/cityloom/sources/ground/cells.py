"""The ground is made in squares of a fixed size, so that it is the same however it is cut into regions.

A set of cells is a sorted array of their keys.
"""

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.engine.ground import CELL
from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Rows
from cityloom.geometry.polygons import Polygons
from cityloom.geometry.primitives import Floats

_ROW = 1 << 20
#: In cells. A gap of up to twice this between parts of a town gets ground too.
_GAP = 3
#: Streets with no building, apart from the rest, are strays unless they have so many junctions.
_FEWEST_JUNCTIONS = 10


def keys_at(points: Floats) -> Rows:
    across, down = np.floor(points / CELL).astype(np.int64).T
    return np.asarray(down * _ROW + across)


def places(keys: Rows) -> Rows:
    """Shape (cells, 2): how many cells along x and z each begins."""
    down, across = np.divmod(keys + _ROW // 2, _ROW)
    return np.column_stack([across - _ROW // 2, down])


def squares(keys: Rows, margin: float = 0) -> Polygons:
    corners = places(keys) * CELL
    return np.asarray(shapely.box(*(corners - margin).T, *(corners + CELL + margin).T))


def rows_of(keys: Rows, cells: Rows) -> Rows:
    """Each key's place among the cells, or -1."""
    rows = np.searchsorted(cells, keys).clip(max=len(cells) - 1)
    return np.where(cells[rows] == keys, rows, -1)


def hold(cells: Rows, points: Floats) -> NDArray[np.bool_]:
    return rows_of(keys_at(points), cells) >= 0


def grown(cells: Rows, steps: int = 1) -> Rows:
    for stride in (1, _ROW):
        cells = np.unique(cells[:, None] + stride * np.arange(-steps, steps + 1))
    return cells


def shrunk(cells: Rows, steps: int = 1) -> Rows:
    return np.setdiff1d(cells, grown(np.setdiff1d(grown(cells), cells), steps))


def between(low: Floats, high: Floats) -> Rows:
    """Those that a rectangle touches."""
    across, down = (np.arange(first, last + 1) for first, last in np.floor([low / CELL, high / CELL]).astype(int).T)
    return np.asarray(down[:, None] * _ROW + across).ravel()


def settled(buildings: Floats, junctions: Floats) -> Rows:
    """The cells in and round the places that have buildings or streets."""
    built, joined = keys_at(buildings), keys_at(junctions)
    around = grown(np.unique(np.r_[built, joined]), _GAP)
    one, other = np.tile(np.arange(len(around)), 2), rows_of(np.r_[around + 1, around + _ROW], around)
    place = components(len(around), one[other >= 0], other[other >= 0])
    has_buildings, streets = (np.bincount(place[rows_of(keys, around)], None, len(around)) for keys in (built, joined))
    is_town = (has_buildings > 0) | (
        streets >= (_FEWEST_JUNCTIONS if len(built) else min(_FEWEST_JUNCTIONS, streets.max()))
    )
    return shrunk(around[is_town[place]], _GAP - 1)
