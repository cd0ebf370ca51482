"""Binary glTF. The buffers are handed to the store as they are, never joined."""

import json
import struct

import numpy as np

from cityloom.encode.binary import ALIGNMENT, Binary
from cityloom.encode.features import Buildings, PickTable
from cityloom.encode.materials import Json, encode_materials
from cityloom.encode.objects import Tag, encode_nodes, leaf_nodes
from cityloom.encode.portable import PortableBinary
from cityloom.encode.profiles import Profile
from cityloom.encode.web import MOST_REPEATED_SURFACES, WebBinary
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.mesh.scene import Scene
from cityloom.mesh.surface import Mesh
from cityloom.spec.tables import Output
from cityloom.storage.store import Chunks


def encode_glb(
    scene: Scene, name: str, profile: Profile, tag: Tag | None = None, buildings: Buildings | None = None
) -> Chunks:
    """A scene, as nodes that stand at their places in the city. A shard's scenes can share their `buildings`."""
    meshes, origin = scene.combined.meshes, scene.combined.origin
    binary: Binary
    if profile.is_web:
        buildings = buildings or Buildings(scene.tree)
        binary = WebBinary(meshes, origin, profile.step, buildings.features(scene), buildings.of_node)
    else:
        binary = PortableBinary(meshes, origin)
    return _file(name, binary, encode_nodes(scene, name, binary, tag), profile.credit)


def pay_to_write(scene: Scene, output: Output, meter: Meter) -> None:
    models = {meshes[0][0]: meshes for _, meshes in scene.copies()}.values()
    surfaces = [*scene.combined.surfaces, *(surface for meshes in models for mesh in meshes for surface in mesh)]
    bumpy = [surface for surface in surfaces if surface.material.normal_texture]
    meter.charge(prices.TANGENTS, sum(len(one.vertices) + one.triangle_count for one in bumpy), len(bumpy))
    counts = [(placed.nodes, sum(map(len, meshes))) for placed, meshes in scene.copies(scene.tree.placements)]
    if output.occluders:
        meter.charge(prices.SURFACE_TAGGED, sum(len(nodes) * count for nodes, count in counts), len(surfaces))
    if output.profile == "web":
        meter.charge(prices.SURFACE_PACKED, len(surfaces))
        repeated = sum(len(np.unique(scene.tree.buildings[nodes])) * count for nodes, count in counts)
        meter.charge(prices.SURFACE_REPEATED, min(repeated, MOST_REPEATED_SURFACES))


def encode_meshes(
    meshes: list[Mesh],
    origin: tuple[float, float, float],
    name: str,
    profile: Profile,
    features: PickTable | None = None,
) -> Chunks:
    """Any meshes, with a node at `origin` for each. Only the web profile holds features."""
    binary = WebBinary(meshes, origin, profile.step, features) if profile.is_web else PortableBinary(meshes, origin)
    return _file(name, binary, {"nodes": leaf_nodes(meshes, name, binary)}, profile.credit)


def read_document(data: bytes) -> Json:
    """The JSON part of a GLB file."""
    document: Json = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return document


def gltf_asset(credit: str | None) -> Json:
    return {"version": "2.0", "generator": "cityloom"} | ({"copyright": credit} if credit else {})


def _file(name: str, binary: Binary, nodes: Json, credit: str | None) -> Chunks:
    buffers, materials = binary.finish(), encode_materials(binary.materials.items)
    extensions = [name for part in (nodes, materials, buffers) for name in part.get("extensionsUsed", [])]
    document = {
        "asset": gltf_asset(credit),
        "scene": 0,
        "scenes": [{"name": name, "nodes": list(range(len(nodes["nodes"])))} if nodes["nodes"] else {"name": name}],
        **nodes,
        "meshes": binary.meshes,
        **materials,
        "accessors": binary.accessors,
        "bufferViews": binary.views,
        **buffers,
        "extensionsUsed": extensions,
        "extensions": nodes.get("extensions", {}) | buffers.get("extensions", {}),
    }
    filled = {key: value for key, value in document.items() if value not in ([], {})}
    text = json.dumps(filled, separators=(",", ":")).encode()
    text += b" " * (-(28 + len(text)) % ALIGNMENT)
    second = struct.pack("<I4s", binary.length, b"BIN\0") if binary.length else b""
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(second) + binary.length, len(text), b"JSON")
    return [header + text + second, *binary.chunks]
