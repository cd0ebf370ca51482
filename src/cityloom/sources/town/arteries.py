"""A town's main roads, and the quarters between them. Only this much is laid out for the whole town."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Mask, Rows, best_of_each
from cityloom.geometry.polygons import Polygons, lines_through
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.town.land import TownLand
from cityloom.sources.town.linework import corners_at, cut_at_crossings, junctions_of
from cityloom.sources.town.roads import MAIN_ROAD, QUANTUM, Road
from cityloom.sources.town.shores import TO_THE_ROAD, Shores

#: What a stretch is part of. One of the pattern's gives way to all the others.
EDGE, GIVEN, BANK, BRIDGE, PATTERN = range(5)
#: In metres. One of the pattern's that keeps this near to another kind would leave no room for lots.
_CROWDED = 42.0
#: Junctions that are nearer to each other than this are made one.
_SHORTEST = 9.0
#: A road may be this steep where nothing else leads to a part of the town.
STEEPEST = 0.18
_AT_ONCE = 512


@dataclass(frozen=True)
class Arteries:
    """Stretches from one junction to the next. The town's edge and those that are too steep only bound quarters."""

    lines: Polygons
    #: For each stretch: the one of `roads` that it is part of, that one's kind, and whether it is built.
    road: Rows
    kind: Rows
    is_built: Mask
    #: Without their points.
    roads: list[Road]

    @classmethod
    def of(cls, planned: Iterator[Road], given: list[Road], frame: BaseGeometry, land: TownLand) -> Self:
        shores, nowhere = land.shores, np.zeros((0, 2))
        roads, kinds, parts = [Road(nowhere, MAIN_ROAD)], [EDGE], [np.array([frame.boundary])]

        def add(road: Road, kind: int, lines: Polygons) -> None:
            roads.append(road._replace(points=nowhere))
            kinds.append(kind)
            parts.append(shapely.get_parts(shapely.clip_by_rect(lines, *np.add(frame.bounds, (-1, -1, 1, 1)))))

        add(Road(nowhere, MAIN_ROAD), BANK, shapely.get_rings(shapely.get_parts(shores.waterside)))
        taken = [shapely.difference(shapely.LineString(road.points), shores.seaside) for road in given]
        for road in planned:
            dry, bridges = _over_land(shapely.LineString(road.points), shores)
            add(road, PATTERN, dry)
            add(
                road,
                BRIDGE,
                bridges := bridges[~shapely.dwithin(bridges[:, None], np.array(taken, object), _CROWDED).any(axis=1)],
            )
            taken += bridges.tolist()
        for road, line in zip(given, taken, strict=False):
            add(road, GIVEN, np.array([line]))
        lines, owner = cut_at_crossings(np.concatenate(parts), np.repeat(np.arange(len(parts)), list(map(len, parts))))
        found = cls(lines, owner, np.array(kinds)[owner], np.ones(len(lines), bool), roads)
        return found._uncrowded()._led_on()._closed()._bridged(shores)._closed()._tightened()._closed()._graded(land)

    def only(self, kept: Mask) -> Self:
        columns = {name: getattr(self, name)[kept] for name in ("lines", "road", "kind", "is_built")}
        return replace(self, **columns)

    def _with(self, lines: Polygons, road: Rows, kind: Rows) -> Self:
        """More lines. Only the stretches that those meet are cut again."""
        is_met = np.zeros(len(self.lines), bool)
        is_met[shapely.STRtree(lines).query(self.lines, "dwithin", QUANTUM)[0]] = True
        parts, origin = cut_at_crossings(np.r_[self.lines[is_met], lines], np.arange(is_met.sum() + len(lines)))
        roads, kinds = (
            np.r_[old[~is_met], np.r_[old[is_met], new][origin]] for old, new in ((self.road, road), (self.kind, kind))
        )
        return type(self)(np.r_[self.lines[~is_met], parts], roads, kinds, np.ones(len(roads), bool), self.roads)

    def _uncrowded(self) -> Self:
        """Without the pattern's stretches that keep near to another kind, unless they are the only link."""
        own, others = (
            np.flatnonzero((self.kind == PATTERN) & (shapely.length(self.lines) > _SHORTEST)),
            shapely.STRtree(self.lines[self.kind != PATTERN]),
        )
        own = own[np.unique(others.query(self.lines[own], "dwithin", _CROWDED)[0])]
        trials = shapely.line_interpolate_point(self.lines[own, None], [0.15, 0.5, 0.85], normalized=True)
        (trial, _), apart = others.query_nearest(trials.ravel(), return_distance=True, all_matches=False)
        # A stretch that leads straight away from the other is as far from it as it is long.
        room = np.minimum(_CROWDED, 0.3 * shapely.length(self.lines[own]))
        is_crowded = np.zeros(len(self.lines), bool)
        is_crowded[own] = np.bincount(trial // 3, apart < room[trial // 3], len(own)) > 1
        is_kept, rows = ~is_crowded & (self.kind != EDGE), np.flatnonzero(is_crowded)
        is_kept = _connected(
            junctions_of(self.lines)[0], is_kept, rows[np.argsort(shapely.length(self.lines[rows]), kind="stable")]
        )[0]
        return self.only(is_kept | (self.kind == EDGE))

    def _bridged(self, shores: Shores) -> Self:
        """With a bridge wherever the river would otherwise have none for a long way."""
        lines = shapely.intersection(shores.crossings(600), shapely.buffer(shores.waterside, 0.05))
        bridges = self.lines[(self.kind != EDGE) & shapely.intersects(shores.water, self.lines)]
        is_wanted = shapely.get_type_id(lines) == shapely.GeometryType.LINESTRING
        is_wanted[shapely.STRtree(bridges).query(lines, "dwithin", 280)[0]] = False
        # The first of `roads` is a plain main road.
        return self._with(lines[is_wanted], np.zeros(is_wanted.sum(), np.intp), np.full(is_wanted.sum(), BRIDGE))

    def _led_on(self) -> Self:
        """A street of the user's that ends in the open leads on to the nearest road ahead of it."""
        if not (self.kind == GIVEN).any():
            return self
        is_kept = np.zeros(len(self.lines), bool)
        is_kept[(self.kind == GIVEN) & (shapely.length(self.lines) > 1)] = True
        found = self._pruned(is_kept)
        ends = junctions_of(found.lines)[0]
        rows, end = np.nonzero((np.bincount(ends.ravel())[ends] == 1) & (found.kind == GIVEN)[:, None])
        places, before = corners_at(found.lines[rows], -end), corners_at(found.lines[rows], 1 - 3 * end)
        ahead = (places - before) / lengths(places - before)[:, None]
        rays, tree = (
            lines_through(np.stack([places + ahead, places + 2000 * ahead], axis=1)),
            shapely.STRtree(found.lines),
        )
        ray, met = tree.query(rays, "intersects")
        reach = np.full(len(rays), 2000.0)
        hits = shapely.intersection(rays[ray], found.lines[met])
        np.minimum.at(reach, ray, shapely.distance(shapely.points(places[ray]), hits))
        links = lines_through(np.stack([places, places + (reach + 0.1)[:, None] * ahead], axis=1))
        return found._with(links, found.road[rows], found.kind[rows])

    def _pruned(self, is_kept: Mask) -> Self:
        """Without the stretches that lead nowhere."""
        ends, is_left = junctions_of(self.lines)[0], np.ones(len(self.lines), bool)
        while (
            loose := is_left & ~is_kept & (np.bincount(ends[is_left].ravel(), None, ends.size)[ends] == 1).any(1)
        ).any():
            is_left &= ~loose
        return self.only(is_left)

    def _closed(self) -> Self:
        """Each stretch has a quarter on either side, and no quarter has a hole."""
        found = self._pruned(np.zeros(len(self.lines), bool))
        ends = junctions_of(found.lines)[0]
        part = components(ends.size, *ends.T)[ends[:, 0]]
        return found.only(part == part[found.kind == EDGE][0])

    def _tightened(self) -> Self:
        """Junctions that nearly meet move to the one that is on the town's edge, or else to the busiest."""
        ends, places = junctions_of(self.lines)
        count = len(places)
        on_edge = np.bincount(ends[self.kind == EDGE].ravel(), minlength=count) > 0
        is_short = shapely.length(self.lines) < _SHORTEST
        group = np.unique(components(count, *ends[is_short].T), return_inverse=True)[1]
        goal = best_of_each(group, np.bincount(ends.ravel(), minlength=count) + 100.0 * on_edge)[group]
        is_moved = (goal[ends] != ends).any(axis=1)
        rows, moved = np.flatnonzero(is_moved & ~is_short), []
        for line, (first, last) in zip(self.lines[rows], places[goal[ends[rows]]], strict=True):
            inner = shapely.get_coordinates(line)[1:-1]
            is_clear = np.minimum(lengths(inner - first), lengths(inner - last)) > 1.5 * _SHORTEST
            moved.append(shapely.LineString([first, *inner[is_clear], last]))
        return self.only(~is_moved & ~is_short)._with(np.array(moved, object), self.road[rows], self.kind[rows])

    def _graded(self, land: TownLand) -> Self:
        """What is built is the longest network that the land allows."""
        grades = np.concatenate(
            [steepest_of(self.lines[n : n + _AT_ONCE], land) for n in range(0, len(self.lines), _AT_ONCE)]
        )
        is_road, ends = self.kind != EDGE, junctions_of(self.lines)[0]
        is_built = is_road & ((grades <= MAIN_ROAD.grade) | (self.kind == GIVEN))
        steep = np.flatnonzero(is_road & ~is_built & (grades <= STEEPEST))
        is_built, part = _connected(ends, is_built, steep[np.argsort(grades[steep], kind="stable")])
        longest = np.bincount(part[ends[:, 0]], shapely.length(self.lines) * is_built).argmax()
        return replace(self, is_built=is_built & (part[ends[:, 0]] == longest))


def _connected(ends: Rows, is_kept: Mask, spares: Rows) -> tuple[Mask, Rows]:
    """Also keep each spare stretch in turn, if it joins two networks. Returns each junction's network too."""
    part, is_kept = components(ends.size, *ends[is_kept].T), is_kept.copy()
    for row in spares.tolist():
        one, other = part[ends[row]]
        if one != other:
            is_kept[row], part[part == other] = True, one
    return is_kept, part


def _over_land(line: BaseGeometry, shores: Shores) -> tuple[Polygons, Polygons]:
    """Its parts between the banks' roads, and straight bridges where it crosses the river squarely enough."""
    if not shores.waterside.intersects(line):
        return np.array([line]), np.zeros(0, object)
    wet = shapely.get_parts(shapely.intersection(line, shores.banks))
    spans = shapely.shortest_line(shapely.get_point(wet, 0), shapely.get_point(wet, -1))
    over, width = shapely.length(shapely.intersection(spans, shores.water)), 2 * shores.half
    is_bridge = (over >= 0.95 * width) & (shapely.length(spans) < 1.25 * (width + 2 * TO_THE_ROAD)) & (width > 0)
    return shapely.get_parts(shapely.difference(line, shores.banks)), spans[is_bridge]


def steepest_of(lines: Polygons, land: TownLand) -> Floats:
    points, line = shapely.get_coordinates(lines, return_index=True)
    begins, steepest = np.flatnonzero(np.diff(line) == 0), np.zeros(len(lines))
    np.maximum.at(steepest, line[begins], land.grades(points[begins], points[begins + 1]))
    return steepest
