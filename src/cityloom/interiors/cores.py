"""Cores: stairs, and any lift beside them, as cells that are the same on every floor.

A core is measured from the back left cell of its well. U stairs have a landing across their front, and the lift on
their right. Straight and L stairs have a cell at their foot and another at their head, on the floors that need each.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import expand
from cityloom.interiors.cells import INSET, NARROWING, NONE, PlanCells
from cityloom.interiors.columns import Array, ColumnTable
from cityloom.interiors.lines import owned_by
from cityloom.interiors.model import L_STAIRS, SIDE_EDGE, STRAIGHT_STAIRS, U_STAIRS
from cityloom.interiors.outlines import around
from cityloom.interiors.shells import PlanFloors

WELL, FOOT, HEAD = range(3)


@dataclass
class Cores(ColumnTable):
    body: Array
    #: The well's back left cell on the ground floor, and the side that its front faces.
    corner: Array
    facing: Array
    form: Array
    #: In cells: the well's size, and the lift's width.
    across: Array
    deep: Array
    lift: Array


@dataclass
class CoreCells(ColumnTable):
    core: Array
    cell: Array
    #: WELL, FOOT or HEAD. A landing across the front is a foot.
    part: Array
    is_lift: Array


def cells_of_cores(cores: Cores, cells: PlanCells) -> CoreCells:
    """On the ground floor."""
    width = cores.across + cores.lift
    core, number = expand(width * (cores.deep + 1) + 1)
    own, (row, column) = cores.take(core), np.divmod(number, width[core])
    part = np.where(row < own.deep, WELL, np.where(row == own.deep, FOOT, HEAD))
    is_straight, is_head = own.form == STRAIGHT_STAIRS, part == HEAD
    is_kept = np.where(own.form == U_STAIRS, ~is_head, (part == WELL) | (column == 0))
    row, column = np.where(is_head, -1 * is_straight, row), np.where(is_head, own.across * ~is_straight, column)
    cell = own.corner + row * cells.step[own.corner, own.facing] + column * cells.step[own.corner, (own.facing + 1) % 4]
    return CoreCells(core, cell.clip(0, len(cells) - 1), part, (column >= own.across) & ~is_head).take(is_kept)


def lined_up(own: CoreCells, cells: PlanCells, clear: Array) -> Array:
    """The clear space of each of the cores' cells, narrowed so that those of a row or a column agree."""
    clear = clear[own.cell]
    for side, narrow in enumerate(NARROWING):
        _, first, line = np.unique(own.core * 2**16 + cells.place[own.cell, side % 2], True, True)
        limit = clear[first, side]
        narrow.at(limit, line, clear[:, side])
        clear[:, side] = limit[line]
    return clear


def on_every_floor(cores: Cores, cells: PlanCells, common: Array, floors: PlanFloors, shift: Array) -> CoreCells:
    """The cores' cells, which are narrowed to the clear space that all floors have in `common`."""
    own = cells_of_cores(cores, cells)
    row, floor = owned_by(floors.body, cores.body[own.core])
    is_top = np.diff(floors.body, append=-1) != 0
    is_needless = np.where(own.part[row] == HEAD, floors.level[floor] == 0, (own.part[row] == FOOT) & is_top[floor])
    is_kept = ~is_needless | (cores.form[own.core[row]] == U_STAIRS)
    clear, own = lined_up(own, cells, common)[row[is_kept]], own.take(row[is_kept])
    own.cell += shift[floor[is_kept]]
    cells.clear[own.cell], cells.rect[own.cell], cells.is_whole[own.cell] = clear, clear - INSET, True
    cells.host[np.isin(cells.host, own.cell) & ~cells.is_usable] = NONE
    return own


def core_rects(cores: Cores, own: CoreCells, cells: PlanCells, room: Array, well: Array) -> Array:
    """Shape (rooms, 3, 4): each room's well and its two landings, or zeros.

    `room` is each cell's, and `well` each body's depth.
    """
    own, count = own.take(room[own.cell] >= 0), room.max() + 1
    found = around(cells.clear[own.cell], 3 * room[own.cell] + own.part, 3 * count).reshape(count, 3, 4)
    some, first = np.unique(room[own.cell], return_index=True)
    cores = cores.take(own.core[first])
    front, back = SIDE_EDGE[cores.facing], SIDE_EDGE[cores.facing ^ 2]
    # U stairs and shafts are exactly as deep as was asked, and each landing reaches up to its well.
    exact = found[some, WELL, back] + np.where(front > 1, 1, -1) * well[cores.body]
    found[some, WELL, front] = np.where(cores.form == U_STAIRS, exact, found[some, WELL, front])
    found[some, FOOT, back] = found[some, WELL, front]
    toward = np.where(cores.form == L_STAIRS, cores.facing + 1, cores.facing + 2) % 4
    found[some, HEAD, SIDE_EDGE[toward ^ 2]] = found[some, WELL, SIDE_EDGE[toward]]
    return np.where(np.isfinite(found).all(axis=2, keepdims=True), found, 0)
