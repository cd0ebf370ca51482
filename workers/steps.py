"""The pipeline's three steps, with their inputs read from the service's store."""

import json
from collections.abc import Callable
from functools import lru_cache

from cityloom import pipeline
from cityloom.accounts.folders import SPEC, JobFolders, plan_file
from cityloom.scheduler import tasks
from cityloom.scheduler.database import Database
from cityloom.scheduler.tasks import Task
from cityloom.specerrors import parse_spec
from cityloom.storage.manifest import ShardRecord
from cityloom.version import ENGINE_VERSION

#: Tells the scheduler how a task ended. It is kept apart from the work so that it alone can be repeated.
Report = Callable[[], None]


def run_step(database: Database, folders: JobFolders, task: Task) -> Report:
    """Do a task's work, and leave its files in the store."""
    return {"plan": _plan, "build": _build, "finish": _finish}[task.step](database, folders, task)


def _plan(database: Database, folders: JobFolders, task: Task) -> Report:
    plan = pipeline.plan(parse_spec(json.loads(folders.inputs.read(SPEC))))
    estimates = pipeline.estimate(plan)
    folders.inputs.write(plan_file(ENGINE_VERSION), [plan.to_bytes()])
    return lambda: tasks.planned(database, task, ENGINE_VERSION, estimates, plan.diagnostics)


def _build(database: Database, folders: JobFolders, task: Task) -> Report:
    record = pipeline.build(_stored_plan(folders), task.index, folders.pool, task.budget)
    text = record.model_dump_json(exclude_defaults=True)
    return lambda: tasks.built(database, task, record.energy, text)


def _finish(database: Database, folders: JobFolders, task: Task) -> Report:
    plan = _stored_plan(folders)
    records = map(ShardRecord.model_validate_json, tasks.records(database, task.job, plan.shards))
    manifest = pipeline.finish(plan, records, folders.pool, folders.root)
    return lambda: tasks.finished(database, task, manifest.diagnostics)


@lru_cache(maxsize=16)
def _stored_plan(folders: JobFolders) -> pipeline.Plan:
    return pipeline.Plan.from_bytes(folders.inputs.read(plan_file(ENGINE_VERSION)))
