"""A town's regions. The lots in them are not known until they are built, so its work is counted in cells."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.assets.files import Files
from cityloom.engine.derivation import Starts
from cityloom.engine.ground import CELL
from cityloom.engine.values import Lanes
from cityloom.geometry.globe import Origin
from cityloom.geometry.indices import Rows
from cityloom.geometry.proximity import lengths
from cityloom.geometry.quadtree import Region
from cityloom.sources.footprints.shares import Building, PackedCell, digest, encode
from cityloom.sources.ground import cells
from cityloom.sources.lots.cutting import Lots
from cityloom.sources.placed import starts_of
from cityloom.sources.source import AddFile, Findings, Source, street_files
from cityloom.sources.town import regions
from cityloom.sources.town.heights import hills_from, read_heights
from cityloom.sources.town.land import invented_hills
from cityloom.sources.town.layout import TownLayout
from cityloom.sources.zoning.zonemap import ZoneMap
from cityloom.sources.zoning.zones import ZONE_MAP, Zones
from cityloom.spec.tables import Spec

FORMAT = 1
_HEIGHTS = "heights.npy"
#: In metres: how far a lot can reach out of the cell that has its gate.
_OVERHANG = 60.0
#: In cells: the side of the squares in which the network of streets is written.
_STREETS_AT_ONCE = 8


class TownSource(Source):
    """Cells are numbered row by row from the south-west, as regions are."""

    follows_from_spec = False

    def __init__(self, spec: Spec, zone_map: ZoneMap, heights: bytes, findings: Findings | None) -> None:
        """`heights` are packed, or empty if no file gives them."""
        assert spec.town
        size, relief = np.array(spec.town.size), spec.terrain and spec.terrain.relief
        hills = hills_from(heights, size) if heights else invented_hills(spec.seed, size, relief) if relief else None
        zones = Zones(zone_map, (0, -size[1], size[0], 0), spec.output.place)
        self.layout = TownLayout(spec.town, spec.seed, hills, zones)
        self.findings, self.diagnostics = findings, [*zones.diagnostics, *self.layout.remarks()]
        self.zone_samples = zones.samples
        self._columns, self._rows = (math.ceil(side / CELL) for side in spec.town.size)
        self._side, self._has_levels = round(spec.region_size / CELL), spec.output.lods
        self._across = -(-self._columns // self._side)
        self.shards = self._across * -(-self._rows // self._side)
        # A shard's start shapes and its identity are asked for one after the other.
        self._share = lru_cache(2)(lambda shard: regions.contents(self.layout, self._cells_of(shard)))

    @classmethod
    def survey(cls, spec: Spec, files: Files, earlier_place: Origin | None = None) -> Self:
        zone_map = ZoneMap.read(spec, files, spec.output.place is not None)
        heights = read_heights(spec, files) if spec.terrain_paths else b""
        found = {ZONE_MAP: zone_map.packed(), _HEIGHTS: heights}
        return cls(spec, zone_map, heights, Findings.of({"format": FORMAT}, found) if spec.reads_files else None)

    @classmethod
    def recall(cls, spec: Spec, files: Files, findings: Findings | None) -> Self:
        if findings is None:
            return cls.survey(spec, files)
        return cls(spec, ZoneMap.unpacked(findings.shares.read(ZONE_MAP)), findings.shares.read(_HEIGHTS), findings)

    def region(self, shard: int) -> Region:
        return shard % self._across, shard // self._across

    def origin(self, shard: int) -> tuple[float, float, float]:
        column, row = self.region(shard)
        return column * self._side * CELL, 0.0, 0.0 - row * self._side * CELL

    def starts(self, shard: int) -> Starts:
        return starts_of(self._share(shard), self._has_levels)

    def identity(self, shard: int) -> object:
        share = self._share(shard)
        lots = [one for one in share if isinstance(one, Building)]
        return digest(encode(lots, [one.packed for one in share if isinstance(one, PackedCell)]))

    def numbered(self, numbers: Lanes) -> Starts:
        found = (
            regions.contents(self.layout, self._square(n % self._columns, n // self._columns, 1))
            for n in numbers.tolist()
        )
        return starts_of([one for some in found for one in some], self._has_levels)

    def shard_of_each(self) -> Lanes:
        rows, columns = np.divmod(np.arange(self._columns * self._rows), self._columns)
        return np.asarray(rows // self._side * self._across + columns // self._side)

    def units_of(self, shard: int, starts: Sequence[int]) -> Lanes:
        ids = self.starts(shard).ids
        columns, rows = np.array([_cell_of(ids[start]) for start in starts], np.intp).reshape(-1, 2).T
        first, _ = self.region(shard)
        return np.asarray(
            rows % self._side * min(self._side, self._columns - first * self._side) + columns % self._side
        )

    def regions_with(self, start_id: str) -> list[Region]:
        cell = _cell_of(start_id)
        is_inside = cell and cell[0] < self._columns and cell[1] < self._rows
        return [(cell[0] // self._side, cell[1] // self._side)] if cell and is_inside else []

    def instead_of(self, start_id: str) -> str:
        if not (start_id.startswith("lot_") and self.regions_with(start_id)):
            return ""
        place = np.array(start_id.split("_")[1:], float) * (1, -1)
        around = self.layout.quarters(shapely.Point(place).buffer(_OVERHANG))
        lots = Lots.joined([quarter.lots.built for quarter in around]) if around else None
        if not lots or not lots.ids or start_id in lots.ids:
            return ""
        return (
            f"lots move with their streets, and the nearest is now {lots.ids[lengths(lots.gates - place).argmin()]!r}"
        )

    def reaching(self, area: Sequence[float]) -> NDArray[np.bool_]:
        north, west = np.multiply(np.divmod(np.arange(self._columns * self._rows), self._columns), CELL) - _OVERHANG
        side = CELL + 2 * _OVERHANG
        return np.asarray((west < area[2]) & (west + side > area[0]) & (-north - side < area[3]) & (-north > area[1]))

    def bounds(self) -> tuple[float, float, float, float]:
        return 0.0, -self._rows * CELL, self._columns * CELL, 0.0

    def fewer(self, count: int) -> str:
        width = min(self._columns, max(math.isqrt(count), count // self._rows))
        return f"a size of [{width * CELL:.0f}, {count // width * CELL:.0f}]"

    def manifest_part(self, add_file: AddFile) -> dict[str, Any]:
        squares = (
            self._square(column, row, _STREETS_AT_ONCE)
            for row in range(0, self._rows, _STREETS_AT_ONCE)
            for column in range(0, self._columns, _STREETS_AT_ONCE)
        )
        streets = (street for square in squares for street in regions.streets_from(self.layout, square))
        return {"streets": [add_file("streets", data) for data in street_files(streets)]}

    def _cells_of(self, shard: int) -> Rows:
        column, row = self.region(shard)
        return self._square(column * self._side, row * self._side, self._side)

    def _square(self, column: int, row: int, side: int) -> Rows:
        """The keys of the town's cells in a square, from its south-west cell."""
        east, north = min(column + side, self._columns), min(row + side, self._rows)
        return cells.between(np.array([column + 0.5, 0.5 - north]) * CELL, np.array([east - 0.5, -0.5 - row]) * CELL)


def _cell_of(start_id: str) -> tuple[int, int] | None:
    if not (found := re.fullmatch(r"(lot|ground)_([0-9]{1,9})_([0-9]{1,9})", start_id)):
        return None
    side = round(CELL) if found[1] == "lot" else 1
    return int(found[2]) // side, int(found[3]) // side
