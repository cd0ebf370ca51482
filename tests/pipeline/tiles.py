"""Reads a tileset as the 3D Tiles specification says, with none of cityloom's code."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass
class Tile:
    """An external tileset's root is the one child of the tile that names it."""

    low: np.ndarray
    high: np.ndarray
    error: float
    refine: str
    content: Path | None
    children: list

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def glb(self):
        return self.content if self.content and self.content.suffix == ".glb" else None


def read_tileset(path):
    tileset = json.loads(path.read_bytes())
    assert tileset["asset"]["version"] == "1.1"
    assert tileset["geometricError"] >= tileset["root"]["geometricError"]
    return _tile(tileset["root"], path.parent, tileset["root"]["refine"])


def _tile(found, folder, inherited):
    centre, *half_axes = np.reshape(found["boundingVolume"]["box"], (4, 3))
    half, refine = np.abs(half_axes).sum(axis=0), found.get("refine", inherited)
    content = (folder / found["content"]["uri"]).resolve() if "content" in found else None
    children = [_tile(child, folder, refine) for child in found.get("children", ())]
    assert found.get("children") != []
    if content and content.suffix == ".json":
        assert not children
        children = [read_tileset(content)]
    return Tile(centre - half, centre + half, found["geometricError"], refine, content, children)


def z_up(positions):
    x, y, z = positions.T
    return np.column_stack([x, -z, y])
