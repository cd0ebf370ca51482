"""Makes the API's costly exports in other processes, so that none can stall it or take its memory."""

import json
import logging
import os
import pickle
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.exporters.request import ExportRequest
from cityloom.service.api import export_process
from cityloom.service.api.export_process import INPUT, OUTPUT, TASK, ExportTask, too_large
from cityloom.service.api.store_threads import patiently
from cityloom.service.db.refusals import TooOftenError

_log = logging.getLogger(__name__)
_PROCESSES = 2
#: With the time for the work, this is less than the 600 s for which the clients wait.
_TURN_SECONDS = 60
_RETRY_SECONDS = 5
_LINE_BYTES = 2**20
#: -P keeps the working folder out of the path for imports.
_COMMAND = (sys.executable, "-P", "-c", f"import sys; from {export_process.__name__} import main; main(sys.argv[1])")
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "PXR_WORK_THREAD_LIMIT": "1"}
#: Gives a file of the result by its path. It blocks.
_Fetch = Callable[[str], Iterable[bytes]]


class Exporter:
    """Each account has one process at a time, so none can take them all."""

    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, anyio.Lock] = WeakValueDictionary()
        self._processes = anyio.Semaphore(_PROCESSES)

    async def make(self, account: str, request: ExportRequest, stem: str, fetch: _Fetch, folder: Path) -> Path:
        """The file to send, in `folder`. Cancelling this ends the process."""
        task = ExportTask(request, stem, limits.EXPORT_MEMORY_BYTES, limits.EXPORT_BYTES)
        (folder / TASK).write_bytes(pickle.dumps(task))
        async with self._turn(account), _started(folder) as process:
            with anyio.move_on_after(limits.EXPORT_SECONDS):
                await _attend(process, fetch, folder)
                return folder / OUTPUT
        raise too_large(f"takes more than {limits.EXPORT_SECONDS} s")

    @asynccontextmanager
    async def _turn(self, account: str) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            with anyio.move_on_after(_TURN_SECONDS) as waiting:
                await held.enter_async_context(self._turns.setdefault(account, anyio.Lock()))
                await held.enter_async_context(self._processes)
            if waiting.cancelled_caught:
                raise TooOftenError("exports being made", _RETRY_SECONDS)
            yield


@asynccontextmanager
async def _started(folder: Path) -> AsyncIterator[Process]:
    # With TMPDIR, what it leaves when it is killed goes with the folder.
    env = os.environ | _ONE_THREAD | {"TMPDIR": str(folder)}
    async with await anyio.open_process([*_COMMAND, str(folder)], stderr=None, env=env) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.kill()


async def _attend(process: Process, fetch: _Fetch, folder: Path) -> None:
    """Hand it the files that it asks for, until it has ended."""
    assert process.stdin
    assert process.stdout
    lines = BufferedByteReceiveStream(process.stdout)
    try:
        while "read" in (said := json.loads(await lines.receive_until(b"\n", _LINE_BYTES))):
            await patiently(partial(_save, fetch, said["read"], folder / INPUT))
            await process.stdin.send(b"\n")
    except (anyio.IncompleteRead, anyio.BrokenResourceError):
        _log.warning("an export's process ended with code %d", await process.wait())
        raise too_large(f"needs more than {limits.EXPORT_MEMORY_BYTES:,} bytes of memory") from None
    if "refused" in said:
        raise InputError(*(Diagnostic(**found) for found in said["refused"]))
    if "crashed" in said:
        await process.wait()  # for its traceback
        raise RuntimeError("an export's process failed")


def _save(fetch: _Fetch, path: str, target: Path) -> None:
    with target.open("wb") as file:
        file.writelines(fetch(path))
