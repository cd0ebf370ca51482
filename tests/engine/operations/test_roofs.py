"""Roofs, and what can be done with their slopes."""

import numpy as np
import pytest

from tests.engine.operations.support import drawn, fault, filled, run, shapes

#: 10 along x and 6 along z, with its top at y = 3.
HOUSE = "s.resize(z=6).extrude(3)"
SLANT = 2**0.5


@pytest.mark.parametrize(
    ("arguments", "volume", "area", "height"),
    [
        ("'gable', 45", 90, 60 * SLANT + 18, 3),
        ("'gable', 45, ridge='z'", 150, 60 * SLANT + 50, 5),
        ("'gable', 60", 90 * 3**0.5, 120 + 18 * 3**0.5, 3 * 3**0.5),
        ("'hip', 45", 72, 60 * SLANT, 3),
        ("'hip', 45, ridge='z'", 72, 60 * SLANT, 3),
        ("'hip', 60", 72 * 3**0.5, 120, 3 * 3**0.5),
        ("'shed', 45", 180, 60 * SLANT + 36 + 60, 6),
        ("'shed', 45, ridge='z'", 300, 60 * SLANT + 100 + 60, 10),
        ("'flat'", 0, 60, 0),
    ],
)
@pytest.mark.parametrize("placing", ["", ".rotate('y', 25).move(1, 0, 2)"])
def test_a_roof_closes_the_space_above_the_top(arguments, volume, area, height, placing):
    roof = filled(f"[*{HOUSE}{placing}.roof({arguments}), {HOUSE}{placing}.top().face('bottom')]")
    assert (roof.volume, roof.area - 60) == pytest.approx((volume, area), abs=1e-3)
    assert roof.bounds[:, 1] == pytest.approx((3, 3 + height))
    assert roof.is_closed


def test_a_hip_on_a_square_is_a_pyramid():
    roof = filled("s.roof('hip', 45)")
    assert roof.area == pytest.approx(100 * SLANT)
    assert roof.heights_over(5.01, 5.003) == pytest.approx([4.99], abs=1e-4)


def test_the_ridge_follows_the_longer_side_and_a_shed_rises_to_the_back():
    assert filled("s.resize(x=6).roof('gable', 45)").heights_over(4.9, 1) == pytest.approx([2.9])
    assert filled(f"{HOUSE}.roof('shed', 45)").heights_over(3, 2.5) == pytest.approx([8.5])


@pytest.mark.parametrize(("kind", "low", "high"), [("gable", 2, 6), ("hip", 2, 6), ("shed", 2, 10), ("flat", 3, 3)])
def test_an_overhang_carries_the_slopes_on_past_the_walls(kind, low, high):
    roof = filled(f"{HOUSE}.roof('{kind}', 45, overhang=1)")
    assert roof.bounds == pytest.approx(np.array([(-1, low, 1), (11, high, 9)]), abs=1e-5)
    assert roof.area_vectors[:, 1].sum() == pytest.approx(12 * 8)


def test_slopes_have_x_along_the_eaves_and_walls_have_a_pitch_of_90():
    derived = run(f"for face in {HOUSE}.roof('gable', 30):\n    face.mark('Face', value=face.pitch)")
    assert derived.values("Face") == [30, 90, 30, 90]
    front = derived.named("Face")[0]
    assert (front.origin, front.size) == ((0, 3, 8), pytest.approx((10, 2 * 3**0.5, 0)))
    assert np.allclose(front.axes, [(1, 0, 0), (0, 0.5, -(0.75**0.5)), (0, 0.75**0.5, 0.5)])


@pytest.mark.parametrize(
    "parts",
    [
        "face.repeat('x', 0.7)",
        "face.repeat('y', 0.7)",
        "face.split('x', 1, flex(), 4)",
        "[cell for row in face.repeat('y', 1.3) for cell in row.repeat('x', 0.9)]",
        "[face.turn(2).turn(2).move(z=0)]",
    ],
)
@pytest.mark.parametrize("kind", ["gable", "hip", "shed"])
def test_the_parts_of_a_slope_cover_it_and_extrude_to_its_slab(kind, parts):
    loops = f"for face in {HOUSE}.roof('{kind}', 50, 0.4):\n    for part in {parts}:\n        "
    whole, split = filled(f"{HOUSE}.roof('{kind}', 50, 0.4)"), drawn(loops + "part.fill(STONE)")
    assert split.area == pytest.approx(whole.area)
    assert split.bounds == pytest.approx(whole.bounds, abs=1e-5)
    assert split.area_vectors.T @ split.positions.mean(axis=1) == pytest.approx(
        whole.area_vectors.T @ whole.positions.mean(axis=1), abs=1e-3
    )
    slabs = drawn(loops + "part.extrude(0.2).fill(STONE)")
    assert (slabs.volume, slabs.is_closed) == (pytest.approx(0.2 * whole.area, rel=1e-4), True)


def test_a_gable_is_inset_stretched_and_cut_as_a_triangle():
    gable = f"{HOUSE}.roof('gable', 45)[1]"  # 6 wide and 3 high
    inradius = 3 * (SLANT - 1)
    assert filled(f"[{gable}.inset(0.5)]").area == pytest.approx(9 * (1 - 0.5 / inradius) ** 2, rel=1e-5)
    assert filled(f"[{gable}.resize(x=12, y=1)]").area == pytest.approx(6)
    assert filled(f"[{gable}.strip('top', 1)]").area == pytest.approx(1)
    assert filled(f"[{gable}.extrude(1).face('back')]").area == pytest.approx(9)
    assert shapes(f"[{gable}.strip('top', 1).strip('left', 2), {gable}.inset(1.3)]") == []


