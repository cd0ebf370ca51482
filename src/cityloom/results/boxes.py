"""Upright boxes in a building's own coordinates, in which x runs along its front and z towards its street."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cityloom.results.scopes import Scope

#: x and z.
Point = tuple[float, float]


def tidy(values: Sequence[float] | NDArray[np.float64]) -> list[float]:
    """Numbers for JSON, to a micrometre and with no negative zero."""
    return [round(float(value), 6) + 0.0 for value in values]


@dataclass(frozen=True)
class Box:
    """A rectangle in plan, between two heights. `right` is the direction of its width."""

    centre: Point
    right: Point
    width: float
    depth: float
    bottom: float = 0
    top: float = 0

    @property
    def front(self) -> Point:
        return -self.right[1], self.right[0]

    def at(self, across: float, forward: float) -> Point:
        """The point so many metres to the right of the centre, and to its front."""
        (x, z), (dx, dz) = self.centre, self.right
        return x + across * dx - forward * dz, z + across * dz + forward * dx

    def offsets(self, point: Point) -> Point:
        """The inverse of `at`."""
        x, z = point[0] - self.centre[0], point[1] - self.centre[1]
        return x * self.right[0] + z * self.right[1], z * self.right[0] - x * self.right[1]

    def corners(self) -> list[Point]:
        """From the back left, clockwise as seen from above."""
        return [self.at(x * self.width / 2, z * self.depth / 2) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]

    def distance(self, point: Point) -> float:
        """How far outside the rectangle a point is."""
        across, forward = self.offsets(point)
        return math.hypot(max(0, abs(across) - self.width / 2), max(0, abs(forward) - self.depth / 2))

    def grown(self, sides: float, ends: float) -> "Box":
        """With more at the left and the right, and at the back and the front."""
        return replace(self, width=max(0, self.width + 2 * sides), depth=max(0, self.depth + 2 * ends))

    def turned_round(self) -> "Box":
        return replace(self, right=(-self.right[0], -self.right[1]))

    def part(self, left: float, back: float, right: float, front: float) -> "Box":
        """The part between shares of the width, from the left, and of the depth, from the back."""
        centre = self.at((left + right - 1) / 2 * self.width, (back + front - 1) / 2 * self.depth)
        return replace(self, centre=centre, width=(right - left) * self.width, depth=(front - back) * self.depth)


def around(boxes: Sequence[Box], right: Point = (1, 0)) -> Box:
    """The least box that holds some others, with its width along a direction."""
    axes = Box((0, 0), right, 0, 0)
    xs, zs = zip(*(axes.offsets(corner) for box in boxes for corner in box.corners()), strict=True)
    centre = axes.at((min(xs) + max(xs)) / 2, (min(zs) + max(zs)) / 2)
    heights = min(box.bottom for box in boxes), max(box.top for box in boxes)
    return Box(centre, right, max(xs) - min(xs), max(zs) - min(zs), *heights)


def along(start: Point, end: Point, depth: float = 0) -> Box:
    """The box that is as wide as a line is long."""
    (x, z), (far_x, far_z) = start, end
    angle = math.atan2(far_z - z, far_x - x)
    return Box(((x + far_x) / 2, (z + far_z) / 2), (math.cos(angle), math.sin(angle)), math.dist(start, end), depth)


@dataclass(frozen=True)
class BuildingAxes:
    """A building's origin, and its axes as rows, in city coordinates."""

    origin: NDArray[np.float64]
    axes: NDArray[np.float64]

    def box(self, scope: Scope) -> Box:
        """The upright box around a scope that is given in city coordinates."""
        axes = np.array(scope["axes"]) @ self.axes.T
        edges = axes * np.array(scope["size"])[:, None]
        x, y, z = (self.axes @ (scope["origin"] - self.origin) + edges.sum(axis=0) / 2).tolist()
        dx, _, dz = axes[0 if abs(axes[0, 1]) < 0.9 else 1].tolist()
        dx, dz = dx / math.hypot(dx, dz), dz / math.hypot(dx, dz)
        width, depth, height = abs(edges @ [[dx, -dz, 0], [0, 0, 1], [dz, dx, 0]]).sum(axis=0).tolist()
        return Box((x, z), (dx, dz), width, depth, y - height / 2, y + height / 2)

    def local(self, points: Sequence[Sequence[float]]) -> NDArray[np.float64]:
        """Shape (points, 3), from city coordinates."""
        return np.asarray((np.array(points) - self.origin) @ self.axes.T)

    def position(self, point: Point, y: float) -> list[float]:
        """A point in city coordinates."""
        return tidy(self.origin + np.array([point[0], y, point[1]]) @ self.axes)

    def direction(self, x: float, y: float, z: float) -> list[float]:
        return tidy(np.array([x, y, z]) @ self.axes)
