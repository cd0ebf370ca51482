"""The interior layer's GLB files: what is in them, how it is grouped, and the commands that read them."""

import json
import subprocess
import sys

import numpy as np
import pytest

import cityloom
from tests.interiors.buildings import KINDS, grown, sampler
from tests.interiors.tree import trees_of
from tests.library.geometry import holds
from tests.pipeline.cities import generated, layer_files, manifest_of
from tests.pipeline.gltf import Glb

VERTEX_LIMIT = 3000


@pytest.fixture(scope="module", params=["floor", "room"])
def combine(request):
    return request.param


@pytest.fixture(scope="module")
def result(combine, tmp_path_factory):
    spec = sampler(kinds=KINDS[:4], combine=combine, output={"vertex_limit": VERTEX_LIMIT})
    return generated(spec, tmp_path_factory.mktemp(combine))


@pytest.fixture(scope="module")
def path(result):
    return layer_files(result, "interior")[0, 0]


@pytest.fixture(scope="module")
def glb(path):
    return Glb(path)


def owners_in(glb):
    return [node["extras"]["cityloom_node"] for node in glb.document["nodes"] if "mesh" in node]


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "cityloom", *map(str, arguments)], capture_output=True, text=True)


def test_the_leaves_of_rooms_are_in_the_interior_layer_and_the_shell_is_not(tree):
    in_a_room = tree.owners("Room")[tree.leaf_nodes] >= 0
    assert tree.leaf_is_interior[in_a_room].all()
    assert not tree.leaf_is_interior[tree.is_named("Facade", "Window", "Roof", "Entrance")[tree.leaf_nodes]].any()
    assert (tree.owners("Floor")[tree.leaf_nodes[tree.leaf_is_interior]] >= 0).all()


def test_each_mesh_belongs_to_one_floor_or_room_and_lies_there(combine, result, glb):
    (tree,) = trees_of(result)
    groups = {node.id: node for node in tree.named("Floor", combine.title())}
    assert set(owners_in(glb)) == set(groups)
    for owner, positions in zip(owners_in(glb), glb.mesh_positions, strict=True):
        # A room also draws its doorway, the signs beyond that, and the edges of slabs. A door may open outward.
        boxes = np.concatenate([node.box for node in (groups[owner], *groups[owner].below("Door"))])
        assert holds(
            grown(np.array([boxes.min(axis=0), boxes.max(axis=0)]), 0.2, 0.31),
            [positions.min(axis=0), positions.max(axis=0)],
        ), groups[owner]


def test_a_group_has_as_few_meshes_as_the_vertex_limit_calls_for(glb):
    vertices, owners = np.array([len(positions) for positions in glb.mesh_positions]), np.array(owners_in(glb))
    assert VERTEX_LIMIT / 2 < vertices.max() <= VERTEX_LIMIT
    for owner in set(owners):
        own = vertices[owners == owner]
        assert len(own) <= (1 if own.sum() <= VERTEX_LIMIT else 2 * np.ceil(own.sum() / VERTEX_LIMIT) + 1)


def test_the_manifest_counts_the_interiors_triangles(result, glb):
    manifest = manifest_of(result)
    listed = {file["layer"]: file.get("triangles") for file in manifest["shards"][0]["files"]}
    assert listed["interior"] == sum(len(surface.indices) for surface in glb.surfaces)
    assert manifest["totals"]["triangles"] == listed["interior"] + listed["exterior"]


def test_the_validator_finds_nothing_wrong(result, path, validate_gltf):
    assert validate_gltf([path, *layer_files(result, "exterior").values()]) == []


def test_a_triangle_is_traced_to_a_node_that_holds_it(result, path, glb):
    (tree,) = trees_of(result)
    nodes = {node.id: node for node in tree.named(*tree.file["names"])}
    opened, owners = cityloom.open_result(result), owners_in(glb)
    for mesh in range(0, len(glb.meshes), len(glb.meshes) // 12):
        primitive = mesh % len(glb.meshes[mesh])
        corners = glb.meshes[mesh][primitive].corners
        found = opened.trace(path.relative_to(result).as_posix(), mesh, primitive, len(corners) - 1)
        assert owners[mesh] in [node["id"] for node in (*found["ancestors"], found["node"])]
        box = grown(nodes[found["node"]["id"]].box, 0.1, 0.31)
        assert holds(box, [corners[-1].min(axis=0), corners[-1].max(axis=0)]), found["node"]


def test_the_commands_trace_and_verify_an_interior_file(tmp_path):
    path = layer_files(generated(sampler(kinds=KINDS[:1]), tmp_path), "interior")[0, 0]
    name = path.relative_to(tmp_path).as_posix()
    assert json.loads(run("trace", tmp_path, name, 0).stdout)["building"]["name"] == "House"
    assert cityloom.open_result(tmp_path).verify() == []
    path.write_bytes(path.read_bytes()[:-4] + b"oops")
    damaged = run("verify", tmp_path)
    assert (damaged.returncode, name in damaged.stdout) == (1, True)
