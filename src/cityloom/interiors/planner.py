"""Plans buildings: lays each out a few times over, finishes the best, and tries again where that falls short."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from cityloom.assets.programme import Programme
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.indices import expand
from cityloom.geometry.polygons import to_rings
from cityloom.interiors.boards import SQUARES
from cityloom.interiors.briefs import Briefs
from cityloom.interiors.cells import cells_of
from cityloom.interiors.columns import Array, ColumnTable, best, numbered
from cityloom.interiors.finishing import Finisher
from cityloom.interiors.lattice import lattice_of
from cityloom.interiors.layout import Draughtsman
from cityloom.interiors.lines import Lines
from cityloom.interiors.model import Bodies, Standards
from cityloom.interiors.plans import Plans
from cityloom.interiors.shells import shells_of
from cityloom.interiors.wings import seams_of, sheets_of, wings_of

#: How many layouts are drawn for a small body in each round. A large one gets one.
_TRIALS = (3, 8, 12)
#: In square metres of outline.
_SMALL = 220
#: The share of a floor that must have a use, or else the body is planned again.
_GOOD_ENOUGH = 0.75


@dataclass
class Outcomes(ColumnTable):
    """For each body, its best attempt so far."""

    #: Its ground floor in the plans, or -1.
    floor: Array
    quality: Array
    is_house: Array
    bedrooms: Array
    #: How far its layouts got; see `Layout.progress`.
    progress: Array


def plan_bodies(
    bodies: Bodies, programmes: list[tuple[Programme, bool]], standards: Standards, meter: Meter
) -> tuple[Plans | None, Outcomes]:
    """Each programme, with whether it is a house's, is tried for the bodies that those before it could not fit.

    The rooms of attempts that were bettered stay in the plans, where nothing refers to them.
    """
    count, parts = len(bodies), list[Plans]()
    outcomes = Outcomes(np.full(count, -1), np.zeros(count), np.zeros(count, bool), *np.zeros((2, count), np.intp))
    is_small = shapely.area(bodies.outline) <= _SMALL
    for programme, is_house in programmes:
        briefs, waiting = Briefs(programme, is_house, standards), np.flatnonzero(outcomes.floor < 0)
        for attempt, trials in enumerate(_TRIALS):
            if not len(waiting):
                break
            row, trial = expand(np.where(is_small[waiting] | is_house, trials, 1 + attempt))
            some = bodies.take(body := waiting[row])
            plans, tried = _attempt(
                replace(some, key=numbered(some.key, 100 * attempt + trial)), briefs, standards, meter
            )
            np.maximum.at(outcomes.progress, body, tried.progress)
            # A house that is short of bedrooms is worth less than any that is not.
            tried.quality /= 1 + is_house * np.maximum(0, some.bedrooms - tried.bedrooms)
            is_better = tried.quality > outcomes.quality[body]
            tried.floor += sum(len(part.floors) for part in parts)
            for name in ("floor", "quality", "is_house", "bedrooms"):
                getattr(outcomes, name)[body[is_better]] = getattr(tried, name)[is_better]
            parts += [plans] if plans and is_better.any() else []
            waiting = waiting[outcomes.quality[waiting] < _GOOD_ENOUGH]
    return Plans.joined(parts) if parts else None, outcomes


def _attempt(bodies: Bodies, briefs: Briefs, standards: Standards, meter: Meter) -> tuple[Plans | None, Outcomes]:
    """Of the bodies that share a lane, only the one with the best layout gets a plan."""
    meter.charge(prices.ATTEMPT, len(bodies))
    shells, wings = shells_of(bodies, standards, briefs.is_house, meter), wings_of(bodies, not briefs.is_house, meter)
    sheets = sheets_of(shells.floors, wings, meter)
    rings = to_rings(sheets.polygon)
    (on_ground,) = np.nonzero(shells.floors.level[sheets.floor] == 0)
    ground, most_cells = rings.take(on_ground), SQUARES if briefs.is_house else None
    bounds, corridor = np.concatenate(ground.bounds, axis=1), briefs.programme.corridor
    lattice = lattice_of(bodies.take(wings.body), Lines.around(ground), bounds, standards, corridor, most_cells)
    cells = cells_of(sheets, Lines.around(rings), lattice, shells, standards, meter)
    layout = Draughtsman(bodies, shells, cells, briefs, standards, meter).lay_out(seams_of(wings))

    is_chosen = np.zeros(len(bodies), bool)
    is_chosen[best(np.isfinite(layout.score), bodies.lane, np.round(layout.score, 3))] = True
    none, is_house = np.zeros(len(bodies)), np.full(len(bodies), briefs.is_house)
    if not is_chosen.any():
        return None, Outcomes(shells.ground, none, is_house, none, layout.progress)
    done = Finisher(bodies, shells, cells, briefs, standards, meter).finish(layout, is_chosen)
    return done.plans, Outcomes(shells.ground, done.quality, is_house, done.bedrooms, layout.progress)
