"""A finished result as routes see it, whoever may read it and however they found it."""

import hashlib
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated, Self

import anyio
from fastapi import Depends, HTTPException, Request

from cityloom.accounts.folders import JobFolders
from cityloom.api.context import Caller, CallersJob, TheStore
from cityloom.api.shelf import Shelf
from cityloom.errors import MissingFileError
from cityloom.results.catalogue import Catalogue, Entry, public_manifest
from cityloom.results.treefile import TreeFile
from cityloom.storage import Store
from cityloom.storage.manifest import MANIFEST, ROOT_FILES, digest

_SHELF_BYTES = 256_000_000
_OVERHEAD_BYTES = 4_000
_SEARCHES = 2
_TURN_SECONDS = 5


class Shelves:
    """One process's memory of results. Nothing here says who may read one: each request settles that first."""

    def __init__(self) -> None:
        self.catalogues = Shelf[Catalogue](_SHELF_BYTES, threads=8)
        self.public_manifests = Shelf[Entry](_SHELF_BYTES // 16, threads=4)
        self.trees = Shelf[TreeFile](_SHELF_BYTES, threads=2)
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


async def _shelves(request: Request) -> Shelves:
    shelves: Shelves = request.app.state.shelves
    return shelves


TheShelves = Annotated[Shelves, Depends(_shelves)]


@dataclass(frozen=True)
class Served:
    """A result whose `root` never changes, with its shards' files in `pool`. A `public` one hides its grammars.

    At an address that moves, `earlier` are the jobs whose results it showed within the grace period.
    """

    shelves: Shelves
    account: str
    root: Store
    pool: Store
    public: bool = False
    earlier: Sequence[JobFolders] = ()

    @classmethod
    def of_jobs(cls, shelves: Shelves, store: Store, account: str, jobs: Sequence[str], public: bool = False) -> Self:
        """The first job's result, with the others' behind it."""
        first, *earlier = (JobFolders(store, account, job) for job in jobs)
        return cls(shelves, account, first.root, first.pool, public, earlier)

    @property
    def mark(self) -> str:
        """Tells this result from the others at its address, and gives nothing else away."""
        return hashlib.sha256(self.root.location.encode()).hexdigest()[:12]

    def with_earlier(self) -> Iterator["Served"]:
        yield self
        for folders in self.earlier:
            yield Served(self.shelves, self.account, folders.root, folders.pool, self.public)

    async def catalogue(self) -> Catalogue:
        return await self.shelves.catalogues.get(self.root.location, self._read_catalogue)

    async def find(self, path: str) -> Entry | None:
        """The manifest, or a file that it lists. No other path reaches the store."""
        catalogue = await self.catalogue()
        if self.public and path == MANIFEST:
            return await self.shelves.public_manifests.get(self.root.location, self._measure_public_manifest)
        return catalogue.find(path)

    async def tree(self, file: Entry) -> TreeFile:
        return await self.shelves.trees.get((self.pool.location, file), lambda: self._read_tree(file))

    def stream(self, file: Entry, start: int) -> Iterator[bytes]:
        if not (self.public and file.path == MANIFEST):
            yield from (self.root if file.path in ROOT_FILES else self.pool).stream(file.path, start)
            return
        for piece in public_manifest(self.root.stream(MANIFEST)):
            if start < len(piece):
                yield piece[start:]
            start = max(0, start - len(piece))

    def _read_catalogue(self) -> tuple[Catalogue, int]:
        try:
            catalogue = Catalogue(self.root.stream(MANIFEST))
        except (ValueError, KeyError, TypeError) as error:
            raise MissingFileError(f"{self.root.location}/{MANIFEST} is damaged: {error!r}") from error
        return catalogue, catalogue.bytes + _OVERHEAD_BYTES

    def _measure_public_manifest(self) -> tuple[Entry, int]:
        hasher, size = hashlib.sha256(), 0
        for piece in public_manifest(self.root.stream(MANIFEST)):
            hasher.update(piece)
            size += len(piece)
        return Entry(MANIFEST, size, hasher.hexdigest()), _OVERHEAD_BYTES

    def _read_tree(self, file: Entry) -> tuple[TreeFile, int]:
        data = self.pool.read(file.path)
        if digest([data]) != (file.bytes, file.sha256):
            raise MissingFileError(f"{self.pool.location}/{file.path} is damaged: its hash is not the manifest's")
        tree = TreeFile(data)
        return tree, file.bytes + tree.order.nbytes + _OVERHEAD_BYTES


async def _callers_result(shelves: TheShelves, store: TheStore, caller: Caller, job: CallersJob) -> Served:
    if job.state != "succeeded":
        raise HTTPException(409, f"a job has a result once it has succeeded, and this one's state is {job.state}")
    return Served.of_jobs(shelves, store, caller.id, [job.id])


CallersResult = Annotated[Served, Depends(_callers_result)]
