"""What glTF calls a primitive: the triangles of one material in one mesh."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cityloom.assets.material import Material
from cityloom.geometry.primitives import Triangles
from cityloom.mesh.vertices import STRIDE, Vertices


class CopyRun(NamedTuple):
    """Copies, one after another, of some triangles over `size` vertices."""

    triangles: Triangles
    size: int
    copies: int = 1
    #: Whether every four vertices are a quad.
    is_quads: bool = False


@dataclass(eq=False)
class Surface:
    material: Material
    runs: list[CopyRun]
    vertices: Vertices
    #: Shape (vertices, 2). Only a user's model may have them.
    second_uvs: Vertices | None = None

    def __post_init__(self) -> None:
        self.triangle_count = sum([len(run.triangles) * run.copies for run in self.runs])
        self.is_quads = all(run.is_quads for run in self.runs)

    @cached_property
    def bounds(self) -> tuple[Vertices, Vertices]:
        """The lowest and the highest position."""
        # Reducing long rows first lets numpy use its vector loops.
        whole_rows = len(self.vertices) // 64 * 64 if len(self.vertices) > 512 else 0
        rest = self.vertices[whole_rows:]
        if whole_rows:
            rows = self.vertices[:whole_rows].reshape(-1, 64 * STRIDE)
            rest = np.concatenate([rows.min(axis=0).reshape(-1, STRIDE), rows.max(axis=0).reshape(-1, STRIDE), rest])
        positions = np.ascontiguousarray(rest[:, :3].T)
        return positions.min(axis=1), positions.max(axis=1)

    def triangles(self) -> Triangles:
        """Shape (triangles, 3), indexing this surface's vertices."""
        blocks, first = [], 0
        for triangles, size, copies, _ in self.runs:
            blocks.append((np.arange(first, first + copies * size, size)[:, None] + triangles.ravel()).reshape(-1, 3))
            first += copies * size
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)


Mesh = list[Surface]
