"""HTTP requests to one service."""

import json
import time
import urllib.request
from collections.abc import Iterator, Mapping
from http.client import HTTPException, HTTPResponse, IncompleteRead
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit

from .errors import PlainError, diagnostics_in
from .order import Table
from .task import Progress

#: How long a service that has answered may be away or busy.
PATIENCE_SECONDS = 30.0
_TIMEOUT_SECONDS = 120
#: The service may make a whole export before it sends the first byte.
_DOWNLOAD_TIMEOUT_SECONDS = 600
_PASSING = (429, 502, 503, 504)
_NO_WORKER = "urn:cityloom:no-worker"


class RefusedError(PlainError):
    """The service answered, and said no."""

    status = 0


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """No route that is used here redirects, and a token or a password must not follow one."""

    def redirect_request(self, *arguments: object) -> None:
        return None


def clean_address(typed: str) -> str:
    """A service's address in the one spelling under which its login is kept."""
    try:
        parts = urlsplit(typed.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        is_valid = False
    if not is_valid:
        raise PlainError("Give the service's address, beginning with https:// or http://.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


class Session:
    def __init__(self, address: str, token: str = "") -> None:
        self.address, self._token = clean_address(address), token
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._has_answered = False

    def anew(self) -> "Session":
        """One that does not wait for a service that is away."""
        return Session(self.address, self._token)

    def call(
        self, method: str, path: str, progress: Progress, body: Table | Path | None = None, *, key: str = ""
    ) -> Any:
        """The answer's JSON. `key` makes a request that creates something safe to repeat."""
        with self._open(method, path, progress, body, key) as response:
            try:
                return None if response.status == 204 else json.load(response)
            except ValueError:
                raise self._not_a_service() from None
            except (OSError, HTTPException) as error:
                raise self._unreachable(error) from None

    def pages(self, path: str, query: Mapping[str, object], progress: Progress) -> Iterator[Table]:
        page = self.call("GET", f"{path}?{urlencode(query)}", progress)
        yield from page["items"]
        while page["next"]:
            progress.pause()
            page = self.call("GET", f"{path}?{urlencode({**query, 'cursor': page['next']})}", progress)
            yield from page["items"]

    def download(self, path: str, target: Path, progress: Progress) -> None:
        with (
            self._open("GET", path, progress, None, "", _DOWNLOAD_TIMEOUT_SECONDS) as response,
            target.open("wb") as file,
        ):
            while piece := self._piece(response):
                file.write(piece)
                progress.show(f"Downloading: {file.tell() / 1e6:,.0f} MB", 1)
                progress.pause()

    def _piece(self, response: HTTPResponse) -> bytes:
        try:
            if not (piece := response.read(2**20)) and response.length:
                raise IncompleteRead(piece, response.length)
        except (OSError, HTTPException):
            raise PlainError(f"The connection to {self.address} broke during a download. Try again.") from None
        return piece

    def _open(
        self,
        method: str,
        path: str,
        progress: Progress,
        body: Table | Path | None,
        key: str,
        timeout: float = _TIMEOUT_SECONDS,
    ) -> HTTPResponse:
        headers = {"Content-Type": "application/octet-stream" if isinstance(body, Path) else "application/json"}
        headers |= {"Authorization": f"Bearer {self._token}"} if self._token else {}
        headers |= {"Idempotency-Key": key} if key else {}
        data = body.read_bytes() if isinstance(body, Path) else None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, headers, method=method)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                response: HTTPResponse = self._opener.open(request, timeout=timeout)
            except HTTPError as answer:
                failure, may_pass = self._refusal(answer)
            except (OSError, HTTPException, ValueError) as error:
                failure, may_pass = self._unreachable(error), self._has_answered
            else:
                self._has_answered = True
                return response
            if not may_pass or time.monotonic() > deadline:
                raise failure
            progress.show("Waiting for the service", progress.share)
            progress.pause(1)

    def _refusal(self, answer: HTTPError) -> tuple[PlainError, bool]:
        """Also whether it may pass by itself."""
        try:
            with answer:
                problem = json.load(answer)
            detail = f"The service says: {problem['detail']}"
        except (OSError, HTTPException, ValueError, LookupError, TypeError):
            if answer.code in _PASSING:
                return self._unreachable(f"it answers {answer.code}"), self._has_answered
            if moved := answer.headers["Location"]:
                return PlainError(f"{self.address} redirects to {moved}. Give the service's own address."), False
            return self._not_a_service(), False
        if answer.code == 401 and self._token:
            detail = "Your token has expired or is not valid. Log in again."
        failure = RefusedError.of(diagnostics_in(problem), detail)
        failure.status = answer.code
        return failure, bool(self._token) and answer.code in _PASSING and problem.get("type") != _NO_WORKER

    def _unreachable(self, error: object) -> PlainError:
        cause = getattr(error, "reason", error)
        cause = getattr(cause, "strerror", None) or cause
        return PlainError(f"The service at {self.address} cannot be reached: {cause}. Check the address, or try later.")

    def _not_a_service(self) -> PlainError:
        return PlainError(f"{self.address} does not answer as a cityloom service does. Check the address.")
