"""Which edits and attachments a shard depends on, judged from its receipt and its tree, with no start shape read."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from cityloom.base import limits
from cityloom.base.names import folded
from cityloom.engine.choice import ALIASES, Choice
from cityloom.results.query import NodeQuery
from cityloom.results.treefile import TreeFile
from cityloom.spec.edits import Edit, Selector
from cityloom.storage.receipts import Consulted

#: Gives a shard's stored tree, or None if it cannot be read.
TreeReader = Callable[[], TreeFile | None]
#: In metres: more than the rounding of a centre.
_SLACK = 1e-6


def packed_names(names: Iterable[str]) -> str:
    """Four bytes for each. Two names with one hash only cost a shard a needless build."""
    return base64.b64encode(np.unique(np.fromiter(map(_hash, names), "<u4")).tobytes()).decode()


def _hash(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))


class Relevance:
    """That of one list of selectors."""

    def __init__(self, selectors: Sequence[Selector], shards: int) -> None:
        self._selectors, self._is_small = selectors, shards <= limits.SEARCHED_SHARDS
        self._without_id = [number for number, one in enumerate(selectors) if one.id is None]
        self._by_start: dict[int, list[int]] = defaultdict(list)
        for number, one in enumerate(selectors):
            for name in Choice([one.id]).by_name if one.id else ():
                self._by_start[_hash(name)].append(number)

    def digests(self, consulted: Consulted, matched: Collection[str], read_tree: TreeReader | None) -> list[str]:
        """Those that selected a node when the shard was built, and the others that may now, in order.

        A shard that is being built has no tree to read, and needs none: it has just tried them all.
        """
        found = []
        for one in map(self._selectors.__getitem__, sorted({*self._without_id, *self._pointing_into(consulted)})):
            if one.digest in matched or (_is_near(one, consulted) and self._may_select(one, consulted, read_tree)):
                found.append(one.digest)
        return found

    def _pointing_into(self, consulted: Consulted) -> list[int]:
        hashes = np.frombuffer(base64.b64decode(consulted.starts), "<u4").tolist() if self._by_start else []
        return [number for one in hashes for number in self._by_start.get(one, ())]

    def _may_select(self, one: Selector, consulted: Consulted, read_tree: TreeReader | None) -> bool:
        # A name alone is settled by the receipt. To test attributes all over a large city would take too long.
        if not (one.id or one.area or (one.where and self._is_small)):
            return True
        if isinstance(one, Edit) and _may_select_as_it_was(one, consulted):
            return True
        return read_tree is not None and ((tree := read_tree()) is None or _selects(one, tree))


def _is_near(one: Selector, consulted: Consulted) -> bool:
    return (one.node is None or folded(one.node) in consulted.names) and _meet(one.area, consulted.area)


def _may_select_as_it_was(edit: Edit, consulted: Consulted) -> bool:
    """The tree does not show a node as it was before an edit or `defer` changed it, nor what it then passed down."""
    if not consulted.altered:
        return False
    is_named = edit.node is None or folded(edit.node) in consulted.altered
    passes_down = not set(edit.where).isdisjoint(consulted.altered_attributes)
    return passes_down or (is_named and _meet(edit.area, consulted.altered_area))


def _meet(area: Sequence[float] | None, box: Sequence[float] | None) -> bool:
    if area is None or box is None:
        return area is None
    return all(area[axis] <= box[axis + 2] + _SLACK and box[axis] <= area[axis + 2] + _SLACK for axis in (0, 1))


def _selects(one: Selector, tree: TreeFile) -> bool:
    area = one.area and [side + slack for side, slack in zip(one.area, (-2e-9, -2e-9, 2e-9, 2e-9), strict=True)]
    wanted = NodeQuery(names=[one.node] if one.node else (), where=one.where, area=area).matches(tree)
    if one.id is None:
        return bool(wanted.any())
    ids = [one.id]
    for name, ((_, key), *_) in Choice([one.id]).by_name.items():
        is_known = np.any([tree.attributes.compare(alias, name)[1] for alias in ALIASES], axis=0)
        roots = map(tree.id, np.flatnonzero(is_known & (tree.parents < 0)).tolist())
        ids += [root if key is None else f"{root}:{key:016x}" for root in roots]
    return any(row is not None and wanted[row] for row in map(tree.find, ids))
