"""Nothing floats, overlaps, pierces a wall, blocks a door, or stands tall before a window."""

from itertools import combinations

import numpy as np
import pytest

from tests.interiors.buildings import grown, is_hung, items_of
from tests.library.geometry import NEAR, entering, holds

HUNG = {"Cabinet", "Picture", "Mirror", "Whiteboard"}
SIGNS = ("Exit sign", "Restroom sign")
TALL = 1.2
#: From a facade's face through its wall, and half a metre into the room.
WINDOW_DEPTH = 0.24 + 0.5


@pytest.fixture(scope="module")
def drawn(tree, rooms):
    """The box around the leaves of each item, open door, lamp and sign."""
    things = [thing for room in rooms for thing in items_of(room) + room.below("Door", "Lamp")] + tree.named(*SIGNS)
    is_thing, owners = np.zeros(len(tree.boxes), bool), tree.leaf_nodes.copy()
    is_thing[[thing.row for thing in things]] = True
    while (climbing := (owners >= 0) & ~is_thing[owners]).any():
        owners[climbing] = tree.nodes["parent"][owners[climbing]]
    low, high = np.full((len(is_thing) + 1, 3), np.inf), np.full((len(is_thing) + 1, 3), -np.inf)
    np.minimum.at(low, owners, tree.leaf_boxes[:, 0])
    np.maximum.at(high, owners, tree.leaf_boxes[:, 1])
    return {thing: np.array([low[thing.row], high[thing.row]]) for thing in things}


@pytest.fixture(scope="module")
def contents(tree, drawn):
    """The things in each room. A sign belongs to the room that it hangs in."""
    found = {room: items_of(room) + room.below("Door", "Lamp") for room in tree.named("Room")}
    for sign in tree.named(*SIGNS):
        hosts = [room for room in sign.above("Floor").below("Room") if holds(room.box, np.array([sign.centre] * 2))]
        assert len(hosts) == 1, sign
        found[hosts[0]].append(sign)
    return found


def meet(one, other):
    return entering(one[None], other)[0]


def test_everything_is_drawn_and_stays_within_its_room(contents, drawn):
    assert [thing for thing, box in drawn.items() if not np.isfinite(box).all()] == []
    assert [thing for room, things in contents.items() for thing in things if not holds(room.box, drawn[thing])] == []


def test_items_stand_on_the_floor_or_hang_on_a_wall_and_lamps_on_the_ceiling(contents, drawn):
    def is_held(thing, room):
        if thing.name == "Lamp":
            return abs(drawn[thing][1, 1] - room.box[1, 1]) <= NEAR
        if thing.name in HUNG or thing.name in SIGNS:
            back = thing.axes[2]
            return abs((drawn[thing] @ back).min() - (room.box @ back).min()) <= NEAR
        return thing.name == "Door" or abs(drawn[thing][0, 1] - room.box[0, 1]) <= NEAR

    assert [thing for room, things in contents.items() for thing in things if not is_held(thing, room)] == []


def test_nothing_hangs_over_an_opening(contents):
    over = []
    for room, things in contents.items():
        for thing in (thing for thing in things if thing.name in HUNG or thing.name in SIGNS):
            gaps = room.above("Floor").below("Window", "Shop front", "Entrance", "Doorway")
            over += [(thing, gap) for gap in gaps if _is_behind(gap, thing)]
    assert over == []


def _is_behind(gap, thing):
    # A facade's openings are flat, and lie in the outer face of the wall.
    return meet(gap.box, thing.before(0.3 if gap.name != "Doorway" else 0.05, side=(2, -1)))


def test_no_two_things_overlap(contents, drawn):
    pairs = (pair for things in contents.values() for pair in combinations(things, 2))
    assert [(one, other) for one, other in pairs if meet(drawn[one], drawn[other])] == []


def test_the_parts_of_a_group_keep_apart_and_within_it(tree):
    groups = tree.named("Table and chairs", "Workstation", "Cubicle", "Stall")
    assert groups
    assert [part for group in groups for part in group.children if not holds(group.box, part.box)] == []
    pairs = (pair for group in groups for pair in combinations(group.children, 2))
    assert [(one, other) for one, other in pairs if meet(one.box, other.box)] == []


def test_no_item_stands_within_an_agents_width_of_a_doorway_or_the_entrance(tree, drawn):
    blocking = []
    for floor in tree.named("Floor"):
        items = [item for room in floor.below("Room") for item in items_of(room)]
        boxes = np.reshape([drawn[item] for item in items], (-1, 2, 3))
        ways = [way.before(0.6, side=(2, sign)) for way in floor.below("Doorway") for sign in (1, -1)]
        ways += [way.before(0.24 + 0.6, side=(2, -1)) for way in floor.below("Entrance")]
        blocking += [items[index] for way in ways for index in np.flatnonzero(entering(boxes, way))]
    assert blocking == []


def test_an_open_door_is_hinged_at_its_doorway_and_leaves_it_clear(tree, drawn):
    doors = [door for door in tree.named("Door") if door.parent.name == "Room"]
    assert doors
    for door in doors:
        (doorway,) = door.parent.below("Doorway")
        assert meet(drawn[door], grown(doorway.box, 0.15)), door
        assert not meet(drawn[door], doorway.before(0.6, 0.6)), door


def test_nothing_tall_stands_right_before_a_window(tree, drawn):
    tall = []
    for floor in tree.named("Floor"):
        items = [(item, room) for room in floor.below("Room") for item in items_of(room)]
        high = [item for item, room in items if drawn[item][1, 1] - room.box[0, 1] > TALL + NEAR or is_hung(item, room)]
        boxes = np.reshape([drawn[item] for item in high], (-1, 2, 3))
        for window in floor.below("Window", "Shop front"):
            view = window.before(WINDOW_DEPTH, side=(2, -1))
            tall += [(high[index], window) for index in np.flatnonzero(entering(boxes, view))]
    assert tall == []
