"""Gives a thing its own colliders and occluders."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cityloom.encode.proxies import COLLIDER, OCCLUDER, SUFFIXES
from cityloom.exporters.hierarchy.fragments import joined
from cityloom.exporters.hierarchy.meshes import MeshMaker
from cityloom.exporters.names import box_around, hulls
from cityloom.exporters.scene import SceneNode, ScenePart
from cityloom.exporters.shards import plain_material
from cityloom.mesh.proxies.boxes import SOLID

#: In a collider's extras: "box" if it is one along its node's axes, or else "mesh".
SHAPE_KEY = "cityloom_collider"


def box_of(meshes: list[SceneNode]) -> list[ScenePart]:
    points = [mesh.points(part) for mesh in meshes for part in mesh.parts]
    return [box_around(np.concatenate(points))] if points else []


def faces_of(meshes: list[SceneNode]) -> list[ScenePart]:
    """What is drawn, as a collider. It has no pieces, so Unreal gets no hulls of it."""
    material, parts = plain_material(COLLIDER), (part for mesh in meshes for part in mesh.baked().parts)
    return [ScenePart(material, {"positions": one.vertices["positions"]}, one.triangles, one.owners) for one in parts]


def is_one_box(parts: list[ScenePart]) -> bool:
    """Whether they are a box along the axes: twelve triangles, with every vertex at a corner."""
    if len(parts) != 1 or len(parts[0].triangles) != len(SOLID.triangles):
        return False
    points = parts[0].vertices["positions"]
    at_ends = np.minimum(points - points.min(axis=0), points.max(axis=0) - points) < 1e-4
    return len(points) == len(SOLID.positions) and bool(at_ends.all()) and bool(np.ptp(points, axis=0).min() > 1e-4)


def collider_nodes(
    name: str, fragments: list[ScenePart], target: str | None, maker: MeshMaker | None, limit: int
) -> Iterator[SceneNode]:
    """With a `maker` they have Godot's names, and copies share. With none they are Unreal's hulls of `target`."""
    if maker is None:
        pieces = (hull for part in fragments if target for hull in hulls(part))
        for number, hull in enumerate(pieces):
            yield SceneNode(f"UCX_{target}_{number:02}", [hull], np.eye(4, 3), COLLIDER)
        return
    for node in _proxy_nodes(name, COLLIDER, fragments, limit):
        yield maker.shared(replace(node, extras={SHAPE_KEY: "box" if is_one_box(node.parts) else "mesh"}))


def occluder_nodes(name: str, fragments: list[ScenePart], limit: int) -> Iterator[SceneNode]:
    return _proxy_nodes(name, OCCLUDER, fragments, limit)


def _proxy_nodes(name: str, layer: str, fragments: list[ScenePart], limit: int) -> Iterator[SceneNode]:
    for number, parts in enumerate(joined(fragments, limit), 1):
        yield SceneNode(f"{name}_{layer}{number if number > 1 else ''}{SUFFIXES[layer]}", parts, np.eye(4, 3), layer)
