"""Overviews of real ground: they follow it, meet their neighbours, and carry their masses."""

import msgpack
import numpy as np
import pytest

from cityloom.encode.massing import Massing
from cityloom.mesh.lands import HeightGrid
from cityloom.results.glb import read_glb
from tests.encode.features import features_of
from tests.exporters.reading import distances, triangles_of
from tests.hillside.town import HOUSES, MILL, TUNNEL, VIADUCT, heights_of, stored_triangles
from tests.pipeline.cities import layer_files, manifest_of


@pytest.fixture(scope="module")
def overviews(town):
    """The western one, the eastern one, and the one above both."""
    return [file for file in manifest_of(town)["files"] if file.get("layer") == "overview"]


@pytest.fixture(scope="module")
def ground(result, tmp_path_factory):
    """The triangles of the open land at full detail."""
    folder = tmp_path_factory.mktemp("ground")
    result.export(folder, each="Terrain", in_place=True)
    return triangles_of(*folder.glob("*.glb"))


def parts_of(path):
    """An overview's land, and its boxes' corners and ids."""
    glb = read_glb(path.read_bytes())
    ((land,), (boxes,)), shift, table = glb.meshes, glb.nodes[0]["translation"], features_of(glb)
    ids = [table[row].id for row in boxes.features[::20]]
    return land.positions[land.triangles].astype(float) + shift, (boxes.positions + shift).reshape(-1, 20, 3), ids


def test_the_ground_is_within_its_error_of_the_land_and_not_at_a_bridge_or_a_tunnel(town, overviews, ground):
    places = np.array([*np.random.default_rng(1).uniform((2, -238), (358, -2), (200, 2)), VIADUCT, TUNNEL])
    land, _, _ = parts_of(town / overviews[-1]["path"])
    true = heights_of(ground, places)
    strays = np.abs(heights_of(land, places) - true)[np.isfinite(true)]
    assert np.ptp(true[np.isfinite(true)]) > 70
    assert strays.max() <= overviews[-1]["error"] < 12
    assert np.median(strays) < 1
    assert strays[-2:].max() < 3


@pytest.mark.parametrize("lod", [0, 2, "overview"])
def test_no_ray_slips_between_an_overview_and_its_neighbour(town, overviews, ground, lod):
    own, _, _ = parts_of(town / overviews[0]["path"])
    if lod == "overview":
        beside = parts_of(town / overviews[1]["path"])[0]
    else:
        files = layer_files(town, "exterior", lod)
        beside = np.concatenate([stored_triangles(path) for (column, _), path in files.items() if column == 2])
    both = np.concatenate([own, beside])
    both = both[(both[..., 0].min(axis=1) < 241) & (both[..., 0].max(axis=1) > 239)]
    places = np.column_stack([np.full(120, 240.0), np.linspace(-237.3, -2.1, 120)])
    aside = np.array([1e-3, 0])
    west, east = heights_of(own, places - aside), heights_of(ground, places + aside)
    east = heights_of(beside, places + aside) if lod == "overview" else east
    # From the lower side, level with the middle of the step between the two.
    is_step = np.isfinite(east) & (np.abs(west - east) > 0.02)
    assert is_step.sum() > 50
    for (_, z), one, other in zip(places[is_step], west[is_step], east[is_step], strict=True):
        way = np.sign(other - one)
        assert distances(both, [(240 - 0.01 * way, (one + other) / 2, z)], (way, 0, 0), fronts_only=True) < 0.02


def test_each_building_keeps_its_roof_and_reaches_into_the_ground(town, overviews, result):
    land, boxes, ids = parts_of(town / overviews[-1]["path"])
    houses = list(result.nodes("Footprint"))
    assert len(houses) == len(HOUSES) + 1
    for house in houses:
        box = boxes[ids.index(house["id"])]
        assert box[:, 1].max() == pytest.approx(house["origin"][1] + house["attributes"]["height"], abs=0.2)
        assert house["origin"][1] - 20 < box[:, 1].min() < heights_of(land, box[-4:, ::2]).min()


def test_a_masses_bulk_is_its_height_above_its_own_ground(town):
    found = [Massing.from_bytes(path.read_bytes()) for path in layer_files(town, "massing").values()]
    bulks = [mass["bulk"] for one in found for mass in one.masses if one.owners[mass["owner"]][1] == "Footprint"]
    expected = [min(height, (height * min(width, depth)) ** 0.5) for _, _, width, depth, height in [*HOUSES, MILL]]
    assert sorted(bulks) == pytest.approx(sorted(expected), abs=0.3)


def test_a_viaduct_is_a_deck_with_air_under_it(town, overviews, result):
    land, boxes, _ = parts_of(town / overviews[-1]["path"])
    near = boxes[(np.abs(boxes.mean(axis=1)[:, ::2] - VIADUCT) < (25, 10)).all(axis=1)]
    assert any(abs(pier["origin"][0] - VIADUCT[0]) < 25 for pier in result.nodes("Pier"))
    assert len(near) > 2
    assert (near[..., 1].min(axis=1) > heights_of(land, near.mean(axis=1)[:, ::2]) + 5).all()


def test_joined_heights_hold_all_that_their_parts_do():
    part = HeightGrid(np.array([[10.0, 0], [40, 10]]), np.array([[[1, 5, np.nan]], [[2, 9, np.nan]]], np.float32))
    joined = HeightGrid.join([part], np.array([[0.0, 0], [60, 10]]), np.array([4, 1]))
    np.testing.assert_array_equal(joined.ranges[:, 0], [[1, 1, np.nan, np.nan], [2, 9, np.nan, np.nan]])


def test_a_massing_of_format_1_is_read_as_flat(town):
    stored = msgpack.unpackb(layer_files(town, "massing")[0, 0].read_bytes())
    del stored["land"]
    old = Massing.from_bytes(msgpack.packb(stored | {"format": 1}))
    assert old.land is None
    assert len(Massing.join([old, old]).masses) == 2 * len(old.masses) > 0
