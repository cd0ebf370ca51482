"""Checks in metres what was decided in cells.

A room that is too small, too dark or too full of doors for its type becomes a store, and so does all of a suite that
is then without a room that it needs.
"""

import numpy as np
import shapely

from cityloom.interiors import placement
from cityloom.interiors.bays import Bays
from cityloom.interiors.briefs import STORE
from cityloom.interiors.columns import Array
from cityloom.interiors.doors import Drafts
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.floorspace import Floorspace, centimetres, lane_width
from cityloom.interiors.model import BayUse

#: A room keeps its type down to these shares of its least area and its least width.
_SHORTFALL, _NARROWING = 0.87, 0.75


def demote(drawing: Drawing, rooms: Drafts, area: Array, bays: Bays, space: Floorspace) -> Array:
    """Change the rooms that fail. Returns the plots of the suites that do."""
    briefs, is_typed = drawing.briefs, rooms.brief > STORE
    is_dark = briefs.daylight[rooms.brief] & (np.bincount(bays.room, bays.use != BayUse.ENTRANCE, len(rooms)) == 0)
    is_unfit = is_typed & (is_dark | (area < _SHORTFALL * briefs.least_area[rooms.brief]))
    if len(asking := np.flatnonzero(is_typed & briefs.needs[rooms.brief].any(axis=1))):
        sizes, lane = centimetres(briefs.needs[rooms.brief[asking]]), lane_width(drawing.rules.lane)
        is_unfit[asking] |= ~placement.has_place(space, asking, rooms.key[asking], sizes, lane, drawing.meter)
    is_counted = (rooms.suite < 0) & (briefs.most[rooms.brief] > 0)
    is_unfit |= is_counted & (space.size.min(axis=1) < 100 * _NARROWING * briefs.width[rooms.brief])
    rooms.brief[is_unfit] = STORE

    # A house is one suite on all its floors.
    _, first, suite = np.unique(drawing.floors.body[rooms.floor] if briefs.is_house else rooms.plot, True, True)
    counts = np.bincount(suite * len(briefs) + rooms.brief, minlength=len(first) * len(briefs))
    is_due = briefs.holds[rooms.suite[first]] & (drawing.suits[rooms.floor[first]] | briefs.is_house)
    is_lacking = ((counts.reshape(is_due.shape) < briefs.fewest) & is_due).any(axis=1)[suite] & (rooms.suite >= 0)
    rooms.brief[is_lacking & is_typed], rooms.suite[is_lacking] = STORE, -1
    bays.use[(rooms.brief[bays.room] == STORE) & (bays.use != BayUse.ENTRANCE)] = BayUse.WINDOW
    return np.unique(rooms.plot[is_lacking])


def quality(drawing: Drawing, rooms: Drafts, area: Array, bays: Bays) -> Array:
    """For each body, the share of its floor that has a use; or 0 if it lacks an entrance, a purpose or a storey."""
    floors, every = drawing.floors, np.arange(len(drawing.floors))
    useful = np.where(rooms.brief == STORE, 0, np.minimum(area, 1.5 * drawing.briefs.most_area[rooms.brief]))
    useful[rooms.brief < STORE] = area[rooms.brief < STORE]
    worth = (0.3 * area + 0.7 * useful) * floors.repeats[rooms.floor]
    whole = drawing.by_body(every, (1e-9 + shapely.area(floors.inside)) * floors.repeats)
    is_sound = drawing.by_body(rooms.floor[bays.room], bays.use == BayUse.ENTRANCE) > 0
    is_sound &= drawing.by_body(rooms.floor, drawing.briefs.is_main[rooms.brief]) > 0
    is_sound &= drawing.by_body(every, ~np.isin(every, rooms.floor)) == 0
    return np.asarray(np.round(drawing.by_body(rooms.floor, worth) / whole, 4) * is_sound)


def missing(drawing: Drawing, rooms: Drafts) -> Array:
    """For each body, the names of the spaces of which some floor has too few, as one string."""
    briefs, floors = drawing.briefs, drawing.floors
    plots = rooms.take(np.unique(rooms.plot, return_index=True)[1])
    counts = np.zeros((len(floors), len(briefs)), np.intp)
    np.add.at(counts, (plots.floor, np.where(plots.suite >= 0, plots.suite, plots.brief)), 1)
    is_short = np.zeros((len(drawing.bodies), len(briefs)), bool)
    np.logical_or.at(
        is_short, floors.body, (counts < briefs.fewest) & drawing.suits & np.isin(range(len(briefs)), briefs.plots)
    )
    patterns, pattern = np.unique(is_short, axis=0, return_inverse=True)
    lists = [", ".join(dict.fromkeys(repr(briefs.names[row]) for row in np.flatnonzero(one))) for one in patterns]
    return np.asarray(np.array(lists, object)[pattern])
