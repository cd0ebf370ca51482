"""Which district each place of a town is in: what its zoning says, or else what suits its distance from the middle."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.lots.measures import COUNTRY, KNOWN
from cityloom.sources.town.noise import SmoothField
from cityloom.sources.town.patterns import Pattern
from cityloom.sources.zoning.zones import Zones

_FROM_THE_MIDDLE = np.array(["downtown", "centre", "town", "suburb", COUNTRY], object)
Words = NDArray[Any]


class Districts:
    def __init__(self, pattern: Pattern, zones: Zones) -> None:
        self._pattern, self.zones = pattern, zones
        self._unrest = SmoothField.noise(pattern.seed, "districts", float(np.clip(pattern.radius / 3, 150, 1500)))

    def at(self, points: Floats) -> Words:
        """A word of the user's own has the blocks and the lots that the place would have had, or a suburb's."""
        pattern = self._pattern
        # A large town is dense for a smaller share of its width.
        spread = float(np.clip((pattern.radius / 900) ** 0.25, 1, 2))
        out = lengths((points - pattern.middle) / (pattern.size / 2)) + 0.16 * self._unrest.at(points)
        rings = np.array(pattern.rings) + np.array([0.12 * (pattern.radius > 1000), 0, 0, 0])
        found = _FROM_THE_MIDDLE[np.searchsorted(rings / (spread, spread, spread, 1), out.clip(0), side="right")]
        if not self.zones:
            return np.asarray(found)
        zoned = self.zoned(points)
        found[(zoned != "") & (found == COUNTRY)] = "suburb"
        return np.where([word in KNOWN for word in zoned], zoned, found)

    def zoned(self, points: Floats) -> Words:
        """Empty where the zoning names none."""
        return np.array([word or "" for word in self.zones.at(points).get("district", [""] * len(points))], object)
