"""Binary glTF. The buffers are handed to the store as they are, never joined."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.material import Material
from cityloom.engine.primitives import quad_triangles
from cityloom.engine.tree import Numbering
from cityloom.export.materials import Json, encode_materials
from cityloom.export.objects import encode_nodes
from cityloom.mesh.scene import Scene
from cityloom.mesh.surface import Mesh, Surface
from cityloom.mesh.tangents import tangents
from cityloom.mesh.vertices import STRIDE
from cityloom.storage.store import Chunks

_FLOAT, _INDEX_TYPES = 5126, {np.uint16: 5123, np.uint32: 5125}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_SHORT_QUADS = quad_triangles(2**16 // 4).astype(np.uint16)
_ATTRIBUTES = (("POSITION", 0, "VEC3"), ("NORMAL", 12, "VEC3"), ("TEXCOORD_0", 24, "VEC2"))


def encode_glb(scene: Scene, name: str) -> Chunks:
    """A scene, as nodes that stand at their places in the city. It requires no extension."""
    buffer = _Buffer(scene.combined.surfaces)
    nodes = encode_nodes(scene, name, buffer.add_mesh)
    document = {
        "asset": {"version": "2.0", "generator": "cityloom"},
        "scene": 0,
        "scenes": [{"name": name, "nodes": list(range(len(nodes["nodes"])))}],
        **nodes,
        "meshes": buffer.meshes,
        **encode_materials(buffer.materials.items),
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.length}] if buffer.length else [],
    }
    text = json.dumps({key: value for key, value in document.items() if value != []}, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    binary = struct.pack("<I4s", buffer.length, b"BIN\0") if buffer.length else b""
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(binary) + buffer.length, len(text), b"JSON")
    return [header + text + binary, *buffer.chunks]


def read_document(data: bytes) -> Json:
    """The JSON part of a GLB file."""
    document: Json = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return document


def _index_type(surface: Surface) -> type[np.uint16 | np.uint32]:
    return np.uint16 if len(surface.vertices) < 2**16 else np.uint32  # index 65535 is reserved


def _is_quads(surface: Surface) -> bool:
    return all(run.is_quads for run in surface.runs)


def _quad_indices(quads: int, kind: type) -> NDArray[Any]:
    return _SHORT_QUADS[: 2 * quads] if kind is np.uint16 else quad_triangles(quads).astype(kind)


class _Buffer:
    """The binary chunk, with the views, accessors and meshes that describe it."""

    def __init__(self, surfaces: list[Surface]) -> None:
        self.chunks: list[bytes | memoryview] = []
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self.meshes: list[Json] = []
        self.materials = Numbering[Material]()
        self.length = 0
        self._mesh_numbers: dict[Surface, int] = {}
        # The indices of any surface of quads are the beginning of one pattern, so they are stored once.
        self._quad_views: dict[type, int] = {}
        for kind in _INDEX_TYPES:
            sizes = [len(found.vertices) for found in surfaces if _index_type(found) is kind and _is_quads(found)]
            if sizes:
                self._quad_views[kind] = self._view(_quad_indices(max(sizes) // 4, kind), target=_INDEX_BUFFER)

    def add_mesh(self, mesh: Mesh, name: str) -> int:
        """A mesh's number. It is written only the first time."""
        if mesh[0] not in self._mesh_numbers:
            self._mesh_numbers[mesh[0]] = len(self.meshes)
            self.meshes.append({"name": name, "primitives": [self._surface(surface) for surface in mesh]})
        return self._mesh_numbers[mesh[0]]

    def _surface(self, surface: Surface) -> Json:
        view = self._view(surface.vertices, target=_VERTEX_BUFFER, byteStride=4 * STRIDE)
        shared = {"bufferView": view, "componentType": _FLOAT, "count": len(surface.vertices)}
        attributes = {name: self._accessor(shared | {"byteOffset": at, "type": form}) for name, at, form in _ATTRIBUTES}
        low, high = surface.bounds
        self.accessors[attributes["POSITION"]] |= {"min": low.tolist(), "max": high.tolist()}
        if surface.material.normal_texture:
            view = self._view(tangents(surface), target=_VERTEX_BUFFER)
            attributes["TANGENT"] = self._accessor(shared | {"bufferView": view, "type": "VEC4"})
        kind = _index_type(surface)
        if _is_quads(surface):
            view = self._quad_views[kind]
        else:
            view = self._view(surface.triangles().astype(kind), target=_INDEX_BUFFER)
        indices = {"bufferView": view, "componentType": _INDEX_TYPES[kind], "type": "SCALAR"}
        indices["count"] = 3 * surface.triangle_count
        return {
            "attributes": attributes,
            "indices": self._accessor(indices),
            "material": self.materials[surface.material],
        }

    def _view(self, array: NDArray[Any], **properties: int) -> int:
        self.views.append({"buffer": 0, "byteOffset": self.length, "byteLength": array.nbytes, **properties})
        self.chunks.append(array.data.cast("B"))
        if padding := -array.nbytes % 4:
            self.chunks.append(bytes(padding))
        self.length += array.nbytes + padding
        return len(self.views) - 1

    def _accessor(self, accessor: Json) -> int:
        self.accessors.append(accessor)
        return len(self.accessors) - 1
