"""Adds leaves to the parse tree: boxes, and the faces that outlines, textures and curves make different."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cityloom.base import limits
from cityloom.engine import prices, shapes
from cityloom.engine.faults import LimitFault
from cityloom.engine.outlines.faces import edge_faces
from cityloom.engine.outlines.table import Fronts, each
from cityloom.engine.patches import Patches, plain_patches
from cityloom.engine.shapes import FACE_TURNS, SOLID, Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Cases, Column, Flags, Lanes, Wholes, choose, greatest, groups, least, take
from cityloom.geometry.indices import expand
from cityloom.geometry.primitives import BOX, QUAD, QUADRANGLE, TRIANGLE, Floats, Primitive
from cityloom.geometry.rings import Rings
from cityloom.geometry.tiling import tiles
from cityloom.rules import Material

Paint = Material | Cases


class UvMap(NamedTuple):
    """How a texture lies. Its u and v, in textures, are scaled and then shifted."""

    is_fitted: bool
    scale_u: Column
    scale_v: Column
    shift_u: Column
    shift_v: Column


class Brush(NamedTuple):
    """Some lanes of a call: the node of each, and its material's number."""

    nodes: Lanes
    material: Wholes
    uv_map: UvMap | None = None


def brush_of(site: Site, material: Paint) -> Brush:
    numbers = site.run.tree.materials
    if isinstance(material, Cases):
        of_option = np.array([numbers[option] for option in material.options if type(option) is Material])
        return Brush(site.nodes, of_option[material.codes])
    return Brush(site.nodes, numbers[material])


def each_by(brush: Brush, s: Shapes, codes: Column) -> Iterator[tuple[int, Brush, Shapes]]:
    """The real shapes, grouped by a small whole number. They keep only their boxes."""
    codes = choose(s.real, codes, -1)
    low, high = int(least(codes)), int(greatest(codes))
    if low == high >= 0:
        yield low, brush, s
    elif high >= 0:
        bare = Shapes(s.corner, s.size, s.basis)
        for code, lanes in groups(np.asarray(codes, np.intp) + 1):
            if code:
                yield code - 1, take(brush, lanes), take(bare, lanes)


def add_boxes(site: Site, brush: Brush, s: Shapes, solid: Primitive = BOX, flat: Primitive = QUAD) -> None:
    for axis, part_brush, part in each_by(brush, s, shapes.flat_axis(s)):
        if axis == SOLID:
            add_leaves(site, part_brush, part, solid)
        else:
            add_leaves(site, part_brush, shapes.reorient(part, shapes.UPRIGHT_TURNS[axis]), flat)


def add_leaves(site: Site, brush: Brush, s: Shapes, primitive: Primitive, patch: Wholes = 0) -> None:
    tree, count = site.run.tree, len(brush.nodes)
    if len(tree.materials.items) > limits.MATERIALS:
        raise LimitFault("materials", limits.MATERIALS)
    site.meter.add(leaves=count, vertices=count * len(primitive.positions))
    site.meter.charge(prices.LEAF_SET)
    number = tree.primitives[primitive]
    leaves = tree.prototype_leaves if site.run.copying else tree.leaves
    leaves.append(count, s, node=brush.nodes, primitive=number, material=brush.material, patch=patch)


def paint(site: Site, brush: Brush, s: Shapes) -> None:
    """Draw the shapes themselves."""
    is_special: Flags = brush.uv_map is not None or (s.has_outline and s.outline > 0)
    if site.run.walls.has_curves:
        is_special = is_special | np.asarray(site.run.walls.bends(s).any(axis=-1))
    if not np.count_nonzero(is_special):
        return add_boxes(site, brush, s)
    add_boxes(site, brush, s.only_where(is_special ^ True))
    flat = shapes.flat_axis(s)
    axis = np.where(flat < SOLID, flat, np.where(s.outline, s.outline_axis, 1))
    fronts = Fronts.along(s, axis, is_special, len(brush.nodes))
    _add_fronts(site, brush, fronts._replace(shapes=shapes.far_face(fronts.shapes, 2)))
    if solids := fronts.only(each(fronts.shapes.size.z > 0, len(fronts.lanes))):
        backs = shapes.far_face(shapes.reorient(solids.shapes, FACE_TURNS["back"]), 2)
        _add_fronts(site, brush, solids._replace(shapes=backs))
        walls, _, owner = edge_faces(site.run.outlines, site.bases, site.run.walls, solids)
        paint(site, take(brush, owner), walls)
    return None


