"""Making lost files again: before a manifest is published, and afterwards.

A finished result's files are built aside, and stored only if they have the manifest's hashes.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cityloom import pipeline
from cityloom.base.errors import InputError, MissingFileError
from cityloom.pipeline.overviews import build_task
from cityloom.pipeline.records import TaskRecords
from cityloom.scheduler.folders import JobFolders, spare_manifest
from cityloom.storage.blocks import read_checked
from cityloom.storage.copies import checked_copy
from cityloom.storage.folder import FolderStore
from cityloom.storage.listings import PathIndex
from cityloom.storage.manifest import (
    MANIFEST,
    MASSING,
    RECEIPT,
    ROOT_FILES,
    FileRecord,
    Manifest,
    ShardRecord,
    digest,
    is_named_for,
)
from cityloom.storage.receipts import Receipt
from cityloom.storage.records import FileList
from cityloom.storage.spool import Spool
from cityloom.storage.store import Chunks, Pool, Store

_log = logging.getLogger(__name__)
_THREADS, _AT_ONCE = 8, 256


def restore(
    folders: JobFolders, manifest_hash: str | None, plan: Callable[[], pipeline.Plan], paths: Sequence[str]
) -> dict[str, bool]:
    """Whether each of these files is right afterwards."""
    with TemporaryDirectory(prefix="cityloom-") as scratch:
        result = _Result(folders, manifest_hash, plan, FolderStore(Path(scratch)))
        sound = dict.fromkeys(paths, True)
        for path in paths:
            try:
                result.read_manifest() if path == MANIFEST else result.read(path)
            except (MissingFileError, InputError) as error:
                _log.error("%s of job %s cannot be made again: %s", path, folders.job, error)
                sound[path] = False
        return sound


class _Result:
    """Reading one of its files mends it, and first whatever that is made from."""

    def __init__(
        self, folders: JobFolders, manifest_hash: str | None, plan: Callable[[], pipeline.Plan], scratch: Store
    ) -> None:
        self._folders, self._manifest_hash, self._load_plan, self._scratch = folders, manifest_hash, plan, scratch
        self._made: set[int | None] = set()

    def read(self, path: str) -> bytes:
        if (file := self._files.find(path)) is None:
            raise MissingFileError("the manifest does not list it")
        place = self._place(path)
        # Read, since S3 may vouch for an object that has rotted on its disk.
        with suppress(MissingFileError):
            return read_checked(place, path, file.sha256)
        _log.warning("%s/%s is missing or damaged, and is made again", place.location, path)
        self._make(next(self._makers.numbers(path), None))
        if not self._came_out_right(file):
            raise MissingFileError(f"{path} came out differently; engine {self._manifest.engine} made the result")
        place.write(path, [data := self._scratch.read(path)])
        return data

    def read_manifest(self) -> Spool:
        """It tells of one run, so it cannot be made again, and has a spare instead."""
        root, sha256 = self._folders.root, self._manifest_hash
        if sha256 is None:
            Manifest.parse(data := Spool(root.stream(MANIFEST)), MANIFEST)
            return data
        with suppress(MissingFileError):
            return checked_copy(root, MANIFEST, sha256)
        root.write(MANIFEST, data := checked_copy(self._folders.inputs, spare_manifest(sha256), sha256))
        return data

    def _make(self, task: int | None) -> None:
        """Run a task of the plan, or with None its finish, into the scratch folder."""
        if task in self._made:
            return
        plan = self._plan
        if task is None:
            records = TaskRecords(self._records(plan.tasks)).values()
            self._fetch(file.path for record in records for file in record.layer("thumbnail"))
            self._fetch(sorted({path for record in records for path in record.shared}))
            pipeline.finish(plan, records, self._scratch, self._scratch)
        else:
            self._fetch([file.path for child in self._records(plan.children(task)) for file in child.layer(MASSING)])
            self._store_neighbours(build_task(plan, task, self._records, self._scratch))
        self._made.add(task)

    def _store_neighbours(self, built: ShardRecord) -> None:
        """What spoilt one of a task's files may have spoilt more, and each would need a build of its own."""
        pool = self._folders.pool
        for file in filter(None, map(self._files.find, (*built.shared, *(file.path for file in built.files)))):
            if self._came_out_right(file) and pool.digest(file.path) != (file.bytes, file.sha256):
                pool.write(file.path, [self._scratch.read(file.path)])

    def _came_out_right(self, file: FileRecord) -> bool:
        return self._scratch.digest(file.path) == (file.bytes, file.sha256)

    def _fetch(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._scratch.write(path, [self.read(path)])

    def _records(self, tasks: Sequence[int]) -> Iterator[ShardRecord]:
        """The manifest has the shards' records, and an overview's is in its receipt."""
        shards = self._manifest.shards
        for task in tasks:
            if task < len(shards):
                yield shards[task]
                continue
            own = self._overviews_receipts[task - len(shards)]
            if (receipt := Receipt.parse(own.path, self.read(own.path))) is None:
                raise MissingFileError(f"{own.path} has another version's format")
            yield receipt.shard.model_copy(update={"files": [*receipt.shard.files, own]})

    def _place(self, path: str) -> Store:
        return self._folders.root if path in ROOT_FILES else self._folders.pool

    @cached_property
    def _manifest(self) -> Manifest:
        return Manifest.parse(self.read_manifest(), MANIFEST)

    @cached_property
    def _files(self) -> FileList:
        return FileList(self._manifest.each_file())

    @cached_property
    def _overviews_receipts(self) -> FileList:
        return FileList(file for file in self._manifest.files if file.layer == RECEIPT)

    @cached_property
    def _makers(self) -> PathIndex:
        """The first task that writes each file. Those of the finish are left out."""
        makers = PathIndex()
        for task, shard in enumerate(self._manifest.shards):
            for path in (*shard.shared, *(file.path for file in shard.files)):
                if path not in makers:
                    makers.note(path, task)
        # The overviews' files are listed in the order of their tasks, and each one's receipt last.
        task = len(self._manifest.shards)
        for file in self._manifest.files:
            if file.layer is not None:
                makers.note(file.path, task)
                task += file.layer == RECEIPT
        return makers

    @cached_property
    def _plan(self) -> pipeline.Plan:
        plan, shards = self._load_plan(), len(self._manifest.shards)
        if (plan.shards, len(plan.tasks)) != (shards, shards + len(self._overviews_receipts)):
            raise MissingFileError(f"engine {self._manifest.engine} cut the result into other tasks")
        return plan


@dataclass
class SparingRoot:
    """A result's root, which keeps a spare of the manifest: that alone could not be made again."""

    folders: JobFolders
    manifest_hash: str = ""

    def write(self, path: str, chunks: Chunks) -> None:
        if path == MANIFEST:
            self.manifest_hash = digest(chunks)[1]
            self.folders.inputs.write(spare_manifest(self.manifest_hash), chunks)
        self.folders.root.write(path, chunks)


def mend(plan: pipeline.Plan, records: TaskRecords, pool: Pool) -> None:
    """Build again each task that is not whole. The loss is the platform's fault, so its cost stays what it was."""
    shared_digest = cache(pool.digest)

    def is_whole(index: int) -> bool:
        record = records[index]
        own = all(pool.digest(file.path) == (file.bytes, file.sha256) for file in record.files)
        return own and all((found := shared_digest(path)) and is_named_for(path, found[1]) for path in record.shared)

    with ThreadPoolExecutor(_THREADS) as threads:
        batches = (plan.tasks[first : first + _AT_ONCE] for first in plan.tasks[::_AT_ONCE])
        lost = [
            index
            for some in batches
            for index, whole in zip(some, threads.map(is_whole, some), strict=True)
            if not whole
        ]
    plan.sound_files.clear()  # a texture that this process once found sound may be what is damaged
    for index in lost:
        what = "shard" if index < plan.shards else "overview"
        _log.warning("%s %d has lost a file in %s, and is built again", what, index, pool.location)
        as_charged = {"energy": records[index].energy, "reused": records[index].reused}
        again = build_task(plan, index, partial(map, records.__getitem__), pool)
        records[index] = again.model_copy(update=as_charged)
