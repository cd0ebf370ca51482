"""Picks what lies below one node of the parse tree out of a shard's meshes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cityloom.exporters.scene import SceneNode
from cityloom.results.treefile import TreeFile


class Subtrees:
    """In depth-first order a subtree is a range, so each part's triangles are sorted by their owners' places in it."""

    def __init__(self, tree: TreeFile, nodes: list[SceneNode]) -> None:
        self._nodes, (self._places, self._sizes) = nodes, tree.subtrees()
        self._sorted, ranges = [], []
        for node in nodes:
            places = [self._places[part.owners] for part in node.parts] if node.owner is None else []
            self._sorted.append([(np.argsort(some, kind="stable"), np.sort(some)) for some in places])
            every = np.concatenate(places) if node.owner is None else self._places[[node.owner]]
            ranges.append((every.min(), every.max()))
        self._lows, self._highs = np.array(ranges).reshape(-1, 2).T

    def of(self, row: int) -> Iterator[SceneNode]:
        first, end = self._places[row], self._places[row] + self._sizes[row]
        for number in np.flatnonzero((self._lows < end) & (self._highs >= first)):
            node, parts = self._nodes[number], []
            for part, (by_place, places) in zip(node.parts, self._sorted[number], strict=False):
                if len(inside := by_place[places.searchsorted(first) : places.searchsorted(end)]):
                    parts.append(part.take(np.sort(inside)))
            if parts or node.owner is not None:
                yield replace(node, parts=parts or node.parts)
