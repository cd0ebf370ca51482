"""The worker process, and its three Celery tasks."""

import secrets
import socket

from celery import Celery

from cityloom.scheduler.broker import create_celery
from cityloom.scheduler.database import Database
from cityloom.scheduler.queues import PLAN_QUEUE, STEPS, engine_queue, task_name
from cityloom.storage import Store
from cityloom.version import ENGINE_VERSION
from cityloom.workers.attempt import attempt


def create_app(redis_url: str, store: Store) -> Celery:
    """The Celery app with its tasks. They differ only in name: the claim says what to do."""
    app, database = create_celery(redis_url), Database(redis_url)

    def run(task: str, token: str) -> None:
        attempt(database, store, task, token)

    for step in STEPS:
        app.task(name=task_name(step), shared=False)(run)
    return app


def run_worker(redis_url: str, store: Store, concurrency: int) -> int:
    """Work until SIGTERM, then finish the tasks in hand. Returns the exit code."""
    app = create_app(redis_url, store)
    app.conf.worker_hijack_root_logger = False
    worker = app.Worker(
        hostname=f"{secrets.token_hex(3)}@{socket.gethostname()}",
        queues=[PLAN_QUEUE, engine_queue(ENGINE_VERSION)],
        concurrency=concurrency,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    )
    worker.start()
    return worker.exitcode or 0
