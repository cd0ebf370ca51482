"""Shapes whose plan or front is a polygon, against areas and volumes worked out by hand."""

import numpy as np
import pytest

from tests.engine.operations.support import box, boxes, drawn, fault, filled, run, shapes, value

#: On the 10 m tile: an L whose back right quarter is missing, and a right triangle with its right angle back left.
L = "s.outline([(0, 0), (0.5, 0), (0.5, 0.5), (1, 0.5), (1, 1), (0, 1)])"
TRIANGLE = "s.outline([(0, 0), (1, 0), (0, 1)])"
GABLE = "s.extrude(4).face('front').outline([(0, 0), (1, 0), (0.25, 1)])"
RING = f"{L}.courtyard(1)"


@pytest.mark.parametrize(("plan", "area"), [(L, 75), (TRIANGLE, 50), (RING, 75 - 39)])
def test_a_lot_fills_as_one_upward_face_and_a_solid_as_a_closed_prism(plan, area):
    assert filled(f"[{plan}]").area_vectors.sum(axis=0) == pytest.approx([0, area, 0], abs=1e-4)
    assert filled(f"[{plan}]").area == pytest.approx(area)
    prism = filled(f"[{plan}.extrude(3)]")
    assert prism.is_closed
    assert prism.volume == pytest.approx(3 * area)
    assert ((prism.area_vectors * prism.corners[:, 0, 3:6]).sum(axis=1) > 0).all()


@pytest.mark.parametrize(
    "step", ["", ".turn(1)", ".turn(2)", ".turn(3)", ".face('bottom')", ".turn(1).face('bottom').turn(3)"]
)
def test_turning_a_shape_leaves_its_polygon_where_it_was(step):
    face = filled(f"[{L}{step}]")
    covered = [len(face.heights_over(x, z)) for x, z in ((2.1, 2.3), (7.1, 2.3), (7.1, 7.3), (2.1, 7.3))]
    assert covered == [1, 0, 1, 1]


def test_a_polygon_moves_and_stretches_with_its_box():
    face = filled(f"[{TRIANGLE}.resize(x=4).move(z=5, y=1)]")
    assert {tuple(corner) for corner in face.positions[0].round(5).tolist()} == {(3, 1, 5), (7, 1, 5), (3, 1, 15)}


@pytest.mark.parametrize("step", ["", ".face('back')", ".extrude(2).move(z=-2)"])
def test_a_wall_can_have_an_outline_too(step):
    wall = filled(f"[{GABLE}{step}]")
    assert {(x, y) for x, y, _ in wall.positions.reshape(-1, 3).round(5).tolist()} == {(0, 0), (10, 0), (2.5, 4)}
    if "extrude" in step:
        assert (wall.is_closed, wall.volume) == (True, pytest.approx(40))
    else:
        assert wall.area_vectors.sum(axis=0) == pytest.approx([0, 0, -20 if step else 20], abs=1e-4)


def test_there_is_a_side_on_each_edge_and_it_faces_out():
    sides = shapes(f"{TRIANGLE}.extrude(2).sides()")
    found = sorted((round(side.size[0], 3), *np.round(side.axes[2], 3) + 0.0) for side in sides)
    assert found == [(10, -1, 0, 0), (10, 0, 0, -1), (14.142, 0.707, 0, 0.707)]
    assert [(side.attributes["index"], side.attributes["count"]) for side in sides] == [(0, 3), (1, 3), (2, 3)]
    assert len(shapes(f"{RING}.extrude(2).sides()")) == 12


def test_splitting_cuts_the_polygon_and_a_part_that_is_a_rectangle_is_a_plain_box():
    assert [filled(f"[{TRIANGLE}.split('x', 4, flex())[{part}]]").area for part in (0, 1)] == pytest.approx([32, 18])
    assert value(f"[part.has_outline for part in {L}.split('x', 5, flex())]") == [False, True]
    assert filled(f"[{L}.strip('back', 6)]").area == pytest.approx(35)
    assert filled(f"[{L}.setback(left=6)]").area == pytest.approx(20)
    assert filled(f"{L}.extrude(6).repeat('y', 2)").volume == pytest.approx(450)


def test_parts_that_miss_the_polygon_are_nothing():
    cells = f"for row in {L}.repeat('z', 5):\n    for cell in row.repeat('x', 5):\n        cell.mark('Cell')"
    assert len(run(cells).named("Cell")) == 3
    pattern = f"for a, b in {TRIANGLE}.pattern('x', 1, 2):\n    a.fill(STONE)\n    b.fill(STONE)"
    assert drawn(pattern).area == pytest.approx(50)


def test_an_inset_moves_every_edge_and_fits_the_box_to_what_is_left():
    assert filled(f"[{L}.inset(1)]").area == pytest.approx(39)
    assert filled(f"[{L}.inset(-1)]").area == pytest.approx(119)
    assert box(f"{TRIANGLE}.inset(1)") == ((1, 0, 1), (7.585786, 0, 7.585786))
    assert shapes(f"[{L}.inset(3)]") == []


def test_scattered_squares_keep_inside():
    squares = boxes(f"{TRIANGLE}.scatter(25, 1)")
    assert len(squares) >= 8
    assert all(x + z <= 10 + 1e-6 for _, (x, _, z) in squares)


@pytest.mark.parametrize("kind", ["gable", "hip", "shed"])
@pytest.mark.parametrize("plan", [L, TRIANGLE, RING, f"{L}.resize(x=6).rotate('y', 20)"])
def test_a_roof_closes_its_outline(kind, plan):
    body = f"top = {plan}\ntop.face('bottom').fill(STONE)\nfor face in top.roof('{kind}', 40):\n    face.fill(STONE)"
    assert drawn(body).is_closed


