"""The exports that the API has another process make."""

import threading

import anyio
import pytest
from starlette.requests import ClientDisconnect

from cityloom.base import limits
from cityloom.base.errors import InputError
from cityloom.exporters.request import ExportRequest
from cityloom.service.api import exporter, exports
from cityloom.service.api.results import Caches, ServedResult
from cityloom.service.db.refusals import TooOftenError
from cityloom.storage.location import open_store
from tests.pipeline.cities import SHEDS, city, generated

BY_BUILDING = ExportRequest(by="building")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    generated(city(1, 1, SHEDS), folder := tmp_path_factory.mktemp("sheds"))
    return open_store(folder)


@pytest.fixture
def processes(tmp_path, monkeypatch):
    """Those that were started. None may be left, nor any of its files."""
    started, open_process = [], anyio.open_process

    async def recorded(*arguments, **options):
        started.append(await open_process(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(anyio, "open_process", recorded)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    yield started
    assert started
    assert None not in [process.returncode for process in started]
    assert list(tmp_path.iterdir()) == []


async def download(store, sent, receive=anyio.sleep_forever):
    async def send(message):
        sent.append(message)

    response = await exports.serve_export(ServedResult(Caches(), "account", store, store), BY_BUILDING, "city")
    await response({"type": "http"}, receive, send)


@pytest.mark.parametrize(
    ("limit", "most", "message"),
    [
        ("EXPORT_SECONDS", 0, "takes more than 0 s"),
        ("EXPORT_MEMORY_BYTES", 1_000_000, "needs more than 1,000,000 bytes of memory"),
        ("EXPORT_BYTES", 100, "has more than 100 bytes"),
    ],
)
def test_one_that_is_too_large_is_refused_before_the_first_byte(limit, most, message, store, processes, monkeypatch):
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(InputError, match=f"{message}.*export an area at a time"):
        anyio.run(download, store, sent := [])
    assert sent == []


def test_the_work_stops_when_the_client_goes(store, processes):
    async def receive():
        while not processes:
            await anyio.sleep(0.01)
        return {"type": "http.disconnect"}

    with pytest.raises(ClientDisconnect):
        anyio.run(download, store, [], receive)
    assert processes[0].returncode < 0


def test_one_account_cannot_take_every_process(store, processes, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(exporter, "_TURN_SECONDS", 0.1)
    maker, gate = exporter.Exporter(), threading.Event()

    def held(path):
        gate.wait(60)
        return store.stream(path)

    async def make(account, fetch):
        return await maker.make(account, BY_BUILDING, "city", fetch, tmp_path_factory.mktemp("export"))

    async def meanwhile():
        async with anyio.create_task_group() as group:
            group.start_soon(make, "greedy", held)
            await anyio.wait_all_tasks_blocked()
            try:
                with pytest.raises(TooOftenError):
                    await make("greedy", store.stream)
                return await make("other", store.stream)
            finally:
                gate.set()

    assert anyio.run(meanwhile).read_bytes().startswith(b"glTF")
    assert len(processes) == 2
