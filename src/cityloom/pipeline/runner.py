"""A whole job on this machine, with no server: shards and overviews are built by a pool of processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from threadpoolctl import threadpool_limits

from cityloom.assets.files import Files
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import CityloomError, InputError, OverBudgetError
from cityloom.geometry.globe import Origin
from cityloom.pipeline.disk import check_room, surely_fits
from cityloom.pipeline.overviews import build_task
from cityloom.pipeline.plans import Plan, plan
from cityloom.pipeline.records import TaskRecords
from cityloom.pipeline.reuse import Reuse, find_reusable
from cityloom.pipeline.root_files import finish
from cityloom.publishing.destination import Destination
from cityloom.publishing.ownership import Author
from cityloom.spec.files import GivenSpec, given_spec
from cityloom.spec.tables import Spec
from cityloom.storage.location import open_store
from cityloom.storage.manifest import Manifest, ShardRecord
from cityloom.storage.store import Store

Progress = Callable[[int, int], None]
_job: tuple[Plan, Store]  # set only in the pool's processes


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class RunOptions:
    """How to run, as `generate` describes. `waiting` is called if another run is writing to the same place."""

    workers: int | None = None
    force: bool = False
    keep_old: bool = False
    progress: Progress = _ignore
    waiting: Callable[[], None] = _ignore
    #: Whether the user named the place. If not, what the spec did not make there raises a TakenError.
    is_named: bool = True


def generate(
    spec: GivenSpec,
    dest: str | os.PathLike[str],
    workers: int | None = None,
    *,
    force: bool = False,
    keep_old: bool = False,
    progress: Progress | None = None,
) -> Manifest:
    """Generate a spec, given as a file's path or as a table, into a folder or s3://bucket/prefix.

    Shards that are already there and still right are reused, unless `force` is set. An earlier result stays whole
    until the new one is. Its other files are then deleted, in a bucket one generation later, unless `keep_old` is set.
    `progress` is called with the shards done and their total. As with any pool of processes, a script must call this
    under `if __name__ == "__main__":`, unless `workers` is 1.
    """
    spec, file = given_spec(spec)
    options = RunOptions(workers, force, keep_old, progress or _ignore)
    return run(spec, file, Files(file.parent if file else Path()), open_store(dest), options)


def run(spec: Spec, file: Path | None, files: Files, store: Store, options: RunOptions) -> Manifest:
    """Generate a checked spec. `file` is where it came from, for messages."""
    if options.workers is not None and options.workers < 1:
        raise InputError(f"workers must be at least 1, not {options.workers}")
    author = Author(spec, file)
    destination = Destination(store, options.keep_old, options.waiting, None if options.is_named else author)
    with placed_in(file):
        # Planning comes before the lock, so that a bad spec neither waits nor makes a folder.
        if spec.reads_files or not options.is_named:
            destination.check()
        job = plan(spec, files, None, None, origin := kept_origin(spec, destination))
        with destination, threadpool_limits(1, "blas"):
            if (latest := kept_origin(spec, destination)) != origin:  # another run has published meanwhile
                job = plan(spec, files, None, None, latest)
            reuse = find_reusable(job, store, options.force)
            _make_room(job, store, destination, reuse, options.force)
            _build_within_budget(job, destination.guarded(), reuse.records, options)
            return finish(job, reuse.records.values(), store, destination, reuse.reasons, author.mark(store))


def kept_origin(spec: Spec, destination: Destination) -> Origin | None:
    """For a spec that names no origin, that of the result which a checked destination holds."""
    is_open = bool(spec.subject.paths) and not spec.output.origin
    return destination.earlier.surveyed_origin if destination.earlier and is_open else None


def _make_room(job: Plan, store: Store, destination: Destination, reuse: Reuse, force: bool) -> None:
    """Clear what unfinished runs left and this one cannot use. A job that would not fit even so changes nothing."""
    leftovers = destination.leftovers(reuse.paths())
    room = destination.room(leftovers)
    if room is not None and not surely_fits(job, reuse.records, room):
        if force:  # a file that comes out the same takes the place of the one that is there
            reuse = find_reusable(job, store)
            leftovers = destination.leftovers(reuse.paths())
        check_room(job, reuse.records, destination.room(leftovers) or 0, store.location)
    destination.clear(leftovers)


@contextmanager
def placed_in(file: Path | None) -> Iterator[None]:
    """Name a spec's file in the errors that point at one of its keys."""
    try:
        yield
    except InputError as error:
        error.diagnostics = [
            replace(found, file=str(file)) if found.key and file else found for found in error.diagnostics
        ]
        raise


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _build_within_budget(job: Plan, store: Store, records: TaskRecords, options: RunOptions) -> None:
    """Build each task that has no record, and add its record."""
    left = job.spec.max_energy
    due = [[index for index in stage if index not in records] for stage in job.stages]
    done, workers = job.shards - len(due[0]), min(options.workers or cores(), max(map(len, due)))
    options.progress(done, job.shards)
    try:
        with closing(_build_all(job, due, records, store, workers, lambda: left)) as built:
            for index, record in zip(chain(*due), built, strict=True):
                if left is not None and (left := left - record.energy) < 0:
                    raise OverBudgetError
                records[index] = record
                if index < job.shards:
                    options.progress(done := done + 1, job.shards)
    except OverBudgetError:
        problem = f"the job needs more than {job.spec.max_energy:,} energy: {done:,} of {job.shards:,} shards fit"
        problem += ", but not the overviews above them" if done == job.shards else ""
        raise InputError(Diagnostic("error", problem, key="max_energy")) from None


def _build_all(
    job: Plan,
    due: list[list[int]],
    records: Mapping[int, ShardRecord],
    store: Store,
    workers: int,
    budget: Callable[[], int | None],
) -> Generator[ShardRecord, None, None]:
    """Each due task's record, stage by stage, which the caller adds to `records`.

    Once this is closed, no process is still writing.
    """

    def build_here(index: int) -> ShardRecord:
        return build_task(job, index, partial(map, records.__getitem__), store, budget())

    def next_done() -> ShardRecord:
        index, future = window.popleft()
        return future.result() or build_here(index)

    if workers <= 1:
        yield from map(build_here, chain(*due))
        return
    window: deque[tuple[int, Future[ShardRecord | None]]] = deque()
    pool = ProcessPoolExecutor(workers, initializer=_join_pool, initargs=(job, store))
    try:
        for stage in due:
            for index in stage:
                children = {child: records[child] for child in job.children(index)}
                window.append((index, pool.submit(_build, index, children, budget())))
                if len(window) >= 4 * workers:
                    yield next_done()
            while window:
                yield next_done()
    except BrokenProcessPool:
        raise CityloomError("a worker process was killed; if memory ran out, set a smaller region_size") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _join_pool(job: Plan, store: Store) -> None:
    global _job
    _job = job, store
    threadpool_limits(1, "blas")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


class _NotSentError(Exception):
    """Mending a spoilt child takes its own children's records, which only the parent process has."""


def _build(index: int, children: Mapping[int, ShardRecord], budget: int | None) -> ShardRecord | None:
    def records(indices: Sequence[int]) -> list[ShardRecord]:
        if not children.keys() >= set(indices):
            raise _NotSentError
        return [children[child] for child in indices]

    with suppress(_NotSentError):
        return build_task(_job[0], index, records, _job[1], budget)
    return None
