"""What an account can do with its jobs: submit, look and cancel."""

import hashlib
import json
import re
import secrets
from datetime import UTC, datetime

from cityloom.scheduler.database import Database
from cityloom.scheduler.queues import PLAN_QUEUE
from cityloom.wire.jobs import Job, JobEnergy, Shards

_JOB_ID = re.compile(r"[0-9a-f]{24}")
_LAST_MOMENT = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


def new_id() -> str:
    return secrets.token_hex(12)


def submit(
    database: Database,
    account: str,
    job: str,
    spec: bytes,
    max_energy: int | None = None,
    idempotency_key: str | None = None,
) -> str | None:
    """Queue `job`, whose spec is already stored, and return its id.

    For a key that was used before, return the earlier job's id, or None if that job had another spec.
    """
    idempotency = "" if idempotency_key is None else hashlib.sha256(idempotency_key.encode()).hexdigest()
    accepted: str | None = database.run(
        "submit", job, account, PLAN_QUEUE, max_energy or "", idempotency, hashlib.sha256(spec).hexdigest()
    )
    return accepted


def status(database: Database, account: str, job: str) -> Job | None:
    """The job, or None if this account has none of that id."""
    found = database.run("status", account, job) if _JOB_ID.fullmatch(job) else None
    if found is None:
        return None
    return Job(
        id=job,
        state=found["state"],
        shards=Shards(total=found["total"], done=found["done"]),
        energy=JobEnergy(estimated=found["estimated"], reserved=found["reserved"], charged=found["charged"]),
        diagnostics=json.loads(found["diagnostics"]),
        fault=found.get("fault"),
        engine=found.get("engine"),
        created_at=_moment(found["created_at"]),
        resumes_at=_moment(found["resumes_at"]) if "resumes_at" in found else None,
        ended_at=_moment(found["ended_at"]) if "ended_at" in found else None,
    )


def cancel(database: Database, account: str, job: str) -> None:
    """End the job, if it is this account's and has not ended."""
    if _JOB_ID.fullmatch(job):
        database.run("cancel", account, job)


def _moment(milliseconds: float) -> datetime:
    # A huge shard and a tiny refill can put `resumes_at` beyond the calendar.
    return datetime.fromtimestamp(min(milliseconds / 1000, _LAST_MOMENT), UTC)
