"""Turns a shard's leaves into few meshes, each with one surface for each of its materials."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cityloom.engine.meter import Meter
from cityloom.engine.primitives import Floats, Primitive
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes
from cityloom.mesh.packing import pack
from cityloom.mesh.splitting import split_primitive
from cityloom.mesh.vertices import STRIDE, Vertices, leaf_terms, stretch

_LEAVES_AT_ONCE = 4096


class Run(NamedTuple):
    """Copies of one primitive, for the leaves `order[first : first + copies]`."""

    primitive: Primitive
    first: int
    copies: int


@dataclass
class Surface:
    """What glTF calls a primitive: the triangles of one material in one mesh."""

    material: int
    runs: list[Run]
    vertices: Vertices

    @property
    def triangle_count(self) -> int:
        return sum(len(run.primitive.triangles) * run.copies for run in self.runs)

    @cached_property
    def bounds(self) -> tuple[Vertices, Vertices]:
        """The lowest and the highest position."""
        # Reducing long rows first lets numpy use its vector loops.
        rows, rest = np.split(self.vertices, [len(self.vertices) // 64 * 64])
        if len(rows):
            rows = rows.reshape(-1, 64 * STRIDE)
            rest = np.concatenate([rows.min(axis=0).reshape(-1, STRIDE), rows.max(axis=0).reshape(-1, STRIDE), rest])
        positions = np.ascontiguousarray(rest[:, :3].T)
        return positions.min(axis=1), positions.max(axis=1)

    def triangles(self) -> Lanes:
        """Shape (triangles, 3), indexing this surface's vertices."""
        blocks, first = [], 0
        for primitive, _, copies in self.runs:
            end = first + copies * len(primitive.positions)
            starts = np.arange(first, end, len(primitive.positions))
            blocks.append((starts[:, None] + primitive.triangles.ravel()).reshape(-1, 3))
            first = end
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)


@dataclass
class Combined:
    """A shard's geometry. All surfaces' vertices lie, in order, in one array."""

    origin: tuple[float, float, float]
    meshes: list[list[Surface]]
    vertices: Vertices
    #: The leaves as they are drawn. One that was split is here once for each piece.
    order: Lanes

    @property
    def surfaces(self) -> list[Surface]:
        return [surface for mesh in self.meshes for surface in mesh]

    @property
    def bounds(self) -> Floats:
        """Shape (2, 3): the lowest and the highest position, in city coordinates."""
        corners = np.array([surface.bounds for surface in self.surfaces], np.float64)
        return np.array([corners[:, 0].min(axis=0), corners[:, 1].max(axis=0)]) + np.array(self.origin)


def combine(tree: ParseTree, origin: tuple[float, float, float], limit: int, meter: Meter) -> Combined:
    """Meshes of at most `limit` vertices each, local to `origin`."""
    pieces, leaf, piece = _parts(tree, limit, meter)
    sizes = np.array([len(found.positions) for found in pieces], np.int64)
    mesh = pack(tree, leaf, sizes[piece], limit)
    key = (mesh * len(tree.materials) + tree.leaves.material[leaf]) * len(pieces) + piece
    # numpy sorts 16-bit keys by radix, several times faster.
    by_key = np.argsort(key.astype(np.uint16) if key.max(initial=0) < 2**16 else key, kind="stable")
    order, key = leaf[by_key], key[by_key]
    firsts = [*np.flatnonzero(np.diff(key, prepend=-1)).tolist(), len(key)]

    runs: dict[tuple[int, int], list[Run]] = {}
    for first, end in pairwise(firsts):
        surface, which = divmod(int(key[first]), len(pieces))
        runs.setdefault(divmod(surface, len(tree.materials)), []).append(Run(pieces[which], first, end - first))
    meter.add(runs=len(firsts))
    vertices = np.empty((int(sizes[piece].sum()), STRIDE), np.float32)
    _fill(tree, origin, order, [run for found in runs.values() for run in found], vertices)

    meshes: dict[int, list[Surface]] = {}
    end = 0
    for (number, material), found in runs.items():
        first, end = end, end + sum(run.copies * len(run.primitive.positions) for run in found)
        meshes.setdefault(number, []).append(Surface(material, found, vertices[first:end]))
    return Combined(origin, list(meshes.values()), vertices, order)


def _parts(tree: ParseTree, limit: int, meter: Meter) -> tuple[list[Primitive], Lanes, Lanes]:
    """The primitives' pieces, and for each part of each leaf, the leaf and the piece."""
    split = [split_primitive(primitive, limit) for primitive in tree.primitives]
    pieces, primitive = [piece for found in split for piece in found], tree.leaves.primitive.astype(np.intp)
    if len(pieces) == len(split):
        return pieces, np.arange(len(primitive)), primitive
    repeated = [
        sum(len(piece.positions) for piece in found) - len(whole.positions)
        for found, whole in zip(split, tree.primitives, strict=True)
    ]
    meter.add(vertices=int(np.array(repeated)[primitive].sum()))
    counts = np.array([len(found) for found in split])
    leaf = np.repeat(np.arange(len(primitive)), counts[primitive])
    place_in_leaf = np.arange(len(leaf)) - np.searchsorted(leaf, leaf)
    return pieces, leaf, (np.cumsum(counts) - counts)[primitive[leaf]] + place_in_leaf


def _fill(tree: ParseTree, origin: tuple[float, float, float], order: Lanes, runs: list[Run], out: Vertices) -> None:
    start_origins = tree.start_origins - np.array(origin)[:, None]
    low = high = written = 0  # `terms` are those of order[low:high]
    for primitive, first, copies in runs:
        end = first + copies
        while first < end:
            if first == high:
                low, high = high, high + _LEAVES_AT_ONCE
                terms = leaf_terms(tree, tree.leaves.take(order[low:high]), start_origins)
            count = min(end, high) - first
            size = count * len(primitive.positions)
            stretch(primitive, terms[:, first - low : first - low + count], out[written : written + size])
            first, written = first + count, written + size
