"""Measures a real town's ground from its stored files alone. The tests use these on small towns."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.base.roles import Role
from cityloom.engine.ground import CELL
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.result import Result
from cityloom.exporters.shards import ShardReader
from cityloom.geometry.indices import Rows
from cityloom.geometry.polygons import edges_of
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import BoxGrid, cross

Mask = NDArray[np.bool_]
Node = dict[str, Any]


class Hits(NamedTuple):
    """Where upright rays meet triangles."""

    ray: Rows
    triangle: Rows
    y: Floats

    def nearest(self, heights: Floats) -> Floats:
        """For each ray, the height of the hit that is nearest to its own; or NaN."""
        order, found = np.argsort(-np.abs(self.y - heights[self.ray])), np.full(len(heights), np.nan)
        found[self.ray[order]] = self.y[order]
        return found

    def only(self, kept: Mask) -> "Hits":
        return Hits(self.ray[kept], self.triangle[kept], self.y[kept])


@dataclass
class DrawnGround:
    """The triangles of the nodes that are ground, and each one's node's name."""

    corners: Floats
    names: NDArray[np.str_]

    @classmethod
    def of(cls, result: Result, lod: int = 0) -> "DrawnGround":
        reader, corners, names = ShardReader(result, ExportRequest(lod=lod, interiors=False)), [], []
        for shard in reader.shards:
            tree = result.tree(shard)
            is_ground = tree.playing(Role.GROUND)
            for node in reader.nodes(shard, tree):
                for part in node.parts if node.owner is None else ():
                    if (own := is_ground[part.owners]).any():
                        corners.append(node.points(part)[part.triangles[own]])
                        names.append(np.array(tree.names)[tree.name_numbers[part.owners[own]]])
        return cls(np.concatenate(corners), np.concatenate(names).astype("U16"))

    @cached_property
    def upward(self) -> Floats:
        """Twice each one's area as it is seen from above. It is negative for one that faces down."""
        a, b, c = self.corners[..., ::2].transpose(1, 0, 2)
        return cross(c - a, b - a)

    @cached_property
    def _grid(self) -> BoxGrid:
        plan = self.corners[..., ::2]
        return BoxGrid(plan.min(axis=1), plan.max(axis=1), 6.0)

    def crossed(self, begin: Floats, end: Floats) -> tuple[Rows, Rows]:
        """Pairs of a short line in space and a triangle that it passes through."""
        line, triangle = self._grid.meeting(np.minimum(begin, end)[:, ::2], np.maximum(begin, end)[:, ::2])
        heights = self.corners[triangle, :, 1] - begin[line, 1, None]
        is_near = (heights.min(axis=1) < 5) & (heights.max(axis=1) > -5)
        line, triangle = line[is_near], triangle[is_near]
        (a, b, c), way = (self.corners[triangle] - begin[line, None]).transpose(1, 0, 2), (end - begin)[line]
        turns = np.array([(np.cross(one, other) * way).sum(axis=1) for one, other in ((a, b), (b, c), (c, a))])
        share = (np.cross(a, b) * c).sum(axis=1) / np.where(turns.sum(axis=0) == 0, np.nan, turns.sum(axis=0))
        passes = ((turns >= 0).all(axis=0) | (turns <= 0).all(axis=0)) & (share >= 0) & (share <= 1)
        return line[passes], triangle[passes]

    def hits(self, points: Floats, way: int = 1, name: str | None = None) -> Hits:
        """With the triangles that face up, or with `way` -1 down."""
        found = []
        for first in range(0, max(1, len(points)), 50_000):
            ray, triangle = self._grid.near(points[first : first + 50_000])
            kept = (way * self.upward[triangle] > 0) & (name is None or self.names[triangle] == name)
            ray, triangle = ray[kept] + first, triangle[kept]
            to = self.corners[triangle][..., ::2] - points[ray, None]
            shares = cross(np.roll(to, -2, axis=1), np.roll(to, -1, axis=1)) / self.upward[triangle, None]
            inside = shares.min(axis=1) >= -1e-9
            found.append((ray[inside], triangle[inside], (shares * self.corners[triangle, :, 1]).sum(axis=1)[inside]))
        return Hits(*map(np.concatenate, zip(*found, strict=True)))


class Samples(NamedTuple):
    """Points of centre lines, each with the level way to its right and its street's width."""

    points: Floats
    right: Floats
    width: Floats

    @classmethod
    def along(cls, streets: list[Node], step: float = 2.0) -> "Samples":
        rows = []
        for street in streets:
            points = np.array(street["points"])
            marks = np.append(0, np.linalg.norm(np.diff(points[:, ::2], axis=0), axis=1).cumsum())
            at = np.arange(min(step, marks[-1]) / 2, marks[-1], step)
            ahead = np.diff(points, axis=0)[np.searchsorted(marks, at) - 1][:, ::-2] * (-1, 1)
            places = [np.interp(at, marks, axis) for axis in points.T]
            rows.append(
                np.column_stack([*places, ahead / np.linalg.norm(ahead, axis=1)[:, None], 0 * at + street["width"]])
            )
        table = np.concatenate(rows)
        return cls(table[:, :3], table[:, 3:5], table[:, 5])


