"""Lays a town out on its land. This is the part of the ground that is done once, for the whole town."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from cityloom.geometry.indices import Rows
from cityloom.geometry.planar import snapped
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints.footprint import Door, Footprint, outlines_of
from cityloom.sources.footprints.shares import Building
from cityloom.sources.ground import cells, field, levelling, pieces, streets, tiers, waters
from cityloom.sources.ground.covers import KERB
from cityloom.sources.ground.crossings import find_crossings
from cityloom.sources.ground.division import Division
from cityloom.sources.ground.doors import Entrances, find_doors
from cityloom.sources.ground.maps import Area, Map
from cityloom.sources.ground.network import Network
from cityloom.sources.ground.passages import cut_passages, gateways, mapped_passages
from cityloom.sources.ground.relief import Relief
from cityloom.sources.ground.shares import Plots
from cityloom.sources.lots.gaps import lots_in_gaps
from cityloom.sources.lots.placing import as_starts, plots_of
from cityloom.sources.zoning.zones import Zones

#: In metres. A building that begins higher is not in the way of a road or a door.
_OVERHEAD = 2.2
#: A building of so many square metres, or so many metres high, has paving round it.
_URBAN_AREA, _URBAN_HEIGHT, _WIDEST_APRON = 220.0, 11.0, 22


@dataclass(frozen=True)
class Land:
    """What gives a town its heights."""

    #: The city's y of the land at points that are given as x and z, and that of the sea near them.
    heights: Callable[[Floats], Floats]
    sea_level: Callable[[Floats], float]


@dataclass
class Laid:
    division: Division
    streets: Callable[[], Iterator[dict[str, Any]]]
    #: Those that fill its gaps, as start shapes.
    lots: list[Building]


def lay_out(town: Rows, mapped: Map, buildings: list[Footprint], land: Land | None, fill: Zones | None = None) -> Laid:
    """`town` has the cells to make. The buildings are given their ground and their doors.

    With `fill`, the blocks that have none are cut into lots, as those zones say.
    """
    relief = Relief.around(town)
    if land:
        relief.heights = land.heights(relief.points)
    areas = _with_waters(mapped, relief, land)
    waters.shape_shores(areas, relief)

    network = Network.of(mapped.ways, town, mapped.extent)
    lots = None if fill is None else lots_in_gaps(fill, network, relief, areas, outlines_of(buildings), mapped.extent)
    network.fit_between(np.r_[outlines_of(_standing(buildings)), lots.outlines if lots else []])
    crossings = find_crossings(network)
    levelling.solve(network, crossings, relief, areas)
    tiers.stack(network, crossings, relief)

    cut_passages(buildings, mapped_passages(network))
    entered, doors = _entered(buildings, network, relief)
    if len((ways_out := gateways(_standing(buildings), doors.places[doors.is_shut_in])).lines):
        cut_passages(buildings, ways_out)
        entered, doors = _entered(buildings, network, relief)
    _stand(buildings, entered, doors, network, relief)
    standing, access = _standing(buildings), doors.access
    plots = Plots(
        outlines_of(standing),
        np.array([one.ground for one in standing]),
        np.array(list(map(_apron, standing))),
        network.run_through(outlines_of(standing)),
        np.full(len(standing), "", object),
    )
    starts = []
    if lots and fill is not None:
        road = field.built_heights(field.of_tier(network.segments, 0), lots.on_street, relief.at(lots.on_street))
        plots = plots.beside(plots_of(lots, levels := snapped(road + KERB)))
        starts = list(as_starts(lots, np.arange(len(levels)), levels, fill))
    segments, cut = np.concatenate([network.segments, access]), pieces.cut(network, mapped.spots)
    division = Division(town, mapped, relief, segments, cut, areas, plots)
    return Laid(division, lambda: streets.stretches(network, access, relief, mapped.barriers), starts)


def _standing(buildings: list[Footprint]) -> list[Footprint]:
    return [one for one in buildings if one.has_walls and one.described.min_height < _OVERHEAD]


def _with_waters(mapped: Map, relief: Relief, land: Land | None) -> list[Area]:
    """The areas as far as the relief reaches, with the sea, and the smaller of a kind first."""
    frame = shapely.coverage_union_all(cells.squares(cells.shrunk(relief.cells)))
    shapely.prepare(frame)
    outlines = np.array([area.outline for area in mapped.areas], object)
    is_cut = ~shapely.contains(frame, outlines)
    outlines[is_cut] = shapely.buffer(shapely.intersection(outlines[is_cut], frame), 0)
    areas = [area._replace(outline=one) for area, one in zip(mapped.areas, outlines, strict=True) if one.area]
    seas = waters.sea(mapped.coasts, frame)
    sea_level = land.sea_level(shapely.get_coordinates(seas[0].outline)) if land and seas else None
    return sorted(waters.levelled(areas + seas, relief, sea_level), key=lambda area: area.outline.area)


def _entered(buildings: list[Footprint], network: Network, relief: Relief) -> tuple[list[Footprint], Entrances]:
    """Those that can have a door, and one door for all the parts of a building."""
    standing, numbers = _standing(buildings), dict[str, int]()
    entered = [one for one in standing if one.described.building_use != "structure"]
    building = np.array([numbers.setdefault(one.part_of or one.id, len(numbers)) for one in entered], np.intp)
    return entered, find_doors(outlines_of(entered), building, outlines_of(standing), network, relief)


def _stand(
    buildings: list[Footprint], entered: list[Footprint], doors: Entrances, network: Network, relief: Relief
) -> None:
    """All the parts of a building stand as high as its one door."""
    on_ground = np.concatenate([field.of_tier(network.segments, 0), doors.access])

    def ground_at(points: Floats) -> Floats:
        return snapped(field.built_heights(on_ground, points, relief.at(points)) + KERB)

    levels = {}
    for row, place, outward, level in zip(
        *(part.tolist() for part in (*doors[:3], ground_at(doors.places))), strict=True
    ):
        entered[row].door = Door(*place, *outward)
        levels[entered[row].part_of or entered[row].id] = level
    # What has no door stands on the lowest of its corners.
    others = [one for one in buildings if (one.part_of or one.id) not in levels]
    corners, owner = shapely.get_coordinates(outlines_of(others), return_index=True)
    lowest = np.full(len(others), np.inf)
    np.minimum.at(lowest, owner, ground_at(corners))
    for one, level in zip(others, lowest.tolist(), strict=True):
        levels[one.part_of or one.id] = min(level, levels.get(one.part_of or one.id, level))
    for one in buildings:
        one.ground = levels[one.part_of or one.id]


def _apron(one: Footprint) -> float:
    """Land that the map says nothing of is a garden beside a house, and paved beside anything larger."""
    area = one.outline.area
    is_urban = (area >= _URBAN_AREA or one.described.height >= _URBAN_HEIGHT) and one.described.building_use != "house"
    return float(min(max(round(0.8 * math.sqrt(area) - 8), 4), _WIDEST_APRON)) * is_urban
