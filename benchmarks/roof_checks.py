"""Judges roofs by their finished faces alone, with GEOS and none of the code that made them."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs import PARTS, RoofFaces, RoofPlan

Mask = NDArray[np.bool_]
#: Metres. Anything thinner is rounding.
SLACK = 1e-4
_SLOPE, _WALL, _SOFFIT = (PARTS.index(name) for name in ("slope", "wall", "soffit"))


def corners_of(faces: RoofFaces) -> Floats:
    """Shape (points, 3): every face's corners, in space."""
    face, points = faces.outlines.owner_of_point, faces.outlines.points
    return np.asarray(faces.origin[face] + points[:, :1] * faces.axes[face, 0] + points[:, 1:] * faces.axes[face, 1])


def faults(kind: str, plan: RoofPlan, faces: RoofFaces) -> dict[str, Mask]:
    """For each sort of fault, the outlines that have it."""
    return {
        "open": _is_open(plan, faces),
        "crossing": _crosses(plan, faces),
        "pitch": _is_off_pitch(kind, plan, faces) | _is_off_height(plan, faces),
    }


def _any(plan: RoofPlan, owners: Any) -> Mask:
    return np.bincount(owners, minlength=plan.outlines.count) > 0


def _is_open(plan: RoofPlan, faces: RoofFaces) -> Mask:
    """Each edge of a closed surface is run once each way, so any field's integrals along all of them add up to 0.

    A sheet of no thickness that overhangs is not closed. There the walls must reach the slopes instead.
    """
    corners, outlines, count = corners_of(faces), plan.outlines, plan.outlines.count
    base = np.column_stack([outlines.points, np.zeros(len(outlines.points))])
    owner = np.concatenate([faces.owner[faces.outlines.owner_of_point], outlines.owner_of_point])
    begin = np.concatenate([corners, base[outlines.following]])
    step = np.concatenate([corners[faces.outlines.following], base]) - begin
    leak = np.zeros(count)
    for wave, field in np.random.default_rng(0).normal(size=(4, 2, 3)):
        phase, span = (begin + step / 2) @ wave, step @ wave
        integrals = (step @ field) * np.cos(phase) * np.sinc(span / (2 * np.pi))
        leak = np.maximum(leak, np.abs(np.bincount(owner, integrals, count)))
    is_sheet = (plan.thickness == 0) & (plan.overhang > 0)
    return np.where(is_sheet, _has_gap_under(plan, faces, is_sheet), leak > 10 * SLACK) | ~_any(plan, faces.owner)


def _has_gap_under(plan: RoofPlan, faces: RoofFaces, is_tried: Mask) -> Mask:
    """Just inside a point of each edge there is a slope. It is at height 0, or a wall's outline passes through it."""
    outlines, corners = plan.outlines, corners_of(faces)
    edges = np.flatnonzero(is_tried[outlines.owner_of_point] & (outlines.lengths > 100 * SLACK))
    owner, along = outlines.owner_of_point[edges], outlines.steps[edges] / outlines.lengths[edges, None]
    spots = outlines.points[edges] + 0.37137 * outlines.steps[edges]
    apart = np.array([10_000.0, 0])
    slopes = np.flatnonzero((faces.part == _SLOPE) & is_tried[faces.owner])
    shadows = _polygons(faces.outlines, corners[:, :2] + faces.owner[faces.outlines.owner_of_point, None] * apart)
    inside = shapely.points(spots + owner[:, None] * apart + along[:, ::-1] * (-SLACK, SLACK) / 4)
    spot, face = shapely.STRtree(shadows[slopes]).query(inside, "intersects")
    normal, origin = faces.axes[slopes[face], 2], faces.origin[slopes[face]]
    heights = np.full(len(edges), np.inf)
    heights[spot] = origin[:, 2] - ((spots[spot] - origin[:, :2]) * normal[:, :2]).sum(axis=1) / normal[:, 2]
    is_met = np.abs(heights) < 30 * SLACK
    tops = np.flatnonzero((faces.part == _WALL)[faces.outlines.owner_of_point])
    owner_of_top = faces.owner[faces.outlines.owner_of_point[tops]]
    for row in np.flatnonzero(~is_met & np.isfinite(heights)):
        own = tops[np.searchsorted(owner_of_top, owner[row]) : np.searchsorted(owner_of_top, owner[row], "right")]
        step, offset = corners[faces.outlines.following[own]] - corners[own], [*spots[row], heights[row]] - corners[own]
        share = ((step * offset).sum(axis=1) / (step * step).sum(axis=1).clip(1e-30)).clip(0, 1)
        is_met[row] = (np.linalg.norm(offset - share[:, None] * step, axis=1) < 30 * SLACK).any()
    return _any(plan, owner[~is_met])


