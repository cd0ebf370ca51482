"""Gives a thing its meshes, with its levels of detail under the names by which importers know them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cityloom.exporters.hierarchy.copies import Originals
from cityloom.exporters.hierarchy.fragments import joined
from cityloom.exporters.hierarchy.labels import flat
from cityloom.exporters.hierarchy.sorting import Belongings
from cityloom.exporters.hierarchy.things import BUILDING, GROUND, ITEM
from cityloom.exporters.names import by_occlusion
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.scene import SceneNode
from cityloom.mesh.layers import EXTERIOR, INTERIOR
from cityloom.mesh.proxies.tags import TAG

LEVEL_KEY = "cityloom_lod"


class MeshMaker:
    """One pass over a result. It remembers meshes from shard to shard."""

    def __init__(self, request: ExportRequest, vertex_limit: int, play: float) -> None:
        self._request, self._limit, self._originals = request, vertex_limit, Originals(play)

    def dress(self, thing: SceneNode, levels: list[Belongings]) -> list[SceneNode]:
        """Add its meshes, and return those at full detail, in its frame and under the names that an engine gives them.

        The first is the thing's own, unless it has a scale or a name that must say more.
        """
        full, *lower = (list(self._meshes(thing, level)) for level in levels)
        lower = [meshes for meshes in lower if meshes]
        is_divided = self._request.occluders and not lower
        is_own = bool(full) and not lower and not is_divided and _is_in_place(full[0])
        full = list(_named(full, thing, is_own or is_divided or bool(lower)))
        if is_divided:
            halves = (half for mesh in full for half in by_occlusion(mesh))
            full = [replace(half, name=f"{half.name}_{half.extras[TAG]}") for half in halves]
        if is_own:
            thing.parts, thing.layer, thing.is_shared = full[0].parts, full[0].layer, full[0].is_shared
        for mesh in full[is_own:]:
            thing.children.append(self._at_level(mesh, 0) if lower and not _is_interior(mesh, thing) else mesh)
        for level, meshes in enumerate(lower, 1):
            thing.children += [self._at_level(mesh, level) for mesh in _named(meshes, thing, True)]
        return full

    def shared(self, mesh: SceneNode, may_scale: bool = False) -> SceneNode:
        parts, scale = self._originals.of(mesh.parts, may_scale)
        return replace(mesh, parts=parts, matrix=np.eye(4, 3) * scale, is_shared=True)

    def _meshes(self, thing: SceneNode, level: Belongings) -> Iterator[SceneNode]:
        outside, inside = level.fragments[EXTERIOR], level.fragments[INTERIOR]
        # A whole building's interior stays apart, so that it can be hidden, and equal shells shared.
        if outside and thing.kind != BUILDING:
            outside, inside = outside + inside, []
        for layer, fragments in ((EXTERIOR, outside), (INTERIOR, inside)):
            for parts in joined(fragments, self._limit):
                mesh = SceneNode("", parts, np.eye(4, 3), layer)
                # Physics engines take scaled bodies badly.
                yield mesh if thing.kind == GROUND else self.shared(mesh, thing.kind == ITEM and not thing.body)
        yield from (replace(one, extras=flat(one.extras)) for one in level.objects if one.parts)

    def _at_level(self, mesh: SceneNode, level: int) -> SceneNode:
        name = f"LOD{level}_{mesh.name}" if self._request.naming == "unreal" else f"{mesh.name}_LOD{level}"
        return replace(mesh, name=name, extras=mesh.extras | {LEVEL_KEY: level})


def _is_in_place(mesh: SceneNode) -> bool:
    return mesh.owner is None and np.array_equal(mesh.matrix, np.eye(4, 3))


def _is_interior(mesh: SceneNode, thing: SceneNode) -> bool:
    return thing.kind == BUILDING and mesh.layer == INTERIOR


def _named(meshes: list[SceneNode], thing: SceneNode, is_first_bare: bool) -> Iterator[SceneNode]:
    numbers = defaultdict[str, int](int)
    for place, mesh in enumerate(meshes):
        sort = "model" if mesh.owner is not None else INTERIOR if _is_interior(mesh, thing) else "mesh"
        numbers[sort] += 1
        name = f"{thing.name}_{sort}{numbers[sort] if numbers[sort] > 1 else ''}"
        yield replace(mesh, name=thing.name if is_first_bare and not place else name)
