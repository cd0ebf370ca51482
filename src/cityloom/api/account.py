"""The caller's own account."""

from fastapi import APIRouter

from cityloom.api.context import Caller, TheDatabase
from cityloom.scheduler.energy import balance
from cityloom.wire.accounts import Me

router = APIRouter()


@router.get("/v1/me")
def me(database: TheDatabase, caller: Caller) -> Me:
    """Your name and your energy."""
    return Me(username=caller.username, energy=balance(database, caller.id))
