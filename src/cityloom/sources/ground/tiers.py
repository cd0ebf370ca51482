"""Which segments lie on the ground, and how the others are stacked above and below it.

The ground has one height at each point, and so has each tier. So the heights decide this, and not the map alone.
"""

import numpy as np

from cityloom.sources.ground.crossings import Crossings
from cityloom.sources.ground.field import TIERS, along, are_heavy, bit, reach
from cityloom.sources.ground.network import LONGEST, Network

#: In metres. Surfaces nearer than the first are one, and those further apart than the second can lie on each other.
_LEVEL, _APART = 1.2, 2.5
#: A path that is this much higher than the road beside it is a ramp or a stair of its own.
_RAISED_PATH = 0.8


def stack(network: Network, crossings: Crossings) -> None:
    """Fill in the segments' `tier`, `joins` and `goes_on`."""
    segments = network.segments
    tier, half, edge, is_heavy = segments["tier"], segments["half"], reach(segments), are_heavy(segments)
    own, other, distance, share = network.beside(LONGEST / 2)
    above = segments["heights"].mean(axis=1)[own] - along(segments, other, share)
    is_abreast = (share > 0) & (share < 1)
    is_passed_over, is_passed_under = np.zeros((2, len(segments)), bool)
    is_passed_over[crossings.lower[tier[crossings.upper] > 0]] = True
    is_passed_under[crossings.upper[tier[crossings.lower] < 0]] = True

    def on_ground() -> np.ndarray:
        return np.asarray((tier[own] == 0) & (tier[other] == 0))

    # A portal stands back from the street that it opens onto, and a short tunnel runs on past what crosses it.
    in_a_street = is_heavy[other] & is_abreast & (distance < edge[other] + 1) & (np.abs(above) < _APART)
    tier[own[(tier[own] < 0) & (tier[other] == 0) & in_a_street]] = 0
    tier[own[on_ground() & is_passed_under[other] & (above < -_APART - 1) & (distance < half[own] + edge[other])]] = -1
    # A bridge begins early where its bank would bury what passes under it, and so does any way that overhangs another.
    buries = is_passed_over[other] | (is_heavy[other] & (distance < half[own] + edge[other]))
    is_a_step = is_heavy[own] & is_heavy[other] & is_abreast & (distance < half[own] + half[other]) & (above > _LEVEL)
    is_ramp = ~is_heavy[own] & is_heavy[other] & is_abreast & (distance < edge[other] + 1) & (above > _RAISED_PATH)
    tier[own[on_ground() & ((buries & (above > _APART)) | is_a_step | is_ramp)]] = 1

    upper, lower = np.where(above > 0, [own, other], [other, own])[
        :, np.abs(above) > np.where(is_abreast, _LEVEL, 2 * _APART)
    ]
    for _ in range(TIERS - 1):
        decks, tunnels = (tier[upper] > 0) & (tier[lower] > 0), (tier[upper] < 0) & (tier[lower] < 0)
        np.maximum.at(tier, upper[decks], tier[lower[decks]] + 1)
        np.minimum.at(tier, lower[tunnels], tier[upper[tunnels]] - 1)

    meets = (np.abs(above) < _LEVEL) & (tier[own] != tier[other])
    for joining, joined in ((own[meets], other[meets]), (other[meets], own[meets])):
        np.bitwise_or.at(segments["joins"], joining, bit(tier[joined].astype(np.intp)).astype(np.uint8))
    side = network.ends * 3 + np.sign(tier)[:, None] + 1
    segments["goes_on"] = np.bincount(side.ravel())[side] > 1
