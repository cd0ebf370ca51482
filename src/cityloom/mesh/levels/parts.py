"""Leaves in the form that simplifying needs: boxes as their faces, and all faces of one plane in one frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.material import Material
from cityloom.engine import keys
from cityloom.engine.tree import Leaves, Numbering, ParseTree, Triples
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import gather, occurring
from cityloom.geometry.primitives import BOX, QUAD, QUADRANGLE, TRIANGLE, Floats, Primitive

#: For each face of a box, the signed axes, counted from 1, that are its right, its up and its normal.
_FACES = np.array([(1, 2, 3), (-3, 2, 1), (-1, 2, -3), (3, 2, -1), (1, -3, 2), (1, 3, -2)])
#: Of a face's four edges, the one that leans most this way is its up, so that textures stay upright.
_UPWARD = np.array([0.001, 1.0, -0.01])
#: The number of the quad among a level's primitives.
FACE = 0
#: In square metres.
_LARGEST_PATCH = 16.0
#: A quad that is never joined to another, since its texture is fitted to it.
_PICTURE = replace(QUAD)


@dataclass
class Parts:
    """Stretched primitives. A centre is measured along its part's frame, from the origin of its start shape."""

    #: The node that drew it, and the ancestor of that node with whose other parts it is now compared.
    source: Lanes
    node: Lanes
    frame: Lanes
    primitive: Lanes
    material: Lanes
    patch: Lanes
    centre: Triples
    size: Triples
    #: For a face, the area of the full detail that it stands for, and that area times its mean colour.
    cover: Floats
    tint: Triples
    #: Whether the coarse level does without it, since a sheet has taken its colour.
    is_spent: NDArray[np.bool_]
    #: Whether it is a quad, or a small upright patch, which may be a window in a wall or a part of the wall round one.
    is_face: NDArray[np.bool_]
    #: Shape (2, n): whether it reaches the left and the right top corner of its box.
    has_corners: NDArray[np.bool_]
    #: For a facet of a curved surface, about how wide that surface is. It is zero for the rest.
    curve: Floats

    def __len__(self) -> int:
        return len(self.source)

    def take(self, rows: NDArray[Any]) -> Self:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(**{name: gather(column, rows) for name, column in vars(self).items()})

    @classmethod
    def join(cls, pieces: Sequence[Self]) -> Self:
        return cls(**{name: np.concatenate([vars(one)[name] for one in pieces], axis=-1) for name in vars(pieces[0])})

    @property
    def area(self) -> Floats:
        """That of the largest side of each one's box."""
        x, y, z = self.size
        return np.asarray(np.maximum(x * y, z * np.maximum(x, y)))

    @property
    def width(self) -> Floats:
        """The middle one of each one's three sizes: what it measures across, at its broadest."""
        x, y, z = self.size
        return np.asarray(np.maximum(np.minimum(x, y), np.minimum(np.maximum(x, y), z)))


@dataclass
class Tables:
    """What the numbers in `Parts` stand for."""

    #: Shape (3 axes, 3 coordinates, frames).
    frames: Floats
    #: The same in the parts' precision.
    rough: Floats
    primitives: Numbering[Primitive]
    materials: Numbering[Material]

    def in_start(self, parts: Parts) -> Triples:
        """The parts' centres along the axes of the city, from their start shapes' origins."""
        axes = gather(self.rough, parts.frame)
        return np.asarray(axes[0] * parts.centre[0] + axes[1] * parts.centre[1] + axes[2] * parts.centre[2])

    def reach(self, parts: Parts) -> Triples:
        """How far each part's box reaches from its centre along the axes of the city."""
        axes = gather(np.abs(self.rough), parts.frame)
        return np.asarray((axes[0] * parts.size[0] + axes[1] * parts.size[1] + axes[2] * parts.size[2]) / 2)


