"""Creating, changing, running and deleting schedules."""

import json
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Response

from cityloom import limits
from cityloom.api.bodies import large_body
from cityloom.api.context import Caller, Paging, Submitting, TheDatabase, TheSettings
from cityloom.api.jobs import RequestKey
from cityloom.api.specs import SPEC_CONTENT
from cityloom.errors import InputError
from cityloom.repository import uploads
from cityloom.scheduler import runs, schedules
from cityloom.scheduler.database import Database
from cityloom.specerrors import parse_spec
from cityloom.wire.common import Page
from cityloom.wire.schedules import Rollback, Run, Schedule, ScheduleChange, ScheduleForm

router = APIRouter(prefix="/v1/schedules", tags=["schedules"])


def _callers_schedule(database: TheDatabase, caller: Caller, id: str) -> Schedule:
    return schedules.find(database, caller.id, id)


async def _terms(settings: TheSettings) -> schedules.Terms:
    return schedules.Terms(settings.schedules_per_account, settings.schedule_minutes)


CallersSchedule = Annotated[Schedule, Depends(_callers_schedule)]
_TheTerms = Annotated[schedules.Terms, Depends(_terms)]


def _given(database: Database, account: str, table: dict[str, Any]) -> schedules.Given:
    try:
        spec = parse_spec(table)
        uploads.require(database, account, named := uploads.of_spec(spec))
    except InputError as error:
        inside = (replace(found, key=f"spec.{found.key}".rstrip(".")) for found in error.diagnostics)
        raise InputError(*inside) from None
    return schedules.Given(spec, sorted(named))


@router.post("", status_code=201)
@large_body(limits.SPEC_BYTES)
def create_schedule(
    response: Response,
    database: TheDatabase,
    terms: _TheTerms,
    caller: Submitting,
    form: ScheduleForm,
    idempotency_key: RequestKey = None,
) -> Schedule:
    """Run a spec at the times of a cron expression. Its grammars are resolved and compiled by each run."""
    given = _given(database, caller.id, form.spec)
    made = schedules.create(database, caller.id, form, given, terms, idempotency_key)
    response.headers["Location"] = f"{router.prefix}/{made}"
    return schedules.find(database, caller.id, made)


@router.get("")
def list_schedules(database: TheDatabase, caller: Caller, page: Paging) -> Page[Schedule]:
    """Your schedules, newest first."""
    return schedules.listing(database, caller.id, page.cursor, page.limit)


@router.get("/{id}")
async def show_schedule(schedule: CallersSchedule) -> Schedule:
    """A schedule, with its next due times, its last run and its latest good result."""
    return schedule


@router.get("/{id}/spec", response_class=Response, responses={200: {"content": SPEC_CONTENT}})
def schedule_spec(database: TheDatabase, schedule: CallersSchedule) -> Response:
    """The spec that it runs, without the keys that have their defaults."""
    return Response(json.dumps(schedules.spec_of(database, schedule.id)), media_type="application/json")


@router.patch("/{id}")
@large_body(limits.SPEC_BYTES)
def change_schedule(
    database: TheDatabase, terms: _TheTerms, caller: Submitting, schedule: CallersSchedule, form: ScheduleChange
) -> Schedule:
    """Change the runs that have not started. It is a 409 unless `base_version` is the schedule's version."""
    given = None if form.spec is None else _given(database, caller.id, form.spec)
    schedules.change(database, caller.id, schedule, form, given, terms)
    return schedules.find(database, caller.id, schedule.id)


@router.post("/{id}/pause")
def pause_schedule(database: TheDatabase, caller: Caller, schedule: CallersSchedule) -> Schedule:
    """Let no more runs fall due. One that is under way goes on."""
    schedules.pause(database, caller.id, schedule.id)
    return schedules.find(database, caller.id, schedule.id)


@router.post("/{id}/resume")
def resume_schedule(database: TheDatabase, caller: Caller, id: str) -> Schedule:
    """Go on from the next due time. Nothing is made up for the pause."""
    schedules.resume(database, caller.id, id)
    return schedules.find(database, caller.id, id)


@router.post("/{id}/runs", status_code=202)
def run_schedule(
    response: Response, database: TheDatabase, caller: Submitting, id: str, idempotency_key: RequestKey = None
) -> Run:
    """Run it now, even while it is paused, or as soon as the run that is under way has ended."""
    run = runs.run_now(database, caller.id, id, idempotency_key)
    response.headers["Location"] = f"{router.prefix}/{id}/runs/{run.number}"
    return run


@router.get("/{id}/runs")
def schedule_history(database: TheDatabase, caller: Caller, id: str, page: Paging) -> Page[Run]:
    """Its last 200 runs, newest first."""
    return runs.history(database, caller.id, id, page.cursor, page.limit)


@router.get("/{id}/runs/{number}")
def show_run(database: TheDatabase, caller: Caller, id: str, number: Annotated[int, Path(ge=1, le=2**40)]) -> Run:
    """One run of its history."""
    return runs.find_run(database, caller.id, id, number)


@router.post("/{id}/rollback")
def roll_back_schedule(
    database: TheDatabase, caller: Caller, id: str, form: Rollback | None = None, idempotency_key: RequestKey = None
) -> Schedule:
    """Move its address to a kept run. The next run that succeeds moves it on again, so pause it to stay there."""
    runs.roll_back(database, caller.id, id, form.run if form else None, idempotency_key)
    return schedules.find(database, caller.id, id)


@router.delete("/{id}", status_code=204)
def delete_schedule(database: TheDatabase, caller: Caller, schedule: CallersSchedule) -> None:
    """End a schedule, its address and its links. The jobs that it kept, and one under way, become ordinary jobs."""
    schedules.delete(database, caller.id, schedule.id)
