"""What holds for every roof, and that the checks which say so can fail."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import shapely

from benchmarks.roof_checks import corners_of, faults
from benchmarks.roof_samples import plan_of, random_polygons, varied_plan
from cityloom.geometry.roofs import KINDS, PARTS, forms, roof_faces
from cityloom.geometry.roofs.outlined import outlined_faces
from tests.geometry.test_roof_forms import ELL, TEE


def free(nanoseconds):
    pass


def found(kind, plan, faces):
    return {fault for fault, rows in faults(kind, plan, faces).items() if rows.any()}


def random_boxes(count):
    sizes = np.random.default_rng(0).choice([3, 6.5, 13, 40], (count, 2))
    return [shapely.box(-2, 5, width - 2, depth + 5) for width, depth in sizes]


@pytest.fixture(scope="module")
def plan():
    return varied_plan(random_polygons(150, seed=1) + random_boxes(20), seed=1)


@pytest.mark.parametrize("kind", KINDS)
def test_random_outlines_get_sound_roofs_whatever_their_batch(kind, plan):
    faces = roof_faces(kind, plan, free)
    assert (found(kind, plan, faces), faces.is_simpler.sum()) == (set(), 0)
    rows = np.arange(plan.outlines.count)[::-7]
    apart, together = roof_faces(kind, plan.take(rows), free), [np.flatnonzero(faces.owner == row) for row in rows]
    together = faces.take(np.concatenate(together))
    assert np.array_equal(apart.outlines.points, together.outlines.points)
    assert np.array_equal(apart.origin, together.origin)
    assert np.array_equal(apart.axes, together.axes)


@pytest.mark.parametrize("kind", ["hip", "gable", "shed", "mansard", "gambrel"])
def test_the_short_ways_for_rectangles_agree_with_the_long_way(kind):
    plan = varied_plan(random_boxes(200), seed=2)
    plan = plan._replace(
        party=plan.party | (np.arange(800) % 16 < 4) & (np.arange(800) // 16 % 2 == np.arange(800) % 2)
    )

    def described(faces):
        table = np.column_stack(
            [faces.owner, faces.part, faces.axes.reshape(-1, 9), faces.origin, faces.outlines.areas]
        )
        return table[np.lexsort((table + 0.123456).round(4).T[::-1])]

    short, long = described(roof_faces(kind, plan, free)), described(outlined_faces(kind, plan, free))
    np.testing.assert_allclose(short, long, atol=1e-8)


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_outlines_get_sound_roofs(kind):
    polygons = [
        shapely.box(0, 0, 0.001, 0.001),
        shapely.Polygon([(0, 0), (50, 0), (25, 0.01)]),
        shapely.Polygon([(0, 0), (5, 0), (5, 0), (9, 0), (9, 9), (0, 9)], [[(0, 4), (4, 2), (4, 6)]]),
        shapely.box(0, 0, 3, 3) | shapely.box(3, 3, 6, 6),
        # The gable of one piece faces the eaves of the other, exactly an overhang away.
        shapely.box(0, 0, 9, 3) | shapely.box(9.5, -4, 12.5, 9),
        shapely.transform(ELL, lambda points: points + 4e6),
    ]
    plan = plan_of(polygons, overhang=0.5, thickness=0.2)
    assert found(kind, plan, roof_faces(kind, plan, free)) == set()


def test_an_empty_outline_or_plan_has_no_faces():
    plan = plan_of([ELL, TEE])
    is_kept = plan.outlines.owner_of_point == 1
    plan = plan._replace(outlines=plan.outlines.keep(is_kept), party=plan.party[is_kept])
    assert set(roof_faces("hip", plan, free).owner) == {1}
    assert len(roof_faces("hip", plan.take(np.array([0])), free).owner) == 0
    assert len(roof_faces("hip", plan.take(np.arange(0)), free).owner) == 0


def test_a_skeleton_that_goes_wrong_gives_way_to_a_simpler_roof(monkeypatch):
    def bent(front, pay, until, tolerance, sweep=forms.sweep):
        skeleton = sweep(front, pay, until, tolerance)
        skeleton.nodes[0, -1] += 0.1
        return skeleton

    monkeypatch.setattr(forms, "sweep", bent)
    plan = plan_of([TEE], thickness=0.2)
    faces = roof_faces("hip", plan, free)
    assert (faces.is_simpler.tolist(), found("hip", plan, faces)) == ([True], set())


def test_a_huge_outline_is_refused_before_its_skeleton_is_begun(monkeypatch):
    def pay(nanoseconds):
        if nanoseconds > 1e9:
            raise TimeoutError

    monkeypatch.setattr(sys.modules["cityloom.geometry.skeleton.sweep"], "_next_events", pytest.fail)
    with pytest.raises(TimeoutError):
        roof_faces("hip", plan_of([shapely.Point(0, 0).buffer(100, 2500)]), pay)


@pytest.mark.parametrize(("thickness", "part"), [(0.2, "soffit"), (0.2, "fascia"), (0, "wall"), (0, "slope")])
def test_the_checker_sees_a_missing_face(thickness, part):
    plan = plan_of([ELL], overhang=0.5, thickness=thickness)
    faces = roof_faces("gable", plan, free)
    rest = np.delete(np.arange(len(faces.part)), faces.part.tolist().index(PARTS.index(part)))
    assert "open" in found("gable", plan, faces.take(rest))


def test_the_checker_sees_a_wrong_pitch_an_overlap_and_a_crossed_face():
    plan = plan_of([ELL])
    faces = roof_faces("hip", plan, free)
    assert found("hip", plan._replace(pitch=plan.pitch + 0.01), faces) == {"pitch"}
    assert "crossing" in found("hip", plan, faces.take(np.append(0, np.arange(len(faces.part)))))
    first = faces.outlines.firsts[faces.outlines.sizes.argmax()]
    points = faces.outlines.points.copy()
    points[[first, first + 1]] = points[[first + 1, first]]
    assert "crossing" in found("hip", plan, faces._replace(outlines=replace(faces.outlines, points=points)))


def test_faces_share_their_corners():
    faces = roof_faces("gambrel", plan_of([TEE], overhang=0.5, thickness=0.2), free)
    corners = (corners_of(faces) + 0.123456789).round(6)
    edges = {(*begin, *end) for begin, end in zip(corners, corners[faces.outlines.following], strict=True)}
    alone = [edge for edge in edges if edge[3:] + edge[:3] not in edges]
    assert [(edge[2], edge[5]) for edge in alone] == [(0.123457, 0.123457)] * 8


def test_roofs_need_no_shapely():
    program = "import sys, cityloom.geometry.roofs; sys.exit('shapely' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
