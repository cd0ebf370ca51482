"""Arrays of rectangles, whose last axis is x0, z0, x1, z1."""

import numpy as np

from cityloom.interiors.columns import Array

#: For each quarter turn, which of x0, z0, x1, z1 and of the same after a half turn are its own.
_TURNED = np.array([(0, 1, 2, 3), (5, 0, 7, 2), (4, 5, 6, 7), (1, 4, 3, 6)])
_WALLS = np.arange(4)


def make(x0: Array | int, z0: Array | int, x1: Array | int, z1: Array | int) -> Array:
    return np.stack(np.broadcast_arrays(x0, z0, x1, z1), axis=-1)


def overlap(one: Array, other: Array) -> Array:
    """Whether they share any area. Touching is not overlapping."""
    along_x = (one[..., 0] < other[..., 2]) & (other[..., 0] < one[..., 2])
    return np.asarray(along_x & (one[..., 1] < other[..., 3]) & (other[..., 1] < one[..., 3]))


def swept(start: Array, end: Array, half: int) -> Array:
    """The way that a square of side 2·half takes between points of shape (..., 2)."""
    return np.concatenate([np.minimum(start, end) - half, np.maximum(start, end) + half], axis=-1)


def turned(rects: Array, size: Array, quarters: Array) -> Array:
    """Rectangles in rooms of some size, as they are seen once the room is turned as `Shape.turn` would."""
    width, depth = size[..., 0], size[..., 1]
    x0, z0, x1, z1 = np.moveaxis(rects, -1, 0)
    about, odd = quarters >= 2, quarters % 2 == 1
    x0, x1 = np.where(about, width - x1, x0), np.where(about, width - x0, x1)
    z0, z1 = np.where(about, depth - z1, z0), np.where(about, depth - z0, z1)
    return make(
        np.where(odd, depth - z1, x0), np.where(odd, x0, z0), np.where(odd, depth - z0, x1), np.where(odd, x1, z1)
    )


def seen_from_walls(rects: Array, size: Array) -> Array:
    """Shape (rooms, n, 4) after each of the four turns, along the axes (edge, room, turn, n)."""
    edges = _with_half_turn(rects.transpose(2, 0, 1), size[:, :1], size[:, 1:])
    return np.asarray(edges[_TURNED.T].swapaxes(1, 2))


def seen_in_rooms(edges: Array, size: Array) -> Array:
    """The inverse, for other rectangles at each wall: from (edge, room, turn, ...) to (room, turn, ..., 4)."""
    lengths = (size[:, sides].reshape(-1, 4, *[1] * (edges.ndim - 3)) for sides in (_WALLS % 2, 1 - _WALLS % 2))
    back = _with_half_turn(edges, *lengths)[_TURNED[-_WALLS].T, :, _WALLS]
    return np.asarray(back.transpose(2, 1, *range(3, back.ndim), 0))


def _with_half_turn(edges: Array, width: Array, depth: Array) -> Array:
    x0, z0, x1, z1 = edges
    return np.array([x0, z0, x1, z1, width - x1, depth - z1, width - x0, depth - z0])


def turned_size(size: Array, quarters: Array) -> Array:
    return np.where((quarters % 2 == 1)[..., None], size[..., ::-1], size)


def turned_back(rects: Array, size: Array, quarters: Array) -> Array:
    """The inverse of `turned`. `size` is the room's own."""
    return turned(rects, turned_size(size, quarters), -quarters % 4)
