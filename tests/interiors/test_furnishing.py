"""What each type of room holds."""

from collections import Counter

import numpy as np
import pytest

from tests.interiors.buildings import area_of, grown, items_of, objects
from tests.interiors.furnished import documented
from tests.interiors.tree import trees_of
from tests.interiors.walking import walk
from tests.library.geometry import NEAR, entering, holds
from tests.library.showroom import catalogue
from tests.pipeline.cities import generated, manifest_of

TYPES = documented()


def of_type(rooms, *types):
    found = [room for room in rooms if room["room_type"] in types]
    assert found, f"there is no {' or '.join(types)}"
    return found


def materials_of(tree, leaves):
    return [tree.file["materials"][code] for code in np.unique(tree.leaf_materials[leaves])]


@pytest.fixture(scope="module")
def mansions(tmp_path_factory):
    (tree,) = trees_of(generated(objects("House", [12.8, 6, 12.8], 12), tmp_path_factory.mktemp("mansions")))
    return tree


@pytest.fixture(scope="module")
def tree(samples):
    return samples


@pytest.fixture(scope="module")
def rooms(samples, every_type, mansions):
    return [room for tree in (samples, every_type, mansions) for room in tree.named("Room")]


@pytest.mark.parametrize("room_type", TYPES)
def test_every_room_holds_its_types_essential_items_and_nothing_that_the_page_leaves_out(room_type, rooms):
    (essential, further), found = TYPES[room_type], of_type(rooms, room_type)
    assert [(room, name) for room in found for name in essential if not room.below(name)] == []
    assert {item.name for room in found for item in items_of(room)} - {*essential, *further} == set()


def test_there_are_over_forty_types_and_a_hundred_kinds_of_item_in_them(rooms, samples, every_type, mansions):
    assert {room["room_type"] for room in rooms} - set(TYPES) == {"stairs", "aquarium"}
    assert len(TYPES) > 40
    goals = {entry.goal for entry in catalogue()}
    assert sum(any(tree.named(goal) for tree in (samples, every_type, mansions)) for goal in goals) >= 140


def test_a_type_that_the_library_does_not_know_stays_empty_with_a_warning(every_type, every_type_folder):
    assert [items_of(room) for room in of_type(every_type.named("Room"), "aquarium") if items_of(room)] == []
    (warning,) = manifest_of(every_type_folder)["diagnostics"]
    assert "type 'aquarium' stay empty; write a rule for 'Furnishing'" in warning["message"]


def test_every_item_of_every_type_can_be_reached(every_type):
    assert [node for building in every_type.named("Building") for node in walk(building, 0.6).missed] == []


def test_a_kitchen_has_lower_and_upper_cabinets_and_its_sink_is_sunk_into_a_counter(tree):
    assert {cabinet["upper"] for cabinet in tree.named("Cabinet")} == {True, False}
    for sink in tree.named("Kitchen sink"):
        assert sink.parent.name == "Counter"
        assert sink.box[0, 1] < sink.above("Room").box[0, 1] + 0.85 < sink.box[1, 1] - 0.1, sink


def test_a_dresser_has_two_or_three_rows_of_two_to_four_drawers(tree):
    rows = [Counter(round(one.box[0, 1], 3) for one in dresser.below("Drawer")) for dresser in tree.named("Dresser")]
    assert {len(counts) for counts in rows} == {2, 3}
    assert {count for counts in rows for count in counts.values()} == {2, 3, 4}


def test_a_library_has_matching_bookcases_full_of_books(rooms):
    for library in of_type(rooms, "library"):
        cases = library.below("Bookcase")
        assert len({case["wood"] for case in cases}) == 1, library
        assert all(case.below("Books") for case in cases), library


def test_wood_and_colours_vary_by_house_and_not_within_one(mansions):
    for attribute in ("wood", "fabric", "paint"):
        choices = [{room[attribute] for room in house.below("Room")} for house in mansions.named("Building")]
        assert {len(choice) for choice in choices} == {1}
        assert len(set.union(*choices)) >= 3


def test_some_houses_have_a_welcome_sign_over_the_door(mansions):
    signs = mansions.named("Welcome sign")
    assert 0 < len(signs) < len(mansions.named("Building"))
    for sign in signs:
        assert sign.parent.name == "Entrance"
        assert sign.box[0, 1] >= sign.parent.box[1, 1]


