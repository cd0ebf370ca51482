"""The middle and the coarse level, measured from the written files."""

import numpy as np
import pytest

import cityloom
from benchmarks.views import silhouettes, views
from tests.pipeline.cities import FACADE, city, generated, grammar, layer_files, manifest_of
from tests.pipeline.gltf import Glb
from tests.pipeline.odd_buildings import ODD_BUILDINGS


def glbs(folder, lod):
    return [Glb(path) for path in layer_files(folder, "exterior", lod).values()]


def corners(folder, lod):
    found = [surface.corners for glb in glbs(folder, lod) for surface in glb.surfaces]
    return np.concatenate([np.zeros((0, 3, 3)), *found])


def levels_of(folder):
    return [corners(folder, lod) for lod in range(3)]


def listed(folder, key):
    """A figure of each of the only shard's exterior files."""
    (shard,) = manifest_of(folder)["shards"]
    return [file.get(key, 0) for file in shard["files"] if file["layer"] == "exterior"]


def block(source, folder):
    return generated(city(1, 1, source, lods=True), folder)


def opened(levels, turn, rise):
    """For each lower level, the share of the picture where a face's back has come into view."""
    both_ways = views([np.concatenate([level, level[:, ::-1]]) for level in levels], turn, rise, 250)
    backs = [picture >= len(level) for picture, level in zip(both_ways, levels, strict=True)]
    return [(back & ~backs[0]).sum() / (both_ways[0] >= 0).sum() for back in backs[1:]]


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    spec = city(3, 3, lods=True) | {"interiors": {"enabled": True, "area": [0, -60, 60, 0]}}
    return levels_of(generated(spec, tmp_path_factory.mktemp("town")))


def test_a_town_keeps_its_silhouette_with_a_quarter_and_three_hundredths_of_its_triangles(town):
    full, middle, coarse = map(len, town)
    assert middle <= 0.25 * full
    assert coarse <= 0.03 * full
    assert min(silhouettes(town, 250)) >= 0.95


@pytest.mark.parametrize("view", [(0, 90), (35, 30)])
def test_a_town_opens_no_holes(town, view):
    assert max(opened(town, *view)) < 0.004


@pytest.mark.parametrize(("goal", "size"), [("House", [12, 9, 10]), ("Building", [24, 20, 18])])
def test_a_furnished_building_becomes_a_closed_mass(tmp_path, goal, size):
    spec = {"seed": 3, "object": {"goal": goal, "size": size}, "interiors": {"enabled": True}}
    levels = levels_of(generated(spec, tmp_path))
    assert len(levels[1]) <= 0.25 * len(levels[0])
    assert len(levels[2]) <= 0.03 * len(levels[0])
    assert max(*opened(levels, 35, 30), *opened(levels, 215, 30), *opened(levels, 0, 90)) < 0.01


@pytest.mark.parametrize("name", ODD_BUILDINGS)
def test_other_ways_of_building_keep_their_shape(tmp_path, name):
    source, most_coarse, least_overlap = ODD_BUILDINGS[name]
    levels = levels_of(block(source, tmp_path))
    full, middle, coarse = map(len, levels)
    assert full >= middle >= coarse
    assert coarse <= most_coarse * full
    assert min(silhouettes(levels, 200)) >= least_overlap
    assert max(opened(levels, 35, 30)) < 0.002


def test_the_measures_notice_a_missing_wall_and_a_lower_building(tmp_path):
    full = corners(block(ODD_BUILDINGS["a glass tower"][0], tmp_path), 0)
    without_front = full[full[:, :, 2].min(axis=1) < full[..., 2].max() - 0.5]
    assert opened([full, without_front], 35, 30)[0] > 0.2
    assert silhouettes([full, full * (1, 0.9, 1)], 200) == pytest.approx([0.9], abs=0.01)


