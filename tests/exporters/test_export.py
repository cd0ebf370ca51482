"""`cityloom export`, and what assimp makes of its files."""

import json
import re
import subprocess
import tracemalloc

import numpy as np
import pytest
import trimesh

from cityloom import open_result
from cityloom.exporters import glb
from cityloom.exporters.request import file_stem
from tests.exporters.reading import bounds_of, document_of, meshes_of, triangles_of
from tests.pipeline.cities import SHEDS, city, generated, layer_files, manifest_of, nodes_of
from tests.pipeline.gltf import Glb
from tests.tools import find_program


def drawn(result, lod=0, layers=("exterior", "interior")):
    paths = [path for layer in layers for path in layer_files(result, layer, lod).values()]
    return [surface for path in paths for surface in Glb(path).surfaces]


def corners(surfaces):
    return np.concatenate([surface.corners for surface in surfaces])


def listing(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assimp(*arguments):
    run = subprocess.run([find_program("assimp", "run `make tools`"), *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    return run.stdout


@pytest.mark.parametrize("ending", ["glb", "obj"])
@pytest.mark.parametrize("kind", ["portable", "web", "furnished"])
def test_assimp_finds_the_triangles_the_size_and_the_materials(kind, ending, villages, street, tmp_path):
    path = tmp_path / f"my city.{ending}"
    open_result(villages.get(kind, street)).export(path)
    surfaces = drawn(street if kind == "furnished" else villages["portable"])
    assimp("export", path, tmp_path / "placed.stl", "-fstlb", "-ptv")  # with every copy in its place
    found = trimesh.load_mesh(tmp_path / "placed.stl", process=False).triangles
    assert len(found) == len(corners(surfaces))
    assert bounds_of(found) == pytest.approx(bounds_of(corners(surfaces)), abs=0.01 if kind == "web" else 0.001)
    info = assimp("info", path, "-r")
    names = set(re.findall(r"^    '(.+)' \(prop\)", info, re.MULTILINE)) - {"DefaultMaterial"}
    assert {name.replace("_", " ") for name in names} == {re.sub(r"\W+", " ", one.material) for one in surfaces}
    textures = re.findall(r"'(.+)'", info.partition("Texture Refs:")[2].partition("Node hierarchy")[0])
    assert textures
    assert all(name.startswith("*") if ending == "glb" else (tmp_path / name).is_file() for name in textures)


def test_a_glb_is_plain_and_keeps_the_limit_its_models_and_its_lights(villages, tmp_path, validate_gltf):
    paths = [open_result(result).export(tmp_path / f"{name}.glb")[0] for name, result in villages.items()]
    for document in map(document_of, paths):
        assert "extensionsRequired" not in document
        assert [image["mimeType"] for image in document["images"]] == ["image/png"]
        counts = [accessor["count"] for accessor in document["accessors"]]
        assert all(
            sum(counts[one["attributes"]["POSITION"]] for one in mesh["primitives"]) <= 40
            for mesh in document["meshes"]
        )
        models = [node["mesh"] for node in document["nodes"] if "matrix" in node and "mesh" in node]
        assert (len(models), len(set(models))) == (4, 1)
        assert sum("extensions" in node for node in document["nodes"]) == 4
    options = {"collider": "mesh", "naming": "unreal", "occluders": True, "root": True}
    items = open_result(villages["web"]).export(tmp_path, each="Building", **options)
    assert validate_gltf([*paths, *(path for path in items if path.suffix == ".glb")]) == []


def test_an_obj_has_the_colours_and_the_uvs(village, tmp_path):
    open_result(village).export(tmp_path / "city.obj")
    materials = dict(block.split("\n", 1) for block in (tmp_path / "city.mtl").read_text().split("newmtl ")[1:])
    assert "Kd 0 1 0\n" in materials["green"]
    assert "d 0.25\n" in materials["glass"]
    lines = (tmp_path / "city.obj").read_text().splitlines()
    uvs = np.array([line.split()[1:] for line in lines if line.startswith("vt ")], float)
    for u, v in np.concatenate([one.uvs for one in drawn(village) if one.material == "old brick"]):
        assert np.abs(uvs - (u, 1 - v)).max(axis=1).min() < 0.001


@pytest.mark.parametrize("profile", ["portable", "web"])
def test_each_item_stands_about_its_own_pivot_and_the_index_puts_it_back(profile, villages, cityloom, tmp_path):
    assert cityloom("export", villages[profile], "--each", "building", "--root", "-o", "sheds").code == 0
    index, placed = json.loads((tmp_path / "sheds" / "index.json").read_bytes()), []
    assert [item["id"] for item in index["items"]] == [node["id"] for node in nodes_of(villages[profile], "Building")]
    for item in index["items"]:
        triangles, height = triangles_of(tmp_path / "sheds" / item["file"]), 5 + item["attributes"]["number"]
        assert len(triangles) == item["triangles"] == 12 + 2 + 12
        assert bounds_of(triangles) == pytest.approx(np.array([[-4, 0, -3], [4, height, 3.5]]), abs=0.01)
        document = document_of(tmp_path / "sheds" / item["file"])
        (root,) = (document["nodes"][number] for number in document["scenes"][0]["nodes"])
        assert (root["name"], root["extras"]["cityloom_node"]) == ("Building", item["id"])
        placed.append(triangles @ item["axes"] + item["pivot"])
    original = corners(one for one in drawn(villages["portable"]) if one.material != "green")
    assert np.sort(np.concatenate(placed).reshape(-1, 3), axis=0) == pytest.approx(
        np.sort(original.reshape(-1, 3), axis=0), abs=0.01
    )


def test_an_area_a_node_a_level_and_the_exterior_alone(village, street, tmp_path):
    def count(result, **options):
        return len(triangles_of(*open_result(result).export(tmp_path / "part.glb", **options)))

    assert count(village, area=[70, -60, 80, 0]) == 26
    assert count(village, area=[60, -60, 120, 0]) == 2 * 26 + 2
    loft = nodes_of(village, "Loft")[-1]
    assert count(village, node=loft["id"], in_place=True) == 12
    centre = loft["origin"] + np.array(loft["size"]) / 2 @ loft["axes"]
    assert bounds_of(triangles_of(tmp_path / "part.glb")).mean(axis=0) == pytest.approx(centre, abs=0.001)
    assert count(village, lod=2) == len(corners(drawn(village, 2)))
    assert count(street, interiors=False) == len(corners(drawn(street, layers=["exterior"])))


def test_colliders_and_occluders_get_each_engines_names(street, tmp_path):
    result, house = open_result(street), nodes_of(street, "House")[1]["id"]
    (godot,) = result.export(tmp_path / "godot.glb", node=house, collider="mesh", occluders=True)
    stored = triangles_of(layer_files(street, "collider")[0, 0])
    assert (
        len(triangles_of(godot, named="-colonly"))
        == ((stored[..., 0].min(axis=1) > 37) & (stored[..., 0].max(axis=1) < 71)).sum()
    )
    assert len(triangles_of(godot, named="-occonly"))
    document = document_of(godot)
    hiding = [node for node in document["nodes"] if node["extras"].get("occlusion") == "occluder"]
    assert hiding
    assert all(node["name"].endswith("_occluder") for node in hiding)
    materials = [one["material"] for node in hiding for one in document["meshes"][node["mesh"]]["primitives"]]
    assert not any("alphaMode" in document["materials"][number] for number in materials)

    (unreal,) = result.export(tmp_path / "unreal.glb", node=house, collider="mesh", naming="unreal", interiors=False)
    assert document_of(unreal)["nodes"][0]["name"] == "House_0"
    hulls = [mesh for name, mesh in meshes_of(unreal) if re.fullmatch("UCX_House_0_[0-9]{2,}", name)]
    assert len(hulls) > 10
    assert all(mesh.is_volume and mesh.is_convex for mesh in hulls)

    for path in result.export(tmp_path / "toilets", each="Toilet", collider="box")[:-1]:
        box = triangles_of(path, named="-colonly")
        seen = np.concatenate([mesh.triangles for name, mesh in meshes_of(path) if "-colonly" not in name])
        assert len(box) == 12
        assert bounds_of(box) == pytest.approx(bounds_of(seen), abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o city.fbx", "ends in .glb or .obj"),
        ("-o a.glb --each Building", "name a folder"),
        ("-o new/deep --each Buidling", "did you mean 'Building'"),
        ("-o lights --each Light", "has any geometry"),
        ("-o a.obj --node tile_9_9", "no node has the id"),
        ("-o a.obj --area 0 10 60 60", "no geometry"),
        ("-o a.glb --area 9 9 0 0", "an area is"),
        ("-o a.glb --lod 3", "its last is 2"),
        ("-o a.glb --root", "need `node` or `each`"),
        ("-o a.glb --collider hull", "none, mesh, box"),
    ],
)
def test_a_bad_request_is_explained_and_writes_nothing(arguments, message, village, cityloom, tmp_path):
    run = cityloom("export", village, *arguments.split())
    assert (run.code, list(tmp_path.iterdir())) == (2, [])
    assert message in run.err


def test_a_glb_past_4_gb_is_refused_before_anything_is_written(village, cityloom, tmp_path, monkeypatch):
    # With none of its shards, this one can only be refused from its manifest.
    manifest = manifest_of(village)
    manifest["shards"][0]["leaves"] = 50_000_000
    manifest["shards"][0]["files"][0]["bytes"] = 7_000_000_000
    (tmp_path / "huge").mkdir()
    (tmp_path / "huge" / "manifest.json").write_text(json.dumps(manifest))
    run = cityloom("export", "huge", "-o", "a.glb")
    assert (run.code, "4 GB" in run.err, "--area" in run.err) == (2, True, True)
    size = open_result(village).export(tmp_path / "a.glb")[0].stat().st_size
    monkeypatch.setattr(glb, "MOST_BYTES", size - 1)
    assert cityloom("export", village, "-o", "b.glb").code == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.glb", "huge"]


@pytest.mark.parametrize(
    ("arguments", "theirs"),
    [("-o a.obj", "a.mtl"), ("-o . --each Loft", "index.json"), ("-o . --each Block", "tile_1_0.glb")],
)
def test_only_what_was_named_or_exported_before_is_replaced(arguments, theirs, village, cityloom, tmp_path):
    (tmp_path / theirs).write_text("mine")
    arguments = arguments.split()
    assert "is in the way" in cityloom("export", village, *arguments).err
    assert listing(tmp_path) == {theirs: b"mine"}
    (tmp_path / theirs).unlink()
    assert [cityloom("export", village, *arguments, "--lod", lod).code for lod in (0, 2)] == [0, 0]


def test_colliders_that_the_result_lacks_are_refused(cityloom, tmp_path):
    result = generated(city(2, 1, SHEDS, region_size=60), tmp_path / "result")
    assert "`colliders = true`" in cityloom("export", result, "-o", "a.glb", "--collider", "mesh").err


def test_memory_does_not_follow_the_size_of_the_city(tmp_path):
    result, peaks = open_result(generated(city(24, 2, SHEDS, region_size=120), tmp_path / "result")), []
    for east in (240, 1440):
        tracemalloc.start()
        (path,) = result.export(tmp_path / "a.glb", area=[0, -120, east, 0])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0] < path.stat().st_size


def test_file_names_are_safe_and_distinct_whatever_the_ids():
    ids = ["../../etc", "a/b", "a_b", "A_b", "con", "", ".", "é", "è", "x" * 500, "x" * 501, "a\nb", "\ud800"]
    stems = [file_stem(text) for text in ids]
    assert len(set(stems)) == len(ids)
    assert all(re.fullmatch("[a-z0-9][a-z0-9_-]{0,80}", stem) and stem != "con" for stem in stems)
