"""Side streets: a quarter is cut in two, again and again, until its blocks suit their districts.

Every cut ends on a street that is already there, so all of them are connected.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.ground.maps import Design
from cityloom.sources.town.districts import Districts
from cityloom.sources.town.faces import BlockFace, Cut
from cityloom.sources.town.land import TownLand
from cityloom.sources.town.noise import draws
from cityloom.sources.town.patterns import Pattern
from cityloom.sources.town.roads import ALLEY, LANE, PATH, SIDE_STREET, STEPS, Road, rounded

#: In metres, between the places at which a face's districts are looked up.
_LOOK = 40.0


class Parting(NamedTuple):
    road: Road
    parts: tuple[BlockFace, BlockFace]


@dataclass(frozen=True)
class Splitter:
    pattern: Pattern
    land: TownLand
    districts: Districts

    def split(self, quarter: BlockFace) -> tuple[list[Road], list[BlockFace]]:
        roads, blocks, waiting = [], [], [quarter]
        while waiting:
            face = waiting.pop()
            design = self._design_for(face)
            if found := design and (self.parting(face, design) or self.parting(face, STEPS)):
                roads.append(found.road)
                waiting += found.parts
            else:
                blocks.append(face)
        return roads, blocks

    def parting(self, face: BlockFace, design: Design) -> Parting | None:
        """The best cut that is gentle enough. One for cars may be a dead end, and any other joins two streets."""
        lines_across = self.pattern.winding if design is PATH else self.pattern.cuts
        lines = lines_across(face.corners, face.inside, f"{face.name} {design.kind}")
        needs = any if design.is_drivable else all
        cuts = [cut for cut in face.cuts_along(lines, self.pattern.snap) if needs(face.joins_streets(cut))]
        if not cuts:
            return None
        grades = self._grades(cuts)
        for row in np.argsort(np.round(_costs(face, cuts) * (1 + 5 * grades), 3), kind="stable").tolist():
            if grades[row] <= design.grade and (parts := face.parted(cuts[row], design is not STEPS)):
                built = ALLEY if design is STEPS and grades[row] <= ALLEY.grade else design
                return Parting(Road(rounded(cuts[row].points), built), parts)
        return None

    def _design_for(self, face: BlockFace) -> Design | None:
        """None for a face that is small enough. Parks and open country can be of any size."""
        districts, (slack, luck) = self.districts.at(face.lattice(_LOOK)), draws(self.pattern.seed, face.name, 2)
        sizes = np.array([self.pattern.blocks.get(word, np.inf) for word in districts])
        # Only what is to be built on counts, so that no street runs through a park for a few houses.
        wanted = face.area * float((1 / sizes).mean()) / (0.75 + 0.6 * slack)
        if wanted <= 1 or not face.is_street.any():
            return None
        is_lane = wanted < 2.2 and districts[0] in ("centre", "town") and luck < self.pattern.lanes
        return LANE if is_lane else SIDE_STREET

    def _grades(self, cuts: list[Cut]) -> Floats:
        begin, end = (np.concatenate([cut.points[part] for cut in cuts]) for part in (slice(-1), slice(1, None)))
        counts = np.array([len(cut.points) - 1 for cut in cuts])
        return np.asarray(np.maximum.reduceat(self.land.grades(begin, end), counts.cumsum() - counts))


def _costs(face: BlockFace, cuts: list[Cut]) -> Floats:
    """Short cuts through the middle are best."""
    ends = np.array([cut.points[[0, -1]] for cut in cuts])
    return np.asarray(lengths(ends[:, 1] - ends[:, 0]) + 0.8 * lengths(ends.mean(axis=1) - face.inside))
