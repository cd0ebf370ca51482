"""`cityloom.Client`."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from cityloom.client.accounts import AccountCalls
from cityloom.client.calls import Calls, idempotent
from cityloom.client.grammars import GrammarCalls
from cityloom.client.operators import OperatorCalls
from cityloom.client.results import ResultCalls
from cityloom.client.session import Session
from cityloom.client.stored_login import credentials
from cityloom.errors import InputError
from cityloom.spec import Spec
from cityloom.specfile import load_spec
from cityloom.wire.accounts import Me
from cityloom.wire.jobs import Job

_FIRST_POLL_SECONDS = 0.05
_LONGEST_POLL_SECONDS = 0.5


class Client(AccountCalls, GrammarCalls, OperatorCalls, ResultCalls, Calls):
    """One account on one service. `url` and `token` default to CITYLOOM_URL and CITYLOOM_TOKEN, and then
    to what `cityloom login` stored.

    A call rides out an outage of up to `patience` seconds, and then raises ServiceError. Where the caller is at
    fault it raises InputError.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, patience: float = 120) -> None:
        self._session = Session(*credentials(url, token), patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def url(self) -> str:
        return self._session.url

    def close(self) -> None:
        self._session.close()

    def me(self) -> Me:
        """The account's name and energy."""
        return self._call(Me, "GET", "/v1/me")

    def submit(self, spec: Spec | str | os.PathLike[str], *, idempotency_key: str | None = None) -> Job:
        """Queue a job for a spec or a spec's file. However often the request is sent, it makes one job."""
        if not isinstance(spec, Spec):
            spec = load_spec(Path(spec))
        headers = {"Content-Type": "application/json"} | idempotent(idempotency_key)
        body = spec.model_dump_json(exclude_defaults=True).encode()
        return self._call(Job, "POST", "/v1/jobs", body, headers=headers)

    def job(self, job_id: str) -> Job:
        """A job as it stands."""
        return self._call(Job, "GET", _job_path(job_id))

    def cancel(self, job_id: str) -> Job:
        """Stop a job, unless it has ended."""
        return self._call(Job, "POST", f"{_job_path(job_id)}/cancel")

    def wait(self, job_id: str, progress: Callable[[Job], None] = lambda job: None) -> Job:
        """Follow a job until it has ended, or waits for energy that nothing refills. Its `state` says which."""
        pause = _FIRST_POLL_SECONDS
        while True:
            job = self.job(job_id)
            progress(job)
            if job.ended_at or (job.state == "waiting_for_energy" and job.resumes_at is None):
                return job
            time.sleep(pause)
            pause = min(1.1 * pause, _LONGEST_POLL_SECONDS)


def _job_path(job_id: str) -> str:
    if not (job_id.isascii() and job_id.isalnum()):
        raise InputError(f"{job_id!r} is not a job's id")
    return f"/v1/jobs/{job_id}"
