"""An account's energy, as it stands. It moves only with its jobs' tasks, in lua/_energy.lua."""

from dataclasses import dataclass

from cityloom.scheduler.database import Database
from cityloom.wire.accounts import Balance


@dataclass(frozen=True)
class Ledger:
    """How a balance came about: `opening` and the `entries` add up to `balance`, which includes what is reserved."""

    opening: int
    entries: dict[str, int]
    balance: int


def balance(database: Database, account: str) -> Balance:
    return Balance(**database.run("balance", account))


def ledger(database: Database, account: str) -> Ledger:
    return Ledger(**database.run("ledger", account))
