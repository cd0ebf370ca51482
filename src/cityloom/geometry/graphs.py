"""Graphs as two arrays of their edges' ends."""

import numpy as np

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats


def components(count: int, one: Rows, other: Rows) -> Rows:
    """For each of `count` nodes, the lowest node that it is connected to."""
    root = np.arange(count)
    while len(one):
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while ((further := root[root]) != root).any():
            root = further
        one, other = root[one], root[other]
        one, other = one[is_apart := one != other], other[is_apart]
    return root


class Arrows:
    """Edges that each lead one way."""

    def __init__(self, count: int, source: Rows, target: Rows) -> None:
        self.source, self.target = source, target
        self._order, self._counts = np.argsort(source, kind="stable"), np.bincount(source, minlength=count)
        self._firsts = self._counts.cumsum() - self._counts

    def envelope(self, values: Floats, cost: Floats, changed: Rows | None = None, within: float = np.inf) -> Floats:
        """For each node, the least of any node's value plus the cost of the cheapest way from there.

        If the values are an envelope already but for some nodes, only those need be given as `changed`. No way
        is followed past a value of `within`.
        """
        least, nodes = values.astype(np.float64), np.flatnonzero(np.isfinite(values)) if changed is None else changed
        while len(nodes):
            edges = self._order[expand(self._counts[nodes], self._firsts[nodes])[1]]
            offered, reached = least[self.source[edges]] + cost[edges], self.target[edges]
            is_better = offered < np.minimum(least[reached] - 1e-6, within)
            np.minimum.at(least, reached[is_better], offered[is_better])
            nodes = np.unique(reached[is_better])
        return least
