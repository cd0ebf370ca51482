"""The 3D Tiles tileset, from the written files. Its axes are Z-up although its content's are Y-up."""

import json
from itertools import product

import numpy as np
import pytest

import cityloom
from benchmarks import streaming
from cityloom.encode import tileset
from cityloom.geometry.quadtree import quadtree
from cityloom.results.glb import read_glb
from cityloom.storage.location import open_store
from cityloom.storage.manifest import FileRecord, ShardRecord
from tests.pipeline.cities import BOXES, city, generated, grammar, manifest_of, snapshot
from tests.pipeline.gltf import axes_of
from tests.pipeline.tiles import read_tileset, z_up

#: Turned towers, a pier that overhangs its region, a cellar, a model, an interior, and one tile with nothing.
HARBOUR = grammar("""
    HUT = model("hut.obj")

    @rule("Block")
    def block(s, col=0, row=0):
        if col != 1 or row != 1:
            s.fill(GREEN)
            s.inset(15).rotate("y", 17 * col).extrude(8 + 9 * col + 4 * row).goal("Building")
        if col == 0 and row == 0:
            s.resize(x=90, z=5).move(x=-40, y=-3).extrude(4).fill(BLUE)
            s.inset(20).move(y=1).extrude(2).goal("Cabin", layer="interior")
        if col == 4:
            s.resize(x=9, z=9).extrude(9).place(HUT, "stretch")

    @rule("Building")
    def building(s):
        s.fill(RED)
        s.face("front").inset(3).resize(x=0.3).extrude(0.2).fill(BLUE)

    @rule("Cabin")
    def cabin(s):
        s.fill(BLUE)
""")
HUT = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


@pytest.fixture(scope="module", params=[("portable", True), ("web", True), ("portable", False)], ids=str)
def harbour(request, tmp_path_factory):
    """5 × 3 shards, in tilesets so small that some are external."""
    folder, (profile, lods) = tmp_path_factory.mktemp("harbour"), request.param
    (folder / "hut.obj").write_text(HUT)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(tileset, "_MOST_TILES", 12)
        return generated(city(5, 3, HARBOUR, region_size=60, profile=profile, lods=lods), folder / "out")


@pytest.fixture(scope="module")
def tiles(harbour):
    return list(read_tileset(harbour / "tileset.json").walk())


def vertices(path):
    glb = read_glb(path.read_bytes())
    placed = [
        part.positions.astype(float) * node.get("scale", 1) @ axes_of(node) + node.get("translation", 0)
        for node in glb.nodes
        for part in (glb.meshes[node["mesh"]] if "mesh" in node else ())
    ]
    return z_up(np.concatenate(placed))


def assert_nested(tiles):
    for tile in tiles:
        assert tile.children or tile.error == 0
        for child in tile.children:
            assert (tile.low <= child.low + 1e-9).all()
            assert (child.high <= tile.high + 1e-9).all()
            assert child.error < tile.error or (child.error == tile.error and tile.content.suffix == ".json")


def test_every_volume_holds_its_vertices_and_those_below_it_tightly(tiles):
    own = {tile.glb: vertices(tile.glb) for tile in tiles if tile.glb}
    for tile in tiles:
        below = np.concatenate([own[found.glb] for found in tile.walk() if found.glb])
        slack = np.array([below.min(axis=0) - tile.low, tile.high - below.max(axis=0)])
        assert 0 <= slack.min() <= slack.max() < 0.01


def test_children_lie_in_their_parents_and_have_less_error(tiles):
    assert any(tile.content and tile.content.suffix == ".json" for tile in tiles)
    assert_nested(tiles)


def test_every_level_and_overview_is_shown_once_and_is_valid(harbour, tiles, validate_gltf):
    shown = [tile.glb for tile in tiles if tile.glb]
    assert sorted(shown) == sorted(harbour.resolve().rglob("*.glb"))
    assert validate_gltf(shown) == []
    assert cityloom.open_result(harbour).verify() == []


def test_an_interior_comes_with_its_full_exterior_and_only_nearby(harbour, tiles):
    (parent,) = [tile for tile in tiles if any(one.glb and "interior" in one.glb.name for one in tile.children)]
    files = manifest_of(harbour)["shards"][0]["files"]
    full = {harbour.resolve() / file["path"] for file in files if file.get("lod") == 0}
    refined = [*parent.children, *([parent] if parent.refine == "ADD" else [])]
    assert {tile.glb for tile in refined} == full
    assert 1 <= parent.error <= 4
    assert {tile.refine for tile in tiles if tile.children and tile is not parent} == {"REPLACE"}


def test_only_with_levels_does_something_stand_in_for_every_tile(harbour, tiles):
    manifest = manifest_of(harbour)
    assert all(tile.content for tile in tiles) == ("overviews" in manifest) == manifest["spec"]["output"]["lods"]


