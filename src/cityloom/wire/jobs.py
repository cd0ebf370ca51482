"""Jobs, as the API shows them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from cityloom.diagnostics import Diagnostic

State = Literal["queued", "planning", "running", "waiting_for_energy", "finishing", "succeeded", "failed", "cancelled"]


class Shards(BaseModel):
    """A job's progress. `total` is 0 until the job is planned."""

    total: int
    done: int


class JobEnergy(BaseModel):
    """What a job was thought to cost, holds for the shards that are out, and has paid."""

    estimated: int
    reserved: int
    charged: int


class Job(BaseModel):
    """A job as it stands."""

    id: str
    state: State
    shards: Shards
    energy: JobEnergy
    diagnostics: list[Diagnostic]
    fault: Literal["input", "service"] | None = Field(description="Why a job failed.")
    engine: str | None = Field(description="The engine version that planned the job, and alone builds it.")
    created_at: datetime
    resumes_at: datetime | None = Field(description="When a wait for energy ends; null where nothing refills.")
    ended_at: datetime | None
