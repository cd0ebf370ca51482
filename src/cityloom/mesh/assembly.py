"""Makes a shard's scenes from its parse tree: each layer, and each level of the exterior."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from cityloom.base import limits
from cityloom.base.roles import Role
from cityloom.engine import prices
from cityloom.engine.faults import LimitFault
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import Copies, ParseTree
from cityloom.mesh import markers
from cityloom.mesh.combiner import Packing, combine
from cityloom.mesh.copies import Instancing, instanced, prototypes_of, written_out
from cityloom.mesh.layers import EXTERIOR, INTERIOR, PROTOTYPES, Layer, layers
from cityloom.mesh.levels.models import stand_ins
from cityloom.mesh.levels.recesses import recess_sides
from cityloom.mesh.levels.simplifier import Begun, simplify, steering
from cityloom.mesh.levels.tolerance import Tolerance
from cityloom.mesh.markers import Markers
from cityloom.mesh.models import model_meshes, pay_for_meshes
from cityloom.mesh.scene import Scene
from cityloom.spec.tables import Spec

#: The side of a start shape from which the levels' tolerances apply in full.
_HOUSE = 12.0
#: An instance costs a few bytes in the web profile. In the other it is a glTF node, and so an object in an engine,
#: where an interior's mesh must also hold all of its floor.
_INSTANCING = {
    ("web", EXTERIOR): Instancing(most=56, least_vertices=8),
    ("web", INTERIOR): Instancing(most=500, least_vertices=8, least_spared=200),
    ("portable", EXTERIOR): Instancing(most=36, least_vertices=64, as_nodes=True, rows=35),
    ("portable", INTERIOR): Instancing(most=0, least_vertices=0),
}


def assemble(tree: ParseTree, origin: tuple[float, float, float], spec: Spec, meter: Meter) -> dict[str, Scene]:
    """A scene for each layer."""
    if tree.leaf_count - len(tree.leaves) > limits.COPIED_LEAVES:
        raise LimitFault("leaves in copies of prototypes", limits.COPIED_LEAVES)
    found = list(markers.attachments(tree, spec.attach, meter))
    found += markers.lights(tree, meter) if spec.output.lights else ()
    scenes, prototypes, axes = {}, prototypes_of(tree), tree.axes
    for layer in layers(tree, spec.interiors.combine):
        maker = _SceneMaker(layer, origin, spec, meter)
        copies = tree.prototypes.copies.take(layer.nodes[tree.prototypes.copies.node])
        scene = scenes[layer.name] = maker.scene(replace(layer.tree, axes=axes), prototypes, copies)
        axes = scene.tree.axes
        scene.markers = [_among(some, layer.nodes[some.nodes]) for some in found if layer.nodes[some.nodes].any()]
        maker.pay_for_models(scene, is_full=True)
        if scene.has_geometry and layer.name == EXTERIOR:
            scene.lower = list(maker.lower_levels(scene, prototypes, copies))
    for scene in scenes.values():  # one tree file holds them all
        scene.tree = replace(scene.tree, axes=axes)
    return scenes


@dataclass
class _SceneMaker:
    layer: Layer
    origin: tuple[float, float, float]
    spec: Spec
    meter: Meter

    def scene(self, tree: ParseTree, prototypes: ParseTree, copies: Copies) -> Scene:
        limit, instancing = self.spec.output.vertex_limit, _INSTANCING[self.spec.output.profile, self.layer.name]
        tree, instances = instanced(tree, prototypes, copies, instancing, limit, self.meter)
        packing = Packing(limit, instances.repeats.row, by_facing=self.spec.output.profile == "web")
        combined = combine(self.layer._replace(tree=tree), self.origin, packing, self.meter)
        return Scene(tree, combined, [], limit, instances)

    def lower_levels(self, full: Scene, prototypes: ParseTree, copies: Copies) -> Iterator[Scene]:
        """Two with `lods`, and in any case one for each simpler version of a model."""
        share = min(1.0, self.spec.subject.extent / _HOUSE)
        scale = share * max(share, 0.3)  # furniture is made of thin parts, which are its silhouette
        simplified = list(self._simplified(prototypes, copies, scale)) if self.spec.output.lods else []
        scene = full
        for number in range(1, 1 + max([len(simplified), *(len(one.model.simpler) for one in full.tree.placements)])):
            placements, error = stand_ins(full.tree, number, scale if simplified else None, self.meter)
            level = simplified[number - 1] if number <= len(simplified) else scene
            tree, error = replace(level.tree, placements=placements), max(error, level.error, scene.error)
            scene = replace(level, tree=tree, markers=[], error=error, lower=[])
            self.pay_for_models(scene, is_full=False)
            yield scene

    def _simplified(self, prototypes: ParseTree, copies: Copies, scale: float) -> Iterator[Scene]:
        """Each prototype is simplified once. Copies that may be part of a wall are then simplified with that."""
        tree, meter = self.layer.tree, self.meter
        is_used = np.bincount(copies.prototype, minlength=len(prototypes.nodes)) > 0
        alone = list(simplify(Layer(PROTOTYPES, is_used, prototypes, None), scale, meter)) if is_used.any() else []
        near, keep = (steered[copies.node] for steered in steering(tree))
        is_flat = np.asarray((tree.nodes.size[:, copies.node] == 0).any(axis=0))
        is_free = ~(near | keep | tree.at_or_below(tree.playing(Role.BUILDING))[copies.node])
        is_free &= ~(is_flat & (tree.nodes.size[1, copies.node] > 0))
        begun = None
        if alone:
            tree, _ = written_out(tree, prototypes, copies.take(keep), meter)
            is_face = np.bincount(copies.prototype, tree.nodes.size[2, copies.node], len(prototypes.nodes)) == 0
            shown = np.flatnonzero(~recess_sides(alone[0].tree, is_face, Tolerance.of(1, scale)))
            source = replace(alone[0].tree, leaves=alone[0].tree.leaves.take(shown))
            tree, rows = written_out(tree, source, copies.take(~is_free & ~keep), meter)
            begun = Begun(alone[0].parts, shown[rows])
        free, largest = copies.take(is_free), float(copies.scale.max(initial=0))
        for number, level in enumerate(simplify(self.layer._replace(tree=tree), scale, meter, begun)):
            sizes = np.array([len(primitive.positions) for primitive in level.tree.primitives], np.intp)
            meter.add(vertices=int(sizes[level.tree.leaves.primitive].sum()))
            scene = self.scene(level.tree, alone[number].tree if alone else prototypes, free)
            scene.error = max(level.error, alone[number].error * largest if alone else 0)
            yield scene

    def pay_for_models(self, scene: Scene, is_full: bool) -> None:
        # A model's vertices are written once in a file, and each copy takes a glTF node for each of its meshes.
        placements, limit, meter = scene.tree.placements, scene.vertex_limit, self.meter
        meter.charge(prices.PLACEMENT_SET, sum(len(placed.model.parts) for placed in placements), len(placements))
        written = {placed.model.parts: placed.model for placed in scene.placed}.values()
        for model in written:
            pay_for_meshes(meter, model, limit)
        surfaces = [surface for model in written for mesh in model_meshes(model, limit) for surface in mesh]
        meter.add(vertices=sum(len(surface.vertices) for surface in surfaces), runs=len(surfaces))
        meter.add(objects=sum(len(one.nodes) * (len(meshes) - is_full) for one, meshes in scene.copies(placements)))
        if scene.instances.are_nodes:
            meter.add(objects=sum(len(one.nodes) * len(meshes) for one, meshes in scene.copies(scene.instances.placed)))


def _among(some: Markers, kept: Mask) -> Markers:
    lights = some.lights and list(compress(some.lights, kept))
    return some._replace(nodes=some.nodes[kept], places=some.places[:, kept], lights=lights)
