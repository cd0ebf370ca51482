"""Every floor as cells of its wings' lattices.

The agent fits in a *usable* cell, and passes between two that are *linked*. So any room of linked cells can be
walked. What an outer wall leaves of any other cell goes with a usable one beside it, its *host*.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.graphs import components
from cityloom.geometry.indices import expand
from cityloom.interiors.columns import Array
from cityloom.interiors.lattice import PlanLattice
from cityloom.interiors.lines import Lines, cut_back, into, left_of, out_of, owned_by, side_facing
from cityloom.interiors.model import FRONT, HAIR, OUTWARD, PARTITION, RIGHT, SIDE_EDGE, Standards
from cityloom.interiors.shells import Shells
from cityloom.interiors.wings import Sheets

#: The first cell is in a rim, and never usable, so it stands for none.
NONE = 0
#: In metres of wall: enough for a window.
LIT = 0.75
INSET = np.array([1, 1, -1, -1]) * PARTITION / 2
#: What gives the inner of two values, for each coordinate of a rectangle.
NARROWING = (np.maximum, np.maximum, np.minimum, np.minimum)
#: A wall that comes this near to a cell would otherwise be hidden by half an inner wall along that cell's line.
_NEAR = PARTITION / 2 - 1e-5
_USUAL = 400_000
_SIGNS = np.array([1, 1, -1, -1])


@dataclass
class PlanCells:
    """Sheet by sheet, and row by row from the back."""

    sheets: Sheets
    lattice: PlanLattice
    #: Each sheet's first cell.
    first: Array
    sheet: Array
    floor: Array
    #: Shape (cells, 2): its column and row; and (cells, 4): the rectangle between its lines, and its clear space.
    place: Array
    rect: Array
    clear: Array
    #: Shape (cells, 4): what is added to its number for the cell on each side.
    step: Array
    is_usable: Array = field(init=False)
    #: Whether no outer wall cuts it.
    is_whole: Array = field(init=False)
    host: Array = field(init=False)
    area: Array = field(init=False)
    #: Shape (cells, 4): the linked cell on each side; and the metres of wall there that may have windows.
    link: Array = field(init=False)
    light: Array = field(init=False)
    is_on_street: Array = field(init=False)

    def __len__(self) -> int:
        return len(self.sheet)

    @cached_property
    def is_lit(self) -> Array:
        return np.asarray(self.light.sum(axis=1) >= LIT)

    @property
    def reach(self) -> Array:
        """Shape (cells, 4): how far out each side of its clear space lies. Opposite ones add up to a length."""
        return np.asarray(self.clear[:, SIDE_EDGE] * _SIGNS)

    def centres(self, cell: Array) -> Array:
        """Along their bodies' axes."""
        return out_of((self.clear[cell, :2] + self.clear[cell, 2:]) / 2, self.sheets.axis[self.sheet[cell]])

    def at(self, floor: Array, points: Array) -> Array:
        """The cell that holds each of some points along their bodies' axes, or its host; NONE outside."""
        point, sheet = owned_by(self.sheets.floor, floor)
        own, wing = into(points[point], self.sheets.axis[sheet]), self.sheets.wing[sheet]
        column, row = self.lattice.place_of(wing, own).T
        cell = self.host[self.first[sheet] + row * self.lattice.shape[wing, 0] + column]
        found = np.full(len(floor), NONE)
        np.maximum.at(found, point, cell * shapely.contains_xy(self.sheets.polygon[sheet], own))
        return found

    def pairs(self) -> tuple[Array, Array, Array]:
        """Each two linked cells once, with the side of the first on which the second lies."""
        one, side = np.nonzero(self.link[:, : RIGHT + 1])
        return one, self.link[one, side], side

    def pieces(self, label: Array) -> Array:
        """Numbers from 0, in order, the runs of linked cells that have the same label; -1 where that is negative."""
        one, other, _ = self.pairs()
        is_same = (label[one] == label[other]) & (label[one] >= 0)
        root = components(len(self), one[is_same], other[is_same])
        return np.where(label >= 0, (np.cumsum((root == np.arange(len(self))) & (label >= 0)) - 1)[root], -1)

    def relink(self, passage: float) -> None:
        self.link = np.zeros((len(self), 4), np.intp)
        one = np.flatnonzero(self.is_usable)
        for side in (FRONT, RIGHT):
            other = one + self.step[one, side]
            low = np.maximum(self.clear[one, :2], self.clear[other, :2])
            shared = np.minimum(self.clear[one, 2:], self.clear[other, 2:]) - low
            fits = self.is_usable[other] & (shared[:, side] >= passage) & (shared[:, 1 - side] >= -PARTITION - HAIR)
            self.link[one[fits], side], self.link[other[fits], side + 2] = other[fits], one[fits]


