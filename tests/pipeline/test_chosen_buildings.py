"""`interiors.buildings`: which buildings an id chooses, and what that rebuilds, costs and warns of."""

import json

import pytest
from shapely import box

import cityloom
from cityloom.base.errors import InputError
from cityloom.pipeline.estimates import estimate
from cityloom.pipeline.plans import Plan, plan
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import city, generated, grammar, nodes_of, snapshot
from tests.sources.footprints.files import feature, in_degrees, write_geojson

#: An interior is a mark and many faces, which is quick and costs much more than a shell.
HUTS = grammar("""
    @rule("Block")
    def block(s):
        for lot in s.repeat("x", 30):
            lot.goal("Plot")

    @rule("Plot")
    def plot(s):
        s.inset(5).extrude(4).goal("Hut", role="building")

    @rule("Footprint")
    def footprint(s):
        s.extrude(4).goal("Hut")

    @rule("Hut")
    def hut(s):
        s.fill(RED)
        s.top().mark("Chimney")
        if s.wants_interior:
            s.mark("Inside")
            for tile in s.box().face("bottom").repeat("x", 0.002):
                tile.fill(BLUE)
""")


def huts(width=3, length=1, region_size=60, **interiors):
    return city(width, length, HUTS, region_size=region_size) | {"interiors": {"enabled": True} | interiors}


def run(spec, out):
    return cityloom.generate(spec, out, workers=1)


def furnished(out):
    return {node["parent"] for node in nodes_of(out, "Inside")}


