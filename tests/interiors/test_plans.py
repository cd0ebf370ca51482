"""The rooms of a building, the doors between them, and how they meet its outside."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise

import numpy as np
import pytest

from tests.interiors.buildings import FULL_SIZE, floors_of, grown, kind_of, objects
from tests.interiors.tree import trees_of
from tests.interiors.walking import treads_of
from tests.library.geometry import NEAR, entering, holds
from tests.pipeline.cities import generated

ROOM_TYPES = {
    *("hall", "stairs", "lobby", "living", "dining", "kitchen", "bedroom", "bathroom", "study", "library"),
    *("office", "open_office", "meeting", "restroom", "storage", "shop"),
}
#: No wall is thicker.
WALL = 0.3


def boxes_of(nodes):
    return np.reshape([node.box for node in nodes], (-1, 2, 3))


def joined_by(doorway):
    """The rooms behind and before a doorway, found by where it is."""
    rooms = doorway.above("Floor").below("Room")
    sides = (doorway.before(0.05, side=(2, sign)) for sign in (-1, 1))
    return [room for side in sides for room in rooms if holds(room.box, side)]


def test_every_room_type_appears_and_no_other(rooms):
    assert {room["room_type"] for room in rooms} == ROOM_TYPES


def test_rooms_lie_within_their_storey_with_a_wall_between_them(tree):
    for floor in tree.named("Floor"):
        rooms = floor.below("Room")
        assert rooms, floor
        assert [room for room in rooms if not holds(grown(floor.box, -0.1), room.box) or room.size[1] < 2.1] == []
        assert [pair for pair in combinations(rooms, 2) if entering(pair[0].box[None], grown(pair[1].box, 0.05))] == []


def test_rooms_fill_their_storey(tree):
    for floor in tree.named("Floor"):
        x, z = (np.arange(low + 0.5, high - 0.5, 0.5) for low, high in floor.box.T[::2])
        is_covered = np.zeros((len(x), len(z)), bool)
        for room in floor.below("Room"):
            low, high = grown(room.box, WALL / 2)
            is_covered |= ((low[0] <= x) & (x <= high[0]))[:, None] & ((low[2] <= z) & (z <= high[2]))
        assert is_covered.all(), floor


def test_a_doorway_joins_the_two_rooms_that_it_names(tree):
    doorways = tree.named("Doorway")
    assert doorways
    for doorway in doorways:
        assert [room["room_number"] for room in joined_by(doorway)] == [doorway["from_room"], doorway["to_room"]]
        assert doorway.size[0] >= 0.75 - NEAR, doorway
        assert doorway.size[1] >= 2, doorway


def test_every_home_has_a_kitchen_a_bathroom_and_a_bedroom(tree):
    for building in tree.named("Building"):
        homes = defaultdict(set)
        for room in building.below("Room"):
            if room["home"]:
                homes[room["home"]].add(room["room_type"])
        assert bool(homes) == (building["use"] != "office"), building
        assert {home: has for home, has in homes.items() if not has >= {"kitchen", "bathroom", "bedroom"}} == {}


def test_no_way_leads_through_a_bathroom_or_from_one_home_into_another(tree):
    pairs = [joined_by(doorway) for doorway in tree.named("Doorway")]
    doors = Counter(room for pair in pairs for room in pair if room["room_type"] in ("bathroom", "restroom"))
    assert set(doors.values()) == {1}
    assert [pair for pair in pairs if len({room["home"] for room in pair} - {0}) > 1] == []


def test_stairs_line_up_and_each_flight_ends_at_the_floor_above(tree):
    tall = [building for building in tree.named("Building") if len(floors_of(building)) > 1]
    assert tall
    for building in tall:
        for (lower,), (upper,) in pairwise(floor.below("Stairs") for floor in floors_of(building)):
            assert lower.box[:, ::2] == pytest.approx(upper.box[:, ::2]), lower
            assert lower.axes == pytest.approx(upper.axes), lower
            assert 0 <= upper.parent.box[0, 1] - treads_of(lower)[-1, 1, 1] <= 0.2, lower


def test_tall_buildings_have_a_lift_at_the_same_place_on_every_floor(tree):
    tall = [building for building in tree.named("Building") if len(floors_of(building)) >= 5]
    assert {kind_of(building) for building in tall} == {"slab", "tower"}
    for building in tall:
        for (lower,), (upper,) in pairwise(floor.below("Lift") for floor in floors_of(building)):
            assert lower.box[:, ::2] == pytest.approx(upper.box[:, ::2]), lower


def test_every_opening_in_a_facade_looks_into_one_room_and_at_no_wall(tree):
    cut = []
    for floor in tree.named("Floor"):
        rooms = floor.below("Room")
        for opening in floor.below("Window", "Shop front", "Entrance"):
            inside = opening.before(0.01, side=(2, -1)) - WALL * opening.axes[2]
            if not any(holds(room.box[:, ::2], inside[:, ::2]) for room in rooms):
                cut.append(opening)
    assert cut == []


def test_a_window_is_a_real_opening_with_clear_glass(tree):
    is_opaque = np.array([material["opacity"] == 1 for material in tree.file["materials"]])[tree.leaf_materials]
    leaves, stopped = tree.leaves_by("Floor"), []
    for floor in tree.named("Floor"):
        solid = tree.leaf_boxes[leaves[floor.row][is_opaque[leaves[floor.row]]]]
        for window in floor.below("Window"):
            # High up and off centre, clear of the mullion and of a balcony's railing.
            point = window.centre + window.size[:2] / 4 @ window.axes[:2]
            sight = grown(np.sort([point, point - 0.25 * window.axes[2]], axis=0), 0.005, 0.005)
            if entering(solid, sight).any():
                stopped.append(window)
    assert stopped == []


def plan_of(house, snap):
    """Its rooms and doors, each with its level and its outline as `snap` rounds it."""

    def outline(node):
        return tuple(snap(node.box[:, ::2] - house.box[0, ::2]).ravel().tolist())

    rooms = frozenset((room["level"], outline(room), room["room_type"]) for room in house.below("Room"))
    doors = frozenset((door["level"], outline(door)) for door in house.below("Doorway"))
    return rooms, doors


def test_nearly_all_the_houses_of_one_job_have_plans_of_their_own(tmp_path):
    count = 500 if FULL_SIZE else 40
    generated(objects("House", [9.6, 6, 9], count), tmp_path)
    exact, coarse, outlines = [], [], []
    for tree in trees_of(tmp_path):
        for house in tree.named("Building"):
            assert house.below("Bed"), house
            bay = house.size[::2] / 3
            exact.append(plan_of(house, lambda corners: np.rint(100 * corners)))
            coarse.append(plan_of(house, lambda corners, bay=bay: np.rint(corners / bay))[0])
            outlines.append(frozenset(room[:2] for room in coarse[-1]))
    shares = [len(set(plans)) / count for plans in (exact, coarse, outlines)]
    print("\nDistinct plans: {:.1%} exactly, {:.1%} in whole bays, {:.1%} in bays without room types".format(*shares))
    assert len(exact) == count
    assert shares[0] >= 0.95
