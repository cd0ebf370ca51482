"""Scenes made of trimesh's shapes, for the tests of what simulators get."""

import numpy as np
import trimesh

from cityloom.exporters.scene import SceneNode, ScenePart
from cityloom.exporters.shards import plain_material


def box(low, high, without=()):
    """Its triangles, less the faces that look in some directions."""
    mesh = trimesh.creation.box(bounds=[low, high])
    return mesh.triangles[[tuple(normal) not in without for normal in mesh.face_normals.round()]]


def face(low, high):
    """A rectangle from x and y at z = 0, which looks along z."""
    (left, bottom), (right, top) = low, high
    a, b, c, d = (left, bottom, 0), (right, bottom, 0), (right, top, 0), (left, top, 0)
    return np.array([[a, b, c], [a, c, d]], float)


def part_of(*shapes, material=None):
    corners = np.concatenate(shapes).astype(np.float32)
    positions, triangles = corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)
    normals = trimesh.util.unitize(trimesh.triangles.cross(corners)).repeat(3, axis=0).astype(np.float32)
    vertices = {"positions": positions, "normals": normals, "uvs": positions[:, :2]}
    return ScenePart(material or plain_material("paint"), vertices, triangles, np.zeros(len(corners), np.intp))


def thing(*shapes, name="Thing", kind="item", at=(0, 0, 0), **fields):
    return SceneNode(name, [part_of(*shapes)] if shapes else [], np.vstack([np.eye(3), at]), kind=kind, **fields)
