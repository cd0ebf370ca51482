"""The check before a manifest is published: the store may have lost a file since its shard was built or found."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from cityloom import pipeline
from cityloom.storage import Store
from cityloom.storage.manifest import ShardRecord

_log = logging.getLogger(__name__)
_THREADS = 8


def mend(plan: pipeline.Plan, records: Sequence[ShardRecord], pool: Store) -> list[ShardRecord]:
    """Build again each task that is not whole. The loss is the platform's fault, so its cost stays what it was."""
    shared_size = cache(pool.size)

    def is_whole(record: ShardRecord) -> bool:
        return all(pool.size(file.path) == file.bytes for file in record.files) and all(map(shared_size, record.shared))

    with ThreadPoolExecutor(_THREADS) as threads:
        lost = [index for index, whole in enumerate(threads.map(is_whole, records)) if not whole]
    mended = list(records)
    for index in lost:
        what = "shard" if index < plan.shards else "overview"
        _log.warning("%s %d has lost a file in %s, and is built again", what, index, pool.location)
        as_charged = {"energy": records[index].energy, "reused": records[index].reused}
        again = pipeline.build_task(plan, index, partial(map, mended.__getitem__), pool)
        mended[index] = again.model_copy(update=as_charged)
    return mended
