"""Straight lines in a plan, and axes that are turned from its own. An axis is the unit vector of a frame's x."""

from dataclasses import dataclass

import numpy as np

from cityloom.geometry.indices import expand
from cityloom.geometry.proximity import lengths
from cityloom.geometry.rings import Rings
from cityloom.interiors.columns import Array, Owned
from cityloom.interiors.model import OUTWARD


@dataclass
class Lines(Owned):
    """What a line bounds is on its left, which is its frame's +z."""

    begin: Array
    end: Array

    @staticmethod
    def around(rings: Rings) -> "Lines":
        return Lines(rings.owner_of_point, rings.points, rings.points[rings.following])

    @property
    def length(self) -> Array:
        return lengths(self.end - self.begin)

    @property
    def axis(self) -> Array:
        return unit(self.end - self.begin)

    def at(self, share: Array | float) -> Array:
        return np.asarray(self.begin + (self.end - self.begin) * np.reshape(share, (-1, 1)))

    def divided(self, longest: float) -> tuple["Lines", Array]:
        """Equal parts of each, and the line that each part is of."""
        count = np.maximum(1, np.ceil(self.length / longest)).astype(np.intp)
        row, place = expand(count)
        whole = Lines(self.owner[row], self.begin[row], self.end[row])
        return Lines(whole.owner, whole.at(place / count[row]), whole.at((place + 1) / count[row])), row


def unit(steps: Array) -> Array:
    """Those that lie along an axis but for rounding do so exactly."""
    axis = steps / lengths(steps)[..., None]
    return np.where(abs(axis[..., :1] * axis[..., 1:]) < 1e-7, np.rint(axis), axis) + 0.0


def left_of(axis: Array) -> Array:
    return np.stack([-axis[..., 1], axis[..., 0]], axis=-1)


def into(points: Array, axis: Array) -> Array:
    """Points as they are measured in a frame."""
    x, z, cosine, sine = points[..., 0], points[..., 1], axis[..., 0], axis[..., 1]
    return np.stack([x * cosine + z * sine, z * cosine - x * sine], axis=-1)


def out_of(points: Array, axis: Array) -> Array:
    return into(points, axis * (1, -1))


def side_facing(way: Array) -> Array:
    """The side whose outward way is nearest to each of these."""
    return np.asarray(np.round(way[:, :1] * OUTWARD[:, 0] + way[:, 1:] * OUTWARD[:, 1], 6).argmax(axis=1))


def owned_by(owner: Array, wanted: Array) -> tuple[Array, Array]:
    """Each place in `wanted`, paired with every row of a sorted column that has its value."""
    first = np.searchsorted(owner, wanted)
    return expand(np.searchsorted(owner, wanted, side="right") - first, first)


def cut_back(rects: Array, begin: Array, end: Array) -> tuple[Array, Array]:
    """Each rectangle cut back until a line no longer crosses it; and the length that did.

    One side moves in, or the two at a corner, to keep the most area on the line's left.
    """
    step = np.where(abs(end - begin) < 1e-12, 1e-12, end - begin)
    one, other = (rects[:, :2] + 1e-7 - begin) / step, (rects[:, 2:] - 1e-7 - begin) / step
    enters = np.maximum(*np.minimum(one, other).T).clip(0, 1)
    leaves = np.minimum(*np.maximum(one, other).T).clip(0, 1)
    ends = begin + step * enters[:, None], begin + step * leaves[:, None]
    moved = np.concatenate([np.maximum(*ends), np.minimum(*ends)], axis=1)
    size, inward = np.maximum(rects[:, 2:] - rects[:, :2], 1e-9), left_of(step) / lengths(step)[:, None]
    loss = abs(moved - rects) / np.tile(size, 2)
    loss[np.concatenate([inward, -inward], axis=1) < -0.2] = np.inf
    kept = np.where(np.arange(4) == np.round(loss, 6).argmin(axis=1)[:, None], moved, rects)

    # The best corner is halfway between the places where the line meets the two sides that stay.
    far = np.where(inward > 0, rects[:, 2:], rects[:, :2])
    corner = begin + step * np.add(*((far - begin) / step).T).clip(2 * enters, 2 * leaves)[:, None] / 2
    is_better = np.multiply(*(abs(far - corner) / size).T) > 1.02 - loss.min(axis=1)
    is_better &= abs(inward[:, 0] * inward[:, 1]) > 0.01
    kept[is_better] = np.concatenate([np.minimum(far, corner), np.maximum(far, corner)], axis=1)[is_better]
    return np.where((leaves > enters)[:, None], kept, rects), np.maximum(0, leaves - enters) * lengths(step)
