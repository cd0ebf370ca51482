"""Carves homes and other suites into the rooms of their programmes, by a beam search on bit boards.

Rooms are placed in turn, those that are needed first. Each is a rectangle that touches a room that it may open off,
or else the hall grows out to it. Every suite keeps its best few layouts after each turn, and the best in the end.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.engine import keys, prices
from cityloom.engine.meter import Meter
from cityloom.interiors.boards import Boards, Rectangles, lowest, size
from cityloom.interiors.briefs import WAY, Briefs
from cityloom.interiors.columns import Array, ColumnTable, draw, numbered

_BEAM = 8
#: The most cells by which a hall grows to reach one room.
_LONGEST_SPUR = 5
#: What a room is worth if it is needed, and for each unit of its weight; and what a cell of each other kind costs.
_NEEDED, _WANTED = 100.0, 6.0
_HALL, _STRANDED, _CUT_OFF, _LEFT_OVER = 2.0, 0.9, 1.2, 2.5
#: A room may be so many times its greatest area, at a cost.
OVERSIZE = 1.3


@dataclass
class Suites(ColumnTable):
    key: Array
    area: Array
    is_thrifty: Array
    #: Shape (suites, turns): the room to place, or -1; and whether the suite needs it.
    turns: Array
    is_needed: Array
    #: Sets of squares: those to carve, the hall so far, those beside a corridor, and those that the first room needs.
    free: Array
    hall: Array
    doors: Array
    entry: Array
    #: Those that are lit, lit enough for a window of their own, on a street, and larger than a hall need be.
    lit: Array
    bright: Array
    street: Array
    large: Array


@dataclass
class Layouts(ColumnTable):
    """Shape (suites, beam), and for `rooms` (suites, beam, turns); without the beam in the end."""

    free: Array
    hall: Array
    rooms: Array
    score: Array


def carve(suites: Suites, boards: Boards, shapes: Rectangles, briefs: Briefs, lane: float, meter: Meter) -> Layouts:
    beam, share = _entered(suites, briefs), _generosity(suites, briefs)
    for turn in range(suites.turns.shape[1]):
        if turn:
            left = np.bitwise_or.reduce(beam.free * np.isfinite(beam.score), axis=1)
            shapes = shapes.take(shapes.squares & ~left[shapes.suite] == 0)
        meter.charge(prices.ROOM_TRIED, len(shapes))
        offers, merit = _offers(suites, shapes, briefs, turn, share, lane)
        if not len(offers):
            continue
        spurs = _spurs(beam, boards, briefs.off[suites.turns[:, turn], WAY] > 0)
        moves = _moves(beam, suites, offers, merit, spurs, briefs, turn)
        light_due = 2 * (briefs.daylight[suites.turns] & suites.is_needed)[:, turn + 1 :].sum(axis=1)
        advanced = _advanced(beam, moves, suites, boards, spurs, light_due, turn)
        # A suite with no offer keeps even its order, as it would in a batch of its own.
        moved = np.unique(offers.suite)
        for name, column in vars(beam).items():
            column[moved] = getattr(advanced, name)[moved]
    beam.score -= _LEFT_OVER * size(beam.free)
    chosen = np.arange(len(suites)), np.round(beam.score, 4).argmax(axis=1)
    return Layouts(**{name: column[chosen] for name, column in vars(beam).items()})


def _entered(suites: Suites, briefs: Briefs) -> Layouts:
    """One layout for each square by which a suite's hall could begin."""
    has_own_door = (briefs.is_off_corridor[suites.turns] & (suites.turns >= 0)).any(axis=1)
    left, starts = suites.doors * ((suites.hall == 0) & ~has_own_door), []
    for _ in range(_BEAM):
        starts.append(lowest(left))
        left = left & ~starts[-1]
    hall = np.stack(starts, axis=1)
    score = np.where((hall > 0) | (np.arange(_BEAM) == 0), -1.0 * size(hall & suites.lit[:, None]), -np.inf)
    rooms = np.zeros((*hall.shape, suites.turns.shape[1]), np.uint64)
    return Layouts(suites.free[:, None] & ~hall, suites.hall[:, None] | hall, rooms, score)


def _generosity(suites: Suites, briefs: Briefs) -> Array:
    """How far from their least areas to their greatest each suite's rooms should be."""
    least = np.round((briefs.least_area[suites.turns] * suites.is_needed).sum(axis=1), 4)
    share = np.clip(0.2 * suites.area / np.maximum(least, 20), 0.2, 0.6) + 0.2 * draw(suites.key, "size") - 0.1
    return np.asarray(share * ~suites.is_thrifty)


