"""A spec that repeats one of its account's jobs, by listing the versions that the job pinned.

A list cannot say from which source each came, or which of a stranger's rules were reached. The job's plan can.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cityloom.base.errors import MissingFileError
from cityloom.base.names import folded
from cityloom.geometry.globe import Origin
from cityloom.grammar.files import public_goals
from cityloom.grammar.reach import IMPORTED, RANKS, Catalogue, Rank, Stored
from cityloom.pipeline.plans import origin_of_plan, read_plan
from cityloom.scheduler.folders import JobFolders
from cityloom.scheduler.jobs import summary_of
from cityloom.service.db.database import Database
from cityloom.spec.references import Reference
from cityloom.spec.tables import Spec
from cityloom.storage.store import Store
from cityloom.wire.jobs import Summary

#: Jobs that named all their grammars can tell only their order, and a sweep over a param makes very many of them.
_MOST_UNRANKED = 20


@dataclass(frozen=True)
class Original:
    """The job that a spec repeats."""

    spec: Spec
    grammars: list[Stored]
    origin: Origin | None


def find_original(database: Database, store: Store, account: str, spec: Spec, named: list[Stored]) -> Original | None:
    """The newest job that pinned just `named` and has this spec otherwise, unless it listed them as this one does."""
    exact = _with_versions(spec)
    if not exact:
        return None
    for job, plan in _pinned_alike(database, account, summary_of(spec), named):
        with suppress(MissingFileError):  # It is being deleted.
            data = JobFolders(store, account, job).read_hashed(plan)
            then, reach = read_plan(data)
            # A name with no version is no pin, so it asks for the grammar as the job's own.
            ranked = {found.name for found in reach.grammars if found.rank != "own"}
            if _city(then) == _city(spec) and ranked <= exact:
                is_new = bool(exact - _with_versions(then))
                return Original(then, reach.grammars, origin_of_plan(data)) if is_new else None
    return None


class AsPinned:
    """A catalogue in which the listed grammars have the ranks that they had. The goals that they served stay theirs,
    and other goals are looked up as for any job."""

    def __init__(self, catalogue: Catalogue, original: Original) -> None:
        self._catalogue = catalogue
        self._listed = {found.name: replace(found, rules=[]) for found in original.grammars if found.rank != "own"}
        self._goals = {name: set(map(folded, public_goals(found.text))) for name, found in self._listed.items()}
        self._served = {
            goal for found in original.grammars if found.name in self._listed for goal in found.goals_reached()
        }
        ranks = {*catalogue.ranks, *(found.rank for found in self._listed.values())}
        self.ranks, self.interiors = [rank for rank in RANKS if rank in ranks], catalogue.interiors

    def fulfilling(self, goal: str, rank: Rank) -> list[str]:
        listed = [name for name, found in self._listed.items() if found.rank == rank and goal in self._goals[name]]
        if goal in self._served or rank not in self._catalogue.ranks:
            return listed
        return listed + [name for name in self._catalogue.fulfilling(goal, rank) if name not in self._listed]

    def fetch(self, name: str) -> Stored:
        return self._listed.get(name) or self._catalogue.fetch(name)

    def imported(self, path: list[str], importer: Stored | None, beside: str | None) -> Stored:
        found = self._catalogue.imported(path, importer, beside)
        return replace(self._listed.get(found.name, found), source=IMPORTED)


def _pinned_alike(database: Database, account: str, summary: Summary, named: list[Stored]) -> Iterator[tuple[str, str]]:
    """Each job's id and the name of its plan, newest first."""
    versions, unranked = [f"{found.name}@{found.version}" for found in named], 0
    start: str | None = "+inf"
    while start is not None:
        page = database.run("repository/pinned_alike", account, start, *versions)
        for job in page["jobs"]:
            if Summary.model_validate_json(job["summary"]) == summary:
                is_ranked = any(pin["source"] != "own" for pin in job["pins"])
                unranked += not is_ranked
                if is_ranked or unranked <= _MOST_UNRANKED:
                    yield job["id"], job["plan"]
        start = page.get("next")


def _with_versions(spec: Spec) -> set[str]:
    references = (Reference.parse(entry) for entry in spec.grammars if isinstance(entry, str))
    return {found.full_name for found in references if found and found.version}


def _city(spec: Spec) -> tuple[Any, ...]:
    """All that decides which rules a spec's shapes meet, but for the repository."""
    rest = spec.model_dump(exclude={"grammars", "restrict", "max_energy", "output"})
    return rest, spec.inline_grammars, spec.restrict is None or "library" in spec.restrict