def from_leaves(tree: ParseTree, rows: Lanes) -> tuple[Parts, Tables]:
    leaves = tree.leaves if len(rows) == len(tree.leaves) else tree.leaves.take(rows)
    primitives, materials = Numbering[Primitive](), Numbering[Material]()
    primitive = np.array([primitives[found] for found in (QUAD, *tree.primitives)])[1:].take(leaves.primitive)
    primitive[tree.patches["is_fitted"][leaves.patch] & (primitive == FACE)] = primitives[_PICTURE]
    colors = np.array([tree.materials[materials[found]].mean_color for found in tree.materials]).reshape(-1, 3).T
    boxes = np.flatnonzero(primitive == primitives[BOX])
    primitive[boxes] = FACE
    more = np.tile(boxes, 5)  # a box's front keeps its place, and its other faces follow all the leaves

    def with_faces(column: NDArray[Any], kind: type) -> NDArray[Any]:
        return np.concatenate([column, gather(column, more)], axis=-1, dtype=kind)

    primitive = with_faces(primitive, np.intp)
    is_face = primitive == FACE

    # Each orientation that occurs gets its frame once. Number 6 is that of a part which keeps its own axes.
    code = with_faces(leaves.basis, np.intp) * 7 + 6 * ~is_face
    code[len(leaves) :] += np.repeat(np.arange(1, 6), len(boxes))
    codes, orientation = occurring(code, 7 * len(tree.axes))
    turns, frames = _turns(tree.axes, *np.divmod(codes, 7))
    hashes = keys.of_rows(np.round(frames.reshape(-1, 9), 6))
    _, firsts, frame = np.unique(hashes, return_index=True, return_inverse=True)

    size, centre = with_faces(leaves.size, np.float32), with_faces(leaves.corner + leaves.size / 2, np.float32)
    turned = np.flatnonzero((turns != (1, 2, 3)).any(axis=1)[orientation])
    turn = gather(turns.T, orientation[turned])
    flat = (np.abs(turn) - 1) * len(code) + turned
    size[:, turned], centre[:, turned] = gather(size.ravel(), flat), gather(centre.ravel(), flat) * np.sign(turn)
    centre[2] += size[2] / 2 * is_face
    size[2] *= ~is_face
    source, material = with_faces(leaves.node, np.intp), with_faces(leaves.material, np.intp)
    patch = with_faces(leaves.patch, np.intp)
    cover, has_corners = size[0] * size[1] * is_face, np.array([is_face, is_face])
    rows = np.flatnonzero((primitive == primitives[TRIANGLE]) | (primitive == primitives[QUADRANGLE]))
    is_upright = tree.axes[leaves.basis[rows], 1, 1] > 0.9999
    rows = rows[
        is_upright & (size[0, rows] * size[1, rows] <= _LARGEST_PATCH) & ~tree.patches["is_fitted"][patch[rows]]
    ]
    u, v = tree.patches["corners"][patch[rows]].T
    cover[rows] = size[0, rows] * size[1, rows] * ((u[2] - u[0]) * (v[3] - v[1]) - (v[2] - v[0]) * (u[3] - u[1])) / 2
    is_face[rows], has_corners[:, rows] = True, [(v - u).max(axis=0) > 0.99, (v + u).max(axis=0) > 1.99]
    curve, rows = np.zeros(len(code)), np.flatnonzero(np.abs(tree.patches["bends"]).sum(axis=1)[leaves.patch])
    turn = np.abs(np.diff(tree.patches["bends"][patch[rows]])[:, ::2].T)
    curve[rows] = (leaves.size[:2, rows] * np.where(turn > 0.02, 2 / turn.clip(0.02, 2), 1)).min(axis=0)
    tint = gather(colors.astype(np.float32), material) * cover
    numbers = source, source.copy(), frame[orientation], primitive, material, patch
    parts = Parts(*numbers, centre, size, cover, tint, np.zeros(len(code), bool), is_face, has_corners, curve)
    frames = np.ascontiguousarray(frames[firsts].transpose(1, 2, 0))
    return parts, Tables(frames, frames.astype(np.float32), primitives, materials)


def to_tree(tree: ParseTree, parts: Parts, tables: Tables) -> ParseTree:
    """The tree with the parts as its leaves, and only the materials and primitives that they use."""
    used_primitives, primitive = occurring(parts.primitive, len(tables.primitives.items))
    used_materials, material = occurring(parts.material, len(tables.materials.items))
    size, patches = parts.size.astype(np.float64), tree.patches.copy()
    patches["bends"][parts.patch[parts.primitive == FACE]] = 0  # a sheet is wider than the part whose patch it has
    columns = (parts.frame + len(tree.axes), parts.source, primitive, material, parts.patch)
    return replace(
        tree,
        leaves=Leaves(parts.centre - size / 2, size, *(column.astype(np.int32) for column in columns)),
        patches=patches,
        axes=np.concatenate([tree.axes, tables.frames.transpose(2, 0, 1)]),
        primitives=[tables.primitives.items[number] for number in used_primitives.tolist()],
        materials=[tables.materials.items[number] for number in used_materials.tolist()],
    )


def _turns(axes: Floats, basis: Lanes, face: Lanes) -> tuple[Lanes, Floats]:
    """For some faces of some bases, the signed axes that make each one's frame, and the frame itself."""
    right, up, normal = _FACES[face % 6].T
    quarters = np.array([(right, up), (up, -right), (-right, -up), (-up, right)])

    def directions(signed: Lanes, basis: Lanes) -> Floats:
        return np.asarray(axes[basis, np.abs(signed) - 1] * np.sign(signed)[..., None])

    leaning = np.round((directions(quarters[:, 1], basis) * _UPWARD).sum(axis=-1), 9)
    best = np.where(face == 6, 0, leaning.argmax(axis=0))
    turns = np.column_stack([quarters[best, :, np.arange(len(best))], normal])
    return turns, directions(turns, basis[:, None])
