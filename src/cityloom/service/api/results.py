"""A finished result as routes see it, whoever may read it and however they found it."""

import hashlib
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Self, TypeVar

import anyio
from fastapi import Depends, HTTPException, Request

from cityloom.base.errors import DamagedFileError
from cityloom.results.catalogue import ResultFile, ResultIndex, public_manifest
from cityloom.results.streets import read_streets
from cityloom.results.treefile import TreeFile
from cityloom.scheduler.folders import JobFolders
from cityloom.service.api.cache import LoadCache
from cityloom.service.api.context import Caller, CallersJob, TheDatabase, TheStore, promptly
from cityloom.service.api.exporter import Exporter
from cityloom.service.api.losses import Mender, once_mended
from cityloom.service.db.database import Database
from cityloom.sources.source import Street
from cityloom.storage.blocks import BLOCK_BYTES, Blocks, damaged, read_checked
from cityloom.storage.copies import checked_copy
from cityloom.storage.manifest import MANIFEST, ROOT_FILES, Manifest, digest
from cityloom.storage.spool import HELD_BYTES, Spool
from cityloom.storage.store import Store

if TYPE_CHECKING:
    from cityloom.storage.s3 import Look, S3Store

_Found = TypeVar("_Found")
_SHELF_BYTES = 256_000_000
_OVERHEAD_BYTES = 4_000
_BLOCKS_OVERHEAD_BYTES = 1_000
#: What an open manifest holds in memory for each shard, beside the ends of its two lists.
_SHARD_BYTES = 200
#: How many times more memory streets take than their JSON.
_PARSED_GROWTH = 8
_OPENING_SECONDS = 600
_SEARCHES = 2
_TURN_SECONDS = 5


