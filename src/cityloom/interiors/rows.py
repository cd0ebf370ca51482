"""Fills rooms with rows of equal units, such as cubicles, each of which faces an aisle.

The rows run along the room's longer side: one against the wall, then pairs back to back, with an aisle between.
A cross aisle through the first door joins the aisles, and each other door or item gets a way to the nearest one.
Furniture that is there already cuts the aisles into stretches, and units stand only along those that can be reached.

Rooms are turned here so that their rows run along x, and measured from the corner of the first row.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.indices import expand
from cityloom.interiors import rects, strips
from cityloom.interiors.columns import Array, ColumnTable
from cityloom.interiors.floorspace import EMPTY, FRONT, MARGIN, PATH, SOLID, Floorspace, centimetres
from cityloom.interiors.model import LEAF_FAR
from cityloom.interiors.strips import Strips

# Rows keep this far from the walls, in centimetres, to clear open door leaves.
_INSET = 6
# Lanes may come this much nearer, as those before doors do.
_SLACK = _INSET - int(centimetres(LEAF_FAR - MARGIN))


@dataclass
class RowUnits(ColumnTable):
    #: Which of the rooms that were asked for it is in; they come in that order.
    owner: Array
    item: Array
    facing: Array


@dataclass
class _Lattice(ColumnTable):
    """Where each room's units would stand if it were bare."""

    length: Array
    across: Array
    width: Array
    depth: Array
    rows: Array
    aisle: Array

    @property
    def period(self) -> Array:
        return np.asarray(2 * self.depth + self.aisle)

    def back_of(self, owner: Array, row: Array) -> Array:
        """The z at which a row begins. Even rows face +z."""
        return np.asarray(row // 2 * self.period[owner] + row % 2 * (self.depth + self.aisle)[owner])

    def lane_of(self, owner: Array, row: Array, lane: int) -> Array:
        """The z at which the lane along a row's front begins."""
        return np.asarray(self.back_of(owner, row) + np.where(row % 2, -lane, self.depth[owner]))


@dataclass
class _Taken(Strips):
    """What the rooms hold already, room by room and with each room's doors first."""

    kind: Array
    is_door: Array

    def of(self, wanted: Array) -> Strips:
        return Strips(self.owner[wanted], self.rect[wanted])


@dataclass
class _Lanes:
    """The new lanes that the agent can reach. Those along the rows' fronts are owned by rows, and the rest by rooms."""

    along_rows: Strips
    joining: Strips
    #: For each room, whether its earlier paths are still needed.
    keeps_paths: Array


def most_units(space: Floorspace, rooms: Array, width: Array, depth: Array) -> Array:
    return np.asarray(space.size[rooms].prod(axis=1, dtype=np.float64) / width / depth)


def fill(space: Floorspace, rooms: Array, width: Array, depth: Array, lane: int, meter: Meter) -> RowUnits:
    """As many units as fit in some distinct, open rooms. They are reserved with their lanes."""
    size = space.size[rooms]
    turn = (size[:, 1] > size[:, 0]) * 1
    extent = rects.turned_size(size, turn)
    is_open = _open_sides(_taken(space, rooms, turn), extent)
    turn += 2 * (is_open[:, 0] & ~is_open[:, 1])
    lattice, taken = _lattice(extent, width, depth, lane, is_open[:, 0] | is_open[:, 1]), _taken(space, rooms, turn)
    meter.charge(prices.ROW_LAID, int((lattice.rows * (4 + space.count[rooms])).sum()))
    meter.charge(
        prices.UNIT_LAID, int((lattice.rows * (np.maximum(0, lattice.length) // width).astype(np.int64)).sum())
    )
    first_door = _narrowed(taken.rect[np.searchsorted(taken.owner, np.arange(len(rooms)))], lane)
    room_of, row_number = expand(lattice.rows)
    lanes = _lanes(lattice, taken, first_door, lane)
    is_kept = (taken.kind != PATH) | lanes.keeps_paths[taken.owner]
    in_rows = _units(lattice, first_door, lanes.along_rows, Strips.joined([taken.of(is_kept), lanes.joining]))

    def unturned(owner: Array, rect: Array) -> Array:
        return rects.turned_back(rect + _INSET, size[owner], turn[owner])

    solids, owner = strips.runs(in_rows), room_of[in_rows.owner]
    held = _Taken.joined(
        [
            taken.take(is_kept),
            _as_taken(room_of[solids.owner], solids.rect, SOLID),
            _as_taken(room_of[lanes.along_rows.owner], lanes.along_rows.rect, FRONT),
            _as_taken(lanes.joining.owner, lanes.joining.rect, PATH),
        ]
    )
    held = held.take(np.isin(held.owner, owner))
    space.refill(rooms[held.owner], unturned(held.owner, held.rect), held.kind)
    return RowUnits(owner, unturned(owner, in_rows.rect), (turn[owner] + 2 * (row_number[in_rows.owner] % 2)) % 4)


def _narrowed(fronts: Array, lane: int) -> Array:
    """A way in that is as long as a wall needs only a lane of the rows."""
    spare = np.where(fronts[:, 2] - fronts[:, 0] > 2 * lane, (fronts[:, 2] - fronts[:, 0] - lane) // 2, 0)
    return np.asarray(fronts + spare[:, None] * np.array([1, 0, -1, 0], np.int32))


def _open_sides(taken: _Taken, size: Array) -> Array:
    """Shape (rooms, 2): whether a third of the side at the first row, and of that at the last, is one way in."""
    (x0, z0, x1, z1), (length, across) = taken.rect.T, size[taken.owner].T
    is_long = taken.is_door & (3 * (x1 - x0) > length) & (x1 - x0 > 2 * (z1 - z0))
    sides = is_long & (z0 + z1 < across), is_long & (z0 + z1 >= across)
    return np.stack([np.bincount(taken.owner, side, len(size)) > 0 for side in sides], axis=1)


def _lattice(size: Array, width: Array, depth: Array, lane: int, is_open: Array) -> _Lattice:
    """No row has its back to a far side that is open."""

    def rows_in(across: Array) -> Array:
        pairs = np.maximum(0, across) // (2 * depth + lane)
        return np.asarray(2 * pairs + (across - pairs * (2 * depth + lane) >= depth + lane))

    length, across = size.T - 2 * _INSET
    used = across - lane * (is_open & (rows_in(across) % 2 == 0) & (across >= depth + 2 * lane))
    rows = rows_in(used)
    return _Lattice(length, across, width, depth, rows, (used - rows * depth) // np.maximum(1, (rows + 1) // 2))


def _taken(space: Floorspace, rooms: Array, turn: Array) -> _Taken:
    held, kinds = space.in_use(rooms)
    owner, place = np.nonzero(kinds != EMPTY)
    rect = rects.turned(held[owner, place], space.size[rooms[owner]], turn[owner]) - _INSET
    return _Taken(owner, rect, kinds[owner, place], place < space.doors[rooms[owner]])


def _as_taken(owner: Array, rect: Array, kind: int) -> _Taken:
    return _Taken(owner, rect, np.full(len(owner), kind), np.zeros(len(owner), bool))


def _lanes(lattice: _Lattice, taken: _Taken, first_door: Array, lane: int) -> _Lanes:
    """The aisles take over from a room's paths if they reach every door and item, which frees the floor of those."""
    solids, (room_of, row_number) = taken.of(taken.kind == SOLID), expand(lattice.rows)
    z = lattice.lane_of(room_of, row_number, lane)
    whole = Strips(room_of, rects.make(-_INSET, z, lattice.length[room_of] + _INSET, z + lane))
    along, row = strips.free_stretches(whole, solids, 0, lane)
    cross, _ = strips.free_stretches(_cross_aisles(lattice, first_door, lane), solids, 1, lane)
    ways = _ways(lattice, taken.take((taken.kind == FRONT) & (lattice.rows[taken.owner] > 0)), lane)
    joining, old = Strips.joined([cross, ways.take(strips.is_clear(ways, solids))]), taken.take(taken.kind >= FRONT)

    # Two lanes are linked where the agent fits in both at once. Rows' lanes are parallel, and need no such test.
    every = Strips.joined([Strips(old.owner, old.rect), joining, along])
    one, other = strips.meeting(every, every.take(np.arange(len(old) + len(joining))), lane)
    is_path, is_start = np.zeros((2, len(every)), bool)
    is_path[: len(old)] = old.kind == PATH
    is_start[np.searchsorted(old.owner, np.arange(len(lattice)))] = True
    is_direct = ~is_path[one] & ~is_path[other]
    reached = strips.joined_to(is_start, (one[is_direct], other[is_direct]))
    keeps_paths = np.isin(np.arange(len(lattice)), old.owner[(old.kind == FRONT) & ~reached[: len(old)]])
    reached[: len(old)] |= keeps_paths[old.owner]
    is_usable = is_direct | keeps_paths[every.owner[one]]
    reached = strips.joined_to(reached, (one[is_usable], other[is_usable]))

    _, joins, leads_along = np.split(reached, [len(old), len(old) + len(joining)])
    return _Lanes(Strips(row, along.rect).take(leads_along), joining.take(joins), keeps_paths)


def _cross_aisles(lattice: _Lattice, first_door: Array, lane: int) -> Strips:
    """In line with the first door, from the first row's lane to the last's."""
    owner = np.flatnonzero(lattice.rows)
    middle = (first_door[owner, 0] + first_door[owner, 2]) // 2
    x = np.clip(middle - lane // 2, -_SLACK, lattice.length[owner] + _SLACK - lane)
    end = lattice.lane_of(owner, lattice.rows[owner] - 1, lane) + lane
    return Strips(owner, rects.make(x, lattice.depth[owner], x + lane, end))


def _ways(lattice: _Lattice, fronts: _Taken, lane: int) -> Strips:
    """Each front, drawn out to the nearest row's lane."""
    owner, own = fronts.owner, lattice.take(fronts.owner)
    # A door's threshold may lie behind its open leaf.
    inside = np.clip(fronts.rect, -_SLACK, rects.make(own.length, own.across, own.length, own.across) + _SLACK)
    x0, z0, x1, z1 = np.where(fronts.is_door[:, None], _narrowed(inside, lane), fronts.rect).T
    row = np.clip((z0 + z1) // own.period, 0, own.rows - 1)
    z = lattice.lane_of(owner, row, lane)
    return Strips(owner, rects.make(x0, np.minimum(z0, z), x1, np.maximum(z1, z + lane)))


def _units(lattice: _Lattice, first_door: Array, lanes: Strips, obstacles: Strips) -> Strips:
    """Those that have a lane along their whole front and are in nothing's way. They are owned by their rows."""
    room_of, row_number = expand(lattice.rows)
    # Units stand from both end walls towards the cross aisle, which takes what they leave.
    before = np.maximum(0, first_door[:, 0]) // lattice.width
    count = before + np.maximum(0, lattice.length - first_door[:, 2]) // lattice.width
    row, column = expand(count[room_of])
    owner, back = room_of[row], lattice.back_of(room_of, row_number)
    width, depth = lattice.width[owner], lattice.depth[owner]
    x = np.where(column < before[owner], column * width, lattice.length[owner] - (count[owner] - column) * width)
    units = Strips(row, rects.make(x, back[row], x + width, back[row] + depth))

    bands = Strips(room_of, rects.make(0, back, lattice.length[room_of], back + lattice.depth[room_of]))
    crossed, obstacle = strips.meeting(bands, obstacles)
    units = units.take(strips.is_clear(units, Strips(crossed, obstacles.rect[obstacle])))
    unit, stretch = strips.pairs(units.owner, lanes.owner)
    is_along = (lanes.rect[stretch, 0] <= units.rect[unit, 0]) & (units.rect[unit, 2] <= lanes.rect[stretch, 2])
    return units.take(unit[is_along])
