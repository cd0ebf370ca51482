"""Binary glTF. The buffers are handed to the store as they are, never joined."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.primitives import quad_triangles
from cityloom.export.color import linear
from cityloom.mesh.combine import Combined, Surface
from cityloom.mesh.vertices import STRIDE
from cityloom.rules import Material
from cityloom.storage.store import Chunks

Json = dict[str, Any]
_FLOAT, _INDEX_TYPES = 5126, {np.uint16: 5123, np.uint32: 5125}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_ATTRIBUTES = (("POSITION", 0, "VEC3"), ("NORMAL", 12, "VEC3"), ("TEXCOORD_0", 24, "VEC2"))


def encode_glb(combined: Combined, materials: Sequence[Material], name: str) -> Chunks:
    """A file with a node for each mesh, which places it in the city. It needs no extension."""
    buffer = _Buffer(combined.surfaces)
    names = [f"{name}_{number}" for number in range(len(combined.meshes))]
    meshes = [[buffer.add_surface(surface) for surface in mesh] for mesh in combined.meshes]
    document = {
        "asset": {"version": "2.0", "generator": "cityloom"},
        "scene": 0,
        "scenes": [{"name": name, "nodes": list(range(len(names)))}],
        "nodes": [{"name": label, "mesh": mesh, "translation": combined.origin} for mesh, label in enumerate(names)],
        "meshes": [{"name": label, "primitives": mesh} for label, mesh in zip(names, meshes, strict=True)],
        "materials": [_material(material) for material in materials],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.length}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + buffer.length, len(text), b"JSON")
    return [header + text + struct.pack("<I4s", buffer.length, b"BIN\0"), *buffer.chunks]


def read_document(data: bytes) -> Json:
    """The JSON part of a GLB file."""
    document: Json = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return document


def _material(material: Material) -> Json:
    pbr = {
        "baseColorFactor": [*linear(material.color), material.opacity],
        "metallicFactor": material.metallic,
        "roughnessFactor": material.roughness,
    }
    return {"name": material.name, "pbrMetallicRoughness": pbr} | (
        {"alphaMode": "BLEND"} if material.opacity < 1 else {}
    )


def _index_type(surface: Surface) -> type[np.uint16 | np.uint32]:
    return np.uint16 if len(surface.vertices) < 2**16 else np.uint32  # index 65535 is reserved


def _is_quads(surface: Surface) -> bool:
    return all(run.primitive.is_quads for run in surface.runs)


class _Buffer:
    """The binary chunk, with the views and accessors that describe it."""

    def __init__(self, surfaces: list[Surface]) -> None:
        self.chunks: list[bytes | memoryview] = []
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self.length = 0
        # The indices of any surface of quads are the beginning of one pattern, so they are stored once.
        self._quad_views = {}
        for kind in _INDEX_TYPES:
            sizes = [len(found.vertices) for found in surfaces if _index_type(found) is kind and _is_quads(found)]
            if sizes:
                self._quad_views[kind] = self._view(quad_triangles(max(sizes) // 4).astype(kind), target=_INDEX_BUFFER)

    def add_surface(self, surface: Surface) -> Json:
        view = self._view(surface.vertices, target=_VERTEX_BUFFER, byteStride=4 * STRIDE)
        shared = {"bufferView": view, "componentType": _FLOAT, "count": len(surface.vertices)}
        attributes = {name: self._accessor(shared | {"byteOffset": at, "type": form}) for name, at, form in _ATTRIBUTES}
        low, high = surface.bounds
        self.accessors[attributes["POSITION"]] |= {"min": low.tolist(), "max": high.tolist()}
        kind = _index_type(surface)
        if _is_quads(surface):
            view = self._quad_views[kind]
        else:
            view = self._view(surface.triangles().astype(kind), target=_INDEX_BUFFER)
        indices = {"bufferView": view, "componentType": _INDEX_TYPES[kind], "type": "SCALAR"}
        indices["count"] = 3 * surface.triangle_count
        return {"attributes": attributes, "indices": self._accessor(indices), "material": surface.material}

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
