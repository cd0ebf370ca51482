"""Fills bare rooms with rows of equal units, such as cubicles, each of which faces an aisle.

The rows run along the room's longer side: one against the wall, then pairs back to back, with an aisle between.
A cross aisle through the first door joins the aisles, and each other door gets a way to the nearest one.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.engine.indexing import expand
from cityloom.interiors import rects
from cityloom.interiors.columns import Array, Table
from cityloom.interiors.floorspace import FRONT, Floorspace

# Rows keep this far from the walls, in centimetres, to clear open door leaves.
_INSET = 6


@dataclass
class Units(Table):
    #: Which of the rooms that were asked for it is in; they come in that order.
    owner: Array
    item: Array
    facing: Array


def most_units(space: Floorspace, rooms: Array, width: Array, depth: Array) -> Array:
    return np.asarray(space.size[rooms].prod(axis=1, dtype=np.float64) / width / depth)


def fill(space: Floorspace, rooms: Array, width: Array, depth: Array, lane: int) -> Units:
    """As many units as fit. A room that gets any takes no more furniture."""
    size, half = space.size[rooms], lane // 2
    turn = (size[:, 1] > size[:, 0]) * 1
    length, across = rects.turned_size(size, turn).T - 2 * _INSET
    pairs = across // (2 * depth + lane)
    rows = 2 * pairs + (across - pairs * (2 * depth + lane) >= depth + lane)
    rows *= space.is_bare[rooms] & ~space.is_closed[rooms]
    aisles = np.maximum(1, (rows + 1) // 2)
    aisle = (across - rows * depth) // aisles
    period = 2 * depth + aisle

    taken, kinds = space.in_use(rooms)
    most_doors = max(1, int(space.doors[rooms].max(initial=0)))
    is_door = (kinds == FRONT)[:, :most_doors] & (np.arange(most_doors) < space.doors[rooms, None])
    doors = rects.turned(taken[:, :most_doors], size[:, None], turn[:, None]) - _INSET
    nearest = np.clip(((doors[..., 1] + doors[..., 3]) // 2) // period[:, None], 0, aisles[:, None] - 1)
    middle = nearest * period[:, None] + (depth + aisle // 2)[:, None]
    ways = rects.make(
        doors[..., 0], np.minimum(doors[..., 1], middle - half), doors[..., 2], np.maximum(doors[..., 3], middle + half)
    )
    # Units stand from both end walls towards the cross aisle, which takes what they leave.
    before = np.maximum(0, doors[:, 0, 0]) // width
    after = np.maximum(0, length - doors[:, 0, 2]) // width

    owner, place = expand(rows * (before + after))
    row, column = np.divmod(place, np.maximum(1, before + after)[owner])
    x = np.where(
        column < before[owner], column * width[owner], length[owner] - ((before + after)[owner] - column) * width[owner]
    )
    z = row // 2 * period[owner] + row % 2 * (depth + aisle)[owner]
    item = rects.make(x, z, x + width[owner], z + depth[owner])
    is_clear = ~(rects.overlap(item[:, None], ways[owner]) & is_door[owner]).any(axis=1)
    units = Units(
        owner, rects.turned_back(item + _INSET, size[owner], turn[owner]), (turn[owner] + 2 * (row % 2)) % 4
    ).take(is_clear)
    space.is_closed[rooms[units.owner]] = True
    return units