def _offers(
    suites: Suites, shapes: Rectangles, briefs: Briefs, turn: int, share: Array, lane: float
) -> tuple[Rectangles, Array]:
    """The rectangles that could be each suite's next room, and their merits wherever they stand."""
    row = suites.turns[:, turn]
    least, most = np.where(row >= 0, briefs.least_area[row], 1e9), briefs.most_area[row]
    area = shapes.short * shapes.long
    # Where cells are large, a room may be two of them whatever its area, and four if it is needed.
    is_few = shapes.edges <= np.where(suites.is_needed[:, turn], 8, 6)[shapes.suite]
    is_sized = (area >= least[shapes.suite]) & ((area <= OVERSIZE * most[shapes.suite]) | is_few)
    is_sized &= shapes.short >= briefs.width[row][shapes.suite]
    shapes, area = shapes.take(is_sized), area[is_sized]
    suite, row = shapes.suite, row[shapes.suite]

    lit, item, clearance = (
        size(shapes.squares & suites.lit[suite]),
        briefs.needs[row, 0] + 0.05,
        briefs.needs[row, 2] + lane,
    )
    fits = (shapes.short >= np.minimum(item, clearance)) & (shapes.long >= np.maximum(item, clearance + 0.05))
    fits &= (lit > 1) | (shapes.squares & suites.bright[suite] > 0) | ~briefs.daylight[row]
    fits &= (suites.entry[suite] & ~shapes.squares == 0) | (turn > 0)
    fits &= ((shapes.squares & suites.street[suite]) > 0) | ~briefs.street[row]
    wanted = (least + (np.minimum(most, suites.area) - least) * share)[suite]
    merit = -4 * (np.maximum(area / wanted, wanted / area) - 1) - 14 * np.maximum(0, area / most[suite] - 1)
    merit -= 4 * np.maximum(0, shapes.long / shapes.short - 1.6) * np.minimum(1, area / 10)
    # Where light is scarce, each room should take no more of it than it needs.
    is_scarce = (size(suites.lit) < 0.4 * size(suites.free))[suite]
    merit += np.where(
        briefs.daylight[row], 2.0 * (lit > 1) - 0.5 * is_scarce * lit, np.where(is_scarce, -1.0 * lit, 0.5 * (lit > 0))
    )
    merit += np.where(suites.is_needed[suite, turn], _NEEDED, _WANTED * briefs.weight[row])
    merit += keys.unit(keys.mix(numbered(suites.key, turn)[suite] + shapes.squares, 1))
    return shapes.take(fits), merit[fits]


@dataclass
class _Moves(ColumnTable):
    """Each gives one layout one more room, or leaves it as it is."""

    #: The layout, counted through all suites' beams.
    layout: Array
    squares: Array
    ring: Array
    #: The cells by which the hall grows.
    spur: Array
    score: Array


def _spurs(beam: Layouts, boards: Boards, may_grow: Array) -> list[Array]:
    """The squares that each hall reaches by none, one and more further cells."""
    spurs, wide = [beam.hall * may_grow[:, None]], boards.upright()
    for _ in range(_LONGEST_SPUR):
        spurs.append(spurs[-1] | wide.beside(spurs[-1]) & beam.free)
    return spurs


