"""Handing out a plan's rooms, and their walls, doorways and stairwells."""

from dataclasses import replace
from functools import partial

import numpy as np

from cityloom.base.mechanics import HINGE, JOINT
from cityloom.engine import keys, prices, shapes
from cityloom.engine.builtins.nodes import goal as ask_for
from cityloom.engine.frame import all_turns
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Column, Series, Value, Vectors, Wholes, cases
from cityloom.interiors.book import PlanBook
from cityloom.interiors.columns import Array
from cityloom.interiors.hinges import hinges_of
from cityloom.interiors.lines import Lines, into
from cityloom.interiors.model import DOOR_HEIGHT, LEAF_FAR, LEAF_NEAR, OPEN, PARTITION, WAYS
from cityloom.interiors.operations.planning import book_of

NOTHING = Shapes(Vectors(0.0, 0.0, 0.0), Vectors(0.0, 0.0, 0.0), real=False)
NO_SHAPES = Series(0.0, (), lambda index: NOTHING)


def rooms_of(site: Site, s: Shapes) -> tuple[Array, Array]:
    """The lanes whose shapes are in a room, and their rooms."""
    lanes = np.flatnonzero(site.each(s.real & (s.room >= 0)))
    return lanes, site.each(s.room)[lanes]


def _rows_of(owner: Array, wanted: Array) -> tuple[Array, Array]:
    """The first row of a sorted column that has each value, and how many have it."""
    first = np.searchsorted(owner, wanted)
    return first, np.searchsorted(owner, wanted, side="right") - first


def _along(lines: Lines, near: float, far: float) -> Array:
    """The rectangles that run along lines, from `near` to `far` on their left, each along its line's axes."""
    x, z = into(lines.begin, lines.axis).T
    return np.stack([x, z + near, x + lines.length, z + far], axis=1)


def _words(column: Array) -> Value:
    words, codes = np.unique(column, return_inverse=True)
    return cases(codes, words.tolist())


def rooms(site: Site, s: Shapes, goal: str) -> None:
    book, planned = book_of(site), site.each(s.real & (s.building >= 0))
    if book is None or not planned.any():
        return
    first, counts = _rows_of(
        book.rooms.storey, book.storey_at(np.maximum(0, site.each(s.building)), site.each(s.middle.y))
    )
    for lanes, turn in all_turns(counts * planned):
        room = first[lanes] + turn
        drawn, table = book.rooms.drawn[room], book.plans.rooms
        below = book.rooms.storey[room] - np.searchsorted(book.storeys.body, book.rooms.body[room])
        attributes = {
            "room_type": _words(table.type[drawn]),
            "room_number": book.rooms.number[room] * 1.0,
            "room_index": table.place[drawn] * 1.0,
            "home": book.rooms.home[room] * 1.0,
            "suite": _words(table.suite[drawn]),
            "has_lift": table.has_lift[drawn],
            "stair_form": _words(table.stair_form[drawn]),
            "floors_below": below * 1.0,
            "floors_above": book.sites.storeys[book.rooms.body[room]] - 1.0 - below,
            "layer": "interior",
        }
        boxes = book.boxes(room, table.box[drawn], book.bases.rooms[drawn])
        boxes = boxes._replace(outline=book.bases.outlines[drawn], lie=book.bases.lies[drawn])
        each = replace(site, frame=site.frame.expand(lanes, turn, keys.salted(site.salt, "rooms")))
        ask_for(each, shapes.quarter_turn(boxes, table.facing[drawn]), goal, attributes)


def stairwell(site: Site, s: Shapes) -> tuple[Shapes, Shapes, Shapes]:
    book = book_of(site)
    if book is None:
        return NOTHING, s, NOTHING
    room = np.maximum(0, site.each(s.room))
    drawn, table = book.rooms.drawn[room], book.plans.rooms
    well, foot, head = (
        shapes.quarter_turn(book.boxes(room, rect, book.bases.rooms[drawn]), table.facing[drawn]).only_where(
            s.real & (s.room >= 0) & (rect[:, 2] > rect[:, 0])
        )
        for rect in table.core[drawn].swapaxes(0, 1)
    )
    return well, shapes.either(well.real, foot, s), head


def doorway(site: Site, s: Shapes, goal: str, leaf: str) -> None:
    book = book_of(site)
    if book is None:
        return
    rooms = np.maximum(0, site.each(s.room))
    first, counts = _rows_of(book.plans.doorways.owner, book.rooms.drawn[rooms])
    for lanes, turn in all_turns(counts * site.each(s.real & (s.room >= 0))):
        room, row = rooms[lanes], first[lanes] + turn
        door = book.plans.doorways.take(row)
        parent = np.searchsorted(book.rooms.storey, book.rooms.storey[room]) + door.parent
        attributes = {
            "from_room": book.rooms.number[parent] * 1.0,
            "to_room": book.rooms.number[room] * 1.0,
            "from_type": _words(book.plans.rooms.type[book.rooms.drawn[parent]]),
            "way": cases(door.way, WAYS),
        }
        each = replace(site, frame=site.frame.expand(lanes, turn, keys.salted(site.salt, "doorway")))
        height = np.where(door.way == OPEN, book.rooms.height[room], DOOR_HEIGHT)
        ask_for(
            each, book.boxes(room, _along(door, -PARTITION, 0), book.bases.doorways[row], high=height), goal, attributes
        )
        # The leaf's front is the face that looks into the room.
        stretch = Lines(room, door.leaf[:, 0], door.leaf[:, 1])
        backing, hinges = _along(stretch, LEAF_NEAR, LEAF_FAR), hinges_of(door, stretch)
        side = cases(hinges.is_left.astype(np.intp), ("right", "left"))
        hung = {JOINT: (HINGE, side, -hinges.turn, 0.0, "back", hinges.x, 0.0, hinges.z), "hinged_at": side}
        panel = book.boxes(room, backing, book.bases.leaves[row], 0.01, DOOR_HEIGHT - 0.01).only_where(door.has_leaf)
        ask_for(replace(each, salt=keys.salted(site.salt, "leaf")), panel, leaf, attributes | hung)


def walls(site: Site, s: Shapes) -> Series:
    book = book_of(site)
    if book is None:
        return NO_SHAPES
    room = np.maximum(0, site.each(s.room))
    first, count = _rows_of(book.plans.walls.owner, book.rooms.drawn[room])
    count = count * site.each(s.real & (s.room >= 0)) * 1.0
    site.meter.step(site.frame.size, 32)
    pieces = Series(count, (room, first, count, site.keys().view(np.int64)), partial(_wall, book))
    return site.siblings(site.priced(pieces, prices.ROOM_WALL))


def _wall(book: PlanBook, index: Column, room: Array, first: Array, count: Column, family: Wholes) -> Shapes:
    row = first + np.asarray(index, np.intp)
    piece = book.plans.walls.take(row)
    wall = book.boxes(room, _along(piece, 0, 0), book.bases.walls[row], DOOR_HEIGHT * piece.is_lintel)
    return wall._replace(place=index, siblings=count, family=family).pruned()
