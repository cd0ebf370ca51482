"""The files that a job may read: its models, images, fonts and footprints."""

import hashlib
import os
import posixpath
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, Self

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError


class AssetError(Exception):
    """A model, an image or a font cannot be used. The arguments are the reason, which names it, and maybe a hint."""


@contextmanager
def naming_the_key(key: str) -> Iterator[None]:
    """Turn an AssetError into a fault of the key in the spec that names its file."""
    try:
        yield
    except AssetError as error:
        raise InputError(Diagnostic("error", error.args[0], key=key, hint="".join(error.args[1:]))) from None


class Read(NamedTuple):
    """How much there was to parse in a file. The end of a line counts as two words."""

    size: int
    words: int

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        is_text = name.lower().endswith((".obj", ".mtl", ".gltf", ".stl"))
        return cls(len(data), sum(map(data.count, b" \t,\r\n\n")) if is_text else 0)


class Files:
    """The files in one folder and below it. With no folder there are none."""

    #: Uploads are read on a machine that others share, and so within limits of time and memory.
    are_uploads = False

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        #: The grammar that these files lie beside.
        self.grammar = ""
        #: Every path that was asked for, and how it stood then.
        self.opened: dict[Path, object] = {}
        #: For each grammar, the SHA-256 of every file that was read for it, by the file's name.
        self.digests: dict[str, dict[str, str]] = {}
        #: Each file, each time that it is read.
        self.reads: list[Read] = []

    def beside(self, grammar: str) -> Self:
        """The files in the folder of one of the job's grammars."""
        view = copy(self)
        view.folder, view.grammar = self.folder and (self.folder / grammar).parent, grammar
        return view

    def note(self, path: Path) -> None:
        """Watch a file that is about to be read."""
        self.opened.setdefault(path, _stamp(path))

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self.opened.items())

    def find(self, relative: str) -> str | None:
        """The file at a normalised path, as it is spelt here. Like Windows and macOS, this minds no letter case."""
        found = [""]
        for step in relative.split("/"):
            wanted = _folded(step)
            found = [posixpath.join(at, name) for at in found for name in self._names(at) if _folded(name) == wanted]
        if relative in found:
            return relative
        if len(found) > 1:
            raise AssetError(f"{relative!r} could be {' or '.join(map(repr, sorted(found)))}", "spell it as one is")
        return found[0] if found else None

    def read(self, name: str) -> bytes:
        relative = posixpath.normpath(name.replace("\\", "/"))
        if PureWindowsPath(name).anchor or relative.partition("/")[0] == "..":
            raise _outside(name)
        relative = self.find(relative) or relative
        data = self._load(relative, name)
        self.digests.setdefault(self.grammar, {})[relative] = hashlib.sha256(data).hexdigest()
        self.reads.append(Read.of(relative, data))
        return data

    def whole(self, name: str, most_bytes: int, scratch: Path) -> Path:
        """Where a file is that the spec itself names, and that may be too large to hold. It may be anywhere."""
        if self.folder is None:
            raise AssetError(f"{name!r} cannot be read: no files came with this job")
        try:
            self.note(path := self.folder / Path(name.replace("\\", "/")).expanduser())
            check_size(name, path.stat().st_size, most_bytes)
            if not path.is_file():
                raise AssetError(f"{name!r} is not a file")
            path.open("rb").close()
        except (OSError, ValueError, RuntimeError) as error:
            raise AssetError(f"{name!r} cannot be read: {getattr(error, 'strerror', error)}") from None
        return path

    def _names(self, within: str) -> list[str]:
        """The files and folders in the folder at a normalised path, which is empty for the top one."""
        try:
            if self.folder and (path := (self.folder / within).resolve()).is_relative_to(self.folder.resolve()):
                return os.listdir(path)
        except (OSError, RuntimeError):
            pass  # reading the file gives the reason
        return []

    def _load(self, relative: str, name: str) -> bytes:
        """The file at a normalised path. `name` is its spelling in messages."""
        if self.folder is None:
            raise AssetError(f"{name!r} cannot be read: no files came with this job")
        try:
            path = (self.folder / relative).resolve()
            if not path.is_relative_to(self.folder.resolve()):
                raise _outside(name)
            self.note(path)
            check_size(name, path.stat().st_size)
            if not path.is_file():
                raise AssetError(f"{name!r} is not a file")
            return path.read_bytes()
        except (OSError, ValueError, RuntimeError) as error:
            raise AssetError(f"{name!r} cannot be read: {getattr(error, 'strerror', error)}") from None


def check_size(name: str, size: int, most: int | None = None) -> None:
    if size > (most := most or limits.ASSET_BYTES):
        raise AssetError(f"{name!r} is larger than the limit of {most:,} bytes")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _outside(name: str) -> AssetError:
    return AssetError(f"{name!r} is outside the folder of the file that names it", "copy it into that folder")


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
