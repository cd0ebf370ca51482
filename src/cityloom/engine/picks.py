"""`picked`: chooses one of the siblings that exist, and checks at the end that it was true for one of each set.

The siblings' series is kept, so that a later rule can still ask which they are.
"""

import ast
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.base.diagnostics import Diagnostic
from cityloom.engine.frame import all_turns
from cityloom.engine.keys import Keys, mix, salted
from cityloom.engine.meter import Meter
from cityloom.engine.shapes import Shapes, shapes_in
from cityloom.engine.values import Column, Lanes, Make, Series, Value, columns, groups, take
from cityloom.geometry.primitives import Floats
from cityloom.grammar.text import GrammarFile

_STEPS_TO_MAKE_ONE = 64
_LOW_HALF = np.uint64(0xFFFF_FFFF)
_NONE = (
    "picked() is true for none of these siblings, as the one that it chose was cut down to nothing or never asked",
    "make the siblings last, so that each of them reaches this call",
)
_SEVERAL = (
    "picked() is true for several shapes here, as all the parts of one sibling share its pick",
    "to choose among a split's parts, use choice(); to mean them all, ask before splitting and pass the answer on",
)


class _Kept(NamedTuple):
    """Each lane of the series is one brood. `part` says which shape of an item is meant, where an item has several."""

    series: Series
    part: int

    def exists(self, lanes: Lanes, index: Column) -> NDArray[np.bool_]:
        item = take(self.series, lanes).item(index)
        return np.broadcast_to(shapes_in(item)[self.part].real, len(lanes))


class Broods:
    """The sets of siblings among which some may be nothing, numbered in the order in which they were made."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._kept: list[_Kept] = []
        self._firsts = [0]

    def keep(self, series: Series, lanes: int, parts: int) -> Series:
        """The same series, whose shapes know their brood. Each item is `parts` shapes."""
        self._meter.add(values=lanes * columns(series))
        broods = self._firsts[-1] + np.arange(lanes)
        for part in range(parts):
            self._kept.append(_Kept(series, part))
            self._firsts.append(self._firsts[-1] + lanes)
        return Series(series.length, (broods, *series.sources), partial(_in_brood, series.make, lanes))

    def existing(self, broods: Lanes, counts: Floats, drawn: Floats, key: Keys) -> Floats:
        """For each lane, the place that was `drawn` if that sibling exists, and else one of those that do."""
        self._meter.step(len(broods), 16 + len(self._kept) // 64)
        # The copies of a prototype have one brood, and keys of their own.
        _, one_lane, back = np.unique(key + broods.astype(np.uint64), return_index=True, return_inverse=True)
        distinct, counts, places, key = broods[one_lane], counts[one_lane], drawn[one_lane], key[one_lane]
        for number, rows in groups(np.searchsorted(self._firsts, distinct, side="right") - 1):
            kept, lanes = self._kept[number], distinct[rows] - self._firsts[number]
            self._meter.step(len(rows), _STEPS_TO_MAKE_ONE)
            is_missing = ~kept.exists(lanes, places[rows])
            if len(again := rows[is_missing]):
                places[again] = self._redraw(kept, lanes[is_missing], counts[again], key[again])
        return places[back]

    def _redraw(self, kept: _Kept, lanes: Lanes, counts: Floats, key: Keys) -> Keys:
        """Each sibling that exists draws a ticket with its place in the low half, and the least ticket wins."""
        self._meter.foresee(float(counts.sum()))
        least: Keys = np.full(len(lanes), np.iinfo(np.uint64).max)
        for rows, turn in all_turns(counts.astype(np.intp)):
            self._meter.step(len(rows), _STEPS_TO_MAKE_ONE)
            exists, place = kept.exists(lanes[rows], turn.astype(np.float64)), turn.astype(np.uint64)
            tickets = mix(key[rows] + place, salted(0, "redraw")) & ~_LOW_HALF | place
            np.minimum.at(least, rows[exists], tickets[exists])
        return least & _LOW_HALF


def _in_brood(make: Make, lanes: int, index: Column, broods: Lanes, *sources: Value) -> Value:
    made = make(index, *sources)
    if type(made) is Shapes:
        return made._replace(brood=broods)
    return tuple(shape._replace(brood=broods + part * lanes) for part, shape in enumerate(shapes_in(made)))


class Answers(NamedTuple):
    """A row for each shape that asked."""

    #: Which draw it took part in: one for each set of siblings and name.
    draw: Keys
    #: A hash of its box where it was picked, and else zero.
    winner: Keys
    node: Lanes
    node_key: Keys

    def distinct(self) -> "Answers":
        """One row for each draw and winner, in order. It is that of the least key, whatever the batches were."""
        order = np.lexsort((self.node_key, self.winner, self.draw))
        draw, winner = self.draw[order], self.winner[order]
        kept = order[np.append(True, (draw[1:] != draw[:-1]) | (winner[1:] != winner[:-1]))]
        return Answers(self.draw[kept], self.winner[kept], self.node[kept], self.node_key[kept])


class Picks:
    """The answers that each call of `picked` in a user's grammar has given."""

    def __init__(self) -> None:
        self._answers: dict[tuple[GrammarFile, ast.expr], list[Answers]] = {}

    def add(self, meter: Meter, source: GrammarFile, call: ast.expr, answers: Answers) -> None:
        answers = answers.distinct()
        meter.add(values=len(answers.draw))
        self._answers.setdefault((source, call), []).append(answers)

    def doubts(self) -> Iterator[tuple[GrammarFile, ast.expr, Diagnostic, Lanes]]:
        """Each warning, with a node for each draw that it concerns."""
        by_call = {
            where: Answers(*map(np.concatenate, zip(*parts, strict=True))).distinct()
            for where, parts in self._answers.items()
        }
        if not by_call:
            return
        # Siblings may go on to different rules, so a draw's winner may have asked at any call.
        won = np.concatenate([answers.draw[answers.winner > 0] for answers in by_call.values()])
        for (source, call), answers in by_call.items():
            winners = np.flatnonzero(answers.winner)
            _, first, count = np.unique(answers.draw[winners], return_index=True, return_counts=True)
            for words, rows in ((_NONE, ~np.isin(answers.draw, won)), (_SEVERAL, winners[first[count > 1]])):
                if len(nodes := answers.node[rows]):
                    yield source, call, source.describe(call, *words, "warning"), nodes


def box_hashes(s: Shapes, is_wanted: NDArray[np.bool_]) -> Keys:
    """A hash above zero of each wanted shape's box, and zero for the others."""
    hashes = np.zeros(len(is_wanted), np.uint64)
    for column in (*s.corner, *s.size):
        micrometres = np.round(np.broadcast_to(column, len(hashes)) * 1e6).astype(np.int64)
        hashes = hashes * np.uint64(1_000_003) + micrometres.view(np.uint64)
    return np.where(is_wanted, hashes | np.uint64(1), np.uint64(0))
