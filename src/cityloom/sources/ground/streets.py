"""A network's stretches, as docs/street-network.md describes them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cityloom.sources.ground import field
from cityloom.sources.ground.covers import KERB
from cityloom.sources.ground.maps import Mode
from cityloom.sources.ground.network import UNNAMED, Network
from cityloom.sources.ground.relief import Elevation


def stretches(
    network: Network, access: field.Segments, relief: Elevation, barriers: list[int]
) -> Iterator[dict[str, Any]]:
    segments = network.segments
    points = np.dstack([*network.points[network.ends].transpose(2, 0, 1), _surface(network, access, relief)])
    points, number = np.round(points[..., [0, 2, 1]], 3) + 0.0, 0
    is_barred = (np.isin(network.numbers, barriers)[network.ends] & ~segments["forks"]).any(axis=1)
    for first, last in zip(network.firsts.tolist(), network.lasts.tolist(), strict=True):
        way, own = network.ways[network.way[first]], segments[first : last + 1]
        number = number + 1 if first and network.ways[network.way[first - 1]].id == way.id else 0
        if network.is_shown[first]:
            design = way.design
            yield {
                "id": f"{way.id}/{number}",
                "from": _junction(network, network.ends[first, 0]),
                "to": _junction(network, network.ends[last, 1]),
                "kind": design.kind,
                "name": way.tags.get("name", ""),
                "source_id": way.id,
                "width": round(2 * float(own["half"].min()), 2),
                "lanes": design.lanes,
                "oneway": design.oneway,
                "drivable": design.is_drivable and not is_barred[first : last + 1].any(),
                "bridge": design.span > 0,
                "tunnel": design.span < 0,
                "points": np.r_[points[first : last + 1, 0], points[last : last + 1, 1]].tolist(),
            }


def _surface(network: Network, access: field.Segments, relief: Elevation) -> np.ndarray:
    """The height of what is drawn at both ends of each segment."""
    segments = network.segments
    heights, is_road = segments["heights"].copy(), segments["mode"] == Mode.ROAD
    for tier in np.unique(segments["tier"][~is_road]).tolist():
        rows = np.flatnonzero(~is_road & (segments["tier"] == tier))
        sheet, places = (
            field.of_tier(np.concatenate([segments, access]), tier),
            network.points[network.ends[rows].ravel()],
        )
        drawn = field.span_heights(sheet, places) if tier else field.built_heights(sheet, places, relief.at(places))
        carriageways = sheet[sheet["mode"] == Mode.ROAD]
        carriageways["pavements"] = 0
        is_raised = field.pull(carriageways, places, 1.0).outside > 0
        heights[rows] = (drawn + KERB * is_raised).reshape(-1, 2)
    return np.asarray(heights)


def _junction(network: Network, node: int) -> str:
    """One that is only where the town ends is named by its place."""
    number, (x, z) = network.numbers[node], network.points[node]
    return f"edge/{x:.1f},{z:.1f}" if number == UNNAMED else f"node/{number}"
