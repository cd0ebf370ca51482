"""A roof before it has heights: faces in plan, each as the loose sides that run anticlockwise round it.

A node has a `run` in place of a height: how far it lies up the slope, measured on the level. Every kind of roof is such
a sheet and a profile, which turns runs into heights. Faces share their nodes, so no step can open a crack.
"""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.skeleton.arrays import dot, run_starts

#: What a side bounds: a slope over the outline, a slope outside it, a wall, a wall along its foot, or the nothing
#: beside an overhang that is cut flush.
INNER, OUTER, UPRIGHT, FOOT, FLUSH = range(5)
#: Nodes that are nearer than this are one.
WELD = 4e-6


class Sides(NamedTuple):
    tail: Rows
    head: Rows
    plane: Rows
    role: Rows
    #: Which stretch of the profile its face lies in.
    tier: Rows

    @classmethod
    def of(cls, tail: Rows, head: Rows, plane: Rows, role: Rows | int) -> "Sides":
        return cls(tail, head, plane, np.zeros_like(tail) + role, np.zeros_like(tail))

    @classmethod
    def join(cls, *some: "Sides") -> "Sides":
        return cls(*(np.concatenate(columns) for columns in zip(*some, strict=True)))

    def take(self, rows: Rows | Mask) -> "Sides":
        return Sides(*(column[rows] for column in self))

    def between(self, tail: Rows, head: Rows) -> "Sides":
        return self._replace(tail=tail, head=head)

    @property
    def keys(self) -> Rows:
        return self.tail << 32 | self.head

    @property
    def twin_keys(self) -> Rows:
        return self.head << 32 | self.tail


class Sheet(NamedTuple):
    #: Shape (3, nodes): x, y and run. The outlines' points come first.
    nodes: Floats
    sides: Sides
    #: For each plane: its outline, and the run's gradient, of shape (2, planes), which for a wall points inward.
    #: The first planes are those of the outlines' edges.
    owner: Rows
    gradient: Floats
    #: For each outline: its sides are of no use.
    failed: Mask

    def without_failed(self) -> "Sheet":
        return self._replace(sides=self.sides.take(~self.failed[self.owner[self.sides.plane]]))

    @property
    def owner_of_node(self) -> Rows:
        owner = np.zeros(self.nodes.shape[1], np.intp)
        owner[self.sides.tail] = self.owner[self.sides.plane]
        return owner


def welded(nodes: Floats, sides: Sides) -> Sides:
    """Without the sides that have next to no length. The first of their nodes stands for the others."""
    step = nodes.take(sides.head, axis=1) - nodes.take(sides.tail, axis=1)
    is_short = dot(step, step) + step[2] * step[2] < WELD**2
    label = components(nodes.shape[1], sides.tail[is_short], sides.head[is_short])
    tail, head = label[sides.tail], label[sides.head]
    return sides.between(tail, head).take(tail != head)


def uncancelled(tail: Rows, head: Rows, face: Rows) -> Rows:
    """The sides that are left when those that run both ways within one face have cancelled, in order of face."""
    key = np.minimum(tail, head) << 32 | np.maximum(tail, head)
    order = np.lexsort((key, face))
    group = (run_starts(key[order]) | run_starts(face[order])).cumsum() - 1
    sign = np.sign(head - tail)[order]
    net = np.bincount(group, sign).astype(np.intp)
    prevailing = (sign * net[group] > 0).nonzero()[0]
    first = prevailing[run_starts(group[prevailing])]
    return np.asarray(order[first.repeat(np.abs(net[group[first]]))])
