"""An occluder lies where nothing can be seen, and only large opaque meshes are tagged as hiding others."""

import numpy as np
import pytest
import shapely
import trimesh

from cityloom import open_result
from tests.exporters.floorplans.scopes import plan_of
from tests.exporters.reading import distances, document_of, triangles_of
from tests.interiors.buildings import grown
from tests.interiors.tree import trees_of
from tests.pipeline.cities import city, generated, grammar, layer_files
from tests.pipeline.gltf import Glb

#: One to a tile. The first few are closed, with these volumes, and the others can be seen into.
VOLUMES = {"box": 9_000, "L": 4_160, "courtyard": 7_040, "turned": 2_000, "octagon": 4_828, "library": 2_000}
KINDS = [*VOLUMES, "roofless", "glass", "gate"]
SHAPES = grammar("""
    GLASS = material("glass", opacity=0.3)

    @rule("Block")
    def block(s, col=0):
        lot = s.resize(x=30, z=30)
        if col == 0:
            lot.extrude(10).fill(RED)
        elif col == 1:
            shell(lot.l_shape(8).extrude(10), RED)
        elif col == 2:
            shell(lot.courtyard(8).extrude(10), RED)
        elif col == 3:
            shell(lot.resize(x=20, z=10).rotate("y", 25).extrude(10), RED)
        elif col == 4:
            for turn in range(4):
                body = lot.resize(x=10, z=24.142136).rotate("y", 45 * turn).extrude(10)
                body.face("front").fill(RED)
                body.face("back").fill(RED)
                body.top().fill(RED)
        elif col == 5:
            lot.resize(x=16, z=12).extrude(9).goal("Building")
        elif col == 6:
            for side in lot.extrude(10).sides():
                side.fill(RED)
        elif col == 7:
            shell(lot.extrude(10), GLASS)
        else:
            body = lot.extrude(10)
            body.top().fill(RED)
            for side in body.sides():
                left, _, right = side.split("x", flex(), 1 if side.index == 0 else 0, flex())
                left.fill(RED)
                right.fill(RED)

    def shell(body, walls):
        body.top().fill(RED)
        for side in body.sides():
            side.fill(walls)
""")
WAYS = [way for way in trimesh.creation.icosphere(1).vertices + 0.013 if way[1] > 0]


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return generated(city(len(KINDS), 1, SHAPES, occluders=True, region_size=600), tmp_path_factory.mktemp("shapes"))


def on_tile(triangles, col):
    return triangles[triangles[:, 0, 0] // 60 == col]


@pytest.mark.parametrize("kind", KINDS)
def test_boxes_fill_most_of_what_is_closed_and_nothing_else(kind, shapes):
    boxes = on_tile(triangles_of(layer_files(shapes, "occluder")[0, 0]), KINDS.index(kind))
    volume = np.linalg.det(boxes).sum() / 6
    assert 0.5 * VOLUMES.get(kind, 0) <= volume <= VOLUMES.get(kind, 0)
    drawn = np.concatenate([one.corners for one in Glb(layer_files(shapes, "exterior")[0, 0]).surfaces])
    drawn = on_tile(drawn, KINDS.index(kind))
    # Corners, and points along the edges and across the faces, since an L's notch could lie between two corners.
    points = np.unique(
        np.concatenate([*(boxes * t + np.roll(boxes, 1, 1) * (1 - t) for t in (0, 0.5))]).reshape(-1, 3), axis=0
    )
    assert all(np.isfinite(distances(drawn, points, way)).all() for way in WAYS)


def test_a_furnished_house_has_boxes_only_inside_its_walls_and_floors(street):
    boxes = triangles_of(layer_files(street, "occluder")[0, 0]).reshape(-1, 36, 3)
    low, high, (tree,) = boxes.min(axis=1), boxes.max(axis=1), trees_of(street)
    assert len(boxes) > len(tree.named("Room"))
    assert ((high - low).min(axis=1) < 0.05).all()
    rooms = {node["id"]: plan_of(node) for node in open_result(street).nodes("Room")}
    plans = shapely.box(*low[:, ::2].T, *high[:, ::2].T)
    for seen in tree.named("Room", "Doorway", "Window", "Entrance"):
        clear = grown(seen.box, *[0.05 if seen.name in ("Window", "Entrance") else -0.001] * 2)
        meets = ((low < clear[1]) & (high > clear[0])).all(axis=1)
        if seen.name == "Room":
            meets &= shapely.intersects(plans, rooms[seen.id].buffer(-0.001))
        assert not meets.any(), seen


def test_glass_and_small_things_are_tagged_as_occludees(street):
    tags = {}
    for layer in ("exterior", "interior"):
        document = document_of(layer_files(street, layer)[0, 0])
        for node in document["nodes"]:
            each = node["extras"]["occlusion_of_primitives"]
            assert node["extras"]["occlusion"] == ("occluder" if "occluder" in each else "occludee")
            for primitive, tag in zip(document["meshes"][node["mesh"]]["primitives"], each, strict=True):
                tags.setdefault(document["materials"][primitive["material"]]["name"], set()).add(tag)
    assert tags["clear glass"] == tags["steel"] == {"occludee"}
    assert tags["green"] == {"occluder"}
