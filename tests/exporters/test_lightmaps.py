"""The second set of UVs that `lightmap_uvs` adds."""

import json

import numpy as np
import pytest

import cityloom
from benchmarks.lightmap_checks import facts_of
from cityloom.assets.mapping import Mapping
from cityloom.exporters import glb
from cityloom.exporters.lightmaps.packing import PADDING
from cityloom.exporters.lightmaps.unwrapping import SIZE_KEY, Unwrapper
from cityloom.exporters.scene import ExportScene, SceneNode, ScenePart, SceneTexture
from cityloom.exporters.shards import plain_material
from cityloom.results.glb import read_glb
from tests.assets.samples import image_file

SQUARE = np.array([(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)], np.float32)


def part(positions, triangles, material=None, **more):
    vertices = {"positions": np.float32(positions), "normals": np.tile(np.float32([0, 0, 1]), (len(positions), 1))}
    return ScenePart(
        material or plain_material("plain"), vertices | more, np.array(triangles), np.zeros(len(triangles))
    )


def assert_sound(uvs, side):
    facts = facts_of(uvs, side)
    assert (facts.overlap < 0.5, facts.gap > PADDING - 0.05, facts.margin > PADDING / 2 - 0.05) == (True, True, True)


@pytest.mark.parametrize("by", [None, "item"])
def test_every_mesh_has_its_padding_and_keeps_its_triangles_and_its_copies(street, by, tmp_path, validate_gltf):
    result = cityloom.open_result(street)
    house = next(result.nodes("Building"))["id"]
    plain, lit = (
        read_glb(result.export(tmp_path / f"{flag}.glb", node=house, by=by, lightmap_uvs=flag)[-1].read_bytes())
        for flag in (False, True)
    )
    assert len(plain.meshes) == len(lit.meshes) > 0
    sides = {node["mesh"]: node["extras"][SIZE_KEY] for node in lit.nodes if "mesh" in node}
    for number, (before, after) in enumerate(zip(plain.meshes, lit.meshes, strict=True)):
        for one, other in zip(before, after, strict=True):
            assert np.array_equal(one.positions[one.triangles], other.positions[other.triangles])
            assert np.array_equal(one.uvs[one.triangles], other.uvs[other.triangles])
        assert_sound(np.concatenate([one.second_uvs[one.triangles] for one in after]), sides[number])
    assert validate_gltf([tmp_path / "True.glb"]) == []


def test_faces_that_lie_on_each_other_or_have_no_area_are_kept_apart():
    twice = part(np.r_[SQUARE, SQUARE * 0.5], [(0, 1, 2), (0, 2, 3), (4, 5, 6), (0, 1, 2), (0, 0, 1)])
    node = Unwrapper().unwrapped(SceneNode("wall", [twice], np.eye(4, 3), "exterior"))
    uvs = node.parts[0].vertices["second_uvs"][node.parts[0].triangles]
    assert np.isfinite(uvs).all()
    assert_sound(uvs, node.extras[SIZE_KEY])
    assert facts_of(SQUARE[twice.triangles[[0, 3]], :2] / 2, 32).overlap > 100  # the check can fail


def test_a_models_own_second_set_becomes_the_third(tmp_path, validate_gltf):
    slot = {"index": "shards/dirt.png", "sampler": {}, "texCoord": 1}
    stored = json.dumps({"name": "dirty", "pbrMetallicRoughness": {"baseColorTexture": slot}})
    textures = (SceneTexture("color", slot["index"], Mapping(uv_set=1), 1),)
    material = plain_material("dirty")._replace(stored=stored, textures=textures)
    own = part(SQUARE, [(0, 1, 2), (0, 2, 3)], material, uvs=SQUARE[:, :2] * 0, second_uvs=SQUARE[:, :2] * 3)
    node = Unwrapper().unwrapped(SceneNode("wall", [own], np.eye(4, 3), "exterior"))
    (found,) = node.parts
    assert np.array_equal(found.vertices["third_uvs"], found.vertices["positions"][:, :2] * 3)
    assert found.material.textures[0].mapping.uv_set == 2
    ((_, pieces),) = glb.write([ExportScene("wall.glb", lambda: [node], lambda path: image_file())], "wall")
    (tmp_path / "wall.glb").write_bytes(data := b"".join(pieces))
    assert (b'"texCoord":2' in data, b"TEXCOORD_2" in data, validate_gltf([tmp_path / "wall.glb"])) == (True, True, [])


@pytest.mark.parametrize("ending", ["obj", "xml"])
def test_a_format_with_one_set_of_uvs_refuses_a_second(street, ending, tmp_path):
    with pytest.raises(cityloom.InputError, match="has only one set of UVs"):
        cityloom.open_result(street).export(tmp_path / f"house.{ending}", lightmap_uvs=True)
    assert list(tmp_path.iterdir()) == []
