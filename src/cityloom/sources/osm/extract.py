"""Reads the elements of an extract that a town is made of, in longitude and latitude.

Nodes' places are kept on disk, and only what lies near the bbox is kept in memory. No order is taken for granted.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

import numpy as np
import osmium

from cityloom.base import limits
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.properties import Tags, tidy_tags
from cityloom.sources.osm.annotations import deleted_elements
from cityloom.sources.osm.tags import NODE_TAGS, WAY_KEYS

#: The ground reaches a few cells past the bbox, and so must what shapes it. In degrees of latitude.
_MARGIN = 0.004
#: How osmium marks a place that it does not know, and its units to a degree.
_NOWHERE, _UNITS = 2**31 - 1, 1e7
_RELATIONS_AT_ONCE = 50_000
_BY_FIRST_BYTES = {b"\x1f\x8b": "osm.gz", b"BZh": "osm.bz2"}
_CUT_SHORT = re.compile("EOF|truncated|no element found|unclosed|unexpected end|read close failed|read failed")
_GIVE_AN_EXTRACT = "give a .osm.pbf, .osm, .osm.gz or .osm.bz2 file"
FROM_OVERPASS = "from Overpass, ask for XML and end the query with: (._;>;); out;"


class Element(NamedTuple):
    """A node or a way. A node that the file lacks is at NaN."""

    id: int
    tags: Tags
    nodes: Rows
    degrees: Floats


class Multipolygon(NamedTuple):
    id: int
    tags: Tags
    #: None for a way that the file lacks.
    members: list[Element | None]


@dataclass
class Extract:
    nodes: list[Element] = field(default_factory=list)
    ways: list[Element] = field(default_factory=list)
    relations: list[Multipolygon] = field(default_factory=list)
    #: West, south, east and north of all its ways, kept or not.
    bounds: list[float] = field(default_factory=lambda: [math.inf, math.inf, -math.inf, -math.inf])


def read_extract(path: Path, bbox: Sequence[float] | None) -> Extract:
    with _explaining_damage():
        found = _Reader(osmium.io.File(str(path), form := _format_of(path)), bbox).read()
        deleted = set() if form == "pbf" else deleted_elements(path, form)

    def by_id(kind: str, elements: list[Any]) -> list[Any]:
        """Where extracts were joined, the last of an id counts."""
        kept = {one.id: one for one in elements if (kind, one.id) not in deleted}
        return sorted(kept.values(), key=lambda one: one.id)

    return Extract(
        by_id("node", found.nodes), by_id("way", found.ways), by_id("relation", found.relations), found.bounds
    )


def _format_of(path: Path) -> str:
    """Its name is not asked, since names are often wrong."""
    with path.open("rb") as file:
        head = file.read(4096)
    if head[4:15] == b"\n\tOSMHeader":
        return "pbf"
    if compressed := next((kind for start, kind in _BY_FIRST_BYTES.items() if head.startswith(start)), None):
        return compressed
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    if text.startswith(b"<") and b"<osm" in text:
        return "osm"
    if b"<html" in text:
        raise FootprintError("is a web page, and not an extract", "the download may have failed: get it again")
    if head.startswith(b"PK"):
        raise FootprintError("is a zip archive", f"unpack it, and {_GIVE_AN_EXTRACT}")
    if text.startswith((b"{", b"[")):
        raise FootprintError("is JSON", f"GeoJSON of buildings goes under [footprints]; {FROM_OVERPASS}")
    raise FootprintError("is not an OpenStreetMap extract" if head else "is empty", _GIVE_AN_EXTRACT)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, ExpatError, IndexError, osmium.InvalidLocationError) as error:
        if _CUT_SHORT.search(str(error)):
            raise FootprintError(f"is cut short ({error})", "download or copy it again") from None
        if "inside <member>" in str(error):
            raise FootprintError("has its points inside its relations, as `out geom` gives", FROM_OVERPASS) from None
        raise FootprintError(f"is damaged, or is not an OpenStreetMap extract ({error})", _GIVE_AN_EXTRACT) from None


class _Reader:
    def __init__(self, file: osmium.io.File, bbox: Sequence[float] | None) -> None:
        self._file, self._bbox, self._found = file, bbox, Extract()
        self._index = osmium.index.create_map("sparse_file_array")  # in a nameless temporary file
        self._places = osmium.NodeLocationsForWays(self._index)
        self._places.ignore_errors()
        self._threads = osmium.io.ThreadPool(1)
        #: The places of nodes that an editor has added. osmium keeps none with a negative id.
        self._new_nodes: dict[int, tuple[int, int]] | None = None

    def read(self) -> Extract:
        found = self._found
        for node in self._each(osmium.osm.NODE, self._places, osmium.filter.TagFilter(*NODE_TAGS)):
            if node.location.valid() and self._is_near(node.lon, node.lat, node.lon, node.lat):
                self._keep(
                    found.nodes, Element(node.id, _tags(node), np.array([node.id]), np.array([[node.lon, node.lat]]))
                )
        for way in self._each(osmium.osm.WAY, self._places, osmium.filter.KeyFilter(*WAY_KEYS)):
            if self._lies_near([one := self._way(way)]):
                self._keep(found.ways, one._replace(tags=_tags(way)))
        wanted = osmium.filter.TagFilter(("type", "multipolygon")), osmium.filter.KeyFilter(*WAY_KEYS)
        relations = (
            (relation.id, _tags(relation), [member.ref for member in relation.members if member.type == "w"])
            for relation in self._each(osmium.osm.RELATION, *wanted)
        )
        while some := list(islice(relations, _RELATIONS_AT_ONCE)):
            self._add_relations(some)
        return found

    def _each(self, kind: Any, *steps: Any) -> Iterator[Any]:
        with osmium.io.Reader(self._file, kind, self._threads) as reader:
            elements: Iterator[Any] = osmium.OsmFileIterator(reader, *steps)
            yield from (one for one in elements if not one.deleted)

    def _add_relations(self, relations: list[tuple[int, Tags, list[int]]]) -> None:
        wanted = {way for _, _, members in relations for way in members}
        only = [osmium.filter.IdFilter(wanted)] if min(wanted, default=0) > 0 else []
        ways = {way.id: self._way(way) for way in self._each(osmium.osm.WAY, self._places, *only) if way.id in wanted}
        for number, tags, members in relations:
            if self._lies_near([ways[way] for way in members if way in ways]):
                self._keep(
                    self._found.relations, Multipolygon(number, tags, [ways.get(way) for way in dict.fromkeys(members)])
                )

    def _way(self, way: Any) -> Element:
        rows = np.array([(node.ref, node.x, node.y) for node in way.nodes], np.int64).reshape(-1, 3)
        for row in np.flatnonzero(rows[:, 0] < 0).tolist():
            rows[row, 1:] = self._places_of_new_nodes().get(rows[row, 0], _NOWHERE)
        return Element(way.id, {}, rows[:, 0], np.where(rows[:, 1:] == _NOWHERE, np.nan, rows[:, 1:] / _UNITS))

    def _places_of_new_nodes(self) -> dict[int, tuple[int, int]]:
        if self._new_nodes is None:
            self._new_nodes = {
                node.id: (node.location.x, node.location.y) for node in self._each(osmium.osm.NODE) if node.id < 0
            }
        return self._new_nodes

    def _lies_near(self, ways: list[Element]) -> bool:
        """One with no place at all is kept where there is no bbox, so that it is reported."""
        places = [place for way in ways for place in way.degrees.tolist() if place[0] == place[0]]
        if not places:
            return self._bbox is None
        longitudes, latitudes = zip(*places, strict=True)
        box, bounds = (min(longitudes), min(latitudes), max(longitudes), max(latitudes)), self._found.bounds
        bounds[:] = *map(min, bounds[:2], box[:2]), *map(max, bounds[2:], box[2:])
        return self._is_near(*box)

    def _is_near(self, west: float, south: float, east: float, north: float) -> bool:
        if (bbox := self._bbox) is None:
            return True
        aside = _MARGIN / max(math.cos(math.radians(bbox[1])), 0.01)
        left, width = bbox[0] - aside, (bbox[2] - bbox[0]) % 360 + 2 * aside
        meets = (west - left) % 360 <= width or (left - west) % 360 <= east - west
        return meets and south <= bbox[3] + _MARGIN and north >= bbox[1] - _MARGIN

    def _keep(self, elements: list[Any], one: Any) -> None:
        found = self._found
        if len(found.nodes) + len(found.ways) + len(found.relations) >= limits.FEATURES:
            raise FootprintError(
                f"has more than the limit of {limits.FEATURES:,} features", "choose a part with bbox", "bbox"
            )
        elements.append(one)


def _tags(element: Any) -> Tags:
    return tidy_tags({tag.k: tag.v for tag in element.tags})
