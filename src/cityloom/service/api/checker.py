"""Compiles users' grammars for the API, in other processes, so that a costly one cannot stall it."""

from weakref import WeakValueDictionary

import anyio
from anyio import to_process
from fastapi.concurrency import run_in_threadpool

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.service.api.concurrency import ConcurrencyLimit
from cityloom.service.api.context import promptly
from cityloom.service.db.database import Database
from cityloom.service.repository import uploads
from cityloom.service.repository.checks import CheckOutcome, examine_confined
from cityloom.service.repository.documents import Document
from cityloom.service.repository.imports import Importer, StoredImports
from cityloom.storage.store import Store
from cityloom.wire.grammars import Compilation

#: A check that waits for its turn holds its request's body.
CHECKS = ConcurrencyLimit("grammars being checked", 8)


class Checker:
    """Each account has one check under way at a time, so none can take every process."""

    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, anyio.Lock] = WeakValueDictionary()

    async def check(
        self, database: Database, store: Store, account: str, name: str, document: Document, visibility: str
    ) -> Compilation:
        """`visibility` says whose grammars its users can count on."""
        await run_in_threadpool(uploads.require, database, account, uploads.of_table(document.files))
        if document.files:
            await promptly(lambda: store.size("healthz"))  # the other process would be slow to notice an outage
        with CHECKS.take(account):
            imports = await promptly(lambda: Importer(database, store, account).of_text(name, document.source))
            async with self._turns.setdefault(account, anyio.Lock()), to_process.current_default_process_limiter():
                findings = await _examine(name, document, store, account, imports)
        return await run_in_threadpool(findings.conclude, database, account, name, visibility)


async def _examine(name: str, document: Document, store: Store, account: str, imports: StoredImports) -> CheckOutcome:
    problem = f"takes more than {limits.CHECK_SECONDS} s to check"
    try:
        with anyio.move_on_after(limits.CHECK_SECONDS):
            # The caller holds a place already, so that waiting for one does not count against the time.
            unlimited = anyio.CapacityLimiter(1)
            return await to_process.run_sync(
                examine_confined, name, document, store, account, imports, cancellable=True, limiter=unlimited
            )
    except (MemoryError, anyio.BrokenWorkerProcess):  # the system kills a process that it has no memory for
        problem = f"could not be checked in the memory available, at most {limits.CHECK_BYTES:,} bytes"
    return CheckOutcome([], [Diagnostic("error", problem, name, hint="give it fewer or simpler models and images")])
