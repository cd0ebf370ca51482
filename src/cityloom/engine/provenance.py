"""Where a node came from, in terms that a user can act on: its feature or building, and the line that asked for it."""

import ast
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cityloom.base.diagnostics import MOST_EXAMPLES, first_few
from cityloom.base.roles import Role
from cityloom.engine.tree import Numbering, TreeBuilder, node_id
from cityloom.engine.values import Lanes, Value, groups, take
from cityloom.grammar.program import Goal
from cityloom.grammar.text import GrammarFile

_LONGEST_NAME = 100


class GoalCall(NamedTuple):
    """A call in a user's grammar, which asked for `goal` by the spelling `name`, or deferred a node of it."""

    goal: Goal
    name: str
    source: GrammarFile
    call: ast.Call


class Deferral(NamedTuple):
    """A call of `defer`, with the nodes that it handed on, in ascending order, and what it set on them."""

    call: GoalCall
    nodes: Lanes
    attributes: dict[str, Value]


class Provenance:
    """That of one growing tree. `features` holds each start shape's `source_id`, where it has one."""

    def __init__(self, tree: TreeBuilder, features: Sequence[str] = ()) -> None:
        self._tree, self._features = tree, [feature[:_LONGEST_NAME] for feature in features]
        self._calls = Numbering[GoalCall]()
        #: For each run of nodes that a call made, in order: its first, its end and the call's number. One is a filler.
        self._runs = [array("q", [-1]) for _ in range(3)]
        self.deferrals: list[Deferral] = []
        #: For each node, the number of the user's call that deferred it last, or -1. The last entry is a filler.
        self._deferrers = np.full(1, -1, np.int32)

    def add_call(self, call: GoalCall, nodes: Lanes) -> None:
        """Note that a call made the latest nodes."""
        for column, entry in zip(self._runs, (int(nodes[0]), int(nodes[-1]) + 1, self._calls[call]), strict=True):
            column.append(entry)

    def add_deferral(self, deferral: Deferral) -> None:
        self.deferrals.append(deferral)
        self._tree.overlays.append((deferral.nodes, deferral.attributes))
        if not deferral.call.source.is_bundled:
            if (needed := self._tree.nodes.length + 1) > len(self._deferrers):
                self._deferrers = np.pad(self._deferrers, (0, needed), constant_values=-1)
            self._deferrers[deferral.nodes] = self._calls[deferral.call]

    def nearest_calls(self, nodes: Lanes) -> Iterator[tuple[GoalCall | None, Lanes]]:
        """Some nodes, grouped by the user's call that deferred or made each, or else the nearest of its ancestors."""
        numbers, rows, going = np.full(len(nodes), -1), nodes, np.arange(len(nodes))
        while len(going):
            deferrers = self._deferrers.take(rows, mode="clip")
            numbers[going] = np.where(deferrers >= 0, deferrers, self._makers(rows))
            parents = self._tree.nodes.columns.parent[rows].astype(np.intp)
            goes_on = (numbers[going] < 0) & (parents >= 0)
            rows, going = parents[goes_on], going[goes_on]
        for number, lanes in groups(numbers + 1):
            yield self._calls.items[number - 1] if number else None, nodes[lanes]

    def settings(self, node: int) -> Iterator[tuple[GoalCall, dict[str, Value]]]:
        """The user's calls that set attributes on a node or above it, the nearest first, with the values there."""
        rows, runs = list(self._upward(node)), self._tree.attributes
        for row, number in zip(rows, self._makers(np.array(rows)).tolist(), strict=True):
            for call, nodes, attributes in reversed(self.deferrals):
                if not call.source.is_bundled and len(lanes := np.flatnonzero(nodes == row)):
                    yield call, {name: take(value, lanes) for name, value in attributes.items()}
            place = bisect_right(runs, row, key=lambda run: run.first) - 1
            if number >= 0 and place >= 0 and (lane := row - runs[place].first) < runs[place].size:
                values = {name: take(value, np.array([lane])) for name, value in runs[place].values.items()}
                yield self._calls.items[number], values

    def _makers(self, nodes: Lanes) -> Lanes:
        """The number of the user's call that made each node, or -1."""
        firsts, ends, numbers = (np.frombuffer(column, np.int64) for column in self._runs)
        places = np.searchsorted(firsts, nodes, side="right") - 1
        return np.where(nodes < ends[places], numbers[places], -1)

    def start(self, node: int) -> str:
        """The feature, tile or object that a node is part of."""
        start = self._tree.nodes.columns.start[node]
        return f"feature {self._features[start]!r}" if self._features else self._tree.start_ids[start]

    def path(self, node: int) -> str:
        """The names from a node's start shape down to it."""
        names = [self._tree.names.items[self._tree.nodes.columns.name[row]] for row in self._upward(node)]
        return " > ".join(reversed(names if len(names) <= 9 else [*names[:4], "…", *names[-4:]]))

    def examples(self, nodes: Lanes) -> tuple[str, ...]:
        """The first few features that some nodes are part of; or else buildings or, outside any, start shapes."""
        columns, ids = self._tree.nodes.columns, self._tree.start_ids
        if self._features:
            return first_few(self._features[start] for start in np.unique(columns.start[nodes]).tolist())
        rows = self._buildings(nodes)
        order = np.lexsort((columns.key[rows], self._id_ranks[(columns.parent[rows] >= 0) * 1, columns.start[rows]]))
        least = rows[order[:MOST_EXAMPLES]].tolist()
        return tuple(node_id(ids[columns.start[row]], columns.parent[row], columns.key[row]) for row in least)

    def _upward(self, node: int) -> Iterator[int]:
        while node >= 0:
            yield node
            node = int(self._tree.nodes.columns.parent[node])

    def _buildings(self, nodes: Lanes) -> Lanes:
        """The distinct outermost buildings at or above some nodes, and the roots of those that are in none."""
        columns, rows = self._tree.nodes.columns, np.unique(nodes)
        found = np.full(len(rows), -1)
        for _ in range(columns.depth[rows].max() + 1):
            found = np.where(columns.role[rows] == Role.BUILDING, rows, found)
            rows = np.where(columns.parent[rows] >= 0, columns.parent[rows], rows)
        return np.unique(np.where(found >= 0, found, rows))

    @cached_property
    def _id_ranks(self) -> Lanes:
        """Shape (2, starts): where a start shape's id sorts, and where those of the nodes below it do."""
        beginnings = [node_id(start, parent, 0) for parent in (-1, 0) for start in self._tree.start_ids]
        return np.argsort(np.argsort(beginnings)).reshape(2, -1)
