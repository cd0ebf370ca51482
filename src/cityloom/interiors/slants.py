"""Moves furniture from the side of its room's rectangle back to the wall that is really there."""

import numpy as np

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import Vectors
from cityloom.geometry.indices import best_of_each
from cityloom.interiors.book import PlanBook
from cityloom.interiors.columns import Array
from cityloom.interiors.floorspace import MARGIN
from cityloom.interiors.lanes import RECESS, STEEPEST
from cityloom.interiors.lines import into, left_of, owned_by
from cityloom.interiors.model import OUTWARD


def against_walls(book: PlanBook, places: Shapes, facing: Array, slack: Array, is_real: Array, meter: Meter) -> Shapes:
    """Each item keeps between the sides of its place, which is wider by `slack`, and comes no further forward."""
    drawn, (x, _, z), (width, _, depth) = book.rooms.drawn[places.room], places.corner, places.size
    lanes = np.flatnonzero(is_real & (book.bases.outlines[drawn] > 0))
    if not len(lanes):
        return places
    lane, edge = owned_by(book.plans.edges.owner, drawn[lanes])
    meter.charge(prices.LINES_PAIRED, 2 * len(edge))
    lane, walls = lanes[lane], book.plans.edges.take(edge)
    x, z, width, depth, basis = (
        np.array(np.broadcast_to(column, len(drawn))) for column in (x, z, width, depth, places.basis)
    )
    # From the back left corner of the place, and along its axes.
    frame, corner = -left_of(OUTWARD[facing[lane]]), np.stack([x, z], axis=1)[lane]
    begin, end = into(walls.begin, frame) - corner, into(walls.end, frame) - corner
    left, right = np.maximum(begin[:, 0], 0), np.minimum(end[:, 0], width[lane])
    slope = (end - begin)[:, 1] / np.maximum((end - begin)[:, 0], 1e-9)
    nearest = begin[:, 1] + np.maximum(slope * (left - begin[:, 0]), slope * (right - begin[:, 0]))
    (behind,) = np.nonzero((right - left > 1e-4) & (nearest < 0) & (nearest > -RECESS - 0.1))
    wall = behind[best_of_each(lane[behind], np.round(nearest[behind], 6))]
    is_along = (right - left > width[lane] - 1e-4)[wall] & (abs(slope[wall]) <= STEEPEST)
    z[lane[wall]] += nearest[wall] + MARGIN

    wall, own = wall[is_along], lane[wall[is_along]]
    axis = into(walls.axis[wall], frame[wall])
    foot = width[own] / 2 + axis[:, 1] * (depth[own] / 2 + MARGIN)
    foot = into(corner[wall] + np.stack([foot, begin[wall, 1] + slope[wall] * (foot - begin[wall, 0])], axis=1), axis)
    x[own], z[own], basis[own] = foot[:, 0] - width[own] / 2, foot[:, 1] + MARGIN, book.bases.edges[edge[wall]]
    corners, sizes = Vectors(x + slack / 2, places.corner.y, z), Vectors(width - slack, places.size.y, depth)
    return places._replace(corner=corners, size=sizes, basis=basis)
