"""Lots for the blocks of a real place in which no building is mapped."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.polygons import Polygons, lines_through
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground import field
from cityloom.sources.ground.maps import Area, Mode
from cityloom.sources.ground.network import Network
from cityloom.sources.ground.relief import Relief
from cityloom.sources.lots.blocks import Streets, blocks_between
from cityloom.sources.lots.cutting import Lots, cut_lots
from cityloom.sources.lots.measures import KNOWN
from cityloom.sources.zoning.zones import Zones

#: In square metres. More land than this between streets is open country.
_LARGEST = 200_000.0
#: In metres: how far a street may stray in being made straight enough for lots, and what counts as near a block.
_STRAIGHT, _NEAR = 0.8, 80.0
#: A path this near to a street is its pavement.
_PAVEMENT = 7.0
#: A block is in each of these districts if buildings cover at least so much of the land near it.
_COVERED = {"centre": 0.28, "town": 0.14, "suburb": 0.0}


def lots_in_gaps(
    zones: Zones, network: Network, relief: Relief, areas: list[Area], buildings: Polygons, extent: BaseGeometry | None
) -> Lots:
    """The edge of the town's `extent` closes the blocks that it cuts through."""
    streets, bounding = _streets(network)
    edges = shapely.union_all([*streets.lines[bounding], *([] if extent is None else [extent.boundary])])
    faces = shapely.get_parts(shapely.polygonize([edges]))
    is_inside = extent is None or shapely.contains(extent, shapely.point_on_surface(faces))
    faces = faces[(shapely.area(faces) <= _LARGEST) & is_inside]
    faces = np.delete(faces, shapely.STRtree(faces).query(shapely.point_on_surface(buildings), "within")[1])
    taken = np.array([*buildings, *(area.outline for area in areas if area.kind != "yard")], object)
    obstacles, ways, built = shapely.STRtree(taken), shapely.STRtree(streets.lines), shapely.STRtree(buildings)
    found = []
    for face in (*shapely.normalize(faces), shapely.Polygon()):  # which gives even no lots their columns
        rows = np.sort(ways.query(face, "dwithin", streets.reach.max(initial=0)))
        near = Streets._make(np.asarray(column)[rows] for column in streets)
        clear = shapely.buffer(taken[np.sort(obstacles.query(face))], 1, join_style="mitre")
        usual = _district_beside(face, built)

        def districts(points: Floats, usual: str = usual) -> NDArray[np.object_]:
            zoned = zones.at(points).get("district", [None] * len(points))
            return np.array([word if word in KNOWN else usual for word in zoned], object)

        blocks = blocks_between(shapely.difference(face, shapely.union_all(clear)), near)
        found.append(cut_lots(blocks, near, districts, relief.at, 0).built)
    return Lots.joined(found)


def _streets(network: Network) -> tuple[Streets, NDArray[np.bool_]]:
    """Every stretch that takes up ground or passes over it; and which of those bound blocks."""
    firsts, segments = network.firsts, network.segments
    corners = np.insert(segments["begin"], network.lasts + 1, segments["end"][network.lasts], axis=0)
    lines = lines_through(corners, np.insert(network.stretch, network.lasts + 1, network.stretch[network.lasts]))
    tier, is_seen = segments["tier"][firsts], segments["tier"][firsts] >= 0
    reach, is_path = field.reach(segments)[firsts] + _STRAIGHT, segments["mode"][firsts] == Mode.PATH
    has_frontage = (network.design("detour")[firsts] == 0) & (tier == 0)
    # Pavements are often mapped as ways of their own.
    middles = shapely.STRtree(shapely.line_interpolate_point(lines, 0.5, normalized=True))
    beside = middles.query(lines[has_frontage], "dwithin", reach[has_frontage] + _PAVEMENT)[1]
    has_frontage[beside] |= (is_path & (tier == 0))[beside]
    bounds = (field.are_heavy(segments)[firsts] & (tier == 0)) | (network.design("detour")[firsts] == 0)
    return Streets(shapely.simplify(lines, _STRAIGHT)[is_seen], reach[is_seen], has_frontage[is_seen]), bounds[is_seen]


def _district_beside(face: shapely.Polygon, buildings: shapely.STRtree) -> str:
    around = shapely.buffer(face, _NEAR, quad_segs=2)
    built = shapely.area(buildings.geometries[buildings.query(around, "intersects")]).sum()
    return next(word for word, least in _COVERED.items() if built >= least * (around.area - face.area))
