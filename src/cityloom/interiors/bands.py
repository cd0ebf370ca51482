"""Divides a block's floors into bands: one along each lit wall, as deep as rooms should be, and dark ones within.

A band is a row of *columns*, which run in from its wall. Plots are runs of columns, and corridors follow bands' backs.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import best_of_each
from cityloom.interiors.cells import LIT, NONE, PlanCells
from cityloom.interiors.columns import Array

#: In metres. A wing that is thinner than this has rooms on one side only.
_TWO_SIDED = 9.0
#: A band goes so much deeper than it should, if it would otherwise leave a little that is dark.
_STRETCH = 1.4


@dataclass
class Bands:
    """For each cell: its band, or -1; its column's place along that; how far behind it the band goes on; and whether
    it is at the band's back.
    """

    band: Array
    column: Array
    behind: Array
    is_spine: Array


def bands_of(cells: PlanCells, depth: float) -> Bands:
    band, column = np.full((2, len(cells)), -1)
    is_spine, behind = np.zeros(len(cells), bool), np.zeros(len(cells))
    start, side = np.nonzero(cells.light >= LIT)
    run, chain = _runs(cells, start, side), _reaching(cells, start, side, depth)
    length = np.bincount(run, np.where(cells.is_on_street[start], 1.3, 1) * cells.light[start, side], len(start))[run]
    chain *= (length >= 2)[:, None]

    # Where two bands meet, the longer takes the corner; the shorter keeps what still joins its own wall.
    row, place = np.nonzero(chain)
    is_won = np.zeros(chain.shape, bool)
    winners = best_of_each(chain[row, place], np.round(length[row], 3) - 1e-5 * place)
    is_won[row[winners], place[winners]] = True
    is_won = np.logical_and.accumulate(is_won, axis=1)
    row, place = np.nonzero(is_won)
    cell = chain[row, place]
    band[cell], column[cell] = run[row], cells.place[cell, side[row] % 2]
    last, inward, reach = is_won.sum(axis=1)[row] - 1, side[row] ^ 2, cells.reach
    is_spine[cell], behind[cell] = (place == last) & (place > 0), reach[chain[row, last], inward] - reach[cell, inward]

    dark = np.flatnonzero(cells.is_usable & (band < 0))
    own, column[dark] = _dark_bands(cells, dark, depth)
    band[dark] = len(start) + own
    is_spine[dark] = ((band[cells.link[dark]] != band[dark, None]) & (cells.link[dark] != NONE)).any(axis=1)
    return Bands(band, column, behind, is_spine)


def _runs(cells: PlanCells, start: Array, side: Array) -> Array:
    """Numbers alike the lit cells that follow one another along a wall, with any jog of one cell."""
    number = np.full((len(cells), 4), -1)
    number[start, side] = np.arange(len(start))
    along = start + cells.step[start, 1 - side % 2]
    others = (along[:, None] + np.arange(-1, 2) * cells.step[start, side][:, None]).clip(0, len(cells) - 1)
    one, jog = np.nonzero(number[others, side[:, None]] >= 0)
    return components(len(start), one, number[others[one, jog], side[one]])


def _reaching(cells: PlanCells, start: Array, side: Array, depth: float) -> Array:
    """Shape (columns, places): the cells that each lit one would like behind it, and then NONE."""
    reach, inward, chain = cells.reach, side ^ 2, [start]
    farthest = 2 * _STRETCH * depth
    while chain[-1].any():
        is_near = reach[chain[-1], inward] + reach[start, side] < farthest
        chain.append(cells.link[chain[-1], inward] * is_near)
    cell = np.stack(chain, axis=1)
    last = cell[np.arange(len(start)), (cell != NONE).sum(axis=1) - 1]
    thickness = reach[last, inward] + reach[start, side]
    share = np.where((cells.light[last, inward] >= LIT) & (thickness >= _TWO_SIDED), thickness / 2, thickness)
    limit = np.where(share <= _STRETCH * depth, share, depth)
    middle = (reach[cell, inward[:, None]] - reach[cell, side[:, None]]) / 2 + reach[start, side, None]
    return np.asarray(cell * (middle <= limit[:, None] + 1e-4))


def _dark_bands(cells: PlanCells, dark: Array, depth: float) -> tuple[Array, Array]:
    """Each dark area is cut along its longer side into equal bands."""
    label = np.full(len(cells), -1)
    label[dark] = 0
    piece = cells.pieces(label)[dark]
    low, high = np.full((len(dark), 2), np.inf), np.full((len(dark), 2), -np.inf)
    np.minimum.at(low, piece, cells.clear[dark, :2])
    np.maximum.at(high, piece, cells.clear[dark, 2:])
    size, every = (high - low)[piece], np.arange(len(dark))
    along = np.round(size, 4).argmax(axis=1)
    share = ((cells.clear[dark, :2] + cells.clear[dark, 2:]) / 2 - low[piece]) / size
    row = (share * np.ceil(size / (1.2 * depth)) + 1e-6)[every, 1 - along].astype(np.intp)
    return np.unique(piece * 1024 + row, return_inverse=True)[1], cells.place[dark, along]
