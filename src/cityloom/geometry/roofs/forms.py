"""The three forms of sheet: slopes from every edge, one plane across the whole outline, and a fan round an apex."""

import numpy as np

from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs.plans import RoofPlan
from cityloom.geometry.roofs.sheets import FLUSH, FOOT, INNER, OUTER, UPRIGHT, Sheet, Sides, uncancelled, welded
from cityloom.geometry.skeleton import front_of, sweep
from cityloom.geometry.skeleton.arrays import Pay, cross, dot, greatest, least_rows, left_of

_APEX_STEPS = 48


def hipped(plan: RoofPlan, is_upright: Mask, is_flush: Mask, tolerance: float, pay: Pay) -> Sheet:
    """The straight skeleton. Edges that are upright have no slope, and those that are flush have no overhang."""
    outlines, front = plan.outlines, front_of(plan.outlines, ~is_upright)
    skeleton, edges = sweep(front, pay, None, tolerance), np.arange(len(is_upright))
    role = np.where(front.moves[skeleton.edge], INNER, UPRIGHT)
    role[edges[is_upright]] = FOOT
    # Under each slope is a wall of no height, which a thickness may raise.
    low, following = edges[~is_upright], outlines.following[~is_upright]
    sides = Sides.join(
        Sides.of(skeleton.tail, skeleton.head, skeleton.edge, role),
        Sides.of(low, following, low, FOOT),
        Sides.of(following, low, low, UPRIGHT),
    )
    sheet = Sheet(skeleton.nodes, sides, front.owner, left_of(front.along), skeleton.failed)
    sheet = _with_eaves(sheet, plan, is_flush, 0, tolerance, pay).without_failed()
    return sheet._replace(sides=welded(sheet.nodes, sheet.sides))


def draped(plan: RoofPlan, uphill: Floats, tolerance: float, pay: Pay) -> Sheet:
    """One plane over each outline, whose run begins at its first point toward `uphill`, on a wall at every edge."""
    outlines, count = plan.outlines, len(plan.party)
    owner, edges, following = outlines.owner_of_point, np.arange(count), outlines.following
    top, next_top = edges + count, following + count
    sides = Sides.join(
        Sides.of(top, next_top, edges, INNER),
        Sides.of(edges, following, edges, FOOT),
        *(Sides.of(*ends, edges, UPRIGHT) for ends in ((following, next_top), (next_top, top), (top, edges))),
    )
    nodes = np.tile(np.vstack([outlines.points.T, np.zeros(count)]), 2)
    sheet = Sheet(nodes, sides, owner, _inward(outlines), np.zeros(outlines.count, bool))
    sheet = _with_eaves(sheet, plan, plan.party, count, tolerance, pay).without_failed()
    of_node, sides = sheet.owner_of_node, sheet.sides
    start = -greatest(owner, -dot(outlines.points.T, uphill[:, owner]), outlines.count)
    sheet.nodes[2, count:] = (dot(sheet.nodes, uphill[:, of_node]) - start[of_node])[count:]
    slopes = sides.take(sides.role <= OUTER)
    slopes = slopes._replace(plane=len(sheet.owner) + sheet.owner[slopes.plane])
    slopes = slopes.take(uncancelled(slopes.tail, slopes.head, 2 * slopes.plane + slopes.role))
    return sheet._replace(
        sides=Sides.join(slopes, sides.take(sides.role > OUTER)),
        owner=np.concatenate([sheet.owner, np.arange(outlines.count)]),
        gradient=np.concatenate([sheet.gradient, uphill], axis=1),
    )


