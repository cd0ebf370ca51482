"""GeoJSON's ids and properties, and a copy of its geometry for GDAL.

GDAL would force the properties into typed columns, where one feature's value changes how all the others' are read. It
also loses some ids, makes others up, and drops entries without a word.
"""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from cityloom.footprints.errors import FORMATS, FootprintError
from cityloom.footprints.properties import Tags, as_text, tidy_tags

#: In what `json.dumps` writes, an item of a list that is a number in quotes.
_QUOTED_NUMBER = re.compile(r'(?<=[\[ ])"(-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)"(?=[,\]])')


class Entry(NamedTuple):
    """One feature. `geometry` is JSON, or None if it has none."""

    id: str | None
    tags: Tags
    geometry: str | None


class Collection(NamedTuple):
    entries: list[Entry]
    #: The places in `features`, from 1, of whatever is not a feature.
    strays: list[int]
    crs: object

    def write_geometry(self, path: Path) -> None:
        crs = "" if self.crs is None else f'"crs": {json.dumps(self.crs)}, '
        with path.open("w") as file:
            file.write(f'{{"type": "FeatureCollection", {crs}"features": [')
            for place, entry in enumerate(self.entries):
                file.write(f'{"," * (place > 0)}{{"type": "Feature", "geometry": {entry.geometry or "null"}}}\n')
            file.write("]}")


def read_collection(path: Path) -> Collection:
    top = _parse(path)
    if isinstance(top, dict) and isinstance(top.get("features"), list):
        items, crs = top["features"], top.get("crs")
    elif isinstance(top, dict) and ("coordinates" in top or "geometries" in top):
        items, crs = [{"geometry": top}], top.get("crs")
    elif isinstance(top, list | Entry):
        items, crs = [top] if isinstance(top, Entry) else top, None
    else:
        raise FootprintError("is JSON, but not GeoJSON: it has no list of 'features'")
    items = [_entry(item) if isinstance(item, dict) and _is_like_a_feature(item) else item for item in items]
    strays = [place for place, item in enumerate(items, 1) if not isinstance(item, Entry)]
    return Collection([item for item in items if isinstance(item, Entry)], strays, crs)


def _parse(path: Path) -> object:
    try:
        return json.loads(path.read_text("utf-8-sig"), object_hook=_shrink, strict=False)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FootprintError("is not UTF-8 text", f"give {FORMATS}, and save GeoJSON as UTF-8", line=line) from None
    except json.JSONDecodeError as error:
        hint = "put the features in one FeatureCollection" if error.msg == "Extra data" else ""
        hint = hint or ("" if error.doc[: error.pos].strip() else f"give {FORMATS}")
        raise FootprintError(f"is not valid JSON: {error.msg}", hint, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise FootprintError("is nested too deeply, or holds a number with too many digits") from None


def _shrink(table: dict[str, Any]) -> object:
    """As lists of numbers, a whole file's coordinates would take several times the memory."""
    return _entry(table) if table.get("type") == "Feature" and "geometry" in table else table


def _is_like_a_feature(table: dict[str, Any]) -> bool:
    return table.get("type") == "Feature" or "geometry" in table


def _entry(table: dict[str, Any]) -> Entry:
    properties, geometry = table.get("properties"), table.get("geometry")
    tags = tidy_tags(properties) if isinstance(properties, dict) else {}
    text = None if geometry is None else _QUOTED_NUMBER.sub(r"\1", json.dumps(geometry))
    return Entry(as_text(table.get("id")), tags, text)
