"""Applies the edits to one shard's nodes."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from cityloom.base.names import folded
from cityloom.base.roles import ROLE
from cityloom.engine import prices
from cityloom.engine.alterations import Alterations
from cityloom.engine.edits.claims import PREFIX, claimed, claims_in, overlaid
from cityloom.engine.edits.lineage import LINEAGE, Lineages
from cityloom.engine.edits.listing import EditList, check_light
from cityloom.engine.edits.verdicts import Verdicts
from cityloom.engine.keys import Keys
from cityloom.engine.meter import Meter
from cityloom.engine.queue import Batch
from cityloom.engine.tree import LIGHT, TreeBuilder
from cityloom.engine.values import Lanes, Unset, Value, groups
from cityloom.grammar.program import Goal
from cityloom.spec.edits import Edit

#: The name that a node had before an edit gave it a goal. Only that goal's rule can read it.
FORMER_GOAL = "former_goal"


class Editor:
    """`attributes` and `start_keys` are those of the tree's start shapes."""

    def __init__(
        self,
        edits: EditList,
        tree: TreeBuilder,
        meter: Meter,
        alterations: Alterations,
        attributes: Mapping[str, Value],
        start_keys: Keys,
    ) -> None:
        self._edits, self._tree, self._meter, self._lineages = edits, tree, meter, Lineages()
        self._alterations = alterations
        #: The edits with an id, by their node's key: each one's number, its start shape, and whether it is that.
        self._by_key: dict[int, set[tuple[int, int, bool]]] = defaultdict(set)
        for one, start, key in edits.choice.targets(tree.start_ids, attributes):
            found = {(number, start, key is None) for number in edits.by_id[one]}
            self._by_key[int(start_keys[start]) if key is None else key] |= found
        self._keys = np.array(sorted(self._by_key), np.uint64)
        #: The others, by the name that they ask for.
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for number in edits.without_id:
            self._by_name[folded(edits.edits[number].node or "")].append(number)
        #: Those that may select anything here.
        self.numbers = {*edits.without_id, *(number for some in self._by_key.values() for number, _, _ in some)}
        changes = [edits.changes[number] for number in self.numbers]
        self._set = {name for change in changes for name in change.values} - {ROLE}
        tested = {name for number in self.numbers for name in edits.edits[number].where}
        self._wanted: dict[frozenset[str], frozenset[str]] = {}
        self._carried = frozenset({LINEAGE, *tested, *(PREFIX + name for name in self._set)}).union(
            *{change.goal.attributes for change in changes if change.goal}
        )
        #: Each edit that has selected any nodes, with those, in the order in which it did.
        self.applied: list[tuple[int, Lanes]] = []
        self.removed: list[Lanes] = []
        self.renamed: list[Lanes] = []

    def carried_with(self, read: frozenset[str]) -> frozenset[str]:
        """The attributes that must travel with a node whose goal's rules may `read` some."""
        if read not in self._wanted:
            self._wanted[read] = (read | self._carried) - {FORMER_GOAL}
        return self._wanted[read]

    def overrule(self, batch: Batch, own: Mapping[str, Value], read: list[str]) -> None:
        """Uphold the claims on the `own` attributes that a rule, which has `read` some, gave a batch's nodes."""
        count = len(batch.nodes)
        for name in sorted(self._set.intersection(own)):
            claims = claims_in(batch.attributes.get(PREFIX + name), count)
            if len(lanes := np.flatnonzero(claims > 0)):
                self._meter.charge(prices.EDIT_APPLIED, count)
                if name in read:
                    batch.attributes[PREFIX + name] = -np.abs(claims).astype(np.float64)
                else:
                    self._lay(batch, name, own[name], lanes, claims)

    def edit(self, name: str, goal: Goal | None, batch: Batch) -> list[tuple[Goal, Batch]]:
        """Returns the nodes that are left, by the goals that they now ask for. A mark or a model has none."""
        by_id, without_id = self._identified(batch.nodes), self._by_name[folded(name)] + self._by_name[""]
        if not (by_id or without_id):
            return [(goal, batch)] if goal else []
        verdicts, applied = Verdicts(self._edits, name, batch, self._tree, self._meter), len(self.applied)
        waiting, names = sorted([*by_id, *without_id]), {folded(name)}
        while waiting:
            number = heapq.heappop(waiting)
            lanes = np.array(by_id[number]) if number in by_id else np.arange(len(batch.nodes))
            if len(lanes := verdicts.select(number, lanes, self._lineages)):
                if folded(name) == LIGHT:
                    check_light(number, self._edits.changes[number])
                verdicts.apply(number, lanes, self._lineages)
                self.applied.append((number, batch.nodes[lanes]))
                if (renamed := folded(self._edits.changes[number].name)) and renamed not in names:
                    names.add(renamed)
                    waiting = sorted(waiting + [later for later in self._by_name[renamed] if later > number])
        if len(self.applied) == applied:
            return [(goal, batch)] if goal else []
        touched = np.concatenate([nodes for _, nodes in self.applied[applied:]])
        self._alterations.add(self._tree, touched, verdicts.setters)
        self._alterations.names |= names
        return list(self._settle(verdicts, name, goal, batch))

    def above(self, node: int) -> list[tuple[int, Edit]]:
        """The edits that have selected a node or one above it, the last first."""
        line = []
        while node >= 0:
            line.append(node)
            node = int(self._tree.nodes.columns.parent[node])
        numbers = {number for number, nodes in self.applied if np.isin(nodes, line).any()}
        return [(number, self._edits.edits[number]) for number in sorted(numbers, reverse=True)]

    def _identified(self, nodes: Lanes) -> dict[int, list[int]]:
        """For each edit whose id is that of some of the nodes, their lanes."""
        found: dict[int, list[int]] = defaultdict(list)
        if len(self._keys):
            self._meter.charge(prices.EDIT_TRIED, len(nodes))
            columns = self._tree.nodes.columns
            keys = columns.key[nodes]
            for lane in np.flatnonzero(self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys).tolist():
                for number, start, is_root in self._by_key[int(keys[lane])]:
                    if columns.start[nodes[lane]] == start and is_root == (columns.parent[nodes[lane]] < 0):
                        found[number].append(lane)
        return found

    def _settle(self, verdicts: Verdicts, name: str, goal: Goal | None, batch: Batch) -> Iterator[tuple[Goal, Batch]]:
        tree, changes = self._tree, self._edits.changes
        batch.attributes[LINEAGE] = verdicts.lineages.astype(np.float64)
        for attribute, setters in sorted(verdicts.setters.items()):
            if len(lanes := np.flatnonzero(setters)):
                self._lay(batch, attribute, batch.attributes.get(attribute, Unset), lanes, setters)
                if attribute != ROLE:  # which the nodes below do not take on
                    batch.attributes[PREFIX + attribute] = verdicts.claims(attribute).astype(np.float64)
        self.removed += filter(len, [batch.nodes[verdicts.is_removed]])
        if len(renamed := np.flatnonzero(verdicts.renamers)):
            batch.attributes[FORMER_GOAL] = overlaid(self._meter, Unset, len(batch.nodes), renamed, name)
        by_goal: dict[Goal | None, list[Lanes]] = defaultdict(list)
        for renamer, lanes in groups(verdicts.renamers):
            new_name, new_goal = (changes[renamer - 1].name, changes[renamer - 1].goal) if renamer else (name, goal)
            if renamer:
                tree.nodes.columns.name[batch.nodes[lanes]] = tree.names[new_name]
                self.renamed.append(batch.nodes[lanes])
            by_goal[new_goal].append(lanes[~verdicts.is_removed[lanes]])
        for asked, parts in by_goal.items():
            if asked and len(lanes := np.sort(np.concatenate(parts))):
                yield asked, batch.take(self._meter, lanes)

    def _lay(self, batch: Batch, name: str, under: Value, lanes: Lanes, claims: Lanes) -> None:
        """Set an attribute in some lanes, for the rules and in the tree."""
        values = claimed(self._meter, self._edits.changes, name, claims[lanes])
        batch.attributes[name] = overlaid(self._meter, under, len(batch.nodes), lanes, values)
        self._tree.overlays.append((batch.nodes[lanes], {name: values}))
