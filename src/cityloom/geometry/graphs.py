"""Graphs as two arrays of their edges' ends."""

import numpy as np

from cityloom.geometry.indices import Rows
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


def envelope(values: Floats, one: Rows, other: Rows, cost: Floats) -> Floats:
    """For each node, the least of any node's value plus the cost of the cheapest way from there."""
    source, target, cost = np.r_[one, other], np.r_[other, one], np.r_[cost, cost]
    least, has_fallen = values.astype(np.float64), np.isfinite(values)
    while len(edges := np.flatnonzero(has_fallen[source])):
        offered = least[source[edges]] + cost[edges]
        is_better = offered < least[target[edges]] - 1e-6
        np.minimum.at(least, reached := target[edges[is_better]], offered[is_better])
        has_fallen[:] = False
        has_fallen[reached] = True
    return least
