"""The parse tree as columns. docs/tree-format.md has the format."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cityloom.encode.columns import pack
from cityloom.encode.materials import texture_path
from cityloom.encode.objects import instance_owners, object_owners
from cityloom.engine.tree import NodeOutlines, ParseTree
from cityloom.engine.values import Cases, Named, Value
from cityloom.geometry.indices import as_slice
from cityloom.mesh.combiner import Combined
from cityloom.mesh.layers import EXTERIOR
from cityloom.mesh.levels.ground import are_ground
from cityloom.mesh.scene import Scene
from cityloom.mesh.soundings import GroundTriangles
from cityloom.rules import Material
from cityloom.storage.store import Chunks

FORMAT = 2
_AXIS_STEPS = 2.0**24
#: In metres. Finer steps would only cost bytes, since a click is no more exact.
_GROUND_STEP = 2.0**-8


def encode_tree(scenes: Mapping[str, Scene]) -> Chunks:
    """The exterior's leaves stand beside the nodes, and each other layer's under that layer's name."""
    tree, nodes = scenes[EXTERIOR].tree, scenes[EXTERIOR].tree.nodes
    layers = {name: _layer(scene) for name, scene in scenes.items()}
    contents = {
        "names": tree.names,
        "rules": tree.rules,
        "primitives": [primitive.name for primitive in tree.primitives],
        "materials": [_material(material) for material in tree.materials],
        "axes": _array(_axes(tree), "<f8"),
        "starts": {"id": tree.start_ids, "origin": _array(tree.start_origins, "<f8")},
        "nodes": {
            **{name: _array(getattr(nodes, name), "<i4") for name in ("parent", "start", "name", "rule")},
            "key": _array(nodes.key, "<u8"),
            **_scopes(tree, tree.place(nodes, nodes.corner), nodes.basis, nodes.size, "<f8"),
        },
        "outlines": _outlines(tree.outlines),
        "attributes": [
            {"first": first, "count": count, "values": {name: _value(value) for name, value in values.items()}}
            for first, count, values in tree.attributes
        ],
        **layers.pop(EXTERIOR),
        **layers,
    }
    if len(rows := np.flatnonzero(are_ground(tree))):
        contents["ground"] = _ground(tree, rows)
    return [pack(FORMAT, contents)]


def _axes(tree: ParseTree) -> NDArray[np.float64]:
    """Those that no node has are rounded as finely as the leaves' boxes are, which halves their bytes."""
    axes = np.rint(tree.axes * _AXIS_STEPS) / _AXIS_STEPS + 0.0
    of_nodes = np.flatnonzero(np.bincount(tree.nodes.basis))
    axes[of_nodes] = tree.axes[of_nodes]
    return axes


def _outlines(outlines: NodeOutlines) -> dict[str, Any]:
    forms = outlines.forms
    return {
        "node": _array(outlines.nodes, "<i4"),
        "axis": _array(outlines.axis, "<u1"),
        "form": _index(outlines.form, forms.count),
        "rings": {
            "form": _index(forms.owner, forms.count),
            "size": _array(forms.sizes, "<u4"),
            "hole": _array(forms.is_hole, "<u1"),
        },
        "points": _array(forms.points, "<f8"),
    }


def _ground(tree: ParseTree, rows: NDArray[np.intp]) -> dict[str, Any]:
    positions, triangles, leaf = GroundTriangles.of(tree, rows).welded()
    origin = np.floor(positions.min(axis=0))
    return {
        "node": _array(tree.leaves.node[rows], "<i4"),
        "count": _array(np.bincount(leaf[triangles[:, 0]], minlength=len(rows)), "<u4"),
        "origin": _array(origin, "<f8"),
        "step": _GROUND_STEP,
        "points": _array(np.rint((positions - origin).T / _GROUND_STEP), "<u4"),
        "triangles": _index(triangles, len(positions)),
    }


def _layer(scene: Scene) -> dict[str, Any]:
    tree, combined = scene.tree, scene.combined
    parts, drawn_as = _first_parts(combined)
    leaves, rows, (origin, size) = tree.leaves, as_slice(combined.order[parts]), combined.scopes[..., parts]
    return {
        "leaves": {
            "node": _array(leaves.node[rows], "<i4"),
            "primitive": _index(leaves.primitive[rows], len(tree.primitives)),
            "material": _index(leaves.material[rows], len(tree.materials)),
            **_scopes(tree, origin, leaves.basis[rows], size, "<f4"),
        },
        **_picking(scene, drawn_as),
        **({"pieces": _pieces(scene)} if scene.instances.copies else {}),
        "levels": [_level(level) for level in scene.lower],
    }


