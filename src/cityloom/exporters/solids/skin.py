"""A node's triangles, and which of them hang together."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Rows, best_of_each, expand
from cityloom.geometry.primitives import Floats

#: In metres: what is nearer than this touches, and no piece is thinner than `THINNEST`.
NEAR, THINNEST = 0.0005, 0.002
_WELD = 0.0001


@dataclass(frozen=True)
class Skin:
    #: Shape (triangles, 3, 3).
    corners: Floats
    normals: Floats
    areas: Floats
    #: Each one's bounds.
    lows: Floats
    highs: Floats

    @classmethod
    def of(cls, corners: Floats) -> Self:
        """It leaves out the triangles that have no area."""
        normals = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        doubled = np.linalg.norm(normals, axis=1)
        corners, normals, doubled = (values[doubled > 1e-10] for values in (corners, normals, doubled))
        return cls(corners, normals / doubled[:, None], doubled / 2, corners.min(axis=1), corners.max(axis=1))

    def near(self, points: Floats) -> Rows:
        """The triangles whose bounds meet those of some points."""
        return np.flatnonzero(((self.lows <= points.max(axis=0)) & (self.highs >= points.min(axis=0))).all(axis=1))

    def axes_of(self, rows: Rows) -> Floats:
        """Right-handed axes, as rows. The last is the normal of the largest triangle, and the first runs along it.

        A triangle with a right angle is preferred, so that the axes are those of a box or a rectangle.
        """
        sides = self.corners[rows][:, [1, 2, 0]] - self.corners[rows]
        lengths = np.linalg.norm(sides, axis=2)
        cosines = np.abs((sides * sides[:, [1, 2, 0]]).sum(axis=2)) / (lengths * lengths[:, [1, 2, 0]])
        is_square = cosines.min(axis=1) < 1e-3
        best = np.argmax(self.areas[rows] * np.where(is_square, 1, 1e-3))
        legs = (cosines[best].argmin() + np.arange(2)) % 3 if is_square[best] else np.arange(3)
        # On a wall the first axis is level, so that it is cut into upright strips.
        side = legs[np.argmin(np.abs(sides[best, legs, 1]) / lengths[best, legs])]
        along, normal = sides[best, side] / lengths[best, side], self.normals[rows[best]]
        return np.array([along, cross(normal, along), normal])

    def joined(self) -> tuple[Rows, Rows]:
        """For each triangle, the first of those that it hangs together with, and how many of its sides are open.

        Where more than two meet at an edge, as where boxes touch, each goes with the first that lies behind it.
        """
        points = numbered(np.rint(self.corners.reshape(-1, 3) / _WELD).astype(np.int64)).reshape(-1, 3)
        starts, ends, count = points.ravel(), points[:, [1, 2, 0]].ravel(), points.size
        order = np.argsort(starts * count + ends)
        keys, opposed = (starts * count + ends)[order], ends * count + starts
        firsts = keys.searchsorted(opposed)
        # More than a few at one edge are copies of one another.
        side, places = expand(np.minimum(keys.searchsorted(opposed, "right") - firsts, 8), firsts)
        other = order[places]

        along = (self.corners[:, [1, 2, 0]] - self.corners).reshape(-1, 3)
        inward = cross(self.normals.repeat(3, axis=0), along / np.linalg.norm(along, axis=1, keepdims=True))
        behind, onward = -(inward[other] * self.normals[side // 3]).sum(axis=1), (inward[other] * inward[side]).sum(1)
        angles = np.arctan2(behind, onward) % (2 * np.pi)
        # The two faces of a sheet enclose nothing.
        side, other, angles = (values[np.abs(angles - np.pi) < np.pi - 0.01] for values in (side, other, angles))
        chosen, partner = best_of_each(side, -angles), np.full(count, -1)
        partner[side[chosen]] = other[chosen]
        is_paired = (partner >= 0) & (partner[partner] == np.arange(count))
        roots = components(len(points), np.flatnonzero(is_paired) // 3, partner[is_paired] // 3)
        return roots, (~is_paired).reshape(-1, 3).sum(axis=1)


def cross(a: Floats, b: Floats) -> Floats:
    """np.cross spends most of its time on its options, for arrays as small as these."""
    return np.asarray(a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]])


def numbered(rows: Rows) -> Rows:
    """The same number for equal rows."""
    order, numbers = np.lexsort(rows.T), np.empty(len(rows), np.intp)
    numbers[order] = np.append(0, np.diff(rows[order], axis=0).any(axis=1).cumsum())[: len(rows)]
    return numbers


def distinct(points: Floats) -> Floats:
    """One of each group of points that are in one place."""
    _, firsts = np.unique(numbered(np.rint(points / _WELD).astype(np.int64)), return_index=True)
    return np.asarray(points[firsts])


def alike(numbers: Rows) -> list[Rows]:
    """The places of each number."""
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else []
