"""Some cells of a town, made with no knowledge of the rest but for the quarters that reach them."""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.engine.ground import CELL
from cityloom.geometry.indices import Rows
from cityloom.geometry.planar import snapped
from cityloom.geometry.proximity import lengths
from cityloom.sources.footprints.shares import Building, PackedCell
from cityloom.sources.ground import cells, pieces, streets, tiers
from cityloom.sources.ground.covers import KERB
from cityloom.sources.ground.division import Division
from cityloom.sources.ground.maps import Map, Spot, Way
from cityloom.sources.ground.network import Network
from cityloom.sources.lots.cutting import Lots
from cityloom.sources.lots.measures import PAVED
from cityloom.sources.lots.placing import as_starts, plots_of
from cityloom.sources.source import Street
from cityloom.sources.town.layout import TownLayout

#: In metres. Nothing further from a cell than this shapes it.
_HALO = 60.0
#: A deck rises from its ends at this grade, and by at most so many metres.
_ARCH, _HIGHEST_ARCH = 0.07, 1.4
#: How far a zebra crossing lies from its junction.
_TO_A_CROSSING = 13.0


def contents(layout: TownLayout, own: Rows) -> list[Building | PackedCell]:
    """The lots whose gates lie in a rectangle of cells, and then those cells."""
    around = _around(own)
    quarters, land = layout.quarters(around), layout.land
    ways = layout.ways(quarters)
    is_near = shapely.intersects(around, np.array([shapely.LineString(way.points) for way in ways], object))
    network = _network([way for way, near in zip(ways, is_near, strict=True) if near], layout)
    lots = Lots.joined([quarter.lots.built for quarter in quarters])
    levels = snapped(land.at(lots.on_street) + KERB)
    spots = [*(spot for quarter in quarters for spot in quarter.spots), *_crossings(network.ways, layout)]
    mapped = Map(network.ways, spots=spots, extent=layout.frame)
    areas = [*land.shores.areas, *(area for quarter in quarters for area in quarter.areas)]
    division = Division(own, mapped, land, network.segments, pieces.cut(network, spots), areas, plots_of(lots, levels))
    places = cells.places(own)
    across, up = np.floor(lots.gates * (1, -1) / CELL).T
    rows = np.flatnonzero(cells.hold(own, np.column_stack([across + 0.5, -up - 0.5]) * CELL))
    made = (
        PackedCell(place, division.share(key).packed())
        for place, key in zip(places.tolist(), own.tolist(), strict=True)
    )
    return [*sorted(as_starts(lots, rows, levels, layout.zones), key=lambda lot: lot.id), *made]


def streets_from(layout: TownLayout, own: Rows) -> Iterator[Street]:
    """The stretches that begin in a rectangle of cells."""
    network = _network(layout.ways(layout.quarters(_around(own))), layout)
    first = np.array([way.points[0] for way in network.ways]).reshape(-1, 2)
    west, north, east, south = layout.frame.bounds
    network.is_shown = cells.hold(own, first.clip((west, north), (east - 0.01, south - 0.01)))[network.way]
    return streets.stretches(network, network.segments[:0], layout.land, [])


def _around(own: Rows) -> BaseGeometry:
    corners = cells.places(own) * CELL
    box: BaseGeometry = shapely.box(*corners.min(axis=0) - _HALO, *corners.max(axis=0) + CELL + _HALO)
    shapely.prepare(box)
    return box


def _network(ways: list[Way], layout: TownLayout) -> Network:
    """Its roads lie on the land, and its bridges arch from bank to bank."""
    network = Network.whole(ways)
    segments = network.segments
    heights = layout.land.at(network.points)[network.ends]
    if (is_deck := segments["tier"] > 0).any():
        length = network.stretch_lengths[network.stretch, None]
        share = (network.travelled[:, None] + network.lengths[:, None] * (0, 1)) / length
        heights += is_deck[:, None] * np.minimum(_ARCH * length, 4 * _HIGHEST_ARCH) * share * (1 - share)
    segments["heights"] = np.rint(heights * 256) / 256
    if is_deck.any():
        tiers.join(network, tiers.Pairs.of(network))
    return network


def _crossings(ways: list[Way], layout: TownLayout) -> list[Spot]:
    """One near the beginning of each stretch of a main road through a centre."""
    marked = [way.points[:2] for way in ways if way.design.is_marked and not way.design.span]
    begin, end = np.reshape(marked, (-1, 2, 2)).transpose(1, 0, 2)
    length = lengths(end - begin)
    places = (begin + (end - begin) * (_TO_A_CROSSING / length)[:, None])[length > 2 * _TO_A_CROSSING]
    words = layout.districts.at(places)
    return [
        Spot("", "crossing", x, z, {}) for (x, z), word in zip(places.tolist(), words, strict=True) if word in PAVED
    ]
