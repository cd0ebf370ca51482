"""The middle and the coarse level of a parse tree.

Parts are handed up the tree from the leaves. At each node, those that make a wall are joined, and the small ones on a
wall are dropped. The coarse level starts from the middle one's parts, where those came to rest, with a wider tolerance.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cityloom.assets.material import Material
from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes, groups
from cityloom.geometry.indices import gather
from cityloom.mesh.layers import PROTOTYPES, Layer, where_in_force
from cityloom.mesh.levels import rounds
from cityloom.mesh.levels.decals import swallow
from cityloom.mesh.levels.gaps import seal
from cityloom.mesh.levels.ground import are_ground, with_ground
from cityloom.mesh.levels.parts import FACE, Parts, Tables, from_leaves, to_tree
from cityloom.mesh.levels.sheets import merge
from cityloom.mesh.levels.specks import prune
from cityloom.mesh.levels.textures import grain
from cityloom.mesh.levels.tolerance import Tolerance

#: The coarse level's colours are rounded to steps of brightness and of hue, so that they need few materials.
_SHADES, _HUES = 20, 36


def steering(tree: ParseTree) -> tuple[Mask, Mask]:
    """The nodes that are drawn only at full detail, and those that are never simplified."""
    return where_in_force(tree, "detail", "near"), where_in_force(tree, "detail", "keep")


class Level(NamedTuple):
    """A tree with simpler leaves, and how far in metres they stray from full detail."""

    tree: ParseTree
    error: float
    #: Its leaves, as simplifying knows them.
    parts: Parts


class Begun(NamedTuple):
    """The parts of prototypes' middle levels, and the row there of each of a tree's last leaves."""

    parts: Parts
    rows: Lanes


def simplify(layer: Layer, scale: float, meter: Meter, begun: Begun | None = None) -> Iterator[Level]:
    """Levels 1 and 2 of a layer's leaves."""
    tree = layer.tree
    near, keep = steering(tree)
    meter.charge(prices.ORIENTATION_FRAMED, len(tree.axes))
    meter.charge(prices.NODE_SIMPLIFIED, len(tree.nodes))
    is_own, is_ground = layer.nodes[tree.leaves.node], are_ground(tree) & ~(near | keep)[tree.leaves.node]
    parts, tables = from_leaves(tree, rows := np.flatnonzero(is_own & ~is_ground))
    if begun:
        _resume(parts, slice(len(rows) - len(begun.rows), len(rows)), begun, tree)
    error = float(parts.width[near[parts.source]].max(initial=0))
    kept = parts.take(keep[parts.source])
    if near.any() or keep.any():
        parts = parts.take(~(near | keep)[parts.source])
    levels = [level for _, level in groups(tree.nodes.depth)]
    for number in (1, 2):
        meter.add(parts=len(parts))
        tolerance = Tolerance.of(number, scale)
        parts, joined = _hand_up(parts, tree, tables, tolerance, meter)
        parts, gathered = rounds.gather(parts, tables, tolerance)
        parts, pruned = prune(parts, tree, levels, tables, tolerance, layer.name == PROTOTYPES)
        error = max(error, joined, gathered, pruned, rounds.roughen(parts, tables, tolerance))
        if tolerance.is_coarse:
            error = max(error, seal(parts, tables, tolerance, meter), _paint_error(parts, tables, tolerance, meter))
            _paint(parts, tables)
        shown = Parts.join([parts, kept])
        level, strayed = with_ground(to_tree(tree, shown, tables), tree, np.flatnonzero(is_own & is_ground), number)
        yield Level(level, max(error, strayed), shown)
        error = max(error, float(parts.width[parts.is_spent].max(initial=0)))
        parts = parts.take(~parts.is_spent)


def _resume(parts: Parts, copied: slice, begun: Begun, tree: ParseTree) -> None:
    """A copy's parts have been compared with each other. So unless others will join them there, they start above it."""
    for name in ("cover", "tint", "is_spent"):
        getattr(parts, name)[..., copied] = gather(getattr(begun.parts, name), begun.rows)
    nodes, has_children = np.arange(len(tree.nodes)), np.bincount(tree.nodes.parent + 1, minlength=len(tree.nodes) + 1)
    start = np.where((has_children[1:] > 0) | (tree.buildings == nodes), nodes, tree.nodes.parent)
    parts.node[copied] = gather(start, parts.node[copied])


def _hand_up(parts: Parts, tree: ParseTree, tables: Tables, tolerance: Tolerance, meter: Meter) -> tuple[Parts, float]:
    """Each part starts from its `node`, and is left at the last one that it reached."""
    own = dict(groups(tree.nodes.depth[parts.node]))
    parent, is_top = tree.nodes.parent.astype(np.intp), tree.buildings == np.arange(len(tree.nodes))
    carried, error = parts.take(np.zeros(0, np.intp)), 0.0
    done = [carried]
    for depth in range(max(own, default=-1), -1, -1):
        if depth in own:
            carried = Parts.join([carried, parts.take(own[depth])])
        meter.charge(prices.DEPTH_SIMPLIFIED, len(carried))
        remains, joined = merge(carried, tolerance, meter, is_last=depth == 0)
        stays, settled, strayed = swallow(carried, remains, joined, tables, tolerance, meter)
        settled |= stays & is_top[carried.node]  # nothing joins across buildings
        done.append(carried.take(settled))
        carried, error = carried.take(stays & ~settled), max(error, strayed)
        carried.node = parent[carried.node]
    return Parts.join(done), error


def _paint_error(parts: Parts, tables: Tables, tolerance: Tolerance, meter: Meter) -> float:
    """The width of the largest patch of a texture that a plain colour would hide. Glass and metal lose their look."""
    materials = tables.materials.items
    patches = np.array([grain(material, meter) * material.texture_size for material in materials])
    sheens = np.array([tolerance.depth * (one.opacity < 1 or one.metallic > 0.5) for one in materials])
    return float(np.minimum(np.maximum(patches, sheens)[parts.material], parts.width).max(initial=0))


def _paint(parts: Parts, tables: Tables) -> None:
    """Give each part a plain material of the mean colour of what it stands for."""
    colors = np.array([found.mean_color for found in tables.materials.items]).reshape(-1, 3).T[:, parts.material]
    faces = np.flatnonzero((parts.primitive == FACE) & (parts.cover > 0))
    colors[:, faces] = parts.tint[:, faces] / parts.cover[faces]
    # Rounding each channel by itself would turn greys pink and green.
    grey = (colors[0] + 2 * colors[1] + colors[2]) / 4
    warm, cool = np.rint((colors[::2] - colors[1]) * _HUES) / _HUES
    middle = np.rint(grey * _SHADES) / _SHADES - (warm + cool) / 4
    red, green, blue = np.rint(np.clip([middle + warm, middle, middle + cool], 0, 1) * 255).astype(np.intp)
    codes, choice = np.unique(red << 16 | green << 8 | blue, return_inverse=True)
    numbers: Lanes = np.array(
        [tables.materials[Material(f"mass {code:06x}", f"#{code:06x}")] for code in codes], np.intp
    )
    parts.material = numbers[choice]
