"""The height of every node of a network: smooth along each way, never too steep, and clear of what it crosses.

Roads and railways are solved first, and then the paths round them. Every step reaches a bounded way along the graph, or
fades along it, so that an edit moves only the streets near it.
"""

import numpy as np

from cityloom.geometry.indices import Mask
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import all_near
from cityloom.sources.ground import field
from cityloom.sources.ground.crossings import Crossings, ranks
from cityloom.sources.ground.gradeline import Gradeline
from cityloom.sources.ground.maps import Area
from cityloom.sources.ground.network import Network
from cityloom.sources.ground.ramps import clear
from cityloom.sources.ground.relief import Relief

#: In metres. Heights are rounded to this, so that the faint echo of a far edit changes none.
_QUANTUM = 1 / 128


def solve(network: Network, crossings: Crossings, relief: Relief, areas: list[Area]) -> None:
    """Fill in the heights of its segments."""
    segments, land = network.segments, relief.at(network.points)
    is_heavy = field.are_heavy(segments)
    roads = Gradeline(network, np.flatnonzero(is_heavy), land.copy(), np.zeros(len(land), bool), crossings)
    roads.straighten_spans()
    roads.limit_grades()
    roads.smooth(20.0, 60)
    clear(roads, crossings, land, areas)
    segments["heights"] = np.rint(roads.heights[network.ends] / _QUANTUM) * _QUANTUM

    on_ground = segments[is_heavy & (segments["tier"] == 0)]
    heights, is_fixed = field.built_heights(on_ground, network.points, land), roads.has_node.copy()
    is_fixed |= _on_roads(network, heights)
    heights[network.ends[is_heavy]] = segments["heights"][is_heavy]
    paths = Gradeline(network, np.flatnonzero(~is_heavy), heights, is_fixed, crossings)
    paths.straighten_spans()
    paths.smooth(4.0, 6)
    clear(paths, crossings, land, areas)
    segments["heights"] = np.rint(paths.heights[network.ends] / _QUANTUM) * _QUANTUM


def _on_roads(network: Network, heights: Floats) -> Mask:
    """The paths' nodes that lie on a carriageway, or along a road's bridge or tunnel. Those get its height."""
    segments, rank = network.segments, ranks(network)
    is_heavy, of_node = field.are_heavy(segments), np.zeros(len(network.points), np.intp)
    of_node[network.ends[~is_heavy]] = rank[~is_heavy, None]
    roads = segments[is_heavy]
    within = np.where(roads["tier"] == 0, roads["half"], field.reach(roads) + 4)
    node, road, distance, share = all_near(network.points, roads["begin"], roads["end"], within)
    is_alike = np.where(roads["tier"][road] == 0, np.abs(of_node[node]) < 50, rank[is_heavy][road] == of_node[node])
    order = np.flatnonzero(is_alike)[np.argsort(-distance[is_alike], kind="stable")]  # the nearest is written last
    on_span = order[roads["tier"][road[order]] != 0]
    heights[node[on_span]] = field.along(roads, road[on_span], share[on_span])
    return np.bincount(node[order], minlength=len(heights)) > 0
