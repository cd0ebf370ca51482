"""A *sheet* is a large face, such as a wall. From afar it takes the place of its *decals*: the small parts on it."""

from typing import NamedTuple

import numpy as np

from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import gather
from cityloom.geometry.primitives import Floats
from cityloom.mesh.levels.groups import largest, pairs
from cityloom.mesh.levels.parts import FACE, Parts, Tables
from cityloom.mesh.levels.sheets import MOST_SHEETS
from cityloom.mesh.levels.tolerance import Tolerance

_RIGHT, _UP, _NORMAL = range(3)


class Swallowed(NamedTuple):
    stays: Mask
    #: Those of them that lie on a sheet which will not move, and so need no more work.
    settled: Mask
    error: float


class Decals(NamedTuple):
    """Pairs of a sheet and a part that lies on it, in order of parts. Each column has an entry for each pair."""

    sheet: Lanes
    part: Lanes
    #: How far the part's centre is in front of the sheet, and how far off the sheet its furthest point is.
    ahead: Floats
    depth: Floats
    #: Whether the part reaches the sheet's top edge.
    is_at_top: Mask


def swallow(
    parts: Parts, remains: Mask, joined: Lanes, tables: Tables, tolerance: Tolerance, meter: Meter
) -> Swallowed:
    """Drop the small parts that lie on or just behind a sheet, which hides the gap that they leave.

    Faces that stay, and that a sheet has just closed over, move in front of it. Those that the coarse level would
    swallow give the sheet their colour now, which spares that level the search.
    """
    area, width, is_face = parts.area, parts.width, parts.primitive == FACE
    sheets = np.flatnonzero(remains & is_face & (width >= tolerance.width) & (area > tolerance.opening))
    sheets = sheets[largest(parts.node[sheets], area[sheets], tolerance.sheets)]
    new = joined[width[joined] >= tolerance.width]
    is_new, settled = np.zeros((2, len(parts)), bool)
    is_new[new] = True
    sheets = np.concatenate([sheets[~is_new[sheets]], new[largest(parts.node[new], area[new], MOST_SHEETS)]])
    if not len(sheets):
        return Swallowed(remains, settled, 0.0)
    has_sheets = np.bincount(parts.node[sheets], minlength=parts.node.max() + 1) > 0
    small = np.flatnonzero(remains & has_sheets[parts.node] & ((area <= tolerance.opening) | (width < tolerance.width)))
    decals = _find_decals(parts, area, sheets, small, tables, tolerance, meter)
    sheet, part, ahead = decals.sheet, decals.part, decals.ahead

    faces_out, on_new = parts.is_face[part] & (parts.frame[part] == parts.frame[sheet]), is_new[sheet]
    is_small = (width[part] < tolerance.width) | (area[part] <= tolerance.speck)
    # The back of a parapet is in plain view. The coarse level does without it, and seals the gap.
    is_hidden = ~faces_out & (ahead < 0) & on_new & (~decals.is_at_top | tolerance.is_coarse)
    goes = (is_small | is_hidden) & (faces_out | (parts.curve[part] < tolerance.width))
    shown = np.flatnonzero(~goes & faces_out & on_new)
    moved = _bring_forward(parts, sheet[shown], part[shown], ahead[shown], tables, tolerance)
    stays, is_final = remains.copy(), area[sheet] > tolerance.opening
    stays[part[goes]] = False
    settled[part[is_final]] = True

    coarse = tolerance.coarse
    is_spent = is_final & (width[sheet] >= coarse.width) & ((width[part] < coarse.width) | (area[part] <= coarse.speck))
    is_spent &= faces_out | (parts.curve[part] < coarse.width)
    parts.is_spent[part[is_spent]] = True
    giving = np.flatnonzero((goes | is_spent) & faces_out)
    giving = giving[np.diff(part[giving], prepend=-1) != 0]  # a part on two sheets gives to the first
    for column in (parts.cover, *parts.tint):
        np.add.at(column, sheet[giving], column[part[giving]])
    error = max(moved, decals.depth[goes].max(initial=0), width[part[is_small & goes]].max(initial=0))
    return Swallowed(stays, settled & stays, float(error))


