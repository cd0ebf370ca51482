"""A shape's properties, the operations that size and place one, and the checks on their lengths."""

import numpy as np

from cityloom.base import limits
from cityloom.engine import rotation, shapes
from cityloom.engine.faults import require
from cityloom.engine.operators import negate, whole
from cityloom.engine.outlines import cutting
from cityloom.engine.shapes import AXES, FACES, TINY, Shapes, snap
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Sizes, Vectors, choose, greatest, least, magnitude, plain

Length = Column | Sizes
ROTATION_STEPS = 64
_TOO_FAR = f"{{:g}} m is past the limit of {limits.METRES:,.0f} m"


def distance(s: Shapes, value: Length, axis: int = 0) -> Column:
    """A signed length in metres. A relative one is of the shape's size along `axis`. Only real shapes are checked."""
    if type(value) is float and s.real is True and abs(value) <= limits.METRES:
        return value
    if isinstance(value, Sizes):
        require(value.weight == 0, "flex() only has a meaning in split()", hint="use rel() for a share of the size")
        value = value.fraction * s.size[axis]
    value = choose(s.real, value, 0.0)
    if not -limits.METRES <= least(value) <= greatest(value) <= limits.METRES:
        require(magnitude(value) <= limits.METRES, _TOO_FAR, value)
    return value


def length(s: Shapes, value: Length, axis: int = 0) -> Column:
    value = distance(s, value, axis)
    if least(value) < -TINY:
        require(value >= -TINY, "a size cannot be negative, and this is {:g}", value)
    return value


def positive(s: Shapes, value: Length, axis: int = 0) -> Column:
    value = length(s, value, axis)
    if least(value) <= TINY:
        require((value > TINY) | negate(s.real), "the size of each part must be above zero, not {:g}", value)
    return value


def clipped(site: Site, whole: Shapes, part: Shapes) -> Shapes:
    """A part of a box, with its share of the outline."""
    return cutting.clipped(site.run.outlines, whole, part, site.frame.size) if whole.has_outline else part


@builtin
def center(site: Site, s: Shapes) -> Vectors:
    return site.in_city(s.basis, s.middle)


@builtin
def pitch(site: Site, s: Shapes) -> Column:
    x, y, z = np.moveaxis(site.bases.axes(s.basis)[..., 1], -1, 0)
    upward = choose(s.size.x == 0, x, choose(s.size.y == 0, y, z))
    degrees: Column = np.round(np.degrees(np.arccos(np.clip(upward, -1, 1))), 6)
    return plain(degrees)


@builtin
def resize(site: Site, s: Shapes, x: Length | None, y: Length | None, z: Length | None) -> Shapes:
    return shapes.resize(s, [None if size is None else length(s, size, axis) for axis, size in enumerate((x, y, z))])


@builtin
def inset(site: Site, s: Shapes, d: Column) -> Shapes:
    d = distance(s, d)
    box = shapes.inset(s, d)
    return cutting.inset(site.run.outlines, s, box, d, site.frame.size) if s.has_outline else box


@builtin
def setback(
    site: Site, s: Shapes, front: Length, right: Length, back: Length, left: Length, top: Length, bottom: Length
) -> Shapes:
    rest = s
    for axis, (low, high) in enumerate(((left, right), (bottom, top), (back, front))):
        if type(low) is not float or type(high) is not float or low or high:
            rest = shapes.shrink(rest, axis, distance(s, low, axis), distance(s, high, axis))
    return clipped(site, s, rest)


@builtin
def strip(site: Site, s: Shapes, face: str, d: Length) -> Shapes:
    axis, is_high = FACES[face]
    depth = plain(np.minimum(length(s, d, axis), s.size[axis]))
    corner = s.corner[axis] + (s.size[axis] - depth if is_high else 0.0)
    return clipped(site, s, s.along(axis, corner, snap(depth)).only_where(depth > TINY))


@builtin
def extrude(site: Site, s: Shapes, d: Column) -> Shapes:
    return shapes.extrude(s, length(s, d))


@builtin
def move(site: Site, s: Shapes, x: Length, y: Length, z: Length) -> Shapes:
    corner = list(s.corner)
    for axis, step in enumerate((x, y, z)):
        if type(step) is not float or step:
            corner[axis] = corner[axis] + distance(s, step, axis)
    return s._replace(corner=Vectors(*corner))


@builtin
def rotate(site: Site, s: Shapes, axis: str, degrees: Column, pivot: str) -> Shapes:
    site.meter.step(site.frame.size, ROTATION_STEPS)
    return rotation.rotate(site.bases, s, rotation.about(AXES[axis], degrees), rotation.PIVOTS[pivot])


@builtin
def turn(site: Site, s: Shapes, quarters: Column) -> Shapes:
    return shapes.quarter_turn(s, whole(choose(s.real, quarters, 0.0), "a number of quarters") % 4)


@builtin
def align(site: Site, s: Shapes, other: Shapes, x: Column | None, y: Column | None, z: Column | None) -> Shapes:
    site.meter.step(site.frame.size, ROTATION_STEPS)
    (low, size), corner = rotation.box_around(site.bases, other, site.bases.axes(s.basis)), list(s.corner)
    for axis, share in enumerate((x, y, z)):
        if share is not None:
            share = choose(s.real & other.real, share, 0.0)
            require(magnitude(share) <= 100, "align() takes 0 for the low end and 1 for the high end, not {:g}", share)
            corner[axis] = low[axis] + distance(s, share * (size[axis] - s.size[axis]))
    return s._replace(corner=Vectors(*corner)).only_where(other.real)


@builtin
def upright(site: Site, s: Shapes) -> Shapes:
    site.meter.step(site.frame.size, ROTATION_STEPS)
    return rotation.upright(site.bases, s)
