"""A worker's side of a lease: claim a task, renew it, and report how it ended.

Every call is safe to repeat, and one with a stale token changes nothing.
"""

import json
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, cast

from cityloom.diagnostics import Diagnostic
from cityloom.errors import CityloomError
from cityloom.scheduler.database import Database, key
from cityloom.scheduler.queues import Step, engine_queue
from cityloom.storage.manifest import Pin

#: A region as job:J:regions holds it.
REGION = struct.Struct(">ii")

_MOST_DIAGNOSTICS = 100
_MOST_LETTERS = 2000
_MOST_ESTIMATE = 2**32 - 1
_RECORDS_A_READ = 500


class JobEndedError(CityloomError):
    """A job ended while a worker was still reading its state."""


@dataclass(frozen=True)
class Task:
    """One attempt at one step of a job.

    `index`, `region` and `budget` are a shard's, and empty for the free steps. `plan` names the job's stored plan.
    """

    id: str
    token: str
    account: str
    job: str
    step: Step
    index: int
    region: str
    budget: int
    plan: str
    lease_seconds: float


@dataclass(frozen=True)
class Planned:
    """What the scheduler keeps of a plan: the name of its file, and each shard's estimate and region."""

    file: str
    estimates: Sequence[int]
    regions: Sequence[tuple[int, int]]
    pins: Sequence[Pin] = ()
    diagnostics: Sequence[Diagnostic] = ()


def claim(database: Database, task: str, token: str, holder: str, engine: str) -> Task | None:
    """Take the task that a message names, or None if it is not to be run. `holder` is new for each message."""
    found = database.run("claim", task, token, holder, engine)
    return None if found is None else Task(**found)


def renew(database: Database, task: Task) -> bool:
    """Extend the lease, and say whether this attempt still holds it."""
    return bool(database.run("renew", task.id, task.token))


def planned(database: Database, task: Task, engine: str, plan: Planned) -> None:
    """Queue the plan's shards, of which there is at least one."""
    database.run(
        "planned",
        task.id,
        task.token,
        engine,
        engine_queue(engine),
        plan.file,
        struct.pack(f">{len(plan.estimates)}I", *(min(estimate, _MOST_ESTIMATE) for estimate in plan.estimates)),
        b"".join(REGION.pack(*region) for region in plan.regions),
        sum(plan.estimates),
        json.dumps([pin.model_dump() for pin in plan.pins]),
        _encode(plan.diagnostics),
    )


def built(database: Database, task: Task, cost: int, size: int, record: str) -> None:
    """Settle a shard whose files take `size` bytes, and keep its record for the finish."""
    database.run("built", task.id, task.token, cost, size, record)


def overrun(database: Database, task: Task) -> None:
    database.run("overrun", task.id, task.token)


def finished(database: Database, task: Task, size: int, diagnostics: Sequence[Diagnostic]) -> None:
    database.run("finished", task.id, task.token, size, _encode(diagnostics))


def estimated(
    database: Database, task: Task, engine: str, figures: Mapping[str, float], diagnostics: Sequence[Diagnostic]
) -> None:
    database.run("estimated", task.id, task.token, engine_queue(engine), json.dumps(figures), _encode(diagnostics))


def asked_spec(database: Database, task: Task) -> str:
    """The spec of an estimate."""
    with database.connection() as connection:
        spec = connection.get(key("job", task.job, "spec"))
    if spec is None:
        raise JobEndedError(f"estimate {task.job} has ended")
    return cast(str, spec)


def reject(database: Database, task: Task, cost: int, diagnostics: Sequence[Diagnostic]) -> None:
    """Fail the job for a fault in its input."""
    database.run("reject", task.id, task.token, cost, _encode(diagnostics))


def postpone(database: Database, task: Task, cause: Literal["outage", "store", "crash"]) -> None:
    """Hand the task back after a fault of the platform's: of Redis, of the store, or of the task itself."""
    database.run("postpone", task.id, task.token, cause)


def records(database: Database, job: str, shards: int) -> Iterator[str]:
    """The records of a job's shards, by index."""
    for start in range(0, shards, _RECORDS_A_READ):
        indices = [str(index) for index in range(start, min(start + _RECORDS_A_READ, shards))]
        with database.connection() as connection:
            batch = connection.hmget(key("job", job, "records"), indices)
        if None in batch:
            raise JobEndedError(f"job {job} has ended")
        yield from cast(list[str], batch)


def _encode(diagnostics: Sequence[Diagnostic]) -> bytes:
    errors_first = sorted(diagnostics, key=lambda found: found.severity != "error")
    kept = [
        replace(found, message=found.message[:_MOST_LETTERS], source=found.source[:_MOST_LETTERS])
        for found in errors_first[:_MOST_DIAGNOSTICS]
    ]
    if len(kept) < len(diagnostics):
        kept.append(Diagnostic("note", f"{len(diagnostics) - len(kept):,} more diagnostics are left out"))
    # A grammar can spell a lone surrogate, which the API could never send.
    return json.dumps([asdict(found) for found in kept], ensure_ascii=False).encode(errors="replace")
