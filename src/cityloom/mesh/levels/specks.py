"""Dropping what is too small to see, unless it is much of what a large thing is made of."""

import numpy as np

from cityloom.engine.tree import ParseTree, Triples
from cityloom.engine.values import Lanes
from cityloom.mesh.levels.parts import FACE, Parts, Tables
from cityloom.mesh.levels.tolerance import Tolerance

#: The share of a large thing's area that may go. A dome of small panels would otherwise vanish.
_MOST_LOST = 0.35
#: The share of a small thing's area that would leave a hole in it.
_HOLE = 0.1
_STROKES_IN_A_LETTER = 7


def prune(
    parts: Parts, tree: ParseTree, levels: list[Lanes], tables: Tables, tolerance: Tolerance, are_prototypes: bool
) -> tuple[Parts, float]:
    """`levels` are the tree's nodes by depth. Returns what stays, and the width of the widest part that goes."""
    is_text = np.array([found.name.startswith("text ") for found in tables.primitives.items])[parts.primitive]
    width, area = parts.width / np.where(is_text, _STROKES_IN_A_LETTER, 1), parts.area
    x, height, z = _sizes(parts, tree, levels, tables)
    node_width = np.maximum(np.minimum(x, z), np.minimum(np.maximum(x, z), height))
    # A chimney or a lamp goes as a whole, and a sliver wherever it is. A column stays.
    is_column = (height >= 2.5 * tolerance.width) & (np.minimum(x, z) >= tolerance.width / 4)
    is_slight = (node_width < 0.75 * tolerance.width) & ~is_column
    whole = tree.nearest(node_width >= 3 * tolerance.width)[parts.source]
    is_sliver = (width < tolerance.width / 4) & ((parts.primitive != FACE) | (area < tolerance.crumb))
    is_speck = (parts.size.max(axis=0, initial=0) < tolerance.width) | (width < tolerance.width / 14)
    is_trinket = (parts.size[2] > 0) & (area < 5 * tolerance.crumb)
    goes = ((is_sliver | is_speck | is_trinket) & (parts.curve < tolerance.width / 4)) | is_slight[parts.source]
    # A small thing that would be left with a hole, such as a dormer without its front, goes as a whole too.
    lost, total = (np.bincount(parts.source, weights, len(tree.nodes)) for weights in (area * goes, area))
    goes |= ((node_width < tolerance.width) & ~is_column & (lost > _HOLE * total))[parts.source]
    lost, total = (np.bincount(whole, weights, len(tree.nodes)) for weights in (area * goes * ~is_text, area))
    # Specks that one node draws in such numbers are a surface, however large the thing that they stand on.
    is_surface = np.bincount(parts.source, area * is_speck, len(tree.nodes)) > 4 * tolerance.opening
    # A small prototype is taken to stand on something large.
    is_spare = (lost <= _MOST_LOST * total) | (are_prototypes & (node_width < 3 * tolerance.width))
    goes &= is_text | (is_spare[whole] & ~(is_speck & is_surface[parts.source]))
    return parts.take(~goes), float(width[goes].max(initial=0))


def _sizes(parts: Parts, tree: ParseTree, levels: list[Lanes], tables: Tables) -> Triples:
    """For each node, the size of the box around all that is drawn at and below it."""
    centre, reach = tables.in_start(parts), tables.reach(parts)
    ends = np.full((6, len(tree.nodes)), -np.inf, centre.dtype)
    for end, values in zip(ends, (*(centre + reach), *(reach - centre)), strict=True):
        np.maximum.at(end, parts.source, values)
        for level in levels[:0:-1]:
            np.maximum.at(end, tree.nodes.parent[level], end[level])
    return np.asarray(ends[:3] + ends[3:])
