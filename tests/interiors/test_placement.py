"""Nothing floats, overlaps, leaves its room, blocks a door, or stands tall before a window, in any outline."""

import numpy as np
import pytest
import shapely

from tests.interiors.buildings import is_hung, items_of, rooms_at
from tests.interiors.tree import polygons_of
from tests.library.geometry import NEAR
from tests.library.showroom import catalogue

HUNG = {entry.goal for entry in catalogue() if entry.place == "hangs"} | {"Cabinet", "Shelf", "Linen shelf"}
GROUPS = ("Table and chairs", "Table for two", "School place", "Workstation", "Cubicle", "Stall")
SIGNS = ("Exit sign", "Restroom sign")
TALL = 1.2
#: From a facade's face through its wall, and half a metre into the room.
WINDOW_DEPTH = 0.24 + 0.5


@pytest.fixture(scope="module", params=["samples", "every_type"])
def some(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def contents(some):
    """The items, lamps and open doors of each room. A door may open into the room that it leads from."""
    found = {room: items_of(room) + room.below("Lamp") for room in some.named("Room")}
    for floor in some.named("Floor"):
        rooms = floor.below("Room")
        doors = [door for room in rooms for door in room.below("Door")]
        for door, host in zip(doors, rooms_at(rooms, [door.ahead(0) for door in doors]), strict=True):
            found[host].append(door)
    return found


def overlapping(things):
    """The pairs that share some space. Things stand on rugs, so those only count against each other."""
    plans = shapely.buffer(polygons_of(things), -NEAR, join_style="mitre")
    return [
        (things[one], things[other])
        for one, other in shapely.STRtree(plans).query(plans, "intersects").T
        if one < other
        and (things[one].name == "Rug") == (things[other].name == "Rug")
        and min(things[one].box[1, 1], things[other].box[1, 1]) - max(things[one].box[0, 1], things[other].box[0, 1])
        > NEAR
    ]


def strip(node, near, far):
    """The floor from `near` to `far` before a node's middle, and as wide as it is."""
    side = (node.axes[0] * (node.size[0] / 2 - 2 * NEAR))[::2]
    return shapely.Polygon(
        [node.ahead(near) - side, node.ahead(near) + side, node.ahead(far) + side, node.ahead(far) - side]
    )


def meeting(items, areas):
    return [
        items[index] for index in shapely.STRtree(polygons_of(items)).query(np.array(areas, object), "intersects")[1]
    ]


def test_everything_stays_within_its_rooms_polygon_and_under_its_ceiling(contents):
    assert any(len(room.polygon.exterior.coords) > 5 for room in contents)
    outside = []
    for room, things in contents.items():
        is_in = shapely.covers(room.polygon.buffer(NEAR), polygons_of(things))
        outside += [
            one for one, fits in zip(things, is_in, strict=True) if not fits or one.box[1, 1] > room.box[1, 1] + NEAR
        ]
    assert outside == []


def test_items_stand_on_the_floor_or_hang_on_a_wall_and_lamps_on_the_ceiling(contents):
    def is_held(thing, room):
        if thing.name == "Lamp":
            return abs(thing.box[1, 1] - room.box[1, 1]) <= NEAR
        if thing.name == "Coffee table":
            return any(abs(thing.box[0, 1] - rug.box[1, 1]) <= NEAR for rug in room.below("Rug"))
        if thing.name != "Door" and is_hung(thing, room):
            behind = strip(thing, -thing.size[2] / 2 - 0.01, -thing.size[2] / 2 - 0.02)
            return thing.name in HUNG and not room.polygon.intersects(behind.buffer(-0.004))
        return thing.name == "Door" or abs(thing.box[0, 1] - room.box[0, 1]) <= NEAR

    assert [thing for room, things in contents.items() for thing in things if not is_held(thing, room)] == []


def test_no_two_things_overlap(contents):
    assert [pair for things in contents.values() for pair in overlapping(things)] == []


def test_the_check_for_overlaps_finds_a_part_in_its_group(some):
    group = some.named("Workstation")[0]
    assert len(overlapping([group, *group.children])) == 2


def test_the_parts_of_a_group_keep_apart_and_within_it(some):
    groups = some.named(*GROUPS)
    assert groups
    assert [
        one for one in groups if not shapely.covers(one.polygon.buffer(NEAR), polygons_of(one.children)).all()
    ] == []
    assert [pair for group in groups for pair in overlapping(group.children)] == []


def test_nothing_stands_in_a_door_or_hangs_over_an_opening(some):
    blocking = []
    for floor in some.named("Floor"):
        items = [(item, is_hung(item, room)) for room in floor.below("Room") for item in items_of(room)]
        hung = [item for item, is_up in items if is_up]
        low = [item for item, _ in items if item.name != "Rug" and item.box[0, 1] < floor.box[0, 1] + 2]
        ways = floor.below("Doorway")
        lanes = [strip(way, -0.6, 0.6) for way in ways if way["way"] == "door"]
        blocking += meeting(low, lanes + [strip(way, 0, -0.84) for way in floor.below("Entrance")])
        blocking += meeting(hung, [strip(way, -0.1, 0.1) for way in ways])
    assert blocking == []


def test_nothing_tall_stands_or_hangs_right_before_a_window(some):
    tall = []
    for floor in some.named("Floor"):
        windows = floor.below("Window", "Shop front")
        middles = shapely.centroid(polygons_of(windows))
        for room in floor.below("Room"):
            high = [item for item in items_of(room) if item.box[1, 1] - room.box[0, 1] > TALL + NEAR]
            own = np.flatnonzero(shapely.dwithin(room.polygon, middles, 0.26))
            tall += meeting(high, [strip(windows[place], 0, NEAR - WINDOW_DEPTH) for place in own])
    assert tall == []


def test_an_open_door_is_by_a_doorway_and_leaves_it_clear(some):
    doors = [door for door in some.named("Door") if door.parent.name == "Room"]
    assert doors
    for door in doors:
        doorway = min(door.parent.below("Doorway"), key=lambda way: way.polygon.distance(door.polygon))
        assert doorway.polygon.distance(door.polygon) < 0.3, door
        assert door.polygon.distance(shapely.LineString([doorway.ahead(0), doorway.ahead(0.6)])) > 0.3, door


def test_a_sign_hangs_on_the_wall_of_one_room(some):
    for floor in some.named("Floor"):
        rooms = polygons_of(floor.below("Room"))
        for sign in floor.below(*SIGNS):
            (host,) = rooms[shapely.contains_xy(rooms, *sign.ahead(0))]
            assert host.boundary.distance(sign.polygon) < NEAR, sign