def test_a_mass_has_the_mean_colour_of_its_walls_and_windows_and_the_error_of_a_window(tmp_path):
    (glb,) = glbs(block(FACADE, tmp_path), 2)
    (surface,) = glb.surfaces
    mean = 0.75 * np.array([0x9C, 0x4A, 0x35]) + 0.25 * np.array([0xA8, 0xC8, 0xDC])
    assert list(bytes.fromhex(surface.material.removeprefix("mass "))) == pytest.approx(mean, abs=10)
    assert listed(tmp_path, "triangles") == [2000, 408, 8]
    assert listed(tmp_path, "error") == pytest.approx([0, 0.05, 1.5])


def test_the_error_covers_how_far_a_crown_moves(tmp_path):
    full, *lower = levels_of(generated({"object": {"goal": "Tree", "size": [7, 12, 7]}}, tmp_path))
    for level, error in zip(lower, listed(tmp_path, "error")[1:], strict=True):
        assert len(level) < len(full)
        ways = np.random.default_rng(1).normal(size=(3, 200))
        ways[1] = np.abs(ways[1])  # below is the trunk, which counts by its thickness
        reach = [(found @ ways / np.linalg.norm(ways, axis=0)).max(axis=(0, 1)) for found in (full, level)]
        assert 0.1 < np.abs(reach[0] - reach[1]).max() <= error


def test_levels_do_not_depend_on_the_region_size(tmp_path):
    whole, apart = (generated(city(2, 2, lods=True, region_size=size), tmp_path / str(size)) for size in (120, 60))
    for lod in (1, 2):
        first, second = (np.sort(corners(folder, lod).reshape(-1, 9), axis=0) for folder in (whole, apart))
        np.testing.assert_allclose(first, second, atol=1e-3)


STEERED = grammar("""
    @rule("Block")
    def block(s):
        s.fill(GREEN)
        s.resize(x=0.2, z=0.2).extrude(0.2).goal("Thing", detail="{}")
        s.resize(x=10, z=10).move(x=20).extrude(10).goal("Thing", detail="{}")

    @rule("Thing")
    def thing(s):
        s.fill(RED)
""")


@pytest.mark.parametrize(
    ("small", "large", "triangles", "error"),
    [("auto", "auto", 14, 0.2), ("keep", "auto", 26, 0), ("keep", "near", 14, 10)],
)
def test_a_grammar_keeps_a_small_thing_or_drops_a_large_one(tmp_path, small, large, triangles, error):
    block(STEERED.format(small, large), tmp_path)
    assert listed(tmp_path, "triangles") == [26, triangles, triangles]
    assert listed(tmp_path, "error") == pytest.approx([0, error, error])


def write_terrain(path, side):
    """An OBJ file of a wavy square, with 2 × side² triangles."""
    points = [f"v {x / side} {0.1 * np.sin(5 * x / side)} {z / side}" for z in range(side + 1) for x in range(side + 1)]
    firsts = [z * (side + 1) + x + 1 for z in range(side) for x in range(side)]
    path.write_text("\n".join(points + [f"f {a} {a + side + 1} {a + side + 2} {a + 1}" for a in firsts]))


@pytest.mark.parametrize(
    ("simpler", "detail", "expected"),
    [
        ("", "auto", lambda counts: 3200 > counts[1] > counts[2] > 0),
        ("", "keep", lambda counts: counts == [3200] * 3),
        ("", "near", lambda counts: counts == [3200, 0, 0]),
        (', simpler=["light.obj"]', "auto", lambda counts: counts == [3200, 8, 8]),
        (', simpler=["light.obj", "hill.obj"]', "auto", lambda counts: counts == [3200, 8, 8]),
    ],
)
def test_a_model_gets_lighter_and_never_heavier(here, simpler, detail, expected):
    write_terrain(here / "hill.obj", 40)
    write_terrain(here / "light.obj", 2)
    source = grammar(f"""
        HILL = model("hill.obj"{simpler})

        @rule("Block")
        def block(s):
            s.resize(x=6, z=6).extrude(6).goal("Hill", detail="{detail}")

        @rule("Hill")
        def hill(s):
            s.place(HILL)
    """)
    assert expected(listed(block(source, here / "out"), "triangles"))


