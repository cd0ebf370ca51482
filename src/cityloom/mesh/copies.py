"""The copies of prototypes: written out as leaves, or shown as instances of a mesh that is made once.

A *piece* is all of a prototype's leaves of one material. Prototypes often have pieces in common, as cars of any colour
have their tyres. A piece that would take many vertices in all becomes a mesh of its own, and the rest are written out.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cityloom.assets.model import LoadedModel, ModelPart
from cityloom.base import limits
from cityloom.base.roles import Role
from cityloom.engine import keys, prices
from cityloom.engine.bases import compose
from cityloom.engine.faults import LimitFault
from cityloom.engine.keys import Keys
from cityloom.engine.meter import Meter
from cityloom.engine.tree import Copies, Leaves, Nodes, Numbering, ParseTree, Placements, Triples
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import expand, gather, occurring, stable_order
from cityloom.mesh.combiner import Packing, combine
from cityloom.mesh.layers import PROTOTYPES, Layer
from cityloom.mesh.repeats import NO_REPEATS, Repeats, find_repeats


class Instancing(NamedTuple):
    """Which pieces become meshes of their own: so many at most, each of at least so many vertices."""

    most: int
    least_vertices: int
    #: Whether each copy is a glTF node, for want of GPU instancing.
    as_nodes: bool = False
    #: How many kinds of row, made of the other pieces, share a mesh at most.
    rows: int = 0
    #: A mesh of its own is a draw call, and must spare at least so many vertices.
    least_spared: int = 1000


@dataclass
class Instances:
    """Pieces that are meshes of their own. `forms` has their leaves, under a root node for each."""

    placed: list[Placements]
    copies: list[Copies]
    forms: ParseTree
    are_nodes: bool
    #: Those among the copies that are written out.
    repeats: Repeats


def prototypes_of(tree: ParseTree) -> ParseTree:
    """The prototypes as a tree of their own, with a root node for each."""
    return _forest(tree, tree.prototypes.leaves, tree.prototypes.count)


def _forest(tree: ParseTree, leaves: Leaves, count: int) -> ParseTree:
    nodes = Nodes.empty(count)
    for name, column in vars(nodes).items():
        column[...] = -1 if name == "parent" else 0
    no_copies = tree.prototypes._replace(copies=tree.prototypes.copies.take(np.zeros(0, np.intp)))
    alone = replace(tree, start_origins=np.zeros((3, 1)), placements=[], attributes=[], prototypes=no_copies)
    return replace(alone, nodes=nodes, leaves=leaves)


def written_out(tree: ParseTree, source: ParseTree, copies: Copies, meter: Meter) -> tuple[ParseTree, Lanes]:
    """The tree with the leaves of some copies after its own, and the row of each of those in `source`."""
    copy, leaf = _pairs(source.leaves.node, np.arange(len(source.leaves)), copies.prototype, len(source.nodes))
    return _with_leaves(tree, source, copies, copy, leaf, meter), leaf


def instanced(
    tree: ParseTree, source: ParseTree, copies: Copies, rule: Instancing, limit: int, meter: Meter
) -> tuple[ParseTree, Instances]:
    """The tree with the lesser pieces of some copies written out, and the instances of the others."""
    if not len(copies.node):
        return tree, Instances([], [], source, rule.as_nodes, NO_REPEATS)
    leaves, sizes = source.leaves, np.array([len(one.positions) for one in source.primitives], np.intp)
    meter.charge(prices.PIECE_COMPARED, len(leaves))
    # A group is one prototype's piece.
    codes, group = np.unique(leaves.node.astype(np.intp) * len(source.materials) + leaves.material, return_inverse=True)
    prototype, hashes = codes // max(1, len(source.materials)), np.zeros(len(codes), np.uint64)
    np.add.at(hashes, group, looks := _hashes(source))
    _, first_group, piece = np.unique(hashes, return_index=True, return_inverse=True)
    vertices = np.bincount(group, sizes[leaves.primitive], len(codes))[first_group]
    counts = np.bincount(piece, np.bincount(copies.prototype, minlength=len(source.nodes))[prototype], len(vertices))
    chosen = _worth_a_mesh(vertices, counts, first_group, rule)
    number = np.full(len(vertices), -1)
    number[chosen] = np.arange(len(chosen))

    lesser = np.flatnonzero(number[piece[group]] < 0)
    copy, leaf = _pairs(leaves.node[lesser], lesser, copies.prototype, len(source.nodes))
    meter.add(vertices=int(sizes[leaves.primitive[leaf]].sum()))
    whole, repeats = _with_leaves(tree, source, copies, copy, leaf, meter), NO_REPEATS
    if rule.rows and len(leaf):
        meter.charge(prices.LEAF_COPIED, len(leaf))
        poses = keys.mix(keys.of_rows(copies.scale[:, None]) + _turns(tree, tree.nodes.basis[copies.node]), 3)
        row = tree.nearest(tree.playing(Role.FLOOR))[copies.node][copy] * len(source.materials) + leaves.material[leaf]
        drawn = looks[leaf] + poses[copy], gather(_pivots(tree, copies), copy), sizes[leaves.primitive][leaf]
        repeats = find_repeats(row, *drawn, rule.rows, limit)

    rows = np.flatnonzero((number[piece[group]] >= 0) & (first_group[piece[group]] == group))
    forms = _forest(source, replace(leaves.take(rows), node=number[piece[group[rows]]].astype(np.int32)), len(chosen))
    shown = np.flatnonzero(number[piece] >= 0)
    copy, place = _pairs(prototype[shown], number[piece[shown]], copies.prototype, len(source.nodes))
    meter.charge(prices.INSTANCE, len(copy), len(chosen))
    order, ends = stable_order(place), np.cumsum(np.bincount(place, minlength=len(chosen)))
    of_each = [copies.take(some) for some in np.split(copy[order], ends)[:-1]]
    return whole, Instances(_placements(tree, forms, of_each, meter), of_each, forms, rule.as_nodes, repeats)


def _worth_a_mesh(vertices: np.ndarray, counts: np.ndarray, first: Lanes, rule: Instancing) -> Lanes:
    spared = (counts - 1) * vertices * (vertices >= rule.least_vertices)
    best = np.lexsort((first, -spared))[: rule.most]
    has_room = counts[best].cumsum() <= (limits.OBJECTS // 8 if rule.as_nodes else limits.LEAVES)
    return np.asarray(best[(spared[best] >= rule.least_spared) & has_room])


def _hashes(source: ParseTree) -> Keys:
    """One for each leaf, which follows from all that it draws."""
    leaves, (patches, patch) = source.leaves, occurring(source.leaves.patch, len(source.patches))
    fields = [source.patches[name][patches] for name in source.patches.dtype.names or ()]
    of_patches = keys.of_rows(np.hstack([field.reshape(len(patches), field[:1].size) for field in fields]))
    own = keys.of_rows(np.vstack([leaves.corner, leaves.size, leaves.primitive, leaves.material]).T)
    return keys.mix(own + of_patches[patch] + _turns(source, leaves.basis), 2)


def _turns(tree: ParseTree, basis: np.ndarray) -> Keys:
    bases, which = occurring(basis, len(tree.axes))
    return keys.of_rows(tree.axes[bases].reshape(-1, 9))[which]


def _pivots(tree: ParseTree, copies: Copies) -> Triples:
    axes, origin = gather(tree.axis_columns, tree.nodes.basis[copies.node]), copies.origin
    in_start = origin[0] * axes[0:3] + origin[1] * axes[3:6] + origin[2] * axes[6:9]
    return np.asarray(in_start + gather(tree.start_origins, tree.nodes.start[copies.node]))


def _pairs(owner: np.ndarray, items: Lanes, wanted: np.ndarray, owners: int) -> tuple[Lanes, Lanes]:
    """Each place in `wanted`, with each item that has that owner."""
    counts = np.bincount(owner, minlength=owners)
    if counts[wanted].sum() > limits.LEAVES:
        raise LimitFault("leaves", limits.LEAVES)
    place, row = expand(counts[wanted], (counts.cumsum() - counts)[wanted])
    return place, items[stable_order(owner)][row]


def _with_leaves(
    tree: ParseTree, source: ParseTree, copies: Copies, copy: Lanes, leaf: Lanes, meter: Meter
) -> ParseTree:
    if not len(leaf):
        return tree
    meter.charge(prices.LEAF_COPIED, len(leaf))
    own, node, scale = source.leaves.take(leaf), copies.node[copy], copies.scale[copy]
    # Few pairs of orientations occur, so each is composed once.
    inner, own_number = occurring(source.leaves.basis, len(source.axes))
    outer, copy_number = occurring(tree.nodes.basis[copies.node], len(tree.axes))
    pairs, pair = occurring(own_number[leaf] * len(outer) + copy_number[copy], len(inner) * len(outer))
    meter.add(values=9 * len(pairs))
    axes = compose(source.axes[inner[pairs // len(outer)]], tree.axes[outer[pairs % len(outer)]])
    along, origin = gather(source.axis_columns, own.basis), gather(copies.origin, copy)
    corner = own.corner * scale + along[0::3] * origin[0] + along[1::3] * origin[1] + along[2::3] * origin[2]

    primitives, primitive = _merged(tree.primitives, source.primitives)
    materials, material = _merged(tree.materials, source.materials)
    columns = pair + len(tree.axes), node, primitive[own.primitive], material[own.material]
    patches = tree.patches if source.patches is tree.patches else np.concatenate([tree.patches, source.patches])
    patch = own.patch + (own.patch > 0) * (len(patches) - len(source.patches))
    added = Leaves(corner, own.size * scale, *(column.astype(np.int32) for column in (*columns, patch)))
    tables = {"primitives": primitives, "materials": materials, "patches": patches}
    return replace(tree, leaves=Leaves.join([tree.leaves, added]), axes=np.concatenate([tree.axes, axes]), **tables)  # type: ignore[arg-type]


def _merged(own: list, others: list) -> tuple[list, Lanes]:  # type: ignore[type-arg]
    """The items of both lists, and the others' places among them."""
    if own is others:
        return own, np.arange(len(own))
    numbers = Numbering[object]()
    places = [numbers[item] for item in (*own, *others)]
    return numbers.items, np.array(places[len(own) :], np.intp)


def _placements(tree: ParseTree, forms: ParseTree, of_each: list[Copies], meter: Meter) -> list[Placements]:
    if not of_each:
        return []
    everything = np.ones(len(of_each), bool)
    meshes = combine(
        Layer(PROTOTYPES, everything, forms, np.arange(len(of_each))), (0.0, 0.0, 0.0), Packing(limits.VERTICES), meter
    )
    placed = []
    for piece, (surface,) in sorted(zip(meshes.groups, meshes.meshes, strict=True), key=lambda pair: pair[0]):
        node = of_each[piece].node.astype(np.intp)
        name = tree.names[tree.nodes.name[node[0]]]
        model = LoadedModel(name, (ModelPart(surface.material, surface.vertices, surface.triangles()),))
        pivots = _pivots(tree, of_each[piece])
        placed.append(Placements(model, node, pivots, np.broadcast_to(of_each[piece].scale, pivots.shape)))
    return placed
