"""SRTM's tiles: a degree square of big-endian 16-bit metres, north first, whose name gives the south-west corner."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from cityloom.base import limits
from cityloom.geometry.primitives import Floats
from cityloom.sources.terrain.errors import DOWNLOAD_AGAIN, GIVE_A_FORMAT, TerrainError
from cityloom.sources.terrain.raster import WGS84, Raster

#: Samples along a side, by the tile's bytes: 3 and 1 arc seconds.
_SIDES = {2 * side * side: side for side in (1201, 3601)}
_CORNER = re.compile(r"(?<![a-z])([ns])([0-9]{2})_?([ew])([0-9]{3})(?![0-9])", re.IGNORECASE)
_VOID = -32768
#: RuntimeError stands for a password, or an unknown way of packing.
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, RuntimeError, ValueError, OSError)
Opener = Callable[[], Any]


class HgtTiles:
    """Opens tiles, and keeps the few that were last read unpacked: four can meet at a point."""

    def __init__(self, closing: ExitStack) -> None:
        self._closing = closing
        self._unpacked = lru_cache(maxsize=4)(_unpack)
        closing.callback(self._unpacked.cache_clear)

    def plain(self, name: str, path: Path) -> list[Raster]:
        size = path.stat().st_size
        if size not in _SIDES and not _is_hgt(name):
            raise TerrainError(name, "is not in a format that cityloom reads as terrain", GIVE_A_FORMAT)
        return [self._tile(name, "", partial(path.open, "rb"), size)]

    def gzipped(self, name: str, path: Path) -> list[Raster]:
        opener = partial(gzip.open, path)
        content = self._unpacked(name, opener)
        if len(content) not in _SIDES and not _is_hgt(re.sub(r"(?i)\.gz$", "", name)):
            raise TerrainError(name, "is compressed, and is no .hgt file", "if it is a GeoTIFF, unpack it")
        return [self._tile(name, "", opener, len(content))]

    def zipped(self, name: str, path: Path) -> list[Raster]:
        if not zipfile.is_zipfile(path):
            raise TerrainError(name, "is cut short: the zip has no end", DOWNLOAD_AGAIN)
        with _unpacking(name):
            archive = self._closing.enter_context(zipfile.ZipFile(path))
        members = sorted((one for one in archive.infolist() if _is_hgt(one.filename)), key=lambda one: one.filename)
        if not members:
            raise TerrainError(name, "is a zip with no .hgt file in it", "if it holds a GeoTIFF, unpack that")
        if len(members) > limits.TERRAIN_TILES:
            raise TerrainError(name, f"holds more than {limits.TERRAIN_TILES} tiles", "give those under the town")
        return [
            self._tile(name, one.filename, partial(archive.open, one), one.file_size, is_alone=len(members) == 1)
            for one in members
        ]

    def _tile(self, name: str, member: str, opener: Opener, size: int, is_alone: bool = True) -> Raster:
        which = f"holds {member!r}, which " if member else ""
        if size not in _SIDES:
            fault = "is cut short" if size < max(_SIDES) else "is too long"
            has = f"has {size:,} bytes" if size < max(_SIDES) else "has more"
            sizes = " or ".join(f"{one:,}" for one in _SIDES)
            raise TerrainError(name, f"{which}{fault}: a .hgt file has {sizes} bytes, and it {has}", DOWNLOAD_AGAIN)
        corner = _corner(member) or (_corner(name) if is_alone else None)
        if corner is None:
            message = f"{which}has no corner in its name, which alone says where a .hgt file lies"
            raise TerrainError(name, message, "give it back the name that it came with, such as N43E007.hgt")
        side, (west, south) = _SIDES[size], corner

        def read(rows: slice, columns: slice) -> Floats:
            content = self._unpacked(name, opener)
            if len(content) != size:
                raise TerrainError(name, f"{which}is cut short: it has less than it declares", DOWNLOAD_AGAIN)
            samples = np.frombuffer(content, ">i2").reshape(side, side)[rows, columns]
            return np.where(samples == _VOID, np.nan, samples.astype(float))

        steps = np.diag([1.0, -1.0]) / (side - 1)
        return Raster(side, side, WGS84, np.array([west, south + 1.0]), steps, 0.0, False, read)


def _unpack(name: str, opener: Opener) -> bytes:
    with _unpacking(name), opener() as file:
        return bytes(file.read(max(_SIDES) + 1))


def _last_part(name: str) -> str:
    return re.split(r"[/\\]", name)[-1]


def _is_hgt(name: str) -> bool:
    """macOS packs a twin of every file, whose name starts with a dot."""
    return name.lower().endswith(".hgt") and not _last_part(name).startswith("._")


def _corner(name: str) -> tuple[int, int] | None:
    if not (found := _CORNER.search(_last_part(name))):
        return None
    south = int(found[2]) * (-1 if found[1] in "sS" else 1)
    west = int(found[4]) * (-1 if found[3] in "wW" else 1)
    return (west, south) if -90 <= south < 90 and -180 <= west <= 180 else None


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise TerrainError(name, "is cut short: its packed data has no end", DOWNLOAD_AGAIN) from None
    except _DAMAGE as error:
        reason = "it needs a password" if "password" in str(error) else getattr(error, "strerror", None) or error
        raise TerrainError(name, f"cannot be unpacked: {reason}", DOWNLOAD_AGAIN) from None
