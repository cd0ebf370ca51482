"""The child process that surveys an extract."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from cityloom.sources.footprints import bbox, geography
from cityloom.sources.footprints.child import index_of, serve
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.index import Index, Remarks
from cityloom.sources.footprints.survey import SurveyRequest
from cityloom.sources.footprints.town import RealTown, interpret
from cityloom.sources.osm.designs import design_of
from cityloom.sources.osm.extract import FROM_OVERPASS, Extract, read_extract
from cityloom.sources.osm.mapping import Sorted, map_of, sort_out

#: In degrees.
_BETWEEN_POINTS = 0.0005


def survey(request: SurveyRequest, folder: Path) -> Index:
    box, remarks = request.footprints.bbox, Remarks()
    extract = read_extract(Path(request.path), box)
    found = sort_out(extract)
    places = _places(found, box)
    if not len(places):
        raise _nothing_in(extract, box)
    geography.refuse_swapped(request.origin, places)
    origin = request.origin or geography.origin_near(places, request.earlier_origin, bool(request.terrain))
    if found.buildings:
        town = interpret(found.features, request.model_copy(update={"origin": origin}), remarks, prefix="")
    else:
        town = RealTown(origin, "OGC:CRS84", [], [])
    mapped = map_of(extract, found, origin)
    town.skipped += found.skipped
    del extract, found
    index = index_of(town, mapped, request, folder, remarks)
    said = [replace(one, key="osm", hint="") if one.key.startswith("footprints") else one for one in index.remarks]
    return index.model_copy(update={"remarks": said})


def _places(found: Sorted, box: list[float] | None) -> np.ndarray:
    """Points of its buildings or else of its streets. With a bbox, the buildings outside that go."""
    middles = shapely.centroid(np.array([outline for _, outline, _ in found.buildings], object))
    if box:
        is_in = bbox.holds(box, np.column_stack([shapely.get_x(middles), shapely.get_y(middles)]))
        found.buildings, middles = (
            [one for one, kept in zip(found.buildings, is_in, strict=True) if kept],
            middles[is_in],
        )
    if len(middles):
        return np.asarray(middles)
    known = (way.degrees[np.isfinite(way.degrees[:, 0])] for way in found.lines if design_of(way.tags))
    # A street may cross a small bbox and have no node in it.
    lines = [shapely.LineString(np.unwrap(points, period=360, axis=0)) for points in known if len(points) > 1]
    points = shapely.get_coordinates(shapely.segmentize(lines, _BETWEEN_POINTS))
    points[:, 0] -= 360 * np.round(points[:, 0] / 360)
    return np.asarray(shapely.points(points[bbox.holds(box, points)] if box else points))


def _nothing_in(extract: Extract, box: list[float] | None) -> FootprintError:
    if box and np.isfinite(extract.bounds).all():
        return bbox.missed(box, extract.bounds)
    if extract.ways:
        return FootprintError(
            "has no buildings or streets whose nodes it also has",
            f"export it with the nodes of its ways; {FROM_OVERPASS}",
        )
    return FootprintError("has no buildings and no streets", "it may be cut short, or hold only nodes")


if __name__ == "__main__":
    serve(survey)
