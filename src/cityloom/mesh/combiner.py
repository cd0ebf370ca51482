"""Turns a shard's leaves into few meshes, each with one surface for each of its materials."""

from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import as_slice, expand, gather, stable_order
from cityloom.geometry.primitives import Floats, Primitive
from cityloom.mesh.layers import Layer
from cityloom.mesh.packer import by_material, pack
from cityloom.mesh.repeats import NO_REPEATS
from cityloom.mesh.splitter import pay_to_split, split_primitive
from cityloom.mesh.surface import CopyRun, Mesh, Surface
from cityloom.mesh.vertices import STRIDE, Vertices, anchor_uvs, is_drawn_once, leaf_terms, patch, stretch, weights_of

_LEAVES_AT_ONCE = 16_384


class Stretch(NamedTuple):
    """The leaves `order[first:end]`, which draw one primitive into one surface of one mesh."""

    mesh: int
    surface: int
    primitive: Primitive
    first: int
    end: int


@dataclass
class Combined:
    """A shard's leaves as meshes, local to `origin`. All surfaces' vertices lie, in order, in one array."""

    origin: tuple[float, float, float]
    meshes: list[Mesh]
    vertices: Vertices
    #: The leaves as they are drawn. One that was split is here once for each piece.
    order: Lanes
    #: Shape (2, 3, len(order)): the origin of each, from its start shape's, and its size.
    scopes: NDArray[np.float32]
    stretches: list[Stretch]
    #: The node of each mesh's group, if meshes are grouped.
    groups: list[int]

    @property
    def surfaces(self) -> list[Surface]:
        return [surface for mesh in self.meshes for surface in mesh]


class Packing(NamedTuple):
    #: The most vertices in a mesh.
    limit: int
    #: The row of each of the tree's last leaves, or -1. Each row is a mesh, and these come last.
    rows: Lanes = NO_REPEATS.row
    #: Whether leaves that face one way are drawn together, which lets their normals be compressed to almost nothing.
    by_facing: bool = False


