"""`sweep`, against volumes and areas worked out by hand."""

import numpy as np
import pytest

from tests.engine.operations.support import drawn, fault

#: A closed bar, 0.5 out from the wall and 0.2 high. Its middle runs 0.25 outside the edge.
BAR = "[(0, 0), (0.5, 0), (0.5, 0.2), (0, 0.2), (0, 0)]"


@pytest.mark.parametrize(
    ("plan", "length"),
    [
        ("s", 42),
        ("s.extrude(3).rotate('y', 31)", 42),
        ("s.l_shape(3, 4)", 42),
        ("s.courtyard(3)", 42 + 14),
        ("s.outline([(0, 0), (1, 0), (0, 1)])", (20 + 200**0.5) * (1 + 0.25 / (10 - 50**0.5))),
    ],
)
@pytest.mark.parametrize("profile", [BAR, f"{BAR}[::-1]"])
def test_a_closed_profile_gives_a_closed_ring_whichever_way_it_is_written(plan, length, profile):
    ring = drawn(f"{plan}.sweep({profile}, STONE)")
    assert (ring.is_closed, ring.volume) == (True, pytest.approx(0.1 * length, rel=1e-4))
    assert ((ring.area_vectors * ring.corners[:, 0, 3:6]).sum(axis=1) > 0).all()


def test_it_lies_at_the_top_and_takes_two_triangles_for_a_step_of_a_wall():
    cornice = drawn("s.extrude(6).sweep([(0, -0.5), (0.1, -0.2), (0.4, 0)], STONE)")
    assert cornice.bounds == pytest.approx(np.array([(-0.4, 5.5, -0.4), (10.4, 6, 10.4)]), abs=1e-5)
    assert len(cornice.corners) == 4 * 2 * 2
    assert (cornice.area_vectors[:, 1] < 0).all()


def test_a_straight_profile_is_seen_from_both_sides():
    railing = drawn("s.sweep([(-1, 0), (-1, 1)], STONE)")
    assert (railing.area, railing.volume) == pytest.approx((64, 0), abs=1e-4)


@pytest.mark.parametrize(
    ("party", "length", "west"), [("(0, 1, 0, 1)", 20, 0), ("(False, True, False, False)", 31, -0.5)]
)
def test_it_leaves_out_party_walls_and_ends_closed_in_their_planes(party, length, west):
    bars = drawn(f"s.sweep({BAR}, STONE, party={party})")
    assert (bars.is_closed, bars.volume) == (True, pytest.approx(0.1 * length))
    assert bars.bounds[:, 0] == pytest.approx((west, 10))


def test_on_walls_it_is_mitred_as_on_their_solid_and_closed_at_its_ends():
    walls = drawn(f"for wall in s.l_shape(3, 4).extrude(3).sides():\n    wall.sweep({BAR}, STONE)")
    assert (walls.is_closed, walls.volume) == (True, pytest.approx(4.2))
    bay = drawn(f"s.extrude(3).face('front').strip('left', 4).sweep({BAR}, STONE)")
    assert (bay.is_closed, bay.volume) == (True, pytest.approx(0.425))
    assert bay.bounds[:, 0] == pytest.approx((-0.5, 4))


def test_on_a_gable_or_an_arch_it_follows_the_upper_edges():
    boards = drawn(f"s.extrude(5).face('front').outline([(0, 0), (1, 0), (0.5, 1)]).sweep({BAR}, STONE)")
    assert (boards.is_closed, boards.volume) == (True, pytest.approx(0.5 * 10 * 0.2 * 2**0.5))
    assert boards.bounds == pytest.approx(np.array([(0, 0, 10), (10, 5 + 0.2 * 2**0.5, 10.5)]), abs=1e-5)
    hood = drawn(f"s.extrude(9).face('front').arch(segments=64).sweep({BAR}, STONE)")
    assert (hood.is_closed, hood.volume) == (True, pytest.approx(0.1 * np.pi * 5.1, rel=0.01))


def test_a_very_sharp_corner_is_blunt_and_closed():
    ring = drawn(f"s.outline([(0, 0), (1, 0), (0, 0.05)]).sweep({BAR}, STONE)")
    assert ring.is_closed
    assert ring.bounds[1, 0] < 12.1


def test_each_shape_of_a_batch_has_its_own_profile():
    bars = drawn("for lot in s.repeat('x', 5):\n    lot.sweep([(0, 0), (0, 1 + lot.index)], STONE)")
    assert bars.area == pytest.approx(2 * 30 * 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("[(0, 0)], STONE", "two or more"),
        ("[(0, 0), (1, 1, 1)], STONE", "two or more"),
        ("[(0, 0), (1e9, 0)], STONE", "within"),
        (f"{BAR}, STONE, party=(True, False)", "four flags"),
    ],
)
def test_a_bad_sweep_is_explained(arguments, message):
    assert message in fault(f"s.sweep({arguments})")


@pytest.mark.parametrize("profile", ["(0, -0.12), (0.4, -0.12), (0, 0)", "(0, -0.3), (0.1, -0.3), (0.6, -0.1), (0, 0)"])
def test_no_triangle_of_an_end_is_without_area(profile):
    cornice = drawn(f"s.extrude(3).sweep([{profile}], STONE, party=(False, False, True, True))")
    assert np.linalg.norm(cornice.area_vectors, axis=1).min() > 1e-4
