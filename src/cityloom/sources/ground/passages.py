"""Lets a way run through a building: its lowest storey gets a gap, and the rest stands on top."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from cityloom.geometry.graphs import components
from cityloom.geometry.polygons import Polygons, edges_of, lines_through
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.footprints.footprint import Footprint, outlines_of
from cityloom.sources.footprints.repair import straightened
from cityloom.sources.ground.network import Network

#: In metres: a passage's height, the least of a building above it, and the narrowest pier beside it.
HEIGHT, _ABOVE, _PIER = 3.9, 2.5, 0.3
#: In metres: a gateway's half width and its greatest length, and half of a gap that nobody gets through.
_HALF_GATEWAY, _LONGEST_GATEWAY, _HALF_CHINK = 1.1, 45.0, 0.4


class Passages(NamedTuple):
    lines: Polygons
    halves: Floats


def mapped_passages(network: Network) -> Passages:
    rows = np.flatnonzero(network.design("is_passage") & (network.segments["tier"] == 0))
    return Passages(lines_through(network.points[network.ends[rows]]), network.segments["half"][rows])


def gateways(standing: list[Footprint], doors: Floats) -> Passages:
    """A way out of each closed court that has one of the doors. Maps seldom show these."""
    outlines, places = outlines_of(standing), np.asarray(shapely.points(doors))
    tree, too_low = shapely.STRtree(outlines), shapely.STRtree(outlines_of([*filter(_is_too_low, standing)]))
    block = components(len(outlines), *tree.query(outlines, "dwithin", 2 * _HALF_CHINK))
    lines, doors_near = [], shapely.STRtree(places)
    for number in np.unique(block[tree.query(places, "dwithin", _LONGEST_GATEWAY / 2)[1]]):
        closed = shapely.union_all(shapely.buffer(outlines[block == number], _HALF_CHINK, join_style="mitre"))
        for court, shell in _courts(closed):
            if len(doors_near.query(court, "dwithin", 2 * _HALF_CHINK)):
                lines += _shortest_way_out(court, shell, too_low)
    return Passages(np.array(lines, object), np.full(len(lines), _HALF_GATEWAY))


def _courts(closed: shapely.Geometry) -> Iterator[tuple[shapely.Polygon, shapely.LinearRing]]:
    return ((shapely.Polygon(ring), part.exterior) for part in shapely.get_parts(closed) for ring in part.interiors)


def _shortest_way_out(court: shapely.Polygon, shell: shapely.LinearRing, too_low: shapely.STRtree) -> list[object]:
    """Square to one of the court's walls, from its middle. Nothing, if no way will do."""
    _, begin, end = edges_of(np.array([court]))
    middle, inward = (begin + end) / 2, (end - begin)[:, ::-1] * (1, -1) / lengths(end - begin).clip(1e-9)[:, None]
    inward[~shapely.contains_xy(court, *(middle + 0.01 * inward).T)] *= -1
    rays = lines_through(np.stack([middle, middle - _LONGEST_GATEWAY * inward], axis=1))
    depth = np.nan_to_num(shapely.distance(shapely.points(middle), shapely.intersection(rays, shell)), nan=np.inf)
    usable = np.flatnonzero(np.isfinite(depth) & (lengths(end - begin) > 2 * _HALF_GATEWAY))
    ways = lines_through(np.stack([middle, middle - depth.clip(0.01, _LONGEST_GATEWAY)[:, None] * inward], axis=1))
    usable = np.delete(usable, too_low.query(ways[usable], "dwithin", _HALF_GATEWAY)[0])
    return list(ways[usable[np.argsort(depth[usable].round(2), kind="stable")[:1]]])


def _is_too_low(one: Footprint) -> bool:
    return bool(one.described.min_height or 0 < one.described.height < HEIGHT + _ABOVE + one.described.roof_height)


def cut_passages(buildings: list[Footprint], passages: Passages) -> None:
    """A building that is cut becomes two parts, and the upper keeps its id."""
    low = [one for one in buildings if one.has_walls and not _is_too_low(one)]
    line, building = shapely.STRtree(outlines_of(low)).query(passages.lines, "intersects")
    for number in np.unique(building).tolist():
        one, own = low[number], line[building == number]
        if shapely.intersection(shapely.union_all(passages.lines[own]), one.outline).length < 1:
            continue
        halves = passages.halves[own] + _PIER
        gap = shapely.union_all(shapely.buffer(passages.lines[own], halves, cap_style="square", join_style="mitre"))
        left = shapely.difference(one.outline, gap).buffer(-_PIER, join_style="mitre").buffer(_PIER, join_style="mitre")
        if left.area >= 1:
            one.part_of = one.part_of or one.source_id
            storey = one.described._replace(height=HEIGHT, levels=1.0, roof_shape="flat", roof_height=0.0)
            outline = straightened(np.array([shapely.set_precision(shapely.set_precision(left, 0.001), 0)]))[0]
            buildings.append(replace(one, id=f"{one.id}+below", outline=outline, described=storey))
            one.described = one.described._replace(min_height=HEIGHT)
    buildings.sort(key=lambda one: one.id)
