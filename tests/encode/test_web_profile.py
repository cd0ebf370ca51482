"""The web profile beside the portable one. Its files are decoded by meshoptimizer's own decoder."""

import json
import subprocess
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import cityloom
from cityloom import pipeline
from cityloom.assets import meshopt
from cityloom.assets.material import Material
from cityloom.base import limits
from cityloom.base.errors import LimitError
from cityloom.encode import web
from cityloom.encode.features import Feature, PickTable
from cityloom.encode.glb import encode_glb, encode_meshes
from cityloom.encode.profiles import Profile
from cityloom.engine.meter import Meter
from cityloom.geometry.primitives import quad_triangles
from cityloom.mesh.assembly import assemble
from cityloom.mesh.surface import CopyRun, Surface
from cityloom.results.glb import read_glb
from cityloom.spec.files import load_spec
from cityloom.spec.parser import parse_spec
from tests.encode.features import features_of
from tests.pipeline.cities import SHEDS, city, generated, grammar, layer_files, manifest_of, nodes_of
from tests.pipeline.model_files import boxes_obj
from tests.tools import ROOT, node_command

ODDITIES = grammar("""
    BRICK = material("brick", texture="brick", normal_texture="brick", texture_size=2)
    HUT = model("hut.obj")

    @rule("Block")
    def block(s, col):
        s.fill(GREEN)
        s.mark("Light")
        for lot in s.repeat("x", s.size.x / 3):
            lot.inset(1).extrude(4).goal("House", id=lot.index + 0.5, größe=(1, 'a "b" </é>', RED), odd=lot.index == 1)
        s.move(y=9).extrude(1).goal("House", id="text", größe=None)

    @rule("House")
    def house(s):
        for cell, kind in zip(s.repeat("z", s.size.z / 4), ["box", "cylinder", "sphere", "wedge"]):
            cell.rotate("x", 20).draw(kind, BRICK, 7)
        s.top().text("Café", BLUE)
        s.top().place(HUT)
        s.top().move(y=1).place(HUT, "own")
""")


class Pair(NamedTuple):
    portable: Path
    web: Path


def both(spec, folder):
    return Pair(
        *(generated(spec | {"output": spec["output"] | {"profile": name}}, folder / name) for name in Pair._fields)
    )


def glbs(folder):
    files = (file for shard in manifest_of(folder)["shards"] for file in shard["files"])
    return [file for file in files if file["layer"] in ("exterior", "interior")]


