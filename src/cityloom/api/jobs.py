"""Submitting, following and cancelling jobs."""

import json
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from cityloom import limits
from cityloom.accounts.folders import SPEC, JobFolders
from cityloom.api.context import Caller, CallersJob, TheDatabase, TheStore, find_job, promptly
from cityloom.errors import InputError, StoreError
from cityloom.scheduler import jobs
from cityloom.spec import Spec
from cityloom.specerrors import parse_spec
from cityloom.specfile import unique_keys
from cityloom.wire.jobs import Job

router = APIRouter(prefix="/v1/jobs")

_KEY_LENGTH = 255
_SPEC_BODY = {"required": True, "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Spec"}}}}


@router.post("", status_code=202, openapi_extra={"requestBody": _SPEC_BODY})
async def submit(
    request: Request,
    response: Response,
    database: TheDatabase,
    store: TheStore,
    caller: Caller,
    idempotency_key: Annotated[str | None, Header(description="A repeat within a day gives the same job.")] = None,
) -> Job:
    """Queue a job. Its grammars are compiled by a worker, so their faults appear on the job."""
    if idempotency_key is not None and not 1 <= len(idempotency_key) <= _KEY_LENGTH:
        raise InputError(f"an Idempotency-Key holds 1 to {_KEY_LENGTH} characters")
    spec = await run_in_threadpool(_parse, await _read_body(request))
    table = spec.model_dump(mode="json", exclude_defaults=True)
    # The order of keys reaches the result's bytes, so it is stored as given. A repeat is recognised in any order.
    text, canonical = json.dumps(table).encode(), json.dumps(table, sort_keys=True).encode()

    # The spec is stored first, so that no job is ever without one.
    folders = JobFolders(store, caller.id, jobs.new_id())
    await promptly(lambda: folders.inputs.write(SPEC, [text]))
    accepted = await run_in_threadpool(
        jobs.submit, database, caller.id, folders.job, canonical, spec.max_energy, idempotency_key
    )
    if accepted != folders.job:
        with suppress(StoreError):
            await promptly(lambda: folders.inputs.delete(SPEC))
    if accepted is None:
        raise InputError("this Idempotency-Key was already used for a different spec")
    response.headers["Location"] = f"{router.prefix}/{accepted}"
    return await run_in_threadpool(find_job, database, caller, accepted)


@router.get("/{id}")
async def show(job: CallersJob) -> Job:
    """A job's state, progress, energy and diagnostics."""
    return job


@router.post("/{id}/cancel")
def cancel(database: TheDatabase, caller: Caller, id: str) -> Job:
    """Stop a job. Shards that were done stay charged, and a job that has ended stays as it is."""
    jobs.cancel(database, caller.id, id)
    return find_job(database, caller, id)


async def _read_body(request: Request) -> bytearray:
    too_large = HTTPException(413, f"a spec may hold at most {limits.SPEC_BYTES:,} bytes")
    if int(request.headers.get("Content-Length", 0)) > limits.SPEC_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > limits.SPEC_BYTES:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return body


def _parse(body: bytearray) -> Spec:
    try:
        table = json.loads(body, object_pairs_hook=unique_keys)  # NaN is read, for the spec to refuse by its key.
    except ValueError as error:
        raise InputError(f"the body is not JSON: {error}") from None
    except RecursionError:
        raise InputError("the body is nested too deeply") from None
    return parse_spec(table)
