"""Bodies, joints and colliders, as USD's own physics parser finds them."""

import numpy as np
import pytest
from pxr import Gf, Usd, UsdGeom, UsdPhysics

from cityloom.exporters.scene import SceneBody
from tests.exporters.usd.scenes import box, home, node, written
from tests.exporters.usd.stages import findings, opened, prims, to_stage

ROOM = "/World/Shard/House/Kitchen/"
KINDS = UsdPhysics.ObjectType


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return written(tmp_path_factory.mktemp("home"), home())


@pytest.fixture(scope="module")
def stage(path):
    return opened(path)


def short(path):
    return str(path).removeprefix(ROOM)


def parsed(stage, *kinds):
    found = UsdPhysics.UsdPhysicsLoadStageFromPrimRange(stage, ["/"])
    return {short(path): one for kind in kinds if kind in found for path, one in zip(*found[kind], strict=True)}


def test_the_validators_report_nothing(path):
    assert findings(path) == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda stage: UsdPhysics.ArticulationRootAPI.Apply(stage.GetPrimAtPath(ROOM + "Crate")),
        lambda stage: stage.GetPrimAtPath(ROOM + "Wall/Wall_mesh").GetAttribute("faceVertexCounts").Set([3]),
        lambda stage: stage.GetPrimAtPath("/World/Shard").SetKind("component"),
    ],
    ids=["nested articulations", "topology", "kinds"],
)
def test_they_find_a_planted_fault(spoil, tmp_path):
    spoil(stage := opened(path := written(tmp_path, home())))
    stage.Save()
    assert findings(path) != []


def test_bodies_have_their_masses_and_none_is_below_another(stage):
    bodies = [prim for prim in prims(stage) if prim.HasAPI(UsdPhysics.RigidBodyAPI)]
    masses = {short(body.GetPath()): UsdPhysics.MassAPI(body).GetMassAttr().Get() for body in bodies}
    expected = {"Door/Base": 20, "Door/Body": 20, "Chest/Body": 30, "Chest/Drawer/Body": 3, "Chest/Drawer/Cup": 0.3}
    assert masses == pytest.approx(expected | {"Crate/Body": 5.5, "Crate/Lid": 1, "Cup": 0.3})
    assert not any(one != other and one.GetPath().HasPrefix(other.GetPath()) for one in bodies for other in bodies)


def test_what_moves_has_convex_pieces_and_the_rest_its_triangles(stage):
    shapes = parsed(stage, KINDS.MeshShape, KINDS.CubeShape)
    static = {name: shape.approximation for name, shape in shapes.items() if not shape.rigidBody}
    assert static == {"Kitchen_mesh": "none", "Wall/Wall_mesh": "none"}
    carried = {short(shape.rigidBody) for shape in shapes.values() if shape.rigidBody}
    assert carried == set(parsed(stage, KINDS.RigidBody)) - {"Door/Base"}
    (door,) = (shape for shape in shapes.values() if short(shape.rigidBody) == "Door/Body")
    assert (*door.localPos, *door.halfExtents) == pytest.approx([0.45, 1, 0.02] * 2, abs=1e-3)


def test_each_mechanism_is_one_articulation(stage):
    found = {
        name: set(map(short, one.articulatedBodies)) - {""} for name, one in parsed(stage, KINDS.Articulation).items()
    }
    assert found == {
        "Door/Weld": {"Door/Base", "Door/Body"},
        "Chest/Weld": {"Chest/Body", "Chest/Drawer/Body"},
        "Crate/Body": {"Crate/Body", "Crate/Lid"},
    }


def frame(stage, body, position, rotation):
    local = np.array(Gf.Matrix4d(Gf.Rotation(Gf.Quatd(rotation)), Gf.Vec3d(position)))
    return local @ to_stage(stage.GetPrimAtPath(body)) if body else local


def test_a_joints_two_frames_coincide(stage):
    joints = parsed(stage, KINDS.FixedJoint, KINDS.RevoluteJoint, KINDS.PrismaticJoint)
    assert len(joints) == 5
    for joint in joints.values():
        first = frame(stage, joint.body0, joint.localPose0Position, joint.localPose0Orientation)
        second = frame(stage, joint.body1, joint.localPose1Position, joint.localPose1Orientation)
        assert first == pytest.approx(second, abs=1e-4)


