"""Rectangles in many rooms at once, any number in each, and the ways that they make for the agent."""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors import rects
from cityloom.interiors.columns import Array, ColumnTable
from cityloom.interiors.lines import owned_by


@dataclass
class Strips(ColumnTable):
    #: Which room each is in, or whatever else keeps apart those that cannot meet.
    owner: Array
    #: Shape (n, 4).
    rect: Array


def pairs(owners: Array, others: Array) -> tuple[Array, Array]:
    """The rows of each two that have one owner, in the order of the first."""
    order = np.argsort(others, kind="stable")
    one, place = owned_by(others[order], owners)
    return one, order[place]


def meeting(ones: Strips, others: Strips, least: int = 1) -> tuple[Array, Array]:
    """Those of the pairs that share a square of side `least`."""
    one, other = pairs(ones.owner, others.owner)
    for axis in (0, 1):
        low = np.maximum(ones.rect[one, axis], others.rect[other, axis])
        is_shared = np.minimum(ones.rect[one, axis + 2], others.rect[other, axis + 2]) - low >= least
        one, other = one[is_shared], other[is_shared]
    return one, other


def is_clear(strips: Strips, obstacles: Strips) -> Array:
    return np.asarray(np.bincount(meeting(strips, obstacles)[0], minlength=len(strips)) == 0)


def free_stretches(strips: Strips, obstacles: Strips, axis: int, least: int) -> tuple[Strips, Array]:
    """The pieces, at least `least` long, that obstacles leave of strips along an axis; and the row of each's strip."""
    blocked, obstacle = meeting(strips, obstacles)
    rows = np.concatenate([np.arange(len(strips)), blocked])
    # With starts and ends each sorted, the free stretches run from one end to the next start.
    begins = np.concatenate([strips.rect[:, axis], obstacles.rect[obstacle, axis + 2]])
    ends = np.concatenate([strips.rect[:, axis + 2], obstacles.rect[obstacle, axis]])
    begins, ends, rows = begins[np.lexsort((begins, rows))], ends[np.lexsort((ends, rows))], np.sort(rows)
    pieces = strips.take(rows)
    pieces.rect[:, axis], pieces.rect[:, axis + 2] = begins, ends
    return pieces.take(ends - begins >= least), rows[ends - begins >= least]


def joined_to(is_start: Array, links: tuple[Array, Array]) -> Array:
    """Which strips can be reached from some, over links that each join two rows."""
    reached, (one, other) = is_start.copy(), links
    while (crossing := reached[one] != reached[other]).any():
        reached[one[crossing]] = reached[other[crossing]] = True
    return reached


def runs(strips: Strips) -> Strips:
    """With those that follow one another along x, edge to edge, made one."""
    (x0, z0, x1, z1), owner = strips.rect.T, strips.owner
    is_first = np.ones(len(strips), bool)
    is_first[1:] = (owner[1:] != owner[:-1]) | (z0[1:] != z0[:-1]) | (x0[1:] != x1[:-1])
    is_last = np.roll(is_first, -1)
    return Strips(owner[is_first], rects.make(x0[is_first], z0[is_first], x1[is_last], z1[is_last]))
