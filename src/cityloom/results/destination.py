"""Writing a result into a place that belongs to the user, and may hold their own files or an earlier result."""

from contextlib import suppress
from types import TracebackType
from typing import Self

from cityloom.diagnostics import Diagnostic
from cityloom.errors import InputError, MissingFileError, StoreError
from cityloom.storage.manifest import MANIFEST, ROOT_FILES, SHARD_PATH, Manifest, digest
from cityloom.storage.store import Store


class Destination:
    """A context in which to write a result, the manifest last.

    Entering refuses a place where that would overwrite someone else's file. Leaving deletes the earlier result's
    shard files if the new result was published, and otherwise undoes what was written.
    """

    def __init__(self, store: Store, keep_old: bool = False) -> None:
        self._store, self._keep_old = store, keep_old
        self._root_files: dict[str, bytes] = {}
        self._listed: set[str] = set()
        self._present: set[str] = set()

    def check(self) -> None:
        """Raise an InputError unless every root file that is there is one that cityloom wrote."""
        self._root_files = {path: data for path in ROOT_FILES if (data := self._read(path)) is not None}
        hint = "move it away, or choose another destination"
        files = {}
        if MANIFEST in self._root_files:
            try:
                earlier = Manifest.parse(self._root_files[MANIFEST], self._place(MANIFEST))
            except InputError as error:
                raise InputError(
                    Diagnostic("error", error.diagnostics[0].message, self._place(MANIFEST), hint=hint)
                ) from None
            files = {file.path: (file.bytes, file.sha256) for file in earlier.all_files()}
        for path, data in self._root_files.items():
            if path != MANIFEST and files.get(path) != digest([data]):
                raise InputError(Diagnostic("error", "is not a file that cityloom wrote", self._place(path), hint=hint))
        self._listed = set(filter(SHARD_PATH.fullmatch, files))

    def __enter__(self) -> Self:
        self.check()
        self._present = self._shard_files()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if kind is None:
            self._delete_superseded()
            return
        with suppress(StoreError):  # the first error is the one to report
            # A write that seemed to fail may have gone through, and then the new result is whole.
            if self._read(MANIFEST) == self._root_files.get(MANIFEST):
                self._undo()

    def _delete_superseded(self) -> None:
        if self._listed and not self._keep_old:
            current = Manifest.parse(self._store.read(MANIFEST), self._place(MANIFEST))
            for path in self._listed - {file.path for file in current.all_files()}:
                self._store.delete(path)

    def _undo(self) -> None:
        for path in ROOT_FILES:
            if path not in self._root_files:
                self._store.delete(path)
            elif self._read(path) != self._root_files[path]:
                self._store.write(path, [self._root_files[path]])
        for path in self._shard_files() - self._present - self._listed:
            self._store.delete(path)

    def _shard_files(self) -> set[str]:
        return set(filter(SHARD_PATH.fullmatch, self._store.paths("shards")))

    def _read(self, path: str) -> bytes | None:
        try:
            return self._store.read(path)
        except MissingFileError:
            return None

    def _place(self, path: str) -> str:
        return f"{self._store.location}/{path}"
