"""Gives every cell of every floor to a room: of one home if the programme is a house's, and else along corridors."""

from dataclasses import dataclass

import numpy as np
import shapely

from cityloom.engine.meter import Meter
from cityloom.interiors import plots as plotting
from cityloom.interiors.bands import Bands, bands_of
from cityloom.interiors.boards import SQUARES
from cityloom.interiors.briefs import LIFT, LOBBY, STAIRS, STORE, WAY, Briefs
from cityloom.interiors.cells import NONE, Cells
from cityloom.interiors.columns import Array, draw, numbered
from cityloom.interiors.cores import FOOT, HEAD, WELL, CoreCells, Cores, place_cores
from cityloom.interiors.corridors import Corridors, Gates, gates_in
from cityloom.interiors.lines import Lines, into, out_of
from cityloom.interiors.model import PIER, U_STAIRS, Bodies, Standards
from cityloom.interiors.shells import Shells
from cityloom.interiors.suites import Orders, carved

#: In square metres of ground floor.
_SMALL_HOUSE = 58


@dataclass
class Layout:
    """Linked cells that agree in `brief`, `plot` and `label` are one room."""

    #: For each cell: its row in the briefs, or -1; its plot, or -1 for a common way; and that plot's row.
    brief: Array
    plot: Array
    suite: Array
    label: Array
    cores: Cores
    core_cells: CoreCells
    gates: Gates
    #: For each body: the cell behind its entrance; and how good its layout is, or -inf if it is no use.
    entry: Array
    score: Array
    #: How far it got: 1 with a way in, and 2 with stairs as well.
    progress: Array


