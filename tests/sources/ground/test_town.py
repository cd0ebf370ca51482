"""The example town on a hill, measured from its files. Each measure is also shown a fault that it must find."""

from collections import Counter

import numpy as np
import pytest

from benchmarks import ground_checks as checks
from benchmarks.ground_checks import DrawnGround, Samples, Standing
from benchmarks.walking import unreached_entrances
from cityloom.geometry.projection import on_the_globe
from cityloom.spec.files import read_table
from tests.sources.osm.towns import PLAIN, built, spec, write_hill
from tests.tools import ROOT, node_command

pytestmark = pytest.mark.xdist_group("riverside")
RIVERSIDE = ROOT / "examples" / "riverside.osm"
BBOX = read_table(ROOT / "examples" / "riverside.toml")["osm"]["bbox"]


def hillside(east, north):
    """A valley along the river, whose sides rise by 15%."""
    return 100 + 0.15 * np.abs(east - 180) + 0.04 * north


@pytest.fixture(scope="module")
def terrain(tmp_path_factory):
    return write_hill(tmp_path_factory.mktemp("terrain"), hillside)


@pytest.fixture(scope="module")
def result(tmp_path_factory, terrain):
    table = spec(RIVERSIDE, terrain, output={"colliders": True, "region_size": 120}, bbox=BBOX)
    return built(table, tmp_path_factory.mktemp("riverside") / "out")


@pytest.fixture(scope="module")
def ground(result):
    return DrawnGround.of(result)


@pytest.fixture(scope="module")
def streets(result):
    return list(result.streets())


def moved(ground, name, shift):
    corners = ground.corners.copy()
    corners[ground.names == name] += shift
    return DrawnGround(corners, ground.names)


def test_it_verifies_and_has_the_contracts_nodes(result):
    assert result.verify() == []
    assert {"Footprint", "Terrain", "Water", "Park", "Bridge", "Spawn", "Street lamp", "Car", "Tree"} <= result.names()
    assert {"Crossing", "Lane markings", "Pier", "Tunnel", "Plinth", "Steps", "Pitch"} <= result.names()
    assert all(node["id"] == node["attributes"]["source_id"] for node in result.nodes("Footprint"))


def test_roads_are_drawn_where_the_network_says_and_are_level_across(ground, streets):
    samples = Samples.along([one for one in streets if one["drivable"]])
    assert samples.points[checks.off_the_road(ground, samples) > 0.05].tolist() == []
    assert np.percentile(checks.cross_slopes(ground, samples), 90) < 0.02
    assert checks.off_the_road(moved(ground, "Carriageway", (0, 0.1, 0)), samples).min() > 0.05
    draped = ground.corners.copy()
    draped[..., 1] = hillside(draped[..., 0], -draped[..., 2])
    assert np.percentile(checks.cross_slopes(DrawnGround(draped, ground.names), samples), 90) > 0.1


def test_the_network_is_joined_and_every_way_is_clear(ground, streets):
    arms = Counter(one[end] for one in streets if one["kind"] == "primary" for end in ("from", "to"))
    assert sum(count == 1 for count in arms.values()) == 2
    assert {one["name"] for one in streets if one["bridge"] or one["tunnel"]} == {"Bridge Street", "Under Street"}
    assert checks.obstacles(ground, streets) == {}
    assert checks.obstacles(moved(ground, "Retaining wall", (0, -4, 0)), streets)


def test_the_bridge_clears_the_path_and_the_tunnel_stays_under_the_ground(ground, streets):
    (room,) = checks.clearances(ground, streets)[1]
    assert 4 < room < 7
    assert checks.clearances(moved(ground, "Bridge", (0, -3, 0)), streets)[1] < 4
    count, exposed = checks.exposed_tunnels(ground)
    assert (count > 20, len(exposed)) == (True, 0)
    assert len(checks.exposed_tunnels(moved(ground, "Tunnel", (0, 3, 0)))[1])


def test_buildings_stand_on_the_ground_and_can_be_stepped_into(result, ground):
    buildings, entrances = Standing.of(result), checks.entrances(result)
    assert len(buildings.nodes) == len(entrances) == 12
    assert not buildings.floating(ground).any()
    assert not buildings.on_carriageways(ground).any()
    assert np.abs(checks.doorsteps(ground, entrances)).max() < 0.2
    assert buildings.floating(moved(ground, "Terrain", (0, -0.1, 0))).all()
    assert buildings.on_carriageways(moved(ground, "Carriageway", (0, 0, -18))).any()


def test_each_entrance_faces_its_street(result, streets):
    lines = Samples.along([one for one in streets if one["drivable"]]).points[:, ::2]
    for entrance in result.nodes("Entrance"):
        to_the_streets = lines - np.array(entrance["origin"])[::2]
        nearest = to_the_streets[np.linalg.norm(to_the_streets, axis=1).argmin()]
        assert nearest @ np.array(entrance["axes"][2])[::2] > 0


def test_every_level_meets_every_other_with_no_gap_and_no_flicker(result, ground):
    levels = [ground, *(DrawnGround.of(result, lod) for lod in (1, 2))]
    assert len(levels[0].corners) > 1.5 * len(levels[1].corners) > 1.8 * len(levels[2].corners)
    for level, other in ((0, 0), (0, 1), (2, 0), (1, 2)):
        tried, faults = checks.border_faults(levels[level], levels[other], step=1.3)
        assert (tried > 500, faults.tolist()) == (True, [])
    assert len(checks.border_faults(ground, moved(ground, "Terrain", (0, 0.02, 0)), step=5)[1])
    assert [len(checks.flickering(level)) for level in levels] == [0, 0, 0]
    assert len(checks.flickering(DrawnGround(ground.corners.repeat(2, axis=0), ground.names.repeat(2))))


def test_the_triangles_are_the_same_at_any_region_size(ground, terrain, tmp_path):
    def triangles(some):
        return sorted(map(tuple, some.corners.reshape(-1, 9).tolist()))

    other = built(spec(RIVERSIDE, terrain, PLAIN, {"region_size": 480, "lods": False}, bbox=BBOX), tmp_path / "out")
    assert len(other.manifest.shards) == 1
    assert triangles(DrawnGround.of(other)) == triangles(ground)


def test_water_and_pitches_are_level_and_the_town_lies_on_the_globes_terrain(result, ground):
    def heights(name):
        return np.unique(ground.corners[(ground.names == name) & (ground.upward > 0)][..., 1])

    assert len(heights("Pitch")) == 1
    water = ground.corners[(ground.names == "Water") & (ground.upward > 0)]
    assert not np.ptp(water[..., 1], axis=1).any()
    (y,) = ground.hits(np.array([[20.0, -220.0]])).y
    *_, height = on_the_globe(np.array([[20.0, y, -220.0]]), result.manifest.footprints.origin)[0]
    assert height == pytest.approx(hillside(20, 220) + 49, abs=2)  # the geoid is 49 m above the ellipsoid at Monaco


@pytest.fixture
def recast():
    return node_command("reach-places.mjs", "recast-navigation")


def test_recast_reaches_every_entrance_over_the_bridge(result, recast):
    count, missed = unreached_entrances(result)
    assert (count, missed.tolist()) == (12, [])
