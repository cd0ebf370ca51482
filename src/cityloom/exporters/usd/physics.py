"""UsdPhysics: the scene, rigid bodies and joints. Matrices are (4, 4), and multiply a row from the right."""

import math

import numpy as np
from pxr import Gf, Sdf

from cityloom.exporters.scene import SceneJoint
from cityloom.exporters.usd.specs import TYPES, apply, attribute, define, quaternion, relate
from cityloom.geometry.primitives import Floats

GRAVITY = 9.81
#: A joint's friction holds its part against gravity with this much to spare.
_HOLD = 1.2
#: And it also resists this share of the part's weight.
_DRAG = 0.02
#: In degrees or metres a second: the speed at which a joint's friction is at its full.
_CREEP = {"hinge": 0.01, "slide": 0.0001}


def write_scene(parent: Sdf.PrimSpec) -> None:
    scene = define(parent, "PhysicsScene", "PhysicsScene")
    attribute(scene, "physics:gravityDirection", TYPES.Vector3f, Gf.Vec3f(0, 0, -1))
    attribute(scene, "physics:gravityMagnitude", TYPES.Float, GRAVITY)


def make_rigid(prim: Sdf.PrimSpec, mass: float, *, collides: bool) -> None:
    """A simulator takes the inertia from the colliders, so a body with none is given one."""
    apply(prim, "PhysicsRigidBodyAPI", "PhysicsMassAPI")
    attribute(prim, "physics:mass", TYPES.Float, float(mass))
    if not collides:
        attribute(prim, "physics:diagonalInertia", TYPES.Float3, Gf.Vec3f(mass / 100))
        attribute(prim, "physics:principalAxes", TYPES.Quatf, Gf.Quatf(1))


def write_weld(parent: Sdf.PrimSpec, name: str, body: Sdf.Path) -> None:
    """Fixes an articulation's base where its parent is. As that is no body, it stands for the world."""
    weld = define(parent, name, "PhysicsFixedJoint")
    apply(weld, "PhysicsArticulationRootAPI")
    relate(weld, "physics:body0", [parent.path])
    relate(weld, "physics:body1", [body])


def write_joint(
    parent: Sdf.PrimSpec, name: str, joint: SceneJoint, bodies: tuple[Sdf.Path, Sdf.Path], matrix: Floats, force: float
) -> None:
    """`matrix` leads from the second body's coordinates to the first's, and `force` is the friction."""
    is_hinge = joint.kind == "hinge"
    prim = define(parent, name, "PhysicsRevoluteJoint" if is_hinge else "PhysicsPrismaticJoint")
    # A joint's axis is one of its frame's own, so the frame is turned to have it as x.
    along = np.array(joint.axis, float)
    across = np.cross(along, np.eye(3)[np.argmin(abs(along))])
    across /= np.linalg.norm(across)
    axes = np.array([along, across, np.cross(along, across)])
    for side, (body, to_body) in enumerate(zip(bodies, (matrix, np.eye(4)), strict=True)):
        relate(prim, f"physics:body{side}", [body])
        anchor = joint.anchor @ to_body[:3, :3] + to_body[3, :3]
        attribute(prim, f"physics:localPos{side}", TYPES.Point3f, Gf.Vec3f(*anchor.tolist()))
        attribute(prim, f"physics:localRot{side}", TYPES.Quatf, Gf.Quatf(quaternion(axes @ to_body[:3, :3])))
    attribute(prim, "physics:axis", TYPES.Token, "X", uniform=True)
    for end, limit in (("lower", joint.low), ("upper", joint.high)):
        attribute(prim, f"physics:{end}Limit", TYPES.Float, math.degrees(limit) if is_hinge else float(limit))
    # The schema has no friction. A drive that aims at standing still, with a limited force, acts as that.
    drive = "angular" if is_hinge else "linear"
    apply(prim, f"PhysicsDriveAPI:{drive}")
    attribute(prim, f"drive:{drive}:physics:stiffness", TYPES.Float, 0.0)
    attribute(prim, f"drive:{drive}:physics:damping", TYPES.Float, force / _CREEP[joint.kind])
    attribute(prim, f"drive:{drive}:physics:maxForce", TYPES.Float, force)


def friction(joint: SceneJoint, mass: float, centre: Floats, up: Floats) -> float:
    """In newtons, or newton metres: what keeps a sash or an oven's door as it is left. All is in its coordinates."""
    weight, upright = mass * GRAVITY, min(1.0, abs(float(up @ joint.axis)))
    if joint.kind != "hinge":
        return weight * (_HOLD * upright + _DRAG)
    lever = max(0.01, float(np.linalg.norm(np.cross(centre - joint.anchor, joint.axis))))
    return weight * lever * (_HOLD * math.sqrt(1 - upright**2) + _DRAG)
