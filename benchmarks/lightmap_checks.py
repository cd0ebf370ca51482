"""Measures a mesh's lightmap from its UVs alone."""

from typing import NamedTuple

import numpy as np
import shapely

from cityloom.geometry.primitives import Floats


class LightmapFacts(NamedTuple):
    """In texels."""

    #: The area that triangles cover twice.
    overlap: float
    #: The least gap between two islands, and between one and the edge.
    gap: float
    margin: float
    #: The share of the square that is used.
    coverage: float


def facts_of(uvs: Floats, side: int) -> LightmapFacts:
    """`uvs` has shape (triangles, 3, 2)."""
    triangles = np.asarray(shapely.polygons(uvs.astype(np.float64) * side))
    triangles = triangles[shapely.area(triangles) > 0]
    covered = shapely.union_all(triangles, grid_size=1e-4)
    # Faces of one chart may touch only at a corner, or leave a crack that no texel could show.
    islands = shapely.get_parts(shapely.buffer(covered, 0.01, join_style="bevel"))
    one, other = shapely.STRtree(islands).query(islands, "dwithin", 10)
    gap = shapely.distance(islands[one], islands[other])[one != other].min(initial=10) + 0.02
    margin = side * min(uvs.min(), 1 - uvs.max())
    return LightmapFacts(shapely.area(triangles).sum() - covered.area, gap, float(margin), covered.area / side**2)
