"""What the operations that size and divide boxes do to outlines. Each takes a batch of `total` lanes."""

import numpy as np
from numpy.typing import NDArray

from cityloom.engine import prices
from cityloom.engine.outlines.table import LEAST_AREA, Fronts, Outlines, put, rectangles
from cityloom.engine.shapes import TINY, Shapes
from cityloom.engine.values import Column
from cityloom.geometry import clipping
from cityloom.geometry.inscribed import inner_rectangles
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings


def clipped(table: Outlines, whole: Shapes, part: Shapes, total: int) -> Shapes:
    """`part`, whose box was made from the whole's by moving faces, with its share of the outline."""
    fronts = Fronts.outlined(whole.only_where(part.real), total)
    boxes = rectangles(fronts.turned(part), len(fronts.lanes))
    fronts = fronts.only(np.abs(np.hstack(boxes) - np.hstack(fronts.rectangles)).max(axis=1) > TINY)
    if not fronts:
        return part
    parts = fronts.turned(part)
    low, size = rectangles(parts, len(fronts.lanes))
    rings = _extended(table, fronts, low, low + size)
    return fronts.put_back(part, table.assign(parts, within(table, rings, low, low + size)))


def within(table: Outlines, rings: Rings, low: Floats, high: Floats) -> Rings:
    """What lies of each outline in a rectangle."""
    table.meter.charge(prices.CORNER_CLIPPED, len(rings.points))
    cut = clipping.clipped(rings, low, high)
    area = cut.areas
    is_full, is_empty = area >= (high - low).prod(axis=1) * (1 - 1e-9), area <= LEAST_AREA
    cut = cut.cleaned()
    if len(full := np.flatnonzero(is_full & ~is_empty)):
        cut = cut.replacing(full, Rings.rectangles(low[full], high[full]))
    if len(hard := np.flatnonzero(~is_full & ~is_empty & ~rings.is_convex)):
        from cityloom.engine.outlines.overlays import intersection

        cut = cut.replacing(hard, intersection(table.meter, rings.take(hard), Rings.rectangles(low[hard], high[hard])))
    return cut


def _extended(table: Outlines, fronts: Fronts, low: Floats, high: Floats) -> Rings:
    """The outlines, whose edges on a face of the box have moved out with it."""
    rings, (old_low, size) = table.in_metres(fronts), fronts.rectangles
    old_high = old_low + size
    if not len(grown := np.flatnonzero(((low < old_low - TINY) | (high > old_high + TINY)).any(axis=1))):
        return rings
    from cityloom.engine.outlines.overlays import untangled

    some = rings.take(grown)
    for old, new in ((old_low, np.minimum(low, old_low)), (old_high, np.maximum(high, old_high))):
        for axis in (0, 1):
            some = clipping.extended(some, axis, old[grown, axis], new[grown, axis], TINY)
    return rings.replacing(grown, untangled(table.meter, some))


def inset(table: Outlines, whole: Shapes, box: Shapes, distance: Column, total: int) -> Shapes:
    """`box`, which is the whole's box once inset, with every edge of the outline moved inward."""
    from cityloom.engine.outlines.overlays import offset

    if not (fronts := Fronts.outlined(whole.only_where(box.real), total)):
        return box
    moved = offset(table.meter, table.in_metres(fronts), -fronts.of(distance))
    return fronts.put_back(box, table.assign(fronts.turned(box), moved, tighten=True), with_boxes=True)


def holds(table: Outlines, whole: Shapes, part: Shapes, total: int) -> NDArray[np.bool_]:
    """Whether each part's box lies within the whole's outline."""
    fronts = Fronts.outlined(whole, total)
    low, size = rectangles(fronts.turned(part), len(fronts.lanes))
    rings = table.in_metres(fronts)
    table.meter.charge(prices.CORNER_CLIPPED, len(rings.points))
    return put(True, total, fronts.lanes, clipping.clipped(rings, low, low + size).areas >= size.prod(axis=1) - TINY)


def inner_box(table: Outlines, s: Shapes, total: int) -> Shapes:
    if not s.has_outline:
        return s
    if fronts := Fronts.outlined(s, total):
        rings, which = table.distinct(fronts)
        table.meter.charge(prices.BOX_INSCRIBED, rings.count + len(rings.points) // 8)
        (low, size), shares = fronts.rectangles, inner_rectangles(rings)[which]
        low, size = low + shares[:, 0] * size, (shares[:, 1] - shares[:, 0]) * size
        s = fronts.put_back(s, fronts.shapes.along(0, low[:, 0], size[:, 0]).along(1, low[:, 1], size[:, 1]), True)
    return s._replace(outline=0, lie=0)
