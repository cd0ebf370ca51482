"""Read-only links to results. A link's secret names its job, and is stored only as a hash."""

import hashlib
import re
import secrets
from datetime import UTC, datetime
from typing import Any

from cityloom.accounts.refusals import ConflictError, NotFoundError
from cityloom.scheduler.database import Database
from cityloom.wire.results import Link, LinkForm

LINKS_PER_JOB = 100

_SECRET = re.compile(r"clk_(?P<job>[0-9a-f]{1,64})_[A-Za-z0-9_-]{43}")


def create_link(database: Database, account: str, job: str, form: LinkForm) -> tuple[Link, str]:
    """A new link, and its secret."""
    secret = f"clk_{job}_{secrets.token_urlsafe(32)}"
    made = database.run(
        "accounts/link_create",
        *(account, job, _digest(secret), secrets.token_hex(6), form.name, form.expires_in or "", LINKS_PER_JOB),
    )
    if made == "gone":
        raise NotFoundError("you have no job with this id")
    if made == "full":
        raise ConflictError(f"a job may have at most {LINKS_PER_JOB} links; revoke one first")
    return _link(made), secret


def list_links(database: Database, job: str) -> list[tuple[int, Link]]:
    """A job's live links, oldest first, each with a number that rises in that order."""
    return sorted((found["order"], _link(found)) for found in database.run("accounts/link_list", job))


def revoke_link(database: Database, job: str, link: str) -> None:
    if not database.run("accounts/link_revoke", job, link):
        raise NotFoundError("this job has no link with this id")


def open_link(database: Database, secret: str) -> tuple[str, str]:
    """The ids of the account and the job that a secret leads to."""
    parts = _SECRET.fullmatch(secret)
    if parts is None or (account := database.run("accounts/link_open", parts["job"], _digest(secret))) is None:
        raise NotFoundError("this link leads nowhere: it is wrong, expired or revoked, or its result is gone")
    return account, parts["job"]


def _link(record: dict[str, Any]) -> Link:
    created, expires = (record.get(field) for field in ("created_at", "expires_at"))
    return Link(id=record["id"], name=record["name"], created_at=_time(created), expires_at=expires and _time(expires))


def _time(milliseconds: Any) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
