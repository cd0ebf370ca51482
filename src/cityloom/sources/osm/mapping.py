"""From an extract's elements to buildings and a map."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.base import limits
from cityloom.base.measures import measure
from cityloom.geometry.globe import Origin
from cityloom.geometry.primitives import Floats
from cityloom.geometry.projection import on_the_plane
from cityloom.geometry.proximity import cross, lengths
from cityloom.sources.footprints.formats.layers import Features
from cityloom.sources.footprints.geography import to_city
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.ground.maps import Area, Map, Spot, Way
from cityloom.sources.osm import tags as words
from cityloom.sources.osm.designs import design_of, runs_backward
from cityloom.sources.osm.extract import Element, Extract

_NO_NODES, _OPEN = "has too few nodes in the extract", "is an area whose edge does not close within the extract"
_TOO_FAR = f"is more than {limits.CITY_RADIUS / 1000:g} km from the origin"
#: In metres, between the trees of a row.
_TREES_APART = 8.0


@dataclass
class Sorted:
    """Elements by what they are. Outlines are in degrees, each with its id and its tags."""

    buildings: list[tuple[str, BaseGeometry, Tags]] = field(default_factory=list)
    areas: list[tuple[str, BaseGeometry, Tags]] = field(default_factory=list)
    lines: list[Element] = field(default_factory=list)
    #: The id of each that cannot be used, and why.
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def add_area(self, name: str, members: list[Element | None], tags: Tags) -> None:
        is_building = words.is_building(tags)
        if isinstance(outline := _outline(members, must_be_whole=is_building), str):
            self.skipped.append((name, outline))
        else:
            (self.buildings if is_building else self.areas).append((name, outline, tags))

    @property
    def features(self) -> Features:
        ids, outlines, tags = zip(*self.buildings, strict=True)
        return Features(shapely.to_wkb(np.array(outlines, object)), list(tags), list(ids), None, [])


def sort_out(extract: Extract) -> Sorted:
    found = Sorted()
    for way in extract.ways:
        tags, is_closed = way.tags, len(way.nodes) > 3 and way.nodes[0] == way.nodes[-1]
        is_a_loop = "highway" in tags and not words.is_set(tags, "area")
        is_area = words.is_set(tags, "building") or (
            is_closed and (words.is_building(tags) or (words.area_kind(tags) and not is_a_loop))
        )
        if is_area:
            found.add_area(f"way/{way.id}", [way], tags)
        if not is_area or tags.get("natural") == "coastline":
            found.lines.append(way)
    for relation in extract.relations:
        if words.is_building(relation.tags) or words.area_kind(relation.tags):
            found.add_area(f"relation/{relation.id}", relation.members, relation.tags)
    return found


def _outline(members: list[Element | None], must_be_whole: bool) -> BaseGeometry | str:
    """The area within some ways, whatever their roles and directions; or why there is none.

    An extract may be cut off at its edge. A wood is then built from the nodes that it has, but a building is not.
    """
    known = [way.degrees[~np.isnan(way.degrees[:, 0])] for way in members if way]
    if must_be_whole and sum(map(len, known)) < sum(len(way.degrees) if way else 1 for way in members):
        return _NO_NODES
    if len(members) == 1 and (only := members[0]) and len(only.nodes) and only.nodes[0] == only.nodes[-1]:
        return shapely.Polygon(known[0]) if len(known[0]) > 3 else _NO_NODES
    lines = [shapely.LineString(points) for points in known if len(points) > 1]
    outline = shapely.build_area(shapely.union_all(lines)) if lines else None
    return _NO_NODES if outline is None else outline if outline.area else _OPEN


def map_of(extract: Extract, found: Sorted, origin: Origin) -> Map:
    """Adds to those that are skipped."""
    mapped = Map()
    outlines = to_city(np.array([outline for _, outline, _ in found.areas], object), origin)
    for (name, _, tags), outline in zip(
        found.areas, shapely.make_valid(outlines, method="structure", keep_collapsed=False), strict=True
    ):
        kind = words.area_kind(tags)
        if not outline.is_empty:
            mapped.areas.append(Area(name, kind, outline, tags, words.paving_of(tags, "")))
    ends = np.cumsum([len(way.degrees) for way in found.lines], dtype=np.intp)
    degrees = np.concatenate([np.zeros((0, 2)), *(way.degrees for way in found.lines)])
    with np.errstate(invalid="ignore"):
        points = on_the_plane(degrees, origin)
    points[~(np.abs(points) <= limits.CITY_RADIUS).all(axis=1)] = np.nan
    for way, own in zip(found.lines, np.split(points, ends), strict=False):
        _add_line(mapped, way, own, found.skipped)
    places = on_the_plane(np.array([node.degrees[0] for node in extract.nodes]).reshape(-1, 2), origin).tolist()
    for node, (x, z) in zip(extract.nodes, places, strict=True):
        if (kind := words.spot_kind(node.tags)) and max(abs(x), abs(z)) <= limits.CITY_RADIUS:
            mapped.spots.append(Spot(f"node/{node.id}", kind, x, z, node.tags))
    mapped.barriers = [node.id for node in extract.nodes if not words.admits_cars(node.tags)]
    mapped.keeps_left = _keeps_left(mapped.ways)
    return mapped


def _add_line(mapped: Map, way: Element, points: Floats, skipped: list[tuple[str, str]]) -> None:
    name, tags, nodes = f"way/{way.id}", way.tags, way.nodes
    design, word = design_of(tags), tags.get("waterway") or tags.get("man_made") or ""
    if design and runs_backward(tags):
        points, nodes = points[::-1], nodes[::-1]
    runs = list(_known_runs(points))
    if design:
        mapped.ways += [Way(name, nodes[run], points[run], design, tags) for run in runs]
        if not runs:
            skipped.append(
                (name, _TOO_FAR if np.isfinite(way.degrees).sum() > 2 and np.isnan(points).all() else _NO_NODES)
            )
    if tags.get("natural") == "coastline":
        mapped.coasts += [points[run] for run in runs]
    elif tags.get("natural") == "tree_row":
        rows = shapely.MultiLineString([points[run] for run in runs])
        shares = np.linspace(0, 1, min(round(rows.length / _TREES_APART) + 1, limits.LIST_LENGTH) * bool(runs))
        trees = shapely.get_coordinates(shapely.line_interpolate_point(rows, shares, normalized=True)).round(3).tolist()
        mapped.spots += [Spot(f"{name}/{number}", "tree", x, z, tags) for number, (x, z) in enumerate(trees)]
    elif word in words.LINE_WIDTHS and runs and not words.is_out_of_sight(tags):
        width = min(max(measure(tags.get("width", "")) or words.LINE_WIDTHS[word], 0.6), 200)
        band = shapely.buffer(shapely.MultiLineString([points[run] for run in runs]), width / 2, quad_segs=2)
        mapped.areas.append(Area(name, "stream" if "waterway" in tags else "pier", band, tags))


def _known_runs(points: Floats) -> Iterator[slice]:
    """A way may leave the extract and come back."""
    edges = np.flatnonzero(np.diff(np.isfinite(points[:, 0]), prepend=False, append=False)).tolist()
    return (
        slice(first, past)
        for first, past in zip(edges[::2], edges[1::2], strict=True)
        if np.ptp(points[first:past], axis=0).any()
    )


def _keeps_left(ways: list[Way]) -> bool:
    """Whether its roundabouts run clockwise."""
    steps = [np.diff(way.points, axis=0) for way in ways if way.tags.get("junction") == "roundabout"]
    return sum(float(np.sign(cross(some[:-1], some[1:])) @ lengths(some[1:])) for some in steps) > 0
