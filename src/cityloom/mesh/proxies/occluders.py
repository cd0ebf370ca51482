"""Boxes that hide nothing which could be seen: inside closed buildings, and inside rooms' walls and floors."""

import numpy as np

from cityloom.base.roles import Role
from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes, groups
from cityloom.geometry.primitives import BOX, QUAD, TRIANGLE, WEDGE, Floats
from cityloom.mesh.layers import INTERIOR, where_in_force
from cityloom.mesh.levels.ground import are_ground
from cityloom.mesh.proxies import boxes, faces, ground
from cityloom.mesh.proxies.boxes import SOLID, Boxes, Pieces
from cityloom.mesh.proxies.masses import rectangles_in, solid_boxes
from cityloom.mesh.proxies.tags import is_opaque

#: In square metres: the least face of a room that gets a box, the least that ends a slab, and the least of a roof.
_ROOM_FACE, _TELLING, _ROOF = 2.0, 8.0, 0.5
#: In metres: a room's box lies between these depths behind its face.
_BEHIND = 0.01, 0.05


def occluders(tree: ParseTree, meter: Meter) -> Pieces:
    leaves = boxes.scopes(tree, tree.leaves, tree.leaves.node)
    opaque = np.array([is_opaque(material) for material in tree.materials], bool)[tree.leaves.material]
    is_inside = where_in_force(tree, "layer", INTERIOR) | tree.playing(Role.ROOM)
    is_hollow = np.isin(tree.buildings, tree.buildings[is_inside])
    indoors = [_rooms(tree, leaves, opaque), _outlined_floors(tree, leaves, opaque, meter)]
    solids = Boxes.join([_masses(tree, leaves, opaque, ~is_hollow, meter), *indoors])
    if len(solids) and are_ground(tree).any():
        solids = solids.take(~ground.are_crossed(tree, solids, meter))
    return [(SOLID, solids)]


def _rooms(tree: ParseTree, leaves: Boxes, opaque: Mask) -> Boxes:
    own = leaves.take(opaque & boxes.made_of(tree, QUAD) & tree.playing(Role.ROOM)[leaves.node]).fronts()
    sheets = faces.joined(tree, own, np.arange(len(tree.nodes)))
    normal, sizes = faces.normals(sheets), sheets.sizes[:, :2]
    # A wall or a slab has a face on each side, and needs only one box.
    is_chosen = (normal * [1, 2, 0.37]).sum(axis=1) > 0
    margin = sheets.edges[:, :2] * (_BEHIND[0] / sizes)[:, :, None]
    sheets.origin += margin.sum(axis=1) - normal * _BEHIND[1]
    sheets.edges[:, :2] -= 2 * margin
    sheets.edges[:, 2] = normal * (_BEHIND[1] - _BEHIND[0])
    return sheets.take(is_chosen & (sizes.prod(axis=1) >= _ROOM_FACE) & (sizes.min(axis=1) >= 0.5))


def _outlined_floors(tree: ParseTree, leaves: Boxes, opaque: Mask, meter: Meter) -> Boxes:
    """A few boxes under each room's floor that is not a rectangle, and so is drawn as triangles."""
    tiles = boxes.triangles_of(tree, leaves, opaque & tree.playing(Role.ROOM)[leaves.node])
    corners = _local(tree, tiles.node, tiles.points(TRIANGLE.positions))
    base = _local(tree, tiles.node, boxes.scopes(tree, tree.nodes.take(tiles.node), tiles.node).origin[:, None])[..., 1]
    is_floor = (np.abs(corners[..., 1] - base) < 1e-6).all(axis=1) & (_seen_from_above(corners) > 0)
    corners, base, found = corners[is_floor], base[is_floor, 0], []
    for room, rows in groups(tiles.node[is_floor]):
        west, north, east, south = rectangles_in(corners[rows], meter).T
        level, node = np.full(len(west), base[rows[0]]), np.full(len(west), room)
        low, high = np.stack([west, level - _BEHIND[1], north], 1), np.stack([east, level - _BEHIND[0], south], 1)
        found.append(Boxes.between(node, tree.axes[tree.nodes.basis[node]], low, high))
    return Boxes.join(found)


