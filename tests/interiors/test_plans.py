"""The rooms of a building, the doors between them, and how they meet its outside."""

from collections import Counter, defaultdict
from itertools import pairwise
from textwrap import dedent

import numpy as np
import pytest
import shapely
from shapely import affinity

from tests.interiors.buildings import FULL_SIZE, OUTLINES, UNFURNISHED, first_of, floors_of, kind_of, objects, rooms_at
from tests.interiors.holes import OPENINGS, holes_in
from tests.interiors.recast import Scenery
from tests.interiors.tree import polygons_of, trees_of
from tests.interiors.walking import Solids, treads_of, walk
from tests.library.geometry import NEAR
from tests.pipeline.cities import generated, grammar
from tests.sources.footprints.sites import site

ROOM_TYPES = {
    *("hall", "stairs", "lobby", "living", "dining", "kitchen", "bedroom", "bathroom", "study", "toilet"),
    *("office", "open_office", "restroom", "storage", "shop"),
}
STYLES = ("mixed", "haussmann", "terrace", "timber", "mediterranean", "glass")
#: No wall is thicker.
WALL = 0.3
OUTER_WALL, LANE = 0.24, 0.75
#: One unfurnished building in each style.
ROW = grammar(UNFURNISHED) + dedent(f"""
    @rule("Row")
    def row(s):
        for place, style in enumerate({STYLES}):
            lot = s.resize(x=9.3, z=10.6).move(x=14 * place - 35).extrude(15 if style == "haussmann" else 6)
            lot.goal("House" if style == "terrace" else "Building", style=style, balconies=True, shop=place > 3)
""")


@pytest.fixture(scope="module")
def joined(samples):
    """For each doorway, the rooms behind and before it, found by where its corners are."""
    found = {}
    for floor in samples.named("Floor"):
        doorways = floor.below("Doorway")
        ends = [
            door.ahead(sign * (door.size[2] / 2 + 0.05)) + side * (door.size[0] / 2 - NEAR) * door.axes[0, ::2]
            for door in doorways
            for sign in (-1, 1)
            for side in (-1, 1)
        ]
        rooms = rooms_at(floor.below("Room"), ends)
        found |= {door: list(dict.fromkeys(rooms[4 * at : 4 * at + 4])) for at, door in enumerate(doorways)}
    assert found
    return found


def test_every_common_room_type_appears(samples):
    assert {room["room_type"] for room in samples.named("Room")} >= ROOM_TYPES


def test_rooms_lie_within_their_outline_with_a_wall_between_them(samples):
    assert all(
        first_of(samples, kind).polygon.area < 0.95 * np.prod(first_of(samples, kind).size[::2]) for kind in OUTLINES
    )
    for floor in samples.named("Floor"):
        rooms = floor.below("Room")
        polygons, inside = polygons_of(rooms), floor.polygon.buffer(-0.1) & floor.above("Building").polygon
        assert rooms, floor
        assert [room for room, is_in in zip(rooms, inside.contains(polygons), strict=True) if not is_in] == []
        assert [
            room
            for room in rooms
            if room.size[1] < 2.1 or room.box[0, 1] < floor.box[0, 1] or room.box[1, 1] > floor.box[1, 1]
        ] == []
        near = shapely.STRtree(polygons).query(polygons, "dwithin", 0.05).T
        assert [(rooms[one], rooms[other]) for one, other in near if one < other] == []


def test_rooms_fill_their_storey(samples):
    left = []
    for floor in samples.named("Floor"):
        rooms = shapely.buffer(polygons_of(floor.below("Room")), WALL / 2, join_style="mitre")
        rest = floor.polygon.buffer(-0.5, join_style="mitre") - shapely.union_all(rooms)
        # A wedge where walls meet at a slant may be too narrow for a room, and is then walled in.
        if rest.area > (0.03 * floor.polygon.area if floor["sample"] in ("slanted", "bent") else 0):
            left.append((floor, round(rest.area, 2)))
    assert left == []


def test_a_doorway_joins_the_two_rooms_that_it_names(joined):
    for doorway, rooms in joined.items():
        assert [room and room["room_number"] for room in rooms] == [doorway["from_room"], doorway["to_room"]], doorway
        assert doorway.size[0] >= LANE - NEAR, doorway
        assert doorway.size[1] >= 2, doorway


def test_every_home_has_a_living_room_a_bathroom_a_place_to_cook_and_a_place_to_sleep(samples):
    for building in samples.named("Building"):
        homes = defaultdict(set)
        for room in building.below("Room"):
            if room["home"]:
                homes[room["home"]] |= {room["room_type"], room["suite"]}
        assert bool(homes) == (building["use"] != "office"), building
        for has in homes.values():
            assert has >= {"living", "bathroom"}, building
            assert has >= {"kitchen", "bedroom"} or "studio" in has, (building, has)


