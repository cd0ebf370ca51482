"""Copying a result from a service into a store, with every file checked against its manifest."""

import mmap
import os
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from cityloom.base.errors import StoreError
from cityloom.client.remote import RemoteFolder
from cityloom.client.session import ServiceError
from cityloom.publishing.destination import Destination, does_not_fit
from cityloom.storage.folder import FolderStore
from cityloom.storage.location import open_store
from cityloom.storage.manifest import MANIFEST, PREVIEW, SHARD_PATH, TILESET, FileRecord, Manifest, digest
from cityloom.storage.records import FileList
from cityloom.storage.spool import Spool
from cityloom.storage.store import Store

Progress = Callable[[int, int], None]

_THREADS = 4
_FILES_IN_HAND = 16 * _THREADS
_PARTS = ".cityloom-download"


def download_link(url: str, dest: str | os.PathLike[str], progress: Progress = lambda done, total: None) -> Manifest:
    """Save the result behind a link, as `Client.download` saves a job's. It needs no account."""
    return download_result(RemoteFolder.of_link(url), open_store(dest), progress)


def download_result(source: RemoteFolder, store: Store, progress: Progress) -> Manifest:
    """The root files come last, so a failure leaves an earlier result whole. What had arrived stays for next time."""
    listing = Spool(source.stream(MANIFEST))
    manifest = Manifest.parse(listing, MANIFEST)
    at_root, hashed = [], FileList()
    for file in manifest.each_file():
        if file.path in (TILESET, PREVIEW):
            at_root.append(file)
        elif SHARD_PATH.fullmatch(file.path):
            hashed.include(file)  # two levels that come out the same are one file, which must be fetched only once
        else:  # it could be one of the user's own files
            raise ServiceError(f"the job's manifest lists {file.path}, which this version of cityloom would not write")

    with Destination(store) as destination:
        _make_room(destination, hashed, store.location)
        with _parts_folder(store) as parts:
            saver, pool = _Saver(source, store, parts), ThreadPoolExecutor(_THREADS)
            try:
                for done, _ in enumerate(_copy(pool, saver.save, hashed), 1):
                    progress(done, len(hashed))
            finally:
                saver.stopping.set()
                pool.shutdown(cancel_futures=True)
        root_files = {file.path: source.read(file.path, file.sha256) for file in at_root}
        for file in at_root:
            if digest([root_files[file.path]]) != (file.bytes, file.sha256):
                raise _mismatch(file)
        for path, data in root_files.items():
            destination.write(path, [data])
        destination.write(MANIFEST, listing)
    return manifest


def _make_room(destination: Destination, files: FileList, place: str) -> None:
    leftovers = destination.leftovers(file.path for file in files)
    needed, room = destination.lacking(files), destination.room(leftovers)
    if room is not None and needed > room:
        raise does_not_fit(place, needed, room)
    destination.clear(leftovers)


class _Saver:
    """Gathers each file on disk, and gives it its name only once its hash is right."""

    def __init__(self, source: RemoteFolder, store: Store, parts: Path) -> None:
        self._source, self._store, self._parts = source, store, parts
        self.stopping = threading.Event()

    def save(self, file: FileRecord) -> None:
        if self._store.digest(file.path) == (file.bytes, file.sha256):
            return
        part = self._parts / file.path.replace("/", "-")
        # What an earlier run left may be damaged, and so may what the bucket sends. The second try trusts neither.
        for checked in (False, True):
            self._complete(file, part, checked)
            if self.stopping.is_set():
                return
            if _is(file, FolderStore(self._parts).stream(part.name)):
                self._publish(part, file)
                return
            part.unlink()
        raise _mismatch(file)

    def _complete(self, file: FileRecord, part: Path, checked: bool) -> None:
        with part.open("ab") as saved:
            start = saved.tell()
            for piece in self._source.stream(file.path, start, checked=checked) if start < file.bytes else ():
                saved.write(piece)
                if saved.tell() > file.bytes or self.stopping.is_set():
                    break

    def _publish(self, part: Path, file: FileRecord) -> None:
        if isinstance(self._store, FolderStore):
            target = self._store.root / file.path
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(part, target)
            return
        with part.open("rb") as saved:
            # Mapped, so that it is never in memory at once. The mapping ends with the last view of it.
            content = memoryview(mmap.mmap(saved.fileno(), 0, access=mmap.ACCESS_READ)) if file.bytes else b""
            self._store.write(file.path, [content])
        with suppress(PermissionError):  # Windows keeps a file while it is mapped
            part.unlink()


@contextmanager
def _parts_folder(store: Store) -> Iterator[Path]:
    """Where unfinished files lie: inside a folder, so that they outlast the run and move into place in one step."""
    try:
        if not isinstance(store, FolderStore):
            with TemporaryDirectory(prefix="cityloom-", ignore_cleanup_errors=True) as temporary:
                yield Path(temporary)
            return
        parts = store.root / _PARTS
        parts.mkdir(parents=True, exist_ok=True)
        try:
            yield parts
            shutil.rmtree(parts)
        finally:
            with suppress(OSError):
                parts.rmdir()
    except OSError as error:
        raise StoreError(f"cannot write {error.filename or store.location}: {error.strerror or error}") from error


def _is(file: FileRecord, pieces: Iterable[bytes]) -> bool:
    return digest(pieces)[1] == file.sha256


def _mismatch(file: FileRecord) -> ServiceError:
    return ServiceError(f"{file.path} does not match the hash in the job's manifest")


def _copy(pool: Executor, save: Callable[[FileRecord], None], files: FileList) -> Iterator[None]:
    """Yield once for each file saved, with a bounded number queued."""
    window: deque[Future[None]] = deque()
    for file in files:
        if len(window) >= _FILES_IN_HAND:
            yield window.popleft().result()
        window.append(pool.submit(save, file))
    for saving in window:
        yield saving.result()
