"""Reads a furnished building's floors, rooms, openings and items from the parse tree."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from cityloom.base.roles import BY_WORD, Role
from cityloom.engine.hierarchy import Mask
from cityloom.geometry.indices import Rows
from cityloom.results import furniture
from cityloom.results.boxes import Box, BuildingAxes, around
from cityloom.results.scopes import Scope
from cityloom.results.treefile import Node, TreeFile

#: What is taken for an outer wall's thickness where no room shows it.
_OUTER_WALL = 0.24
#: An opening in a facade belongs to a room no further behind it than this.
_THICKEST_WALL = 1.0


@dataclass
class Item:
    """A piece of furniture or a lamp; or a group of them, which is no obstacle itself."""

    id: str
    name: str
    box: Box
    parent: str | None
    is_group: bool


@dataclass
class Well:
    """The place of stairs or of a lift. `steps` are those that the stairs draw, from the lowest up."""

    id: str
    kind: Literal["stairs", "lift"]
    box: Box
    steps: list[Box] = field(default_factory=list)


@dataclass
class Room:
    node: Node
    box: Box
    wells: list[Well] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    #: What a group draws besides its items, such as a stall's sides.
    partitions: list[Box] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.node["id"]

    @property
    def type(self) -> str:
        return str(self.node["attributes"].get("room_type", "room"))

    @property
    def number(self) -> int | None:
        return _whole(self.node, "room_number")

    @property
    def home(self) -> int | None:
        return _whole(self.node, "home") or None


@dataclass
class Opening:
    """A gap right through a wall, which faces from the room `behind` it to the room `ahead`. None is outside."""

    id: str
    kind: Literal["door", "arch", "entrance", "window"]
    box: Box
    behind: Room | None
    ahead: Room | None
    leaves: list[Box] = field(default_factory=list)


@dataclass
class Floor:
    """`outlines` are the outer faces of its walls, and `elevation` is the surface that one walks on."""

    level: int
    elevation: float
    rooms: list[Room]
    outlines: list[Box]
    doors: list[Opening] = field(default_factory=list)
    windows: list[Opening] = field(default_factory=list)
    balconies: list[Box] = field(default_factory=list)


@dataclass
class Interior:
    building: Node
    frame: BuildingAxes
    floors: list[Floor]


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
        room_nodes = [node for node in nodes if _is(node, Role.ROOM)]
        # Rooms lie along the axes that the plan was made in, which a rule may have turned from the building's.
        frame = BuildingAxes(np.array(building["origin"]), np.array(room_nodes[0]["axes"]))
        rooms = {node["id"]: Room(node, frame.box(node)) for node in room_nodes}
        floors = _floors(list(rooms.values()), [frame.box(node) for node in nodes if _is(node, Role.FLOOR)])
        _add_structure(floors, nodes, frame, self._holders(own & self._structure))
        if furnished:
            self._furnish(rooms, own, frame)
        return Interior(building, frame, floors)

    @cached_property
    def _fittings(self) -> Mask:
        return self._tree.outermost(self._tree.playing(Role.DOORWAY, Role.STAIRS, Role.LIFT) & self._in_room)

    @cached_property
    def _structure(self) -> Mask:
        outer = self._tree.outermost(self._tree.playing(Role.WINDOW, Role.ENTRANCE, Role.BALCONY) & ~self._in_room)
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
        """For each node, the nearest room or entrance at or above it."""
        return self._tree.nearest(
            self._rooms | self._tree.outermost(self._tree.playing(Role.ENTRANCE) & ~self._in_room)
        )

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
            if room and furniture.is_partition(box, room.box, self._rooms[row]):
                room.partitions.append(box)

        in_stairs, stairs_of = self._stairs
        wells = {well.id: well for room in rooms.values() for well in room.wells}
        for row, scope in tree.leaves(own & in_stairs):
            box = frame.box(scope)
            if min(box.width, box.depth) > 0.15 and (well := wells.get(tree.id(stairs_of[row]))):
                well.steps.append(box)
        for well in wells.values():
            well.steps.sort(key=lambda step: step.top)


def _is(node: Node, *roles: Role) -> bool:
    return BY_WORD.get(node["role"] or "") in roles


def _whole(node: Node, attribute: str) -> int | None:
    value = node["attributes"].get(attribute)
    return value if type(value) is int else None


def _floors(rooms: list[Room], storeys: list[Box]) -> list[Floor]:
    """Rooms by their height. Floors are counted from 0 unless each has a `level` of its own."""
    groups: list[list[Room]] = []
    for room in sorted(rooms, key=lambda room: round(room.box.bottom, 3)):
        if not groups or room.box.bottom - groups[-1][0].box.bottom > 1:
            groups.append([])
        groups[-1].append(room)
    levels = [level for group in groups if (level := _whole(group[0].node, "level")) is not None]
    floors = []
    for level, group in zip(levels if len(set(levels)) == len(groups) else range(len(groups)), groups, strict=True):
        elevation = group[0].box.bottom
        outlines = [box for box in storeys if box.bottom <= elevation + 1 < box.top]
        outlines = outlines or [around([room.box for room in group]).grown(_OUTER_WALL, _OUTER_WALL)]
        floors.append(Floor(level, elevation, sorted(group, key=lambda room: room.number or 0), outlines))
    return floors


def _add_structure(floors: list[Floor], nodes: list[Node], frame: BuildingAxes, holders: dict[str, str]) -> None:
    """Give the floors their openings and balconies, and the rooms their wells."""
    rooms = {room.id: room for floor in floors for room in floor.rooms}
    leaves: dict[str, list[Box]] = {}
    for node in nodes:
        if _is(node, Role.DOOR):
            leaves.setdefault(holders[node["id"]], []).append(frame.box(node))
    for node in nodes:
        if _is(node, Role.ROOM, Role.FLOOR, Role.DOOR):
            continue
        box, room = frame.box(node), rooms.get(holders[node["id"]])
        floor = next((floor for floor in floors[::-1] if floor.elevation <= box.bottom + 0.25), floors[0])
        if _is(node, Role.BALCONY):
            floor.balconies.append(box)
        elif room is None:
            _pierce(floor, node, box, leaves.get(node["id"], []))
        elif _is(node, Role.DOORWAY):
            floor.doors.append(_doorway(floor, room, node, box, leaves.get(room.id, [])))
        else:
            room.wells.append(Well(node["id"], "lift" if _is(node, Role.LIFT) else "stairs", box))


def _doorway(floor: Floor, room: Room, node: Node, box: Box, leaves: list[Box]) -> Opening:
    others = [other for other in floor.rooms if other is not room]
    # Numbers repeat in a building that is planned as several bodies, so the nearest room with the number is meant.
    numbered = [other for other in others if other.number == _whole(node, "from_room")]
    behind = min(numbered or others, key=lambda other: other.box.distance(box.centre), default=None)
    return Opening(node["id"], "door" if leaves else "arch", box, behind, room, leaves)


def _pierce(floor: Floor, node: Node, face: Box, leaves: list[Box]) -> None:
    """Add an opening of a facade, carried through the wall to the room behind it, if there is one."""
    outer = face.at(0, face.depth / 2)
    room = min(floor.rooms, key=lambda room: room.box.distance(outer))
    thickness = room.box.distance(outer)
    if thickness > _THICKEST_WALL or face.bottom >= room.box.top:
        return
    box = replace(face, centre=face.at(0, (face.depth - thickness) / 2), depth=thickness)
    if _is(node, Role.ENTRANCE):
        inward = replace(box, right=(-box.right[0], -box.right[1]))
        floor.doors.insert(0, Opening(node["id"], "entrance", inward, None, room, leaves))
    else:
        floor.windows.append(Opening(node["id"], "window", box, room, None))
