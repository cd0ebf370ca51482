"""Primitives, lettering and messages."""

import math

import numpy as np
import pytest

from tests.engine.operations.support import BOX, drawn, run

SIXTEEN_GON = 8 * math.sin(math.pi / 8) / 4  # its area, in a unit square
SOLIDS = ["box", "wedge", "cylinder", "cone", "sphere"]


@pytest.mark.parametrize(
    ("primitive", "segments", "share", "triangles"),
    [
        ("box", 12, 1, 12),
        ("wedge", 12, 1 / 2, 8),
        ("cylinder", 4, 1 / 2, 12),
        ("cylinder", 16, SIXTEEN_GON, 60),
        ("cone", 16, SIXTEEN_GON / 3, 30),
        ("sphere", 4, 1 / 6, 8),
        ("sphere", 128, math.pi / 6, 128 * 126),
    ],
)
def test_a_solid_primitive_is_closed_and_spans_its_box(primitive, segments, share, triangles):
    solid = drawn(f"{BOX}.draw('{primitive}', STONE, {segments})")
    assert (solid.volume, len(solid.corners)) == (pytest.approx(24 * share, rel=2e-3), triangles)
    assert solid.bounds == pytest.approx(np.array([(3, 0, 4), (7, 3, 6)]))
    assert solid.is_closed


def test_a_wedge_rises_to_the_back_and_a_cone_points_up():
    assert drawn(f"{BOX}.draw('wedge', STONE)").heights_over(4, 4.4) == pytest.approx([0, 2.4])
    assert drawn(f"{BOX}.draw('cone', STONE)").heights_over(5.001, 5.0001) == pytest.approx([0, 3], abs=0.01)


@pytest.mark.parametrize(
    ("call", "area_vector"),
    [
        (f"{BOX}.draw('quad', STONE)", (0, 0, 12)),
        ("s.draw('quad', STONE)", (0, 100, 0)),
        ("s.l_shape(2).draw('box', STONE)", (0, 36, 0)),
        ("s.draw('cylinder', STONE, 16)", (0, 100 * SIXTEEN_GON, 0)),
        (f"{BOX}.face('left').draw('cylinder', STONE, 4)", (-3, 0, 0)),
    ],
)
def test_a_flat_primitive_faces_outward(call, area_vector):
    assert drawn(call).area_vectors.sum(axis=0) == pytest.approx(area_vector, abs=1e-4)


@pytest.mark.parametrize("primitive", ["wedge", "cone", "sphere"])
def test_a_solid_primitive_on_a_flat_shape_is_a_counted_warning(primitive):
    derived = run(f"s.extrude(col).draw('{primitive}', STONE)", tiles=3)
    (warning,) = derived.diagnostics
    assert (warning.message, warning.count, len(derived.leaves)) == (f"a {primitive} needs a solid shape", 1, 2)


@pytest.mark.parametrize("primitive", SOLIDS)
@pytest.mark.parametrize("size", ["9, 0.2, 1", "0.3, 20, 2"])
def test_normals_are_unit_and_agree_with_the_winding_however_a_primitive_is_stretched(primitive, size):
    solid = drawn(f"s.resize({size}).rotate('x', 30).rotate('y', 50).draw('{primitive}', STONE, 24)")
    normals, faces = solid.corners[..., 3:6], solid.area_vectors
    assert np.linalg.norm(normals, axis=2) == pytest.approx(1, abs=1e-6)
    agreement = (normals * (faces / np.linalg.norm(faces, axis=1, keepdims=True))[:, None]).sum(axis=2)
    assert agreement.min() > (0.9999 if primitive in ("box", "wedge") else 0)


def test_an_ellipsoids_normals_are_its_gradient():
    corners = drawn(f"{BOX}.draw('sphere', STONE)").corners.reshape(-1, 8)
    gradient = (corners[:, :3] - (5, 1.5, 5)) / np.array([2, 1.5, 1]) ** 2
    assert corners[:, 3:6] == pytest.approx(gradient / np.linalg.norm(gradient, axis=1, keepdims=True), abs=1e-5)


