"""`--by`, `--without` and `--lods`, as a reader that is not cityloom's finds them."""

import json
import re
import shutil
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import KDTree

from cityloom import InputError, exporters, open_result
from cityloom.exporters import ExportFormat, glb
from cityloom.exporters.hierarchy import copies
from tests.exporters.reading import bounds_of, document_of, triangles_of
from tests.exporters.test_export import assimp, listing
from tests.pipeline.cities import city, generated, grammar, nodes_of

#: Two shards, each with two turned houses of one shape and a third that is 5 mm wider, and bushes of many sizes.
ESTATE = grammar("""
    from cityloom.rules import hinge

    @rule("Block")
    def block(s, col=0):
        s.fill(GREEN)
        for lot in s.repeat("x", 20):
            width = 8.005 if lot.index == 2 else 8
            home = lot.resize(x=width, z=6).rotate("y", 25 * lot.index + 70 * col).extrude(3)
            home.goal("Building", number=lot.index, tags=["a", "b"])
            size = 2 + lot.index + col / 2
            lot.resize(x=size, z=size).move(z=15).extrude(size).goal("Bush")

    @rule("Building")
    def building(s):
        s.fill(GREEN)
        s.top().resize(x=2, z=1).extrude(1).goal("Chest")

    @rule("Chest")
    def chest(s):
        body, lid = s.split("y", 0.9, 0.1)
        body.fill(GREEN)
        lid.goal("Lid", joint=hinge("back", 0, 90))

    @rule("Lid")
    def lid(s):
        s.fill(GREEN)

    @rule("Bush", variants=1, drawn_at=(2, 2, 2))
    def bush(s):
        for slab in s.repeat("y", 0.25):
            slab.draw("cylinder", GREEN)
""")
both_profiles = pytest.mark.parametrize("profile", ["portable", "web"])
both_hierarchies = pytest.mark.parametrize("by", ["building", "item"])


@pytest.fixture(scope="module")
def estates(tmp_path_factory):
    output = {"region_size": 60, "colliders": True, "lods": True}
    return {
        profile: generated(city(2, 1, ESTATE, profile=profile, **output), tmp_path_factory.mktemp(profile))
        for profile in ("portable", "web")
    }


def exported(result, path, **options):
    return open_result(result).export(path, **options)[-1]


def placed(path):
    """Every glTF node, with its `parent` and its `world` matrix for row vectors."""
    document = document_of(path)
    nodes = document["nodes"]
    waiting = [(nodes[number], None) for number in document["scenes"][0]["nodes"]]
    while waiting:
        node, parent = waiting.pop()
        matrix = np.reshape(node.get("matrix", np.eye(4)), (4, 4)).astype(float)
        matrix[3, :3] += node.get("translation", 0)
        node |= {"parent": parent, "world": matrix @ parent["world"] if parent else matrix}
        node["kind"] = node.get("extras", {}).get("cityloom_kind")
        waiting += [(nodes[number], node) for number in node.get("children", ())]
    return nodes


def called(nodes, name):
    return [node for node in nodes if node.get("extras", {}).get("cityloom_name") == name]


def assert_same_triangles(found, expected, play=0.002):
    assert len(found) == len(expected) > 0
    turns = np.concatenate([np.roll(expected, steps, axis=1) for steps in range(3)])
    assert KDTree(turns.reshape(-1, 9)).query(found.reshape(-1, 9), p=np.inf)[0].max() < play
    assert np.sort(found.reshape(-1, 3), axis=0) == pytest.approx(np.sort(expected.reshape(-1, 3), axis=0), abs=play)


@both_profiles
@both_hierarchies
@pytest.mark.parametrize("options", [{}, {"area": [50, -60, 100, 0]}, {"lod": 1}, {"without": ["Loft"]}])
def test_the_triangles_are_those_of_the_default_export(by, profile, options, villages, tmp_path):
    expected = triangles_of(exported(villages[profile], tmp_path / "default.glb", **options))
    for ending in ("glb", "obj"):
        found = exported(villages[profile], tmp_path / f"by.{ending}", by=by, **options)
        assert_same_triangles(triangles_of(found), expected)


