"""All that one layer of a shard shows: its combined meshes, its copies of models, and its markers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from cityloom.assets.material import Material
from cityloom.assets.model import Model
from cityloom.engine.meter import Meter
from cityloom.engine.primitives import Floats
from cityloom.engine.tree import ParseTree, Placements
from cityloom.mesh import markers
from cityloom.mesh.combine import Combined, combine
from cityloom.mesh.layers import Mask, layers
from cityloom.mesh.markers import Markers
from cityloom.mesh.models import model_meshes
from cityloom.mesh.surface import Mesh
from cityloom.spec import Spec


@dataclass
class Scene:
    """Level 0 is full detail. At each level after it, every model that has a simpler version shows the next one."""

    tree: ParseTree
    combined: Combined
    markers: list[Markers]
    vertex_limit: int

    @property
    def levels(self) -> int:
        return 1 + max((len(placed.model.simpler) for placed in self.tree.placements), default=0)

    @property
    def has_geometry(self) -> bool:
        return bool(self.combined.meshes or self.tree.placements)

    def copies(self, level: int) -> Iterator[tuple[Placements, Model, list[Mesh]]]:
        """Each set of placements, with the version that it shows at a level and that version's meshes."""
        for placed in self.tree.placements:
            shown = (placed.model, *placed.model.simpler)[min(level, len(placed.model.simpler))]
            yield placed, shown, model_meshes(shown, self.vertex_limit)

    def drawn(self, level: int) -> tuple[int, int]:
        """The vertices and triangles that are drawn at a level, with copies expanded."""
        repeats = [
            (1, self.combined.meshes),
            *((len(placed.nodes), meshes) for placed, _, meshes in self.copies(level)),
        ]
        surfaces = [(count, surface) for count, meshes in repeats for mesh in meshes for surface in mesh]
        vertices = sum(count * len(surface.vertices) for count, surface in surfaces)
        return vertices, sum(count * surface.triangle_count for count, surface in surfaces)

    @property
    def materials(self) -> set[Material]:
        meshes = [mesh for level in range(self.levels) for _, _, found in self.copies(level) for mesh in found]
        return {surface.material for mesh in (*self.combined.meshes, *meshes) for surface in mesh}

    def transforms(self, placed: Placements) -> Floats:
        """Shape (copies, 3, 3): the rows are each copy's scaled axes."""
        return np.asarray(self.tree.axes[self.tree.nodes.basis[placed.nodes]] * placed.scales.T[:, :, None])

    @cached_property
    def boxes(self) -> Floats:
        """Shape (n, 2, 3): the lowest and highest corners, in city coordinates, of boxes that hold the geometry."""
        surfaces = np.array([surface.bounds for surface in self.combined.surfaces], np.float64).reshape(-1, 2, 3)
        boxes = [surfaces + self.combined.origin]
        for level in range(self.levels):
            for placed, shown, _ in self.copies(level):
                ends = shown.bounds[:, None, :, None] * self.transforms(placed)
                boxes.append(
                    np.stack([ends.min(axis=0).sum(axis=1), ends.max(axis=0).sum(axis=1)], 1) + placed.pivots.T[:, None]
                )
        return np.concatenate(boxes)

    @property
    def bounds(self) -> Floats:
        return np.array([self.boxes[:, 0].min(axis=0), self.boxes[:, 1].max(axis=0)])


def assemble(tree: ParseTree, origin: tuple[float, float, float], spec: Spec, meter: Meter) -> dict[str, Scene]:
    """A scene for each layer."""
    found = list(markers.attachments(tree, spec.attach, meter))
    found += markers.lights(tree, meter) if spec.output.lights else ()
    scenes, limit = {}, spec.output.vertex_limit
    for layer in layers(tree, spec.interiors.combine):
        own = [_among(some, layer.nodes[some.nodes]) for some in found if layer.nodes[some.nodes].any()]
        scenes[layer.name] = Scene(layer.tree, combine(layer, origin, limit, meter), own, limit)
        _charge_for_models(scenes[layer.name], meter)
    return scenes


def _among(some: Markers, kept: Mask) -> Markers:
    lights = some.lights and list(compress(some.lights, kept))
    return some._replace(nodes=some.nodes[kept], places=some.places[:, kept], lights=lights)


def _charge_for_models(scene: Scene, meter: Meter) -> None:
    for level in range(scene.levels):
        # A model's vertices are written once in a file, and each copy takes a glTF node for each of its meshes.
        written = {shown: meshes for _, shown, meshes in scene.copies(level)}
        surfaces = [surface for meshes in written.values() for mesh in meshes for surface in mesh]
        repeated = len(scene.combined.vertices) if level else 0
        meter.add(vertices=repeated + sum(len(surface.vertices) for surface in surfaces), runs=len(surfaces))
        meter.add(
            objects=sum(len(placed.nodes) * (len(meshes) - (level == 0)) for placed, _, meshes in scene.copies(level))
        )
