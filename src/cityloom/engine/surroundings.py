"""What real data says about start shapes, beyond their attributes."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import Floats

if TYPE_CHECKING:
    import shapely

#: In one index, the start shapes lie this far apart, so that none meets another's walls.
_APART = 8.0 * limits.METRES
#: The most pairs of a face and a stretch that one search can give, before they are counted.
_PAIRS_AT_ONCE = 1_000_000


@dataclass
class Surroundings:
    #: Each one's properties, as text.
    tags: list[dict[str, str]]
    #: Shape (stretches, 6): x and z of both ends of a wall against a neighbour, or of a neighbour's wall within it,
    #: from its start shape's origin; and that neighbour's bottom and top. Those of start shape i are from `firsts[i]`
    #: to `firsts[i + 1]`.
    shared: Floats
    firsts: Lanes

    def near(self, start: Lanes, begin: Floats, end: Floats, gap: float, meter: Meter) -> tuple[Lanes, Lanes]:
        """Pairs of a line and a stretch of its start shape that may lie within `gap`. Points have shape (2, lines)."""
        meter.charge(prices.WALL_LOOKED_UP, len(start))
        boxes, pairs = _boxes(start, begin, end, gap), [np.zeros((2, 0), np.intp)]
        step = max(1, _PAIRS_AT_ONCE // int(np.diff(self.firsts).max()))
        for first in range(0, len(boxes), step):
            pairs.append(self._index.query(boxes[first : first + step]) + np.array([[first], [0]]))
            meter.step(pairs[-1].shape[1], 64)
            meter.charge(prices.PAIR_OF_WALLS, pairs[-1].shape[1])
        meter.step(len(boxes), 64)
        line, stretch = np.hstack(pairs)
        is_own = self._owner[stretch] == start[line]
        return line[is_own], stretch[is_own]

    @cached_property
    def _owner(self) -> Lanes:
        return np.repeat(np.arange(len(self.tags)), np.diff(self.firsts))

    @cached_property
    def _index(self) -> "shapely.STRtree":
        import shapely

        return shapely.STRtree(_boxes(self._owner, self.shared[:, :2].T, self.shared[:, 2:4].T, 0))


def _boxes(start: Lanes, begin: Floats, end: Floats, margin: float) -> NDArray[np.object_]:
    import shapely  # slow to import, and only footprints have neighbours

    shift = np.array([start * _APART, np.zeros(len(start))])
    low, high = np.minimum(begin, end) + shift - margin, np.maximum(begin, end) + shift + margin
    return np.asarray(shapely.box(*low, *high))
