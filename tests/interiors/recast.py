"""Asks Recast where an agent can go among the GLB files' triangles. The tree only says where rooms and items are."""

import atexit
import json
import subprocess
import tempfile
from functools import cache

import numpy as np
import shapely
import trimesh

from tests.interiors.buildings import axes_of, entrance_of, floors_of, grown
from tests.interiors.targets import Walk
from tests.interiors.tree import polygons_of
from tests.pipeline.cities import layer_files
from tests.pipeline.gltf import Glb
from tests.tools import node_command

#: How far from an item's face the agent's rim may stop.
REACH = 0.25
#: How far in from a tile's edge the road is, and how much ground is baked around a building.
_ROAD, _AROUND = 1.5, 2.5
#: One mesh has at most 65,535 vertices and 62 layers, so a large building is baked some storeys at a time.
_MOST_AREA, _MOST_STOREYS = 12_000, 12


class Scenery:
    """The triangles of a result's exteriors and interiors. A file is read once something near it is asked for."""

    def __init__(self, folder):
        shards = json.loads((folder / "manifest.json").read_bytes())["shards"]
        self._shards = {tuple(shard["region"]): np.array(shard["bounds"]) for shard in shards if shard.get("bounds")}
        self._layers = [layer_files(folder, layer) for layer in ("exterior", "interior")]
        self._meshes = {}

    def _meshes_of(self, region):
        if region not in self._meshes:
            meshes = [mesh for paths in self._layers if region in paths for mesh in Glb(paths[region]).meshes]
            corners = [np.concatenate([surface.corners for surface in mesh]) for mesh in meshes]
            self._meshes[region] = [(*_spans(triangles), triangles) for triangles in corners]
        return self._meshes[region]

    def within(self, box):
        """Shape (triangles, 3, 3): those that meet a box."""
        regions = [region for region, bounds in self._shards.items() if _meet(bounds, box)]
        meshes = (mesh for region in regions for mesh in self._meshes_of(region))
        return np.concatenate([corners[_meet(spans, box)] for whole, spans, corners in meshes if _meet(whole, box)])


def _spans(triangles):
    """The bounds of them all, and with shape (2, 3, triangles) those of each."""
    corners = np.ascontiguousarray(triangles.transpose(1, 2, 0))
    spans = np.array([corners.min(axis=0), corners.max(axis=0)])
    return np.array([spans[0].min(axis=1), spans[1].max(axis=1)]), spans


def _meet(spans, box):
    return np.logical_and.reduce(
        [(spans[0, axis] <= box[1, axis]) & (spans[1, axis] >= box[0, axis]) for axis in range(3)]
    )


def street_before(building):
    """The point near the edge of its tile that its entrance faces."""
    entrance = entrance_of(building)
    tile, outward = building.above("Tile", "Block"), entrance.axes[2]
    distance = (tile.box @ outward).max() - entrance.centre @ outward - _ROAD
    return (entrance.centre + distance * outward) * [1, 0, 1]


@cache
def _baker():
    command = node_command("find-paths.mjs", "recast-navigation")
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(process.communicate)
    return process


def _flood(triangles, **scene):
    with tempfile.NamedTemporaryFile() as file:
        triangles.astype("=f4").tofile(file.name)
        print(json.dumps(scene | {"triangles": file.name}), file=_baker().stdin, flush=True)
        answer = _baker().stdout.readline()
    assert answer, "Recast stopped"
    return [np.reshape(floor, (-1, 6, 2)) for floor in json.loads(answer)]


def _ground_around(floor):
    """Level ground that stops at the walls, so that it stands in for no floor."""
    ground = floor.polygon.envelope.buffer(4 * _AROUND, join_style="mitre") - floor.polygon.buffer(-0.01)
    flat = shapely.get_coordinates(
        shapely.orient_polygons(shapely.constrained_delaunay_triangles(ground), exterior_cw=True)
    )
    return np.insert(flat.reshape(-1, 4, 2)[:, :3], 1, floor.box[0, 1], axis=2)


def _by_the_stairs(floor, places):
    """A point that was reached in each room that has stairs."""
    rooms = polygons_of([well.parent for well in floor.below("Stairs")])
    near = [places[shapely.intersects(room, places)] for room in rooms]
    return shapely.get_coordinates([some[shapely.area(some).argmax()].centroid for some in near if len(some)])


def recast(scenery, building, diameter=0.6, planted=(), *, start=None, adds_ground=False):
    """Look for every room, balcony and item, from `start` or else from outside the main entrance.

    `planted` are the boxes of more obstacles.
    """
    floors, axes, entrance, found = floors_of(building), axes_of(building), entrance_of(building), Walk()
    heights = [floor.below("Room")[0].box[0, 1] for floor in floors]
    doorstep = [np.insert(entrance.ahead(distance), 1, heights[0]) for distance in (1.6, 1.2, 0.8, 0.5)]
    starts = np.array([doorstep if start is None else [start]])
    more = [trimesh.creation.box(bounds=box).triangles for box in planted]
    more += [_ground_around(floors[0])] if adds_ground else []

    # The cells lie along the building's own axes, from a corner of it.
    origin, plan = building.box[0] * [1, 0, 1], shapely.get_coordinates(polygons_of(floors))
    points = (np.concatenate([np.insert(plan, 1, 0, axis=1), starts[0]]) - origin) @ axes.T
    bounds = grown(np.array([points.min(axis=0), points.max(axis=0)]), _AROUND)
    corners = np.array([[x, 0, z] for x in bounds[:, 0] for z in bounds[:, 2]]) @ axes + origin
    box = np.array([corners.min(axis=0), corners.max(axis=0)])
    step = int(np.clip(_MOST_AREA // floors[0].polygon.area, 1, _MOST_STOREYS))
    for first in range(0, max(1, len(floors) - 1), step):
        # Each bake begins on the floor where the last one ended.
        last = min(first + step, len(floors) - 1)
        box[:, 1] = bounds[:, 1] = heights[first] - (0.52 if first else 1.02), heights[last] + 2.05
        reached = _flood(
            (np.concatenate([scenery.within(box), *more]) - origin).reshape(-1, 3) @ axes.T,
            bounds=bounds.tolist(),
            radius=diameter / 2,
            floors=heights[first : last + 1],
            starts=((starts - origin) @ axes.T).tolist(),
        )
        for level, polygons in enumerate(reached, first):
            places = shapely.convex_hull(shapely.linestrings(polygons @ axes[::2, ::2] + origin[::2]))
            if level > first or level == 0:
                found.look_over(floors[level], places, diameter / 2, REACH)
        starts = np.insert(_by_the_stairs(floors[last], places), 1, heights[last], axis=1)[:, None]
    return found


def unreached_rooms(scenery, building, planted=()):
    """The rooms to which there is no path from the street."""
    missed = recast(scenery, building, planted=planted, start=street_before(building)).missed
    return [node for node in missed if node.name == "Room"]
