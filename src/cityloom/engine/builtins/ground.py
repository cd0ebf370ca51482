"""The operations on real ground: asking for its features, standing on it, and painting it."""

from dataclasses import replace

import numpy as np

from cityloom.engine import ground, keys, prices, rotation, shapes
from cityloom.engine.builtins.nodes import goal as ask_for
from cityloom.engine.builtins.painting import Brush, Paint, add_leaves, add_patches, brush_of, paint
from cityloom.engine.builtins.scopes import distance
from cityloom.engine.frame import BATCH, Frame
from cityloom.engine.ground import CELL, COVERS, GroundBook, GroundFeature
from cityloom.engine.outlines.table import Fronts, put
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Flags, Lanes, Vectors, from_each, take
from cityloom.geometry.floors import NORTH_UP
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.geometry.rings import Rings
from cityloom.geometry.tiling import tiles

#: In square metres. Less paint than this is not drawn.
_LEAST_PAINT = 2e-4


@builtin
def features(site: Site, s: Shapes, kind: str, goal: str) -> None:
    if (book := site.run.ground) is None:
        return
    cell = book.cell_of[site.run.tree.nodes.columns.start[site.nodes]]
    asking = np.flatnonzero(site.each(s.real) & (cell >= 0))
    lists = [book.cells[number].features.get(kind, []) for number in cell[asking].tolist()]
    lanes = asking.repeat(np.array([len(some) for some in lists], np.intp))
    site.meter.charge(prices.FEATURE, len(lanes))
    found = [one for some in lists for one in some]
    for first in range(0, len(found), BATCH):
        some, rows = found[first : first + BATCH], site.frame.rows[lanes[first : first + BATCH]]
        own_keys = keys.start_keys(site.run.seed, [f"{kind}/{one.name}" for one in some])
        each = replace(site, frame=Frame.root(site.meter, own_keys, rows))
        attributes = {name: from_each([one.attributes[name] for one in some]) for name in some[0].attributes}
        before = site.run.tree.nodes.length
        ask_for(each, _shapes_of(site, some), goal, attributes)
        book.add(np.arange(before, before + len(some)), some)


def _shapes_of(site: Site, some: list[GroundFeature]) -> Shapes:
    centre, heading, size = (np.array([getattr(one, name) for one in some]).T for name in ("centre", "heading", "size"))
    axes, _ = rotation.level_axes(*heading)
    x, y, z = rotation.along(axes, Vectors(*centre))
    s = Shapes(Vectors(x - size[0] / 2, y, z - size[2] / 2), Vectors(*size), site.bases.add(axes))
    if some[0].outline is None:
        return s
    import shapely  # slow to import, and only real ground has features

    outlines = np.array([one.outline for one in some])
    points, owner = shapely.get_coordinates(outlines, return_index=True)
    turned = (axes[owner][:, ::2, ::2] * points[:, None]).sum(axis=2)
    return site.run.outlines.with_plans(s, shapely.set_coordinates(outlines, turned))


def fill_features(site: Site, book: GroundBook, brush: Brush, s: Shapes) -> Shapes:
    """Draw the shapes that are a feature's own as its part of the ground. Returns the others."""
    nodes, feature = site.run.tree.nodes.columns, book.at(brush.nodes)
    is_own = (feature >= 0) & s.real & (nodes.basis[brush.nodes] == s.basis)
    for axis in range(3) if is_own.any() else ():
        is_own &= (nodes.corner[axis, brush.nodes] == s.corner[axis]) & (nodes.size[axis, brush.nodes] == s.size[axis])
    for lane in np.flatnonzero(is_own).tolist():
        if (patch := book.features[feature[lane]].patch) is None:
            is_own[lane] = False
        else:
            box = Shapes(Vectors(*patch.corner), Vectors(*patch.size))
            add_leaves(site, take(brush, np.array([lane])), box, patch.mesh)
    return s.only_where(~is_own)


@builtin
def on_ground(site: Site, s: Shapes, on: str | None, lean: Flags) -> Shapes:
    book, (lanes, layers) = site.run.ground, _on_cells(site, s)
    if book is None or not len(lanes):
        return s
    site.meter.charge(prices.POINT_GROUNDED, len(lanes))
    own, count = take(s, lanes), site.frame.size
    pivot = Vectors(own.middle.x, own.corner.y, own.middle.z)
    place = np.array(np.broadcast_arrays(*rotation.in_start(site.bases, own.basis, pivot), lanes)[:3]).T
    triangle = book.floors.under(plan := place[:, ::2], layers)
    # A shape on the line between two cells belongs to one of them.
    is_on = (triangle >= 0) & ((plan >= 0) & (plan < CELL)).all(axis=1) & _is_covered(book, triangle, on)
    place[:, 1] = book.floors.heights(plan, triangle)
    basis = np.array(site.each(s.basis))[lanes]
    if len(leaning := np.flatnonzero(site.each(lean)[lanes] & is_on)):
        up = book.floors.normals[triangle[leaning]]
        basis[leaning] = site.bases.add(
            _tilted(site.bases.axes(basis[leaning])[:, 0], up)[:, [0, 2, 1]] * [[1], [1], [-1]]
        )
    x, y, z = rotation.along(site.bases.axes(basis), Vectors(*place.T))
    corner = (
        put(old, count, lanes, new)
        for old, new in zip(s.corner, (x - own.size.x / 2, y, z - own.size.z / 2), strict=True)
    )
    moved = s._replace(corner=Vectors(*corner), basis=put(s.basis, count, lanes, basis))
    return moved.off_its_wall().only_where(put(True, count, lanes, is_on))


