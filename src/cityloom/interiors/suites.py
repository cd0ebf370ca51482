"""Hands suites to the search in `carving`, and gives every one of their cells to a room."""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors import boards as bits
from cityloom.interiors.briefs import PASSABLE, STORE, WAY
from cityloom.interiors.carving import OVERSIZE, Suites, carve
from cityloom.interiors.cells import NONE, PlanCells
from cityloom.interiors.columns import Array, ColumnTable, best
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.layout import Layout

_AT_ONCE = 1024
_HALL = -1
#: In square metres: what has no way in, and is larger than this, stays solid rather than swell a bathroom.
_MOST_FORCED = 12


@dataclass
class Orders(ColumnTable):
    """What each suite is to hold."""

    key: Array
    #: Shape (suites, briefs): how many of each room it needs, and how many it may have.
    fewest: Array
    most: Array
    is_thrifty: Array


@dataclass
class Carved:
    #: For each suite: its score, the area that the search left over, and with shape (suites, briefs) its rooms.
    score: Array
    waste: Array
    counts: Array


def numbered_among(label: Array, is_own: Array) -> tuple[Array, Array]:
    """The labels that some cells have, and each cell's place among those, or -1."""
    found, place = np.unique(label[is_own], return_inverse=True)
    number = np.full(len(label), -1)
    number[is_own] = place
    return found, number


def carve_into(layout: Layout, drawing: Drawing, suite: Array, is_way: Array, orders: Orders, lane: float) -> Carved:
    """`suite` numbers the cells of each from 0. Those of `is_way` are halls within a suite, and corridors outside."""
    cells, briefs, count = drawing.cells, drawing.briefs, len(orders)
    if not count:
        return Carved(np.zeros(0), np.zeros(0), orders.most)
    turns, is_needed = _turns(orders)
    turn, score = np.full(len(cells), turns.shape[1]), np.zeros(count)
    is_lit, is_door = cells.is_lit & ~layout.is_entry, np.asarray((is_way & (suite < 0))[cells.link].any(axis=1))
    worth = 1.0 + 2 * is_lit + 4 * is_door + 50 * is_way
    flags: dict[str, Array] = {"free": cells.is_usable & ~is_way, "hall": is_way, "doors": is_door}
    flags |= {"entry": layout.is_entry & ~is_way, "lit": is_lit, "bright": is_lit & (cells.light.max(axis=1) >= 1.5)}
    flags |= {"street": cells.is_on_street, "large": cells.area > 2}
    for first in range(0, count, _AT_ONCE):
        some, cell = slice(first, first + _AT_ONCE), np.flatnonzero((suite >= first) & (suite < first + _AT_ONCE))
        boards, squares = bits.boards_of(cells, cell, suite[cell] - first, worth[cell])
        sets = {name: bits.packed(flag[squares]) for name, flag in flags.items()}
        area = np.round(cells.area[squares].sum(axis=1), 4)
        suites = Suites(orders.key[some], area, orders.is_thrifty[some], turns[some], is_needed[some], **sets)
        largest = OVERSIZE * (briefs.most_area[suites.turns] * (suites.turns >= 0)).max(axis=1)
        shapes = bits.rectangles_in(boards, squares, suites.free, cells.clear, np.maximum(largest, 30))
        layouts = carve(suites, boards, shapes, briefs, lane, drawing.meter)
        own, number, square = np.nonzero(bits.unpacked(np.column_stack([layouts.hall, layouts.rooms])))
        turn[squares[own, square]], score[some] = number + _HALL, layouts.score

    # After its turns, each suite has a store for what is left over, and last its hall.
    rows, cell = np.column_stack([turns, np.tile([STORE, WAY], (count, 1))]), np.flatnonzero((suite >= 0) & ~is_way)
    label = np.full(len(cells), -1)
    label[cell] = suite[cell] * rows.shape[1] + turn[cell] % rows.shape[1]
    is_left = (turn == turns.shape[1]) & (label >= 0)
    most_area = (briefs.most_area[rows] * (rows != WAY)).ravel()
    spare = _absorb(cells, label, is_left, suite, most_area, briefs.daylight[rows].ravel(), is_door)
    layout.brief[cell] = rows.take(label[cell])
    layout.label[cell] = np.where(layout.brief[cell] == WAY, -1, label[cell] % rows.shape[1])
    layout.brief[spare], layout.plot[spare], layout.suite[spare], layout.label[spare] = WAY, -1, -1, -1
    is_way |= spare
    placed = np.unique(label[cell])
    counts = np.bincount(placed // rows.shape[1] * len(briefs) + rows.take(placed), minlength=count * len(briefs))
    return Carved(score, np.bincount(suite[is_left], cells.area[is_left], count), counts.reshape(count, -1))


def _turns(orders: Orders) -> tuple[Array, Array]:
    """Shape (suites, turns): each one's rooms, those that it needs first, and then -1; and which it needs."""
    counts = np.concatenate([orders.fewest, orders.most - orders.fewest], axis=1)
    ends = np.cumsum(counts, axis=1)
    place = (np.arange(max(1, ends[:, -1].max()))[:, None] >= ends[:, None]).sum(axis=2)
    briefs = orders.most.shape[1]
    return np.where(place < 2 * briefs, place % briefs, -1), place < briefs


def _absorb(
    cells: PlanCells, label: Array, is_left: Array, suite: Array, most_area: Array, likes_light: Array, is_door: Array
) -> Array:
    """Give each run of cells that no room took to the room beside it that has most use for them, if one has any.

    Returns the cells that are better left to the corridor.
    """
    piece = cells.pieces(np.where(is_left, suite, -1))
    cell, side = np.nonzero(is_left[:, None] & (cells.link != NONE))
    other = cells.link[cell, side]
    is_room = (suite[other] == suite[cell]) & ~is_left[other] & (label[other] >= 0)
    pairs, contact = np.unique(piece[cell[is_room]] * len(most_area) + label[other[is_room]], return_counts=True)
    run, room = np.divmod(pairs, len(most_area))
    spare = np.bincount(piece + 1, cells.area)[run + 1]
    fullness = (np.bincount(label + 1, cells.area, len(most_area) + 1)[room + 1] + spare) / np.maximum(
        most_area[room], 1
    )
    score = np.minimum(contact, 3) - np.where(most_area[room] > 0, 4 * np.maximum(0.6, fullness), 5 + spare / 2)
    score += 3.5 * (likes_light[room] & np.isin(run, piece[cells.is_lit]))  # a store would waste its windows
    is_large, has_way_in = spare >= 2.5, np.isin(run, run[(most_area[room] == 0) | (most_area[room] > PASSABLE)])
    is_outside = is_large & ~has_way_in & np.isin(run, piece[is_door])
    chosen = best(
        ~is_outside & ((score > -3.5) | ~(is_large & has_way_in) & (spare < _MOST_FORCED)), run, np.round(score, 4)
    )
    taker = np.full(piece.max() + 2, -1)
    taker[run[chosen]] = room[chosen]
    label[:] = np.where(taker[piece] >= 0, taker[piece], label)
    return np.isin(piece, run[is_outside])
