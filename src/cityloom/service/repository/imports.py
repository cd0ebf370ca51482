"""Imports of stored grammars. `parts` is a grammar of the importer's owner, and `bob.parts` is bob's."""

from dataclasses import dataclass, field
from functools import cached_property

from cityloom.grammar.imports import ImportGraph, NoSuchGrammarError
from cityloom.grammar.reach import IMPORTED, Stored
from cityloom.service.db.database import Database, key
from cityloom.service.db.refusals import NotFoundError
from cityloom.service.repository import grammars
from cityloom.service.repository.documents import read_document
from cityloom.service.repository.grammars import Record
from cityloom.spec.references import Reference
from cityloom.storage.store import Store


@dataclass
class StoredImports:
    """What a grammar that is being saved imports, at the versions that are newest now."""

    graph: ImportGraph
    grammars: dict[str, Stored] = field(default_factory=dict)
    visibilities: dict[str, str] = field(default_factory=dict)


class Importer:
    """Finds imports for one account."""

    def __init__(self, database: Database, store: Store, account: str) -> None:
        self._database, self._store, self._account = database, store, account
        self._found: dict[str, tuple[Stored, str]] = {}

    def find(self, path: list[str], importer: Stored | None, beside: str | None = None) -> Stored:
        """`importer` is None for the account's own text, which may stand in for the stored grammar named `beside`.

        The importer's owner must be able to read it too, or a stranger's grammar could use the account's private ones.
        """
        beside = importer.name if importer else beside
        owner = [] if len(path) > 1 else [beside.partition("/")[0] if beside else self._username]
        name = "/".join([*owner, *path]).lower()
        records = [
            self._record(name, reader) for reader in {self._account, (importer and importer.account) or self._account}
        ]
        if not (record := all(records) and records[0]):
            readers = "both you and this grammar's owner" if len(records) > 1 else "you"
            hint = (
                "" if len(records) > 1 else "save that grammar in the repository first, or send its file with the job"
            )
            raise NoSuchGrammarError(f"there is no grammar {name} that {readers} can see", hint)
        if name not in self._found:  # the first sight holds, even if it is saved again meanwhile
            self._found[name] = read_stored(self._store, record, IMPORTED), record.entry.visibility
        return self._found[name][0]

    def of_text(self, name: str, source: str) -> StoredImports:
        """All that one of the account's grammars would import, if this were its text."""
        found = StoredImports(ImportGraph({name: source}))

        def find(importer: str, path: list[str]) -> tuple[str, str]:
            stored = self.find(path, found.grammars.get(importer))
            if stored.name != name:
                found.grammars[stored.name], found.visibilities[stored.name] = self._found[stored.name]
            return stored.name, stored.text

        found.graph.follow([name], find)
        return found

    def _record(self, name: str, reader: str) -> Record | None:
        reference = Reference.parse(name)
        try:
            return grammars.find(self._database, reader, reference) if reference else None
        except NotFoundError:
            return None

    @cached_property
    def _username(self) -> str:
        with self._database.connection() as redis:
            return str(redis.hget(key("account", self._account), "username"))


def read_stored(store: Store, record: Record, source: str) -> Stored:
    document = read_document(store, record.account, record.document, f"the text of {record.entry.name}")
    return Stored(record.entry.name, record.entry.version, source, document.source, record.account, document.files)
