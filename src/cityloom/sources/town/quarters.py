"""The plan of one quarter, which follows from its own outline and from nothing that its neighbours hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.planar import snapped
from cityloom.geometry.polygons import Polygons, lines_through, points_at
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground.maps import Area, Spot
from cityloom.sources.lots.blocks import Streets, blocks_between
from cityloom.sources.lots.cutting import Lots, cut_lots
from cityloom.sources.lots.measures import COUNTRY, PARK, PAVED
from cityloom.sources.town.closes import Closes
from cityloom.sources.town.districts import Words
from cityloom.sources.town.faces import BlockFace
from cityloom.sources.town.noise import draws
from cityloom.sources.town.roads import PATH, SIDE_STREET, Road, reach_of
from cityloom.sources.town.splitting import Splitter

_VERGE = SIDE_STREET._replace(is_drivable=False)
_SQUARE, _BUILT = "square", ""
#: The shares of the blocks that become parks, and of the smaller ones in a centre that become squares.
_PARKS, _SQUARES = 0.05, 0.12
#: In square metres: the largest square by chance.
_LARGEST_SQUARE = 6500.0
#: In metres: between the places that may have a tree, and the radius of a square's basin.
_TREE_STEP, _BASIN = 15.0, 4.5
#: Between the places at which the edge of a zoned park is looked for.
_ZONE_STEP = 8.0
#: From the town's middle, as shares of its size: the blocks there are its market square and its park.
_LANDMARKS = np.array([(0.013, 0.017), (-0.17, 0.21)])


@dataclass(frozen=True)
class Quarter:
    splitter: Splitter
    outline: BaseGeometry
    #: The main roads on its edge, or near enough to reach into it.
    main_roads: list[Road]

    @cached_property
    def roads(self) -> list[Road]:
        """Its own."""
        roads, faces = self._split
        closes = (Closes(self.splitter, face).lay() for face, use in faces if use == _BUILT and not self._has_an_island)
        return [*roads, *(road for some in closes for road in some), *self._paths()]

    @cached_property
    def lots(self) -> Lots:
        blocks, uses, _ = self._blocks
        land = self.splitter.land.at
        return cut_lots(blocks[uses == _BUILT], self._streets, self.splitter.districts.at, land, self._seed)

    @cached_property
    def areas(self) -> list[Area]:
        """Its open spaces, and what lies round the lots."""
        found = []
        for block, use, district in zip(*self._blocks, strict=True):
            name = "block_{:.0f}_{:.0f}".format(*np.abs(block.centroid.coords[0]))
            # Its edge lies under the pavement, so that no thread of grass shows between the two.
            wider = shapely.buffer(block, 0.8, join_style="mitre")
            if use == COUNTRY:
                kind = "wood" if draws(self._seed, name, 1)[0] < 0.3 or self._is_steep(block) else "field"
                found.append(Area(name, kind, shapely.buffer(block, -3, join_style="mitre"), {}))
            elif use != _BUILT:
                found.append(Area(name, use, wider, {}, "paving" * (use == _SQUARE)))
                found += self._fountains(name, block) if use == _SQUARE else []
            else:
                found += (zoned := list(self._zoned_open(name, wider)))
                court = shapely.buffer(block, -19, join_style="mitre") if district in PAVED else wider
                found += [Area(f"{name}_yard", "yard", wider, {}, "paving")] * (district in PAVED)
                found.append(
                    Area(
                        name, "grass", shapely.difference(court, shapely.union_all([one.outline for one in zoned])), {}
                    )
                )
        return [area for area in found if area.outline.area > 1]

    @cached_property
    def spots(self) -> list[Spot]:
        """Trees behind the lots, and round the squares."""
        blocks, uses, _ = self._blocks
        lattice = self._face.lattice(_TREE_STEP)
        *shift, luck = draws(self._seed, f"{self._face.name} trees", 3 * len(lattice)).reshape(3, -1)
        trees = points_at(lattice + (np.column_stack(shift) - 0.5) * 0.7 * _TREE_STEP)[luck < 0.45]
        trees = trees[np.sort(shapely.STRtree(trees).query(shapely.buffer(blocks[uses == _BUILT], -4), "contains")[1])]
        trees = np.delete(trees, shapely.STRtree(self.lots.outlines).query(trees, "dwithin", 3.5)[0])
        rims = shapely.get_rings(shapely.get_parts(shapely.buffer(blocks[uses == _SQUARE], -4, join_style="mitre")))
        rows = (shapely.line_interpolate_point(rim, np.arange(5, rim.length - 5, 13)) for rim in rims)
        places = np.round(shapely.get_coordinates(np.concatenate([trees, *rows])), 2)
        return [Spot(f"tree_{x:.1f}_{-z:.1f}", "tree", x, z, {}) for x, z in places.tolist()]

    @property
    def _seed(self) -> int:
        return self.splitter.pattern.seed

    @cached_property
    def _face(self) -> BlockFace:
        ring = shapely.get_coordinates(shapely.get_exterior_ring(self.outline))
        streets = shapely.MultiLineString([road.points for road in self.main_roads])
        is_street = shapely.dwithin(streets, points_at((ring[1:] + ring[:-1]) / 2), 0.01)
        return BlockFace(ring[:-1], np.asarray(is_street), "{:.0f} {:.0f} ".format(*self.outline.centroid.coords[0]))

    @property
    def _has_an_island(self) -> bool:
        """A loop of the user's may hang into it, and no street of its own may cross that."""
        return bool(shapely.get_num_interior_rings(self.outline))

    @cached_property
    def _is_waterside(self) -> bool:
        return bool(self.splitter.land.shores.water.intersects(self.outline))

    @cached_property
    def _split(self) -> tuple[list[Road], list[tuple[BlockFace, str]]]:
        """Its through streets, and the use of each face between them."""
        if self._is_waterside:
            return [], [(self._face, PARK)]
        if self._has_an_island:
            return [], [(self._face, _BUILT)]
        roads, faces = self.splitter.split(self._face)
        return roads, [(face, self._use_of(face)) for face in faces]

    def _use_of(self, face: BlockFace) -> str:
        districts, pattern, places = self.splitter.districts, self.splitter.pattern, face.lattice(30.0)
        words, (luck,) = districts.at(places), draws(self._seed, f"{face.name} use", 1)
        if not face.is_street.any() or (words == COUNTRY).mean() > 0.6:
            return COUNTRY
        if (words == PARK).mean() > 0.6:
            return PARK
        if pattern.is_square(face.inside):
            return _SQUARE
        if (districts.zoned(places) != "").mean() > 0.5 or face.area > 30_000:
            return _BUILT
        market, green = shapely.contains_xy(face.outline, pattern.middle + pattern.size * _LANDMARKS)
        is_small = words[0] in PAVED and face.area < _LARGEST_SQUARE
        if (market and face.area < 2.5 * _LARGEST_SQUARE) or (is_small and luck > 1 - _SQUARES):
            return _SQUARE
        return PARK if green or luck < _PARKS else _BUILT

    def _paths(self) -> Iterator[Road]:
        """One across each park, and one more across each half of that."""
        for face, use in self._split[1] if not self._is_waterside else ():
            if use == PARK and (found := self.splitter.parting(face, PATH)):
                halves = (self.splitter.parting(part, PATH) for part in found.parts)
                yield from (one.road for one in (found, *halves) if one)

    @cached_property
    def _streets(self) -> Streets:
        roads = [road for road in (*self.main_roads, *self.roads) if road.design is not PATH]
        # The next quarter's streets may end on an edge that is no street, so that is kept clear as if it were one.
        edges = np.stack([self._face.corners, self._face.corners + self._face.steps], axis=1)
        roads += [Road(edge, _VERGE) for edge in edges[~self._face.is_street]]
        points = np.concatenate([np.zeros((0, 2)), *(road.points for road in roads)])
        lines = lines_through(points, np.repeat(np.arange(len(roads)), [len(road.points) for road in roads]))
        reach, is_drivable = (
            np.array([reach_of(road.design) for road in roads]),
            [one.design.is_drivable for one in roads],
        )
        return Streets(lines, reach, np.array(is_drivable, bool))

    @cached_property
    def _blocks(self) -> tuple[Polygons, Words, Words]:
        """What its streets leave of it: the outlines, their uses and their districts."""
        blocks, faces = blocks_between(self.outline, self._streets), self._split[1]
        middles = shapely.point_on_surface(blocks)
        face = shapely.STRtree([face.outline for face, _ in faces]).query_nearest(middles, all_matches=False)[1]
        uses = np.array([use for _, use in faces], object)[face]
        return blocks, uses, self.splitter.districts.at(shapely.get_coordinates(middles))

    def _zoned_open(self, name: str, block: BaseGeometry) -> Iterator[Area]:
        """The parts of a built block that are zoned as a park or as country, to within a few metres."""
        places, words = self._zoned_places
        for word, kind in ((PARK, PARK), (COUNTRY, "wood")):
            own = places[(words == word) & shapely.dwithin(block, points_at(places), _ZONE_STEP)]
            if len(own):
                squares = shapely.box(*(own - _ZONE_STEP / 2).T, *(own + _ZONE_STEP / 2).T)
                outline = shapely.simplify(shapely.union_all(squares), 0.75 * _ZONE_STEP)
                yield Area(f"{name}_{kind}", kind, shapely.buffer(shapely.intersection(outline, block), 0), {})

    @cached_property
    def _zoned_places(self) -> tuple[Floats, Words]:
        places = self._face.lattice(_ZONE_STEP)[1:] if self.splitter.districts.zones else np.zeros((0, 2))
        words = self.splitter.districts.zoned(places)
        return places[is_open := (words == PARK) | (words == COUNTRY)], words[is_open]

    def _fountains(self, name: str, square: BaseGeometry) -> list[Area]:
        """A basin in its middle, if it has the room."""
        middle = square.centroid
        if not square.contains(middle.buffer(4 * _BASIN)):
            return []
        basin = middle.buffer(_BASIN, quad_segs=4)
        level = float(snapped(self.splitter.land.at(shapely.get_coordinates(basin)).min(keepdims=True))[0]) - 0.125
        return [Area(f"{name}_basin", "pool", basin, {}, level=level)]

    def _is_steep(self, block: BaseGeometry) -> bool:
        corners = shapely.get_coordinates(block)
        return bool(np.median(self.splitter.land.grades(corners[:-1], corners[1:])) > 0.09)
