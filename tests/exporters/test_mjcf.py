"""What MuJoCo makes of MJCF exports: scenes made by hand, and one small home."""

import io
import json
import shutil

import mujoco
import numpy as np
import pytest
import trimesh
from PIL import Image

from benchmarks import robots
from benchmarks.robot_checks import left_alone, obstacle, settled, texts
from benchmarks.robot_tours import FloorMap, tour, with_robot
from cityloom import open_result
from cityloom.assets.mapping import Mapping, Transform
from cityloom.exporters import FORMATS, mjcf
from cityloom.exporters.scene import ExportScene, SceneBody, SceneJoint, SceneNode, SceneTexture
from cityloom.exporters.shards import plain_material
from tests.exporters.handmade import box, face, part_of, thing

#: Small, and with a cup.
HOME = {
    "seed": 4,
    "object": {"goal": "House", "size": [7, 3, 7]},
    "interiors": {"enabled": True},
    "params": {"clutter": 1},
}


def load(folder, *nodes, image=b"", credit=None):
    for name, pieces in mjcf.write([ExportScene("a.xml", lambda: nodes, lambda path: image, credit=credit)], "a"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(b"".join(pieces))
    return mujoco.MjModel.from_xml_path(str(folder / "a.xml"))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    robots.try_home(HOME, folder := tmp_path_factory.mktemp("a hóme"), trials := robots.Trials())
    return folder, trials


def test_a_home_stands_still_opens_and_is_driven_through(home):
    _, trials = home
    assert trials.failures == []
    assert {"opened: door", "opened: drawer", "lifted: cup"} <= set(trials.tried)
    assert trials.tried["rooms driven to"] >= 4
    assert trials.figures["loose things"][0] >= 5


def test_the_robot_does_not_get_through_a_wall(home):
    folder, _ = home
    result, model = open_result(folder / "result"), with_robot(folder / "home.xml")
    (graph,) = result.portals()
    floor = FloorMap(result, graph["id"], folder)
    floor.route = lambda start, here, there: np.linspace(start, start + np.array([20, 0]), 20)
    driven = tour(model, floor, graph)
    assert (len(driven.missed), driven.metres) == (driven.rooms, 0)


def test_rooms_and_the_entrance_are_sites_and_all_has_a_name(home):
    folder, _ = home
    model, result = mujoco.MjModel.from_xml_path(str(folder / "home.xml")), open_result(folder / "result")
    (graph,) = result.portals()
    floor, types = FloorMap(result, graph["id"], folder), {room["id"]: room["type"] for room in graph["rooms"]}
    found = {
        floor.rooms[floor.pixel_at(model.site(site).pos[:2])]: model.site(site).name for site in range(model.nsite)
    }
    assert all(found[floor.labels[room]].startswith(kind) for room, kind in types.items())
    x, _, z = next(portal["centre"] for portal in graph["portals"] if portal["kind"] == "entrance")
    assert model.site("entrance").pos[:2] == pytest.approx([x, -z], abs=0.2)
    assert {json.loads(text)["id"] for _, text in texts(model)} >= set(types)
    assert all(model.geom(geom).name for geom in range(model.ngeom))
    assert set(zip(model.geom_group, model.geom_contype, strict=True)) == {(0, 1), (2, 0), (3, 1)}


def test_a_model_can_be_included_from_another_folder_and_leaves_a_robots_defaults_alone(home, tmp_path):
    shutil.copytree(home[0], tmp_path / "home")
    (tmp_path / "scene.xml").write_text(
        '<mujoco><include file="home/home.xml"/><compiler meshdir="assets" angle="radian"/>'
        '<worldbody><body pos="0 -9 1"><freejoint/><geom name="ball" size="0.1"/></body></worldbody></mujoco>'
    )
    ball = mujoco.MjModel.from_xml_path(str(tmp_path / "scene.xml")).geom("ball")
    assert (ball.type[0], ball.group[0], ball.solref[0]) == (mujoco.mjtGeom.mjGEOM_SPHERE, 0, 0.02)


def test_a_loose_thing_has_its_place_mass_and_inertia(tmp_path):
    drum = trimesh.creation.cylinder(0.1, 0.4, sections=12)
    things = [
        thing(box((0, 0, 0), (0.2, 0.4, 0.8)), name="Crate", at=(1, 2, 3), body=SceneBody("crate", 6, True)),
        thing(drum.triangles, name="Crate", body=SceneBody("drum", 2, True)),
    ]
    model = load(tmp_path, thing(kind="room", at=(10, 0, 0), children=things))
    crate, other = model.body("Crate"), model.body("Crate_2")
    assert (crate.parentid[0], crate.mass[0], crate.dofnum[0]) == (0, 6, 6)
    assert [*crate.pos, *crate.ipos] == pytest.approx([11, -3, 2, 0.1, -0.4, 0.2])
    assert sorted(crate.inertia) == pytest.approx([0.1, 0.34, 0.4], rel=0.01)
    assert sorted(other.inertia) == pytest.approx(sorted(drum.principal_inertia_components * 2 / drum.volume), rel=0.01)
    # Nothing holds it up, and the check sees that.
    assert left_alone(model).moved["Crate"] > 1


def chest(*beside):
    """A lid that lies level over nothing, and a sash that could fall. Each cuts into the carcass."""
    lid = thing(
        box((0, 0, 0), (0.5, 0.02, 0.5)), name="Lid", kind="part", at=(0, 1, 0), body=SceneBody("lid", 3, False)
    )
    lid.joint = SceneJoint("hinge", (0, 0, 0), (-1, 0, 0), -0.5, 1.2)
    sash = thing(
        box((0, 0, 0), (0.3, 0.3, 0.02)), name="Sash", kind="part", at=(1, 1, 0), body=SceneBody("s", 2, False)
    )
    sash.joint = SceneJoint("slide", (0, 0, 0), (0, 1, 0), -0.3, 0.2)
    return thing(kind="shard", children=[thing(box((0, 0, -0.1), (2, 2, 0.01)), children=[lid, sash]), *beside])


def test_joints_stay_put_and_go_to_their_limits(tmp_path):
    model = load(tmp_path, chest())
    assert max(left_alone(model).moved.values()) < 0.001
    assert model.jnt_range.tolist() == [[-0.5, 1.2], [-0.3, 0.2]]
    assert [obstacle(model, settled(model), joint) for joint in (0, 1)] == [None, None]


def test_a_loose_things_lid_is_held_by_friction_and_has_its_weight(tmp_path):
    (carcass,) = chest().children
    carcass.parts, carcass.body = [part_of(box((0, 0, -2), (2, 2, 0.01)))], SceneBody("chest", 50, True)
    model = load(tmp_path, carcass)
    assert (max(left_alone(model).moved.values()) < robots.STILL, model.body_gravcomp.any()) == (True, False)


def test_a_part_is_stopped_by_what_is_in_its_way(tmp_path):
    model = load(tmp_path, chest(thing(box((0, 1.3, 0.1), (0.5, 1.4, 0.6)), name="Shelf")))
    assert obstacle(model, settled(model), 0) == "Shelf"


def test_copies_share_a_file_and_may_be_scaled_or_mirrored(tmp_path):
    parts = [part_of(box((0, 0, 0), (1, 1, 1)))]
    copies = [SceneNode("Model", parts, np.eye(4, 3) * scale, owner=0) for scale in (1, [2, 3, 4], [-1, 1, 1])]
    model = load(tmp_path, *(thing(children=[copy]) for copy in copies))
    assert len(list((tmp_path / "meshes").iterdir())) == 2
    for group in (2, 3):
        sizes = np.sort(model.geom_aabb[model.geom_group == group, 3:] * 2)
        assert sizes[1] == pytest.approx([2, 3, 4], abs=1e-3)


def test_a_jpeg_becomes_a_png_with_its_transform_and_any_text_is_safe(tmp_path):
    Image.new("RGB", (4, 4), "red").save(image := io.BytesIO(), "JPEG")
    texture = SceneTexture("color", "a.jpg", Mapping(Transform((0.5, 0.25), 0, (2, 3))), 1)
    material = plain_material('<"old" & brick>')._replace(textures=(texture,), double_sided=True)
    node = SceneNode('a "b" <c>', [part_of(face((0, 0), (1, 1))[:1], material=material)], np.eye(4, 3), kind="item")
    model = load(tmp_path, node, image=image.getvalue(), credit="© a --- b -->\n\x01-")
    assert model.texture("old_brick").data.reshape(-1, 3)[0] == pytest.approx([255, 0, 0], abs=2)
    assert sorted(model.mesh_texcoord.tolist()) == [[0.5, 0.25], [2.5, 0.25], [2.5, 3.25]]
    assert (model.mesh_facenum[0], model.body(1).name) == (2, node.name)
    assert "© a" in (tmp_path / "a.xml").read_text("utf-8")


@pytest.mark.parametrize("limit", ["most_area", "most_triangles"])
def test_too_much_is_refused_before_anything_is_written(limit, village, cityloom, tmp_path, monkeypatch):
    monkeypatch.setitem(FORMATS, "xml", FORMATS["xml"]._replace(**{limit: 50}))
    run = cityloom("export", village, "-o", "new/a.xml")
    assert (run.code, "a .xml file" in run.err, list(tmp_path.iterdir())) == (2, True, [])
