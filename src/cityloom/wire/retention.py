"""What a collection is asked, and what it reports."""

from pydantic import BaseModel, Field

from cityloom.wire.common import Form


class CollectRequest(Form):
    dry_run: bool = Field(default=False, description="Change nothing, and report what would go.")


class Collected(BaseModel):
    """What went from one account, or would in a dry run."""

    account: str
    dry_run: bool
    jobs: list[str] = Field(default=[], description="The ids of the jobs that expired.")
    files: int = Field(default=0, description="Of all kinds, uploads and those jobs' own included.")
    bytes: int = 0
    uploads: int = 0
    waiting_files: int = Field(
        default=0, description="Those that nothing refers to, and whose grace period is not over."
    )
    waiting_bytes: int = 0
    problem: str | None = Field(default=None, description="Why the collection stopped before its end.")