def _masses(tree: ParseTree, leaves: Boxes, opaque: Mask, is_closed: Mask, meter: Meter) -> Boxes:
    plugs, is_plugged = _opaque_openings(tree, leaves, opaque)
    wanted = opaque & (is_closed & ~is_plugged)[leaves.node]
    drawn = Boxes.join([boxes.faces_of(tree, leaves, wanted), plugs.take(is_closed[plugs.node])])
    meter.charge(prices.FACE_JOINED, len(drawn))
    sheets = faces.joined(tree, drawn, tree.buildings)
    lean, area = faces.normals(sheets)[:, 1], faces.areas(sheets)
    corners = _local(tree, sheets.node, sheets.points(QUAD.positions))
    tall = np.ptp(corners[..., 1], axis=1)
    # Opposite corners describe a face only if it stands on a level edge.
    is_wall = (np.abs(lean) < 1e-6) & (tall >= 1) & (np.abs(sheets.edges[:, :2, 1]).min(axis=1) < 1e-6)
    is_telling = (area >= _TELLING) & (is_wall | (lean > 0.999))
    roof_owners, roofs = _roofs(tree, leaves, wanted, sheets)
    found = []
    for building, rows in groups(sheets.node):
        meter.charge(prices.BUILDING_FILLED, 1)
        rows = rows[np.argsort(-area[rows], kind="stable")]
        is_upright = tree.axes[tree.nodes.basis[building], 1, 1] > 1 - 1e-9
        if is_upright and (is_wall & is_telling)[rows].any():
            own = roofs[slice(*np.searchsorted(roof_owners, [building, building + 1]))]
            # An outline's flat roof is no sheet, but it ends a slab too.
            decks = own[(np.ptp(own[..., 1], axis=1) < 1e-6) & (_seen_from_above(own) >= _TELLING / 2), 0, 1]
            heights = np.append(corners[rows[is_telling[rows]], ::2, 1], decks)
            solid = solid_boxes(corners[rows[is_wall[rows]], ::2], own, heights, meter)
            node = np.full(len(solid), building)
            found.append(Boxes.between(node, tree.axes[tree.nodes.basis[node]], solid[:, 0], solid[:, 1]))
    return Boxes.join(found)


def _opaque_openings(tree: ParseTree, leaves: Boxes, opaque: Mask) -> tuple[Boxes, Mask]:
    """The windows and doors that opaque faces fill, and the nodes at or below those."""
    plugs, is_plug = faces.openings(tree), np.zeros(len(tree.nodes), bool)
    is_plug[plugs.node] = True
    above = tree.nearest(is_plug)
    normals = tree.axes[:, 2]
    is_parallel = (normals[tree.leaves.basis] * normals[tree.nodes.basis[above[leaves.node]]]).sum(axis=1) > 1 - 1e-9
    facing = opaque & boxes.made_of(tree, QUAD, BOX) & is_parallel
    filled = np.bincount(above[leaves.node], faces.areas(leaves) * facing, len(tree.nodes))
    is_plug[plugs.node[filled[plugs.node] < 0.99 * faces.areas(plugs)]] = False
    is_plug[above[leaves.node[~opaque]]] = False
    return plugs.take(is_plug[plugs.node]), is_plug[above]


def _roofs(tree: ParseTree, leaves: Boxes, wanted: Mask, sheets: Boxes) -> tuple[Lanes, Floats]:
    """The triangles that look up, along their buildings' axes: by building, and then the largest first."""
    wedges = leaves.take(wanted & boxes.made_of(tree, WEDGE))
    drawn = [(QUAD, sheets), (WEDGE, wedges), (TRIANGLE, boxes.triangles_of(tree, leaves, wanted))]
    owners = np.concatenate([np.repeat(tree.buildings[some.node], len(form.triangles)) for form, some in drawn])
    corners = np.concatenate([some.points(form.positions)[:, form.triangles].reshape(-1, 3, 3) for form, some in drawn])
    plan = _seen_from_above(corners)
    rows = np.lexsort((-plan, owners))
    rows = rows[plan[rows] >= _ROOF / 2]
    return owners[rows], _local(tree, owners[rows], corners[rows])


def _seen_from_above(triangles: Floats) -> Floats:
    """Each one's area, which is negative if it looks down."""
    return np.asarray(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 1] / 2)


def _local(tree: ParseTree, nodes: Lanes, points: Floats) -> Floats:
    return np.asarray(np.einsum("npj,nkj->npk", points, tree.axes[tree.nodes.basis[nodes]]))
