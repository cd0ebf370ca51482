"""The operations that give a shape an outline, take it away, or measure it."""

import numpy as np

from cityloom.base import limits
from cityloom.engine import prices, shapes
from cityloom.engine.builtins.scopes import Length, length
from cityloom.engine.faults import require
from cityloom.engine.operators import as_list, listed, numbers, whole
from cityloom.engine.outlines import cutting
from cityloom.engine.outlines.table import LEAST_AREA, Fronts, put
from cityloom.engine.shapes import SOLID, UPRIGHT_TURNS, Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Flags, Lanes, Value, Wholes, choose, plain
from cityloom.geometry import curves
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings


def pairs(site: Site, points: Value, least: int, problem: str) -> Floats:
    """A list of pairs of numbers, with shape (lanes, pairs, 2)."""
    rows = [as_list(listed(site.meter, point)) for point in as_list(listed(site.meter, points))]
    require(len(rows) >= least and all(len(row) == 2 for row in rows), problem)
    site.meter.charge(prices.POINT_DRAWN, len(rows) * site.frame.size)
    site.meter.add(values=2 * len(rows) * site.frame.size)
    return np.array([[site.each(numbers(site.meter, one)) for one in row] for row in rows], float).transpose(2, 0, 1)


def plane_of(s: Shapes, of_a_solid: Wholes) -> Wholes:
    """The axis across which a flat shape lies."""
    flat = shapes.flat_axis(s)
    return plain(np.where(flat == SOLID, of_a_solid, flat))


@builtin
def has_outline(site: Site, s: Shapes) -> Flags:
    return s.has_outline and put(False, site.frame.size, Fronts.outlined(s, site.frame.size).lanes, True)


@builtin
def area(site: Site, s: Shapes) -> Column:
    fronts = Fronts.along(s, plane_of(s, np.where(s.outline, s.outline_axis, 1)), True, site.frame.size)
    rings, which = site.run.outlines.distinct(fronts)
    return put(0.0, site.frame.size, fronts.lanes, rings.areas[which] * fronts.rectangles[1].prod(axis=1))


@builtin
def box(site: Site, s: Shapes) -> Shapes:
    return s._replace(outline=0, lie=0)


@builtin
def inner_box(site: Site, s: Shapes) -> Shapes:
    return cutting.inner_box(site.run.outlines, s, site.frame.size)


@builtin
def outline(site: Site, s: Shapes, points: Value) -> Shapes:
    from cityloom.engine.outlines.overlays import checked

    shares = pairs(site, points, 3, "an outline is three or more (u, v) pairs")
    reach = np.abs(shares).max(axis=(1, 2)) * np.maximum(s.size.x, np.maximum(s.size.y, s.size.z))
    require(choose(s.real, reach <= limits.METRES, True), "an outline's points are shares of the box, from 0 to 1")
    is_far = s.real & (np.abs(shares - 0.5).max(axis=(1, 2)) > 2)
    site.remark("warning", "this outline reaches far outside its box", is_far, "its points are shares, from 0 to 1")
    has_width = choose(s.real, s.size.x > 0, True)
    require(has_width, "a shape that is flat in x cannot have an outline", hint="turn it first")
    fronts = Fronts.along(s, plane_of(s, 1), True, site.frame.size)
    (low, size), shares = fronts.rectangles, shares[fronts.lanes]
    # On a lot v runs along z, and so down the lot's front.
    shares[..., 1] = np.where(np.reshape(fronts.turn, (-1, 1)) == UPRIGHT_TURNS[1], 1 - shares[..., 1], shares[..., 1])
    rings, is_sound = checked(site.meter, low[:, None] + shares * size[:, None])
    require(put(True, site.frame.size, fronts.lanes, is_sound), "this outline crosses itself, or has no area")
    return fronts.put_back(s, site.run.outlines.assign(fronts.shapes, rings, tighten=True), with_boxes=True)


@builtin
def ellipse(site: Site, s: Shapes, segments: Column) -> Shapes:
    fronts = Fronts.along(s, plane_of(s, 1), True, site.frame.size)
    counts, which = np.unique(_segments(site, s, fronts, segments), return_inverse=True)
    return _given(site, s, fronts, curves.ellipses(counts), which)


@builtin
def arch(site: Site, s: Shapes, rise: Length | None, pointed: Flags, segments: Column) -> Shapes:
    fronts = Fronts.along(s, plane_of(s, 2), True, site.frame.size)
    (width, height), is_pointed = fronts.rectangles[1].T, fronts.of(pointed) != 0
    if rise is None:
        metres = width * np.where(is_pointed, np.sqrt(0.75), 0.5)
    else:
        metres = fronts.of(choose(s.size.y > 0, length(s, rise, 1), length(s, rise, 2)))
    forms = np.column_stack([np.minimum(metres / height, 1).round(9), is_pointed, _segments(site, s, fronts, segments)])
    forms, which = np.unique(forms, axis=0, return_inverse=True)
    rings = curves.arches(forms[:, 0], forms[:, 1] > 0, forms[:, 2].astype(np.intp))
    return _given(site, s, fronts, rings, which.ravel())


@builtin
def outside(site: Site, s: Shapes) -> Shapes:
    nothing = s._replace(real=False)
    if not (fronts := Fronts.outlined(s, site.frame.size)):
        return nothing
    from cityloom.engine.outlines.overlays import difference

    rings, which = site.run.outlines.distinct(fronts)
    squares = Rings.rectangles(np.zeros((rings.count, 2)), np.ones((rings.count, 2)))
    return _given(site, nothing, fronts, difference(site.meter, squares, rings), which)


def _segments(site: Site, s: Shapes, fronts: Fronts, segments: Column) -> Lanes:
    segments = whole(choose(s.real, segments, 3.0), "segments")
    require((segments >= 3) & (segments <= 128), "segments must be from 3 to 128, not {:g}", segments)
    counts = fronts.of(segments).astype(np.intp)
    site.meter.charge(prices.CURVE, len(counts))
    return counts


def _given(site: Site, s: Shapes, fronts: Fronts, rings: Rings, which: Lanes) -> Shapes:
    """The shapes with outlines that lie in the unit square. Lanes share them, and so share the work of drawing them."""
    share = rings.areas
    numbers = site.run.outlines.add(rings) * (share < 1 - 1e-9)
    return fronts.put_back(s, fronts.shapes._replace(outline=numbers[which], lie=0, real=share[which] > LEAST_AREA))
