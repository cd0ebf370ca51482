"""A shard's colliders and occluders as GLB files, which are plain in either profile."""

import json
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.encode.glb import gltf_asset
from cityloom.encode.materials import Json
from cityloom.encode.objects import NODE_KEY
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import groups
from cityloom.mesh.copies import prototypes_of, written_out
from cityloom.mesh.proxies.boxes import Boxes, Pieces, UnitMesh
from cityloom.mesh.proxies.colliders import colliders
from cityloom.mesh.proxies.occluders import occluders
from cityloom.mesh.splitter import pay_to_split, split_triangles
from cityloom.spec.tables import Output
from cityloom.storage.store import Chunks

COLLIDER, OCCLUDER = "collider", "occluder"
#: The endings by which Godot's importer knows them.
SUFFIXES = {COLLIDER: "-colonly", OCCLUDER: "-occonly"}
#: In a glTF node's extras: for each of its pieces in order, its row in the parse tree and its number of triangles.
PIECES_KEY = "cityloom_pieces"


class Proxies(NamedTuple):
    layer: str
    glb: Chunks
    triangles: int


def encode_proxies(
    tree: ParseTree,
    origin: tuple[float, float, float],
    region: tuple[int, int],
    output: Output,
    meter: Meter,
    credit: str | None = None,
) -> Iterator[Proxies]:
    """The layers that were asked for, unless they would be empty."""
    if output.colliders or output.occluders:
        tree, _ = written_out(tree, prototypes_of(tree), tree.prototypes.copies, meter)
    for layer, is_wanted in ((COLLIDER, output.colliders), (OCCLUDER, output.occluders)):
        if is_wanted:
            meter.add(parts=2 * len(tree.leaves))
            meter.charge(prices.NODE_CLASSIFIED, len(tree.nodes))
            pieces = colliders(tree, meter) if layer == COLLIDER else occluders(tree, meter)
            pieces = list(_within(pieces, output.vertex_limit, meter))
            meter.add(vertices=sum(len(form.positions) * len(boxes) for form, boxes in pieces))
            if triangles := sum(len(form.triangles) * len(boxes) for form, boxes in pieces):
                meter.charge(prices.TRIANGLE_WRITTEN, triangles)
                name = f"{layer}_{region[0]}_{region[1]}_{{}}{SUFFIXES[layer]}"
                yield Proxies(layer, _encode(tree, pieces, origin, name, output.vertex_limit, meter, credit), triangles)


def _within(pieces: Pieces, limit: int, meter: Meter) -> Iterator[tuple[UnitMesh, Boxes]]:
    for form, boxes in pieces:
        if len(boxes):
            pay_to_split(meter, len(form.positions), len(form.triangles), limit)
            for used, triangles in split_triangles(form.positions, form.triangles, limit):
                yield UnitMesh(form.positions[used], triangles), boxes


def _meshes(tree: ParseTree, pieces: Pieces, limit: int, meter: Meter) -> Iterator[tuple[int, Pieces]]:
    """Each building's pieces, and each start shape's others, in lots that keep the limit."""
    owned: dict[int, Pieces] = {}
    for form, boxes in pieces:
        for owner, rows in groups(tree.buildings[boxes.node]):
            most = limit // len(form.positions)
            meter.add(runs=2 * -(-len(rows) // most))
            lots = (boxes.take(rows[first : first + most]) for first in range(0, len(rows), most))
            owned.setdefault(owner, []).extend((form, lot) for lot in lots)
    for owner, own in sorted(owned.items()):
        mesh: Pieces = []
        room = limit
        for form, boxes in own:
            if (size := len(form.positions) * len(boxes)) > room:
                yield owner, mesh
                mesh, room = [], limit
            mesh.append((form, boxes))
            room -= size
        yield owner, mesh


def _encode(
    tree: ParseTree,
    pieces: Pieces,
    origin: tuple[float, float, float],
    name: str,
    limit: int,
    meter: Meter,
    credit: str | None,
) -> Chunks:
    lists: dict[str, list[Json]] = {"nodes": [], "meshes": [], "accessors": [], "bufferViews": []}
    binary = bytearray()

    def store(array: NDArray[Any], target: int, accessor: Json) -> int:
        lists["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(binary), "byteLength": array.nbytes, "target": target}
        )
        lists["accessors"].append({"bufferView": len(lists["accessors"]), "count": len(array), **accessor})
        binary.extend(array.tobytes())
        return len(lists["accessors"]) - 1

    for number, (owner, mesh) in enumerate(_meshes(tree, pieces, limit, meter)):
        points, indices, first = [], [], 0
        for form, boxes in mesh:
            points.append(boxes.points(form.positions).reshape(-1, 3) - origin)
            indices.append(
                np.arange(first, first + len(points[-1]), len(form.positions))[:, None] + form.triangles.ravel()
            )
            first += len(points[-1])
        positions = np.round(np.concatenate(points), 5).astype("<f4") + np.float32(0)
        ends = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
        primitive = {
            "attributes": {"POSITION": store(positions, 34962, {"componentType": 5126, "type": "VEC3", **ends})},
            "indices": store(
                np.concatenate(indices, None).astype("<u4"), 34963, {"componentType": 5125, "type": "SCALAR"}
            ),
        }
        table = [[row, len(form.triangles)] for form, boxes in mesh for row in boxes.node.tolist()]
        extras = {NODE_KEY: tree.node_ids(np.array([owner]))[0], PIECES_KEY: table}
        lists["meshes"].append({"name": name.format(number), "primitives": [primitive]})
        lists["nodes"].append({"name": name.format(number), "mesh": number, "translation": origin, "extras": extras})
    document = {
        "asset": gltf_asset(credit),
        "scene": 0,
        "scenes": [{"nodes": list(range(len(lists["nodes"])))}],
        **lists,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return [header + text + struct.pack("<I4s", len(binary), b"BIN\0"), memoryview(binary)]
