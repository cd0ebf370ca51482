"""What Blender's own importer makes of a block that was exported by building."""

import json
import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest

CITYLOOM = Path(__file__).parents[4] / ".venv" / "bin" / "cityloom"
BLOCK = "[grid]\nwidth = 1\nlength = 1\nbig_share = 0\n"
#: From the city's axes to Blender's, where z is up.
UPRIGHT = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def cityloom(*arguments):
    return subprocess.run([CITYLOOM, *arguments], capture_output=True, check=True, text=True).stdout


def triangles():
    return sum(len(one.data.loop_triangles) for one in bpy.context.scene.objects if one.type == "MESH")


def test_a_block_by_building_has_names_pivots_and_shared_meshes(tmp_path):
    (tmp_path / "block.toml").write_text(BLOCK)
    cityloom("generate", tmp_path / "block.toml", "-o", tmp_path / "out")
    cityloom("export", tmp_path / "out", "-o", tmp_path / "default.glb")
    cityloom("export", tmp_path / "out", "-o", tmp_path / "block.glb", "--by", "building")
    lines = cityloom("nodes", tmp_path / "out", "--name", "House", "--json").splitlines()
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "default.glb"))
    expected = triangles()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "block.glb"))
    bpy.context.view_layer.update()
    assert triangles() == expected

    assert len(lines) > 1
    for number, house in enumerate(map(json.loads, lines), 1):
        found = bpy.data.objects[f"House{number}_tile_0_0"]
        assert (found.parent.name, found["cityloom_node"], found.type) == ("city_0_0", house["id"], "MESH")
        assert found["wall"] == house["attributes"]["wall"]
        pivot = house["origin"] + np.array(house["size"]) * [0.5, 0, 0.5] @ house["axes"]
        assert np.array(found.matrix_world.translation) == pytest.approx(pivot @ UPRIGHT, abs=1e-4)
        assert -np.array(found.matrix_world)[:3, 1] == pytest.approx(house["axes"][2] @ UPRIGHT, abs=1e-4)
    lamps = [one for one in bpy.data.objects if one.get("cityloom_name") == "Street lamp"]
    assert (len(lamps), len({lamp.data.name for lamp in lamps})) == (8, 1)
    assert not [one.name for one in bpy.data.objects if "." in one.name], "Blender had to tell two names apart"
