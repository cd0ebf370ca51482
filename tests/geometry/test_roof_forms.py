"""Roofs whose areas and heights are worked out on paper."""

import math

import numpy as np
import pytest
import shapely

from benchmarks.roof_checks import corners_of, faults
from benchmarks.roof_samples import plan_of
from cityloom.geometry.roofs import KINDS, PARTS, roof_faces

BOX = shapely.Polygon([(0, 0), (10, 0), (10, 6), (0, 6)])
ELL = shapely.box(0, 0, 16, 6) | shapely.box(0, 0, 4, 14)
TEE = shapely.box(0, 0, 20, 8) | shapely.box(7, 0, 13, 18)
COURT = shapely.box(0, 0, 20, 16) - shapely.box(5, 5, 15, 11)
SLANT = math.sqrt(2)


class Roof:
    def __init__(self, kind, polygon, pitch=45, **given):
        plan = plan_of([polygon], pitch=pitch, **given)
        self.faces = roof_faces(kind, plan, lambda _: None)
        assert not self.faces.is_simpler.any()
        assert [fault for fault, found in faults(kind, plan, self.faces).items() if found.any()] == []
        self.corners = corners_of(self.faces)
        self.low, self.high = self.corners.min(axis=0), self.corners.max(axis=0)

    def areas(self, part):
        return sorted(self.faces.outlines.areas[self.faces.part == PARTS.index(part)])

    @property
    def heights(self):
        return sorted(set(self.corners[:, 2].round(6)))

    @property
    def volume(self):
        return (self.faces.outlines.areas * (self.faces.origin * self.faces.axes[:, 2]).sum(axis=1)).sum() / 3


@pytest.mark.parametrize(
    ("polygon", "ground", "ridges", "gables"),
    [(ELL, 128, [2, 3], [4, 9]), (TEE, 220, [3, 4], [9, 16, 16]), (COURT, 260, [2.5], [])],
)
@pytest.mark.parametrize("kind", ["hip", "gable"])
def test_each_wing_has_its_ridge_and_a_gable_at_its_end(kind, polygon, ground, ridges, gables):
    roof = Roof(kind, polygon)
    assert sum(roof.areas("slope")) == pytest.approx(ground * SLANT)
    assert roof.heights == [0, *ridges]
    assert roof.areas("wall") == pytest.approx(gables if kind == "gable" else [])


def test_the_slopes_round_a_courtyard_are_trapezia():
    flat = [21.25, 21.25, 31.25, 31.25, 33.75, 33.75, 43.75, 43.75]
    assert Roof("hip", COURT).areas("slope") == pytest.approx(np.multiply(flat, SLANT))


def test_ridge_chooses_the_ends_that_lie_across_it():
    assert Roof("gable", TEE, ridge=0).areas("wall") == pytest.approx([16, 16])
    assert Roof("gable", TEE, ridge=1).areas("wall") == pytest.approx([9])


def test_a_box_with_a_jog_and_a_slanted_one_have_two_slopes():
    jogged = Roof("gable", BOX - shapely.box(9.5, 0, 10, 1))
    assert jogged.areas("slope") == pytest.approx([29.5 * SLANT, 30 * SLANT])
    slanted = Roof("gable", shapely.Polygon([(0, 0), (10, 0), (13, 6), (3, 6)]), overhang=0.5)
    assert (len(slanted.areas("slope")), len(slanted.areas("wall")), slanted.heights) == (2, 2, [-0.5, 0, 3])


def test_a_thick_roof_has_fascias_and_soffits_all_round():
    roof = Roof("gable", ELL, overhang=0.5, thickness=0.2)
    # The outline is 60 m round, and has four more outer corners than inner ones.
    rim = 60 * 0.5 + 4 * 0.25
    assert sum(roof.areas("soffit")) == pytest.approx(rim * SLANT)
    assert sum(roof.areas("fascia")) == pytest.approx(64 * 0.2)
    assert roof.volume - Roof("gable", ELL).volume == pytest.approx((128 + rim) * 0.2)


def test_a_raised_rim_with_no_overhang_is_wall():
    roof = Roof("hip", ELL, thickness=0.2)
    assert (sum(roof.areas("wall")), roof.areas("fascia")) == (pytest.approx(60 * 0.2), [])


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_hangs_over_a_party_wall(kind):
    roof = Roof(kind, BOX, overhang=1, thickness=0.2, party=np.array([False, True, False, True]))
    assert [*roof.low[:2], *roof.high[:2]] == pytest.approx([0, -1, 10, 7])
    assert np.abs(roof.faces.axes[roof.faces.part == PARTS.index("slope"), 2, 0]).max() == 0


def test_a_roof_between_four_party_walls_still_slopes():
    roof = Roof("hip", BOX, overhang=1, party=True)
    assert [*roof.low, *roof.high] == pytest.approx([0, 0, 0, 10, 6, 3])


def test_a_wall_that_is_half_shared_is_one_gable():
    polygon = shapely.Polygon([(0, 0), (10, 0), (10, 3), (10, 6), (0, 6)])
    assert sum(Roof("hip", polygon, party=np.arange(5) == 1).areas("wall")) == pytest.approx(9)


def test_a_mansard_breaks_at_its_knee_or_halfway_in():
    steep = math.degrees(math.atan(2))
    assert Roof("mansard", COURT, steep=steep, knee=2).heights == [0, 2, 3.5]
    assert Roof("mansard", COURT, steep=steep, knee=9).heights == [0, 2.5, 3.75]
    assert Roof("gambrel", BOX, steep=steep, knee=2).areas("wall") == pytest.approx([14, 14])


def test_a_shed_rises_from_the_front_or_the_right():
    assert Roof("shed", ELL, ridge=0).heights == [0, 6, 14]
    assert Roof("shed", ELL, ridge=1).heights == [0, 12, 16]


def test_a_pyramid_has_one_apex_unless_there_is_a_hole():
    assert Roof("pyramid", BOX).volume == pytest.approx(60 * 3 / 3)
    assert len(Roof("pyramid", TEE).heights) == 2
    assert Roof("pyramid", COURT).areas("slope") == Roof("hip", COURT).areas("slope")


def test_a_dome_is_nearly_a_hemisphere_or_a_cloister_vault():
    assert Roof("dome", shapely.Point(0, 0).buffer(5, 8)).volume == pytest.approx(2 / 3 * math.pi * 125, rel=0.03)
    assert Roof("dome", shapely.box(0, 0, 10, 10)).volume == pytest.approx(2 / 3 * 100 * 5, rel=0.02)
    assert len(Roof("dome", shapely.Point(0, 0).buffer(50, 50)).areas("slope")) == 600


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("polygon", [BOX, TEE])
@pytest.mark.parametrize("thickness", [0, 0.3, 5])
def test_a_height_overrules_the_pitch(kind, polygon, thickness):
    assert Roof(kind, polygon, height=2, overhang=0.5, thickness=thickness).high[2] == pytest.approx(2)


@pytest.mark.parametrize(("ridge", "first"), [(-1, 0), (0, 0), (1, 1)])
def test_a_plain_boxs_faces_go_anticlockwise_from_its_first_slope(ridge, first):
    faces = Roof("gable", BOX, ridge=ridge).faces
    assert [PARTS[part] for part in faces.part] == ["slope", "wall"] * 2
    assert faces.origin[:, :2].tolist() == np.roll([[0, 0], [10, 0], [10, 6], [0, 6]], -first, axis=0).tolist()
