"""A GLB's binary chunk, with the views, accessors and meshes that describe it. Each profile fills it its own way."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.material import Material
from cityloom.encode.materials import Json
from cityloom.engine.tree import Numbering, Placements
from cityloom.geometry.primitives import Floats, quad_triangles
from cityloom.mesh.surface import Mesh, Surface

BYTE, SHORT, FLOAT, INDEX_TYPES = 5120, 5122, 5126, {np.uint16: 5123, np.uint32: 5125}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
#: EXT_structural_metadata wants its views, and the chunks, on multiples of this.
ALIGNMENT = 8
_SHORT_QUADS = quad_triangles(2**16 // 4).astype(np.uint16)


class Binary(ABC):
    def __init__(self, origin: tuple[float, float, float]) -> None:
        #: Where the nodes of leaves stand.
        self.origin = origin
        self.chunks: list[bytes | memoryview] = []
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self.meshes: list[Json] = []
        self.materials = Numbering[Material]()
        self.length = 0

    @abstractmethod
    def add_leaves(self, mesh: Mesh, name: str) -> int:
        """A new mesh's number. These come in order, before any model."""

    @abstractmethod
    def add_model(self, mesh: Mesh, name: str, node: int | None) -> int:
        """The number of the mesh for a copy at a node of the tree. Its vertices are written only the first time."""

    def add_instances(self, placed: Placements, rotations: Floats) -> Json:
        """What a glTF node needs in order to show its mesh at each of some places."""
        raise NotImplementedError

    @abstractmethod
    def finish(self) -> Json:
        """The document's buffers and extensions."""

    def _mesh(self, name: str, primitives: list[Json]) -> int:
        self.meshes.append({"name": name, "primitives": primitives})
        return len(self.meshes) - 1

    def _append(self, array: NDArray[Any]) -> Json:
        place = {"buffer": 0, "byteOffset": self.length, "byteLength": array.nbytes}
        self.chunks.append(array.data.cast("B"))
        if padding := -array.nbytes % ALIGNMENT:
            self.chunks.append(bytes(padding))
        self.length += array.nbytes + padding
        return place

    def _view(self, array: NDArray[Any], **properties: int) -> int:
        self.views.append(self._append(array) | properties)
        return len(self.views) - 1

    def _accessor(self, accessor: Json) -> int:
        self.accessors.append(accessor)
        return len(self.accessors) - 1


def index_type(surface: Surface) -> type[np.uint16 | np.uint32]:
    return np.uint16 if len(surface.vertices) < 2**16 else np.uint32  # index 65535 is reserved


def quad_indices(surfaces: list[Surface]) -> dict[type, NDArray[Any]]:
    """By type of index. Those of any surface of quads are the beginning of one pattern, so they are stored once."""
    patterns: dict[type, NDArray[Any]] = {}
    for kind in INDEX_TYPES:
        if sizes := [len(found.vertices) for found in surfaces if index_type(found) is kind and found.is_quads]:
            quads = max(sizes) // 4
            patterns[kind] = _SHORT_QUADS[: 2 * quads] if kind is np.uint16 else quad_triangles(quads).astype(kind)
    return patterns