def test_axes_limits_and_friction(stage):
    joints = parsed(stage, KINDS.RevoluteJoint, KINDS.PrismaticJoint)
    door, drawer, lid = joints["Door/Door_joint"], joints["Chest/Drawer_joint"], joints["Crate/Lid_joint"]
    hinge = frame(stage, door.body1, door.localPose1Position, door.localPose1Orientation)
    assert door.axis == UsdPhysics.Axis.X
    assert hinge[0, :3] == pytest.approx([0, 0, -1], abs=1e-5)
    assert hinge[3, :3] == pytest.approx([10 + np.cos(0.7), 20 + np.sin(0.7), 1], abs=1e-4)
    assert (door.limit.lower, door.limit.upper, drawer.limit.upper) == pytest.approx((0, 90, 0.4))
    assert 0 < door.drive.forceLimit < 3
    assert 0 < drawer.drive.forceLimit < 1
    assert 1 < lid.drive.forceLimit / (9.81 * 0.25) < 1.5, "it holds the lid's weight"


def test_a_jointed_part_ignores_what_it_touches_unless_that_lies_loose(stage):
    bodies = parsed(stage, KINDS.RigidBody)
    assert {
        name: set(map(short, one.filteredCollisions)) for name, one in bodies.items() if one.filteredCollisions
    } == {
        "Door/Body": {"Kitchen_mesh", "Wall/Wall_mesh"},
        "Chest/Drawer/Body": {"Chest/Body"},
        "Crate/Lid": {"Crate/Body"},
    }


def test_copies_share_a_prototype_and_each_is_a_body(stage):
    cups = [stage.GetPrimAtPath(ROOM + name) for name in ("Cup", "Chest/Drawer/Cup")]
    assert [cup.GetChild("Geometry").GetPrototype() for cup in cups] == stage.GetPrototypes() * 2


def test_what_moves_on_a_fixed_part_of_a_body_stays_where_it_is(tmp_path):
    cube, loose = [box((0, 0, 0), (1, 1, 1))], SceneBody("box", 1, True)
    shelf = node("Shelf", "", node("Vase", "item", parts=cube, at=(0, 1, 0), body=loose), at=(2, 0, 0), turn=1)
    stage = opened(written(tmp_path, node("Cart", "item", shelf, parts=cube, at=(5, 0, -1), body=loose)))
    assert to_stage(stage.GetPrimAtPath("/World/Cart/Vase"))[3, :3] == pytest.approx([7, 1, 1])


def test_a_things_own_collider_replaces_its_triangles(tmp_path):
    shell = node("Shell", "", parts=[box((0, 0, 0), (2, 2, 2))], layer="collider")
    stage = opened(written(tmp_path, node("Shed", "building", shell, parts=[box((0, 0, 0), (1, 1, 1))])))
    (collider,) = (prim for prim in prims(stage) if prim.HasAPI(UsdPhysics.CollisionAPI))
    assert (collider.GetName(), UsdGeom.Imageable(collider).ComputePurpose()) == ("Shell_mesh", "guide")


def test_a_stage_that_refers_to_it_can_move_it_whole(path):
    outer = Usd.Stage.CreateInMemory()
    (copy := UsdGeom.Xform.Define(outer, "/Copy")).GetPrim().GetReferences().AddReference(str(path))
    copy.AddTranslateOp().Set((100, 0, 0))
    assert parsed(outer, KINDS.Scene) == {}
    for weld in parsed(outer, KINDS.FixedJoint).values():
        assert tuple(weld.localPose0Position) == pytest.approx(to_stage(outer.GetPrimAtPath(weld.body1))[3, :3])


def test_a_piece_that_is_no_box_is_a_hull(tmp_path):
    part = box((0, 0, 0), (1, 1, 1))
    part.vertices["positions"][:, 0] *= 1 + part.vertices["positions"][:, 1]
    path = written(tmp_path, node("Tub", "item", parts=[part], body=SceneBody("tub", 1, True)))
    stage = opened(path)
    ((name, shape),) = parsed(stage, KINDS.MeshShape, KINDS.CubeShape).items()
    mesh = UsdGeom.Mesh(stage.GetPrimAtPath(name))
    corners = np.array(mesh.GetPointsAttr().Get())[np.array(mesh.GetFaceVertexIndicesAttr().Get())].reshape(-1, 3, 3)
    assert (shape.approximation, np.linalg.det(corners).sum() / 6) == ("convexHull", pytest.approx(1.5))
    assert findings(path) == []
