"""Finds a place for one item in each of many rooms.

A few dozen places are scored in every room. A place counts only with a lane along the item's front, and a way from
there to the nearest lane; the best such place is taken, and its lanes are reserved with it.
"""

from dataclasses import replace

import numpy as np

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.interiors import offers, rects
from cityloom.interiors.columns import Array
from cityloom.interiors.floorspace import FRONT, PATH, SOLID, Floorspace
from cityloom.interiors.offers import FAR, Places, Requests

# Most rooms take their best place, so the others are only tried where that fails.
_ROUNDS = (slice(0, 2), slice(2, 10), slice(10, None))
#: The places that stand free of the walls, with a lane round them.
FREE_STANDING = {"open": offers.in_the_open, "before": offers.before}


def has_place(space: Floorspace, rooms: Array, keys: Array, sizes: Array, lane: int, meter: Meter) -> Array:
    """Whether an item of some width, height and depth would find a place against a wall of each room."""
    return np.asarray(find(space, Requests.anywhere(rooms, keys, sizes), "end", lane, meter, reserve=False).score >= 0)


def find_or_narrow(space: Floorspace, requests: Requests, at: str, lane: int, meter: Meter) -> Places:
    """`find`; and where a wide item would shut itself off from the lanes, the same at its least width."""
    places = find(space, requests, at, lane, meter)
    again = np.flatnonzero((places.score < 0) & (requests.least < requests.width))
    if len(again):
        narrow = find(space, replace(requests, width=requests.least).take(again), at, lane, meter)
        for name, column in vars(places).items():
            column[again] = getattr(narrow, name)
    return places


def find(space: Floorspace, requests: Requests, at: str, lane: int, meter: Meter, reserve: bool = True) -> Places:
    """A place for each item: against a wall at its "middle", at its "end" or "beside" another; or free-standing."""
    count = len(requests)
    taken, kinds = space.in_use(requests.room)
    meter.charge(prices.SEARCH, count)
    meter.charge(prices.RECTANGLE_SEARCHED, kinds.size)
    if at in FREE_STANDING:
        offer = FREE_STANDING[at](space, requests, taken, kinds, lane)
    else:
        offer = offers.along_walls(space, requests, taken, kinds, at, lane)
    distance: Array | int = 0
    if requests.is_drawn.any():
        x, z = (abs((offer.item[..., a] + offer.item[..., a + 2]) / 2 - requests.near[:, a, None]) for a in (0, 1))
        distance = (x + z) * requests.is_drawn[:, None]
    has_space = space.can_take_an_item(requests.room)
    is_allowed = has_space[:, None] & ((requests.facing[:, None] < 0) | (offer.facing == requests.facing[:, None]))
    score = np.where(is_allowed & (offer.score >= 0), offer.score + FAR - 4 * distance, -1)
    ranking = np.argsort(-score, axis=1, kind="stable")

    chosen, ways = np.full(count, -1), np.zeros((count, 2, 4), np.int32)
    everyone = np.arange(count)
    for ranks in _ROUNDS[: 1 if at == "before" else None]:
        (rows,) = ((chosen < 0) & (score[everyone, ranking[:, ranks.start]] >= 0)).nonzero()
        if not len(rows):
            break
        tried = rows[:, None], ranking[rows, ranks]
        meter.charge(prices.WAY_TRIED, tried[1].size * kinds.shape[1])
        works, paths = _reach(
            taken[rows], kinds[rows], offer.item[tried], offer.front[tried], offer.stand[tried], at, lane
        )
        works &= score[tried] >= 0
        first = everyone[: len(rows)], works.argmax(axis=1)
        chosen[rows], ways[rows] = np.where(works[first], tried[1][first], -1), paths[first]
    places = Places(**{name: column[everyone, chosen] for name, column in vars(offer).items()})
    places.score = np.where(chosen >= 0, 0, -1)
    if reserve:
        _reserve(space, requests.room[chosen >= 0], places.take(chosen >= 0), ways[chosen >= 0], at)
    return places


def _reach(
    taken: Array, kinds: Array, item: Array, front: Array, stand: Array, at: str, lane: int
) -> tuple[Array, Array]:
    """Whether each candidate's front is free and has a way, with one bend, to the nearest lane; and that way."""
    # The rooms go along the last axis, since numpy is slow along short ones.
    half, kinds, (left, back, right, fore) = lane // 2, kinds.T[:, None], np.ascontiguousarray(taken.T)[:, :, None]
    x, z = np.ascontiguousarray(stand.T[:2]) + half
    near_x = np.minimum(np.maximum(x, left + half), right - half)
    near_z = np.minimum(np.maximum(z, back + half), fore - half)
    which = np.where(kinds >= FRONT, abs(near_x - x) + abs(near_z - z), FAR).argmin(axis=0)
    which = which * x.size + np.arange(x.size).reshape(x.shape)
    end_x, end_z = near_x.take(which), near_z.take(which)

    low_x, high_x = np.minimum(x, end_x), np.maximum(x, end_x)
    low_z, high_z = np.minimum(z, end_z), np.maximum(z, end_z)
    x_first = (low_x, z, high_x, z), (end_x, low_z, end_x, high_z)
    z_first = (x, low_z, x, high_z), (low_x, end_z, high_x, end_z)
    areas = np.array([*x_first, *z_first, front.T], np.int32)
    areas[:4, :2] -= half
    areas[:4, 2:] += half
    x0, z0, x1, z1 = areas.swapaxes(0, 1)[:, :, None]
    hits = (x0 < right) & (left < x1) & (z0 < fore) & (back < z1) & (kinds == SOLID)
    is_blocked = hits.any(axis=1)
    if at not in FREE_STANDING:
        is_blocked[:4] |= rects.overlap(areas[:4].transpose(0, 2, 3, 1), item.swapaxes(0, 1))
    x_fails, z_fails = is_blocked[0] | is_blocked[1], is_blocked[2] | is_blocked[3]
    ways = np.where(x_fails, areas[2:4], areas[:2])
    return ~(is_blocked[4] | (x_fails & z_fails)).T, ways.transpose(3, 2, 0, 1)


def _reserve(space: Floorspace, rooms: Array, places: Places, ways: Array, at: str) -> None:
    space.is_bare[rooms] = False
    space.add(rooms, places.item, SOLID)
    if at in FREE_STANDING:
        for edge in range(4):  # the ring's four sides, each from its own outer edge to the item
            side = places.front.copy()
            side[:, (edge + 2) % 4] = places.item[:, edge]
            is_there = (side[:, 2:] > side[:, :2]).all(axis=1)
            space.add(rooms[is_there], side[is_there], FRONT)
    else:
        space.add(rooms, places.front, FRONT)
    for leg in (ways[:, 0], ways[:, 1]):
        goes_anywhere = ((leg[:, :2] < places.front[:, :2]) | (leg[:, 2:] > places.front[:, 2:])).any(axis=1)
        space.add(rooms[goes_anywhere], leg[goes_anywhere], PATH)
