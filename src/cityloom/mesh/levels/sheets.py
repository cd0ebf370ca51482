"""Walls and other sheets: faces that tile a rectangle become one."""

import numpy as np

from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import gather
from cityloom.geometry.primitives import Floats
from cityloom.mesh.levels.groups import Groups, largest, pairs
from cityloom.mesh.levels.parts import FACE, Parts
from cityloom.mesh.levels.tolerance import Tolerance

#: The least share of a rectangle that a wall's own faces fill, and that they fill with what is in their openings.
_LEAST_OWN, _LEAST_FILLED = 0.1, 0.9
#: Each part is compared with a bounded number of its node's sheets, so that the work stays linear.
MOST_SHEETS = 48


def merge(parts: Parts, tolerance: Tolerance, meter: Meter, is_last: bool) -> tuple[Mask, Lanes]:
    """Join each node's coplanar faces of one material into the first of them.

    Returns which parts remain, and the joined ones' rows.
    """
    faces = np.flatnonzero(parts.is_face)
    plane = np.rint(parts.centre[2] / tolerance.flush + 0.318).astype(np.int64)  # off the round numbers
    # Where colours are averaged anyway, specks join whatever their materials: a wall may be laid brick by brick.
    material = np.where(parts.area < tolerance.crumb * 5, -1, parts.material) if tolerance.is_coarse else parts.material
    groups, remains = Groups.by(faces, parts.node, parts.frame, plane, material), np.ones(len(parts), bool)
    if not len(groups.rows):
        return remains, groups.rows
    centre, half = gather(parts.centre[:2], groups.rows), gather(parts.size[:2], groups.rows) / 2
    low, high = groups.reduce(np.minimum, centre - half), groups.reduce(np.maximum, centre + half)
    joined = parts.take(groups.firsts)
    joined.centre[:2], joined.size[:2] = (low + high) / 2, high - low
    joined.cover, area = groups.reduce(np.add, parts.cover[groups.rows]), joined.area

    is_quad = parts.primitive[groups.rows] == FACE
    filled = groups.reduce(np.add, np.where(is_quad, 4 * half[0] * half[1], parts.cover[groups.rows]))
    # Patches may be a gable, which no rectangle stands for.
    reaches_top = centre[1] + half[1] > high[1, groups.of] - tolerance.flush
    reaches_side = np.array([centre[0] - half[0] - low[0, groups.of], high[0, groups.of] - centre[0] - half[0]])
    has_corners = gather(parts.has_corners, groups.rows) & reaches_top & (reaches_side < tolerance.flush)
    is_square = groups.reduce(np.minimum, is_quad) | groups.reduce(np.maximum, has_corners).all(axis=0)
    is_sheet = is_square & (filled >= 0.999 * area)
    has_holes = ~is_sheet & (filled >= _LEAST_OWN * area) & (joined.width >= tolerance.width)
    walls = _likely_walls(joined, np.flatnonzero(has_holes), groups.firsts, tolerance, is_last)
    spread = np.zeros(len(parts), area.dtype)
    spread[groups.rows] = _spread(joined)[groups.of]
    with_openings = joined.cover[walls] + _openings(joined.take(walls), parts, spread, tolerance, meter)
    is_sheet[walls[with_openings >= np.where(is_square[walls], _LEAST_FILLED, 0.995) * area[walls]]] = True

    sheets = groups.only(is_sheet)
    rows, joined = sheets.firsts, joined.take(is_sheet)
    parts.tint[:, rows] = sheets.reduce(np.add, gather(parts.tint, sheets.rows))
    parts.centre[:, rows], parts.size[:, rows], parts.cover[rows] = joined.centre, joined.size, joined.cover
    parts.patch[rows] *= parts.primitive[rows] == FACE
    parts.primitive[rows], parts.has_corners[:, rows] = FACE, True
    remains[sheets.rows] = False
    remains[rows] = True
    return remains, np.sort(rows)


def _spread(joined: Parts) -> Floats:
    """The area of the rectangle around each. Of two that are as large, the one that covers more is the wall."""
    return np.asarray(joined.area + 1e-3 * joined.cover)


def _likely_walls(joined: Parts, rows: Lanes, firsts: Lanes, tolerance: Tolerance, is_last: bool) -> Lanes:
    """The largest in each slab is the wall, and the others are its windows. One that is left has a turn further up."""
    rows, area = rows[np.argsort(firsts[rows])], joined.area
    slab = np.rint(joined.centre[2, rows] / (8 * tolerance.depth)).astype(np.int64) % 64
    slab_of_node = (joined.node[rows] * (joined.frame.max() + 1) + joined.frame[rows]) * 64 + slab
    rows = rows[largest(slab_of_node, area[rows], 8 if is_last else 1)]
    return rows[largest(joined.node[rows], area[rows], MOST_SHEETS)]


def _openings(sheets: Parts, parts: Parts, spread: Floats, tolerance: Tolerance, meter: Meter) -> Floats:
    """The area of the other small faces that lie in each sheet, facing its way: its windows and doors.

    `spread` is that of each part's group. A wall is no opening in its own windows.
    """
    area, largest_at = _spread(sheets), np.zeros(parts.node.max() + 1, spread.dtype)
    np.maximum.at(largest_at, sheets.node, area)
    small = np.flatnonzero(spread < largest_at[parts.node])
    small = small[parts.is_face[small] & ((parts.size[0] * parts.size[1])[small] <= tolerance.opening)]
    frames = parts.frame.max() + 1
    known, codes = np.unique(sheets.node * frames + sheets.frame, return_inverse=True)
    key = parts.node[small] * frames + parts.frame[small]
    place = np.searchsorted(known, key)
    found = np.flatnonzero(np.append(known, -1)[place] == key)
    sheet, part = pairs(codes, place[found], meter, prices.SHEET_COMPARED)
    part = small[found][part]
    away = np.abs(gather(parts.centre, part) - gather(sheets.centre, sheet))
    inside = (away[:2] < gather(sheets.size[:2], sheet) / 2).all(axis=0) & (away[2] <= tolerance.depth)
    inside &= spread[part] < area[sheet]
    return np.asarray(np.bincount(sheet, parts.cover[part] * inside, len(sheets)), np.float64)
