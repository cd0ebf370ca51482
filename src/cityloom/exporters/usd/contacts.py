"""Filtered pairs: a jointed part does not collide with what it touches as it is drawn, which would jam it."""

from dataclasses import dataclass

import numpy as np
import shapely
from pxr import Sdf

from cityloom.exporters.usd.specs import apply, relate
from cityloom.geometry.primitives import Floats
from cityloom.mesh.proxies.boxes import SOLID

#: In metres: boxes this near count as touching.
_NEAR = 0.01


@dataclass(frozen=True)
class Occupant:
    """The box about a static collider, or about one mesh of a rigid body."""

    #: Of that collider or that body.
    path: Sdf.Path
    #: Shape (2, 3), in coordinates from which `matrix` leads to the stage's.
    box: Floats
    matrix: Floats
    #: The loose body that it is, or hangs on.
    loose: Sdf.Path | None
    is_jointed: bool


def corners(box: Floats, matrix: Floats) -> Floats:
    return np.asarray((SOLID.positions * (box[1] - box[0]) + box[0]) @ matrix[:3, :3] + matrix[3, :3])


def filter_pairs(layer: Sdf.Layer, occupants: list[Occupant]) -> None:
    """What lies loose still collides with all that is no part of it, so a spoon stays in its drawer."""
    jointed = np.flatnonzero([one.is_jointed for one in occupants])
    if not len(jointed):
        return
    points = np.array([corners(one.box, one.matrix) for one in occupants])
    lows, highs = points.min(axis=1) - _NEAR, points.max(axis=1) + _NEAR
    plans = shapely.box(lows[:, 0], lows[:, 1], highs[:, 0], highs[:, 1])
    parts, others = shapely.STRtree(plans).query(plans[jointed])
    parts = jointed[parts]
    is_level = (lows[parts, 2] <= highs[others, 2]) & (lows[others, 2] <= highs[parts, 2])
    parts, others = parts[is_level], others[is_level]
    # Two boxes are apart if, in the coordinates of either, the other's corners all lie to one side.
    inverses, boxes = np.linalg.pinv([one.matrix for one in occupants]), np.array([one.box for one in occupants])
    touch = np.ones(len(parts), bool)
    for own, other in ((parts, others), (others, parts)):
        seen = points[other] @ inverses[own, :3, :3] + inverses[own, 3:, :3]
        touch &= ((seen.min(axis=1) <= boxes[own, 1] + _NEAR) & (seen.max(axis=1) >= boxes[own, 0] - _NEAR)).all(axis=1)
    filtered: dict[Sdf.Path, set[Sdf.Path]] = {}
    for part, near in sorted(zip(parts[touch].tolist(), others[touch].tolist(), strict=True)):
        first, second = occupants[part], occupants[near]
        if first.path != second.path and first.loose == second.loose:
            filtered.setdefault(first.path, set()).add(second.path)
    for path, targets in filtered.items():
        apply(body := layer.GetPrimAtPath(path), "PhysicsFilteredPairsAPI")
        relate(body, "physics:filteredPairs", sorted(targets))
