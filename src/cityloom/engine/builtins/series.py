"""Series of the parts of a shape."""

from functools import partial

import numpy as np

from cityloom.engine import shapes
from cityloom.engine.outlines import cutting
from cityloom.engine.prices import Price
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Derivation, Site
from cityloom.engine.values import Column, Lanes, Make, Series, Value, choose, take


def as_parent(site: Site, s: Shapes) -> Shapes:
    """The shape with the key that its children will share. As a column, it also tells the number of lanes."""
    return s._replace(family=site.keys().view(np.int64), brood=-1)


def priced(site: Site, s: Shapes, series: Series, both: tuple[Price, Price], parts: int = 1) -> Series:
    """`both` are the prices of an item of a plain box, and of another shape."""
    return site.priced(series, both[s.has_outline], parts)


def clipping(site: Site, parts: Series) -> Series:
    """A series whose first source is the whole, with each item given its share of the outline."""
    whole = parts.sources[0]
    if not (isinstance(whole, Shapes) and whole.has_outline):
        return parts
    return parts._replace(make=partial(_clipped_item, site.run, parts.make))


def _clipped_item(run: Derivation, make: Make, index: Column, whole: Shapes, *others: Value) -> Value:
    made = make(index, whole, *others)
    parts = tuple(cutting.clipped(run.outlines, whole, part, np.size(whole.family)) for part in shapes.shapes_in(made))
    return parts[0] if type(made) is Shapes else parts


def listed(site: Site, faces: Shapes, owner: Lanes, others: Series | None = None) -> Series:
    """A series of the faces that each lane owns, in order. A lane with none has the items of `others`."""
    count = np.bincount(owner, minlength=site.frame.size)
    length = np.where(count > 0, count * 1.0, 0.0 if others is None else others.length)
    if others is not None and not len(owner):
        return others
    first = np.where(count > 0, np.cumsum(count) - count, -1)
    make = partial(_listed_item, faces, len(owner), others and others.make)
    return Series(length, (first, length, *(others.sources if others else ())), make)


def _listed_item(
    faces: Shapes, total: int, make: Make | None, index: Column, first: Lanes, count: Column, *sources: Value
) -> Shapes:
    face = take(faces, np.clip(first + index, 0, total - 1).astype(np.intp))._replace(place=index, siblings=count)
    if make is None or (is_listed := first >= 0).all():
        return face
    (other,) = shapes.shapes_in(make(choose(is_listed, 0.0, index), *sources))
    return shapes.either(is_listed, face, other)