def fanned(plan: RoofPlan, apex: Floats) -> Sheet:
    """A triangle from each edge to the apex. The run is that of the steepest, and the flattest overhangs in full."""
    outlines, count = plan.outlines, len(plan.party)
    owner, edges, following, inward = outlines.owner_of_point, np.arange(count), outlines.following, _inward(outlines)
    spokes = outlines.points.T - apex[:, owner]
    distance = -dot(spokes, inward)
    nearest, farthest = -greatest(owner, -distance, outlines.count), greatest(owner, distance, outlines.count)
    growth = (plan.overhang / farthest)[owner]
    nodes = [
        np.vstack([outlines.points.T, np.zeros(count)]),
        np.vstack([outlines.points.T + spokes * growth, -nearest[owner] * growth]),
        np.vstack([apex, nearest]),
    ]

    def round_about(role: int, *corners: Rows) -> list[Sides]:
        return [Sides.of(corner, corners[(at + 1) % len(corners)], edges, role) for at, corner in enumerate(corners)]

    sides = Sides.join(
        *round_about(INNER, edges, following, 2 * count + owner),
        *(one.take(growth > 0) for one in round_about(OUTER, following, edges, edges + count, following + count)),
        Sides.of(edges, following, edges, FOOT),
        Sides.of(following, edges, edges, UPRIGHT),
    )
    gradient = inward * (nearest[owner] / distance)
    return Sheet(np.concatenate(nodes, axis=1), sides, owner, gradient, np.zeros(outlines.count, bool))


def apexes(outlines: Rings) -> tuple[Floats, Mask]:
    """A point from which all of an outline is seen, as near its centroid as may be, and whether there is one."""
    owner, points, inward, count = outlines.owner_of_point, outlines.points.T, _inward(outlines), outlines.count
    ahead, areas = points[:, outlines.following], outlines.areas
    moments = (points + ahead) * cross(points, ahead)
    apex = np.array([np.bincount(owner, moment, count) for moment in moments]) / np.maximum(6 * areas, 1e-300)
    is_single = np.bincount(outlines.owner, minlength=count) == 1
    margin = areas / np.bincount(owner, outlines.lengths, count) / 2
    for _ in range(_APEX_STEPS):
        distance = dot(apex[:, owner] - points, inward)
        worst = least_rows(owner, distance)
        is_found = distance[worst] > margin / 2
        if (is_found | ~is_single).all():
            break
        # Step in front of the edge that sees it worst, and ask for less each time.
        apex = apex + inward[:, worst] * np.where(is_found, 0, margin - distance[worst])
        margin = np.where(is_found, margin, margin * 0.93)
    return apex, is_found & is_single


def _inward(outlines: Rings) -> Floats:
    return left_of(outlines.steps.T / outlines.lengths)


def _with_eaves(sheet: Sheet, plan: RoofPlan, is_flush: Mask, first: int, tolerance: float, pay: Pay) -> Sheet:
    """Adds the ground that the edges sweep on their way outward. It joins the sheet at the nodes from `first` on."""
    rows = (plan.overhang > 0).nonzero()[0]
    if not len(rows):
        return sheet
    edges = (plan.overhang > 0)[plan.outlines.owner_of_point].nonzero()[0]
    front = front_of(plan.outlines.take(rows), ~is_flush[edges], outward=True)
    band, count = sweep(front, pay, plan.overhang[rows], tolerance), len(edges)
    node = np.concatenate([edges + first, sheet.nodes.shape[1] + np.arange(band.nodes.shape[1] - count)])
    plane = np.concatenate([edges, len(sheet.owner) + np.arange(len(front.owner) - count)])
    sides = Sides.of(node[band.tail], node[band.head], plane[band.edge], np.where(front.moves[band.edge], OUTER, FLUSH))
    failed = sheet.failed.copy()
    failed[rows] |= band.failed
    return Sheet(
        np.concatenate([sheet.nodes, band.nodes[:, count:] * [[1], [1], [-1]]], axis=1),
        Sides.join(sheet.sides, sides),
        np.concatenate([sheet.owner, rows[front.owner[count:]]]),
        np.concatenate([sheet.gradient, -left_of(front.along[:, count:])], axis=1),
        failed,
    )
