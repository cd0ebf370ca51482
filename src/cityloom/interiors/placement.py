"""Finds a place for one item in each of many rooms.

A few dozen places are scored in every room. A place counts only with a lane along the item's front, and a way from
there to the nearest lane; the best such place is taken, and its lanes are reserved with it.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.interiors import rects
from cityloom.interiors.columns import Array, ColumnTable, draw, numbered
from cityloom.interiors.floorspace import FRONT, PATH, SOLID, TALL, WINDOW_CLEARANCE, Floorspace

_FAR = 1_000_000
_GAPS = 3
_WALLS = np.arange(4)
_FACINGS = np.repeat(_WALLS, _GAPS * 3)
#: Where in the open an item is tried, in shares of the space that it leaves.
_LATTICE = np.stack(np.meshgrid(*[np.linspace(0, 1, 7)] * 2), axis=-1).reshape(-1, 2)
# Most rooms take their best place, so the others are only tried where that fails.
_ROUNDS = (slice(0, 2), slice(2, 10), slice(10, None))


@dataclass
class Requests(ColumnTable):
    """One item for each of some distinct rooms, in centimetres."""

    room: Array
    key: Array
    #: It is as wide as fits, from `least` up to `width` by whole steps.
    width: Array
    least: Array
    step: Array
    height: Array
    depth: Array
    #: Shape (n, 2): a point to be near, where `is_drawn`.
    near: Array
    is_drawn: Array
    #: The side that its front must face, or -1 for any.
    facing: Array


@dataclass
class Places(ColumnTable):
    """Shape (n, ...) for the places that were chosen, and (n, candidates, ...) for those on offer."""

    item: Array
    facing: Array
    #: The area that must be free of furniture, and a square in it where the agent stands.
    front: Array
    stand: Array
    #: Below zero where it is no place at all.
    score: Array


class _Stretches(NamedTuple):
    """The longest free stretches of each wall, along the axes (room, wall, stretch, 1)."""

    wall_length: Array
    begin: Array
    length: Array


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
    """A place for each item: against a wall at its "middle" or its "end", or in the "open"."""
    count = len(requests)
    taken, kinds = space.in_use(requests.room)
    meter.charge(prices.SEARCH, count)
    meter.charge(prices.RECTANGLE_SEARCHED, kinds.size)
    offer = (
        _in_the_open(space, requests, taken, kinds, lane)
        if at == "open"
        else _along_walls(space, requests, taken, kinds, at, lane)
    )
    distance: Array | int = 0
    if requests.is_drawn.any():
        x, z = (abs((offer.item[..., a] + offer.item[..., a + 2]) / 2 - requests.near[:, a, None]) for a in (0, 1))
        distance = (x + z) * requests.is_drawn[:, None]
    has_space = space.can_take_an_item(requests.room)
    is_allowed = has_space[:, None] & ((requests.facing[:, None] < 0) | (offer.facing == requests.facing[:, None]))
    score = np.where(is_allowed & (offer.score >= 0), offer.score + _FAR - 4 * distance, -1)
    ranking = np.argsort(-score, axis=1, kind="stable")

    chosen, ways = np.full(count, -1), np.zeros((count, 2, 4), np.int32)
    everyone = np.arange(count)
    for ranks in _ROUNDS:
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


def _free_stretches(space: Floorspace, requests: Requests, taken: Array, kinds: Array, lane: int) -> _Stretches:
    size, depth = space.size[requests.room], requests.depth[:, None]
    length, across = size[:, _WALLS % 2], size[:, 1 - _WALLS % 2]
    # Seen with each wall in turn at the back: what lies where the item would, or is solid where its front would be.
    left, back, right, _ = rects.seen_from_walls(taken, size)
    blocks = (kinds[:, None] > 0) & (back < depth[..., None] + lane * (kinds[:, None] == SOLID))

    # A tall item keeps away from the windows on either side, and never stands before one.
    windows = space.windows[requests.room] & (requests.height > TALL)[:, None]
    on_left, behind, on_right = (windows[:, (_WALLS + turns) % 4] for turns in (3, 2, 1))
    is_unfit = behind | (across < depth + lane) | (length < lane)
    low = (on_left * WINDOW_CLEARANCE)[..., None]
    high = np.where(is_unfit, -1, length - on_right * WINDOW_CLEARANCE)[..., None]

    # With starts and ends each sorted, the free stretches run from one end to the next start.
    starts, ends = (np.sort(np.where(blocks, edge, _FAR), axis=-1) for edge in (left, right))
    begins = np.maximum(np.concatenate([low, ends], axis=-1), low)
    lengths = np.minimum(np.concatenate([starts, high], axis=-1), high) - begins
    if lengths.shape[-1] < _GAPS:
        begins, lengths = (np.concatenate([column, 0 * low], axis=-1) for column in (begins, lengths))
    longest = (-lengths).argsort(axis=-1, kind="stable")[..., :_GAPS]
    longest += np.arange(0, lengths.size, lengths.shape[-1]).reshape(low.shape)
    chosen = begins.take(longest), lengths.take(longest)
    return _Stretches(*(column[..., None] for column in (length[..., None], *chosen)))


def _along_walls(space: Floorspace, requests: Requests, taken: Array, kinds: Array, at: str, lane: int) -> Places:
    """Both ends and the middle of each wall's longest free stretches. Axes are (room, wall, stretch, position)."""
    length, begin, free = _free_stretches(space, requests, taken, kinds, lane)
    wanted = requests.width, requests.least, requests.step, requests.depth
    most, least, step, depth = (column[:, None, None, None] for column in wanted)
    width, position = least + (np.minimum(most, free) - least) // step * step, np.arange(3)
    x = begin + (free - width) * position // 2
    stand = np.where(width < lane, x + (width - lane) * position // 2, x + (width - lane) // 2).clip(0, length - lane)
    in_corner = (x == 0) | (x + width == length)
    liking = 150 * (position == 1) if at == "middle" else 150 * (position != 1) + 100 * in_corner
    luck = draw(numbered(requests.key[:, None], np.arange(4 * _GAPS * 3)), "place").reshape(x.shape)
    score = np.where(free >= least, 40 * width + liking + 100 * luck, -1)

    # The item, its front and the square to stand in.
    edges = np.empty((4, len(requests), 4, 3, _GAPS, 3), np.int32)
    (left, back, right, fore), far, past = edges.transpose(0, 3, 1, 2, 4, 5), x + width, stand + lane
    left[0], left[1], left[2] = x, np.minimum(x, stand), stand
    right[0], right[1], right[2] = far, np.maximum(far, past), past
    back[0], back[1:], fore[0], fore[1:] = 0, depth, depth, depth + lane
    found, count = rects.seen_in_rooms(edges, space.size[requests.room]), len(requests)
    item, front, square = (found[:, :, which].reshape(count, -1, 4) for which in range(3))
    return Places(item, _FACINGS[None].repeat(count, axis=0), front, square, score.reshape(count, -1))


def _in_the_open(space: Floorspace, requests: Requests, taken: Array, kinds: Array, lane: int) -> Places:
    """A lattice of places with a lane all round, the item's width along the room's longer side.

    Such an item may stand on a path, since the lane round it joins the path's two ends again.
    """
    size = space.size[requests.room]
    facing = np.where(size[:, 1] > size[:, 0], 1, 0)
    extent = rects.turned_size(np.stack([requests.width, requests.depth], axis=1), facing)
    slack = (size - extent - 2 * lane)[:, None]
    corner = lane + (slack * _LATTICE).astype(np.int32)
    item = np.concatenate([corner, corner + extent[:, None]], axis=-1)
    ring = item + lane * np.array([-1, -1, 1, 1])
    on_a_front = (rects.overlap(item[:, :, None], taken[:, None]) & (kinds[:, None] == FRONT)).any(axis=-1)
    off_centre = abs(slack * (_LATTICE - 0.5)).sum(axis=-1)
    score = np.where((slack >= 0).all(axis=-1) & ~on_a_front, 100_000 - off_centre, -1)
    stand = np.concatenate([ring[..., :2], ring[..., :2] + lane], axis=-1)
    return Places(item, np.broadcast_to(facing[:, None], score.shape), ring, stand, score)


def _reach(
    taken: Array, kinds: Array, item: Array, front: Array, stand: Array, at: str, lane: int
) -> tuple[Array, Array]:
    """Whether each candidate's front is free and has a way, with one bend, to the nearest lane; and that way."""
    # The rooms go along the last axis, since numpy is slow along short ones.
    half, kinds, (left, back, right, fore) = lane // 2, kinds.T[:, None], np.ascontiguousarray(taken.T)[:, :, None]
    x, z = np.ascontiguousarray(stand.T[:2]) + half
    near_x = np.minimum(np.maximum(x, left + half), right - half)
    near_z = np.minimum(np.maximum(z, back + half), fore - half)
    which = np.where(kinds >= FRONT, abs(near_x - x) + abs(near_z - z), _FAR).argmin(axis=0)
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
    if at != "open":
        is_blocked[:4] |= rects.overlap(areas[:4].transpose(0, 2, 3, 1), item.swapaxes(0, 1))
    x_fails, z_fails = is_blocked[0] | is_blocked[1], is_blocked[2] | is_blocked[3]
    ways = np.where(x_fails, areas[2:4], areas[:2])
    return ~(is_blocked[4] | (x_fails & z_fails)).T, ways.transpose(3, 2, 0, 1)


def _reserve(space: Floorspace, rooms: Array, places: Places, ways: Array, at: str) -> None:
    space.is_bare[rooms] = False
    space.add(rooms, places.item, SOLID)
    if at == "open":
        for edge in range(4):  # the ring's four sides, each from its own outer edge to the item
            side = places.front.copy()
            side[:, (edge + 2) % 4] = places.item[:, edge]
            space.add(rooms, side, FRONT)
    else:
        space.add(rooms, places.front, FRONT)
    for leg in (ways[:, 0], ways[:, 1]):
        goes_anywhere = ((leg[:, :2] < places.front[:, :2]) | (leg[:, 2:] > places.front[:, 2:])).any(axis=1)
        space.add(rooms[goes_anywhere], leg[goes_anywhere], PATH)
