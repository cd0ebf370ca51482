"""A model file that is being read: its errors, its limits and the files that it names."""

import codecs
import posixpath
from dataclasses import dataclass, field
from pathlib import PurePosixPath, PureWindowsPath

from cityloom import limits
from cityloom.assets.files import AssetError, Files
from cityloom.assets.images import decode_image
from cityloom.assets.material import Material, Texture


@dataclass
class Source:
    name: str
    files: Files
    _textures: dict[str, Texture] = field(default_factory=dict, init=False)

    @property
    def stem(self) -> str:
        return PureWindowsPath(self.name).stem

    def plain_material(self, tinted: bool, name: str = "") -> Material:
        """For triangles that have none: light grey, or white if vertex colours will tint it."""
        return Material(name or self.stem, "#ffffff" if tinted else "#cccccc")

    def locate(self, reference: str, within: str | None = None) -> str:
        """The path of a file that the model names, or that its companion `within` does."""
        path = PureWindowsPath(reference)
        # Exporters write absolute paths, which hold on the author's machine alone. The file travels beside the model.
        relative = path.name if path.anchor else path.as_posix()
        return posixpath.normpath(PurePosixPath((within or self.name).replace("\\", "/")).parent / relative)

    def read(self, path: str) -> bytes:
        try:
            return self.files.read(path)
        except AssetError as error:
            raise self._needs(error) from None

    def texture(self, path: str, data: bytes | None = None) -> Texture:
        """The image at `path`; or, with `data`, the one inside the model that `path` stands for."""
        if path not in self._textures:
            try:
                self._textures[path] = decode_image(path, self.files.read(path) if data is None else data)
            except AssetError as error:
                raise self._needs(error) from None
        return self._textures[path]

    def check_size(self, vertices: int, triangles: int) -> None:
        """Refuse a model that has, or will have, too many."""
        most = limits.MODEL_VERTICES
        if vertices > most:
            raise AssetError(
                f"{self.name!r} has more than the limit of {most:,} vertices",
                "simplify it; every copy of a mesh counts, and a triangle without normals counts as three",
            )
        if triangles > limits.MODEL_TRIANGLES:
            reason = f"{self.name!r} has more than the limit of {limits.MODEL_TRIANGLES:,} triangles"
            raise AssetError(reason, "simplify it")

    def damaged(self, cause: str) -> AssetError:
        return AssetError(f"{self.name!r} is damaged: {cause[:200]}", "export it again")

    def _needs(self, error: AssetError) -> AssetError:
        reason, *hint = error.args
        return AssetError(f"{self.name!r} needs another file, but {reason}", *(hint or ["export it as one GLB"]))


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16 with a byte-order mark, or else Windows-1252; with "\\n" ending each line."""
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
