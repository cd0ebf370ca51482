"""The operations that add leaves to the parse tree."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cityloom.base import limits
from cityloom.engine import cuts, masses, prices, shapes
from cityloom.engine.cuts import TINY, Cut
from cityloom.engine.faults import LimitFault, require
from cityloom.engine.operators import whole
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Cases, Column, Lanes, alike, choose, groups, plain, take
from cityloom.geometry import primitives
from cityloom.geometry.primitives import BOX, FALLING_TRIANGLE, QUAD, RISING_TRIANGLE, WEDGE, Primitive
from cityloom.rules import Material

Paint = Material | Cases
SOLID = 3


class Brush(NamedTuple):
    """Some lanes of a call: the node of each, and its material's number."""

    nodes: Lanes
    material: Column


@builtin
def fill(site: Site, s: Shapes, material: Paint) -> None:
    brush = brush_of(site, material)
    if s.cut.is_absent:
        return _boxes(site, brush, s, BOX, QUAD)
    for kind, part_brush, part in each_by(brush, s, s.cut.kind):
        site.meter.step(len(part_brush.nodes), 128)
        if kind == cuts.NOTCH:
            _notched(site, part_brush, part)
        elif kind == cuts.TAPER:
            _tapered(site, part_brush, part)
        elif kind >= cuts.OUTLINE:
            _outlined(site, part_brush, part)
        else:
            _boxes(site, part_brush, part, BOX, QUAD)
    return None


