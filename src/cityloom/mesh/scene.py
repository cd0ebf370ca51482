"""All that one layer of a shard shows: its combined meshes, its copies of models and of prototypes, and its markers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cityloom.assets.material import Material
from cityloom.engine.tree import ParseTree, Placements
from cityloom.geometry.indices import gather
from cityloom.geometry.primitives import Floats
from cityloom.mesh.combiner import Combined
from cityloom.mesh.copies import Instances
from cityloom.mesh.markers import Markers
from cityloom.mesh.models import model_meshes
from cityloom.mesh.surface import Mesh


@dataclass
class Scene:
    """One level of one layer. Markers belong to full detail alone."""

    tree: ParseTree
    combined: Combined
    markers: list[Markers]
    vertex_limit: int
    instances: Instances
    #: How far, in metres, it strays from full detail.
    error: float = 0.0
    #: At full detail, the levels after it, each simpler than the one before.
    lower: list["Scene"] = field(default_factory=list)

    @property
    def levels(self) -> list["Scene"]:
        return [self, *self.lower]

    @property
    def has_geometry(self) -> bool:
        return bool(self.combined.meshes or self.placed)

    @property
    def placed(self) -> list[Placements]:
        """The copies of users' models, and then the instances of prototypes' pieces."""
        return [*self.tree.placements, *self.instances.placed]

    @property
    def single(self) -> list[Placements]:
        """Those of which each copy is a glTF node."""
        return self.placed if self.instances.are_nodes else self.tree.placements

    @property
    def instanced(self) -> list[Placements]:
        """The others."""
        return self.placed[len(self.single) :]

    def copies(self, placements: list[Placements] | None = None) -> Iterator[tuple[Placements, list[Mesh]]]:
        """Some sets of placements, by default all, each with its model's meshes."""
        wanted = self.placed if placements is None else placements
        return ((placed, model_meshes(placed.model, self.vertex_limit)) for placed in wanted)

    def drawn(self) -> tuple[int, int]:
        """The vertices and triangles that are drawn, with copies expanded."""
        repeats = [(1, self.combined.meshes), *((len(placed.nodes), meshes) for placed, meshes in self.copies())]
        surfaces = [(count, surface) for count, meshes in repeats for mesh in meshes for surface in mesh]
        vertices = sum(count * len(surface.vertices) for count, surface in surfaces)
        return vertices, sum(count * surface.triangle_count for count, surface in surfaces)

    @property
    def materials(self) -> set[Material]:
        meshes = [mesh for _, found in self.copies() for mesh in found]
        return {surface.material for mesh in (*self.combined.meshes, *meshes) for surface in mesh}

    def transforms(self, placed: Placements) -> Floats:
        """Shape (copies, 3, 3): the rows are each copy's scaled axes."""
        return np.asarray(self.tree.axes[self.tree.nodes.basis[placed.nodes]] * placed.scales.T[:, :, None])

    @cached_property
    def boxes(self) -> Floats:
        """Shape (n, 2, 3): the lowest and highest corners, in city coordinates, of boxes that hold the geometry."""
        surfaces = np.array([surface.bounds for surface in self.combined.surfaces], np.float64).reshape(-1, 2, 3)
        boxes = [surfaces + self.combined.origin]
        for placed in self.placed:
            low, high = placed.model.bounds
            axes = gather(self.tree.axis_columns, self.tree.nodes.basis[placed.nodes]).reshape(3, 3, -1)
            middle = placed.pivots + (axes * ((low + high)[:, None] / 2 * placed.scales)[:, None]).sum(axis=0)
            reach = (np.abs(axes) * ((high - low)[:, None] / 2 * placed.scales)[:, None]).sum(axis=0)
            boxes.append(np.array([[(middle - reach).min(axis=1), (middle + reach).max(axis=1)]]))
        return np.concatenate(boxes)

    @property
    def bounds(self) -> Floats:
        return np.array([self.boxes[:, 0].min(axis=0), self.boxes[:, 1].max(axis=0)])
