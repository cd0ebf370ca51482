import json
from collections import deque

import numpy as np
import pytest
import shapely
from PIL import Image

from cityloom import open_result
from cityloom.exporters.floorplans.files import write_plans
from cityloom.exporters.floorplans.sheet import typical_floors
from tests.exporters.floorplans.conftest import TURNED, furnished
from tests.exporters.floorplans.scopes import centre, distance, plan_of, point_in

OCCUPIED, OUTSIDE, STAIRS, FREE = 0, 128, 192, 255


class Plan:
    """A plan's files, read as docs/floor-plans.md says."""

    def __init__(self, result, folder, **options):
        self.result, self.folder = result, folder
        result.floorplan(folder / "plan.png", **options)
        self.data = json.loads((folder / "plan.json").read_text())
        self.floors = {floor["level"]: floor for floor in self.data["floors"]}
        self.to_city, self.grid = np.array(self.data["to_city"]), self.data["raster"]
        self._rasters = {}

    def nodes(self, *names):
        start = self.data["building"].split(":")[0] + ":"
        found = [node for node in self.result.nodes(names) if node["id"].startswith(start)]
        assert found
        return found

    def raster(self, level, kind):
        name = self.floors[level][kind]
        if name not in self._rasters:
            self._rasters[name] = np.array(Image.open(self.folder / name))
        return self._rasters[name]

    def pixel(self, point):
        x, _, z, _ = np.linalg.solve(self.to_city, [*point, 1])
        column, row = (np.array([x, z]) - self.grid["origin"]) // self.grid["resolution"]
        return int(row), int(column)

    def under(self, node, kind="occupancy", shares=(0.5, 0.5, 0.5)):
        return self.raster(node["attributes"]["level"], kind)[self.pixel(point_in(node, *shares))]


@pytest.fixture(scope="module")
def plan(result, tmp_path_factory):
    return Plan(result, tmp_path_factory.mktemp("plan"))


def flooded(passable, start):
    reached, queue = {start}, deque([start])
    places = set(map(tuple, np.argwhere(passable).tolist()))
    while queue:
        row, column = queue.popleft()
        new = {(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)} & places
        queue.extend(new - reached)
        reached |= new
    return reached


def test_outlines_of_rooms_and_items_are_their_nodes_corners_in_the_city(plan):
    nodes = {node["id"]: node for node in plan.nodes()}
    boxes = [(floor, box) for floor in plan.floors.values() for box in floor["rooms"] + floor["items"]]
    assert {node["id"] for node in plan.nodes("Room", "Toilet", "Lamp")} < {box["id"] for _, box in boxes}
    laden = {node["parent"] for node in plan.nodes("Clutter")}
    for floor, box in boxes:
        node = nodes[box["id"]]
        corners = [(plan.to_city @ [x, floor["elevation"] + box["bottom"], z, 1])[:3] for x, z in box["outline"]]
        expected = [point_in(node, x, 0, z) for x, z in ((0, 0), (1, 0), (1, 1), (0, 1))]
        if "outline" in node and "label" in box:
            assert (shapely.Polygon(np.array(corners)[:, ::2]) ^ plan_of(node)).area < 1e-3
        else:
            # One that bears things is measured by what it draws, and a cupboard's door stands a little back.
            assert np.allclose(corners, expected, atol=5e-3 if node["id"] in laden else 1e-4)
        small_things = 0.5 if node["id"] in laden and "label" not in box else 0
        assert -1e-5 < box["height"] - node["size"][1] < small_things + 1e-5


def test_each_rooms_pixels_have_its_area_and_its_centre(plan):
    labels, side = {entry["room"]: entry["label"] for entry in plan.data["labels"]}, plan.grid["resolution"]
    areas = {room["id"]: room["area"] for floor in plan.floors.values() for room in floor["rooms"]}
    for node in plan.nodes("Room"):
        polygon = plan_of(node)
        pixels = np.argwhere(plan.raster(node["attributes"]["level"], "room_labels") == labels[node["id"]])
        assert areas[node["id"]] == pytest.approx(polygon.area, abs=1e-4)
        assert len(pixels) * side**2 == pytest.approx(polygon.area, abs=(polygon.length / 2 + side) * side)
        z, x = (pixels.mean(axis=0) + 0.5) * side + plan.grid["origin"][::-1]
        assert (plan.to_city @ [x, 0, z, 1])[[0, 2]] == pytest.approx(polygon.centroid.coords[0], abs=side)


