"""Writing a result into a place that belongs to the user, and may hold their own files or an earlier result."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from types import TracebackType
from typing import Self

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError, MissingFileError, StoreError
from cityloom.publishing.ownership import Author
from cityloom.publishing.repair import advice, has_shards
from cityloom.storage.folder import FolderStore
from cityloom.storage.listings import PathIndex, spooled_entries
from cityloom.storage.manifest import (
    MANIFEST,
    ROOT_FILES,
    SHARD_PATH,
    DamagedManifestError,
    FileRecord,
    Manifest,
    digest,
    is_named_for,
)
from cityloom.storage.receipts import Receipt, region_of
from cityloom.storage.records import FileList, ShardList
from cityloom.storage.spool import Spool
from cityloom.storage.store import Chunks, Entry, Store

# The hashes of root files that no manifest lists yet, so that a run killed just then does not make them look foreign.
_PENDING = "cityloom-pending.txt"
_MOST_RESERVE = 500_000_000


class Destination:
    """A context in which to write a result, the manifest last.

    It refuses to overwrite a file that cityloom did not write, and waits for any other writer, calling `waiting`.
    Leaving deletes the shard files of earlier runs if the new result was published; a bucket keeps one generation
    of them, for the viewers that are streaming it. Otherwise it puts the root files back, and keeps the new shard
    files for the next run to find.

    In a place that the user did not name, it replaces nothing but the result of `only_for`.
    """

    def __init__(
        self,
        store: Store,
        keep_old: bool = False,
        waiting: Callable[[], None] = lambda: None,
        only_for: Author | None = None,
    ) -> None:
        self._store, self._keep_old, self._waiting, self._only_for = store, keep_old, waiting, only_for
        self._folder = store if isinstance(store, FolderStore) else None
        #: The manifest that was there at the last check, without its long lists.
        self.earlier: Manifest | None = None
        self._held = ExitStack()
        self._confirm: Callable[[], None] = lambda: None
        self._root_files: dict[str, Spool] = {}
        #: What the manifest that was there says: the root files' hashes, and the paths of the others.
        self._hashes: dict[str, str] = {}
        self._listed = PathIndex()
        #: The files below `shards` when the lock was taken, and those of them that have been dealt with.
        self._present, self._cleared = spooled_entries(), PathIndex()
        self._pending = b""
        self._written: list[str] = []

    def check(self) -> None:
        """Raise an InputError unless every root file that is there is one that cityloom wrote."""
        before = self._root_files.get(MANIFEST)
        self._root_files = {path: data for path in ROOT_FILES if (data := self._copy(path)) is not None}
        self._pending = self._read(_PENDING) or b""
        fault = None
        if not self.earlier or self._root_files.get(MANIFEST) != before:
            try:
                self._read_earlier()
            except InputError as error:
                fault = error
        strangers = [MANIFEST] if fault else []
        for path, data in self._root_files.items():
            sha256 = digest(data)[1]
            if path != MANIFEST and self._hashes.get(path) != sha256 and sha256.encode() not in self._pending:
                strangers.append(path)
        if self._only_for:
            self._only_for.claim(self._store, self.earlier, bool(strangers))
        if strangers:
            raise self._refusal(strangers, fault)

    def _read_earlier(self) -> None:
        self.earlier, self._hashes, self._listed = None, {}, PathIndex()
        if MANIFEST in self._root_files:
            earlier = Manifest.parse(self._root_files[MANIFEST], self._place(MANIFEST))
            for file in earlier.each_file():
                if file.path in ROOT_FILES:
                    self._hashes[file.path] = file.sha256
                elif SHARD_PATH.fullmatch(file.path):
                    self._listed.add(file.path)
            self.earlier = earlier.model_copy(update={"shards": ShardList(), "files": FileList()})

    def _refusal(self, strangers: list[str], fault: InputError | None) -> InputError:
        """It names all that is in the way, so that one step clears it."""
        first, *others = strangers
        steps = ["move it away" + (f" with {' and '.join(others)}" if others else ""), "choose another destination"]
        if (fault is None or isinstance(fault, DamagedManifestError)) and has_shards(self._store):
            steps.insert(0, advice(self._store))
        problem = "is damaged, or is not a file that cityloom wrote"
        found = fault.diagnostics[0] if fault else Diagnostic("error", problem, self._place(first))
        return InputError(replace(found, hint="; or ".join(steps)))

    def leftovers(self, wanted: Iterable[str]) -> Sequence[Entry]:
        """What unfinished runs left, apart from the files that this one has `wanted`."""
        if not (unlisted := self._present_but(self._listed)):
            return unlisted
        kept = PathIndex(wanted)
        # Those from before the manifest belong to the generations that are kept.
        published = (self._keep_old or not self._folder) and self._store.modified(MANIFEST)
        return spooled_entries(
            entry for entry in unlisted if entry.path not in kept and (not published or entry.modified > published)
        )

    def _present_but(self, *kept: PathIndex) -> Sequence[Entry]:
        return spooled_entries(entry for entry in self._present if not any(entry.path in some for some in kept))

    def room(self, leftovers: Iterable[Entry] = ()) -> int | None:
        """The bytes that a run may write once `leftovers` are cleared, or None if no end to them is known."""
        if self._folder is None or (free := self._folder.free_bytes()) is None:
            return None
        free += sum(entry.bytes for entry in leftovers)
        return free - reserve_of(free)

    def clear(self, entries: Sequence[Entry]) -> None:
        """Delete those of some files that cityloom wrote."""
        # Receipts speak for their shards' files, which spares reading a full disk.
        unlisted = (entry.path for entry in entries if entry.path not in self._listed)
        named = PathIndex(path for receipt in unlisted for path in self._named_by(receipt))
        for path, _, _ in entries:
            if path in self._listed or path in named or self._is_named_for_its_hash(path):
                self._confirm()
                self._store.delete(path)
            self._cleared.add(path)

    def lacking(self, files: Iterable[FileRecord]) -> int:
        """How many bytes of these files were not there when the lock was taken."""
        present = PathIndex(entry.path for entry in self._present)
        return sum(file.bytes for file in files if file.path not in present)

    def guarded(self) -> Store:
        """The store for shards' files, whose writes fail before the disk is full."""
        free = self._folder.free_bytes() if self._folder else None
        return replace(self._folder, reserve=reserve_of(free)) if self._folder and free else self._store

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
        self._store.size(MANIFEST)  # finds a mistyped bucket, which some servers would create for the lock
        with ExitStack() as held:
            self._confirm = held.enter_context(self._store.lock(self._waiting))
            self.check()
            self._present = spooled_entries(
                one for one in self._store.entries("shards") if SHARD_PATH.fullmatch(one.path)
            )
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
                    if self._copy(MANIFEST) == self._root_files.get(MANIFEST):
                        self._undo()

    def _delete_superseded(self) -> None:
        if self._present and not self._keep_old:
            current = Manifest.parse(self._store.stream(MANIFEST), self._place(MANIFEST))
            listed, has_news = PathIndex(), False
            for path in filter(SHARD_PATH.fullmatch, (file.path for file in current.each_file())):
                has_news |= listed.add(path) and path not in self._listed
            if self._folder:
                self.clear(self._present_but(listed, self._cleared))
            elif has_news or len(listed) != len(self._listed):  # a run that changes nothing begins no generation
                self.clear(self._present_but(listed, self._cleared, self._listed))

    def _named_by(self, path: str) -> Iterable[str]:
        """The files that a sound receipt lists. Any other file names none."""
        receipt = Receipt.parse(path, self._read(path) or b"") if region_of(path) else None
        return dict(receipt.sizes()) if receipt else ()

    def _undo(self) -> None:
        for path in self._written:
            if path not in self._root_files:
                self._store.delete(path)
            elif self._copy(path) != self._root_files[path]:
                self._store.write(path, self._root_files[path])
        if self._pending.count(b"\n") <= len(self._written):  # it holds no earlier run's hashes
            self._store.delete(_PENDING)

    def _is_named_for_its_hash(self, path: str) -> bool:
        """What proves that cityloom wrote a file which no manifest lists."""
        found = self._store.digest(path)
        return found is not None and is_named_for(path, found[1])

    def _read(self, path: str) -> bytes | None:
        try:
            return self._store.read(path)
        except MissingFileError:
            return None

    def _copy(self, path: str) -> Spool | None:
        try:
            return Spool(self._store.stream(path))
        except MissingFileError:
            return None

    def _place(self, path: str) -> str:
        return f"{self._store.location}/{path}"


def reserve_of(free: int) -> int:
    """What a run leaves of the free bytes, for its own manifest and for the machine's other programs."""
    return min(_MOST_RESERVE, free // 10)


def does_not_fit(place: str, needed: int, room: int, options: Sequence[str] = ()) -> InputError:
    problem = f"the result needs about {in_words(needed)} more on this disk, and {in_words(room)} is free for it"
    hint = "; or ".join([*options, "free some space, or choose another disk or a bucket with -o"])
    return InputError(Diagnostic("error", problem, place, hint=hint))


def in_words(size: int) -> str:
    power = min(4, max(1, (len(str(size)) - 1) // 3))
    return f"{size / 1000**power:,.1f} {'kMGT'[power - 1]}B"
