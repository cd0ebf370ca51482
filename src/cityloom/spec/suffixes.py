"""What its name says of a file of footprints, of OpenStreetMap, of terrain or of zoning."""

import re
import unicodedata
from pathlib import PurePosixPath

#: Files by their suffixes, in the order in which they are tried. A later kind is often only a copy or a note.
_RANKS = (
    ".shp",
    ".gdb .gpkg .fgb .sqlite .spatialite .parquet .geoparquet .tab .geojson .geojsonl .geojsons .geojsonseq .topojson",
    ".mif .gml .kml .kmz .dxf",
    ".json .jsonl .ndjson .esrijson .csv .tsv .wkt .db .zip .tar .tgz",
    ".xml .txt",
)
RANK_OF = {suffix: rank for rank, suffixes in enumerate(_RANKS) for suffix in suffixes.split()} | {"": len(_RANKS)}
_COMPRESSED = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)


def plain_path(name: str) -> PurePosixPath:
    """A name as it would be before it was compressed, on any system."""
    return PurePosixPath(_COMPRESSED.sub("", unicodedata.normalize("NFC", name).replace("\\", "/")))


def suffix_of(name: str) -> str:
    return plain_path(name).suffix.lower()


def has_a_formats_suffix(name: str) -> bool:
    return bool(suffix_of(name)) and suffix_of(name) in RANK_OF


def is_picture(name: str) -> bool:
    return name.lower().endswith((".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".dds", ".tga"))


def table_for(name: str) -> str | None:
    """The table of a spec that takes a file of this name, if its suffixes tell."""
    plain = plain_path(name).name.lower()
    if plain.endswith((".osm", ".pbf", ".osm.xml")):
        return "osm"
    if plain.removesuffix(".zip").endswith((".hgt", ".tif", ".tiff")):
        return "terrain"
    return "footprints" if has_a_formats_suffix(name) else None