def test_occupancy_tells_furniture_walls_doorways_and_stairs_apart(plan):
    assert {plan.under(node) for node in plan.nodes("Bed", "Toilet", "Desk", "Table", "Lift")} == {OCCUPIED}
    assert {plan.under(node) for node in plan.nodes("Doorway")} == {FREE}
    assert {plan.under(node) for node in plan.nodes("Stairs")} == {STAIRS}
    assert FREE in {plan.under(node) for node in plan.nodes("Lamp")}
    for window in plan.nodes("Window"):
        raster, outward = plan.raster(window["attributes"]["level"], "occupancy"), np.array(window["axes"][2])
        assert [raster[plan.pixel(centre(window) + step * outward)] for step in (-0.12, 0.12)] == [OCCUPIED, OUTSIDE]


def test_each_window_is_listed_with_the_room_behind_it(plan):
    rooms = {node["id"]: node for node in plan.nodes("Room")}
    windows = {window["id"]: window for floor in plan.floors.values() for window in floor["windows"]}
    for node in plan.nodes("Window", "Shop front"):
        assert distance(rooms[windows[node["id"]]["rooms"][0]], centre(node)) == pytest.approx(0.24, abs=1e-4)


def test_free_pixels_lead_from_the_street_to_every_room_of_the_ground_floor(result, tmp_path):
    plan = Plan(result, tmp_path, floor=0, resolution=0.1)
    reached = flooded(plan.raster(0, "occupancy") != OCCUPIED, (0, 0))
    labels = plan.raster(0, "room_labels")
    assert {labels[pixel] for pixel in reached} == {0, *(room["label"] for room in plan.floors[0]["rooms"])}


@pytest.mark.parametrize("resolution", [0.13, 0.25, 0.5])
def test_walls_thinner_than_a_pixel_still_part_the_rooms(houses, tmp_path, resolution):
    plan = Plan(open_result(houses), tmp_path, floor=0, resolution=resolution)
    labels = np.where(plan.raster(0, "occupancy") == FREE, plan.raster(0, "room_labels"), 0)
    label_of = {room["id"]: room["label"] for room in plan.floors[0]["rooms"]}
    doors = [(sorted(label_of.get(room, 0) for room in door["rooms"]), door) for door in plan.floors[0]["doors"]]
    assert labels.any()
    for rows, columns in ((0, 1), (1, 0)):
        beside = np.roll(labels, (-rows, -columns), (0, 1))
        for row, column in np.argwhere((labels != beside) & (labels > 0) & (beside > 0)):
            place = (np.array([column, row]) + 0.5) * resolution + plan.grid["origin"]
            (door,) = (door for pair, door in doors if pair == sorted([labels[row, column], beside[row, column]]))
            reach = np.hypot(door["width"] / 2 + resolution, resolution)  # along the door, and across it
            assert np.linalg.norm(place - np.mean(door["outline"], axis=0)) < reach


def test_one_can_walk_into_a_stall_but_not_through_its_side(tower, tmp_path):
    plan = Plan(open_result(tower), tmp_path, floor=1, resolution=0.02)
    stalls = [node for node in plan.nodes("Stall") if node["attributes"]["level"] == 1]
    assert {plan.under(node, shares=(0.5, 0, 0.8)) for node in stalls} == {FREE}
    for node in stalls:
        assert OCCUPIED in {plan.under(node, shares=(x, 0, 0.47)) for x in np.linspace(-0.02, 0.05, 15)}


def test_a_tower_is_drawn_by_four_floors_and_its_data_has_them_all(tower, tmp_path):
    result = open_result(tower)
    assert [floor.level for floor in typical_floors(next(result.interiors(None, None)).floors)] == [0, 1, 3, 6]
    assert list(Plan(result, tmp_path).floors) == list(range(7))


def test_the_command_writes_a_picture_with_the_data_beside_it(houses, cityloom, tmp_path):
    for _ in range(2):  # the second replaces the first
        run = cityloom("floorplan", houses, "-o", "plans/a.png", "--floor", 1, "--building", "object_2", "--json")
    assert json.loads(run.out) == json.loads((tmp_path / "plans/a.json").read_text())
    assert json.loads(run.out)["building"].startswith("object_2:")
    names = {"a.png", "a.json", "a-floor1-occupancy.png", "a-floor1-rooms.png"}
    assert {path.name for path in (tmp_path / "plans").iterdir()} == names
    picture = np.array(Image.open(tmp_path / "plans/a.png").convert("L"))
    assert 0.02 < (picture < 60).mean() < 0.2, "the walls are dark, and most of the sheet is not"


