"""Whether the API can do its work."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from cityloom.api.context import TheDatabase, TheStore, promptly

router = APIRouter()


@router.get("/healthz")
async def health(database: TheDatabase, store: TheStore) -> dict[str, str]:
    """200 if Redis and the store both answer, and 503 otherwise. It needs no token."""
    await run_in_threadpool(database.check)
    await promptly(lambda: store.size("healthz"))
    return {"status": "ok"}
