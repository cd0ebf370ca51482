"""Planning on a service: a job's rules may come from the repository, and its files are uploads."""

import posixpath
from dataclasses import replace

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.geometry.globe import Origin
from cityloom.grammar.imports import file_name
from cityloom.grammar.reach import NOTHING, Catalogue, Rank, Reach, Stored
from cityloom.pipeline.plans import Plan, origin_of_plan, plan, reach_of, read_plan
from cityloom.service.accounts.teams import teams_of
from cityloom.service.db.database import Database
from cityloom.service.db.refusals import NotFoundError
from cityloom.service.repository import grammars, uploads
from cityloom.service.repository.grammars import Record
from cityloom.service.repository.imports import Importer, read_stored
from cityloom.service.repository.originals import AsPinned, find_original
from cityloom.spec.references import LIBRARY, Reference
from cityloom.spec.tables import LANDMARKS_GRAMMAR, MODELS_GRAMMAR, Spec
from cityloom.storage.store import Store


def plan_job(database: Database, store: Store, account_id: str, spec: Spec, origin: Origin | None = None) -> Plan:
    """Plan with the versions that are current now, and that the account may use now. `origin` is an earlier plan's."""
    uploads.require(database, account_id, uploads.of_spec(spec))
    catalogue = _Catalogue(database, store, account_id, spec)
    named = [
        catalogue.fetch_named(entry, f"grammars.{number}")
        for number, entry in enumerate(spec.grammars)
        if isinstance(entry, str)
    ]
    sources: Catalogue = catalogue
    if original := find_original(database, store, account_id, spec, named):
        spec, origin = spec.model_copy(update={"grammars": original.spec.grammars}), origin or original.origin
        own = {found.name for found in original.grammars if found.rank == "own"}
        named, sources = [found for found in named if found.name in own], AsPinned(catalogue, original)
    reach = reach_of(spec, named, sources, _files(store, account_id, spec, NOTHING))
    for found in reach.grammars:
        uploads.sizes(database, found.account, found.files.values())  # marks them as used
    return plan(spec, _files(store, account_id, spec, reach), reach, earlier_origin=origin)


def plan_again(data: bytes, store: Store, account_id: str, origin: Origin | None) -> Plan:
    """Plan with the spec and the grammars' versions of a stored plan: another engine version's, or another job's."""
    spec, reach = read_plan(data)
    return plan(spec, _files(store, account_id, spec, reach), reach, earlier_origin=origin or origin_of_plan(data))


def load_plan(data: bytes, store: Store, account_id: str, shares: Store | None = None) -> Plan:
    """A stored plan. It does not consult the repository, so nothing that has happened there since can change it."""
    return Plan.from_bytes(data, _files(store, account_id, *read_plan(data)), shares)


def uploads_of_plan(data: bytes, account_id: str) -> set[tuple[str, str]]:
    """The account and the hash of each upload that a stored plan refers to. Some may be other accounts'."""
    spec, reach = read_plan(data)
    pinned = {(found.account, sha256) for found in reach.grammars for sha256 in found.files.values()}
    return pinned | {(account_id, sha256) for sha256 in uploads.of_spec(spec)}


class _Catalogue:
    """The grammars that an account may use, from the sources that `restrict` leaves."""

    def __init__(self, database: Database, store: Store, account: str, spec: Spec) -> None:
        self._database, self._store, self._account = database, store, account
        self._importer = Importer(database, store, account)
        self.interiors, restrict = spec.interiors.enabled, spec.restrict
        teams = teams_of(database, account)
        if restrict is not None:
            teams = [
                grammars.team_named(teams, source, "restrict") for source in restrict if source.startswith("team:")
            ]
        self._scopes: dict[Rank, list[str]] = {
            "mine": [f"mine:{account}"] if restrict is None or "mine" in restrict else [],
            "team": sorted({f"team:{team.id}" for team in teams}),
            "shared": ["shared"] if "shared" in (restrict or ()) else [],
        }
        self._seen: dict[str, tuple[Record, str]] = {}
        self.ranks = [rank for rank, scopes in self._scopes.items() if scopes and self._ask("", rank, 1)]

    def fulfilling(self, goal: str, rank: Rank) -> list[str]:
        records = self._ask(goal, rank, limits.PINS + limits.GRAMMARS + 1) if goal else []
        for record in records:
            # The first sight holds: a job has one version of a grammar, even if it is saved again meanwhile.
            self._seen.setdefault(record.entry.name, (record, record.entry.visibility if rank == "team" else rank))
        return [record.entry.name for record in records]

    def fetch(self, name: str) -> Stored:
        return read_stored(self._store, *self._seen[name])

    def imported(self, path: list[str], importer: Stored | None, beside: str | None) -> Stored:
        return self._importer.find(path, importer, beside)

    def fetch_named(self, entry: str, key: str) -> Stored:
        reference = Reference.parse(entry)
        assert reference is not None
        try:
            return read_stored(self._store, grammars.find(self._database, self._account, reference), "own")
        except NotFoundError as error:
            if reference.owner == LIBRARY:
                problem = "the library's files are found by their goals, and cannot be named"
                raise InputError(Diagnostic("error", problem, key=key)) from None
            raise InputError(*(replace(found, key=key) for found in error.diagnostics)) from None

    def _ask(self, goal: str, rank: Rank, most: int) -> list[Record]:
        replies = self._database.run("repository/fulfilling", self._account, goal, most, *self._scopes[rank])
        return [Record.parse(reply, self._account) for reply in replies]


def _files(store: Store, account: str, spec: Spec, reach: Reach) -> uploads.UploadedFiles:
    tables = {found.name: (found.account, found.files) for found in reach.grammars}
    tables[MODELS_GRAMMAR] = tables[LANDMARKS_GRAMMAR] = account, spec.files or {}
    for grammar in spec.inline_grammars:
        tables[grammar.name] = (
            account,
            _beside(grammar.name, spec.files or {}) if grammar.files is None else grammar.files,
        )
    for grammar in spec.inline_grammars:  # a file that it imports reads from the same table
        _, table = tables[grammar.name]
        for name in (name for name in table if name.lower().endswith(".py")):
            tables.setdefault(file_name(grammar.name, name), (account, _beside(name, table)))
    return uploads.UploadedFiles(store, tables)


def _beside(grammar: str, files: dict[str, str]) -> dict[str, str]:
    """Those of some files that lie in a grammar's folder, by the names that they have there."""
    folder = posixpath.join(posixpath.dirname(posixpath.normpath(grammar)), "")
    return {name.removeprefix(folder): sha256 for name, sha256 in files.items() if name.startswith(folder)}
