"""Keeps the features whose middle lies in the spec's `bbox`, and lets a building's parts go where it goes."""

from collections import defaultdict
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.base.names import look_up_tag
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints import bbox, geography, selection
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.formats.layers import Features
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.footprints.vocabulary import IDS, facts_in
from cityloom.spec.sources import Footprints


def cropped(features: Features, options: Footprints) -> Features:
    """What has no place lies in no box, so features with no geometry and stray entries are left out too."""
    assert options.bbox is not None
    geometry = shapely.from_wkb(features.geometry, on_invalid="fix")
    middles = _middles(geometry)
    placed = np.flatnonzero(np.isfinite(middles).all(axis=1))
    is_inside = np.zeros(len(geometry), bool)
    if len(placed):
        in_degrees, _ = geography.to_degrees(np.asarray(shapely.points(middles[placed])), features.crs, options.crs)
        is_inside[placed] = bbox.holds(options.bbox, shapely.get_coordinates(in_degrees))
    rows = np.flatnonzero(is_inside[_leaders(features, geometry, middles, options.id)]).tolist()
    tags = [features.tags[row] for row in rows]
    # With no marked building left, a park would be taken for one.
    marks = ("building", "part")
    are_others = selection.has_building_tags(features.tags, *marks) and not selection.has_building_tags(tags, *marks)
    if not rows or (are_others and not options.where):
        bounds = features.bounds or bbox.around(shapely.bounds(geometry[placed]))
        if bounds is None:
            raise FootprintError("has no features with geometry")
        raise bbox.missed(options.bbox, bbox.in_degrees(bounds, features.crs, options.crs))
    return Features(features.geometry[rows], tags, [features.ids[row] for row in rows], features.crs, [])


def _middles(geometry: NDArray[Any]) -> Floats:
    """Centroids, since they are the same point in any system. An outline that crosses itself may have none in reach."""
    bounds, centroids = shapely.bounds(geometry), shapely.bounds(shapely.centroid(geometry))[:, :2]
    is_sound = ((bounds[:, :2] <= centroids) & (centroids <= bounds[:, 2:])).all(axis=1, keepdims=True)
    return np.where(is_sound, centroids, (bounds[:, :2] + bounds[:, 2:]) / 2)


def _leaders(features: Features, geometry: NDArray[Any], middles: Floats, id_column: str | None) -> NDArray[np.intp]:
    """For each feature, the row whose place decides for it: its building's if it is a part, and otherwise its own."""
    leaders, is_placed = np.arange(len(geometry)), np.isfinite(middles.sum(axis=1))
    columns = {name for tags in features.tags for name in tags}
    telling = {name for name in columns if facts_in({name: ""}).keys() & {"part", "part_of"}}
    rows = [row for row, tags in enumerate(features.tags) if is_placed[row] and not telling.isdisjoint(tags)]
    parts = np.array([row for row in rows if selection.is_part(features.tags[row])], np.intp)
    if len(parts):
        wholes = _possible_wholes(features.tags, np.setdiff1d(np.flatnonzero(is_placed), parts))
        points = np.asarray(shapely.points(middles[parts]))
        whole, part = shapely.STRtree(points).query(geometry[wholes], predicate="intersects")
        # Of several, the smallest is written last.
        order = np.lexsort((*middles[wholes[whole]].T, -shapely.area(geometry[wholes[whole]])))
        leaders[parts[part[order]]] = wholes[whole[order]]

    named = defaultdict(list)
    for row in rows:
        for said in facts_in(features.tags[row]).get("part_of", ())[:1]:
            named[said.text].append(row)
    row_of = {_id(features, row, id_column): row for row in np.flatnonzero(is_placed).tolist()} if named else {}
    for source_id, members in named.items():
        marked = [row for row in members if selection.is_part(features.tags[row])]
        if (building := row_of.get(source_id)) is not None:
            touching = shapely.intersects(shapely.envelope(geometry[building]), shapely.envelope(geometry[members]))
            leaders[[*marked, *np.compress(touching, members)]] = building
        elif marked:  # of a building with no outline of its own
            leaders[marked] = max(marked, key=lambda row: (geometry[row].area, *middles[row]))
    return leaders


def _possible_wholes(tags: list[Tags], rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where buildings are marked, the land under a part is not its building."""
    marks = {name for name in {name for found in tags for name in found} if facts_in({name: ""}).get("building")}
    return rows[[not marks.isdisjoint(tags[row]) for row in rows.tolist()]] if marks else rows


def _id(features: Features, row: int, column: str | None) -> str | None:
    tags = features.tags[row]
    usual = (look_up_tag(tags, name) for name in IDS)
    return (column and look_up_tag(tags, column)) or features.ids[row] or next(filter(None, usual), None)
