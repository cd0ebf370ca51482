"""The portable profile: vertices as they are, which needs no extension and no copy."""

from cityloom.encode.binary import (
    FLOAT,
    INDEX_BUFFER,
    INDEX_TYPES,
    VERTEX_BUFFER,
    Binary,
    index_type,
    quad_indices,
)
from cityloom.encode.materials import Json
from cityloom.mesh.surface import Mesh, Surface
from cityloom.mesh.tangents import tangents
from cityloom.mesh.vertices import STRIDE

_ATTRIBUTES = (("POSITION", 0, "VEC3"), ("NORMAL", 12, "VEC3"), ("TEXCOORD_0", 24, "VEC2"))


class PortableBinary(Binary):
    def __init__(self, meshes: list[Mesh], origin: tuple[float, float, float]) -> None:
        super().__init__(origin)
        self._models: dict[Surface, int] = {}
        patterns = quad_indices([surface for mesh in meshes for surface in mesh])
        self._quad_views = {kind: self._view(pattern, target=INDEX_BUFFER) for kind, pattern in patterns.items()}

    def add_leaves(self, mesh: Mesh, name: str) -> int:
        return self._mesh(name, [self._surface(surface) for surface in mesh])

    def add_model(self, mesh: Mesh, name: str, node: int | None) -> int:
        if mesh[0] not in self._models:
            self._models[mesh[0]] = self.add_leaves(mesh, name)
        return self._models[mesh[0]]

    def finish(self) -> Json:
        return {"buffers": [{"byteLength": self.length}] if self.length else []}

    def _surface(self, surface: Surface) -> Json:
        view = self._view(surface.vertices, target=VERTEX_BUFFER, byteStride=4 * STRIDE)
        shared = {"bufferView": view, "componentType": FLOAT, "count": len(surface.vertices)}
        attributes = {name: self._accessor(shared | {"byteOffset": at, "type": form}) for name, at, form in _ATTRIBUTES}
        low, high = surface.bounds
        self.accessors[attributes["POSITION"]] |= {"min": low.tolist(), "max": high.tolist()}
        if surface.second_uvs is not None:
            view = self._view(surface.second_uvs, target=VERTEX_BUFFER)
            attributes["TEXCOORD_1"] = self._accessor(shared | {"bufferView": view, "type": "VEC2"})
        if surface.material.normal_texture:
            view = self._view(tangents(surface), target=VERTEX_BUFFER)
            attributes["TANGENT"] = self._accessor(shared | {"bufferView": view, "type": "VEC4"})
        kind = index_type(surface)
        if surface.is_quads:
            view = self._quad_views[kind]
        else:
            view = self._view(surface.triangles().astype(kind), target=INDEX_BUFFER)
        indices = {"bufferView": view, "componentType": INDEX_TYPES[kind], "type": "SCALAR"}
        indices["count"] = 3 * surface.triangle_count
        return {
            "attributes": attributes,
            "indices": self._accessor(indices),
            "material": self.materials[surface.material],
        }
