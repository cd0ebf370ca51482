"""The lots that each edge of a block would like: a strip along its street, cut across. They may still overlap."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cityloom.engine import keys
from cityloom.geometry.indices import Mask, Rows, expand
from cityloom.geometry.planar import point_keys
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import cross
from cityloom.sources.lots.blocks import Rim, Streets
from cityloom.sources.lots.measures import MEASURES

#: For points as x and z, the land's height at each.
HeightsAt = Callable[[Floats], Floats]
#: In metres: the least frontage, the least width of a lot on a corner, and the most that land may rise over a lot.
NARROWEST, _CORNER_LOT, _MOST_RISE = 5.0, 11.0, 3.0


class Claims(NamedTuple):
    edge: Rows
    #: Shape (claims, 4, 2): front left, front right, back right and back left.
    corners: Floats
    #: Of two that overlap, the higher keeps the land.
    rank: Floats
    #: Shape (claims, 2): whether each has a street on its left, and on its right.
    is_corner: Mask


def claims_along(rim: Rim, streets: Streets, heights: HeightsAt, seed: int) -> Claims:
    middles, rank = rim.begin + rim.way * rim.length[:, None] / 2, rim.ranks(streets)
    table = np.array([MEASURES.get(word, MEASURES["suburb"]) for word in rim.district])
    width, deepest, shallowest, variety, _ = table.reshape(-1, 5).T
    slope = np.abs(heights(middles + rim.inward * deepest[:, None]) - heights(middles)) / deepest
    depth, rows = (
        np.minimum(deepest, np.maximum(shallowest, _MOST_RISE / slope.clip(1e-6))),
        np.flatnonzero(rim.street >= 0),
    )
    # Lots reach a little further than usual, rather than leave a thread of land between their backs.
    room = rim.room(rows)
    depth[rows] = np.where(room < 1.2 * depth[rows], room, depth[rows])
    left, right = (_End.of(rim, way, rank, depth) for way in (-1, 1))

    length = rim.length - left.given_up - right.given_up
    key = keys.mix(point_keys(middles).view(np.uint64), keys.salted(seed, "lots"))
    width = width * (0.9 + 0.25 * keys.unit(key))
    extra = [np.where(end.has_corner, (_CORNER_LOT - width).clip(0), 0) for end in (left, right)]
    shared = length - extra[0] - extra[1]
    counts = np.rint(shared / width).clip(1).astype(np.intp) * ((length >= NARROWEST) & (rim.street >= 0))
    edge, place = expand(counts)
    # Lots narrow toward the inside of a bend, and must not close up.
    narrowing = ((left.slant - right.slant) * rim.way).sum(axis=1)
    depth = np.minimum(depth, 0.65 * rim.length / narrowing.clip(1e-6))

    def boundary(number: Rows) -> tuple[Floats, Floats]:
        """The front and the back of the line on the left of a lot."""
        is_first, is_last = (number == 0)[:, None], (number == counts[edge])[:, None]
        shift = variety[edge] * (keys.unit(keys.mix(key[edge] + number.astype(np.uint64), 1)) - 0.5)
        along = ((left.given_up + extra[0])[edge] + (number + shift) * (shared / counts.clip(1))[edge])[:, None]
        along = np.where(is_first, 0, np.where(is_last, rim.length[edge, None], along))
        # Only a strip that bends a great deal has all its lines slanted.
        share, fans = along / rim.length[edge, None], (np.abs(narrowing) * depth > 0.5 * width)[edge, None]
        fanned = np.where(fans, left.slant[edge] * (1 - share) + right.slant[edge] * share, 0)
        front = rim.begin[edge] + rim.way[edge] * along
        slant = np.where(is_first, left.slant[edge], np.where(is_last, right.slant[edge], fanned))
        return front, front + (rim.inward[edge] + slant) * depth[edge, None]

    (a, d), (b, c) = boundary(place), boundary(place + 1)
    is_corner = np.column_stack(
        [left.has_corner[edge] & (place == 0), right.has_corner[edge] & (place == counts[edge] - 1)]
    )
    return Claims(edge, np.stack([a, b, c, d], axis=1), rank[edge], is_corner)


class _End(NamedTuple):
    """How each edge's strip ends on one hand."""

    #: How far along the street its last line moves, for each metre into the block.
    slant: Floats
    #: Whether it has the lot on a street corner; and if the other street has that, the frontage that this takes.
    has_corner: Mask
    given_up: Floats

    @classmethod
    def of(cls, rim: Rim, way: int, rank: Floats, depth: Floats) -> "_End":
        other = rim.after if way > 0 else rim.before
        is_corner, has_street = rim.begins_at_corner[other if way > 0 else slice(None)], rim.street[other] >= 0
        cosine, sine = (rim.way * rim.way[other]).sum(axis=1), -way * cross(rim.way, rim.way[other])
        wins = is_corner & (rank > rank[other])
        # A bend is mitred. At a blunt corner, the winner's line follows the other street.
        mitre = -sine / (1 + cosine).clip(0.8) * (has_street & ~is_corner)
        slant = way * np.where(wins, cosine.clip(0) / sine.clip(0.5), mitre)
        given_up = np.where(is_corner & ~wins, depth[other] / sine.clip(0.5), 0)
        return cls(slant[:, None] * rim.way, wins & has_street, given_up)
