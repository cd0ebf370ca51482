"""The web profile. Each kind of number in a file is one compressed view, of which every primitive takes a part."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.assets import meshopt
from cityloom.encode import quantization
from cityloom.encode.binary import (
    ALIGNMENT,
    BYTE,
    FLOAT,
    INDEX_BUFFER,
    INDEX_TYPES,
    VERTEX_BUFFER,
    Binary,
    index_type,
    quad_indices,
)
from cityloom.encode.features import INSTANCE_FEATURES, MESH_FEATURES, METADATA, PickTable, encode_table
from cityloom.encode.materials import Json
from cityloom.encode.quantization import Quantized
from cityloom.engine.tree import Placements
from cityloom.geometry.indices import gather
from cityloom.geometry.primitives import Floats
from cityloom.mesh.surface import Mesh, Surface
from cityloom.mesh.tangents import tangents

_REQUIRED = [meshopt.EXTENSION, "KHR_mesh_quantization"]
INSTANCING = "EXT_mesh_gpu_instancing"
_ROTATIONS = {"componentType": 5122, "normalized": True, "type": "VEC4"}
_ID_STREAMS = ("ids", MESH_FEATURES), ("instance ids", INSTANCE_FEATURES)
_UV_STEP = 2.0**-13
#: How many ids a file spends on telling apart the copies of models, and what a primitive's description counts as.
_MODEL_IDS, _PRIMITIVE_IDS = 2**23, 128
MOST_REPEATED_SURFACES = _MODEL_IDS // _PRIMITIVE_IDS


@dataclass
class _Stream:
    """The arrays of one view, which are quantized and compressed together at the end."""

    view: int
    quantize: Callable[[NDArray[Any]], Quantized]
    #: The bytes that a row of the arrays takes once it is decoded.
    row_bytes: int
    arrays: list[NDArray[Any]] = field(default_factory=list)
    rows: int = 0

    def add(self, array: NDArray[Any]) -> Json:
        """The beginning of an accessor."""
        place = {"bufferView": self.view, "byteOffset": self.rows * self.row_bytes, "count": len(array)}
        self.arrays.append(array)
        self.rows += len(array)
        return place

    def joined(self) -> NDArray[Any]:
        """Floats are laid out component by component, as the codec takes them. That also copies faster."""
        first = self.arrays[0]
        out = np.empty((self.rows, *first.shape[1:]), first.dtype, "F" if first.dtype == np.float32 else "C")
        return np.concatenate(self.arrays, out=out)


class WebBinary(Binary):
    """`features` are those of the meshes, and `of_node` gives a row of their table for each node of the tree."""

    def __init__(
        self,
        meshes: list[Mesh],
        origin: tuple[float, float, float],
        step: float,
        features: PickTable | None,
        of_node: NDArray[np.uint32] | None = None,
    ) -> None:
        # The lattice is the city's, not the file's, so what met before it was moved meets afterwards.
        x, y, z = (round(along / step) * step for along in origin)
        super().__init__((x, y, z))
        self._step, self._shift = step, (np.array(origin) - self.origin)[:, None] / step
        self._features, self._of_node = features, of_node
        self._streams: dict[str, _Stream] = {}
        self._is_used = np.zeros(len(features.table) if features else 0, bool)
        self._leaf_vertices = 0
        #: Where each run of one id begins among the leaves' vertices, and that id.
        self._id_starts, self._id_rows = _runs(features.ids) if features else ([], [])
        self._leaf_positions: list[tuple[Json, Surface]] = []
        self._models: dict[Surface, list[Json]] = {}
        self._copies: dict[tuple[Surface, int | None], int] = {}
        self._constant_ids: dict[int, Json] = {}
        self._model_ids = 0
        self._shared: dict[tuple[int, int, int], int] = {}
        patterns = quad_indices([surface for mesh in meshes for surface in mesh])
        self._quads = {kind: self._add_indices(pattern) for kind, pattern in patterns.items()}

    def add_leaves(self, mesh: Mesh, name: str) -> int:
        primitives = [self._surface(surface, is_model=False) for surface in mesh]
        if self._features:
            for number, surface in enumerate(mesh):
                first, self._leaf_vertices = self._leaf_vertices, self._leaf_vertices + len(surface.vertices)
                ids = self._features.ids[first : self._leaf_vertices]
                runs = slice(bisect_right(self._id_starts, first) - 1, bisect_left(self._id_starts, first + len(ids)))
                rows = list(set(self._id_rows[runs]))
                stored = self._add_ids(ids) if len(rows) > 1 else self._run_of(rows[0], len(ids))
                primitives[number] = self._with_ids(primitives[number], stored, rows)
        return self._mesh(name, primitives)

    def add_model(self, mesh: Mesh, name: str, node: int | None) -> int:
        """Each building has its own mesh of a model, which shares all but the ids. Instances bring their own."""
        if mesh[0] not in self._models:
            self._models[mesh[0]] = [self._surface(surface, is_model=True) for surface in mesh]
        row = None if self._of_node is None or node is None else int(self._of_node[node])
        if (mesh[0], row) not in self._copies and self._model_ids > _MODEL_IDS:
            row = None
        if (mesh[0], row) not in self._copies:
            primitives = self._models[mesh[0]]
            if row is not None:
                primitives = self._of_building(primitives, [len(surface.vertices) for surface in mesh], row)
            self._copies[mesh[0], row] = self._mesh(name, primitives)
        return self._copies[mesh[0], row]

    def add_instances(self, placed: Placements, rotations: Floats) -> Json:
        floats = {"componentType": FLOAT, "type": "VEC3"}
        places = (placed.pivots.T - self.origin).astype(np.float32, order="C")
        turns = np.rint(rotations * 32767).astype(np.int16)
        attributes = {
            "TRANSLATION": self._add(
                "translations", partial(quantization.on_lattice, step=self._step / 8), 12, places, None
            )
            | floats,
            "ROTATION": self._add("rotations", quantization.exact, 8, turns, None) | _ROTATIONS,
        }
        if (placed.scales != 1).any():
            scales = placed.scales.T.astype(np.float32, order="C")
            attributes["SCALE"] = self._add("scales", quantization.exact, 12, scales, None) | floats
        extensions: Json = {}
        if self._of_node is not None:
            rows = self._of_node[placed.nodes]
            self._is_used[rows] = True
            ids = self._add("instance ids", partial(_renumbered, self._is_used, np.float32), 4, rows, None)
            attributes["_FEATURE_ID_0"] = ids | floats | {"type": "SCALAR"}
            extensions[INSTANCE_FEATURES] = _feature_ids(int(np.count_nonzero(np.bincount(rows))))
        extensions[INSTANCING] = {"attributes": {name: self._accessor(found) for name, found in attributes.items()}}
        return {"translation": self.origin, "extensions": extensions}

    def finish(self) -> Json:
        if not self._streams:
            return {}
        self._bound_leaves()
        decoded = 0
        for stream in self._streams.values():
            words, undone_by = stream.quantize(stream.joined())
            packed = self._append(np.frombuffer(meshopt.encode(words), np.uint8))
            packed |= {"byteStride": 4 * len(words), "count": words.shape[1], "mode": "ATTRIBUTES"}
            self.views[stream.view] |= {
                "buffer": 1,
                "byteOffset": decoded,
                "byteLength": words.nbytes,
                "extensions": {meshopt.EXTENSION: packed | ({"filter": undone_by} if undone_by else {})},
            }
            decoded += words.nbytes + -words.nbytes % ALIGNMENT
        required = [*_REQUIRED, *([INSTANCING] if "translations" in self._streams else [])]
        document: Json = {"extensionsUsed": required, "extensionsRequired": required}
        if self._features and self._is_used.any():
            table = [self._features.table[row] for row in np.flatnonzero(self._is_used).tolist()]
            document["extensions"] = {METADATA: encode_table(table, self._view)}
            document["extensionsUsed"] = [
                *required,
                *(name for stream, name in _ID_STREAMS if stream in self._streams),
                METADATA,
            ]
        unstored = {"byteLength": decoded, "extensions": {meshopt.EXTENSION: {"fallback": True}}}
        return document | {"buffers": [{"byteLength": self.length}, unstored]}

    def _surface(self, surface: Surface, is_model: bool) -> Json:
        vertices, floats, units = (
            surface.vertices,
            {"componentType": FLOAT},
            {"componentType": BYTE, "normalized": True},
        )
        if is_model:  # its copies may have any scale, so no step would suit them all
            position = self._add("model positions", quantization.exact, 12, vertices[:, :3])
            position |= {"min": surface.bounds[0].tolist(), "max": surface.bounds[1].tolist()}
        else:
            snap = partial(quantization.on_lattice, step=self._step, shift=self._shift)
            position = self._add("positions", snap, 12, vertices[:, :3])
            self._leaf_positions.append((position, surface))
        position |= floats | {"type": "VEC3"}
        normal = self._add("normals", quantization.unit_bytes, 4, vertices[:, 3:6]) | units | {"type": "VEC3"}
        attributes = {"POSITION": position, "NORMAL": normal}
        if is_model or surface.material.textures:
            quantize = quantization.exact if is_model else partial(quantization.on_lattice, step=_UV_STEP)
            uvs = self._add("model uvs" if is_model else "uvs", quantize, 8, vertices[:, 6:])
            attributes["TEXCOORD_0"] = uvs | floats | {"type": "VEC2"}
        if surface.second_uvs is not None:
            uvs = self._add("model uvs", quantization.exact, 8, surface.second_uvs)
            attributes["TEXCOORD_1"] = uvs | floats | {"type": "VEC2"}
        if surface.material.normal_texture:
            along = self._add("tangents", quantization.unit_bytes, 4, tangents(surface))
            attributes["TANGENT"] = along | units | {"type": "VEC4"}
        kind = index_type(surface)
        indices = self._quads[kind] if surface.is_quads else self._add_indices(surface.triangles().astype(kind))
        about = {"componentType": INDEX_TYPES[kind], "type": "SCALAR", "count": 3 * surface.triangle_count}
        return {
            "attributes": {name: self._accessor(accessor) for name, accessor in attributes.items()},
            "indices": self._shared_accessor(indices | about),
            "material": self.materials[surface.material],
        }

    def _shared_accessor(self, accessor: Json) -> int:
        """Many primitives read the same quads' indices, or the same building's ids."""
        place = accessor["bufferView"], accessor["byteOffset"], accessor["count"]
        if place not in self._shared:
            self._shared[place] = self._accessor(accessor)
        return self._shared[place]

    def _bound_leaves(self) -> None:
        ends = np.array([surface.bounds for _, surface in self._leaf_positions], np.float32).reshape(-1, 3)
        moved = (quantization.multiples(ends.T, self._step, self._shift) * self._step + 0.0).astype(np.float32)
        for (position, _), (low, high) in zip(self._leaf_positions, moved.T.reshape(-1, 2, 3).tolist(), strict=True):
            position |= {"min": low, "max": high}

    def _of_building(self, primitives: list[Json], sizes: list[int], row: int) -> list[Json]:
        before = self._constant_ids.get(row)
        run = self._run_of(row, max(sizes))
        self._model_ids += max(sizes) * (self._constant_ids[row] is not before) + _PRIMITIVE_IDS * len(primitives)
        return [
            self._with_ids(primitive, run | {"count": size}, [row])
            for primitive, size in zip(primitives, sizes, strict=True)
        ]

    def _run_of(self, row: int, count: int) -> Json:
        """All primitives of one building alone read their ids from one run of its number."""
        if row not in self._constant_ids or self._constant_ids[row]["count"] < count:
            self._constant_ids[row] = self._add_ids(np.full(count, row, np.uint32))
        return self._constant_ids[row] | {"count": count}

    def _with_ids(self, primitive: Json, ids: Json, rows: Sequence[int]) -> Json:
        for row in rows:
            self._is_used[row] = True
        kind = INDEX_TYPES[np.uint16] if self._has_short_ids else FLOAT
        accessor = self._shared_accessor(ids | {"componentType": kind, "type": "SCALAR"})
        return primitive | {
            "attributes": primitive["attributes"] | {"_FEATURE_ID_0": accessor},
            "extensions": {MESH_FEATURES: _feature_ids(len(rows))},
        }

    @property
    def _has_short_ids(self) -> bool:
        return len(self._is_used) < 2**16  # glTF has no attribute of 32-bit integers

    def _add_ids(self, ids: NDArray[Any]) -> Json:
        return self._add(
            "ids", partial(_renumbered, self._is_used, np.uint32 if self._has_short_ids else np.float32), 4, ids
        )

    def _add_indices(self, triangles: NDArray[Any]) -> Json:
        size = triangles.itemsize
        return self._add(f"indices {size}", quantization.indices, 3 * size, triangles, INDEX_BUFFER)

    def _add(
        self,
        name: str,
        quantize: Callable[[NDArray[Any]], Quantized],
        row_bytes: int,
        array: NDArray[Any],
        target: int | None = VERTEX_BUFFER,
    ) -> Json:
        if name not in self._streams:
            self._streams[name] = _Stream(len(self.views), quantize, row_bytes)
            stride = {"byteStride": row_bytes} if target == VERTEX_BUFFER else {}
            self.views.append({"target": target} | stride if target else {})
        return self._streams[name].add(array)


def _runs(ids: NDArray[Any]) -> tuple[list[int], list[int]]:
    starts = np.flatnonzero(np.append(True, ids[1:] != ids[:-1])[: len(ids)])
    return starts.tolist(), ids[starts].tolist()


def _renumbered(is_used: NDArray[np.bool_], kind: type, rows: NDArray[Any]) -> Quantized:
    """The file's table has only the rows that it uses."""
    return quantization.exact(gather((np.cumsum(is_used) - 1).astype(kind), rows)[:, None])


def _feature_ids(count: int) -> Json:
    return {"featureIds": [{"featureCount": count, "attribute": 0, "propertyTable": 0}]}
