"""Convex pieces cover what is drawn and leave hollow what is hollow, as scipy's hulls of them show."""

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from cityloom.exporters.solids import as_box, convex_pieces, hull_triangles
from cityloom.exporters.solids.patches import MOST_PATCHES
from tests.exporters.handmade import box, face, thing

UP, DOWN, FRONT, BACK = (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)
LEGS = [box((x, 0, z), (x + 0.04, 0.7, z + 0.04), [UP, DOWN]) for x in (0, 0.96) for z in (0, 0.56)]
#: A wall of bays, with a doorway and two windows.
BAYS = [
    face((x, low), (x + 1, high))
    for x in range(7)
    for low, high in {1: [(2, 3)], 3: [(0, 1), (2, 3)], 5: [(0, 1), (2, 3)]}.get(x, [(0, 3)])
]
DRUM = trimesh.creation.cylinder(0.2, 0.5, sections=10)
WEDGE = trimesh.Trimesh([[x, y, z] for x in (0, 2) for y, z in ((0, 0), (0, 3), (0.5, 0))]).convex_hull
#: Its kind, what it draws, the most pieces, and points that must stay free.
SHAPES = {
    "a box": ("item", [box((0, 0, 0), (1, 2, 3))], 1, []),
    "a box with hidden faces": ("item", [box((0, 0, 0), (1, 0.2, 2), [DOWN, BACK])], 1, []),
    "a drum with no base": ("item", [DRUM.triangles[DRUM.face_normals[:, 2] > -0.5]], 1, []),
    "a table": ("item", [box((0, 0.7, 0), (1, 0.74, 0.6)), *LEGS], 5, [(0.5, 0.4, 0.3), (0.5, 0.69, 0.3)]),
    "a cupboard that is lined": (
        "item",
        [box((0, 0, 0), (1, 1, 0.5), [FRONT]), box((0.02, 0.02, 0.02), (0.98, 0.98, 0.5), [FRONT])[:, ::-1]],
        5,
        [(0.5, 0.5, 0.25), (0.03, 0.03, 0.03)],
    ),
    "a room": ("room", [box((0, 0, 0), (4, 2.5, 3))[:, ::-1]], 6, [(2, 1, 1)]),
    "a plinth round rooms": ("building", [box((0, 0, 0), (9, 0.4, 7), [UP, DOWN])], 4, [(4, 0.2, 3)]),
    "a wall": ("floor", BAYS, 9, [(1.5, 1, -0.01), (3.5, 1.5, -0.01), (5.5, 1.5, -0.01)]),
    "a large wedge with no base": (
        "building",
        [WEDGE.triangles[WEDGE.face_normals[:, 1] > -0.9]],
        4,
        [(1, -0.01, 2.9)],
    ),
    "a sheet": ("item", [face((0, 0), (1, 1)), face((0, 0), (1, 1))[:, ::-1]], 1, []),
}


def depths(pieces, points):
    """How far each point is inside the piece that it is deepest in."""
    planes = [ConvexHull(piece).equations for piece in pieces]
    return np.max([-(np.asarray(points) @ one[:, :3].T + one[:, 3]).max(axis=1) for one in planes], axis=0)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("angles", [(0, 0, 0), (20, 50, 5)])
def test_pieces_are_few_and_lie_just_behind_the_faces(name, angles):
    kind, shapes, most, free = SHAPES[name]
    turn = Rotation.from_euler("xyz", angles, degrees=True).as_matrix()
    corners = np.concatenate(shapes) @ turn + 30
    pieces = convex_pieces(thing(corners, kind=kind))
    samples = np.array([[1, 1, 1], [8, 1, 1], [1, 8, 1], [1, 1, 8]])
    on_faces = samples / samples.sum(axis=1, keepdims=True) @ corners
    before = on_faces + 0.003 * trimesh.triangles.normals(corners)[0][:, None]
    assert 0 < len(pieces) <= most
    assert depths(pieces, on_faces.reshape(-1, 3)).min() > -0.0025
    assert depths(pieces, np.vstack([*before, np.reshape(free, (-1, 3)) @ turn + 30])).max() < 0
    assert all(map(as_box, pieces)) == ("drum" not in name and "wedge" not in name)


def test_a_box_is_given_as_it_lies():
    turn = Rotation.from_euler("y", 30, degrees=True).as_matrix()
    (piece,) = convex_pieces(thing(box((0, 0, 0), (1, 2, 3)) @ turn))
    center, axes, size = as_box(piece)
    assert center == pytest.approx(np.array([0.5, 1, 1.5]) @ turn, abs=1e-5)
    assert size @ np.abs(axes @ turn.T) == pytest.approx([1, 2, 3], abs=1e-5)
    assert np.linalg.det(axes) == pytest.approx(1)


def test_paint_and_thin_trim_get_no_pieces():
    poster, bead = face((0.2, 1), (0.8, 2)) + np.array([0, 0, 0.004]), face((0, 3), (7, 3.02)) + np.array([0, 0, 0.1])
    assert len(convex_pieces(thing(*BAYS, poster, bead, kind="floor"))) == 9


def test_a_things_lone_face_does_not_reach_into_what_it_lies_on():
    (piece,) = convex_pieces(thing(face((0, 0), (0.2, 0.3))))
    assert piece[:, 2].min() == pytest.approx(-0.002)


def test_a_curved_model_keeps_its_hole():
    ring = trimesh.creation.torus(0.5, 0.1, major_sections=48, minor_sections=16)
    pieces = convex_pieces(thing(ring.triangles))
    assert len(pieces) <= MOST_PATCHES
    assert depths(pieces, ring.triangles_center).min() > -0.003
    assert depths(pieces, ring.triangles_center + 0.015 * ring.face_normals).max() < 0


def test_any_triangles_give_pieces_with_volumes_and_faces():
    soup = np.random.default_rng(0).normal(size=(30, 3, 3)) * np.geomspace(1e-4, 1, 30)[:, None, None]
    ball = trimesh.creation.icosphere(3).triangles + 5
    for shapes in ([soup, ball, np.zeros((1, 3, 3))], [soup[:1]]):
        pieces = convex_pieces(thing(*shapes))
        assert pieces
        for piece in pieces:
            volume = np.linalg.det((piece - piece[0])[hull_triangles(piece)]).sum() / 6
            assert (len(piece) <= 64, volume) == (True, pytest.approx(ConvexHull(piece).volume, rel=1e-3))
    assert convex_pieces(thing()) == convex_pieces(thing(np.zeros((1, 3, 3)))) == []
