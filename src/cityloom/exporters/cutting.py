"""Cuts real ground along the edges of an area, so that an export has all of it there and meets the next one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cityloom.engine.hierarchy import Mask
from cityloom.exporters.scene import SceneNode, ScenePart
from cityloom.geometry.primitives import Floats


def cut_to(node: SceneNode, area: Sequence[float], is_ground: Mask) -> SceneNode:
    """`is_ground` tells the rows of the parse tree whose triangles are cut. The node may be left with no parts."""
    parts = []
    for part in node.parts:
        for axis, sign, limit in ((0, 1, area[0]), (2, 1, area[1]), (0, -1, area[2]), (2, -1, area[3])):
            if (is_cut := is_ground[part.owners]).any():
                part = _on_one_side(part, sign * (node.points(part)[:, axis] - limit), is_cut)
        parts += [part] if len(part.triangles) else []
    return replace(node, parts=parts)


def _on_one_side(part: ScenePart, depth: Floats, is_cut: Mask) -> ScenePart:
    """`depth` is how far each vertex is inside."""
    corners = depth[part.triangles]
    is_whole = ~is_cut | (corners >= 0).all(axis=1)
    rows = np.flatnonzero(~is_whole & (corners > 0).any(axis=1))
    if not len(rows):
        return part.take(is_whole)
    # Round each triangle come its corners that are inside, and the places where its edges cross.
    here = part.triangles[rows].astype(np.intp)
    there = np.roll(here, -1, axis=1)
    crosses = depth[here] * depth[there] < 0
    # Measured from the inner end, so that the two triangles on an edge agree.
    inner, outer = np.where(depth[here] > 0, (here, there), (there, here))[:, crosses]
    share = (depth[inner] / (depth[inner] - depth[outer]))[:, None]
    vertices = {}
    for name, values in part.vertices.items():
        between = values[inner] + share * (values[outer].astype(np.float64) - values[inner])
        if name in ("normals", "tangents"):
            between[:, 3:] = values[inner, 3:]
            between[:, :3] /= np.linalg.norm(between[:, :3], axis=1, keepdims=True).clip(1e-30)
        vertices[name] = np.concatenate([values, between.astype(values.dtype)])
    new = np.where(crosses, len(depth) + crosses.cumsum().reshape(-1, 3) - 1, -1)
    rings = np.dstack([np.where(depth[here] >= 0, here, -1), new]).reshape(-1, 6)
    rings = np.take_along_axis(rings, np.argsort(rings < 0, axis=1, kind="stable"), axis=1)
    has_four = rings[:, 3] >= 0
    triangles = np.concatenate([part.triangles, rings[:, :3], rings[has_four][:, [0, 2, 3]]])
    source = np.concatenate([np.arange(len(is_whole)), rows, rows[has_four]])
    pieces = None if part.pieces is None else part.pieces[source]
    grown = replace(part, vertices=vertices, triangles=triangles, owners=part.owners[source], pieces=pieces)
    return grown.take(np.append(is_whole, np.ones(len(source) - len(is_whole), bool)))
