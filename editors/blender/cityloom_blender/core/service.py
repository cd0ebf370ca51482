"""Generating on a service."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from itertools import islice
from pathlib import Path
from urllib.parse import quote, urlencode

from .backend import Result
from .errors import Diagnostic, PlainError, diagnostics_in
from .order import Estimate, Form, Order, Table
from .session import Session
from .task import Progress
from .uploads import prepared_spec

_POLL_SECONDS = 0.25
_LISTED_JOBS = 50


class Service:
    def __init__(self, session: Session) -> None:
        self._session = session

    def estimate(self, order: Order, progress: Progress) -> Estimate:
        if order.job:
            job = self._session.call("GET", _job_path(order.job), progress)
            return Estimate(job["shards"]["total"], job["shards"]["total"], job["bytes"], 0, None)
        spec = prepared_spec(self._session, order, progress)
        progress.show("Estimating")
        found = self._session.call("POST", "/v1/estimates", progress, spec)
        while "energy" not in found:
            progress.pause(1)
            found = self._session.call("GET", f"/v1/estimates/{found['id']}", progress)
        if any(one.severity == "error" for one in diagnostics_in(found)):
            raise PlainError.of(diagnostics_in(found), "")
        return Estimate.from_json(found)

    def generate(self, order: Order, progress: Progress) -> tuple[Result, list[Diagnostic]]:
        job = self._follow(order.job, progress) if order.job else self._run(order, progress)
        if job["state"] == "cancelled":
            raise PlainError("The job was cancelled.")
        if job["state"] != "succeeded":
            raise PlainError.of(diagnostics_in(job), "The job failed on the service. Try again.")
        return Result(self._session.address, job["id"]), diagnostics_in(job)

    def export(self, result: Result, form: Form, glb: Path, progress: Progress) -> None:
        progress.show("Exporting", 1)
        query = urlencode({name: value for name, value in asdict(form).items() if value}, doseq=True)
        self._session.download(f"{_job_path(result.id)}/export?{query}", glb, progress)

    def nodes(self, result: Result, filters: Mapping[str, str], most: int, progress: Progress) -> list[Table]:
        query = {**filters, "limit": min(most, 1000)}
        return list(islice(self._session.pages(f"{_job_path(result.id)}/nodes", query, progress), most))

    def language(self, progress: Progress) -> Table:
        return dict(self._session.call("GET", "/v1/language", progress))

    def account(self, progress: Progress) -> Table:
        return dict(self._session.call("GET", "/v1/me", progress))

    def finished_jobs(self, progress: Progress) -> list[Table]:
        """The newest few."""
        return list(islice(self._session.pages("/v1/jobs", {"state": "succeeded"}, progress), _LISTED_JOBS))

    def _run(self, order: Order, progress: Progress) -> Table:
        spec = prepared_spec(self._session, order, progress)
        progress.pause()
        job = self._session.call("POST", "/v1/jobs", progress, spec, key=secrets.token_hex())
        try:
            return self._follow(job["id"], progress)
        except Exception:
            # Nobody is waiting for it now, so it must not go on spending. The shards that it built are reused.
            with suppress(PlainError):
                self._session.anew().call("POST", f"{_job_path(job['id'])}/cancel", Progress())
            raise

    def _follow(self, job_id: str, progress: Progress) -> Table:
        while not (job := self._session.call("GET", _job_path(job_id), progress))["ended_at"]:
            if job["state"] == "waiting_for_energy" and not job["resumes_at"]:
                raise PlainError("You have too little energy for this, and no refill. Ask an operator for a grant.")
            progress.show(_doing(job), job["shards"]["done"] / max(job["shards"]["total"], 1))
            progress.pause(_POLL_SECONDS)
        return dict(job)


def _job_path(job_id: str) -> str:
    return f"/v1/jobs/{quote(job_id, safe='')}"


def _doing(job: Table) -> str:
    if job["state"] == "waiting_for_energy":
        return f"Out of energy until {datetime.fromisoformat(job['resumes_at']).astimezone():%a %H:%M}"
    if job["waiting_for"]:
        return f"Waiting for the service's {job['waiting_for']}"
    if job["state"] == "running":
        return f"Generating: {job['shards']['done']:,} of {job['shards']['total']:,} shards"
    return str(job["state"]).capitalize()
