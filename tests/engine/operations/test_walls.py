"""What a wall knows of its solid, and the faces of solids that have outlines."""

import numpy as np
import pytest

from tests.engine.operations.support import NORTH, X, Y, Z, box, filled, run, shape, shapes, value

L = "s.l_shape(3, 4).extrude(6)"
GABLE = "s.resize(x=6).extrude(6).face('front').outline([(0, 0), (1, 0), (1, 0.5), (0.5, 1), (0, 0.5)])"


def of_each(parts, expression):
    return run(f"for part in {parts}:\n    part.mark('Part', value={expression})").values("Part")


def test_a_wall_knows_the_inner_angles_at_its_ends():
    corners = "(part.corner_left, part.corner_right)"
    assert of_each("s.extrude(3).sides()", corners) == [[90, 90]] * 4
    assert of_each(f"{L}.sides()", corners) == [[90, 90], [90, 90], [90, 270], [270, 90], [90, 90], [90, 90]]
    triangle = "s.outline([(0, 1), (1, 1), (0, 0)]).extrude(3)"
    assert of_each(f"{triangle}.sides()", corners) == [[90, 45], [45, 45], [45, 90]]
    assert of_each("s.courtyard(3).extrude(3).sides()[4:]", corners) == [[270, 270]] * 4


def test_a_part_has_a_corner_only_where_it_reaches_its_walls_end():
    bays = f"{L}.sides()[2].repeat('y', 3)[1].repeat('x', 2.3)"
    assert of_each(bays, "(part.corner_left, part.corner_right)") == [[90, 180], [180, 180], [180, 270]]
    assert value(f"[{L}.face('front').face('front').inset(1).corner_left, s.corner_left]") == [180, 180]
    assert value(f"{L}.sides()[3].face('front').corner_left") == 270
    assert value(f"{L}.sides()[3].turn(2).corner_left") == 180


def test_a_wall_knows_what_it_faces_and_so_does_whatever_is_made_from_it():
    assert of_each("s.extrude(3).sides()", "part.faces") == ["street", "side", "back", "side"]
    assert of_each("s.courtyard(3).extrude(3).sides()", "part.faces")[3:] == ["side", *["courtyard"] * 4]
    assert of_each("s.l_shape(3).turn(2).extrude(3).sides()", "part.faces").count("street") == 2
    assert of_each("s.extrude(3).face('back').extrude(1).sides()", "part.faces") == ["back"] * 4
    assert value("[s.faces, s.roof_part]") == ["", ""]


def test_the_sides_of_an_extruded_gable_lie_on_its_edges():
    sides = shapes(f"{GABLE}.extrude(0.5).sides()")
    assert np.allclose([side.size for side in sides], [(length, 0.5, 0) for length in (6, 3, 18**0.5, 18**0.5, 3)])
    slab = f"{GABLE}.extrude(0.5)"
    shell = filled(f"[*{slab}.sides(), {slab}.face('front'), {slab}.face('back')]")
    assert (shell.is_closed, shell.volume) == (True, pytest.approx(27 * 0.5))


@pytest.mark.parametrize("quarters", range(4))
def test_a_turned_gable_stays_where_it_was(quarters):
    still, turned = filled(f"[{GABLE}.extrude(2)]"), filled(f"[{GABLE}.extrude(2).turn({quarters})]")
    assert (turned.is_closed, turned.volume) == (True, pytest.approx(54))
    assert turned.heights_over(3.1, 11.2) == pytest.approx(still.heights_over(3.1, 11.2))
    assert len(shapes(f"{GABLE}.extrude(2).turn({quarters}).sides()")) == 5


def test_a_face_of_an_outline_is_the_wall_that_best_faces_that_way():
    assert box(f"{L}.face('front')") == ((0, 0, 10), (10, 6, 10))
    assert box(f"{L}.face('back')") == ((3, 0, 6), (10, 6, 6))
    assert box(f"{L}.box().face('back')") == ((0, 0, 0), (10, 6, 0))
    assert shape(f"{L}.face('right')").axes == (NORTH, Y, X)
    right, bottom = (f"{GABLE}.resize(y=8).extrude(2).face('{name}')" for name in ("left", "bottom"))
    assert (box(right), shape(right).axes[0]) == (((2, 0, 10), (2, 4, 12)), Z)
    assert (box(bottom), value(f"{bottom}.pitch"), shape(bottom).size) == (((2, 0, 10), (8, 0, 12)), 180, (6, 0, 2))


def test_a_round_wall_is_shaded_as_a_curve_in_all_its_parts_and_an_octagon_is_not():
    def strays(parts):
        corners = filled(parts).corners.reshape(-1, 8)
        corners = corners[np.abs(corners[:, 4]) < 0.5]
        radial = corners[:, [0, 2]] - 5
        return np.abs(radial / np.linalg.norm(radial, axis=1, keepdims=True) - corners[:, [3, 5]]).max()

    assert strays("[s.ellipse().extrude(4)]") < 1e-5
    assert strays("[bay for wall in s.ellipse(16).extrude(4).sides() for bay in wall.repeat('x', 0.6)]") < 1e-3
    assert strays("[s.ellipse(8).extrude(4)]") > 0.3


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("s.mark('M', on=s.faces == 'front')", "faces is never 'front'"),
        ("s.mark('M', on=s.roof_part in ('wall', 'slopes'))", "roof_part is never 'slopes'"),
        ("s.roof('hip')", "these shapes are never used"),
    ],
)
def test_the_slips_of_a_newcomer_get_a_warning(statement, message):
    assert [found.message for found in run(statement).diagnostics] == [message]
