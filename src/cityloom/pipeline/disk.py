"""Whether a job fits on its disk, found out before any of it is written."""

from collections.abc import Mapping

import numpy as np

from cityloom.pipeline.estimates import BUDGET, PROBE, estimate
from cityloom.pipeline.plans import Plan
from cityloom.publishing.destination import does_not_fit
from cityloom.storage.manifest import ShardRecord

#: Far more than a start shape is likely to take: a furnished tile of the library has a fraction of it.
_AMPLE_BYTES = 64_000_000
#: How many times too low an estimate from a few start shapes may be.
_DOUBT = 4
#: Of a whole result's bytes, what the web profile leaves at most: it shrinks only the meshes.
_WEB_SHARE = 0.3
#: What each task takes beyond its files' lengths: their last blocks, its folder and its part of the manifest.
_TASK_BYTES = 20_000


def surely_fits(plan: Plan, there: Mapping[int, ShardRecord], room: int) -> bool:
    """Known at no cost, which spares a small job the building of a sample."""
    return _due_starts(plan, there) * _AMPLE_BYTES <= room


def check_room(plan: Plan, there: Mapping[int, ShardRecord], room: int, place: str) -> None:
    """Raise an InputError if the tasks that are not `there` yet are likely to take more than `room` bytes."""
    if not (due := _due_starts(plan, there)):
        return
    held = sum(record.stored_bytes for record in there.values())
    extra = _TASK_BYTES * (len(plan.tasks) - len(there)) - held
    rough = estimate(plan, there, budget=2**53, most=PROBE)
    if _DOUBT * (rough.bytes + extra) <= room:
        return
    needed = estimate(plan, there, budget=max(BUDGET, 2 * PROBE * rough.energy // due)).bytes + extra
    if needed > room:
        raise does_not_fit(place, needed, room, what_would_fit(plan, (held + room) / (held + needed)))


def _due_starts(plan: Plan, there: Mapping[int, ShardRecord]) -> int:
    return int(np.count_nonzero(~np.isin(plan.source.shard_of_each(), list(there))))


def what_would_fit(plan: Plan, share: float) -> list[str]:
    spec, options = plan.spec, []
    starts = int(0.9 * share * len(plan.source.shard_of_each()))  # an estimate is good to about a tenth
    if starts:
        options.append(f"ask for about {plan.source.fewer(starts)}, which would fit")
    if spec.output.profile != "web" and share >= _WEB_SHARE:
        options.append('set profile = "web" under [output], for about a fifth of the size')
    return options