@builtin
def draw(site: Site, s: Shapes, primitive: str, material: Paint, segments: Column) -> None:
    brush, is_solid = brush_of(site, material), (s.size.x > 0) & (s.size.y > 0) & (s.size.z > 0)
    if primitive == "box":
        return _boxes(site, brush, s, BOX, QUAD)
    if primitive == "quad":
        return _boxes(site, brush, shapes.either(is_solid, shapes.far_face(s, 2), s), BOX, QUAD)
    if primitive != "cylinder":
        site.remark("warning", f"a {primitive} needs a solid shape", s.real & (is_solid ^ True), "extrude it first")
        s = s.only_where(is_solid)
    if primitive == "wedge":
        return _boxes(site, brush, s, WEDGE, QUAD)
    segments = whole(choose(s.real, segments, 3.0), "segments")
    require((segments >= 3) & (segments <= 128), "segments must be from 3 to 128, not {:g}", segments)
    for count, part_brush, part in each_by(brush, s, segments):
        sides = count * (count // 2 if primitive == "sphere" else 2)
        site.meter.charge_for_miss(prices.SIDE_MADE, sides, primitives.round_primitive, primitive, count)
        solid, flat = (primitives.round_primitive(kind, count) for kind in (primitive, "disc"))
        _boxes(site, part_brush, part, solid, flat)
    return None


def brush_of(site: Site, material: Paint) -> Brush:
    numbers = site.run.tree.materials
    if isinstance(material, Cases):
        of_option = np.array([numbers[option] for option in material.options if type(option) is Material])
        return Brush(site.nodes, of_option[material.codes])
    return Brush(site.nodes, numbers[material])


def form_of(s: Shapes) -> Column:
    """The axis along which each shape is flat, or SOLID."""
    x, y, z = (alike(size == 0) for size in s.size)
    return SOLID - x * 3 - y * 2 - z * 1


def each_by(brush: Brush, s: Shapes, codes: Column) -> Iterator[tuple[int, Brush, Shapes]]:
    """The real shapes, grouped by a small whole number."""
    codes = choose(s.real, codes, -1)
    low, high = (int(codes.min()), int(codes.max())) if type(codes) is np.ndarray else (int(codes), int(codes))
    if low == high >= 0:
        yield low, brush, s
    elif high >= 0:
        bare = s._replace(place=0.0, siblings=1.0, family=0, brood=-1, real=True)
        for code, lanes in groups(np.asarray(codes, np.intp) + 1):
            if code:
                yield code - 1, take(brush, lanes), take(bare, lanes)


def _boxes(site: Site, brush: Brush, s: Shapes, solid: Primitive, flat: Primitive) -> None:
    for form, part_brush, part in each_by(brush, s, form_of(s)):
        if form == SOLID:
            add_leaves(site, part_brush, part, solid)
        else:
            add_leaves(site, part_brush, shapes.reorient(part, shapes.UPRIGHT_TURNS[form]), flat)


def add_leaves(site: Site, brush: Brush, s: Shapes, primitive: Primitive) -> None:
    _append(site, brush, s, site.run.tree.primitives[primitive], len(brush.nodes) * len(primitive.positions))


def _append(site: Site, brush: Brush, s: Shapes, primitive: Column, vertices: int) -> None:
    tree, count = site.run.tree, len(brush.nodes)
    if len(tree.materials.items) > limits.MATERIALS:
        raise LimitFault("materials", limits.MATERIALS)
    site.meter.add(leaves=count, vertices=vertices)
    site.meter.charge(prices.LEAF_SET)
    tree.leaves.append(count, s, node=brush.nodes, primitive=primitive, material=brush.material)


def _notched(site: Site, brush: Brush, s: Shapes) -> None:
    """The walls, and the wings' tops and bottoms: no face is inside."""
    present = masses.notch(s).present
    _boxes(site, brush, s.only_where(present ^ True), BOX, QUAD)
    s = s.only_where(present)
    walls, wings = masses.wall_count(s), masses.wing_count(s)
    site.meter.charge(prices.WALL[1], times=int(np.max(walls) * np.any(s.size.y) + np.max(wings)))
    for index in range(int(np.max(walls)) if np.any(s.size.y) else 0):
        _boxes(site, brush, masses.wall(float(index), s, walls).only_where(index < walls), BOX, QUAD)
    for index in range(int(np.max(wings))):
        wing = masses.wing(float(index), s, wings).only_where(index < wings)
        _boxes(site, brush, shapes.face(wing, "top"), BOX, QUAD)
        _boxes(site, brush, shapes.face(wing, "bottom").only_where(s.size.y > 0), BOX, QUAD)


def _outlined(site: Site, brush: Brush, s: Shapes) -> None:
    """The walls, and a face of its own for each polygon's top and bottom."""
    from cityloom.engine.outlines.faces import caps, lying, walls
    from cityloom.engine.outlines.table import outlined_lanes

    table, tree = site.run.outlines, site.run.tree
    s = lying(s.with_cut_kind(np.broadcast_to(s.cut.kind, len(brush.nodes))))
    s = s.with_cut_kind(np.full(len(brush.nodes), cuts.OUTLINE))
    _boxes(site, brush, s.only_where((s.size.x == 0) | (s.size.z == 0)), BOX, QUAD)
    if np.any(s.size.y):
        sides, owner = walls(table, site.bases, s)
        if len(owner):
            _boxes(site, take(brush, owner), sides, BOX, QUAD)
    for lid in (shapes.face(s, "top"), shapes.face(s, "bottom").only_where(s.size.y > 0)):
        if len(lanes := outlined_lanes(lid)):
            faces, which = caps(table, lid, lanes)
            numbers, sizes = np.array([(tree.primitives[face], len(face.positions)) for face in faces])[which].T
            upright = shapes.reorient(take(lid, lanes), shapes.UPRIGHT_TURNS[1])
            _append(site, take(brush, lanes), upright, numbers, int(sizes.sum()))


def _tapered(site: Site, brush: Brush, s: Shapes) -> None:
    """Level bands, cut where a slanted edge enters the box. Each is a rectangle between two right triangles."""
    (x, bottom, _), (width, height, _), (_, a, b, c, d) = s.corner, s.size, s.cut

    def crossing(offset: Column, slope: Column, low: Column, high: Column) -> Column:
        """The height at which offset + slope·y is zero, kept from `low` to `high`; `high` if it never is."""
        return plain(np.where(slope != 0, np.clip(np.divide(-offset, slope), low, high), high))

    top = bottom + height
    for offset, slope in ((a - c, b - d), (a - x - width, b), (c - x, d)):
        top = crossing(offset, slope, bottom, top)
    entries = crossing(a - x, b, bottom, top), crossing(c - x - width, d, bottom, top)
    box = s._replace(cut=Cut())
    for low, high in pairwise((bottom, plain(np.minimum(*entries)), plain(np.maximum(*entries)), top)):
        if np.any(high - low > TINY):
            band = box.along(1, low, high - low).only_where(high - low > TINY)
            (begin, end), (top_begin, top_end) = (cuts.span(s.cut, s.corner, s.size, y) for y in (low, high))
            left, middle, right = (
                band.along(0, start, stop - start).only_where(stop - start > TINY)
                for start, stop in pairwise((begin, top_begin, top_end, end))
            )
            _boxes(site, brush, middle, BOX, QUAD)
            for part, quarters, triangle in ((left, 3, RISING_TRIANGLE), (right, 1, FALLING_TRIANGLE)):
                wedge_or_face = shapes.either(s.size.z > 0, shapes.quarter_turn(part, quarters), part)
                _boxes(site, brush, wedge_or_face, WEDGE, triangle)
