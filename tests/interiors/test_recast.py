"""Recast, baked from the GLB files alone, finds a path from the street to every room, balcony and item."""

import numpy as np
import pytest
from shapely import Polygon, affinity

from benchmarks import walking
from tests.interiors import recast as baking
from tests.interiors.buildings import (
    FULL_SIZE,
    KINDS,
    OUTLINES,
    UNFURNISHED,
    entrance_of,
    first_of,
    floors_of,
    grown,
    objects,
    rooms_at,
    with_one_door,
)
from tests.interiors.recast import Scenery, recast, street_before, unreached_rooms
from tests.interiors.walking import walk
from tests.pipeline.cities import city, grammar
from tests.sources.footprints.sites import site


@pytest.fixture(scope="module")
def scenery(samples_folder):
    return Scenery(samples_folder)


@pytest.mark.parametrize("kind", (KINDS if FULL_SIZE else ("terrace", "office")) + OUTLINES)
def test_a_path_leads_to_every_room_on_every_floor(kind, samples, scenery):
    building = first_of(samples, kind)
    found = recast(scenery, building)
    assert all(floor.below("Room") for floor in floors_of(building))
    assert (found.rooms, found.missed) == (len(building.below("Room")), [])


def test_every_form_of_stairs_is_climbed(grow, tmp_path):
    source = grammar("""
        @rule("Row")
        def row(s):
            for place, (width, depth) in enumerate([(11, 10), (5.6, 10.6), (6.4, 11), (8, 12), (12, 11)]):
                s.resize(x=width, z=depth).move(x=16 * place - 32).extrude(6).goal("House" if place < 4 else "Building")
    """)
    tree = grow(objects("Row", [80, 0, 16], source=source + UNFURNISHED, agent_diameter=0.9))
    houses, scenery = {well["stair_form"]: well.above("Building") for well in tree.named("Stairs")}, Scenery(tmp_path)
    assert set(houses) == {"u", "l", "straight"}
    for house in houses.values():
        assert recast(scenery, house, 0.9, adds_ground=True).missed == []
        assert walk(house, 0.9).missed == []


def test_a_blocked_stair_leaves_no_path_to_the_floor_above(samples, scenery):
    house = first_of(samples, "house")
    ground, upper = floors_of(house)
    (well,) = ground.below("Stairs")
    assert set(unreached_rooms(scenery, house, [grown(well.box, -0.3, -0.2)])) == set(upper.below("Room"))


def test_a_building_that_is_baked_in_parts_is_cut_off_at_the_same_floor(samples, scenery, monkeypatch):
    monkeypatch.setattr(baking, "_MOST_STOREYS", 1)
    terrace = first_of(samples, "terrace")
    assert recast(scenery, terrace).missed == []
    ground, *upper = floors_of(terrace)
    missed = unreached_rooms(scenery, terrace, [grown(ground.below("Stairs")[0].box, -0.3, -0.2)])
    assert missed == [room for floor in upper for room in floor.below("Room")]


def test_a_blocked_doorway_leaves_no_path_to_that_room(samples, scenery):
    house = first_of(samples, "bungalow")
    bathroom, doorway = with_one_door(house, "bathroom")
    assert unreached_rooms(scenery, house, [doorway.box]) == [bathroom]


def test_a_box_before_an_item_leaves_no_path_to_it(samples, scenery):
    house = first_of(samples, "bungalow")
    stove = house.below("Stove")[0]
    assert stove in recast(scenery, house, planted=[stove.before(0.35)]).missed


def test_a_blocked_door_leaves_no_path_to_its_balcony(samples, scenery):
    building = first_of(samples, "slanted")
    middle = building.below("Balcony door")[0].centre
    missed = recast(scenery, building, planted=[grown(np.array([middle, middle]), 0.05, 0.5)]).missed
    assert [node.name for node in missed] == ["Balcony"]


def test_a_shop_is_entered_by_its_own_door_on_the_street(samples, scenery):
    building = first_of(samples, "shop")
    ground = floors_of(building)[0]
    doors = [door for door in ground.below("Entrance") if door != entrance_of(building)]
    shops = [room for room in ground.below("Room") if room["room_type"] in ("shop", "cafe")]
    assert shops
    assert set(rooms_at(ground.below("Room"), [door.ahead(-0.4) for door in doors])) == set(shops)
    inner = [doorway.box for shop in shops for doorway in shop.below("Doorway")]
    missed = unreached_rooms(scenery, building, [grown(entrance_of(building).box, 0.1), *inner])
    assert set(missed) >= set(floors_of(building)[1].below("Room"))
    assert not set(missed) & set(shops)


def test_a_path_leads_from_the_road_into_the_buildings_of_a_city(grow, tmp_path):
    # The outermost tiles are left out: a wall takes their road.
    tree = grow(city(3, 3, region_size=720) | {"interiors": {"enabled": True, "area": [60, -90, 90, -60]}})
    buildings, scenery = [one for one in tree.named("Building") if one.below("Room")], Scenery(tmp_path)
    assert buildings
    assert [node for one in buildings for node in recast(scenery, one, start=street_before(one)).missed] == []


def test_the_benchmark_counts_and_names_what_is_not_reached_in_a_footprint(tmp_path):
    outline = affinity.rotate(Polygon([(0, 0), (11, 0), (10, 9), (1, 8)]), 33)
    homes = {"open": outline, "shut": affinity.translate(outline, 20)}
    source = grammar("""
        @rule("Doorway", when=lambda s, room_type="", source_id="": room_type == "bathroom" and source_id == "shut")
        def bricked_up(s):
            s.fill(RED)
    """)
    spec = site(tmp_path, {name: (home, {"height": 5, "building": "house"}) for name, home in homes.items()}, source)
    tally, lines = walking.walk_through(spec | {"interiors": {"enabled": True, "agent_diameter": 0.6}})
    assert tally["buildings"] == 2
    assert all("footprint_shut:" in line for line in lines)
    assert tally["missed Room"] == sum("Room (bathroom)" in line for line in lines) > 0
    assert tally["missed item"] > 0
