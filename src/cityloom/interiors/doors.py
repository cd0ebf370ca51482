"""Joins rooms by doorways, as their programme says, and finds which of them can be reached."""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors.briefs import STAIRS, STORE, Briefs
from cityloom.interiors.cells import PlanCells
from cityloom.interiors.columns import Array, ColumnTable, best, draw
from cityloom.interiors.corridors import Gates
from cityloom.interiors.lines import Lines, into, left_of, out_of, owned_by
from cityloom.interiors.model import ARCH, DOOR, HAIR, JAMB, OPEN, OUTWARD, PARTITION, Standards
from cityloom.interiors.outlines import RoomOutlines, standoff


@dataclass
class Drafts(ColumnTable):
    """The rooms of a layout."""

    floor: Array
    #: Its wing's.
    axis: Array
    key: Array
    #: Whether it is the room behind an entrance.
    is_entry: Array
    brief: Array
    plot: Array
    suite: Array
    #: Within a suite, its turn to be placed; for stairs and lifts, their core.
    label: Array


@dataclass
class Doors(ColumnTable):
    """Along their bodies' axes. Each leads from `parent` into `room`, which is on the left of its axis."""

    room: Array
    parent: Array
    #: Its middle, halfway through the wall.
    point: Array
    axis: Array
    width: Array
    way: Array

    def from_both_sides(self) -> "Doors":
        return Doors.joined([self, Doors(self.parent, self.room, self.point, -self.axis, self.width, self.way)])

    def faces(self, rooms: Drafts) -> Lines:
        """Where each meets its room's wall, along that room's axes."""
        axis, point = (into(vector, rooms.axis[self.room]) for vector in (self.axis, self.point))
        middle, half = point + left_of(axis) * PARTITION / 2, axis * self.width[:, None] / 2
        return Lines(self.room, middle - half, middle + half)


@dataclass
class _Contacts(ColumnTable):
    """Pairs of linked cells in two rooms, both ways round."""

    room: Array
    parent: Array
    #: The side of the parent's cell, and the line between the two.
    side: Array
    line: Array
    #: Shape (contacts, 2): the wall that the cells share; that of the whole run of such pairs; and whether each end
    #: of the first is a corner of the room, plus a half if it is one of the parent.
    span: Array
    run: Array
    corners: Array


def doors_of(
    cells: PlanCells, room: Array, gates: Gates, rooms: Drafts, outlines: RoomOutlines, briefs: Briefs, rules: Standards
) -> Doors:
    """`room` is each cell's, or -1 where no door may open."""
    contacts = _contacts(cells, room)
    own, other = rooms.take(contacts.room), rooms.take(contacts.parent)
    is_within, are_ways = own.plot == other.plot, (own.brief < STORE) & (other.brief < STORE)
    is_earlier = is_within & (own.brief >= STORE) & ((other.brief < STORE) | (other.label < own.label))
    are_single = (np.minimum(own.plot, other.plot) >= 0) & (np.maximum(own.suite, other.suite) < 0)
    is_joined = (is_earlier | are_single) & (briefs.joins[own.brief, other.brief] > 0)
    # Where each of two names the other, one way will do.
    is_joined &= is_within | (briefs.joins[other.brief, own.brief] == 0) | (contacts.room > contacts.parent)
    is_open = is_within & are_ways | is_joined & (draw(own.key, "open") < briefs.open[own.brief])
    is_to_stairs = ((own.brief == STAIRS) | (other.brief == STAIRS)) & (own.plot < 0)
    way = np.where(is_open, np.where(is_to_stairs, ARCH, OPEN), np.where(own.is_entry, ARCH, DOOR))

    luck = draw(
        own.key + np.rint(10 * (contacts.span[:, 0] + 7 * contacts.line)).astype(np.int64).view(np.uint64), "door"
    )
    is_high = contacts.corners[:, 1] + 0.2 * luck - 0.1 > contacts.corners[:, 0]
    spare = (contacts.span[:, 1] - contacts.span[:, 0] - rules.door_width) / 2
    middle = contacts.span.mean(axis=1) + np.where(is_high, 1, -1) * np.maximum(0, spare - JAMB)
    run = contacts.run[:, 1] - contacts.run[:, 0]
    width = np.where(is_open, np.maximum(run - 2 * JAMB * (way == ARCH), rules.door_width), rules.door_width)
    middle = np.where(is_open, contacts.run.mean(axis=1), middle)
    point = np.where(
        (contacts.side % 2 == 0)[:, None],
        *(np.stack(pair, axis=1) for pair in ((middle, contacts.line), (contacts.line, middle))),
    )
    axis = out_of(-left_of(OUTWARD[contacts.side]), own.axis)
    doors = Doors(contacts.room, contacts.parent, out_of(point, own.axis), axis, width, way)

    can_pass = _can_pass(doors, rooms, outlines, rules.lane)
    score = np.round(np.where(is_open, 2 + run, contacts.corners.max(axis=1) + 0.3 * luck), 4)
    liking = briefs.off[own.brief, other.brief] * is_earlier
    is_entered = (
        (own.plot >= 0) & (other.plot < 0) & ((own.suite < 0) | (own.brief < STORE) | briefs.is_off_corridor[own.brief])
    )
    main = best(can_pass & ((liking > 0) | is_entered), contacts.room, score - 1000 * liking)
    joining = best(can_pass & is_joined, contacts.room * len(rooms) + contacts.parent, score)
    is_first_of_run = (contacts.room > contacts.parent) & (contacts.span[:, 0] == contacts.run[:, 0])
    chosen = np.union1d(np.union1d(main, joining), np.flatnonzero(can_pass & is_within & are_ways & is_first_of_run))

    left, right = room[gates.cells[:, :, 0].T]
    arches = Doors(
        left, right, gates.point, gates.axis, np.full(len(gates), rules.door_width), np.full(len(gates), ARCH)
    )
    arches = arches.take((left >= 0) & (right >= 0))
    return Doors.joined([doors.take(chosen), arches.take(_can_pass(arches, rooms, outlines, rules.lane))])


