import json
from collections import Counter

import numpy as np
import pytest

from cityloom import InputError, open_result
from tests.exporters.floorplans.conftest import furnished
from tests.exporters.floorplans.scopes import centre, distance


def portals_of(result, *kinds):
    return [portal for graph in result.portals() for portal in graph["portals"] if portal["kind"] in kinds]


def test_the_graphs_hold_every_room_of_the_tree(result):
    rooms = {room["id"]: room for graph in result.portals() for room in graph["rooms"]}
    nodes = list(result.nodes("Room"))
    assert len(rooms) == len(nodes) > 20
    for node in nodes:
        room, attributes = rooms[node["id"]], node["attributes"]
        assert room["box"] == {key: node[key] for key in ("origin", "axes", "size")}
        assert [room["number"], room["type"], room["level"], room["home"] or 0] == [
            attributes[key] for key in ("room_number", "room_type", "level", "home")
        ]


def test_every_room_can_be_reached_from_outside_without_the_lift(result):
    graphs = list(result.portals())
    assert [graph["id"] for graph in graphs] == [node["id"] for node in result.nodes("Building")]
    for graph in graphs:
        reached, ways = {None}, [set(portal["rooms"]) for portal in graph["portals"] if portal["kind"] != "lift"]
        while further := [way for way in ways if len(way & reached) == 1]:
            reached = reached.union(*further)
        assert reached == {None, *(room["id"] for room in graph["rooms"])}


def test_each_portal_touches_both_its_rooms_and_points_from_the_first_to_the_second(result):
    rooms = {node["id"]: node for node in result.nodes("Room")}
    portals = portals_of(result, "door", "arch", "entrance", "balcony", "stairs", "lift")
    assert len(portals) >= len(rooms)
    for portal in portals:
        # Half a slab, which is thicker than any wall.
        step = 0.16 * np.array(portal["normal"])
        for room, point in zip(portal["rooms"], (portal["centre"] - step, portal["centre"] + step), strict=True):
            holders = [key for key, node in rooms.items() if distance(node, point) < 1e-5]
            assert holders == ([room] if room else [])


def test_a_doorway_is_a_door_if_it_has_a_leaf_and_else_an_arch(result):
    doorways = {node["id"]: node for node in result.nodes("Doorway")}

    def place(node):
        return node["parent"], node["attributes"].get("from_room"), node["attributes"].get("to_room")

    with_leaves = set(map(place, result.nodes("Door")))
    portals = portals_of(result, "door", "arch")
    assert sorted(portal["id"] for portal in portals) == sorted(doorways)
    for portal in portals:
        node = doorways[portal["id"]]
        assert portal["kind"] == ("door" if place(node) in with_leaves else "arch")
        assert portal["centre"] == pytest.approx(centre(node), abs=1e-5)
        assert [portal["width"], portal["height"]] == pytest.approx(node["size"][:2], abs=1e-5)


def test_stairs_and_a_lift_join_each_floor_to_the_next_and_the_entrance_leads_to_room_one(tower):
    (graph,) = open_result(tower).portals()
    kinds = Counter(portal["kind"] for portal in graph["portals"])
    assert (kinds["stairs"], kinds["lift"], kinds["entrance"]) == (6, 6, 1)
    (first,) = (room["id"] for room in graph["rooms"] if room["number"] == 1)
    assert [portal["rooms"] for portal in graph["portals"] if portal["kind"] == "entrance"] == [[None, first]]


@pytest.mark.parametrize("name", ["Turned house", "House", "Building", "Room", "Bed", "Roof"])
def test_a_building_is_found_by_any_node_above_or_below_it(houses, name):
    result = open_result(houses)
    node, building = list(result.nodes(name))[-1], list(result.nodes("Building"))[-1]
    assert [graph["id"] for graph in result.portals(node["id"])] == [building["id"]]


def test_an_area_keeps_the_buildings_whose_centres_it_holds(houses, cityloom):
    building = list(open_result(houses).nodes("Building"))[1]
    x, _, z = centre(building)
    run = cityloom("portals", houses, "--area", x - 1, z - 1, x + 1, z + 1)
    assert [json.loads(line)["id"] for line in run.out.splitlines()] == [building["id"]]


def test_the_command_prints_what_python_gives(houses, cityloom):
    lines = cityloom("portals", houses).out.splitlines()
    assert [json.loads(line) for line in lines] == list(open_result(houses).portals())


def test_a_node_with_no_furnished_building_is_refused(tmp_path):
    interiors = {"enabled": True, "area": [-1, -1, 1, 1]}
    result = open_result(furnished(tmp_path, "Turned house", [9.6, 6, 9], 2, interiors=interiors))
    with pytest.raises(InputError, match="no building at 'object_1' is furnished"):
        list(result.portals("object_1"))