def off_the_road(ground: DrawnGround, samples: Samples) -> Floats:
    """How far each sample is from the drawn carriageway."""
    drawn = ground.hits(samples.points[:, ::2], name="Carriageway").nearest(samples.points[:, 1])
    return np.asarray(np.nan_to_num(np.abs(drawn - samples.points[:, 1]), nan=np.inf))


def cross_slopes(ground: DrawnGround, samples: Samples) -> Floats:
    """From near one kerb to near the other, where both are drawn."""
    (points, right, width), half = samples, samples.width / 2 - 0.25
    left, other = (
        ground.hits(points[:, ::2] + way * half[:, None] * right, name="Carriageway").nearest(points[:, 1])
        for way in (-1, 1)
    )
    slopes = np.abs(left - other) / (width - 0.5)
    return np.asarray(slopes[np.isfinite(slopes)])


def obstacles(ground: DrawnGround, streets: list[Node]) -> dict[str, tuple[Floats, str]]:
    """By a street's id: a place where the ground is in the way, a metre above its centre line, and what that is."""
    lines = [np.add(street["points"], (0, 1, 0)) for street in streets]
    street = np.repeat(np.arange(len(lines)), [len(line) - 1 for line in lines])
    begin, end = (np.concatenate([line[part] for line in lines]) for part in (slice(-1), slice(1, None)))
    return {
        streets[street[line]]["id"]: (ground.corners[triangle].mean(axis=0), str(ground.names[triangle]))
        for line, triangle in zip(*ground.crossed(begin, end), strict=True)
    }


def clearances(ground: DrawnGround, streets: list[Node]) -> tuple[Floats, Floats]:
    """Where each way passes under a bridge, and the room between the two as they are drawn."""
    lines = np.array([shapely.LineString(np.array(street["points"])[:, [0, 2, 1]]) for street in streets])
    bridges, under, over = np.flatnonzero([street["bridge"] for street in streets]), [], []
    for bridge, other in zip(*shapely.STRtree(lines).query(lines[bridges], "crosses"), strict=True):
        pair = lines[[bridges[bridge], other]]
        for point in shapely.get_parts(shapely.intersection(*pair)):
            if point.geom_type == "Point" and shapely.distance(point, shapely.boundary(pair)).max() > 0.01:
                own, its = (line.interpolate(line.project(point)).z for line in pair)
                if not streets[other]["tunnel"] and (own > its or not streets[other]["bridge"]):
                    under.append((point.x, its, point.y))
                    over.append(own)
    places, decks = np.reshape(under, (-1, 3)), np.array(over)
    floor = ground.hits(places[:, ::2]).nearest(places[:, 1])
    room, soffits = np.nan_to_num(decks - floor), ground.hits(places[:, ::2], way=-1)
    soffits = soffits.only(soffits.y > floor[soffits.ray])
    np.minimum.at(room, soffits.ray, soffits.y - floor[soffits.ray])
    return places, room


def buildings_of(result: Result) -> list[Any]:
    """A house asks for a building, and the two are one."""
    nodes = {one["id"]: one for one in result.nodes(role="building")}
    return [one for one in nodes.values() if one["parent"] not in nodes]


@dataclass
class Standing:
    """The buildings that stand on the ground."""

    nodes: list[Node]

    @classmethod
    def of(cls, result: Result) -> "Standing":
        known = ((one, one["attributes"]) for one in buildings_of(result))
        return cls([one for one, its in known if not its.get("min_height") and its.get("building_use") != "canopy"])

    @cached_property
    def outlines(self) -> NDArray[np.object_]:
        return np.array([shapely.make_valid(shapely.MultiPolygon(list(_pieces(node)))) for node in self.nodes], object)

    @cached_property
    def bases(self) -> Floats:
        return np.array([node["origin"][1] for node in self.nodes])

    def sent_through(self, streets: list[Node]) -> Mask:
        """Whether the centre line of a road or a railway runs through each."""
        heavy = [one for one in streets if one["lanes"] or one["kind"] in ("rail", "light_rail", "narrow_gauge")]
        lines = shapely.STRtree([shapely.LineString(np.array(one["points"])[:, ::2]) for one in heavy])
        return np.bincount(lines.query(self.outlines, "intersects")[0], minlength=len(self.nodes)) > 0

    def on_carriageways(self, ground: DrawnGround) -> Mask:
        """Whether a tenth of a square metre of drawn carriageway is in each, and not in a tunnel or high above."""
        corners = ground.corners[(ground.names == "Carriageway") & (ground.upward > 0)]
        plans = np.asarray(shapely.polygons(corners[..., ::2]))
        building, triangle = shapely.STRtree(plans).query(self.outlines, "intersects")
        middles = corners[triangle].mean(axis=1)
        top = ground.hits(middles[:, ::2]).nearest(0 * middles[:, 1] + 1e4)
        is_open = (top < middles[:, 1] + 1) & (middles[:, 1] < self.bases[building] + 4)
        shared = shapely.area(shapely.intersection(self.outlines[building], plans[triangle])) * is_open
        return np.bincount(building, shared, len(self.nodes)) > 0.1

    def floating(self, ground: DrawnGround) -> Mask:
        """Whether there is air under a wall of each, other than over a way that runs through it."""
        owner, begin, end = edges_of(shapely.buffer(self.outlines, -0.05, join_style="mitre"))
        hits = ground.hits((begin + end) / 2)
        bears = (hits.y > self.bases[owner[hits.ray]] - 0.02) | np.isin(
            ground.names[hits.triangle], ("Carriageway", "Railway")
        )
        is_borne = np.bincount(hits.ray[bears], minlength=len(owner)) > 0
        return np.bincount(owner[~is_borne], minlength=len(self.nodes)) > 0


