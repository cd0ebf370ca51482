"""Furniture that belongs together stands together."""

import numpy as np
import pytest
import shapely

from cityloom.base.errors import CityloomError
from tests.interiors.buildings import items_of, objects
from tests.library.geometry import NEAR
from tests.pipeline.cities import grammar


def seen_from(item, other):
    """How far another's middle is to an item's right, and before it."""
    return (item.axes @ (other.centre - item.centre))[::2]


def faces(item, other):
    return item.axes[2] @ other.axes[2] < -0.9 and seen_from(item, other)[1] > 0


def of_type(tree, room_type):
    return [room for room in tree.named("Room") if room["room_type"] == room_type]


def test_the_television_faces_the_sofa_across_a_table_on_a_rug(samples):
    rooms = [room for room in of_type(samples, "living") if room["suite"] != "studio"]
    whole, in_line, free = 0, 0, 0
    for room in rooms:
        (sofa,), screens, tables = room.below("Sofa"), room.below("Television"), room.below("Coffee table")
        assert all(faces(sofa, screen) for screen in screens), room
        for table in tables:
            (rug,) = room.below("Rug")
            assert rug.polygon.contains(table.polygon), room
            assert abs(seen_from(sofa, table)[0]) < 0.15, room
            assert 0.3 < sofa.polygon.distance(table.polygon) < 0.9, room
        if screens and tables:
            aside, ahead = seen_from(sofa, screens[0])
            assert seen_from(sofa, tables[0])[1] < ahead, room
            whole, in_line = whole + 1, in_line + (abs(aside) < sofa.size[0] / 2)
            free += room.polygon.boundary.distance(sofa.polygon) > 0.5
    assert whole > 0.8 * len(rooms)
    assert in_line > 0.7 * whole
    assert free > 0


def test_nightstands_touch_the_head_of_their_bed(samples):
    counts = []
    for room in of_type(samples, "bedroom"):
        (bed,), stands = room.below("Bed"), room.below("Nightstand")
        for stand in stands:
            assert bed.polygon.distance(stand.polygon) < NEAR, room
            assert seen_from(bed, stand)[1] == pytest.approx((stand.size[2] - bed.size[2]) / 2, abs=NEAR), room
        assert len({seen_from(bed, stand)[0] > 0 for stand in stands}) == len(stands), room
        counts.append(len(stands))
    assert counts.count(2) > 0.25 * len(counts) > 0
    assert counts.count(0) < 0.4 * len(counts)


def test_a_kitchen_is_one_run_and_some_turn_a_corner(samples):
    turning = 0
    for room in of_type(samples, "kitchen"):
        units = [item for item in items_of(room) if item.name in ("Counter", "Stove", "Dishwasher")]
        assert shapely.union_all([unit.polygon.buffer(NEAR) for unit in units]).geom_type == "Polygon", room
        turning += any(abs(unit.axes[2] @ units[0].axes[2]) < 0.1 for unit in units)
    assert turning > 0


def test_nearly_every_bathroom_has_a_bath_or_a_shower_and_studio_a_bed(samples):
    assert np.mean([bool(room.below("Bathtub", "Shower")) for room in of_type(samples, "bathroom")]) > 0.85
    assert np.mean([bool(room.below("Bed")) for room in of_type(samples, "living") if room["suite"] == "studio"]) > 0.7


def test_chairs_face_their_table(every_type):
    for group in every_type.named("Table and chairs", "Table for two", "School place", "Workstation", "Cubicle"):
        (table,) = group.below("Table", "Desk", "Cafe table", "School desk", "Lab bench")
        chairs = group.below("Chair", "Office chair", "Stool")
        assert chairs, group
        assert all(shapely.contains_xy(table.polygon, *chair.ahead(0.45)) for chair in chairs), group


def test_pupils_face_the_board_and_pews_the_altar(every_type):
    for room_type, seat, head in (("classroom", "Chair", "Blackboard"), ("nave", "Pew", "Altar")):
        rooms = [room for room in of_type(every_type, room_type) if room.below(head)]
        facing = [faces(one, room.below(head)[0]) for room in rooms for one in room.below(seat)]
        assert len(facing) > 10
        assert np.mean(facing) > 0.8


def living_room(*lines):
    source = grammar("""
        @rule("Furnishing")
        def furnish(s, room_type=""):
            if room_type != "living":
                return
            one = s.put(1.6, 0.8, 0.6, at="middle")
            one.mark("One")
    """)
    return objects("House", [12, 3, 12], source=source.rstrip() + "".join(f"\n    {line}" for line in lines) + "\n")


def test_beside_is_flush_before_is_in_line_and_both_give_nothing_where_they_cannot_be_met(grow):
    tree = grow(
        living_room(
            's.put(0.4, 0.5, 0.4, beside=one).mark("Beside")',
            's.put(0.6, 0.4, 0.5, before=one, gap=0.9).mark("Before")',
            's.put(0.6, 0.4, 0.5, before=one, gap=50).mark("Missing")',
            's.put(0.4, 0.5, 0.4, beside=s.put(50, 1, 1)).mark("Missing")',
            's.put(0.4, 0.5, 0.4, before=s.put(50, 1, 1)).mark("Missing")',
        )
    )
    (one,), (beside,), (before,) = (tree.named(name) for name in ("One", "Beside", "Before"))
    assert np.abs(seen_from(one, beside)) == pytest.approx([1, 0.1], abs=0.011)
    assert seen_from(one, before) == pytest.approx([0, 0.3 + 0.9 + 0.25], abs=0.011)
    assert faces(one, before)
    assert tree.named("Missing") == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("beside=one, before=one", "only one of opposite, beside and before"),
        ("before=one, gap=-1", "negative"),
        ("beside=3", "a shape for 'beside', not a number"),
    ],
)
def test_odd_arguments_are_errors_at_their_line(arguments, words, grow):
    with pytest.raises(CityloomError, match=words) as caught:
        grow(living_room(f's.put(0.4, 0.5, 0.4, {arguments}).mark("Odd")'))
    assert "rules.py:" in str(caught.value)