def test_every_room_has_lights_in_proportion_to_its_area(rooms):
    lights = np.array([len(room.below("Light")) for room in rooms])
    areas = np.array([area_of(room) for room in rooms])
    assert lights.min() >= 1
    assert [room for room in rooms if len(room.below("Lamp")) != len(room.below("Light"))] == []
    assert np.corrcoef(lights, areas)[0, 1] > 0.9
    assert [room for room, area in zip(rooms, areas / lights, strict=True) if area > 25] == []


def test_a_roomy_restroom_has_stalls_side_by_side_and_a_small_one_a_single_toilet(rooms):
    for restroom in of_type(rooms, "restroom"):
        stalls = restroom.below("Stall")
        assert [len(stall.below("Toilet")) for stall in stalls] == [1] * len(stalls)
        if stalls:
            run = [stall for stall in stalls if stall.axes[2] @ stalls[0].axes[2] > 0]
            assert sum(stall.polygon.distance(run[0].polygon) < 0.01 for stall in run) >= min(2, len(run))
        else:
            assert (len(restroom.below("Toilet")), len(restroom.below("Sink"))) == (1, 1), restroom
    assert [room for room in of_type(rooms, "restroom") if area_of(room) > 16 and not room.below("Stall")] == []


def test_a_wide_restroom_has_stalls_on_two_facing_walls(rooms):
    facings = [{tuple(stall.axes[2].round()) for stall in room.below("Stall")} for room in of_type(rooms, "restroom")]
    doubles = [ways for ways in facings if len(ways) > 1]
    assert doubles
    assert [ways for ways in doubles if np.sum(list(ways), axis=0).any()] == []


def test_restrooms_are_tiled_and_signed_for_women_and_men(tree):
    leaves = tree.leaves_by("Room", "Furnishing", "Doorway")
    for floor in tree.named("Floor"):
        restrooms = [room for room in floor.below("Room") if room["room_type"] == "restroom"]
        labels = [sign["label"] for room in restrooms for sign in room.below("Restroom sign")]
        assert len(labels) == len(restrooms)
        assert len(labels) < 2 or set(labels) == {"Women", "Men"}, floor
        for room in restrooms:
            own = leaves[room.row]
            (flooring,) = materials_of(tree, own[np.abs(tree.leaf_boxes[own, 1, 1] - room.box[0, 1]) < NEAR])
            assert "tile" in flooring["name"].lower()
    assert {"text women", "text men"} <= {name.lower() for name in tree.file["primitives"]}


def test_an_exit_sign_glows_over_each_exit_in_its_buildings_colour(tree):
    leaves, colours = tree.leaves_by("Exit sign"), set()
    for building in (building for building in tree.named("Building") if building["use"] != "house"):
        signs = building.below("Exit sign")
        to_stairs = [way for way in building.below("Doorway") if way["room_type"] == "stairs"]
        for way in building.below("Entrance") + to_stairs:
            assert [sign for sign in way.below("Exit sign") if sign.box[0, 1] >= way.box[1, 1]], way
        for floor in building.below("Floor"):
            assert floor.below("Exit sign"), floor
        glows = {material["emissive"] for sign in signs for material in materials_of(tree, leaves[sign.row])}
        (colour,) = {_hue(glow) for glow in glows} - {None}
        colours.add(colour)
    assert colours == {"red", "green"}


def _hue(color):
    red, green, _ = bytes.fromhex(color[1:])
    return "red" if red > 1.5 * green else "green" if green > 1.5 * red else None


def test_cubicles_by_windows_have_lower_walls(tree):
    by_windows, others = set(), set()
    for floor in tree.named("Floor"):
        views = np.array([window.before(0.7, side=(2, -1)) for window in floor.below("Window", "Shop front")])
        for cubicle in floor.below("Cubicle"):
            heights = {round(wall.size[1], 2) for wall in cubicle.below("Cubicle wall")}
            (by_windows if entering(views, cubicle.box).any() else others).update(heights)
    assert max(by_windows) <= 1.2 < max(others)


def test_a_large_office_is_well_filled_with_cubicles_centre_rows_included(rooms):
    large = [room for room in of_type(rooms, "open_office") if min(room.size[::2]) > 8]
    assert large
    for room in large:  # only one rectangle of it is furnished
        is_box = area_of(room) > 0.99 * room.size[0] * room.size[2]
        assert sum(map(area_of, items_of(room))) >= (0.4 if is_box else 0.25) * area_of(room), room
    assert any(holds(grown(room.box, -2), cubicle.box) for room in large for cubicle in room.below("Cubicle"))
