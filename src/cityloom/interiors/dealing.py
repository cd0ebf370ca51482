"""Cuts a block's bands into plots, each to be one room or one suite, as its programme asks."""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import expand
from cityloom.interiors.bands import Bands
from cityloom.interiors.briefs import STORE, Briefs
from cityloom.interiors.cells import PlanCells
from cityloom.interiors.columns import Array, ColumnTable, best, draw, numbered

#: A space that a floor can do without takes at most this share of what is left there.
_SPARED = 0.16


@dataclass
class FloorBriefs(ColumnTable):
    """A row for each floor."""

    key: Array
    #: Shape (floors, briefs): the spaces that belong there.
    suits: Array
    #: Shape (floors, 2): the point that its counted spaces should be near.
    heart: Array


@dataclass
class _Slices(ColumnTable):
    """Band by band. Areas are whole square decimetres and widths centimetres, so that sums ignore the batch."""

    floor: Array
    begins_band: Array
    area: Array
    width: Array
    is_lit: Array
    is_on_street: Array
    centre: Array
    key: Array
    #: Whether neither the entrance nor the stairs take a part of it, so that no corridor need pass through.
    is_clear: Array


def cut_plots(
    cells: PlanCells, bands: Bands, is_free: Array, floors: FloorBriefs, briefs: Briefs
) -> tuple[Array, Array]:
    """For each cell: its plot, or -1; and the counted space that it was set aside for, or -1."""
    plot, counted = np.full((2, len(cells)), -1)
    if not len(cell := np.flatnonzero(is_free)):
        return plot, counted
    codes, first, column = np.unique(
        bands.band[cell] * 2**16 + bands.column[cell], return_index=True, return_inverse=True
    )
    some, size = cell[first], cells.rect[cell, 2:] - cells.rect[cell, :2]
    along = (cells.place[cell, 0] != bands.column[cell]) * 1
    place = some - cells.first[np.searchsorted(cells.sheets.floor, cells.floor[some])]
    usable = cells.area * np.where(bands.is_spine, 0.1 if briefs.has_wide_corridors else 0.5, 1)
    columns = _Slices(
        cells.floor[some],
        np.diff(codes, prepend=-2) != 1,
        np.rint(100 * np.bincount(column, usable[cell])).astype(np.int64),
        np.rint(100 * size[first, along[first]]).astype(np.int64),
        np.bincount(column, cells.is_lit[cell]) > 0,
        np.bincount(column, cells.is_on_street[cell]) > 0,
        cells.centres(some),
        numbered(floors.key[cells.floor[some]], place),
        ~np.isin(codes, (bands.band * 2**16 + bands.column)[cells.is_usable & ~is_free]),
    )
    space, turn = np.full((2, len(columns)), -1)
    wanted = [(count >= briefs.fewest[row], row) for row in briefs.plots for count in range(briefs.most[row])]
    for number, (is_spare, row) in enumerate(sorted(wanted, key=lambda one: one[0])):
        taken = _set_aside(columns, space, floors, briefs, row, is_spare)
        space[taken], turn[taken] = row, number
    begins = columns.begins_band | (np.diff(turn, prepend=-1) != 0)
    plot[cell] = (np.cumsum(begins | _cuts(columns, begins, floors, briefs) & (space < 0)) - 1)[column]
    counted[cell] = space[column]
    # A room that needs no window takes only the back of a deep band, and the filler beside it takes the rest.
    width = np.bincount(plot[some], columns.width)[plot[cell]] / 100
    row = counted[cell]
    is_spared = (
        (row >= 0)
        & ~(briefs.daylight | briefs.street)[row]
        & (width * (bands.behind[cell] - 0.6) > briefs.most_area[row])
    )
    taker = _fillers_beside(columns, space < 0)[column]
    spared = is_spared & (taker >= 0)
    plot[cell[spared]], counted[cell[spared]] = plot[some[taker[spared]]], -1
    return plot, counted


def _fillers_beside(columns: _Slices, is_filler: Array) -> Array:
    """For each column, the nearest filler's column in its band, or -1."""
    every, band = np.arange(len(columns)), np.append(np.cumsum(columns.begins_band), -1)
    before = np.maximum.accumulate(np.where(is_filler, every, -1))
    after = np.minimum.accumulate(np.where(is_filler, every, len(every))[::-1])[::-1]
    has_before, has_after = band[before] == band[every], band[after] == band[every]
    return np.where(
        has_before & (~has_after | (every - before <= after - every)), before, np.where(has_after, after, -1)
    )


def _sums(values: Array) -> Array:
    return np.append(0, np.cumsum(values))