def _moves(
    beam: Layouts, suites: Suites, offers: Rectangles, merit: Array, spurs: list[Array], briefs: Briefs, turn: int
) -> _Moves:
    """Every offer that is free in a layout, and that can be entered there."""
    row, earlier = suites.turns[:, turn], suites.turns[:, :turn]

    def named(table: Array) -> Array:
        """Shape (suites, beam): the squares of the rooms that a table lets this one name."""
        squares, is_named = beam.hall * table[row, WAY, None], table[row[:, None], earlier]
        for other in np.flatnonzero(is_named.any(axis=0)):
            squares |= beam.rooms[..., other] * is_named[:, other, None]
        return np.asarray(squares)

    first_choice, any_choice, joined = named(briefs.off == 1), named(briefs.off > 0), named(briefs.joins > 0)
    beside = named(briefs.beside > 0) | ~np.uint64(0) * ~briefs.beside[row].any(axis=1, keepdims=True)
    # Place by place in the beam, which keeps every array flat.
    taken = ~(beam.free * np.isfinite(beam.score)).T.repeat(np.bincount(offers.suite, minlength=len(suites)), axis=1)
    layout, offer = np.divmod(np.flatnonzero(taken & offers.squares == 0), len(offers))
    layout += offers.suite[offer] * _BEAM
    doors = suites.doors * briefs.is_off_corridor[row] | suites.entry * (suites.hall == 0)
    ring, is_at_door = offers.ring[offer], (offers.squares & doors[offers.suite] > 0)[offer]
    is_entered = (ring & (any_choice | spurs[-1]).take(layout) > 0) | is_at_door
    kept = np.flatnonzero(is_entered & (ring & beside.take(layout) > 0))
    offer, layout, ring, is_at_door = offer[kept], layout[kept], ring[kept], is_at_door[kept]

    spur: Array = np.add.reduce([ring & reached.take(layout) == 0 for reached in spurs], dtype=np.int8)
    by_hall = np.where(spur > _LONGEST_SPUR, np.inf, _HALL * spur + (2.5 * (briefs.off[row, WAY] > 1))[layout // _BEAM])
    by_another = np.where(ring & any_choice.take(layout) > 0, 3.5, np.inf)
    direct = np.where(is_at_door | (ring & first_choice.take(layout) > 0), 0, by_another)
    score = (
        beam.score.take(layout) + merit[offer] - np.minimum(by_hall, direct) + 4.0 * (ring & joined.take(layout) > 0)
    )
    # A room that lies snugly leaves the rest in one piece.
    score -= 5.0 * size(ring & beam.free.take(layout)) / offers.edges[offer]
    return _Moves(layout, offers.squares[offer], ring, spur * (by_hall < direct), score)


def _advanced(
    beam: Layouts, moves: _Moves, suites: Suites, boards: Boards, spurs: list[Array], light_due: Array, turn: int
) -> Layouts:
    """The layouts with the best outlook after a move, or after none. Later rooms need `light_due` lit cells."""
    none = np.zeros(beam.score.size, np.uint64)
    moves = _Moves.joined([_Moves(np.arange(len(none)), none, none, none.astype(np.int8), beam.score.ravel()), moves])
    suite, left = moves.layout // _BEAM, beam.free.take(moves.layout) & ~moves.squares
    outlook = -_STRANDED * np.maximum(0, size(boards.take(suite).stranded(left)) - moves.spur)
    outlook -= 5 * np.maximum(0, light_due[suite] - size(left & suites.lit[suite]))
    few, is_real = _best_few(suite, moves.score + outlook, len(suites), 2 * _BEAM)
    moves, wide = moves.take(few), boards.upright()

    grown, toward = np.zeros_like(moves.squares), moves.ring
    for length in range(moves.spur.max(), 0, -1):
        step = lowest(toward & (spurs[length] & ~spurs[length - 1]).take(moves.layout)) * (moves.spur >= length)
        grown, toward = grown | step, np.where(moves.spur >= length, wide.beside(step), toward)
    free, hall = left[few] & ~grown, beam.hall.take(moves.layout) | grown
    score = np.where(is_real, moves.score - _HALL / 2 * size(grown & suites.large[:, None]), -np.inf)

    # What neither the hall nor the first room can reach is good for little.
    first = beam.rooms[..., 0].take(moves.layout)
    reached = wide.beside(hall | np.where(first > 0, first, moves.squares)) & free
    for _ in range(_LONGEST_SPUR + 1):
        reached |= wide.beside(reached) & free
    outlook = score + outlook[few] - _CUT_OFF * np.maximum(0, size(free & ~reached) - 3.0)
    kept = (
        np.argsort(-np.round(outlook, 4), axis=1, kind="stable")[:, :_BEAM]
        + np.arange(len(suites))[:, None] * 2 * _BEAM
    )
    rooms = beam.rooms.reshape(beam.score.size, -1)[moves.layout.take(kept)]
    rooms[..., turn] = moves.squares.take(kept)
    return Layouts(free.take(kept), hall.take(kept), rooms, score.take(kept))


def _best_few(suite: Array, score: Array, count: int, most: int) -> tuple[Array, Array]:
    """Shape (suites, most): the rows of each suite's highest scores, and which of those are its own and finite."""
    # One sort of whole numbers, each of which holds a suite, a score and a row.
    rank = np.rint(np.clip(2**12 - score, 0, 2**13 - 1) * 32).astype(np.int64)
    order, every = np.sort(suite << 44 | rank << 26 | np.arange(len(suite))), np.arange(count)[:, None]
    places = np.searchsorted(order, every << 44) + np.arange(most)
    is_own = places < np.searchsorted(order, every + 1 << 44)
    rows = order[np.where(is_own, places, places[:, :1])] & 2**26 - 1
    return rows, is_own & np.isfinite(score[rows])
