"""Jobs, estimates and the ledger, as the API shows them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from cityloom.base.diagnostics import Diagnostic
from cityloom.storage.manifest import Pin
from cityloom.wire.accounts import MOST_ENERGY
from cityloom.wire.common import Form, Page

State = Literal["queued", "planning", "running", "waiting_for_energy", "finishing", "succeeded", "failed", "cancelled"]


class Shards(BaseModel):
    """A job's progress. `total` is 0 until the job is planned."""

    total: int
    done: int
    reused: int = Field(description="Those of `done` that an earlier job had built, and that cost nothing.")


class JobEnergy(BaseModel):
    """What a job was thought to cost, holds for the shards that are out, has paid, and may pay at most."""

    estimated: int
    reserved: int
    charged: int
    max: int | None


class Summary(BaseModel):
    """A job's spec in brief."""

    kind: str = Field(description="The spec's table: `town`, `grid`, `object`, `footprints` or `osm`.")
    goal: str
    size: str = Field(description='For people: "12 × 9 tiles", "3 variants", or the name of a file.')
    seed: int
    interiors: bool


class ListedJob(BaseModel):
    """A job as a list shows it."""

    id: str
    owner: str
    state: State
    summary: Summary
    shards: Shards
    energy: JobEnergy
    bytes: int = Field(description="Of the shards that are done, and in the end of the whole result.")
    retries: int
    schedule: str | None = Field(None, description="The schedule that it is a run of.")
    run: int | None = Field(None, description="Its number in that schedule's history.")
    fault: Literal["input", "service"] | None = Field(description="Why a job failed.")
    waiting_for: Literal["worker", "scheduler", "store", "redis"] | None = Field(
        description="The part that holds it up."
    )
    engine: str | None = Field(description="The engine version that planned the job, and alone builds it.")
    created_at: datetime
    resumes_at: datetime | None = Field(description="When a wait for energy ends; null where nothing refills.")
    ended_at: datetime | None
    expires_at: datetime | None = Field(None, description="When the service deletes it; null while it is kept.")


class Job(ListedJob):
    """A job as it stands."""

    diagnostics: list[Diagnostic]
    grammars: list[Pin] = Field(description="The versions that it pinned in the repository.")
    rebuilt: dict[str, int] = Field(description="Why the shards that are not reused are built, and how many for each.")
    repeats: str | None = Field(None, description="The job that it was asked to repeat, which may be gone.")


class ShardMap(BaseModel):
    """Which of a job's shards are done."""

    total: int
    done: str = Field(description="A bit a shard, in base64. Shard 0 is the highest bit of the first byte.")
    regions: list[tuple[int, int]] | None = Field(description="Each shard's region, unless they were not asked for.")


class Retry(Form):
    """What a retry changes."""

    max_energy: int | None = Field(None, ge=1, le=2**53, description="For the whole job, with what it has spent.")


class Repeat(Form):
    """What a repeat changes."""

    max_energy: int | None = Field(None, ge=1, le=2**53, description="By default, that of the job.")


class PendingEstimate(BaseModel):
    """An estimate that a worker has yet to make."""

    id: str


class Estimate(BaseModel):
    """What a spec would take."""

    id: str
    shards: int
    reused: int = Field(description="How many of the shards would be reused, at no energy and no time.")
    bytes: int
    energy: int
    cpu_seconds: float = Field(description="On one core of the worker that made the estimate.")
    seconds: float | None = Field(
        description="On the live workers, with the wait for your refill. Null if there is none of either."
    )
    diagnostics: list[Diagnostic]


class Grant(Form):
    """Energy that an operator gives."""

    amount: int = Field(ge=1, le=MOST_ENERGY)


class LedgerEntry(BaseModel):
    """What one job or grant has added to a balance."""

    kind: Literal["job", "grant"]
    id: str
    amount: int = Field(description="Negative for a job, and growing while it runs.")
    at: datetime = Field(description="When it first changed the balance.")
    deleted: bool = Field(False, description="Whether it is of a job that has since been deleted.")


class LedgerPage(Page[LedgerEntry]):
    """Part of a ledger, newest first. `opening` and the entries of all pages add up to `balance`."""

    opening: int = Field(description="The starting balance, all refills, and entries too old to be listed.")
    balance: int = Field(description="What is available and what is reserved.")
