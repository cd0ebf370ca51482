"""A file's features: its archives opened, its format recognised by its first bytes, and one of its layers read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from cityloom.base.diagnostics import did_you_mean
from cityloom.sources.footprints.cropping import cropped
from cityloom.sources.footprints.errors import GIVE_A_FORMAT, FootprintError, NoOutlinesError
from cityloom.sources.footprints.formats import databases, desktop, dxf, gdal, geojson, gml, kml, tables, text
from cityloom.sources.footprints.formats.archives import Unpacker, is_archive
from cityloom.sources.footprints.formats.layers import Dataset, FeatureLayer, Features
from cityloom.sources.footprints.formats.parts import with_their_parts
from cityloom.sources.footprints.formats.sides import side_files_on_disk
from cityloom.spec.sources import Footprints
from cityloom.spec.suffixes import plain_path

_OPENSTREETMAP = "is OpenStreetMap's own format, which has no outlines until its ways are joined"
_EXPORT_FROM_OPENSTREETMAP = "export the buildings first, as with: osmium export FILE -o buildings.geojson"
#: A binary file shows a zero this early. Text may have a stray one further on.
_BINARY_HEAD = 16
#: Also after a comment, which JSON does not allow and its reader will point at.
_JSON = re.compile(r"((//|/\*|```).*\n\s*)*[{\[]")
_ROOT = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)


def read_features(path: Path, options: Footprints, scratch: Path) -> Features:
    sides = {role: path.parent / name for role, name in side_files_on_disk(path).items()}
    layers = _layers(Dataset(options.path, path, sides, options, scratch), Unpacker())
    features = _chosen(layers, options.layer).read()
    if not (features.tags or features.bounds):
        raise FootprintError("has no features")
    return cropped(features, options) if options.bbox else features


def _layers(dataset: Dataset, unpacker: Unpacker) -> list[FeatureLayer]:
    dataset = unpacker.decompressed(dataset)
    return _archived_layers(dataset, unpacker) if is_archive(dataset) else _file_layers(dataset)


def _archived_layers(archive: Dataset, unpacker: Unpacker) -> list[FeatureLayer]:
    """Of its members, as far as the first rank that has the wanted layer, or one with areas."""
    found: list[tuple[str, FeatureLayer]] = []
    passed_over: list[NoOutlinesError] = []
    wanted = archive.options.layer
    for rank in unpacker.members(archive):
        for member in rank:
            try:
                with _within(member.name):
                    found += [(member.name, layer) for layer in _layers(member, unpacker)]
            except NoOutlinesError as error:
                passed_over.append(error)
        if any(layer.name == wanted if wanted else layer.may_have_areas for layer in _named(found)):
            break
    if not found:
        raise next(iter(passed_over), NoOutlinesError("is an archive with no file of outlines in it", GIVE_A_FORMAT))
    return _named(found)


def _named(found: list[tuple[str, FeatureLayer]]) -> list[FeatureLayer]:
    """A layer with no name takes its file's. Those that would share one are told apart by their files' paths."""
    short = [layer.name or plain_path(member).stem for member, layer in found]
    uses = Counter(short)
    return [
        FeatureLayer(
            name if uses[name] == 1 else f"{member}/{layer.name}".rstrip("/"),
            _within(member)(layer.read),
            layer.may_have_areas,
        )
        for name, (member, layer) in zip(short, found, strict=True)
    ]


@contextmanager
def _within(member: str) -> Iterator[None]:
    """Says which of an archive's files an error is in."""
    try:
        yield
    except FootprintError as error:
        place = f" at line {error.line}" if error.line else ""
        raise type(error)(f"holds {member!r}, which{place} {error.message}", error.hint, error.key) from None


def _chosen(layers: list[FeatureLayer], wanted: str | None) -> FeatureLayer:
    named, parts = with_their_parts({layer.name: layer for layer in layers})
    if not named:
        raise FootprintError("has no layer with geometry")
    if wanted is not None and "" not in named:
        if wanted not in named:
            hint = did_you_mean(wanted, named) or f"it has {_some(named)}"
            raise FootprintError(f"has no layer {wanted!r}", hint, key="layer")
        return named[wanted]
    areas = [name for name, layer in named.items() if layer.may_have_areas and name not in parts] or list(named)
    if len(areas) > 1:
        raise FootprintError(f"has several layers: {_some(areas)}", "name one", key="layer")
    return named[areas[0]]


def _some(names: Iterable[str]) -> str:
    return ", ".join(repr(name) for name in sorted(names)[:10])


def _file_layers(dataset: Dataset) -> list[FeatureLayer]:
    """For anything but an archive. Its name is not asked, since names are often wrong."""
    if dataset.path.is_dir():
        return databases.geodatabase_layers(dataset)
    head = dataset.head()
    if head.startswith(b"\x00\x00\x27\x0a"):
        return desktop.shapefile_layers(dataset)
    if head.startswith(b"SQLite format 3"):
        return databases.sqlite_layers(dataset)
    if head.startswith(b"fgb"):
        return gdal.only_layer(dataset, dataset.isolated(".fgb"), declares_encoding=True)
    if head.startswith(b"PAR1"):
        return _parquet_layers(dataset)
    if head.startswith(dxf.BINARY):
        return dxf.dxf_layers(dataset)
    if re.match(rb"AC10[0-9]{2}\0", head):
        raise NoOutlinesError("is a DWG drawing", "save it as DXF")
    if head[4:15] == b"\n\tOSMHeader":
        raise NoOutlinesError(_OPENSTREETMAP, _EXPORT_FROM_OPENSTREETMAP)
    return _text_layers(dataset)


def _text_layers(dataset: Dataset) -> list[FeatureLayer]:
    start = text.first_text(dataset)
    if "\0" in start[:_BINARY_HEAD]:
        hint = f"{GIVE_A_FORMAT}; of several files name the main one, and for UTF-16 text set footprints.encoding"
        raise NoOutlinesError("is not in a format that cityloom reads", hint)
    if not start:
        raise NoOutlinesError("is empty", GIVE_A_FORMAT, line=1)
    if _JSON.match(start):
        return geojson.json_layers(dataset)
    if start.startswith("<"):
        return _xml_layers(dataset, start)
    if re.match(r"!table\b", start, re.IGNORECASE):
        return desktop.tab_layers(dataset)
    if re.match(r"version\s+[0-9]+\s+(charset|delimiter|coordsys|columns)\b", start, re.IGNORECASE):
        return desktop.mif_layers(dataset)
    if re.match(r"(999 *(\r\n|\r|\n)[^\r\n]*[\r\n]\s*)*0\s+SECTION\s", start):
        return dxf.dxf_layers(dataset)
    return tables.table_layers(dataset)


def _xml_layers(dataset: Dataset, start: str) -> list[FeatureLayer]:
    root = found[1] if (found := _ROOT.search(_COMMENT.sub("", start))) else ""
    if root in ("kml", "Document", "Folder", "Placemark"):
        return kml.kml_layers(dataset)
    if root == "osm":
        raise NoOutlinesError(_OPENSTREETMAP, _EXPORT_FROM_OPENSTREETMAP)
    if "opengis.net/gml" in start:
        return gml.gml_layers(dataset)
    raise NoOutlinesError("is XML, but neither KML nor GML", GIVE_A_FORMAT)


def _parquet_layers(dataset: Dataset) -> list[FeatureLayer]:
    if find_spec("pyarrow") is None:
        raise FootprintError("is Parquet, which needs the extra cityloom[parquet]", "add it with: pip install pyarrow")
    from cityloom.sources.footprints.formats import parquet

    return parquet.parquet_layers(dataset)
