"""Zoning on the grid and on real places, from the spec to the result."""

import pickle

import pytest
import shapely

import cityloom
from cityloom import pipeline
from cityloom.assets.files import Files
from cityloom.pipeline.dependencies import fingerprint
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import city, generated, grammar, manifest_of, nodes_of
from tests.sources.footprints.files import HOME, feature, lot, prisms, write_geojson
from tests.sources.osm.towns import PLAIN, OsmTown
from tests.sources.osm.towns import spec as osm_spec
from tests.sources.zoning.paintings import COLORS, painted, square

pytestmark = pytest.mark.usefixtures("here")
PICTURE = {"path": "zones.png", "colors": COLORS}
MOODS = grammar("""
    @rule("Block")
    def block(s, district="none", mood=-1):
        s.extrude(5).fill(RED)
        s.mark("Seen", seen=(district, mood))
""")


def rebuilt(folder):
    return [shard["region"] for shard in manifest_of(folder)["shards"] if not shard["reused"]]


def test_each_tile_takes_the_zone_at_its_middle_and_others_keep_the_default(here):
    painted("r.g", ".b.").save("zones.png")
    drawn = [square(80, -40, 20, mood=3), square(140, -40, 20, mood="dark", col=9), square(0, -20, 20, mood=5)]
    out = generated(city(3, 2, MOODS) | {"zoning": PICTURE | {"zones": drawn}}, here / "out")
    assert [one["attributes"]["seen"] for one in nodes_of(out, "Seen")] == [
        *(["none", -1], ["suburb", 3], ["none", "dark"]),
        *(["downtown", -1], ["none", -1], ["park", -1]),
    ]
    first, _, third, *_ = (one["attributes"] for one in nodes_of(out, "Block"))
    assert not first.keys() & {"district", "mood"}
    assert third["col"] == 2


def test_repainting_a_corner_of_a_grid_rebuilds_only_that_corner(here):
    spec = city(4, 4, MOODS, region_size=120) | {"zoning": dict(PICTURE)}
    painted("rrgb", "r.gg", "bb..", "bg..").save("zones.png")
    generated(spec, out := here / "out")
    painted("rrgr", "r.gg", "bb..", "bg..", scale=7).save("zones.png")
    assert rebuilt(generated(spec, out)) == [[1, 1]]
    spec["zoning"] |= {"colors": dict(reversed(COLORS.items())), "zones": [square(0, -60, 60, mood=1, big_share=1)]}
    assert rebuilt(generated(spec, out)) == [[0, 0]]
    del spec["zoning"]
    assert rebuilt(generated(spec, out)) == [[0, 0], [0, 1], [1, 1]]


def test_the_library_builds_a_park_and_leaves_an_unzoned_tile_as_it_was(here):
    def contents(folder, tile):
        return {one["id"]: one for one in nodes_of(folder) if one["id"].startswith(tile)}

    painted("g.").save(path := here / "zones.png")
    spec = city(2, 1, tile_size=40) | {"zoning": {"path": str(path), "colors": {"#0f0": "park"}}}
    zoned, plain = generated(spec, here / "zoned"), generated(city(2, 1, tile_size=40), here / "plain")
    names = {one["name"] for one in contents(zoned, "tile_0_0").values()}
    assert {"Park", "Lawn", "Path", "Garden", "Tree", "Street"} <= names
    assert "Building" not in names
    assert contents(zoned, "tile_1_0") == contents(plain, "tile_1_0") != {}

    path.unlink()
    result = cityloom.open_result(zoned)
    assert manifest_of(zoned)["spec"]["zoning"]["path"] == "zones.png"
    assert result.verify() == []
    assert list(result.streets()) == list(cityloom.open_result(plain).streets()) != []


def test_a_zones_height_is_that_of_a_tiles_buildings(here):
    drawn = [square(0, -40, 40, district="downtown", height=9.5)]
    out = generated(city(1, 1, tile_size=40, big_share=1) | {"zoning": {"zones": drawn}}, here / "out")
    assert {one["attributes"]["level"] for one in nodes_of(out, "Floor")} == {0, 1, 2}


def test_a_worker_needs_no_picture_and_a_watcher_sees_it_change(here):
    painted("rg").save("zones.png")
    plan = pipeline.plan(parse_spec(city(2, 1, MOODS) | {"zoning": PICTURE}), Files(here))
    assert not plan.files.have_changed()
    (here / "zones.png").unlink()
    assert plan.files.have_changed()
    copy = pickle.loads(pickle.dumps(plan))
    assert fingerprint(copy.source.identity(0)) == fingerprint(plan.source.identity(0))
    assert copy.source.starts(0).attributes["district"].options == ("downtown", "park")


def by_id(folder):
    return {one["attributes"]["source_id"]: one["attributes"] for one in nodes_of(folder, "Prism")}


