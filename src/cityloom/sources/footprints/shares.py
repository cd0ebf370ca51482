"""A region's share of a town: all that the worker who builds it is given."""

import hashlib
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import msgpack
from numpy.typing import NDArray

from cityloom.base.errors import CityloomError

#: Format 1 had no cells.
FORMAT = 2
#: An array of shapely's geometries.
Polygons = NDArray[Any]


@dataclass
class Building:
    """Lengths in plan are along the building's own x and z, from the centre of its smallest rectangle."""

    id: str
    #: That centre in city coordinates, on the ground; and the direction of its x, as the city's x and z.
    origin: list[float]
    heading: list[float]
    #: The rectangle's width and depth.
    size: list[float]
    #: Well-known binary.
    outline: bytes
    #: For each stretch against a neighbour, or of its wall within: x and z of both ends, and its bottom and top.
    shared: list[list[float]]
    attributes: dict[str, Any]
    tags: dict[str, str]
    #: If it is not the source's.
    goal: str = ""


class PackedCell(NamedTuple):
    """A square of ground: how many cells along x and z it begins, and its `CellShare`, packed."""

    place: list[int]
    packed: list[Any]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def encode(buildings: list[Building], cells: list[list[Any]]) -> bytes:
    names = [field.name for field in fields(Building)]
    return bytes(msgpack.packb([FORMAT, [[getattr(one, name) for name in names] for one in buildings], *cells]))


def decode(data: bytes) -> list[Building | PackedCell]:
    version, rows, *cells = msgpack.unpackb(data)
    if version > FORMAT:
        raise CityloomError(f"a region's footprints have format {version}, and this version reads up to {FORMAT}")
    return [*(Building(*row) for row in rows), *(PackedCell(packed[0], packed) for packed in cells)]
