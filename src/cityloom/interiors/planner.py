"""Plans buildings: lays each out a few times over, finishes the best, and tries again where that falls short."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from cityloom.assets.programme import ProgrammeSpec
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.values import groups
from cityloom.geometry.indices import expand
from cityloom.geometry.polygons import to_rings
from cityloom.interiors.blocks import BlockLayout
from cityloom.interiors.briefs import Briefs
from cityloom.interiors.cells import cells_of
from cityloom.interiors.columns import Array, ColumnTable, best, numbered
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.finishing import finish
from cityloom.interiors.houses import lay_out_houses
from cityloom.interiors.lattice import lattice_of
from cityloom.interiors.lines import Lines
from cityloom.interiors.model import TOO_LARGE, Bodies, Standards
from cityloom.interiors.plans import Plans
from cityloom.interiors.shells import shells_of
from cityloom.interiors.wings import seams_of, sheets_of, wings_of

#: In square metres of outline, the bounds of a small body and of a middling one.
_SIZES = (220, 700)
#: For each round, how many layouts are drawn for a small body, a middling one and a large one.
_TRIALS = ((3, 2, 1), (8, 3, 2), (12, 4, 2))
#: In square metres of their boxes: the largest house that is tried, and the floors that are laid out at once.
_LARGEST_HOUSE, _AT_ONCE = 900, 120_000
#: For each size, the share of the floor that must have a use, or else the body is planned again.
_GOOD_ENOUGH = (0.85, 0.75, 0.7)
#: Flats that are worse than this are tried as one house.
_POOR = 0.74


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
    #: The names of the spaces that it has too few of, or "".
    missing: Array

    @staticmethod
    def none(count: int) -> "Outcomes":
        return Outcomes(*(np.full(count, value) for value in (-1, 0.0, False, 0.0, 0, np.array("", object))))


def plan_bodies(
    bodies: Bodies, programmes: list[tuple[ProgrammeSpec, bool]], standards: Standards, meter: Meter
) -> tuple[Plans | None, Outcomes]:
    """Each programme, with whether it is a house's, is tried for the bodies that those before it could not fit.

    The rooms of attempts that were bettered stay in the plans, where nothing refers to them.
    """
    outcomes, parts = Outcomes.none(len(bodies)), list[Plans]()
    size, spread = np.searchsorted(_SIZES, shapely.area(bodies.outline)), _spread(bodies)
    for number, (programme, is_house) in enumerate(programmes):
        briefs, is_too_large = Briefs(programme, is_house, standards), is_house & (spread > _LARGEST_HOUSE)
        is_open = (outcomes.floor < 0) | is_house & (outcomes.quality < _POOR)
        waiting, progress = np.flatnonzero(is_open & ~is_too_large), TOO_LARGE * is_too_large
        for attempt, counts in enumerate(_TRIALS):
            trials = np.take(counts, size)
            for _, some in groups(
                (np.cumsum((trials * spread * np.minimum(bodies.storeys, 4))[waiting]) // _AT_ONCE).astype(np.intp)
            ):
                row, trial = expand(trials[waiting[some]])
                each = bodies.take(body := waiting[some[row]])
                each.key, each.is_thrifty = numbered(each.key, 100 * attempt + trial), (attempt > 0) & (trial % 2 == 1)
                plans, tried = _attempt(each, briefs, standards, meter)
                np.maximum.at(progress, body, tried.progress)
                tried.floor += sum(len(part.floors) for part in parts)
                if plans and len(better := np.flatnonzero(tried.quality > outcomes.quality[body])):
                    parts.append(plans)
                    for name in ("floor", "quality", "is_house", "bedrooms", "missing"):
                        getattr(outcomes, name)[body[better]] = getattr(tried, name)[better]
            waiting = waiting[outcomes.quality[waiting] < np.take(_GOOD_ENOUGH, size[waiting])]
        outcomes.progress = outcomes.progress if number else progress
    return Plans.joined(parts) if parts else None, outcomes


def _spread(bodies: Bodies) -> Array:
    """The area of the box around each."""
    return np.asarray((bodies.bounds[:, 2:] - bodies.bounds[:, :2]).prod(axis=1))


def _attempt(bodies: Bodies, briefs: Briefs, standards: Standards, meter: Meter) -> tuple[Plans | None, Outcomes]:
    """Of the bodies that share a lane, only the one with the best layout gets a plan."""
    meter.charge(prices.ATTEMPT, len(bodies))
    shells = shells_of(bodies, standards, briefs.is_house, meter)
    wings = wings_of(bodies, shells.entrances.point, not briefs.is_house, meter)
    sheets = sheets_of(shells.floors, wings, meter)
    rings = to_rings(sheets.polygon)
    (on_ground,) = np.nonzero(shells.floors.level[sheets.floor] == 0)
    ground = rings.take(on_ground)
    bounds = np.concatenate(ground.bounds, axis=1)
    lattice = lattice_of(bodies.take(wings.body), Lines.around(ground), bounds, standards, briefs.is_house)
    cells = cells_of(sheets, Lines.around(rings), lattice, shells, standards, meter)
    drawing = Drawing(bodies, shells, cells, briefs, standards, meter)
    blocks = None if briefs.is_house else BlockLayout(drawing, seams_of(wings))
    layout = blocks.layout if blocks else lay_out_houses(drawing, seams_of(wings))

    outcomes = replace(Outcomes.none(len(bodies)), floor=shells.ground, progress=layout.progress)
    is_chosen = np.zeros(len(bodies), bool)
    is_chosen[best(np.isfinite(layout.score), bodies.lane, np.round(layout.score, 3))] = True
    if not is_chosen.any():
        return None, outcomes
    done = finish(drawing, layout, is_chosen)
    if blocks and len(done.failed):
        blocks.carve_again(done.failed)
        done = finish(drawing, layout, is_chosen)
    outcomes.is_house[:], outcomes.bedrooms = briefs.is_house, done.bedrooms
    outcomes.missing = done.missing
    # One that is short of what was asked for is worth less than any that is not.
    outcomes.quality = done.quality / (
        1
        + np.char.count(done.missing.astype(str), "'") / 2
        + briefs.is_house * np.maximum(0, bodies.bedrooms - done.bedrooms)
    )
    return done.plans, outcomes
