"""The faces on the edges of outlines."""

from typing import NamedTuple

import numpy as np

from cityloom.engine import bases, prices, rotation, shapes
from cityloom.engine.bases import Axes, Bases
from cityloom.engine.outlines.table import Fronts, Outlines, each
from cityloom.engine.shapes import UPRIGHT_TURNS, Shapes
from cityloom.engine.values import Lanes, Vectors, take
from cityloom.engine.walls import BACK, COURTYARD, SIDE, STREET, Walls, as_walls
from cityloom.geometry.corners import bends, inner_angles
from cityloom.geometry.indices import best_of_each
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

#: The direction of a lot's front, once the lot is turned into a front itself.
_TO_THE_FRONT = np.array([0.0, -1.0])


class EdgeFaces(NamedTuple):
    """A face on each edge of some outlines, with x along the edge, y along the outline's axis and z outward."""

    faces: Shapes
    rings: Rings
    #: The lane of each.
    owner: Lanes


def edge_faces(table: Outlines, orientations: Bases, walls: Walls, fronts: Fronts) -> EdgeFaces:
    """Each ring begins at the edge that best faces the front."""
    rings = table.in_metres(fronts)
    table.meter.charge(prices.EDGE_FACE, len(rings.points))
    rings = rings.beginning_at(best_of_each(rings.ring_of_point, _suiting(rings, _TO_THE_FRONT)))
    (x, y), (dx, dy) = rings.points.T, (rings.steps / rings.lengths[:, None]).T
    s, axes = take(fronts.shapes, rings.owner_of_point), np.zeros((len(x), 3, 3))
    axes[:, 0, 0], axes[:, 0, 1], axes[:, 1, 2], axes[:, 2, 0], axes[:, 2, 1] = dx, dy, 1, dy, -dx
    corner = Vectors(x * dx + y * dy, s.corner.z, x * dy - y * dx)
    size, basis = Vectors(rings.lengths, s.size.z, 0.0), orientations.within(s.basis, axes)

    is_plan = each(fronts.turn, rings.count)[rings.owner_of_point] == UPRIGHT_TURNS[1]
    facing = np.where(rings.is_hole[rings.ring_of_point], COURTYARD, facing_of(axes[:, 2, :2]))
    facing = each(walls.facing_within(s, np.where(is_plan, facing, SIDE)), len(x))
    angles = inner_angles(rings)
    corners, curves = (np.column_stack([one, one[rings.following]]) for one in (angles, bends(rings, angles)))
    way_round = rings.distances - corner.x
    faces = s._replace(corner=corner, size=size, basis=basis, outline=0, lie=0)
    return EdgeFaces(
        as_walls(
            faces, walls.add(facing, corners, np.column_stack([curves, 0 * curves, way_round * curves.any(axis=1)]))
        ),
        rings,
        fronts.lanes[rings.owner_of_point],
    )


def facing_of(normals: Floats) -> Lanes:
    """What walls face, from their normals in a plan. The street lies at its front."""
    x, y = np.round(normals, 9).T
    return np.where(np.abs(y) < np.abs(x), SIDE, np.where(y <= 0, STREET, BACK))


def best_facing(edges: EdgeFaces, fronts: Fronts, wanted: Axes) -> Shapes:
    """For each outline, the face that best stands in for one of its box's. `wanted` are that one's axes."""
    (faces, rings, _), turn = edges, each(fronts.turn, edges.rings.count)
    in_front = bases.compose(wanted, bases.TURNS[turn].swapaxes(1, 2))
    best = best_of_each(rings.owner_of_point, _suiting(rings, in_front[rings.owner_of_point, 2, :2]))
    # A face's own y runs along the outline's axis, which may be the wanted one's right, its left or its down.
    right, up = in_front[:, 0, 2], in_front[:, 1, 2]
    spin = np.zeros((len(best), 3, 3))
    spin[:, 0, 0], spin[:, 0, 1], spin[:, 1, 0], spin[:, 1, 1], spin[:, 2, 2] = up, right, -right, up, 1
    return shapes.reorient(take(faces, best), bases.find_turn(spin)).pruned()


def _suiting(rings: Rings, way: Floats) -> Floats:
    """For each edge, a score that grows with its length, and quickly with how squarely it faces a way."""
    squareness = (rings.steps[:, ::-1] * (1, -1) * way).sum(axis=1) / rings.lengths
    return np.asarray(np.round(rings.lengths * squareness * squareness * squareness, 6))


def from_plane(orientations: Bases, s: Shapes, origin: Floats, axes: Floats) -> Shapes:
    """Flat shapes of no size yet, each at an origin and with axes that are given along those of its lane of `s`."""
    corner = rotation.along(axes, Vectors(*origin.T))
    return s._replace(
        corner=corner, size=Vectors(0.0, 0.0, 0.0), basis=orientations.within(s.basis, axes), outline=0, lie=0
    )
