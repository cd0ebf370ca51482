"""What makes each pattern: the lines of its main roads, and the ways in which a block may be cut."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.ground.maps import Design
from cityloom.sources.town.noise import SmoothField, draws
from cityloom.sources.town.roads import AVENUE, MAIN_ROAD, Road


class Pattern(ABC):
    #: In square metres, by district: a block that is larger is cut in two.
    blocks: ClassVar[Mapping[str, float]]
    #: Where downtown, the centre, the town and the suburbs end. The middle of the town's edge is at 1.
    rings: ClassVar[tuple[float, float, float, float]]
    #: In metres. A street that would end this near to a corner of another ends there.
    snap: ClassVar[float] = 4.0
    #: The share of the last cuts that are lanes, in the town and its centre.
    lanes: ClassVar[float] = 0.0

    def __init__(self, seed: int, size: Floats) -> None:
        self.seed, self.size, self.middle = seed, size, size * (0.5, -0.5)
        #: All of the town lies within this of its middle.
        self.radius = float(lengths(size)) / 2

    @abstractmethod
    def main_roads(self) -> Iterator[Road]:
        """They may run past the town's edge."""

    @abstractmethod
    def cuts(self, ring: Floats, inside: Floats, name: str) -> Floats:
        """Shape (cuts, points, 2): lines that run across a block and beyond it. `name` keys what is random."""

    def winding(
        self, ring: Floats, inside: Floats, name: str, step: float = 14.0, most_bend: float = 1 / 130
    ) -> Floats:
        """Cuts in all directions, by default for a park's paths. `most_bend` is a curvature."""
        count, extent = 12, float(lengths(ring - inside).max())
        turn, aside, bend, twist = draws(self.seed, name, 4 * count).reshape(4, count, 1) - 0.5
        way = _direction((np.arange(count)[:, None] + turn) / (2 * count))
        along = np.arange(-(steps := int(extent / step) + 2), steps + 1) * step
        # A parabola and a cubic, which straighten out far from the middle.
        curve = 2 * most_bend * along * along * (bend + twist * along / 120) / (1 + np.square(along / 220))
        across = 0.3 * extent * aside + curve
        return np.asarray(inside + along[:, None] * way + across[..., None] * way[..., ::-1] * (-1, 1))

    def is_square(self, inside: Floats) -> bool:
        """Whether the block round a point is a square by design."""
        return False


def _direction(turns: Floats) -> Floats:
    return np.round(np.stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)], axis=-1), 12)


def _every_other(line: int) -> Design:
    return MAIN_ROAD if line % 2 else AVENUE


class Organic(Pattern):
    """A lattice that is turned and then bent out of shape, with bent streets between its lines."""

    blocks: ClassVar = {"downtown": 11_000, "centre": 7_500, "town": 11_000, "suburb": 24_000}
    rings = (0.0, 0.42, 0.72, 1.1)
    snap, lanes = 22.0, 0.55
    #: In metres: between main roads, and between the corners of a street.
    _apart, _step = 320.0, 32.0
    #: The step and the reach of each field that bends the main roads, and how much a side street bends.
    _warps: ClassVar[tuple[tuple[float, float], ...]] = ((400.0, 150.0), (130.0, 20.0))
    _bend = 1 / 500

    def main_roads(self) -> Iterator[Road]:
        (turn,) = _direction(draws(self.seed, "turn", 1))
        fields = [
            ([SmoothField.noise(self.seed, f"warp {step} {axis}", step) for axis in "xz"], reach)
            for step, reach in self._warps
        ]

        def bent(points: Floats) -> Floats:
            return points + sum(reach * np.column_stack([one.at(points) for one in pair]) for pair, reach in fields)

        # Even the smallest town has a crossroads.
        offset = self.middle + 0.1 * np.minimum(self.size, 500) * turn - bent(np.zeros((1, 2)))
        count, each = int(self.radius / self._apart) + 3, round(self._apart / self._step)
        along = np.arange(-count * each, count * each + 1)[:, None] * self._step
        for way in (turn, turn[::-1] * (-1, 1)):
            for line in range(-count, count + 1):
                points = along * way + line * self._apart * way[::-1] * (-1, 1)
                points = points[(np.abs(points) < self.size / 2 + 2.5 * self._warps[0][1] + 60).all(axis=1)]
                if len(points) > 1:
                    yield Road(offset + bent(points), AVENUE if line % 4 == 0 else MAIN_ROAD)

    def cuts(self, ring: Floats, inside: Floats, name: str) -> Floats:
        return self.winding(ring, inside, name, self._step, self._bend)


class Suburban(Organic):
    """Sweeping roads round blocks so large that cul-de-sacs lead into them."""

    blocks: ClassVar = {"downtown": 12_000, "centre": 10_000, "town": 14_000, "suburb": 52_000}
    rings = (0.0, 0.08, 0.22, 1.3)
    lanes = 0.0
    _apart, _step = 420.0, 30.0
    _warps: ClassVar = ((480.0, 170.0),)
    _bend = 1 / 240


