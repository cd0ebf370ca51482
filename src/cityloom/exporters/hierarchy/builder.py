"""Puts what was read of a shard, or of one item, into a tree of things."""

from dataclasses import replace

import numpy as np

from cityloom.base.roles import Role
from cityloom.encode.proxies import COLLIDER, OCCLUDER, SUFFIXES
from cityloom.exporters.hierarchy import colliders
from cityloom.exporters.hierarchy.copies import PLAY
from cityloom.exporters.hierarchy.fragments import relative
from cityloom.exporters.hierarchy.labels import extras_of, flat
from cityloom.exporters.hierarchy.meshes import MeshMaker
from cityloom.exporters.hierarchy.sorting import Belongings, owners_of, sorted_out
from cityloom.exporters.hierarchy.things import BUILDING, GROUND, ITEM, PART, SHARD, Things
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.scene import SceneNode, ScenePart, flattened
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.results.treefile import Node
from cityloom.spec.tables import Output

#: What was read at each level of detail. Colliders and occluders come with the first.
Levels = list[list[SceneNode]]


class HierarchyBuilder:
    """For one pass over one file's nodes. Copies share a mesh across all that it builds."""

    def __init__(self, request: ExportRequest, output: Output) -> None:
        self._request, self._limit = request, output.vertex_limit
        self._maker = MeshMaker(request, output.vertex_limit, PLAY[output.profile])

    def shard(self, things: Things, levels: Levels, name: str, place: Floats) -> SceneNode:
        """`place` is its pivot."""
        root = SceneNode(name, [], np.vstack([np.eye(3), place]), kind=SHARD, extras={"cityloom_kind": SHARD})
        return self._filled(root, -1, None, things, levels)

    def item(self, things: Things, levels: Levels, row: int, node: Node) -> SceneNode:
        """Any node of the parse tree, where it stands in the city. Its pivot is never on a joint."""
        (frame,), kind = things.frames(np.array([row]), on_joints=False), things.kinds[row]
        if not kind or kind == PART:
            is_building = things.tree.roles[row] == Role.BUILDING
            kind = BUILDING if is_building else ITEM if things.in_building[row] or kind else SHARD
        root = SceneNode(things.names.of(row), [], frame, kind=kind, body=things.bodies.get(row))
        root.extras = extras_of(root, node, None)
        return self._filled(root, row, node, things, levels)

    def _filled(self, root: SceneNode, row: int, node: Node | None, things: Things, levels: Levels) -> SceneNode:
        """Things are numbered depth first, from 1. Number 0 is the root, or a shard's ground."""
        rows = _rows(things, owners_of(levels[0]), row)
        # One more, for the -1 of what has no thing above it.
        numbers = np.zeros(len(things.tree) + 1, np.intp)
        numbers[rows] = np.arange(1, len(rows) + 1)
        parents = [0, *numbers[things.above(rows)].tolist()]
        frames = np.concatenate([root.matrix[None], things.frames(rows)])
        matrices = np.round(relative(frames, frames[parents]), 9) + 0.0
        ground = SceneNode(f"{root.name}_ground", [], np.eye(4, 3), kind=GROUND, extras={"cityloom_kind": GROUND})
        nodes, described = [ground if root.kind == SHARD else root], [node]
        for number, own in enumerate(rows.tolist(), 1):
            thing = SceneNode(things.names.of(own), [], matrices[number], kind=things.kinds[own])
            thing.joint, thing.body = things.joint(own), things.bodies.get(own)
            described.append(things.described[own])
            thing.extras = extras_of(thing, things.described[own], described[parents[number]])
            nodes.append(thing)
        ways_in = np.flatnonzero(things.tree.outermost(things.tree.playing(Role.ENTRANCE)))
        for holder, frame in zip(things.holders[ways_in].tolist(), things.frames(ways_in), strict=True):
            if numbers[holder] or holder == row:
                nodes[numbers[holder]].entrances.append(relative(frame, frames[numbers[holder]]))

        found = [sorted_out(levels[0], things, numbers[things.holders], frames)]
        if levels[1:]:
            slots = _lower_slots(things, levels[0], numbers)
            found += [sorted_out(level, things, slots, frames) for level in levels[1:]]
        is_walked, is_boxed = things.are_walked[[row, *rows]], [False] * len(nodes)
        have_children = set(parents[1:])
        for number, thing in enumerate(nodes):
            own_levels = [level.pop(number, Belongings()) for level in found]
            drawn, (full, *_) = self._maker.dress(thing, own_levels), own_levels
            # One box round a table and its cups, or a cupboard and its doors, gives way to a box for each.
            is_solid = thing.kind in (ITEM, PART) and not is_walked[number]
            is_one_box = is_solid and number in have_children and colliders.is_one_box(full.fragments[COLLIDER])
            is_boxed[number] = is_one_box or (is_solid and is_boxed[parents[number]])
            shapes = self._collision(thing, drawn, full.fragments[COLLIDER], is_solid, is_boxed[number])
            self._add_the_rest(thing, drawn, shapes, full, things)
        if ground.parts or ground.children:
            root.children.append(ground)
        for thing, parent in zip(nodes[1:], parents[1:], strict=True):
            (nodes[parent] if parent else root).children.append(thing)
        if node and self._request.collider == "mesh" and not _collides(root):
            # As without a hierarchy: an item that was asked for, and has no collider in the result, gets a box.
            self._add_colliders(root, whole := _drawn(root), colliders.box_of(whole))
        return root

    def _collision(
        self, thing: SceneNode, drawn: list[SceneNode], stored: list[ScenePart], is_solid: bool, is_boxed: bool
    ) -> list[ScenePart]:
        if self._request.collider != "box":
            return colliders.box_of(drawn) if is_boxed else stored
        is_solid |= thing.kind == BUILDING == self._request.hierarchy
        return colliders.box_of(drawn) if is_solid else colliders.faces_of(drawn)

    def _add_the_rest(
        self, thing: SceneNode, drawn: list[SceneNode], shapes: list[ScenePart], full: Belongings, things: Things
    ) -> None:
        for mark in full.objects:
            if not mark.parts and mark.owner is not None:
                thing.children.append(replace(mark, name=things.names.of(mark.owner), extras=flat(mark.extras)))
        self._add_colliders(thing, drawn, shapes)
        thing.children += colliders.occluder_nodes(thing.name, full.fragments[OCCLUDER], self._limit)

    def _add_colliders(self, thing: SceneNode, drawn: list[SceneNode], shapes: list[ScenePart]) -> None:
        maker, target = None if self._request.naming == "unreal" else self._maker, drawn[0].name if drawn else None
        thing.children += colliders.collider_nodes(thing.name, shapes, target, maker, self._limit)


def _rows(things: Things, owners: Rows, root: int) -> Rows:
    """The things below the root that hold anything, depth first."""
    holds = np.zeros(len(things.tree), bool)
    holds[owners] = True
    rows = np.flatnonzero(things.tree.at_or_above(holds) & things.are_things)
    if root >= 0:  # all that is held lies below it, so the others lie above it
        rows = rows[things.places[rows] > things.places[root]]
    return rows[np.argsort(things.places[rows])]


def _lower_slots(things: Things, full: list[SceneNode], numbers: Rows) -> Rows:
    """A lower level may draw for a thing that has no mesh at full detail. That goes to the next one up that has."""
    draws = np.zeros(len(things.tree), bool)
    draws[things.holders[owners_of(node for node in full if node.parts and node.layer not in SUFFIXES)]] = True
    draws |= things.kinds == BUILDING
    return np.asarray(numbers[things.tree.nearest(draws & (numbers[:-1] > 0))])


def _collides(node: SceneNode) -> bool:
    return node.layer == COLLIDER or any(map(_collides, node.children))


def _drawn(root: SceneNode) -> list[SceneNode]:
    """In the root's frame."""
    return [node for node in flattened([replace(root, matrix=np.eye(4, 3))]) if node.layer not in SUFFIXES]
