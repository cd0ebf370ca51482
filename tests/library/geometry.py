"""Geometric checks on triangles and nodes, with none of cityloom's code."""

import numpy as np

from tests.pipeline.gltf import surfaces_of

#: Faces nearer than this flicker, and overlaps narrower than this are rounding error.
NEAR = 0.002


def triangles_of(folder):
    """Shape (triangles, 3, 3), in city coordinates."""
    return np.concatenate([surface.corners for surface in surfaces_of(folder)])


def bounds_of(node):
    """The lowest and highest corner, in city coordinates."""
    edges = np.array(node["axes"]) * np.array(node["size"])[:, None]
    return np.array([node["origin"] + edges.clip(max=0).sum(axis=0), node["origin"] + edges.clip(min=0).sum(axis=0)])


def spans_of(triangles):
    """Shape (triangles, 2, 3): the bounds of each."""
    return np.stack([triangles.min(axis=1), triangles.max(axis=1)], axis=1)


def entering(spans, box):
    """Which of some bounds reach into a box, and do not merely touch it."""
    return ((spans[:, 0] < box[1] - NEAR) & (spans[:, 1] > box[0] + NEAR)).all(axis=1)


def holds(box, inner):
    return bool((box[0] - NEAR <= inner[0]).all() and (inner[1] <= box[1] + NEAR).all())


def flickering(triangles):
    """The centres of triangles that overlap another in the same plane, and face the same way."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    triangles, normals = triangles[normals.any(axis=1)], normals[normals.any(axis=1)]  # no area, no flicker
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    _, ways = np.unique(np.round(normals * 50).astype(int) @ [1, 200, 40_000], return_inverse=True)
    mean_normals = np.column_stack([np.bincount(ways, part) for part in normals.T])
    mean_normals /= np.linalg.norm(mean_normals, axis=1, keepdims=True)
    offsets = (triangles.mean(axis=1) * mean_normals[ways]).sum(axis=1)
    order = np.lexsort((offsets, ways))
    planes = np.zeros(len(order))
    planes[order[1:]] = np.cumsum((np.diff(ways[order]) > 0) | (np.diff(offsets[order]) > NEAR))

    one, other = _neighbours(triangles, planes)
    apart = np.abs(np.einsum("pvc,pc->pv", triangles[other] - triangles[one, :1], normals[one])).max(axis=1) > NEAR
    for first, second in ((one, other), (other, one)):
        apart |= _beyond_an_edge(triangles[first], normals[first], triangles[second])
    return triangles[one[~apart]].mean(axis=1).round(2).tolist()


def _neighbours(triangles, planes):
    """Pairs in one plane whose bounds meet, by a sweep along a slanted line on which each plane has its own stretch."""
    along = triangles @ [1, 0.61, 0.83] + 1e5 * planes[:, None]
    order = np.argsort(along.min(axis=1))
    ends = np.searchsorted(along.min(axis=1)[order], along.max(axis=1)[order] - NEAR)
    spans, pairs, places = spans_of(triangles), [], np.arange(len(order))
    for step in range(1, int((ends - places).max(initial=1)) + 1):
        places = places[places + step < ends[places]]
        one, other = order[places], order[places + step]
        meet = ((spans[one, 0] < spans[other, 1] + NEAR) & (spans[other, 0] < spans[one, 1] + NEAR)).all(axis=1)
        pairs.append([one[meet], other[meet]])
    return np.concatenate(pairs, axis=1)


def _beyond_an_edge(triangles, normals, others):
    outward = np.cross(np.roll(triangles, -1, axis=1) - triangles, normals[:, None])
    outward /= np.linalg.norm(outward, axis=2, keepdims=True)
    distances = np.einsum("pevc,pec->pev", others[:, None] - triangles[:, :, None], outward)
    return (distances.min(axis=2) > -NEAR).any(axis=1)
