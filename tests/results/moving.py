"""Poses what a result's joints move, and finds what that cuts."""

import numpy as np

from cityloom.results.glb import read_glb
from cityloom.results.treefile import TreeFile, triangle_owners


def tree_in(folder):
    (path,) = folder.rglob("tree-*")
    return TreeFile(path.read_bytes())


def owned_triangles(folder, tree, layer):
    """The combined triangles of a portable result's one shard, and each one's node."""
    (path,) = folder.rglob(f"{layer}-*.glb")
    glb, tables, corners, owners = read_glb(path.read_bytes()), tree.tables(layer), [], []
    for number, node in enumerate(glb.nodes[: tables["objects"]["first"]]):
        for place, part in enumerate(glb.meshes[node["mesh"]] if "mesh" in node else ()):
            draws = (tables["draws"]["mesh"] == number) & (tables["draws"]["primitive"] == place)
            corners.append(part.positions[part.triangles] + np.array(node.get("translation", 0.0)))
            owners.append(triangle_owners(tables, np.flatnonzero(draws)))
    return np.concatenate(corners), np.concatenate(owners)


def moved(points, joints, place, by):
    anchor, axis = joints.anchors[place], joints.axes[place]
    if joints.kinds[place] == "slide":
        return points + by * axis
    arms = points - anchor
    along = (arms @ axis)[..., None] * axis
    return anchor + along + (arms - along) * np.cos(by) + np.cross(axis, arms) * np.sin(by)


def cut(triangles, others, depth=0.001):
    """Whether an edge of either set passes through a triangle of the other, and does not merely touch it."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    others = others[((others.min(axis=1) < high - depth) & (others.max(axis=1) > low + depth)).all(axis=1)]
    return bool(len(others)) and (_pierce(triangles, others, depth) or _pierce(others, triangles, depth))


def _pierce(ones, faces, depth):
    begin, end, sides = (
        ones.reshape(-1, 1, 3),
        np.roll(ones, 1, axis=1).reshape(-1, 1, 3),
        np.roll(faces, -1, 1) - faces,
    )
    normals = np.cross(sides[:, 0], sides[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
    before, after = (((point - faces[:, 0]) * normals).sum(axis=2) for point in (begin, end))
    edge, face = np.nonzero((before * after < 0) & (np.minimum(abs(before), abs(after)) > depth))
    points = begin[edge] + (end - begin)[edge] * (before[edge, face] / (before - after)[edge, face])[:, None, None]
    inward = np.cross(normals[face, None], sides[face])
    inward /= np.linalg.norm(inward, axis=2, keepdims=True)
    return bool((((points - faces[face]) * inward).sum(axis=2) > depth).all(axis=1).any())
