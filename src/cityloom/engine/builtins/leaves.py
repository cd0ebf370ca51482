"""The operations that draw a shape, or a primitive in it."""

import numpy as np

from cityloom.engine import prices, shapes
from cityloom.engine.builtins.faces import face
from cityloom.engine.builtins.ground import fill_features
from cityloom.engine.builtins.outlines import inner_box
from cityloom.engine.builtins.painting import Paint, UvMap, add_boxes, brush_of, each_by, paint
from cityloom.engine.faults import require
from cityloom.engine.operators import as_list, listed, numbers, whole
from cityloom.engine.outlines.table import Fronts, put
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Value, choose, magnitude
from cityloom.geometry import curves, primitives
from cityloom.geometry.primitives import WEDGE

_MOST_REPEATS = 10_000


@builtin
def fill(site: Site, s: Shapes, material: Paint, uv: str, scale: Value, offset: Value, cell: Value) -> None:
    brush = brush_of(site, material)
    if site.run.ground and not site.run.copying:
        s = fill_features(site, site.run.ground, brush, s)
    if not (uv == "metres" and scale is None and offset is None and cell is None):
        brush = brush._replace(uv_map=_uv_map(site, s, uv == "fit", scale, offset, cell))
    paint(site, brush, s)


def _uv_map(site: Site, s: Shapes, is_fitted: bool, scale: Value, offset: Value, cell: Value) -> UvMap:
    """As glTF has it, v runs down. A fitted picture's lower left corner is at (0, 1)."""
    scale = (scale, scale) if isinstance(scale, float | bool | np.ndarray) else scale
    scale_u, scale_v = _numbers(site, s, scale, (1.0, 1.0), "scale is a number, or a pair for u and v")
    right, up = _numbers(site, s, offset, (0.0, 0.0), "offset is a pair, for u and v")
    column, row, columns, rows = _numbers(site, s, cell, (0.0, 0.0, 1.0, 1.0), "cell is (column, row, columns, rows)")
    for place, count in ((column, columns), (row, rows)):
        is_within = (whole(place, "a cell's column or row") >= 0) & (place < whole(count, "an atlas's size in cells"))
        require(is_within, "a cell's column and row count from 0, and {:g} is not among {:g}", place, count)
    is_fitted = is_fitted or cell is not None
    if is_fitted:  # a mirrored picture stays where it was
        right, up = right + np.minimum(scale_u, 0), up + np.minimum(scale_v, 0)
    for times, moved in ((scale_u, right), (scale_v, up)) if cell is not None else ():
        stays_within = (np.minimum(times, 0) - moved > -1e-9) & (np.maximum(times, 0) - moved < 1 + 1e-9)
        require(stays_within, "this scale and offset would show the cell's neighbours", hint="repeat the shape instead")
    return UvMap(
        is_fitted, scale_u / columns, scale_v / rows, (column - right) / columns, (row + is_fitted + up) / rows
    )


def _numbers(site: Site, s: Shapes, given: Value, usual: tuple[float, ...], problem: str) -> tuple[Column, ...]:
    if given is None:
        return usual
    items = as_list(listed(site.meter, given))
    require(len(items) == len(usual), problem)
    found = tuple(choose(s.real, numbers(site.meter, item), other) for item, other in zip(items, usual, strict=True))
    for number in found:
        require(magnitude(number) <= _MOST_REPEATS, f"{problem}, each within {_MOST_REPEATS:,}, not {{:g}}", number)
    return found


@builtin
def draw(site: Site, s: Shapes, primitive: str, material: Paint, segments: Column) -> None:
    brush, is_solid = brush_of(site, material), (s.size.x > 0) & (s.size.y > 0) & (s.size.z > 0)
    if primitive == "box":
        return paint(site, brush, s)
    if primitive == "quad":
        return paint(site, brush, shapes.either(is_solid, face(site, s, "front"), s))
    if primitive != "cylinder":
        site.remark("warning", f"a {primitive} needs a solid shape", s.real & (is_solid ^ True), "extrude it first")
        s = s.only_where(is_solid)
    if primitive == "wedge":
        return add_boxes(site, brush, inner_box(site, s), WEDGE)
    segments = whole(choose(s.real, segments, 3.0), "segments")
    require((segments >= 3) & (segments <= 128), "segments must be from 3 to 128, not {:g}", segments)
    for count, part_brush, part in each_by(brush, _room_for_a_round(site, s), segments):
        sides = count * (count // 2 if primitive == "sphere" else 2)
        site.meter.charge_for_miss(prices.SIDE_MADE, sides, primitives.round_primitive, primitive, count)
        solid, flat = (primitives.round_primitive(kind, count) for kind in (primitive, "disc"))
        add_boxes(site, part_brush, part, solid, flat)
    return None


def _room_for_a_round(site: Site, s: Shapes) -> Shapes:
    """A round outline holds a round primitive as large as its box."""
    if not s.has_outline:
        return s
    fronts = Fronts.outlined(s, site.frame.size)
    rings, which = site.run.outlines.distinct(fronts)
    is_round = put(False, site.frame.size, fronts.lanes, curves.is_round(rings)[which])
    return inner_box(site, s._replace(outline=s.outline * ~is_round))
