"""Ls, Us and courtyards."""

import pytest

from tests.engine.operations.support import NORTH, WEST, X, Z, boxes, drawn, fault, filled, shapes

#: Each mass with its area and its perimeter.
MASSES = {
    "s.l_shape(3, 4)": (58, 40),
    "s.l_shape(rel(0.2))": (36, 40),
    "s.u_shape(3, 4)": (76, 52),
    "s.courtyard(3, 4)": (92, 52),
    "s.courtyard(3, 4).inset(0.5)": (66, 52),
    "s.l_shape(3, 4).inset(1)": (22, 32),
    "s.l_shape(3, 4).inset(1.75)": (3.25, 14),
    "s.l_shape(3, 4).inset(-1)": (102, 48),
    "s.courtyard(3, 4).inset(-1)": (144, 48),
    "s.u_shape(3, 4).resize(x=20, z=5)": (76, 56),
    "s.u_shape(3, 4).turn(1).move(x=7)": (76, 52),
    "s.u_shape(3, 4).rotate('y', 25)": (76, 52),
    "s.u_shape(3, 4).setback(front=5)": (30, 32),
    "s.courtyard(3, 4).split('x', 4, 2, 4)[1]": (16, 24),
    "s.courtyard(3, 0)": (60, 52),
    "s.courtyard(5)": (100, 40),
    "s.l_shape(12)": (100, 40),
}


@pytest.mark.parametrize(("mass", "figures"), MASSES.items())
def test_a_mass_is_a_closed_prism_with_no_face_inside(mass, figures):
    area, perimeter = figures
    assert filled(f"[{mass}]").area_vectors.sum(axis=0) == pytest.approx((0, area, 0), abs=1e-3)
    solid = filled(f"[{mass}.extrude(2)]")
    assert (solid.volume, solid.area) == pytest.approx((2 * area, 2 * area + 2 * perimeter), abs=1e-3)
    assert solid.is_closed


@pytest.mark.parametrize(("mass", "figures"), MASSES.items())
def test_the_sides_top_and_bottom_of_a_mass_close_it_and_its_wings_fill_it(mass, figures):
    area, perimeter = figures
    shell = drawn(f"m = {mass}.extrude(2)\nfor f in [*m.sides(), m.top(), m.face('bottom')]:\n    f.fill(STONE)")
    assert (shell.volume, shell.area) == pytest.approx((2 * area, 2 * area + 2 * perimeter), abs=1e-3)
    assert shell.is_closed
    assert sum(wing.size[0] * wing.size[2] for wing in shapes(f"{mass}.wings()")) == pytest.approx(area)


def test_the_walls_of_an_l_go_round_it_from_the_front():
    sides = "s.l_shape(3, 4).extrude(2).sides()"
    assert [wall.axes[2] for wall in shapes(sides)] == [Z, X, NORTH, X, NORTH, WEST]
    assert [(wall.attributes["index"], wall.attributes["count"]) for wall in shapes(sides)] == [
        (i, 6) for i in range(6)
    ]
    assert boxes(sides) == [
        ((0, 0, 10), (10, 2, 10)),
        ((10, 0, 6), (10, 2, 10)),
        ((3, 0, 6), (10, 2, 6)),
        ((3, 0, 0), (3, 2, 6)),
        ((0, 0, 0), (3, 2, 0)),
        ((0, 0, 0), (0, 2, 10)),
    ]


def test_the_wings_of_a_courtyard_face_outward_and_do_not_overlap():
    wings = "s.courtyard(3, 4).wings()"
    assert [wing.axes[2] for wing in shapes(wings)] == [Z, X, NORTH, WEST]
    assert boxes(wings) == [
        ((0, 0, 6), (10, 0, 10)),
        ((7, 0, 4), (10, 0, 6)),
        ((0, 0, 0), (10, 0, 4)),
        ((0, 0, 4), (3, 0, 6)),
    ]


def test_storeys_and_cells_keep_the_notch_and_those_inside_it_are_nothing():
    assert filled("s.u_shape(3, 4).extrude(6).repeat('y', 2)").volume == pytest.approx(76 * 6)
    cells = "[cell for row in s.l_shape(4).repeat('z', 2) for cell in row.repeat('x', 2)]"
    assert (len(shapes(cells)), filled(cells).area) == (16, 64)
    assert shapes("[s.courtyard(2).inset(1), s.l_shape(0)]") == []


def test_anything_with_a_plan_can_become_a_mass():
    assert filled("[s.l_shape(3, 4).strip('front', 4).u_shape(1)]").area == 16
    assert filled("[s.courtyard(5).l_shape(3, 4)]").area == 58
    assert filled("[s.l_shape(3, 4).u_shape(1)]").area == 22
    for shape in ("s.extrude(3).face('front')", "s.roof('hip')[0].extrude(1)"):
        assert "only a lot, or a solid" in fault(f"{shape}.u_shape(1).fill(STONE)")
