"""What routes depend on: Redis, the store, the caller, and the caller's job."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import anyio
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from cityloom.accounts.registry import Account, authenticate
from cityloom.errors import StoreError
from cityloom.scheduler import jobs
from cityloom.scheduler.database import Database
from cityloom.settings import ApiSettings
from cityloom.storage import Store
from cityloom.wire.jobs import Job

_Answer = TypeVar("_Answer")
_STORE_SECONDS = 5


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


async def _settings(request: Request) -> ApiSettings:
    settings: ApiSettings = request.app.state.settings
    return settings


TheSettings = Annotated[ApiSettings, Depends(_settings)]
TheDatabase = Annotated[Database, Depends(_database)]
TheStore = Annotated[Store, Depends(_store)]


def _caller(
    database: TheDatabase, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
) -> Account:
    account = authenticate(database, bearer.credentials) if bearer else None
    if account is None:
        detail = "this token is not valid" if bearer else "send a token, as 'Authorization: Bearer TOKEN'"
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return account


Caller = Annotated[Account, Depends(_caller)]


def find_job(database: TheDatabase, caller: Caller, id: str) -> Job:
    """One of the caller's jobs. Another account's cannot be told from one that never was."""
    job = jobs.status(database, caller.id, id)
    if job is None:
        raise HTTPException(404, "you have no job with this id")
    return job


CallersJob = Annotated[Job, Depends(find_job)]


async def promptly(use_store: Callable[[], _Answer]) -> _Answer:
    """Call the store in a thread, and give up sooner than its own timeouts, which are meant for workers."""
    with anyio.move_on_after(_STORE_SECONDS):
        return await anyio.to_thread.run_sync(use_store, abandon_on_cancel=True)
    raise StoreError(f"the store did not answer within {_STORE_SECONDS} s")
