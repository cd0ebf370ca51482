"""Errors and warnings point at what a user can change: a line of their own, a feature, a tile or a key."""

import pytest
import shapely
from shapely.affinity import translate

from cityloom import generate, open_result
from cityloom.base.errors import InputError
from tests.engine.support import derive, diagnose, grammar, start_rule
from tests.pipeline.cities import manifest_of
from tests.sources.footprints.sites import site

ELL = [(0, 0), (0.5, 0), (0.5, 0.5), (1, 0.5), (1, 1), (0, 1)]


@pytest.mark.parametrize("goal", ["Building", "House"])
def test_an_error_in_the_library_points_at_the_nearest_line_of_the_users(goal):
    source = grammar(f"""
        @rule("Start")
        def start(s):
            s.goal("Plot")

        @rule("Plot")
        def plot(s, col):
            s.extrude(6).goal("{goal}")
            if col == 2:
                s.extrude(9).goal("{goal}", wall_color="pinkish")
            s.extrude(3).goal("{goal}")
    """)
    (error,) = diagnose(source, tiles=4, tile_size=20.0)
    assert (error.file, error.line) == ("a.py", 10)
    assert error.message.startswith(f"the library cannot build this {goal!r}: ")
    assert "pinkish" in error.message
    assert "(rule building in library/_finishes.py:" in error.message
    assert f"at tile_2_0: Start > Plot > {goal}" in error.message


def test_a_param_that_the_library_refuses_is_an_error_at_its_key():
    (error,) = diagnose(start_rule("s.goal('House')"), params={"storey_height": 1})
    assert (error.file, error.line, error.source, error.key) == ("", 0, "", "params.storey_height")
    assert "must be at least 2.5, not 1 (in library/" in error.message


def blocks(folder, source=None, **output):
    """Five buildings, 100 m apart. All but way/1 are Ls."""
    ell = shapely.Polygon([(20 * x, 20 * z) for x, z in ELL])
    outlines = {"way/9": ell, "way/1": ell.envelope, "way/70": ell, "way/8 b": ell, "way/3": ell}
    buildings = {
        name: (translate(outline, 100 * place), {"height": 6}) for place, (name, outline) in enumerate(outlines.items())
    }
    return site(folder, buildings, source, **output)


def refusal(spec, folder):
    with pytest.raises(InputError) as caught:
        generate(spec, folder / "out", workers=1)
    (error,) = caught.value.diagnostics
    return error


def test_an_error_that_no_line_of_the_users_led_to_points_at_the_feature(tmp_path):
    spec = blocks(tmp_path, region_size=1000)
    spec["footprints"]["goal"] = "Trim"  # which needs a height
    error = refusal(spec, tmp_path)
    assert (error.file, error.line, error.source) == ("", 0, "")
    assert error.message.startswith("the library cannot build feature 'way/")


def test_an_error_in_a_users_rule_names_the_feature(tmp_path):
    source = grammar("""
        @rule("Footprint")
        def footprint(s, source_id):
            assert source_id != "way/8 b", "not this one"
    """)
    error = refusal(blocks(tmp_path, source, region_size=1000), tmp_path)
    assert (error.line, error.message) == (4, "not this one (rule footprint, at feature 'way/8 b': Footprint)")


@pytest.mark.parametrize("region_size", [50, 1000])
def test_a_warning_names_the_first_features_at_any_region_size_and_when_reused(region_size, tmp_path):
    source = grammar("""
        @rule("Footprint")
        def footprint(s):
            for side in s.extrude(3).sides():
                if side.count > 4:
                    side.warn("a wall of an L")
    """)
    for _ in range(2):
        generate(blocks(tmp_path, source, region_size=region_size), tmp_path / "out", workers=1)
        (warning,) = [found for found in manifest_of(tmp_path / "out")["diagnostics"] if found["line"]]
        assert (warning["count"], warning["examples"]) == (24, ["way/3", "way/70", "way/8 b"])


def test_outside_any_building_a_warning_names_tiles():
    (warning,) = derive(start_rule("if col > 0:\n    s.warn('odd')"), tiles=12).diagnostics
    assert (warning.count, warning.examples) == (11, ("tile_10_0", "tile_11_0", "tile_1_0"))


