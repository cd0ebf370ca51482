"""How the spec chooses which buildings get an interior, and what that leaves unchanged."""

import pytest

from cityloom.base.errors import InputError
from tests.interiors.buildings import KINDS, UNFURNISHED, floors_of, kind_of, objects, sampler
from tests.interiors.walking import walk
from tests.pipeline.cities import city, generated, grammar, layer_files, manifest_of, nodes_of

HOUSES = KINDS[:3]


def warnings_of(folder):
    return [found for found in manifest_of(folder)["diagnostics"] if found["severity"] == "warning"]


@pytest.mark.parametrize("storeys", [1, 3])
def test_a_param_sets_a_houses_storeys(storeys, grow):
    houses = grow(objects("House", [9.6, 6, 9], 3, params={"house_storeys": storeys})).named("Building")
    assert [{room["level"] for room in house.below("Room")} for house in houses] == [set(range(storeys))] * 3


@pytest.mark.parametrize("bedrooms", [1, 2, 4])
def test_a_param_sets_a_houses_bedrooms(bedrooms, grow):
    houses = grow(objects("House", [9.6, 6, 9], 8, params={"house_bedrooms": bedrooms})).named("Building")
    assert [len(house.below("Bed")) for house in houses] == [bedrooms] * 8


def test_more_bedrooms_than_fit_are_a_warning(grow, tmp_path):
    tree = grow(objects("House", [9.6, 3, 9], 3, params={"house_bedrooms": 12}))
    assert all(house.below("Bed") for house in tree.named("Building"))
    assert [found["count"] for found in warnings_of(tmp_path) if "bedroom" in found["message"]] == [3]


def test_an_unknown_form_of_stairs_is_an_error(grow):
    with pytest.raises(InputError, match="or 'any' for 'stairs', not 'spiral'"):
        grow(objects("House", [9.6, 6, 9], params={"house_stairs": "spiral"}))


@pytest.mark.parametrize(("height", "lift"), [(6, True), (18, False)])
def test_an_attribute_decides_on_a_lift_at_any_height(height, lift, grow):
    source = 'from cityloom.rules import rule\n@rule("Own")\ndef own(s):\n'
    source += f'    s.goal("Building", use="flats", lift={lift})\n'
    rooms = grow(objects("Own", [20, height, 13], source=source + UNFURNISHED)).named("Room")
    assert {room["has_lift"] for room in rooms} == {False, lift}


def test_only_buildings_whose_centre_is_in_the_area_get_an_interior(grow, tmp_path):
    # The area holds the second centre, and a part of both its neighbours.
    tree = grow(sampler(kinds=HOUSES, area=[19, -36, 89, 0]))
    assert {kind_of(room.above("Building")) for room in tree.named("Room")} == {"house"}
    assert warnings_of(tmp_path) == []


def test_there_is_no_interior_unless_it_is_enabled(grow, tmp_path):
    assert grow(sampler(kinds=HOUSES, enabled=False)).named("Room") == []
    assert layer_files(tmp_path, "interior") == {}


@pytest.mark.parametrize(
    ("goal", "size", "diameter"),
    [
        ("House", [2, 3, 2], 0.6),
        ("House", [3, 3, 3], 0.6),
        ("House", [9.6, 6, 9], 3),
        ("Building", [4.5, 12, 4.5], 0.6),
    ],
)
def test_a_building_too_small_for_the_agent_gets_a_counted_warning_and_no_interior(
    goal, size, diameter, grow, tmp_path
):
    tree = grow(objects(goal, size, 4, agent_diameter=diameter))
    assert [(found["count"], "too small" in found["message"]) for found in warnings_of(tmp_path)] == [(4, True)]
    assert tree.named("Room", "Exit sign") == []
    assert layer_files(tmp_path, "interior") == {}
    assert all(len(entrance.below("Door")) == 1 for entrance in tree.named("Entrance"))


@pytest.mark.parametrize("diameter", [0.6, 1.1, 1.3])
def test_a_building_of_any_size_is_either_walkable_or_counted(diameter, grow, tmp_path):
    source = """
from cityloom.rules import rule

@rule("Any building")
def any_building(s):
    body = s.resize(x=s.uniform(2.5, 16), y=s.uniform(2.5, 8), z=s.uniform(2.5, 16))
    body.goal("Building", use=s.choice(["house", "flats", "office"]), shop=s.chance(0.3), blank_left=s.chance(0.3))
"""
    buildings = grow(objects("Any building", [16, 8, 16], 30, source=source, agent_diameter=diameter)).named("Building")
    furnished = [building for building in buildings if building.below("Room")]
    assert len(buildings) - len(furnished) == sum(found["count"] for found in warnings_of(tmp_path))
    assert [node for building in furnished for node in walk(building, diameter).missed] == []


@pytest.mark.parametrize(("district", "diameter"), [("suburb", 0.9), ("town", 0.9), ("centre", 0.9), ("downtown", 0.9)])
def test_no_building_of_the_library_is_too_small(district, diameter, grow, tmp_path):
    # Only the plans matter here, so nothing is drawn of the storeys.
    source = grammar(f"""
        @rule("Block")
        def block(s, col=0):
            lot = s.inset(7.2)
            if col % 2:
                lot.goal("Big building", district="{district}")
            else:
                lot.strip("front", 22.8).strip("right", 22.8).goal("Small building", district="{district}")

        @rule("Floor")
        def floor(s, level=0):
            if level == 0:
                s.rooms("Cell")

        @rule("Cell")
        def cell(s):
            s.resize(y=0).fill(RED)
    """)
    tree = grow(city(4, 4, source) | {"interiors": {"enabled": True, "agent_diameter": diameter}})
    assert len(tree.named("Building")) >= 16
    assert [building for building in tree.named("Building") if not building.below("Cell")] == []
    assert warnings_of(tmp_path) == []


@pytest.mark.parametrize("height", [2.5, 4.5])
def test_low_and_high_storeys_are_walkable(height, grow):
    tree = grow(objects("Building", [16, 2 * height, 12], 2, params={"storey_height": height}))
    for building in tree.named("Building"):
        assert [bool(floor.below("Room")) for floor in floors_of(building)] == [True, True]
        assert walk(building, 0.6).missed == []


def test_the_nodes_are_the_same_at_any_region_size(tmp_path):
    def nodes_at(size):
        folder = generated(sampler(kinds=KINDS[:4], output={"region_size": size}), tmp_path / str(size))
        return len(layer_files(folder, "interior")), {node["id"]: node for node in nodes_of(folder)}

    (few, whole), (many, pieces) = nodes_at(144), nodes_at(72)
    assert (few, many) == (1, 2)
    assert whole == pieces


def test_interiors_leave_the_massing_the_storeys_and_the_walls_as_they_were(tmp_path):
    def outside(enabled):
        folder = generated(city(1, 1) | {"interiors": {"enabled": enabled}}, tmp_path / str(enabled))
        assert bool(layer_files(folder, "interior")) == enabled
        names = "Building", "Floor", "Facade", "Roof"
        return {node["id"]: (node["name"], node["origin"], node["size"]) for node in nodes_of(folder, *names)}

    assert outside(True) == outside(False)
