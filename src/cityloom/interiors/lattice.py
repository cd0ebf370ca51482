"""The lines on which a wing's inner walls may stand. They are the same on all its floors.

Lines run on from the wing's long outer walls, and whole bays lie between those. Each bay is cut into a narrow cell,
which suits a hall, and a wide one, which suits a bathroom.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import expand
from cityloom.interiors.columns import Array, ColumnTable, best, draw, numbered
from cityloom.interiors.lines import Lines, left_of
from cityloom.interiors.model import HAIR, JAMB, PARTITION, Bodies, Standards

_WIDEST_BAY = 3.2
#: The rim of cells round a wing, which holds what juts beyond its last lines, is this wide.
_RIM = 4.0
#: A corridor that is wider than this needs every cell to be as wide.
_WIDE_CELL = 1.7
_COARSEST = 2.7


@dataclass
class Lattice:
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


def lattice_of(
    each: Bodies, edges: Lines, bounds: Array, standards: Standards, corridor: float, most_cells: int | None
) -> Lattice:
    """`each` has a row for each wing, whose `edges` and `bounds` are those of its ground floor's clear space."""
    least = np.full(len(each), standards.door_width + 2 * JAMB + PARTITION)
    least[:] = max(least[0], (corridor + PARTITION) * (corridor > _WIDE_CELL))
    anchors = _spaced(_anchors(edges.take(each.grid[edges.owner, 0] == 0), bounds), max(2.3, least[0]))
    (span,) = np.nonzero(anchors.group[:-1] == anchors.group[1:])
    group, low, high = anchors.group[span], anchors.place[span], anchors.place[span + 1]
    wing, reach = group // 2, standards.wall - PARTITION / 2
    outer_low, outer_high = low - reach * anchors.inward[span], high - reach * anchors.inward[span + 1]
    given = each.grid[wing, group % 2]
    bays = np.where(
        given > 0, given, np.ceil((outer_high - outer_low) / np.minimum(each.bay[wing], _WIDEST_BAY) - HAIR)
    )
    pitch = (outer_high - outer_low) / bays
    while True:
        is_halved = (given == 0) & (pitch - reach * (1 + (bays == 1)) >= 2 * least[wing])
        is_even = (given == 0) & ~is_halved
        count = np.where(is_even, np.maximum(1, (high - low) // least[wing]), bays * (1 + is_halved)).astype(np.intp)
        cells = np.bincount(group, count, 2 * len(each)).reshape(-1, 2).prod(axis=1)
        if most_cells is None or not (is_too_fine := (cells > most_cells) & (least < _COARSEST)).any():
            break
        least[is_too_fine] *= 1.06

    row, place = expand(count)
    bay = np.where(is_halved[row], place // 2, place)
    begin, end = ((outer_low[row] + (bay + step) * pitch[row]).clip(low[row], high[row]) for step in (0, 1))
    luck = draw(
        numbered(
            each.key[wing[row]],
            2 * np.rint(10 * (begin - bounds[wing, group % 2][row])).astype(np.int64) + group[row] % 2,
        ),
        "line",
    )
    spare = np.clip((pitch - max(2.45, 2 * standards.lane + 0.5)) / 2, 0, standards.play) * (given > 0)
    lines = begin + spare[row] * (place > 0) * (most_cells is not None) * np.round(2 * luck - 1, 1)
    halves = np.where(luck < 0.5, begin + least[wing[row]], end - least[wing[row]])
    lines = np.where(is_halved[row] & (place % 2 == 1), halves, lines)
    lines = np.where(is_even[row], low[row] + place * ((high - low) / count)[row], lines)

    is_last = np.diff(anchors.group, append=-1) != 0
    first, last = anchors.place[np.roll(is_last, 1)], anchors.place[is_last]
    groups = np.concatenate([group[row], np.tile(np.arange(len(last)), 3)])
    lines = np.concatenate([lines, first - _RIM, last, last + _RIM])
    order = np.lexsort((lines, groups))
    return Lattice(lines[order], np.searchsorted(groups[order], np.arange(len(last) + 1)))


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
