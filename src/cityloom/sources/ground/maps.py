"""What a source knows of a town beside its buildings. Places are the city's x and z."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats

Tags = dict[str, str]


class Mode(IntEnum):
    """Roads and railways shape the ground, and the others follow it."""

    ROAD = 0
    RAIL = 1
    PATH = 2
    STEPS = 3
    TRAM = 4
    #: From a building's door to its street.
    ACCESS = 5


#: What a way or a square can be laid with.
PAVINGS = ("asphalt", "paving", "setts", "gravel", "cycleway", "boards")


class Design(NamedTuple):
    """A way's cross-section and its use. Left and right are seen along it."""

    kind: str
    mode: Mode
    width: float
    paving: str = "asphalt"
    lanes: int = 0
    oneway: bool = False
    #: The widths of its pavements, and whether it has them only between buildings.
    pavements: tuple[float, float] = (0.0, 0.0)
    are_pavements_guessed: bool = False
    parking: tuple[bool, bool] = (False, False)
    is_marked: bool = False
    #: The steepest that it may be.
    grade: float = 1.0
    #: 1 for a bridge, -1 for a tunnel.
    span: int = 0
    #: Whether a building that it runs through gives way to it.
    is_passage: bool = False
    #: Of two ways that cross, the one with the higher layer is above.
    layer: int = 0
    #: How many metres further an entrance would rather go than open onto it. None never has one.
    detour: float | None = None
    is_drivable: bool = False


class Way(NamedTuple):
    id: str
    #: Ways join where they share a node's number.
    nodes: Rows
    points: Floats
    design: Design
    tags: Tags


class Area(NamedTuple):
    """`kind` is a key of `covers.AREAS`. Water whose `level` is None runs downhill with the land."""

    id: str
    kind: str
    outline: BaseGeometry
    tags: Tags
    paving: str = ""
    level: float | None = None


class Spot(NamedTuple):
    """A "tree", a "lamp" or a "crossing"."""

    id: str
    kind: str
    x: float
    z: float
    tags: Tags


@dataclass
class Map:
    """Each list is in the order of its ids."""

    ways: list[Way] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    #: The numbers of the nodes that no car can pass.
    barriers: list[int] = field(default_factory=list)
    #: Lines that have the sea on their right.
    coasts: list[Floats] = field(default_factory=list)
    #: Where the ground ends, if that is given.
    extent: BaseGeometry | None = None
    keeps_left: bool = False
