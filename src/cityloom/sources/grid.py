"""A grid of tiles, each of which knows its borders."""

import math
import re
from collections.abc import Sequence
from typing import Self

import numpy as np

from cityloom.assets.files import Files
from cityloom.base.names import folded
from cityloom.engine.derivation import Starts
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import Lanes, Value, Vectors, cases
from cityloom.geometry.globe import Origin
from cityloom.sources.grid_streets import GridStreets
from cityloom.sources.lattice import Lattice
from cityloom.sources.source import Findings, Street
from cityloom.sources.zoning.attributes import as_attributes
from cityloom.sources.zoning.zones import Zones
from cityloom.spec.sources import Grid
from cityloom.spec.tables import Spec

# By (row on the south, between or on the north edge) × 3 + (column on the west, between or on the east edge).
_KINDS = ("south_west", "south", "south_east", "west", "plain", "east", "north_west", "north", "north_east")


class GridSource(Lattice):
    def __init__(self, grid: Grid, region_size: float, has_streets: bool = False, zones: Zones | None = None) -> None:
        super().__init__(grid, region_size, grid.width * grid.length, is_centred=False)
        self._grid, self.cell = grid, grid.tile_size
        self._has_streets, self._zones = has_streets, zones
        if zones is not None:
            self.findings, self.diagnostics, self.zone_samples = zones.findings, zones.diagnostics, zones.samples

    @classmethod
    def survey(cls, spec: Spec, files: Files, earlier_place: Origin | None = None) -> Self:
        return cls.recall(spec, files, None)

    @classmethod
    def recall(cls, spec: Spec, files: Files, findings: Findings | None) -> Self:
        grid = spec.grid
        assert grid
        has_tile_models = bool(spec.models and spec.models.plain)
        bounds = 0, -grid.length * grid.tile_size, grid.width * grid.tile_size, 0
        zones = Zones.read(spec, files, bounds, spec.output.place, findings) if spec.zoning else None
        return cls(grid, spec.output.region_size, folded(grid.goal) == folded("Tile") and not has_tile_models, zones)

    def streets(self, area: Sequence[float] | None = None) -> Sequence[Street]:
        return GridStreets(self._grid, area) if self._has_streets else ()

    def fewer(self, count: int) -> str:
        width = min(self._grid.width, max(math.isqrt(count), count // self._grid.length))
        return f"{width:,} × {count // width:,} tiles"

    def _cell(self, start_id: str) -> int | None:
        found = re.fullmatch(r"tile_([0-9]{1,9})_([0-9]{1,9})", start_id)
        return int(found[2]) * self._columns + int(found[1]) if found else None

    def _starts(self, columns: Lanes, rows: Lanes) -> Starts:
        grid, side = self._grid, self._grid.tile_size
        north, east, south, west = rows == grid.length - 1, columns == grid.width - 1, rows == 0, columns == 0
        is_strip = min(grid.width, grid.length) == 1
        attributes: dict[str, Value] = {
            "col": columns * 1.0,
            "row": rows * 1.0,
            "kind": "strip" if is_strip else cases(3 * (1 + north - south) + (1 + east - west), _KINDS),
            "border_north": north,
            "border_east": east,
            "border_south": south,
            "border_west": west,
            "big_share": grid.big_share,
        }
        if self._zones:
            zoned = self._zones.at(np.column_stack([columns + 0.5, -rows - 0.5]) * side)
            shares = [grid.big_share if share is None else share for share in zoned.get("big_share", ())]
            if set(shares) - {grid.big_share}:
                attributes |= as_attributes({"big_share": shares})
            attributes |= as_attributes({name: one for name, one in zoned.items() if name not in attributes})
        ids = [f"tile_{col}_{row}" for col, row in zip(columns.tolist(), rows.tolist(), strict=True)]
        origins = np.array([columns * side, np.zeros(len(columns)), -(rows + 1) * side])
        return Starts(ids, origins, Shapes(Vectors(0.0, 0.0, 0.0), Vectors(side, 0.0, side)), attributes)
