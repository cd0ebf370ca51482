"""Finds the space in a building that cannot be seen, whatever its outline, and fills it with a few boxes.

The building is cut into slabs at the heights where its walls end. In each, from the top down, the walls are drawn on a
raster and the daylight is let in: from the sides, and wherever there is no roof. What stays dark is solid.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.geometry.indices import expand
from cityloom.geometry.primitives import Floats

#: In metres: a raster's cell, unless that makes too many across.
_CELL, _CELLS_ACROSS = 0.3, 128
#: In metres: how far a box stays from a mass's top and base, how far eaves may hang, and a box's least side.
_MARGIN, _EAVES, _LEAST = 0.3, 0.6, 1.5
_MOST_SLABS, _MOST_ROOFS, _BOXES_A_SLAB = 16, 256, 4


def solid_boxes(walls: Floats, roofs: Floats, heights: Floats, meter: Meter) -> Floats:
    """Shape (n, 2, 3): the lowest and highest corners of boxes in the dark.

    `walls`, of shape (n, 2, 3), are opposite corners of upright faces, `roofs` are triangles that look up, and
    `heights` are where slabs may end, the most telling first. Everything is opaque.
    """
    low, high = walls[..., ::2].min(axis=(0, 1)), walls[..., ::2].max(axis=(0, 1))
    if (high - low).min() < _LEAST:
        return np.zeros((0, 2, 3))
    cell = max(_CELL, float((high - low).max()) / _CELLS_ACROSS)
    corner, shape = low - 1.5 * cell, np.ceil((high - low) / cell).astype(np.intp) + 4
    x, z = (corner[axis] + cell * (np.arange(shape[axis]) + 0.5) for axis in (0, 1))
    levels = sorted(list(dict.fromkeys(np.round(heights, 2).tolist()))[: _MOST_SLABS + 1], reverse=True)
    (bottoms, tops), eaves = np.sort(walls[..., 1]).T, roofs[:_MOST_ROOFS, :, 1].min(axis=1)
    ridges = roofs[:_MOST_ROOFS, :, 1].max(axis=1)
    found: list[list[float]] = []
    sheltered, columns = np.zeros(shape, bool), dict[tuple[int, ...], list[float]]()
    for top, bottom in pairwise(levels):
        lids = roofs[:_MOST_ROOFS][(np.abs(eaves - top) <= _EAVES) & (ridges >= top - 0.02)]
        around = walls[(bottoms <= bottom + 0.02) & (tops >= top - 0.02)]
        meter.add(parts=len(around) + int(shape.prod()) * (16 + len(lids)) // 200)
        meter.charge(prices.SLAB, sheltered.size + 2 * len(around) * int(shape.max()))
        blocked = _drawn((around[..., ::2] - corner) / cell, sheltered)
        dark = ~blocked & ~_flooded(~(sheltered | _beneath(lids, x, z)), blocked, meter)
        sheltered, earlier, columns = dark | blocked, columns, {}
        for place in _rectangles(_shrunk(dark), _LEAST / cell):
            if place not in earlier:
                west, north, east, south = (np.tile(corner, 2) + cell * np.array(place)).tolist()
                found.append([west, bottom, north, east, top - _MARGIN, south])
            columns[place] = earlier.get(place, found[-1])
            columns[place][1] = bottom + _MARGIN
    solid = np.array(found).reshape(-1, 2, 3)
    return np.asarray(solid[solid[:, 1, 1] - solid[:, 0, 1] >= _LEAST])


def rectangles_in(triangles: Floats, meter: Meter) -> Floats:
    """Shape (n, 4): the least x and z, and then the greatest, of a few large rectangles in triangles that look up."""
    low, high = triangles[..., ::2].min(axis=(0, 1)), triangles[..., ::2].max(axis=(0, 1))
    cell = max(_CELL / 2, float((high - low).max()) / _CELLS_ACROSS)
    corner, shape = low - 1.4 * cell, np.ceil((high - low) / cell).astype(np.intp) + 3
    meter.charge(prices.SLAB, int(shape.prod()) * (1 + min(len(triangles), _MOST_ROOFS) // 8))
    x, z = (corner[axis] + cell * (np.arange(shape[axis]) + 0.5) for axis in (0, 1))
    places = list(_rectangles(_shrunk(_beneath(triangles[:_MOST_ROOFS], x, z)), 1 / cell))
    return np.asarray(np.tile(corner, 2) + cell * np.array(places).reshape(-1, 4))


def _drawn(lines: Floats, like: Mask) -> Mask:
    """The cells that some lines pass through. No light that spreads from side to side gets between them."""
    cells = np.zeros_like(like)
    counts = np.ceil(2 * np.abs(lines[:, 1] - lines[:, 0]).max(axis=1)).astype(np.intp) + 2
    line, step = expand(counts)
    share = step / (counts[line] - 1)
    x, z = (lines[line, 0] + share[:, None] * (lines[line, 1] - lines[line, 0])).astype(np.intp).T
    cells[x, z] = True
    return cells


def _beneath(triangles: Floats, x: Floats, z: Floats) -> Mask:
    """The cells whose centres lie under some triangles."""
    inside = np.ones((len(triangles), len(x), len(z)), bool)
    for corner in range(3):
        start, edge = triangles[:, corner], triangles[:, (corner + 1) % 3] - triangles[:, corner]
        across, along = edge[:, 2:] * (x - start[:, :1]), edge[:, :1] * (z - start[:, 2:])
        inside &= across[:, :, None] + 1e-6 >= along[:, None]
    return np.asarray(inside.any(axis=0))


def _flooded(light: Mask, blocked: Mask, meter: Meter) -> Mask:
    """Where light gets to, from these cells and from the edge. Each pass takes it along whole rows or columns."""
    light[[0, -1]] = light[:, [0, -1]] = True
    light &= ~blocked
    runs = [np.cumsum(blocked).reshape(blocked.shape), np.cumsum(blocked.T).reshape(blocked.T.shape).T]
    count = -1
    while count != (count := int(light.sum())):
        meter.charge(prices.FLOOD_PASS, light.size)
        for run in runs:
            is_lit = np.zeros(run.max() + 1, bool)
            is_lit[run[light]] = True
            light = is_lit[run] & ~blocked
    return light


def _shrunk(cells: Mask) -> Mask:
    """A cell less all round, which keeps a box behind recessed glass and clear of a slanting wall."""
    for axis in (0, 1):
        cells = cells & np.roll(cells, 1, axis) & np.roll(cells, -1, axis)
    return cells


def _rectangles(cells: Mask, least: float) -> Iterator[tuple[int, ...]]:
    """The largest rectangle in some cells, then the largest in the rest, and so on: first x and z, then their ends."""
    rows, columns = np.arange(len(cells))[:, None], np.arange(cells.shape[1])
    for _ in range(_BOXES_A_SLAB):
        if not cells.any():
            return
        # Each cell's rectangle reaches back to the last gap in its column, and as far aside as all of those rows do.
        back = np.maximum.accumulate(np.where(cells, 0, rows + 1), axis=0)
        first = np.maximum.accumulate(np.where(cells, 0, columns + 1), axis=1)
        end = np.minimum.accumulate(np.where(cells, len(columns), columns)[:, ::-1], axis=1)[:, ::-1]
        shift = back * (len(columns) + 1)  # so that a running extreme starts afresh after each gap
        first = np.maximum.accumulate(first * cells + shift, axis=0) - shift
        end = np.minimum.accumulate(np.where(cells, end, len(columns)) - shift, axis=0) + shift
        depth, width = rows + 1 - back, end - first
        area = np.where(cells & (np.minimum(depth, width) >= least), depth * width, 0)
        if not area.any():
            return
        best = np.unravel_index(area.argmax(), area.shape)
        place = int(back[best]), int(first[best]), int(best[0]) + 1, int(end[best])
        yield place
        cells[place[0] : place[2], place[1] : place[3]] = False
