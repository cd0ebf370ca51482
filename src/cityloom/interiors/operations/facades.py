"""`bays`: divides an outer wall as the plan behind it needs."""

from functools import partial

import numpy as np

from cityloom.base import limits
from cityloom.engine import prices, rotation, shapes
from cityloom.engine.bases import compose
from cityloom.engine.builtins.series import as_parent
from cityloom.engine.faults import require
from cityloom.engine.operators import whole
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Column, Series, Value, Vectors, cases, choose, plain
from cityloom.geometry.indices import expand
from cityloom.interiors.book import PlanBook
from cityloom.interiors.columns import Array, best
from cityloom.interiors.lines import into, owned_by
from cityloom.interiors.model import BayUse
from cityloom.interiors.operations.planning import book_of
from cityloom.interiors.plans import OuterBays

_USES = ("", *(use.name.lower() for use in list(BayUse)[1:]))
#: In metres: how far a shape may stand from the wall that it is taken for.
_NEAR = 0.2


def bays(site: Site, s: Shapes, count: Column) -> Series:
    count = plain(choose(s.real, whole(count, "a count"), 1.0))
    require((count >= 1) & (count <= limits.METRES), "a wall has 1 to 100,000 bays, not {:g}", count)
    require((s.outline == 0) | (s.real ^ True), "bays() takes a plain wall, and this has an outline")
    s, book = as_parent(site, s), book_of(site)
    if book is None or not np.any(s.real & (s.building >= 0)):
        return site.priced(Series(count * s.real, (s, count), _equal_bay), prices.SLICE[0])
    found = _with_the_rest(_planned(site, book, s), site.each(s.size.x), site.each(s.size.x / count), site.each(s.real))
    counts = np.bincount(found.owner, minlength=site.frame.size)
    sources = s, counts * 1.0, np.cumsum(counts) - counts
    return site.priced(Series(counts * 1.0, sources, partial(_planned_bay, found)), prices.ROOM_WALL)


def _equal_bay(index: Column, s: Shapes, count: Column) -> tuple[Shapes, Value]:
    return shapes.repeated(0, index, s, count, 0.0), ""


def _planned_bay(found: OuterBays, index: Column, s: Shapes, count: Column, first: Array) -> tuple[Shapes, Value]:
    own = found.take(first + np.asarray(index, np.intp))
    bay = s.along(0, s.corner.x + own.span[:, 0], own.span[:, 1] - own.span[:, 0])
    building = np.where(own.use == BayUse.NONE, -1, s.building)
    return bay._replace(place=index, siblings=count, building=building), cases(own.use, _USES)


def _planned(site: Site, book: PlanBook, s: Shapes) -> OuterBays:
    """The plan's bays that lie within each shape, measured from its left end."""
    body = np.maximum(0, site.each(s.building))
    storey = book.storey_at(body, site.each(s.middle.y))
    lanes = np.flatnonzero(site.each(s.real & (s.building >= 0)) & (storey >= 0))
    own = compose(site.bases.axes(site.each(s.basis)), site.bases.axes(book.sites.basis[body]).swapaxes(1, 2))
    left = rotation.along(own.swapaxes(1, 2), Vectors(s.corner.x, s.corner.y, s.corner.z + s.size.z))
    lane, wall = owned_by(book.plans.outer_walls.owner, book.storeys.floor[storey[lanes]])
    site.meter.charge(prices.LINES_PAIRED, 2 * len(wall))
    lane, walls = lanes[lane], book.plans.outer_walls.take(wall)
    # Seen from outside, a wall of the plan runs from right to left.
    place, aside = into(np.stack([left.x, left.z], axis=1)[lane] - walls.begin, walls.axis).T
    width = site.each(s.size.x)[lane]
    overlap = np.minimum(place, walls.length) - np.maximum(place - width, 0)
    is_on = (into(own[lane, 0, ::2], walls.axis)[:, 0] < -0.999) & (abs(aside) < _NEAR) & (overlap > 0)
    chosen = best(is_on, lane, overlap)

    row, bay = owned_by(book.plans.bays.owner, wall[chosen])
    span = place[chosen[row], None] - book.plans.bays.span[bay, ::-1]
    width = width[chosen[row], None]
    found = OuterBays(lane[chosen[row]], span.clip(0, width), book.plans.bays.use[bay])
    return found.take(abs(found.span - span).max(axis=1) < 0.25)


def _with_the_rest(planned: OuterBays, width: Array, pitch: Array, is_real: Array) -> OuterBays:
    """In order, with bays of about the usual width wherever the plan has none."""
    lanes = np.flatnonzero(is_real)
    owner = np.append(lanes, planned.owner)
    starts, stops = np.append(0.0 * lanes, planned.span[:, 1]), np.append(width[lanes], planned.span[:, 0])
    by_start, by_stop = np.lexsort((starts, owner)), np.lexsort((stops, owner))
    owner, start, gap = owner[by_start], starts[by_start], stops[by_stop] - starts[by_start]
    count = np.maximum(1, np.rint(gap / pitch[owner])).astype(np.intp) * (gap > 1e-4)
    row, place = expand(count)
    span = start[row, None] + (gap[row] / count[row])[:, None] * (place[:, None] + np.arange(2))
    found = OuterBays.joined([planned, OuterBays(owner[row], span, np.full(len(row), BayUse.NONE))])
    return found.take(np.lexsort((found.span[:, 0], found.owner)))
