"""Which workers are alive. Each queue's window follows the number of their processes."""

from cityloom.scheduler.database import Database
from cityloom.scheduler.queues import PLAN_QUEUE, engine_queue

#: How often a worker announces itself.
ANNOUNCE_SECONDS = 3
_MISSED_ANNOUNCEMENTS = 5


def announce(database: Database, worker: str, engine: str, concurrency: int, retiring: bool = False) -> None:
    """Count a worker's processes, until it withdraws or falls silent. A retiring one neither plans nor estimates."""
    milliseconds = 1000 * ANNOUNCE_SECONDS * _MISSED_ANNOUNCEMENTS
    plan_queue = "" if retiring else PLAN_QUEUE
    database.run("announce", worker, engine, concurrency, plan_queue, engine_queue(engine), milliseconds)


def withdraw(database: Database, worker: str) -> None:
    database.run("withdraw", worker)
