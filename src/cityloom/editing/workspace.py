"""Finds the grammars on disk: the library's, and those in an editor's folders."""

import os
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from cityloom.assets.files import AssetError, Files
from cityloom.base import limits
from cityloom.editing.text import Text
from cityloom.grammar.files import library_paths, library_texts
from cityloom.grammar.imports import UnimportableError, path_of

#: A search stops after this long. It goes outward from the file in hand, so what it misses is the farthest.
SEARCH_SECONDS = 2
_SKIPPED = ("node_modules", "site-packages", "__pycache__")


@cache
def library() -> dict[Path, Text]:
    """By real path."""
    sources = {library_paths()[name].resolve(): text for name, text in sorted(library_texts().items())}
    return {path: Text(path.as_uri(), path, source) for path, source in sources.items()}


def imported_path(text: Text, origin: str) -> Path | None:
    """The real path of the file that one of a text's imports names."""
    if text.real_path in library():
        return next((path for path in library() if origin == f"cityloom.library.{path.stem}"), None)
    with suppress(UnimportableError, AssetError):
        if text.path and (found := Files(text.path.parent).find("/".join(path_of(origin)) + ".py")):
            return (text.path.parent / found).resolve()
    return None


def read_text(path: Path) -> Text | None:
    """None for a file that cannot be a grammar."""
    with suppress(OSError, UnicodeDecodeError):
        if path.is_file() and path.stat().st_size <= limits.GRAMMAR_BYTES:
            return Text(path.as_uri(), path, path.read_bytes().decode("utf-8-sig"))
    return None


class Search:
    """Reads a file again only when it has changed."""

    def __init__(self, seconds: float = SEARCH_SECONDS) -> None:
        self._seconds = seconds
        self._read: dict[str, tuple[object, Text | None]] = {}

    def around(self, folder: Path | None, roots: Sequence[Path]) -> list[Text]:
        """The grammars in a folder, then those of the root that holds it. With no folder, those of every root."""
        deadline, found = time.monotonic() + self._seconds, []
        for entry in _entries(folder, roots):
            if time.monotonic() > deadline:
                break
            if entry.name.lower().endswith(".py") and (text := self._grammar(entry)):
                found.append(text)
        return found

    def _grammar(self, entry: os.DirEntry[str]) -> Text | None:
        try:
            status = entry.stat()
            stamp = status.st_mtime_ns, status.st_size
            if entry.path not in self._read or self._read[entry.path][0] != stamp:
                if not (text := read_text(Path(entry.path))):
                    return None
                self._read[entry.path] = stamp, text if text.is_grammar and text.real_path not in library() else None
        except OSError:
            return None
        return self._read[entry.path][1]


def _entries(folder: Path | None, roots: Sequence[Path]) -> Iterator[os.DirEntry[str]]:
    if folder is None:
        starts = list(roots)
    else:
        starts = [one for one in (folder, *folder.parents) if any(one.is_relative_to(root) for root in roots)]
    if folder and not starts:  # a lone file may lie in a home folder, whose subfolders are no project of its own
        yield from _listed(folder)
    seen: set[Path] = set()
    for start in starts:
        waiting = deque([start])
        while waiting:
            if (current := waiting.popleft()) in seen:
                continue
            seen.add(current)
            for entry in _listed(current):
                yield entry
                if entry.is_dir(follow_symlinks=False) and entry.name[0] != "." and entry.name not in _SKIPPED:
                    waiting.append(Path(entry.path))


def _listed(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from entries
