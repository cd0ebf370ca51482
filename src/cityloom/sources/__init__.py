"""A spec's regions, and the start shapes in each. `source` says what every kind provides."""

from pkgutil import resolve_name

from cityloom.assets.files import Files
from cityloom.sources.source import Source
from cityloom.spec.tables import Spec

#: By the name of the spec's table. Each is imported when it is first needed, since some load heavy libraries.
KINDS = {
    "grid": "grid:GridSource",
    "object": "objects:ObjectSource",
    "footprints": "footprints.source:FootprintSource",
    "osm": "osm.source:OsmSource",
    "town": "town.source:TownSource",
}


def kind_of(spec: Spec) -> type[Source]:
    kind: type[Source] = resolve_name(f"{__name__}.{KINDS[spec.kind]}")
    return kind


def from_spec_alone(spec: Spec) -> Source | None:
    """The source, unless it has files to read. The reader of a result does not have those."""
    if spec.grid:  # its regions, its ids and its streets are the same whatever its zoning
        spec = spec.model_copy(update={"zoning": None})
    return None if spec.reads_files or not kind_of(spec).follows_from_spec else kind_of(spec).survey(spec, Files())
