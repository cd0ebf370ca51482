"""A map's ways as one graph of short segments."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.polygons import Polygons, lines_through
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import Near, all_near, lengths
from cityloom.sources.ground import cells
from cityloom.sources.ground.field import SEGMENT, Segments, are_heavy, reach
from cityloom.sources.ground.maps import PAVINGS, Design, Mode, Way

LONGEST = 6.0
#: The number of a node that only divides a long segment.
UNNAMED = np.iinfo(np.int64).min
#: In metres: what a carriageway keeps clear of buildings, and the least that it is narrowed to on either side.
_CLEAR, _LEAST_HALF = 0.3, 0.75
#: A street whose pavements are guessed has them if a building stands this near.
_BUILT_UP = 30.0


@dataclass
class Network:
    """Segments lie way by way and in order. A *stretch* is a run of them from one junction to the next."""

    ways: list[Way]
    #: For each node: its x and z, and its number in the map.
    points: Floats
    numbers: Rows
    #: For each segment: its nodes, with shape (segments, 2), its way, its stretch, and whether it is in the town.
    ends: Rows
    way: Rows
    stretch: Rows
    is_shown: NDArray[np.bool_]
    segments: Segments

    @classmethod
    def of(cls, ways: list[Way], town: Rows, extent: BaseGeometry | None) -> Self:
        """The ways in a town's cells, and as much round those as shapes them."""
        points, numbers, ends, way = _divided(ways)
        middles = points[ends].mean(axis=1)
        kept = cells.hold(cells.grown(town), middles)
        is_shown = cells.hold(town, middles[kept])
        if extent is not None:
            is_shown &= shapely.contains_xy(extent, *middles[kept].T)
        used, ends = np.unique(ends[kept], return_inverse=True)
        return cls._joined(ways, points[used], numbers[used], ends.reshape(-1, 2), way[kept], is_shown)

    @classmethod
    def whole(cls, ways: list[Way]) -> Self:
        points, numbers, ends, way = _divided(ways)
        return cls._joined(ways, points, numbers, ends, way, np.ones(len(way), bool))

    @classmethod
    def _joined(
        cls, ways: list[Way], points: Floats, numbers: Rows, ends: Rows, way: Rows, is_shown: NDArray[np.bool_]
    ) -> Self:
        degree = np.bincount(ends.ravel(), minlength=len(points))
        begins = np.ones(len(way), bool)
        begins[1:] = (
            (np.diff(way) != 0) | (ends[1:, 0] != ends[:-1, 1]) | (degree[ends[1:, 0]] != 2) | np.diff(is_shown)
        )
        network = cls(ways, points, numbers, ends, way, begins.cumsum() - 1, is_shown, np.zeros(len(way), SEGMENT))
        segments = network.segments
        segments["begin"], segments["end"] = points[ends.T]
        segments["half"], segments["mode"] = network.design("width") / 2, network.design("mode")
        segments["pavements"], segments["tier"] = network.design("pavements"), network.design("span")
        segments["paving"] = np.array([PAVINGS.index(one.design.paving) for one in ways], np.intp)[way]
        roads = np.bincount(ends[segments["mode"] == Mode.ROAD].ravel(), minlength=len(points))
        segments["forks"] = roads[ends] > 2
        return network

    def design(self, name: str) -> NDArray[Any]:
        """One field of each segment's `Design`."""
        designs = [*(way.design for way in self.ways), Design("", Mode.ROAD, 0.0)]  # which gives even none a type
        return np.asarray(np.array([getattr(design, name) for design in designs])[self.way])

    @cached_property
    def lengths(self) -> Floats:
        return lengths(self.segments["end"] - self.segments["begin"])

    @cached_property
    def middles(self) -> Floats:
        return np.asarray(self.points[self.ends].mean(axis=1))

    @cached_property
    def firsts(self) -> Rows:
        """Each stretch's first segment."""
        return np.flatnonzero(np.diff(self.stretch, prepend=-1))

    @cached_property
    def lasts(self) -> Rows:
        return np.flatnonzero(np.diff(self.stretch, append=-1))

    @cached_property
    def stretch_lengths(self) -> Floats:
        return np.asarray(np.bincount(self.stretch, self.lengths), np.float64)

    @cached_property
    def travelled(self) -> Floats:
        """From the beginning of each segment's stretch to its own. Millimetres add up alike wherever they stand."""
        whole = np.rint(self.lengths * 1000).astype(np.int64)
        before = whole.cumsum() - whole
        return np.asarray((before - before[self.firsts[self.stretch]]) / 1000)

    def beside(self, margin: float) -> Near:
        """Each segment, by its middle, with every other whose edge comes within a margin of its own."""
        edge = reach(self.segments)
        near = all_near(self.middles, self.segments["begin"], self.segments["end"], edge + edge.max(initial=0) + margin)
        kept = (near.distance < edge[near.point] + edge[near.segment] + margin) & (near.point != near.segment)
        return Near(*(column[kept] for column in near))

    def run_through(self, buildings: Polygons) -> NDArray[np.bool_]:
        """Whether a road or a railway on the ground runs through each."""
        rows = np.flatnonzero(are_heavy(self.segments) & (self.segments["tier"] == 0))
        crossed = shapely.STRtree(buildings).query(lines_through(self.points[self.ends[rows]]), "intersects")[1]
        return np.bincount(crossed, minlength=len(buildings)) > 0

    def fit_between(self, buildings: Polygons) -> None:
        """Narrow the roads that would run into buildings, and take guessed pavements from those that pass none."""
        segments, tree = self.segments, shapely.STRtree(buildings)
        rows = np.flatnonzero((segments["mode"] == Mode.ROAD) & (segments["tier"] >= 0))
        lines = lines_through(self.points[self.ends[rows]])
        line, building = tree.query(lines, "dwithin", segments["half"][rows] + _CLEAR)
        gap = shapely.distance(lines[line], buildings[building])
        # The data sends a road through some buildings, and no width would keep it out of those.
        pair = self.stretch[rows[line]] * len(buildings) + building
        is_beside = ~np.isin(pair, pair[gap == 0])
        half = segments["half"].copy()
        np.minimum.at(half, rows[line[is_beside]], (np.floor((gap[is_beside] - _CLEAR) * 4) / 4).clip(_LEAST_HALF))
        same = np.flatnonzero(np.diff(self.stretch) == 0)
        for _ in range(3):  # so that the kerb does not follow every wall
            half[same] = np.minimum(half[same], half[same + 1])
            half[same + 1] = np.minimum(half[same], half[same + 1])
        segments["half"] = half

        guessed = np.flatnonzero(self.design("are_pavements_guessed") & (segments["tier"] == 0))
        passing = tree.query(shapely.points(self.middles[guessed]), "dwithin", _BUILT_UP)[0]
        segments["pavements"][guessed[~np.isin(self.way[guessed], self.way[guessed[passing]])]] = 0


