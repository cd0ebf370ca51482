"""Gives each part of a leaf a mesh, following the parse tree.

A node is *heavy* if its subtree is over the vertex limit. The *units* are what hangs from heavy nodes: whole light
subtrees, and the heavy nodes' own parts. They are lined up depth first, siblings in Z-order, and meshes are filled
along that line. Any two meshes in a row then exceed the limit together, so there are at most 2·⌈total/limit⌉.
"""

import numpy as np
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.engine import prices
from cityloom.engine.faults import LimitFault
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree, Triples
from cityloom.engine.values import Lanes, groups
from cityloom.geometry.morton import BITS, morton_codes

Counts = NDArray[np.int64]
#: Up to this many surfaces in all, or in the mean mesh, meshes keep all the materials of their subtrees.
_MOST_SURFACES, _MOST_IN_A_MESH = 64, 8


def pack(tree: ParseTree, leaf: Lanes, vertices: Counts, limit: int, meter: Meter, group: Lanes | None = None) -> Lanes:
    """Each part's mesh, given its leaf and its number of vertices, which must be within the limit.

    `group` gives each node an ancestor, or itself; nodes of different groups never share a mesh.
    """
    if not len(leaf) or (group is None and vertices.sum() <= limit):
        return np.zeros(len(leaf), np.intp)
    nodes, owner = tree.nodes, tree.leaves.node[leaf]
    levels = [level for _, level in groups(nodes.depth)]
    weight = np.bincount(owner, vertices, len(nodes)).astype(np.int64)
    for level in levels[:0:-1]:
        np.add.at(weight, nodes.parent[level], weight[level])

    # The entry after the last node stands for the shard, which is the start shapes' parent, -1.
    heavy = np.append(weight > limit, True)
    if group is not None:
        for level in levels[:0:-1]:  # a subtree of several groups cannot stay whole
            heavy[nodes.parent[level[(heavy[level] | (group[level] == level)) & (weight[level] > 0)]]] = True
    hanging = np.flatnonzero(heavy[nodes.parent] & (weight > 0))
    loose = np.flatnonzero(heavy[owner])
    parents = np.concatenate([nodes.parent[hanging], owner[loose]])
    weights = np.concatenate([weight[hanging], vertices[loose]])
    centres = [
        tree.centres(nodes.take(hanging), nodes.start[hanging]),
        tree.centres(tree.leaves.take(leaf[loose]), nodes.start[owner[loose]]),
    ]
    among_siblings = _offsets_among_siblings(parents, weights, np.concatenate(centres, axis=1))

    # A node's offset on the line is its parent's, plus its own among siblings, which is zero inside a unit.
    offset = np.zeros(len(nodes) + 1, np.int64)
    offset[hanging] = among_siblings[: len(hanging)]
    for level in levels[1:]:
        offset[level] += offset[nodes.parent[level]]
    unit_start = offset[owner]
    unit_start[loose] += among_siblings[len(hanging) :]
    boundaries = np.unique(np.concatenate([offset[hanging], unit_start[loose], [vertices.sum()]]))
    if group is None:
        return np.searchsorted(_mesh_ends(meter, boundaries, limit, boundaries[-1:]), unit_start, side="right")

    # Line the units up again, each group's together.
    unit, unit_group = np.searchsorted(boundaries, unit_start), np.zeros(len(boundaries) - 1, np.intp)
    unit_group[unit] = group[owner]
    order = np.argsort(unit_group, kind="stable")
    boundaries = np.append(0, np.cumsum(np.diff(boundaries)[order]))
    group_ends = boundaries[1:][np.diff(unit_group[order], append=-1) != 0]
    return np.searchsorted(
        _mesh_ends(meter, boundaries, limit, group_ends), boundaries[np.argsort(order)][unit], side="right"
    )


def by_material(mesh: Lanes, material: NDArray[np.int32], is_quads: Mask, vertices: Counts, limit: int) -> Lanes:
    """Each part's mesh once more. Every material of a mesh is a draw call, so many are regrouped, material by material.

    What one mesh held of one material follows what its neighbour held. A material's quads come before its other parts,
    since a primitive of quads alone needs no indices of its own.
    """
    meshes = int(mesh.max(initial=0)) + 1
    if np.count_nonzero(np.bincount(material * meshes + mesh)) <= max(_MOST_SURFACES, _MOST_IN_A_MESH * meshes):
        return mesh
    cell = (2 * material + ~is_quads) * meshes + mesh
    sizes = np.bincount(cell, vertices)
    cells = np.flatnonzero(sizes)
    renumbered, number, room = np.zeros(len(sizes), np.intp), 0, limit
    for one, size in zip(cells.tolist(), sizes[cells].tolist(), strict=True):
        if size > room:
            number, room = number + 1, limit
        renumbered[one], room = number, room - size
    return np.asarray(renumbered[cell])


def _offsets_among_siblings(parents: NDArray[np.int32], weights: Counts, centres: Triples) -> Counts:
    """The weight of the siblings that come before each item in Z-order."""
    order = np.argsort((parents.astype(np.int64) << 3 * BITS) + morton_codes(centres), kind="stable")
    before = np.cumsum(weights[order]) - weights[order]
    is_eldest = np.diff(parents[order], prepend=-2) != 0
    offsets = np.empty_like(before)
    offsets[order] = before - np.maximum.accumulate(before * is_eldest)
    return offsets


def _mesh_ends(meter: Meter, boundaries: Counts, limit: int, group_ends: Counts) -> list[int]:
    """Cut the line at boundaries between units, each time as far along as the limit and the group allow."""
    ends = [0]
    while ends[-1] < boundaries[-1]:
        if len(ends) > limits.MESHES:
            raise LimitFault("meshes", limits.MESHES)
        meter.charge(prices.MESH, 1)
        reach = min(ends[-1] + limit, group_ends[np.searchsorted(group_ends, ends[-1], side="right")])
        ends.append(int(boundaries[np.searchsorted(boundaries, reach, side="right") - 1]))
    return ends[1:]
