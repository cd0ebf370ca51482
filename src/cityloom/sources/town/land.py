"""The land that a town stands on. Its streets lie on it, so a height follows from its place alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.town.noise import SmoothField
from cityloom.sources.town.shores import TO_THE_ROAD, Shores

#: The grade at which land may rise from the water's banks, and the metres over which that meets the hills.
_VALLEY, _ROUNDING = 0.08, 4.0
#: In metres: how far apart a line's heights are tried.
_SOUNDING = 10.0


class Hills(NamedTuple):
    #: The y at points that are given as x and z.
    at: Callable[[Floats], Floats]
    lowest: float = 0.0


def invented_hills(seed: int, size: Floats, relief: float) -> Hills:
    """Higher hills are also wider, as far as the town has room."""
    step = float(np.clip(11 * relief, 260, max(260, size.max() / 2)))
    large, small = SmoothField.noise(seed, "hills", step), SmoothField.noise(seed, "knolls", step / 2.3)

    def shape(points: Floats) -> Floats:
        return large.at(points) + 0.25 * small.at(points + step / 3)

    across = np.linspace(0, 1, 160)
    heights = shape(np.stack(np.meshgrid(across * size[0], -across * size[1]), axis=-1))
    lowest, scale = heights.min(), relief / np.ptp(heights)
    return Hills(lambda points: (shape(points) - lowest) * scale)


@dataclass(frozen=True)
class TownLand:
    #: None is level land at 0.
    hills: Hills | None
    shores: Shores

    def at(self, points: Floats) -> Floats:
        """Hills give way to a valley round the water."""
        if self.hills is None:
            return np.zeros(points.shape[:-1])
        heights = self.hills.at(points)
        if self.shores.areas:
            inland = (self.shores.ashore(points) - 2 * TO_THE_ROAD).clip(0)
            valley = self.hills.lowest + _VALLEY * inland * inland / (inland + 30)
            overlap = (_ROUNDING - np.abs(heights - valley)).clip(0)
            heights = np.minimum(heights, valley) - overlap * overlap / (4 * _ROUNDING)
        return heights

    def grades(self, begin: Floats, end: Floats) -> Floats:
        """The steepest part of each of some straight lines."""
        if self.hills is None or not len(begin):
            return np.zeros(len(begin))
        length = lengths(end - begin)
        parts = np.ceil(length / _SOUNDING).clip(1).astype(np.intp)
        line, firsts = np.arange(len(parts)).repeat(parts + 1), (parts + 1).cumsum() - parts - 1
        share = (np.arange(len(line)) - firsts[line]) / parts[line]
        rises = np.abs(np.diff(self.at(begin[line] + (end - begin)[line] * share[:, None]), append=0))
        rises[firsts + parts] = 0
        return np.asarray(np.maximum.reduceat(rises, firsts) * parts / length.clip(1e-9))
