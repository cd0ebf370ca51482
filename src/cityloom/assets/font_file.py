"""Users' font files: TrueType, OpenType, collections, WOFF and WOFF2."""

import hashlib
import io

from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

from cityloom.assets.files import AssetError, Files, Read, check_size
from cityloom.assets.font import LoadedFont
from cityloom.assets.typeface import Typeface

FONT_BYTES = 50_000_000
WOFF2_OUTLINE_BYTES = 4_000_000
_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO", b"ttcf", b"wOFF", b"wOF2")
_NEEDED = ("head", "maxp", "cmap", "hhea", "hmtx")
_OUTLINES = ("glyf", "CFF ", "CFF2")
#: Rebuilding a byte of WOFF2's outlines takes as long as parsing so many words of a model.
_WORDS_IN_A_BYTE = 5
_SAVE_AGAIN = "save it again as TrueType or OpenType"


def read_font(name: str, files: Files) -> LoadedFont:
    """Of a collection, the first font."""
    data = files.read(name)
    check_size(name, len(data), FONT_BYTES)
    if not data.startswith(_SIGNATURES):
        raise AssetError(f"{name!r} is not a font", "use a .ttf, .otf, .ttc, .otc, .woff or .woff2 file")
    try:
        reader = SFNTReader(io.BytesIO(data), fontNumber=0)
        _check_tables(name, reader, len(data))
        plain = _unpacked(name, reader, files) if reader.flavor else data
    except (AssetError, MemoryError):
        raise
    except Exception as error:  # Each of fontTools' decoders fails in its own ways.
        raise AssetError(f"{name!r} is damaged: {str(error) or 'it cannot be unpacked'}", _SAVE_AGAIN) from error
    typeface = Typeface(name, plain)
    if not typeface.can_draw():
        raise AssetError(f"{name!r} is damaged, or has no outline for any character", _SAVE_AGAIN)
    return LoadedFont(name, hashlib.sha256(data).hexdigest(), typeface)


def _check_tables(name: str, reader: SFNTReader, size: int) -> None:
    """HarfBuzz would take a table that is lost for an empty one, and draw the text wrongly."""
    if not any(tag in reader for tag in _OUTLINES):
        raise AssetError(f"{name!r} has no outlines", "a font of bitmaps cannot be used")
    if lost := [tag for tag in _NEEDED if tag not in reader]:
        raise AssetError(f"{name!r} is damaged: it has no {lost[0]!r} table", _SAVE_AGAIN)
    if not reader.flavor and any(table.offset + table.length > size for table in reader.tables.values()):
        raise AssetError(f"{name!r} is damaged: it is cut short", _SAVE_AGAIN)


def _unpacked(name: str, reader: SFNTReader, files: Files) -> bytes:
    """A WOFF as the plain font that it holds. fontTools inflates no table past the length that is declared for it."""
    size = sum(max(table.length, table.origLength) for table in reader.tables.values())
    if size > FONT_BYTES:
        raise AssetError(f"{name!r} unpacks to more than the limit of {FONT_BYTES:,} bytes")
    outlines = reader.tables["glyf"].length if reader.flavor == "woff2" and "glyf" in reader else 0
    if outlines > WOFF2_OUTLINE_BYTES:
        raise AssetError(f"{name!r} has more than the limit of {WOFF2_OUTLINE_BYTES:,} bytes of outlines", _SAVE_AGAIN)
    files.reads.append(Read(3 * size, _WORDS_IN_A_BYTE * outlines))
    stream = io.BytesIO()
    writer = SFNTWriter(stream, len(reader.tables), reader.sfntVersion)
    for tag in reader.tables:
        writer[tag] = reader[tag]
    writer.close()
    return stream.getvalue()
