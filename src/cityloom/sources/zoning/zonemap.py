"""A spec's zoning once its file has been read, and before it is laid over a city."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import msgpack
import numpy as np
from numpy.typing import NDArray

from cityloom.assets.files import Files, naming_the_key
from cityloom.assets.images import upright_pixels
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import CityloomError
from cityloom.sources.zoning.picture import labels_of
from cityloom.spec.tables import Spec
from cityloom.spec.zoning import Wishes, Zoning, channels

FORMAT = 1
_STOREY_HEIGHT = 3.0


def storey_height(spec: Spec) -> float:
    given = spec.params.get("storey_height")
    return given if isinstance(given, int | float) and given >= 1 else _STOREY_HEIGHT


@dataclass
class ZoneMap:
    """All that `Zones` needs of the spec and its file. It is small, and quick to pack for another process."""

    zoning: Zoning = field(default_factory=Zoning)
    storey_height: float = _STOREY_HEIGHT
    #: For each pixel, the number of its colour from 1, or 0. The first row is the north.
    labels: NDArray[np.uint8] = field(default_factory=lambda: np.zeros((1, 1), np.uint8))
    #: The file's polygons as well-known binary, in degrees or in metres east and north, and what each sets.
    outlines: list[bytes] = field(default_factory=list)
    wishes: list[Wishes] = field(default_factory=list)
    remarks: list[Diagnostic] = field(default_factory=list)

    @classmethod
    def read(cls, spec: Spec, files: Files, is_on_earth: bool) -> Self:
        zone_map = cls(spec.zoning or Zoning(), storey_height(spec))
        if name := zone_map.zoning.path:
            with naming_the_key("zoning.path"), TemporaryDirectory(prefix="cityloom-") as scratch:
                path = files.whole(name, limits.ASSET_BYTES, Path(scratch))
                if zone_map.zoning.colors:
                    zone_map._read_picture(name, path)
                else:
                    zone_map._read_polygons(name, path, files.are_uploads, is_on_earth)
        return zone_map

    def _read_picture(self, name: str, path: Path) -> None:
        colors = self.zoning.colors
        self.labels = labels_of(upright_pixels(name, path, limits.ZONING_SIDE), list(map(channels, colors)))
        is_used = np.zeros(1 + len(colors), bool)
        for row in self.labels:
            is_used[row] = True
        hint = "" if is_used[1:].any() else "every pixel is more than half transparent"
        self.remarks = [
            Diagnostic("warning", f"no part of {name!r} has this colour", key=f"zoning.colors.{color}", hint=hint)
            for color, used in zip(colors, is_used[1:], strict=True)
            if not used
        ]

    def _read_polygons(self, name: str, path: Path, is_upload: bool, is_on_earth: bool) -> None:
        from cityloom.sources.zoning.polygons import read_polygons  # slow to import

        found = read_polygons(name, path, is_upload, is_on_earth)
        self.outlines, self.wishes, self.remarks = list(map(bytes.fromhex, found.outlines)), found.wishes, found.remarks

    def packed(self) -> bytes:
        picture = self.labels.shape, zlib.compress(self.labels.tobytes(), 1)
        remarks = [(one.severity, one.message, one.key, one.hint) for one in self.remarks]
        parts = self.zoning.model_dump_json(), self.storey_height, picture, self.outlines, self.wishes, remarks
        return bytes(msgpack.packb([FORMAT, *parts]))

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        version, *parts = msgpack.unpackb(data)
        if version > FORMAT:
            raise CityloomError(f"the zoning has format {version}, and this version reads up to {FORMAT}")
        zoning, storey, (shape, picture), outlines, wishes, said = parts
        labels = np.frombuffer(zlib.decompress(picture, bufsize=shape[0] * shape[1]), np.uint8).reshape(shape)
        remarks = [Diagnostic(severity, message, key=key, hint=hint) for severity, message, key, hint in said]
        return cls(Zoning.model_validate_json(zoning), storey, labels, outlines, wishes, remarks)
