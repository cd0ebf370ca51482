"""A reader for each exported format, with none of cityloom's code, and the comparison of what they find."""

from typing import NamedTuple

import mujoco
import numpy as np
import pytest
import trimesh

from tests.exporters.reading import bounds_of
from tests.exporters.usd import stages
from tests.pipeline.gltf import exteriors


class Faces(NamedTuple):
    #: Shape (triangles, 3, 3), in the city's axes.
    corners: np.ndarray
    #: Each triangle's linear colour and opacity; None for a format that has no materials.
    colors: np.ndarray | None

    def take(self, rows):
        return Faces(self.corners[rows], self.colors[rows])


def with_trimesh(path, colors_of):
    """`colors_of` gives a mesh's one colour, or its triangles' colours."""
    meshes = trimesh.load_scene(path, process=False).dump()
    colors = [np.broadcast_to(colors_of(mesh), (len(mesh.faces), 4)) for mesh in meshes]
    return Faces(np.concatenate([mesh.triangles for mesh in meshes]), np.concatenate(colors))


def _mtl_color(mesh):
    material = mesh.visual.material
    return [*material.diffuse[:3] / 255, *np.array(material.kwargs["d"], float).ravel()]


def with_mujoco(path):
    """The geoms that do not collide, as MuJoCo has compiled them."""
    data = mujoco.MjData(model := mujoco.MjModel.from_xml_path(str(path)))
    mujoco.mj_kinematics(model, data)
    corners, colors = [], []
    for geom in np.flatnonzero(model.geom_contype == 0):
        mesh, (*shown, opacity) = model.mesh(model.geom_dataid[geom]), model.mat_rgba[model.geom_matid[geom]]
        faces = model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]] + mesh.vertadr[0]
        points = model.mesh_vert[faces] @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
        corners.append(points[..., [0, 2, 1]] * [1, 1, -1])
        colors += [[*((np.array(shown) + 0.055) / 1.055) ** 2.4, opacity]] * len(faces)
    return Faces(np.concatenate(corners), np.array(colors))


#: From a file's path to its Faces.
READERS = {
    "glb": lambda path: with_trimesh(path, lambda mesh: mesh.visual.material.baseColorFactor / 255),
    "obj": lambda path: with_trimesh(path, _mtl_color),
    "usdc": lambda path: Faces(*stages.triangles(path)),
    "usdz": lambda path: Faces(*stages.triangles(path)),
    "xml": with_mujoco,
}


def stored_faces(result):
    """The exteriors of a result in the portable profile."""
    corners, colors = [], []
    for glb in exteriors(result).values():
        factors = {one["name"]: one["pbrMetallicRoughness"]["baseColorFactor"] for one in glb.document["materials"]}
        corners += [surface.corners for surface in glb.surfaces]
        colors += [factors[surface.material] for surface in glb.surfaces for _ in surface.indices]
    return Faces(np.concatenate(corners), np.array(colors, float))


def assert_same(found, stored):
    """The same triangles in any order, each facing the same way, to within the web profile's rounding."""
    assert len(found.corners) == len(stored.corners) > 0
    assert bounds_of(found.corners) == pytest.approx(bounds_of(stored.corners), abs=0.01)
    # A triangle may begin at any corner, but must run the same way round.
    turns = np.stack([np.roll(found.corners, steps, axis=1) for steps in range(3)])
    matches = (abs(turns[:, :, None] - stored.corners).max(axis=(3, 4)) < 0.01).any(axis=0)
    if found.colors is not None:
        matches &= abs(found.colors[:, None] - stored.colors).max(axis=2) < 0.01
    assert (matches.any(axis=0).all(), matches.any(axis=1).all()) == (True, True)
