"""GPU instances written out as plain meshes, which every importer reads."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cityloom.exporters.scene import SceneNode, ScenePart
from cityloom.geometry.indices import Rows
from cityloom.results.glb import GlbInstances


def written_out(part: ScenePart, instances: GlbInstances, owners: Rows, vertex_limit: int) -> Iterator[ScenePart]:
    """Every instance of a part, in parts that keep the limit. `owners` has a row of the parse tree for each."""
    size = len(part.vertices["positions"])
    step = max(1, vertex_limit // size)
    for some in (slice(first, first + step) for first in range(0, len(owners), step)):
        axes, count = instances.axes[some], len(owners[some])
        vertices = {name: np.tile(values, (count, 1, 1)) for name, values in part.vertices.items()}
        for name in {"positions", "normals", "tangents"} & vertices.keys():
            vertices[name][..., :3] = vertices[name][..., :3] @ axes
        vertices["positions"] = vertices["positions"] * instances.scales[some, None] + instances.places[some, None]
        yield replace(
            part,
            vertices={name: values.reshape(count * size, -1) for name, values in vertices.items()},
            triangles=(part.triangles + size * np.arange(count)[:, None, None]).reshape(-1, 3),
            owners=owners[some].repeat(len(part.triangles)),
        )


def as_copies(node: SceneNode, instances: GlbInstances, owners: Rows) -> Iterator[SceneNode]:
    """Every instance of a node's mesh as a node of its own, which shares that mesh."""
    matrices = np.concatenate([instances.axes * instances.scales[:, None], instances.places[:, None]], axis=1)
    matrices = matrices @ node.matrix[:3]
    matrices[:, 3] += node.matrix[3]
    return (replace(node, matrix=matrix, owner=row) for matrix, row in zip(matrices, owners.tolist(), strict=True))
