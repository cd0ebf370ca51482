"""Small maps, each with one thing that real ones have."""

import numpy as np
import pytest

import cityloom
from benchmarks import ground_checks as checks
from benchmarks.ground_checks import DrawnGround, Standing
from benchmarks.random_towns import faults_of, random_town
from tests.sources.footprints.files import write_geojson
from tests.sources.osm.towns import PLAIN, OsmTown, bbox, built, degrees, spec, surveyed, write_hill

CELL = bbox(0.5, 0.5, 119.5, 119.5)


def made(town, folder, rules=PLAIN, terrain=None, box=CELL):
    return built(spec(town.write(folder / "town.osm"), terrain, rules, {"lods": False}, bbox=box), folder / "out")


def top(ground, east, north):
    """The name and the height of the highest ground at a place."""
    hits = ground.hits(np.array([[east, -north]], float))
    return str(ground.names[hits.triangle[hits.y.argmax()]]), round(float(hits.y.max()), 2)


def test_a_median_stays_a_sliver_goes_and_a_corner_is_rounded(tmp_path):
    town = OsmTown()
    for north in (20, 28, 60, 66.5):
        town.way([(0, north), (60, north), (120, north)], highway="secondary", width=6, sidewalk="no")
    town.way([(60, 66.5), (60, 120)], highway="secondary", width=6, sidewalk="both")
    ground = DrawnGround.of(made(town, tmp_path))
    places = [(30, 24), (30, 63.25), (63.3, 69.8), (64, 100), (66, 100)]
    assert [top(ground, *place) for place in places] == [
        *(("Terrain", 0.15), ("Carriageway", 0), ("Carriageway", 0), ("Footway", 0.15), ("Terrain", 0.15))
    ]


def test_a_road_narrows_between_buildings_and_passes_under_one(tmp_path):
    town = OsmTown()
    town.way([(0, 30), (120, 30)], highway="primary")
    town.area(40, 32, 60, 50, building="yes", height=12)
    town.way([(0, 90), (120, 90)], highway="service")
    gate = town.area(50, 75, 62, 105, building="yes", height=12)
    result = made(town, tmp_path)
    assert [one["width"] for one in result.streets()] == [3.0, 3.6]
    assert not Standing.of(result).on_carriageways(DrawnGround.of(result)).any()
    above, below = sorted(
        (one for one in result.nodes("Footprint") if one["id"].startswith(gate)), key=lambda one: one["id"]
    )
    assert (above["attributes"]["min_height"], below["attributes"]["height"], len(below["outline"])) == (3.9, 3.9, 2)


def test_a_house_in_a_closed_court_gets_one_gateway_through_the_thinnest_wing(tmp_path):
    town = OsmTown()
    town.way([(12, 20), (88, 20), (88, 92), (12, 92), (12, 20)], highway="residential")
    wings = [(20, 28, 80, 38), (20, 38, 34, 70), (66, 38, 80, 70), (20, 70, 80, 84)]
    front, *_ = (town.area(*corners, building="yes", height=15) for corners in wings)
    town.house(50, 56)
    result = made(town, tmp_path)
    (below,) = (one for one in result.nodes("Footprint") if "+below" in one["id"])
    assert (below["attributes"]["source_id"], len(below["outline"])) == (front, 2)
    assert sum(one["attributes"]["has_door"] for one in result.nodes("Footprint")) == 5
    town.ways.popitem()
    assert not [one for one in made(town, tmp_path).nodes("Footprint") if "+below" in one["id"]]


