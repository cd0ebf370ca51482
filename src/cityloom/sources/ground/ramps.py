"""Lifts bridges and sinks tunnels, each by as little as clears what it crosses, with ramps on the way there.

Grades and clearances all bound the difference of two heights. So the least shift that meets them is a shortest path.
"""

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground.crossings import Crossings
from cityloom.sources.ground.gradeline import Gradeline
from cityloom.sources.ground.maps import Area, Mode
from cityloom.sources.ground.waters import offshore

#: By mode: the grade that a ramp adds to a way's own, and the most that it may add where there is too little room.
_RAMP, _STEEPEST = np.array([0.07, 0.03, 0.12, 0.6, 0.06, 0]), np.array([0.22, 0.08, 0.65, 0.9, 0.12, 0])
#: A deck falls more gently than its ramps, or it would sag between the things that it crosses.
_ON_A_DECK = 0.4
#: In metres. A tunnel wants to be this deep once it is so far from its portals, and may sink those by so much for it.
_DEPTH, _SHALLOW, _PORTAL_SINKS = 6.0, 30.0, 3.0
#: The most ways that lie above each other; the tries at steeper ramps; and how far from a crossing those reach.
_STACKED, _TRIES, _RAMP_METRES = 5, 3, 150.0


def clear(gradeline: Gradeline, crossings: Crossings, land: Floats, areas: list[Area]) -> None:
    network, tier, count = gradeline.network, gradeline.segments["tier"], len(land)
    is_own = np.isin(np.arange(len(network.ends)), gradeline.rows)
    upper_tier, lower_tier = (network.segments["tier"][rows] for rows in (crossings.upper, crossings.lower))
    on_decks, arch = np.unique(gradeline.ends[:, tier > 0]), np.zeros(count)
    level, out = offshore(areas, network.points[on_decks])
    arch[on_decks] = np.where(out > 0, level + 1.5 + np.minimum(0.1 * out, 3.2) - gradeline.heights[on_decks], 0)
    is_lifted = is_own[crossings.upper] & (lower_tier >= 0)
    _Shift(gradeline, 1, arch, crossings.take(is_lifted)).apply()

    through = np.where(tier < 0, 1.0, 1e9)
    inside = gradeline.arrows.envelope(
        np.where(gradeline.is_grounded, 0, np.inf), gradeline.rises(through, through, np.inf)
    )
    unseen = _PORTAL_SINKS + _RAMP[Mode.ROAD] * inside
    is_deep = (inside > _SHALLOW) & (np.bincount(gradeline.ends[:, tier < 0].ravel(), minlength=count) > 0)
    deeper = np.where(
        is_deep, np.minimum(gradeline.heights - land + _DEPTH, _PORTAL_SINKS + _RAMP[Mode.RAIL] * inside), 0
    )
    # What has been lifted keeps the room that it got. A path dips under a road's bridge, and no road under a path's.
    kept = crossings._replace(
        needed=crossings.needed - crossings.lacking(network, gradeline.heights).clip(0) * is_lifted
    )
    is_sunk = is_own[crossings.lower] & (
        is_lifted | (lower_tier < 0) | gradeline.is_fixed[network.ends[crossings.upper, 0]]
    )
    # Nobody sees two tunnels meet, so no street is dug up to part them.
    most = np.where(upper_tier < 0, unseen[network.ends[crossings.lower, 0]], np.inf)
    sinking = _Shift(gradeline, -1, deeper, kept.take(is_sunk), most[is_sunk])
    is_low = is_lifted & ~is_sunk & (crossings.lacking(network, gradeline.heights) > -1)
    sinking.hold(np.r_[network.ends[crossings.upper[is_low]].ravel(), np.flatnonzero(arch > 0.05)])
    sinking.apply()


