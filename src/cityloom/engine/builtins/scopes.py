"""The operations that make shapes from shapes: their arguments' checks. `shapes` has the geometry."""

from functools import partial

import numpy as np

from cityloom import limits
from cityloom.engine import shapes
from cityloom.engine.faults import require
from cityloom.engine.operators import negate, whole
from cityloom.engine.shapes import AXES, FACE_TURNS, TINY, Shapes, choose
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Series
from cityloom.rules import Size

_REPEATED = [partial(shapes.repeated, axis) for axis in range(3)]


def distance(s: Shapes, value: Column) -> Column:
    """A signed length within the limit. A shape that is nothing raises no fault."""
    value = choose(s.real, value, 0.0)
    require(abs(value) <= limits.METRES, f"{{:g}} m is past the limit of {limits.METRES:,.0f} m", value)
    return value


def length(s: Shapes, value: Column) -> Column:
    value = distance(s, value)
    require(value >= -TINY, "a size cannot be negative, and this is {:g}", value)
    return value


@builtin
def resize(site: Site, s: Shapes, x: Column | None, y: Column | None, z: Column | None) -> Shapes:
    return shapes.resize(s, tuple(None if size is None else length(s, size) for size in (x, y, z)))


@builtin
def inset(site: Site, s: Shapes, d: Column) -> Shapes:
    return shapes.inset(s, distance(s, d))


@builtin
def extrude(site: Site, s: Shapes, d: Column) -> Shapes:
    return shapes.extrude(s, length(s, d))


@builtin
def move(site: Site, s: Shapes, x: Column, y: Column, z: Column) -> Shapes:
    return shapes.move(s, tuple(distance(s, step) for step in (x, y, z)))


@builtin
def turn(site: Site, s: Shapes, quarters: Column) -> Shapes:
    return shapes.quarter_turn(s, whole(quarters, "a number of quarters") % 4)


@builtin
def sides(site: Site, s: Shapes) -> Series:
    return Series(4.0, (s,), shapes.side)


@builtin
def top(site: Site, s: Shapes) -> Shapes:
    return shapes.far_face(s, 1)


@builtin
def face(site: Site, s: Shapes, name: str) -> Shapes:
    return shapes.far_face(shapes.reorient(s, FACE_TURNS[name]), 1 if name in ("top", "bottom") else 2)


@builtin
def split(site: Site, s: Shapes, axis: str, sizes: tuple[Column | Size, ...]) -> tuple[Shapes, ...]:
    site.meter.step(site.frame.size, 4 * len(sizes))
    flat = s.real & (s.size[AXES[axis]] == 0)
    if np.any(flat):
        count = np.count_nonzero(np.broadcast_to(flat, site.frame.size))
        site.remark(
            "warning", f"the shape is flat in {axis}, so this split leaves nothing", count, "a lot lies in x and z"
        )
    lengths = [0.0 if type(size) is Size else length(s, size) for size in sizes]
    return shapes.split(s, AXES[axis], lengths, [size.weight if type(size) is Size else None for size in sizes])


@builtin
def repeat(site: Site, s: Shapes, axis: str, size: Column) -> Series:
    size = length(s, size)
    require((size > TINY) | negate(s.real), "a repeat's size must be above zero, not {:g}", size)
    count = shapes.repeat_count(s, AXES[axis], size)
    return Series(count, (s, count), _REPEATED[AXES[axis]])
