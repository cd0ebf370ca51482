"""Casts rays from inside rooms at their walls, floors and ceilings, and finds those that meet no face."""

import numpy as np
import shapely

from tests.interiors.buildings import grown
from tests.interiors.tree import polygons_of

OPENINGS = ("Window", "Shop front", "Entrance", "Balcony door")
#: How far apart the level rays are, and how near to its room's side a ray must meet a face.
_SPACING, _SLACK = 0.11, 0.015
#: Two faces that meet may be so far apart in 32-bit floats.
_SEAM = 1e-4
#: Shares of a room's height: the skirting, a sill, a window, and over the doors.
_HEIGHTS = (0.013, 0.23, 0.57, 0.97)


def holes_in(floor, scenery):
    """Each room or doorway of a floor from which a ray escapes other than by an opening, and one such point."""
    rooms, doorways = floor.below("Room"), floor.below("Doorway")
    triangles = scenery.within(grown(floor.box, 0.1))
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
    nodes, polygons = rooms + doorways, polygons_of(rooms + doorways)
    low, high = np.array([node.box[:, 1] for node in nodes]).T
    owner, points, inward = _around(polygons)
    rays = shapely.linestrings(points[:, None] + _SLACK * inward[:, None] * [[1], [-1]])
    found = {}

    # The openings of a room are its doorways and the facade's holes, and those of a doorway are its rooms.
    ways = nodes + floor.below(*OPENINGS)
    depths = np.where(np.arange(len(ways)) < len(nodes), 0.0, 0.26)
    gaps = [
        shapely.convex_hull(shapely.linestrings(_swept(way, depth)))
        for way, depth in zip(ways, depths, strict=True)
        if depth
    ]
    beyond, way = shapely.STRtree([*polygons, *gaps]).query(shapely.points(points - 0.002 * inward), "intersects")
    sills, heads = np.array([node.box[:, 1] for node in ways])[way].T
    lifts = shapely.dwithin(shapely.union_all(polygons_of(floor.below("Lift"))), shapely.points(points), _SLACK)
    for y in low[0] + (high[0] - low[0]) * np.array(_HEIGHTS):
        cut, segments = _sliced(triangles, y)
        ray, hit = shapely.STRtree(segments).query(rays, "dwithin", _SEAM)
        escapes = (y < high[owner]) & ~lifts
        escapes[ray[(normals[cut[hit], ::2] * inward[ray]).sum(axis=1) > 0.5]] = False
        escapes[beyond[(sills < y) & (y < heads)]] = False
        found |= {nodes[owner[at]]: (*points[at], y) for at in np.flatnonzero(escapes)}

    owner, points = owner[::3], (points + inward * np.resize([0.01, 0.05, 0.4, 1.1], len(points))[:, None])[::3]
    is_inside = shapely.contains_xy(polygons[owner], *points.T)
    for sign, heights, has_well in ((1, low, floor["level"] > 0), (-1, high, floor["level"] < floor["storeys"] - 1)):
        wells = shapely.union_all(polygons_of(floor.below("Stairs", "Lift") if has_well else floor.below("Lift")))
        is_level = (np.abs(triangles[:, 0, 1, None] - np.unique(heights)) < _SLACK).any(axis=1)
        faces = triangles[(sign * normals[:, 1] > 0.99) & is_level]
        ray, hit = shapely.STRtree(shapely.polygons(faces[..., ::2])).query(shapely.points(points), "dwithin", _SEAM)
        escapes = is_inside & ~shapely.intersects_xy(wells, *points.T)
        escapes[ray[np.abs(faces[hit, 0, 1] - heights[owner[ray]]) < _SLACK]] = False
        found |= {nodes[owner[at]]: (*points[at], heights[owner[at]]) for at in np.flatnonzero(escapes)}
    return [(node, np.round([x, y, z], 2).tolist()) for node, (x, z, y) in found.items()]


def _swept(opening, depth):
    """The corners of an opening in the facade, and of the same further in."""
    along = opening.axes[0, ::2] * opening.size[0] / 2
    return [opening.ahead(-back) + side * along for back in (0, depth) for side in (-1, 1)]


def _around(polygons):
    """Points along their sides: whose each is, where it is, and the direction into its polygon."""
    parts, owners = shapely.get_parts(shapely.orient_polygons(polygons), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    (edge,) = np.nonzero(ring[:-1] == ring[1:])
    runs = corners[edge + 1] - corners[edge]
    lengths = np.linalg.norm(runs, axis=1)
    counts = np.ceil((lengths - 0.02) / _SPACING).astype(int)
    side = np.repeat(np.arange(len(edge)), counts)
    shares = (np.arange(len(side)) - (np.cumsum(counts) - counts)[side] + 0.5) / counts[side]
    inward = runs[side, ::-1] * [-1, 1] / lengths[side, None]
    return owners[part[ring[edge[side]]]], corners[edge[side]] + shares[:, None] * runs[side], inward


def _sliced(triangles, y):
    """The triangles that a level plane cuts, and the segment of each."""
    is_above = triangles[..., 1] > y
    crosses = is_above != np.roll(is_above, -1, axis=1)
    (cut,) = np.nonzero(crosses.any(axis=1))
    begin, end = triangles[cut][crosses[cut]], np.roll(triangles[cut], -1, axis=1)[crosses[cut]]
    points = begin + (end - begin) * ((y - begin[:, 1]) / (end[:, 1] - begin[:, 1]))[:, None]
    return cut, shapely.linestrings(points[:, ::2].reshape(-1, 2, 2))