def test_no_way_leads_through_a_bathroom_or_from_one_home_into_another(joined):
    pairs = joined.values()
    doors = Counter(room for pair in pairs for room in pair if room["room_type"] in ("bathroom", "restroom", "toilet"))
    assert set(doors.values()) == {1}
    assert [pair for pair in pairs if len({room["home"] for room in pair} - {0}) > 1] == []


def test_stairs_line_up_and_each_flight_ends_at_the_floor_above(samples):
    tall = [building for building in samples.named("Building") if len(floors_of(building)) > 1]
    assert tall
    for building in tall:
        for (lower,), (upper,) in pairwise(floor.below("Stairs") for floor in floors_of(building)):
            treads = treads_of(lower)
            assert lower.box[:, ::2] == pytest.approx(upper.box[:, ::2]), lower
            assert lower.axes == pytest.approx(upper.axes), lower
            assert 0 <= upper.parent.box[0, 1] - treads[-1, 1, 1] <= 0.2, lower
            assert np.ptp(treads, axis=1)[:, ::2].max(axis=1).min() >= LANE - NEAR, lower


def test_tall_buildings_have_a_lift_at_the_same_place_on_every_floor(samples):
    tall = [building for building in samples.named("Building") if len(floors_of(building)) >= 5]
    assert {kind_of(building) for building in tall} == {"slab", "tower"}
    for building in tall:
        for (lower,), (upper,) in pairwise(floor.below("Lift") for floor in floors_of(building)):
            assert lower.box[:, ::2] == pytest.approx(upper.box[:, ::2]), lower


def real_openings(floor):
    """Without the blind windows, which have no room behind them and whose wall has no inner face."""
    lined = shapely.STRtree(shapely.convex_hull(polygons_of(floor.below("_Lining"))))
    openings = floor.below(*OPENINGS)
    behind = shapely.points(np.reshape([opening.ahead(-OUTER_WALL) for opening in openings], (-1, 2)))
    return [openings[at] for at in np.unique(lined.query(behind, "dwithin", 0.01)[0])]


def test_every_opening_in_a_facade_looks_into_one_room_and_at_no_wall(samples):
    cut = []
    for floor in samples.named("Floor"):
        rooms, real = polygons_of(floor.below("Room")), real_openings(floor)
        assert len(real) > 0.6 * len(floor.below(*OPENINGS)), floor
        for opening in floor.below(*OPENINGS):
            half = opening.axes[0, ::2] * (opening.size[0] / 2 - NEAR)
            inside = shapely.LineString(opening.ahead(-OUTER_WALL - NEAR) + np.array([-half, half]))
            if opening in real and not shapely.contains(rooms, inside).any():
                cut.append(opening)
    assert cut == []


def test_a_window_is_a_real_opening_with_clear_glass(samples):
    materials = samples.file["materials"]
    is_opaque = np.array([material["opacity"] == 1 for material in materials])[samples.leaf_materials]
    leaves, stopped = samples.leaves_by("Floor"), []
    for floor in samples.named("Floor"):
        own = leaves[floor.row][is_opaque[leaves[floor.row]]]
        windows = [opening for opening in real_openings(floor) if opening.name == "Window"]
        # High up and off centre, clear of the mullion and of a balcony's railing.
        points = np.reshape([window.centre + window.size[:2] / 4 @ window.axes[:2] for window in windows], (-1, 3))
        low, high = samples.leaf_boxes[own, :, 1].T
        own = own[((low[:, None] < np.unique(points[:, 1])) & (np.unique(points[:, 1]) < high[:, None])).any(axis=1)]
        solids = shapely.STRtree(Solids(*samples.leaf_scopes(own), own >= 0).polygons())
        for window, point in zip(windows, points, strict=True):
            sight = shapely.LineString([point[::2], (point - 0.25 * window.axes[2])[::2]])
            low, high = samples.leaf_boxes[own[solids.query(sight, "dwithin", 0.003)], :, 1].T
            if ((low < point[1]) & (point[1] < high)).any():
                stopped.append(window)
    assert stopped == []


def test_nothing_but_its_leaves_stands_in_an_entrance(samples):
    is_door = samples.owners("Door")[samples.leaf_nodes] >= 0
    leaves, stopped = samples.leaves_by("Floor"), []
    for door in samples.named("Entrance"):
        own, ankle = leaves[door.above("Floor").row], door.box[0, 1] + 0.1
        own = own[(samples.leaf_boxes[own, 0, 1] < ankle) & (samples.leaf_boxes[own, 1, 1] > ankle) & ~is_door[own]]
        way = shapely.LineString([door.ahead(-0.2), door.ahead(0.2)]).buffer(door.size[0] / 2 - 0.01, cap_style="flat")
        if shapely.intersects(way, Solids(*samples.leaf_scopes(own), own >= 0).polygons()).any():
            stopped.append(door)
    assert stopped == []