@both_profiles
def test_buildings_have_names_pivots_and_attributes_and_copies_share_across_shards(profile, estates, tmp_path):
    path = exported(estates[profile], tmp_path / "a.glb", by="building")
    assert_same_triangles(triangles_of(path), triangles_of(exported(estates[profile], tmp_path / "default.glb")))
    nodes = placed(path)
    houses, stored = called(nodes, "Building"), nodes_of(estates[profile], "Building")
    assert [one["name"] for one in houses] == [f"Building{n}_tile_{col}_0" for col in (0, 1) for n in (1, 2, 3)]
    assert [one["parent"]["name"] for one in houses] == ["city_0_0"] * 3 + ["city_1_0"] * 3
    for house, node in zip(houses, stored, strict=True):
        pivot = node["origin"] + np.array(node["size"]) * [0.5, 0, 0.5] @ node["axes"]
        assert house["world"][:, :3] == pytest.approx(np.vstack([node["axes"], pivot]), abs=1e-6)
        said = [house["extras"][key] for key in ("cityloom_node", "number", "tags")]
        assert said == [node["id"], node["attributes"]["number"], '["a", "b"]']
    first, _, wider, *_ = meshes = [house["mesh"] for house in houses]
    assert (meshes, first != wider) == ([first, first, wider] * 2, True)
    bushes = [node["mesh"] for node in nodes if node["name"].startswith("Bush") and "mesh" in node]
    assert len(bushes) == 6
    # Where the largest comes last, the first one's rounding is magnified beyond what `web` allows.
    assert len(set(bushes)) <= (1 if profile == "portable" else 3)


def test_what_is_forgotten_is_only_written_again(estates, tmp_path, monkeypatch):
    shared = exported(estates["portable"], tmp_path / "shared.glb", by="item")
    monkeypatch.setattr(copies, "_MOST_BYTES", (5_000, 5_000))
    monkeypatch.setattr(glb, "_MOST_THINGS", 1)
    forgetful = exported(estates["portable"], tmp_path / "forgetful.glb", by="item")
    assert len(document_of(forgetful)["meshes"]) > len(document_of(shared)["meshes"])
    assert_same_triangles(triangles_of(forgetful), triangles_of(shared))


def test_a_jointed_node_is_a_part_with_its_pivot_on_its_axis(estates, tmp_path):
    chest = nodes_of(estates["portable"], "Chest")[1]["id"]
    path = exported(estates["portable"], tmp_path / "a.glb", node=chest, by="item", collider="mesh")
    (lid,) = called(placed(path), "Lid")
    extras = lid["extras"]
    assert (lid["kind"], lid["parent"]["kind"], extras["cityloom_joint"]) == ("part", "item", "hinge")
    assert (extras["cityloom_joint_low"], extras["cityloom_joint_high"]) == pytest.approx((0, np.pi / 2))
    assert lid["world"][3, 1:3] == pytest.approx([1, -0.5], abs=1e-6)
    # Turning about the axis lifts the front edge.
    assert np.cross([extras[f"cityloom_joint_axis_{name}"] for name in "xyz"], [0, 0, 1]) == pytest.approx([0, 1, 0])
    assert (extras["cityloom_class"], extras["cityloom_moves"], extras["cityloom_mass"] > 0) == ("lid", False, True)
    # The one box round the chest has become two, so that the lid's moves with it.
    heights = [bounds_of(triangles_of(path, named=f"{name}2_tile_0_0_collider"))[:, 1] for name in ("Chest", "Lid")]
    assert np.array(heights) == pytest.approx(np.array([[0, 0.9], [0.9, 1]]), abs=1e-4)


def test_a_furnished_house_by_item(street, tmp_path, validate_gltf):
    house = {"node": nodes_of(street, "House")[0]["id"]}
    path = exported(street, tmp_path / "a.glb", by="item", **house)
    assert_same_triangles(triangles_of(path), triangles_of(exported(street, tmp_path / "default.glb", **house)))
    nodes = placed(path)

    def kinds_above(node):
        return [*kinds_above(node["parent"]), node["parent"]["kind"]] if node["parent"] else []

    assert kinds_above(called(nodes, "Toilet")[0]) == ["building", "floor", "room"]
    assert kinds_above(called(nodes, "Window")[0]) == ["building", "floor"]
    assert all("room_type" in room["extras"] for room in called(nodes, "Room"))
    assert len({node["name"].lower() for node in nodes}) == len(nodes)
    turns = np.array([node["world"][:3, :3] for node in nodes if node["kind"]])
    assert np.linalg.det(turns) == pytest.approx(1)
    assert len({node["mesh"] for node in called(nodes, "Lamp")}) < len(called(nodes, "Lamp"))
    assimp("export", path, tmp_path / "a.stl")
    assert validate_gltf([path]) == []


