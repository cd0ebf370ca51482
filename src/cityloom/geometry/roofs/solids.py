"""A sheet lifted to its heights and given its thickness: slopes, walls, fascias and soffits, still as loose sides."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.roofs.plans import FASCIA, SLOPE, SOFFIT, WALL, axes_of
from cityloom.geometry.roofs.profiles import CrossSection
from cityloom.geometry.roofs.sheets import FLUSH, FOOT, INNER, OUTER, UPRIGHT, Sheet, Sides, uncancelled, welded
from cityloom.geometry.skeleton.arrays import cross, dot, find, left_of, marked, norm, run_starts, unit

_TIERS = 16


class Solid(NamedTuple):
    #: Shape (3, nodes).
    nodes: Floats
    #: For each side, in order of face. A face may be in several pieces.
    tail: Rows
    head: Rows
    face: Rows
    #: For each face.
    owner: Rows
    part: Rows
    axes: Floats


def solid_of(sheet: Sheet, profile: CrossSection, thickness: Floats) -> Solid:
    sheet = sheet._replace(sides=sheet.sides.take(sheet.sides.role != FLUSH))
    owner, count = sheet.owner_of_node, sheet.nodes.shape[1]
    low = np.vstack([sheet.nodes[:2], profile.heights(owner, sheet.nodes[2])])
    sides = welded(low, sheet.sides)
    is_thick = thickness[owner] > 0
    nodes = np.concatenate([low, np.vstack([low[:2], low[2] + thickness[owner]])], axis=1)
    raised = np.arange(count) + count * is_thick

    slopes = sides.take(sides.role <= OUTER)
    under = sides.take((sides.role == OUTER) & is_thick[sides.tail])
    rim = under.take(find(slopes.keys, under.twin_keys) < 0)
    board, inward = _boards(low, rim)
    rim = rim._replace(plane=len(sheet.owner) + board, tier=0 * board)
    parts = {
        SLOPE: slopes.between(raised[slopes.tail], raised[slopes.head]),
        WALL: _walls(low, sides, under, raised),
        FASCIA: Sides.join(rim, _lifted(rim.between(rim.head, rim.tail), raised)),
        SOFFIT: under.between(under.head, under.tail),
    }
    joined = Sides.join(*parts.values())
    part = np.repeat(list(parts), [len(one.tail) for one in parts.values()])
    planes = len(sheet.owner) + len(board)
    key = ((np.tile(owner, 2)[joined.tail] * len(parts) + part) * planes + joined.plane) * _TIERS + joined.tier
    kept = uncancelled(joined.tail, joined.head, key)
    starts = run_starts(key[kept])
    first, part = joined.take(kept[starts]), part[kept[starts]]
    owner = owner[first.tail % count]
    gradient = np.concatenate([sheet.gradient, inward], axis=1)[:, first.plane]
    axes = turned_axes(part, gradient, profile.grades[first.tier, owner])
    return Solid(nodes, joined.tail[kept], joined.head[kept], starts.cumsum() - 1, owner, part, axes)


def _lifted(sides: Sides, raised: Rows) -> Sides:
    """Each side raised, with a way up to it and a way down. Those between two raised sides cancel later."""
    tail, head = raised[sides.tail], raised[sides.head]
    is_moved = tail != sides.tail
    up, down = sides.between(sides.tail, tail).take(is_moved), sides.between(head, sides.head).take(is_moved)
    return Sides.join(up, sides.between(tail, head), down)


def _walls(nodes: Floats, sides: Sides, under: Sides, raised: Rows) -> Sides:
    """A wall ends at the soffit where there is one, and elsewhere goes on up to the top of the covering."""
    walls = sides.take(sides.role == UPRIGHT)
    stays = find(under.keys, walls.keys) >= 0
    is_sheltered = marked(np.concatenate([walls.tail[stays], walls.head[stays]]), nodes.shape[1])
    is_corner = find(sides.keys[sides.role == INNER], walls.twin_keys) < 0
    stays |= is_corner & is_sheltered[np.where(nodes[2, walls.head] > nodes[2, walls.tail], walls.head, walls.tail)]
    return Sides.join(sides.take(sides.role == FOOT), walls.take(stays), _lifted(walls.take(~stays), raised))


def _boards(nodes: Floats, rim: Sides) -> tuple[Rows, Floats]:
    """For each side of the rim, the first of those of its slope that are in line with it; and its inward normal."""
    along = unit(nodes[:2, rim.head] - nodes[:2, rim.tail])
    after = find(rim.tail, rim.head)
    is_straight = (np.abs(cross(along, along[:, after])) < 1e-9) & (dot(along, along[:, after]) > 0)
    joins = ((after >= 0) & is_straight & (rim.plane == rim.plane[after])).nonzero()[0]
    return components(len(after), joins, after[joins]), left_of(along)


def turned_axes(part: Rows, gradient: Floats, grade: Floats) -> Floats:
    """Each face's axes, from the gradient of its run and its tier's grade."""
    is_upright = (part == WALL) | (part == FASCIA)
    tangent = np.abs(grade) * norm(gradient)
    cosine = 1 / np.sqrt(1 + tangent * tangent)
    uphill = unit(gradient) * np.where(is_upright | (grade >= 0), 1, -1)
    axes = axes_of(uphill, np.where(is_upright, 1, tangent * cosine), np.where(is_upright, 0, cosine))
    axes[part == SOFFIT, ::2] *= -1
    return axes
