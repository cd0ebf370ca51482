"""Real ground brings its own lower levels, since only its maker knows where its pieces must meet."""

from dataclasses import replace

import numpy as np

from cityloom.engine.hierarchy import Mask
from cityloom.engine.tree import Leaves, Numbering, ParseTree
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import GroundMesh, Primitive
from cityloom.rules import Material


def are_ground(tree: ParseTree) -> Mask:
    """Which leaves are."""
    return np.asarray(np.array([isinstance(one, GroundMesh) for one in tree.primitives], bool)[tree.leaves.primitive])


def with_ground(level: ParseTree, full: ParseTree, rows: Lanes, number: int) -> tuple[ParseTree, float]:
    """A lower level with some of the ground's leaves, and how far those stray."""
    meshes = [
        mesh.simpler[number - 1]
        for mesh in map(full.primitives.__getitem__, full.leaves.primitive[rows].tolist())
        if isinstance(mesh, GroundMesh)
    ]
    if not (shown := [mesh for mesh in meshes if mesh]):
        return level, 0.0
    leaves, primitives, materials = (
        full.leaves.take(rows[[mesh is not None for mesh in meshes]]),
        Numbering[Primitive](),
        Numbering[Material](),
    )
    own = [
        materials[material]
        for material in (*level.materials, *map(full.materials.__getitem__, leaves.material.tolist()))
    ]
    leaves.material = np.array(own[len(level.materials) :], np.int32)
    leaves.primitive = np.array(
        [primitives[one] for one in (*level.primitives, *shown)][len(level.primitives) :], np.int32
    )
    joined = replace(
        level, leaves=Leaves.join([level.leaves, leaves]), primitives=primitives.items, materials=materials.items
    )
    return joined, max(mesh.error for mesh in shown)
