"""Chains a solid's loose sides into flat outlines, and checks them.

The sides close up by construction. So if every face is flat, anticlockwise and free of crossings, the slopes cover
their ground exactly once.
"""

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs.plans import RoofFaces
from cityloom.geometry.roofs.solids import Solid
from cityloom.geometry.skeleton.arrays import Pay, do_cross, least_rows, marked, pairs, run_starts

#: How far a corner may lie off its face's plane, or across another side.
_SLACK = 2e-5
#: Nanoseconds for two sides that are tried against each other.
_PAIR = 40


def faces_of(solid: Solid, count: int, pay: Pay) -> RoofFaces:
    """Here `is_simpler` marks the outlines that fail the check."""
    order, loop = _chained(solid)
    is_needed = _is_needed(solid.nodes, solid.tail[order], loop)
    order, loop = order[is_needed], run_starts(loop[is_needed]).cumsum() - 1
    firsts, face_of_point = run_starts(loop).nonzero()[0], solid.face[order]
    face, (x, y, z) = face_of_point[firsts], solid.nodes.take(solid.tail[order], axis=1)
    axes = solid.axes.transpose(2, 1, 0).take(face_of_point, axis=2)
    local = axes[0] * x + axes[1] * y + axes[2] * z
    every = np.arange(len(firsts))
    loops = Rings(local[:2].T, np.bincount(loop), np.zeros(len(firsts), bool), every, len(firsts))
    low, areas = np.minimum.reduceat(local, firsts, axis=1), loops.areas
    sides = np.bincount(face_of_point)
    pay(int((sides * sides).sum()) * _PAIR)
    # A sliver with no width may come out either way round.
    is_hole = areas < -_SLACK * np.bincount(loop, loops.lengths) / 4
    shell = _shells(loops, face, areas, is_hole)
    is_faulty = (np.maximum.reduceat(local[2], firsts) - low[2] > _SLACK) | (shell < 0) | _crosses(loops, face_of_point)

    shells = (~is_hole & (loops.sizes >= 3)).nonzero()[0]
    rings = np.flatnonzero((shell >= 0) & marked(shells, len(firsts))[shell])
    rings = rings[np.lexsort((is_hole[rings], shell[rings]))]
    taken = loops.take(rings)
    points = taken.points - low[:2].T[shell[rings]].repeat(taken.sizes, axis=0)
    outlines = Rings(points, taken.sizes, is_hole[rings], shells.searchsorted(shell[rings]), len(shells))
    axes, low = solid.axes[face[shells]], low[:, shells, None]
    origin = axes[:, 0] * low[0] + axes[:, 1] * low[1] + axes[:, 2] * low[2]
    failed = marked(solid.owner[face[is_faulty]], count)
    return RoofFaces(solid.owner[face[shells]], solid.part[face[shells]], origin, axes, outlines, failed)


def _chained(solid: Solid) -> tuple[Rows, Rows]:
    """The sides in order round their loops, and a number for the loop of each, which ascends."""
    leaving, arriving = ((solid.face << 32 | node).argsort(kind="stable") for node in (solid.tail, solid.head))
    before = np.empty_like(leaving)
    before[leaving] = arriving
    # Look back twice as far each time, for the first side of the loop and how far back it is.
    first, distance, span = np.arange(len(before)), np.zeros_like(before), 1
    while (is_earlier := first[before] < first).any():
        first, distance = (
            np.where(is_earlier, first[before], first),
            np.where(is_earlier, distance[before] + span, distance),
        )
        before, span = before[before], 2 * span
    order = (first << 32 | distance).argsort(kind="stable")
    return order, first[order]


def _is_needed(nodes: Floats, node: Rows, loop: Rows) -> Mask:
    """A node that lies on a straight side in every face that has it is not."""
    starts = run_starts(loop).nonzero()[0]
    following = np.arange(1, len(node) + 1)
    following[np.append(starts[1:], len(node)) - 1] = starts
    step = nodes.take(node[following], axis=1) - nodes.take(node, axis=1)
    step /= np.maximum(np.sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]), 1e-300)
    bends = (np.abs(step - step.take(following, axis=1)) > 1e-10).any(axis=0)
    return marked(node[following[bends]], nodes.shape[1])[node]


def _shells(loops: Rings, face: Rows, areas: Floats, is_hole: Mask) -> Rows:
    """For a hole, the smallest loop of its face that goes round it, or -1. For any other loop, itself."""
    shell, holes = np.where(is_hole, -1, np.arange(len(face))), is_hole.nonzero()[0]
    spots = loops.points[loops.firsts[holes]] + loops.steps[loops.firsts[holes]] / 2
    edges = (~is_hole[loops.ring_of_point]).nonzero()[0]
    for one, other in pairs(face[holes], face[loops.ring_of_point[edges]]):
        edge = edges[other]
        (x, y), (next_x, next_y) = ((loops.points[at] - spots[one]).T for at in (edge, loops.following[edge]))
        passes = ((y > 0) != (next_y > 0)) & ((x * next_y > y * next_x) == (next_y > y))
        keys, counts = np.unique(one[passes] << 32 | loops.ring_of_point[edge[passes]], return_counts=True)
        hole, around = keys[counts % 2 == 1] >> 32, keys[counts % 2 == 1] & 0xFFFFFFFF
        smallest = least_rows(hole, areas[around])
        shell[holes[hole[smallest]]] = around[smallest]
    return shell


def _crosses(loops: Rings, face: Rows) -> Mask:
    """For each loop, whether it crosses itself or another of its face. `face` has an entry for each point."""
    begin = np.ascontiguousarray(loops.points.T)
    end, crosses = begin.take(loops.following, axis=1), np.zeros(loops.count, bool)
    for one, other in pairs(face, face):
        apart = (other > one + 1).nonzero()[0]
        one, other = one[apart], other[apart]
        ends = (points.take(rows, axis=1) for rows in (one, other) for points in (begin, end))
        a, b, c, d = ends
        crosses[loops.ring_of_point[one[do_cross(a, b, c, d, _SLACK)]]] = True
    return crosses