class Caches:
    """One process's memory of results. Nothing here says who may read one: each request settles that first."""

    def __init__(self) -> None:
        self.catalogues = LoadCache[ResultIndex](_SHELF_BYTES, threads=8)
        self.public_manifests = LoadCache[ResultFile](_SHELF_BYTES // 16, threads=4)
        self.manifests = LoadCache[Manifest](_SHELF_BYTES // 4, threads=4, seconds=_OPENING_SECONDS)
        self.trees = LoadCache[TreeFile](_SHELF_BYTES, threads=2)
        self.streets = LoadCache[list[Street]](_SHELF_BYTES // 2, threads=2)
        self.blocks = LoadCache[Blocks](_SHELF_BYTES // 8, threads=16)
        self.exporter = Exporter()
        self._searches = anyio.Semaphore(_SEARCHES)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Leave to search a tree, which only a few may do at once."""
        with anyio.move_on_after(_TURN_SECONDS) as waiting:
            await self._searches.acquire()
        if waiting.cancelled_caught:
            raise HTTPException(503, "the service is busy with other queries; try again soon", {"Retry-After": "2"})
        try:
            yield
        finally:
            self._searches.release()


async def _caches(request: Request) -> Caches:
    caches: Caches = request.app.state.caches
    return caches


TheCaches = Annotated[Caches, Depends(_caches)]


@dataclass(frozen=True)
class ServedResult:
    """A result whose `root` never changes, with its shards' files in `pool`. A `public` one hides its grammars.

    At an address that moves, `earlier` are the jobs whose results it showed within the grace period. Every byte that
    it gives has been checked, and its `mender` hears of each file that is missing or damaged.
    """

    caches: Caches
    account: str
    root: Store
    pool: Store
    public: bool = False
    earlier: Sequence[JobFolders] = ()
    mender: Mender | None = None

    @classmethod
    def of_jobs(
        cls, caches: Caches, database: Database, store: Store, account: str, jobs: Sequence[str], public: bool = False
    ) -> Self:
        """The first job's result, with the others' behind it."""
        first, *earlier = (JobFolders(store, account, job) for job in jobs)
        return cls(caches, account, first.root, first.pool, public, earlier, Mender(database, account, first.job))

    @property
    def mark(self) -> str:
        """Tells this result from the others at its address, and gives nothing else away."""
        return hashlib.sha256(self.root.location.encode()).hexdigest()[:12]

    def with_earlier(self) -> Iterator["ServedResult"]:
        yield self
        for folders in self.earlier:
            mender = self.mender and replace(self.mender, job=folders.job)
            yield replace(self, root=folders.root, pool=folders.pool, earlier=(), mender=mender)

    async def catalogue(self) -> ResultIndex:
        return await self.caches.catalogues.get(self.root.location, self._read_catalogue)

    async def manifest(self) -> Manifest:
        """The public manifest, for exports. If the store has lost it, this waits for the mend."""
        file = (await self.catalogue()).manifest
        key = self.root.location, file
        return await self.caches.manifests.get(key, lambda: once_mended(partial(self._read_manifest, file)))

    async def find(self, path: str) -> ResultFile | None:
        """The manifest, or a file that it lists. No other path reaches the store."""
        catalogue = await self.catalogue()
        if not (self.public and path == MANIFEST):
            return catalogue.find(path)
        stored = await self._stored(catalogue.manifest, range(catalogue.manifest.bytes))
        return await self.caches.public_manifests.get(
            self.root.location, lambda: (ResultFile(MANIFEST, *digest(public_manifest(stored))), _OVERHEAD_BYTES)
        )

    async def pieces(self, file: ResultFile, part: range) -> Iterator[bytes]:
        """Part of what `find` gave. The iterator reads the store."""
        if not (self.public and file.path == MANIFEST):
            return await self._stored(file, part)
        own = (await self.catalogue()).manifest
        return _within(part, public_manifest(await self._stored(own, range(own.bytes))))

    async def search(self, file: ResultFile, look: Callable[[TreeFile], _Found]) -> _Found:
        """Look through a shard's tree, in a thread."""
        tree = partial(self.caches.trees.get, (self.pool.location, file), lambda: self._read_tree(file))
        # Loaded and let go, so that no turn waits for the store, and no request holds a tree while it waits for one.
        await tree()
        async with self.caches.turn():
            return await anyio.to_thread.run_sync(look, await tree())

    async def streets(self, file: ResultFile) -> list[Street]:
        def read() -> tuple[list[Street], int]:
            return read_streets(self.whole(file), file.path), _PARSED_GROWTH * file.bytes + _OVERHEAD_BYTES

        return await self.caches.streets.get((self.pool.location, file), read)

    async def vouch_for(self, pool: "S3Store", file: ResultFile) -> None:
        """Check a file that S3 will send itself. It is read only if S3's own checksum cannot tell, and then once."""

        def look() -> "Look":
            with self._watching(file.path):
                return pool.look(file.path)

        found = await promptly(look)
        if found.sha256 != file.sha256:
            await self._measured(file, found.tag)

    def whole(self, file: ResultFile) -> bytes:
        """A whole file, as it is stored. This blocks."""
        with self._watching(file.path):
            return read_checked(self._place(file), file.path, file.sha256)

    def copy(self, file: ResultFile) -> Spool:
        """The same, for a file that may be too large to hold."""
        with self._watching(file.path):
            return checked_copy(self._place(file), file.path, file.sha256)

    async def _stored(self, file: ResultFile, part: range) -> Iterator[bytes]:
        is_one_block = file.bytes <= BLOCK_BYTES
        blocks = Blocks(file.bytes, bytes.fromhex(file.sha256)) if is_one_block else await self._measured(file)

        def pieces() -> Iterator[bytes]:
            with self._watching(file.path):
                yield from blocks.read(self._place(file), file.path, part)

        return pieces()

    async def _measured(self, file: ResultFile, tag: str = "") -> Blocks:
        """With an object's `tag`, it is read again once it has changed."""

        def measure() -> tuple[Blocks, int]:
            with self._watching(file.path):
                blocks = Blocks.measure(self._place(file), file.path, file.sha256)
            return blocks, len(blocks.hashes) + _BLOCKS_OVERHEAD_BYTES

        return await self.caches.blocks.get((self._place(file).location, file, tag), measure)

    def _place(self, file: ResultFile) -> Store:
        return self.root if file.path in ROOT_FILES else self.pool

    def _watching(self, path: str) -> AbstractContextManager[None]:
        return self.mender.watching(path) if self.mender else nullcontext()

    def _read_catalogue(self) -> tuple[ResultIndex, int]:
        with self._watching(MANIFEST):
            try:
                catalogue = ResultIndex(self.root.stream(MANIFEST))
            except (ValueError, KeyError, TypeError) as error:
                raise DamagedFileError(f"{self.root.location}/{MANIFEST} is damaged: {error!r}") from error
            if self.mender and self.mender.manifest_hash() not in (None, catalogue.manifest.sha256):
                raise damaged(self.root, MANIFEST)
        return catalogue, catalogue.bytes + _OVERHEAD_BYTES

    def _read_manifest(self, file: ResultFile) -> tuple[Manifest, int]:
        manifest = Manifest.parse(public_manifest(self.copy(file)), MANIFEST)
        return manifest, min(file.bytes, 2 * HELD_BYTES) + _SHARD_BYTES * len(manifest.shards) + _OVERHEAD_BYTES

    def _read_tree(self, file: ResultFile) -> tuple[TreeFile, int]:
        tree = TreeFile(self.whole(file))
        return tree, tree.bytes + tree.order.nbytes + _OVERHEAD_BYTES


def _within(part: range, pieces: Iterator[bytes]) -> Iterator[bytes]:
    start = 0
    for piece in pieces:
        if wanted := piece[max(0, part.start - start) : max(0, part.stop - start)]:
            yield wanted
        start += len(piece)


async def find_result(
    caches: TheCaches, database: TheDatabase, store: TheStore, caller: Caller, job: CallersJob
) -> ServedResult:
    if job.state != "succeeded":
        raise HTTPException(409, f"a job has a result once it has succeeded, and this one's state is {job.state}")
    return ServedResult.of_jobs(caches, database, store, caller.id, [job.id])


CallersResult = Annotated[ServedResult, Depends(find_result)]