@both_hierarchies
def test_each_thing_has_its_own_colliders(by, estates, tmp_path):
    result = estates["portable"]
    godot = exported(result, tmp_path / "godot.glb", by=by, collider="mesh")
    colliders = [node for node in placed(godot) if node["name"].endswith("-colonly")]
    assert all(node["name"] == f"{node['parent']['name']}_collider-colonly" for node in colliders)
    owners = Counter(node["parent"]["extras"].get("cityloom_name") for node in colliders)
    assert (owners["Building"], owners["Bush"], owners[None]) == (6, 6, 2)
    if by == "building":
        default = exported(result, tmp_path / "default.glb", collider="mesh")
        assert_same_triangles(triangles_of(godot, named="-colonly"), triangles_of(default, named="-colonly"))
        boxes = exported(result, tmp_path / "boxes.glb", by=by, collider="box")
        box = triangles_of(boxes, named="Building1_tile_0_0_collider")
        assert (len(box), *np.ptp(bounds_of(box), axis=0)) == pytest.approx((12, 8, 4, 6), abs=1e-4)
    nodes = placed(exported(result, tmp_path / "unreal.glb", by=by, collider="mesh", naming="unreal"))
    hulls = [re.fullmatch(r"UCX_(.+)_\d\d+", node["name"])[1] for node in nodes if node["name"].startswith("UCX")]
    assert len(set(hulls)) == len(colliders)
    assert set(hulls) <= {node["name"] for node in nodes if "mesh" in node}


@pytest.mark.parametrize(("naming", "pattern"), [("unity", "{name}_LOD{level}"), ("unreal", "LOD{level}_{name}")])
def test_levels_are_siblings_and_only_there_if_asked_for(naming, pattern, estates, tmp_path):
    result, options = estates["portable"], {"by": "building", "naming": naming}
    assert not any("LOD" in node["name"] for node in placed(exported(result, tmp_path / "a.glb", **options)))
    path = exported(result, tmp_path / "a.glb", lods=True, **options)
    for level in (0, 1):
        meshes = [node for node in placed(path) if node.get("extras", {}).get("cityloom_lod") == level]
        assert all(node["name"] == pattern.format(name=node["parent"]["name"], level=level) for node in meshes)
        default = exported(result, tmp_path / "default.glb", lod=level)
        assert_same_triangles(triangles_of(path, named=f"LOD{level}"), triangles_of(default))


def test_a_name_or_a_role_is_left_out_with_its_colliders(street, estates, cityloom, tmp_path):
    def names(**options):
        nodes = placed(exported(street, tmp_path / "a.glb", node=nodes_of(street, "House")[0]["id"], **options))
        return {node.get("extras", {}).get("cityloom_name") for node in nodes}

    assert names(by="item", without=["furnishing", "LAMP"]) & {"Room", "Toilet", "Lamp", "Door"} == {"Room", "Door"}
    arguments = "--without", "building", "--without", "Bush", "--collider", "mesh"
    assert cityloom("export", estates["web"], "-o", "ground.glb", *arguments).code == 0
    assert np.abs(triangles_of(tmp_path / "ground.glb")[..., 1]).max() < 0.01


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--without Buidling", "did you mean 'building'"),
        ("--without Block", "left it all out"),
        ("--by room", "building or item"),
        ("--lods", "needs `by`"),
        ("--by item --lods --lod 1", "cannot go with `lod`"),
    ],
)
def test_a_mistake_gets_a_message(arguments, message, village, cityloom, tmp_path):
    run = cityloom("export", village, "-o", "new/a.glb", *arguments.split())
    assert (run.code, message in run.err, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (ExportFormat("not_installed", "", extra="heavy"), r"needs the extra cityloom\[heavy\]"),
        (ExportFormat("glb", "", most_area=4_000), "covers 7,200 m².* at most 4,000 m²"),
        (ExportFormat("glb", "", most_triangles=60), "over 60 triangles"),
    ],
)
def test_a_format_refuses_what_it_cannot_write(kind, message, village, tmp_path, monkeypatch):
    monkeypatch.setitem(exporters.FORMATS, "big", kind)
    with pytest.raises(InputError, match=message):
        exported(village, tmp_path / "new" / "a.big")
    assert list(tmp_path.iterdir()) == []
    if not kind.extra:
        assert exported(village, tmp_path / "a.big", area=[0, -60, 60, 0]).is_file()


@pytest.mark.parametrize("by", [None, "item"])
def test_each_has_readable_names_and_shares_its_textures(by, village, tmp_path):
    files = open_result(village).export(tmp_path, each="Building", by=by)
    sheds = [f"building{number}_tile_{col}_0.glb" for number in (1, 2) for col in (0, 1)]
    assert sorted(listing(tmp_path)) == [*sheds, "index.json", "textures/old_brick.png"]
    assert {document_of(tmp_path / shed)["images"][0]["uri"] for shed in sheds} == {"textures/old_brick.png"}
    index = json.loads(files[-1].read_bytes())
    assert (index["format"], index["shared"]) == (2, ["textures/old_brick.png"])

    # What the index lists is replaced: a texture that differs, and an item under another name.
    before = listing(tmp_path)
    (tmp_path / "textures" / "old_brick.png").write_bytes(b"an earlier one")
    shutil.move(tmp_path / sheds[0], tmp_path / "earlier.glb")
    files[-1].write_text(json.dumps(index).replace(sheds[0], "earlier.glb"))
    open_result(village).export(tmp_path, each="Building", by=by)
    assert listing(tmp_path) == before
