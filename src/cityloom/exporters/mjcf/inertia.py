"""How a mass is spread over convex pieces, and what a joint needs to hold it."""

from typing import NamedTuple

import numpy as np

from cityloom.exporters.scene import SceneJoint
from cityloom.exporters.solids import as_box, hull_triangles
from cityloom.geometry.primitives import Floats

_GRAVITY = 9.81
#: In metres: no body turns more easily than if its mass lay this far from each axis. A pencil would spin wildly.
_LEAST_RADIUS = 0.005
#: The force that starts a part moving, in newtons for each of its kilograms, and the seconds in which it then slows.
_STICKING, _SLOWING = 0.2, 1.0


class MassSpread(NamedTuple):
    center: Floats
    #: Shape (3, 3): the inertia of one kilogram about that centre.
    inertia: Floats
    volume: float


def spread_over(pieces: list[Floats]) -> MassSpread:
    """With one density throughout. With no pieces, the mass lies about the origin."""
    volumes, centers, squares = [1e-15], [np.zeros(3)], [np.zeros((3, 3))]
    for piece in pieces:
        if box := as_box(piece):
            volumes.append(float(box.size.prod()))
            centers.append(box.center)
            squares.append(box.axes.T * box.size**2 / 12 @ box.axes + np.outer(box.center, box.center))
        else:
            # Tetrahedra, from a point inside to each face.
            faces, inside = piece[hull_triangles(piece)], piece.mean(axis=0)
            corners = np.concatenate([faces, np.broadcast_to(inside, (len(faces), 1, 3))], axis=1)
            sums = corners.sum(axis=1)
            volumes += (np.abs(np.linalg.det(faces - inside)) / 6).tolist()
            centers += list(sums / 4)
            squares += list((corners.transpose(0, 2, 1) @ corners + sums[:, :, None] * sums[:, None]) / 20)
    center = np.average(centers, axis=0, weights=volumes)
    spread = np.average(squares, axis=0, weights=volumes) - np.outer(center, center) + _LEAST_RADIUS**2 / 2 * np.eye(3)
    return MassSpread(center, np.trace(spread) * np.eye(3) - spread, sum(volumes))


def resistance(joint: SceneJoint, loads: list[tuple[float, MassSpread]], down: Floats) -> tuple[float, float]:
    """The friction that holds a joint at any point of its range, and its damping.

    `loads` are all that it carries, and `down` is the way that they weigh, or zero if they are counterweighted.
    """
    axis, mass = np.array(joint.axis), sum(mass for mass, _ in loads)
    if joint.kind == "slide":
        return mass * (1.2 * _GRAVITY * abs(axis @ down) + _STICKING), mass / _SLOWING
    arms = [np.cross(axis, spread.center - joint.anchor) for _, spread in loads]
    moment = sum(own * (axis @ one.inertia @ axis + arm @ arm) for (own, one), arm in zip(loads, arms, strict=True))
    leverage = np.linalg.norm(np.array([own for own, _ in loads]) @ arms) * np.linalg.norm(np.cross(axis, down))
    return float(1.2 * _GRAVITY * leverage + _STICKING * np.sqrt(moment * mass)), float(moment / _SLOWING)
