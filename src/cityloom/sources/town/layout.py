"""A town as a whole: its land and its main roads, and each quarter when it is asked for."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.geometry.indices import Rows
from cityloom.sources.ground.maps import Way
from cityloom.sources.town.arteries import EDGE, GIVEN, STEEPEST, Arteries, steepest_of
from cityloom.sources.town.districts import Districts
from cityloom.sources.town.land import Hills, TownLand
from cityloom.sources.town.linework import Enclosures
from cityloom.sources.town.patterns import PATTERNS
from cityloom.sources.town.quarters import Quarter
from cityloom.sources.town.roads import AVENUE, Road, of_width
from cityloom.sources.town.shores import Shores
from cityloom.sources.town.splitting import Splitter
from cityloom.sources.town.stretches import ways_of
from cityloom.sources.zoning.zones import Zones
from cityloom.spec.towns import Town

#: How many quarters' plans a process keeps. Neighbouring regions need the same ones.
_KEPT = 32
#: In metres: the furthest that a road reaches from its centre line.
_WIDEST = 24.0


class TownLayout:
    def __init__(self, town: Town, seed: int, hills: Hills | None, zones: Zones) -> None:
        pattern = PATTERNS[town.pattern](seed, np.array(town.size))
        self.frame, self.zones = shapely.box(0, -town.size[1], town.size[0], 0), zones
        self.land = TownLand(hills, Shores(town, seed, hills.lowest if hills else 0.0))
        shapely.prepare([self.frame, self.land.shores.water, self.land.shores.waterside])
        given = [Road(np.array(one.points), of_width(AVENUE, one.width), one.name) for one in town.streets]
        self._arteries = Arteries.of(pattern.main_roads(), given, self.frame, self.land)
        self._given, self._built = given, np.flatnonzero(self._arteries.is_built)
        if not len(self._built):
            hint = "lower terrain.relief, or make the town larger"
            raise InputError(Diagnostic("error", "the land is too steep for any road", key="terrain", hint=hint))
        self._enclosures = Enclosures(self._arteries.lines)
        self._roads = shapely.STRtree(self._arteries.lines[self._built])
        self.districts = Districts(pattern, zones)
        self._splitter = Splitter(pattern, self.land, self.districts)
        self._quarter = lru_cache(_KEPT)(self._planned)

    def quarters(self, area: BaseGeometry) -> list[Quarter]:
        """Those that reach into an area."""
        near = map(self._quarter, self._enclosures.near(area.bounds).tolist())
        return [quarter for quarter in near if area.intersects(quarter.outline)]

    def ways(self, quarters: list[Quarter]) -> list[Way]:
        """Those in and round some quarters, by their ids. One on their outer edge lacks the junctions from beyond."""
        around = self._roads.query(np.array([one.outline for one in quarters], object), "intersects")[1]
        roads = [*self._main_roads(np.unique(around)), *(road for one in quarters for road in one.roads)]
        return sorted(ways_of(roads, self.land.shores.water), key=lambda way: way.id)

    def remarks(self) -> Iterator[Diagnostic]:
        arteries = self._arteries
        metres = shapely.length(arteries.lines) * (arteries.kind != EDGE)
        if (share := metres[self._built].sum() / metres.sum()) < 0.6 and self.land.hills:
            problem = f"the land is so steep that only {share:.0%} of the main roads can be built"
            yield Diagnostic("warning", problem, key="terrain", hint="lower terrain.relief, or make the town larger")
        for number, road in enumerate(self._given):
            key = f"town.streets.{number}"
            own = (arteries.kind == GIVEN) & (arteries.road == len(arteries.roads) - len(self._given) + number)
            line = shapely.LineString(road.points)
            if (outside := shapely.difference(line, self.frame).length / line.length) > 0.5:
                hint = "z is negative to the north"
                yield Diagnostic("warning", f"has {outside:.0%} of its length outside the town", key=key, hint=hint)
            elif not (own.any() and arteries.is_built[own].all()):
                problem = "is not all built: it lies in the sea or on another street, or no road can climb to it"
                yield Diagnostic("warning", problem, key=key)
            elif (grade := steepest_of(arteries.lines[own], self.land).max()) > STEEPEST:
                yield Diagnostic("warning", f"has a grade of {grade:.0%}", key=key, hint="lead it round the hill")

    def _planned(self, number: int) -> Quarter:
        near = np.sort(self._roads.query(outline := self._enclosures.outline(number), "dwithin", _WIDEST))
        return Quarter(self._splitter, outline, self._main_roads(near))

    def _main_roads(self, rows: Rows) -> list[Road]:
        lines, roads = self._arteries.lines[self._built[rows]], self._arteries.road[self._built[rows]].tolist()
        return [
            self._arteries.roads[road]._replace(points=shapely.get_coordinates(line))
            for line, road in zip(lines, roads, strict=True)
        ]
