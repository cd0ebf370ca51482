"""A disc as wide as the spec's agent gets from the entrance to every room, balcony and item."""

import numpy as np
import pytest
import shapely

from tests.interiors.buildings import (
    FULL_SIZE,
    KINDS,
    OUTLINES,
    entrance_of,
    first_of,
    floors_of,
    grown,
    kind_of,
    sampler,
    with_one_door,
)
from tests.interiors.walking import walk


def assert_all_is_reached(tree, diameter, kinds):
    buildings = [building for building in tree.named("Building") if building.below("Room")]
    assert {kind_of(building) for building in buildings} == set(kinds)
    walks = [walk(building, diameter) for building in buildings]
    assert [node for found in walks for node in found.missed] == []
    assert sum(found.items for found in walks) > sum(found.rooms for found in walks) > 100
    assert any(found.balconies for found in walks)


def test_every_room_and_item_is_reached_from_the_entrance(samples):
    assert_all_is_reached(samples, 0.6, KINDS + OUTLINES)


@pytest.mark.timeout(1800 if FULL_SIZE else 300)
@pytest.mark.parametrize(
    ("diameter", "kinds"),
    [(0.4, ("house", "shop", "office", "l", "slanted")), (0.9, ("bungalow", "terrace", "office", "u", "bent"))],
)
def test_the_least_and_the_widest_agents_reach_them_too(diameter, kinds, grow):
    every, rows = KINDS + OUTLINES, 12 if FULL_SIZE else 1
    kinds = every if FULL_SIZE else kinds
    tiles = [f"tile_{every.index(kind)}_{row}" for kind in kinds for row in range(rows)]
    spec = sampler(rows, kinds=every, seed=11, output={"region_size": 720}, agent_diameter=diameter, buildings=tiles)
    assert_all_is_reached(grow(spec), diameter, kinds)


@pytest.fixture
def house(samples):
    return first_of(samples, "house")


def post_in(node):
    return grown(np.array([node.centre, node.centre]), 0.02, 0.5)


def test_a_post_in_the_entrance_cuts_off_every_room(house):
    missed = walk(house, 0.6, [entrance_of(house).before(0.1, 0.2)]).missed
    assert set(house.below("Room")) <= set(missed)


@pytest.mark.parametrize("kind", ["house", "slanted"])
def test_a_post_in_a_doorway_cuts_off_that_room_alone(kind, samples):
    building = first_of(samples, kind)
    bathroom, doorway = with_one_door(building, "bathroom")
    missed = walk(building, 0.6, [post_in(doorway)]).missed
    assert {node.above("Space") for node in missed} == {bathroom.parent}
    assert bathroom in missed


def test_a_post_in_its_door_cuts_off_a_balcony(samples):
    building = first_of(samples, "slanted")
    door = building.below("Balcony door")[0]
    (balcony,) = walk(building, 0.6, [post_in(door)]).missed
    assert balcony.name == "Balcony"
    assert shapely.dwithin(balcony.polygon, shapely.Point(door.ahead(0)), 0.01)


def test_a_box_before_an_item_cuts_off_that_item(house):
    stove = house.below("Stove")[0]
    assert stove in walk(house, 0.6, [stove.before(0.3)]).missed


def test_a_low_beam_over_the_stairs_cuts_off_the_floor_above(house):
    ground, upper = floors_of(house)
    (well,) = ground.below("Stairs")
    beam = well.box.copy()
    beam[:, 1] = well.box[0, 1] + np.array([2.5, 2.6])
    assert {node for node in walk(house, 0.6, [beam]).missed if node.name == "Room"} == set(upper.below("Room"))


def test_a_disc_much_wider_than_the_agent_is_stopped(house):
    assert {node["room_type"] for node in walk(house, 1.0).missed if node.name == "Room"} >= {"bathroom", "bedroom"}
