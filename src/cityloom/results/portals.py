"""A building's graph of rooms, and of the portals between them."""

from typing import NotRequired, TypedDict

from cityloom.results.boxes import tidy
from cityloom.results.outlines import Outline
from cityloom.results.rooms import Floor, Interior, Opening, Room, Well
from cityloom.results.scopes import Scope


class GraphRoom(TypedDict):
    id: str
    number: int | None
    type: str
    level: int
    home: int | None
    suite: str | None
    area: float
    box: Scope
    #: Only where it does not fill its box.
    outline: NotRequired[Outline]


class Portal(TypedDict):
    """A rectangle between two rooms. `normal` points from the first to the second, and None is outside."""

    id: str
    kind: str
    rooms: list[str | None]
    centre: list[float]
    normal: list[float]
    #: The direction of its width.
    right: list[float]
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
    for floor in interior.floors:
        portals += [_shaft(interior, well, below, room) for room in floor.rooms for well, below in room.arriving]
    return Graph(id=interior.building["id"], rooms=rooms, portals=portals)


def _room(room: Room, floor: Floor) -> GraphRoom:
    box = Scope(origin=room.node["origin"], axes=room.node["axes"], size=room.node["size"])
    (area,) = tidy([room.space.area])
    found = GraphRoom(
        id=room.id,
        number=room.number,
        type=room.type,
        level=floor.level,
        home=room.home,
        suite=room.suite,
        area=area,
        box=box,
    )
    if "outline" in room.node:
        found["outline"] = room.node["outline"]
    return found


def _door(interior: Interior, door: Opening) -> Portal:
    box, frame = door.box, interior.frame
    width, height = tidy([box.width, box.top - box.bottom])
    return Portal(
        id=door.id,
        kind=door.kind,
        rooms=[room.id if room else None for room in (door.behind, door.ahead)],
        centre=frame.position(box.centre, (box.bottom + box.top) / 2),
        normal=frame.direction(box.front[0], 0, box.front[1]),
        right=frame.direction(box.right[0], 0, box.right[1]),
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
        right=interior.frame.direction(well.box.right[0], 0, well.box.right[1]),
        width=width,
        height=depth,
    )
