"""Which edits have selected a node or one above it. None selects twice on a way down, so none can loop."""

import numpy as np

from cityloom.engine.hierarchy import Mask
from cityloom.engine.tree import Numbering
from cityloom.engine.values import Lanes, groups

#: The attribute that carries a node's lineage. No grammar can spell it.
LINEAGE = "edits above"


class Lineages:
    """Sets of edits, by number. The number 0 is the empty set."""

    def __init__(self) -> None:
        self._sets = Numbering[frozenset[int]]()
        assert self._sets[frozenset()] == 0

    def lack(self, lineages: Lanes, edit: int) -> Mask:
        found = np.ones(len(lineages), bool)
        for lineage, lanes in groups(lineages):
            found[lanes] = edit not in self._sets.items[lineage]
        return found

    def joined_by(self, lineages: Lanes, edit: int) -> Lanes:
        found = np.empty_like(lineages)
        for lineage, lanes in groups(lineages):
            found[lanes] = self._sets[self._sets.items[lineage] | {edit}]
        return found
