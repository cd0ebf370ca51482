"""The meshes that leaves are made of, each in the unit cube."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cityloom.geometry.angles import sin_cos

Floats = NDArray[np.float64]
Triangles = NDArray[np.intp]
#: A UV is a weighted sum of these lengths of its leaf: its corner's and its size's x, y and z, then two slants.
CORNER, SIZE, WEDGE_SLANT, CONE_SLANT, UV_TERMS = 0, 3, 6, 7, 8


@dataclass(frozen=True, eq=False)
class Primitive:
    """Triangles that wind anticlockwise seen from outside."""

    name: str
    #: Shape (vertices, 3), both.
    positions: Floats
    normals: Floats
    #: Shape (triangles, 3).
    triangles: Triangles
    #: Shape (vertices, 2, UV_TERMS): the weights that give u and v in metres.
    uvs: Floats

    @cached_property
    def is_quads(self) -> bool:
        """Whether every four vertices are a quad, so that its indices follow the one pattern."""
        quads, rest = divmod(len(self.positions), 4)
        return not rest and np.array_equal(self.triangles, quad_triangles(quads))

    @cached_property
    def is_square(self) -> bool:
        """Whether it faces only along the axes, so that stretching it leaves its normals as they are."""
        return bool((np.count_nonzero(self.normals, axis=1) == 1).all() and not self.uvs[..., WEDGE_SLANT:].any())


@dataclass(frozen=True, eq=False)
class GroundMesh(Primitive):
    """A piece of ground. It meets its neighbours edge to edge, so it brings its own lower levels."""

    #: One for each level, in the same box. None stands for one of which nothing is left.
    simpler: tuple["GroundMesh | None", ...] = ()
    #: How far, in metres, it strays from full detail.
    error: float = 0.0


def quad_triangles(quads: int) -> Triangles:
    return np.asarray(np.arange(0, 4 * quads, 4)[:, None] + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3)


def _joined(name: str, parts: Sequence[Primitive]) -> Primitive:
    firsts = np.cumsum([0, *(len(part.positions) for part in parts[:-1])])
    triangles = np.concatenate([part.triangles + first for part, first in zip(parts, firsts, strict=True)])
    arrays = {
        key: np.concatenate([getattr(part, key) for part in parts]) + 0.0 for key in ("positions", "normals", "uvs")
    }
    return Primitive(name, triangles=triangles, **arrays)


_X, _Y, _Z = np.eye(3)
#: The cube's faces, by the directions that are right and up on them.
_FRONT, _RIGHT, _BACK, _LEFT, _TOP, _BOTTOM = (_X, _Y), (-_Z, _Y), (-_X, _Y), (_Z, _Y), (_X, -_Z), (_X, _Z)
_SQUARE, _RISING, _FALLING = ((0, 0), (1, 0), (1, 1), (0, 1)), ((0, 0), (1, 0), (1, 1)), ((0, 0), (1, 0), (0, 1))


def _flat(
    face: tuple[Floats, Floats], outline: ArrayLike, triangles: Triangles | None = None, name: str = ""
) -> Primitive:
    """Points on a face of the cube: one convex polygon, unless triangles are given."""
    (right, up), points = face, np.asarray(outline, np.float64)
    normal = np.cross(right, up)
    positions = 0.5 + normal / 2 + (points[:, :1] - 0.5) * right + (points[:, 1:] - 0.5) * up
    uvs = np.zeros((len(points), 2, UV_TERMS))
    # Measured from the start shape, so that a texture runs on across the parts of a wall. glTF's v points down.
    for row, way in enumerate((right, -up)):
        uvs[:, row, CORNER:SIZE], uvs[:, row, SIZE:WEDGE_SLANT] = way, way * positions
    if triangles is None:
        triangles = np.array([(0, corner, corner + 1) for corner in range(1, len(points) - 1)])
    return Primitive(name, positions, np.tile(normal, (len(points), 1)), triangles, uvs)


def _ramp() -> Primitive:
    across, up = np.array(_SQUARE, np.float64).T
    uvs = np.zeros((4, 2, UV_TERMS))
    uvs[:, 0, CORNER], uvs[:, 0, SIZE], uvs[:, 1, WEDGE_SLANT] = 1, across, -up
    return Primitive("", np.stack([across, up, 1 - up], 1), np.tile(_Y + _Z, (4, 1)), quad_triangles(1), uvs)


QUAD = _flat(_FRONT, _SQUARE, name="quad")
#: Each leaf of these has corners of its own, on the cube's front.
TRIANGLE, QUADRANGLE = _flat(_FRONT, _RISING, name="triangle"), _flat(_FRONT, _SQUARE, name="quadrangle")
BOX = _joined("box", [_flat(face, _SQUARE) for face in (_FRONT, _RIGHT, _BACK, _LEFT, _TOP, _BOTTOM)])
WEDGE = _joined(
    "wedge", [_ramp(), _flat(_BACK, _SQUARE), _flat(_BOTTOM, _SQUARE), _flat(_RIGHT, _RISING), _flat(_LEFT, _FALLING)]
)


def flat_polygon(points: Floats, triangles: Triangles) -> Primitive:
    """Triangles over points of shape (n, 2) on the cube's front."""
    return _flat(_FRONT, points, triangles, "polygon")


