"""The pipeline's steps, with their inputs read from the service's store."""

from collections.abc import Callable
from functools import lru_cache

from cityloom import pipeline
from cityloom.accounts.folders import SPEC, JobFolders, plan_file, spec_table
from cityloom.repository.resolving import load_plan, plan_job
from cityloom.scheduler import tasks
from cityloom.scheduler.database import Database
from cityloom.scheduler.tasks import Planned, Task
from cityloom.specerrors import parse_spec
from cityloom.storage.manifest import ShardRecord
from cityloom.version import ENGINE_VERSION

#: Tells the scheduler how a task ended. It is kept apart from the work so that it alone can be repeated.
Report = Callable[[], None]


def run_step(database: Database, folders: JobFolders, task: Task) -> Report:
    """Do a task's work, and leave its files in the store."""
    steps = {"plan": _plan, "build": _build, "finish": _finish, "estimate": _estimate}
    return steps[task.step](database, folders, task)


def _plan(database: Database, folders: JobFolders, task: Task) -> Report:
    plan = plan_job(database, folders.store, task.account, parse_spec(spec_table(folders.inputs.read(SPEC))))
    data, regions = plan.to_bytes(), [plan.region(shard) for shard in range(plan.shards)]
    planned = Planned(plan_file(data), pipeline.estimate(plan).by_shard, regions, plan.pins, plan.diagnostics)
    folders.inputs.write(planned.file, [data])
    return lambda: tasks.planned(database, task, ENGINE_VERSION, planned)


def _build(database: Database, folders: JobFolders, task: Task) -> Report:
    record = pipeline.build(_stored_plan(folders, task.plan), task.index, folders.pool, task.budget)
    text, size = record.model_dump_json(exclude_defaults=True), sum(file.bytes for file in record.files)
    return lambda: tasks.built(database, task, record.energy, size, text)


def _finish(database: Database, folders: JobFolders, task: Task) -> Report:
    plan = _stored_plan(folders, task.plan)
    records = map(ShardRecord.model_validate_json, tasks.records(database, task.job, plan.shards))
    manifest = pipeline.finish(plan, records, folders.pool, folders.root)
    return lambda: tasks.finished(database, task, manifest.totals.bytes, manifest.diagnostics)


def _estimate(database: Database, folders: JobFolders, task: Task) -> Report:
    plan = plan_job(database, folders.store, task.account, parse_spec(spec_table(tasks.asked_spec(database, task))))
    found = pipeline.estimate(plan)
    figures = {"shards": found.shards, "bytes": found.bytes, "energy": found.energy, "cpu_seconds": found.seconds}
    return lambda: tasks.estimated(database, task, ENGINE_VERSION, figures, plan.diagnostics)


@lru_cache(maxsize=16)
def _stored_plan(folders: JobFolders, file: str) -> pipeline.Plan:
    return load_plan(folders.inputs.read(file), folders.store, folders.account)