def _find_decals(
    parts: Parts, area: Floats, sheets: Lanes, small: Lanes, tables: Tables, tolerance: Tolerance, meter: Meter
) -> Decals:
    """Each sheet is paired with each small part of its node, and three tests thin the pairs out, the cheapest first."""
    surfaces = parts.take(sheets)
    # Shape (3 axes, 3 coordinates, n).
    sheet_axes, part_axes = gather(tables.rough, surfaces.frame), gather(tables.rough, parts.frame[small])
    part_centres = _summed(part_axes * gather(parts.centre, small)[:, None])
    # Places in `sheets` and in `small`.
    sheet, part = pairs(surfaces.node, parts.node[small], meter, prices.SHEET_COMPARED)

    def offset(axis: int) -> Floats:
        """From the centre of each remaining pair's sheet to that of its part, along one of the sheet's axes."""
        along = _summed(gather(sheet_axes[axis], sheet) * gather(part_centres, part))
        return np.asarray(along - surfaces.centre[axis][sheet])

    ahead = offset(_NORMAL)
    near_the_plane = np.flatnonzero(np.abs(ahead) <= tolerance.depth)
    sheet, part, ahead = sheet[near_the_plane], part[near_the_plane], ahead[near_the_plane]

    within_width = np.flatnonzero((surfaces.size[_RIGHT] / 2)[sheet] - np.abs(offset(_RIGHT)) > tolerance.flush)
    sheet, part, ahead = sheet[within_width], part[within_width], ahead[within_width]

    meter.charge(prices.PART_ON_SHEET, len(part))
    above, sheet_row, part_row = offset(_UP), sheets[sheet], small[part]
    to_the_edge = (surfaces.size[_UP] / 2)[sheet] - np.abs(above)
    # The share of each of the part's own axes that points along the sheet's normal.
    lean = _summed(gather(part_axes, part).transpose(1, 0, 2) * gather(sheet_axes[_NORMAL], sheet)[:, None])
    depth = np.abs(ahead) + _summed(np.abs(lean) * gather(parts.size, part_row)) / 2
    is_at_top = (above > 0) & (to_the_edge < parts.size[_UP][part_row] / 2 + tolerance.lift)
    lies_on = (to_the_edge > tolerance.flush) & (depth <= tolerance.depth) & (area[part_row] < area[sheet_row])
    return Decals(*(column[lies_on] for column in (sheet_row, part_row, ahead, depth, is_at_top)))


def _summed(terms: Floats) -> Floats:
    """Three terms, added in their order, so that every machine rounds them alike."""
    return np.asarray(terms[0] + terms[1] + terms[2])


def _bring_forward(
    parts: Parts, sheet: Lanes, part: Lanes, ahead: Floats, tables: Tables, tolerance: Tolerance
) -> float:
    """Move a sheet's covered faces by one amount, so that they keep their order, and make them opaque.

    Returns the furthest move.
    """
    covered = ahead < tolerance.lift - tolerance.flush
    sheet, part, ahead = sheet[covered], part[covered], ahead[covered]
    # A frame and its pane both lie in a wall, and the pane in the frame: the larger sheet moves them last.
    deepest, shift = np.zeros((2, len(parts)), ahead.dtype)
    np.minimum.at(deepest, sheet, ahead)
    np.maximum.at(shift, part, tolerance.lift - deepest[sheet])
    parts.centre[2] += shift
    opaque = np.arange(len(tables.materials.items))
    for number in np.flatnonzero(np.bincount(parts.material[part])).tolist():
        material = tables.materials.items[number]
        if material.opacity < 1:
            opaque[number] = tables.materials[material.opaque]
    parts.material[part] = opaque[parts.material[part]]
    return float(shift.max())
