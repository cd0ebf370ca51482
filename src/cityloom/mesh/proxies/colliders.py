"""Collision shapes: a box for each thing, a ramp for each flight, and the walls and the ground as few large faces."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.base.roles import Role
from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import groups
from cityloom.geometry.primitives import BOX, QUAD, QUADRANGLE, TRIANGLE, Triangles
from cityloom.mesh.layers import where_in_force
from cityloom.mesh.levels.ground import are_ground
from cityloom.mesh.proxies import boxes, faces, ground
from cityloom.mesh.proxies.boxes import FACE, FACET, SOLID, Boxes, Pieces, UnitMesh

#: The attribute by which a grammar steers: "none", "box" or "faces".
COLLISION = "collision"
#: Nodes that are walked through, in or on. Neither they nor those above them become a box.
_STRUCTURE = (
    *(Role.BUILDING, Role.FLOOR, Role.FACADE, Role.LINING, Role.ENTRANCE),
    *(Role.ROOM, Role.DOORWAY, Role.STAIRS, Role.FURNISHING, Role.BOOTH),
)
#: In metres. Nobody walks through what is this narrow, or what is this low and at most this long.
_NARROW, _LOW, _LONG = 1.5, 2.0, 5.0
#: What stands on a foot this narrow, and is at most this wide above, is a post.
_FOOT, _CROWN = 0.6, 8.0
#: So is a great tree: up to this wide, higher than it is wide, and on a foot of at most this share of its width.
_GREAT_CROWN, _TRUNK = 24.0, 0.1
#: A face is left out if it is narrower than the first, or narrower than the second and shorter than the third.
_SLIVER, _STRIP, _SHORT = 0.095, 0.2, 3.0
#: The thickness of what closes a window.
_PANE = 0.05


def colliders(tree: ParseTree, meter: Meter) -> Pieces:
    """Those of all of a shard's layers."""
    leaves, plugs = boxes.scopes(tree, tree.leaves, tree.leaves.node), faces.openings(tree)
    absent = where_in_force(tree, COLLISION, "none") | tree.at_or_below(tree.playing(Role.LIGHTING))
    plugs, is_plugged = plugs.take(~absent[plugs.node]), np.zeros(len(tree.nodes), bool)
    is_plugged[plugs.node] = True
    absent |= tree.at_or_below(is_plugged)
    is_text = np.array([found.name.startswith("text ") for found in tree.primitives], bool)[tree.leaves.primitive]
    left, is_ground = ~absent[leaves.node] & ~is_text, are_ground(tree)
    if is_ground.any():
        left &= ~ground.are_paint(tree, leaves, left, is_ground, meter)

    things, in_thing = _things(tree, leaves, left, meter)
    left &= ~in_thing[leaves.node]
    ramps, in_flight = _ramps(tree, leaves, left)
    left &= ~in_flight
    solids = leaves.take(left & boxes.made_of(tree, BOX))

    # A face stops only what meets its front, and a window of a furnished building is met from both sides.
    backs = plugs.take(np.isin(tree.buildings[plugs.node], tree.buildings[tree.playing(Role.ROOM)])).reversed()
    backs.origin += _PANE * faces.normals(backs)
    flat = [leaves.take(left & boxes.made_of(tree, QUAD)).fronts(), plugs, backs]
    is_owner = tree.playing(Role.ROOM, Role.FLOOR, Role.BUILDING)
    sheets = faces.joined(tree, Boxes.join(flat), tree.nearest(is_owner))
    width, length = np.sort(sheets.sizes[:, :2]).T
    is_needed = (width >= _STRIP) | (length >= _SHORT) | (faces.normals(sheets)[:, 1] > 0.7)  # a threshold is trodden
    sheets = faces.without_paint(tree, sheets.take((width >= _SLIVER) & is_needed))

    facets = boxes.triangles_of(tree, leaves, left & (leaves.sizes[:, :2].min(axis=1) >= _STRIP))
    pieces = [(FACE, sheets), (SOLID, Boxes.join([things, ramps, solids])), (FACET, facets)]
    pieces += ground.surfaces(tree, np.flatnonzero(left & is_ground), meter)
    left &= ~is_ground
    for number, rows in groups(tree.leaves.primitive):
        if (primitive := tree.primitives[number]) not in (QUAD, BOX, TRIANGLE, QUADRANGLE) and left[rows].any():
            pieces.append((_welded(meter, primitive.positions, primitive.triangles), leaves.take(rows[left[rows]])))
    return pieces + _models(tree, absent, meter)


