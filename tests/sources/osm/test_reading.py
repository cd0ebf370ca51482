"""An extract gives one town however it is saved, and a bad one a message that names the cause."""

import bz2
import gzip
import json
import re

import numpy as np
import osmium
import pytest
import shapely

import cityloom
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.osm.designs import design_of
from cityloom.sources.terrain.errors import TerrainError
from tests.sources.osm.towns import OsmTown, bbox, document, spec, surveyed, write_hill


@pytest.fixture
def town():
    made = OsmTown()
    made.way([(10, 30), (60, 30), (110, 30)], highway="residential", name="Rue de l'Église")
    made.way([(60, 30), (60, 100)], highway="service")
    made.house(30, 45)
    return made


def digests(path, folder, **options):
    source = surveyed(spec(path, **options), folder / "survey").source
    return {source.region(shard): source.identity(shard) for shard in range(source.shards)}


def as_pbf(path):
    with osmium.SimpleWriter(target := path.with_name("saved.osm.pbf"), overwrite=True) as writer:
        for element in osmium.FileProcessor(path):
            writer.add(element)
    return target.read_bytes()


def ending_in(path, element):
    return path.read_bytes().replace(b"</osm>", f"{element}</osm>".encode())


def skipped(folder):
    return {one["source_id"]: one["reason"] for one in json.loads((folder / "skipped.json").read_text())["skipped"]}


