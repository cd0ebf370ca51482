"""Colliders and occluders on real ground."""

from collections import defaultdict

import numpy as np
import pytest

from cityloom.results.glb import read_glb
from tests.exporters.reading import distances, triangles_of
from tests.hillside.town import HOUSES, TREE, stored_triangles
from tests.pipeline.cities import layer_files


@pytest.fixture(scope="module")
def pieces(result):
    """By the name of their node, the triangles of each piece of a collider; under None, those of the ground."""
    found = defaultdict(list)
    for shard in result.manifest.shards:
        tree, glb = result.tree(shard), read_glb(result.read(shard.layer("collider")[0]))
        for node, (part,) in zip(glb.nodes, glb.meshes, strict=True):
            rows, counts = np.array(node["extras"]["cityloom_pieces"]).T
            corners = part.positions[part.triangles].astype(float) + node["translation"]
            for row, own in zip(rows, np.split(corners, counts.cumsum()[:-1]), strict=True):
                found[tree.names[tree.name_numbers[row]]].append(own)
                found[None] += [own] * int(tree.drawing_ground()[row] and len(own) != 12)
    return found


def test_the_grounds_collider_is_its_own_triangles_and_their_edges_meet_exactly(pieces, town):
    ground = np.concatenate(pieces["Terrain"] + pieces["Carriageway"])
    drawn = np.concatenate([stored_triangles(path) for path in layer_files(town, "exterior").values()])
    assert {one.tobytes() for one in np.rint(ground * 1024) + 0} <= {one.tobytes() for one in np.rint(drawn * 1024) + 0}
    # A corner that two pieces have, in one shard or in two, is the same number in both.
    corners = np.unique(np.concatenate(pieces[None]).reshape(-1, 3), axis=0)
    assert len(corners) == len(np.unique(np.rint(corners * 1024), axis=0)) > 1000


def test_paint_gives_nothing(pieces, result):
    (pitch,) = result.nodes("Pitch")
    (shard,) = result.shards_in([280, -90, 290, -80], or_geometry=True)
    tree = result.tree(shard)
    assert len(list(tree.leaves(np.arange(len(tree)) == tree.find(pitch["id"])))) > 10
    assert len(pieces["Pitch"]) == 1
    assert not pieces["Lane markings"]


def test_a_great_tree_and_a_lamp_are_posts_and_a_car_is_a_leaning_box(pieces):
    (tree,) = pieces["Tree"]
    assert len(tree) == 12
    assert np.abs(tree[..., ::2] - TREE).max() < 1
    assert {len(one) for one in pieces["Street lamp"]} == {len(one) for one in pieces["Car"]} == {12}
    assert max(np.ptp(one[..., 0]) for one in pieces["Street lamp"]) < 0.5
    assert any(len(np.unique(car[..., 1].round(2))) > 2 for car in pieces["Car"])


def test_occluders_are_only_inside_the_buildings_that_no_bridge_runs_through(town):
    boxes = triangles_of(*layer_files(town, "occluder").values()).reshape(-1, 36, 3)
    drawn = np.concatenate([stored_triangles(path) for path in layer_files(town, "exterior").values()])
    assert len(boxes) == len(HOUSES)
    corners = np.unique(boxes.reshape(-1, 3), axis=0)
    for way in np.concatenate([np.eye(3), -np.eye(3)]):
        assert (distances(drawn, corners, way) < 55).all()
