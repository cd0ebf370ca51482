"""Where the library's buildings stand, and the grid of bays that they are drawn on."""

from collections import Counter

import numpy as np
import pytest

from tests.library.geometry import NEAR, bounds_of, entering, flickering, holds, spans_of, triangles_of
from tests.pipeline.cities import generated, grammar

LOTS = ("Small building", "Big building")


def boxes_of(nodes):
    return np.array([bounds_of(node) for node in nodes])


def test_the_sample_has_every_kind_of_building_that_suits_its_lots(sample):
    assert len({lot["rule"] for lot in sample.named["Small building"]}) == 6
    assert len({lot["rule"] for lot in sample.named["Big building"]}) == 5


def test_a_body_stands_on_the_ground_inside_its_lot(sample):
    for body in sample.named["Building"]:
        lot, box = bounds_of(sample.above(body, *LOTS)), bounds_of(body)
        assert holds(lot[:, ::2], box[:, ::2])
        assert box[0, 1] == pytest.approx(lot[0, 1])


def test_no_body_or_garage_intersects_another(sample):
    boxes = boxes_of(sample.named["Building"] + sample.named["Garage"])
    assert {entering(boxes, box).sum() for box in boxes} == {1}


def test_nothing_reaches_more_than_20_cm_into_a_storey(sample):
    spans, weights = spans_of(sample.triangles), np.random.default_rng(0).dirichlet([0.5] * 3, 50)
    insides = boxes_of(sample.named["Floor"]) + np.array([[0.2, 0, 0.2], [-0.2, 0, -0.2]])
    for lot in boxes_of(sample.named["Small building"] + sample.named["Big building"]):
        lot[1, 1] = np.inf
        near = entering(spans, lot)
        triangles, near_spans = sample.triangles[near], spans[near]
        for inside in insides[entering(insides, lot)]:
            # A slope's bounds may enter where the slope does not, so points on it decide.
            points = (weights @ triangles[entering(near_spans, inside)]).reshape(-1, 1, 3)
            assert not entering(points.repeat(2, axis=1), inside).any(), inside


def test_every_opening_is_centred_in_a_bay_of_its_bodys_grid(sample):
    for opening in sample.named["Window"] + sample.named["Shop front"] + sample.named["Entrance"]:
        facade = sample.by_id[opening["parent"]]
        bay = facade["size"][0] / np.ceil(facade["size"][0] / 3.2 - 1e-4)
        body, along = sample.above(facade, "Building"), np.array(facade["axes"][0])
        from_corner = (np.array(opening["origin"]) - body["origin"]) @ along
        assert 2.6 - NEAR < bay < 3.2 + NEAR
        assert abs((from_corner + opening["size"][0] / 2) % bay - bay / 2) < NEAR
        assert opening["size"][0] < bay - 0.5 + NEAR


def test_bodies_and_their_top_tiers_have_room_for_an_inside(sample):
    assert any(floor["attributes"]["tier"] for floor in sample.named["Floor"])
    for floor in sample.named["Floor"]:
        across, deep = np.ceil(np.array(floor["size"][::2]) / 3.2 - 1e-4)
        if floor["attributes"]["use"] == "house":
            assert min(across, deep) >= 3 or (across, deep) == (2, 4)
        else:
            assert min(across, deep) >= (5 if floor["attributes"]["tier"] else 4)


def test_a_body_has_one_entrance_with_one_door(sample):
    for name in ("Entrance", "Door"):
        owners = Counter(sample.above(node, "Building")["id"] for node in sample.named[name])
        assert owners == {body["id"]: 1 for body in sample.named["Building"]}


def test_a_clear_level_way_leads_from_each_entrance_straight_to_a_pavement(sample):
    spans, pavements = spans_of(sample.triangles), boxes_of(sample.named["Pavement"])
    spans = spans[spans[:, 0, 1] < 2.5]
    for entrance in sample.named["Entrance"]:
        hole, outward = bounds_of(entrance), np.array(entrance["axes"][2])
        assert entrance["size"][0] >= 1.2
        assert entrance["size"][1] >= 2.1
        assert 0 <= hole[0, 1] - pavements[0, 1, 1] <= 0.15
        steps = hole.mean(axis=0)[::2] + np.arange(0, 12, 0.25)[:, None, None] * outward[::2]
        paved = ((pavements[:, 0, ::2] < steps) & (steps < pavements[:, 1, ::2])).all(axis=2).any(axis=1)
        assert paved.any(), hole
        ends = np.concatenate([hole, hole + (0.25 * paved.argmax() + 0.5) * outward])
        way = np.array([ends.min(axis=0), ends.max(axis=0) - [0, 0.3, 0]])
        assert not entering(spans, way).any(), hole


def test_no_faces_overlap_in_one_plane(sample):
    assert flickering(sample.triangles) == []


@pytest.mark.parametrize(("lift", "flickers"), [(0, True), (0.02, False)])
def test_a_poster_that_is_not_lifted_off_its_wall_is_found(tmp_path, lift, flickers):
    source = grammar(f"""
        @rule("Trim")
        def poster(s):
            s.face("left").resize(x=0.3, y=0.3).move(y=0.2, z={lift}).fill(RED)
    """)
    spec = {"object": {"goal": "House", "size": [9, 6, 9]}, "grammars": [{"name": "poster.py", "source": source}]}
    assert bool(flickering(triangles_of(generated(spec, tmp_path)))) is flickers
