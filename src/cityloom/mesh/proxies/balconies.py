"""Keeps an agent on a balcony that it can walk on. A railing's bars are too thin to be faces, so it becomes a wall."""

import numpy as np

from cityloom.base.roles import Role
from cityloom.engine.hierarchy import Mask
from cityloom.engine.tree import ParseTree
from cityloom.mesh.proxies.boxes import Boxes, scopes

#: In metres: a handrail is at least this far above its balcony's base and this long, and at most this thick and high.
_HANDRAIL, _SHORTEST, _THICKEST = 0.7, 0.3, 0.2
#: The least thickness of the wall under it.
_GUARD = 0.04


def walked_on(tree: ParseTree) -> Mask:
    """The balconies of buildings that have rooms, and a door to a balcony."""
    doors = tree.playing(Role.DOORWAY) & tree.below(tree.playing(Role.FACADE))
    is_furnished = np.isin(tree.buildings, tree.buildings[tree.playing(Role.ROOM)])
    return np.asarray(tree.playing(Role.BALCONY) & is_furnished & np.isin(tree.buildings, tree.buildings[doors]))


def guards(tree: ParseTree, leaves: Boxes, left: Mask, balconies: Mask) -> Boxes:
    """A box from each handrail down to the base of its balcony."""
    above = tree.nearest(balconies)
    rails = leaves.take(left & balconies[above[leaves.node]])
    rails.node = above[rails.node]
    longest = rails.edges[np.arange(len(rails)), rails.sizes.argmax(axis=1)]
    is_level = (np.abs(longest[:, 1]) < 1e-6) & (rails.sizes.max(axis=1) >= _SHORTEST)
    rails, longest = rails.take(is_level), longest[is_level]
    right, up = longest / np.linalg.norm(longest, axis=1, keepdims=True), np.broadcast_to([0.0, 1, 0], longest.shape)
    axes = np.stack([right, up, np.cross(right, up)], axis=1)
    low, high = rails.span(axes)
    base = scopes(tree, tree.nodes.take(rails.node), rails.node).origin[:, 1]
    is_rail = (high[:, 1] - base >= _HANDRAIL) & ((high - low)[:, 1:] <= _THICKEST).all(axis=1)
    spare = np.maximum(0, _GUARD - (high - low)[:, 2]) / 2
    low[:, 1], low[:, 2], high[:, 2] = base, low[:, 2] - spare, high[:, 2] + spare
    found = Boxes.between(rails.node, axes, low, high).take(is_rail)
    # A rail that is drawn from both sides needs one box.
    middles = found.points(np.full((1, 3), 0.5))[:, 0]
    return found.take(np.sort(np.unique(np.round(middles + 1.37e-4, 3), axis=0, return_index=True)[1]))
