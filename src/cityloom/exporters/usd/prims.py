"""The scene's nodes as prims, in the same hierarchy.

A rigid body may not lie below another. So a node that moves and carries things that move is a plain Xform, which
holds its own `Body` and, beside that, those things and their joints.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pxr import Gf, Sdf

from cityloom.encode.proxies import COLLIDER, OCCLUDER
from cityloom.exporters.scene import SceneNode, flattened
from cityloom.exporters.usd import physics
from cityloom.exporters.usd.contacts import Occupant, corners, filter_pairs
from cityloom.exporters.usd.geometry import MATERIALS, PROTOTYPES, GeometryWriter
from cityloom.exporters.usd.labels import describe
from cityloom.exporters.usd.specs import TYPES, PrimNames, apply, attribute, define, place, square, vectors
from cityloom.geometry.primitives import Floats

#: No child of a layer's default prim has these names.
RESERVED = (MATERIALS, PROTOTYPES)
#: From the scene, in which y is up and north is -z, to the stage, in which z is up and north is y.
Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
#: In metres.
_BULB_RADIUS = 0.05


@dataclass(frozen=True)
class _Slot:
    """A prim that takes children."""

    prim: Sdf.PrimSpec
    names: PrimNames
    #: From its coordinates to the stage's.
    matrix: Floats

    def add(self, name: str, schema: str = "Xform") -> "_Slot":
        return _Slot(define(self.prim, self.names.new(name), schema), PrimNames(), self.matrix)


@dataclass(frozen=True)
class _Carrier:
    """The rigid body that a node moves with."""

    path: Sdf.Path
    #: Where other bodies and their joints go. It has this body's coordinates.
    holder: _Slot
    loose: Sdf.Path | None
    is_jointed: bool


class PrimWriter:
    """For one layer."""

    def __init__(self, geometry: GeometryWriter) -> None:
        self._geometry, self._occupants, self._corners = geometry, list[Occupant](), list[Floats]()

    def root(self, parent: Sdf.PrimSpec, name: str, node: SceneNode) -> Floats:
        """Returns the box about what is drawn, in the node's coordinates."""
        slot = _Slot(define(parent, name, "Xform"), PrimNames(RESERVED), square(node.matrix) @ Z_UP)
        place(slot.prim, slot.matrix)
        self._corners = []
        with Sdf.ChangeBlock():
            self._fill(slot, node, None, in_component=False, has_colliders=False)
        points = np.reshape(self._corners, (-1, 3)) - slot.matrix[3, :3]
        points = points @ np.linalg.pinv(slot.matrix[:3, :3])
        return np.array([points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)])

    def finish(self, layer: Sdf.Layer) -> None:
        self._geometry.write_materials(layer)
        filter_pairs(layer, self._occupants)

    def _fill(
        self, slot: _Slot, node: SceneNode, carrier: _Carrier | None, *, in_component: bool, has_colliders: bool
    ) -> None:
        """`has_colliders` is whether the thing that the node belongs to has simpler ones than what is drawn."""
        in_component = describe(slot.prim, node, in_component)
        has_colliders = (has_colliders and not node.kind) or any(child.layer == COLLIDER for child in node.children)
        is_base = carrier is None and node.kind == "item" and any(child.joint for child in node.children)
        if _moves(node) or is_base:
            slot, carrier = self._body(slot, node, carrier)
        if node.parts:
            collides = node.layer == COLLIDER or (node.layer != OCCLUDER and not has_colliders)
            self._mesh(slot, node, carrier, collides)
        if node.light:
            _write_light(slot.add("Light", "SphereLight").prim, node.light)
        for child in node.children:
            parent, matrix = carrier.holder if carrier and _moves(child) else slot, square(child.matrix)
            inner = replace(parent.add(child.name), matrix=matrix @ slot.matrix)
            place(inner.prim, matrix if parent.matrix is slot.matrix else inner.matrix @ np.linalg.inv(parent.matrix))
            self._fill(inner, child, carrier, in_component=in_component, has_colliders=has_colliders)

    def _body(self, slot: _Slot, node: SceneNode, carrier: _Carrier | None) -> tuple[_Slot, _Carrier]:
        """Makes a node a rigid body, which is loose, on a joint, or the fixed base of an articulation."""
        carried, is_loose = list(_carried(node)), not node.joint and _moves(node)
        moving = [child for one in carried for child in one.children if _moves(child)]
        body = slot.add("Body") if moving or (node.joint and not carrier) else slot
        mass = sum(one.body.mass for one in carried if one.body) or 1.0
        physics.make_rigid(body.prim, mass, collides=any(one.parts for one in carried))
        if node.joint:
            if carrier is None:
                # An articulation starts at a body, and the wall that this hangs on is none.
                base = slot.add("Base").prim
                physics.make_rigid(base, mass, collides=False)
                physics.write_weld(slot.prim, slot.names.new("Weld"), base.path)
                carrier = _Carrier(base.path, slot, None, False)
            holder, up = carrier.holder, slot.matrix[:3, 2]
            force = physics.friction(node.joint, mass, _centre(node), up)
            name, to_parent = holder.names.new(f"{slot.prim.name}_joint"), slot.matrix @ np.linalg.inv(holder.matrix)
            physics.write_joint(holder.prim, name, node.joint, (carrier.path, body.prim.path), to_parent, force)
        elif not is_loose:
            physics.write_weld(slot.prim, slot.names.new("Weld"), body.prim.path)
        elif any(child.joint for child in moving):
            apply(body.prim, "PhysicsArticulationRootAPI")
        loose = body.prim.path if is_loose else carrier and carrier.loose
        return body, _Carrier(body.prim.path, slot, loose, node.joint is not None)

    def _mesh(self, slot: _Slot, node: SceneNode, carrier: _Carrier | None, collides: bool) -> None:
        collision = "none" if not collides else "pieces" if carrier else "triangles"
        written = self._geometry.write(slot.prim, slot.names, node, collision, f"{node.name}_mesh")
        if node.layer not in (COLLIDER, OCCLUDER):
            self._corners.append(corners(written.box, slot.matrix))
        if collides and carrier:
            self._occupants.append(Occupant(carrier.path, written.box, slot.matrix, carrier.loose, carrier.is_jointed))
        elif collides:
            paths = map(slot.prim.path.AppendPath, written.paths)
            self._occupants += [Occupant(path, written.box, slot.matrix, None, False) for path in paths]


