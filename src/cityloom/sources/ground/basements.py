"""The parts of plinths that are whole storeys high. On a hillside, those are a building's lower floors."""

import numpy as np
import shapely

from cityloom.engine.ground import CELL, COVERS, GroundFeature
from cityloom.geometry.floors import Floors
from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.polygons import edges_of
from cityloom.geometry.proximity import lengths
from cityloom.sources.ground.features import Named
from cityloom.sources.ground.shares import CellShare

#: In metres: a storey's height, the widest and the narrowest bay, and how far before one the ground is measured.
_STOREY, _WIDEST, _NARROWEST, _BEFORE = 3.0, 3.2, 2.0, 0.3


def basements(share: CellShare, floors: Floors, covers: Rows) -> Named:
    """One face for each bay of a wall, from its building's floor down as many storeys as clear the ground."""
    plots = share.plots.take(share.plots.surfaces == "")
    plot, begin, end = edges_of(plots.outlines)
    length = lengths(end - begin)
    count = (np.ceil(length / _WIDEST) * (length >= _NARROWEST)).astype(np.intp)
    edge, bay = expand(count)
    plot, step = plot[edge], (end - begin)[edge] / count[edge, None]
    middle, width = begin[edge] + step * (bay[:, None] + 0.5), lengths(step)
    outward = step[:, ::-1] * (-1, 1) / width[:, None]
    outward[shapely.contains_xy(plots.outlines[plot], *(middle + 0.05 * outward).T)] *= -1

    samples = ((middle + _BEFORE * outward)[:, None] + np.array([[-0.3], [0], [0.3]]) * step[:, None]).reshape(-1, 2)
    under = floors.under(samples, np.zeros(len(samples), np.intp))
    ground = np.where(covers[under] == COVERS.index("plot"), np.inf, floors.heights(samples, under))
    highest = np.where(under >= 0, ground, -np.inf).reshape(-1, 3).max(axis=1)
    storeys = np.floor((plots.levels[plot] - highest) / _STOREY)
    is_own = ((middle >= 0) & (middle < CELL)).all(axis=1) & np.isfinite(storeys) & (storeys > 0)
    for row in np.flatnonzero(is_own).tolist():
        (x, z), (east, south), height = middle[row].tolist(), outward[row].tolist(), _STOREY * float(storeys[row])
        name = f"{x + share.place[0] * CELL:.1f}/{z + share.place[1] * CELL:.1f}"
        centre, size = (x, float(plots.levels[plot[row]]) - height, z), (float(width[row]), height, 0.0)
        yield "basement", GroundFeature(name, centre, (south, -east), size, {}, {})
