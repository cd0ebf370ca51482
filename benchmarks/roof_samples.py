"""Outlines to put roofs on: seeded random ones, and those of GeoJSON files."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import affinity

from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs import RoofPlan

Random = np.random.Generator
_METRES_A_DEGREE = 111_200


def convex(random: Random) -> Any:
    return shapely.MultiPoint(random.uniform(0, random.uniform(5, 40, 2), (random.integers(3, 20), 2))).convex_hull


def star(random: Random) -> Any:
    count = random.integers(5, 20)
    angles = (np.arange(count) + random.uniform(0, 0.9, count)) * 2 * math.pi / count
    return shapely.Polygon((random.uniform(4, 20, count) * [np.cos(angles), np.sin(angles)]).T)


def rectilinear(random: Random) -> Any:
    """Boxes on a grid, so that many things happen at once. There may be holes, and pieces that touch at a corner."""
    low = random.integers(0, 7, (random.integers(2, 7), 2))
    corners = np.hstack([low, low + random.integers(1, 7, low.shape)]) * random.choice([1, 2, 3.3])
    whole = shapely.union_all(shapely.box(*corners.T))
    return affinity.rotate(whole, random.uniform(0, 90)) if random.random() < 0.5 else whole


def jittered(random: Random) -> Any:
    """Nearly rectilinear, by anything from a nanometre to a decimetre."""
    points = shapely.get_coordinates(shapely.get_parts(rectilinear(random))[0].exterior)[:-1]
    return shapely.Polygon(points + random.normal(0, 10 ** random.uniform(-9, -1), points.shape))


def holed(random: Random) -> Any:
    whole = affinity.scale(random.choice([convex, star, rectilinear])(random), 2, 2)  # type: ignore[arg-type]
    middle = shapely.get_coordinates(whole.representative_point())[0]
    for x, y in middle + random.uniform(-6, 6, (random.integers(1, 4), 2)):
        hole = shapely.box(x, y, x + random.uniform(1, 5), y + random.uniform(1, 5))
        whole = whole.difference(affinity.rotate(hole, random.choice([0, random.uniform(0, 90)])))
    return whole


FAMILIES: tuple[Callable[[Random], Any], ...] = (convex, star, rectilinear, jittered, holed)


def random_polygons(count: int, seed: int) -> list[Any]:
    random = np.random.default_rng(seed)
    polygons: list[Any] = []
    while len(polygons) < count:
        polygon = FAMILIES[len(polygons) % len(FAMILIES)](random)
        if polygon.is_valid and polygon.area > 1:
            polygons.append(polygon)
    return polygons


def polygons_in(path: Path) -> list[Any]:
    """The polygons of a file in longitude and latitude, each in metres from its own corner, and mended if need be."""
    polygons = []
    for feature in json.loads(path.read_text(encoding="utf-8-sig"))["features"]:
        if (feature["geometry"] or {}).get("type") in ("Polygon", "MultiPolygon"):
            polygon = shapely.force_2d(shapely.geometry.shape(feature["geometry"]))
            west, south = polygon.bounds[:2]
            scale = _METRES_A_DEGREE * math.cos(math.radians(south)), _METRES_A_DEGREE
            polygons.append(affinity.scale(affinity.translate(polygon, -west, -south), *scale, origin=(0, 0)))
    mended = shapely.make_valid(np.array(polygons, object), method="structure", keep_collapsed=False)
    return [polygon for polygon in mended if polygon.area > 0]


def rings_of(polygons: Sequence[Any]) -> Rings:
    parts, owner = shapely.get_parts(shapely.orient_polygons(np.array(polygons)), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    is_hole = np.diff(part, prepend=-1) == 0
    return Rings(points[np.diff(ring, append=-1) == 0], np.bincount(ring) - 1, is_hole, owner[part], len(polygons))


def plan_of(polygons: Sequence[Any], party: Any = False, ridge: Any = -1, **given: Any) -> RoofPlan:
    outlines = rings_of(polygons)
    values = {"pitch": 35, "overhang": 0, "height": np.nan, "thickness": 0, "steep": 70, "knee": 2.8} | given
    columns = {name: np.zeros(len(polygons)) + value for name, value in values.items()}
    flags = np.zeros(len(outlines.points), bool) | party
    return RoofPlan(outlines, ridge=np.zeros(len(polygons), np.intp) + ridge, party=flags, **columns)


def varied_plan(polygons: Sequence[Any], seed: int) -> RoofPlan:
    """Half have an overhang, most have a thickness, and some have a height, a ridge or party walls."""
    random, count = np.random.default_rng(seed), len(polygons)

    def sometimes(share: float, values: Any, otherwise: float) -> Any:
        return np.where(random.random(count) < share, values, otherwise)

    plan = plan_of(
        polygons,
        pitch=random.uniform(10, 60, count),
        overhang=sometimes(0.5, random.choice([0.3, 0.5, 1], count), 0),
        thickness=sometimes(0.7, 0.2, 0),
        height=sometimes(0.2, random.uniform(1, 8, count), np.nan),
        ridge=sometimes(0.2, random.integers(0, 2, count), -1).astype(np.intp),
    )
    return plan._replace(party=random.random(len(plan.party)) < sometimes(0.25, 0.3, 0)[plan.outlines.owner_of_point])
