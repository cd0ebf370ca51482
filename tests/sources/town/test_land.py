"""The land under an invented town."""

import numpy as np
import pytest
import shapely
from PIL import Image

from benchmarks import town_checks
from cityloom import InputError
from tests.sources.osm.towns import ORIGIN, write_hill
from tests.sources.town.plans import PlannedTown, town

CORNERS = np.array([(0, -480), (600, -480), (0, 0), (600, 0)], float)
#: It rises to the north, and half as much to the east.
SLOPE = (np.linspace(1, 0, 80)[:, None] + np.linspace(0, 0.5, 100)) / 1.5


def test_invented_hills_have_the_relief_that_is_asked_for():
    land = PlannedTown(town(terrain={"relief": 25})).layout.land
    heights = land.at(np.stack(np.meshgrid(np.arange(0, 601, 5.0), np.arange(-480, 1, 5.0)), axis=-1))
    assert (heights.min(), heights.max()) == pytest.approx((0, 25), abs=0.1)


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("grey.png", Image.fromarray(np.uint8(SLOPE * 255))),
        ("dull.png", Image.fromarray(np.uint8(60 + SLOPE * 120))),
        ("deep.png", Image.fromarray(np.uint16(SLOPE * 65535))),
        ("colour.jpg", Image.fromarray(np.uint8(SLOPE * 255)).convert("RGB")),
        ("Höhen 1.png", Image.fromarray(np.uint8(SLOPE * 255)).convert("LA")),
        ("floats.tif", Image.fromarray(np.float32(SLOPE * 900 - 2000))),
    ],
)
def test_a_picture_lies_north_up_however_it_is_saved(name, picture, tmp_path):
    picture.save(tmp_path / name)
    land = PlannedTown(town(terrain={"path": name, "relief": 30}), tmp_path).layout.land
    assert land.at(CORNERS) == pytest.approx([20, 30, 0, 10], abs=0.5)


def test_streets_keep_off_a_cliff(tmp_path):
    Image.fromarray(np.uint8(255 * (np.arange(120) > 90) * np.ones((96, 1)))).save(tmp_path / "cliff.png")
    planned = PlannedTown(town(terrain={"path": "cliff.png", "relief": 40}), tmp_path)
    assert (planned.faults(), town_checks.steepest(planned.streets) < 0.19) == ([], True)
    assert len(planned.lots.ids) > 150
    assert shapely.total_bounds(town_checks.centre_lines(planned.streets))[2] < 450


def test_land_that_is_mostly_too_steep_gets_a_warning():
    planned = PlannedTown(town((480, 480), terrain={"relief": 75}, pattern="radial", seed=29))
    assert "so steep" in planned.remarks()["terrain"]


def test_a_town_stands_on_real_terrain_at_its_origin(tmp_path):
    write_hill(tmp_path, lambda east, north: 600 + 0.05 * east)
    table = town(terrain={"path": "N43E007.hgt"}, river=True) | {"output": {"origin": list(ORIGIN)}}
    layout = PlannedTown(table, tmp_path).layout
    west, east = layout.land.hills.at(np.array([(100.0, -200), (500, -200)]))
    assert (west, east - west) == pytest.approx((605 + 50, 20), abs=2)  # the geoid is about 50 m up there
    assert layout.land.shores.areas[0].level == pytest.approx(west - 5 - 2.5, abs=1)
    table["output"]["origin"] = [9.5, 43.75, 0]
    with pytest.raises(InputError, match=r"does not cover the town.*"):
        PlannedTown(table, tmp_path)


@pytest.mark.parametrize(
    ("table", "key", "words"),
    [
        (town() | {"terrain": {}}, "terrain", "needs a relief"),
        (town(terrain={"path": "N43E007.hgt"}), "terrain.path", "output.origin"),
        (town(terrain={"path": "N43E007.hgt", "relief": 9}), "terrain.relief", "its own heights"),
        (town(terrain={"path": ["a.png", "b.png"]}), "terrain.path", "one picture"),
        (town(terrain={"path": "missing.png"}), "terrain.path", "cannot be read"),
        (town(terrain={"path": "notes.png"}), "terrain.path", "not a known kind of image"),
        (town(terrain={"path": "holes.png"}), "terrain.path", "transparent pixels"),
        (town(terrain={"relief": 2000}, pattern="grid"), "terrain", "too steep for any road"),
        ({"osm": {"path": "a.osm"}, "terrain": {"relief": 9}}, "terrain.relief", "invented [town]"),
        ({"osm": {"path": "a.osm"}, "terrain": {}}, "terrain.path", "required"),
    ],
)
def test_terrain_that_cannot_be_used_is_named(table, key, words, tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    Image.new("RGBA", (8, 8)).save(tmp_path / "holes.png")
    with pytest.raises(InputError) as caught:
        PlannedTown(table, tmp_path)
    (found,) = caught.value.diagnostics
    assert (found.key, words in found.message) == (key, True)
