"""A user's model, as plain arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.material import Material


@dataclass(frozen=True, eq=False)
class Part:
    """The triangles of one material, anticlockwise from outside, in the model's own coordinates."""

    material: Material
    #: Shape (vertices, 8): position, unit normal, and UV as glTF has it. Every vertex is finite and used.
    vertices: NDArray[np.float32]
    #: Shape (triangles, 3).
    triangles: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Model:
    """A model file's whole scene, flattened. Its pivot is the origin of its coordinates."""

    name: str
    parts: tuple[Part, ...]
    #: Stand-ins for it at a distance, each simpler than the one before, in the same coordinates.
    simpler: tuple["Model", ...] = ()

    @cached_property
    def bounds(self) -> NDArray[np.float64]:
        """Shape (2, 3): the lowest and the highest position."""
        positions = np.concatenate([part.vertices[:, :3] for part in self.parts])
        return np.array([positions.min(axis=0), positions.max(axis=0)], np.float64)

    @property
    def vertex_count(self) -> int:
        return sum(len(part.vertices) for part in self.parts)
