"""Cuts a mesh into *charts*, each of which lies flat with no triangle on another.

Faces in one plane that touch are one chart, so a wall has no seams however it was split. A curved surface is seen from
the six sides of a box.
"""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Mask, Rows, best_of_each
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import BoxGrid, cross, lengths

#: In metres: corners and planes that are this near are the same, and triangles that overlap by less only touch.
_NEAR, _TOUCH = 1e-3, 2e-5
_PAIRS_AT_ONCE = 100_000


class Charts(NamedTuple):
    #: Each triangle's, from 0.
    chart: Rows
    #: Shape (triangles, 3, 2): its corners in metres from its chart's lowest corner.
    flat: Floats
    #: Shape (charts, 2). None is higher than it is wide.
    sizes: Floats


def charts_of(corners: Floats, vertices: Rows, is_curved: Mask) -> Charts:
    """`corners` has shape (triangles, 3, 3), and `vertices` their numbers."""
    across = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    area = lengths(across)
    normal = np.where(area[:, None] > 0, across / area.clip(1e-300)[:, None], (0, 1, 0))
    side = np.abs(normal).argmax(axis=1)
    facing = np.where(is_curved[:, None], np.eye(3)[side] * np.sign(normal), normal)
    # Triangles that face one way are joined by a place that both have, or if they are curved by a vertex.
    way = _numbered(np.column_stack([facing * 200, is_curved]))
    joints = np.where(is_curved[:, None], vertices, _numbered(corners.reshape(-1, 3) / _NEAR).reshape(-1, 3))
    chart = _joined(way, joints)
    # Whatever lies on another triangle of its chart gets a chart to itself.
    is_over = _overlapping(_flattened(corners, chart, facing, area), chart, area)
    if is_over.any():
        chart = _joined(np.where(is_over, len(way) + np.arange(len(way)), way), joints)
    flat = _flattened(corners, chart, np.where(is_over[:, None], normal, facing), area)
    low, high = _bounds(flat, chart)
    flat, sizes = flat - low[chart, None], high - low
    is_tall = (sizes[:, 1] > sizes[:, 0])[chart]
    flat[is_tall] = np.stack([flat[is_tall, :, 1], sizes[chart[is_tall], :1] - flat[is_tall, :, 0]], axis=-1)
    return Charts(chart, flat, -np.sort(-sizes, axis=1))


def _numbered(table: Floats) -> Rows:
    """The same number for rows that round to the same whole numbers."""
    whole = np.rint(table).astype(np.int64)
    order = np.lexsort(whole.T)
    numbers = np.empty(len(order), np.intp)
    numbers[order] = np.append(0, np.diff(whole[order], axis=0).any(axis=1).cumsum())
    return numbers


def _joined(way: Rows, joints: Rows) -> Rows:
    _, first, joint = np.unique(way.repeat(3) << 32 | joints.ravel(), return_index=True, return_inverse=True)
    triangle = np.arange(len(way)).repeat(3)
    return np.unique(components(len(way), triangle, triangle[first[joint]]), return_inverse=True)[1]


def _flattened(corners: Floats, chart: Rows, facing: Floats, area: Floats) -> Floats:
    """Along the shortest side of each chart's largest triangle, which is square to a rectangle's."""
    largest = best_of_each(chart, area)
    sides, normal = np.roll(corners[largest], -1, axis=1) - corners[largest], facing[largest]
    along = sides[np.arange(len(largest)), lengths(sides).argmin(axis=1)]
    along -= normal * (along * normal).sum(axis=1, keepdims=True)
    along /= lengths(along).clip(1e-300)[:, None]
    axes = np.stack([along, np.cross(along, normal)], axis=-1)
    return np.asarray((corners - corners[largest, :1][chart]) @ axes[chart])


def _bounds(flat: Floats, chart: Rows) -> tuple[Floats, Floats]:
    order = np.argsort(chart, kind="stable")
    firsts = np.flatnonzero(np.diff(chart[order], prepend=-1))
    return np.minimum.reduceat(flat.min(axis=1)[order], firsts), np.maximum.reduceat(flat.max(axis=1)[order], firsts)


def _overlapping(flat: Floats, chart: Rows, area: Floats) -> Mask:
    """The smaller of each two triangles of a chart that overlap."""
    counts, (low, high), is_over = np.bincount(chart), _bounds(flat, chart), np.zeros(len(chart), bool)
    rows = np.flatnonzero((counts[chart] > 1) & (area > 0))
    # Each chart is measured in squares that hold a few of its triangles.
    scale = (np.sqrt(counts / 4) / (high - low).clip(1e-9).T).T[chart[rows]]
    first_corner, last_corner = ((end(flat[rows], axis=1) - low[chart[rows]]) * scale for end in (np.min, np.max))
    grid = BoxGrid(first_corner, last_corner, 1.0, chart[rows])
    one, other = (rows[found] for found in grid.meeting(first_corner, last_corner, chart[rows]))
    is_smaller = (area[one] < area[other]) | ((area[one] == area[other]) & (one > other))
    one, other = one[is_smaller], other[is_smaller]
    for first in range(0, len(one), _PAIRS_AT_ONCE):
        own, its = (flat[some[first : first + _PAIRS_AT_ONCE]] for some in (one, other))
        is_over[one[first : first + _PAIRS_AT_ONCE][~(_lies_beyond(own, its) | _lies_beyond(its, own))]] = True
    return is_over


def _lies_beyond(triangles: Floats, others: Floats) -> Mask:
    """Whether a side of each triangle has all of the other outside it."""
    sides = np.roll(triangles, -1, axis=1) - triangles
    inward = np.sign(cross(sides[:, 0], sides[:, 1]))[:, None, None] / lengths(sides).clip(1e-300)[..., None]
    depths = inward * cross(sides[:, :, None], others[:, None] - triangles[:, :, None])
    return np.asarray((depths.max(axis=2) <= _TOUCH).any(axis=1))
