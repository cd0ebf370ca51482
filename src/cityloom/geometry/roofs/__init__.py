"""Roofs over outlines, as flat faces: arrays in and arrays out."""

import numpy as np

from cityloom.geometry.roofs.boxes import box_faces, is_plain, is_rectangle
from cityloom.geometry.roofs.outlined import outlined_faces
from cityloom.geometry.roofs.patterns import patterned_faces, sorts_of
from cityloom.geometry.roofs.plans import KINDS, PARTS, RoofFaces, RoofPlan, gathered
from cityloom.geometry.skeleton.arrays import Pay

__all__ = ["KINDS", "PARTS", "RoofFaces", "RoofPlan", "roof_faces"]

#: Nanoseconds for a call, and for each box.
_CALL, _BOX = 300_000, 1_800
#: Outlines are roofed in batches of about so many corners, which bounds the memory.
_CORNERS_AT_ONCE = 16_384
#: An overhang or a thickness below this is none, and no roof is lower.
_LEAST = 1e-4


def roof_faces(kind: str, plan: RoofPlan, pay: Pay) -> RoofFaces:
    """The faces of a roof of one of the KINDS over each outline.

    With a thickness they close a solid with the outline itself. `pay` is told the nanoseconds that each piece of work
    will take before it begins, and may raise. An outline's faces do not depend on the others in the plan.
    """
    if kind not in KINDS:
        raise ValueError(f"there is no roof of the kind {kind!r}")
    count = plan.outlines.count
    pay(_CALL + count * _BOX)
    plan, is_boxed = _within_limits(plan), is_rectangle(plan.outlines)
    is_done = is_boxed & is_plain(kind, plan)
    if count and is_done.all():
        return box_faces(kind, plan)
    some = [(rows, box_faces(kind, plan.take(rows)))] if len(rows := is_done.nonzero()[0]) else []
    if len(boxes := (is_boxed & ~is_done).nonzero()[0]):
        boxed = plan if len(boxes) == count else plan.take(boxes)
        sorts = sorts_of(kind, boxed)
        some += [(boxes[rows], faces) for rows, faces in patterned_faces(kind, boxed, sorts, pay)]
        is_done[boxes] = sorts >= 0
    others = (~is_done).nonzero()[0]
    # Outlines of like size go together, since a batch takes as many rounds as its largest needs.
    sizes = plan.outlines.corner_counts
    others = others[sizes[others].argsort(kind="stable")]
    batch = sizes[others].cumsum() // _CORNERS_AT_ONCE
    for rows in (np.sort(others[batch == number]) for number in sorted(set(batch.tolist()))):
        some.append((rows, outlined_faces(kind, plan.take(rows), pay)))
    return gathered(some, count)


def _within_limits(plan: RoofPlan) -> RoofPlan:
    """A covering that would take up all of a given height takes half of it."""
    height = np.maximum(plan.height, _LEAST)
    thickness = np.where(plan.thickness > height - _LEAST, height / 2, plan.thickness)
    overhang, thickness = (np.where(length < _LEAST, 0.0, length) for length in (plan.overhang, thickness))
    return plan._replace(overhang=overhang, thickness=thickness, height=height)
