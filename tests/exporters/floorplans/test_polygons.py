"""Rooms of any outline and at any angle, several doors to a room, and balconies: all in a building drawn by hand."""

import numpy as np
import pytest
import shapely
from PIL import Image

from cityloom import open_result
from cityloom.exporters.floorplans import labels
from cityloom.exporters.floorplans.pen import Pen
from cityloom.exporters.floorplans.rasters import PixelGrid
from cityloom.exporters.floorplans.tints import tint_of
from cityloom.results.prisms import Prism, pieces_of
from tests.exporters.floorplans.conftest import furnished
from tests.exporters.floorplans.test_plans import FREE, OCCUPIED, OUTSIDE, STAIRS, Plan, flooded
from tests.exporters.reading import distances, triangles_of
from tests.pipeline.cities import layer_files

DOWN = np.array([0, -1.0, 0])


@pytest.fixture(scope="module")
def plan(manor, tmp_path_factory):
    return Plan(open_result(manor), tmp_path_factory.mktemp("plan"))


def in_city(plan, x, y, z):
    return (plan.to_city @ [x, y, z, 1])[:3]


def at(plan, level, x, z):
    return plan.raster(level, "occupancy")[plan.pixel(in_city(plan, x, 0, z))]


def test_the_plan_lies_along_the_floors_though_the_first_room_is_turned(plan):
    ground = plan.floors[0]
    assert ground["outlines"][0] == [[0, 0], [12, 0], [12, 8], [10, 10], [0, 10]]
    ell, ring = ground["rooms"][:2]
    assert ell["outline"] == [[0.25, 0.25], [3.25, 0.25], [3.25, 6.25], [8.25, 6.25], [8.25, 9.75], [0.25, 9.75]]
    assert (ell["area"], ell["holes"]) == (46, [])
    assert ring["holes"] == [[[5.27, 2.15], [5.27, 4.23], [6.35, 4.23], [6.35, 2.15]]]


def test_the_graph_has_each_rooms_outline_and_area(plan):
    (graph,), nodes = plan.result.portals(), {node["id"]: node for node in plan.result.nodes(role="room")}
    assert [room.get("outline") for room in graph["rooms"]] == [nodes[r["id"]].get("outline") for r in graph["rooms"]]
    assert [room["area"] for room in graph["rooms"][:3]] == pytest.approx([46, 4.88 * 5.88 - 1.08 * 2.08, 3.38 * 5.88])
    assert [room["suite"] for room in graph["rooms"][2:4]] == [None, "studio"]


def test_each_portal_has_its_own_kind_and_points_from_its_first_room_to_its_second(plan):
    (graph,) = plan.result.portals()
    rooms = {room["id"]: room for floor in plan.floors.values() for room in floor["rooms"]}
    ways = [(one["kind"], *(room and rooms[room]["number"] for room in one["rooms"])) for one in graph["portals"]]
    assert ways[0] == ("entrance", None, 1)
    assert sorted(ways[1:], key=str) == [
        *[("arch", 12, 13), ("arch", 2, 3), ("arch", 4, 5), ("balcony", 11, None)],
        *[("door", 1, 2), ("door", 11, 12), ("entrance", None, 4), ("stairs", 1, 11)],
    ]
    for portal in graph["portals"][:-1]:
        assert np.cross(portal["right"], [0, 1, 0]) == pytest.approx(portal["normal"])
        for room, step in zip(portal["rooms"], (-0.2, 0.2), strict=True):
            x, _, z, _ = np.linalg.solve(plan.to_city, [*(portal["centre"] + step * np.array(portal["normal"])), 1])
            assert room is None or shapely.contains_xy(shapely.Polygon(rooms[room]["outline"]), x, z)


def test_a_rooms_pixels_are_those_of_its_polygon(plan):
    raster = plan.raster(0, "room_labels")
    z, x = (np.indices(raster.shape) + 0.5) * 0.05 + np.array(plan.grid["origin"])[::-1, None, None]
    for room in plan.floors[0]["rooms"]:
        polygon, own = shapely.Polygon(room["outline"], room["holes"]), raster == room["label"]
        assert shapely.contains_xy(polygon.buffer(1e-4), x[own], z[own]).all()
        assert not shapely.contains_xy(polygon.buffer(-1e-4), x[~own], z[~own]).any()


def test_a_polygon_may_reach_beyond_the_raster():
    raster, grid = np.zeros((4, 4), np.uint8), PixelGrid(0, 0, 1, 4, 4)
    grid.fill(raster, pieces_of(shapely.Polygon([(-9, -8.8), (9, 9.2), (-9, 9)]) | shapely.box(20, 20, 30, 30)), 1)
    assert np.array_equal(raster, np.tri(4, k=-1))


