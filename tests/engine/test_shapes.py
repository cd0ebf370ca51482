"""The operations on shapes, against answers worked out by hand. The tile is flat, and 10 m a side."""

import pytest

from tests.engine.support import X, Y, Z, derive, start_rule

WEST, DOWN, NORTH = (-1, 0, 0), (0, -1, 0), (0, 0, -1)
#: From (1, 0, 3) to (9, 3, 7).
BOX = "s.resize(x=8, z=4).extrude(3)"
#: The box's right side: 4 wide and 3 high, in the plane x = 9.
WALL = f"{BOX}.sides()[1]"


def marked(shapes):
    """A node for each of a sequence of shapes, in order."""
    body = f'for place, one in enumerate({shapes}):\n    one.mark("M", place=place, index=one.index, count=one.count)'
    return sorted(derive(start_rule(body)).named("M"), key=lambda node: node.attributes["place"])


def scope(shape):
    (node,) = marked(f"[{shape}]")
    return node.origin, node.axes, node.size


@pytest.mark.parametrize(
    ("shape", "origin", "size"),
    [
        ("s", (0, 0, 0), (10, 0, 10)),
        ("s.resize(x=4)", (3, 0, 0), (4, 0, 10)),
        ("s.resize(z=14)", (0, 0, -2), (10, 0, 14)),
        ("s.move(y=2).extrude(6).resize(y=1)", (0, 2, 0), (10, 1, 10)),
        ("s.inset(1.5)", (1.5, 0, 1.5), (7, 0, 7)),
        ("s.inset(-1)", (-1, 0, -1), (12, 0, 12)),
        ("s.extrude(3)", (0, 0, 0), (10, 3, 10)),
        ("s.extrude(0)", (0, 0, 0), (10, 0, 10)),
        (BOX, (1, 0, 3), (8, 3, 4)),
        (f"{BOX}.extrude(5)", (1, 0, 3), (8, 5, 4)),
        (f"{BOX}.inset(1)", (2, 0, 4), (6, 3, 2)),
        (f"{BOX}.top()", (1, 3, 3), (8, 0, 4)),
        (f"{BOX}.top().extrude(2)", (1, 3, 3), (8, 2, 4)),
        (f"{BOX}.resize(x=0).extrude(2)", (5, 0, 3), (2, 3, 4)),
        (f"{BOX}.turn(4)", (1, 0, 3), (8, 3, 4)),
    ],
)
def test_an_operation_gives_this_scope_and_keeps_the_axes(shape, origin, size):
    assert scope(shape) == (origin, (X, Y, Z), size)


@pytest.mark.parametrize(
    ("shape", "origin", "size"),
    [
        (f"{WALL}.extrude(0.5)", (9, 0, 7), (4, 3, 0.5)),
        (f"{WALL}.inset(1)", (9, 1, 6), (2, 1, 0)),
        (f"{WALL}.resize(x=2, y=1)", (9, 0, 6), (2, 1, 0)),
        (f"{WALL}.move(x=1, y=2, z=3)", (12, 2, 6), (4, 3, 0)),
        (f'{WALL}.split("x", 1, flex())[1]', (9, 0, 6), (3, 3, 0)),
        (f"{WALL}.extrude(1).top()", (9, 3, 7), (4, 0, 1)),
        (f"{BOX}.turn(1)", (1, 0, 7), (4, 3, 8)),
        (f"{BOX}.turn(-3)", (1, 0, 7), (4, 3, 8)),
    ],
)
def test_operations_work_in_the_shapes_own_axes(shape, origin, size):
    assert scope(shape) == (origin, (NORTH, Y, X), size)


def test_sides_run_front_right_back_left_with_x_along_the_wall_and_z_outward():
    assert [(side.origin, side.axes, side.size) for side in marked(f"{BOX}.sides()")] == [
        ((1, 0, 7), (X, Y, Z), (8, 3, 0)),
        ((9, 0, 7), (NORTH, Y, X), (4, 3, 0)),
        ((9, 0, 3), (WEST, Y, NORTH), (8, 3, 0)),
        ((1, 0, 3), (Z, Y, WEST), (4, 3, 0)),
    ]


def test_named_faces_are_the_sides_the_top_and_the_bottom():
    for index, name in enumerate(("front", "right", "back", "left")):
        assert scope(f'{BOX}.face("{name}")') == scope(f"{BOX}.sides()[{index}]")
    assert scope(f'{BOX}.face("top")') == scope(f"{BOX}.top()")
    assert scope(f'{BOX}.face("bottom")') == ((9, 0, 3), (WEST, DOWN, Z), (8, 0, 4))


