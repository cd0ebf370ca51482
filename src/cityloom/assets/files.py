"""The files that a job may read: its models and images."""

from pathlib import Path, PurePosixPath, PureWindowsPath

from cityloom import limits


class AssetError(Exception):
    """A model or an image cannot be used. The arguments are the reason, which names the file, and maybe a hint."""


class Files:
    """The files in one folder and below it. With no folder, as on the service, there are none."""

    def __init__(self, folder: Path | None = None, opened: set[Path] | None = None) -> None:
        self.folder = folder
        #: Every path that was asked for, so that a change to one can be watched for.
        self.opened = set() if opened is None else opened

    def beside(self, grammar: str) -> "Files":
        """The files in the folder of a grammar that the spec names."""
        return Files(self.folder and (self.folder / grammar).parent, self.opened)

    def read(self, name: str) -> bytes:
        if self.folder is None:
            raise AssetError(f"{name!r} cannot be read: no files came with this job", "use 'cityloom generate'")
        try:
            path = (self.folder / PurePosixPath(name.replace("\\", "/"))).resolve()
            if PureWindowsPath(name).anchor or not path.is_relative_to(self.folder.resolve()):
                raise AssetError(f"{name!r} is outside the folder of the file that names it", "copy it into that folder")
            self.opened.add(path)
            if path.stat().st_size > limits.ASSET_BYTES:
                raise AssetError(f"{name!r} is larger than the limit of {limits.ASSET_BYTES:,} bytes")
            if not path.is_file():
                raise AssetError(f"{name!r} is not a file")
            return path.read_bytes()
        except (OSError, ValueError, RuntimeError) as error:
            raise AssetError(f"{name!r} cannot be read: {getattr(error, 'strerror', error)}") from None
