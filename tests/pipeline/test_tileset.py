"""The 3D Tiles tileset, whose axes are Z-up although its content's are Y-up."""

import json

import numpy as np

from tests.pipeline.cities import SHEDS, city, generated, layer_files
from tests.pipeline.gltf import Glb


def reach_in_box(tile, positions):
    """How far glTF positions go from the centre of a tile's box, along each half-axis and as a share of it."""
    centre, *half_axes = np.reshape(tile["boundingVolume"]["box"], (4, 3))
    x, y, z = positions.T
    return abs((np.column_stack([x, -z, y]) - centre) @ np.linalg.inv(half_axes)).max(axis=0)


def test_every_volume_holds_its_vertices_tightly(tmp_path):
    generated(city(3, 2, SHEDS, region_size=120), tmp_path)
    root = json.loads((tmp_path / "tileset.json").read_bytes())["root"]
    contents = [Glb(tmp_path / tile["content"]["uri"]).positions for tile in root["children"]]
    for tile, positions in [*zip(root["children"], contents, strict=True), (root, np.concatenate(contents))]:
        reach = reach_in_box(tile, positions)
        assert 0.999 < reach.min() <= reach.max() <= 1


def test_a_viewer_that_refines_the_root_loads_every_exterior_file(library_city):
    tileset = json.loads((library_city / "tileset.json").read_bytes())
    root = tileset["root"]
    assert (tileset["asset"]["version"], root["refine"]) == ("1.1", "ADD")
    assert (
        tileset["geometricError"] >= root["geometricError"] > max(tile["geometricError"] for tile in root["children"])
    )
    contents = [library_city / tile["content"]["uri"] for tile in root["children"]]
    assert contents == list(layer_files(library_city, "exterior").values())