@pytest.mark.parametrize(
    ("sizes", "extents"),
    [
        ("2, 3", [(0, 2), (2, 3)]),
        ("flex(), 2, flex()", [(0, 4), (4, 2), (6, 4)]),
        ("flex(3), 2, flex()", [(0, 6), (6, 2), (8, 2)]),
        ("6, 6", [(0, 6), (6, 4)]),
        ("12, 1", [(0, 10)]),
        ("7, flex(), 7, 7", [(0, 7), (7, 3)]),
        ("0, flex(0), flex()", [(0, 10)]),
        ("*[0.1] * 3, 9.7, flex()", [(0, 0.1), (0.1, 0.1), (0.2, 0.1), (0.3, 9.7)]),
    ],
)
def test_a_split_shares_out_the_rest_and_cuts_short_what_does_not_fit(sizes, extents):
    assert [(part.origin[0], part.size[0]) for part in marked(f's.split("x", {sizes})')] == extents


@pytest.mark.parametrize(("size", "count"), [(2, 5), (3, 3), (2.8, 4), (4, 3), (4.01, 2), (20, 1), (1000, 1)])
def test_a_repeat_makes_the_nearest_number_of_equal_children(size, count):
    children = marked(f's.repeat("z", {size})')
    assert [child.origin[2] for child in children] == pytest.approx([10 * index / count for index in range(count)])
    assert [child.size[2] for child in children] == pytest.approx([10 / count] * count)


@pytest.mark.parametrize(
    ("shapes", "places"),
    [
        ("[s]", [(0, 1)]),
        ('s.repeat("x", 3)', [(0, 3), (1, 3), (2, 3)]),
        (f"{BOX}.sides()", [(0, 4), (1, 4), (2, 4), (3, 4)]),
        (f'{WALL}.repeat("y", 1.5)', [(0, 2), (1, 2)]),
        (f'{WALL}.extrude(1).split("x", 1, flex())', [(1, 4), (1, 4)]),
    ],
)
def test_index_and_count_come_from_the_last_repeat_or_sides(shapes, places):
    assert [(node.attributes["index"], node.attributes["count"]) for node in marked(shapes)] == places


def test_rounding_error_does_not_decide_a_repeats_tie():
    assert len(marked('s.resize(x=0.3).repeat("x", 0.2)')) == 2


def test_index_and_count_reach_the_rule_for_a_goal():
    top = '@rule("Bay")\ndef bay(s):\n    s.mark("M", value=[s.index, s.count])'
    assert derive(start_rule('for bay in s.repeat("x", 5):\n    bay.goal("Bay")', top)).values("M") == [[0, 2], [1, 2]]


def test_operations_never_change_their_own_shape():
    body = 'others = [s.extrude(3), s.inset(1), s.resize(x=1), s.move(y=1), s.split("x", 1, 2)]\ns.mark("M")'
    (node,) = derive(start_rule(body)).named("M")
    assert (node.origin, node.size) == ((0, 0, 0), (10, 0, 10))


@pytest.mark.parametrize(
    ("shape", "primitive", "normal", "size"),
    [
        (BOX, "box", Z, (8, 3, 4)),
        (f"{BOX}.top()", "quad", Y, (8, 4, 0)),
        (f'{BOX}.face("bottom")', "quad", DOWN, (8, 4, 0)),
        (WALL, "quad", X, (4, 3, 0)),
        (f"{BOX}.resize(x=0)", "quad", X, (4, 3, 0)),
    ],
)
def test_fill_draws_a_box_or_one_face_that_looks_outward(shape, primitive, normal, size):
    (leaf,) = derive(start_rule(f"{shape}.fill(STONE)")).leaves
    assert (leaf.primitive, leaf.axes[2], leaf.size, leaf.node.name) == (primitive, normal, size, "Start")


def test_a_mark_has_no_geometry():
    derived = derive(start_rule('s.extrude(2).mark("Spawn")'))
    assert (derived.counts(), derived.leaves) == ({"Spawn": 1}, [])


@pytest.mark.parametrize(
    "nothing",
    ["s.inset(5)", "s.inset(7)", "s.resize(x=0)", 's.split("x", 10, 1)[1]', "s.sides()[0]", f"{WALL}.top()"],
)
def test_a_shape_cut_down_to_nothing_derives_nothing(nothing):
    body = f"""
        gone = {nothing}
        for shape in (gone, gone.extrude(2), gone.resize(x=1, y=1, z=1), gone.inset(-9), gone.extrude(-1)):
            shape.fill(STONE)
            shape.mark("M")
            shape.goal("Start")
            for child in shape.repeat("x", shape.size.x / 2):
                child.mark("M")
            for child in [*shape.sides(), *shape.split("x", 1, flex())]:
                child.fill(STONE)
    """
    derived = derive(start_rule(body))
    assert (derived.counts(), derived.leaves, derived.diagnostics) == ({}, [], [])


def test_a_shape_may_be_nothing_where_its_neighbours_are_not():
    derived = derive(start_rule('s.inset(2 * col).mark("M")\ns.inset(2 * col).fill(STONE)'), tiles=5)
    assert [node.size[0] for node in derived.named("M")] == [leaf.size[0] for leaf in derived.leaves] == [10, 6, 2]
