"""Sound outlines become buildings in their own coordinates, and are written region by region."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from cityloom.base import limits
from cityloom.engine.ground import CELL
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import along_headings
from cityloom.sources.footprints import neighbours, shares
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.footprint import Footprint, outlines_of
from cityloom.sources.footprints.index import Share
from cityloom.sources.footprints.shares import Building, Polygons
from cityloom.sources.ground import cells
from cityloom.spec.sources import LOT_GOAL

if TYPE_CHECKING:
    from cityloom.sources.ground.division import Division
    from cityloom.sources.ground.survey import Laid

#: In metres. A neighbour that begins higher is not in the way of a door.
_DOOR = 2.2


def write_shares(
    kept: list[Footprint], region_size: float, path: Path, ground: "Laid | None" = None
) -> Iterator[Share]:
    """`kept` is in the order of its ids. With ground, the size is a whole number of cells."""
    outlines, town = outlines_of(kept), ground.division.town if ground else np.zeros(0, np.intp)
    lots = [replace(lot, goal=LOT_GOAL) for lot in sorted(ground.lots, key=lambda lot: lot.id)] if ground else []
    middles = shapely.get_coordinates(shapely.point_on_surface(outlines))
    x, z = np.r_[middles, np.reshape([lot.origin[::2] for lot in lots], (-1, 2)), (cells.places(town) + 0.5) * CELL].T
    places = np.floor(np.column_stack([-z, x]) / region_size).astype(np.int64)
    regions, region, counts = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    if len(regions) > limits.SHARDS or counts.max() > limits.TILES_PER_SHARD:
        problem = f"makes {len(regions):,} shards of up to {counts.max():,} buildings"
        hint = f"the limits are {limits.SHARDS:,} and {limits.TILES_PER_SHARD:,}: change output.region_size"
        raise FootprintError(problem, hint)
    placed = _Placed(kept, outlines) if kept else None
    by_region = np.split(np.argsort(region.ravel(), kind="stable"), np.cumsum(counts)[:-1])
    with path.open("wb") as file:
        for (row, column), members in zip(regions.tolist(), by_region, strict=True):
            of_kept, of_lots, of_cells = np.split(members, np.searchsorted(members, [len(kept), len(kept) + len(lots)]))
            buildings = [*(placed.of(of_kept) if placed else []), *(lots[n] for n in of_lots - len(kept))]
            own = [_packed(ground.division, key) for key in town[of_cells - len(kept) - len(lots)].tolist() if ground]
            data = shares.encode(buildings, own)
            yield Share((column, row), len(buildings), file.tell(), len(data), shares.digest(data), len(own))
            file.write(data)


def _packed(ground: "Division", key: int) -> list[Any]:
    share = ground.share(key)
    if share.corners > limits.CELL_CORNERS:
        x, z = (place * CELL for place in share.place)
        problem = f"has {share.corners:,} corners in the {CELL:g} m square at x = {x:g}, z = {z:g}"
        raise FootprintError(f"{problem}, and the limit is {limits.CELL_CORNERS:,}", "simplify what is mapped there")
    return share.packed()


class _Placed:
    """The buildings in their own coordinates."""

    def __init__(self, kept: list[Footprint], outlines: Polygons) -> None:
        have_walls = np.array([one.has_walls for one in kept])
        walls, other = neighbours.shared_walls(outlines, have_walls)
        is_in_the_way = [one.has_walls and one.described.min_height < _DOOR for one in kept]
        doors = {one.part_of or one.id: one.door for one in kept if one.door}
        fronts = np.array([doors.get(one.part_of or one.id, (0, 0, 0, 0))[2:] for one in kept]) if doors else None
        centre, self._heading, self._size = neighbours.scopes(outlines, walls, outlines[is_in_the_way], fronts)
        ground, bottom, top = np.array([(one.ground, one.bottom, one.top) for one in kept]).T
        self._kept, self._origin = kept, np.column_stack([centre[:, 0], ground, centre[:, 1]])

        def own(points: Floats, owner: Lanes) -> Floats:
            return along_headings(points - centre[owner], self._heading[owner])

        points, owner = shapely.get_coordinates(outlines, return_index=True)
        self._outlines = shapely.to_wkb(shapely.set_coordinates(outlines.copy(), own(points, owner)), byte_order=1)
        self._area = np.round(shapely.area(outlines), 3)
        at_the_door = np.hypot(*(walls.end - walls.begin).T) * (bottom[other] - ground[walls.owner] < _DOOR)
        self._entered = _entered(kept, shapely.length(outlines) - np.bincount(walls.owner, at_the_door, len(kept)))
        walls, other = neighbours.with_intruders(outlines, have_walls, walls, other)
        spans = np.column_stack([bottom[other], top[other]]) - ground[walls.owner, None]
        self._shared = np.round(np.hstack([own(walls.begin, walls.owner), own(walls.end, walls.owner), spans]), 3) + 0.0
        self._firsts = np.searchsorted(walls.owner, np.arange(len(kept) + 1))
        self._has_doors = bool(doors)

    def of(self, rows: Lanes) -> list[Building]:
        return [
            Building(
                id=self._kept[row].id,
                origin=self._origin[row].tolist(),
                heading=self._heading[row].tolist(),
                size=self._size[row].tolist(),
                outline=self._outlines[row],
                shared=sorted(self._shared[self._firsts[row] : self._firsts[row + 1]].tolist()),
                attributes=self._attributes(self._kept[row], self._area[row].item()),
                tags=self._kept[row].tags,
            )
            for row in rows.tolist()
        ]

    def _attributes(self, one: Footprint, area: float) -> dict[str, object]:
        found: dict[str, object] = {
            "source_id": one.source_id,
            "area": area,
            **one.described._asdict(),
            "part_of": one.part_of,
            "kin": int(shares.digest(one.part_of.encode())[:4], 16) / 0x10000 if one.part_of else 0.0,
            "has_entrance": self._entered.get(one.part_of, one) is one,
        }
        if self._has_doors:
            x, z, *_ = one.door or (0.0, 0.0)
            found |= {
                "has_entrance": bool(one.door),
                "has_door": bool(one.door),
                "door_x": round(x, 3),
                "door_z": round(z, 3),
            }
        return one.zoned | found


def _entered(kept: list[Footprint], free_walls: Floats) -> dict[str, Footprint]:
    """For each building of several parts, the one on the ground that has the most free wall."""
    return {
        one.part_of: one
        for one in map(kept.__getitem__, np.argsort(np.round(free_walls, 1), kind="stable").tolist())
        if one.part_of and not one.described.min_height and one.described.building_use not in ("canopy", "structure")
    }