def _pieces(scene: Scene) -> dict[str, Any]:
    forms, of_each, nodes = scene.instances.forms, scene.instances.copies, scene.tree.nodes
    leaves = forms.leaves.take(np.argsort(forms.leaves.node, kind="stable"))
    node, _, origin, scale = (np.concatenate(column, axis=-1) for column in zip(*of_each, strict=True))
    return {
        "leaves": {
            "piece": _index(leaves.node, len(of_each)),
            "primitive": _index(leaves.primitive, len(forms.primitives)),
            "material": _index(leaves.material, len(forms.materials)),
            **_scopes(scene.tree, forms.place(leaves, leaves.corner), leaves.basis, leaves.size, "<f4"),
        },
        "copies": {
            "piece": _index(np.repeat(np.arange(len(of_each)), [len(one.node) for one in of_each]), len(of_each)),
            "node": _array(node, "<i4"),
            "shift": _array(origin - nodes.corner[:, node], "<f4"),
            "scale": _array(scale, "<f4"),
        },
    }


def _level(scene: Scene) -> dict[str, Any]:
    parts, drawn_as = _first_parts(scene.combined)
    nodes = scene.tree.leaves.node[scene.combined.order[parts]]
    return {"leaves": {"node": _array(nodes, "<i4")}, **_picking(scene, drawn_as)}


def _picking(scene: Scene, drawn_as: NDArray[np.intp]) -> dict[str, Any]:
    tables = {
        "draws": _draws(scene.combined, drawn_as),
        "objects": {"first": len(scene.combined.meshes), "node": _array(object_owners(scene), "<i4")},
    }
    if owners := instance_owners(scene):
        counts = [len(nodes) for nodes in owners]
        tables["instances"] = {"count": _array(counts, "<u4"), "node": _array(np.concatenate(owners), "<i4")}
    return tables


def _material(material: Material) -> dict[str, Any]:
    plain = {key: getattr(material, key) for key in ("name", "color", "metallic", "roughness", "opacity", "emissive")}
    textures = {"texture": material.texture, "normal_texture": material.normal_texture}
    return plain | {key: texture and texture_path(texture) for key, texture in textures.items()}


def _array(values: ArrayLike, kind: str) -> NDArray[Any]:
    return np.ascontiguousarray(values, kind)


def _index(values: ArrayLike, choices: int) -> NDArray[Any]:
    return _array(values, "<u1" if choices <= 2**8 else "<u2" if choices <= 2**16 else "<u4")


def _scopes(tree: ParseTree, origin: ArrayLike, basis: ArrayLike, size: ArrayLike, kind: str) -> dict[str, Any]:
    return {"origin": _array(origin, kind), "axes": _index(basis, len(tree.axes)), "size": _array(size, kind)}


def _value(value: Value) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        return {"flags": _array(value, "<u1")} if value.dtype == bool else {"numbers": _array(value, "<f8")}
    if isinstance(value, Cases):
        return {"cases": [_value(option) for option in value.options], "codes": _index(value.codes, len(value.options))}
    if isinstance(value, tuple):
        return {"items": [_value(item) for item in value]}
    return {"same": value.name if isinstance(value, Named) else value}


def _first_parts(combined: Combined) -> tuple[NDArray[np.intp] | slice, NDArray[np.intp]]:
    """The first part that is drawn of each leaf, in order; and for every part, its leaf's place among those."""
    if np.bincount(combined.order).max(initial=0) <= 1:
        return slice(None), np.arange(len(combined.order))
    _, first_parts, leaf = np.unique(combined.order, return_index=True, return_inverse=True)
    order = np.argsort(first_parts)
    return first_parts[order], np.argsort(order)[leaf]


def _draws(combined: Combined, drawn_as: NDArray[np.intp]) -> dict[str, Any]:
    """Which leaves each glTF primitive's triangles belong to, as stretches of consecutive leaves."""
    rows = [(found.first, found.mesh, found.surface, len(found.primitive.triangles)) for found in combined.stretches]
    runs = np.array(rows, np.intp).reshape(-1, 4)
    begins = np.append(False, drawn_as[1:] != drawn_as[:-1] + 1)[: len(drawn_as)]
    begins[runs[:, 0]] = True
    firsts = np.flatnonzero(begins)
    _, mesh, primitive, triangles = runs[np.searchsorted(runs[:, 0], firsts, side="right") - 1].T
    columns = {"mesh": mesh, "primitive": primitive, "first": drawn_as[firsts], "triangles": triangles}
    columns["count"] = np.diff(firsts, append=len(drawn_as))
    return {name: _array(column, "<u4") for name, column in columns.items()}
