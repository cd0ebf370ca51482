"""A roof's cross-section: the height for each run, as straight tiers. Faces are cut where one tier meets the next."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.angles import sin_cos
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.roofs.plans import RoofPlan
from cityloom.geometry.roofs.sheets import FOOT, OUTER, WELD, Sheet, Sides
from cityloom.geometry.skeleton.arrays import cross, norm

#: The most of a roof's run, and of a given height, that the lower slope of a mansard may take.
_KNEE_RUN, _KNEE_HEIGHT = 0.5, 0.75
#: A dome has as many rings as keep it to about so many faces, within these limits.
_DOME_FACES, _FEWEST_RINGS, _MOST_RINGS = 384, 3, 8


class CrossSection(NamedTuple):
    #: Shape (tiers - 1, outlines): the runs at which tiers meet, in order. Those that are not needed are infinite.
    breaks: Floats
    #: Shape (tiers, outlines): the rise for a metre of run. The height is 0 at a run of 0.
    grades: Floats

    def heights(self, owner: Rows, run: Floats) -> Floats:
        height = self.grades[0, owner] * run
        for level, bend in zip(self.breaks, np.diff(self.grades, axis=0), strict=True):
            height = height + bend[owner] * np.maximum(run - level[owner], 0)
        return np.asarray(height)

    def mirrored(self, middle: Floats) -> "CrossSection":
        """Going down again beyond a ridge."""
        breaks = np.vstack([self.breaks, middle, 2 * middle - self.breaks[::-1]])
        return CrossSection(breaks, np.vstack([self.grades, -self.grades[::-1]]))


def profile_of(kind: str, plan: RoofPlan, reach: Floats) -> CrossSection:
    """For roofs whose highest point has a run of `reach`."""
    rise, grade = plan.height - plan.thickness, _tangent(plan.pitch)
    is_free = np.isnan(rise)
    if kind == "dome":
        return _dome(np.where(is_free, reach, rise), reach, grade, plan.outlines.corner_counts)
    if kind not in ("mansard", "gambrel"):
        return CrossSection(np.zeros((0, len(reach))), np.where(is_free, grade, rise / reach)[None])
    steep = _tangent(plan.steep)
    run = np.minimum(np.fmin(plan.knee, _KNEE_HEIGHT * rise) / steep, _KNEE_RUN * reach)
    return CrossSection(run[None], np.array([steep, np.where(is_free, grade, (rise - run * steep) / (reach - run))]))


def _tangent(degrees: Floats) -> Floats:
    sine, cosine = sin_cos(degrees)
    return sine / cosine


def _dome(rise: Floats, reach: Floats, eaves: Floats, corners: Rows) -> CrossSection:
    """Chords of a quarter ellipse. That begins upright, so an overhang has a grade of its own."""
    rings = np.clip(_DOME_FACES // corners, _FEWEST_RINGS, _MOST_RINGS)
    ring = np.arange(_MOST_RINGS)[:, None]
    below = np.minimum(ring, rings - 1)
    (sine, next_sine), (cosine, next_cosine) = sin_cos(90 * np.array([below, below + 1]) / rings)
    grades = rise * (next_sine - sine) / (reach * (cosine - next_cosine))
    return CrossSection(np.where(ring < rings, reach * (1 - cosine), np.inf), np.vstack([eaves, grades]))


def tiered(sheet: Sheet, profile: CrossSection) -> Sheet:
    """With its slopes cut along every break."""
    finished: list[Sides] = []
    for level in profile.breaks:
        sheet = _cut(_with_nodes_at(sheet, level), level)
        # Slopes below this break are below the later ones too.
        is_done = (sheet.sides.role <= OUTER) & (sheet.sides.tier == len(finished))
        finished.append(sheet.sides.take(is_done))
        sheet = sheet._replace(sides=sheet.sides.take(~is_done))
    return sheet._replace(sides=Sides.join(*finished, sheet.sides))


def _sides_of_level(sheet: Sheet, level: Floats) -> Floats:
    """Shape (2, sides): for each tail and head, -1 below the level, 0 on it and 1 above."""
    sides = sheet.sides
    above = sheet.nodes[2][np.array([sides.tail, sides.head])] - level[sheet.owner[sides.plane]]
    return np.where(np.abs(above) < WELD / 4, 0.0, np.sign(above))


def _with_nodes_at(sheet: Sheet, level: Floats) -> Sheet:
    nodes, sides, (tail, head) = sheet.nodes, sheet.sides, _sides_of_level(sheet, level)
    rows = ((tail * head < 0) & (sides.role != FOOT)).nonzero()[0]
    # The upright corner between two walls needs no node.
    rows = rows[
        (sides.role[rows] <= OUTER) | (norm(nodes[:, sides.tail[rows]] - nodes[:, sides.head[rows]]) > WELD / 8)
    ]
    crossing = sides.take(rows)
    keys, first, which = np.unique(np.minimum(crossing.keys, crossing.twin_keys), True, True)
    begin, end, run = nodes[:, keys >> 32], nodes[:, keys & 0xFFFFFFFF], level[sheet.owner[crossing.plane[first]]]
    added = begin + (end - begin) * ((run - begin[2]) / (end[2] - begin[2]))
    added[2] = run
    heads = sides.head.copy()
    heads[rows] = middle = nodes.shape[1] + which
    sides = Sides.join(sides._replace(head=heads), crossing._replace(tail=middle))
    return sheet._replace(nodes=np.concatenate([nodes, added], axis=1), sides=sides)


def _cut(sheet: Sheet, level: Floats) -> Sheet:
    """Moves what is above the level to the next tier, and closes both parts along it."""
    nodes, sides, (tail, head) = sheet.nodes, sheet.sides, _sides_of_level(sheet, level)
    gradient = sheet.gradient.take(sides.plane, axis=1)
    begin, end = (cross(nodes[:2].take(node, axis=1), gradient) for node in (sides.tail, sides.head))
    is_above = (sides.role <= OUTER) & np.where((tail == 0) & (head == 0), end > begin, tail + head > 0)
    sides = sides._replace(tier=sides.tier + is_above)
    # Along the level, the upper part's outline comes down and goes up again by turns.
    face, down, up = 2 * sides.plane + sides.role, is_above & (head == 0), is_above & (tail == 0)
    down, up = (rows.nonzero()[0][np.lexsort((x[rows], face[rows]))] for rows, x in ((down, end), (up, begin)))
    upper = sides.take(down).between(sides.head[down], sides.tail[up])
    upper = upper.take(upper.tail != upper.head)
    lower = upper._replace(tail=upper.head, head=upper.tail, tier=upper.tier - 1)
    return sheet._replace(sides=Sides.join(sides, upper, lower))
