"""A sloping slab for each flight of stairs: a run of three or more like steps, each next to the last and above it."""

import numpy as np

from cityloom.base.roles import Role
from cityloom.engine.hierarchy import Mask
from cityloom.engine.tree import ParseTree
from cityloom.geometry.primitives import BOX
from cityloom.mesh.proxies.boxes import Boxes, made_of

#: In metres: the least and the most that a step rises, and how far it may overlap or miss the last.
_LEAST_RISE, _MOST_RISE, _NOSING = 0.01, 0.4, 0.05


def ramps(tree: ParseTree, leaves: Boxes, left: Mask) -> tuple[Boxes, Mask]:
    """The slabs, and the leaves that they stand for."""
    rows = np.flatnonzero(left & made_of(tree, BOX) & tree.playing(Role.STAIRS)[leaves.node])
    in_flight, steps, basis = np.zeros(len(leaves), bool), leaves.take(rows), tree.leaves.basis[rows]
    if not len(rows):
        return steps, in_flight
    # A flight climbs along its steps' shorter side, which is made their z.
    axes, is_turned = tree.axes[basis], steps.sizes[:, 0] < steps.sizes[:, 2]
    axes[is_turned] = axes[is_turned][:, ::-1] * np.array([-1, 1, 1])[:, None]
    low, high = steps.span(axes)
    width, _, tread = (high - low).T
    # The half millimetres are shifted off the round numbers, at which steps stand.
    key = np.round(np.stack([steps.node, basis, is_turned, low[:, 0] + 1.37e-4, width + 1.37e-4, tread + 1.37e-4]), 3)
    order = np.lexsort((high[:, 1], *key))
    _, up, onward = np.diff(high[order], axis=0).T
    follows = (np.diff(key[:, order]) == 0).all(axis=0) & (up > _LEAST_RISE) & (up <= _MOST_RISE)
    follows &= np.abs(np.abs(onward) - tread[order[1:]]) < _NOSING
    starts = np.flatnonzero(np.append(True, ~follows))
    count = np.diff(starts, append=len(rows))
    in_flight[rows[order]] = np.repeat(count >= 3, count)
    starts, count = starts[count >= 3], count[count >= 3]
    lowest, highest = order[starts], order[starts + count - 1]
    _, rise, run = (high[highest] - high[lowest]).T / (count - 1)

    # From the floor before the first step to the landing, one riser above the last.
    origin, edges = low[lowest], np.zeros((len(count), 3, 3))
    origin[:, 1], origin[:, 2] = high[lowest, 1] - 2 * rise, np.where(run > 0, low[lowest, 2], high[lowest, 2])
    edges[:, 0, 0], edges[:, 1, 1] = width[lowest], rise
    edges[:, 2, 1], edges[:, 2, 2] = (count + 1) * rise, count * run
    origin[run < 0] += edges[run < 0, 2]  # so that no slab is mirrored
    edges[run < 0, 2] *= -1
    axes = axes[lowest]
    slabs = Boxes(steps.node[lowest], np.einsum("nk,nkj->nj", origin, axes), np.einsum("nek,nkj->nej", edges, axes))
    return slabs, in_flight