@pytest.mark.parametrize("side", [0.001, 0.5, 1000])
def test_a_lone_box_of_any_size_is_whole_at_every_level(tmp_path, side):
    source = grammar('@rule("Box")\ndef box(s):\n    s.fill(RED)')
    spec = {"object": {"goal": "Box", "size": [side] * 3}, "grammars": [{"name": "rules.py", "source": source}]}
    assert listed(generated(spec, tmp_path), "triangles") == [12, 12, 12]


def test_marks_alone_have_no_lower_level(tmp_path):
    block(grammar('@rule("Block")\ndef block(s):\n    s.mark("Spawn")'), tmp_path)
    assert not layer_files(tmp_path, "exterior", 1)


@pytest.mark.parametrize("lod", [1, 2])
def test_a_lower_levels_triangles_trace_to_their_buildings(tmp_path, lod):
    result = cityloom.open_result(block(ODD_BUILDINGS["walls at any angle"][0], tmp_path))
    path = layer_files(tmp_path, "exterior", lod)[0, 0]
    (mesh,), found = Glb(path).meshes, set()
    for primitive, surface in enumerate(mesh):
        for triangle in range(0, len(surface.indices), 1 + len(surface.indices) // 8):
            building = result.trace(path.relative_to(tmp_path).as_posix(), 0, primitive, triangle)["building"]
            inside = (surface.corners[triangle] - building["origin"]) @ np.transpose(building["axes"])
            assert (inside > -0.06).all()
            assert (inside < np.add(building["size"], 0.06)).all()
            found.add(building["id"])
    assert len(found) == 4


@pytest.mark.parametrize(("look", "is_lost"), [("", False), ("opacity=0.3", True), ("metallic=1", True)])
def test_a_level_that_paints_over_glass_or_metal_has_an_error(tmp_path, look, is_lost):
    source = grammar(f"""
        @rule("Block")
        def block(s):
            s.resize(x=8, y=8, z=8).fill(material("skin", color="#808080", {look}))
    """)
    files = (
        cityloom.open_result(generated(city(1, 1, source, lods=True), tmp_path)).manifest.shards[0].layer("exterior")
    )
    assert [file.error > 1 for file in files] == [False, False, is_lost]


def test_a_wall_of_arches_becomes_one_face_and_a_gable_keeps_its_point(tmp_path):
    source = grammar("""
        @rule("Block")
        def block(s):
            for wall in s.inset(20).extrude(9).sides():
                for storey in wall.repeat("y", 3):
                    for bay in storey.repeat("x", 2):
                        bay.arch().fill(BLUE)
                        bay.arch().outside().fill(RED)
            shed = s.strip("left", 5).strip("front", 6).extrude(8)
            for face in [*shed.sides(), *shed.roof("gable", 30)]:
                face.fill(GREEN)
    """)
    full, _, coarse = levels_of(block(source, tmp_path))
    assert len(coarse) < 30 < 2000 < len(full)
    assert min(silhouettes([full, coarse], 250)) > 0.995


@pytest.mark.parametrize("roof", ["'dome'", "'pyramid', height=7"])
def test_the_small_facets_of_a_turret_stay_with_it(roof, tmp_path):
    source = grammar(f"""
        @rule("Block")
        def block(s):
            s.fill(GREEN)
            turret = s.resize(x=4, z=4).ellipse().extrude(8)
            turret.fill(RED, uv="fit")
            for face in turret.roof({roof}):
                face.fill(BLUE)
    """)
    full, middle, coarse = map(len, levels_of(block(source, tmp_path)))
    assert full >= middle >= coarse >= full - 30  # the turret's bottom may go


def test_a_steeple_keeps_the_walls_under_its_spire(tmp_path):
    source = grammar('@rule("Church")\ndef church(s):\n    s.goal("Building", building_use="worship")\n')
    spec = {"grammars": [{"name": "church.py", "source": source}], "object": {"goal": "Church", "size": [12, 10, 30]}}
    assert min(silhouettes(levels_of(generated(spec, tmp_path)), 250)) >= 0.95
