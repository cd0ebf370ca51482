"""The meshes that leaves are made of, each in the unit cube."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
QUAD_TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]])


@dataclass(frozen=True, eq=False)
class Primitive:
    """Triangles that wind anticlockwise seen from outside."""

    name: str
    #: Shape (vertices, 3), both.
    positions: Floats
    normals: Floats
    #: Shape (triangles, 3).
    triangles: NDArray[np.intp]
    #: Shape (vertices, 2, 6): u and v in metres, as weights on a leaf's corner and size.
    uvs: Floats

    @cached_property
    def is_quads(self) -> bool:
        """Whether every four vertices are a quad, so that its indices follow the one pattern."""
        quads, rest = divmod(len(self.positions), 4)
        return not rest and np.array_equal(self.triangles, quad_triangles(quads))


def quad_triangles(quads: int) -> NDArray[np.intp]:
    return np.add.outer(np.arange(0, 4 * quads, 4), QUAD_TRIANGLES.ravel()).reshape(-1, 3)


def _faces(name: str, *directions: tuple[Floats, Floats]) -> Primitive:
    """Faces of the unit cube, each given by the directions that are right and up on it."""
    positions, normals, uvs = [], [], []
    for right, up in directions:
        normal = np.cross(right, up) + 0.0
        for across, high in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            position = 0.5 + (normal + across * right + high * up) / 2
            positions.append(position)
            normals.append(normal)
            # Measured from the start shape, so that a texture runs on across the parts of a wall. glTF's v points down.
            uvs.append([np.concatenate([way, way * position]) + 0.0 for way in (right, -up)])
    return Primitive(name, np.array(positions), np.array(normals), quad_triangles(len(directions)), np.array(uvs))


_X, _Y, _Z = np.eye(3)
QUAD = _faces("quad", (_X, _Y))
BOX = _faces("box", (_X, _Y), (-_Z, _Y), (-_X, _Y), (_Z, _Y), (_X, -_Z), (_X, _Z))