class _Shift:
    """Raises some nodes or lowers them, by what is wanted and what crossings need, up to the `most` of each."""

    def __init__(
        self, gradeline: Gradeline, way: int, wanted: Floats, crossings: Crossings, most: Floats | float = np.inf
    ) -> None:
        self._gradeline, self._way, self._wanted, self._most = gradeline, way, wanted, most
        ends = gradeline.network.ends
        self._mover, self._stayer = (ends[rows] for rows in (crossings.upper, crossings.lower)[::way])
        self._share = crossings.lower_share if way > 0 else crossings.upper_share
        self._lacking = crossings.lacking(gradeline.network, gradeline.heights)
        #: From 0 to 1 for each segment: how much steeper than usual its ramp may be.
        self._haste, self._is_held = np.zeros(len(gradeline.rows)), gradeline.is_fixed.copy()

    def hold(self, nodes: Rows) -> None:
        self._is_held[nodes] = True

    def apply(self) -> None:
        """A ramp may run into what cannot move, or lead round to what it crosses and so lift that in its turn."""
        shift, is_short, is_rising = self._least()
        for _ in range(_TRIES):
            if is_short.any():
                self._hasten(is_short)
                shift, is_short, is_rising = self._least()
        for _ in range(_TRIES):
            if is_rising.any():
                self.hold(self._stayer[is_rising])
                shift, is_short, is_rising = self._least()
        # Rounding the ramps' ends must not cost the clearance.
        self.hold(np.r_[self._stayer, self._mover[self._needed(shift) > shift[self._mover].min(axis=1) - 0.5]])
        self._gradeline.heights += self._way * self._gradeline.smoothed(shift, self._is_held, 8.0, 8)

    def _least(self) -> tuple[Floats, Mask, Mask]:
        """Each node's shift, which crossings it does not clear, and which of those would lift themselves for ever."""
        arrows, slack, count = self._gradeline.arrows, self._slack(), len(self._haste)
        opposite = np.r_[slack[count : 2 * count], slack[:count], slack[2 * count :]]
        room = arrows.envelope(np.where(self._is_held, 0, np.inf), opposite)
        shift, nodes = np.zeros(len(room)), np.flatnonzero(self._wanted > 0.05)
        amounts = self._wanted[nodes]
        for _ in range(_STACKED + 1):
            np.maximum.at(shift, nodes, np.minimum(amounts, room[nodes]))
            shift = -arrows.envelope(-shift, slack, nodes)
            needed = self._needed(shift)[:, None]
            is_rising = (np.minimum(needed, room[self._mover]) > shift[self._mover] + 0.05).any(axis=1)
            nodes, amounts = self._mover[is_rising].ravel(), needed[is_rising].repeat(2)
        return shift, needed[:, 0] > shift[self._mover].min(axis=1) + 0.3, np.asarray(is_rising)

    def _needed(self, shift: Floats) -> Floats:
        first, last = shift[self._stayer].T
        return np.asarray(np.minimum(self._lacking + first + (last - first) * self._share, self._most))

    def _hasten(self, crossings: Mask) -> None:
        gradeline, near = self._gradeline, np.full(len(self._wanted), np.inf)
        near[np.r_[self._mover[crossings], self._stayer[crossings]]] = 0
        level = np.ones(len(self._haste))
        near = gradeline.arrows.envelope(near, gradeline.rises(level, level), within=_RAMP_METRES)
        self._haste += np.isfinite(near[gradeline.one]) / _TRIES

    def _slack(self) -> Floats:
        """For each arrow, by how much less its target may shift than its source."""
        gradeline, haste = self._gradeline, self._haste
        mode, heights = gradeline.segments["mode"], self._way * gradeline.heights
        usual = _RAMP[mode] * np.where((gradeline.segments["tier"] > 0) & (mode != Mode.STEPS), _ON_A_DECK, 1)
        ramp = usual + haste * (_STEEPEST[mode] - usual)
        most = np.maximum(gradeline.grades * (1.2 + haste / 2), ramp)
        falls = (heights[gradeline.one] - heights[gradeline.other]) / gradeline.length
        # As a last resort, roads that lie side by side part with a wall between them.
        play = np.where(haste[gradeline.link_row] > 0.9, 6.0, 0.1)
        return gradeline.rises(
            np.minimum(ramp, most - falls).clip(0.01), np.minimum(ramp, most + falls).clip(0.01), play
        )
