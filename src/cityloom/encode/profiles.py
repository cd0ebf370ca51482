"""The two ways to write a GLB. docs/results.md compares them."""

import math
from typing import NamedTuple

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.spec.tables import Spec

#: Just under a millimetre. Start shapes under 16 m get a finer step, of which they span at least `_STEPS_ACROSS`.
_CITY_STEP, _STEPS_ACROSS = 2.0**-10, 2**14


class Profile(NamedTuple):
    name: str
    #: The web profile moves leaves' vertices to multiples of this, in the city's metres. It is a power of two.
    step: float = _CITY_STEP
    #: Whom each file must credit.
    credit: str | None = None

    @classmethod
    def of(cls, spec: Spec, credit: str | None = None) -> "Profile":
        """The same for all of a job's shards, so that they meet."""
        _, exponent = math.frexp(max(spec.subject.extent, 1e-6) / _STEPS_ACROSS)
        return cls(spec.output.profile, min(_CITY_STEP, math.ldexp(0.5, exponent)), credit)

    @property
    def is_web(self) -> bool:
        return self.name == "web"

    def outward(self, corners: Floats) -> Floats:
        """A box's lowest and highest corner, in the city, moved out to hold its vertices as they are written."""
        if not self.is_web:
            return corners
        low, high = corners / self.step
        return np.array([np.floor(low) * self.step, np.ceil(high) * self.step])
