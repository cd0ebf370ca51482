"""Every error as RFC 9457 problem details."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from cityloom.diagnostics import Diagnostic
from cityloom.errors import InputError, MissingFileError, StoreError
from cityloom.scheduler.database import DatabaseError

_log = logging.getLogger(__name__)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return _problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> Response:
        return _problem(422, str(error), error.diagnostics)

    # The errors below name addresses and paths that are the operator's business, so only the log has them.
    @app.exception_handler(MissingFileError)
    async def gone(request: Request, error: MissingFileError) -> Response:
        _log.error("%s", error)
        return _problem(410, "this file is no longer in the service's store")

    @app.exception_handler(DatabaseError)
    @app.exception_handler(StoreError)
    async def unavailable(request: Request, error: Exception) -> Response:
        _log.error("%s", error)
        part = "store" if isinstance(error, StoreError) else "Redis"
        return _problem(503, f"the service's {part} is unavailable; try again soon", headers={"Retry-After": "2"})

    @app.exception_handler(Exception)
    async def crashed(request: Request, error: Exception) -> Response:
        return _problem(500, "the service has a fault; its log says more")


def _problem(
    status: int, detail: str, diagnostics: Sequence[Diagnostic] = (), headers: Mapping[str, str] | None = None
) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    # json, not pydantic: a diagnostic may quote a lone surrogate, which only an escape can carry.
    text = json.dumps(body | {"diagnostics": [asdict(found) for found in diagnostics]})
    return Response(text, status, headers, "application/problem+json")