def _contacts(cells: PlanCells, room: Array) -> _Contacts:
    one, other, side = cells.pairs()
    is_wall = (room[one] != room[other]) & (room[one] >= 0) & (room[other] >= 0)
    one, other, side = one[is_wall], other[is_wall], side[is_wall]
    line, ends = cells.clear[one, 3 - side] + PARTITION / 2, side[:, None] + (0, 2)
    ours, theirs = cells.clear[one[:, None], ends], cells.clear[other[:, None], ends]
    span = np.stack([np.maximum(ours, theirs)[:, 0], np.minimum(ours, theirs)[:, 1]], axis=1)
    wall = np.stack([cells.place[one, 1 - side], side, room[other], room[one]])
    order = np.lexsort((span[:, 0], *wall))
    one, other, side, line, span, wall = one[order], other[order], side[order], line[order], span[order], wall[:, order]

    begins = (np.diff(wall, prepend=-1) != 0).any(axis=0) | (span[:, 0] > np.roll(span[:, 1], 1) + PARTITION + HAIR)
    run = np.stack([span[begins, 0], span[np.roll(begins, -1), 1]], axis=1)[np.cumsum(begins) - 1]
    along = np.stack([3 - side, 1 - side], axis=1)
    ours, theirs = (room[cells.link[cell[:, None], along]] != room[cell, None] for cell in (one, other))
    return _Contacts.joined(
        [
            _Contacts(room[other], room[one], side, line, span, run, theirs + ours / 2),
            _Contacts(room[one], room[other], side + 2, line, span, run, ours + theirs / 2),
        ]
    )


def _can_pass(doors: Doors, rooms: Drafts, outlines: RoomOutlines, lane: float) -> Array:
    faces = doors.from_both_sides().faces(rooms)
    stands = faces.at(0.5) + left_of(faces.axis) * (standoff(lane) + 0.01)
    return np.asarray(outlines.admits(faces.owner, stands).reshape(2, -1).all(axis=0))


def on_edges(faces: Lines, edges: Lines) -> tuple[Array, Array]:
    """For each face, the edge of its room that holds all of it, or -1; and how far along that it begins."""
    face, edge = owned_by(edges.owner, faces.owner)
    axis, length = edges.axis[edge], edges.length[edge]
    (begin, aside), (end, other) = (into(point[face] - edges.begin[edge], axis).T for point in (faces.begin, faces.end))
    lies_on = (abs(aside) < 1e-3) & (abs(other) < 1e-3) & (begin > -1e-3) & (begin < end) & (end < length + 1e-3)
    found, along = np.full(len(faces), -1), np.zeros(len(faces))
    found[face[lies_on]], along[face[lies_on]] = edge[lies_on], begin[lies_on]
    return found, along
