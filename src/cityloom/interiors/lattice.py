"""The lines on which a wing's inner walls may stand. They are the same on all its floors.

Lines run on from the wing's long outer walls, and whole bays lie between those. Each bay is cut into a narrow cell,
which suits a hall, and a wide one, which suits a bathroom.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import expand
from cityloom.interiors.columns import Array, ColumnTable, best, draw, numbered
from cityloom.interiors.lines import Lines, left_of
from cityloom.interiors.model import HAIR, JAMB, PARTITION, SQUARES, Bodies, Standards

_WIDEST_BAY = 3.2
#: The rim of cells round a wing, which holds what juts beyond its last lines, is this wide.
_RIM = 4.0
_COARSEST, _MOST_STRAY = 2.7, 0.3


@dataclass
class PlanLattice:
    """Wing w has the lines from `first[2 w]` along x, and those from `first[2 w + 1]` along z."""

    lines: Array
    first: Array

    @property
    def shape(self) -> Array:
        """Shape (wings, 2): the columns and rows of cells, with the rim."""
        return np.diff(self.first).reshape(-1, 2) - 1

    def place_of(self, wing: Array, points: Array) -> Array:
        """Shape (points, 2): the column and the row that each lies in, or the nearest."""
        group = 2 * wing[:, None] + np.arange(2)
        own = _in_order(np.arange(len(self.first) - 1).repeat(np.diff(self.first)), self.lines)
        found = np.searchsorted(own, _in_order(group, points), side="right") - 1 - self.first[group]
        return np.asarray(found.clip(0, self.shape[wing] - 1))


def _in_order(group: Array, metres: Array) -> Array:
    """Whole numbers that sort by group and place, so that no answer depends on the batch."""
    return np.asarray(group * 2**40 + np.rint(metres * 1e4).astype(np.int64))


@dataclass
class _Anchors(ColumnTable):
    #: Twice its wing, and 1 more along z.
    group: Array
    place: Array
    #: 1 if the inside lies beyond it, and -1 if before it.
    inward: Array
    weight: Array


@dataclass
class _Spans(ColumnTable):
    """From one anchor to the next."""

    group: Array
    key: Array
    low: Array
    high: Array
    #: Its bays are measured between the outer walls' outer faces, as a facade's are.
    outer_low: Array
    pitch: Array
    bays: Array
    #: Whether it must keep to a given grid; and the least that a bay has between its lines.
    is_given: Array
    room: Array


def lattice_of(each: Bodies, edges: Lines, bounds: Array, standards: Standards, is_house: bool) -> PlanLattice:
    """`each` has a row for each wing, whose `edges` and `bounds` are those of its ground floor's clear space."""
    narrowest = standards.door_width + 2 * JAMB + PARTITION
    anchors = _spaced(_anchors(edges.take(each.grid[edges.owner, 0] == 0), bounds), max(2.3, narrowest))
    spans, least = _spans(anchors, each, standards.wall - PARTITION / 2), np.full(len(each), narrowest)
    # A house is carved as one board, so a large one has larger cells.
    while is_house:
        cells = (
            np.bincount(spans.group, _counts(spans, least[spans.group // 2]), 2 * len(each)).reshape(-1, 2).prod(axis=1)
        )
        if not (is_too_fine := (cells > SQUARES) & (least < _COARSEST)).any():
            break
        least[is_too_fine] *= 1.06
    group, lines = _lines(spans, least[spans.group // 2], standards, is_house)

    is_last = np.diff(anchors.group, append=-1) != 0
    first, last = anchors.place[np.roll(is_last, 1)], anchors.place[is_last]
    groups = np.concatenate([group, np.tile(np.arange(len(last)), 3)])
    lines = np.concatenate([lines, first - _RIM, last, last + _RIM])
    order = np.lexsort((lines, groups))
    return PlanLattice(lines[order], np.searchsorted(groups[order], np.arange(len(last) + 1)))


def _spans(anchors: _Anchors, each: Bodies, reach: float) -> _Spans:
    """`reach` is how far an outer wall's outer face lies beyond its anchor."""
    (first,) = np.nonzero(anchors.group[:-1] == anchors.group[1:])
    group, outer = anchors.group[first], anchors.place - reach * anchors.inward
    wing, length = group // 2, outer[first + 1] - outer[first]
    given = each.grid[wing, group % 2]
    bays = np.where(given > 0, given, np.ceil(length / np.minimum(each.bay[wing], _WIDEST_BAY) - HAIR))
    key = numbered(each.key[wing], first - np.searchsorted(anchors.group, 2 * wing))
    room = length / bays - reach * (1 + (bays == 1))
    return _Spans(
        group, key, anchors.place[first], anchors.place[first + 1], outer[first], length / bays, bays, given > 0, room
    )


def _counts(spans: _Spans, least: Array) -> Array:
    """Two cells for each bay where those fit, and else as many equal ones as do."""
    free = np.where(spans.room >= 2 * least, 2 * spans.bays, np.maximum(1, (spans.high - spans.low) // least))
    return np.where(spans.is_given, spans.bays, free).astype(np.intp)


def _lines(spans: _Spans, least: Array, standards: Standards, is_house: bool) -> tuple[Array, Array]:
    """The line at which each cell begins, and its group."""
    count = _counts(spans, least)
    row, place = expand(count)
    spans, least, count = spans.take(row), least[row], count[row]
    is_halved = ~spans.is_given & (spans.room >= 2 * least)
    bay = np.where(is_halved, place // 2, place)
    play = np.clip((spans.pitch - max(2.45, 2 * standards.lane + 0.5)) / 2, 0, standards.play)

    def line_of(bay: Array) -> Array:
        """A house's lines stray. Where it is free, every other one does, until a bay is just stairs and a hall wide."""
        luck = 2 * draw(numbered(spans.key, bay), "stray") - 1
        stray = np.where(
            spans.is_given,
            play * np.round(luck, 1),
            np.minimum(spans.room - 2 * least, _MOST_STRAY) * np.sign(luck) * (bay % 2),
        )
        strayed = spans.outer_low + bay * spans.pitch + stray * (is_house & (bay > 0) & (bay < spans.bays))
        return np.asarray(strayed.clip(spans.low, spans.high))

    begin, end = line_of(bay), line_of(bay + 1)
    halves = np.where(draw(numbered(spans.key, bay), "half") < 0.5, begin + least, end - least)
    equal = spans.low + place * (spans.high - spans.low) / count
    return spans.group, np.where(
        is_halved & (place % 2 == 1), halves, np.where(is_halved | spans.is_given, begin, equal)
    )


def _anchors(edges: Lines, bounds: Array) -> _Anchors:
    """A line just behind each wall that runs along an axis, and at each end of the wing."""
    inward = left_of(edges.axis)
    axis, every = abs(inward).argmax(axis=1), np.arange(len(edges))
    sign, (begin, end) = np.sign(inward[every, axis]), (edges.begin[every, axis], edges.end[every, axis])
    # A wall that is nearly straight is kept wholly within its cells, which leaves no sliver beyond them.
    place = (begin + end) / 2 - sign * np.where(abs(end - begin) <= 0.4, abs(end - begin) / 2, 0)
    walls = _Anchors(2 * edges.owner + axis, place, sign, np.round(edges.length, 4))
    group = np.tile(np.arange(2 * len(bounds)).reshape(-1, 2), 2).ravel()
    ends = _Anchors(group, bounds.ravel(), np.tile([1.0, 1, -1, -1], len(bounds)), np.zeros(len(group)))
    found = _Anchors.joined([walls.take((abs(inward).min(axis=1) < 0.14) & (edges.length >= 1.2)), ends])
    found.place -= found.inward * PARTITION / 2
    return found


def _spaced(anchors: _Anchors, apart: float) -> _Anchors:
    """In order, without those that are too near to a heavier one."""
    is_left, kept = np.ones(len(anchors), bool), []
    taken = np.zeros(anchors.group.max() + 1)
    while is_left.any():
        kept.append(best(is_left, anchors.group, anchors.weight))
        taken[anchors.group[kept[-1]]] = anchors.place[kept[-1]]
        is_left &= abs(anchors.place - taken[anchors.group]) >= apart
    anchors = anchors.take(np.concatenate(kept))
    return anchors.take(np.lexsort((anchors.place, anchors.group)))
