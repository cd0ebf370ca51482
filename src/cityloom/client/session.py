"""Requests to the API: the token, retries, and problem details turned into exceptions."""

import time
from collections.abc import Mapping

import httpx
from pydantic import ValidationError

from cityloom.errors import CityloomError, InputError
from cityloom.wire.common import Problem

_PASSING = {502, 503, 504}
_USERS_FAULT = {400, 401, 404, 409, 413, 422}
_LONGEST_PAUSE_SECONDS = 5.0


class ServiceError(CityloomError):
    """The service could not be reached, or could not do what was asked."""


class Session:
    """Sends only requests that are safe to repeat, and repeats them through an outage. Threads may share it."""

    def __init__(self, url: str, token: str, patience: float) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError("the service's URL must look like http://HOST:PORT")
        if not (token.isascii() and token.isprintable()):
            raise InputError("the token holds characters that no token has")
        self._http = httpx.Client(base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=30)
        self._patience = patience
        self._reached = False

    def close(self) -> None:
        self._http.close()

    def request(
        self, method: str, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> bytes:
        """The body of a successful answer."""
        return b"".join(self.pieces(method, path, body, headers))

    def pieces(
        self, method: str, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> list[bytes]:
        """The same body as it arrived, since joining a large one would double its memory."""
        deadline, pause = time.monotonic() + self._patience, 0.1
        while True:
            try:
                with self._http.stream(method, path, content=body, headers=headers) as response:
                    self._reached = True
                    if response.is_success:
                        return list(response.iter_bytes())
                    response.read()
            except httpx.RequestError as error:
                failure: CityloomError = ServiceError(f"cannot reach {self._http.base_url}: {error}")
                # An address that has never answered is more likely wrong than down.
                passing = self._reached or not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            else:
                failure, passing = _failure(response), response.status_code in _PASSING
            if not passing or time.monotonic() + pause > deadline:
                raise failure
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def _failure(response: httpx.Response) -> CityloomError:
    try:
        problem = Problem.model_validate_json(response.content)
    except ValidationError:
        return ServiceError(f"{response.url} answered {response.status_code} {response.reason_phrase}")
    if response.status_code in _USERS_FAULT:
        return InputError(*problem.diagnostics) if problem.diagnostics else InputError(problem.detail)
    return ServiceError(problem.detail)
