"""Cycles bakes into an export's second set of UVs, and no face gets another's texels."""

import bpy
import numpy as np
from test_hierarchy import BLOCK, cityloom


def baked_normals(house, side):
    """Normals stand in for light, since the right one is known at every point."""
    image = bpy.data.images.new("lightmap", side, side, float_buffer=True, is_data=True)
    for slot in house.material_slots:
        nodes = slot.material.node_tree.nodes
        nodes.active = nodes.new("ShaderNodeTexImage")
        nodes.active.image, nodes.active.select = image, True
    bpy.ops.object.bake(type="NORMAL", normal_space="OBJECT", margin=2, margin_type="EXTEND")
    return np.array(image.pixels).reshape(side, side, 4)[..., :3] * 2 - 1


def share_that_bleeds(house, side):
    """Of the four texels that a filter reads just inside each corner of each flat triangle."""
    pixels, mesh = baked_normals(house, side), house.data
    loops = np.array([triangle.loops for triangle in mesh.loop_triangles])
    normals = np.array([normal.vector for normal in mesh.corner_normals])[loops]
    is_flat = np.ptp(normals, axis=1).max(axis=1) < 1e-3
    uvs = np.array([corner.vector for corner in mesh.uv_layers.active.uv])[loops[is_flat]]
    first = np.floor((uvs + 0.02 * (uvs.mean(axis=1, keepdims=True) - uvs)) * side - 0.5).astype(int)
    read = np.array([pixels[(first[..., 1] + y) % side, (first[..., 0] + x) % side] for x in (0, 1) for y in (0, 1)])
    is_lit = (read > -1).any(axis=-1)
    return (is_lit & (np.abs(read - normals[is_flat]).max(axis=-1) > 0.05)).mean(), 1 - is_lit.mean()


def test_a_house_bakes_at_its_stated_size_with_no_bleeding(tmp_path):
    (tmp_path / "block.toml").write_text(BLOCK)
    cityloom("generate", tmp_path / "block.toml", "-o", tmp_path / "out")
    cityloom("export", tmp_path / "out", "-o", tmp_path / "block.glb", "--by", "building", "--lightmap-uvs")
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "block.glb"))
    scene, house = bpy.context.scene, bpy.data.objects["House1_tile_0_0"]
    scene.render.engine, scene.cycles.samples = "CYCLES", 1
    bpy.ops.object.select_all(action="DESELECT")
    house.select_set(True)
    bpy.context.view_layer.objects.active, house.data.uv_layers.active_index = house, 1
    wrong, unlit = share_that_bleeds(house, house["lightmap_size"])
    print(f"side {house['lightmap_size']}: {wrong:.3%} of the texels read are another face's, {unlit:.3%} unlit")
    assert (wrong, unlit < 0.01) == (0, True)
    assert share_that_bleeds(house, house["lightmap_size"] // 8)[0] > 0.05, "the check can fail"