def remarks(diagnostics):
    return [(found.severity, found.message) for found in diagnostics if found.key == "interiors.buildings"]


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The nodes of each name, from west to east, with interiors off."""
    out = generated(huts(enabled=False), tmp_path_factory.mktemp("bare"))
    return {name: sorted(nodes_of(out, name), key=lambda node: node["origin"]) for name in ("Plot", "Hut", "Chimney")}


@pytest.mark.parametrize("region_size", [60, 240])
def test_an_id_chooses_the_buildings_at_or_below_its_node_and_an_area_adds_to_them(bare, tmp_path, region_size):
    ids = [bare["Hut"][0]["id"], bare["Plot"][3]["id"], "tile_2_0"]
    assert remarks(run(huts(region_size=region_size, buildings=ids), tmp_path).diagnostics) == []
    assert furnished(tmp_path) == {bare["Hut"][place]["id"] for place in (0, 3, 4, 5)}
    run(huts(region_size=region_size, buildings=ids[:1], area=[60, -60, 90, 0]), tmp_path)
    assert furnished(tmp_path) == {bare["Hut"][place]["id"] for place in (0, 2)}


def test_an_id_rebuilds_only_its_shard_and_gives_the_files_of_a_fresh_run(bare, tmp_path):
    first, last, out = bare["Hut"][0]["id"], bare["Hut"][5]["id"], tmp_path / "out"
    run(huts(enabled=False), out)
    for ids, built in ([first], [0]), ([last, first], [2]), ([first, last, last], []), ([last], [0]):
        manifest = run(huts(buildings=ids), out)
        assert [place for place, shard in enumerate(manifest.shards) if not shard.reused] == built
        assert (furnished(out), remarks(manifest.diagnostics)) == (set(ids), [])
    assert manifest.rebuilt == {"[interiors] changed": 1}
    assert snapshot(out) == snapshot(generated(huts(buildings=[last]), tmp_path / "fresh"))
    run(huts(), out)
    assert len(furnished(out)) == 6


def test_each_id_that_matches_no_building_is_named_once_also_when_all_is_reused(bare, tmp_path):
    elsewhere = bare["Hut"][0]["id"].replace("tile_0_0", "tile_1_0")
    strays = sorted([bare["Chimney"][0]["id"], elsewhere, "tile_0_7", "way/1"])
    spec = huts(buildings=[*strays, "tile_2_0"])
    warnings = [("warning", f"{one!r} matches no building") for one in strays]
    assert remarks(plan(parse_spec(spec)).diagnostics) == [warnings[1], warnings[3]]
    for reused in (0, 3):
        manifest = run(spec, tmp_path)
        assert (remarks(manifest.diagnostics), manifest.totals.reused) == (warnings, reused)
    assert len(furnished(tmp_path)) == 2
    many = remarks(plan(parse_spec(huts(buildings=list(range(100, 200))))).diagnostics)
    assert (len(many), many[-1][1]) == (21, "and 80 more, from '120' on, match none")


@pytest.mark.parametrize(
    ("interiors", "words"),
    [({"buildings": []}, "is empty"), ({"enabled": False, "buildings": ["tile_0_0"]}, "not enabled")],
)
def test_an_empty_list_and_one_that_is_not_enabled_furnish_nothing_and_say_so(tmp_path, interiors, words):
    ((severity, message),) = remarks(run(huts(**interiors), tmp_path).diagnostics)
    assert (severity, words in message, furnished(tmp_path)) == ("note", True, set())


def test_a_footprint_is_chosen_by_its_source_id_its_whole_or_a_node(tmp_path):
    def at(x, source_id, **properties):
        return feature(in_degrees(box(x, 0, x + 10, 10)), source_id, **properties)

    features = [at(0, "way/1"), at(100, 7), at(200, "Mühle: 2"), at(300, "way/4"), at(400, "way/5"), at(500, "way/6")]
    features += [feature(in_degrees(box(600, 0, 620, 10)), "B")]
    features += [at(x, part, building_id="B") for x, part in ((600, "a"), (610, "b"))]
    write_geojson(tmp_path / "town.geojson", features)

    def town(*ids):
        table = {"grammars": [{"name": "huts.py", "source": HUTS}], "footprints": {"path": "town.geojson"}}
        table |= {"output": {"origin": [9, 48, 0], "lods": False}, "interiors": {"enabled": True, "buildings": ids}}
        (tmp_path / "town.json").write_text(json.dumps(table))
        return run(tmp_path / "town.json", tmp_path / "out")

    town("way/1")
    assert len(furnished(tmp_path / "out")) == 1
    ids = {node["attributes"]["source_id"]: node["id"] for node in nodes_of(tmp_path / "out", "Hut")}
    chosen = [7, "Mühle: 2", ids["way/4"].partition(":")[0], ids["way/5"].removeprefix("footprint_"), "B", "way/9"]
    assert remarks(town(*chosen).diagnostics) == [("warning", "'way/9' matches no building")]
    assert furnished(tmp_path / "out") == {ids[one] for one in ("7", "Mühle: 2", "way/4", "way/5", "a", "b")}


def test_the_estimate_prices_the_chosen_buildings_and_no_others(tmp_path):
    spec = huts(12, 12, 360, buildings=["tile_7_2", "tile_3_9", "tile_11_11"])
    forecast, manifest = estimate(plan(parse_spec(spec))), run(spec, tmp_path)
    stored = sum(shard.stored_bytes for shard in manifest.shards)
    assert forecast.bytes == pytest.approx(stored, rel=0.2)
    assert forecast.energy == pytest.approx(manifest.totals.energy, rel=0.3)


def test_a_plan_that_was_stored_without_the_key_loads():
    stored = json.loads(plan(parse_spec(huts())).to_bytes())
    del stored["spec"]["interiors"]["buildings"]
    assert Plan.from_bytes(json.dumps(stored).encode()).spec.interiors.is_everywhere


@pytest.mark.parametrize("buildings", ["way/1", [""], [True], [1.5], ["x" * 1001], ["way/1"] * 10_001])
def test_a_bad_list_is_refused_at_its_key(buildings):
    with pytest.raises(InputError, match=r"interiors\.buildings"):
        parse_spec(huts(buildings=buildings))
