"""The parts of a furnished building, in its own coordinates."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from cityloom.results.boxes import Box, BuildingAxes
from cityloom.results.prisms import Nearby, Prism
from cityloom.results.treefile import Node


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


@dataclass(eq=False)
class Room:
    node: Node
    space: Prism
    wells: list[Well] = field(default_factory=list)
    #: The stairs and lifts of the floor below that lead here, each with the room that it is in.
    arriving: list[tuple[Well, "Room"]] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    #: What a group draws besides its items, such as a stall's sides.
    partitions: list[Box] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.node["id"]

    @property
    def box(self) -> Box:
        return self.space.box

    @property
    def type(self) -> str:
        return str(self.node["attributes"].get("room_type", "room"))

    @property
    def suite(self) -> str | None:
        return str(self.node["attributes"].get("suite", "")) or None

    @property
    def number(self) -> int | None:
        return whole(self.node, "room_number")

    @property
    def flights_from_below(self) -> list[Well]:
        return [well for well, _ in self.arriving if well.steps]

    @property
    def home(self) -> int | None:
        return whole(self.node, "home") or None


@dataclass
class Opening:
    """A gap right through a wall, which faces from the room `behind` it to the room `ahead`. None is outside."""

    id: str
    kind: Literal["door", "arch", "entrance", "balcony", "window"]
    box: Box
    behind: Room | None
    ahead: Room | None
    leaves: list[Box] = field(default_factory=list)
    #: Whether it is all of the side that its rooms share, so that no wall parts them.
    is_open: bool = False


@dataclass
class Balcony:
    id: str
    deck: Prism
    #: Whether a door leads to it, or to a balcony that it adjoins.
    is_entered: bool = False


@dataclass
class Floor:
    """`outlines` are the outer faces of its walls, and `elevation` is the surface that one walks on."""

    level: int
    elevation: float
    rooms: list[Room]
    outlines: list[Prism]
    doors: list[Opening] = field(default_factory=list)
    windows: list[Opening] = field(default_factory=list)
    balconies: list[Balcony] = field(default_factory=list)

    @cached_property
    def nearby(self) -> Nearby[Room]:
        return Nearby(self.rooms, [room.space.polygon for room in self.rooms])

    @property
    def entered_decks(self) -> list[Prism]:
        return [balcony.deck for balcony in self.balconies if balcony.is_entered]


@dataclass
class Interior:
    building: Node
    frame: BuildingAxes
    floors: list[Floor]


def whole(node: Node, attribute: str) -> int | None:
    """An attribute's value, if that is a whole number."""
    value = node["attributes"].get(attribute)
    return value if type(value) is int else None
