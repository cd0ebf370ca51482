"""The files that a job may read: its models and images."""

from pathlib import Path, PurePosixPath, PureWindowsPath

from cityloom import limits


class AssetError(Exception):
    """A model or an image cannot be used. The arguments are the reason, which names the file, and maybe a hint."""


class Files:
    """The files in one folder and below it. With no folder, as on the service, there are none."""

    def __init__(self, folder: Path | None = None, opened: dict[Path, object] | None = None) -> None:
        self.folder = folder
        #: Every path that was asked for, and how it stood then.
        self.opened = {} if opened is None else opened

    def beside(self, grammar: str) -> "Files":
        """The files in the folder of a grammar that the spec names."""
        return Files(self.folder and (self.folder / grammar).parent, self.opened)

    def note(self, path: Path) -> None:
        """Watch a file that is about to be read."""
        self.opened.setdefault(path, _stamp(path))

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self.opened.items())

    def read(self, name: str) -> bytes:
        if self.folder is None:
            raise AssetError(f"{name!r} cannot be read: no files came with this job", "use 'cityloom generate'")
        try:
            path = (self.folder / PurePosixPath(name.replace("\\", "/"))).resolve()
            if PureWindowsPath(name).anchor or not path.is_relative_to(self.folder.resolve()):
                raise AssetError(
                    f"{name!r} is outside the folder of the file that names it", "copy it into that folder"
                )
            self.note(path)
            if path.stat().st_size > limits.ASSET_BYTES:
                raise AssetError(f"{name!r} is larger than the limit of {limits.ASSET_BYTES:,} bytes")
            if not path.is_file():
                raise AssetError(f"{name!r} is not a file")
            return path.read_bytes()
        except (OSError, ValueError, RuntimeError) as error:
            raise AssetError(f"{name!r} cannot be read: {getattr(error, 'strerror', error)}") from None


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
