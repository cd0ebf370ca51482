"""What the planner makes. A floor's rooms are kept once, however many storeys it stands for."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from cityloom.interiors.columns import Array, Owned
from cityloom.interiors.floorspace import Floorspace
from cityloom.interiors.lines import Lines


@dataclass
class Levels(Owned):
    """The floors of each body: the lowest storey of each, and how many it stands for."""

    level: Array
    repeats: Array


@dataclass
class Rooms(Owned):
    """By floor. Rectangles and polygons lie along `axis`."""

    axis: Array
    box: Array
    #: None where it fills its box.
    polygon: Array
    #: The rectangle that is furnished.
    furnished: Array
    #: Shape (rooms, 3, 4): its stairs' well or its lift's shaft, and the landings at the foot and the head, or zeros.
    core: Array
    #: The side that its front faces.
    facing: Array
    #: Words.
    type: Array
    suite: Array
    stair_form: Array
    has_lift: Array
    #: Its home, from 1 on its floor, or 0; and its place, from 0, among its floor's rooms of its type.
    home: Array
    place: Array


@dataclass
class RoomWalls(Lines):
    """By room, along its axes: the faces that it draws."""

    is_lintel: Array


@dataclass
class Doorways(Lines):
    """By the room that each leads into, on whose wall it lies."""

    #: The room that it leads from, by its place on the floor.
    parent: Array
    way: Array
    #: Shape (doorways, 2, 2): the ends of the wall that its leaf lies against, if it has one.
    leaf: Array
    has_leaf: Array


@dataclass
class OuterBays(Owned):
    """By outer wall."""

    span: Array
    use: Array


_Table = TypeVar("_Table", bound=Owned)


@dataclass
class Plans:
    #: Owned by bodies, by their lanes in the call.
    floors: Levels
    #: Row i of `space` is room i.
    rooms: Rooms
    space: Floorspace
    edges: Lines
    walls: RoomWalls
    doorways: Doorways
    #: By floor, along the body's axes.
    outer_walls: Lines
    bays: OuterBays

    @staticmethod
    def joined(parts: list["Plans"]) -> "Plans":
        def stacked(tables: list[_Table], owners: str) -> _Table:
            firsts = np.cumsum([0, *(len(getattr(part, owners)) for part in parts)])
            return tables[0].joined(
                [replace(one, owner=one.owner + first) for one, first in zip(tables, firsts, strict=False)]
            )

        return Plans(
            Levels.joined([part.floors for part in parts]),
            stacked([part.rooms for part in parts], "floors"),
            Floorspace.joined([part.space for part in parts]),
            stacked([part.edges for part in parts], "rooms"),
            stacked([part.walls for part in parts], "rooms"),
            stacked([part.doorways for part in parts], "rooms"),
            stacked([part.outer_walls for part in parts], "floors"),
            stacked([part.bays for part in parts], "outer_walls"),
        )