def _pieces(node: Node) -> Iterator[tuple[Floats, list[Floats]]]:
    box = node["origin"] + (np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)]) * node["size"]) @ node["axes"]
    for outer, *holes in node.get("outline", [[box]]):
        yield np.array(outer)[:, ::2], [np.array(hole)[:, ::2] for hole in holes]


def entrances(result: Result) -> Floats:
    """The place half a metre before each, at the height of its threshold."""
    nodes = result.nodes("Entrance")
    return np.array([one["origin"] + np.array([one["size"][0] / 2, 0, 0.5]) @ one["axes"] for one in nodes]).reshape(
        -1, 3
    )


def doorsteps(ground: DrawnGround, places: Floats) -> Floats:
    """The step from the ground up to each."""
    return np.asarray(places[:, 1] - ground.hits(places[:, ::2]).nearest(places[:, 1]))


def border_faults(ground: DrawnGround, other: DrawnGround | None = None, step: float = 0.37) -> tuple[int, Floats]:
    """How many places on the borders between cells were tried, and those where the two sides do not meet.

    The side beyond each border is that of `other`, which may be another level. A wall on the border closes a step.
    """
    plans = ground.corners[ground.upward > 0][..., ::2]
    cells, along = np.unique(plans.mean(axis=1) // CELL, axis=0) * CELL, np.arange(step / 2, CELL, step)
    tried, faults = 0, list[Floats]()
    for axis in (0, 1):
        across, way = np.eye(2)[[axis, 1 - axis]]
        points = (cells[:, None] + along[:, None] * way).reshape(-1, 2)
        # The town's own edge has ground on one side only.
        is_inner = np.all(
            [np.bincount(ground.hits(points + far * across).ray, None, len(points)) for far in (-3, 3)], axis=0
        )
        points = points[is_inner]
        near, beyond = ground.hits(points - 1e-5 * across), (other or ground).hits(points + 1e-5 * across)
        sides = [hits.nearest(np.full(len(points), far)) for hits in (near, beyond) for far in (1e4, -1e4)]
        apart = ~(np.abs(np.subtract(sides[:2], sides[2:])).max(axis=0) < 0.01)
        on_border = ground.corners[(ground.corners[..., 2 * axis] % CELL == 0).all(axis=1)][..., ::2]
        walls = shapely.STRtree(
            shapely.multipoints(on_border)
            if not len(on_border)
            else shapely.convex_hull(shapely.multipoints(on_border))
        )
        apart[walls.query(shapely.points(points), "dwithin", 1e-3)[0]] = False
        tried, faults = tried + len(points), [*faults, points[apart]]
    return tried, np.concatenate(faults)


def flickering(ground: DrawnGround) -> Floats:
    """The middles of upward triangles that have another within 5 mm above or below them."""
    rows = np.flatnonzero(ground.upward > 0.02)
    middles = ground.corners[rows].mean(axis=1)
    hits = ground.hits(middles[:, ::2])
    twins = (hits.triangle != rows[hits.ray]) & (np.abs(hits.y - middles[hits.ray, 1]) < 0.005)
    return np.asarray(middles[np.unique(hits.ray[twins])])


def exposed_tunnels(ground: DrawnGround) -> tuple[int, Floats]:
    """How many triangles tunnels' ceilings have, and the middles of those with no ground above them."""
    middles = ground.corners[(ground.names == "Tunnel") & (ground.upward < -0.02)].mean(axis=1)
    top = ground.hits(middles[:, ::2]).nearest(np.full(len(middles), 1e4))
    return len(middles), middles[~(top > middles[:, 1])]
