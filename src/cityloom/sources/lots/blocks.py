"""Blocks, which are what streets leave of the land, and the edges that they turn to those streets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Mask, Rows, best_of_each, expand
from cityloom.geometry.polygons import Polygons, edges_in_rings, points_at
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import cross, lengths

#: In metres: how far a block's edge may stray in being made straight.
_STRAIGHT = 0.3
#: The cosine of the turn at which a bend becomes a street corner.
_CORNER = 0.82
_LEAST_BLOCK = 30.0
#: An edge's district is looked up at this interval, and so far into its block.
_LOOK, _WITHIN = 14.0, 9.0
#: The shares of an edge's length at which the room behind it is measured.
_TRIALS = np.array([[0.2], [0.5], [0.8]])
#: For points as x and z, the district of each.
DistrictsAt = Callable[[Floats], NDArray[Any]]


class Streets(NamedTuple):
    lines: Polygons
    #: From each one's centre line to the edge of the blocks beside it.
    reach: Floats
    #: Whether lots may face each.
    has_frontage: Mask


def blocks_between(land: BaseGeometry, streets: Streets) -> Polygons:
    bands = shapely.buffer(streets.lines, streets.reach, quad_segs=2, join_style="mitre", mitre_limit=2)
    blocks = shapely.simplify(shapely.get_parts(shapely.difference(land, shapely.union_all(bands))), _STRAIGHT)
    return np.asarray(shapely.normalize(blocks[shapely.area(blocks) > _LEAST_BLOCK]))


@dataclass(frozen=True)
class Rim:
    """The edges of some blocks. Each runs from left to right as seen from its street."""

    block: Rows
    begin: Floats
    way: Floats
    length: Floats
    #: The edges to its left and its right.
    before: Rows
    after: Rows
    #: Its street, or -1.
    street: Rows
    district: NDArray[Any]

    @classmethod
    def of(cls, blocks: Polygons, streets: Streets, districts: DistrictsAt) -> Self:
        """An edge is divided where its district changes."""
        (block, begin, end), ring = edges_in_rings(blocks)
        parts = np.rint(lengths(end - begin) / _LOOK).clip(1).astype(np.intp)
        edge, part = expand(parts)
        step = ((end - begin) / parts[:, None])[edge]
        begin = begin[edge] + step * part[:, None]
        words = districts(begin + step / 2 + step[:, ::-1] * (_WITHIN, -_WITHIN) / lengths(step)[:, None])
        kept = np.flatnonzero((part == 0) | (words != np.roll(words, 1)))
        block, ring, begin = block[edge[kept]], ring[edge[kept]], begin[kept]
        rows, firsts, ends = np.arange(len(ring)), np.searchsorted(ring, ring), np.searchsorted(ring, ring, "right")
        before, after = (firsts + (rows - firsts + step) % (ends - firsts) for step in (-1, 1))
        end = begin[after]
        middles, faced = points_at((begin + end) / 2), np.flatnonzero(streets.has_frontage)
        line, edge = shapely.STRtree(middles).query(
            streets.lines[faced], "dwithin", streets.reach[faced] + 3 * _STRAIGHT
        )
        gap = shapely.distance(streets.lines[faced[line]], middles[edge]) - streets.reach[faced[line]]
        street, best = np.full(len(ring), -1), best_of_each(edge, -np.round(np.abs(gap), 2))
        street[edge[best]] = faced[line[best]]
        length = lengths(end - begin)
        return cls(block, begin, (end - begin) / length[:, None], length, before, after, street, words[kept])

    @property
    def inward(self) -> Floats:
        return self.way[:, ::-1] * (1, -1)

    @property
    def begins_at_corner(self) -> Mask:
        """Whether the block turns sharply away from the street there."""
        earlier = self.way[self.before]
        return np.asarray(((earlier * self.way).sum(axis=1) < _CORNER) & (cross(earlier, self.way) < 0))

    def ranks(self, streets: Streets) -> Floats:
        """Edges with no corner between them are a side, which ranks by its length times its street's width."""
        goes_on = np.flatnonzero(~self.begins_at_corner & (self.street >= 0) & (self.street[self.before] >= 0))
        side = components(len(self.block), goes_on, self.before[goes_on])
        length = np.bincount(side, self.length)[side]
        return np.asarray(
            (np.round(length, 1) * np.append(streets.reach, 0)[self.street]) + side * 1e-6 * (self.street >= 0)
        )

    def room(self, rows: Rows) -> Floats:
        """How deep each edge's lots can be before they meet those that face the other way."""
        places = (self.begin[rows, None] + self.way[rows, None] * self.length[rows, None, None] * _TRIALS).reshape(
            -1, 2
        )
        own = rows.repeat(len(_TRIALS))
        ray, edge = expand(np.bincount(self.block)[self.block[own]], np.searchsorted(self.block, self.block[own]))
        is_facing = (self.way[edge] * self.way[own[ray]]).sum(axis=1) < -0.75
        ray, edge = ray[is_facing], edge[is_facing]
        inward, apart = self.inward[own[ray]], self.begin[edge] - places[ray]
        turn = cross(inward, self.way[edge])
        ahead, along = cross(apart, self.way[edge]) / turn, cross(apart, inward) / turn
        is_hit = (ahead > 0) & (along >= 0) & (along <= self.length[edge])
        # A block that is too narrow for two rows of lots has one.
        share = np.where((self.street[edge] >= 0) & (ahead > 22), 0.5, 1)
        room = np.full(len(places), np.inf)
        np.minimum.at(room, ray[is_hit], (ahead * share)[is_hit])
        return np.asarray(np.sort(room.reshape(-1, len(_TRIALS)))[:, 1])
