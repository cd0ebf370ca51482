"""The worker process, and its Celery tasks."""

import logging
import secrets
import socket
from contextlib import suppress
from typing import Any

from celery import Celery, bootsteps, signals

from cityloom.scheduler import presence
from cityloom.scheduler.broker import create_celery
from cityloom.scheduler.database import Database, DatabaseError
from cityloom.scheduler.queues import PLAN_QUEUE, STEPS, engine_queue, task_name
from cityloom.settings import WorkerSettings
from cityloom.storage import Store
from cityloom.version import ENGINE_VERSION
from cityloom.workers.attempt import attempt
from cityloom.workers.patience import PatientDatabase

_log = logging.getLogger(__name__)


def create_app(redis_url: str, store: Store) -> Celery:
    """The Celery app with its tasks. They differ only in name: the claim says what to do."""
    app, database = create_celery(redis_url), PatientDatabase(redis_url)

    def run(task: str, token: str) -> None:
        attempt(database, store, task, token)

    for step in STEPS:
        app.task(name=task_name(step), shared=False)(run)
    return app


def run_worker(settings: WorkerSettings, store: Store, concurrency: int) -> int:
    """Work until SIGTERM, then finish the tasks in hand. Returns the exit code."""
    database = Database(settings.redis_url)
    database.refuse_other_layout()
    app = create_app(settings.redis_url, store)
    name = f"{secrets.token_hex(3)}@{socket.gethostname()}"
    app.steps["consumer"].add(_presence(database, name, concurrency, settings))
    # Celery leaves logging alone if anything listens to this.
    signals.setup_logging.connect(lambda **arguments: None, weak=False)
    worker = app.Worker(
        hostname=name,
        queues=[engine_queue(ENGINE_VERSION), *([] if settings.retiring else [PLAN_QUEUE])],
        concurrency=concurrency,
        task_events=True,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    )
    worker.start()
    return worker.exitcode or 0


def _presence(database: Database, name: str, concurrency: int, settings: WorkerSettings) -> type[bootsteps.Step]:
    """Tell the scheduler of this worker from the loop that takes its messages, and so for as long as it takes them."""

    def announce() -> None:
        with suppress(DatabaseError):
            presence.announce(database, name, ENGINE_VERSION, concurrency, settings.retiring)
            if settings.health_file:
                settings.health_file.touch()

    class Presence(bootsteps.StartStopStep):
        requires = ("celery.worker.consumer.tasks:Tasks",)
        timer: Any = None

        def start(self, parent: Any) -> None:
            announce()
            self.timer = parent.timer.call_repeatedly(presence.ANNOUNCE_SECONDS, announce)
            _log.info("worker %s takes tasks of engine %s, %d at a time", name, ENGINE_VERSION, concurrency)

        def stop(self, parent: Any) -> None:
            if self.timer:
                self.timer.cancel()
                self.timer = None
                with suppress(DatabaseError):
                    presence.withdraw(database, name)
                _log.info("worker %s takes no more tasks, and finishes those in hand", name)

        shutdown = stop

    return Presence
