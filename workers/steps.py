"""The pipeline's steps, with their inputs read from the service's store."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from cityloom import pipeline
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError, MissingFileError
from cityloom.base.versions import ENGINE_VERSION
from cityloom.geometry.globe import Origin
from cityloom.pipeline.estimates import Forecast
from cityloom.pipeline.overviews import build_overview
from cityloom.pipeline.plans import origin_of_plan
from cityloom.pipeline.records import TaskRecords
from cityloom.pipeline.reuse import Reuse, find_among, find_reusable
from cityloom.scheduler import mends, tasks
from cityloom.scheduler.energy import allowance
from cityloom.scheduler.folders import JobFolders, plan_file, repeated_plan, spec_table
from cityloom.scheduler.jobs import earlier_plans
from cityloom.scheduler.runs import job_spec
from cityloom.scheduler.tasks import Planned, Task
from cityloom.service.db.database import Database
from cityloom.service.repository import uploads
from cityloom.service.repository.resolver import load_plan, plan_again, plan_job
from cityloom.service.retention.pins import PinningPool
from cityloom.spec.parser import parse_spec
from cityloom.storage.store import Pool, Store
from cityloom.workers.admission import processor_time, refusals
from cityloom.workers.mends import SparingRoot, mend, restore
from cityloom.workers.records import Records, store_reuse

#: Tells the scheduler how a task ended. It is kept apart from the work, whose faults are judged differently.
Report = Callable[[], None]
_log = logging.getLogger(__name__)


def run_step(database: Database, folders: JobFolders, task: Task) -> Report:
    """Do a task's work, and leave its files in the store."""
    steps = {"plan": _plan, "build": _build, "finish": _finish, "estimate": _estimate, "mend": _mend}
    return steps[task.step](database, folders, task)


def _plan(database: Database, folders: JobFolders, task: Task) -> Report:
    origin = earlier_origin(database, folders)
    with processor_time(limits.PLANNING_SECONDS):
        if task.plan:  # The job was handed over by another engine version.
            plan = plan_again(folders.read_hashed(task.plan), folders.store, task.account, origin)
        elif repeated := repeated_plan(given := job_spec(database, folders)):
            plan = plan_again(repeated, folders.store, task.account, origin)
        else:
            plan = plan_job(database, folders.store, task.account, parse_spec(spec_table(given)), origin)
    if not task.force:
        tasks.join(database, task, plan.dependencies.kin, plan.dependencies.twin)
    reuse, found, refused = _foresee(database, task, plan, PinningPool(database, folders))
    if refused:
        raise InputError(*refused)
    data = plan.to_bytes()
    planned = Planned(
        file=plan_file(data),
        stages=[len(stage) for stage in plan.stages],
        estimates=[*found.by_shard, *found.by_overview],
        regions=[plan.region(index) for index in plan.tasks],
        reuse=store_reuse(folders, reuse),
        reused={index: record.stored_bytes for index, record in reuse.records.items()},
        rebuilt=reuse.reasons,
        pins=plan.pins,
        diagnostics=plan.diagnostics,
    )
    if findings := plan.source.findings:
        for path in findings.shares.paths(""):
            _shares(folders, planned.file).write(path, list(findings.shares.stream(path)))
    folders.inputs.write(planned.file, [data])
    return lambda: tasks.planned(database, task, ENGINE_VERSION, planned)


def _foresee(
    database: Database, task: Task, plan: pipeline.Plan, pool: Pool
) -> tuple[Reuse, Forecast, list[Diagnostic]]:
    """What a job would reuse, what the rest would take, and why it could not finish."""
    # Damage is the service's fault, so those shards cost nothing: finishing builds them again.
    reuse = find_reusable(plan, pool, task.force, even_damaged=True)
    with processor_time(limits.PLANNING_SECONDS):
        found = pipeline.estimate(plan, reuse.records)
    return reuse, found, list(refusals(plan, found, allowance(database, task.account)))


def _build(database: Database, folders: JobFolders, task: Task) -> Report:
    plan, pool = _stored_plan(folders, task.plan), PinningPool(database, folders)
    records = _records(database, folders, task.reuse)
    # Only among receipts that were paid for: the pool may also hold this task's own earlier try.
    found = find_among(plan, task.index, task.receipts.split(), records.read, pool)
    if found is None and not task.budget:
        return lambda: tasks.overrun(database, task)
    if task.index < plan.shards:
        record = found or pipeline.build(plan, task.index, pool, task.budget)
    else:
        record = found or build_overview(plan, task.index, records.read, pool, task.budget)
    return lambda: tasks.built(database, task, record)


def _finish(database: Database, folders: JobFolders, task: Task) -> Report:
    plan, pool = _stored_plan(folders, task.plan), PinningPool(database, folders)
    records = Records(database, folders, task.reuse)
    whole = TaskRecords(records.read(plan.tasks))
    mend(plan, whole, pool)
    reasons = tasks.reasons_for(sum(not whole[shard].reused for shard in range(plan.shards)), records.reasons)
    root = SparingRoot(folders)
    manifest = pipeline.finish(plan, whole.values(), pool, root, reasons)
    return lambda: tasks.finished(database, task, manifest.totals.bytes, manifest.diagnostics, root.manifest_hash)


def _mend(database: Database, folders: JobFolders, task: Task) -> Report:
    def plan() -> pipeline.Plan:
        with uploads.noting_losses(database):
            return _stored_plan(folders, task.plan)

    sound = restore(folders, mends.manifest_hash(database, task.job), plan, mends.wanted(database, task))
    return lambda: mends.mended(database, task, sound)


def _estimate(database: Database, folders: JobFolders, task: Task) -> Report:
    spec = parse_spec(spec_table(tasks.asked_spec(database, task)))
    with processor_time(limits.PLANNING_SECONDS):
        plan = plan_job(database, folders.store, task.account, spec)
    _, found, refused = _foresee(database, task, plan, folders.pool)
    figures = {
        "shards": found.shards,
        "reused": found.reused,
        "bytes": found.bytes,
        "energy": found.energy,
        "cpu_seconds": found.seconds,
    }
    return lambda: tasks.estimated(database, task, ENGINE_VERSION, figures, [*refused, *plan.diagnostics])


def _shares(folders: JobFolders, plan: str) -> Store:
    """Stored jobs have this name for it, whatever their source."""
    return folders.inputs.child(f"{plan}-footprints")


#: A job's overviews would otherwise each read all the records that it reuses.
_records = lru_cache(maxsize=2)(Records)


@lru_cache(maxsize=16)
def _stored_plan(folders: JobFolders, file: str) -> pipeline.Plan:
    return load_plan(folders.read_hashed(file), folders.store, folders.account, _shares(folders, file))


def earlier_origin(database: Database, folders: JobFolders) -> Origin | None:
    """That of the job's own former plan, or else of the result at its schedule's address."""
    for job, plan in earlier_plans(database, folders.job):
        try:
            if origin := origin_of_plan(replace(folders, job=job).read_hashed(plan)):
                return origin
        except (MissingFileError, ValueError) as error:
            # To fail would stop a schedule for good, since only a run that succeeds moves its address.
            _log.warning("job %s cannot keep the origin of job %s: %s", folders.job, job, error)
    return None
