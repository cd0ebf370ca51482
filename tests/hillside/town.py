"""Six shards on a slope, with a valley, a viaduct over it, a tunnel, a pitch and a great tree."""

import numpy as np

from cityloom.results.glb import read_glb
from tests.exporters.reading import distances
from tests.pipeline.cities import grammar
from tests.sources.osm.towns import ORIGIN, OsmTown, bbox, write_hill

#: East, north, width, depth and height. The last reaches far into the shard to its south.
HOUSES = [(30, 55, 14, 12, 20), (330, 55, 14, 12, 9), (320, 160, 14, 12, 30), (40, 126, 30, 50, 25)]
#: One that stands in the way of the viaduct.
MILL = (215, 44, 14, 30, 45)
TREE, VIADUCT, TUNNEL = (80, -70), (180, -40), (300, -215)
_RULES = grammar("""
    @rule("Footprint")
    def footprint(s, height=0):
        s.extrude(height).top().fill(BLUE)
        for side in s.extrude(height).sides():
            side.fill(RED)

    @rule("Pitch")
    def pitch(s):
        s.fill(GREEN)
        for band in s.box().inset(2).repeat("x", 2, gap=2):
            band.drape(BLUE, "pitch")
""")


def hillside(folder, **output):
    town = OsmTown()
    town.way([(5, 40), (90, 40)], highway="secondary")
    town.way([(90, 40), (270, 40)], highway="secondary", bridge="yes", layer=1)
    town.way([(270, 40), (355, 40)], highway="secondary")
    town.way([(200, 215), (230, 215)], highway="residential")
    town.way([(230, 215), (358, 215)], highway="residential", tunnel="yes", layer=-1)
    town.area(262, 70, 312, 100, leisure="pitch", sport="soccer")
    town.node((TREE[0], -TREE[1]), natural="tree", diameter_crown=16)
    for east, north, width, depth, height in [*HOUSES, MILL]:
        town.house(east, north, width, depth, building="yes", height=height, roof__shape="flat")
    hill = write_hill(folder, lambda east, north: 60 + 0.2 * north + 0.3 * np.abs(east - 180).clip(0, 200))
    return {
        "osm": {"path": str(town.write(folder / "town.osm")), "bbox": bbox(1, 1, 359, 239)},
        "terrain": {"path": str(hill)},
        "grammars": [{"name": "rules.py", "source": _RULES}],
        "params": {"parked_cars": 1},
        "output": {"origin": list(ORIGIN), "region_size": 120, "profile": "web", "colliders": True, "occluders": True}
        | output,
    }


def stored_triangles(path):
    """Those of a file of either profile, without its instances."""
    glb = read_glb(path.read_bytes())
    nodes = (node for number, node in enumerate(glb.nodes) if "mesh" in node and number not in glb.instances)
    return np.concatenate(
        [
            part.positions[part.triangles].astype(float) + node.get("translation", 0)
            for node in nodes
            for part in glb.meshes[node["mesh"]]
        ]
    )


def heights_of(triangles, places):
    """Of the highest triangle that looks up, at each x and z; or minus infinity."""
    origins = np.insert(np.asarray(places, float), 1, 1000, axis=1)
    low, high = triangles.min(axis=1)[:, ::2], triangles.max(axis=1)[:, ::2]
    near = [triangles[((low <= at[::2]) & (at[::2] <= high)).all(axis=1)] for at in origins]
    return 1000 - np.concatenate(
        [distances(own, [at], (0, -1, 0), True) for own, at in zip(near, origins, strict=True)]
    )
