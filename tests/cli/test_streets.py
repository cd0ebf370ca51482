"""The network of streets: the grid's, which follows from the spec, and one that is stored in files."""

import json
from collections import Counter

import numpy as np
import pytest
import shapely

from cityloom import open_result
from cityloom.base.errors import CityloomError, InputError
from cityloom.geometry.projection import on_the_plane
from cityloom.results.streets import reaches
from cityloom.sources import from_spec_alone
from cityloom.sources.grid import GridSource
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import BOXES, city, generated, grammar, manifest_of

ORIGIN = (7.42, 43.73, 50)
NO_BUILDINGS = grammar("""
    @rule("Big building")
    def empty(s):
        s.fill(GREEN)
""")


def bare_grid(width, length, source=NO_BUILDINGS, **keys):
    return city(width, length, big_share=1, **keys) | {"grammars": [{"name": "rules.py", "source": source}]}


def plan_of(node):
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)]) * node["size"] @ node["axes"] + node["origin"]
    return shapely.Polygon(corners[:, ::2].round(6))


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    return generated(bare_grid(3, 2, origin=ORIGIN), tmp_path_factory.mktemp("grid"))


@pytest.mark.parametrize("tile_size", [60, 28])
def test_the_grids_streets_cover_what_the_library_paves_and_no_more(grid, tmp_path, tile_size):
    result = open_result(grid if tile_size == 60 else generated(bare_grid(1, 2, tile_size=28), tmp_path))
    paved, walls = (shapely.union_all(list(map(plan_of, result.nodes(name)))) for name in ("Street", "Border wall"))
    streets = list(result.streets())
    strips = [
        shapely.LineString(np.array(one["points"])[:, ::2]).buffer(one["width"] / 2, cap_style="flat")
        for one in streets
    ]
    open_road = paved - walls
    assert (shapely.union_all(strips) - open_road).area < 1e-3
    # Only the outer quarter of each of the four corners lies beyond the streets' ends.
    assert (open_road - shapely.union_all(strips)).area == pytest.approx(streets[0]["width"] ** 2, abs=1e-3)
    assert {point[1] for one in streets for point in one["points"]} == {
        one["origin"][1] for one in result.nodes("Street")
    }


def test_streets_meet_at_junctions_and_one_can_drive_from_any_to_any(grid):
    streets = list(open_result(grid).streets())
    ends = {(one[end], tuple(one["points"][place])) for one in streets for end, place in (("from", 0), ("to", -1))}
    assert (len({one["id"] for one in streets}), len(ends), len(dict(ends))) == (17, 12, 12)
    steps = [(one["from"], one["to"]) for one in streets] + [
        (one["to"], one["from"]) for one in streets if not one["oneway"]
    ]
    for start in dict(ends):
        reached = {start}
        for _ in streets:
            reached |= {there for here, there in steps if here in reached}
        assert len(reached) == 12
    assert Counter((one["lanes"], one["oneway"]) for one in streets) == {(1, True): 10, (2, False): 7}
    # A lane's stop line is at its left end, so traffic runs against its x axis.
    lanes = list(open_result(grid).nodes("Lane markings"))
    for one in (one for one in streets if one["oneway"]):
        start, end = np.array(one["points"])
        lane = min(lanes, key=lambda lane: plan_of(lane).distance(shapely.Point((start + end)[::2] / 2)))
        assert (end - start) @ lane["axes"][0] < -50


def test_an_area_keeps_the_streets_that_reach_into_it(grid):
    result, chance = open_result(grid), np.random.default_rng(1)
    streets, counts = list(result.streets()), set()
    corners = np.sort(chance.integers(-2, 8, (40, 2, 2)) * (30, -30), axis=1).reshape(-1, 4).tolist()
    for area in corners:
        box = shapely.MultiPoint([area[:2], area[2:]]).buffer(1e-6).envelope
        expected = [one for one in streets if box.intersects(shapely.LineString(np.array(one["points"])[:, ::2]))]
        assert list(result.streets(area)) == expected == [one for one in streets if reaches(one, area)]
        counts.add(len(expected))
    assert len(counts) > 5
    slanting = {"points": [[0, 0, 0], [10, 0, 10]]}
    assert (reaches(slanting, [4, 4, 6, 5]), reaches(slanting, [6, 0, 10, 5])) == (True, False)
    with pytest.raises(InputError, match="an area is"):
        result.streets([1, 0, 0, 1])


def test_there_are_none_where_they_would_be_false(cityloom, tmp_path):
    tiles = dict.fromkeys(("plain", "edge", "corner"), "a.obj")
    for spec in (city(2, 2, BOXES), city(2, 2) | {"models": tiles}, {"object": {"goal": "Tile", "size": [60, 0, 60]}}):
        assert len(from_spec_alone(parse_spec(spec)).streets()) == 0
    assert len(from_spec_alone(parse_spec(city(2, 2) | {"models": {"small": ["a.obj"]}})).streets()) == 12
    generated(bare_grid(2, 2, BOXES.replace("Block", "Tile")), tmp_path / "own")
    run = cityloom("streets", "own")
    assert (run.code, run.out, "has no streets" in run.err) == (0, "", True)
    run = cityloom("streets", "own", "--geojson")
    assert (run.code, run.out, "has no place on Earth" in run.err) == (2, "", True)


def test_the_command_prints_lines_or_geojson(cityloom, grid):
    streets = [json.loads(line) for line in cityloom("streets", str(grid)).out.splitlines()]
    assert streets == list(open_result(grid).streets())
    collection = json.loads(cityloom("streets", str(grid), "--geojson").out)
    assert collection.keys() == {"type", "features"}
    for street, feature in zip(streets, collection["features"], strict=True):
        line = np.array(feature["geometry"]["coordinates"])
        assert on_the_plane(line[:, :2], ORIGIN) == pytest.approx(np.array(street.pop("points"))[:, ::2], abs=0.002)
        assert (line[:, 2], feature["properties"]) == (pytest.approx(50, abs=0.01), street)
    assert json.loads(cityloom("streets", str(grid), "--geojson", "--area", "0", "9", "9", "9").out)["features"] == []


def test_stored_streets_are_read_from_their_files_which_must_be_sound(cityloom, monkeypatch, tmp_path):
    streets = [{"id": str(x), "layer": 1, "points": [[x, 3, 0], [x, 4, -5]]} for x in range(4)]

    def manifest_part(self, add_file):
        parts = ({"format": 1, "streets": streets[:3]}, {"format": 1, "streets": streets[3:]})
        return {"streets": [add_file("streets", json.dumps(part).encode()) for part in parts]}

    monkeypatch.setattr(GridSource, "manifest_part", manifest_part)
    monkeypatch.setattr(GridSource, "credit", "© Mappers")
    result = open_result(out := generated(city(1, 1, BOXES, origin=ORIGIN), tmp_path / "out"))
    assert (list(result.streets()), list(result.streets([2, -1, 9, 0])), result.verify()) == (streets, streets[2:], [])
    assert json.loads(cityloom("streets", "out", "--geojson").out)["copyright"] == "© Mappers"

    (out / result.manifest.streets[1]).write_text("{}")
    found = result.streets()
    assert next(found) == streets[0]
    with pytest.raises(CityloomError, match="is damaged"):
        list(found)
    (out / "manifest.json").write_text(json.dumps(manifest_of(out) | {"streets": ["shards/shared/gone.json"]}))
    assert "manifest.json: shards/shared/gone.json is not listed" in open_result(out).verify()
