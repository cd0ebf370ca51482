"""A whole job on this machine, with no server: the shards are built by a pool of processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from cityloom.assets.files import Files
from cityloom.diagnostics import Diagnostic
from cityloom.errors import CityloomError, InputError, OverBudgetError
from cityloom.pipeline.building import build
from cityloom.pipeline.finishing import finish
from cityloom.pipeline.planning import Plan, plan
from cityloom.results.destination import Destination
from cityloom.spec import Spec
from cityloom.specfile import load_spec, resolve_spec
from cityloom.storage import Store, open_store
from cityloom.storage.manifest import Manifest, ShardRecord

Progress = Callable[[int, int], None]
_job: tuple[Plan, Store]  # set only in the pool's processes


def generate(
    spec: Spec | Mapping[str, Any] | str | os.PathLike[str],
    dest: str | os.PathLike[str],
    workers: int | None = None,
    *,
    keep_old: bool = False,
    progress: Progress | None = None,
) -> Manifest:
    """Generate a spec, given as a file's path or as a table, into a folder or s3://bucket/prefix.

    An earlier result there stays whole until the new one is. Its shards' files are then deleted, unless `keep_old`
    is set. `progress` is called with the shards done and their total. As with any pool of processes, a script must
    call this under `if __name__ == "__main__":`, unless `workers` is 1.
    """
    file = Path(spec) if isinstance(spec, str | os.PathLike) else None
    if isinstance(spec, Mapping):
        spec = resolve_spec(dict(spec), Path())
    elif not isinstance(spec, Spec):
        spec = load_spec(Path(spec))
    return run(spec, file, Files(file.parent if file else Path()), open_store(dest), workers, keep_old, progress)


def run(
    spec: Spec,
    file: Path | None,
    files: Files,
    store: Store,
    workers: int | None,
    keep_old: bool,
    progress: Progress | None,
) -> Manifest:
    """Generate a checked spec. `file` is where it came from, for messages."""
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    with placed_in(file):
        job = plan(spec, files)
        with Destination(store, keep_old) as destination, threadpool_limits(1, "blas"):
            records = _build_within_budget(
                job, store, min(workers or cores(), job.shards), progress or (lambda *_: None)
            )
            return finish(job, records, store, destination)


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


def _build_within_budget(job: Plan, store: Store, workers: int, progress: Progress) -> list[ShardRecord]:
    records: list[ShardRecord] = []
    left = job.spec.max_energy
    progress(0, job.shards)
    try:
        with closing(_build_all(job, store, workers, lambda: left)) as built:
            for record in built:
                if left is not None and (left := left - record.energy) < 0:
                    raise OverBudgetError
                records.append(record)
                progress(len(records), job.shards)
    except OverBudgetError:
        problem = (
            f"the job needs more than {job.spec.max_energy:,} energy: {len(records):,} of {job.shards:,} shards fit"
        )
        raise InputError(Diagnostic("error", problem, key="max_energy")) from None
    return records


def _build_all(
    job: Plan, store: Store, workers: int, budget: Callable[[], int | None]
) -> Generator[ShardRecord, None, None]:
    """Every shard's record, in order. Once this is closed, no process is still writing."""
    if workers == 1:
        yield from (build(job, index, store, budget()) for index in range(job.shards))
        return
    window: deque[Future[ShardRecord]] = deque()
    pool = ProcessPoolExecutor(workers, initializer=_join_pool, initargs=(job, store))
    try:
        for index in range(job.shards):
            window.append(pool.submit(_build, index, budget()))
            if len(window) >= 4 * workers:
                yield window.popleft().result()
        while window:
            yield window.popleft().result()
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


def _build(index: int, budget: int | None) -> ShardRecord:
    return build(_job[0], index, _job[1], budget)
