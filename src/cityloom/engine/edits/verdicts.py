"""One batch of new nodes, while the edits that may select any of them take their turns."""

from functools import cached_property

import numpy as np

from cityloom.base.names import folded
from cityloom.engine import prices
from cityloom.engine.edits.claims import PREFIX, claims_in
from cityloom.engine.edits.lineage import LINEAGE, Lineages
from cityloom.engine.edits.listing import EditList
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.outlines.table import each
from cityloom.engine.queue import Batch
from cityloom.engine.selection import holds, within
from cityloom.engine.tree import TreeBuilder, Triples
from cityloom.engine.values import Lanes, Unset, groups, take


class Verdicts:
    """Each edit sees the nodes as the earlier ones have left them. An edit is held as its number plus 1, or 0."""

    def __init__(self, edits: EditList, name: str, batch: Batch, tree: TreeBuilder, meter: Meter) -> None:
        self._edits, self._name, self._batch, self._tree, self._meter = edits, folded(name), batch, tree, meter
        self._count = len(batch.nodes)
        self.lineages = claims_in(batch.attributes.get(LINEAGE), self._count)
        #: For each attribute, the edit that set it on each node.
        self.setters: dict[str, Lanes] = {}
        #: The edit that gave each node its goal.
        self.renamers = np.zeros(self._count, np.intp)
        self.is_removed = np.zeros(self._count, bool)
        self._claims: dict[str, Lanes] = {}

    def select(self, number: int, lanes: Lanes, lineages: Lineages) -> Lanes:
        """Those of some lanes that pass an edit's tests, its id aside."""
        edit = self._edits.edits[number]
        self._meter.charge(prices.EDIT_TRIED, len(lanes) * (1 + len(edit.where)), 1 + len(edit.where))
        if edit.node:
            lanes = lanes[self._named(folded(edit.node), lanes)]
        if edit.area and len(lanes):
            lanes = lanes[within(self.centres[:, lanes], edit.area)]
        for name, wanted in edit.where.items():
            lanes = lanes[self._having(name, wanted, lanes)] if len(lanes) else lanes
        return lanes[lineages.lack(self.lineages[lanes], number)] if len(lanes) else lanes

    def apply(self, number: int, lanes: Lanes, lineages: Lineages) -> None:
        change = self._edits.changes[number]
        self._meter.charge(prices.EDIT_APPLIED, len(lanes) * (1 + len(change.values)), 1 + len(change.values))
        self.lineages[lanes] = lineages.joined_by(self.lineages[lanes], number)
        for name in change.values:
            if name not in self.setters:
                self.setters[name] = np.zeros(self._count, np.intp)
            won = lanes[np.abs(self.claims(name)[lanes]) <= number]
            self.setters[name][won] = self.claims(name)[won] = number + 1
        if change.goal:
            self.renamers[lanes], self.is_removed[lanes] = number + 1, False
        elif self._edits.edits[number].remove:
            self.is_removed[lanes] = True

    def claims(self, name: str) -> Lanes:
        if name not in self._claims:
            self._claims[name] = claims_in(self._batch.attributes.get(PREFIX + name), self._count)
        return self._claims[name]

    @cached_property
    def centres(self) -> Triples:
        self._meter.charge(prices.NODE_LOCATED, self._count)
        return self._tree.centres(self._batch.nodes)

    def _named(self, name: str, lanes: Lanes) -> Mask:
        found = np.empty(len(lanes), bool)
        for renamer, some in groups(self.renamers[lanes]):
            found[some] = name == (folded(self._edits.changes[renamer - 1].name) if renamer else self._name)
        return found

    def _having(self, name: str, wanted: object, lanes: Lanes) -> Mask:
        found = np.array(each(holds(take(self._batch.attributes.get(name, Unset), lanes), wanted), len(lanes)))
        for setter, some in groups(self.setters[name][lanes]) if name in self.setters else ():
            if setter:
                found[some] = self._edits.changes[setter - 1].values[name] == wanted
        return found