def test_the_benchmark_counts_the_root_from_afar_and_everything_from_within(harbour):
    store, root = open_store(harbour), read_tileset(harbour / "tileset.json")
    far, near = (
        set(streaming.fetched(store, streaming.Camera(np.array([0.0, 0.0, height]), slope)))
        for height, slope in ((1e7, 0.5), (0, 1e-9))
    )
    assert {path.rpartition(".")[2] for path in far} == ({"json", "glb", "png"} if root.glb else {"json"})
    assert len(far) == (3 if root.glb else 1)
    assert {harbour.resolve() / path for path in near} >= {tile.content for tile in root.walk() if tile.content}
    assert all(row["bytes"] > sum(map(store.size, far)) for row in streaming.measure(str(harbour)))


def test_verify_finds_an_overview_that_the_manifest_has_lost(tmp_path):
    manifest = manifest_of(generated(city(2, 1, BOXES, region_size=60, lods=True), tmp_path))
    manifest["files"] = [file for file in manifest["files"] if file.get("layer") not in ("overview", "receipt")]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    problems = "\n".join(cityloom.open_result(tmp_path).verify())
    assert "0 overviews are listed, and the shards need 1" in problems
    assert "tileset.json: shows shards/shared/overview-" in problems


def test_an_origin_moves_the_root_and_rebuilds_nothing(tmp_path):
    before = snapshot(generated(city(2, 1, BOXES, region_size=60, lods=True), tmp_path))
    assert "transform" not in json.loads((tmp_path / "tileset.json").read_bytes())["root"]
    manifest = cityloom.generate(city(2, 1, BOXES, region_size=60, lods=True, origin=[90, 45, 100]), tmp_path, 1)
    assert manifest.totals.energy == 0
    assert {path for path, _ in snapshot(tmp_path).items() ^ before.items()} == {"tileset.json", "manifest.json"}
    transform = json.loads((tmp_path / "tileset.json").read_bytes())["root"]["transform"]
    half = 0.5**0.5  # At 45°, WGS 84 is 4,517,590.879 m from the axis and 4,487,348.409 m from the equator's plane.
    place = (0, 4_517_590.879 + 100 * half, 4_487_348.409 + 100 * half, 1)
    assert transform == pytest.approx([-1, 0, 0, 0, 0, -half, half, 0, 0, half, half, 0, *place], abs=1e-3)


@pytest.mark.parametrize("origin", [[181, 0, 0], [0, -91, 0], [0, 0, 1e6], [10, 50]])
def test_an_origin_that_is_not_on_earth_is_refused(tmp_path, origin):
    with pytest.raises(cityloom.InputError, match=r"output\.origin.*longitude, latitude, height"):
        generated(city(1, 1, BOXES, origin=origin), tmp_path)


def test_a_city_with_nothing_to_draw_has_an_empty_tileset(tmp_path):
    source = grammar('@rule("Block")\ndef block(s):\n    s.mark("Spawn")\n')
    root = read_tileset(generated(city(3, 1, source, region_size=60, lods=True), tmp_path) / "tileset.json")
    assert (root.content, root.children, cityloom.open_result(tmp_path).verify()) == (None, [], [])


def test_many_sparse_regions_on_both_sides_of_zero_make_small_tilesets(tmp_path):
    regions = [(x, y) for x, y in product(range(-24, 17), repeat=2) if (x * y) % 3] + [(9000, -7000)]
    branches, counts = quadtree(regions), dict.fromkeys(["nodes", "leaves", "vertices", "triangles", "energy"], 0)
    assert all(2 <= len(branch.children) <= 4 for branch in branches)

    def shard(x, y):
        bounds = ((10 * x - 3, 0, -10 * y - 13), (10 * x + 13, 5, -10 * y + 3))
        file = FileRecord(path=f"shards/{x}_{y}/a.glb", layer="exterior", lod=0, bytes=0, sha256="", bounds=bounds)
        return ShardRecord(region=(x, y), files=[file], **counts)

    def store(data):
        sizes.append(len(data))
        (tmp_path / (path := f"shards/shared/{len(sizes)}.json")).write_bytes(data)
        return path

    (tmp_path / "shards" / "shared").mkdir(parents=True)
    sizes = []
    root = tileset.encode_tileset([shard(*region) for region in regions], [], branches, None, store)
    (tmp_path / "tileset.json").write_bytes(root)
    tiles = list(read_tileset(tmp_path / "tileset.json").walk())
    assert sorted(tile.glb.parent.name for tile in tiles if tile.glb) == sorted(f"{x}_{y}" for x, y in regions)
    assert max(len(root), *sizes) < 80_000 < sum(sizes)
    assert_nested(tiles)
