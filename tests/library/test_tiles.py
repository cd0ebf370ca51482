"""The library's streets, and its tiles at other sizes and in other cities."""

import numpy as np
import pytest

from tests.library.conftest import Sample
from tests.library.geometry import bounds_of, entering, flickering, holds, spans_of
from tests.pipeline.cities import city, generated, manifest_of, nodes_of
from tests.pipeline.gltf import surfaces_of

TILE = 60


@pytest.mark.parametrize("material", ["asphalt", "road marking"])
@pytest.mark.parametrize("seam", [TILE, 2 * TILE], ids=["between tiles", "between shards"])
@pytest.mark.parametrize(("axis", "sign"), [(0, 1), (2, -1)], ids=["east", "north"])
def test_a_street_and_its_markings_meet_their_neighbours(sample, material, seam, axis, sign):
    triangles = np.concatenate([found.corners for found in surfaces_of(sample.folder) if found.material == material])
    beyond = triangles[..., axis] - sign * seam
    on_seam = np.abs(beyond) < 1e-3
    along = np.arange(0.013, 4 * TILE, 0.1) * -sign
    covered = []
    for side in (-1, 1):
        edged = (on_seam.sum(axis=1) == 2) & (side * beyond.sum(axis=1) > 0)
        ends = np.sort(triangles[edged][on_seam[edged]][:, 2 - axis].reshape(-1, 2))
        covered.append(((ends[:, :1] < along) & (along < ends[:, 1:])).any(axis=0))
    assert np.array_equal(*covered)
    assert covered[0].all() if material == "asphalt" else covered[0].any()


def test_a_tile_is_the_same_in_a_larger_city_but_for_its_border(tmp_path):
    def first_tile(width, length):
        nodes = nodes_of(generated(city(width, length), tmp_path / str(width)))
        for node in nodes:
            node["attributes"] = {k: v for k, v in node["attributes"].items() if not k.startswith(("border_", "kind"))}
        return [node for node in nodes if node["id"].startswith("tile_0_0") and node["name"] != "Border wall"]

    alone = first_tile(1, 1)
    assert len(alone) > 100
    assert alone == first_tile(2, 2)


def test_every_lamp_has_one_light_above_head_height(sample):
    lights = sample.named["Light"]
    assert sorted(light["parent"] for light in lights) == sorted(lamp["id"] for lamp in sample.named["Street lamp"])
    assert min(light["origin"][1] for light in lights) > 3


def test_spawns_stand_on_pavements_with_nothing_in_their_way(sample):
    spans = spans_of(sample.triangles)
    spans = spans[spans[:, 0, 1] < 2]
    assert {spawn["parent"] for spawn in sample.named["Spawn"]} == {found["id"] for found in sample.named["Pavement"]}
    for spawn in sample.named["Spawn"]:
        spot, pavement = bounds_of(spawn), bounds_of(sample.by_id[spawn["parent"]])
        assert holds(pavement, spot)
        assert spot[0, 1] == pytest.approx(pavement[1, 1])
        assert not entering(spans, spot + np.array([[0, 0, 0], [0, 1.8, 0]])).any()


@pytest.mark.parametrize("tile_size", [20, 27.3, 36, 45, 52, 83, 200])
def test_other_tile_sizes_have_whole_buildings_on_every_lot(tmp_path, tile_size):
    spec = city(2 if tile_size > 60 else 4, 1 if tile_size > 60 else 2, tile_size=tile_size)
    found = Sample(generated(spec | {"params": {"district_size": 10}}, tmp_path))
    lots = found.named["Small building"] + found.named["Big building"]
    entered = {found.above(node, "Small building", "Big building")["id"] for node in found.named["Entrance"]}
    assert entered == {lot["id"] for lot in lots}
    bodies = np.array([bounds_of(body) for body in found.named["Building"]])
    assert {entering(bodies, body).sum() for body in bodies} == {1}
    assert manifest_of(tmp_path)["diagnostics"] == []
    assert tile_size > 60 or flickering(found.triangles) == []


@pytest.mark.parametrize("tile_size", [0.1, 1, 4.5, 9, 13])
def test_a_tile_too_small_for_a_real_building_is_still_drawn(tmp_path, tile_size):
    manifest = manifest_of(generated(city(3, 3, tile_size=tile_size), tmp_path))
    assert manifest["totals"]["triangles"] > 0
    assert manifest["diagnostics"] == []


@pytest.mark.parametrize("height", [2.5, 6])
def test_storey_height_sets_every_storey(tmp_path, height):
    found = Sample(generated(city(2, 1) | {"params": {"storey_height": height}}, tmp_path))
    assert {round(floor["size"][1], 3) for floor in found.named["Floor"]} == {height}
    assert flickering(found.triangles) == []
