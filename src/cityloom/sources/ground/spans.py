"""A tier of bridges or tunnels, as one cell sees it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.primitives import Floats
from cityloom.sources.ground import field, layout
from cityloom.sources.ground.field import Segments

#: In metres: a deck's thickness and its parapet's height, and the earth over a tunnel.
DECK, PARAPET, COVER = 0.7, 1.15, 0.5
#: A tunnel's height for vehicles and for people. Ground that is not this far above its floor is its mouth.
_HEADROOM, _LOW_HEADROOM, MOUTH = 4.6, 2.7, 2.0
#: Where two tiers overlap on the level, they are this far apart, and so do not flicker.
_APART = 0.015


@dataclass(frozen=True)
class Span:
    tier: int
    #: Its own, and those that it joins.
    segments: Segments

    @cached_property
    def zone(self) -> BaseGeometry:
        return layout.zone_of(self.segments[self.segments["tier"] == self.tier])

    def zone_beside(self, tier: int) -> BaseGeometry | None:
        """Where it meets another tier on the level."""
        joining = self.segments[(self.segments["tier"] == self.tier) & (self.segments["joins"] & field.bit(tier) > 0)]
        return layout.zone_of(joining) if len(joining) else None

    def floor(self, points: Floats) -> Floats:
        return field.span_heights(self.segments, points) + _APART * (self.tier - (1 if self.tier > 0 else -1))

    def ceiling(self, points: Floats) -> Floats:
        raised = self.segments.copy()
        raised["heights"] += np.where(field.are_heavy(raised), _HEADROOM, _LOW_HEADROOM)[:, None]
        return field.span_heights(raised, points)
