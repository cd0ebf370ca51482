"""Copying a job's result into a store, with every file checked against its manifest."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor

from cityloom.client.session import ServiceError
from cityloom.results.destination import Destination
from cityloom.storage import Store
from cityloom.storage.manifest import MANIFEST, PREVIEW, SHARD_PATH, TILESET, FileRecord, Manifest, digest
from cityloom.storage.store import Chunks

_THREADS = 4
_FILES_IN_HAND = 16 * _THREADS
# A file is held whole until its hash is known, and a furnished shard's can pass a gigabyte.
_BYTES_IN_HAND = 256_000_000


def download_result(fetch: Callable[[str], Chunks], store: Store, progress: Callable[[int, int], None]) -> Manifest:
    """Fetch a result's files by path. The root files come last, so a failure leaves an earlier result whole."""
    manifest_chunks = fetch(MANIFEST)
    manifest = Manifest.parse(b"".join(manifest_chunks), MANIFEST)
    at_root = [file for file in manifest.all_files() if file.path in (TILESET, PREVIEW)]
    hashed = [file for file in manifest.all_files() if file.path not in (TILESET, PREVIEW)]
    for file in hashed:
        # Any other name could be one of the user's own files.
        if not SHARD_PATH.fullmatch(file.path):
            raise ServiceError(f"the job's manifest lists {file.path}, which this version of cityloom would not write")

    def checked(file: FileRecord) -> Chunks:
        chunks = fetch(file.path)
        if digest(chunks) != (file.bytes, file.sha256):
            raise ServiceError(f"{file.path} does not match the hash in the job's manifest")
        return chunks

    with Destination(store) as destination:
        pool = ThreadPoolExecutor(_THREADS)
        try:
            for done, _ in enumerate(_copy(pool, lambda file: store.write(file.path, checked(file)), hashed), 1):
                progress(done, len(hashed))
        finally:
            pool.shutdown(cancel_futures=True)
        root_files = {file.path: checked(file) for file in at_root} | {MANIFEST: manifest_chunks}
        for path, chunks in root_files.items():
            destination.write(path, chunks)
    return manifest


def _copy(pool: Executor, save: Callable[[FileRecord], None], files: list[FileRecord]) -> Iterator[None]:
    """Yield once for each file saved. Small files go side by side, and a large one alone."""
    window: deque[tuple[Future[None], int]] = deque()
    for file in files:
        while window and (
            len(window) >= _FILES_IN_HAND or file.bytes + sum(size for _, size in window) > _BYTES_IN_HAND
        ):
            yield window.popleft()[0].result()
        window.append((pool.submit(save, file), file.bytes))
    for saving, _ in window:
        yield saving.result()
