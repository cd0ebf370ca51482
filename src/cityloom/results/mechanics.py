"""How the nodes of a shard's tree move, and what a simulator must know of its things."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.base import mechanics
from cityloom.base.mechanics import AXES, CLASS, FACES, HINGE, JOINT, MASS, MOVES, SLIDE
from cityloom.base.roles import Role
from cityloom.engine.hierarchy import Mask
from cityloom.geometry.indices import Rows
from cityloom.results.clearance import Cuboids, Motions, free_shares
from cityloom.results.furniture import drawn_spans
from cityloom.results.interior import FurnishedBuildings
from cityloom.results.treefile import TreeFile

#: In kilograms for each cubic metre of its box: furniture is mostly air. No side counts as thinner than `_THINNEST`.
_DENSITY, _THINNEST = 80, 0.1
#: The share of its way that a joint must keep.
_LEAST_WAY = 0.1


class Joints(NamedTuple):
    """An entry for each node that moves against its parent, with all that is below it. It is at 0 as it is drawn."""

    #: In the tree, ascending.
    rows: Rows
    #: "hinge", which turns anticlockwise about its axis by radians, or "slide", which moves along it by metres.
    kinds: NDArray[np.object_]
    #: Shape (joints, 3), in city coordinates: a point on the axis, and its unit direction.
    anchors: NDArray[np.float64]
    axes: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    def take(self, wanted: Mask) -> "Joints":
        return Joints._make(column[wanted] for column in self)


class NodeBodies(NamedTuple):
    """An entry for each thing: the items of rooms, the nodes that have joints, and those that say that they are one."""

    #: In the tree, ascending.
    rows: Rows
    labels: NDArray[np.object_]
    #: In kilograms, without the things below it.
    masses: NDArray[np.float64]
    #: Whether it lies loose. One that has a joint never does.
    moves: Mask


def joints(tree: TreeFile) -> Joints:
    """Their limits stop short of the walls and the fixed things of rooms. A joint that is left no way is none."""
    found = declared_joints(tree)
    if not len(found.rows) or not (rooms := tree.playing(Role.ROOM)).any():
        return found
    is_jointed, items = np.isin(np.arange(len(tree)), found.rows), FurnishedBuildings(tree).items
    outermost = tree.outermost(items | is_jointed & tree.below(rooms))
    things = np.flatnonzero(outermost & ~(tree.attributes.compare(MOVES, True)[1] & ~is_jointed))
    walls = rooms | tree.at_or_below(tree.playing(Role.STAIRS, Role.LIFT))
    walls |= tree.playing(Role.LINING) & tree.having("layer", "interior")
    fixed = tree.scopes(things), *tree.leaf_scopes(walls)
    movers, obstacles = Cuboids.of(tree.scopes(found.rows)), Cuboids.of(*fixed)
    own, owners = tree.nearest(outermost)[found.rows], np.concatenate([scopes.nodes for scopes in fixed])
    is_hinge, limits = found.kinds == HINGE, []
    for limit in (found.low, found.high):
        motions = Motions(found.anchors, found.axes, limit * is_hinge, limit * ~is_hinge)
        limits.append(np.multiply(limit, free_shares(movers, motions, obstacles, own, owners.astype(np.intp))) + 0.0)
    has_way = limits[1] - limits[0] >= _LEAST_WAY * (found.high - found.low)
    return found._replace(low=limits[0], high=limits[1]).take(has_way)


def declared_joints(tree: TreeFile) -> Joints:
    """A list that `hinge` or `slide` would not have made is no joint, and nor is one whose limits leave no play."""
    rows = np.flatnonzero(tree.attributes.compare(JOINT, None)[0])
    kinds, edge, toward = (tree.attributes.words(JOINT, rows, item) for item in (0, 1, 4))
    low, high, *shift = (tree.attributes.numbers(JOINT, rows, item) for item in (2, 3, 5, 6, 7))
    is_hinge = kinds == HINGE
    side, through, opening = _directions(edge, FACES), _directions(edge, AXES), _directions(toward, FACES)
    # About this axis, the side across from the hinge moves the way that the part opens.
    along = np.where(is_hinge[:, None], through + np.cross(opening, side), side)
    shares = 0.5 + (side + opening * side.any(axis=1, keepdims=True)) * is_hinge[:, None] / 2
    most = np.where(is_hinge, mechanics.WIDEST_TURN, mechanics.LONGEST_TRAVEL)
    is_joint = (is_hinge | (kinds == SLIDE)) & along.any(axis=1)
    is_joint &= (-most <= low) & (low <= 0) & (low < high) & (high >= 0) & (high <= most)

    boxes, unit = tree.scopes(rows), np.where(is_hinge, np.pi / 180, 1)
    axes, point = boxes.axes[boxes.basis], shares * boxes.sizes.T + np.nan_to_num(np.transpose(shift))
    anchors = boxes.origins.T + np.einsum("ni,nij->nj", point, axes)
    found = rows, kinds, anchors, np.einsum("ni,nij->nj", along, axes) + 0.0, low * unit, high * unit
    return Joints(*(column[is_joint] for column in found))


def bodies(tree: TreeFile) -> NodeBodies:
    """What a thing does not say is made up: its class is its name, its mass follows from its size, and it is fixed."""
    is_jointed = np.zeros(len(tree), bool)
    is_jointed[declared_joints(tree).rows] = True
    is_thing = is_jointed | FurnishedBuildings(tree).items
    for name in (CLASS, MASS, MOVES):
        is_thing |= tree.attributes.compare(name, None)[0]
    rows = np.flatnonzero(is_thing)
    labels, masses = tree.attributes.words(CLASS, rows), tree.attributes.numbers(MASS, rows)
    names = np.array([name.strip("_ ").lower() or "thing" for name in tree.names], object)[tree.name_numbers[rows]]
    is_unknown = ~((masses >= mechanics.LIGHTEST) & (masses <= mechanics.HEAVIEST))
    if is_unknown.any():
        low, high = drawn_spans(tree, is_thing)
        sizes = np.where(high >= low, high - low, tree.scopes(rows).sizes.T)
        masses[is_unknown] = np.round(_DENSITY * np.maximum(sizes, _THINNEST).prod(axis=1), 3)[is_unknown]
    moves = tree.attributes.compare(MOVES, True)[1] & ~is_jointed
    return NodeBodies(rows, np.where(labels == "", names, labels), masses, moves[rows])


def _directions(words: NDArray[np.object_], known: dict[str, tuple[int, int, int]]) -> NDArray[np.float64]:
    """Shape (words, 3), and zero for an unknown word."""
    found = np.zeros((len(words), 3))
    for word, direction in known.items():
        found[words == word] = direction
    return found