def _set_aside(columns: _Slices, space: Array, floors: FloorBriefs, briefs: Briefs, row: int, is_spare: bool) -> Array:
    """The columns that one more of a space takes on each floor."""
    is_free, start = space < 0, np.arange(len(columns))
    begins = columns.begins_band | ~is_free | ~np.roll(is_free, 1)
    firsts = np.append(np.flatnonzero(begins), len(columns))
    first, past = firsts[np.cumsum(begins) - 1], firsts[np.cumsum(begins)]
    areas, widths = _sums(columns.area), _sums(columns.width)
    least, most, width = 100 * briefs.least_area[row], 100 * briefs.most_area[row], 100 * briefs.width[row] + 12
    end = np.maximum(np.searchsorted(areas, areas[:-1] + int(0.7 * least + 0.3 * most)), start + 1)
    end = np.minimum(np.maximum(end, np.searchsorted(widths, widths[:-1] + int(width))), past)
    area, lit, street = (sums[end] - sums[:-1] for sums in (areas, _sums(columns.is_lit), _sums(columns.is_on_street)))

    fits = is_free & floors.suits[columns.floor, row] & (area >= least) & (widths[end] - widths[:-1] >= width)
    fits &= 100 * area >= 90 * briefs.width[row] * (widths[end] - widths[:-1])
    fits &= (lit > 0) | ~briefs.daylight[row]
    fits &= (street > 0) | ~briefs.street[row]
    if is_spare:
        fits &= area <= _SPARED * np.bincount(columns.floor, columns.area * is_free)[columns.floor]
    if briefs.beside[row].any():
        is_named = np.append((briefs.beside[row, space] > 0) & ~is_free, False)
        follows = np.append(~columns.begins_band & columns.is_clear & np.roll(columns.is_clear, 1), False)
        fits &= is_named[start - 1] & follows[start] | is_named[end] & follows[end]
    # What it leaves on either side should be nothing, or enough for a room.
    scraps = sum((left > 0) & (left < 350) for left in (widths[:-1] - widths[first], widths[past] - widths[end]))
    score = -3 * np.maximum(0, area / most - 1) - 2 * scraps + ((start == first) | (end == past))
    score -= 0.1 * abs(columns.centre - floors.heart[columns.floor]).sum(axis=1) + (lit > 0) * ~briefs.daylight[row]
    chosen = best(fits, columns.floor, np.round(score, 4))
    return expand(end[chosen] - chosen, chosen)[1]


def eligible(floor: Array, is_lit: Array, is_on_street: Array, floors: FloorBriefs, briefs: Briefs) -> Array:
    """Shape (plots, briefs): the fillers that may stand there."""
    has_light, has_street = is_lit[:, None] | ~briefs.daylight, is_on_street[:, None] | ~briefs.street
    return np.asarray(floors.suits[floor] & briefs.is_filler & has_light & has_street)


def _cuts(columns: _Slices, begins: Array, floors: FloorBriefs, briefs: Briefs) -> Array:
    """The columns at which plots begin: each run is dealt fillers at random, which are stretched alike to fit."""
    first, run = np.flatnonzero(begins), np.cumsum(begins) - 1
    area, width = np.bincount(run, columns.area), np.bincount(run, columns.width)
    is_lit, is_on_street = (
        2 * np.bincount(run, flag) > np.bincount(run) for flag in (columns.is_lit, columns.is_on_street)
    )
    weights = eligible(columns.floor[first], is_lit, is_on_street, floors, briefs) * briefs.weight
    # A deep band has no use for small rooms.
    weights *= np.where(briefs.street, 1e6, 1) * np.where(
        briefs.width * (area / width)[:, None] > 0.9 * briefs.most_area, 1e-3, 1
    )
    weights[:, STORE] = 1e-9
    owner, turn = expand(np.bincount(run))
    key, totals = numbered(columns.key[first[owner]], turn), np.cumsum(weights, axis=1)[owner]
    row = (totals <= totals[:, -1:] * draw(key, "filler")[:, None]).sum(axis=1)
    least, most = briefs.least_area[row], np.minimum(briefs.most_area[row], 3 * briefs.least_area[row] + 40)
    size = 100 * (least + (most - least) * (0.25 + 0.6 * draw(key, "size")))
    narrowest = np.rint((100 * briefs.width[row] + 20) * (area / width)[owner]).astype(np.int64)
    size = np.maximum(np.rint(size).astype(np.int64), narrowest)
    before, at_least = (_sums(sizes)[:-1] - _sums(sizes)[first[owner]] for sizes in (size, narrowest))
    is_dealt = (before + size // 3 <= area[owner]) & (at_least + narrowest <= area[owner]) | (turn == 0)
    owner, before = owner[is_dealt], before[is_dealt]
    edges = np.rint(before * (area / np.bincount(owner, size[is_dealt]))[owner]).astype(np.int64)
    areas = _sums(columns.area)
    plot = np.searchsorted(areas[first[owner]] + edges, areas[:-1] + columns.area // 2, side="right")
    return np.asarray(np.diff(plot, prepend=-1) != 0)
