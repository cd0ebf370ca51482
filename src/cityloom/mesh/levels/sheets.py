"""Walls and other sheets: faces that tile a rectangle become one, which then swallows the small things on it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.primitives import Floats
from cityloom.engine.values import Lanes
from cityloom.mesh.levels.groups import Groups, largest, pairs
from cityloom.mesh.levels.parts import FACE, Parts, Tables
from cityloom.mesh.levels.tolerance import Tolerance

#: The least share of a rectangle that a wall's own faces fill, and that they fill with what is in their openings.
_LEAST_OWN, _LEAST_FILLED = 0.1, 0.9
#: Each part is compared with at most this many sheets of its node, so that the work stays linear.
_SHEETS_A_NODE = 12


class Swallowed(NamedTuple):
    """Which parts go, which lie on a sheet that will not move and so need no more work, and the error."""

    gone: NDArray[np.bool_]
    settled: NDArray[np.bool_]
    error: float


def merge(parts: Parts, building: Lanes, tolerance: Tolerance, is_last: bool) -> tuple[Parts, Lanes]:
    """Join each node's coplanar faces of one material and building. Returns the parts, and the joined ones' rows."""
    faces = np.flatnonzero(parts.primitive == FACE)
    plane = np.rint(parts.centre[2, faces] / tolerance.flush + 0.318).astype(np.int64)  # off the round numbers
    keys = parts.node[faces], parts.frame[faces], plane, parts.material[faces], building[parts.source[faces]]
    groups = Groups.by(faces, *keys)
    if not len(groups.rows):
        return parts, groups.rows
    centre, half = parts.centre.take(groups.rows, axis=1), parts.size.take(groups.rows, axis=1) / 2
    low, high = groups.reduce(np.minimum, centre - half), groups.reduce(np.maximum, centre + half)
    joined = parts.take(groups.firsts)
    joined.centre, joined.size = (low + high) / 2, high - low
    joined.size[2] = 0
    joined.cover = groups.reduce(np.add, parts.cover[groups.rows])
    joined.tint = groups.reduce(np.add, parts.tint.take(groups.rows, axis=1))

    filled = groups.reduce(np.add, 4 * half[0] * half[1])
    doubtful = np.flatnonzero((filled >= _LEAST_OWN * joined.area) & (joined.width >= tolerance.width))
    is_sheet = filled >= 0.999 * joined.area
    doubtful = doubtful[~is_sheet[doubtful]]
    # The largest in each slab is the wall, and the others are its windows. One that was not has its turn further up.
    slab = np.rint(joined.centre[2, doubtful] / (8 * tolerance.depth)).astype(np.int64) % 64
    key = (joined.node[doubtful] * (joined.frame.max() + 1) + joined.frame[doubtful]) * 64 + slab
    doubtful = doubtful[largest(key, joined.area[doubtful], 8 if is_last else 1)]
    doubtful = doubtful[largest(joined.node[doubtful], joined.area[doubtful], 4 * _SHEETS_A_NODE)]
    group_of = np.full(len(parts), -1)
    group_of[groups.rows] = groups.of
    spread = np.append(joined.area, 0)[group_of]
    filled = joined.cover[doubtful] + _openings(joined.take(doubtful), parts, spread, tolerance)
    is_sheet[doubtful[filled >= _LEAST_FILLED * joined.area[doubtful]]] = True

    rest = parts.take(~np.append(is_sheet, False)[group_of])
    return Parts.join([rest, joined.take(is_sheet)]), len(rest) + np.arange(is_sheet.sum())


def _openings(sheets: Parts, parts: Parts, spread: Floats, tolerance: Tolerance) -> Floats:
    """The area of the other small faces that lie in each sheet, facing its way: its windows and doors.

    `spread` is the area of the rectangle around each part's group. A wall is no opening in its own windows.
    """
    small = np.flatnonzero((parts.primitive == FACE) & (parts.area <= tolerance.opening))
    frames = max(parts.frame.max(), 0) + 1
    known, codes = np.unique(sheets.node * frames + sheets.frame, return_inverse=True)
    key = parts.node[small] * frames + parts.frame[small]
    place = np.searchsorted(known, key)
    found = np.append(known, -1)[place] == key
    sheet, part = pairs(codes, place[found])
    part = small[found][part]
    away = np.abs(parts.centre.take(part, axis=1) - sheets.centre.take(sheet, axis=1))
    inside = (away[:2] < sheets.size[:2].take(sheet, axis=1) / 2).all(axis=0) & (away[2] <= tolerance.depth)
    return np.bincount(sheet, parts.cover[part] * (inside & (spread[part] < sheets.area[sheet])), len(sheets))


def swallow(parts: Parts, joined: Lanes, tables: Tables, tolerance: Tolerance) -> Swallowed:
    """Drop the small parts that lie on or just behind a sheet, which hides the gap that they leave.

    Faces that stay, and that a sheet has just closed over, move in front of it.
    """
    area, width, is_face = parts.area, parts.width, parts.primitive == FACE
    sheets = np.flatnonzero(is_face & (width >= tolerance.width) & (area > tolerance.opening))
    sheets = sheets[largest(parts.node[sheets], area[sheets], _SHEETS_A_NODE)]
    new = joined[width[joined] >= tolerance.width]
    sheets = np.union1d(sheets, new[largest(parts.node[new], area[new], 4 * _SHEETS_A_NODE)])
    small = np.flatnonzero((area <= tolerance.opening) | (width < tolerance.width))
    sheet, part = pairs(parts.node[sheets], parts.node[small])
    sheet, part = sheets[sheet], small[part]

    # Most pairs are far apart along the sheet's normal, so that is tried first.
    place = tables.in_start(parts)
    ahead = _along(tables, parts, sheet, place.take(part, axis=1), 2)
    near = np.flatnonzero((np.abs(ahead) <= tolerance.depth) & (area[part] < area[sheet]))
    sheet, part, ahead = sheet[near], part[near], ahead[near]
    place, normal = place.take(part, axis=1), tables.rough[2].take(parts.frame[sheet], axis=1)
    axes = tables.rough.take(parts.frame[part], axis=2)
    depth = np.abs(ahead) + (np.abs((axes * normal).sum(axis=1)) * parts.size.take(part, axis=1)).sum(axis=0) / 2
    on = depth <= tolerance.depth
    for axis in (0, 1):
        on &= np.abs(_along(tables, parts, sheet, place, axis)) < parts.size[axis, sheet] / 2 - tolerance.flush
    sheet, part, ahead, depth = sheet[on], part[on], ahead[on], depth[on]

    faces_out = is_face[part] & (parts.frame[part] == parts.frame[sheet])
    is_new = np.isin(sheet, new, kind="table")
    goes = (width[part] < tolerance.width) | (area[part] <= tolerance.speck) | (~faces_out & (ahead < 0) & is_new)
    _bring_forward(parts, *(column[~goes & faces_out & is_new] for column in (sheet, part, ahead)), tables, tolerance)
    taken, first = np.unique(part[goes & faces_out], return_index=True)
    into = sheet[goes & faces_out][first]
    for column in (parts.cover, *parts.tint):
        np.add.at(column, into, column[taken])
    settled, gone = np.zeros((2, len(parts)), bool)
    settled[part[area[sheet] > tolerance.opening]] = gone[part[goes]] = True
    return Swallowed(gone, settled & ~gone, float(max(depth[goes].max(initial=0), width[taken].max(initial=0))))


def _along(tables: Tables, parts: Parts, sheet: Lanes, place: Floats, axis: int) -> Floats:
    """How far some places are from their sheets' centres, along one of the sheets' axes."""
    x, y, z = tables.rough[axis].take(parts.frame[sheet], axis=1) * place
    return np.asarray(x + y + z - parts.centre[axis, sheet])


def _bring_forward(
    parts: Parts, sheet: Lanes, part: Lanes, ahead: Floats, tables: Tables, tolerance: Tolerance
) -> None:
    """Move a sheet's covered faces all by the same amount, so that they keep their order, and make them opaque."""
    covered = ahead < tolerance.lift - tolerance.flush
    sheet, part, ahead = sheet[covered], part[covered], ahead[covered]
    # A frame and its pane both lie in a wall, and the pane in the frame: the larger sheet moves them last.
    deepest, shift = np.zeros((2, len(parts)), ahead.dtype)
    np.minimum.at(deepest, sheet, ahead)
    np.maximum.at(shift, part, tolerance.lift - deepest[sheet])
    parts.centre[2] += shift
    for number in np.unique(parts.material[part]).tolist():
        material = tables.materials.items[number]
        if material.opacity < 1:
            parts.material[part[parts.material[part] == number]] = tables.materials[material.opaque]
