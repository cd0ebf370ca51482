"""Lays out houses: every floor is a part of one home, which is carved around its stairs."""

import numpy as np
import shapely

from cityloom.interiors.briefs import STAIRS, WAY
from cityloom.interiors.columns import Array, draw
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.layout import Layout, begun, joining_stairs
from cityloom.interiors.lines import Lines
from cityloom.interiors.model import SQUARES, TOO_LARGE
from cityloom.interiors.suites import Orders, carve_into, numbered_among

#: In square metres of ground floor: a house of several storeys has a hall from somewhere between these.
_WITH_A_HALL = (58, 88)
_MOST_ON_A_FLOOR = 20


def lay_out_houses(drawing: Drawing, seams: Lines) -> Layout:
    cells, briefs, bodies, floors = drawing.cells, drawing.briefs, drawing.bodies, drawing.floors
    enough = np.interp(draw(bodies.key, "hall"), (0, 1), _WITH_A_HALL)
    is_roomy = (shapely.area(floors.inside[drawing.shells.ground]) >= enough) | (bodies.storeys == 1)
    has_hall = is_roomy & ~bodies.is_thrifty | briefs.has_lobby
    layout = begun(drawing, seams, None, has_hall)
    corridors, cut_off = joining_stairs(drawing, layout, 4.0 + 2 * cells.is_lit, 0)
    layout.brief[corridors.is_way & (layout.brief < 0)] = WAY
    layout.plot[:], layout.suite[:] = cells.floor, briefs.house
    is_too_large = (cells.lattice.shape - 2).prod(axis=1) > SQUARES
    layout.score[cut_off] = layout.score[is_too_large] = -np.inf
    layout.progress[is_too_large] = TOO_LARGE

    is_own = (cells.is_usable & (layout.brief < 0) | corridors.is_way) & np.isfinite(layout.score)[drawing.body]
    floor, suite = numbered_among(cells.floor, is_own)
    fewest, most = briefs.fewest * drawing.suits[floor], briefs.most * drawing.suits[floor]
    orders = Orders(drawing.keys[floor], fewest, most, bodies.is_thrifty[floors.body[floor]])
    _share_bedrooms(drawing, floor, orders)
    done = carve_into(layout, drawing, suite, corridors.is_way, orders, drawing.rules.lane)
    counts = np.zeros((len(bodies), len(briefs)), np.intp)
    np.add.at(counts, floors.body[floor], done.counts)
    layout.score += drawing.by_body(floor, done.score)
    layout.score -= 3 * drawing.by_body(cells.floor, cells.area * np.isin(layout.brief, (WAY, STAIRS)))
    layout.score[(counts < briefs.fewest).any(axis=1)] = -np.inf
    return layout


def _share_bedrooms(drawing: Drawing, floor: Array, orders: Orders) -> None:
    """Where a house asks for a number, deal them out among the floors that may have some."""
    if "bedroom" not in drawing.briefs.names:
        return
    row, body = drawing.briefs.names.index("bedroom"), drawing.floors.body[floor]
    may, wanted = (orders.most[:, row] > 0) * 1, drawing.bodies.bedrooms[body]
    before: Array = np.cumsum(may) - may
    count, extra = np.divmod(wanted, np.maximum(1, drawing.by_body(floor, may).astype(np.intp)[body]))
    share = np.minimum(count + (before - before[np.searchsorted(body, body)] < extra), _MOST_ON_A_FLOOR) * may
    # Only so many are needed as leave space for the other rooms that are.
    taken = np.delete(orders.fewest * drawing.briefs.least_area, row, axis=1).sum(axis=1)
    fitting = (shapely.area(drawing.floors.inside[floor]) - 1.3 * taken) // (1.6 * drawing.briefs.least_area[row])
    orders.fewest[wanted > 0, row] = np.minimum(share, np.maximum(1, fitting))[wanted > 0]
    orders.most[wanted > 0, row] = share[wanted > 0]
