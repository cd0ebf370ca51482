"""Colliders let an agent through doorways and up stairs, and stop it at everything else."""

import json

import numpy as np
import pytest

import cityloom
from tests.exporters.reading import bounds_of, distances, document_of, triangles_of
from tests.interiors.buildings import FULL_SIZE, floors_of, grown, sampler
from tests.interiors.recast import unreached_rooms
from tests.interiors.tree import trees_of
from tests.pipeline.cities import city, generated, grammar, layer_files, manifest_of


class Colliders:
    """Stands in for the scenery that Recast is given."""

    def __init__(self, folder):
        self.triangles = triangles_of(*layer_files(folder, "collider").values())

    def within(self, box):
        low, high = self.triangles.min(axis=1), self.triangles.max(axis=1)
        return self.triangles[((low <= box[1]) & (high >= box[0])).all(axis=1)]


@pytest.fixture(scope="module")
def colliders(street):
    return Colliders(street)


@pytest.fixture(scope="module")
def house(street):
    (tree,) = trees_of(street)
    return next(building for building in tree.named("Building") if len(floors_of(building)) == 2)


def test_a_path_leads_through_every_doorway_and_up_the_stairs(colliders, house, tmp_path):
    assert len(house.below("Room")) > 5
    assert unreached_rooms(colliders, house) == []
    if FULL_SIZE:
        town = generated(sampler(output={"colliders": True, "lods": False, "region_size": 720}), tmp_path)
        buildings, colliders = next(trees_of(town)).named("Building"), Colliders(town)
        missed = [room for building in buildings for room in unreached_rooms(colliders, building)]
        print(
            f"\n{len(buildings)} buildings, {sum(len(one.below('Room')) for one in buildings)} rooms: missed {missed}"
        )
        assert missed == []


def test_walls_leave_no_other_way_into_a_room(colliders, house):
    bathroom = next(room for room in house.below("Room") if room["room_type"] == "bathroom")
    assert unreached_rooms(colliders, house, [bathroom.below("Doorway")[0].box]) == [bathroom]


def test_walls_and_windows_leave_no_other_way_into_a_house(colliders, house):
    (entrance,) = house.below("Entrance")
    assert unreached_rooms(colliders, house, [grown(entrance.box, 0.1, 0)]) == house.below("Room")


def test_windows_stop_what_comes_from_either_side(colliders, house):
    windows = house.below("Window")
    assert windows
    for window in windows:
        for way in (window.axes[2], -window.axes[2]):
            (gone,) = distances(colliders.triangles, [window.centre - 0.1 * way], way, fronts_only=True)
            assert 0.04 < gone < 0.101


def test_furniture_is_solid(colliders, house):
    items = house.below("Bed", "Sofa", "Refrigerator", "Chair", "Toilet")
    assert len(items) > 5
    for item in items:
        for way in (*np.eye(3), *-np.eye(3)):
            assert (
                distances(colliders.triangles, [item.centre], way)[0] <= np.abs(item.size @ item.axes @ way) / 2 + 0.1
            )


@pytest.mark.parametrize(
    ("form", "width", "depth", "flights"), [("u", 2.1, 3, 2), ("l", 2.8, 2.8, 2), ("straight", 1, 3.75, 1)]
)
def test_each_flight_of_stairs_is_a_ramp_that_ends_on_its_landing(form, width, depth, flights, tmp_path):
    source = grammar(f"""
        @rule("Block")
        def block(s):
            s.resize(x={width}, z={depth}).rotate("y", 25).extrude(3).goal("Stairs", stair_form="{form}")
    """)
    triangles = Colliders(generated(city(1, 1, source, colliders=True), tmp_path)).triangles
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    slopes = np.degrees(np.arccos(normals[:, 1] / np.linalg.norm(normals, axis=1)))
    heights = triangles[(slopes > 30) & (slopes < 45), :, 1]
    assert len(heights) == 2 * flights
    assert np.unique(heights.round(3)) == pytest.approx(np.linspace(0, 3, flights + 1))


def test_they_are_few_and_outside_the_totals_and_the_tileset(street, validate_gltf):
    manifest = manifest_of(street)
    files = {file["layer"]: file for file in manifest["shards"][0]["files"]}
    assert manifest["totals"]["triangles"] == files["exterior"]["triangles"] + files["interior"]["triangles"]
    assert 0 < files["collider"]["triangles"] < 0.25 * manifest["totals"]["triangles"]
    assert cityloom.open_result(street).verify() == []
    assert validate_gltf(street / files[layer]["path"] for layer in ("collider", "occluder")) == []
    for layer, ending in (("collider", "-colonly"), ("occluder", "-occonly")):
        assert layer not in json.dumps(json.loads((street / "tileset.json").read_bytes()))
        assert all(node["name"].endswith(ending) for node in document_of(street / files[layer]["path"])["nodes"])


def test_they_cost_energy_and_come_only_on_request(tmp_path):
    plain, asked = (generated(city(1, 1, colliders=flag), tmp_path / str(flag)) for flag in (False, True))
    assert layer_files(plain, "collider") == layer_files(asked, "occluder") == {}
    assert manifest_of(asked)["totals"]["energy"] > manifest_of(plain)["totals"]["energy"]
    triangles, (tree,) = Colliders(asked).triangles, trees_of(asked)
    assert len(triangles) < 0.15 * manifest_of(asked)["totals"]["triangles"]
    spots = np.random.default_rng(1).uniform([0, 500, -60], [60, 500, 0], (50, 3))
    assert (distances(triangles, spots, np.array([0, -1.0, 0]), fronts_only=True) <= 500.01).all(), "there is ground"
    for shut in tree.named("Entrance"):
        assert distances(triangles, [shut.centre + 0.1 * shut.axes[2]], -shut.axes[2], fronts_only=True)[0] < 0.11


@pytest.mark.parametrize(("collision", "count"), [("", 12), ("faces", 24), ("none", 0)])
def test_a_grammar_steers_them(collision, count, tmp_path):
    source = grammar(f"""
        @rule("Block")
        def block(s):
            s.resize(x=3, z=1).extrude(1).goal("Gate", collision="{collision}")

        @rule("Gate")
        def gate(s):
            s.strip("left", 0.5).fill(RED)
            s.strip("right", 0.5).fill(RED)
    """)
    triangles = Colliders(generated(city(1, 1, source, colliders=True), tmp_path)).triangles
    assert len(triangles) == count
    assert not count or bounds_of(triangles) == pytest.approx(np.array([[28.5, 0, -30.5], [31.5, 1, -29.5]]))
