"""A grid's network of streets, as the library's `Tile` lays them: half a street along each side of each tile."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import overload

from cityloom.sources.source import Street
from cityloom.spec.sources import Grid

#: These three are `Tile`'s own measures. Tiles under the last have everything narrower in proportion.
_HALF_STREET, _BORDER_WALL, _FULL_SIZE = 4.4, 0.5, 56.0
_Junction = tuple[int, int]


class GridStreets(Sequence[Street]):
    """Those that run east and west, row by row from the south-west, then the others. Each is made when it is read."""

    def __init__(self, grid: Grid, area: Sequence[float] | None) -> None:
        """With an `area`, only those that reach into it."""
        self._grid, self._scale = grid, min(1, grid.tile_size / _FULL_SIZE)
        self._easts, self._norths = self._centre_lines(grid.width), self._centre_lines(grid.length)
        west, north, east, south = area or (0, -self._norths[-1], self._easts[-1], 0)
        columns, across = _lines_and_gaps(self._easts, west, east)
        rows, along = _lines_and_gaps(self._norths, -south, -north)
        self._eastward, self._northward = (across, rows), (columns, along)

    def __len__(self) -> int:
        return sum(len(columns) * len(rows) for columns, rows in (self._eastward, self._northward))

    @overload
    def __getitem__(self, index: int) -> Street: ...
    @overload
    def __getitem__(self, index: slice) -> list[Street]: ...
    def __getitem__(self, index: int | slice) -> Street | list[Street]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number, eastward = range(len(self))[index], len(self._eastward[0]) * len(self._eastward[1])
        columns, rows = self._eastward if number < eastward else self._northward
        row, column = divmod(number if number < eastward else number - eastward, len(columns))
        return self._street(columns[column], rows[row], number < eastward)

    def _centre_lines(self, tiles: int) -> list[float]:
        """At the city's edge there is only half a street, of which the wall takes some."""
        side, inset = self._grid.tile_size, self._scale * (_BORDER_WALL + _HALF_STREET) / 2
        return [round(place, 6) for place in (inset, *(line * side for line in range(1, tiles)), tiles * side - inset)]

    def _street(self, column: int, row: int, is_eastward: bool) -> Street:
        """The one that leaves a junction to the east, or to the north."""
        start, end = (column, row), (column + is_eastward, row + (not is_eastward))
        is_edge = row in (0, self._grid.length) if is_eastward else column in (0, self._grid.width)
        # Traffic keeps right, so the one lane along the edge runs clockwise.
        if row == 0 if is_eastward else column == self._grid.width:
            start, end = end, start
        return {
            "id": f"street_{column}_{row}_{'east' if is_eastward else 'north'}",
            "from": _junction_id(start),
            "to": _junction_id(end),
            "kind": "residential",
            "name": "",
            "source_id": "",
            "width": round(self._scale * (_HALF_STREET - _BORDER_WALL if is_edge else 2 * _HALF_STREET), 6),
            "lanes": 1 if is_edge else 2,
            "oneway": is_edge,
            "drivable": True,
            "bridge": False,
            "tunnel": False,
            "points": [[self._easts[x], 0.0, -self._norths[z]] for x, z in (start, end)],
        }


def _junction_id(junction: _Junction) -> str:
    return f"junction_{junction[0]}_{junction[1]}"


def _lines_and_gaps(lines: list[float], low: float, high: float) -> tuple[range, range]:
    """The lines that lie in an interval, and the gaps between lines that meet it, each by the line before it."""
    first, end = bisect_left(lines, low), bisect_right(lines, high)
    return range(first, end), range(max(first - 1, 0), min(end, len(lines) - 1))
