"""The client's calls for schedules, their runs and their addresses."""

import os
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any, Unpack

from cityloom.client.calls import idempotent, segment
from cityloom.client.download import Progress, download_result
from cityloom.client.remote import RemoteFolder
from cityloom.client.results import ResultCalls, node_query, street_query
from cityloom.client.uploads import UploadCalls
from cityloom.results.filters import NodeFilters
from cityloom.spec.files import GivenSpec
from cityloom.storage.location import open_store
from cityloom.storage.manifest import Manifest
from cityloom.wire.results import Link, NewLink, StreetStretch, TreeNode
from cityloom.wire.schedules import Run, Schedule, Seeding

_PAUSE_SECONDS = 0.5


class ScheduleCalls(ResultCalls, UploadCalls):
    def create_schedule(
        self,
        spec: GivenSpec,
        cron: str,
        *,
        timezone: str = "UTC",
        name: str = "",
        seed: Seeding = "fixed",
        keep: int | None = None,
        paused: bool = False,
        idempotency_key: str | None = None,
    ) -> Schedule:
        """Run a spec, or a spec's file as it is now, at the times of a cron expression."""
        form = self._form(spec, cron=cron, timezone=timezone, name=name, seed=seed, keep=keep, paused=paused)
        return self._call(Schedule, "POST", "/v1/schedules", form, headers=idempotent(idempotency_key))

    def schedules(self) -> Iterator[Schedule]:
        """Your schedules, newest first."""
        return self._pages(Schedule, "/v1/schedules")

    def schedule(self, schedule_id: str) -> Schedule:
        """A schedule as it stands."""
        return self._call(Schedule, "GET", _path(schedule_id))

    def schedule_spec(self, schedule_id: str) -> dict[str, Any]:
        """The spec that it runs, as JSON holds it."""
        table: dict[str, Any] = self._send("GET", f"{_path(schedule_id)}/spec").json()
        return table

    def change_schedule(
        self,
        schedule_id: str,
        base_version: int,
        *,
        spec: GivenSpec | None = None,
        cron: str | None = None,
        timezone: str | None = None,
        name: str | None = None,
        seed: Seeding | None = None,
        keep: int | None = None,
    ) -> Schedule:
        """Change what is given. It is refused if the schedule's `version` is no longer `base_version`."""
        form = self._form(spec, cron=cron, timezone=timezone, name=name, seed=seed, keep=keep)
        return self._call(Schedule, "PATCH", _path(schedule_id), form | {"base_version": base_version})

    def pause_schedule(self, schedule_id: str) -> Schedule:
        """Let no more runs fall due."""
        return self._call(Schedule, "POST", f"{_path(schedule_id)}/pause")

    def resume_schedule(self, schedule_id: str) -> Schedule:
        """Go on from the next due time."""
        return self._call(Schedule, "POST", f"{_path(schedule_id)}/resume")

    def run_schedule(self, schedule_id: str) -> Run:
        """Run it now, or as soon as the run that is under way has ended."""
        return self._call(Run, "POST", f"{_path(schedule_id)}/runs", headers=idempotent())

    def wait_for_start(self, schedule_id: str, run: Run) -> Run:
        """A run, once it no longer waits. Its `job` is then for `wait`, unless it was refused or cancelled."""
        while run.state == "waiting":
            time.sleep(_PAUSE_SECONDS)
            run = self._call(Run, "GET", f"{_path(schedule_id)}/runs/{run.number}")
        return run

    def schedule_history(self, schedule_id: str) -> Iterator[Run]:
        """Its runs, newest first."""
        return self._pages(Run, f"{_path(schedule_id)}/runs")

    def roll_back_schedule(self, schedule_id: str, run: int | None = None) -> Schedule:
        """Move its address to a kept run, by default the one before. The next good run moves it on again."""
        return self._call(Schedule, "POST", f"{_path(schedule_id)}/rollback", {"run": run}, headers=idempotent())

    def delete_schedule(self, schedule_id: str) -> None:
        """End a schedule, its address and its links. The jobs that it kept become ordinary ones."""
        self._delete(_path(schedule_id))

    def download_latest(
        self, schedule_id: str, dest: str | os.PathLike[str], progress: Progress = lambda done, total: None
    ) -> Manifest:
        """As `download`, of a schedule's latest good result. It stays with that result if the address moves."""
        source = RemoteFolder(self._session, f"{_path(schedule_id)}/latest/files", f"schedule {schedule_id}")
        return download_result(source, open_store(dest), progress)

    def latest_nodes(
        self, schedule_id: str, name: str | Sequence[str] = (), **filters: Unpack[NodeFilters]
    ) -> Iterator[TreeNode]:
        """As `nodes`, of a schedule's latest good result."""
        return self._pages(TreeNode, f"{_path(schedule_id)}/latest/nodes", node_query(name, **filters))

    def latest_streets(self, schedule_id: str, area: Sequence[float] | None = None) -> Iterator[StreetStretch]:
        """As `streets`, of a schedule's latest good result."""
        return self._pages(StreetStretch, f"{_path(schedule_id)}/latest/streets", street_query(area))

    def create_schedule_link(
        self, schedule_id: str, name: str = "", *, expires_in: timedelta | float | None = None
    ) -> NewLink:
        """Make a read-only link to whichever result is the latest. Its `url` cannot be read again."""
        return self._create_link(_path(schedule_id), name, expires_in)

    def schedule_links(self, schedule_id: str) -> Iterator[Link]:
        """A schedule's links that still work, oldest first."""
        return self._pages(Link, f"{_path(schedule_id)}/links")

    def revoke_schedule_link(self, schedule_id: str, link_id: str) -> None:
        """End a link at once."""
        self._send("DELETE", f"{_path(schedule_id)}/links/" + segment(link_id, "a link's id"))

    def _form(self, spec: GivenSpec | None, **fields: object) -> dict[str, object]:
        if spec is not None:
            fields["spec"] = self.prepare(spec).model_dump(mode="json", exclude_defaults=True)
        return {name: value for name, value in fields.items() if value is not None}


def _path(schedule_id: str) -> str:
    return "/v1/schedules/" + segment(schedule_id, "a schedule's id")
