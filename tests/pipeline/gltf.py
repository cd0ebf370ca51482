"""Reads GLB files as the glTF specification says, with none of cityloom's code."""

import json
import struct
from dataclasses import dataclass

import numpy as np

from tests.pipeline.cities import layer_files

_COMPONENTS = {5121: "<u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


@dataclass
class Surface:
    """A glTF primitive, with its positions in city coordinates."""

    material: str
    positions: np.ndarray
    normals: np.ndarray
    tangents: np.ndarray | None
    uvs: np.ndarray
    indices: np.ndarray

    @property
    def corners(self):
        """Shape (triangles, 3, 3)."""
        return self.positions[self.indices]


class Glb:
    """A file's JSON, and for each node that has a mesh, that mesh's surfaces."""

    def __init__(self, path):
        data = path.read_bytes()
        (text_length,) = struct.unpack_from("<I", data, 12)
        self.document = json.loads(data[20 : 20 + text_length])
        self._binary = data[28 + text_length :]
        self.meshes = [
            [self._surface(primitive, node) for primitive in self.document["meshes"][node["mesh"]]["primitives"]]
            for node in self.document["nodes"]
            if "mesh" in node
        ]

    @property
    def surfaces(self):
        return [surface for mesh in self.meshes for surface in mesh]

    @property
    def mesh_positions(self):
        return [np.concatenate([surface.positions for surface in mesh]) for mesh in self.meshes]

    @property
    def positions(self):
        return np.concatenate(self.mesh_positions)

    def _surface(self, primitive, node):
        assert not {"matrix", "children"} & node.keys(), "nodes are flat, with a translation, rotation and scale"
        axes, scale = axes_of(node), node.get("scale", 1)
        attributes = {name: self._array(number) for name, number in primitive["attributes"].items()}
        return Surface(
            material=self.document["materials"][primitive["material"]]["name"],
            positions=attributes["POSITION"].astype(float) * scale @ axes + node.get("translation", 0),
            normals=attributes["NORMAL"] @ axes,
            tangents=attributes.get("TANGENT"),
            uvs=attributes["TEXCOORD_0"],
            indices=self._array(primitive["indices"]).reshape(-1, 3),
        )

    def _array(self, number):
        accessor = self.document["accessors"][number]
        view = self.document["bufferViews"][accessor["bufferView"]]
        component, width = np.dtype(_COMPONENTS[accessor["componentType"]]), _WIDTHS[accessor["type"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = view.get("byteStride", width * component.itemsize), component.itemsize
        return np.ndarray((accessor["count"], width), component, self._binary, offset, strides)


def axes_of(node):
    """Where a node's rotation takes x, y and z, as rows."""
    *vector, w = node.get("rotation", (0, 0, 0, 1))
    twice = 2 * np.cross(vector, np.eye(3))
    return np.eye(3) + w * twice + np.cross(vector, twice)


def exteriors(folder):
    """A result's exterior files, by region."""
    return {region: Glb(path) for region, path in layer_files(folder, "exterior").items()}


def surfaces_of(folder):
    return [surface for glb in exteriors(folder).values() for surface in glb.surfaces]
