"""Gives one shard's or one item's nodes the names and forms by which importers know them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from cityloom.encode.proxies import COLLIDER, SUFFIXES
from cityloom.engine.values import groups
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.scene import SceneNode, ScenePart
from cityloom.exporters.shards import plain_material
from cityloom.geometry.primitives import Floats
from cityloom.mesh.proxies.boxes import SOLID
from cityloom.mesh.proxies.tags import OCCLUDEE, OCCLUDER, TAG, are_large

#: In metres: what a flat collider is given behind it, where a shape must have a volume.
_THICKNESS = 0.05


def for_engines(nodes: Iterable[SceneNode], name: str, request: ExportRequest) -> Iterator[SceneNode]:
    """Meshes are named `name` and a number. What is drawn must come before its colliders."""
    numbers, corners, collides, first = count(), [], False, None
    for node in nodes:
        if not node.parts:
            yield node
        elif node.layer == COLLIDER:
            collides = True
            yield from _collider(node, name, first, numbers, request)
        elif node.layer in SUFFIXES:
            yield replace(node, name=f"{name}_{node.layer}_{next(numbers)}{SUFFIXES[node.layer]}")
        else:
            for mesh in by_occlusion(node) if request.occluders else [node]:
                ending = f"_{mesh.extras[TAG]}" if request.occluders else ""
                mesh = replace(mesh, name=f"{name}_{next(numbers)}{ending}")
                first = first or mesh.name
                yield mesh
            if request.has_items and request.collider != "none":
                corners += [end(node.points(part), axis=0) for part in node.parts for end in (np.min, np.max)]
    # Small parts, such as a drawer, have no collider of their own in the result.
    if corners and not collides:
        box = box_around(np.array(corners))
        yield from _collider(SceneNode(name, [box], np.eye(4, 3), COLLIDER), name, first, numbers, request)


def _collider(
    node: SceneNode, name: str, target: str | None, numbers: Iterator[int], request: ExportRequest
) -> Iterator[SceneNode]:
    (part,) = node.parts
    if request.naming != "unreal":
        yield replace(node, name=f"{name}_{COLLIDER}_{next(numbers)}{SUFFIXES[COLLIDER]}")
    elif target is not None:
        for hull in hulls(part):
            yield replace(node, name=f"UCX_{target}_{next(numbers):02}", parts=[hull], extras={})


def box_around(points: Floats) -> ScenePart:
    low, high = points.min(axis=0), points.max(axis=0)
    positions = (SOLID.positions * np.maximum(high - low, 0.001) + low).astype(np.float32)
    one = np.zeros(len(SOLID.triangles), np.intp)
    return ScenePart(plain_material(COLLIDER), {"positions": positions}, SOLID.triangles, one, one)


def hulls(collider: ScenePart) -> Iterator[ScenePart]:
    """Unreal takes the hull of each mesh, so every piece must be one."""
    if collider.pieces is not None:
        yield from (_with_volume(collider.take(rows)) for _, rows in groups(collider.pieces))


def _with_volume(part: ScenePart) -> ScenePart:
    """A flat piece as a slab, and any other as it is."""
    points, triangles = part.vertices["positions"], part.triangles.astype(np.intp)
    a, b, c = points[triangles[0]].astype(np.float64)
    normal = np.cross(b - a, c - a)
    normal /= max(float(np.linalg.norm(normal)), 1e-30)
    if np.ptp(points @ normal) > 0.001:
        return part
    edges = {(start, end) for one in triangles.tolist() for start, end in zip(one, [*one[1:], one[0]], strict=True)}
    rim, back = [(start, end) for start, end in sorted(edges) if (end, start) not in edges], len(points)
    sides = [side for start, end in rim for side in ((end, start, start + back), (end, start + back, end + back))]
    triangles = np.concatenate([triangles, triangles[:, ::-1] + back, np.array(sides, np.intp).reshape(-1, 3)])
    positions = np.concatenate([points, points - normal * _THICKNESS]).astype(np.float32)
    return ScenePart(part.material, {"positions": positions}, triangles, np.resize(part.owners, len(triangles)))


def by_occlusion(node: SceneNode) -> Iterator[SceneNode]:
    """A mesh as two, since engines flag whole objects: its large opaque triangles, and its glass and small ones."""
    hides = [are_large(node.points(one)[one.triangles]) & (one.material.alpha_mode == "OPAQUE") for one in node.parts]
    for tag, wanted in ((OCCLUDER, hides), (OCCLUDEE, [~some for some in hides])):
        pairs = zip(node.parts, wanted, strict=True)
        if parts := [replace(part.take(some), occlusion=tag) for part, some in pairs if some.any()]:
            yield replace(node, parts=parts, extras=node.extras | {TAG: tag})
