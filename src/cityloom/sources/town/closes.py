"""Cul-de-sacs, which lead into the parts of a block that no lot would reach."""

from dataclasses import dataclass, field

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.polygons import points_at
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.town.faces import BlockFace
from cityloom.sources.town.noise import draws
from cityloom.sources.town.roads import CLOSE, LANE, TURNING_CIRCLE, Road, rounded
from cityloom.sources.town.splitting import Splitter

#: In metres, by district: how far from every street a place must be to get one.
_REMOTE = {"suburb": 49.0, "town": 44.0, "centre": 40.0}
_STEP, _MOST_STEPS, _TRIES = 22.0, 9, 14
#: The least way from its mouth to the next corner of its block.
_FROM_A_CORNER = 30.0


@dataclass
class Closes:
    """Those of one block."""

    splitter: Splitter
    face: BlockFace
    roads: list[Road] = field(default_factory=list)

    def lay(self) -> list[Road]:
        face, places = self.face, self.face.lattice(15.0)
        self._lines: BaseGeometry = face.outline.exterior
        depths = shapely.distance(self._lines, points := points_at(places))
        if depths.max() < min(_REMOTE.values()):
            return []
        districts, mouths = self.splitter.districts.at(places), self._first_mouths()
        remote = np.array([_REMOTE.get(word, np.inf) for word in districts])
        for bend in draws(self.splitter.pattern.seed, f"{face.name} closes", _TRIES).tolist():
            if (depths - remote)[row := int((depths - remote).argmax())] < 0 or not len(mouths):
                break
            mouth = mouths[lengths(mouths - places[row]).argmin()]
            line = self._grown(mouth, places[row], bend - 0.5, remote[row] - 8)
            depths[lengths(places - places[row]) < 25] = 0
            if len(line) > 2:
                self._add(line, districts[row] == "suburb")
                depths = np.minimum(depths, shapely.distance(shapely.LineString(line), points))
                mouths = np.r_[mouths[lengths(mouths - mouth) > _FROM_A_CORNER], line[2:-2]]
        return self.roads

    def _first_mouths(self) -> Floats:
        """The corners of its streets, and places along their straight parts."""
        face, sides = self.face, lengths(self.face.steps)
        ways = face.steps / sides[:, None]
        corners = face.corners[(ways * np.roll(ways, 1, axis=0)).sum(axis=1) < 0.8]
        found = np.r_[face.corners[face.is_street], (face.corners + face.steps / 2)[face.is_street & (sides > 50)]]
        return rounded(found[(lengths(found[:, None] - corners) > _FROM_A_CORNER).all(axis=1)])

    def _grown(self, mouth: Floats, goal: Floats, bend: float, room: float) -> Floats:
        """Toward a goal and past it, for as long as there is room and the land is gentle."""
        way, along = (goal - mouth) / lengths(goal - mouth), np.arange(_MOST_STEPS + 1.0)[:, None] * _STEP
        line = rounded(mouth + along * way + bend * along * along / 260 * way[::-1] * (-1, 1))
        is_free = shapely.distance(self._lines, points_at(line[1:])) >= np.minimum(room, 0.75 * along[1:, 0])
        is_free &= shapely.contains_xy(self.face.outline, line[1:])
        is_free &= self.splitter.land.grades(line[:-1], line[1:]) <= CLOSE.grade
        return line[: np.append(is_free, False).argmin() + 1]

    def _add(self, line: Floats, has_circle: bool) -> None:
        self._lines = shapely.union(self._lines, shapely.LineString(line))
        if has_circle:
            neck = rounded(line[-1:] + (line[-2] - line[-1]) / _STEP)
            self.roads += [Road(np.r_[line[:-1], neck], CLOSE), Road(np.r_[neck, line[-1:]], TURNING_CIRCLE)]
        else:
            self.roads.append(Road(line, LANE))
