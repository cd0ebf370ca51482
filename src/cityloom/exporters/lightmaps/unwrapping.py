"""Gives each drawn mesh of a scene its lightmap's UVs."""

import json
from collections import OrderedDict
from dataclasses import replace
from typing import Any

import numpy as np

from cityloom.encode.proxies import SUFFIXES
from cityloom.exporters.lightmaps.charts import charts_of
from cityloom.exporters.lightmaps.packing import packed
from cityloom.exporters.scene import SceneMaterial, SceneNode, ScenePart
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats

#: In a node's extras: the least side of a lightmap in which its charts have their padding.
SIZE_KEY = "lightmap_size"
#: How many shared meshes are remembered.
_KEPT = 512


class Unwrapper:
    """Copies that share a mesh still do."""

    def __init__(self) -> None:
        self._known = OrderedDict[object, tuple[list[ScenePart], int]]()

    def unwrapped(self, node: SceneNode) -> SceneNode:
        """With all that is below it."""
        node = replace(node, children=[self.unwrapped(child) for child in node.children])
        if not node.parts or node.layer in SUFFIXES:
            return node
        key = node.shared_mesh
        parts, side = self._known.pop(key) if key in self._known else _unwrapped(node.parts)
        if key is not None:
            self._known[key] = parts, side
            if len(self._known) > _KEPT:
                self._known.popitem(last=False)
        return replace(node, parts=parts, extras=node.extras | {SIZE_KEY: side})


def _unwrapped(parts: list[ScenePart]) -> tuple[list[ScenePart], int]:
    firsts = np.cumsum([0, *(len(part.vertices["positions"]) for part in parts)])
    triangles = np.concatenate(
        [part.triangles.astype(np.intp) + first for part, first in zip(parts, firsts, strict=False)]
    )
    corners, normals = (
        np.concatenate([part.vertices[name] for part in parts])[triangles] for name in ("positions", "normals")
    )
    charts = charts_of(corners.astype(np.float64), triangles, np.ptp(normals, axis=1).max(axis=1) > 1e-3)
    atlas = packed(charts.sizes)
    stretch = atlas.sizes / charts.sizes.clip(1e-9)
    uvs = (atlas.corners[charts.chart, None] + charts.flat * stretch[charts.chart, None]) / atlas.side
    ends = np.cumsum([len(part.triangles) for part in parts])[:-1]
    return list(map(_with_uvs, parts, np.split(charts.chart, ends), np.split(uvs, ends))), atlas.side


def _with_uvs(part: ScenePart, chart: Rows, uvs: Floats) -> ScenePart:
    """A vertex that several charts have becomes one for each. A model's own second set becomes the third."""
    corners = part.triangles.astype(np.intp).ravel()
    _, first, renumbered = np.unique(corners << 32 | chart.repeat(3), return_index=True, return_inverse=True)
    vertices = {name: values[corners[first]] for name, values in part.vertices.items()}
    vertices.setdefault("uvs", np.zeros((len(first), 2), np.float32))  # glTF allows no second set without a first
    material = part.material
    if "second_uvs" in vertices:
        vertices["third_uvs"], material = vertices["second_uvs"], _on_the_third_set(material)
    vertices["second_uvs"] = uvs.reshape(-1, 2)[first].astype(np.float32)
    return replace(part, material=material, vertices=vertices, triangles=renumbered.reshape(-1, 3))


def _on_the_third_set(material: SceneMaterial) -> SceneMaterial:
    def moved(table: dict[str, Any]) -> dict[str, Any]:
        return table | {"texCoord": 2} if table.get("texCoord") else table

    textures = (one._replace(mapping=one.mapping._replace(uv_set=2 * one.mapping.uv_set)) for one in material.textures)
    return material._replace(
        textures=tuple(textures), stored=json.dumps(json.loads(material.stored, object_hook=moved))
    )
