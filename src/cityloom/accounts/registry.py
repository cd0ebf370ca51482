"""Accounts and their tokens."""

import hashlib
import re
import secrets
from dataclasses import dataclass

from cityloom.errors import InputError
from cityloom.scheduler.database import Database

#: Lua's numbers are doubles, and this keeps sums of energy exact in them.
MOST_ENERGY = 10**12

_USERNAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


@dataclass(frozen=True)
class Account:
    """Keys and paths hold the `id`, never the name that a user chose."""

    id: str
    username: str


def create_account(database: Database, username: str, capacity: int, refill_per_hour: int) -> str:
    """Create an account with a full balance, and return its token, which cannot be read again."""
    if not _USERNAME.fullmatch(username):
        raise InputError("a name is 1 to 64 ASCII letters, digits, '.', '_' or '-', and begins with a letter or digit")
    if not 1 <= capacity <= MOST_ENERGY:
        raise InputError(f"the capacity must be from 1 to {MOST_ENERGY:,}")
    if not 0 <= refill_per_hour <= MOST_ENERGY:
        raise InputError(f"the refill per hour must be from 0 to {MOST_ENERGY:,}")
    token = f"clm_{secrets.token_urlsafe(32)}"
    if not database.run("create_account", secrets.token_hex(12), username, capacity, refill_per_hour, _digest(token)):
        raise InputError(f"there is already an account named {username!r}")
    return token


def authenticate(database: Database, token: str) -> Account | None:
    """The account that holds this token, if any does."""
    found = database.run("authenticate", _digest(token))
    return None if found is None else Account(**found)


def _digest(token: str) -> str:
    # A token is 256 random bits, so a fast unsalted hash gives nothing away, and can be looked up.
    return hashlib.sha256(token.encode()).hexdigest()
