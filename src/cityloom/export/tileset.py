"""A 3D Tiles 1.1 tileset with one tile for each shard."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from cityloom.engine.primitives import Floats
from cityloom.storage.manifest import ShardRecord

# In metres: what leaving out the interior counts for, so that viewers load it only from near by.
_INTERIOR_ERROR = 0.5


def encode_tileset(shards: Sequence[ShardRecord]) -> bytes:
    """The tileset of the shards that have geometry."""
    bounds = np.array([shard.bounds for shard in shards]) if shards else np.zeros((1, 2, 3))
    whole = np.array([bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)])
    # Until a shard is loaded nothing stands in for it, so the error is as large as the city.
    error = round(float(np.linalg.norm(whole[1] - whole[0])), 3)
    children = [_tile(shard) for shard in shards]
    root = {"boundingVolume": _volume(whole), "geometricError": error, "refine": "ADD"}
    tileset = {
        "asset": {"version": "1.1"},
        "geometricError": error,
        "root": root | ({"children": children} if children else {}),
    }
    return json.dumps(tileset, separators=(",", ":")).encode()


def _tile(shard: ShardRecord) -> dict[str, Any]:
    """A shard's coarsest file, with each finer one below it, and its interior last."""
    tile: dict[str, Any] = {}
    bounds, has_interior = np.array(shard.bounds), bool(shard.layer("interior"))
    for file in [*shard.layer("interior")[:1], *shard.layer("exterior")]:
        finer = {"refine": "REPLACE" if file.lod else "ADD", "children": [tile]} if tile else {}
        # Nothing measures how far a user's simpler model strays, so each level counts as a share of the shard's size.
        error = round(
            (file.lod or 0) * float(np.linalg.norm(bounds[1] - bounds[0])) / 100
            + _INTERIOR_ERROR * has_interior * bool(tile),
            3,
        )
        tile = {"boundingVolume": _volume(bounds), "geometricError": error, "content": {"uri": file.path}, **finer}
    return tile


def _volume(bounds: Floats) -> dict[str, list[float]]:
    """A box around glTF's coordinates, in the tileset's, where z is up and y is north."""
    x, y, z = bounds.mean(axis=0).tolist()
    width, height, depth = ((bounds[1] - bounds[0]) / 2 + 0.001).tolist()
    return {"box": [x, -z, y, width, 0, 0, 0, depth, 0, 0, 0, height]}
