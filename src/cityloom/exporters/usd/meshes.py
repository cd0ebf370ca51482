"""A node's triangles as Mesh prims, and its convex pieces as colliders."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pxr import Sdf, Vt

from cityloom.exporters.scene import SceneMaterial, ScenePart
from cityloom.exporters.solids import as_box, hull_triangles
from cityloom.exporters.usd.materials import UV_SETS
from cityloom.exporters.usd.specs import TYPES, PrimNames, apply, attribute, define, place, relate, square, vectors
from cityloom.geometry.primitives import Floats


def by_sides(parts: list[ScenePart]) -> dict[bool, list[ScenePart]]:
    """In USD it is a mesh that is double-sided, and not a material. So these are a node's one or two meshes."""
    sides = sorted({part.material.double_sided for part in parts})
    return {side: [part for part in parts if part.material.double_sided == side] for side in sides}


def write_mesh(
    parent: Sdf.PrimSpec, name: str, parts: list[ScenePart], material_path: Callable[[SceneMaterial], Sdf.Path]
) -> Sdf.PrimSpec:
    """With a subset for each material, if there are several."""
    starts = np.cumsum([0, *(len(part.vertices["positions"]) for part in parts[:-1])])
    triangles = np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)])
    mesh = _surface(parent, name, _joined(parts, "positions", 3), triangles)
    if parts[0].material.double_sided:
        attribute(mesh, "doubleSided", TYPES.Bool, True, uniform=True)
    if any("normals" in part.vertices for part in parts):
        normals = attribute(mesh, "normals", TYPES.Normal3fArray, vectors(_joined(parts, "normals", 3)))
        normals.SetInfo("interpolation", "vertex")
    for source, primvar in zip(("uvs", "second_uvs", "third_uvs"), UV_SETS, strict=True):
        if any(source in part.vertices for part in parts):
            v_up = (_joined(parts, source, 2) * [1, -1] + [0, 1]).astype(np.float32)
            uvs = attribute(mesh, f"primvars:{primvar}", TYPES.TexCoord2fArray, Vt.Vec2fArray.FromNumpy(v_up))
            uvs.SetInfo("interpolation", "vertex")
    numbers = {material: number for number, material in enumerate(dict.fromkeys(part.material for part in parts))}
    if len(numbers) == 1:
        _bind(mesh, material_path(parts[0].material))
        return mesh
    of_faces = np.repeat([numbers[part.material] for part in parts], [len(part.triangles) for part in parts])
    attribute(mesh, "subsetFamily:materialBind:familyType", TYPES.Token, "partition", uniform=True)
    for material, number in numbers.items():
        subset = define(mesh, (path := material_path(material)).name, "GeomSubset")
        attribute(subset, "elementType", TYPES.Token, "face", uniform=True)
        attribute(subset, "familyName", TYPES.Token, "materialBind", uniform=True)
        attribute(subset, "indices", TYPES.IntArray, _integers(np.flatnonzero(of_faces == number)))
        _bind(subset, path)
    return mesh


def write_pieces(parent: Sdf.PrimSpec, names: PrimNames, pieces: list[Floats]) -> None:
    """Convex colliders, which are not drawn. A box is a Cube, since simulators collide those best."""
    for points in pieces:
        if box := as_box(points):
            piece = define(parent, names.new("Collider"), "Cube")
            attribute(piece, "size", TYPES.Double, 1.0)
            attribute(piece, "extent", TYPES.Float3Array, vectors([[-0.5] * 3, [0.5] * 3]))
            place(piece, square(np.vstack([box.axes * box.size[:, None], box.center])))
            apply(piece, "PhysicsCollisionAPI")
        else:
            used, faces = np.unique(hull_triangles(points), return_inverse=True)
            piece = _surface(parent, names.new("Collider"), points[used], faces.reshape(-1, 3))
            collide(piece, "convexHull")
        hide(piece)


def collide(mesh: Sdf.PrimSpec, approximation: str = "none") -> None:
    apply(mesh, "PhysicsCollisionAPI", "PhysicsMeshCollisionAPI")
    attribute(mesh, "physics:approximation", TYPES.Token, approximation, uniform=True)


def hide(prim: Sdf.PrimSpec) -> None:
    attribute(prim, "purpose", TYPES.Token, "guide", uniform=True)


def _surface(parent: Sdf.PrimSpec, name: str, points: NDArray[Any], triangles: NDArray[Any]) -> Sdf.PrimSpec:
    mesh = define(parent, name, "Mesh")
    attribute(mesh, "points", TYPES.Point3fArray, vectors(points))
    attribute(mesh, "extent", TYPES.Float3Array, vectors([points.min(axis=0), points.max(axis=0)]))
    attribute(mesh, "faceVertexCounts", TYPES.IntArray, _integers(np.full(len(triangles), 3)))
    attribute(mesh, "faceVertexIndices", TYPES.IntArray, _integers(triangles.ravel()))
    attribute(mesh, "subdivisionScheme", TYPES.Token, "none", uniform=True)
    return mesh


def _joined(parts: list[ScenePart], name: str, width: int) -> NDArray[Any]:
    """A part that lacks these values has zeros."""
    blank = np.zeros((1, width), np.float32)
    columns = [(part.vertices.get(name, blank), len(part.vertices["positions"])) for part in parts]
    return np.concatenate([np.broadcast_to(values, (count, width)) for values, count in columns])


def _integers(values: NDArray[Any]) -> Vt.IntArray:
    return Vt.IntArray.FromNumpy(np.ascontiguousarray(values, np.int32))


def _bind(prim: Sdf.PrimSpec, material: Sdf.Path) -> None:
    apply(prim, "MaterialBindingAPI")
    relate(prim, "material:binding", [material])
