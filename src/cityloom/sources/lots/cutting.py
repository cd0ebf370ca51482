"""Lots that do not overlap, each with a frontage on its street."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.geometry.indices import Mask, Rows, best_of_each
from cityloom.geometry.polygons import Polygons
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import cross
from cityloom.sources.lots.blocks import DistrictsAt, Rim, Streets
from cityloom.sources.lots.measures import MEASURES
from cityloom.sources.lots.strips import NARROWEST, Claims, HeightsAt, claims_along

#: The least area of a lot, and the least share of its hull that it fills.
_SMALLEST, _RAGGED = 50.0, 0.8
#: In metres. Lots that overlap by less only touch.
_TOUCH = 1e-5


class Lots(NamedTuple):
    outlines: Polygons
    #: The middle of each one's frontage, the way from its left end to its right, and its length.
    gates: Floats
    ways: Floats
    frontages: Floats
    #: The nearest point of its street's centre line.
    on_street: Floats
    #: "left", "right" or "both" for a lot that has a street there too.
    corners: NDArray[Any]
    districts: NDArray[Any]

    @property
    def ids(self) -> list[str]:
        """By their gates' metres to the east and the north. No two gates lie so near as to share one."""
        return [f"lot_{x}_{north}" for x, north in np.floor(self.gates * (1, -1)).astype(int).tolist()]

    @property
    def built(self) -> "Lots":
        """Without those in parks and in the open country."""
        return self.take(np.flatnonzero([word in MEASURES for word in self.districts]))

    def take(self, rows: Rows) -> "Lots":
        return Lots._make(np.asarray(column)[rows] for column in self)

    @staticmethod
    def joined(parts: list["Lots"]) -> "Lots":
        return Lots._make(map(np.concatenate, zip(*parts, strict=True)))


def cut_lots(blocks: Polygons, streets: Streets, districts: DistrictsAt, heights: HeightsAt, seed: int) -> Lots:
    rim = Rim.of(blocks, streets, districts)
    claims = claims_along(rim, streets, heights, seed)
    outlines, ways = _settled(claims, blocks[rim.block[claims.edge]]), rim.way[claims.edge]
    left, right = _frontages(outlines, claims.corners[:, 0], ways)
    areas = shapely.area(outlines)
    is_whole = (
        (right - left >= NARROWEST)
        & (areas >= _SMALLEST)
        & (areas >= _RAGGED * shapely.area(shapely.convex_hull(outlines)))
    )
    rows = np.flatnonzero(is_whole)
    gates = claims.corners[rows, 0] + ways[rows] * ((left[rows] + right[rows]) / 2)[:, None]
    words = rim.district[claims.edge[rows]]
    to_street = shapely.shortest_line(streets.lines[rim.street[claims.edge[rows]]], shapely.points(gates))
    corners = np.array(["", "left", "right", "both"], object)[claims.is_corner[rows] @ (1, 2)]
    on_street = shapely.get_coordinates(to_street)[::2]
    return Lots(outlines[rows], gates, ways[rows], (right - left)[rows], on_street, corners, words)


def _settled(claims: Claims, blocks: Polygons) -> Polygons:
    """The largest piece of each claim that is in its block, and that none of higher rank has."""
    corners = claims.corners
    steps = np.roll(corners, -1, axis=1) - corners
    outlines = np.asarray(shapely.polygons(corners))
    outlines[(cross(steps, np.roll(steps, -1, axis=1)) >= 0).any(axis=1)] = shapely.Polygon()
    cores = shapely.polygons(corners + _TOUCH * (corners.mean(axis=1, keepdims=True) - corners))
    cores[shapely.is_empty(outlines)] = shapely.Polygon()
    place = np.argsort(np.argsort(claims.rank, kind="stable"))
    own, other = shapely.STRtree(cores).query(cores, "intersects")
    own, other = (column[np.lexsort((other, own))] for column in (own, other))
    own, other = own[is_lower := place[other] > place[own]], other[is_lower]
    # A claim gives way a hair's breadth further, so that it keeps no thread along the other's edge.
    taken, turn = (
        shapely.buffer(outlines[other], _TOUCH, join_style="mitre"),
        np.arange(len(own)) - np.searchsorted(own, own),
    )
    is_cut: Mask = ~shapely.contains(blocks, cores)
    outlines[is_cut] = shapely.intersection(
        outlines[is_cut], shapely.buffer(blocks[is_cut], _TOUCH, join_style="mitre")
    )
    for number in range(turn.max(initial=-1) + 1):
        outlines[own[turn == number]] = shapely.difference(outlines[own[turn == number]], taken[turn == number])
    is_cut[own] = True
    parts, owner = shapely.get_parts(outlines[is_cut], return_index=True)
    best = best_of_each(owner, shapely.area(parts))
    outlines[np.flatnonzero(is_cut)[owner[best]]] = shapely.simplify(parts[best], 10 * _TOUCH)
    return outlines


def _frontages(outlines: Polygons, begin: Floats, ways: Floats) -> tuple[Floats, Floats]:
    """Where each one's front begins and ends along its street, from the claim's left end."""
    points, owner = shapely.get_coordinates(outlines, return_index=True)
    apart = points - begin[owner]
    along, is_on = (apart * ways[owner]).sum(axis=1), np.abs(cross(apart, ways[owner])) < 1e-3
    first = np.flatnonzero(is_on[1:] & is_on[:-1] & (np.diff(owner) == 0))
    first = first[best_of_each(owner[first], np.abs(along[first + 1] - along[first]))]
    left, right = np.zeros((2, len(outlines)))
    left[owner[first]], right[owner[first]] = np.sort([along[first], along[first + 1]], axis=0)
    return left, right