def test_three_levels_clear_each_other(tmp_path):
    town = OsmTown()
    town.way([(-200, 60), (320, 60)], railway="rail")
    for layer, (begin, first, last, end) in enumerate(
        ([(60, -150), (60, 30), (60, 90), (60, 270)], [(-150, -140), (30, 34), (90, 92), (270, 266)]), 1
    ):
        town.way([begin, first], highway="primary")
        town.way([first, last], highway="primary", bridge="yes", layer=layer)
        town.way([last, end], highway="primary")
    result = made(town, tmp_path)
    ground, streets = DrawnGround.of(result), list(result.streets())
    room = checks.clearances(ground, streets)[1]
    assert (len(room), room.min() > 4.5) == (3, True)
    assert checks.obstacles(ground, streets) == {}
    assert len(checks.flickering(ground)) == 0
    for points in (np.array(one["points"]) for one in streets):
        assert (np.abs(np.diff(points[:, 1])) <= 0.075 * np.linalg.norm(np.diff(points[:, ::2], axis=0), axis=1)).all()


@pytest.mark.parametrize("reach", [400, 70])
def test_the_sea_lies_to_the_right_of_a_coast_even_one_that_stops_short(tmp_path, reach):
    town = OsmTown()
    town.way([(60 - reach, 50), (60, 40), (60 + reach, 50)], natural="coastline")
    town.way([(20, 20), (30, 10), (40, 20), (30, 30), (20, 20)], natural="coastline")
    town.house(60, 80)
    ground = DrawnGround.of(made(town, tmp_path))
    assert [top(ground, *place) for place in ((90, 10), (30, 20), (90, 100))] == [
        ("Water", -1.5),
        *[("Terrain", 0.15)] * 2,
    ]


def test_an_edit_to_a_street_changes_only_the_shards_near_it(tmp_path):
    def digests(width):
        town = OsmTown()
        for number in range(6):
            points = [(240 * number, 100), (240 * number + 120, 100), (240 * number + 240, 100)]
            town.way(points, highway="residential")
            town.way(
                [points[1], (points[1][0] + (width if number == 1 else 0), 200)],
                highway="service",
                width=4 + (number == 1) * width,
            )
            town.house(240 * number + 60, 115)
        source = surveyed(spec(town.write(tmp_path / "town.osm"), terrain), tmp_path / "survey").source
        return {source.region(shard): source.identity(shard) for shard in range(source.shards)}

    terrain = write_hill(tmp_path, lambda east, north: 60 + 20 * np.sin(east / 150) + 0.1 * north)
    before, after = digests(0), digests(3)
    assert len(before) > 12
    assert {(1, 0)} <= {region for region in before if before[region] != after[region]} <= {(0, 0), (1, 0), (2, 0)}


def test_rules_replace_what_is_on_streets_and_read_their_tags(tmp_path):
    rules = """
        @rule("Street lamp")
        def lamp(s, kind=""):
            s.mark("Post", street=s.tag("name", ""), speed=s.tag("maxspeed", 0), of=kind)

        @rule("Park")
        def park(s):
            s.fill(BLUE)
            for row in s.repeat("x", 10):
                row.resize(x=1, z=1).on_ground("park").mark("Statue")
            s.resize(x=8, z=8).drape(RED, "park", 0.05)
    """
    town = OsmTown()
    town.way([(0, 30), (240, 30)], highway="primary", name="High Street", maxspeed=30, sidewalk="both")
    town.area(70, 60, 170, 100, leisure="park")
    terrain = write_hill(tmp_path, lambda east, north: 50 + 0.1 * east)
    result = made(town, tmp_path, rules, terrain, bbox(0.5, 0.5, 239.5, 119.5))
    posts = [node["attributes"] for node in result.nodes("Post")]
    assert len(posts) == 8
    assert {(post["street"], post["speed"], post["of"]) for post in posts} == {("High Street", 30, "primary")}

    # The park lies in two cells, and each keeps its own statues and its own half of the paint.
    ground, statues = DrawnGround.of(result), np.array([node["origin"] for node in result.nodes("Statue")])
    assert len(statues) == len(np.unique(statues.round(), axis=0)) == 10
    assert np.abs(ground.hits(statues[:, ::2]).nearest(statues[:, 1]) - statues[:, 1]).max() < 0.15
    assert ground.upward[ground.names == "Park"].sum() / 2 == pytest.approx(100 * 40 + 8 * 8, abs=2)
    hits = ground.hits(np.array([[117.3, -81.1], [122.6, -78.2]]))
    assert np.ptp(hits.y.reshape(2, 2), axis=1) == pytest.approx([0.05, 0.05], abs=1e-3)


