"""Asks Recast which entrances of a town can be walked to, from its colliders alone."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.ground_checks import entrances
from cityloom.exporters.result import Result
from cityloom.geometry.primitives import Floats
from cityloom.results.glb import read_glb

_SCRIPT = Path(__file__).resolve().parent.parent / "tests" / "node" / "reach-places.mjs"


def unreached_entrances(result: Result) -> tuple[int, Floats]:
    """How many entrances there are, and those that no path reaches from the `Spawn` nearest to their middle."""
    places, corners = entrances(result), []
    for file in (file for shard in result.manifest.shards for file in shard.layer("collider")):
        glb = read_glb(result.read(file))
        corners += [
            part.positions[part.triangles] + node["translation"]
            for node in glb.nodes
            for part in glb.meshes[node["mesh"]]
        ]
    triangles, spawns = np.concatenate(corners), np.array([node["origin"] for node in result.nodes("Spawn")])
    start = spawns[np.linalg.norm(spawns - places.mean(axis=0), axis=1).argmin()]
    with tempfile.TemporaryDirectory() as folder:
        triangles.astype("=f4").tofile(path := Path(folder, "triangles"))
        bounds = [(triangles.min(axis=(0, 1)) - 1).tolist(), (triangles.max(axis=(0, 1)) + 3).tolist()]
        town = {"triangles": str(path), "bounds": bounds, "start": start.tolist(), "places": places.tolist()}
        run = subprocess.run(
            ["node", str(_SCRIPT)], input=json.dumps(town), stdout=subprocess.PIPE, text=True, check=True
        )
    return len(places), places[json.loads(run.stdout)]
