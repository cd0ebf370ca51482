"""A layout gives cells to rooms. Every one begins with its way in and its stairs; `houses` and `blocks` do the rest."""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors.briefs import LIFT, LOBBY, STAIRS, WAY
from cityloom.interiors.cells import NONE
from cityloom.interiors.columns import Array
from cityloom.interiors.cores import FOOT, HEAD, WELL, CoreCells, Cores
from cityloom.interiors.corridors import Corridors, Gates, gates_in
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.lines import Lines, into, out_of
from cityloom.interiors.model import NO_ROOMS, NO_STAIRS, NO_WAY_IN, PIER, U_STAIRS
from cityloom.interiors.siting import Siting

#: In metres: what the stairs leave free behind an entrance that leads into a lobby, or has no hall.
_FIRST_ROOM = (2, 3.4)


@dataclass
class Layout:
    """Linked cells that agree in `brief`, `plot` and `label` are one room."""

    #: For each cell: its row in the briefs, or -1; its plot, or -1 for a common way; and that plot's row.
    brief: Array
    plot: Array
    suite: Array
    label: Array
    #: Whether the entrance needs it.
    is_entry: Array
    cores: Cores
    core_cells: CoreCells
    gates: Gates
    #: For each body: the cell behind its entrance; and how good its layout is, or -inf if it is no use.
    entry: Array
    score: Array
    #: What it would have failed of, such as NO_STAIRS.
    progress: Array


def begun(drawing: Drawing, seams: Lines, is_spine: Array | None, has_hall: Array) -> Layout:
    """With cores, and a hall or a lobby in the bodies that are to have one. Only blocks have spines."""
    cells, behind = drawing.cells, _behind_entrances(drawing)
    is_entry = (np.bincount(behind.ravel(), minlength=len(cells)) > 0) & cells.is_usable
    doors, body = drawing.shells.entrances, drawing.body
    along, deep = into(cells.centres(np.arange(len(cells))) - doors.point[body], doors.axis[body]).T
    is_spared = ~has_hall | drawing.briefs.has_lobby & ~drawing.bodies.is_thrifty
    is_first_room = is_spared[body] & (abs(along) < _FIRST_ROOM[0] / 2) & (deep < _FIRST_ROOM[1]) & (drawing.level == 0)
    cores, own = Siting(drawing, is_entry | is_first_room, is_spine).place()
    cells.relink(drawing.rules.passage)
    brief, plot, suite, label = np.full((4, len(cells)), -1)
    brief[own.cell], label[own.cell] = np.where(own.is_lift, LIFT, STAIRS), own.core
    is_lobby = (
        _lobbies(drawing, is_entry, np.where(brief < 0, np.maximum(2 * abs(along), abs(deep)), np.inf), behind[:, 0])
        & has_hall[body]
    )
    brief[is_lobby] = LOBBY if drawing.briefs.has_lobby else WAY

    gates = gates_in(seams, drawing.floors, drawing.keys, cells, drawing.rules.passage)
    gates = gates.take(np.asarray((brief[gates.cells] < 0).all(axis=(1, 2))))
    has_stairs = (drawing.bodies.storeys == 1) | (np.bincount(cores.body, minlength=len(drawing.bodies)) > 0)
    progress = np.where((behind[:, :-2] != NONE).all(axis=1), np.where(has_stairs, NO_ROOMS, NO_STAIRS), NO_WAY_IN)
    score = np.where(progress == NO_ROOMS, 0.0, -np.inf)
    return Layout(brief, plot, suite, label, is_entry, cores, own, gates, behind[:, 0], score, progress)


def _behind_entrances(drawing: Drawing) -> Array:
    """Shape (bodies, samples): the cells that the way in needs, the one straight ahead first.

    The last two are behind its bay's ends, which may be in the next outer wall.
    """
    doors, rules = drawing.shells.entrances, drawing.rules
    half = rules.entrance_width / 2 + PIER + 0.005
    offsets = [(along * rules.passage, rules.wall + 0.9 * rules.passage) for along in (0, -0.5, 0.5)]
    offsets += [(along * half, rules.wall + 0.02) for along in (-0.7, -0.35, 0, 0.35, 0.7, -1, 1)]
    points = doors.point[:, None] + out_of(np.array(offsets), doors.axis[:, None])
    return drawing.cells.at(drawing.shells.ground.repeat(len(offsets)), points.reshape(-1, 2)).reshape(len(doors), -1)


def _lobbies(drawing: Drawing, is_entry: Array, reach: Array, entry: Array) -> Array:
    """The cells behind each entrance, and as many more as its lobby's area asks for.

    `reach` is the side of the square behind the entrance that would hold each cell.
    """
    cells, briefs, body = drawing.cells, drawing.briefs, drawing.body
    if not briefs.most_area[LOBBY]:
        return is_entry
    ground = drawing.by_body(cells.floor, cells.area * (drawing.level == 0))
    area = np.clip(0.1 * ground, briefs.least_area[LOBBY], briefs.most_area[LOBBY])[body]
    is_near = (drawing.level == 0) & cells.is_usable & (reach * reach < area)
    piece = cells.pieces(np.where(is_entry | is_near, 0, -1))
    return np.asarray(is_entry | is_near & (piece == piece[entry][body]))


def joining_stairs(drawing: Drawing, layout: Layout, cost: Array, width: float) -> tuple[Corridors, Array]:
    """Corridors from where each floor is reached to the foot of every flight; and the bodies in which one is missed."""
    cells, own = drawing.cells, layout.core_cells
    cost = np.where(cells.is_usable, np.where(layout.brief >= 0, np.minimum(cost, 2), cost), np.inf)
    cost[own.cell[own.part == WELL]] = np.inf
    is_start, goal = np.isin(layout.brief, (WAY, LOBBY)), np.full(len(cells), -1)
    has_hall = (np.bincount(cells.floor, is_start) > 0)[cells.floor[own.cell]]
    is_reached = np.where(drawing.level[own.cell] > 0, layout.cores.form[own.core] == U_STAIRS, ~has_hall)
    is_start[own.cell[(own.part == HEAD) | (own.part == FOOT) & is_reached]] = True
    feet = own.take((own.part == FOOT) & ~is_reached)
    goal[feet.cell] = feet.core * len(drawing.floors) + cells.floor[feet.cell]
    if drawing.briefs.is_house:  # which has no further goals
        cost[~np.isin(cells.floor, cells.floor[feet.cell])] = np.inf
    corridors = Corridors(cells, cost, width, layout.gates, is_start, drawing.meter)
    corridors.reach(goal, np.zeros(len(cells)), joins=True)
    return corridors, drawing.body[feet.cell[~corridors.is_way[feet.cell]]]
