"""Cuts a primitive that is over the vertex limit into pieces, by whole triangles, each compact in space."""

from dataclasses import replace

import numpy as np

from cityloom.engine.primitives import Primitive
from cityloom.mesh.morton import morton_codes


def split_primitive(primitive: Primitive, limit: int) -> list[Primitive]:
    """Pieces that hold every triangle once. A vertex on a cut is repeated on both sides of it."""
    if len(primitive.positions) <= limit:
        return [primitive]
    centres = primitive.positions[primitive.triangles].mean(axis=1)
    remaining = primitive.triangles[np.argsort(morton_codes(centres.T), kind="stable")]
    pieces = []
    while len(remaining):
        # A closed surface has about two triangles to a vertex, so a window of three is seldom too small.
        window = remaining[: 3 * limit]
        first_uses = np.sort(np.unique(window, return_index=True)[1])
        count = len(window) if len(first_uses) <= limit else first_uses[limit] // 3
        used, triangles = np.unique(window[:count], return_inverse=True)
        vertices = {name: getattr(primitive, name)[used] for name in ("positions", "normals", "uvs")}
        pieces.append(replace(primitive, triangles=triangles.reshape(-1, 3), **vertices))
        remaining = remaining[count:]
    return pieces
