"""GeoJSON and its sequences, Esri JSON and TopoJSON. Ids and properties are read here, and geometry by GDAL.

GDAL would force the properties into typed columns, where one feature's value changes how all the others' are read. It
also loses some ids, makes others up, and drops entries without a word.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from cityloom.sources.footprints.errors import FootprintError, NoOutlinesError
from cityloom.sources.footprints.formats import gdal, text, topojson
from cityloom.sources.footprints.formats.layers import Dataset, FeatureLayer, Features, check_count, only_system
from cityloom.sources.footprints.formats.overture import with_name
from cityloom.sources.footprints.properties import Tags, as_text, tidy_tags

#: In what `json.dumps` writes, an item of a list that is a number in quotes.
_QUOTED_NUMBER = re.compile(r'(?<=[\[ ])"(-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)"(?=[,\]])')
#: What may lie between the texts of a sequence: RFC 8142's separator, and the marks of files that were joined.
_GAP = re.compile(r"[\s\x1a\x1e\ufeff]*")
#: Esri's codes up to here are EPSG's.
_LAST_EPSG_CODE = 32_767


class JsonFeature(NamedTuple):
    """One feature. `geometry` is JSON, or None if it has none."""

    id: str | None
    tags: Tags
    geometry: str | None
    #: Esri JSON may give each geometry its own.
    system: str | None = None


def json_layers(dataset: Dataset) -> list[FeatureLayer]:
    texts = _parse(text.read_text(dataset))
    match texts:
        case [{"objects": _, "arcs": _} as topology]:
            return [
                FeatureLayer(
                    name, partial(_read, dataset, [{"features": features, "crs": topology.get("crs")}]), has_areas
                )
                for name, features, has_areas in topojson.objects(topology)
            ]
        case [{"type": "CityJSON"}, *_]:
            raise NoOutlinesError("is CityJSON, which cityloom does not read", "export it as GeoJSON or CityGML")
        case [{"elements": list()} as answer] if "features" not in answer:
            problem = (
                "is OpenStreetMap's own JSON, as Overpass gives it, which has no outlines until its ways are joined"
            )
            raise NoOutlinesError(problem, "export it as GeoJSON from overpass turbo, or convert it with osmtogeojson")
    if not any(isinstance(item, JsonFeature) or _is_like_a_feature(item) for top in texts for item in _items(top)):
        is_empty = any(isinstance(top, dict) and top.get("features") == [] for top in texts)
        problem = "has no features" if is_empty else "is JSON, but not GeoJSON: it has no list of 'features'"
        raise NoOutlinesError(problem)
    return [FeatureLayer("", partial(_read, dataset, texts))]


def _read(dataset: Dataset, texts: list[Any]) -> Features:
    items = [_entry(item) if _is_like_a_feature(item) else item for top in texts for item in _items(top)]
    entries = [item for item in items if isinstance(item, JsonFeature)]
    check_count(len(entries))
    tops = [top for top in texts if isinstance(top, dict)]
    is_esri = any(entry.geometry and '"rings": ' in entry.geometry for entry in entries)
    members: dict[str, object]
    if is_esri:
        named = {_esri_system(top) for top in tops} | {entry.system for entry in entries}
        members = {"geometryType": "esriGeometryPolygon", "fieldAliases": {}, "fields": []}
    else:
        named = {json.dumps(top["crs"], sort_keys=True) for top in tops if top.get("crs")}
        members = {"type": "FeatureCollection"} | next(({"crs": top["crs"]} for top in tops if top.get("crs")), {})
    system = only_system(named)
    lead = '"attributes": {}' if is_esri else '"type": "Feature"'
    with (copy := dataset.new_path(".json" if is_esri else ".geojson")).open("w") as file:
        file.write(f'{json.dumps(members)[:-1]}, "features": [')
        for place, entry in enumerate(entries):
            file.write(f'{"," * (place > 0)}{{{lead}, "geometry": {entry.geometry or "null"}}}\n')
        file.write("]}")
    geometry, crs = gdal.read_geometry(copy, [entry.geometry for entry in entries])
    strays = [place for place, item in enumerate(items, 1) if not isinstance(item, JsonFeature)]
    crs = system if is_esri else crs
    return Features(geometry, [entry.tags for entry in entries], [entry.id for entry in entries], crs, strays)


def _items(top: object) -> list[Any]:
    if isinstance(top, dict) and isinstance(features := top.get("features"), list):
        return features
    if isinstance(top, dict) and top.keys() & {"coordinates", "geometries", "rings"}:
        return [{"geometry": top}]
    return top if isinstance(top, list) else [top]


def _parse(document: str) -> list[Any]:
    try:
        return list(_texts(document))
    except json.JSONDecodeError as error:
        raise FootprintError(f"is not valid JSON: {error.msg}", line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise FootprintError("is nested too deeply, or holds a number with too many digits") from None


def _texts(document: str) -> Iterator[object]:
    """One, or the many of a sequence."""
    decoder, at = json.JSONDecoder(object_hook=_shrink, strict=False), 0
    while (gap := _GAP.match(document, at)) and gap.end() < len(document):
        value, at = decoder.raw_decode(document, gap.end())
        yield value


def _shrink(table: dict[str, Any]) -> object:
    """As lists of numbers, a whole file's coordinates would take several times the memory."""
    geometry = table.get("geometry")
    is_esri = isinstance(geometry, dict) and "rings" in geometry
    is_feature = table.get("type") == "Feature" and "geometry" in table
    # A feature that is the whole file may name the system, which `_read` seeks among the tables.
    return _entry(table) if is_esri or (is_feature and not table.get("crs")) else table


def _is_like_a_feature(item: object) -> bool:
    return isinstance(item, dict) and (item.get("type") == "Feature" or "geometry" in item or "attributes" in item)


def _entry(table: dict[str, Any]) -> JsonFeature:
    geometry = table.get("geometry")
    # A database's rows, written as JSON, have their columns beside the geometry.
    columns = {} if table.get("type") == "Feature" else {key: one for key, one in table.items() if key != "geometry"}
    properties = table.get("properties", table.get("attributes", columns))
    tags = tidy_tags(with_name(properties)) if isinstance(properties, dict) else {}
    written = None if geometry is None else _QUOTED_NUMBER.sub(r"\1", json.dumps(geometry))
    return JsonFeature(as_text(table.get("id")), tags, written, _esri_system(geometry))


def _esri_system(table: object) -> str | None:
    """With its vertical part, which GDAL leaves out."""
    reference = table.get("spatialReference") if isinstance(table, dict) else None
    if not isinstance(reference, dict):
        return None
    codes = [reference.get(f"latest{key[0].upper()}{key[1:]}") or reference.get(key) for key in ("wkid", "vcsWkid")]
    parts = [f"{'EPSG' if code <= _LAST_EPSG_CODE else 'ESRI'}:{code}" for code in codes if isinstance(code, int)]
    written = reference.get("wkt2") or reference.get("wkt")
    return "+".join(parts) if isinstance(codes[0], int) else written and str(written)
