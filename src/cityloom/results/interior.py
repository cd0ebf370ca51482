"""Reads a furnished building's floors, rooms, openings and items from the parse tree."""

from functools import cached_property

import numpy as np

from cityloom.base.roles import Role
from cityloom.engine.hierarchy import Mask
from cityloom.geometry.indices import Rows
from cityloom.results import furniture
from cityloom.results.boxes import Box, BuildingAxes, around
from cityloom.results.openings import add_structure, plays
from cityloom.results.prisms import Prism
from cityloom.results.rooms import Floor, Interior, Item, Room
from cityloom.results.scopes import Scope
from cityloom.results.storeys import axes_of, floors_of
from cityloom.results.treefile import TreeFile


class FurnishedBuildings:
    """The furnished buildings of one shard. Each is known by its row; where one holds another, by the inner one's."""

    def __init__(self, tree: TreeFile) -> None:
        self._tree, self._rooms = tree, tree.playing(Role.ROOM)
        buildings = tree.playing(Role.BUILDING)
        # A grammar with no building has one wherever it asks for floors, or else at its root.
        loose = tree.playing(Role.FLOOR) & ~tree.below(buildings) & (tree.parents >= 0)
        buildings[tree.parents[loose]] = True
        self._owners = tree.nearest(buildings)
        self._in_room = tree.below(self._rooms)

    def rows(self, related_to: int | None = None, within: Mask | None = None) -> list[int]:
        """The furnished buildings, depth first: all, or those at, above or below a node."""
        furnished = np.zeros(len(self._tree), bool)
        furnished[self._owners[self._rooms]] = True
        if related_to is not None:
            node = np.arange(len(self._tree)) == related_to
            furnished &= self._tree.below(node) | (np.arange(len(node)) == self._owners[related_to])
        return self._tree.depth_first(furnished if within is None else furnished & within)

    def read(self, row: int, furnished: bool = True) -> Interior:
        """One building; its rooms are left bare unless `furnished`."""
        tree, own = self._tree, self._owners == row
        (building,) = tree.nodes(np.arange(len(tree)) == row)
        nodes = list(tree.nodes(own & self._structure))
        room_nodes, storeys = ([node for node in nodes if plays(node, role)] for role in (Role.ROOM, Role.FLOOR))
        frame = axes_of(building, storeys, room_nodes)
        rooms = {node["id"]: Room(node, Prism.of_node(node, frame)) for node in room_nodes}
        floors = floors_of(list(rooms.values()), [Prism.of_node(node, frame) for node in storeys])
        add_structure(floors, nodes, frame, self._holders(own & self._structure))
        if furnished:
            self._furnish(rooms, own, frame)
            self._fit_balconies(floors, own, frame)
        return Interior(building, frame, floors)

    @property
    def items(self) -> Mask:
        """The items of all their rooms."""
        return self._contents.items

    @cached_property
    def _fittings(self) -> Mask:
        return self._tree.outermost(self._tree.playing(Role.DOORWAY, Role.STAIRS, Role.LIFT) & self._in_room)

    @cached_property
    def _outer_doors(self) -> Mask:
        """Entrances, and the doors to balconies."""
        tree = self._tree
        in_facade = tree.playing(Role.DOORWAY) & tree.below(tree.playing(Role.FACADE))
        return tree.outermost((tree.playing(Role.ENTRANCE) | in_facade) & ~self._in_room)

    @cached_property
    def _structure(self) -> Mask:
        outer = self._tree.playing(Role.WINDOW, Role.BALCONY) & ~self._in_room
        outer = self._tree.outermost(outer | self._outer_doors)
        return self._rooms | self._fittings | outer | self._leaves | self._tree.playing(Role.FLOOR) & ~self._in_room

    @cached_property
    def _leaves(self) -> Mask:
        """The doors that close a doorway or an entrance, and not, say, a wardrobe."""
        doors, parents = self._tree.outermost(self._tree.playing(Role.DOOR)), self._tree.parents
        in_opening = self._tree.below(self._tree.playing(Role.ENTRANCE, Role.DOORWAY))
        return doors & (self._rooms[parents] | in_opening | self._from_doorway)

    @cached_property
    def _from_doorway(self) -> Mask:
        """The goals that `doorway` asked for, and all below them. It gives no roles, so those may lie further down."""
        return self._tree.at_or_below(self._tree.attributes.compare("to_room", None)[0])

    @cached_property
    def _holder(self) -> Rows:
        """For each node, the nearest room or outer door at or above it."""
        return self._tree.nearest(self._rooms | self._outer_doors)

    def _holders(self, wanted: Mask) -> dict[str, str]:
        return {self._tree.id(row): self._tree.id(self._holder[row]) for row in np.flatnonzero(wanted).tolist()}

    @cached_property
    def _contents(self) -> furniture.Contents:
        fixed = self._fittings | self._leaves
        fixed |= self._from_doorway & self._tree.at_or_above(fixed)
        return furniture.contents(self._tree, self._in_room & ~fixed & ~self._tree.below(fixed))

    @cached_property
    def _true_scopes(self) -> dict[str, Scope]:
        return furniture.true_scopes(self._tree, self._contents.items)

    @cached_property
    def _stairs(self) -> tuple[Mask, Rows]:
        """The nodes that are part of stairs, and the stairs that each is part of."""
        stairs = self._fittings & self._tree.playing(Role.STAIRS)
        return stairs | self._tree.below(stairs), self._tree.nearest(stairs)

    def _furnish(self, rooms: dict[str, Room], own: Mask, frame: BuildingAxes) -> None:
        tree, (items, groups, panelled) = self._tree, self._contents
        holders = self._holders(own & (items | groups))
        group_ids = {tree.id(row) for row in np.flatnonzero(own & groups).tolist()}
        for node in tree.nodes(own & (items | groups)):
            if room := rooms.get(holders[node["id"]]):
                parent = node["parent"] if node["parent"] in holders else None
                box = frame.box(self._true_scopes.get(node["id"], node))
                room.items.append(Item(node["id"], node["name"], box, parent, node["id"] in group_ids))
        for row, scope in tree.leaves(own & (panelled | self._rooms)):
            box, room = frame.box(scope), rooms.get(tree.id(self._holder[row]))
            if room and furniture.is_partition(box, room.space, self._rooms[row]):
                room.partitions.append(box)

        in_stairs, stairs_of = self._stairs
        wells = {well.id: well for room in rooms.values() for well in room.wells}
        for row, scope in tree.leaves(own & in_stairs):
            box = frame.box(scope)
            if min(box.width, box.depth) > 0.15 and (well := wells.get(tree.id(stairs_of[row]))):
                well.steps.append(box)
        for well in wells.values():
            # A face among boxes, or one alone, is the top of a wall in the well.
            solid = [step for step in well.steps if step.top - step.bottom > 1e-6]
            well.steps = sorted(solid or (well.steps if len(well.steps) > 2 else []), key=lambda step: step.top)

    def _fit_balconies(self, floors: list[Floor], own: Mask, frame: BuildingAxes) -> None:
        """A balcony that is walked on is as large as what it draws, which may be less than its box."""
        tree, drawn = self._tree, dict[str, list[Box]]()
        entered = [one for floor in floors for one in floor.balconies if one.is_entered and one.deck.fills_box]
        for row, scope in tree.leaves(own & tree.playing(Role.BALCONY)) if entered else ():
            drawn.setdefault(tree.id(row), []).append(frame.box(scope))
        for balcony in entered:
            if boxes := drawn.get(balcony.id):
                balcony.deck = Prism.of_box(around(boxes, balcony.deck.box.right))
