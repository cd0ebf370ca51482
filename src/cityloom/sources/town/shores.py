"""A town's river and its sea, and the roads along them."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.polygons import Polygons
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground.maps import Area
from cityloom.sources.town.noise import SmoothField, draws
from cityloom.spec.towns import Town

#: In metres: from the water up to its banks, and from its edge to the middle of the road along it.
_FREEBOARD, TO_THE_ROAD = 2.5, 16.0
#: The way inland from each coast, as x and z. With none, the river runs north and south.
_INLAND = {"south": (0, -1), "north": (0, 1), "west": (1, 0), "east": (-1, 0), None: (0, -1)}
_STEP, _BEYOND = 30.0, 150.0


class Shores:
    """Places are measured *along* the coast from the town's middle, and *inland* from its edge."""

    def __init__(self, town: Town, seed: int, banks: float) -> None:
        """`banks` is the y of the land beside the water."""
        self._level = round((banks - _FREEBOARD) * 8) / 8
        self._inland = np.array(_INLAND[town.coast], float)
        self._along = self._inland[::-1] * (-1, 1)
        self._breadth, self._depth = (float(np.abs(way * town.size).sum()) for way in (self._along, self._inland))
        self._foot = np.multiply(town.size, (0.5, -0.5)) - self._inland * self._depth / 2
        self._bends, self._bays = (SmoothField.noise(seed, *one) for one in (("river", 330.0), ("coast", 380.0)))
        side, width = draws(seed, "water", 2)
        self._aside = min(0.14 * self._breadth, 260) * (1 if side < 0.5 else -1)
        #: Half of the river's width.
        self.half = round(14 + 8 * width + min(self._breadth / 400, 25)) if town.river else 0
        self._has_coast = town.coast is not None
        self.areas = list(self._areas())
        self.water: BaseGeometry = shapely.union_all([area.outline for area in self.areas])
        #: The water with its banks. The roads along it are this one's edge.
        self.waterside: BaseGeometry = shapely.simplify(shapely.buffer(self.water, TO_THE_ROAD, quad_segs=2), 0.7)
        sea = shapely.union_all([area.outline for area in self.areas if area.kind == "sea"])
        #: Lines that these cut off run a little past a bank's road, so that rounding cannot part the two.
        self.banks: BaseGeometry = shapely.buffer(self.waterside, -0.05, join_style="mitre")
        self.seaside: BaseGeometry = shapely.intersection(self.banks, shapely.buffer(sea, TO_THE_ROAD + 1))

    def ashore(self, points: Floats) -> Floats:
        """About how far each point is from the water."""
        along, inland = (((points - self._foot) * way).sum(axis=-1) for way in (self._along, self._inland))
        distance = np.full(along.shape, np.inf)
        if self.half:
            distance = np.abs(along - self._course(inland)) - self.half
        return np.minimum(distance, inland - self._coast(along)) if self._has_coast else distance

    def crossings(self, apart: float) -> Polygons:
        """Lines square across the river and its banks, about so far `apart`."""
        first = float(self._coast(np.array([self._aside]))[0]) + 60 if self._has_coast else 0.0
        count = max(1, round((self._depth - first) / apart)) if self.half else 0
        inland = first + (np.arange(count) + 0.5) * (self._depth - first) / max(count, 1)
        middle, ahead = (self._place(self._course(at), at) for at in (inland, inland + 1))
        across = (ahead - middle)[:, ::-1] * (-1, 1) * 1.5 * (self.half + TO_THE_ROAD)
        return np.asarray(shapely.linestrings(np.stack([middle - across, middle + across], axis=1)))

    def _course(self, inland: Floats) -> Floats:
        return self._aside + min(0.15 * self._breadth, 130) * self._bends.at(inland[..., None] * (1, 0))

    def _coast(self, along: Floats) -> Floats:
        usual = min(0.16 * self._depth, 260)
        return np.asarray(usual * (1 + 0.6 * self._bays.at(along[..., None] * (1, 0))))

    def _place(self, along: Floats, inland: Floats) -> Floats:
        return np.asarray(self._foot + along[:, None] * self._along + inland[:, None] * self._inland)

    def _areas(self) -> list[Area]:
        found, sea = [], shapely.Polygon()
        if self._has_coast:
            along = np.arange(-self._breadth / 2 - _BEYOND, self._breadth / 2 + _BEYOND, _STEP)
            sea = shapely.Polygon(self._place(np.r_[along, along[[-1, 0]]], np.r_[self._coast(along), [-_BEYOND] * 2]))
            found.append(Area("sea", "sea", sea, {}, level=self._level))
        if self.half:
            inland = np.arange(-_STEP * 3, self._depth + _BEYOND, _STEP)
            middle = shapely.LineString(self._place(self._course(inland), inland))
            river = shapely.buffer(middle, self.half, cap_style="flat", join_style="mitre")
            found.append(Area("river", "river", shapely.difference(river, sea), {}, level=self._level))
        return found
