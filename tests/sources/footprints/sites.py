"""Outlines drawn in metres and saved as GeoJSON, and what was built on each, read with none of cityloom's code."""

import json
from collections import defaultdict

import numpy as np
import pyproj
import shapely

from tests.interiors.tree import Tree
from tests.pipeline.cities import layer_files
from tests.pipeline.gltf import Glb

ORIGIN = [11.5, 48.1, 0]
_PLANE = pyproj.Proj(proj="aeqd", lon_0=ORIGIN[0], lat_0=ORIGIN[1], ellps="WGS84")


def site(folder, buildings, source=None, **output):
    """A spec of buildings that are given as {id: (outline in the city's x and z, properties)}."""
    features = [
        {"type": "Feature", "id": name, "properties": properties, "geometry": _in_degrees(outline)}
        for name, (outline, properties) in buildings.items()
    ]
    path = folder / "site.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return {
        "seed": 7,
        "footprints": {"path": str(path)},
        "grammars": [{"name": "rules.py", "source": source}] if source else [],
        "output": {"origin": ORIGIN, "lods": False} | output,
    }


def _in_degrees(outline):
    moved = shapely.transform(outline, lambda xz: np.column_stack(_PLANE(xz[:, 0], -xz[:, 1], inverse=True)))
    return moved.__geo_interface__


def buildings_in(folder, lod=0):
    """Each footprint's `source_id`, and its triangles in the exterior's file, of shape (triangles, 3, 3)."""
    exteriors = layer_files(folder, "exterior", lod)
    for region, path in layer_files(folder, "tree").items():
        tree, glb = Tree(path), Glb(exteriors[region])
        level = tree.file["levels"][lod - 1] if lod else tree.file
        owners = tree.owners("Footprint")[level["leaves"]["node"]]
        leaves = defaultdict(list)
        columns = (level["draws"][name].tolist() for name in ("mesh", "primitive", "first", "count", "triangles"))
        for mesh, primitive, first, count, triangles in zip(*columns, strict=True):
            leaves[mesh, primitive].append(np.arange(first, first + count).repeat(triangles))
        corners = np.concatenate([glb.meshes[mesh][primitive].corners for mesh, primitive in leaves])
        rows = owners[np.concatenate([run for runs in leaves.values() for run in runs])]
        for row in np.unique(rows).tolist():
            yield tree.attribute(row, "source_id"), corners[rows == row]


def from_above(triangles):
    """The union of the triangles that look up."""
    upward = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 1]
    return shapely.union_all(shapely.polygons(triangles[upward > 1e-6][..., ::2]), grid_size=1e-4)
