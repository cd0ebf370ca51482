"""A grid of tiles, cut into square regions."""

import numpy as np

from cityloom.engine.derive import Starts
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import Lanes, pick
from cityloom.rules import Vector
from cityloom.spec import Spec

Region = tuple[int, int]
# By (row on the south, between or on the north edge) × 3 + (column on the west, between or on the east edge).
_KINDS = ("south_west", "south", "south_east", "west", "plain", "east", "north_west", "north", "north_east")


class GridLayout:
    """Shards are numbered row by row, from the south-west."""

    def __init__(self, spec: Spec) -> None:
        self._grid, self._side = spec.grid, spec.region_tiles
        self._across = -(-self._grid.width // self._side)
        self.shards = self._across * -(-self._grid.length // self._side)

    def region(self, shard: int) -> Region:
        return shard % self._across, shard // self._across

    def origin(self, shard: int) -> tuple[float, float, float]:
        """The region's south-west corner, to which its vertices are local."""
        col, row = self.region(shard)
        return col * self._side * self._grid.tile_size, 0.0, 0.0 - row * self._side * self._grid.tile_size

    def size(self, shard: int) -> int:
        """How many start shapes a shard has."""
        cols, rows = self._ranges(shard)
        return len(cols) * len(rows)

    def starts(self, shard: int) -> Starts:
        cols, rows = np.meshgrid(*self._ranges(shard))
        return self._tiles(cols.ravel(), rows.ravel())

    def sample(self, count: int) -> Starts:
        """Up to `count` tiles from all over the city."""
        tiles = self._grid.width * self._grid.length
        count = min(count, tiles)
        # One from each equal stretch, at a place in it that the golden ratio keeps from lining up in columns.
        stretch = np.arange(count)
        chosen = np.unique(((stretch + (stretch + 1) * 0.618034 % 1) * tiles / count).astype(np.intp))
        return self._tiles(chosen % self._grid.width, chosen // self._grid.width)

    def _ranges(self, shard: int) -> tuple[range, range]:
        col, row = (self._side * place for place in self.region(shard))
        return range(col, min(col + self._side, self._grid.width)), range(row, min(row + self._side, self._grid.length))

    def _tiles(self, cols: Lanes, rows: Lanes) -> Starts:
        grid, side = self._grid, self._grid.tile_size
        north, east, south, west = rows == grid.length - 1, cols == grid.width - 1, rows == 0, cols == 0
        is_strip = min(grid.width, grid.length) == 1
        attributes = {
            "col": cols * 1.0,
            "row": rows * 1.0,
            "kind": "strip" if is_strip else pick(3 * (1 + north - south) + (1 + east - west), _KINDS),
            "border_north": north,
            "border_east": east,
            "border_south": south,
            "border_west": west,
            "big_share": grid.big_share,
        }
        ids = [f"tile_{col}_{row}" for col, row in zip(cols.tolist(), rows.tolist(), strict=True)]
        origins = np.array([cols * side, np.zeros(len(cols)), -(rows + 1) * side])
        return Starts(ids, origins, Shapes(Vector(0.0, 0.0, 0.0), Vector(side, 0.0, side)), attributes)
