"""Which nodes of a parse tree become nodes of a hierarchy, and where their pivots are."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cityloom.base.roles import Role
from cityloom.engine.builtins.models import MODEL_NODE
from cityloom.engine.hierarchy import Mask
from cityloom.exporters.hierarchy.labels import ThingNames
from cityloom.exporters.scene import SceneBody, SceneJoint
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.results.mechanics import bodies, joints
from cityloom.results.treefile import Node, TreeFile

SHARD, GROUND, BUILDING, FLOOR, ROOM, ITEM, PART = "shard", "ground", "building", "floor", "room", "item", "part"
#: Neither these nor the nodes above them are items.
_STRUCTURE = (
    *(Role.BUILDING, Role.FLOOR, Role.FACADE, Role.LINING, Role.ENTRANCE, Role.ROOM, Role.DOORWAY),
    *(Role.FURNISHING, Role.LIGHTING, Role.GROUND),
)
#: Items that are walked on or in.
_WALKED = (Role.STAIRS, Role.LIFT, Role.BALCONY, Role.BOOTH)
#: In metres. On a building, what is longer than this is a part of its shell, as a roof is and a chimney is not.
_LONGEST_FITTING = 5.0
#: Outdoors, a leaf is paint on the ground if it is at most so many metres thick along an axis that has this much y.
_PAINT, _UPWARD = 0.03, 0.8


class Things:
    """Those of one shard, `by` "building" or by "item". Start shapes are land, unless they `are_objects`."""

    def __init__(self, tree: TreeFile, by: str, are_objects: bool) -> None:
        self.tree, self.names, self._are_objects = tree, ThingNames(tree), are_objects
        self.are_models, self.are_walked = tree.named(MODEL_NODE), tree.playing(*_WALKED)
        self.in_building = tree.at_or_below(tree.playing(Role.BUILDING))
        self._scopes = tree.scopes()
        self._joints: dict[int, tuple[str, Floats, Floats, float, float]] = {}
        self.bodies: dict[int, SceneBody] = {}
        #: For each node, its kind, or "" if it is only a part of the thing above it.
        self.kinds: NDArray[np.object_] = np.full(len(tree), "", object)
        if by == BUILDING:
            self.kinds[self._items() & ~self.in_building] = ITEM
        else:
            self._add_insides()
        self.kinds[tree.outermost(tree.playing(Role.BUILDING))] = BUILDING
        self.are_things: Mask = self.kinds != ""
        #: For each node, the nearest thing at or above it, or else its root.
        self.holders: Rows = tree.nearest(self.are_things).astype(np.intp)

    def _add_insides(self) -> None:
        tree, moving, weighed = self.tree, joints(self.tree), bodies(self.tree)
        self.kinds[self._items(moving.rows)] = self.kinds[weighed.rows] = ITEM
        self.kinds[tree.playing(Role.FLOOR)], self.kinds[tree.playing(Role.ROOM)] = FLOOR, ROOM
        self.kinds[moving.rows] = PART
        columns = moving.kinds, moving.anchors, moving.axes, moving.low.tolist(), moving.high.tolist()
        self._joints = dict(zip(moving.rows.tolist(), zip(*columns, strict=True), strict=True))
        found = map(SceneBody, weighed.labels, weighed.masses.tolist(), weighed.moves.tolist())
        self.bodies = dict(zip(weighed.rows.tolist(), found, strict=True))

    def _items(self, jointed: Rows | None = None) -> Mask:
        """What draws something under a name of its own. A model, a moving part and a private goal count as above."""
        tree, (width, _, depth) = self.tree, self._scopes.sizes
        is_named = np.array([not name.startswith("_") for name in tree.names])[tree.name_numbers] & ~self.are_models
        is_named[[] if jointed is None else jointed] = False
        draws = np.zeros(len(tree), bool)
        draws[tree.nearest(is_named)[tree.drawing() | self.are_models]] = True
        is_structure = tree.at_or_above(tree.playing(*_STRUCTURE) | tree.drawing_ground())
        is_structure |= (tree.parents < 0) & (not self._are_objects)
        # A facade's bands have no depth, and a small house's roof is as wide as the house.
        is_shell = np.maximum(width, depth) > _LONGEST_FITTING
        is_shell |= width * depth > (width * depth)[tree.nearest(tree.playing(Role.BUILDING))] / 2
        is_shell &= self.in_building & ~tree.below(tree.playing(Role.ROOM))
        found = draws & ~is_structure & ~is_shell & (self.in_building | self._rising(draws))
        found |= tree.playing(Role.WINDOW, Role.DOOR, Role.ITEM, *_WALKED) & ~is_structure
        return np.asarray(found | self.are_models & ~found[tree.parents])

    def _rising(self, draws: Mask) -> Mask:
        """Which of some nodes draw anything but paint."""
        above, found = self.tree.nearest(draws), np.zeros(len(self.tree), bool)
        for drawn in self.tree.drawn_scopes(with_ground=False):
            is_upward = (np.abs(drawn.axes[:, :, 1]) > _UPWARD)[drawn.basis]
            is_paint = (is_upward & (drawn.sizes.T <= _PAINT)).any(axis=1)
            found[above[drawn.nodes[~is_paint]]] = True
        found[above[self.are_models]] = True
        return found

    def frames(self, rows: Rows, on_joints: bool = True) -> Floats:
        """Shape (rows, 4, 3): each one's axes, and its pivot. That is the middle of its base, or on its joint."""
        scopes = self._scopes
        axes = scopes.axes[scopes.basis[rows]]
        pivots = scopes.origins[:, rows].T + np.einsum("ni,nij->nj", scopes.sizes[:, rows].T * [0.5, 0, 0.5], axes)
        for place, row in enumerate(rows.tolist() if on_joints else ()):
            if row in self._joints:
                pivots[place] = self._joints[row][1]
        return np.concatenate([axes, pivots[:, None]], axis=1)

    def joint(self, row: int) -> SceneJoint | None:
        """In the coordinates that `frames` gives."""
        if row not in self._joints:
            return None
        kind, _, axis, low, high = self._joints[row]
        x, y, z = (np.round(self._scopes.axes[self._scopes.basis[row]] @ axis, 9) + 0.0).tolist()
        return SceneJoint(kind, (0.0, 0.0, 0.0), (x, y, z), low, high)

    def above(self, rows: Rows) -> Rows:
        """The nearest thing above each, or -1."""
        parents = self.tree.parents[rows]
        found = self.holders[parents]
        return np.where((parents >= 0) & self.are_things[found], found, -1)

    @cached_property
    def places(self) -> Rows:
        """Each node's place in depth-first order."""
        return self.tree.subtrees()[0]

    @cached_property
    def described(self) -> dict[int, Node]:
        return dict(zip(self.tree.depth_first(self.are_things), self.tree.nodes(self.are_things), strict=True))
