"""Geometry on nodes as `Result.nodes` gives them, in city coordinates."""

import numpy as np
import shapely


def point_in(node, *shares):
    """The point so far along each of a node's axes."""
    return np.array(node["origin"]) + (np.array(shares) * node["size"]) @ np.array(node["axes"])


def centre(node):
    return point_in(node, 0.5, 0.5, 0.5)


def plan_of(node):
    """What it covers as seen from above."""
    corners = [point_in(node, x, 0, z) for x, z in ((0, 0), (1, 0), (1, 1), (0, 1))]
    ((outer, *holes),) = node.get("outline", [[corners]])
    return shapely.Polygon(np.array(outer)[:, ::2], [np.array(hole)[:, ::2] for hole in holes])


def distance(node, point):
    """How far a point is outside an upright node."""
    above = point[1] - node["origin"][1]
    return np.hypot(plan_of(node).distance(shapely.Point(point[::2])), above - np.clip(above, 0, node["size"][1]))
