"""The straight skeleton, on outlines whose skeletons can be worked out on paper."""

import numpy as np
import pytest
import shapely

from benchmarks.roof_samples import rings_of
from cityloom.geometry.skeleton import front_of, sweep

OBLONG = shapely.Polygon([(0, 0), (10, 0), (10, 4), (0, 4)])
CROSS = shapely.box(-6, -1, 6, 1) | shapely.box(-1, -6, 1, 6)


def swept(polygon, still=(), outward=False, until=None):
    outlines = rings_of([polygon])
    moves = ~np.isin(np.arange(len(outlines.points)), still)
    return sweep(front_of(outlines, moves, outward), lambda _: None, until and np.array([until]))


def inner_nodes(skeleton):
    return {tuple(node) for node in skeleton.nodes.T.round(9).tolist() if node[2] > 0}


def areas(skeleton):
    (x, y), (next_x, next_y) = skeleton.nodes[:2, skeleton.tail], skeleton.nodes[:2, skeleton.head]
    return np.bincount(skeleton.edge, x * next_y - y * next_x) / 2


def test_an_oblong_has_one_ridge():
    skeleton = swept(OBLONG)
    assert inner_nodes(skeleton) == {(2, 2, 2), (8, 2, 2)}
    assert areas(skeleton) == pytest.approx([16, 4, 16, 4])


def test_a_still_edge_sweeps_nothing():
    skeleton = swept(OBLONG, still=[1])
    assert inner_nodes(skeleton) == {(2, 2, 2), (10, 2, 2)}
    assert areas(skeleton) == pytest.approx([18, 0, 18, 4])


def test_four_inner_corners_meet_at_once():
    assert inner_nodes(swept(CROSS)) == {(0, 0, 1), (5, 0, 1), (-5, 0, 1), (0, 5, 1), (0, -5, 1)}


def test_a_hole_grows_to_meet_its_shell():
    skeleton = swept(shapely.box(0, 0, 10, 10) - shapely.box(4, 4, 6, 6))
    assert inner_nodes(skeleton) == {(2, 2, 2), (8, 2, 2), (8, 8, 2), (2, 8, 2)}
    assert sorted(areas(skeleton)) == pytest.approx([8] * 4 + [16] * 4)


def test_a_step_opens_between_a_still_edge_and_a_moving_one_in_line():
    skeleton = swept(shapely.Polygon([(0, 0), (10, 0), (20, 0), (20, 4), (0, 4)]), still=[0, 2, 4])
    assert areas(skeleton) == pytest.approx([0, 20, 0, 60, 0, 0])


def test_going_outward_closes_a_narrow_slot():
    slotted = shapely.box(0, 0, 10, 10) - shapely.box(4, 5, 5, 10)
    assert areas(swept(slotted, outward=True, until=1.0)).sum() == pytest.approx(12 * 12 - slotted.area)


def test_ground_that_no_edge_reaches_is_a_failure():
    assert swept(OBLONG, still=[0, 1, 2, 3]).failed.all()
    assert not swept(OBLONG, still=[0, 1, 2]).failed.any()