@cache
def round_primitive(kind: str, segments: int) -> Primitive:
    """A disc, a cylinder, a cone or a sphere."""
    name = f"{kind} {segments}"
    sine, cosine = sin_cos(np.arange(segments) * 360 / segments)
    circle = 0.5 + np.stack([cosine, sine], 1) / 2
    if kind == "disc":
        return _flat(_FRONT, circle, name=name)
    if kind == "sphere":
        rings = max(2, segments // 2)
        height, radius = sin_cos(np.arange(rings + 1) * 180 / rings - 90)
        return _joined(name, [_lathe(segments, radius, 0.5 + height / 2, radius, height, SIZE + 1, np.pi / 2)])
    ends = np.array([0.0, 1.0])
    if kind == "cone":
        return _joined(
            name, [_lathe(segments, 1 - ends, ends, np.ones(2), np.full(2, 0.5), CONE_SLANT, 1), _flat(_BOTTOM, circle)]
        )
    side = _lathe(segments, np.ones(2), ends, np.ones(2), np.zeros(2), SIZE + 1, 1)
    return _joined(name, [side, _flat(_TOP, circle), _flat(_BOTTOM, circle)])


def _lathe(
    segments: int, radius: Floats, height: Floats, outward: Floats, upward: Floats, v_term: int, v_scale: float
) -> Primitive:
    """A profile, with the outward and upward parts of its normals, swept round y. The seam's vertices are doubled."""
    rings, turn = np.divmod(np.arange(len(radius) * (segments + 1)), segments + 1)
    sine, cosine = sin_cos(turn * 360 / segments)
    positions = np.stack([0.5 + radius[rings] * cosine / 2, height[rings], 0.5 - radius[rings] * sine / 2], 1)
    normals = np.stack([outward[rings] * cosine, upward[rings], -outward[rings] * sine], 1)
    uvs = np.zeros((len(rings), 2, UV_TERMS))
    uvs[:, 0, SIZE] = uvs[:, 0, SIZE + 2] = turn / segments * np.pi / 2
    uvs[:, 1, v_term] = -v_scale * rings / (len(radius) - 1)
    low = np.flatnonzero((turn < segments) & (rings < len(radius) - 1))
    high = low + segments + 1
    # Where a ring is a point, half of the triangles beside it would have no area.
    lower, upper = np.stack([low, low + 1, high + 1], 1), np.stack([low, high + 1, high], 1)
    triangles = np.concatenate([lower[radius[rings[low]] > 0], upper[radius[rings[high]] > 0]])
    used, triangles = np.unique(triangles, return_inverse=True)
    return Primitive("", positions[used], normals[used], triangles.reshape(-1, 3), uvs[used])