def test_all_writes_every_building_and_an_index(houses, cityloom, tmp_path):
    assert cityloom("floorplan", houses, "--all", "-o", "plans").code == 0
    entries = json.loads((tmp_path / "plans/index.json").read_text())["buildings"]
    assert [entry["id"] for entry in entries] == [node["id"] for node in open_result(houses).nodes("Building")]
    for entry in entries:
        assert json.loads((tmp_path / "plans" / entry["data"]).read_text())["building"] == entry["id"]
        assert (tmp_path / "plans" / entry["picture"]).exists()


def test_an_id_cannot_steer_the_files_out_of_their_folder(houses, tmp_path):
    interior = next(open_result(houses).interiors(None, None))
    interior.building["id"] = "../a/b:\n" + "é" * 400
    index = write_plans([interior, interior], tmp_path / "plans", [0], 0.5, None)
    assert [entry["picture"] for entry in index["buildings"]] == ["0000-a-b.png", "0001-a-b.png"]
    assert [path.name for path in tmp_path.iterdir()] == ["plans"]


def test_a_users_own_room_type_and_items_are_in_the_plan(tmp_path):
    grammar = """
from cityloom.rules import material
RED = material("red", "#f00")

@rule("Space")
def space(s: Shape, room_type: str = "") -> None:
    s.goal("Room", room_type="音楽\\n{room}" if room_type == "living" else room_type)

@rule("Furnishing", when=lambda s, room_type="": room_type == "音楽\\n{room}")
def music_room(s: Shape) -> None:
    s.put(1.4, 1.1, 0.6).goal("Piano")
    s.put(1, 0.02, 0.6).goal("Mat")

@rule("Piano")
def piano(s: Shape) -> None:
    s.fill(RED)

@rule("Mat")
def mat(s: Shape) -> None:
    s.fill(RED)
"""
    folder = furnished(tmp_path / "out", "Turned house", [9.6, 6, 9], grammar=TURNED + grammar)
    plan = Plan(open_result(folder), tmp_path)
    assert "音楽\n{room}" in {entry["type"] for entry in plan.data["labels"]}
    obstacles = {item["name"]: item["obstacle"] for item in plan.floors[0]["items"]}
    assert (obstacles["Piano"], obstacles["Mat"]) == (True, False)
    assert [plan.under(plan.nodes(name)[0]) for name in ("Piano", "Mat")] == [OCCUPIED, FREE]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--building", "object_9"], "no node has the id 'object_9'"),
        (["--building", "object_0:0123456789abcdef"], "no node has the id"),
        (["--floor", 2], "has no floor 2; its floors are 0 to 1"),
        (["--floor", 2, "--all", "-o", "plans"], "no furnished building has floor 2"),
        (["--area", 900, 900, 901, 901], "no furnished building is there"),
        (["--area", 1, 1, 0, 0], "each least before its greatest"),
        *((["--resolution", value], "from 0.005 to 0.5") for value in ("0", "-1", "5", "nan", "1e-9")),
        (["-o", "plan.jpg"], "must end in .png"),
        (["--all"], "go in a folder"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(houses, cityloom, tmp_path, options, message):
    run = cityloom("floorplan", houses, "-o", "plan.png", *options)
    assert (run.code, list(tmp_path.iterdir())) == (2, [])
    assert message in run.err


@pytest.mark.parametrize(("output", "message"), [("city.png", "is not a floor plan's"), ("city.json/a.png", "written")])
def test_a_file_in_the_way_is_left_alone(houses, cityloom, tmp_path, output, message):
    (tmp_path / "city.json").write_text('{"seed": 1}')
    run = cityloom("floorplan", houses, "-o", output)
    assert (run.code, (tmp_path / "city.json").read_text()) == (2, '{"seed": 1}')
    assert message in run.err


def test_a_result_with_no_interiors_says_how_to_get_them(cityloom, tmp_path):
    bare = furnished(tmp_path / "bare", "Turned house", [9.6, 6, 9], interiors={})
    for run in (cityloom("portals", bare), cityloom("floorplan", bare, "-o", "plan.png")):
        assert run.code == 2
        assert "has no interiors; generate it with `enabled = true`" in run.err
