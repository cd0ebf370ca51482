"""Lots as start shapes, and as level plots in the ground."""

from collections.abc import Iterator

import numpy as np
import shapely

from cityloom.geometry.indices import Rows
from cityloom.geometry.polygons import edges_of
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import along_headings, lengths
from cityloom.sources.footprints.footprint import ANY_HEIGHT
from cityloom.sources.footprints.shares import Building
from cityloom.sources.ground.shares import Plots
from cityloom.sources.lots.cutting import Lots
from cityloom.sources.lots.measures import KNOWN, MEASURES, PAVED
from cityloom.sources.zoning.zones import Zones

#: In metres: the ground under a lot lies this far below it, so that what a rule draws on the lot does not flicker.
_UNDER = 1 / 64


def plots_of(lots: Lots, levels: Floats) -> Plots:
    surfaces = np.array(["paving" if word in PAVED else "grass" for word in lots.districts], object)
    return Plots(lots.outlines, levels - _UNDER, np.zeros(len(levels)), np.zeros(len(levels), bool), surfaces)


def as_starts(lots: Lots, rows: Rows, levels: Floats, zones: Zones) -> Iterator[Building]:
    """Some of them. The others are there to be their neighbours."""
    own, (party_owner, party_ends) = lots.take(rows), _party_lines(lots, rows)

    def turned(points: Floats, owner: Rows) -> Floats:
        return along_headings(points - own.gates[owner], own.ways[owner])

    points, owner = shapely.get_coordinates(own.outlines, return_index=True)
    local = turned(points, owner)
    low, high = np.hsplit(shapely.bounds(shapely.set_coordinates(own.outlines.copy(), local)), 2)
    middle = (low + high) / 2
    outlines = shapely.to_wkb(shapely.set_coordinates(own.outlines.copy(), local - middle[owner]), byte_order=1)
    centres = own.gates + own.ways * middle[:, :1] + own.ways[:, ::-1] * (-1, 1) * middle[:, 1:]
    lines = [turned(ends, party_owner) - middle[party_owner] for ends in party_ends]
    shared = np.round(np.column_stack([*lines, np.tile((0, ANY_HEIGHT), (len(party_owner), 1))]), 3) + 0.0
    firsts, zoned = np.searchsorted(party_owner, np.arange(len(rows) + 1)), zones.at(centres)
    for row, name in enumerate(own.ids):
        (x, z), (door_x, door_z) = centres[row].tolist(), np.round(own.gates[row], 3).tolist()
        wishes = {name: column[row] for name, column in zoned.items() if column[row] is not None}
        facts = {"frontage": round(float(own.frontages[row]), 3), "corner": own.corners[row]}
        attributes = (
            wishes | {"district": _district(own.districts[row], wishes)} | facts | {"gate_x": door_x, "gate_z": door_z}
        )
        walls = shared[firsts[row] : firsts[row + 1]].tolist()
        origin, size = [x, float(levels[rows[row]]), z], (high - low)[row].tolist()
        yield Building(name, origin, own.ways[row].tolist(), size, outlines[row], walls, attributes, {})


def _district(laid_out_as: str, wishes: dict[str, object]) -> object:
    """A word of the user's own is passed on, although the lot was cut as one of the known districts."""
    word = wishes.get("district", laid_out_as)
    return laid_out_as if word in KNOWN else word


def _party_lines(lots: Lots, rows: Rows) -> tuple[Rows, tuple[Floats, Floats]]:
    """The edges along which some lots touch another whose building may stand on the same line."""
    is_attached = np.array([MEASURES[word].is_attached for word in lots.districts], bool)
    asking = np.flatnonzero(is_attached[rows])
    owner, begin, end = edges_of(lots.outlines[rows[asking]])
    outward = (end - begin)[:, ::-1] * (-1, 1) / lengths(end - begin)[:, None]
    trials = (begin[:, None] + (end - begin)[:, None] * np.array([[0.25], [0.75]]) + 0.2 * outward[:, None]).reshape(
        -1, 2
    )
    met = shapely.STRtree(lots.outlines[is_attached]).query(shapely.points(trials), "within")[0]
    # What looks to the back keeps its windows, for it faces the neighbour's yard.
    is_side = np.abs((outward * lots.ways[rows[asking[owner]]]).sum(axis=1)) > 0.5
    is_side |= lots.corners[rows[asking[owner]]] != ""
    edges = np.intersect1d(met // 2, np.flatnonzero(is_side & (lengths(end - begin) > 0.8)))
    return asking[owner[edges]], (begin[edges], end[edges])
