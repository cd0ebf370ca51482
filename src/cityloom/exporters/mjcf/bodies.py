"""Writes things as bodies: fixed ones in the scene's own hierarchy, and loose ones at the top, as MuJoCo requires."""

import json
from xml.etree.ElementTree import Element

import numpy as np

from cityloom.encode.objects import NODE_KEY
from cityloom.exporters.mjcf.contacts import excluded
from cityloom.exporters.mjcf.geoms import GeomWriter
from cityloom.exporters.mjcf.inertia import MassSpread, resistance, spread_over
from cityloom.exporters.mjcf.markup import Z_UP, UniqueNames, add, numbers, pose
from cityloom.exporters.mjcf.things import Rigid
from cityloom.exporters.request import word
from cityloom.exporters.scene import SceneJoint

#: In kilograms: the least mass, and that of a cubic metre of what moves with a thing and has no mass of its own.
_LIGHTEST, _DENSITY = 0.001, 300


class BodyWriter:
    """For one model."""

    def __init__(self, model: Element, geoms: GeomWriter) -> None:
        self.world, self._contact, self._custom = (add(model, tag) for tag in ("worldbody", "contact", "custom"))
        self._geoms, self._names = geoms, UniqueNames("world")

    def write(self, things: list[Rigid]) -> None:
        moving = [one for one in things if any(above.is_loose or above.node.joint for above in one.upward())]
        loads, bodies = {thing: _load(thing) for thing in moving}, dict[Rigid, Element]()
        for thing in things:
            node, name = thing.node, self._names.take(thing.node.name)
            parent, matrix = (bodies[thing.parent], node.matrix) if thing.parent else (self.world, thing.frame)
            body = bodies[thing] = add(parent, "body", name=name, **pose(matrix[3], matrix[:3]))
            if thing in loads:
                _add_inertial(body, *loads[thing])
                body.attrib |= {"gravcomp": "1"} if _is_balanced(thing) else {}
            if thing.is_loose:
                add(body, "freejoint", name=name)
            elif node.joint:
                _add_joint(body, thing, node.joint, loads)
            about = word(node.body.label if node.body else node.extras.get("cityloom_name", node.kind)).lower()
            for mesh in thing.contents:
                self._geoms.draw(body, mesh, about)
            self._geoms.collide(body, thing.pieces, about)
            facts = {"id": node.extras.get(NODE_KEY), "kind": node.kind, "class": node.body and node.body.label}
            add(self._custom, "text", name=name, data=json.dumps(facts))
        for one, other in excluded(things):
            add(self._contact, "exclude", body1=bodies[one].attrib["name"], body2=bodies[other].attrib["name"])


def _is_balanced(thing: Rigid) -> bool:
    """As by a sash's weights or an oven's springs. On a loose thing that would lift the whole, so friction holds it."""
    above = list(thing.upward())
    joints = ((one.node.joint, one.frame) for one in above if one.node.joint)
    # Gravity turns any hinge that is not upright, and moves any slide that is not level.
    would_fall = any(abs(abs(joint.axis @ frame[:3, 1]) - (joint.kind == "hinge")) > 1e-6 for joint, frame in joints)
    return would_fall and not above[-1].is_loose


def _load(thing: Rigid) -> tuple[float, MassSpread]:
    spread, body = spread_over(thing.pieces), thing.node.body
    return max(body.mass if body else _DENSITY * spread.volume, _LIGHTEST), spread


def _add_inertial(body: Element, mass: float, spread: MassSpread) -> None:
    inertia = mass * Z_UP.T @ spread.inertia @ Z_UP
    entries = np.where(np.abs(inertia) > 1e-7 * inertia.max(), inertia, 0)[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    full = " ".join(f"{entry:.7g}" for entry in entries)
    add(body, "inertial", pos=numbers(spread.center @ Z_UP), mass=numbers(mass), fullinertia=full)


def _add_joint(body: Element, thing: Rigid, joint: SceneJoint, loads: dict[Rigid, tuple[float, MassSpread]]) -> None:
    carried = []
    for below in thing.downward():
        (mass, spread), turn = loads[below], below.frame[:3] @ thing.frame[:3].T
        center = spread.center @ turn + (below.frame[3] - thing.frame[3]) @ thing.frame[:3].T
        carried.append((mass, spread._replace(center=center, inertia=turn.T @ spread.inertia @ turn)))
    friction, damping = resistance(joint, carried, np.zeros(3) if _is_balanced(thing) else -thing.frame[:3, 1])
    add(
        body,
        "joint",
        "joint",
        name=body.attrib["name"],
        type=joint.kind,
        axis=numbers(np.array(joint.axis) @ Z_UP),
        range=numbers([joint.low, joint.high]),
        frictionloss=f"{friction:.4g}",
        damping=f"{damping:.4g}",
        **pose(np.array(joint.anchor)),
    )
