"""The operations that divide a shape: splits, repeats and scattered squares."""

from functools import partial

import numpy as np

from cityloom.engine import keys, prices, shapes
from cityloom.engine.builtins.faces import top
from cityloom.engine.builtins.scopes import Length, clipped, length, positive
from cityloom.engine.builtins.series import as_parent, clipping, priced
from cityloom.engine.faults import require
from cityloom.engine.operators import whole
from cityloom.engine.outlines import cutting
from cityloom.engine.shapes import AXES, TINY, Shapes
from cityloom.engine.site import Derivation, Site, builtin
from cityloom.engine.values import Column, Series, Sizes, choose, plain, total


@builtin
def split(site: Site, s: Shapes, axis: str, sizes: tuple[Length, ...]) -> tuple[Shapes, ...]:
    site.meter.step(site.frame.size, 4 * len(sizes))
    if s.has_outline:
        site.meter.charge(prices.SLICE[1], len(sizes) * site.frame.size, len(sizes))
    along = AXES[axis]
    flat = s.real & (s.size[along] == 0)
    site.remark("warning", f"the shape is flat in {axis}, so this split leaves nothing", flat, "a lot lies in x and z")
    lengths = [length(s, _fixed_part(size, s.size[along]) if isinstance(size, Sizes) else size) for size in sizes]
    parts = shapes.split(s, along, lengths, [size.weight if type(size) is Sizes else None for size in sizes])
    return tuple(clipped(site, s, part) for part in parts) if s.has_outline else parts


def _fixed_part(size: Sizes, whole: Column) -> Column:
    return 0.0 if type(size.fraction) is float and not size.fraction else size.fraction * whole


@builtin
def repeat(site: Site, s: Shapes, axis: str, size: Length, gap: Column) -> Series:
    gap = length(s, gap)
    count = shapes.repeat_count(s, AXES[axis], positive(s, size, AXES[axis]), gap)
    parts = Series(count, (as_parent(site, s), count, gap), _REPEATED[AXES[axis]])
    return site.siblings(clipping(site, priced(site, s, parts, prices.SLICE)), s.has_outline)


@builtin
def pattern(site: Site, s: Shapes, axis: str, sizes: tuple[Column, ...]) -> Series:
    site.meter.step(site.frame.size, 4 * len(sizes))
    lengths = [length(s, size) for size in sizes]
    count = shapes.repeat_count(s, AXES[axis], positive(s, total(lengths)), 0.0)
    parts = Series(count, (as_parent(site, s), count, *lengths), _PATTERNED[AXES[axis]])
    parts = priced(site, s, parts, prices.SLICE, len(sizes))
    return site.siblings(clipping(site, parts), s.has_outline, len(sizes))


def _patterned(axis: int, index: Column, s: Shapes, count: Column, *sizes: Column) -> tuple[Shapes, ...]:
    return shapes.split(shapes.repeated(axis, index, s, count, 0.0), axis, [0.0] * len(sizes), sizes)


_REPEATED = [partial(shapes.repeated, axis) for axis in range(3)]
_PATTERNED = [partial(_patterned, axis) for axis in range(3)]


@builtin
def scatter(site: Site, s: Shapes, count: Column, size: Column) -> Series:
    """The surface is cut into cells that each have room for a square, and the squares take different cells."""
    count, size = whole(choose(s.real, count, 0.0), "a count"), positive(s, size)
    require(count >= 0, "a count cannot be negative, and this is {:g}", count)
    s = shapes.either(s.size.x == 0, shapes.quarter_turn(s, 1), s)
    s = shapes.either(s.size.z == 0, s, top(site, s))
    width, depth = s.size.x, s.size.y + s.size.z
    most_across, most_deep = (np.floor(np.divide(side + TINY, size)) for side in (width, depth))
    across = np.clip(np.ceil(np.sqrt(np.divide(count * width, depth))), 1, np.maximum(most_across, 1))
    deep = np.clip(np.ceil(count / across), 1, np.maximum(most_deep, 1))
    across = np.clip(np.ceil(count / deep), 1, np.maximum(most_across, 1))
    count = plain(choose(s.real & (most_across * most_deep > 0), np.minimum(count, across * deep), 0.0))
    squares = Series(
        count, (as_parent(site, s), count, size, plain(across), plain(deep)), partial(_scattered, site.run)
    )
    return site.siblings(priced(site, s, squares, prices.SQUARE), s.has_outline)


def _scattered(
    run: Derivation, index: Column, s: Shapes, count: Column, size: Column, across: Column, deep: Column
) -> Shapes:
    family = np.asarray(s.family).view(np.uint64)
    own = family + np.asarray(index + 1).astype(np.uint64) * np.uint64(keys.salted(0, "scatter"))
    draws = [keys.unit(keys.mix(own, salt)) for salt in range(3)]
    # Each square has a stretch of the cells to itself, and takes one of them.
    first, past = (np.floor(place * across * deep / count) for place in (index, index + 1))
    row, column = np.divmod(first + np.floor((past - first) * draws[0]), across)

    def within(axis: int, cell: Column, cells: Column, draw: Column) -> Column:
        return s.corner[axis] + cell * s.size[axis] / cells + draw * (s.size[axis] / cells - size)

    square = s.along(0, within(0, column, across, draws[1]), size)
    on_wall, on_lot = (square.along(axis, within(axis, row, deep, draws[2]), size) for axis in (1, 2))
    square = shapes.either(s.size.z == 0, on_wall, on_lot)
    if s.has_outline:
        square = square.only_where(cutting.holds(run.outlines, s, square, len(family)))
    return square._replace(place=index, siblings=count, outline=0, lie=0)