def test_a_real_place_keeps_what_is_mapped_and_rebuilds_only_a_repainted_corner(here):
    houses = [
        feature(lot(10, 10), "bare"),
        feature(lot(40, 10), "mapped", height=7, **{"building:colour": "#112233"}),
        feature(lot(70, 10), "shed", building="shed"),
        feature(lot(310, 10), "east"),
        feature(lot(10, 310), "north"),
        feature(lot(310, 310), "far"),
    ]
    spec = prisms(write_geojson(here / "town.geojson", houses), {"origin": [*HOME, 0]})
    tall = {"height": 30, "wall_color": "#ffeedd", "style": "glass", "area": 1}
    spec["zoning"] = {"path": "zones.png", "colors": {"#f00": tall, "#0f0": "park", "#00f": {"storeys": 4}}}
    painted("g.", "rb").save("zones.png")
    found = by_id(generated(spec, out := here / "out"))
    assert [(one["height"], one["wall_color"]) for one in map(found.get, ("bare", "mapped", "shed"))] == [
        (30, "#ffeedd"),
        (7, "#112233"),
        (0, "#ffeedd"),
    ]
    assert (found["mapped"]["style"], round(found["mapped"]["area"])) == ("glass", 80)
    assert {name: one["storeys"] for name, one in found.items() if "storeys" in one} == {"east": 4}
    assert {name: one["district"] for name, one in found.items() if "district" in one} == {"north": "park"}

    painted("gr", "rb").save("zones.png")
    assert rebuilt(generated(spec, out)) == [[1, 1]]


def test_the_picture_covers_the_bbox(here):
    spec = prisms(write_geojson(here / "town.geojson", [feature(lot(10, 10), "a"), feature(lot(60, 10), "b")]))
    spec["footprints"]["bbox"] = list(lot(-200, -100, 400, 150).bounds)
    painted("rrrrrrrrbbgrrrrr", "r" * 16).save("zones.png")
    found = by_id(generated(spec | {"zoning": PICTURE}, here / "out"))
    assert (found["a"]["district"], found["b"]["district"]) == ("suburb", "park")


def test_the_parts_of_a_mapped_building_share_a_zone_and_a_warning_keeps_its_key(here):
    town = OsmTown()
    town.area(0, 0, 40, 10, building="yes")
    parts = [town.area(west, 0, east, 10, building__part="yes") for west, east in ((0, 30), (30, 40))]
    drawn = [square(-5, -30, 35, style="timber"), square(30, -30, 35, style="glass"), square(0, 50, 9, style="glass")]
    spec = osm_spec(town.write(here / "town.osm"), rules=PLAIN) | {"zoning": {"zones": drawn}}
    plan = pipeline.plan(parse_spec(spec), Files(here))
    found = [one for shard in range(plan.shards) for one in plan.source._share(shard) if hasattr(one, "attributes")]
    assert {one.attributes["source_id"]: one.attributes["style"] for one in found} == dict.fromkeys(parts, "timber")
    assert [one.key for one in plan.diagnostics if one.severity == "warning"] == ["zoning.zones.2"]


def test_a_district_guides_the_guess_at_a_footprints_height(here):
    rules = grammar("""
        @rule("Block")
        def block(s, col=0):
            s.inset(20).goal("Footprint", height=9 if col == 2 else 0)

        @rule("Building")
        def building(s):
            s.fill(RED)
    """)
    painted("brr").save("zones.png")
    out = generated(city(3, 1, rules) | {"zoning": PICTURE}, here / "out")
    suburb, downtown, mapped = (one["size"][1] for one in nodes_of(out, "Building"))
    assert suburb <= 9 == mapped < 24 <= downtown


def test_what_no_rule_knows_is_warned_of(here):
    def warnings(*grammars, **zoning):
        plan = pipeline.plan(parse_spec(city(1, 1) | {"zoning": zoning, "grammars": list(grammars)}), Files(here))
        return [(one.key, one.message, one.hint) for one in plan.diagnostics if one.key.startswith("zoning")]

    write_geojson(here / "a.geojson", [feature(shapely.box(0, 0, 60, 60), district="dowtown", hieght=1)])
    drawn = [square(0, -60, 60, district="park", storey=3, mood=1), square(0, -60, 60, district="docks")]
    misspelt, unknown, in_the_file = warnings(path="a.geojson", zones=drawn)
    assert misspelt == ("zoning.zones.0", "no rule reads the attribute 'storey'", "did you mean 'storeys'?")
    assert unknown[:2] == ("zoning.zones.1", "'docks' is not a known district")
    assert in_the_file == ("zoning.path", "'dowtown' is not a known district", "did you mean 'downtown'?")
    docks = grammar("""
        @rule("Big building", when=lambda s, district="": district == "docks")
        def docks(s):
            s.fill(BLUE)
    """)
    assert warnings({"name": "docks.py", "source": docks}, zones=drawn[1:]) == []