class Gridiron(Pattern):
    """Straight streets to the east and the north, unevenly spaced. Every few of them is a main road."""

    blocks: ClassVar = {"downtown": 9_000, "centre": 9_000, "town": 10_000, "suburb": 16_000}
    rings = (0.25, 0.5, 0.8, 2.0)

    def __init__(self, seed: int, size: Floats) -> None:
        super().__init__(seed, size)
        self._numbers = np.arange(-(count := int(self.radius / 68) + 2), count + 1)
        gaps = ((112, 68), (72, 108))[int(draws(seed, "grain", 1)[0] < 0.5)]
        #: Where the lines cross each axis.
        self._lines = [
            np.rint(middle + gap * (self._numbers + 0.3 * draws(seed, f"lines {gap}", len(self._numbers))))
            for middle, gap in zip(self.middle, gaps, strict=True)
        ]
        self._every = [round(340 / gap) for gap in gaps]

    def main_roads(self) -> Iterator[Road]:
        for axis, every in enumerate(self._every):
            is_main = self._numbers % every == 0
            for number, line in zip(
                self._numbers[is_main], self._across(axis, self._lines[axis][is_main]), strict=True
            ):
                yield Road(line, _every_other(number // every))

    def cuts(self, ring: Floats, inside: Floats, name: str) -> Floats:
        within = (
            lines[(lines > low + 1) & (lines < high - 1)]
            for lines, low, high in zip(self._lines, ring.min(axis=0), ring.max(axis=0), strict=True)
        )
        return np.concatenate([self._across(axis, places) for axis, places in enumerate(within)])

    def _across(self, axis: int, places: Floats) -> Floats:
        lines = np.empty((len(places), 2, 2))
        lines[..., axis], lines[..., 1 - axis] = (
            places[:, None],
            self.middle[1 - axis] + (self.radius + 1) * np.array([-1, 1]),
        )
        return lines


class Radial(Pattern):
    """Rings round a circus, and spokes that double in number as they go out."""

    blocks: ClassVar = {"downtown": 9_500, "centre": 9_500, "town": 12_000, "suburb": 17_000}
    rings = (0.0, 0.5, 0.8, 1.25)
    lanes = 0.15
    #: In metres: the circus's radius, and the most between two main spokes, and two corners of a ring.
    _CIRCUS, _WIDEST, _CHORD = 48.0, 520.0, 44.0
    _MAIN_EVERY = 4

    def __init__(self, seed: int, size: Floats) -> None:
        super().__init__(seed, size)
        self._turn, spokes, gap = draws(seed, "spokes", 3)
        self._spokes, self._gap = 6 + int(3 * spokes), 72 + 12 * gap

    def main_roads(self) -> Iterator[Road]:
        radii = self._CIRCUS + self._MAIN_EVERY * self._gap * np.arange(self.radius / self._gap / self._MAIN_EVERY + 2)
        had = 0
        for number, radius in enumerate(radii.tolist()):
            corners = self._count(radius, self._CHORD if number else 26)
            yield Road(self._place(radius, np.arange(corners + 1) % corners / corners), _every_other(number + 1))
            spokes = self._count(radius + self._gap, self._WIDEST)
            for spoke in range(spokes) if spokes > had else ():
                if not had or spoke % (spokes // had):
                    ends = self._place(np.array([[radius - 0.1], [radii[-1]]]), np.full(2, spoke / spokes))
                    yield Road(ends, MAIN_ROAD if had else AVENUE)
            had = spokes

    def cuts(self, ring: Floats, inside: Floats, name: str) -> Floats:
        distances, (x, z) = lengths(ring - self.middle), inside - self.middle
        near, far, turn = distances.min(), distances.max(), np.arctan2(z, x) / (2 * np.pi) - self._turn
        steps, found = np.arange(-14, 15), []
        for number in range(int((near - self._CIRCUS) / self._gap) + 1, int((far - self._CIRCUS) / self._gap) + 1):
            corners = self._count(radius := self._CIRCUS + number * self._gap, self._CHORD)
            found.append(
                self._place(radius, (round(turn * corners) + steps.clip(-corners // 3, corners // 3)) / corners)
            )
        spokes = self._count((near + far) / 2, 150)
        radii = np.linspace(max(near - 20, 1), far + 20, len(steps))[:, None]
        found += [self._place(radii, np.full(len(steps), (round(turn * spokes) + n) / spokes)) for n in range(-2, 3)]
        return np.array(found)

    def is_square(self, inside: Floats) -> bool:
        return bool(lengths(inside - self.middle) < self._CIRCUS)

    def _count(self, radius: float, widest: float) -> int:
        """The first spokes' number, doubled until they are near enough to each other."""
        count = self._spokes
        while 2 * np.pi * radius / count > widest:
            count *= 2
        return count

    def _place(self, radius: Floats | float, turns: Floats) -> Floats:
        return np.asarray(self.middle + radius * _direction(turns + self._turn))


PATTERNS: dict[str, type[Pattern]] = {"organic": Organic, "radial": Radial, "grid": Gridiron, "suburban": Suburban}
