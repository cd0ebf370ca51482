"""Stretches a primitive over many leaves with one matrix product.

Every number of a vertex is linear in a few *terms* of its leaf. So (leaves × terms) · (terms × the primitive's
numbers) is the finished, interleaved vertex buffer. It is worked in double precision, so that two leaves which share
a corner round it alike and leave no crack.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.patches import Patches
from cityloom.engine.tree import Leaves, ParseTree, Triples
from cityloom.geometry.indices import Rows, gather
from cityloom.geometry.primitives import UV_TERMS, Floats, GroundMesh, Primitive

#: A vertex is a position, a normal and a UV.
STRIDE = 8
Vertices = NDArray[np.float32]
_ORIGIN, _EDGES, _AXES, _SCOPE, _TERMS = slice(0, 3), slice(3, 12), slice(12, 21), slice(21, 27), 27
_BLOCK = 16_384  # numbers in one product, so that it stays in the cache


def leaf_terms(tree: ParseTree, leaves: Leaves, start_origins: Triples, scopes: NDArray[np.float32]) -> Floats:
    """Shape (terms, leaves). `start_origins` are measured from wherever the vertices should be.

    `scopes`, of shape (2, 3, leaves), takes each leaf's origin from its start shape's, and its size.
    """
    terms = np.empty((_TERMS, len(leaves)))
    tree.axis_columns.take(leaves.basis, axis=1, out=terms[_AXES], mode="clip")
    axes, origin = terms[_AXES].reshape(3, 3, -1), terms[_ORIGIN]
    np.multiply(axes, leaves.size[:, None], out=terms[_EDGES].reshape(3, 3, -1))
    np.multiply(leaves.corner[0], axes[0], out=origin)
    origin += leaves.corner[1] * axes[1]
    origin += leaves.corner[2] * axes[2]
    scopes[0], scopes[1] = origin, leaves.size
    origin += gather(start_origins, gather(tree.nodes.start, leaves.node))
    terms[_SCOPE][:3], terms[_SCOPE][3:] = leaves.corner, leaves.size
    return terms


def anchor_uvs(terms: Floats, anchors: Floats) -> None:
    """Measure each leaf's UVs from a point of its start shape and at a scale, as its prototype's were."""
    axes, (x, y, z, scale) = terms[_AXES], anchors
    terms[_SCOPE][:3] -= axes[0::3] * x + axes[1::3] * y + axes[2::3] * z
    terms[_SCOPE] /= scale


def stretch(primitive: Primitive, terms: Floats, out: Vertices) -> None:
    """Fill `out`, of shape (leaves × the primitive's vertices, STRIDE)."""
    if not primitive.is_square:
        terms = _for_slopes(terms)
    if is_drawn_once(primitive):
        _stretch_each(primitive, terms, out.reshape(-1, len(primitive.positions), STRIDE))
    else:
        used, weights = weights_of(primitive)
        rows, step = out.reshape(-1, weights.shape[1]), max(1, _BLOCK // weights.shape[1])
        for first in range(0, len(rows), step):
            rows[first : first + step] = terms[used, first : first + step].T @ weights
    if not primitive.is_square:
        x, y, z = out[:, 3], out[:, 4], out[:, 5]
        length = np.sqrt(x * x + y * y + z * z)
        for part in (x, y, z):
            part /= length


def is_drawn_once(primitive: Primitive) -> bool:
    """Then its weights would cost more than they spare."""
    return isinstance(primitive, GroundMesh)


def _stretch_each(primitive: Primitive, terms: Floats, out: Vertices) -> None:
    for own, vertices in zip(terms.T, out, strict=True):
        lengths = own[_SCOPE.start :]
        vertices[:, :3] = own[_ORIGIN] + primitive.positions @ own[_EDGES].reshape(3, 3)
        vertices[:, 3:6] = primitive.normals @ own[_AXES].reshape(3, 3)
        vertices[:, 6:] = (primitive.uvs.reshape(-1, UV_TERMS)[:, : len(lengths)] @ lengths).reshape(-1, 2)


def patch(terms: Floats, patches: Patches, out: Vertices, rows: Rows) -> None:
    """Redo some rows of `out`, of shape (leaves, corners, STRIDE), for leaves that have patches."""
    u, v = patches["corners"][:, : out.shape[1]].T
    edges, axes, (x, y, _, width, height, _) = terms[_EDGES].reshape(3, 3, 1, -1), terms[_AXES], terms[_SCOPE]
    left, right, bottom, top = patches["bends"].T
    aside, upward = left + (right - left) * u, bottom + (top - bottom) * v
    positions = terms[_ORIGIN][:, None] + edges[2] + edges[0] * u + edges[1] * v
    normals = axes[6:, None] + axes[:3, None] * aside + axes[3:6, None] * upward
    normals /= np.sqrt(1 + aside * aside + upward * upward)
    uvs = np.array([x + width * u, -(y + height * v)]) * patches["uv_scale"].T[:, None] + patches["uv_shift"].T[:, None]
    out[rows] = np.concatenate([positions, normals, uvs]).T


def _for_slopes(terms: Floats) -> Floats:
    """The terms with two slant lengths, and with each axis shortened as a normal is when its leaf is stretched."""
    x, y, z = size = terms[_SCOPE][3:]
    terms = np.concatenate([terms, np.sqrt([y * y + z * z, y * y + (x + z) ** 2 / 16])])
    terms[_AXES] /= np.repeat(np.maximum(size, 1e-6), 3, axis=0)
    return terms


@lru_cache(maxsize=256)
def weights_of(primitive: Primitive) -> tuple[NDArray[np.intp], Floats]:
    """The terms that a primitive uses, which for a quad are little over half, and their weights."""
    weights = np.zeros((_SCOPE.start + UV_TERMS, len(primitive.positions), STRIDE))
    for coordinate in range(3):
        weights[_ORIGIN][coordinate, :, coordinate] = 1
        weights[_EDGES][coordinate::3, :, coordinate] = primitive.positions.T
        weights[_AXES][coordinate::3, :, 3 + coordinate] = primitive.normals.T
    weights[_SCOPE.start :, :, 6:] = primitive.uvs.transpose(2, 0, 1)
    used = np.flatnonzero(weights[: _TERMS if primitive.is_square else None].any(axis=(1, 2)))
    return used, weights.reshape(len(weights), -1)[used]