def descendants(*nodes: SceneNode) -> Iterator[SceneNode]:
    """These, and all that are below them."""
    for node in nodes:
        yield node
        yield from descendants(*node.children)


def _moves(node: SceneNode) -> bool:
    """A loose thing with nothing to collide would fall for ever."""
    is_loose = node.body is not None and node.body.moves
    return node.joint is not None or (is_loose and any(one.parts for one in descendants(node)))


def _carried(node: SceneNode) -> Iterator[SceneNode]:
    """A node, and what is fixed to it."""
    yield node
    for child in node.children:
        if not _moves(child):
            yield from _carried(child)


def _centre(node: SceneNode) -> Floats:
    """Of the box about all that is at or below a node, in its coordinates."""
    points = [one.points(part) for one in flattened([replace(node, matrix=np.eye(4, 3))]) for part in one.parts]
    every = np.concatenate(points or [np.zeros((1, 3))])
    return np.asarray((every.min(axis=0) + every.max(axis=0)) / 2)


def _write_light(prim: Sdf.PrimSpec, light: dict[str, Any]) -> None:
    """Normalized, `intensity` is luminance times area. A sphere shows a quarter of its area in each direction."""
    attribute(prim, "inputs:color", TYPES.Color3f, Gf.Vec3f(*light["color"]))
    attribute(prim, "inputs:intensity", TYPES.Float, 4.0 * light["intensity"])
    attribute(prim, "inputs:normalize", TYPES.Bool, True)
    attribute(prim, "inputs:radius", TYPES.Float, _BULB_RADIUS)
    attribute(prim, "extent", TYPES.Float3Array, vectors([[-_BULB_RADIUS] * 3, [_BULB_RADIUS] * 3]))
    prim.customData = {"candela": float(light["intensity"]), "range": float(light["range"])}