def test_a_roof_over_an_outline_follows_it():
    for kind, heights in (("gable", [1.1, 2.3]), ("hip", [1.1, 1.9]), ("shed", [7.7, 2.7])):
        roof = filled(f"{L}.roof('{kind}', 45, overhang=0.5)")
        assert [*roof.heights_over(1.1, 2.3), *roof.heights_over(8.1, 7.3)] == pytest.approx(heights, abs=1e-5)
        assert [len(roof.heights_over(x, 2.3)) for x in (5.4, 5.6)] == [1, 0]
    assert filled(f"{L}.roof('flat', overhang=1)").area == pytest.approx(119)


def test_boxes_and_outlines_share_a_batch():
    body = """for lot in s.repeat('x', 2.5):
    body = (lot if lot.index % 2 else lot.outline([(0, 0), (1, 0), (lot.index / 4, 1)])).extrude(2).inset(0)
    body.face('bottom').fill(STONE)
    for part in [body.courtyard(0.2)]:
        part.mark('Rim')
    for side in body.sides():
        side.fill(STONE)
    for face in body.roof('hip'):
        face.fill(STONE)"""
    houses = drawn(body)
    assert houses.is_closed
    assert -houses.area_vectors[:, 1].clip(max=0).sum() == pytest.approx(75)
    assert len(run(body).named("Rim")) == 4


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ("[(0, 0), (1, 1)]", "three or more"),
        ("[(0, 0), (1, 1), (1, 0), (0, 1)]", "crosses itself"),
        ("[(0, 0), (0.5, 0.5), (1, 1)]", "no area"),
        ("[(0, 0), (1e9, 1), (1, 0)]", "shares of the box"),
    ],
)
def test_a_bad_outline_is_explained(points, message):
    assert message in fault(f"s.outline({points}).fill(STONE)")


def test_area_is_that_within_the_outline():
    areas = f"[s.area, s.extrude(3).area, {L}.extrude(2).turn(1).area, {RING}.area, {GABLE}.area, s.inset(6).area]"
    assert value(areas) == pytest.approx([100, 100, 75, 36, 20, 0])


@pytest.mark.parametrize(
    ("plan", "least"),
    [
        ("s", 100),
        ("s.l_shape(3, 4)", 40),
        ("s.courtyard(0.1, 0.2)", 2),
        (TRIANGLE, 25),
        ("s.ellipse()", 47),
        ("s.outline([(0, 0), (0.02, 0), (1, 1), (0.98, 1)])", 0.002),
    ],
)
def test_the_inner_box_is_large_and_lies_inside(plan, least):
    (x0, _, z0), (x1, top, z1) = box(f"{plan}.extrude(2).inner_box()")
    assert ((x1 - x0) * (z1 - z0) >= least - 1e-6, top) == (True, 2)
    face = filled(f"[{plan}]")
    for x, z in np.random.default_rng(1).uniform((x0, z0), (x1, z1), (200, 2)):
        assert len(face.heights_over(x, z)) == 1


def test_ellipses_and_arches_have_their_areas_and_the_outside_has_the_rest():
    wall = "s.resize(x=4).extrude(5).face('front')"
    curves = {
        "s.resize(x=4).ellipse(128)": (10 * np.pi, 40),
        f"{wall}.ellipse(128)": (5 * np.pi, 20),
        f"{wall}.arch(segments=128)": (12 + 2 * np.pi, 20),
        f"{wall}.arch(rel(0.2), segments=128)": (16 + np.pi, 20),
        f"{wall}.arch(9, segments=128)": (5 * np.pi, 20),
        f"{wall}.arch(pointed=True, segments=128)": (4 * (5 - 12**0.5) + 16 * np.pi / 3 - 48**0.5, 20),
        f"{wall}.arch(0)": (20, 20),
    }
    for curve, (area, whole) in curves.items():
        assert filled(f"[{curve}]").area == pytest.approx(area, rel=1e-3)
        assert filled(f"[{curve}, {curve}.outside()]").area == pytest.approx(whole)
    bridge = filled(f"[{wall}.arch().extrude(2).outside()]")
    assert (bridge.is_closed, bridge.bounds[0, 1]) == (True, 3)


def test_a_face_that_moves_outward_takes_the_edges_that_lie_on_it():
    assert filled(f"[{L}.setback(front=-2, back=-1)]").area == pytest.approx(75 + 20 + 5)
    trapezoid = "s.outline([(0, 1), (1, 1), (0.75, 0), (0.25, 0)])"
    assert filled(f"[{trapezoid}.setback(back=-30)]").area == pytest.approx(100)


@pytest.mark.parametrize(
    "drawing", ["draw('box', STONE)", "draw('wedge', STONE)", "draw('sphere', STONE)", "draw('quad', STONE)"]
)
def test_nothing_is_drawn_outside_an_outline(drawing):
    positions = drawn(f"{TRIANGLE}.extrude(3).{drawing}").positions
    assert len(positions)
    assert (positions[..., 0] + positions[..., 2]).max() <= 10 + 1e-5


def test_a_round_outline_holds_a_whole_cone():
    assert drawn("s.ellipse().extrude(3).draw('cone', STONE)").bounds[:, 0] == pytest.approx((0, 10))


def test_an_outline_in_metres_gets_a_warning():
    (warning,) = run("s.outline([(0, 0), (12, 0), (12, 9)]).fill(STONE)").diagnostics
    assert warning.message == "this outline reaches far outside its box"