def _add_fronts(site: Site, brush: Brush, fronts: Fronts) -> None:
    """Every tile of a face has the whole face's box, so that the lower levels keep all of them or none."""
    if not fronts:
        return
    rings, which = site.run.outlines.distinct(fronts)
    _pay_to_tile(site, rings)
    owner, corners, _ = tiles(rings)
    counts = np.bincount(owner, minlength=rings.count)
    site.meter.add(values=4 * int(counts[which].sum()))
    face, tile = expand(counts[which], (counts.cumsum() - counts)[which])
    bends = np.broadcast_to(site.run.walls.bends(fronts.shapes), (len(which), 5))[face]
    s = fronts.shapes
    add_patches(
        site, take(brush, fronts.lanes[face]), take(Shapes(s.corner, s.size, s.basis), face), corners[tile], bends
    )


def _pay_to_tile(site: Site, rings: Rings) -> None:
    # Earcut may go round the whole ring for each ear, and search it for a way to each hole.
    corners = rings.corner_counts * ~rings.is_convex
    site.meter.charge(prices.RING_TRIANGULATED, int(np.count_nonzero(corners[rings.owner])))
    site.meter.charge(prices.EARS_COMPARED, int((corners * corners * (1 + corners // 1000)).sum()))


def add_patches(site: Site, brush: Brush, faces: Shapes, corners: Floats, bends: Floats) -> None:
    """Flat leaves with corners of their own, of shape (faces, 4, 2) and in shares of their boxes.

    `bends` are as `Walls` gives them.
    """
    site.meter.charge(prices.PATCH, len(corners))
    patches = plain_patches(len(corners))
    is_quad = _fills(corners)
    patches["corners"][~is_quad], patches["bends"] = corners[~is_quad], bends[:, :4]
    if brush.uv_map is not None:
        _lay_texture(site, brush, brush.uv_map, faces, patches)
    if not (brush.uv_map and brush.uv_map.is_fitted):
        patches["uv_shift"][:, 0] += bends[:, 4] * patches["uv_scale"][:, 0]
    is_needed = ~is_quad | bends.any(axis=1) | (brush.uv_map is not None)
    numbers = np.zeros(len(corners), np.intp)
    numbers[is_needed] = site.run.tree.patches.add(patches[is_needed])
    is_triangle = (corners[:, 2] == corners[:, 3]).all(axis=1)
    for kind, lanes in groups(np.where(is_quad, 0, 1 + is_triangle)):
        add_leaves(site, take(brush, lanes), take(faces, lanes), (QUAD, QUADRANGLE, TRIANGLE)[kind], numbers[lanes])


def _fills(corners: Floats) -> Flags:
    """Whether each quadrangle is its whole box."""
    (x0, y0), (x1, y1) = (corners[:, 2] - corners[:, 0]).T, (corners[:, 3] - corners[:, 1]).T
    return np.asarray(x0 * y1 - y0 * x1 > 2 - 1e-9)


def _lay_texture(site: Site, brush: Brush, uv_map: UvMap, faces: Shapes, patches: Patches) -> None:
    """A leaf's own UVs are its x and −y in metres. Meshing later divides all by the material's `texture_size`."""
    sizes = np.array([one.texture_size if one.textures else 1 for one in site.run.tree.materials.items])
    metres = sizes[brush.material]
    scale_u, scale_v, shift_u, shift_v = (
        uv_map.scale_u,
        uv_map.scale_v,
        uv_map.shift_u * metres,
        uv_map.shift_v * metres,
    )
    if uv_map.is_fitted:
        scale_u, scale_v = scale_u * metres / faces.size.x, scale_v * metres / faces.size.y
        shift_u, shift_v = shift_u - scale_u * faces.corner.x, shift_v + scale_v * faces.corner.y
    scale, shift = patches["uv_scale"], patches["uv_shift"]
    scale[:, 0], scale[:, 1], shift[:, 0], shift[:, 1] = scale_u, scale_v, shift_u, shift_v
    patches["is_fitted"] = uv_map.is_fitted
