"""Gives a building's floors their doors, windows and balconies, each with the rooms that it joins."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from cityloom.base.roles import BY_WORD, Role
from cityloom.results.boxes import Box, BuildingAxes
from cityloom.results.prisms import Nearby, Prism
from cityloom.results.rooms import Balcony, Floor, Opening, Room, Well, whole
from cityloom.results.treefile import Node

#: An opening belongs to a room no further from it than this.
_THICKEST_WALL = 1.0
#: That room is sought behind a strip this wide at the opening's middle, which an inner wall cannot fill.
_MIDDLE = 0.3
#: Balconies that are no further apart than this are one, and so near to a door they lie before it.
BALCONY_JOINT, _DOORSTEP = 0.02, 0.3


def plays(node: Node, *roles: Role) -> bool:
    return BY_WORD.get(node["role"] or "") in roles


def add_structure(floors: list[Floor], nodes: Sequence[Node], frame: BuildingAxes, holders: Mapping[str, str]) -> None:
    """`holders` has the room or the outer door that each node is in. The rooms get their wells too."""
    rooms = {room.id: room for floor in floors for room in floor.rooms}
    elevations = [floor.elevation for floor in floors]
    doors: dict[str, list[tuple[Node, Opening]]] = {}
    for node in nodes:
        if plays(node, Role.ROOM, Role.FLOOR, Role.DOOR):
            continue
        box, holder = frame.box(node), holders[node["id"]]
        floor, room = floors[max(0, bisect_right(elevations, box.bottom + 0.25) - 1)], rooms.get(holder)
        if plays(node, Role.BALCONY):
            floor.balconies.append(Balcony(node["id"], Prism.of_node(node, frame)))
        elif room and not plays(node, Role.DOORWAY):
            room.wells.append(Well(node["id"], "lift" if plays(node, Role.LIFT) else "stairs", box))
        elif opening := _doorway(floor, room, node, box) if room else _pierced(floor, node, box):
            (floor.windows if opening.kind == "window" else floor.doors).append(opening)
            doors.setdefault(holder, []).append((node, opening))
    for node in nodes:
        if plays(node, Role.DOOR) and (own := doors.get(holders[node["id"]])):
            _hang(node, frame.box(node), own)
    for floor in floors:
        floor.doors.sort(key=lambda door: (door.kind != "entrance", not _is_main_entrance(door)))
        _mark_entered(floor)
    for lower, upper in pairwise(floors):
        _link(lower, upper)


def _is_main_entrance(door: Opening) -> bool:
    return door.kind == "entrance" and door.ahead is not None and door.ahead.number == 1


def _doorway(floor: Floor, room: Room, node: Node, box: Box) -> Opening:
    """The gap between the room that holds it and another."""
    first, second = _numbers(node)
    leads_out = first is not None and room.number == first != second
    others = [other for other in floor.nearby.within(_THICKEST_WALL + box.depth, box.centre) if other is not room]
    # Numbers repeat in a building that is planned as several bodies, so the nearest room with the number is meant.
    numbered = [other for other in others if other.number == (second if leads_out else first)]
    other = min(numbered or others, key=lambda other: other.space.distance(box.centre), default=None)
    before, after = (room.space.distance(box.at(0, way * (box.depth / 2 + 0.05))) for way in (-1, 1))
    if (before < after) != leads_out:
        box = box.turned_round()
    behind, ahead = (room, other) if leads_out else (other, room)
    return Opening(node["id"], "arch", box, behind, ahead, is_open=node["attributes"].get("way") == "open")


def _pierced(floor: Floor, node: Node, face: Box) -> Opening | None:
    """An opening of a facade, carried through the wall to the room behind it, if there is one."""
    outer = face.at(0, face.depth / 2)
    behind = Box(face.at(0, (face.depth - _THICKEST_WALL) / 2), face.right, _MIDDLE, _THICKEST_WALL)
    rooms = floor.nearby.within(0, Prism.of_box(behind).polygon)
    room = min(rooms, key=lambda room: room.space.distance(outer), default=None)
    if room is None or (thickness := room.space.distance(outer)) > _THICKEST_WALL or face.bottom >= room.box.top:
        return None
    box = replace(face, centre=face.at(0, (face.depth - thickness) / 2), depth=thickness)
    if plays(node, Role.ENTRANCE):
        return Opening(node["id"], "entrance", box.turned_round(), None, room)
    return Opening(node["id"], "balcony" if plays(node, Role.DOORWAY) else "window", box, room, None)


def _numbers(node: Node) -> tuple[int | None, int | None]:
    return whole(node, "from_room"), whole(node, "to_room")


def _hang(node: Node, leaf: Box, doors: Sequence[tuple[Node, Opening]]) -> None:
    """Give a leaf to the doorway between its two rooms, or else to the nearest."""
    alike = [door for gap, door in doors if _numbers(gap) == _numbers(node)]
    door = min(alike or (door for _, door in doors), key=lambda door: door.box.distance(leaf.centre))
    door.leaves.append(leaf)
    if door.kind == "arch":
        door.kind = "door"


def _link(lower: Floor, upper: Floor) -> None:
    """Lead the stairs and lifts of one floor to the rooms over them."""
    for room in lower.rooms:
        for well in room.wells:
            for above in upper.nearby.within(0, well.box.centre):
                if above.type == well.kind or any(other.kind == well.kind for other in above.wells):
                    above.arriving.append((well, room))


def _mark_entered(floor: Floor) -> None:
    """From each balcony door, along the balconies that adjoin."""
    nearby = Nearby(floor.balconies, [balcony.deck.polygon for balcony in floor.balconies])
    doorsteps = [door.box.at(0, door.box.depth / 2) for door in floor.doors if door.kind == "balcony"]
    reached = [balcony for doorstep in doorsteps for balcony in nearby.within(_DOORSTEP, doorstep)]
    while reached:
        if not (balcony := reached.pop()).is_entered:
            balcony.is_entered = True
            reached += nearby.within(BALCONY_JOINT, balcony.deck.polygon)