def _divided(ways: list[Way]) -> tuple[Floats, Rows, Rows, Rows]:
    """The nodes' places and numbers, and the segments' ends and ways."""
    numbers = np.concatenate([np.zeros(0, np.int64), *(way.nodes for way in ways)])
    places = np.concatenate([np.zeros((0, 2)), *(way.points for way in ways)])
    way = np.repeat(np.arange(len(ways)), np.array([len(way.nodes) for way in ways], np.intp))
    # Nodes in one place are one, whatever their numbers: a segment between them would have no direction.
    _, first, node = np.unique(places[:, 0] + 1j * places[:, 1], return_index=True, return_inverse=True)
    steps = np.flatnonzero((np.diff(way) == 0) & (np.diff(node) != 0))
    step = places[steps + 1] - places[steps]
    parts = np.ceil(lengths(step) / LONGEST).astype(np.intp)
    whole, part = expand(parts)
    inner = np.flatnonzero(part > 0)
    between = places[steps[whole[inner]]] + step[whole[inner]] * (part / parts[whole])[inner, None]
    ends = np.column_stack([node[steps[whole]], node[steps[whole] + 1]])
    ends[inner, 0] = ends[inner - 1, 1] = len(first) + np.arange(len(inner))
    return np.r_[places[first], between], np.r_[numbers[first], np.full(len(inner), UNNAMED)], ends, way[steps[whole]]