@builtin
def drape(site: Site, s: Shapes, material: Paint, on: str | None, lift: Column) -> None:
    book, brush, (lanes, layers) = site.run.ground, brush_of(site, material), _on_cells(site, s)
    lift = distance(s, lift, 1)
    is_on_cell, lot = put(False, site.frame.size, lanes, True), shapes.resize(s, (None, 0.0, None))
    if len(lanes) < site.frame.size:
        paint(site, brush, lot.along(1, lot.corner.y + lift, 0.0).only_where(~is_on_cell))
    if book is None or not (fronts := Fronts.along(lot, 1, is_on_cell, site.frame.size)):
        return
    plans, face = _plans(site, fronts)
    lane = fronts.lanes[face]
    layer = put(0, site.frame.size, lanes, layers)[lane]
    site.meter.charge(prices.TRIANGLE_SOUGHT, _triangles_expected(book, plans, layer))
    piece, triangle = book.floors.meeting(plans, layer)
    site.meter.charge(prices.TRIANGLE_PAINTED, len(piece))
    piece, triangle = piece[is_wanted := _is_covered(book, triangle, on)], triangle[is_wanted]
    site.meter.add(corners=4 * len(piece))
    cut = book.floors.cut(plans.take(piece), triangle).cleaned()
    if len(kept := np.flatnonzero(cut.areas > _LEAST_PAINT)):
        owner, corners, _ = tiles(cut.take(kept))
        lane, triangle = lane[piece[kept[owner]]], triangle[kept[owner]]
        _paint_tiles(site, book, take(brush, lane), corners * NORTH_UP, triangle, take(s, lane), site.each(lift)[lane])


def _on_cells(site: Site, s: Shapes) -> tuple[Lanes, Lanes]:
    """The lanes whose shapes are in cells of ground, and the layer of floors under each."""
    if (book := site.run.ground) is None:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    columns = site.run.tree.nodes.columns
    cell = book.cell_of[columns.start[site.asking_nodes]]
    lanes = np.flatnonzero(site.each(s.real) & (cell >= 0))
    tier = np.append(book.tiers, 0)[book.above(site.asking_nodes[lanes], columns.parent)]
    return lanes, ground.layer(cell[lanes], tier)


def _triangles_expected(book: GroundBook, plans: Rings, layer: Lanes) -> int:
    """How many lie within the plans' boxes, if each cell's were evenly spread. That is known before any is sought."""
    low, high = plans.bounds
    shares = ((high - low) / CELL).clip(max=1).prod(axis=1)
    return int(np.floor(shares * np.bincount(book.floors.layer, minlength=layer.max(initial=0) + 1)[layer]).sum())


def _is_covered(book: GroundBook, triangles: Lanes, cover: str | None) -> np.ndarray:
    return np.full(len(triangles), True) if cover is None else book.covers[triangles] == COVERS.index(cover)


def _plans(site: Site, fronts: Fronts) -> tuple[Rings, Lanes]:
    """Convex outlines that cover some faces as they are seen from above, north up; and the face of each."""
    face, corners, is_triangle = tiles(site.run.outlines.in_metres(fronts))
    s, count = fronts.shapes, len(fronts.lanes)
    axes = np.broadcast_to(site.bases.axes(s.basis), (count, 3, 3))[face, :, None, ::2]
    depth = np.broadcast_to(s.corner.z, count)[face, None, None]
    plans = Rings.of((corners[..., :1] * axes[:, 0] + corners[..., 1:] * axes[:, 1] + depth * axes[:, 2]) * NORTH_UP)
    is_bent = ~is_triangle & ~plans.is_convex
    quadrangles = plans.points.reshape(-1, 4, 2)
    halves = np.r_[quadrangles[~is_bent], quadrangles[is_bent][:, [0, 1, 2, 2]], quadrangles[is_bent][:, [0, 2, 3, 3]]]
    return Rings.of(halves), np.r_[face[~is_bent], face[is_bent], face[is_bent]]


def _tilted(heading: Floats, normal: Floats) -> Floats:
    """The axes of faces that look along `normal`, and whose x is as near to `heading` as that allows."""
    x = heading - normal * (heading * normal).sum(axis=1, keepdims=True)
    x[lengths(x) < 1e-6] = np.cross(normal[lengths(x) < 1e-6], (0, 0, 1))
    x /= lengths(x)[:, None]
    return np.stack([x, np.cross(normal, x), normal], axis=1)


def _paint_tiles(
    site: Site, book: GroundBook, brush: Brush, plans: Floats, triangle: Lanes, s: Shapes, lift: Floats
) -> None:
    """`plans` has shape (tiles, 4, 2), as x and z. Each tile lies over one triangle."""
    y = book.floors.heights(plans.reshape(-1, 2), triangle.repeat(4)).reshape(-1, 4) + lift[:, None]
    axes = _tilted(np.broadcast_to(site.bases.axes(s.basis)[..., 0, :], (len(y), 3)), book.floors.normals[triangle])
    corners = (np.dstack([plans[..., 0], y, plans[..., 1]])[:, :, None] * axes[:, None]).sum(axis=3)
    low, size = corners.min(axis=1), np.ptp(corners, axis=1)[:, :2].clip(1e-9)
    faces = Shapes(Vectors(*low.T), Vectors(size[:, 0], size[:, 1], 0.0), site.bases.add(axes))
    add_patches(site, brush, faces, (corners - low[:, None])[..., :2] / size[:, None], np.zeros((len(y), 5)))