@pytest.mark.parametrize(
    "body",
    [
        f"{BOX}.rotate('z', 20).draw('box', BRICK)",
        f"{BOX}.draw('wedge', BRICK)",
        "s.resize(4, 3, 4).draw('cylinder', BRICK, 128)",
        "s.u_shape(3).extrude(2).fill(BRICK)",
        "for face in s.roof('hip'):\n    face.extrude(0.2).fill(BRICK)",
    ],
)
def test_a_texture_repeats_every_texture_size_metres(body):
    corners = drawn(f"BRICK = material('brick', texture='brick', texture_size=2.5)\n{body}").corners
    edges = corners - np.roll(corners, 1, axis=1)
    metres, repeats = np.linalg.norm(edges[..., :3], axis=2), np.linalg.norm(edges[..., 6:], axis=2)
    assert repeats == pytest.approx(metres / 2.5, rel=1e-3, abs=1e-5)


def test_a_texture_runs_on_across_the_parts_of_a_gable_and_the_wall_below():
    body = f"""
        for face in ({BOX}.face("front"), {BOX}.roof("gable", ridge="z")[3]):
            for part in face.repeat("x", 0.7):
                part.fill(STONE)
    """
    x, y, z, *_, u, v = drawn(body).corners.reshape(-1, 8).T
    assert (z.min(), y.max() > 4) == (6, True)
    assert (u, v) == (pytest.approx(x, abs=1e-5), pytest.approx(-y, abs=1e-5))


def test_text_is_centred_and_as_large_as_fits():
    wide, tall = (drawn(f"{BOX}.text('{text}', STONE)").bounds for text in ("HOTEL", "H"))
    assert wide.mean(axis=0) == pytest.approx((5, 1.5, 6))
    assert tall.mean(axis=0) == pytest.approx((5, 1.5, 6))
    assert (wide[:, 0], tall[:, 1]) == (pytest.approx((3, 7)), pytest.approx((0, 3)))
    assert wide[1, 1] - wide[0, 1] < 1.5


@pytest.mark.parametrize(
    ("surface", "right", "up"),
    [(BOX, (1, 0, 0), (0, 1, 0)), (f"{BOX}.face('back')", (-1, 0, 0), (0, 1, 0)), ("s", (1, 0, 0), (0, 0, -1))],
)
def test_text_reads_from_outside(surface, right, up):
    letter = drawn(f"{surface}.text('L', STONE)")
    areas = letter.area_vectors @ np.cross(right, up)
    assert (areas > 0).all()
    weight = areas @ letter.positions.mean(axis=1) / areas.sum() - letter.bounds.mean(axis=0)
    assert (weight @ right < -0.1, weight @ up < -0.1) == (True, True)


def test_blank_text_draws_nothing_and_an_unknown_letter_is_a_warning():
    derived = run("s.text(' ', STONE)\ns.text('', STONE)\ns.text(f'{col}字', STONE)", tiles=2)
    assert [leaf.primitive for leaf in derived.leaves] == ["text 0字", "text 1字"]
    assert [(found.message, found.count) for found in derived.diagnostics] == [
        ("the lettering has no glyph for '字'", 2)
    ]


def test_notes_and_warnings_count_their_shapes():
    body = "for bay in s.repeat('x', 2):\n    bay.note(f'column {col}')\n    if bay.index:\n        bay.warn('narrow')"
    found = [(one.severity, one.message, one.count) for one in run(body, tiles=2).diagnostics]
    assert found == [("note", "column 0", 5), ("note", "column 1", 5), ("warning", "narrow", 8)]


def test_a_call_that_logs_many_messages_folds_the_rest():
    counts = {found.message: found.count for found in run("s.note(f'{col}')", tiles=30).diagnostics}
    assert (len(counts), counts["and other messages"]) == (21, 10)
