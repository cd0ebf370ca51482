"""Which nodes in a shard's rooms are furniture, and how much space each really takes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.base.roles import Role
from cityloom.engine.builtins.models import MODEL_NODE
from cityloom.engine.hierarchy import Mask
from cityloom.results.boxes import Box
from cityloom.results.prisms import Prism
from cityloom.results.scopes import Scope
from cityloom.results.treefile import TreeFile

#: In metres. What an item draws may pass its box by this much, as a handle or a skin of paint does.
_PLAY = 0.05
#: What reaches between these heights above the floor is in an agent's way.
LOWEST_OBSTACLE, HEADROOM = 0.1, 1.8


class Contents(NamedTuple):
    items: Mask
    groups: Mask
    #: The groups whose own leaves may be partitions.
    panelled: Mask


def is_in_the_way(box: Box, elevation: float) -> bool:
    return box.top - elevation > LOWEST_OBSTACLE and box.bottom - elevation < HEADROOM


def is_partition(leaf: Box, room: Prism, is_the_rooms_own: bool) -> bool:
    """Whether a leaf that belongs to no item stands in a room. What a room draws itself is mostly its lining."""
    is_broad = min(leaf.width, leaf.depth) > _PLAY and is_in_the_way(leaf, room.box.bottom)
    if is_the_rooms_own:
        return is_broad and room.distance(leaf.centre) == 0
    return is_broad or leaf.top - leaf.bottom > LOWEST_OBSTACLE


def contents(tree: TreeFile, movable: Mask) -> Contents:
    """`movable` are the nodes in rooms that are no part of a door, of stairs or of a lift."""
    models, has_leaves = tree.named(MODEL_NODE), tree.drawing()
    shows = tree.at_or_above(has_leaves | models)
    # A node that only places one model is that model, under a name that says what it is.
    below_root = tree.parents >= 0
    children, placed = (np.bincount(tree.parents[some & below_root], minlength=len(tree)) for some in (shows, models))
    is_thing = has_leaves | models & (children == 0) | (placed == 1) & (children == 1)
    headings = tree.playing(Role.FURNISHING, Role.LIGHTING)
    # A booth draws its own sides, but one walks into it. So one does into a goal that is given the whole room.
    is_group = ~is_thing | headings | tree.playing(Role.BOOTH) | _room_sized(tree, movable) & ~models
    is_group &= ~tree.playing(Role.ITEM)
    inside = movable & shows
    solid = inside & ~is_group & ~tree.below(inside & ~is_group)
    groups = inside & is_group & ~tree.below(solid)
    return Contents(solid | inside & tree.playing(Role.ITEM), groups & ~headings, groups & has_leaves)


def _room_sized(tree: TreeFile, among: Mask) -> Mask:
    """The nodes that cover their room's floor, however they are turned."""
    rows, covers = np.flatnonzero(among), np.zeros(len(tree), bool)
    own, room = (tree.scopes(some).sizes for some in (rows, tree.nearest(tree.playing(Role.ROOM))[rows]))
    covers[rows] = np.isclose(own[0] * own[2], room[0] * room[2])
    return covers


def drawn_spans(tree: TreeFile, items: Mask) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The least and the greatest corner of all that each item draws, along its axes and from its origin."""
    rows, item_of = np.flatnonzero(items), tree.nearest(items)
    boxes = tree.scopes(rows)
    axes = boxes.axes[boxes.basis]
    low, high = np.full((len(rows), 3), np.inf), np.full((len(rows), 3), -np.inf)
    for drawn in tree.drawn_scopes():
        parts = np.flatnonzero(items[item_of[drawn.nodes]])
        item = np.searchsorted(rows, item_of[drawn.nodes[parts]])
        # Along the item's axes and from its origin: each part's corner, shape (parts, 3), and edges, (parts, 3, 3).
        corner = np.einsum("nij,jn->ni", axes[item], drawn.origins[:, parts] - boxes.origins[:, item])
        edges = np.einsum("nij,nkj,kn->nki", axes[item], drawn.axes[drawn.basis[parts]], drawn.sizes[:, parts])
        np.minimum.at(low, item, corner + np.minimum(edges, 0).sum(axis=1))
        np.maximum.at(high, item, corner + np.maximum(edges, 0).sum(axis=1))
    return low, high


def true_scopes(tree: TreeFile, items: Mask) -> dict[str, Scope]:
    """By id, the box around all that an item draws, for those whose own box does not tell.

    A model may be of any size, and a rule that is given a flat lot draws above it.
    """
    rows, item_of = np.flatnonzero(items), tree.nearest(items)
    boxes, (low, high) = tree.scopes(rows), drawn_spans(tree, items)
    axes = boxes.axes[boxes.basis]
    differs = ((low < -_PLAY) | (high > boxes.sizes.T + _PLAY)).any(axis=1)
    differs |= np.isin(rows, item_of[tree.named(MODEL_NODE)])
    return {
        tree.id(rows[one]): Scope(
            origin=(boxes.origins[:, one] + low[one] @ axes[one]).tolist(),
            axes=axes[one].tolist(),
            size=(high[one] - low[one]).tolist(),
        )
        for one in np.flatnonzero(differs).tolist()
    }