def test_without_real_ground_a_shape_stays_and_paint_lies_on_its_base(tmp_path):
    rules = 'from cityloom.rules import material, rule\nRED = material("red")\n@rule("A")\ndef a(s):\n'
    rules += '    s.features("park", "Park")\n    s.on_ground("park").mark("Here")\n    s.drape(RED, lift=0.5)\n'
    table = {"grammars": [{"name": "a.py", "source": rules}], "object": {"goal": "A", "size": [2, 3, 4]}}
    (shard,) = cityloom.generate(table, tmp_path, 1).shards
    assert shard.bounds == ((-1, 0.5, -2), (1, 0.5, 2))
    assert [node["size"] for node in cityloom.open_result(tmp_path).nodes()] == [[2, 3, 4]] * 2


def test_a_high_plinth_has_storeys_that_face_outward_and_clear_the_ground(tmp_path):
    town = OsmTown()
    town.way([(0, 90), (120, 90)], highway="residential")
    town.area(40, 50, 70, 84, building="yes", height=12)
    result = made(town, tmp_path, terrain=write_hill(tmp_path, lambda east, north: 600 + 0.3 * north.clip(-900, 900)))
    (building,), bays = result.nodes("Footprint"), list(result.nodes("Lower storeys"))
    feet, fronts = (np.array([one[key] for one in bays]) for key in ("origin", "axes"))
    heights = np.array([one["size"][1] for one in bays])
    assert (set(heights), np.ptp(feet[:, 1] + heights)) == ({3, 6, 9, 12}, 0)
    assert feet[0, 1] + heights[0] == pytest.approx(building["origin"][1], abs=0.002)
    assert (((feet - (55, 0, -67)) * fronts[:, 2]).sum(axis=1) > 10).all()
    assert (checks.doorsteps(DrawnGround.of(result), feet + fronts[:, 0] + fronts[:, 2] / 3) >= 0).all()


def test_the_land_runs_on_level_from_the_edge_of_the_terrain(tmp_path):
    town = OsmTown()
    town.way([(-32_100, 20), (-32_100, 60)], highway="residential")  # the tile ends 110 m to the west
    (hill := tmp_path / "N43E007.hgt").write_bytes(np.full(1201**2, 300, ">i2").tobytes())
    ground = DrawnGround.of(made(town, tmp_path, terrain=hill, box=None))
    assert np.ptp(ground.corners[..., 0]) > 300
    assert np.ptp(ground.corners[..., 1]) < 1


def test_footprints_stand_on_terrain(tmp_path):
    def lot(east):
        ring = [degrees(east + x, north) for x, north in ((0, 50), (20, 50), (20, 62), (0, 62), (0, 50))]
        return {"type": "Feature", "properties": {"height": 9}, "geometry": {"type": "Polygon", "coordinates": [ring]}}

    write_geojson(tmp_path / "lots.geojson", [lot(20), lot(70)])
    footprints = {"path": str(tmp_path / "lots.geojson"), "bbox": CELL}
    terrain = {"path": str(write_hill(tmp_path, lambda east, north: 200 + 0.2 * east))}
    manifest = cityloom.generate({"footprints": footprints, "terrain": terrain}, tmp_path / "out", 1)
    result = cityloom.open_result(tmp_path / "out")
    ground, buildings = DrawnGround.of(result), Standing.of(result)
    assert (result.verify(), manifest.credit, list(result.streets())) == ([], None, [])
    assert sorted(buildings.bases) == pytest.approx([206, 216], abs=2.5)
    assert not buildings.floating(ground).any()
    assert np.abs(checks.doorsteps(ground, checks.entrances(result))).max() < 0.2
    assert "Plinth" in ground.names


@pytest.mark.parametrize("seed", range(6))
def test_a_jumble_of_ways_gives_ground_that_covers_each_cell_once_at_every_level(seed):
    assert faults_of(*random_town(seed)) == []
