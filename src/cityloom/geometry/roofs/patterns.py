"""Roofs over rectangles with a thickness, a knee or party walls, without a skeleton for each.

All the roofs of one sort have the same faces, and every corner lies on a few lines: the eaves, the walls, the knee and
the ridge. So one model of each sort is built the long way, and the rest take their own measures for those lines.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs.gables import FEWEST_EAVES
from cityloom.geometry.roofs.outlined import outlined_faces
from cityloom.geometry.roofs.plans import SLOPE, SOFFIT, RoofFaces, RoofPlan
from cityloom.geometry.roofs.profiles import profile_of
from cityloom.geometry.roofs.solids import turned_axes
from cityloom.geometry.skeleton.arrays import Pay

#: A sort is a sum of these, and of 1, 2, 4 and 8 for party walls at the front, right, back and left.
_RUNS_BACK, _OVERHANGS, _THICK, _SQUARE = 16, 32, 64, 128
_FRONT_AND_BACK, _RIGHT_AND_LEFT = 5, 10
#: Nanoseconds for each sort in a batch, and for each roof.
_SORT, _ROOF = 500_000, 12_000


class _Model(NamedTuple):
    faces: RoofFaces
    #: Shape (3, corners): which of the lines along x, y and z each corner of each face lies on.
    lines: Rows
    #: For each face: the level direction in which it rises or its wall faces inward, and its tier.
    uphill: Floats
    tier: Rows


def sorts_of(kind: str, plan: RoofPlan) -> Rows:
    """For a plan of rectangles: each one's sort, or -1 if it must be built the long way."""
    x, y = plan.outlines.steps.T.reshape(2, -1, 4)
    party = (plan.party.reshape(-1, 4) * ((x > 0) + 2 * (y > 0) + 4 * (x < 0) + 8 * (y < 0))).sum(axis=1)
    width, depth = x.max(axis=1), y.max(axis=1)
    is_hipped, is_free = kind in ("hip", "mansard"), plan.ridge < 0
    runs_back = np.where(
        party > 0, party & _FRONT_AND_BACK > 0, np.where(is_free | is_hipped, depth > width, plan.ridge)
    )
    runs_back = runs_back.astype(bool)
    ends = np.where(runs_back, _FRONT_AND_BACK, _RIGHT_AND_LEFT)
    are_ends = party == ends if is_hipped else (party & ends == party) & (is_free | (runs_back == plan.ridge))
    fits: Mask = (party == 0) | (are_ends & (np.where(runs_back, depth, width) >= FEWEST_EAVES * (width + depth)))
    fits &= (np.minimum(width, depth) > 0.01) & (plan.knee > 0.01) & (kind not in ("pyramid", "dome"))
    is_square = is_hipped & (party == 0) & (np.abs(width - depth) < 1e-6)
    sort = party + _RUNS_BACK * runs_back + _OVERHANGS * (plan.overhang > 0) + _THICK * (plan.thickness > 0)
    return np.where(fits, sort + _SQUARE * is_square, -1)


def patterned_faces(kind: str, plan: RoofPlan, sorts: Rows, pay: Pay) -> Iterator[tuple[Rows, RoofFaces]]:
    """The rows of each sort, and their faces."""
    for sort in sorted(set(sorts.tolist()) - {-1}):
        rows = (sorts == sort).nonzero()[0]
        pay(_SORT + len(rows) * _ROOF)
        yield rows, _after(_model(kind, sort), *_measures(kind, sort, plan.take(rows)))


def _measures(kind: str, sort: int, plan: RoofPlan) -> tuple[Floats, Floats]:
    """Shape (3, lines, roofs): where the lines lie along x, y and z. And the grades, of shape (tiers, roofs)."""
    corners, overhang, none = plan.outlines.points.reshape(-1, 4, 2), plan.overhang, np.zeros(plan.outlines.count)
    low, high = corners.min(axis=1).T[:, None], corners.max(axis=1).T[:, None]
    span = (high - low)[0 if sort & _RUNS_BACK else 1, 0]
    reach = span + overhang if kind == "shed" else span / 2
    section = profile_of(kind, plan, reach)
    runs = np.array([none, -overhang, section.breaks[0] if len(section.breaks) else none, reach, reach - overhang])
    heights = section.heights(np.arange(len(none)), runs)
    level = np.concatenate([low + runs, high - runs], axis=1)
    return np.concatenate([level, np.vstack([heights, heights + plan.thickness])[None]]), section.grades


@cache
def _model(kind: str, sort: int) -> _Model:
    # Any measures would do that keep the lines apart.
    width, depth = (11.0, 11.0) if sort & _SQUARE else (11.0, 17.0) if sort & _RUNS_BACK else (17.0, 11.0)
    outline = Rings.of(np.array([[(0, 0), (width, 0), (width, depth), (0, depth)]]))
    measures = 30, 0.7 * bool(sort & _OVERHANGS), np.nan, 0.13 * bool(sort & _THICK), 70, 2.8
    pitch, overhang, height, thickness, steep, knee = np.array(measures)[:, None]
    ridge, party = np.array([int(bool(sort & _RUNS_BACK))]), sort >> np.arange(4) & 1 > 0
    plan = RoofPlan(outline, pitch, overhang, height, thickness, steep, knee, ridge, party)
    faces, (lines, grades) = outlined_faces(kind, plan, lambda _: None), _measures(kind, sort, plan)
    face, (x, y) = faces.outlines.owner_of_point, faces.outlines.points.T
    corners = faces.origin[face].T + x * faces.axes[face, 0].T + y * faces.axes[face, 1].T
    uphill = np.array([-faces.axes[:, 0, 1], faces.axes[:, 0, 0]]).round() * np.where(faces.part == SOFFIT, -1, 1)
    is_gentle = ((faces.part == SLOPE) | (faces.part == SOFFIT)) & (np.abs(faces.axes[:, 2, 2]) > 0.7)
    return _Model(faces, np.abs(lines - corners[:, None]).argmin(axis=1), uphill, is_gentle * (len(grades) - 1))


def _after(model: _Model, lines: Floats, grades: Floats) -> RoofFaces:
    rings, count, size = model.faces.outlines, grades.shape[1], len(model.tier)
    roofs, face, part = np.arange(count), rings.owner_of_point, np.tile(model.faces.part, count)
    axes = turned_axes(part, np.tile(model.uphill, count), grades[model.tier].T.ravel())
    # Shape (axes, corners, roofs), first in space and then along each face's own axes.
    x, y, z = lines[np.arange(3)[:, None], model.lines]
    own = axes.reshape(count, size, 3, 3).T
    local = own[0][:, face] * x + own[1][:, face] * y + own[2][:, face] * z
    low = np.minimum.reduceat(local, rings.corner_counts.cumsum() - rings.corner_counts, axis=1)
    origin = (own[:, 0] * low[0] + own[:, 1] * low[1] + own[:, 2] * low[2]).T.reshape(-1, 3)
    points, owner = (local[:2] - low[:2, face]).T.reshape(-1, 2), (roofs[:, None] * size + rings.owner).ravel()
    outlines = Rings(points, np.tile(rings.sizes, count), np.tile(rings.is_hole, count), owner, count * size)
    return RoofFaces(roofs.repeat(size), part, origin, axes, outlines, np.zeros(count, bool))
