"""How `fill` lays a texture."""

import numpy as np
import pytest

from tests.engine.operations.support import drawn, fault

WALL = "s.resize(x=6).extrude(3).move(y=1).face('front')"
BRICK = "material('b', texture='brick', texture_size=2)"


def uvs(arguments, shape=WALL):
    """Those of the wall's lower left corner and its upper right."""
    corners = drawn(f"{shape}.fill({BRICK}, {arguments})").corners.reshape(-1, 8)
    order = np.argsort(corners[:, 0] + corners[:, 1])
    return corners[order[[0, -1]], 6:]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", [(1, -0.5), (4, -2)]),
        ("scale=(2, 1), offset=(0.5, 0.25)", [(1.5, -0.25), (7.5, -1.75)]),
        ("uv='fit'", [(0, 1), (1, 0)]),
        ("uv='fit', scale=3", [(0, 1), (3, -2)]),
        ("uv='fit', scale=(-1, 1)", [(1, 1), (0, 0)]),
        ("cell=(1, 0, 4, 2), scale=-1", [(0.5, 0), (0.25, 0.5)]),
        ("cell=(1, 0, 4, 2)", [(0.25, 0.5), (0.5, 0)]),
        ("uv='fit', cell=(3, 1, 4, 2)", [(0.75, 1), (1, 0.5)]),
    ],
)
def test_a_texture_is_fitted_scaled_moved_and_taken_from_an_atlas(arguments, expected):
    assert uvs(arguments) == pytest.approx(np.array(expected), abs=1e-6)


def test_a_fitted_texture_covers_each_face_of_a_solid_and_the_box_of_an_outline():
    solid = drawn(f"s.resize(x=3).extrude(2).fill({BRICK}, uv='fit')")
    assert (solid.is_closed, solid.volume) == (True, pytest.approx(60))
    assert np.allclose(np.ptp(solid.corners[..., 6:], axis=1), 1)
    gable = drawn(f"{WALL}.outline([(0, 0), (1, 0), (0.5, 1)]).fill({BRICK}, uv='fit')")
    assert {tuple(uv) for uv in gable.corners[0, :, 6:].round(6).tolist()} == {(0, 1), (1, 1), (0.5, 0)}


def test_a_texture_runs_on_round_a_curved_wall():
    corners = drawn(f"for wall in s.ellipse(32).extrude(3).sides():\n    wall.fill({BRICK})").corners.reshape(-1, 8)
    assert np.unique(corners[:, 6].round(3)) * 2 == pytest.approx(np.arange(33) * 10 * np.tan(np.pi / 32), abs=2e-3)


def test_each_shape_of_a_batch_has_its_own_cell():
    body = f"for bay in {WALL}.repeat('x', 2):\n    bay.fill({BRICK}, cell=(2 - bay.index, 0, 3, 1))"
    middles = drawn(body).corners.mean(axis=1)
    assert (middles[:, 6] * 3).astype(int).tolist() == (2 - (middles[:, 0] - 2) // 2).tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cell=(4, 0, 4, 2)", "4 is not among 4"),
        ("cell=(0.5, 0, 4, 2)", "whole"),
        ("cell=(1, 0, 4, 2), scale=2", "the cell's neighbours"),
        ("cell=(1, 2)", "(column, row, columns, rows)"),
        ("scale=(1, 2, 3)", "a pair"),
        ("offset=(1e9, 0)", "within"),
    ],
)
def test_bad_uvs_are_explained(arguments, message):
    assert message in fault(f"s.fill(STONE, {arguments})")