def combine(layer: Layer, origin: tuple[float, float, float], packing: Packing, meter: Meter) -> Combined:
    """A layer's leaves as meshes."""
    tree, group = layer.tree, layer.group
    pieces, order, spans = _sort(layer, packing, meter)
    count = sum(len(pieces[key % len(pieces)].positions) * (end - first) for key, (first, end) in spans)
    combined = Combined(
        origin, [], np.empty((count, STRIDE), np.float32), order, np.empty((2, 3, len(order)), np.float32), [], []
    )
    written = 0
    for surface_key, members in groupby(spans, lambda span: span[0] // len(pieces)):
        mesh, material = divmod(surface_key, len(tree.materials))
        if mesh == len(combined.meshes):
            combined.meshes.append([])
        place = len(combined.meshes[mesh])
        stretches = [Stretch(mesh, place, pieces[found % len(pieces)], *span) for found, span in members]
        runs = [
            CopyRun(drawn.triangles, len(drawn.positions), end - first, drawn.is_quads)
            for *_, drawn, first, end in stretches
        ]
        size = sum(run.size * run.copies for run in runs)
        combined.meshes[mesh].append(
            Surface(tree.materials[material], runs, combined.vertices[written : written + size])
        )
        combined.stretches += stretches
        if group is not None and place == 0:
            combined.groups.append(int(group[tree.leaves.node[order[stretches[0].first]]]))
        written += size
    _fill(tree, combined, meter)
    for surface in combined.surfaces:
        if surface.material.texture_size != 1 and surface.material.textures:
            surface.vertices[:, 6:] /= surface.material.texture_size
    return combined


def _sort(
    layer: Layer, packing: Packing, meter: Meter
) -> tuple[list[Primitive], Lanes, list[tuple[int, tuple[int, int]]]]:
    """The primitives' pieces, the leaves in order of mesh, material and piece, and each such key's span of them."""
    tree, (limit, rows, by_facing) = layer.tree, packing
    leaf = np.flatnonzero(layer.nodes[tree.leaves.node])
    if by_facing:
        x, y, z = np.rint(tree.axes[:, 2].T * 127)
        facing = np.unique((y * 256 + x) * 256 + z, return_inverse=True)[1]
        leaf = leaf[stable_order(facing[tree.leaves.basis[leaf]])]
    pieces, leaf, piece = _parts(tree, leaf, limit, meter)
    if len(rows):
        mesh = np.append(np.full(len(tree.leaves) - len(rows), -1), rows)[leaf]
        others = np.flatnonzero(mesh < 0)
        packed = _meshes(layer, leaf[others], pieces, piece[others], limit, meter)
        mesh += packed.max(initial=-1) + 1
        mesh[others] = packed
    else:
        mesh = _meshes(layer, leaf, pieces, piece, limit, meter)
    surface = mesh * len(tree.materials) + tree.leaves.material[leaf]
    key = surface * len(pieces) + piece
    by_key = stable_order(key)
    key = key[by_key]
    firsts = np.flatnonzero(np.append(True, key[1:] != key[:-1])[: len(key)])
    meter.add(runs=len(firsts))
    return pieces, leaf[by_key], list(zip(key[firsts].tolist(), pairwise([*firsts.tolist(), len(key)]), strict=True))


def _meshes(layer: Layer, leaf: Lanes, pieces: list[Primitive], piece: Lanes, limit: int, meter: Meter) -> Lanes:
    sizes = np.array([len(found.positions) for found in pieces], np.int64)[piece]
    mesh = pack(layer.tree, leaf, sizes, limit, meter, layer.group)
    if layer.group is not None:
        return mesh
    is_quads = np.array([found.is_quads for found in pieces], bool)[piece]
    return by_material(mesh, layer.tree.leaves.material[leaf], is_quads, sizes, limit)


def _parts(tree: ParseTree, leaves: Lanes, limit: int, meter: Meter) -> tuple[list[Primitive], Lanes, Lanes]:
    """The primitives' pieces, and for each part of some leaves, the leaf and the piece."""
    for whole in tree.primitives:
        pay_to_split(meter, len(whole.positions), len(whole.triangles), limit)
    split = [split_primitive(primitive, limit) for primitive in tree.primitives]
    pieces, primitive = [piece for found in split for piece in found], tree.leaves.primitive[leaves].astype(np.intp)
    if len(pieces) == len(split):
        return pieces, leaves, primitive
    repeated = [
        sum(len(piece.positions) for piece in found) - len(whole.positions)
        for found, whole in zip(split, tree.primitives, strict=True)
    ]
    meter.add(vertices=int(np.array(repeated)[primitive].sum()))
    counts = np.array([len(found) for found in split])
    leaf, piece = expand(counts[primitive], (np.cumsum(counts) - counts)[primitive])
    return pieces, leaves[leaf], piece


def _anchors(tree: ParseTree, combined: Combined) -> Floats | None:
    """Shape (4, nodes): the origin from which each one's UVs are measured, and their scale; if any copy has its own."""
    copies = tree.prototypes.copies
    if not len(copies.node) or not any(surface.material.textures for surface in combined.surfaces):
        return None
    anchors = np.zeros((4, len(tree.nodes)))
    anchors[3] = 1
    anchors[:, copies.node] = *tree.place(tree.nodes.take(copies.node), copies.origin), copies.scale
    return anchors


def _fill(tree: ParseTree, combined: Combined, meter: Meter) -> None:
    start_origins, out = tree.start_origins - np.array(combined.origin)[:, None], combined.vertices
    anchors = _anchors(tree, combined)
    low = high = written = 0  # `terms` are those of the leaves from `low` to `high`
    for primitive, alike in groupby(combined.stretches, attrgetter("primitive")):
        first, end = (stretches := list(alike))[0].first, stretches[-1].end
        if not is_drawn_once(primitive):
            meter.charge_for_miss(prices.PRIMITIVE_PREPARED, len(primitive.positions), weights_of, primitive)
        while first < end:
            if first == high:
                low, high = high, high + _LEAVES_AT_ONCE
                leaves = tree.leaves.take(as_slice(combined.order[low:high]))
                terms = leaf_terms(tree, leaves, start_origins, combined.scopes[..., low:high])
                has_patches = leaves.patch.any()
                if anchors is not None:
                    anchor_uvs(terms, gather(anchors, leaves.node))
            count = min(end, high) - first
            size = count * len(primitive.positions)
            rows, vertices = slice(first - low, first - low + count), out[written : written + size]
            stretch(primitive, terms[:, rows], vertices)
            if has_patches and len(patched := leaves.patch[rows].nonzero()[0]):
                patches = tree.patches[leaves.patch[rows][patched]]
                patch(terms[:, rows][:, patched], patches, vertices.reshape(count, -1, STRIDE), patched)
            first, written = first + count, written + size
