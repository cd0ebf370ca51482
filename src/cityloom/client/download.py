"""Copying a job's result into a store, with every file checked against its manifest."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from cityloom.client.session import ServiceError
from cityloom.results.destination import Destination
from cityloom.storage import Store
from cityloom.storage.manifest import MANIFEST, FileRecord, Manifest, digest

_THREADS = 4


def download_result(fetch: Callable[[str], bytes], store: Store, progress: Callable[[int, int], None]) -> Manifest:
    """Fetch a result's files by path. The root files come last, so a failure leaves an earlier result whole."""
    manifest_bytes = fetch(MANIFEST)
    manifest = Manifest.parse(manifest_bytes, MANIFEST)
    shard_files = [file for shard in manifest.shards for file in shard.files]

    def checked(file: FileRecord) -> bytes:
        data = fetch(file.path)
        if digest([data]) != (file.bytes, file.sha256):
            raise ServiceError(f"{file.path} does not match the hash in the job's manifest")
        return data

    with Destination(store) as destination, ThreadPoolExecutor(_THREADS) as pool:
        # map() cancels the files that have not begun as soon as one fails.
        for done, _ in enumerate(pool.map(lambda file: store.write(file.path, [checked(file)]), shard_files), 1):
            progress(done, len(shard_files))
        root_files = {file.path: checked(file) for file in manifest.files} | {MANIFEST: manifest_bytes}
        for path, data in root_files.items():
            destination.write(path, [data])
    return manifest
