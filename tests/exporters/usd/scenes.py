"""Scenes that are made by hand."""

import numpy as np

from cityloom.exporters import usd
from cityloom.exporters.scene import ExportScene, SceneBody, SceneJoint, SceneNode, ScenePart
from cityloom.exporters.shards import plain_material
from cityloom.mesh.proxies.boxes import SOLID
from tests.assets.samples import image_file

WOOD = plain_material("wood")


def box(low, high, material=WOOD):
    positions = (SOLID.positions * np.subtract(high, low) + low).astype(np.float32)
    normals = positions - positions.mean(axis=0)
    vertices = {"positions": positions, "normals": normals / np.linalg.norm(normals, axis=1, keepdims=True)}
    owners = np.zeros(len(SOLID.triangles), np.intp)
    return ScenePart(material, vertices | {"uvs": positions[:, :2]}, SOLID.triangles, owners)


def node(name, kind, *children, parts=(), at=(0, 0, 0), turn=0, **fields):
    cos, sin = np.cos(turn), np.sin(turn)
    matrix = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos], at], float)
    return SceneNode(name, list(parts), matrix, children=list(children), kind=kind, **fields)


def cup(at):
    parts = [box((-0.04, 0, -0.04), (0.04, 0.1, 0.04))]
    return node("Cup", "item", parts=parts, at=at, owner=0, body=SceneBody("cup", 0.3, True))


def home():
    """A turned room with a door, a fitted chest with a drawer and a cup in it, and a loose crate with a lid."""
    door = node("Door", "part", parts=[box((0, 0, 0), (0.9, 2, 0.04))], at=(1, 0, 0))
    door.joint, door.body = SceneJoint("hinge", (0, 0, 0), (0, -1, 0), 0, np.pi / 2), SceneBody("door", 20, False)
    drawer = node("Drawer", "part", cup((0.3, 0.02, 0.2)), parts=[box((0, 0, 0), (0.6, 0.02, 0.5))], at=(0, 0.5, 0))
    drawer.joint, drawer.body = SceneJoint("slide", (0, 0, 0), (0, 0, 1), 0, 0.4), SceneBody("drawer", 3, False)
    chest = node("Chest", "item", drawer, parts=[box((0, 0, 0), (0.6, 0.5, 0.5))], at=(3, 0, 1), turn=0.5)
    chest.body = SceneBody("chest", 30, False)
    lid = node("Lid", "part", parts=[box((0, 0, 0), (0.5, 0.02, 0.5))], at=(0, 0.4, 0))
    lid.joint, lid.body = SceneJoint("hinge", (0, 0.02, 0), (-1, 0, 0), 0, 2), SceneBody("lid", 1, False)
    plate = node("Plate", "item", parts=[box((0, 0, 0), (0.1, 0.1, 0.01))], at=(0.2, 0.2, 0.5))
    plate.body = SceneBody("sign", 0.5, False)
    crate = node("Crate", "item", lid, plate, parts=[box((0, 0, 0), (0.5, 0.4, 0.5))], at=(1, 0, 2), turn=1)
    crate.body = SceneBody("crate", 5, True)
    wall = node("Wall", "", parts=[box((0, 0, 0), (1, 2.5, 0.1))])
    lamp = node("Light", "", at=(2, 2, 2), light={"color": [1, 0.5, 0.25], "intensity": 100, "range": 10})
    room = node("Kitchen", "room", wall, door, chest, crate, cup((2, 0, 3)), lamp, parts=[box((0, -0.2, 0), (5, 0, 4))])
    room.extras = {"room_type": "kitchen"}
    return node("Shard", "shard", node("House", "building", room, at=(10, 1, -20), turn=0.7))


def written(folder, *roots, file="scene.usdc", credit=None, image=None):
    scene = ExportScene(file, lambda: roots, lambda path: image or image_file(), credit=credit)
    for name, pieces in usd.write([scene], "scene"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"".join(pieces))
    return folder / file
