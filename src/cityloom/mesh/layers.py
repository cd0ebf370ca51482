"""Divides a shard into its exterior and its interior: the nodes at which the attribute `layer` is "interior"."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cityloom.base.roles import BY_WORD, Role
from cityloom.engine.hierarchy import Mask
from cityloom.engine.tree import ParseTree, Placements
from cityloom.engine.values import Cases, Lanes

EXTERIOR, INTERIOR = "exterior", "interior"
#: The name of a layer that holds only prototypes, and is never written.
PROTOTYPES = "prototypes"


class Layer(NamedTuple):
    name: str
    #: Which nodes are in it, and the tree with only their models.
    nodes: Mask
    tree: ParseTree
    #: For each node, the node whose meshes its leaves join; None where any may join any.
    group: Lanes | None


def layers(tree: ParseTree, combine: str) -> Iterator[Layer]:
    """The exterior, and the interior if there is one. That is combined by "floor" or by "room"."""
    is_inside = where_in_force(tree, "layer", INTERIOR)
    if not is_inside.any():
        yield Layer(EXTERIOR, ~is_inside, tree, None)
        return
    is_group = tree.playing(Role.FLOOR, BY_WORD[combine])
    yield Layer(EXTERIOR, ~is_inside, _part(tree, ~is_inside), None)
    yield Layer(INTERIOR, is_inside, _part(tree, is_inside), tree.nearest(is_group))


def where_in_force(tree: ParseTree, attribute: str, word: str) -> Mask:
    """The nodes at which an attribute is a word."""
    is_set, is_word = np.zeros((2, len(tree.nodes)), bool)
    for first, count, values in tree.attributes:
        if attribute in values:
            is_set[first : first + count], is_word[first : first + count] = True, _is(values[attribute], word)
    return tree.inherited(is_set, is_word)


def _is(value: object, word: str) -> Mask | bool:
    if isinstance(value, Cases):
        return np.asarray(np.array([_is(option, word) for option in value.options])[value.codes])
    return isinstance(value, str) and value == word


def _part(tree: ParseTree, nodes: Mask) -> ParseTree:
    kept = ((placed, nodes[placed.nodes]) for placed in tree.placements)
    placements = [
        Placements(placed.model, placed.nodes[some], placed.pivots[:, some], placed.scales[:, some])
        for placed, some in kept
        if some.any()
    ]
    return replace(tree, placements=placements)
