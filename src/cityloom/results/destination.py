"""Writing a result into a place that belongs to the user, and may hold their own files or an earlier result."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from types import TracebackType
from typing import Self

from cityloom.diagnostics import Diagnostic
from cityloom.errors import InputError, MissingFileError, StoreError
from cityloom.storage.manifest import MANIFEST, ROOT_FILES, SHARD_PATH, Manifest, digest
from cityloom.storage.store import Chunks, Store

# The hashes of root files that no manifest lists yet, so that a run killed just then does not make them look foreign.
_PENDING = "cityloom-pending.txt"
_HINT = "move it away, or choose another destination"


class Destination:
    """A context in which to write a result, the manifest last.

    It refuses to overwrite a file that cityloom did not write, and waits for any other writer, calling `waiting`.
    Leaving deletes the shard files of earlier runs if the new result was published. Otherwise it puts the root files
    back, and keeps the new shard files for the next run to find.
    """

    def __init__(self, store: Store, keep_old: bool = False, waiting: Callable[[], None] = lambda: None) -> None:
        self._store, self._keep_old, self._waiting = store, keep_old, waiting
        self._held = ExitStack()
        self._confirm: Callable[[], None] = lambda: None
        self._root_files: dict[str, bytes] = {}
        self._listed: set[str] = set()
        self._present: set[str] = set()
        self._pending = b""
        self._written: list[str] = []

    def check(self) -> None:
        """Raise an InputError unless every root file that is there is one that cityloom wrote."""
        self._root_files = {path: data for path in ROOT_FILES if (data := self._read(path)) is not None}
        self._pending = self._read(_PENDING) or b""
        files = {}
        if MANIFEST in self._root_files:
            try:
                earlier = Manifest.parse(self._root_files[MANIFEST], self._place(MANIFEST))
            except InputError as error:
                raise InputError(replace(error.diagnostics[0], hint=_HINT)) from None
            files = {file.path: file.sha256 for file in earlier.all_files()}
        for path, data in self._root_files.items():
            sha256 = digest([data])[1]
            if path != MANIFEST and files.get(path) != sha256 and sha256.encode() not in self._pending:
                raise InputError(
                    Diagnostic("error", "is not a file that cityloom wrote", self._place(path), hint=_HINT)
                )
        self._listed = set(filter(SHARD_PATH.fullmatch, files))

    def write(self, path: str, chunks: Chunks) -> None:
        if path in ROOT_FILES:
            self._confirm()
            if not self._written:
                self.check()  # a run can last for hours
            self._written.append(path)
            if path != MANIFEST:
                self._pending += digest(chunks)[1].encode() + b"\n"
                self._store.write(_PENDING, [self._pending])
        self._store.write(path, chunks)

    def __enter__(self) -> Self:
        self._read(MANIFEST)  # finds a mistyped bucket, which some servers would create for the lock
        with ExitStack() as held:
            self._confirm = held.enter_context(self._store.lock(self._waiting))
            self.check()
            self._present = set(filter(SHARD_PATH.fullmatch, self._store.paths("shards")))
            self._held = held.pop_all()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        with self._held:
            if kind is None:
                self._store.delete(_PENDING)
                self._delete_superseded()
            elif self._written:
                with suppress(StoreError):  # the first error is the one to report
                    self._confirm()
                    # A write that seemed to fail may have gone through, and then the new result is whole.
                    if self._read(MANIFEST) == self._root_files.get(MANIFEST):
                        self._undo()

    def _delete_superseded(self) -> None:
        if self._present and not self._keep_old:
            current = Manifest.parse(self._store.read(MANIFEST), self._place(MANIFEST))
            for path in self._present - {file.path for file in current.all_files()}:
                if path in self._listed or self._is_named_for_its_hash(path):
                    self._confirm()
                    self._store.delete(path)

    def _undo(self) -> None:
        for path in self._written:
            if path not in self._root_files:
                self._store.delete(path)
            elif self._read(path) != self._root_files[path]:
                self._store.write(path, [self._root_files[path]])
        if self._pending.count(b"\n") <= len(self._written):  # it holds no earlier run's hashes
            self._store.delete(_PENDING)

    def _is_named_for_its_hash(self, path: str) -> bool:
        """What proves that cityloom wrote a file which no manifest lists."""
        return f"-{digest([self._read(path) or b''])[1][:16]}." in path

    def _read(self, path: str) -> bytes | None:
        try:
            return self._store.read(path)
        except MissingFileError:
            return None

    def _place(self, path: str) -> str:
        return f"{self._store.location}/{path}"
