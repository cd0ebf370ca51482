"""What GDAL may see of a zip or a database, either of which can hold much besides outlines."""

import lzma
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from cityloom import limits
from cityloom.footprints.errors import FootprintError

_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
#: RuntimeError stands for a password, or an unknown way of packing.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError, ValueError)


def unzip_shapefiles(path: Path, scratch: Path) -> Path:
    """A folder with only the Shapefiles' own parts, whatever folders they were zipped in."""
    folder = scratch / "shapes"
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            for name, member in _parts(archive).items():
                Path(archive.extract(member, scratch / "unzipped")).rename(folder / name)
    except _BAD_ZIP as error:
        raise FootprintError(f"cannot be unzipped: {getattr(error, 'strerror', None) or error}") from None
    return folder


def _parts(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    parts: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        path = Path(member.filename.replace("\\", "/"))
        if path.suffix.lower() not in _SHAPEFILE_PARTS or path.name.startswith(".") or member.is_dir():
            continue
        if parts.setdefault(path.stem + path.suffix.lower(), member) is not member:
            raise FootprintError(f"holds several files named {path.name!r}", "zip only one of those Shapefiles")
    if not any(name.endswith(".shp") for name in parts):
        raise FootprintError("is a zip with no Shapefile in it", "other formats are given unzipped")
    if sum(member.file_size for member in parts.values()) > limits.UNZIPPED_BYTES:
        raise FootprintError(f"unzips to more than the limit of {limits.UNZIPPED_BYTES:,} bytes")
    return parts


def refuse_virtual_tables(path: Path) -> None:
    """GDAL's SQLite may have modules whose tables stand for other files. Python's has none, so it cannot open those."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            virtual = database.execute(
                "SELECT name FROM sqlite_master WHERE sql LIKE '%virtual%' AND type LIKE 'table'"
            )
            for (name,) in virtual.fetchall():
                database.execute("SELECT * FROM pragma_table_info(?)", (name,)).fetchall()
    except sqlite3.Error as error:
        if str(error).startswith("no such module"):
            problem = "has a virtual table, which could stand for another file"
            raise FootprintError(problem, "export the outlines to a new GeoPackage") from None
        raise FootprintError(f"cannot be read as a GeoPackage: {error}") from None