class Draughtsman:
    """Lays out one batch of bodies."""

    def __init__(
        self, bodies: Bodies, shells: Shells, cells: Cells, briefs: Briefs, rules: Standards, meter: Meter
    ) -> None:
        self._bodies, self._shells, self._cells, self._briefs = bodies, shells, cells, briefs
        self._standards, self._meter = rules, meter
        floors = shells.floors
        self._body = floors.body[cells.floor]
        self._keys = numbered(bodies.key[floors.body], floors.level)
        self._suits = briefs.suits(floors.level, bodies.storeys[floors.body]) & (
            bodies.shop[floors.body, None] | ~briefs.street
        )

    def lay_out(self, seams: Lines) -> Layout:
        cells, briefs, behind = self._cells, self._briefs, self._behind_entrances()
        is_entry = (np.bincount(behind.ravel(), minlength=len(cells)) > 0) & cells.is_usable
        bands = None if briefs.is_house else bands_of(cells, self._band_depth())
        cores, core = place_cores(
            self._bodies, self._shells, cells, is_entry, bands and bands.is_spine, self._standards
        )
        cells.relink(self._standards.passage)
        brief, plot, suite, label = np.full((4, len(cells)), -1)
        brief[core.cell], label[core.cell] = np.where(core.is_lift, LIFT, STAIRS), core.core
        is_direct = is_entry & self._have_no_hall()[self._body]
        brief[self._lobbies(is_entry & ~is_direct, brief < 0, behind[:, 0])] = LOBBY if briefs.has_lobby else WAY

        gates = gates_in(seams, self._shells.floors, self._keys, cells, self._standards.passage)
        has_stairs = (self._bodies.storeys == 1) | (np.bincount(cores.body, minlength=len(self._bodies)) > 0)
        has_way_in = (behind[:, :-2] != NONE).all(axis=1)
        score, progress = np.where(has_way_in & has_stairs, 0.0, -np.inf), has_way_in * (1 + has_stairs)
        layout = Layout(brief, plot, suite, label, cores, core, gates, behind[:, 0], score, progress)
        if bands is None:
            self._as_houses(layout, is_direct)
        else:
            self._as_blocks(layout, bands)
        return layout

    def _behind_entrances(self) -> Array:
        """Shape (bodies, samples): the cells that the way in needs, the one straight ahead first.

        The last two are behind its bay's ends, which may be in the next outer wall.
        """
        doors, rules = self._shells.entrances, self._standards
        half = rules.entrance_width / 2 + PIER + 0.005
        offsets = [(along * rules.passage, rules.wall + 0.9 * rules.passage) for along in (0, -0.5, 0.5)]
        offsets += [(along * half, rules.wall + 0.02) for along in (-0.7, -0.35, 0, 0.35, 0.7, -1, 1)]
        points = doors.point[:, None] + out_of(np.array(offsets), doors.axis[:, None])
        return self._cells.at(self._shells.ground.repeat(len(offsets)), points.reshape(-1, 2)).reshape(len(doors), -1)

    def _have_no_hall(self) -> Array:
        """The bodies that are entered straight into their first room, as small houses often are."""
        area = shapely.area(self._shells.floors.inside[self._shells.ground])
        is_small = area < _SMALL_HOUSE + 30 * draw(self._bodies.key, "hall")
        return np.asarray(is_small & (self._bodies.storeys > 1) & (not self._briefs.has_lobby))

    def _band_depth(self) -> float:
        """Enough for the fillers that need daylight to be about square, with a corridor behind them."""
        briefs = self._briefs
        weight = (
            briefs.weight * briefs.is_filler * np.where(briefs.daylight, 1, 1e-3) * ~briefs.street
            + 1e-9 * briefs.is_filler
        )
        area = (weight * (briefs.least_area + np.minimum(briefs.most_area, 400)) / 2).sum() / max(weight.sum(), 1e-12)
        return float(np.clip(np.round(np.sqrt(area) + briefs.programme.corridor / 2, 3), 6.5, 12))

    def _lobbies(self, is_entry: Array, is_free: Array, entry: Array) -> Array:
        """The cells behind each entrance, and as many more as its lobby's area asks for."""
        cells, doors, briefs = self._cells, self._shells.entrances, self._briefs
        if not briefs.most_area[LOBBY]:
            return is_entry
        is_ground = self._shells.floors.level[cells.floor] == 0
        ground = np.bincount(self._body, cells.area * is_ground, len(doors))
        area = np.clip(0.1 * ground, briefs.least_area[LOBBY], briefs.most_area[LOBBY])[self._body]
        along, deep = into(cells.centres(np.arange(len(cells))) - doors.point[self._body], doors.axis[self._body]).T
        is_near = (
            is_ground & is_free & cells.is_usable & (4 * along * along < area) & (deep * abs(deep) < area) & (deep > 0)
        )
        piece = cells.pieces(np.where(is_entry | is_near, 0, -1))
        return np.asarray(is_entry | is_near & (piece == piece[entry][self._body]))

    def _join_stairs(self, layout: Layout, cost: Array) -> Corridors:
        """Corridors that begin where each floor is reached, and lead to the foot of every flight."""
        cells, core = self._cells, layout.core_cells
        cost = np.where(cells.is_usable, np.where(layout.brief >= 0, 2, cost), np.inf)
        cost[core.cell[core.part == WELL]] = np.inf
        is_start, goal = np.isin(layout.brief, (WAY, LOBBY)), np.full(len(cells), -1)
        has_start = np.bincount(cells.floor, is_start, len(self._keys)) > 0
        is_upstairs = self._shells.floors.level[cells.floor[core.cell]] > 0
        is_across = (layout.cores.form[core.core] == U_STAIRS) & is_upstairs | ~is_upstairs & ~has_start[
            cells.floor[core.cell]
        ]
        is_start[core.cell[(core.part == HEAD) | (core.part == FOOT) & is_across]] = True
        feet = core.take((core.part == FOOT) & ~is_across)
        goal[feet.cell] = feet.core * len(self._keys) + cells.floor[feet.cell]
        width = 0 if self._briefs.is_house else self._briefs.programme.corridor
        if self._briefs.is_house:
            cost[np.bincount(cells.floor[feet.cell], minlength=len(self._keys))[cells.floor] == 0] = np.inf
        corridors = Corridors(cells, cost, width, layout.gates, is_start, self._meter)
        corridors.reach(goal, np.zeros(len(cells)), joins=True)
        layout.score[self._body[feet.cell[~corridors.is_way[feet.cell]]]] -= np.inf if self._briefs.is_house else 1e5
        return corridors

    def _as_houses(self, layout: Layout, is_direct: Array) -> None:
        cells, briefs, floors = self._cells, self._briefs, self._shells.floors
        is_way = self._join_stairs(layout, 4.0 + 2 * cells.is_lit).is_way
        layout.brief[is_way & (layout.brief < 0)] = WAY
        layout.plot[:], layout.suite[:] = cells.floor, briefs.house
        shape = cells.lattice.shape[cells.sheets.wing] - 2
        layout.score[floors.body[cells.sheets.floor[shape.prod(axis=1) > SQUARES]]] = -np.inf
        is_own = (cells.is_usable & (layout.brief < 0) | is_way) & np.isfinite(layout.score)[self._body]
        if not is_own.any():
            layout.score[:] = -np.inf
            return
        floor, suite = _numbered(cells.floor, is_own)
        fewest, most = (counts * self._suits[floor] for counts in (briefs.fewest, briefs.most))
        self._share_bedrooms(floor, fewest, most)
        done = carved(
            cells,
            suite,
            is_way,
            is_direct,
            Orders(self._keys[floor], fewest, most),
            briefs,
            self._standards.lane,
            self._meter,
        )
        layout.brief[done.cell], layout.label[done.cell] = done.brief, np.where(done.brief == WAY, -1, done.label)

        counts = np.zeros((len(self._bodies), len(briefs)), np.intp)
        np.add.at(counts, floors.body[floor], done.counts)
        layout.score += np.bincount(floors.body[floor], done.score, len(counts))
        layout.score -= np.bincount(self._body, cells.area * np.isin(layout.brief, (WAY, STAIRS)), len(counts))
        layout.score[(counts < briefs.fewest).any(axis=1)] = -np.inf

    def _share_bedrooms(self, floor: Array, fewest: Array, most: Array) -> None:
        """Where a house asks for a number, deal them out among the floors that may have some."""
        if "bedroom" not in self._briefs.names:
            return
        row, body = self._briefs.names.index("bedroom"), self._shells.floors.body[floor]
        may, wanted = most[:, row] > 0, self._bodies.bedrooms[body]
        before = np.cumsum(may) - may
        count, extra = np.divmod(wanted, np.maximum(1, np.bincount(body, may).astype(np.intp)[body]))
        share = (count + (before - before[np.searchsorted(body, body)] < extra)) * may
        fewest[wanted > 0, row] = most[wanted > 0, row] = share[wanted > 0]

    def _as_blocks(self, layout: Layout, bands: Bands) -> None:
        cells, briefs, floors = self._cells, self._briefs, self._shells.floors
        heart = self._shells.entrances.point.copy()
        heart[layout.cores.body[::-1]] = cells.centres(layout.cores.corner[::-1])
        wishes = plotting.FloorBriefs(self._keys, self._suits, heart[floors.body])
        is_free = cells.is_usable & (layout.brief < 0) & np.isfinite(layout.score)[self._body]
        plot, counted = (
            plotting.cut_plots(cells, bands, is_free, wishes, briefs) if is_free.any() else np.full((2, len(cells)), -1)
        )
        plot = plotting.merged(cells, plot, counted, wishes, briefs)
        is_border = ((plot[cells.link] != plot[:, None]) & (cells.link != NONE)).any(axis=1)
        corridors = self._join_stairs(
            layout, np.where(bands.is_spine, 2.0, np.where(is_border, 6, 12)) + 5 * cells.is_lit
        )
        for keenness in (1.5, 0):
            corridors.reach(
                plot, np.rint(keenness * _from_middles(cells, plot)) + 4 * cells.is_lit * keenness, joins=False
            )
            plot = plotting.merged(cells, np.where(corridors.is_way, -1, plot), counted, wishes, briefs)
        layout.brief[corridors.is_way & (layout.brief < 0)] = WAY
        layout.gates, layout.plot = corridors.gates.take(corridors.is_passed), plot

        plots = plotting.describe(cells, plot, counted, wishes)
        space, waste = self._fill(layout, plots, plotting.liking(plots, wishes, briefs), corridors.is_way)
        layout.suite = np.append(np.where(briefs.is_suite[space], space, -1), -1)[plot]
        is_served = np.bincount(plot + 1, corridors.is_way[cells.link].any(axis=1), len(plots) + 1)[1:] > 0
        worth = np.where(briefs.daylight | briefs.street | (briefs.most > 0), 1, 0.3)[space] * is_served
        layout.score += np.bincount(
            floors.body[plots.floor], (plots.area * worth - waste) * np.sqrt(floors.repeats[plots.floor]), len(heart)
        )

    def _fill(self, layout: Layout, plots: plotting.Plots, liking: Array, is_way: Array) -> tuple[Array, Array]:
        """Make each plot the space that suits it best, of those that can be carved from it.

        Returns those spaces, and the area of each that its rooms had no use for.
        """
        cells, briefs = self._cells, self._briefs
        is_waiting, waste, has_plot = np.ones(len(plots), bool), np.zeros(len(plots)), layout.plot >= 0
        while True:
            space = liking.argmax(axis=1)
            is_own = has_plot & np.append(is_waiting, False)[layout.plot]
            layout.brief[is_own], layout.label[is_own] = space[layout.plot[is_own]], -1
            if not (is_own := is_own & briefs.is_suite[layout.brief]).any():
                return space, np.maximum(waste, plots.area - briefs.most_area[space])
            plot, suite = _numbered(layout.plot, is_own)
            may = briefs.holds[space[plot]] & self._suits[plots.floor[plot]]
            orders = Orders(plots.key[plot], briefs.fewest * may, briefs.most * may)
            done = carved(
                cells, suite, is_way, np.zeros_like(is_way), orders, briefs, self._standards.lane, self._meter
            )
            layout.brief[done.cell], layout.label[done.cell] = done.brief, np.where(done.brief == WAY, -1, done.label)
            waste[plot] = done.waste
            failed = plot[(done.counts < orders.fewest).any(axis=1) | (done.counts[:, STORE + 1 :].sum(axis=1) == 0)]
            liking[failed, space[failed]] = -np.inf
            is_waiting = np.isin(np.arange(len(plots)), failed)


def _numbered(label: Array, is_own: Array) -> tuple[Array, Array]:
    """The labels that some cells have, and each cell's place among those, or -1."""
    found, place = np.unique(label[is_own], return_inverse=True)
    number = np.full(len(label), -1)
    number[is_own] = place
    return found, number


def _from_middles(cells: Cells, plot: Array) -> Array:
    """How far each cell is from the middle of its plot."""
    centres, sizes = cells.centres(np.arange(len(cells))), np.maximum(1, np.bincount(plot + 1))
    return np.round(sum(abs(along - (np.bincount(plot + 1, along) / sizes)[plot + 1]) for along in centres.T), 4)