def test_no_room_has_a_hole(samples, samples_folder):
    scenery = Scenery(samples_folder)
    floors = [floor for floor in samples.named("Floor") if FULL_SIZE or floor["level"] in (0, floor["storeys"] - 1)]
    assert [hole for floor in floors for hole in holes_in(floor, scenery)] == []


@pytest.mark.parametrize("ways", [[(1, 0, 0), (-1, 0, 0)], [(0, 1, 0)], [(0, -1, 0)]])
def test_a_face_that_looks_away_is_a_hole(ways, samples, samples_folder, monkeypatch):
    (floor,) = first_of(samples, "bungalow").below("Floor")
    scenery = Scenery(samples_folder)
    triangles = scenery.within(floor.box)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_turned = (normals @ np.transpose(ways) > 1e-3).any(axis=1)
    triangles[is_turned] = triangles[is_turned, ::-1]
    monkeypatch.setattr(scenery, "within", lambda box: triangles)
    assert {node for node, _ in holes_in(floor, scenery)} >= set(floor.below("Room"))


def shells(folder):
    """Where each storey, wall and roof is, and how many buildings have rooms."""
    trees = list(trees_of(folder))
    nodes = [node for tree in trees for node in tree.named("Floor", "Facade", "Roof")]
    places = sorted((node.name, *np.round([*node.box.ravel(), node.polygon.area], 4).tolist()) for node in nodes)
    return places, sum(bool(building.below("Room")) for tree in trees for building in tree.named("Building"))


def test_switching_interiors_on_moves_no_outer_wall(tmp_path):
    outlines = {
        "slanted": affinity.rotate(shapely.Polygon([(0, 0), (13, 0), (11, 10), (1, 8.5)]), 33),
        "notched": shapely.box(30, 0, 44, 12) - shapely.box(38, 7, 44, 12),
    }
    footprints = site(tmp_path, {name: (outline, {"height": 6}) for name, outline in outlines.items()}, ROW)
    for spec, count in ((objects("Row", [90, 0, 16], source=ROW), len(STYLES)), (footprints, 2)):
        off, on = (
            shells(generated(spec | {"interiors": {"enabled": is_on}}, tmp_path / "result")) for is_on in (False, True)
        )
        assert (on, off[1]) == ((off[0], count), 0)
        (tree,) = trees_of(tmp_path / "result")
        scenery = Scenery(tmp_path / "result")
        assert [hole for floor in tree.named("Floor") if floor["level"] < 2 for hole in holes_in(floor, scenery)] == []
        assert [node for building in tree.named("Building") for node in walk(building, 0.6).missed] == []
        if count == len(STYLES):
            (timbered,) = (building for building in tree.named("Building") if building["style"] == "timber")
            assert floors_of(timbered)[1].polygon.area > floors_of(timbered)[0].polygon.area + 1


def plan_of(house, snap):
    """Its rooms and doors, each with its level and its outline as `snap` rounds it."""

    def outline(node):
        return tuple(snap(node.box[:, ::2] - house.box[0, ::2]).ravel().tolist())

    rooms = frozenset((room["level"], outline(room), room["room_type"]) for room in house.below("Room"))
    doors = frozenset((door["level"], outline(door)) for door in house.below("Doorway"))
    return rooms, doors


def test_nearly_all_the_houses_of_one_job_have_plans_of_their_own(tmp_path):
    count = 500 if FULL_SIZE else 40
    generated(objects("House", [9.6, 6, 9], count, source=ROW), tmp_path)
    exact, coarse, outlines = [], [], []
    for tree in trees_of(tmp_path):
        for house in tree.named("Building"):
            assert "bedroom" in {room["room_type"] for room in house.below("Room")}, house
            bay = house.size[::2] / 3
            exact.append(plan_of(house, lambda corners: np.rint(100 * corners)))
            coarse.append(plan_of(house, lambda corners, bay=bay: np.rint(corners / bay))[0])
            outlines.append(frozenset(room[:2] for room in coarse[-1]))
    shares = [len(set(plans)) / count for plans in (exact, coarse, outlines)]
    print("\nDistinct plans: {:.1%} exactly, {:.1%} in whole bays, {:.1%} in bays without room types".format(*shares))
    assert len(exact) == count
    assert shares[0] >= 0.95
