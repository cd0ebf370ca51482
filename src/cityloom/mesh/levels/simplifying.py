"""The middle and the coarse level of a parse tree.

Parts are handed up the tree from the leaves. At each node, those that make a wall are joined, and the small ones on a
wall are dropped. The coarse level starts from the middle one's parts, with a wider tolerance.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cityloom.assets.material import Material
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes, groups
from cityloom.mesh.layers import Layer, where_in_force
from cityloom.mesh.levels import rounds, sheets
from cityloom.mesh.levels.parts import FACE, Parts, Tables, from_leaves, to_tree
from cityloom.mesh.levels.pruning import prune
from cityloom.mesh.levels.tolerance import Tolerance

#: The attribute by which a grammar steers: "keep" is never simplified, and "near" is drawn only at full detail.
DETAIL = "detail"
#: The coarse level's colours are rounded to this many steps, so that they need few materials.
_SHADES = 24


class Level(NamedTuple):
    """A tree with simpler leaves, and how far in metres they stray from full detail."""

    tree: ParseTree
    error: float


def simplify(layer: Layer, scale: float, meter: Meter) -> Iterator[Level]:
    """Levels 1 and 2 of a layer's leaves."""
    tree = layer.tree
    near, keep = (where_in_force(tree, DETAIL, value) for value in ("near", "keep"))
    parts, tables = from_leaves(tree, np.flatnonzero(layer.nodes[tree.leaves.node]))
    error = float(parts.width[near[parts.source]].max(initial=0))
    kept = parts.take(keep[parts.source])
    if near.any() or keep.any():
        parts = parts.take(~(near | keep)[parts.source])
    levels = [level for _, level in groups(tree.nodes.depth)]
    for number in (1, 2):
        meter.add(parts=len(parts))
        tolerance = Tolerance.of(number, scale)
        parts, joining_error = _hand_up(parts, tree, tables, tolerance)
        parts = rounds.gather(parts, tables, tolerance)
        parts, pruning_error = prune(parts, tree, levels, tables, tolerance)
        error = max(error, joining_error, pruning_error, rounds.roughen(parts, tables, tolerance))
        if tolerance.is_coarse:
            _paint(parts, tables)
        yield Level(to_tree(tree, Parts.join([parts, kept]), tables), error)


def _hand_up(parts: Parts, tree: ParseTree, tables: Tables, tolerance: Tolerance) -> tuple[Parts, float]:
    own = dict(groups(tree.nodes.depth[parts.source]))
    parts, carried, error = replace(parts, node=parts.source), parts.take(np.zeros(0, np.intp)), 0.0
    done = [carried]
    for depth in range(max(own, default=-1), -1, -1):
        carried.node = tree.nodes.parent[carried.node].astype(np.intp)
        carried = Parts.join([carried, parts.take(own[depth])]) if depth in own else carried
        carried, joined = sheets.merge(carried, tree.buildings, tolerance, is_last=depth == 0)
        gone, settled, strayed = sheets.swallow(carried, joined, tables, tolerance)
        settled |= ~gone & (carried.node == tree.buildings[carried.source])  # nothing joins across buildings
        done.append(carried.take(settled))
        carried, error = carried.take(~(gone | settled)), max(error, strayed)
    return Parts.join(done), error


def _paint(parts: Parts, tables: Tables) -> None:
    """Give each part a plain material of the mean colour of what it stands for."""
    colors = np.array([found.mean_color for found in tables.materials.items]).reshape(-1, 3).T[:, parts.material]
    faces = np.flatnonzero((parts.primitive == FACE) & (parts.cover > 0))
    colors[:, faces] = parts.tint[:, faces] / parts.cover[faces]
    red, green, blue = np.rint(np.rint(colors.clip(0, 1) * _SHADES) * 255 / _SHADES).astype(np.intp)
    codes, choice = np.unique(red << 16 | green << 8 | blue, return_inverse=True)
    numbers: Lanes = np.array(
        [tables.materials[Material(f"mass {code:06x}", f"#{code:06x}")] for code in codes], np.intp
    )
    parts.material = numbers[choice]