def _polygons(rings: Rings, points: Floats) -> Any:
    loops: Any = shapely.linearrings(points, indices=rings.ring_of_point)
    pieces: Any = shapely.polygons(loops, indices=np.cumsum(~rings.is_hole) - 1)
    return shapely.multipolygons(pieces, indices=rings.owner[~rings.is_hole])


def _crosses(plan: RoofPlan, faces: RoofFaces) -> Mask:
    """No face crosses itself or is inside out, and from above the slopes cover the outline and never each other."""
    flat, count = _polygons(faces.outlines, faces.outlines.points), plan.outlines.count
    odd = np.flatnonzero(~shapely.is_valid(flat) | (faces.outlines.areas < 0))
    error = np.abs(shapely.area(shapely.make_valid(flat[odd], method="structure")) - faces.outlines.areas[odd])
    crosses = _any(plan, faces.owner[odd[error > SLACK * shapely.length(flat[odd])]])
    is_slope = faces.part == _SLOPE
    shadows = _polygons(faces.outlines, corners_of(faces)[:, :2].round(5))[is_slope]
    odd = np.flatnonzero(~shapely.is_valid(shadows))
    shadows[odd] = shapely.make_valid(shadows[odd], method="structure", keep_collapsed=False)
    ground, ends = (
        _polygons(plan.outlines, plan.outlines.points),
        np.searchsorted(faces.owner[is_slope], range(count + 1)),
    )
    for row, core in enumerate(shapely.buffer(ground, -SLACK, join_style="mitre")):
        own = shadows[ends[row] : ends[row + 1]]
        crosses[row] |= not _is_tiling(own, core) and _misfit(own, ground[row]) > SLACK * ground[row].length
    return crosses


def _is_tiling(shadows: Any, ground: Any) -> bool:
    """A quick proof, which needs neighbours to share their corners exactly: without shared edges, a polygon is left."""
    try:
        whole = shapely.coverage_union_all(shadows)
    except shapely.errors.GEOSException:
        return False
    return bool(whole.is_valid and abs(whole.area - shapely.area(shadows).sum()) < SLACK and whole.covers(ground))


def _misfit(shadows: Any, ground: Any) -> float:
    """The area that is covered twice, and the ground that is bare."""
    whole = shapely.union_all(shadows, grid_size=SLACK / 100)
    bare = shapely.difference(ground, whole, grid_size=SLACK / 100)
    return float(shapely.area(shadows).sum() - whole.area + bare.area)


def _is_off_pitch(kind: str, plan: RoofPlan, faces: RoofFaces) -> Mask:
    """Walls and fascias are upright. A pyramid's steepest face has the pitch, and a dome's faces have their own."""
    owner, up, count = faces.owner, faces.axes[:, 2, 2], plan.outlines.count
    is_sloped = (faces.part == _SLOPE) | (faces.part == _SOFFIT)
    is_wrong = np.sign(up) != (faces.part == _SLOPE) * 1 - (faces.part == _SOFFIT)
    is_wrong |= np.abs(np.cross(faces.axes[:, 0], faces.axes[:, 1]) - faces.axes[:, 2]).max(axis=1) > 1e-9
    pitch, steepest = np.degrees(np.arccos(np.abs(up))), np.zeros(count)
    np.maximum.at(steepest, owner[is_sloped], pitch[is_sloped])
    is_right = np.abs((steepest[owner] if kind == "pyramid" else pitch) - plan.pitch[owner]) < 1e-6
    if kind in ("mansard", "gambrel"):
        is_right |= np.abs(pitch - plan.steep[owner]) < 1e-6
    return _any(plan, owner[is_wrong | (is_sloped & ~is_right & np.isnan(plan.height[owner]) & (kind != "dome"))])


def _is_off_height(plan: RoofPlan, faces: RoofFaces) -> Mask:
    top = np.zeros(plan.outlines.count)
    np.maximum.at(top, faces.owner[faces.outlines.owner_of_point], corners_of(faces)[:, 2])
    return np.asarray(np.abs(top - plan.height) > SLACK)