def _things(tree: ParseTree, leaves: Boxes, left: Mask, meter: Meter) -> tuple[Boxes, Mask]:
    """A box for each outermost node that draws something and cannot be walked through; and the nodes in those."""
    nodes, draws = tree.nodes, np.zeros(len(tree.nodes), bool)
    draws[leaves.node[left]] = True
    asked = where_in_force(tree, COLLISION, "box")
    is_open = tree.at_or_above(tree.playing(*_STRUCTURE) | where_in_force(tree, COLLISION, "faces"))
    candidates = asked | (draws & ~is_open)
    is_furniture, is_ground = tree.at_or_below(tree.playing(Role.FURNISHING, Role.ITEM)), tree.playing(Role.GROUND)
    found, in_thing = [], np.zeros(len(nodes), bool)
    # What proves too large is looked into: a pavement is no thing, and the lamps on it are.
    while (tried := tree.outermost(candidates & ~in_thing)).any():
        meter.charge(prices.THINGS_TRIED, len(nodes) + 2 * len(leaves))
        candidates &= ~tried
        rows, above = np.flatnonzero(tried), tree.nearest(tried)
        own = leaves.take(left & tried[above[leaves.node]])
        group, axes = np.searchsorted(rows, above[own.node]), tree.axes[nodes.basis[rows]]
        corners = own.span(axes[group])
        low, high = boxes.spans(len(rows), group, *corners)
        at_foot = corners[0][:, 1] <= low[group, 1] + 0.1
        foot_low, foot_high = boxes.spans(len(rows), group[at_foot], corners[0][at_foot], corners[1][at_foot])
        across, height = (high - low)[:, ::2].max(axis=1), (high - low)[:, 1]
        foot = (foot_high - foot_low)[:, ::2].max(axis=1)
        is_post = (foot <= _FOOT) & (across <= _CROWN)
        is_post |= (foot <= _TRUNK * across) & (across <= np.minimum(height, _GREAT_CROWN))
        is_post &= (height > _LOW) & ~asked[rows] & ~is_furniture[rows]
        low[is_post, ::2], high[is_post, ::2] = foot_low[is_post, ::2], foot_high[is_post, ::2]
        is_small = is_post | is_furniture[rows] | (across <= _NARROW) | ((height <= _LOW) & (across <= _LONG))
        is_small &= ~is_ground[rows]
        is_thing = (is_small & ((high - low).min(axis=1) > 0.001)) | (asked[rows] & (height >= 0))
        found.append(Boxes.between(rows[is_thing], axes[is_thing], low[is_thing], high[is_thing]))
        tried[rows[~is_thing]] = False
        in_thing |= tried[above]
    return Boxes.join(found), in_thing


def _ramps(tree: ParseTree, leaves: Boxes, left: Mask) -> tuple[Boxes, Mask]:
    """A sloping slab for each run of three or more like steps that stairs draw; and the leaves that those were."""
    steps = np.flatnonzero(left & boxes.made_of(tree, BOX) & tree.playing(Role.STAIRS)[leaves.node])
    columns, in_flight = tree.leaves.take(steps), np.zeros(len(leaves), bool)
    key = np.round(np.stack([columns.node, columns.basis, columns.corner[0], columns.size[0], columns.size[2]], 1), 3)
    _, first, flight, count = np.unique(key, axis=0, return_index=True, return_inverse=True, return_counts=True)
    flight, axes = flight.reshape(-1), tree.axes[columns.basis]
    low, high = leaves.take(steps).span(axes)
    order = np.lexsort((high[:, 1], flight))
    lowest, highest = order[np.cumsum(count) - count], order[np.cumsum(count) - 1]
    _, rise, run = (high[highest] - high[lowest]).T / np.maximum(count - 1, 1)
    is_flight = (count >= 3) & (rise > 0.01) & (rise <= 0.4) & (np.abs(np.abs(run) - columns.size[2, first]) < 0.05)
    in_flight[steps[is_flight[flight]]] = True
    # From the floor before the first step to the landing, one riser above the last.
    origin, edges = low[lowest], np.zeros((len(count), 3, 3))
    origin[:, 1], origin[:, 2] = high[lowest, 1] - 2 * rise, np.where(run > 0, low[lowest, 2], high[lowest, 2])
    edges[:, 0, 0], edges[:, 1, 1] = columns.size[0, first], rise
    edges[:, 2, 1], edges[:, 2, 2] = (count + 1) * rise, count * run
    origin[run < 0] += edges[run < 0, 2]  # so that no slab is mirrored
    edges[run < 0, 2] *= -1
    axes = axes[first]
    slabs = Boxes(
        leaves.node[steps[first]], np.einsum("nk,nkj->nj", origin, axes), np.einsum("nek,nkj->nej", edges, axes)
    )
    return slabs.take(is_flight), in_flight


def _welded(meter: Meter, positions: NDArray[Any], triangles: Triangles) -> UnitMesh:
    meter.charge(prices.FORM_WELDED, len(positions) + len(triangles) // 16)
    return UnitMesh.welded(positions, triangles)


def _models(tree: ParseTree, absent: Mask, meter: Meter) -> Pieces:
    """A small copy of a model is a box. A large one is the triangles of its simplest version."""
    pieces: Pieces = []
    as_box, as_faces = (where_in_force(tree, COLLISION, word) for word in ("box", "faces"))
    for model, nodes, pivots, scales in tree.placements:
        copies = Boxes(nodes, pivots.T, tree.axes[tree.nodes.basis[nodes]] * scales.T[:, :, None])
        size = model.bounds[1] - model.bounds[0]
        around = Boxes(nodes, copies.points(model.bounds[:1])[:, 0], copies.edges * size[:, None])
        across, height = around.sizes[:, ::2].max(axis=1), around.sizes[:, 1]
        is_box = as_box[nodes] | (~as_faces[nodes] & ((across <= _NARROW) | ((height <= _LOW) & (across <= _LONG))))
        pieces.append((SOLID, around.take(is_box & ~absent[nodes])))
        if len(large := copies.take(~is_box & ~absent[nodes])):
            simplest = (model, *model.simpler)[-1]
            pieces += [(_welded(meter, part.vertices[:, :3], part.triangles), large) for part in simplest.parts]
    return pieces
