"""Many polygons in a few flat arrays, so that one numpy call works on them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats

#: A length below this is rounding error.
_ROUNDING = 1e-9
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], bool)


@dataclass(frozen=True, eq=False)
class Rings:
    """Outlines, each of any number of pieces. A piece is an anticlockwise ring, followed by its clockwise holes.

    So the inside is on the left of every edge. Edge i runs from point i to the next of its ring.
    """

    #: Shape (points, 2), ring after ring. A ring's first point is not repeated.
    points: Floats
    #: For each ring: how many points it has, whether it is a hole, and its outline, in ascending order.
    sizes: Rows
    is_hole: NDArray[np.bool_]
    owner: Rows
    #: How many outlines there are. One with no ring is empty.
    count: int

    @classmethod
    def of(cls, corners: Floats) -> "Rings":
        """From shape (outlines, corners, 2): one anticlockwise ring each."""
        count, size, _ = corners.shape
        return cls(corners.reshape(-1, 2), np.full(count, size), np.zeros(count, bool), np.arange(count), count)

    @classmethod
    def rectangles(cls, low: Floats, high: Floats) -> "Rings":
        """From corners of shape (outlines, 2)."""
        return cls.of(np.where(_SQUARE, high[:, None], low[:, None]))

    @classmethod
    def join(cls, some: Sequence["Rings"]) -> "Rings":
        firsts = np.cumsum([0, *(one.count for one in some)])
        owner = np.concatenate([one.owner + first for one, first in zip(some, firsts, strict=False)])
        points, sizes, is_hole = (
            np.concatenate([getattr(one, name) for one in some]) for name in ("points", "sizes", "is_hole")
        )
        return cls(points, sizes, is_hole, owner, int(firsts[-1]))

    @cached_property
    def firsts(self) -> Rows:
        """Each ring's first point."""
        return np.asarray(self.sizes.cumsum() - self.sizes)

    @cached_property
    def ring_of_point(self) -> Rows:
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def owner_of_point(self) -> Rows:
        return self.owner.repeat(self.sizes)

    @cached_property
    def following(self) -> Rows:
        """The next point round each one's ring."""
        following = np.arange(1, len(self.points) + 1)
        following[self.firsts + self.sizes - 1] = self.firsts
        return following

    @cached_property
    def preceding(self) -> Rows:
        preceding = np.arange(-1, len(self.points) - 1)
        preceding[self.firsts] = self.firsts + self.sizes - 1
        return preceding

    @cached_property
    def steps(self) -> Floats:
        """Shape (points, 2): each edge, from its beginning to its end."""
        return np.asarray(self.points[self.following] - self.points)

    @cached_property
    def lengths(self) -> Floats:
        x, y = self.steps.T
        return np.asarray(np.sqrt(x * x + y * y))

    @property
    def distances(self) -> Floats:
        """How far each point is round its ring. Whole micrometres add up exactly, whatever rings come before."""
        steps = np.rint(self.lengths * 1e6).astype(np.int64)
        before = steps.cumsum() - steps
        return np.asarray((before - before[self.firsts[self.ring_of_point]]) / 1e6)

    @cached_property
    def corner_counts(self) -> Rows:
        return np.bincount(self.owner, self.sizes, self.count).astype(np.intp)

    @property
    def areas(self) -> Floats:
        (x, y), (dx, dy) = (self.points - self.points[self.firsts[self.ring_of_point]]).T, self.steps.T
        return np.asarray(np.bincount(self.owner_of_point, x * dy - y * dx, self.count) / 2)

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """Shape (outlines, 2), both: the lowest and the highest corner. They are zero for an empty outline."""
        low, high = np.zeros((2, self.count, 2))
        if len(some := np.flatnonzero(counts := self.corner_counts)):
            firsts = (counts.cumsum() - counts)[some]
            low[some], high[some] = np.minimum.reduceat(self.points, firsts), np.maximum.reduceat(self.points, firsts)
        return low, high

    @property
    def turns(self) -> Floats:
        """At each point, the cross product of the edges that meet there. It is positive where the ring turns left."""
        (x0, y0), (x1, y1) = self.steps[self.preceding].T, self.steps.T
        return np.asarray(x0 * y1 - y0 * x1)

    @property
    def is_convex(self) -> NDArray[np.bool_]:
        """Whether each is one ring that turns left at every point."""
        others = np.bincount(self.owner_of_point, self.turns <= _ROUNDING * self.lengths, self.count)
        return np.asarray((others == 0) & (np.bincount(self.owner, minlength=self.count) == 1))

    def cleaned(self) -> "Rings":
        """Without the repeated points that cutting leaves, and those in the middle of a straight edge."""
        rings = self.keep(self.lengths > _ROUNDING)
        return rings.keep(np.abs(rings.turns) > _ROUNDING * (rings.lengths + rings.lengths[rings.preceding]))

    def take(self, outlines: Rows) -> "Rings":
        """Some outlines, in any order. They may repeat."""
        first, end = (np.searchsorted(self.owner, outlines, side) for side in ("left", "right"))
        owner, rings = expand(end - first, first)
        sizes = self.sizes[rings]
        return Rings(
            self.points[expand(sizes, self.firsts[rings])[1]], sizes, self.is_hole[rings], owner, len(outlines)
        )

    def replacing(self, outlines: Rows, others: "Rings") -> "Rings":
        order = np.arange(self.count)
        order[outlines] = self.count + np.arange(others.count)
        return Rings.join([self, others]).take(order)

    def reversed(self, where: NDArray[np.bool_]) -> "Rings":
        """With the rings of some outlines running the other way, as they must once they are mirrored."""
        own = np.arange(len(self.points))
        opposite = (2 * self.firsts + self.sizes - 1)[self.ring_of_point] - own
        return replace(self, points=self.points[np.where(where[self.owner_of_point], opposite, own)])

    def beginning_at(self, points: Rows) -> "Rings":
        """The same rings, each from one of its points."""
        first, size, start = (column[self.ring_of_point] for column in (self.firsts, self.sizes, points))
        return replace(
            self, points=self.points[first + np.mod(np.arange(len(first)) + start - 2 * first, size, dtype=np.intp)]
        )

    def keep(self, is_kept: NDArray[np.bool_]) -> "Rings":
        """With only some of its points. A ring that is left with fewer than three goes."""
        sizes = np.bincount(self.ring_of_point[is_kept], minlength=len(self.sizes))
        stays = sizes >= 3
        points = self.points[is_kept & stays[self.ring_of_point]]
        return Rings(points, sizes[stays], self.is_hole[stays], self.owner[stays], self.count)

    def mapped(self, scale: Floats, shift: Floats) -> "Rings":
        """Each outline scaled and then shifted, by its own row of shape (outlines, 2)."""
        return replace(self, points=self.points * scale[self.owner_of_point] + shift[self.owner_of_point])