@pytest.mark.parametrize("region_size", [20, 1000])
def test_a_warning_names_the_outermost_buildings_by_their_nodes_ids(region_size, tmp_path):
    source = grammar("""
        @rule("Start")
        def start(s):
            for lot in s.repeat("x", 10):
                lot.goal("House")

        @rule("House")
        def house(s):
            s.goal("Building")

        @rule("Building", when=lambda s: s.size.y > 0)
        def building(s):
            s.mark("Never")
    """)
    grid = {"width": 11, "length": 1, "tile_size": 20, "goal": "Start"}
    spec = {"grammars": [{"name": "a.py", "source": source}], "grid": grid, "restrict": []}
    generate(spec | {"output": {"region_size": region_size}}, tmp_path, workers=1)
    (warning,) = manifest_of(tmp_path)["diagnostics"]
    houses = sorted(node["id"] for node in open_result(tmp_path).nodes(["House"]))
    assert (warning["count"], warning["examples"]) == (22, houses[:3])


@pytest.mark.parametrize("region_size", [20, 1000])
def test_a_warning_in_the_library_points_at_each_line_that_led_there_also_when_reused(region_size, tmp_path):
    source = grammar("""
        @rule("Start")
        def start(s, col):
            s.resize(x=3, z=3).extrude(3).goal("House")
            s.resize(x=12, z=9).extrude(3).goal("House")
            if col > 0:
                s.resize(x=2, z=2).extrude(3).goal("Building")
    """)
    grid = {"width": 3, "length": 1, "tile_size": 20, "goal": "Start"}
    for added in (0, 2):
        spec = {"grammars": [{"name": "a.py", "source": "\n" * added + source}], "grid": grid}
        output = {"region_size": region_size, "lods": False}
        generate(spec | {"interiors": {"enabled": True}, "output": output}, tmp_path, workers=1)
        house, building = manifest_of(tmp_path)["diagnostics"]
        assert (house["file"], house["line"], house["count"]) == ("a.py", 4 + added, 3)
        assert (building["file"], building["line"], building["count"]) == ("a.py", 7 + added, 2)
        assert house["message"].startswith("in this 'House', a building is too small for its")
        assert "(in library/_planning.py:" in house["message"]


def test_a_shape_that_no_rule_of_the_library_takes_is_a_warning_at_the_users_line():
    (warning,) = diagnose(start_rule('s.goal("Balcony", joinery="igloo")'))
    assert (warning.file, warning.line) == ("a.py", 6)
    assert "no rule for 'Balcony' applies" in warning.message


@pytest.mark.parametrize(
    ("goal", "given", "hint"),
    [
        ("House", 'wall="brick" if col else STONE', "the attribute wall='brick' at a.py:6:41 should be None or a mat"),
        ("Building", 'wall=STONE, setbacks="two"', "the attribute setbacks='two' at a.py:6:56 should be a number"),
        ("Building", "shop=True, words=col + 4", "the attribute words=4 at a.py:6:55 should be a string"),
        ("Building", 'wall=STONE, use="shop"', "it was given use='shop' at a.py:6:56"),
        ("Facade", "level=0, facing='front', wall=[STONE]", "the attribute wall=(a list) at a.py:6:67 should be a mat"),
        ("Building", "setbacks=2, base_storeys=1e308", "it was given setbacks=2 at a.py:6:44, base_storeys=1e+308"),
    ],
)
def test_an_error_in_the_library_names_the_users_attribute(goal, given, hint):
    found = diagnose(start_rule(f's.extrude(12).goal("{goal}", mine=1, {given})'), tiles=2, tile_size=20.0)
    (error,) = [one for one in found if one.severity == "error"]
    assert error.hint.startswith(hint)


def test_an_attribute_is_named_at_the_line_that_set_it_however_far_above():
    top = '@rule("Plot")\ndef plot(s):\n    s.extrude(6).goal("Building", roof_form="hip")'
    (error,) = diagnose(start_rule('s.goal("Plot", roofing=col)', top))
    assert (error.line, error.hint) == (5, "the attribute roofing=0 at a.py:8:20 should be None or a material")
