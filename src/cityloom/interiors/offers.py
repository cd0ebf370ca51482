"""The places that are tried for one item in each of many rooms: along the walls, in the open, or before another."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cityloom.interiors import rects
from cityloom.interiors.columns import Array, ColumnTable, draw, numbered
from cityloom.interiors.floorspace import FRONT, SOLID, TALL, WINDOW_CLEARANCE, Floorspace

FAR = 1_000_000
_GAPS = 3
_WALLS = np.arange(4)
#: Where in the open an item is tried, in shares of the space that it leaves.
_LATTICE = np.stack(np.meshgrid(*[np.linspace(0, 1, 7)] * 2), axis=-1).reshape(-1, 2)
_OUT = np.array([-1, -1, 1, 1])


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
    #: Shape (n, 4): the place of an item that it must stand beside or before; and the gap before that.
    anchor: Array
    gap: Array

    @staticmethod
    def anywhere(room: Array, key: Array, sizes: Array) -> "Requests":
        """`sizes` have shape (n, 3)."""
        (width, height, depth), none = sizes.T, np.zeros((len(room), 4), np.int32)
        return Requests(
            room,
            key,
            width,
            width,
            width,
            height,
            depth,
            none[:, :2] * 1.0,
            none[:, 0] > 0,
            none[:, 0] - 1,
            none,
            none[:, 0],
        )


@dataclass
class Places(ColumnTable):
    """Shape (n, ...) for the places that were chosen, and (n, candidates, ...) for those on offer."""

    #: What is reserved. The item is narrower by `slack`, which lets it turn toward a slanted wall.
    item: Array
    slack: Array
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
    starts, ends = (np.sort(np.where(blocks, edge, FAR), axis=-1) for edge in (left, right))
    begins = np.maximum(np.concatenate([low, ends], axis=-1), low)
    lengths = np.minimum(np.concatenate([starts, high], axis=-1), high) - begins
    if lengths.shape[-1] < _GAPS:
        begins, lengths = (np.concatenate([column, 0 * low], axis=-1) for column in (begins, lengths))
    longest = (-lengths).argsort(axis=-1, kind="stable")[..., :_GAPS]
    longest += np.arange(0, lengths.size, lengths.shape[-1]).reshape(low.shape)
    chosen = begins.take(longest), lengths.take(longest)
    return _Stretches(*(column[..., None] for column in (length[..., None], *chosen)))


def along_walls(space: Floorspace, requests: Requests, taken: Array, kinds: Array, at: str, lane: int) -> Places:
    """Both ends and the middle of each wall's longest free stretches, and the place there that is most near.

    Axes are (room, wall, stretch, position).
    """
    (length, begin, free), count = _free_stretches(space, requests, taken, kinds, lane), len(requests)
    wanted = requests.width, requests.least, requests.step, requests.depth
    most, least, step, depth = (column[:, None, None, None] for column in wanted)
    # The wall at the back after each turn is the side that is opposite to the item's front.
    slack = np.ceil(depth * space.skew[requests.room][:, _WALLS ^ 2, None, None] - 0.5).astype(np.int32)
    width, position = slack + least + (np.minimum(most, free - slack) - least) // step * step, np.arange(3)
    x = begin + (free - width) * position // 2
    is_possible = (free - slack >= least) | (position < 0)
    if requests.is_drawn.any():
        point = rects.seen_from_walls(np.tile(requests.near.astype(np.int32), 2)[:, None], space.size[requests.room])[0]
        x, position = (
            np.concatenate([x, (point[..., None] - width // 2).clip(begin, begin + free - width)], axis=-1),
            np.array([0, 1, 2, 1]),
        )
        is_possible = np.concatenate(
            [is_possible, is_possible[..., :1] & requests.is_drawn[:, None, None, None]], axis=-1
        )
    stand = np.where(width < lane, x + (width - lane) * position // 2, x + (width - lane) // 2).clip(0, length - lane)
    if at == "middle":
        liking = (150 + 2 * np.minimum(free - width, 160)) * (position == 1)
        liking -= 200 * space.windows[requests.room][:, _WALLS ^ 2, None, None]
    else:
        liking = 150 * (position != 1) + 100 * ((x == 0) | (x + width == length))
    numbers = np.arange(4 * _GAPS * 4).reshape(-1, 4)[:, : len(position)].ravel()
    luck = draw(numbered(requests.key[:, None], numbers), "place").reshape(x.shape)
    score = np.where(is_possible, 200 + 40 * (width - slack) + liking + 100 * luck, -1)

    # The item, its front and the square to stand in.
    edges = np.empty((4, count, 4, 3, _GAPS, len(position)), np.int32)
    (left, back, right, fore), far, past = edges.transpose(0, 3, 1, 2, 4, 5), x + width, stand + lane
    left[0], left[1], left[2] = x, np.minimum(x, stand), stand
    right[0], right[1], right[2] = far, np.maximum(far, past), past
    back[0], back[1:], fore[0], fore[1:] = 0, depth, depth, depth + lane
    found = rects.seen_in_rooms(edges, space.size[requests.room])
    item, front, square = (found[:, :, which].reshape(count, -1, 4) for which in range(3))
    slack, facing = (np.broadcast_to(column, x.shape).reshape(count, -1) for column in (slack, _WALLS[:, None, None]))
    score = score.reshape(count, -1)
    if at == "beside":
        score = np.where(rects.overlap(item + 2 * _OUT, requests.anchor[:, None]), score, -1)
    return Places(item, slack, facing, front, square, score)


def in_the_open(space: Floorspace, requests: Requests, taken: Array, kinds: Array, lane: int) -> Places:
    """A lattice of places with a lane all round, the item's width along the room's longer side.

    Such an item may stand on a path, since the lane round it joins the path's two ends again.
    """
    size = space.size[requests.room]
    facing = np.where(size[:, 1] > size[:, 0], 1, 0)
    extent = rects.turned_size(np.stack([requests.width, requests.depth], axis=1), facing)
    slack = (size - extent - 2 * lane)[:, None]
    corner = lane + (slack * _LATTICE).astype(np.int32)
    item = np.concatenate([corner, corner + extent[:, None]], axis=-1)
    ring = item + lane * _OUT
    on_a_front = (rects.overlap(item[:, :, None], taken[:, None]) & (kinds[:, None] == FRONT)).any(axis=-1)
    off_centre = abs(slack * (_LATTICE - 0.5)).sum(axis=-1)
    score = np.where((slack >= 0).all(axis=-1) & ~on_a_front, 100_000 - off_centre, -1)
    stand = np.concatenate([ring[..., :2], ring[..., :2] + lane], axis=-1)
    return Places(item, 0 * item[..., 0], np.broadcast_to(facing[:, None], score.shape), ring, stand, score)


def before(space: Floorspace, requests: Requests, taken: Array, kinds: Array, lane: int) -> Places:
    """One place, in line with an item and facing it, with a lane round all that is not between the two.

    It may stand on that item's front, as it may on a path. A gap that is too narrow to walk is reserved with it.
    """
    size, turn = space.size[requests.room], requests.facing ^ 2
    left, _, right, fore = rects.turned(requests.anchor, size, turn).T
    x, z = (left + right - requests.width) // 2, fore + requests.gap
    item = rects.make(x, np.where(requests.gap < lane, fore, z), x + requests.width, z + requests.depth)
    ring = item + lane * _OUT
    ring[:, 1] = np.maximum(ring[:, 1], fore)
    seen = rects.turned(taken, size[:, None], turn[:, None])
    is_anchors = (seen[..., 1] == fore[:, None]) & (seen[..., 3] == fore[:, None] + lane)
    on_a_front = (rects.overlap(item[:, None], seen) & (kinds == FRONT) & ~is_anchors).any(axis=1)
    fits = (ring[:, :2] >= 0).all(axis=1) & (ring[:, 2:] <= rects.turned_size(size, turn)).all(axis=1) & ~on_a_front
    # Through a narrow gap, the item behind is reached at its ends.
    fits &= (requests.gap >= lane) | (requests.width <= right - left - 40)
    stand = np.concatenate([ring[:, 2:] - lane, ring[:, 2:]], axis=1)
    item, ring, stand = (rects.turned_back(rect, size, turn)[:, None] for rect in (item, ring, stand))
    return Places(item, 0 * item[..., 0], requests.facing[:, None], ring, stand, np.where(fits, 0, -1)[:, None])
