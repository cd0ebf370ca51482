"""Roofs over any outline: chooses each one's form, and tries again more modestly where a result fails its check."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.roofs import forms, gables
from cityloom.geometry.roofs.faces import faces_of
from cityloom.geometry.roofs.plans import RoofFaces, RoofPlan, gathered
from cityloom.geometry.roofs.profiles import CrossSection, profile_of, tiered
from cityloom.geometry.roofs.sheets import OUTER, Sheet
from cityloom.geometry.roofs.solids import solid_of
from cityloom.geometry.roofs.verges import with_verges
from cityloom.geometry.skeleton.arrays import Pay, cross, dot, greatest, marked

#: Nanoseconds for a batch and for each of its corners, and for each side of a sheet in each tier.
_BATCH, _CORNER, _SIDE, _SIDE_IN_TIER = 2_500_000, 3_000, 1_200, 400
#: A shorter edge is left out.
_SHORTEST = 2e-5


class _Attempt(NamedTuple):
    tolerance: float
    #: Which party walls stand upright: "all", those that are "whole" sides, or "none".
    upright: str
    #: The simpler roof has one straight ridge, whatever the outline.
    is_simpler: bool = False
    overhangs: bool = True


#: A skeleton can get tangled where an outline misses a tie by about the tolerance, so the tolerances lie far apart.
_ATTEMPTS = (
    _Attempt(3e-8, "all"),
    _Attempt(2e-6, "all"),
    _Attempt(3e-10, "whole"),
    _Attempt(2e-7, "whole"),
    _Attempt(3e-9, "none"),
    _Attempt(3e-6, "none"),
    _Attempt(1e-6, "none", is_simpler=True),
    _Attempt(1e-6, "none", is_simpler=True, overhangs=False),
)
_Built = Iterator[tuple[Rows, RoofFaces]]


def outlined_faces(kind: str, plan: RoofPlan, pay: Pay) -> RoofFaces:
    pay(len(plan.party) * _CORNER)
    # Near the origin, so that the tolerances mean the same wherever an outline lies.
    count, corner = plan.outlines.count, plan.outlines.bounds[0]
    plan = _tidied(plan._replace(outlines=plan.outlines.mapped(np.ones((count, 2)), -corner)))
    waiting, done = (plan.outlines.areas > 0).nonzero()[0], []
    for attempt in _ATTEMPTS:
        if not len(waiting):
            break
        again = []
        for rows, faces in _attempted(kind, plan.take(waiting), attempt, pay):
            failed = faces.is_simpler & (attempt is not _ATTEMPTS[-1])
            sound = faces.take((~failed[faces.owner]).nonzero()[0]) if failed.any() else faces
            done.append((waiting[rows], sound._replace(is_simpler=np.full(len(rows), attempt.is_simpler))))
            again.append(waiting[rows[failed]])
        waiting = np.sort(np.concatenate(again))
    faces = gathered(done, count)
    faces.origin[:, :2] += corner[faces.owner]
    return faces


def _tidied(plan: RoofPlan) -> RoofPlan:
    """Without repeated points, nor those in the middle of a straight wall."""

    def keeping(plan: RoofPlan, is_kept: Mask) -> RoofPlan:
        ring = plan.outlines.ring_of_point
        stays = (np.bincount(ring[is_kept], minlength=len(plan.outlines.sizes)) >= 3)[ring]
        return plan._replace(outlines=plan.outlines.keep(is_kept), party=plan.party[is_kept & stays])

    plan = keeping(plan, plan.outlines.lengths > _SHORTEST)
    outlines, before = plan.outlines, plan.outlines.preceding
    along = outlines.steps.T / np.maximum(outlines.lengths, 1e-300)
    is_straight = (np.abs(cross(along[:, before], along)) < 1e-9) & (dot(along[:, before], along) > 0)
    return keeping(plan, (~is_straight | (plan.party != plan.party[before])) & (outlines.lengths > 0))


def _attempted(kind: str, plan: RoofPlan, attempt: _Attempt, pay: Pay) -> _Built:
    """Faces for some rows at a time, with `is_simpler` marking the failures."""
    outlines, count = plan.outlines, plan.outlines.count
    pay(_BATCH + len(plan.party) * _CORNER)
    if not attempt.overhangs:
        plan = plan._replace(overhang=np.zeros(count))
    if kind == "shed":
        low, high = outlines.bounds
        # It does not drain onto a neighbour if it can help it.
        shared_x, shared_y = (
            np.bincount(outlines.owner_of_point, np.abs(step) * plan.party, count) for step in outlines.steps.T
        )
        is_deep = np.where(shared_x + shared_y > 0, shared_x > shared_y, np.diff(high - low)[:, 0] > 0)
        from_right = np.where(plan.ridge < 0, is_deep, plan.ridge == 1)
        sheet = forms.draped(plan, np.where(from_right, [[-1.0], [0.0]], [[0.0], [1.0]]), attempt.tolerance, pay)
        yield np.arange(count), _finished(plan, sheet, profile_of(kind, plan, _reach(sheet)), pay)
        return
    is_upright = gables.upright_party_walls(plan, attempt.upright == "whole") & (attempt.upright != "none")
    is_gabled, is_hipped = kind in ("gable", "gambrel"), np.ones(count, bool)
    if is_gabled or attempt.is_simpler:
        walls = gables.stretches_of(outlines)
        uphill, is_single = gables.single_ridges(plan, walls, gables.wing_ends(plan, walls, is_upright, pay))
        is_hipped = ~(is_single | attempt.is_simpler)
        if len(rows := (~is_hipped).nonzero()[0]):
            yield rows, _ridged(kind, plan.take(rows), uphill[:, rows], attempt, pay)
    elif kind == "pyramid":
        apex, is_seen = forms.apexes(outlines)
        is_hipped = ~is_seen | marked(outlines.owner_of_point[plan.party], count)
        if len(rows := (~is_hipped).nonzero()[0]):
            sheet = forms.fanned(some := plan.take(rows), apex[:, rows])
            yield rows, _finished(some, sheet, profile_of(kind, some, _reach(sheet)), pay)
    if len(rows := is_hipped.nonzero()[0]):
        yield rows, _hipped(kind, plan.take(rows), is_upright[is_hipped[outlines.owner_of_point]], attempt, pay)


def _hipped(kind: str, plan: RoofPlan, is_upright: Mask, attempt: _Attempt, pay: Pay) -> RoofFaces:
    is_flush = plan.party | is_upright
    if kind in ("gable", "gambrel"):
        walls = gables.stretches_of(plan.outlines)
        is_end = gables.wing_ends(plan, walls, is_upright, pay)
        is_gable = is_end[walls.of_edge]
        sheet = forms.hipped(plan, is_upright | is_gable, is_flush | is_gable, attempt.tolerance, pay)
        has_verge = is_end & ~marked(walls.of_edge[plan.party], len(is_end)) & (plan.overhang[walls.owner] > 0)
        sheet = with_verges(sheet, plan, walls, has_verge, pay)
    else:
        sheet = forms.hipped(plan, is_upright, is_flush, attempt.tolerance, pay)
    return _finished(plan, sheet, profile_of(kind, plan, _reach(sheet)), pay)


def _ridged(kind: str, plan: RoofPlan, uphill: Floats, attempt: _Attempt, pay: Pay) -> RoofFaces:
    """One ridge along the middle of the outline's box."""
    sheet = forms.draped(plan, uphill, attempt.tolerance, pay)
    outlines, owner = plan.outlines, plan.outlines.owner_of_point
    run = dot(outlines.points.T, uphill[:, owner])
    middle = (greatest(owner, run, outlines.count) + greatest(owner, -run, outlines.count)) / 2
    return _finished(plan, sheet, profile_of("gable" if kind == "dome" else kind, plan, middle).mirrored(middle), pay)


def _reach(sheet: Sheet) -> Floats:
    """The run of each roof's highest point."""
    slopes = sheet.sides.take(sheet.sides.role <= OUTER)
    return np.maximum(greatest(sheet.owner[slopes.plane], sheet.nodes[2, slopes.tail], len(sheet.failed)), 1e-9)


def _finished(plan: RoofPlan, sheet: Sheet, profile: CrossSection, pay: Pay) -> RoofFaces:
    count = plan.outlines.count
    pay(_BATCH + len(sheet.sides.tail) * len(profile.breaks) * _SIDE_IN_TIER)
    sheet = tiered(sheet, profile)
    pay(len(sheet.sides.tail) * _SIDE)
    solid = solid_of(sheet, profile, plan.thickness)
    faces = faces_of(solid, count, pay) if len(solid.tail) else gathered([], count)
    return faces._replace(is_simpler=faces.is_simpler | ~marked(faces.owner, count))
