"""A building's graph of rooms, and of the portals between them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypedDict

from cityloom.results.boxes import tidy
from cityloom.results.interior import Floor, Interior, Opening, Room, Well
from cityloom.results.scopes import Scope


class GraphRoom(TypedDict):
    id: str
    number: int | None
    type: str
    level: int
    home: int | None
    box: Scope


class Portal(TypedDict):
    """A rectangle between two rooms. `normal` points from the first to the second, and None is outside."""

    id: str
    kind: str
    rooms: list[str | None]
    centre: list[float]
    normal: list[float]
    width: float
    height: float


class Graph(TypedDict):
    """One building, in city coordinates."""

    id: str
    rooms: list[GraphRoom]
    portals: list[Portal]


def graph(interior: Interior) -> Graph:
    rooms = [_room(room, floor) for floor in interior.floors for room in floor.rooms]
    portals = [_door(interior, door) for floor in interior.floors for door in floor.doors]
    for lower, upper in pairwise(interior.floors):
        portals += [_shaft(interior, *link) for link in links(lower, upper)]
    return Graph(id=interior.building["id"], rooms=rooms, portals=portals)


def links(lower: Floor, upper: Floor) -> Iterator[tuple[Well, Room, Room]]:
    """The stairs and lifts that lead from one floor to the next, with the rooms that they join."""
    for room in lower.rooms:
        for well in room.wells:
            for above in upper.rooms:
                continues = above.type == well.kind or any(other.kind == well.kind for other in above.wells)
                if continues and above.box.distance(well.box.centre) == 0:
                    yield well, room, above


def _room(room: Room, floor: Floor) -> GraphRoom:
    box = Scope(origin=room.node["origin"], axes=room.node["axes"], size=room.node["size"])
    return GraphRoom(id=room.id, number=room.number, type=room.type, level=floor.level, home=room.home, box=box)


def _door(interior: Interior, door: Opening) -> Portal:
    box, frame = door.box, interior.frame
    width, height = tidy([box.width, box.top - box.bottom])
    return Portal(
        id=door.id,
        kind=door.kind,
        rooms=[room.id if room else None for room in (door.behind, door.ahead)],
        centre=frame.position(box.centre, (box.bottom + box.top) / 2),
        normal=frame.direction(box.front[0], 0, box.front[1]),
        width=width,
        height=height,
    )


def _shaft(interior: Interior, well: Well, below: Room, above: Room) -> Portal:
    """The hole in the slab between two rooms."""
    width, depth = tidy([well.box.width, well.box.depth])
    return Portal(
        id=well.id,
        kind=well.kind,
        rooms=[below.id, above.id],
        centre=interior.frame.position(well.box.centre, (below.box.top + above.box.bottom) / 2),
        normal=interior.frame.direction(0, 1, 0),
        width=width,
        height=depth,
    )
