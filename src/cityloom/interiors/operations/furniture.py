"""Placing furniture in planned rooms. Each call sees what earlier calls have put in its room."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from cityloom.engine import prices, rotation, shapes
from cityloom.engine.bases import compose
from cityloom.engine.builtins.scopes import length, positive
from cityloom.engine.faults import Fault, require
from cityloom.engine.shapes import TINY, Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Column, Flags, Series, Wholes, groups, take
from cityloom.interiors import placement
from cityloom.interiors import rows as rows_of_units
from cityloom.interiors.book import PlanBook
from cityloom.interiors.columns import Array, rank
from cityloom.interiors.floorspace import MARGIN, SOLID, centimetres, lane_width
from cityloom.interiors.model import OUTWARD, SIDE_EDGE
from cityloom.interiors.offers import Requests
from cityloom.interiors.operations.planning import book_of, lane
from cityloom.interiors.operations.rooms import NO_SHAPES, NOTHING, rooms_of
from cityloom.interiors.slants import against_walls

_ITEMS_AT_ONCE, _ROOMS_OF_ROWS_AT_ONCE = 2048, 256


def put(
    site: Site,
    s: Shapes,
    width: Column,
    height: Column,
    depth: Column,
    at: str,
    least: Column | None,
    step: Column,
    near: Shapes | None,
    opposite: Shapes | None,
    beside: Shapes | None,
    before: Shapes | None,
    gap: Column,
) -> Shapes:
    sizes = [positive(s, size) for size in (width, width if least is None else least, step, height, depth)]
    require(sizes[1] <= sizes[0], "the least width, {:g}, is above the width", sizes[1])
    others = [other for other in (opposite, beside, before) if other is not None]
    require(len(others) <= 1, "give only one of opposite, beside and before")
    book, lanes, room = _rooms_to_change(site, s.only_where(others[0].real) if others else s)
    if book is None:
        return NOTHING
    is_low = site.each(sizes[3])[lanes] <= book.rooms.height[room] + TINY
    lanes, room = lanes[is_low], room[is_low]
    if not len(lanes):
        return NOTHING
    site.meter.step(0, 300)
    site.meter.add(places=len(lanes))
    wide, narrow, stride, tall, deep = (np.maximum(1, centimetres(site.each(size)[lanes])) for size in sizes)
    requests = Requests.anywhere(room, site.keys()[lanes], np.stack([wide, tall, deep], axis=1))
    requests.least, requests.step = narrow, stride
    if near is not None:
        requests.near, requests.is_drawn = _middles(site, book, room, take(near, lanes)), site.each(near.real)[lanes]
    if others:
        requests.facing = _facing(site, book, room, take(others[0], lanes)) ^ (2 if beside is None else 0)
    if others and opposite is None:
        at, requests.gap = "before" if beside is None else "beside", centimetres(site.each(length(s, gap))[lanes])
        requests.anchor = _places_of(book, room, _middles(site, book, room, take(others[0], lanes)))

    size = site.frame.size
    rooms, items, (facings, slack) = np.full(size, room[0]), np.zeros((size, 4)), np.zeros((2, size), np.intp)
    space, (found, is_full) = book.space, np.zeros((2, size), bool)
    for rows in _turns(room, _ITEMS_AT_ONCE):
        at_lanes = lanes[rows]
        is_full[at_lanes] = ~space.is_bare[room[rows]] & ~space.can_take_an_item(room[rows])
        places = placement.find_or_narrow(space, requests.take(rows), at, lane_width(lane(site)), site.meter)
        rooms[at_lanes], found[at_lanes] = room[rows], places.score >= 0
        items[at_lanes], facings[at_lanes], slack[at_lanes] = places.item, places.facing, places.slack
    hint = "a room takes about a dozen calls of put, so put several items in one box"
    site.remark("warning", "a room holds as many items as it can keep track of, and this gives nothing", is_full, hint)
    if at == "before":
        items[lanes, SIDE_EDGE[facings[lanes]]] = (
            items[lanes, SIDE_EDGE[facings[lanes] ^ 2]] + OUTWARD[facings[lanes]].sum(axis=1) * deep
        )
    placed = _standing(book, rooms, items * found[:, None], facings * found, sizes[3] * found)
    if at not in placement.FREE_STANDING:
        placed = against_walls(book, placed, facings, slack / 100, found, site.meter)
    numbers, kept = np.full(size, -1), np.flatnonzero(found)
    numbers[kept] = site.run.reserved.add(take(placed, kept), len(kept))
    return placed._replace(reserved=numbers).only_where(found)


def rows(site: Site, s: Shapes, width: Column, depth: Column) -> Series:
    width, depth = positive(s, width), positive(s, depth)
    book, lanes, room = _rooms_to_change(site, s)
    if book is None or not len(lanes):
        return NO_SHAPES
    space, is_crowded = book.space, np.zeros(site.frame.size, bool)
    wide, deep = (np.maximum(1, centimetres(site.each(side)[lanes])) for side in (width, depth))
    site.meter.step(0, 200)
    site.meter.add(values=16 * int(rows_of_units.most_units(space, room, wide, deep).sum()), places=len(lanes))
    made = []
    for turn in _turns(room, _ROOMS_OF_ROWS_AT_ONCE):
        site.meter.step(len(turn), 200)
        is_crowded[lanes[turn]] = ~space.is_bare[room[turn]]
        if len(some := turn[~space.is_closed[room[turn]]]):
            units = rows_of_units.fill(space, room[some], wide[some], deep[some], lane_width(lane(site)), site.meter)
            made.append(replace(units, owner=some[units.owner]))
    count = np.zeros(site.frame.size, np.intp)
    for units in made:
        np.add.at(count, lanes[units.owner], 1)
    if not site.module.source.is_bundled:  # the library expects this of small rooms
        site.remark("warning", "a room's furniture leaves no space for these rows", is_crowded & (count == 0))
    if not count.any():
        return NO_SHAPES
    units = rows_of_units.RowUnits.joined(made)
    units = units.take(np.argsort(units.owner, kind="stable"))
    sources = np.cumsum(count) - count, count * 1.0, site.keys().view(np.int64)
    rooms = room[units.owner]
    places = _standing(book, rooms, units.item, units.facing, None)
    places = places._replace(reserved=site.run.reserved.add(places, len(rooms)))
    return site.priced(Series(count * 1.0, sources, partial(_unit, places)), prices.SLICE[0])


def _turns(room: Array, most: int) -> Iterator[Array]:
    """The rows of `room`, so many at a time. Those that share a room take turns."""
    for _, turn in groups(rank(room, np.zeros(len(room)))):
        yield from np.split(turn, range(most, len(turn), most))


def _unit(places: Shapes, index: Column, first: Array, count: Column, family: Wholes) -> Shapes:
    """The floor of a place, which reaches to the ceiling."""
    place = take(places, first + np.asarray(index, np.intp))
    return place.along(1, place.corner.y, 0.0)._replace(place=index, siblings=count, family=family)


def near_window(site: Site, s: Shapes, d: Column) -> Flags:
    book, (lanes, room) = book_of(site), rooms_of(site, s)
    is_near, reach = np.zeros(site.frame.size, bool), site.each(length(s, d))
    if book is not None and len(lanes):
        # From the left, back, right and front walls, and then in the order of the sides.
        gaps = (_footprint(site, book, room, take(s, lanes)) - _furnished(book, room)) * [1, 1, -1, -1]
        is_near[lanes] = ((gaps[:, ::-1] < reach[lanes, None]) & book.space.windows[room]).any(axis=1)
    return is_near


def _rooms_to_change(site: Site, s: Shapes) -> tuple[PlanBook | None, Array, Array]:
    site.refuse_when()
    hint = "call it in the loop itself and not in a helper, or loop over list(range(...))"
    if site.frame.is_turns:
        raise Fault("this loop runs all its turns at once, but furniture is placed in order", hint)
    hint = "with [interiors] enabled, call it in a rule for 'Furnishing', or on another shape that rooms() gave"
    site.remark("warning", "this shape is in no room, so there is no place for furniture", s.real & (s.room < 0), hint)
    return book_of(site), *rooms_of(site, s)


def _furnished(book: PlanBook, room: Array) -> Array:
    return np.asarray(book.plans.rooms.furnished[book.rooms.drawn[room]])


def _axes(site: Site, book: PlanBook, room: Array) -> Array:
    return site.bases.axes(book.bases.rooms[book.rooms.drawn[room]])


def _standing(book: PlanBook, room: Array, rects: Array, facing: Array, height: Column | None) -> Shapes:
    """The shapes on some places. One by a far wall also crosses the part of a centimetre that was dropped."""
    box, size = _furnished(book, room), book.space.size[room]
    dropped = box[:, 2:] - box[:, :2] - 2 * MARGIN - size / 100
    metres = rects / 100 + np.tile(box[:, :2] + MARGIN + dropped * (rects[:, 2:] == size), 2)
    return shapes.quarter_turn(book.boxes(room, metres, book.bases.rooms[book.rooms.drawn[room]], high=height), facing)


def _footprint(site: Site, book: PlanBook, room: Array, s: Shapes) -> Array:
    """The x0, z0, x1, z1 around shapes, along their rooms' axes."""
    site.meter.step(len(room), 64)
    (x, _, z), (width, _, depth) = rotation.box_around(site.bases, s, _axes(site, book, room))
    return np.stack([x, z, x + width, z + depth], axis=1)


def _middles(site: Site, book: PlanBook, room: Array, s: Shapes) -> Array:
    """In the centimetres of their rooms' floorspace."""
    box = _footprint(site, book, room, s)
    return np.asarray(np.round((box[:, :2] + box[:, 2:]) * 50 - (_furnished(book, room)[:, :2] + MARGIN) * 100, 3))


def _places_of(book: PlanBook, room: Array, points: Array) -> Array:
    """The reserved place that is nearest to each point."""
    taken, kinds = book.space.in_use(room)
    outside = np.maximum(taken[..., :2] - points[:, None], points[:, None] - taken[..., 2:]).max(axis=2)
    return np.asarray(taken[np.arange(len(room)), np.where(kinds == SOLID, outside, np.inf).argmin(axis=1)])


def _facing(site: Site, book: PlanBook, room: Array, s: Shapes) -> Array:
    """The side of its room that each shape's front faces most."""
    x, _, z = compose(site.bases.axes(s.basis), _axes(site, book, room).swapaxes(-1, -2))[:, 2].T
    return np.asarray(np.argmax([z, x, -z, -x], axis=0))
