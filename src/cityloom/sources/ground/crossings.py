"""Where one way passes over another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import all_near, cross
from cityloom.sources.ground.field import are_heavy
from cityloom.sources.ground.network import LONGEST, Network

#: In metres, from surface to surface: over a road or a railway, under a bridge over a path, and over a path's tunnel.
_OVER_ROAD, _OVER_PATH, _OVER_SUBWAY = 5.7, 5.2, 3.6


class Crossings(NamedTuple):
    """Pairs of segments, with the share of each one's length at which they cross, and the height between them."""

    upper: Rows
    lower: Rows
    upper_share: Floats
    lower_share: Floats
    needed: Floats

    def take(self, rows: NDArray[np.bool_]) -> "Crossings":
        return Crossings._make(column[rows] for column in self)

    def lacking(self, network: Network, heights: Floats) -> Floats:
        """How much further apart each pair must be, given the nodes' heights."""
        (a, b), (c, d) = heights[network.ends[self.upper]].T, heights[network.ends[self.lower]].T
        return np.asarray(self.needed - (a + (b - a) * self.upper_share) + (c + (d - c) * self.lower_share))


def ranks(network: Network) -> Rows:
    """Of two segments that cross, the one of higher rank is above."""
    return np.asarray(network.design("layer") + 100 * network.design("span"), np.intp)


def find_crossings(network: Network) -> Crossings:
    segments, rank, span = network.segments, ranks(network), network.design("span")
    spans = np.flatnonzero(span)
    other, own, _, _ = all_near(network.middles, segments["begin"][spans], segments["end"][spans], LONGEST / 2 + 0.1)
    own = spans[own]
    pairs = np.where(rank[own] > rank[other], [own, other], [other, own])[:, rank[own] != rank[other]]
    upper, lower = np.unique(pairs, axis=1)
    step, apart = segments["end"] - segments["begin"], segments["begin"][lower] - segments["begin"][upper]
    turn = cross(step[upper], step[lower])
    shares = np.array([cross(apart, step[lower]), cross(apart, step[upper])]) / np.where(turn == 0, np.nan, turn)
    meet = (network.ends[upper][:, :, None] == network.ends[lower][:, None]).any(axis=(1, 2))
    needed = np.where(are_heavy(segments)[lower], _OVER_ROAD, np.where(span[lower] < 0, _OVER_SUBWAY, _OVER_PATH))
    return Crossings(upper, lower, shares[0], shares[1], needed).take(
        ((shares >= 0) & (shares <= 1)).all(axis=0) & ~meet
    )