def test_what_holds_no_room_is_solid_and_a_balcony_with_a_door_is_floor(plan):
    assert [at(plan, 0, *place) for place in ((5.8, 3), (10, 8), (11.8, 9.8))] == [OCCUPIED, OCCUPIED, OUTSIDE]
    assert [at(plan, level, 1, 2) for level in (0, 1)] == [STAIRS, STAIRS]
    assert [at(plan, 1, 5, z) for z in (9.9, 11, 11.97, 12.1)] == [FREE, FREE, OCCUPIED, OUTSIDE]
    assert [balcony["entered"] for balcony in plan.floors[1]["balconies"]] == [True, False]
    assert at(plan, 1, 1, 10.3) == OUTSIDE


@pytest.mark.parametrize("resolution", [0.1, 0.3])
def test_one_walks_to_every_room_and_the_balcony_but_not_off_it(manor, tmp_path, resolution):
    plan = Plan(open_result(manor), tmp_path, resolution=resolution)
    for level, start in ((0, (0, 0)), (1, plan.pixel(in_city(plan, 5, 0, 11)))):
        reached = flooded(plan.raster(level, "occupancy") != OCCUPIED, start)
        rooms = {plan.raster(level, "room_labels")[pixel] for pixel in reached}
        assert rooms == {0, *(room["label"] for room in plan.floors[level]["rooms"])}
    assert (0, 0) not in reached


def test_a_label_lies_inside_its_room(plan):
    for room in next(plan.result.interiors(None, None)).floors[0].rooms:
        pen = Pen(Image.new("RGB", (1600, 800), "white"), 40)
        labels.name_room(pen, room, [])
        z, x = np.nonzero(np.array(pen.sheet.convert("L")) < 200)
        assert len(x) > 200
        assert shapely.contains_xy(room.space.polygon, x / 80, z / 80).all(), room.type


def test_any_type_has_a_pale_colour_of_its_own():
    tints = [tint_of(name) for name in ("bedroom", "hall", "ward", "classroom", "gym", "音楽")]
    assert len(set(tints)) == len(tints)
    assert all(min(bytes.fromhex(tint[1:])) > 150 for tint in tints)


def test_colliders_have_a_ramp_for_each_flight_and_a_balcony_to_stand_on(plan, manor):
    triangles = triangles_of(*layer_files(manor, "collider").values())

    def gone(x, y, z, way):
        return distances(triangles, [in_city(plan, x, y, z)], plan.to_city[:3, :3] @ way, fronts_only=True)[0]

    for flight in ([(0.7, z) for z in (3.5, 3.45, 3.4)], [(x, 0.7) for x in (1.55, 1.6, 1.65)]):
        rises = -np.diff([gone(x, 3, z, DOWN) for x, z in flight])
        assert rises[0] == pytest.approx(rises[1], abs=1e-4)
        assert 0.03 < rises[0] < 0.04
    assert gone(5, 5, 11, DOWN) == pytest.approx(1.87, abs=1e-3)
    assert gone(5, 3.6, 9, [0, 0, 1]) == pytest.approx(2.92, abs=1e-3), "through the door to the parapet"
    assert gone(1, 3.6, 10.1, [0, 0, 1]) == pytest.approx(0.5, abs=0.03), "a railing is a wall"
    x, z = np.mean(plan.floors[0]["doors"][1]["outline"], axis=0)
    assert gone(x, 1, z, DOWN) == pytest.approx(0.95, abs=1e-3), "a narrow threshold that is askew is kept"


def test_occluders_lie_under_most_of_each_floor_and_nowhere_else(plan, manor):
    corners = triangles_of(*layer_files(manor, "occluder").values()).reshape(-1, 36, 3)
    corners = (corners - plan.to_city[:3, 3]) @ plan.to_city[:3, :3]
    boxes = shapely.union_all(shapely.convex_hull(shapely.multipoints(corners[corners[:, 0, 1] > 2][..., ::2])))
    rooms = [shapely.Polygon(room["outline"], room["holes"]) for room in plan.floors[1]["rooms"]]
    assert shapely.union_all(rooms).contains(boxes)
    assert all(room.intersection(boxes).area > 0.7 * room.area for room in rooms)


def test_reading_a_floor_of_many_rooms_measures_only_to_those_nearby(tmp_path, monkeypatch):
    grammar = """
from cityloom.rules import material, rule

@rule("Hive")
def hive(s):
    for row in s.repeat("z", 3):
        for cell in row.repeat("x", 3):
            cell.inset(0.06).goal("Cell", role="room", layer="interior")

@rule("Cell")
def cell(s):
    s.resize(y=0).fill(material("red", "#f00"))
    s.face("front").resize(x=1, y=2).extrude(0.12).mark("Gap", role="doorway")
"""
    result, measure, calls = open_result(furnished(tmp_path, "Hive", [45, 3, 45], grammar=grammar)), Prism.distance, []
    monkeypatch.setattr(Prism, "distance", lambda *both: calls.append(1) or measure(*both))
    (graph,) = result.portals()
    assert sum(None not in portal["rooms"] for portal in graph["portals"]) == 14 * 15
    assert len(calls) < 5 * len(graph["rooms"])
