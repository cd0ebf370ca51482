"""Exports that the service makes are those that the command makes."""

import io
import sys
import zipfile
from types import SimpleNamespace

import anyio
import httpx
import pytest

import cityloom
from cityloom.base.errors import InputError
from cityloom.client import RefusedError
from cityloom.exporters import FORMATS
from cityloom.exporters.request import ExportOptions, ExportRequest
from cityloom.service.api import export_formats, exports
from cityloom.service.api.results import Caches, ServedResult
from cityloom.service.db.refusals import TooOftenError
from cityloom.spec.parser import parse_spec
from cityloom.storage.location import open_store
from tests.exporters.test_export import listing
from tests.pipeline.cities import SHEDS, city


@pytest.fixture(scope="module")
def job(shared_service, tmp_path_factory):
    owner, folder = shared_service.user(), tmp_path_factory.mktemp("sheds")
    done = owner.run(parse_spec(city(2, 1, SHEDS, region_size=60, colliders=True)))
    owner.client.download(done.id, folder)
    return SimpleNamespace(id=done.id, owner=owner, client=owner.client, folder=folder)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("My city.glb", {"area": [0, -60, 70, 0], "collider": "mesh"}),
        *((f"My city.{ending}", {}) for ending in FORMATS),
        ("sheds", {"each": "Shed", "root": True, "collider": "box", "naming": "unreal"}),
        ("My city.glb", {"by": "building", "lods": True, "lightmap_uvs": True, "collider": "mesh", "naming": "unity"}),
    ],
)
def test_the_client_writes_the_same_files(name, options, job, tmp_path):
    job.client.export(job.id, tmp_path / "served" / name, **options)
    cityloom.open_result(job.folder).export(tmp_path / "local" / name, **options)
    assert listing(tmp_path / "served") == listing(tmp_path / "local") != {}


def test_a_link_needs_no_token_and_the_command_works(job, shared_service, tmp_path):
    url = job.client.create_link(job.id).url
    archive = zipfile.ZipFile(io.BytesIO(httpx.get(f"{url}/export", params={"each": "Shed"}).content))
    assert (archive.testzip(), len(archive.namelist())) == (None, 18 + 1)
    settings = {"CITYLOOM_URL": shared_service.url, "CITYLOOM_TOKEN": job.owner.token}
    run = shared_service.command("job", "export", job.id, "-o", tmp_path / "a.glb", **settings)
    assert run.returncode == 0, run.stderr
    cityloom.open_result(url).export(tmp_path / "b.glb")
    assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "b.glb").read_bytes() == httpx.get(f"{url}/export").content


def test_a_bad_request_is_refused_before_the_first_byte(job, tmp_path):
    for _ in range(exports.EXPORTING.most + 1):  # a refusal gives its seat back
        with pytest.raises(RefusedError, match="did you mean 'Shed'"):
            job.client.export(job.id, tmp_path / "sheds", each="Shde")
    assert list(tmp_path.iterdir()) == []


def test_every_option_can_be_asked_for_at_every_address(shared_service):
    paths = httpx.get(f"{shared_service.url}/openapi.json").json()["paths"]
    routes = [methods["get"] for path, methods in paths.items() if path.endswith("/export")]
    assert len(routes) == 3
    for route in routes:
        assert {one["name"] for one in route["parameters"]} >= ExportOptions.__annotations__.keys()


def test_a_costly_export_is_refused_with_its_own_reason(job, tmp_path):
    with pytest.raises(RefusedError, match="did you mean 'Shed'"):
        job.client.export(job.id, tmp_path / "city.glb", by="item", without=["Shed", "Shde"])
    answer = job.owner.http.get(f"/v1/jobs/{job.id}/export", params={"format": "fbx"})
    assert (answer.status_code, "must be one of glb, obj" in answer.json()["detail"]) == (422, True)


def test_a_format_whose_extra_is_missing_is_neither_offered_nor_begun(job, monkeypatch):
    assert job.client.export_formats() == list(FORMATS)
    monkeypatch.setitem(sys.modules, "pxr", None)
    assert set(FORMATS) - set(export_formats.export_formats(None).formats) == {"usdc", "usdz"}
    with pytest.raises(InputError, match=r"cannot write usdz; ask its operator to install cityloom\[usd\]"):
        anyio.run(exports._request, "usdz")


def test_an_account_has_only_a_few_exports_under_way(job):
    store = open_store(job.folder)

    async def export(account, meanwhile=None):
        async def send(message):
            if meanwhile and message["type"] == "http.response.start":
                await meanwhile()

        result = ServedResult(Caches(), account, store, store)
        download = await exports.serve_export(result, ExportRequest(), "city")
        await download({"type": "http"}, anyio.sleep_forever, send)

    async def third():
        await export("other")
        with pytest.raises(TooOftenError):
            await export("one")
        refused.append(True)

    refused = []
    anyio.run(export, "one", lambda: export("one", third))
    assert refused
    anyio.run(export, "one")
