"""Recast, baked from the GLB files alone, finds a path from the street to every room."""

import shutil
from collections import Counter

import pytest

from tests.interiors.buildings import FULL_SIZE, KINDS, floors_of, grown, kind_of
from tests.interiors.recast import Scenery, unreached_rooms
from tests.interiors.tree import Tree
from tests.pipeline.cities import city, generated, layer_files


def scenery_of(folder, region=(0, 0)):
    return Scenery(layer_files(folder, layer)[region] for layer in ("exterior", "interior"))


@pytest.fixture(scope="module")
def scenery(town):
    return scenery_of(town)


def first(tree, kind):
    return next(building for building in tree.named("Building") if kind_of(building) == kind)


@pytest.mark.parametrize("kind", KINDS if FULL_SIZE else ["terrace", "office"])
def test_a_path_leads_to_every_room_on_every_floor(kind, tree, scenery):
    building = first(tree, kind)
    assert all(floor.below("Room") for floor in floors_of(building))
    assert unreached_rooms(scenery, building) == []


def test_a_blocked_stair_leaves_no_path_to_the_floor_above(tree, scenery):
    house = first(tree, "house")
    ground, upper = floors_of(house)
    (well,) = ground.below("Stairs")
    assert set(unreached_rooms(scenery, house, [grown(well.box, -0.3, -0.2)])) == set(upper.below("Room"))


def test_a_blocked_doorway_leaves_no_path_to_that_room(tree, scenery):
    house = first(tree, "bungalow")
    bathroom = next(room for room in house.below("Room") if room["room_type"] == "bathroom")
    assert unreached_rooms(scenery, house, [bathroom.below("Doorway")[0].box]) == [bathroom]


def some_of_each_kind(folder, count):
    """By region, `count` buildings of each kind. The outermost tiles are left out: a wall takes their road."""
    chosen = Counter()
    for region, path in layer_files(folder, "tree").items():
        buildings = []
        for building in Tree(path).named("Building"):
            kind = kind_of(building)
            if building["kind"] == "plain" and building.below("Room") and chosen[kind] < count:
                chosen[kind] += 1
                buildings.append(building)
        if buildings:
            yield region, buildings


@pytest.mark.timeout(1800 if FULL_SIZE else 300)
def test_a_path_leads_from_the_road_into_the_buildings_of_a_city(tmp_path):
    spec, area = (city(12, 9), [240, -300, 360, -60]) if FULL_SIZE else (city(3, 3), [60, -90, 90, -60])
    generated(spec | {"interiors": {"enabled": True, "area": area}}, tmp_path / "city")
    kinds, rooms, missed = Counter(), 0, []
    for region, buildings in some_of_each_kind(tmp_path / "city", 3 if FULL_SIZE else 1):
        scenery = scenery_of(tmp_path / "city", region)
        for building in buildings:
            kinds[kind_of(building)] += 1
            rooms += len(building.below("Room"))
            missed += map(repr, unreached_rooms(scenery, building))
            print(f"\nRecast: {dict(kinds)}, {rooms} rooms, {len(missed)} not reached", flush=True)
    shutil.rmtree(tmp_path / "city")
    assert missed == []
    assert kinds.total() >= (20 if FULL_SIZE else 1)
    assert not FULL_SIZE or set(kinds) == set(KINDS)
