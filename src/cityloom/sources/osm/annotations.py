"""What editors and servers note in an XML extract, and osmium passes over."""

import bz2
import gzip
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.parsers import expat

from cityloom.sources.footprints.errors import FootprintError

_OPENERS: dict[str, Callable[..., Any]] = {"osm": open, "osm.gz": gzip.open, "osm.bz2": bz2.open}


def deleted_elements(path: Path, form: str) -> set[tuple[str, int]]:
    """The kind and the id of each that was deleted in JOSM. An answer that Overpass broke off is refused."""
    parser, deleted, remarks = expat.ParserCreate(), set[tuple[str, int]](), list[str]()

    def begin(name: str, attributes: dict[str, str]) -> None:
        parser.CharacterDataHandler = remarks.append if name == "remark" else None
        if attributes.get("action") == "delete" and name in ("node", "way", "relation"):
            deleted.add((name, int(attributes.get("id", 0))))

    parser.StartElementHandler = begin
    with _OPENERS[form](path, "rb") as file:
        parser.ParseFile(file)
    if "runtime error" in (remark := " ".join("".join(remarks).split())):
        raise FootprintError(f"is incomplete: its server says {remark[:200]!r}", "ask again, or for a smaller area")
    return deleted
