"""Lets a way run through a building: its lowest storey gets a gap, and the rest stands on top."""

from dataclasses import replace

import numpy as np
import shapely

from cityloom.geometry.polygons import lines_through
from cityloom.sources.footprints.footprint import Footprint, outlines_of
from cityloom.sources.footprints.repair import straightened
from cityloom.sources.ground.network import Network

#: In metres: a passage's height, the least of a building above it, and the narrowest pier beside it.
HEIGHT, _ABOVE, _PIER = 3.9, 2.5, 0.3


def cut_passages(buildings: list[Footprint], network: Network) -> None:
    """A building that is cut becomes two parts, and the upper keeps its id."""
    rows = np.flatnonzero(network.design("is_passage") & (network.segments["tier"] == 0))
    low = [one for one in buildings if one.has_walls and not one.described.min_height]
    low = [one for one in low if not 0 < one.described.height < HEIGHT + _ABOVE + one.described.roof_height]
    lines = lines_through(network.points[network.ends[rows]])
    line, building = shapely.STRtree(outlines_of(low)).query(lines, "intersects")
    for number in np.unique(building).tolist():
        one, own = low[number], line[building == number]
        if shapely.intersection(shapely.union_all(lines[own]), one.outline).length < 1:
            continue
        halves = network.segments["half"][rows[own]] + _PIER
        gap = shapely.union_all(shapely.buffer(lines[own], halves, cap_style="square", join_style="mitre"))
        left = shapely.difference(one.outline, gap).buffer(-_PIER, join_style="mitre").buffer(_PIER, join_style="mitre")
        if left.area >= 1:
            one.part_of = one.part_of or one.source_id
            storey = one.described._replace(height=HEIGHT, levels=1.0, roof_shape="flat", roof_height=0.0)
            outline = straightened(np.array([shapely.set_precision(shapely.set_precision(left, 0.001), 0)]))[0]
            buildings.append(replace(one, id=f"{one.id}+below", outline=outline, described=storey))
            one.described = one.described._replace(min_height=HEIGHT)
    buildings.sort(key=lambda one: one.id)
