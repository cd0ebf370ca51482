"""A disc as wide as the spec's agent gets from the entrance to every room and every item."""

import itertools
import shutil
from collections import Counter

import numpy as np
import pytest

from tests.interiors.buildings import FULL_SIZE, KINDS, floors_of, grown, items_of, kind_of, sampler
from tests.interiors.tree import trees_of
from tests.interiors.walking import walk
from tests.pipeline.cities import city, generated


def specs(diameter):
    """The sampler, and then as many furnished cities as are wanted."""
    yield sampler(3 if FULL_SIZE else 1, seed=11, agent_diameter=diameter)
    for seed in itertools.count(round(100 * diameter)):
        # Every fourth is a small downtown, whose towers would otherwise outnumber the rest in rooms.
        side, density = (2, 0.4) if seed % 4 == 3 else (4, -0.05)
        interiors = {"enabled": True, "agent_diameter": diameter}
        yield city(side, side, seed=seed) | {"interiors": interiors, "params": {"density": density}}


@pytest.mark.timeout(1800 if FULL_SIZE else 300)
@pytest.mark.parametrize("diameter", [0.4, 0.6, 0.9])
def test_every_room_and_item_is_reached_from_the_entrance(diameter, tmp_path):
    rooms, bare, items, missed = Counter(), Counter(), 0, []
    for spec in specs(diameter):
        for tree in trees_of(generated(spec, tmp_path / "result")):
            for building in tree.named("Building"):
                if building.below("Room"):
                    found = walk(building, diameter)
                    rooms[kind_of(building)] += found.rooms
                    items += found.items
                    missed += [f"seed {spec['seed']}: {node}" for node in found.missed]
                else:
                    bare[kind_of(building)] += 1
        shutil.rmtree(tmp_path / "result")
        print(f"\nDiameter {diameter}: {rooms.total()} rooms {dict(rooms)}, {items} items, {len(missed)} not reached")
        if rooms.total() >= (20_000 if FULL_SIZE else 200):
            break
    assert missed == []
    assert (set(rooms), bare) == (set(KINDS), {})


@pytest.fixture
def house(tree):
    return next(building for building in tree.named("Building") if kind_of(building) == "house")


def test_a_post_in_the_entrance_cuts_off_every_room(house):
    (entrance,) = house.below("Entrance")
    missed = walk(house, 0.6, [entrance.before(0.1, 0.2)]).missed
    assert set(house.below("Room")) <= set(missed)


def test_a_post_in_a_doorway_cuts_off_that_room_alone(house):
    bathroom = next(room for room in house.below("Room") if room["room_type"] == "bathroom")
    (doorway,) = bathroom.below("Doorway")
    post = grown(np.array([doorway.centre, doorway.centre]), 0.02, 0.5)
    missed = walk(house, 0.6, [post]).missed
    assert {node.above("Space") for node in missed} == {bathroom.parent}
    assert bathroom in missed


def test_a_box_before_an_item_cuts_off_that_item(house):
    stove = next(item for room in house.below("Room") for item in items_of(room) if item.name == "Stove")
    assert stove in walk(house, 0.6, [stove.before(0.3)]).missed


def test_a_low_beam_over_the_stairs_cuts_off_the_floor_above(house):
    ground, upper = floors_of(house)
    (well,) = ground.below("Stairs")
    beam = well.box.copy()
    beam[:, 1] = well.box[0, 1] + np.array([2.5, 2.6])
    assert {node for node in walk(house, 0.6, [beam]).missed if node.name == "Room"} == set(upper.below("Room"))


def test_a_disc_much_wider_than_the_agent_is_stopped(house):
    assert {node["room_type"] for node in walk(house, 1.0).missed if node.name == "Room"} >= {"bathroom", "bedroom"}
