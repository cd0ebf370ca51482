"""Lays out blocks: each floor is cut into plots, which corridors then reach and the programme's spaces fill."""

import numpy as np

from cityloom.engine import prices
from cityloom.interiors import plots as plotting
from cityloom.interiors.bands import bands_of
from cityloom.interiors.briefs import STORE, WAY, Briefs
from cityloom.interiors.cells import NONE, PlanCells
from cityloom.interiors.columns import Array, derived
from cityloom.interiors.dealing import FloorBriefs, cut_plots
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.layout import begun, joining_stairs
from cityloom.interiors.lines import Lines
from cityloom.interiors.suites import Orders, carve_into, numbered_among

#: What a corridor pays for a cell at the back of a band, along a blank wall, between two plots and within one; and
#: more for a lit one.
_SPINE, _BLANK, _BORDER, _WITHIN, _LIT = 2.0, 3, 6, 12, 5
#: How much more space a suite's rooms keep for their items when it is carved again.
_CAUTION = 0.3
#: In square metres.
_WORTH_RESCUING = 9


class BlockLayout:
    def __init__(self, drawing: Drawing, seams: Lines) -> None:
        cells, briefs, floors = drawing.cells, drawing.briefs, drawing.floors
        bands = bands_of(cells, _band_depth(briefs))
        layout = begun(drawing, seams, bands.is_spine, np.ones(len(drawing.bodies), bool))
        heart = drawing.shells.entrances.point.copy()
        heart[layout.cores.body[::-1]] = cells.centres(layout.cores.corner[::-1])
        wishes = FloorBriefs(drawing.keys, drawing.suits, heart[floors.body])
        is_free = cells.is_usable & (layout.brief < 0) & np.isfinite(layout.score)[drawing.body]
        counts = int(briefs.most[briefs.plots].sum())
        drawing.meter.charge(prices.SPACE_SET_ASIDE, counts * len(cells), counts)
        plot, counted = cut_plots(cells, bands, is_free, wishes, briefs)
        plot = plotting.merged(cells, plot, counted, wishes, briefs)

        is_border = ((plot[cells.link] != plot[:, None]) & (cells.link != NONE)).any(axis=1)
        cost = np.where(bands.is_spine, _SPINE, np.where(is_border, _BORDER, _WITHIN)) + _LIT * cells.is_lit
        cost[(cells.link == NONE).any(axis=1) & ~cells.is_lit] = _BLANK
        cost += _WITHIN * ((counted >= 0) & ~bands.is_spine)
        corridors, cut_off = joining_stairs(drawing, layout, cost, briefs.programme.corridor)
        # A plot is best entered near its middle. The pieces that corridors cut off are then reached by any way.
        corridors.reach(plot, np.rint(1.5 * _from_middles(cells, plot)) + 6 * cells.is_lit, joins=False)
        plot = plotting.merged(cells, np.where(corridors.is_way, -1, plot), counted, wishes, briefs)
        if not (briefs.is_suite & briefs.daylight).any():
            plot = cells.pieces(plotting.squared(cells, plot, counted))
        corridors.reach(plot, np.zeros(len(cells)), joins=False)
        if briefs.has_wide_corridors:
            corridors.widen(np.where(is_free, cost, np.inf), briefs.programme.corridor)
        plot = plotting.merged(cells, np.where(corridors.is_way, -1, plot), counted, wishes, briefs)
        layout.brief[corridors.is_way & (layout.brief < 0)] = WAY
        layout.gates, layout.plot = corridors.gates.take(corridors.is_passed), plot

        self.layout, self._drawing, self._is_way, self._wishes = layout, drawing, corridors.is_way, wishes
        self._plots = plots = plotting.describe(cells, plot, counted, wishes)
        self._liking, self._waste = plotting.liking(plots, wishes, briefs), np.zeros(len(plots))
        self._fill(np.ones(len(plots), bool), drawing.rules.lane)
        self._rescue_daylight()
        space = self._liking.argmax(axis=1)
        is_served = np.bincount(plot + 1, corridors.is_way[cells.link].any(axis=1), len(plots) + 1)[1:] > 0
        worth = plots.area * np.where(briefs.is_main | (briefs.most > 0), 1, 0.3)[space] * is_served
        waste = np.maximum(self._waste, plots.area - briefs.most_area[space])
        layout.score += drawing.by_body(plots.floor, (worth - waste) * np.sqrt(floors.repeats[plots.floor]))
        layout.score[cut_off] -= 1e5

    def carve_again(self, plots: Array) -> None:
        self._plots.key[plots] = derived(self._plots.key[plots], "again")
        self._fill(np.isin(np.arange(len(self._plots)), plots), self._drawing.rules.lane + _CAUTION)

    def _rescue_daylight(self) -> None:
        """A plot that has windows, but no space that needs them would fit, joins a filler beside it."""
        briefs, plots, layout, space = self._drawing.briefs, self._plots, self.layout, self._liking.argmax(axis=1)
        is_wasted = (plots.light >= 2) & ~briefs.is_main[space] & ~briefs.daylight[space] & (plots.counted < 0)
        is_wasted &= (briefs.is_main & briefs.daylight).any() & (plots.area >= _WORTH_RESCUING)
        is_kept = (plots.counted >= 0) | (plots.light < 2) | (plots.area > briefs.most_area[space]) & ~is_wasted
        small, large = plotting.mergers(
            self._drawing.cells, layout.plot, plots, is_wasted, np.where(is_kept, -np.inf, 9 * is_wasted)
        )
        small, large = (plot[(small < large) | ~np.isin(small, large)] for plot in (small, large))
        taker = np.append(np.arange(len(plots)), -1)
        taker[small] = large
        layout.plot[:] = taker[layout.plot]
        for column in (plots.area, plots.light):
            column[large], column[small] = column[large] + column[small], 0
        plots.width[large] = np.maximum(plots.width[large], plots.width[small])
        self._liking[large], self._waste[small] = plotting.liking(plots.take(large), self._wishes, briefs), 0
        self._fill(np.isin(np.arange(len(plots)), large), self._drawing.rules.lane)

    def _fill(self, is_waiting: Array, lane: float) -> None:
        """Make some plots the space that suits each best, of those that can be carved from it."""
        layout, briefs, plots = self.layout, self._drawing.briefs, self._plots
        was_tried = np.zeros(len(plots), bool)
        while is_waiting.any():
            is_own = np.append(is_waiting, False)[layout.plot]
            space = self._liking.argmax(axis=1)
            layout.brief[is_own], layout.label[is_own] = space[layout.plot[is_own]], -1
            layout.suite[is_own] = np.where(briefs.is_suite[layout.brief], layout.brief, -1)[is_own]
            plot, suite = numbered_among(layout.plot, is_own & (layout.suite >= 0))
            may = briefs.holds[space[plot]] & self._drawing.suits[plots.floor[plot]]
            is_thrifty = self._drawing.bodies.is_thrifty[self._drawing.floors.body[plots.floor[plot]]] | was_tried[plot]
            orders = Orders(plots.key[plot], briefs.fewest * may, briefs.most * may, is_thrifty)
            done = carve_into(layout, self._drawing, suite, self._is_way, orders, lane)
            self._waste[plot] = done.waste
            failed = plot[(done.counts < orders.fewest).any(axis=1) | ~done.counts[:, STORE + 1 :].any(axis=1)]
            # A suite that fails is tried once more with smaller rooms, before the next best space is.
            hopeless = failed[was_tried[failed]]
            self._liking[hopeless, space[hopeless]] = -np.inf
            was_tried[failed] = ~was_tried[failed]
            is_waiting = np.isin(np.arange(len(plots)), failed)


def _band_depth(briefs: Briefs) -> float:
    """Enough for the fillers that need daylight to be about square, with a corridor behind them."""
    weight = briefs.weight * briefs.is_filler * np.where(briefs.daylight, 1, 1e-3) * ~briefs.street + 1e-9
    area = np.average((briefs.least_area + np.minimum(briefs.most_area, 400)) / 2, weights=weight)
    return float(np.clip(np.round(np.sqrt(area) + briefs.programme.corridor / 2, 3), 6.5, 12))


def _from_middles(cells: PlanCells, plot: Array) -> Array:
    """How far each cell is from the middle of its plot."""
    centres, sizes = cells.centres(np.arange(len(cells))), np.maximum(1, np.bincount(plot + 1))
    offsets = [along - (np.bincount(plot + 1, along) / sizes)[plot + 1] for along in centres.T]
    return np.asarray(np.round(abs(offsets[0]) + abs(offsets[1]), 4))
