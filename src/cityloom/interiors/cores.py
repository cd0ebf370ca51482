"""Finds the stairs and the lift a place that is free on every floor.

A core is measured from the back left cell of its well. U stairs have a landing across their front, and the lift on
their right. Straight and L stairs have a cell at their foot and another at their head, on the floors that need each.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import expand
from cityloom.interiors.cells import INSET, NARROWING, NONE, Cells
from cityloom.interiors.columns import Array, ColumnTable, best, draw, numbered
from cityloom.interiors.lines import owned_by
from cityloom.interiors.model import L_STAIRS, SIDE_EDGE, STRAIGHT_STAIRS, U_STAIRS, Bodies, Standards
from cityloom.interiors.outlines import around
from cityloom.interiors.shells import Shells

WELL, FOOT, HEAD = range(3)
#: A block has a core for each square of this many metres that it nearly fills.
_SERVED = 42
_TRIED_IN_A_BLOCK, _LOOKED_AT = 150, 16
_LONGEST = 10
_TREAD = 0.25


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


def place_cores(
    bodies: Bodies, shells: Shells, cells: Cells, is_entry: Array, is_spine: Array | None, standards: Standards
) -> tuple[Cores, CoreCells]:
    """`is_entry` marks the cells behind the entrances; `is_spine`, for blocks, those that corridors prefer."""
    floors, every = shells.floors, np.arange(len(cells))
    firsts = cells.first[np.searchsorted(cells.sheets.floor, np.arange(len(floors)))]
    shift, body = firsts - firsts[shells.ground[floors.body]], floors.body[cells.floor]
    below = every - shift[cells.floor]
    is_free = np.bincount(below, ~cells.is_usable, len(cells)) == 0
    is_free &= cells.is_usable & (below == every) & (bodies.storeys[body] > 1)
    common = cells.clear.copy()
    for side, narrow in enumerate(NARROWING):
        narrow.at(common[:, side], below, cells.clear[:, side])
    is_free &= (common[:, 2:] - common[:, :2] >= standards.passage).all(axis=1)

    free, centres = np.flatnonzero(is_free), cells.centres(every)
    site, middle = _sites(bodies, body[free], centres[free], cells.area[free], is_spine is not None)
    off_centre = abs(centres[free] - middle).sum(axis=1)
    tried = best(site >= 0, site, -np.round(off_centre, 4), _TRIED_IN_A_BLOCK)
    forms = standards.stair_forms if is_spine is None else (U_STAIRS,)
    cores, start = _fitting(bodies, cells, is_free, common, body[free[tried]], free[tried], forms, standards)
    start, upstairs = tried[start], shift[np.minimum(shells.ground[cores.body] + 1, len(shift) - 1)]

    # What can be seen from a core's corners leaves a few to be looked at cell by cell.
    ahead, right = cells.step[cores.corner, cores.facing], cells.step[cores.corner, (cores.facing + 1) % 4]
    is_u, foot = cores.form == U_STAIRS, cores.corner + cores.deep * ahead
    head = np.where(
        cores.form == STRAIGHT_STAIRS,
        cores.corner - ahead,
        np.where(is_u, foot - right, cores.corner) + cores.across * right,
    )
    far = foot - ahead + (cores.across - 1) * right
    foot, head, far = (cell.clip(0, len(cells) - 1) for cell in (foot, head, far))
    well = np.maximum(common[far, 2:], common[cores.corner, 2:]) - np.minimum(common[far, :2], common[cores.corner, :2])
    area = well[:, 0] * well[:, 1] + (cells.area[foot] + cells.area[head]) * np.where(is_u & (cores.across > 1), 1, 0.5)
    to_door, to_middle = (
        abs(centres[cell] - to).sum(axis=1)
        for cell, to in ((foot, shells.entrances.point[cores.body]), (head, middle[start]))
    )
    if is_spine is None:
        score = -0.4 * to_door - 0.8 * to_middle + 3.5 * (cores.form == L_STAIRS)
    else:
        score = (
            2.5 * is_spine[foot + upstairs]
            + 2.5 * is_spine[head + upstairs]
            - 0.1 * to_door
            - 0.4 * to_middle
            + 30 * (cores.lift > 0)
        )
    place = (cores.corner - firsts[shells.ground[cores.body]]) * 16 + cores.facing * 4 + cores.form
    score += 2.5 * draw(numbered(bodies.key[cores.body], place), "core") - 0.8 * area
    is_open = is_free & ~is_entry
    few = best(
        is_open[cores.corner] & is_open[foot] & is_open[far] & is_free[head],
        site[start],
        np.round(score, 4),
        _LOOKED_AT * (1 + 2 * (is_spine is not None)),
    )
    cores, start, score, upstairs = cores.take(few), start[few], score[few], upstairs[few]
    own = _cells_of(cores, cells)

    def total(values: Array | bool, where: Array | bool = True) -> Array:
        return np.bincount(own.core, np.broadcast_to(values * where, len(own)), len(cores))

    fits, above = (
        total(~is_free[own.cell] | is_entry[own.cell] & (own.part != HEAD)) == 0,
        own.cell + upstairs[own.core],
    )
    is_lit, is_outermost = cells.is_lit[above], (cells.link[above] == NONE).any(axis=1)
    # Against an outer wall it leaves the rooms whole, and against a blank one their windows too.
    score += (
        np.minimum(3, total(is_outermost, own.part == WELL)) - 0.8 * total(is_lit) - _slivers(own, cells, len(cores))
    )
    if is_spine is not None:
        score -= 0.5 * total(is_spine[above], own.part == WELL)
    cores = cores.take(best(fits, site[start], np.round(score, 4)))
    return _on_every_floor(*_apart(cores, cells), shells, cells, shift, common)


def _sites(bodies: Bodies, body: Array, points: Array, area: Array, may_divide: bool) -> tuple[Array, Array]:
    """For each cell, the part of its body that one core is to serve, or -1; and that part's middle."""
    low, size = bodies.bounds[body, :2], bodies.bounds[body, 2:] - bodies.bounds[body, :2]
    counts = np.maximum(1, np.rint(size / _SERVED) * may_divide)
    column, row = ((points - low) / size * counts).astype(np.intp).T
    _, first, site = np.unique((body * 256 + column) * 256 + row, return_index=True, return_inverse=True)
    areas = np.bincount(site, area)
    middles = np.stack([np.bincount(site, area * along) / areas for along in points.T], axis=1)
    is_served = areas >= 250
    is_served[best(np.ones(len(areas), bool), body[first], np.round(areas, 4))] = True
    return np.where(is_served[site], site, -1), middles[site]


