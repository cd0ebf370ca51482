"""The zones that are polygons, in the city's x and z."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from cityloom.base.diagnostics import Diagnostic
from cityloom.engine.values import Lanes
from cityloom.geometry.globe import Origin
from cityloom.geometry.primitives import Floats
from cityloom.geometry.projection import on_the_plane
from cityloom.sources.zoning.zonemap import ZoneMap

#: Up to so many pairs of a polygon and a point, trying them all is quicker than asking the tree about each point.
_FEW_PAIRS = 2_000
_MOST_WARNINGS = 10


class Areas:
    """Those of the file, and then those of the spec."""

    def __init__(self, zone_map: ZoneMap, place: Origin | None) -> None:
        self._map, self._place = zone_map, place
        read = shapely.from_wkb(np.array(zone_map.outlines, object))
        read = shapely.transform(read, lambda points: on_the_plane(points, place) if place else points * (1, -1))
        drawn = np.array([shapely.Polygon(zone.points) for zone in zone_map.zoning.zones], object)
        self._polygons = np.asarray(shapely.make_valid(np.r_[read, drawn], method="structure", keep_collapsed=False))
        self._tree = shapely.STRtree(self._polygons)
        shapely.prepare(self._polygons)

    def holding(self, points: Floats) -> tuple[Lanes, Lanes]:
        """The pairs of a polygon and a point that is in it or on its edge."""
        x, z = np.ascontiguousarray(points.T)
        near = self._tree.query(shapely.box(x.min(), z.min(), x.max(), z.max())) if len(x) else np.zeros(0, np.intp)
        if len(near) * len(x) <= _FEW_PAIRS:
            area, point = np.nonzero(shapely.intersects_xy(self._polygons[near, None], x, z))
            return near[area], point
        point, area = self._tree.query(np.asarray(shapely.points(points)))
        is_in = shapely.intersects_xy(self._polygons[area], x[point], z[point])
        return area[is_in], point[is_in]

    def remarks(self, bounds: Sequence[float]) -> Iterator[Diagnostic]:
        """On those that miss the city. A file may well cover more than that, so only one that misses it wholly."""
        city, count = shapely.box(bounds[0], bounds[1], bounds[2], bounds[3]), len(self._map.outlines)
        meets = shapely.intersects(self._polygons, city) & ~shapely.touches(self._polygons, city)
        sides = ", ".join(f"{round(side, 1) + 0.0:.10g}" for side in bounds)
        within = f"the city lies within [{sides}], as x_min, z_min, x_max and z_max; north is towards negative z"
        if count and not meets[:count].any():
            unit = "longitude and latitude" if self._place else "metres to the east and to the north"
            problem = f"no polygon of {self._map.zoning.path!r} lies in the city"
            yield Diagnostic("warning", problem, key="zoning.path", hint=f"its coordinates are read as {unit}")
        for number in np.flatnonzero(~meets[count:])[:_MOST_WARNINGS].tolist():
            key = f"zoning.zones.{number}"
            if self._polygons[count + number].is_empty:
                yield Diagnostic("warning", "has no area, so it has no effect", key=key)
            else:
                yield Diagnostic("warning", "lies outside the city, so it has no effect", key=key, hint=within)
