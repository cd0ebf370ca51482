"""What real ground gives to colliders, its own triangles without their paint, and what it takes from occluders."""

import numpy as np

from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import QUAD, QUADRANGLE, TRIANGLE
from cityloom.geometry.proximity import BoxGrid
from cityloom.mesh.levels.ground import are_ground
from cityloom.mesh.proxies.boxes import SOLID, Boxes, Pieces, UnitMesh, made_of
from cityloom.mesh.soundings import GroundTriangles, Sounder

#: In metres: paint lies at most this far above the ground.
_PAINT = 0.1
_GROUND_WELDED = prices.Price(500_000, 600)


def surfaces(tree: ParseTree, rows: Lanes, meter: Meter) -> Pieces:
    """Some leaves of ground, welded all at once and left in the city's coordinates, where their edges agree exactly."""
    if not len(rows):
        return []
    positions, triangles, leaf = GroundTriangles.of(tree, rows).welded()
    meter.charge(_GROUND_WELDED, len(triangles))
    cuts = np.arange(1, len(rows))
    firsts, ends = np.searchsorted(leaf, cuts), np.searchsorted(leaf[triangles[:, 0]], cuts)
    points, faces = np.split(positions, firsts), np.split(triangles, ends)
    unmoved = Boxes(
        tree.leaves.node[rows].astype(np.intp), np.zeros((len(rows), 3)), np.tile(np.eye(3), (len(rows), 1, 1))
    )
    return [
        (UnitMesh(points[number], faces[number] - first), unmoved.take(np.array([number])))
        for number, first in enumerate([0, *firsts.tolist()])
    ]


def are_paint(tree: ParseTree, leaves: Boxes, wanted: Mask, is_ground: Mask, meter: Meter) -> Mask:
    """Which of the wanted leaves are a cell's own faces that lie on its ground, such as a pitch's lines."""
    found, is_cell = np.zeros(len(leaves), bool), np.zeros(len(tree.nodes), bool)
    is_cell[tree.buildings[leaves.node[is_ground]]] = True
    looks_up = tree.axes[tree.leaves.basis, 2, 1] > 0.5
    rows = np.flatnonzero(wanted & is_cell[tree.buildings[leaves.node]] & looks_up)
    rows = rows[made_of(tree, QUAD, TRIANGLE, QUADRANGLE)[rows]]
    if len(rows):
        shares, has_own = np.tile(QUAD.positions[:3, :2], (len(rows), 1, 1)), ~made_of(tree, QUAD)[rows]
        shares[has_own] = tree.patches["corners"][tree.leaves.patch[rows[has_own]]][:, :3]
        faces = leaves.take(rows).fronts()
        corners = faces.origin[:, None] + np.einsum("npk,nkj->npj", shares, faces.edges[:, :2])
        corners += 0.05 * (corners.mean(axis=1, keepdims=True) - corners)  # off the edges of the ground's triangles
        found[rows] = Sounder(tree, meter).lie_on(corners.reshape(-1, 3), _PAINT).reshape(-1, 3).all(axis=1)
    return found


def are_crossed(tree: ParseTree, solids: Boxes, meter: Meter) -> Mask:
    """Which boxes the ground passes through, as a tunnel or a bridge may through a building."""
    positions, triangles, _ = GroundTriangles.of(tree, np.flatnonzero(are_ground(tree)))
    corners, ends = positions[triangles], solids.points(SOLID.positions)
    (low, high), (least, most) = ((some.min(axis=1), some.max(axis=1)) for some in (corners, ends))
    box, triangle = BoxGrid(low[:, ::2], high[:, ::2], 12.0).meeting(least[:, ::2], most[:, ::2])
    is_near = ((low[triangle] < most[box]) & (high[triangle] > least[box])).all(axis=1)
    box, triangle = box[is_near], triangle[is_near]
    meter.charge(_GROUND_WELDED, len(triangles) + 8 * len(box))
    # In each box's own measures, about its middle, they are apart if any of thirteen axes separates them.
    own = solids.edges[box]
    points = np.einsum("npj,nkj->npk", corners[triangle] - solids.origin[box, None], own)
    points = points / (own * own).sum(axis=2)[:, None] - 0.5
    edges, sides = np.roll(points, -1, axis=1) - points, np.broadcast_to(np.eye(3), points.shape)
    slanting = np.cross(edges[:, :, None], sides[:, None]).reshape(-1, 9, 3)
    axes = np.concatenate([sides, np.cross(edges[:, :1], edges[:, 1:2]), slanting], axis=1)
    along, reach = np.einsum("naj,npj->nap", axes, points), np.abs(axes).sum(axis=2) / 2
    is_apart = ((along.min(axis=2) > reach) | (along.max(axis=2) < -reach)).any(axis=1)
    return np.bincount(box[~is_apart], minlength=len(solids)) > 0
