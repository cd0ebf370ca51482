"""Finds the stairs and the lift a place that is free on every floor.

Every form is tried each way round from each cell. What can be seen from its corners leaves a few, which are then
looked at cell by cell.
"""

import numpy as np

from cityloom.interiors.cells import INSET, NARROWING, NONE
from cityloom.interiors.columns import Array, best, draw, numbered
from cityloom.interiors.cores import HEAD, WELL, CoreCells, Cores, cells_of_cores, lined_up, on_every_floor
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.model import HAIR, SIDE_EDGE, STRAIGHT_STAIRS, U_STAIRS
from cityloom.interiors.outlines import around

#: A block has a core for each square of so many metres that it nearly fills: a low one, and one over _TALL storeys.
_SERVED, _TALL = (42, 26), 12
_LEAST_SERVED_AREA = 250
#: How many cells of each such square are tried, and how many cores are looked at in a house and in a block.
_TRIED, _LOOKED_AT = 150, (10, 32)
#: Straight stairs may have so much shorter treads, which often saves a cell.
_STEEPER = 0.92
_LONGEST, _TREAD, _SHAFT = 10, 0.25, 1.3


class Siting:
    """Cores are tried on the ground floor, in what that has in common with all the others."""

    def __init__(self, drawing: Drawing, is_entry: Array, is_spine: Array | None) -> None:
        """`is_entry` marks the cells behind the entrances; `is_spine`, for blocks, those that corridors prefer."""
        self._drawing, self._is_entry, self._is_spine = drawing, is_entry, is_spine
        cells, floors, every = drawing.cells, drawing.floors, np.arange(len(drawing.cells))
        self._firsts = cells.first[np.searchsorted(cells.sheets.floor, np.arange(len(floors)))]
        #: For each floor, how far its cells' numbers are from those on the ground.
        self._shift = self._firsts - self._firsts[drawing.shells.ground[floors.body]]
        below, self._clear = every - self._shift[cells.floor], cells.clear.copy()
        for side, narrow in enumerate(NARROWING):
            narrow.at(self._clear[:, side], below, cells.clear[:, side])
        self._is_free = (below == every) & (np.bincount(below, ~cells.is_usable, len(cells)) == 0)
        self._is_free &= (drawing.bodies.storeys[drawing.body] > 1) & self._are_wide(self._clear)
        self._centres = cells.centres(every)

    def place(self) -> tuple[Cores, CoreCells]:
        cells, free = self._drawing.cells, np.flatnonzero(self._is_free)
        site, middle = self._sites(free)
        tried = best(site >= 0, site, -np.round(abs(self._centres[free] - middle).sum(axis=1), 4), _TRIED)
        cores, start = self._fitting(free[tried])
        site = site[tried[start]]
        may_fit, score = self._first_look(cores, middle[tried[start]])
        few = best(may_fit, site, np.round(score, 4), _LOOKED_AT[self._is_spine is not None])
        fits, more = self._close_look(cores := cores.take(few))
        cores = cores.take(best(fits, site[few], np.round(score[few] + more, 4)))

        own, earliest = cells_of_cores(cores, cells), np.full(len(cells), len(cores))
        np.minimum.at(earliest, own.cell, own.core)
        cores = cores.take(np.bincount(own.core, earliest[own.cell] < own.core, len(cores)) == 0)
        return cores, on_every_floor(cores, cells, self._clear, self._drawing.floors, self._shift)

    def _are_wide(self, clear: Array) -> Array:
        return np.asarray((clear[:, 2:] - clear[:, :2] >= self._drawing.rules.passage).all(axis=1))

    def _sites(self, cell: Array) -> tuple[Array, Array]:
        """For each cell, the part of its body that one core is to serve, or -1; and that part's middle."""
        body, area, points = self._drawing.body[cell], self._drawing.cells.area[cell], self._centres[cell]
        bounds, is_tall = self._drawing.bodies.bounds[body], self._drawing.bodies.storeys[body, None] > _TALL
        size = bounds[:, 2:] - bounds[:, :2]
        counts = np.maximum(1, np.rint(size / np.take(_SERVED, is_tall)) * (self._is_spine is not None))
        column, row = ((points - bounds[:, :2]) / size * counts).astype(np.intp).T
        _, first, site = np.unique((body * 256 + column) * 256 + row, return_index=True, return_inverse=True)
        areas = np.bincount(site, area)
        middles = np.stack([np.bincount(site, area * along) / areas for along in points.T], axis=1)
        is_served = areas >= _LEAST_SERVED_AREA
        is_served[best(np.ones(len(areas), bool), body[first], np.round(areas, 4))] = True
        return np.where(is_served[site], site, -1), middles[site]

    def _least_size(self, form: Array | int, body: Array) -> tuple[Array, Array]:
        """A well's width and depth."""
        rules, well = self._drawing.rules, self._drawing.bodies.well[body]
        straight = _STEEPER * (2 * (well - max(0.95, rules.lane + 0.05)) + _TREAD)
        width = np.choose(form, [max(1.7, 2 * rules.lane + 0.15), rules.passage, well])
        return width, np.where(form == STRAIGHT_STAIRS, straight, well)

    def _walked(self, first: Array, side: Array, metres: Array | float) -> tuple[Array, Array]:
        """The last cell of a run that is so long, and how many cells it has; or NONE and 0."""
        edge, sign, link = SIDE_EDGE[side], np.where(side < 2, 1, -1), self._drawing.cells.link
        last, count, end = first, np.ones(len(first), np.intp), sign * self._clear[first, edge ^ 2] + metres - HAIR
        for _ in range(_LONGEST):
            if not (is_short := (last != NONE) & (sign * self._clear[last, edge] < end)).any():
                break
            last, count = np.where(is_short, link[last, side], last), count + is_short
            last *= self._is_free[last]
        return last * ~is_short, count * ((last != NONE) & ~is_short)

    def _fitting(self, corners: Array) -> tuple[Cores, Array]:
        """Every core that seems large enough, and the row of its corner."""
        corner, facing = corners.repeat(4), np.tile(np.arange(4), len(corners))
        body, right, found = self._drawing.body[corner], (facing + 1) % 4, []
        for form in self._drawing.rules.stair_forms if self._is_spine is None else (U_STAIRS,):
            width, depth = self._least_size(form, body)
            (beside, across), (_, deep) = self._walked(corner, right, width), self._walked(corner, facing, depth)
            found.append(Cores(body, corner, facing, np.full(len(body), form), across, deep, 0 * deep))
            if form == U_STAIRS and (has_lift := self._drawing.bodies.lift[body]).any():
                lift = self._walked(self._drawing.cells.link[beside, right], right, _SHAFT)[1] * has_lift
                found.append(Cores(body, corner, facing, found[-1].form, across * (lift > 0), deep, lift))
        cores = Cores.joined(found)
        (fitting,) = np.nonzero(cores.across * cores.deep)
        return cores.take(fitting), fitting % max(1, len(corner)) // 4

    def _first_look(self, cores: Cores, middle: Array) -> tuple[Array, Array]:
        """Whether each core's corners and landings are free; and its score by its size and its place."""
        drawing, cells, corner = self._drawing, self._drawing.cells, cores.corner
        ahead, right = cells.step[corner, cores.facing], cells.step[corner, (cores.facing + 1) % 4]
        foot, to_the_right = corner + cores.deep * ahead, cores.across * right
        head = np.choose(cores.form, [foot + to_the_right - right, corner - ahead, corner + to_the_right])
        far = foot - ahead + to_the_right - right
        well = (
            np.maximum(self._clear[far], self._clear[corner])[:, 2:]
            - np.minimum(self._clear[far], self._clear[corner])[:, :2]
        )
        # Only U stairs have both landings on every floor.
        landings = (cells.area[foot] + cells.area[head]) * np.where(
            (cores.form == U_STAIRS) & (cores.across > 1), 1, 0.5
        )
        to_door = abs(self._centres[foot] - drawing.shells.entrances.point[cores.body]).sum(axis=1)
        to_middle = abs(self._centres[head] - middle).sum(axis=1)
        place = (corner - self._firsts[cells.floor[corner]]) * 16 + cores.facing * 4 + cores.form
        luck = draw(numbered(drawing.bodies.key[cores.body], place), "core")
        score = np.where(drawing.bodies.is_thrifty[cores.body], 14, 2.5) * luck - 0.8 * (well.prod(axis=1) + landings)
        if self._is_spine is None:
            score += np.take((2.5, 0, 3), cores.form) - 0.4 * to_door - 0.8 * to_middle
        else:
            score += 2.5 * self._is_spine[self._upstairs(np.stack([foot, head]))].sum(axis=0)
            score += 30 * (cores.lift > 0) * ~drawing.bodies.is_thrifty[cores.body] - 0.25 * to_door - 0.4 * to_middle
        is_open = self._is_free & ~self._is_entry
        return is_open[corner] & is_open[foot] & is_open[far] & self._is_free[head], score

    def _upstairs(self, cell: Array) -> Array:
        """The cells above some on the ground."""
        return np.asarray(cell + np.append(self._shift, 0)[self._drawing.cells.floor[cell] + 1])

    def _close_look(self, cores: Cores) -> tuple[Array, Array]:
        """Whether each fits once its cells are lined up; and what it does to the rooms around it."""
        cells = self._drawing.cells
        own, count = cells_of_cores(cores, cells), len(cores)
        clear, is_well, above = lined_up(own, cells, self._clear), own.part == WELL, self._upstairs(own.cell)
        beside = own.cell[:, None] + cells.step[own.cell]
        is_own = np.isin(own.core[:, None] * len(cells) + beside, own.core * len(cells) + own.cell)
        is_parted = is_own & (abs(clear - cells.rect[own.cell] - INSET) > HAIR)[:, SIDE_EDGE]
        is_taken = ~self._is_free[own.cell] | self._is_entry[own.cell] & (own.part != HEAD)
        fits = np.bincount(own.core, is_taken | is_parted.any(axis=1) | ~self._are_wide(clear), count) == 0
        well = around(clear[is_well & ~own.is_lift], own.core[is_well & ~own.is_lift], count)
        for turn, least in enumerate(self._least_size(cores.form, cores.body)):
            fits &= (well[:, 2:] - well[:, :2])[np.arange(count), (cores.facing + turn) % 2] >= least - HAIR

        # Against an outer wall it leaves the rooms whole, and against a blank one their windows too.
        link = cells.link[own.cell]
        slivers = (~is_own & (link != NONE) & (cells.link[link, np.arange(4)] == NONE)).sum(axis=1)
        cost = 0.8 * cells.is_lit[above] + is_well * (
            0.6 * slivers + (0 if self._is_spine is None else self._is_spine[above] / 2)
        )
        outermost = np.bincount(own.core, is_well & (cells.link[above] == NONE).any(axis=1), count)
        return fits, np.minimum(3, outermost) - np.bincount(own.core, cost, count)
