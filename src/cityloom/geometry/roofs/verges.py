"""The overhang at a gable: the slopes that end on the wall go on past it, each in its own plane."""

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.roofs.gables import StraightWalls
from cityloom.geometry.roofs.plans import RoofPlan
from cityloom.geometry.roofs.sheets import FLUSH, FOOT, OUTER, UPRIGHT, WELD, Sheet, Sides
from cityloom.geometry.skeleton.arrays import Pay, cross, do_cross, dot, find, left_of, marked, norm, pairs, unit

_PAIR = 120


def with_verges(sheet: Sheet, plan: RoofPlan, walls: StraightWalls, has_verge: Mask, pay: Pay) -> Sheet:
    """For the stretches that ask for one. A gable stays flush where its verge would run into something."""
    sides, nodes = sheet.sides, sheet.nodes
    gables = sides.take(((sides.role == UPRIGHT) | (sides.role == FLUSH)) & (sides.plane < len(plan.party)))
    gables = gables.take(has_verge[walls.of_edge[gables.plane]])
    slopes = sides.take(sides.role <= OUTER)
    twin = find(gables.twin_keys, slopes.keys)
    tops, wall = slopes.take(twin >= 0), walls.of_edge[gables.plane[twin[twin >= 0]]]
    if not len(wall):
        return sheet
    before, after = (find(wall << 32 | one, wall << 32 | other) for one, other in (tops[1::-1], tops[:2]))
    along, gradient = unit(walls.chord)[:, wall], sheet.gradient[:, tops.plane]
    overhang, steps = plan.overhang[walls.owner[wall]], plan.outlines.steps.T

    def carried(node: Rows, neighbour: Rows, side_edge: Rows) -> tuple[Floats, Mask]:
        """Along the crease between two slopes, or, at the gable's end, along the wall round the corner."""
        crease = gradient - gradient[:, neighbour]
        way = unit(
            np.where(neighbour < 0, steps[:, side_edge], left_of(np.where(norm(crease) > 1e-9, crease, gradient)))
        )
        is_oblique = np.abs(outward := cross(way, along)) < 0.3
        shift = way * (overhang / np.where(is_oblique, 1, outward))
        return nodes[:, node] + np.vstack([shift, dot(shift, gradient)]), is_oblique

    begin, bad_begin = carried(tops.tail, before, walls.last[walls.before[wall]])
    end, bad_end = carried(tops.head, after, walls.first[walls.after[wall]])
    is_backward = np.minimum(dot(end - begin, along), dot(nodes[:, tops.head] - nodes[:, tops.tail], along)) < WELD
    for shift in (begin - nodes[:, tops.tail], end - nodes[:, tops.head]):
        is_backward |= cross(shift, nodes[:, tops.head] - nodes[:, tops.tail]) <= 0
    is_dropped = marked(wall[bad_begin | bad_end | is_backward], len(has_verge))
    # Where another wall meets the gable from behind, the slopes are not in one chain.
    is_dropped |= np.bincount(wall[before < 0], minlength=len(has_verge)) > 1
    is_dropped[_obstructed(sheet, tops, wall, begin, end, pay)] = True

    new_tail = nodes.shape[1] + np.arange(len(wall))
    new_head = np.where(after < 0, new_tail + len(wall), new_tail[after])
    corners = tops.head, tops.tail, new_tail, new_head
    strips = (Sides.of(corners[at - 1], corners[at], tops.plane, OUTER).take(~is_dropped[wall]) for at in range(4))
    return sheet._replace(nodes=np.concatenate([nodes, begin, end], axis=1), sides=Sides.join(sides, *strips))


def _obstructed(sheet: Sheet, tops: Sides, wall: Rows, begin: Floats, end: Floats, pay: Pay) -> Rows:
    """The walls whose strips, by an outer side or a diagonal, cross the eaves, the outline or another wall's strips."""
    nodes, sides = sheet.nodes[:2], sheet.sides
    fixed = sides.take((sides.role == OUTER) | (sides.role == FOOT))
    tail, head = nodes[:, tops.tail], nodes[:, tops.head]
    # A little too long, or one that exactly fills a gap would cross nothing.
    begin, end = tail + (begin[:2] - tail) * 1.02, head + (end[:2] - head) * 1.02
    starts = np.concatenate([begin, tail, head, tail, head, nodes[:, fixed.tail]], axis=1)
    stops = np.concatenate([end, end, begin, begin, end, nodes[:, fixed.head]], axis=1)
    owner = sheet.owner[np.concatenate([np.tile(tops.plane, 5), fixed.plane])]
    group = np.concatenate([np.tile(wall, 5), np.full(len(fixed.tail), -1)])
    order, tried = owner.argsort(kind="stable"), owner[: 5 * len(wall)]
    pay(int(np.bincount(owner)[tried].sum()) * _PAIR)
    low, high = np.minimum(starts, stops), np.maximum(starts, stops)
    found = []
    for one, place in pairs(tried, owner[order]):
        other = order[place]
        for axis in (0, 1):
            near = ((low[axis][one] < high[axis][other]) & (low[axis][other] < high[axis][one])).nonzero()[0]
            one, other = one[near], other[near]
        crosses = do_cross(starts[:, one], stops[:, one], starts[:, other], stops[:, other], WELD)
        found.append(group[one[crosses & (group[one] != group[other])]])
    return np.concatenate(found)
