"""The plans of one derivation, and where each stands. Shapes refer to its bodies and rooms by row."""

from dataclasses import dataclass, replace

import numpy as np

from cityloom.engine import keys, rotation
from cityloom.engine.bases import Bases
from cityloom.engine.outlines.table import Outlines
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import Vectors
from cityloom.geometry.indices import expand
from cityloom.interiors.columns import Array, ColumnTable
from cityloom.interiors.floorspace import Floorspace
from cityloom.interiors.lines import Lines, owned_by
from cityloom.interiors.model import CEILING, FLOOR
from cityloom.interiors.plans import Plans


@dataclass
class Sites(ColumnTable):
    """The planned bodies."""

    #: The height of its base.
    base: Array
    basis: Array
    storeys: Array
    storey_height: Array
    #: Its ground floor in the plans.
    floor: Array
    is_house: Array


@dataclass
class Storeys(ColumnTable):
    """In order of body and level."""

    body: Array
    floor: Array


@dataclass
class StandingRooms(ColumnTable):
    """Every room of every storey, in order of storey."""

    storey: Array
    body: Array
    #: Its row in the plans.
    drawn: Array
    #: From 1 in each body, whose first room is the one behind its entrance; and its home likewise, or 0.
    number: Array
    home: Array
    #: The height of its floor's surface, and from there to its ceiling.
    base: Array
    height: Array


@dataclass
class Orientations:
    """The basis of each row of some tables of the plans, and the number of each room's outline."""

    rooms: Array
    outlines: Array
    lies: Array
    edges: Array
    walls: Array
    doorways: Array
    leaves: Array


@dataclass
class PlanBook:
    plans: Plans
    bases: Orientations
    sites: Sites
    storeys: Storeys
    rooms: StandingRooms
    #: Row i is room i of `rooms`.
    space: Floorspace

    def followed_by(self, other: "PlanBook") -> "PlanBook":
        floors, bodies = len(self.plans.floors), len(self.sites)
        storeys = Storeys(other.storeys.body + bodies, other.storeys.floor + floors)
        rooms = replace(other.rooms, storey=other.rooms.storey + len(self.storeys), body=other.rooms.body + bodies)
        rooms.drawn = rooms.drawn + len(self.plans.rooms)
        return PlanBook(
            Plans.joined([self.plans, other.plans]),
            Orientations(*map(np.append, vars(self.bases).values(), vars(other.bases).values())),
            Sites.joined([self.sites, other.sites]),
            Storeys.joined([self.storeys, storeys]),
            StandingRooms.joined([self.rooms, rooms]),
            Floorspace.joined([self.space, other.space]),
        )

    def storey_at(self, body: Array, height: Array) -> Array:
        """The storey of each body that holds a height, or -1."""
        level = np.floor((height - self.sites.base[body]) / self.sites.storey_height[body] + 1e-6).astype(np.intp)
        is_within = (level >= 0) & (level < self.sites.storeys[body])
        return np.where(is_within, np.searchsorted(self.storeys.body, body) + level, -1)

    def boxes(
        self, room: Array, rect: Array, basis: Array, low: Array | float = 0, high: Array | float | None = None
    ) -> Shapes:
        """Shapes on rooms' floors, from rectangles along their own axes; by default up to the ceiling."""
        x0, z0, x1, z1 = rect.T
        corner = Vectors(x0, self.rooms.base[room] + low, z0)
        size = Vectors(x1 - x0, (self.rooms.height[room] if high is None else high) - low + 0 * x0, z1 - z0)
        return Shapes(corner, size, basis, building=self.rooms.body[room], room=room)


def book_for(plans: Plans, sites: Sites, lanes: Array, bases: Bases, outlines: Outlines) -> PlanBook:
    """`lanes` are the sites' own, in order."""
    body, level = expand(sites.storeys)
    lowest = np.cumsum(plans.floors.repeats) - plans.floors.repeats
    storeys = Storeys(body, np.searchsorted(lowest, lowest[sites.floor[body]] + level, side="right") - 1)
    storey, drawn = owned_by(plans.rooms.owner, storeys.floor)
    body, level, home = body[storey], level[storey], plans.rooms.home[drawn]
    homes = np.zeros(len(storeys), np.intp)
    np.maximum.at(homes, storey, home)
    below = np.cumsum(homes) - homes
    home = np.where((home == 0) | sites.is_house[body], home, home + below[storey] - below[storey - level])
    number, height = np.arange(len(body)) - np.searchsorted(body, body) + 1, sites.storey_height[body]
    rooms = StandingRooms(
        storey, body, drawn, number, home, sites.base[body] + level * height + FLOOR, height - FLOOR - CEILING
    )
    of_bodies = sites.basis[np.searchsorted(lanes, plans.floors.owner[plans.rooms.owner]).clip(0, len(lanes) - 1)]
    return PlanBook(plans, _oriented(plans, of_bodies, bases, outlines), sites, storeys, rooms, plans.space.take(drawn))


def _oriented(plans: Plans, of_bodies: Array, bases: Bases, table: Outlines) -> Orientations:
    def turned(basis: Array, axis: Array) -> Array:
        """Those that are turned alike share a basis."""
        bits = np.ascontiguousarray(axis).view(np.uint64)
        hashes = keys.mix(keys.mix(keys.mix(basis.astype(np.uint64), 1) + bits[:, 0], 2) + bits[:, 1], 3)
        _, first, alike = np.unique(hashes, return_index=True, return_inverse=True)
        return np.asarray(bases.within(basis[first], rotation.level_axes(*axis[first].T)[0])[alike])

    rooms, doorways = plans.rooms, plans.doorways
    own, (outline, lie) = turned(of_bodies, rooms.axis), np.zeros((2, len(rooms)), np.intp)
    if len(shaped := np.flatnonzero(rooms.polygon != None)):  # noqa: E711
        x0, z0, x1, z1 = rooms.box[shaped].T
        made = table.with_plans(Shapes(Vectors(x0, 0.0, z0), Vectors(x1 - x0, 1.0, z1 - z0)), rooms.polygon[shaped])
        outline[shaped], lie[shaped] = made.outline, made.lie
    leaves = Lines(
        doorways.owner,
        *np.where(doorways.has_leaf[:, None], doorways.leaf.swapaxes(0, 1), (doorways.begin, doorways.end)),
    )
    tables = plans.edges, plans.walls, doorways, leaves
    return Orientations(own, outline, lie, *(turned(own[lines.owner], lines.axis) for lines in tables))
