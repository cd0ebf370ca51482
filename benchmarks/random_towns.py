"""Jumbles of ways, areas and buildings, worse than any real map. Their ground must still cover each cell exactly once.

python -m benchmarks.random_towns --seeds 200
"""

import argparse
import sys

import numpy as np
import shapely

from cityloom.engine.ground import CELL
from cityloom.engine.meter import Meter
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import cross
from cityloom.sources.footprints.description import Described
from cityloom.sources.footprints.footprint import Footprint
from cityloom.sources.ground import cells
from cityloom.sources.ground.covers import AREAS
from cityloom.sources.ground.making import Cells
from cityloom.sources.ground.maps import Area, Map, Spot, Way
from cityloom.sources.ground.survey import Land, lay_out
from cityloom.sources.osm.designs import design_of

_KINDS = ("motorway", "primary", "residential", "residential", "service", "footway", "cycleway", "steps")


def random_town(seed: int) -> tuple[Map, list[Footprint], Land | None]:
    """In two cells. With an odd seed, everything lies on a lattice of 20 m, and so along each other and the border."""
    random, mapped = np.random.default_rng(seed), Map()

    def places(count: int) -> Floats:
        found = random.uniform((-20, -20), (2 * CELL + 20, CELL + 20), (count, 2))
        return np.asarray(np.round(found / 20) * 20 if seed % 2 else found.round(3))

    nodes = places(16)
    for number in range(random.integers(1, 12)):
        tags = {"highway": random.choice(_KINDS)} if number % 5 else {"railway": random.choice(["rail", "tram"])}
        tags |= {random.choice(["bridge", "tunnel", "lit", "lit"]): "yes", "layer": str(random.integers(-2, 3))}
        design, own = design_of(tags | {"sidewalk": random.choice(["left", "both", "no"])}), random.choice(16, 3, False)
        assert design
        mapped.ways.append(Way(f"way/{number}", own, nodes[own], design, {}))
    outlines = [shapely.MultiPoint(places(4)).convex_hull for _ in range(random.integers(0, 6))]
    mapped.areas = [
        Area(f"area/{n}", random.choice(list(AREAS)), one, {}) for n, one in enumerate(outlines) if one.area
    ]
    mapped.spots = [
        Spot(f"node/{n}", random.choice(["tree", "lamp", "crossing"]), x, z, {})
        for n, (x, z) in enumerate(nodes.tolist())
    ]
    buildings = [
        Footprint(f"building/{number}", "", shapely.box(x, z, x + 20, z + 10), 0.0, {}, Described())
        for number, (x, z) in enumerate(places(int(random.integers(0, 8))).tolist())
    ]
    steepness = random.choice([0, 0.05, 0.6])

    def hills(points: Floats) -> Floats:
        return np.asarray(np.round(steepness * (points[:, 1] + 30 * np.sin(points[:, 0] / 40)), 2))

    return mapped, buildings, Land(hills, lambda _: 0.0) if steepness else None


def faults_of(mapped: Map, buildings: list[Footprint], land: Land | None) -> list[str]:
    town, faults = cells.keys_at(np.array([(1.0, 1.0), (CELL + 1, 1.0)])), []
    division = lay_out(town, mapped, buildings, land).division
    shares = Cells([division.share(key).packed() for key in town.tolist()], np.arange(len(town)), has_levels=True)
    for number in range(len(town)):
        features = [one for some in shares.cell(number, Meter()).features.values() for one in some if not one.tier]
        areas = np.zeros(3)
        for mesh, corner, size in (one.patch for one in features if one.patch):
            for level, own in enumerate((mesh, *mesh.simpler)):
                if own:
                    a, b, c = np.asarray(corner + own.positions * size)[own.triangles.T][..., ::2]
                    areas[level] += np.abs(cross(c - a, b - a)).sum() / 2 + (
                        np.nan if np.isnan(own.normals).any() else 0
                    )
        faults += [
            f"cell {number} has {area} m² at level {level}"
            for level, area in enumerate(areas)
            if not abs(area - CELL**2) < 0.5
        ]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = parser.parse_args().seeds
    faults = [f"seed {seed}: {fault}" for seed in range(seeds) for fault in faults_of(*random_town(seed))]
    print("\n".join([*faults, f"{seeds} towns have {len(faults)} faults."]))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
