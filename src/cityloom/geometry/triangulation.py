"""Polygons as triangles. A fan would spill outside a concave one, such as an L-shaped floor."""

import mapbox_earcut
import numpy as np

from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats, Triangles


def triangulate_rings(rings: list[Floats]) -> Triangles:
    """One flat polygon, from its outer ring and then its holes. The triangles index all their points, in a row."""
    return triangulate_piece(np.concatenate(rings), np.cumsum([len(ring) for ring in rings]))


def triangulate_piece(points: Floats, ends: Rows) -> Triangles:
    """The same, from all the points and the place at which each ring ends."""
    return mapbox_earcut.triangulate_float64(points, ends.astype(np.uint32)).astype(np.intp).reshape(-1, 3)


def triangulate(positions: Floats, polygons: Triangles) -> Triangles:
    """Faces in space, from `polygons` of shape (polygons, corners). The triangles are wound as they are."""
    corners = polygons.shape[1]
    if corners == 3:
        return polygons
    fan = np.column_stack([np.zeros(corners - 2, np.intp), np.arange(1, corners - 1), np.arange(2, corners)])
    triangles = polygons[:, fan]
    spokes = positions[polygons[:, 1:]] - positions[polygons[:, :1]]
    areas = np.cross(spokes[:, :-1], spokes[:, 1:])
    normals = areas.sum(axis=1)
    # A fan is wrong if one of its triangles faces backwards.
    wrong = ((areas * normals[:, None]).sum(axis=2) < 0).any(axis=1)
    if corners == 4:
        triangles[wrong] = polygons[wrong][:, (fan + 1) % 4]
        return triangles.reshape(-1, 3)
    concave = zip(polygons[wrong], normals[wrong], strict=True)
    clipped = (ring[triangulate_rings([_flatten(positions[ring], normal)])] for ring, normal in concave)
    return np.concatenate([triangles[~wrong].reshape(-1, 3), *clipped])


def _flatten(points: Floats, normal: Floats) -> Floats:
    """Drop the axis that is nearest the normal, so that the polygon runs anticlockwise, as earcut's triangles do."""
    axis = int(np.abs(normal).argmax())
    kept = [(axis + 1) % 3, (axis + 2) % 3]
    return points[:, kept if normal[axis] > 0 else kept[::-1]]
