"""What must hold for every invented town. The tests use these on its plan, and benchmarks.towns on its result."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.graphs import components
from cityloom.geometry.polygons import Polygons

Street = dict[str, Any]
#: In metres: the widest pavement with some play, and the least frontage. In square metres: what counts as an overlap.
_PAVEMENT, _FRONTAGE, _OVERLAP = 4.0, 4.9, 0.01


def centre_lines(streets: list[Street]) -> Polygons:
    return np.array([shapely.LineString(np.array(street["points"])[:, ::2]) for street in streets], object)


def networks(streets: list[Street]) -> int:
    """How many separate networks cars have."""
    names = [[street["from"], street["to"]] for street in streets if street["drivable"]]
    junctions, ends = np.unique(names, return_inverse=True)
    return len(set(components(len(junctions), *ends.reshape(-1, 2).T).tolist()))


def crossings_without_a_junction(streets: list[Street]) -> int:
    lines = centre_lines(streets)
    one, other = shapely.STRtree(lines).query(lines, "intersects")
    one, other = one[one < other], other[one < other]
    met = shapely.intersection(lines[one], lines[other])
    ends = shapely.union(shapely.get_point(lines, 0), shapely.get_point(lines, -1))
    at_ends = (shapely.covers(ends[rows], met) for rows in (one, other))
    return int((~np.logical_and(*at_ends)).sum())


def steepest(streets: list[Street]) -> float:
    """The grade of the steepest 5 m or so that cars drive."""
    steps = np.concatenate([np.diff(street["points"], axis=0) for street in streets if street["drivable"]])
    return float((np.abs(steps[:, 1]) / np.linalg.norm(steps[:, ::2], axis=1).clip(2)).max())


def overlapping(outlines: Polygons, others: Polygons | None = None) -> int:
    """How many overlap one of some others, or by default each other."""
    own, other = shapely.STRtree(outlines if others is None else others).query(outlines, "intersects")
    shared = shapely.area(
        shapely.intersection(outlines[own], (outlines if others is None else others)[other], grid_size=1e-4)
    )
    return len(set(own[(shared > _OVERLAP) & ((own != other) | (others is not None))].tolist()))


def without_frontage(lots: Polygons, streets: list[Street]) -> int:
    """Those that have too little of their edge along the pavement of a street for cars."""
    roads = [street for street in streets if street["drivable"]]
    bands = shapely.buffer(
        centre_lines(roads), [street["width"] / 2 + _PAVEMENT for street in roads], join_style="mitre"
    )
    lot, band = shapely.STRtree(bands).query(lots, "intersects")
    along = shapely.length(shapely.intersection(shapely.boundary(lots[lot]), bands[band]))
    return int((np.bincount(lot, along, len(lots)) < _FRONTAGE).sum())


def faults(lots: Polygons, buildings: Polygons, streets: list[Street], water: BaseGeometry) -> Iterator[str]:
    ways = shapely.buffer(centre_lines(streets), [street["width"] / 2 for street in streets], cap_style="flat")
    counts = {
        "networks too many": networks(streets) - 1,
        "crossings without a junction": crossings_without_a_junction(streets),
        "streets that share an id": len(streets) - len({street["id"] for street in streets}),
        "streets in water": overlapping(ways[[not street["bridge"] for street in streets]], np.array([water])),
        "lots that overlap": overlapping(lots),
        "lots without frontage": without_frontage(lots, streets),
        "buildings that overlap": overlapping(buildings),
        "buildings on a street": overlapping(buildings, ways),
        "buildings in water": overlapping(buildings, np.array([water])),
    }
    return (f"{count} {what}" for what, count in counts.items() if count)
