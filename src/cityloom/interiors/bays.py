"""Divides the outer walls into bays that each lie before one room, so that no inner wall meets a window."""

from dataclasses import dataclass

import numpy as np

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.indices import expand
from cityloom.interiors.briefs import LIFT, STORE
from cityloom.interiors.columns import Array, ColumnTable, best
from cityloom.interiors.doors import Drafts
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.lines import Lines, into, left_of, out_of, owned_by
from cityloom.interiors.model import BACK, FRONT, HAIR, PIER, BayUse, Standards
from cityloom.interiors.outlines import RoomOutlines, standoff
from cityloom.interiors.shells import Shells

_NARROWEST = 1.1
_NARROWEST_BALCONY = 2.1


@dataclass
class Bays(ColumnTable):
    """In order of wall and place. What lies between them has no openings into a room."""

    wall: Array
    #: Shape (bays, 2): where it begins and ends along its wall.
    span: Array
    room: Array
    #: The edge of its room that is behind it, and how far along the wall that begins.
    edge: Array
    offset: Array
    use: Array

    @property
    def width(self) -> Array:
        return np.asarray(self.span[:, 1] - self.span[:, 0])

    def doorways(self, shells: Shells, rooms: Drafts, rules: Standards) -> Lines:
        """The middle of each, as wide as a door, on its room's wall and along that room's axes."""
        wall, frame = shells.walls.take(self.wall), rooms.axis[self.room]
        width = np.where(self.use == BayUse.BALCONY, rules.door_width + 0.15, rules.entrance_width)
        middle, inside = self.span.mean(axis=1), np.full(len(self), rules.wall)
        ends = (np.stack([middle + half * width, inside], axis=1) for half in (-0.5, 0.5))
        return Lines(self.room, *(into(wall.begin + out_of(end, wall.axis), frame) for end in ends))


def bays_of(drawing: Drawing, rooms: Drafts, edges: Lines, outlines: RoomOutlines) -> Bays:
    bodies, shells, briefs, rules = drawing.bodies, drawing.shells, drawing.briefs, drawing.rules
    stretches = _stretches(shells, rooms, edges, rules.wall, drawing.meter)
    length, body = shells.walls.length, shells.floors.body[shells.walls.owner]
    pitch = length / np.maximum(1, np.ceil(length / bodies.bay[body] - HAIR))
    stretches = _with_entrances(stretches, shells, pitch, rules.entrance_width / 2 + PIER)
    is_wide = stretches.width >= np.minimum(_NARROWEST, length[stretches.wall] - HAIR)
    stretches = stretches.take(is_wide & (rooms.brief[stretches.room] != LIFT))

    count = np.maximum(1, np.floor(stretches.width / pitch[stretches.wall] + 0.45)).astype(np.intp)
    row, place = expand(count)
    bays = stretches.take(row)
    bays.span = bays.span[:, :1] + (bays.width / count[row])[:, None] * (place[:, None] + np.arange(2))

    own, side = rooms.take(bays.room), shells.walls.side[bays.wall]
    is_window, doorways = bays.use == BayUse.WINDOW, bays.doorways(shells, rooms, rules)
    may_lead_out = is_window & outlines.admits(
        bays.room, doorways.at(0.5) + left_of(doorways.axis) * (standoff(rules.lane) + 0.01)
    )
    is_shop = is_window & briefs.street[own.brief] & (side >= 0) & (side != BACK)
    bays.use[is_shop] = BayUse.SHOP
    fits = (
        may_lead_out & is_shop & (bays.width >= rules.entrance_width + 2 * PIER) & (shells.floors.level[own.floor] == 0)
    )
    bays.use[best(fits, bays.room, 10 * (side == FRONT) - abs(place - count[row] / 3))] = BayUse.SHOP_DOOR
    fits = may_lead_out & bodies.balconies[body[bays.wall]] & (shells.floors.level[own.floor] > 0) & (own.suite >= 0)
    fits &= (
        ((side == FRONT) | (side == BACK))
        & (bays.width >= _NARROWEST_BALCONY)
        & briefs.daylight[own.brief]
        & (own.brief > STORE)
    )
    bays.use[best(fits, own.plot, (side == FRONT) - 2.0 * own.label)] = BayUse.BALCONY
    return bays


def _stretches(shells: Shells, rooms: Drafts, edges: Lines, thickness: float, meter: Meter) -> Bays:
    """Where an edge of a room lies behind glazing, grown to the middles of the inner walls and to the corners."""
    edge, glazed = owned_by(shells.glazing.owner, rooms.floor[edges.owner])
    meter.charge(prices.LINES_PAIRED, len(edge))
    wall, frame = shells.glazing.wall[glazed], rooms.axis[edges.owner]
    origin, axis = shells.walls.begin[wall], shells.walls.axis[wall]
    begin, end = (into(out_of(points, frame)[edge] - origin, axis) for points in (edges.begin, edges.end))
    is_behind = (abs(begin[:, 1] - thickness) < 1e-3) & (abs(end[:, 1] - thickness) < 1e-3)
    edge, glazed, wall, origin, axis, begin, end = (
        one[is_behind] for one in (edge, glazed, wall, origin, axis, begin, end)
    )
    first, last = (into(points[glazed] - origin, axis)[:, 0] for points in (shells.glazing.begin, shells.glazing.end))
    span = np.stack([np.maximum(begin[:, 0], first), np.minimum(end[:, 0], last)], axis=1)
    found = Bays(wall, span, edges.owner[edge], edge, begin[:, 0], np.full(len(edge), BayUse.WINDOW))
    order = np.lexsort((span[:, 0], wall))
    order = order[found.width[order] > 0]
    found, first, last = found.take(order), first[order], last[order]

    (low, high), is_next = found.span.T, np.diff(found.wall, prepend=-1) == 0
    between, reach = (low + np.roll(high, 1)) / 2, min(thickness, PIER)
    low = np.maximum(np.maximum(low - reach, first), np.where(is_next, between, -np.inf))
    high = np.minimum(np.minimum(high + reach, last), np.roll(np.where(is_next, between, np.inf), -1))
    found.span = np.stack([low, high], axis=1)
    return found


def _with_entrances(stretches: Bays, shells: Shells, pitch: Array, least: float) -> Bays:
    """Each entrance has a bay of its own, in whose middle it is."""
    doors, door = shells.entrances, np.full(len(shells.walls), -np.inf)
    door[doors.wall] = into(doors.point - shells.walls.begin[doors.wall], doors.axis)[:, 0]
    door, (low, high) = door[stretches.wall], stretches.span.T
    half = np.minimum(np.minimum(door - low, high - door), np.maximum(least, pitch[stretches.wall] / 2))
    row, part = expand(np.where(has_door := half >= least - HAIR, 3, 1))
    parts, is_split = stretches.take(row), has_door[row]
    half = np.where(has_door, half, 0)
    ends = np.stack([low, door - half, door + half, high], axis=1)[row[:, None], part[:, None] + np.arange(2)]
    parts.span[is_split], parts.use[part == 1] = ends[is_split], BayUse.ENTRANCE
    return parts