@pytest.mark.parametrize("kind", ["gable", "hip", "shed"])
@pytest.mark.parametrize("mass", ["l_shape(4)", "l_shape(3, 5)", "u_shape(3, 2)", "courtyard(2, 3)", "l_shape(2, 4)"])
@pytest.mark.parametrize("lot", ["s", "s.resize(x=3)"])
def test_wings_roofs_cover_a_mass_and_no_two_slopes_share_a_plane(lot, mass, kind):
    plan, roof = filled(f"[{lot}.{mass}]"), filled(f"{lot}.{mass}.roof('{kind}', 40)")
    for x, z in np.random.default_rng(1).uniform(0, 10, (150, 2)):
        heights = roof.heights_over(x, z)
        assert bool(len(heights)) == bool(len(plan.heights_over(x, z)))
        assert (np.diff(heights) > 1e-5).all()


def test_a_hip_over_an_l_is_as_high_as_the_higher_wing():
    roof = filled("s.l_shape(3, 5).roof('hip', 45)")
    for x, z in np.random.default_rng(2).uniform(0, 10, (200, 2)):
        expected = max(min(x, 3 - x, z, 10 - z), min(x, 10 - x, z - 5, 10 - z))
        assert roof.heights_over(x, z)[-1:] == pytest.approx([expected] if expected > 0 else [], abs=1e-4)


def test_a_plain_part_of_a_mass_obeys_ridge():
    roof = filled("s.l_shape(3, 4).strip('front', 4).roof('gable', 45, ridge='z')")
    assert roof.bounds[1, 1] == pytest.approx(5)


@pytest.mark.parametrize("kind", ["gable", "hip", "shed", "mansard", "gambrel", "pyramid", "dome"])
@pytest.mark.parametrize(
    "plan", ["s.resize(z=6)", "s.l_shape(3, 4).rotate('y', 20)", "s.courtyard(3)", "s.ellipse(12)"]
)
def test_a_thick_roof_is_a_closed_solid_of_exactly_its_height(plan, kind):
    roof = filled(f"[{plan}.face('bottom'), *{plan}.roof('{kind}', overhang=0.4, thickness=0.2, height=4)]")
    assert (roof.is_closed, roof.bounds[1, 1]) == (True, pytest.approx(4))


def test_a_face_knows_its_part_and_what_it_faces():
    def told(roof):
        return run(f"for face in {roof}:\n    face.mark('F', value=f'{{face.roof_part}} {{face.faces}}')").values("F")

    assert told(f"{HOUSE}.roof('gable')") == ["slope street", "wall side", "slope back", "wall side"]
    assert told("s.courtyard(3).roof('hip')").count("slope courtyard") == 4
    parts = {words.split()[0] for words in told(f"{HOUSE}.roof('gable', overhang=0.4, thickness=0.2)")}
    assert parts == {"slope", "wall", "fascia", "soffit"}


def test_nothing_reaches_over_a_party_wall():
    roof = filled(f"{HOUSE}.roof('hip', 45, overhang=1, party=(False, True, False, False))")
    assert roof.bounds == pytest.approx(np.array([(-1, 2, 1), (10, 6, 9)]), abs=1e-5)
    assert roof.heights_over(9.9, 5.1) == pytest.approx([5.9])


def test_a_roof_with_no_room_for_its_thickness_is_explained():
    assert "above its thickness" in fault("s.roof('hip', height=0.1, thickness=0.2)[0].fill(STONE)")


@pytest.mark.parametrize("plan", ["s.resize(z=6)", "s.l_shape(3, 4)"])
def test_a_thick_flat_roof_has_a_deck_that_lies_like_a_lot_and_fascias_and_soffits(plan):
    roof = f"{plan}.roof('flat', overhang=0.5, thickness=0.2, party=(0, 0, 0, 1))"
    told = run(f"for face in {roof}:\n    face.mark('F', value=f'{{face.roof_part}} {{face.pitch}}')").values("F")
    assert set(told) == {"slope 0", "fascia 90", "soffit 180", "wall 90"}
    assert shapes(roof)[told.index("slope 0")].size[1] == 0
    slab = filled(f"[{plan}.face('bottom'), *{roof}]")
    assert (slab.is_closed, *slab.bounds[0, :2], slab.bounds[1, 1]) == (True, 0, 0, pytest.approx(0.2))


def test_a_dome_is_shaded_as_a_sphere_and_a_hip_in_flat_faces():
    corners = filled("s.ellipse(16).roof('dome')").corners.reshape(-1, 8)
    radial = corners[:, :3] - (5, 0, 5)
    assert np.abs(radial / np.linalg.norm(radial, axis=1, keepdims=True) - corners[:, 3:6]).mean() < 0.03
    assert len(np.unique(filled("s.l_shape(3).roof('hip')").corners[..., 3:6].round(4).reshape(-1, 3), axis=0)) == 4


def test_a_roof_on_a_wall_gets_a_warning():
    (warning,) = run(f"for face in {HOUSE}.face('front').roof('shed'):\n    face.fill(STONE)").diagnostics
    assert warning.message == "a wall has no top to put a roof on"