def unpacked(paths):
    names = [str(path) for path in paths]
    command = node_command("unpack-glb.mjs", "meshoptimizer")
    run = subprocess.run(command, input=json.dumps(names), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return [Path(f"{name}.plain.glb") for name in names]


def drawn(glb):
    """Each part of each node, with its positions moved by the node's translation."""
    for node in glb.nodes:
        for part in glb.meshes[node["mesh"]] if "mesh" in node else ():
            yield part._replace(positions=part.positions + np.array(node["translation"]))


def facing(part):
    """For each triangle, twice its area along its first corner's normal."""
    a, b, c = (part.positions[corner] for corner in part.triangles.T)
    return (np.cross(b - a, c - a) * part.normals[part.triangles[:, 0]]).sum(axis=1)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """Two of the library's tiles, with one building furnished, at every level."""
    folder, spec = tmp_path_factory.mktemp("town"), city(2, 1, tile_size=40, big_share=0, lods=True, region_size=40)
    return both(spec | {"interiors": {"enabled": True, "area": [0, -20, 20, 0]}}, folder)


@pytest.fixture(scope="module")
def oddities(tmp_path_factory):
    """Shards whose corners are not on the lattice."""
    folder = tmp_path_factory.mktemp("oddities")
    (folder / "hut.obj").write_text(boxes_obj(((0.0001, 0, 0), (1.2345678, 1, 2))))
    spec = city(2, 2, ODDITIES, tile_size=33.3, region_size=33, lights=True, vertex_limit=300)
    with chdir(folder):
        return both(spec | {"attach": [{"node": "House", "data": {"a": 1}}]}, folder)


@pytest.fixture(scope="module", params=["town", "oddities"])
def pair(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def decoded(pair):
    return unpacked(pair.web / file["path"] for file in glbs(pair.web))


def test_a_shard_of_the_demo_takes_a_fifth_of_the_bytes():
    spec, meter = load_spec(ROOT / "examples" / "city.toml"), Meter()
    job = pipeline.plan(spec.model_copy(update={"output": spec.output.model_copy(update={"lods": False})}))
    tree, _ = job.engine.derive(job.goal, job.source.starts(0), spec.seed, meter)
    sizes = []
    for name in Pair._fields:
        spec = job.spec.model_copy(update={"output": job.spec.output.model_copy(update={"profile": name})})
        scene = assemble(tree, job.source.origin(0), spec, meter)["exterior"]
        sizes.append(sum(map(len, encode_glb(scene, "shard", Profile(name)))))
    portable, packed = sizes
    assert packed <= portable / 5


def test_a_town_draws_as_many_triangles_in_every_file(town):
    assert [file["triangles"] for file in glbs(town.web)] == [file["triangles"] for file in glbs(town.portable)]


def test_a_file_without_copies_draws_the_same_triangles_in_the_same_order(oddities):
    decoded = unpacked(oddities.web / file["path"] for file in glbs(oddities.web))
    for file, record, path in zip(glbs(oddities.portable), glbs(oddities.web), decoded, strict=True):
        plain, packed = read_glb((oddities.portable / file["path"]).read_bytes()), read_glb(path.read_bytes())
        for key in ("materials", "images", "textures"):
            assert packed.document.get(key) == plain.document.get(key)
        for one, other in zip(plain.nodes, packed.nodes, strict=True):
            assert other | {"mesh": 0, "translation": 0} == one | {"mesh": 0, "translation": 0}
            assert other["translation"] == pytest.approx(one["translation"], abs=0.0005)
        for one, other in zip(drawn(plain), drawn(packed), strict=True):
            assert one.material == other.material
            assert np.array_equal(one.triangles, other.triangles)
            assert abs(one.positions - other.positions).max() < 0.0005
            assert abs(one.normals - other.normals).max() < 0.008
            assert (facing(other)[facing(one) > 0.001] > 0).all()
            if one.tangents is not None:
                assert abs(one.tangents - other.tangents).max() < 0.008
                assert abs(one.uvs - other.uvs).max() < 0.0001
        leaves = packed._replace(nodes=[node for node in packed.nodes if "scale" not in node])
        positions = np.concatenate([part.positions for part in drawn(leaves)])
        assert ((record["bounds"][0] <= positions) & (positions <= record["bounds"][1])).all()


def test_files_are_valid_as_written_and_as_decoded(pair, decoded, validate_gltf):
    assert validate_gltf([pair.web / glbs(pair.web)[-1]["path"], *decoded]) == []
    assert cityloom.open_result(pair.web).verify() == []


def test_our_decoder_agrees_with_meshoptimizers(pair, decoded):
    for file, path in zip(glbs(pair.web), decoded, strict=True):
        ours, theirs = read_glb((pair.web / file["path"]).read_bytes()), read_glb(path.read_bytes())
        for one, other in zip(drawn(ours), drawn(theirs), strict=True):
            assert all(map(np.array_equal, one, other))


def test_a_picked_triangle_gives_the_building_that_it_is_traced_to(pair, decoded):
    result, chance, names = cityloom.open_result(pair.web), np.random.default_rng(1), set()
    for file, path in zip(glbs(pair.web), decoded, strict=True):
        glb = read_glb(path.read_bytes())
        shown = [number for number, node in enumerate(glb.nodes) if "mesh" in node]
        for number in {shown[0], shown[-1], *chance.choice(shown, 4).tolist()}:
            mesh = glb.meshes[glb.nodes[number]["mesh"]]
            place = int(chance.integers(len(mesh)))
            triangle = int(chance.integers(len(mesh[place].triangles)))
            if number in glb.instances:
                instance = int(chance.integers(len(glb.instances[number].places)))
                row = int(glb.instances[number].features[instance])
            else:
                instance, (row,) = None, set(mesh[place].features[mesh[place].triangles[triangle]].tolist())
            trace = result.trace(file["path"], number, place, triangle, instance)
            chain = [*trace["ancestors"], trace["node"]]
            node = next((found for found in chain if found["name"] in ("House", "Building")), chain[0])
            picked = features_of(glb)[row]
            assert (picked.id, picked.name, json.loads(picked.attributes)) == (
                node["id"],
                node["name"],
                node["attributes"],
            )
            names.add(picked.name)
        for mesh, parts in zip(glb.document["meshes"], glb.meshes, strict=True):
            for primitive, part in zip(mesh["primitives"], parts, strict=True):
                if part.features is None:
                    continue
                (ids,) = primitive["extensions"]["EXT_mesh_features"]["featureIds"]
                assert ids["featureCount"] == len(np.unique(part.features))
    assert names & {"House", "Building"}


def test_models_and_lights_are_kept_exactly(oddities):
    plain, packed = (read_glb(layer_files(folder, "exterior")[1, 1].read_bytes()) for folder in oddities)
    assert packed.document["extensions"]["KHR_lights_punctual"] == plain.document["extensions"]["KHR_lights_punctual"]
    (hut,), copies = plain.meshes[-1], [node["mesh"] for node in packed.nodes if node["name"] == "hut.obj"]
    assert (len(copies), len(set(copies))) == (8, 4)
    assert all(np.array_equal(packed.meshes[number][0].positions, hut.positions) for number in copies)
    assert len({packed.document["meshes"][number]["primitives"][0]["attributes"]["POSITION"] for number in copies}) == 1


def test_copies_past_the_allowance_of_ids_are_drawn_without_them(here, monkeypatch):
    monkeypatch.setattr(web, "_MODEL_IDS", 0)
    (here / "hut.obj").write_text(boxes_obj(((0, 0, 0), (1, 1, 2))))
    glb = read_glb(
        layer_files(generated(city(2, 1, ODDITIES, region_size=60, profile="web"), here / "out"), "exterior")[
            0, 0
        ].read_bytes()
    )
    copies = [glb.meshes[node["mesh"]][0] for node in glb.nodes if node["name"] == "hut.obj"]
    assert sorted(copy.features is None for copy in copies) == [False] * 2 + [True] * 6


def test_the_ground_of_neighbouring_shards_meets_exactly(oddities):
    corners = []
    for path in layer_files(oddities.web, "exterior").values():
        glb = read_glb(path.read_bytes())
        corners += [
            part.positions for part in drawn(glb) if glb.document["materials"][part.material]["name"] == "green"
        ]
    assert (len(np.concatenate(corners)), len(np.unique(np.concatenate(corners), axis=0))) == (16, 9)


def test_what_is_read_from_the_tree_is_the_same(town, tmp_path):
    plain, packed = map(cityloom.open_result, town)
    assert list(packed.nodes()) == list(plain.nodes())
    assert nodes_of(town.web, "Room") == nodes_of(town.portable, "Room") != []
    assert list(packed.portals()) == list(plain.portals()) != []
    assert packed.floorplan(tmp_path / "plan.png", floor=0, resolution=0.2)["floors"]


def test_compression_is_charged_for(town):
    plain, packed = (manifest_of(folder)["totals"]["energy"] for folder in town)
    assert plain < packed < 1.3 * plain


def test_energy_and_bytes_are_foreseen_within_a_quarter(tmp_path):
    spec = city(9, 8, SHEDS, profile="web")
    expected, totals = (
        pipeline.estimate(pipeline.plan(parse_spec(spec))),
        manifest_of(generated(spec, tmp_path))["totals"],
    )
    assert expected.energy == pytest.approx(totals["energy"], rel=0.25)
    assert expected.bytes == pytest.approx(totals["bytes"], rel=0.25)


@pytest.mark.parametrize(("side", "within"), [(0.05, 2e-6), (1000, 0.0005)])
def test_the_step_suits_the_size_of_an_object(tmp_path, side, within):
    source = grammar("@rule('Thing')\ndef thing(s):\n    s.draw('sphere', RED)\n")
    spec = {"grammars": [{"name": "g.py", "source": source}], "object": {"goal": "Thing", "size": [side] * 3}}
    folders = both(spec | {"output": {"lods": False}}, tmp_path)
    (one,), (other,) = (drawn(read_glb(layer_files(folder, "exterior")[0, 0].read_bytes())) for folder in folders)
    assert 0 < abs(one.positions - other.positions).max() < within


def test_any_mesh_keeps_far_vertices_and_more_of_them_and_of_features_than_16_bits_can_number(tmp_path):
    vertices = np.zeros((4 * 16_400, 8), np.float32)
    vertices[:, :3], vertices[:, 4] = np.random.default_rng(2).uniform(-50_000, 50_000, (len(vertices), 3)), 1
    surface = Surface(Material("plain"), [CopyRun(quad_triangles(1), 4, 16_400, is_quads=True)], vertices)
    table = [Feature(str(row), "é", "{}") for row in range(len(vertices) + 1)]
    features = PickTable(table, np.arange(len(vertices)) + 1)
    (tmp_path / "a.glb").write_bytes(b"".join(encode_meshes([[surface]], (0.1, 0, 0), "a", Profile("web"), features)))
    (path,) = unpacked([tmp_path / "a.glb"])
    (part,) = drawn(glb := read_glb(path.read_bytes()))
    assert abs(part.positions - [0.1, 0, 0] - vertices[:, :3]).max() < 0.0025
    assert np.array_equal(part.triangles, surface.triangles())
    stored = features_of(glb)
    assert [stored[row] for row in part.features] == table[1:] == stored


def test_attributes_that_every_building_repeats_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "VALUES", 5000)
    source = grammar(f"""
        @rule("Block")
        def block(s):
            s.goal("Street", story="{"a" * 900}")

        @rule("Street")
        def street(s):
            for lot in s.repeat("x", 1):
                lot.mark("House")
    """)
    generated(city(1, 1, source), tmp_path / "portable")
    with pytest.raises(LimitError, match="stored values"):
        generated(city(1, 1, source, profile="web"), tmp_path / "web")


def test_a_file_of_markers_alone_needs_no_extension(tmp_path, validate_gltf):
    source = grammar("@rule('Block')\ndef block(s):\n    s.mark('Spawn')\n")
    path = layer_files(
        generated(city(1, 1, source, profile="web") | {"attach": [{"node": "Spawn"}]}, tmp_path), "exterior"
    )[0, 0]
    assert "extensionsRequired" not in read_glb(path.read_bytes()).document
    assert validate_gltf([path]) == []


@pytest.mark.parametrize("count", [1, 16, 17, 64, 65, 255, 256, 257, 131_072, 131_073])
def test_the_codec_gives_back_any_number_of_elements(count):
    steps = np.random.default_rng(count).integers(0, [1, 2, 3, 9, 12, 40, 256, 2], (count, 8))
    elements = np.cumsum(steps, axis=0).astype(np.uint8)
    assert np.array_equal(meshopt.decode(meshopt.encode(elements.view(np.uint32).T), count, 8), elements)
