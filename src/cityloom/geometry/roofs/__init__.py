"""Roofs over outlines, as flat faces: arrays in and arrays out."""

import numpy as np

from cityloom.geometry.roofs.boxes import box_faces, is_plain_box
from cityloom.geometry.roofs.outlined import outlined_faces
from cityloom.geometry.roofs.plans import KINDS, PARTS, RoofFaces, RoofPlan, gathered
from cityloom.geometry.skeleton.arrays import Pay

__all__ = ["KINDS", "PARTS", "RoofFaces", "RoofPlan", "roof_faces"]

#: Nanoseconds for a call, and for each box.
_CALL, _BOX = 200_000, 1_200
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
    overhang, thickness = (np.where(length < _LEAST, 0.0, length) for length in (plan.overhang, plan.thickness))
    plan = plan._replace(overhang=overhang, thickness=thickness, height=np.maximum(plan.height, _LEAST))
    is_box = is_plain_box(kind, plan)
    if count and is_box.all():
        return box_faces(kind, plan)
    boxes, others = is_box.nonzero()[0], (~is_box).nonzero()[0]
    some = [(boxes, box_faces(kind, plan.take(boxes)))] if len(boxes) else []
    # Outlines of like size go together, since a batch takes as many rounds as its largest needs.
    sizes = plan.outlines.corner_counts
    others = others[sizes[others].argsort(kind="stable")]
    batch = sizes[others].cumsum() // _CORNERS_AT_ONCE
    for rows in (np.sort(others[batch == number]) for number in np.unique(batch)):
        some.append((rows, outlined_faces(kind, plan.take(rows), pay)))
    return gathered(some, count)
