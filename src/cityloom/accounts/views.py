"""Accounts as their owners and the operators see them."""

import math
from datetime import UTC, datetime
from typing import Any

from cityloom.accounts.pages import page_of_index
from cityloom.accounts.registry import require_account
from cityloom.scheduler.database import Database
from cityloom.wire.accounts import Energy, Me
from cityloom.wire.common import Page

_LAST_MOMENT = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


def show_account(database: Database, username: str) -> Me:
    require_account(database, username)
    return _account(*database.run("accounts/show_accounts", username))


def list_accounts(database: Database, cursor: str | None, limit: int) -> Page[Me]:
    names, following = page_of_index(database, "accounts", cursor, limit)
    return Page(items=[_account(found) for found in database.run("accounts/show_accounts", *names)], next=following)


def _account(found: dict[str, Any]) -> Me:
    energy = Energy(**found["energy"])
    if "full_at" in found:
        energy.seconds_until_full = math.ceil((found["full_at"] - found["now"]) / 1000)
        # A huge capacity and a tiny refill can put it beyond the calendar.
        energy.full_at = datetime.fromtimestamp(min(found["full_at"] / 1000, _LAST_MOMENT), UTC)
    names = {field: sorted(found[field].values(), key=str.lower) for field in ("teams", "invitations")}
    return Me.model_validate(found | names | {"energy": energy})
