"""Small things lie on what their items draw, clear of everything else."""

import numpy as np
import pytest

from tests.exporters.reading import triangles_of
from tests.library.geometry import NEAR, bounds_of, entering, spans_of
from tests.library.showroom import PITCH, Showroom, catalogue
from tests.pipeline.cities import layer_files


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return Showroom(tmp_path_factory.mktemp("full"), catalogue(), clutter=1, colliders=True)


def small_things(showroom):
    surfaces = {node["id"] for node in showroom.nodes if node["name"] == "Clutter"}
    return [node for node in showroom.nodes if node["parent"] in surfaces]


def is_borne(box, triangles):
    """Whether upward faces at the height of a box's base lie under its corners and its middle."""
    level = triangles[(np.abs(triangles[..., 1] - box[0, 1]) < NEAR / 2).all(axis=1)][..., ::2]
    points = [(x, z) for x in box[:, 0] for z in box[:, 2]] + [box.mean(axis=0)[::2]]
    plans = level[None] - np.array(points)[:, None, None]
    turns = plans[..., 0] * np.roll(plans[..., 1], -1, -1) - plans[..., 1] * np.roll(plans[..., 0], -1, -1)
    return bool(((turns <= 1e-9).all(axis=2) & (turns.sum(axis=2) < 0)).any(axis=1).all())


def test_a_small_thing_lies_within_an_upward_face_and_cuts_nothing(bare, full):
    things, spans = small_things(full), spans_of(bare.triangles)
    assert len({thing["name"] for thing in things}) > 25
    for thing in things:
        box = bounds_of(thing)
        assert is_borne(box, bare.triangles), thing
        assert not entering(spans, box).any(), thing


def test_a_thing_that_floats_or_overhangs_would_be_noticed(bare, full):
    box = bounds_of(small_things(full)[0])
    assert not is_borne(box + np.array([0, 0.01, 0]), bare.triangles)
    assert not is_borne(box + np.array([[0, 0, 0], [0, 0, 2]]), bare.triangles)


def test_no_two_small_things_overlap(full):
    boxes = np.array([bounds_of(thing) for thing in small_things(full)])
    assert {int(entering(boxes, box).sum()) for box in boxes} == {1}


def test_more_clutter_adds_things_and_none_gives_none(bare, full, tmp_path):
    usual = Showroom(tmp_path, catalogue()[:25], clutter=0.4)
    some = {thing["id"] for thing in small_things(usual)}
    every = {thing["id"] for thing in small_things(full) if bounds_of(thing)[0, 0] < 25 * PITCH}
    assert small_things(bare) == []
    assert some < every
    assert len(some) / len(every) == pytest.approx(0.4, abs=0.15)


def test_small_things_change_no_collider(bare, full):
    without, cluttered = (triangles_of(*layer_files(one.folder, "collider").values()) for one in (bare, full))
    assert len(without) > 12 * 100
    assert np.sort(cluttered, axis=None) == pytest.approx(np.sort(without, axis=None), abs=1e-3)
