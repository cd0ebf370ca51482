"""`cityloom worker`, except that it builds nothing for the account in STAND_IN_ACCOUNT.

Redis still hears all that it would of a default shard: the claim, a pin for each file, and a record of the true size.
The pins go in one batch, and so share a write to disk, as those of many workers do on a busy Redis.
"""

import hashlib
import os

from cityloom import cli
from cityloom.accounts.folders import JobFolders
from cityloom.scheduler import jobs, tasks
from cityloom.scheduler.database import Database
from cityloom.scheduler.tasks import Task
from cityloom.workers import attempt
from cityloom.workers.steps import Report, run_step

_OWN_FILES, _SHARED_FILES = 7, 4
_RECORD, _BYTES = "x" * 1900, 2_000_000


def _stand_in(database: Database, folders: JobFolders, task: Task) -> Report:
    if task.account != os.environ["STAND_IN_ACCOUNT"] or task.step == "plan":
        return run_step(database, folders, task)
    if task.step == "finish":
        job = jobs.status(database, task.account, task.job)
        shards = sum(1 for _ in tasks.records(database, task.job, range(job.shards.total if job else 0)))
        return lambda: tasks.finished(database, task, shards * _BYTES, [])
    with database.connection() as redis, redis.pipeline(transaction=False) as batch:
        pin = database.script("retention/pin").sha
        for number, folder in enumerate([task.region] * _OWN_FILES + ["shared"] * _SHARED_FILES):
            digest = hashlib.sha256(f"{folder} {number}".encode()).hexdigest()[:16]
            batch.evalsha(pin, 0, task.account, task.job, f"shards/{folder}/exterior-{digest}.glb")
        batch.execute()
    return lambda: tasks.built(database, task, 1, _BYTES, _RECORD)


if __name__ == "__main__":
    vars(attempt)["run_step"] = _stand_in
    cli.main()
