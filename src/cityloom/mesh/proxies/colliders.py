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
from cityloom.mesh.proxies import balconies, boxes, faces, ground
from cityloom.mesh.proxies.boxes import FACE, FACET, SOLID, Boxes, Pieces, UnitMesh
from cityloom.mesh.proxies.ramps import ramps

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

    decks = balconies.walked_on(tree)
    things, in_thing = _things(tree, leaves, left, decks, meter)
    left &= ~in_thing[leaves.node]
    slopes, in_flight = ramps(tree, leaves, left)
    left &= ~in_flight
    solids = [things, slopes, leaves.take(left & boxes.made_of(tree, BOX)), balconies.guards(tree, leaves, left, decks)]

    # A face stops only what meets its front, and a window of a furnished building is met from both sides.
    is_furnished = np.isin(tree.buildings, tree.buildings[tree.playing(Role.ROOM)])
    backs = plugs.take(is_furnished[plugs.node]).reversed()
    backs.origin += _PANE * faces.normals(backs)
    flat = [leaves.take(left & boxes.made_of(tree, QUAD)).fronts(), plugs, backs]
    is_owner = tree.playing(Role.ROOM, Role.FLOOR, Role.BUILDING)
    sheets = faces.joined(tree, Boxes.join(flat), tree.nearest(is_owner))
    width, length = np.sort(sheets.sizes[:, :2]).T
    is_trodden = faces.normals(sheets)[:, 1] > 0.7
    is_needed = (width >= _SLIVER) & ((width >= _STRIP) | (length >= _SHORT) | is_trodden)
    # The strips of a threshold are not joined where its wall is askew, and one that is left out would be a gap.
    is_needed |= is_trodden & (is_furnished & ~tree.playing(Role.ROOM))[sheets.node]
    sheets = faces.without_paint(tree, sheets.take(is_needed))

    facets = boxes.triangles_of(tree, leaves, left & (leaves.sizes[:, :2].min(axis=1) >= _STRIP))
    pieces = [(FACE, sheets), (SOLID, Boxes.join(solids)), (FACET, facets)]
    pieces += ground.surfaces(tree, np.flatnonzero(left & is_ground), meter)
    left &= ~is_ground
    for number, rows in groups(tree.leaves.primitive):
        if (primitive := tree.primitives[number]) not in (QUAD, BOX, TRIANGLE, QUADRANGLE) and left[rows].any():
            pieces.append((_welded(meter, primitive.positions, primitive.triangles), leaves.take(rows[left[rows]])))
    return pieces + _models(tree, absent, meter)


def _things(tree: ParseTree, leaves: Boxes, left: Mask, decks: Mask, meter: Meter) -> tuple[Boxes, Mask]:
    """A box for each outermost node that draws something and cannot be walked through; and the nodes in those."""
    nodes, draws = tree.nodes, np.zeros(len(tree.nodes), bool)
    draws[leaves.node[left]] = True
    asked = where_in_force(tree, COLLISION, "box")
    is_open = tree.at_or_above(tree.playing(*_STRUCTURE) | decks | where_in_force(tree, COLLISION, "faces"))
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
