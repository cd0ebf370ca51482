"""Divides a surveyed town among its cells."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.engine.ground import CELL
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import BoxGrid
from cityloom.sources.ground import cells, field
from cityloom.sources.ground.field import Segments
from cityloom.sources.ground.maps import Area, Map, Way
from cityloom.sources.ground.pieces import Pieces
from cityloom.sources.ground.relief import Elevation, lattice
from cityloom.sources.ground.shares import FIRST, PAST, RIM, CellShare, Plots, Street

#: In metres: the largest area that a cell is given whole.
WHOLE = 250.0


@dataclass
class Division:
    town: Rows
    mapped: Map
    relief: Elevation
    segments: Segments
    pieces: Pieces
    areas: list[Area]
    plots: Plots

    def __post_init__(self) -> None:
        pieces, spots = self.pieces, np.array([(spot.x, spot.z) for spot in self.mapped.spots]).reshape(-1, 2)
        self._segments = _boxes(self.segments, field.reach(self.segments) + field.ROAD_BANK + 2 * RIM)
        self._pieces = _boxes(pieces, field.reach(pieces) + 1)
        self._spots = BoxGrid(spots, spots, CELL)
        self._areas = shapely.STRtree([area.outline for area in self.areas])
        low, high = np.hsplit(shapely.bounds(self.plots.outlines), 2)
        self._plots = _boxes({"begin": low, "end": high}, 1.5 * self.plots.aprons + 3)

    def share(self, key: int) -> CellShare:
        (place,), (square,) = cells.places(np.array([key])), cells.squares(np.array([key]), 4 * RIM)
        corner = place * CELL
        middle = corner[None] + CELL / 2
        segments, pieces = self.segments[self._segments.near(middle)[1]], self.pieces[self._pieces.near(middle)[1]]
        for lines in (segments, pieces):
            lines["begin"] -= corner
            lines["end"] -= corner
        ways, pieces["way"] = np.unique(pieces["way"], return_inverse=True)
        spots = [self.mapped.spots[row] for row in self._spots.near(middle)[1].tolist()]
        rows = self._plots.near(middle)[1]
        plots = self.plots.take(rows)._replace(outlines=_moved(self.plots.outlines[rows], corner))
        outside = self._outside(square, rows)
        return CellShare(
            (int(place[0]), int(place[1])),
            self.relief.at(corner + lattice(FIRST, PAST)),
            segments,
            pieces,
            [self._street(self.mapped.ways[way]) for way in ways.tolist()],
            [area._replace(outline=_moved(area.outline, corner)) for area in self._areas_in(square)],
            [spot._replace(x=spot.x - corner[0], z=spot.z - corner[1]) for spot in spots if spot.kind != "crossing"],
            plots,
            None if outside is None else _moved(outside, corner),
        )

    def _areas_in(self, square: BaseGeometry) -> list[Area]:
        found = []
        for area in map(self.areas.__getitem__, np.sort(self._areas.query(square, "intersects")).tolist()):
            west, north, east, south = area.outline.bounds
            if max(east - west, south - north) > WHOLE:
                parts = shapely.get_parts(shapely.intersection(area.outline, square))
                area = area._replace(outline=shapely.MultiPolygon(parts[shapely.area(parts) > 0].tolist()))
            found += [area] if area.outline.area else []
        return found

    def _outside(self, square: BaseGeometry, plots: Rows) -> BaseGeometry | None:
        """A building on the town's edge keeps the ground that it stands on."""
        extent = self.mapped.extent
        if extent is None or extent.contains(square):
            return None
        kept = shapely.buffer(self.plots.outlines[plots], 2, join_style="mitre", mitre_limit=2)
        return shapely.difference(square, shapely.union_all([extent, *kept]))

    def _street(self, way: Way) -> Street:
        design = way.design
        attributes = {
            "source_id": way.id,
            "kind": design.kind,
            "name": way.tags.get("name", ""),
            "surface": design.paving,
            "lanes": float(design.lanes),
            "oneway": design.oneway,
            "is_marked": design.is_marked,
            "parking_left": design.parking[0],
            "parking_right": design.parking[1],
            "keeps_left": self.mapped.keeps_left,
        }
        return Street(way.id, int(design.mode), attributes, way.tags)


def _boxes(lines: Any, margin: Floats) -> BoxGrid:
    begin, end = lines["begin"], lines["end"]
    return BoxGrid(np.minimum(begin, end) - margin[:, None], np.maximum(begin, end) + margin[:, None], CELL)


def _moved(geometry: Any, corner: Floats) -> Any:
    return shapely.transform(geometry, lambda points: points - corner)
