"""Which segments lie on the ground, and how the others are stacked above and below it.

The ground has one height at each point, and so has each tier. So the heights decide this, and not the map alone.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground import field
from cityloom.sources.ground.crossings import Crossings
from cityloom.sources.ground.field import TIERS, bit
from cityloom.sources.ground.network import LONGEST, Network
from cityloom.sources.ground.relief import Relief

#: In metres. Surfaces nearer than the first are one, and those further apart than the second can lie on each other.
_LEVEL, _APART = 1.2, 2.5
#: A footbridge's ramp that is this much higher than the road beside it is a deck too.
_RAISED_PATH = 0.8


class Pairs(NamedTuple):
    """Segments that lie beside or across each other."""

    own: Rows
    other: Rows
    #: From the middle of the first to the second, in plan and in height.
    distance: Floats
    above: Floats
    #: Whether that middle lies beside the second, and not beyond its ends.
    is_abreast: Mask

    @classmethod
    def of(cls, network: Network) -> Self:
        own, other, distance, share = network.beside(LONGEST / 2)
        above = network.segments["heights"].mean(axis=1)[own] - field.along(network.segments, other, share)
        return cls(own, other, distance, above, (share > 0) & (share < 1))


def stack(network: Network, crossings: Crossings, relief: Relief) -> None:
    """Fill in the segments' `tier`, `joins` and `goes_on`."""
    pairs = Pairs.of(network)
    _move_portals(network, pairs, crossings, relief)
    _add_decks(network, pairs, crossings)
    join(network, pairs)


def join(network: Network, pairs: Pairs) -> None:
    """The same, where it is already known what lies on the ground."""
    _number_tiers(network, pairs)
    side = network.ends * 3 + np.sign(network.segments["tier"])[:, None] + 1
    network.segments["goes_on"] = np.bincount(side.ravel())[side] > 1


def _move_portals(network: Network, pairs: Pairs, crossings: Crossings, relief: Relief) -> None:
    segments, (own, other, distance, above, is_abreast) = network.segments, pairs
    tier, edge, is_passed_under = segments["tier"], field.reach(segments), np.zeros(len(segments), bool)
    is_passed_under[crossings.upper[tier[crossings.lower] < 0]] = True
    # A portal stands back from the street that it opens onto, and a short tunnel runs on past what crosses it.
    in_a_street = (
        field.are_heavy(segments)[other] & is_abreast & (distance < edge[other] + 1) & (np.abs(above) < _APART)
    )
    tier[own[(tier[own] < 0) & (tier[other] == 0) & in_a_street]] = 0
    is_covered = is_passed_under[other] & (above < -_APART - 1) & (distance < segments["half"][own] + edge[other])
    tier[own[(tier[own] == 0) & (tier[other] == 0) & is_covered]] = -1
    # A tunnel that is nowhere under the ground is a passage or an arcade.
    rows = np.flatnonzero(tier < 0)
    ground = field.built_heights(segments[tier == 0], network.middles[rows], relief.at(network.middles[rows]))
    is_deep = np.zeros(len(tier), bool)
    is_deep[rows] = ground - segments["heights"][rows].mean(axis=1) > _APART
    tier[(tier < 0) & ~_joined_to(network, tier < 0, is_deep)] = 0


def _add_decks(network: Network, pairs: Pairs, crossings: Crossings) -> None:
    """A bridge begins early where its bank would bury what passes under it. A road that overhangs another is one."""
    segments, (own, other, distance, above, is_abreast) = network.segments, pairs
    tier, half, edge, is_heavy = segments["tier"], segments["half"], field.reach(segments), field.are_heavy(segments)
    on_ground, (is_passed_over, is_ramp) = (tier[own] == 0) & (tier[other] == 0), np.zeros((2, len(tier)), bool)
    is_passed_over[crossings.lower[tier[crossings.upper] > 0]] = True
    is_by_a_road = on_ground & is_heavy[other] & is_abreast
    is_ramp[own[is_by_a_road & ~is_heavy[own] & (distance < edge[other] + 1) & (above > _RAISED_PATH)]] = True
    tier[own[on_ground & is_passed_over[other] & (above > _APART)]] = 1
    tier[_joined_to(network, is_ramp | (tier > 0), tier > 0)] = 1
    overhangs = np.where(above > _APART, distance < half[own] + edge[other] - 1, distance < half[own] + half[other] - 1)
    tier[own[is_by_a_road & is_heavy[own] & overhangs & (above > _LEVEL)]] = 1
    # A deck does not come down to the ground for a few metres.
    on_deck = np.bincount(network.ends[tier > 0].ravel(), minlength=len(network.points)) > 0
    is_between = (tier == 0) & (on_deck[network.ends].sum(axis=1) > 0) & ~segments["forks"].any(axis=1)
    touched = np.bincount(network.ends[is_between].ravel(), minlength=len(on_deck))
    tier[is_between & (on_deck | (touched > 1))[network.ends].all(axis=1)] = 1


def _joined_to(network: Network, among: Mask, seeds: Mask) -> Mask:
    """Those of some segments that are connected, through only those, to a seed."""
    part = components(len(network.points), *network.ends[among].T)[network.ends[:, 0]]
    return among & np.isin(part, part[among & seeds])


def _number_tiers(network: Network, pairs: Pairs) -> None:
    (own, other, _, above, is_abreast), tier = pairs, network.segments["tier"]
    is_stacked = np.abs(above) > np.where(is_abreast, _LEVEL, 2 * _APART)
    upper, lower = np.where(above > 0, [own, other], [other, own])[:, is_stacked]
    same = np.flatnonzero((np.diff(network.stretch) == 0) & (tier[1:] * tier[:-1] > 0))
    for _ in range(TIERS - 1):
        decks, tunnels = (tier[upper] > 0) & (tier[lower] > 0), (tier[upper] < 0) & (tier[lower] < 0)
        np.maximum.at(tier, upper[decks], np.minimum(tier[lower[decks]] + 1, TIERS))
        np.minimum.at(tier, lower[tunnels], np.maximum(tier[upper[tunnels]] - 1, -TIERS))
        # Tiers change well away from what made them differ.
        for one, beside in ((same, same + 1), (same + 1, same)):
            tier[one] = np.where(np.abs(tier[beside]) > np.abs(tier[one]), tier[beside], tier[one])

    def tiers_of(chosen: Mask) -> NDArray[np.uint8]:
        found = np.zeros(len(tier), np.uint8)
        for one, its in ((own[chosen], other[chosen]), (other[chosen], own[chosen])):
            np.bitwise_or.at(found, one, bit(tier[its].astype(np.intp)).astype(np.uint8))
        return found

    # One that joins a tier and also passes over or under it must not shape that.
    network.segments["joins"] = tiers_of(np.abs(above) < _LEVEL) & ~tiers_of(np.abs(above) > 2 * _LEVEL + 1)