def test_every_way_of_saving_it_gives_the_same_town(town, tmp_path):
    path, (nodes, ways, _) = town.write(tmp_path / "town.osm"), town.elements()
    text, clean = path.read_text("utf-8"), digests(path, tmp_path)
    saved = {
        "pbf": as_pbf(path),
        "gzip": gzip.compress(text.encode()),
        "bzip2": bz2.compress(text.encode()),
        "on Windows": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "UTF-16": text.replace("UTF-8", "UTF-16").encode("utf-16"),
        "ways first, as Overpass has them": document([*ways[::-1], *nodes[::-1]]).encode(),
        "two extracts joined": document([*nodes, *ways, *nodes, *ways]).encode(),
        "nodes that an editor has added": re.sub(r'(<node id="|ref=")', r"\1-", text).encode(),
        "with a copy that was deleted in JOSM": document(
            [*nodes, *ways, ways[1].replace('id="2"', 'id="9" action="delete"')]
        ).encode(),
    }
    for how, data in saved.items():
        (other := tmp_path / "misnamed, é.txt").write_bytes(data)
        assert digests(other, tmp_path) == clean, how


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: as_pbf(path)[:-20], "is cut short"),
        (lambda path: path.read_bytes()[:-200], "is cut short"),
        (lambda path: gzip.compress(path.read_bytes())[:-60], "is cut short"),
        (lambda path: path.read_bytes().replace(b'lon="', b'lon="x', 1), "is damaged"),
        (lambda path: ending_in(path, "<remark> runtime error: Query timed out </remark>"), "incomplete: .* timed out"),
        (lambda path: ending_in(path, '<relation id="1"><member type="way" ref="1"><nd/></member></relation>'), "geom"),
        (lambda path: b"", "is empty"),
        (lambda path: b"<!DOCTYPE html><html>Too many requests</html>", "is a web page"),
        (lambda path: b'{"type": "FeatureCollection"}', "is JSON"),
        (lambda path: b"PK\3\4", "is a zip archive"),
        (lambda path: b"\x89PNG\r\n", "is not an OpenStreetMap extract"),
        (lambda path: re.sub(rb"<way.*\n", b"", path.read_bytes()), "has no buildings and no streets"),
        (lambda path: re.sub(rb"<node.*\n", b"", path.read_bytes()), "whose nodes it also has"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(town, tmp_path, spoil, words):
    (bad := tmp_path / "bad.osm").write_bytes(spoil(town.write(tmp_path / "town.osm")))
    with pytest.raises(FootprintError, match=words):
        digests(bad, tmp_path)


def test_errors_name_the_file_and_the_key(town, tmp_path):
    path, (west, south, east, north) = town.write(tmp_path / "town.osm"), bbox(0, 0, 120, 120)
    (elsewhere := tmp_path / "N10E010.hgt").write_bytes(bytes(2 * 1201**2))
    for table, key, words in (
        (spec(path, bbox=[south, west, north, east]), "osm.bbox", "town.osm' has nothing in bbox .* latitudes first"),
        (spec(path, bbox=[east, south, west, north]), "osm.bbox", "its west, .* must be less than its east"),
        (
            spec(path, elsewhere),
            "terrain.path",
            r"N10E010.hgt' does not cover the town: \[7.4.* covers \[10, 10, 11, 11\]",
        ),
        (spec(path, tmp_path / "none.hgt"), "terrain.path", "none.hgt' cannot be read"),
    ):
        with pytest.raises(cityloom.InputError, match=words) as raised:
            cityloom.generate(table, tmp_path / "out", 1)
        assert raised.value.diagnostics[0].key == key
    assert not (tmp_path / "out").exists()


def test_terrain_must_cover_all_that_is_built(town, tmp_path):
    town.house(-32_400, 0)
    with pytest.raises(TerrainError, match="% of the town"):
        digests(town.write(tmp_path / "town.osm"), tmp_path, terrain=write_hill(tmp_path, lambda east, north: 0 * east))


def test_a_way_that_runs_far_out_makes_no_shards(town, tmp_path):
    before = digests(town.write(tmp_path / "town.osm"), tmp_path)
    town.way([(110, 30), (150_000, 30)], highway="motorway")
    town.way([(90_000, 500), (90_100, 500), (90_200, 500)], highway="track")
    town.way([(90_100, 500), (90_100, 600)], highway="track")
    assert digests(town.write(tmp_path / "town.osm"), tmp_path).keys() == before.keys()


def test_a_street_may_cross_the_date_line(tmp_path):
    nodes = [f'<node id="{number}" lat="-16.8" lon="{lon}"/>' for number, lon in ((1, 179.9995), (2, -179.9995))]
    way = '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way>'
    (tmp_path / "town.osm").write_text(document([*nodes, way]))
    surveyed(spec(tmp_path / "town.osm"), tmp_path / "survey")
    (street,) = json.loads((tmp_path / "survey" / "streets-0.json").read_text())["streets"]
    assert [round(street["points"][end][0]) for end in (0, -1)] == [-53, 53]


def test_no_car_passes_a_bollard(town, tmp_path):
    town.node((60, 100), barrier="bollard")
    town.node((110, 30), barrier="bollard", motor_vehicle="yes")
    surveyed(spec(town.write(tmp_path / "town.osm")), tmp_path / "survey")
    streets = json.loads((tmp_path / "survey" / "streets-0.json").read_text())["streets"]
    assert [one["drivable"] for one in streets] == [True, True, False]


def test_a_bbox_keeps_what_is_in_it(town, tmp_path):
    town.house(1000, 45)
    plan = surveyed(spec(town.write(tmp_path / "town.osm"), bbox=bbox(1, 1, 100, 100)), tmp_path / "survey")
    assert (plan.shards, plan.source.starts(0).ids) == (1, ["way/3", "ground_0_0"])


def test_one_bad_way_is_skipped_and_listed(town, tmp_path):
    lost = town.way([(10, 90), (40, 90)], highway="residential")
    cut = town.way([(10, 70), (30, 70), (40, 70), (50, 70), (55, 70)], highway="footway")
    ruin, unclosed = town.house(90, 60), town.way([(80, 80), (90, 80), (90, 90)], building="yes")
    for point in ((40, 90), (40, 70), (85.5, 56.0)):
        del town.nodes[point]
    plan = surveyed(spec(town.write(tmp_path / "town.osm")), tmp_path / "survey")
    assert skipped(tmp_path / "survey") == {
        lost: "has too few nodes in the extract",
        ruin: "has too few nodes in the extract",
        unclosed: "is an area whose edge does not close within the extract",
    }
    assert {example for one in plan.diagnostics if one.severity == "warning" for example in one.examples} == {
        lost,
        ruin,
        unclosed,
    }
    streets = json.loads((tmp_path / "survey" / "streets-0.json").read_text())["streets"]
    ends = [[round(one["points"][end][0]) for end in (0, -1)] for one in streets if one["source_id"] == cut]
    assert ends == [[10, 30], [50, 55]]


def test_a_multipolygon_has_its_courtyard_and_parts_stand_for_their_building(town, tmp_path):
    halves = [town.way([(70, 50), (110, 50), (110, 90)]), town.way([(70, 50), (70, 90), (110, 90)])]
    block = town.multipolygon([*halves, town.area(80, 60, 100, 80)], building="apartments")
    church = town.area(10, 60, 40, 80, building="church")
    parts = [
        town.area(10, 60, 20, 80, building__part="yes", height=30),
        town.area(20, 60, 40, 80, building__part="yes", height=9),
    ]
    starts = surveyed(
        spec(town.write(tmp_path / "town.osm"), bbox=bbox(1, 1, 119, 119)), tmp_path / "survey"
    ).source.starts(0)
    assert set(starts.ids) == {block, *parts, "way/3", "ground_0_0"}
    assert skipped(tmp_path / "survey") == {church: "is drawn by its parts"}
    assert shapely.area(starts.outlines[starts.ids.index(block)]) == pytest.approx(40 * 40 - 20 * 20, abs=2)
    rows = [starts.ids.index(part) for part in parts]
    assert np.count_nonzero(starts.attributes["has_entrance"][rows]) == 1


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("highway=primary", {"width": 6.6, "lanes": 2, "oneway": False, "pavements": (2.4, 2.4)}),
        ("highway=primary lanes=4", {"width": 13.2, "lanes": 4}),
        ("highway=primary lanes=2;3 width=26'", {"width": 7.92, "lanes": 3}),
        ("highway=primary width=wide lanes=999", {"width": 6.6, "lanes": 2}),
        ("highway=motorway", {"lanes": 2, "oneway": True, "pavements": (0, 0)}),
        ("highway=primary oneway=alternating access=private", {"oneway": False, "is_drivable": True}),
        ("highway=primary access=no motorcar=yes", {"is_drivable": True}),
        ("highway=primary motor_vehicle=no", {"is_drivable": False}),
        ("highway=busway", {"is_drivable": False}),
        ("highway=motorway_link", {"lanes": 1, "oneway": True}),
        ("highway=tertiary junction=roundabout", {"oneway": True, "width": 5.5}),
        ("highway=tertiary sidewalk=left", {"pavements": (2.0, 0)}),
        ("highway=tertiary sidewalk=left oneway=-1", {"pavements": (0, 2.0), "oneway": True}),
        ("highway=tertiary parking:both=lane cycleway:right=lane", {"width": 11.6, "parking": (True, True)}),
        ("highway=residential parking:lane:both=no_parking", {"parking": (False, False)}),
        ("highway=service tunnel=building_passage", {"span": 0, "is_passage": True}),
        ("highway=service bridge=viaduct layer=2", {"span": 1, "layer": 2}),
        ("highway=footway bridge=no surface=sett", {"span": 0, "paving": "setts"}),
    ],
)
def test_tags_give_a_cross_section(tags, expected):
    design = design_of(dict(tag.split("=") for tag in tags.split()))
    assert {name: getattr(design, name) for name in expected} == expected


@pytest.mark.parametrize(
    "tags", ["highway=proposed", "highway=footway indoor=yes", "railway=subway tunnel=yes", "railway=razed"]
)
def test_some_ways_are_not_built(tags):
    assert design_of(dict(tag.split("=") for tag in tags.split())) is None
