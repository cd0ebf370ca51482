"""Reads a GLB that cityloom wrote, in either profile, back into plain arrays. Users' models have their own reader."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.assets import meshopt
from cityloom.encode.binary import BYTE, FLOAT, INDEX_TYPES, SHORT
from cityloom.encode.glb import read_document
from cityloom.encode.materials import Json
from cityloom.encode.web import INSTANCING
from cityloom.geometry.primitives import Floats
from cityloom.mesh.vertices import Vertices

_TYPES: dict[int, type] = {
    BYTE: np.int8,
    SHORT: np.int16,
    FLOAT: np.float32,
    **{code: kind for kind, code in INDEX_TYPES.items()},
}
_COMPONENTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
#: The vertices' columns, and their names in glTF.
ATTRIBUTES = {
    "positions": "POSITION",
    "normals": "NORMAL",
    "uvs": "TEXCOORD_0",
    "second_uvs": "TEXCOORD_1",
    "tangents": "TANGENT",
}


class GlbPrimitive(NamedTuple):
    """A glTF primitive. Its arrays may be shared, and must not be changed."""

    material: int
    positions: Vertices
    #: These two are zeros where the file has none.
    normals: Vertices
    uvs: Vertices
    triangles: NDArray[np.uint32]
    #: Each vertex's row of the web profile's table of buildings.
    features: NDArray[np.uint32] | None
    tangents: Vertices | None
    second_uvs: Vertices | None


class GlbInstances(NamedTuple):
    """A row for each GPU instance of a node. The rows of `axes` are where its x, y and z point."""

    places: Vertices
    axes: Floats
    scales: Vertices
    features: NDArray[np.uint32] | None


class Glb(NamedTuple):
    document: Json
    #: As the document has them. None has children.
    nodes: list[Json]
    meshes: list[list[GlbPrimitive]]
    views: list[NDArray[np.uint8]]
    #: By the number of their node.
    instances: dict[int, GlbInstances]


def read_glb(data: bytes) -> Glb:
    document = read_document(data)
    binary = memoryview(data)[28 + int.from_bytes(data[12:16], "little") :]
    views = [_view(view, binary) for view in document.get("bufferViews", ())]
    arrays = [_accessor(accessor, document["bufferViews"], views) for accessor in document.get("accessors", ())]
    meshes = [[_part(found, arrays) for found in mesh["primitives"]] for mesh in document.get("meshes", ())]
    nodes = document.get("nodes", [])
    instanced = ((number, node.get("extensions", {}).get(INSTANCING)) for number, node in enumerate(nodes))
    instances = {number: _instances(found["attributes"], arrays) for number, found in instanced if found}
    return Glb(document, nodes, meshes, views, instances)


def rotation_axes(quaternions: Floats) -> Floats:
    """Shape (..., 3, 3): where rotations, each given as x, y, z and w, take the three axes."""
    vector, w = quaternions[..., None, :3], quaternions[..., None, 3:]
    twice = 2 * np.cross(vector, np.eye(3))
    return np.asarray(np.eye(3) + w * twice + np.cross(vector, twice))


def _instances(attributes: Json, arrays: list[NDArray[Any]]) -> GlbInstances:
    found = {name: arrays[number] for name, number in attributes.items()}
    places, turns, ids = found["TRANSLATION"], found["ROTATION"].astype(np.float64), found.get("_FEATURE_ID_0")
    axes = rotation_axes(turns / np.linalg.norm(turns, axis=1, keepdims=True))
    scales = found.get("SCALE", np.ones_like(places))
    return GlbInstances(places, axes, scales, None if ids is None else ids[:, 0].astype(np.uint32))


def _view(view: Json, binary: memoryview) -> NDArray[np.uint8]:
    packed = view.get("extensions", {}).get(meshopt.EXTENSION)
    place = packed or view
    stored = binary[place["byteOffset"] : place["byteOffset"] + place["byteLength"]]
    return meshopt.decode_view(stored, packed) if packed else np.frombuffer(stored, np.uint8)


def _accessor(accessor: Json, described: list[Json], views: list[NDArray[np.uint8]]) -> NDArray[Any]:
    kind, width = np.dtype(_TYPES[accessor["componentType"]]), _COMPONENTS[accessor["type"]]
    view = accessor["bufferView"]
    strides = described[view].get("byteStride", width * kind.itemsize), kind.itemsize
    array: NDArray[Any] = np.ndarray(
        (accessor["count"], width), kind, views[view].data, accessor.get("byteOffset", 0), strides
    )
    if kind == np.int8:  # a direction, and perhaps a sign
        array = array / np.float32(127)
        x, y, z = array.T[:3]
        array[:, :3] /= np.sqrt(np.maximum(x * x + y * y + z * z, np.float32(1e-9)))[:, None]
    return array


def _part(primitive: Json, arrays: list[NDArray[Any]]) -> GlbPrimitive:
    found = {name: arrays[number] for name, number in primitive["attributes"].items()}
    positions, ids = found["POSITION"], found.get("_FEATURE_ID_0")
    return GlbPrimitive(
        primitive.get("material", 0),
        positions,
        found.get("NORMAL", np.broadcast_to(np.float32(0), positions.shape)),
        found.get("TEXCOORD_0", np.broadcast_to(np.float32(0), (len(positions), 2))),
        arrays[primitive["indices"]].reshape(-1, 3).astype(np.uint32),
        None if ids is None else ids[:, 0].astype(np.uint32),
        found.get("TANGENT"),
        found.get("TEXCOORD_1"),
    )
