"""One layer's meshes and colliders, with the prototypes of its copies and the materials that they bind."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pxr import Sdf

from cityloom.exporters.scene import SceneMaterial, SceneNode
from cityloom.exporters.solids import convex_pieces
from cityloom.exporters.usd.materials import MaterialLibrary, write_material
from cityloom.exporters.usd.meshes import by_sides, collide, hide, write_mesh, write_pieces
from cityloom.exporters.usd.specs import PrimNames, define
from cityloom.geometry.primitives import Floats

MATERIALS, PROTOTYPES = "Materials", "Prototypes"


class WrittenMesh(NamedTuple):
    #: From the node's prim to each Mesh that is drawn.
    paths: list[Sdf.Path]
    #: Shape (2, 3), in the node's coordinates.
    box: Floats


class GeometryWriter:
    """Materials and prototypes go below `top`, the layer's default prim, so that a reference to it brings them."""

    def __init__(self, top: Sdf.Path, library: MaterialLibrary, folder: str, nodes: Iterable[SceneNode]) -> None:
        self._top, self._library, self._folder = top, library, folder
        self._copies = Counter(node.shared_mesh for node in nodes if node.parts)
        self._prototypes: dict[Hashable, tuple[Sdf.Path, WrittenMesh]] = {}
        self._prototype_names = PrimNames()
        self._materials: dict[SceneMaterial, Sdf.Path] = {}

    def write(self, prim: Sdf.PrimSpec, names: PrimNames, node: SceneNode, collision: str, name: str) -> WrittenMesh:
        """`collision` is "triangles", "pieces" or "none". `name` is the mesh's own, which importers show.

        A copy's prim is no instance itself, but holds one. So it can be a rigid body, and have children.
        """
        if (shared := node.shared_mesh) is None or self._copies[shared] < 2:
            return self._meshes(prim, names, node, collision, name)
        if (key := (shared, collision, node.layer)) not in self._prototypes:
            scope = prim.layer.GetPrimAtPath(self._top.AppendChild(PROTOTYPES))
            scope = scope or Sdf.PrimSpec(prim.layer.GetPrimAtPath(self._top), PROTOTYPES, Sdf.SpecifierClass, "Scope")
            prototype = define(scope, self._prototype_names.new(name), "Xform")
            self._prototypes[key] = prototype.path, self._meshes(prototype, PrimNames(), node, collision, name)
        path, written = self._prototypes[key]
        instance = define(prim, names.new("Geometry"), "Xform")
        instance.referenceList.Prepend(Sdf.Reference(primPath=path))
        instance.instanceable = True
        return written._replace(paths=[Sdf.Path(instance.name).AppendPath(inner) for inner in written.paths])

    def write_materials(self, layer: Sdf.Layer) -> None:
        scope = define(layer.GetPrimAtPath(self._top), MATERIALS, "Scope")
        for material, path in self._materials.items():
            write_material(scope, path.name, material, self._folder)

    def _meshes(self, prim: Sdf.PrimSpec, names: PrimNames, node: SceneNode, collision: str, name: str) -> WrittenMesh:
        paths, extents = [], []
        for is_double, parts in by_sides(node.parts).items():
            mesh = write_mesh(prim, names.new(name + "_double_sided" * is_double), parts, self._material_path)
            paths.append(Sdf.Path(mesh.name))
            extents.append(np.array(mesh.attributes["extent"].default, float))
            if collision == "triangles":
                collide(mesh)
            if node.layer in ("collider", "occluder"):
                hide(mesh)
        if collision == "pieces":
            write_pieces(prim, names, convex_pieces(replace(node, kind="item")))
        return WrittenMesh(paths, np.array([np.min(extents, axis=(0, 1)), np.max(extents, axis=(0, 1))]))

    def _material_path(self, material: SceneMaterial) -> Sdf.Path:
        if material not in self._materials:
            self._materials[material] = self._top.AppendChild(MATERIALS).AppendChild(self._library.name_of(material))
        return self._materials[material]
