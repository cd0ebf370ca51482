"""A scene's glTF nodes: one for each combined mesh, then single copies, the markers, and those with instances."""

from collections.abc import Callable, Iterator

import numpy as np

from cityloom.encode.binary import Binary
from cityloom.encode.materials import Json, linear
from cityloom.engine.tree import Numbering, ParseTree, Triples
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import occurring
from cityloom.geometry.primitives import Floats
from cityloom.mesh.markers import Light
from cityloom.mesh.scene import Scene
from cityloom.mesh.surface import Mesh, Surface

LIGHTS = "KHR_lights_punctual"
NODE_KEY = "cityloom_node"
#: Gives more `extras` for the nodes that show a mesh. It is also told whether that is a model's.
Tag = Callable[[Mesh, bool], Json]


def leaf_nodes(meshes: list[Mesh], name: str, binary: Binary) -> list[Json]:
    names = (f"{name}_{number}" for number in range(len(meshes)))
    return [
        {"name": own, "mesh": binary.add_leaves(mesh, own), "translation": binary.origin}
        for own, mesh in zip(names, meshes, strict=True)
    ]


def encode_nodes(scene: Scene, name: str, binary: Binary, tag: Tag | None) -> Json:
    """The nodes and lights of a scene."""
    _, originals, shifts = scene.instances.repeats
    nodes = leaf_nodes(scene.combined.meshes[: len(scene.combined.meshes) - len(originals)], name, binary)
    firsts = nodes[len(nodes) - 1 - originals.max(initial=-1) :]
    for original, place in zip(originals.tolist(), np.round(shifts.T + binary.origin, 6).tolist(), strict=True):
        nodes.append({"name": f"{name}_{len(nodes)}", "mesh": firsts[original]["mesh"], "translation": place})
    groups = scene.tree.node_ids(np.array(scene.combined.groups, np.intp))
    for number, (node, mesh) in enumerate(zip(nodes, scene.combined.meshes, strict=True)):
        if extras := ({NODE_KEY: groups[number]} if groups else {}) | (tag(mesh, False) if tag else {}):
            node["extras"] = extras
    tags_of: dict[Surface, list[Json]] = {}
    for placed, meshes in scene.copies(scene.single):
        if meshes[0][0] not in tags_of:
            tags_of[meshes[0][0]] = [tag(mesh, True) if tag else {} for mesh in meshes]
        shown, tags = placed.model.name, tags_of[meshes[0][0]]
        copies = _at(scene.tree, shown, placed.nodes, placed.pivots, {})
        for copy, row, scale in zip(copies, placed.nodes.tolist(), placed.scales.T.tolist(), strict=True):
            nodes += [
                copy | {"mesh": binary.add_model(mesh, shown, row), "scale": scale, "extras": copy["extras"] | more}
                for mesh, more in zip(meshes, tags, strict=True)
            ]
    lights = Numbering[Light]()
    for markers in scene.markers:
        for place, node in enumerate(_at(scene.tree, markers.name, markers.nodes, markers.places, markers.extras)):
            nodes.append(
                node | ({"extensions": {LIGHTS: {"light": lights[markers.lights[place]]}}} if markers.lights else {})
            )
    for (placed, meshes), rotations in zip(scene.copies(scene.instanced), _rotations(scene), strict=True):
        instances = binary.add_instances(placed, rotations)
        for mesh in meshes:
            node = {"name": placed.model.name, "mesh": binary.add_model(mesh, placed.model.name, None), **instances}
            nodes.append(node | ({"extras": tag(mesh, True)} if tag else {}))
    if not lights.items:
        return {"nodes": nodes}
    encoded = [light._asdict() | {"type": "point", "color": linear(light.color)} for light in lights.items]
    return {"nodes": nodes, "extensionsUsed": [LIGHTS], "extensions": {LIGHTS: {"lights": encoded}}}


def instance_owners(scene: Scene) -> list[Lanes]:
    """For each glTF node that has instances, the tree's node for each of those."""
    return [placed.nodes for placed, meshes in scene.copies(scene.instanced) for _ in meshes]


def object_owners(scene: Scene) -> Lanes:
    """The tree's node for each glTF node between those of the combined meshes and those that have instances."""
    copies = [np.repeat(placed.nodes, len(meshes)) for placed, meshes in scene.copies(scene.single)]
    return np.concatenate([np.zeros(0, np.intp), *copies, *(markers.nodes for markers in scene.markers)])


def _rotations(scene: Scene) -> list[Floats]:
    """Those of each set of instances. Few orientations occur, so each is worked out once."""
    if not (owners := [placed.nodes for placed in scene.instanced]):
        return []
    bases, which = occurring(scene.tree.nodes.basis[np.concatenate(owners)], len(scene.tree.axes))
    rotations = _quaternions(scene.tree.axes[bases]).take(which, axis=0)
    return np.split(rotations, np.cumsum([len(nodes) for nodes in owners[:-1]], dtype=np.intp))


def _at(tree: ParseTree, name: str, rows: Lanes, places: Triples, extras: Json) -> Iterator[Json]:
    rotations = _quaternions(tree.axes[tree.nodes.basis[rows]]).tolist()
    for node, place, rotation in zip(
        tree.node_ids(rows), (np.round(places.T, 6) + 0.0).tolist(), rotations, strict=True
    ):
        yield {"name": name, "translation": place, "rotation": rotation, "extras": extras | {NODE_KEY: node}}


def _quaternions(axes: Floats) -> Floats:
    """Shape (n, 4), as x, y, z, w: the rotations that take the city's axes to these."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes.transpose(1, 2, 0)
    # Each row is the quaternion times four of one of its parts. The row of the largest part is the exact one.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
        ]
    ).transpose(2, 0, 1)
    best = rows[np.arange(len(rows)), rows.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    return np.asarray(np.round(best / np.sqrt((best * best).sum(axis=1, keepdims=True)), 9) + 0.0)