def cells_of(
    sheets: Sheets, edges: Lines, lattice: PlanLattice, shells: Shells, rules: Standards, meter: Meter
) -> PlanCells:
    """`edges` are those of the sheets."""
    shape = lattice.shape[sheets.wing]
    counts = shape.prod(axis=1)
    # They are soon let go, so only what is beyond the usual counts as stored.
    meter.add(values=60 * max(0, int(counts.sum()) - _USUAL))
    meter.charge(prices.CELL_PLANNED, int(counts.sum()))
    sheet, number = expand(counts)
    place = np.stack(np.divmod(number, shape[sheet, 0])[::-1], axis=1)
    line = lattice.first[2 * sheets.wing[sheet, None] + np.arange(2)] + place
    rect = np.concatenate([lattice.lines[line], lattice.lines[line + 1]], axis=1)
    step = np.stack([shape[sheet, 0], np.ones(len(sheet), np.intp)], axis=1)
    first, step = np.cumsum(counts) - counts, np.concatenate([step, -step], axis=1)
    cells = PlanCells(sheets, lattice, first, sheet, sheets.floor[sheet], place, rect, rect + INSET, step)

    inward = _cut(cells, edges, meter)
    size = cells.clear[:, 2:] - cells.clear[:, :2]
    is_within = ((place > 0) & (place < shape[sheet] - 1)).all(axis=1)
    is_inside = np.asarray(is_within & (size > 0).all(axis=1))
    middles = (cells.clear[is_inside, :2] + cells.clear[is_inside, 2:]) / 2
    is_inside[is_inside] = shapely.contains_xy(sheets.polygon[sheet[is_inside]], middles)
    cells.is_usable = is_inside & (size >= rules.passage).all(axis=1)
    cells.is_whole = (abs(cells.clear - rect - INSET) < HAIR).all(axis=1)
    cells.area = (size + PARTITION / 2).prod(axis=1) * cells.is_usable
    cells.relink(rules.passage)
    _give_hosts(cells, inward, is_inside)
    _let_in_light(cells, shells, rules.wall)
    return cells


def _cut(cells: PlanCells, edges: Lines, meter: Meter) -> Array:
    """Cut the clear spaces back to the walls. Returns, for each cell, the sum of the walls that cross it, inward."""
    edges, _ = edges.divided(8)
    wing = cells.sheets.wing[edges.owner]
    low = cells.lattice.place_of(wing, np.minimum(edges.begin, edges.end) - _NEAR)
    high = cells.lattice.place_of(wing, np.maximum(edges.begin, edges.end) + _NEAR)
    edge, number = expand((high - low + 1).prod(axis=1))
    meter.charge(prices.LINES_PAIRED, 4 * len(edge))
    row, column = np.divmod(number, (high - low + 1)[edge, 0])
    cell = cells.first[edges.owner[edge]] + (low[edge, 1] + row) * cells.lattice.shape[wing[edge], 0]
    cell += low[edge, 0] + column
    begin, end = edges.begin[edge], edges.end[edge]
    kept, _ = cut_back(cells.clear[cell], begin, end)
    _, crossing = cut_back(cells.rect[cell] - _NEAR * _SIGNS, begin, end)
    for side, narrow in enumerate(NARROWING):
        narrow.at(cells.clear[:, side], cell, kept[:, side])
    ways = left_of(edges.axis[edge]) * crossing[:, None]
    return np.stack([np.bincount(cell, way, len(cells)) for way in (*ways.T, crossing)], axis=1)


def _give_hosts(cells: PlanCells, inward: Array, is_inside: Array) -> None:
    cells.host = np.arange(len(cells)) * cells.is_usable
    part = np.flatnonzero(~cells.is_usable & (is_inside | (inward[:, 2] > HAIR)))
    beside = (part[:, None] + cells.step[part]).clip(0, len(cells) - 1)
    liking = np.round(inward[part, :1] * OUTWARD[:, 0] + inward[part, 1:2] * OUTWARD[:, 1], 4)
    for _ in range(2):
        hosts = cells.host[beside] * (cells.sheet[beside] == cells.sheet[part, None]) * (liking > -0.3)
        chosen = hosts[np.arange(len(part)), np.where(hosts > 0, liking, -np.inf).argmax(axis=1)]
        cells.host[part] = np.where(cells.host[part] > 0, cells.host[part], chosen)


def _let_in_light(cells: PlanCells, shells: Shells, wall: float) -> None:
    parts, stretch = shells.glazing.divided(0.4)
    inward = left_of(parts.axis)
    cell = cells.at(parts.owner, parts.at(0.5) + inward * (wall + 0.02))
    side = side_facing(into(-inward, cells.sheets.axis[cells.sheet[cell]]))
    cells.light = np.round(np.bincount(4 * cell + side, parts.length * (cell > 0), 4 * len(cells)), 4).reshape(-1, 4)
    is_front = shells.walls.side[shells.glazing.wall[stretch]] == FRONT
    cells.is_on_street = np.bincount(cell, parts.length * (cell > 0) * is_front, len(cells)) >= LIT
