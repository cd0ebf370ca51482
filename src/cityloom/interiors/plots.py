"""Plots as corridors leave them: small ones merge, awkward ones split, and each finds the space that suits it."""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import expand
from cityloom.interiors.briefs import STORE, Briefs
from cityloom.interiors.cells import PlanCells
from cityloom.interiors.columns import Array, ColumnTable, best, draw, numbered
from cityloom.interiors.dealing import FloorBriefs, eligible
from cityloom.interiors.lines import owned_by
from cityloom.interiors.outlines import around

#: In square metres. A dark plot that is smaller joins its neighbour.
_LEAST_DARK = 12
#: A plot is split if that leaves so much in each part, and their boxes hold so much less that is not theirs.
_LEAST_PART, _LEAST_GAIN = 14, 10


@dataclass
class FloorPlots(ColumnTable):
    floor: Array
    area: Array
    #: The metres of wall that may have windows.
    light: Array
    is_on_street: Array
    #: The shorter side of the widest rectangle of cells that is known to fit.
    width: Array
    #: The counted space that it is, or -1.
    counted: Array
    key: Array


def describe(cells: PlanCells, plot: Array, counted: Array, floors: FloorBriefs) -> FloorPlots:
    """`plot` is numbered from 0 with no gaps."""
    cell = np.flatnonzero(plot >= 0)
    own, some = plot[cell], cell[np.unique(plot[cell], return_index=True)[1]]
    area, space = np.round(np.bincount(own, cells.area[cell]), 4), np.full(len(some), -1)
    np.maximum.at(space, own, counted[cell])
    low, high = np.full((len(some), 2), np.inf), np.full((len(some), 2), -np.inf)
    np.minimum.at(low, own, cells.clear[cell, :2])
    np.maximum.at(high, own, cells.clear[cell, 2:])
    width = np.minimum((high - low).min(axis=1), 1.3 * area / (high - low).max(axis=1))
    light, street = (np.bincount(own, values[cell]) for values in (cells.light.sum(axis=1), cells.is_on_street))
    place = some - cells.first[np.searchsorted(cells.sheets.floor, cells.floor[some])]
    key = numbered(floors.key[cells.floor[some]], place)
    return FloorPlots(cells.floor[some], area, np.round(light, 4), street > 0, np.round(width, 4), space, key)


def merged(cells: PlanCells, plot: Array, counted: Array, floors: FloorBriefs, briefs: Briefs) -> Array:
    """Plots in one piece each, where those that are too small for any use have joined a neighbour.

    `counted` loses the cells that no longer make up their space.
    """
    plot = cells.pieces(plot)
    for _ in range(5):
        plots = describe(cells, plot, counted, floors)
        is_set_aside = (plots.counted >= 0) & (plots.area >= 0.85 * briefs.least_area[plots.counted])
        counted[~np.append(is_set_aside, False)[plot]] = -1
        may = eligible(plots.floor, plots.light >= 2, plots.is_on_street, floors, briefs)
        may &= (briefs.daylight | briefs.street) & (briefs.least_area <= plots.area[:, None])
        has_use = (may & (0.8 * briefs.width <= plots.width[:, None])).any(axis=1)
        is_small = ~is_set_aside & ~has_use & ((plots.area < _LEAST_DARK) | (plots.light >= 2) | (plots.width < 2))
        small, large = mergers(cells, plot, plots, is_small, 2 * is_small - 3 * is_set_aside)
        if not len(small):
            break
        root = np.unique(components(len(plots), small, large), return_inverse=True)[1]
        plot = np.append(root, -1)[plot]
    return plot


def mergers(cells: PlanCells, plot: Array, plots: FloorPlots, is_small: Array, appeal: Array) -> tuple[Array, Array]:
    """Pairs of a small plot and the neighbour that it joins. One whose appeal is -inf takes none."""
    one, other, _ = cells.pairs()
    small, large = plot[np.append(one, other)], plot[np.append(other, one)]
    is_pair = (small != large) & np.append(is_small, False)[small] & np.append(np.isfinite(appeal), False)[large]
    pairs, contact = np.unique(small[is_pair] * len(plots) + large[is_pair], return_counts=True)
    small, large = np.divmod(pairs, max(1, len(plots)))
    chosen = best(small >= 0, small, np.round(contact - plots.area[large] / 40 + appeal[large], 4))
    small, large = small[chosen], large[chosen]
    # No plot is in two mergers at once, or a row of small ones would become one.
    turn = np.full(len(plots), len(chosen))
    np.minimum.at(turn, np.append(small, large), np.tile(np.arange(len(chosen)), 2))
    is_due = (turn[small] == turn[large]) | (plots.area[small] < _LEAST_DARK / 2)
    return small[is_due], large[is_due]


def squared(cells: PlanCells, plot: Array, counted: Array) -> Array:
    """With each filler that wraps round something split in two, since a room is furnished in one rectangle."""
    cell = np.flatnonzero((plot >= 0) & (counted < 0))
    cell = cell[np.argsort(plot[cell], kind="stable")]
    own, count = plot[cell], plot.max() + 1
    area, spans = np.bincount(own, cells.area[cell], count), around(np.tile(cells.place[cell], 2), own, count)
    slack = _areas(around(cells.clear[cell], own, count)) - area
    # Every line of the lattice that crosses such a plot, paired with each of its cells.
    awkward = np.flatnonzero((area >= 2 * _LEAST_PART) & (slack >= _LEAST_GAIN))
    span, line = expand(
        (spans[awkward, 2:] - spans[awkward, :2]).astype(np.intp).ravel(), spans[awkward, :2].astype(np.intp).ravel()
    )
    tried, axis = awkward[span // 2], span % 2
    cut, member = owned_by(own, tried)
    part = 2 * cut + (cells.place[cell[member], axis[cut]] > line[cut])
    boxes = _areas(around(cells.clear[cell[member]], part, 2 * len(tried))).reshape(-1, 2)
    parts = np.bincount(part, cells.area[cell[member]], 2 * len(tried)).reshape(-1, 2)
    gain = np.round(slack[tried] - (boxes - parts).sum(axis=1), 4)
    chosen = best((parts.min(axis=1) >= _LEAST_PART) & (gain >= _LEAST_GAIN), tried, gain)
    plot = plot.copy()
    plot[cell[member[np.isin(cut, chosen) & (part % 2 == 1)]]] += count
    return plot


def _areas(rects: Array) -> Array:
    return np.asarray((rects[:, 2:] - rects[:, :2]).prod(axis=1))


def liking(plots: FloorPlots, floors: FloorBriefs, briefs: Briefs) -> Array:
    """Shape (plots, briefs): how well each space would suit each plot; -inf where it cannot be there."""
    area = plots.area[:, None]
    fits = eligible(plots.floor, plots.light >= 1.2, plots.is_on_street, floors, briefs) & (area >= briefs.least_area)
    fits &= (plots.width[:, None] >= 0.8 * briefs.width) | briefs.is_suite
    luck = draw(numbered(plots.key[:, None], np.arange(len(briefs))), "space")
    # A race in which each space's odds are about its weight.
    chance = briefs.weight / (briefs.weight + 1 / (luck + 0.01) - 0.99)
    score = 100 * briefs.street + 10 * briefs.daylight + chance / np.maximum(1, area / briefs.most_area) ** 4
    score = np.where(fits, score, -np.inf)
    score[:, STORE] = -1
    (set_aside,) = np.nonzero(plots.counted >= 0)
    score[set_aside, plots.counted[set_aside]] = 1000
    return score