def _fitting(
    bodies: Bodies,
    cells: Cells,
    is_free: Array,
    clear: Array,
    body: Array,
    corner: Array,
    forms: tuple[int, ...],
    standards: Standards,
) -> tuple[Cores, Array]:
    """Every form of stairs that is large enough, each way round from each corner; and that corner's row."""
    reach, first, side = clear[:, ::-1] * (1, 1, -1, -1), corner.repeat(4), np.tile(np.arange(4), len(corner))
    start, right = np.arange(len(first)) // 4, (side + 1) % 4
    flight, well = max(0.95, standards.lane + 0.05), bodies.well[body[start]]

    def walked(first: Array, side: Array, metres: Array | float) -> tuple[Array, Array]:
        """The last cell of a run that is so long, and how many cells it has; or NONE and 0."""
        last, count, wanted = first, np.ones(len(first), np.intp), metres - 1e-6 - reach[first, side ^ 2]
        for _ in range(_LONGEST):
            if not (is_short := (last != NONE) & (reach[last, side] < wanted)).any():
                break
            last, count = np.where(is_short, cells.link[last, side], last), count + is_short
            last *= is_free[last]
        return last * ~is_short, count * ((last != NONE) & ~is_short)

    beside, wide = walked(first, right, max(1.7, 2 * standards.lane + 0.15))
    deep, no_lift = walked(first, side, well)[1], np.zeros(len(first), np.intp)
    sizes = [
        (U_STAIRS, wide, deep, no_lift),
        (L_STAIRS, np.roll(deep.reshape(-1, 4), -1, axis=1).ravel(), deep, no_lift),
    ]
    if STRAIGHT_STAIRS in forms:
        sizes.append((STRAIGHT_STAIRS, no_lift + 1, walked(first, side, 2 * (well - flight) + _TREAD)[1], no_lift))
    if bodies.lift.any():
        lift = walked(cells.link[beside, right], right, 1.3)[1] * bodies.lift[body[start]]
        sizes.append((U_STAIRS, wide * (lift > 0), deep, lift))
    found = Cores.joined(
        [Cores(body[start], first, side, no_lift + form, *size) for form, *size in sizes if form in forms]
    )
    fits = (found.across > 0) & (found.deep > 0)
    return found.take(fits), np.resize(start, len(found))[fits]


def _cells_of(cores: Cores, cells: Cells) -> CoreCells:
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


def _slivers(own: CoreCells, cells: Cells, count: int) -> Array:
    """How many cells each well would shut in between itself and an outer wall, where no room is wide enough."""
    beside = cells.link[own.cell]
    is_last = (beside != NONE) & (cells.link[beside, np.arange(4)] == NONE) & (own.part == WELL)[:, None]
    row, side = np.nonzero(is_last)
    is_own = np.isin(own.core[row] * len(cells) + beside[row, side], own.core * len(cells) + own.cell)
    return 0.6 * np.bincount(own.core[row], ~is_own, count)


def _apart(cores: Cores, cells: Cells) -> tuple[Cores, CoreCells]:
    """Without any that overlaps an earlier one."""
    own, earliest = _cells_of(cores, cells), np.full(len(cells), len(cores))
    np.minimum.at(earliest, own.cell, own.core)
    cores = cores.take(np.bincount(own.core, earliest[own.cell] < own.core, len(cores)) == 0)
    return cores, _cells_of(cores, cells)


def _on_every_floor(
    cores: Cores, own: CoreCells, shells: Shells, cells: Cells, shift: Array, common: Array
) -> tuple[Cores, CoreCells]:
    """Their cells are narrowed to what all floors share, so that the flights line up."""
    floors = shells.floors
    row, floor = owned_by(floors.body, cores.body[own.core])
    own, is_top = own.take(row), np.diff(floors.body, append=-1) != 0
    is_needless = np.where(own.part == HEAD, floors.level[floor] == 0, (own.part == FOOT) & is_top[floor])
    is_kept = ~is_needless | (cores.form[own.core] == U_STAIRS)
    own, floor = own.take(is_kept), floor[is_kept]
    clear = common[own.cell]
    for side, narrow in enumerate(NARROWING):
        _, first, line = np.unique(own.core * 2**16 + cells.place[own.cell, side % 2], True, True)
        limit = clear[first, side]
        narrow.at(limit, line, clear[:, side])
        clear[:, side] = limit[line]
    own.cell = own.cell + shift[floor]
    cells.clear[own.cell], cells.rect[own.cell], cells.is_whole[own.cell] = clear, clear - INSET, True
    cells.host[np.isin(cells.host, own.cell) & ~cells.is_usable] = NONE
    return cores, own


def core_rects(cores: Cores, own: CoreCells, cells: Cells, room: Array, well: Array) -> Array:
    """Shape (rooms, 3, 4): each room's well and its two landings, or zeros. `room` is each cell's, `well` each body's."""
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
