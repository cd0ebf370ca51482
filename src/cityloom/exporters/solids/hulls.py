"""Convex hulls of a few points."""

import numpy as np

from cityloom.exporters.solids.skin import cross
from cityloom.geometry.primitives import Floats, Triangles

#: The most points of a solid. PhysX collides no larger hull on a GPU.
MOST_POINTS = 64
_HEIGHTS = np.linspace(-1, 1, MOST_POINTS - 4)[1:-1]
_TURNS = np.arange(len(_HEIGHTS)) * np.pi * (3 - np.sqrt(5))
_AROUND = np.sqrt(1 - _HEIGHTS**2)
#: The six axes, and a spiral that spreads evenly over the sphere.
DIRECTIONS = np.vstack(
    [np.eye(3), -np.eye(3), np.column_stack([_AROUND * np.cos(_TURNS), _HEIGHTS, _AROUND * np.sin(_TURNS)])]
)


def outermost(points: Floats) -> Floats:
    """At most `MOST_POINTS` of them, which have nearly the same hull."""
    if len(points) <= MOST_POINTS:
        return points
    rounded = points / np.maximum(np.ptp(points, axis=0), 1e-9)
    return np.asarray(points[np.unique((rounded @ DIRECTIONS.T).argmax(axis=0))])


def hull_triangles(piece: Floats) -> Triangles:
    """The faces of a piece, anticlockwise from outside. It adds one point at a time to a tetrahedron."""
    points = piece - piece[0]
    second = np.argmax((points**2).sum(axis=1))
    normals = cross(points[second], points)
    third = np.argmax((normals**2).sum(axis=1))
    heights = points @ normals[third]
    fourth = np.argmax(np.abs(heights))
    a, b, c = (0, second, third) if heights[fourth] < 0 else (0, third, second)
    faces = np.array([[a, b, c], [b, a, fourth], [c, b, fourth], [a, c, fourth]], np.intp)
    while True:
        corners = points[faces]
        normals = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        above = points @ normals.T - (normals * corners[:, 0]).sum(axis=1)
        above[faces.ravel()] = 0
        farthest = above.max(axis=1).argmax()
        if above[farthest].max() < 1e-5:
            return faces
        is_seen = above[farthest] > 1e-9
        sides = set(map(tuple, faces[is_seen][:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()))
        horizon = [(start, end, farthest) for start, end in sorted(sides) if (end, start) not in sides]
        faces = np.vstack([faces[~is_seen], horizon])
