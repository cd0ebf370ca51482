"""Asks Recast for paths through the GLB files. The tree only says where the rooms are."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import trimesh

from tests.interiors.buildings import grown
from tests.pipeline.gltf import Glb
from tests.tools import node_command

#: How far in from a tile's edge a path starts, which is on the road.
_ROAD = 1.5


class Scenery:
    """The triangles of some GLB files."""

    def __init__(self, paths):
        surfaces = [surface for path in paths for surface in Glb(path).surfaces]
        self._parts = [(surface.positions.min(axis=0), surface.positions.max(axis=0), surface) for surface in surfaces]

    def within(self, box):
        """Shape (triangles, 3, 3): those that meet a box."""
        near = [part.corners for low, high, part in self._parts if (low <= box[1]).all() and (high >= box[0]).all()]
        triangles = np.concatenate(near)
        return triangles[((triangles.min(axis=1) <= box[1]) & (triangles.max(axis=1) >= box[0])).all(axis=1)]


def street_before(building):
    """The point near the edge of its tile that its entrance faces."""
    (entrance,) = building.below("Entrance")
    tile, outward = building.above("Tile", "Block"), entrance.axes[2]
    distance = (tile.box @ outward).max() - entrance.centre @ outward - _ROAD
    return (entrance.centre + distance * outward) * [1, 0, 1]


def unreached_rooms(scenery, building, planted=()):
    """The rooms to which there is no complete path from the street. `planted` are the boxes of more obstacles."""
    rooms, start = building.below("Room"), street_before(building)
    bounds = grown(np.array([np.minimum(building.box[0], start), np.maximum(building.box[1], start)]), 2.0, 1.0)
    obstacles = [trimesh.creation.box(bounds=box).triangles for box in planted]
    triangles = np.concatenate([scenery.within(bounds), *obstacles])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "triangles"
        triangles.astype("=f4").tofile(path)
        scene = {
            "triangles": str(path),
            "bounds": bounds.tolist(),
            "start": start.tolist(),
            "rooms": [room.box.tolist() for room in rooms],
        }
        command = node_command("find-paths.mjs", "recast-navigation")
        run = subprocess.run(command, input=json.dumps([scene]), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return [rooms[index] for index in json.loads(run.stdout)[0]]
