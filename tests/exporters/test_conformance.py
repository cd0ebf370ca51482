"""What every format in the table does, as a reader that is not cityloom's finds it."""

import io
import json
import shutil
import zipfile

import anyio
import numpy as np
import pytest

from cityloom import open_result
from cityloom.exporters import FORMATS
from cityloom.exporters.request import ExportRequest
from cityloom.service.api import exports
from cityloom.service.api.results import Caches, ServedResult
from cityloom.storage.location import open_store
from tests.exporters.formats import READERS, Faces, assert_same, stored_faces
from tests.exporters.test_export import listing
from tests.pipeline.cities import layer_files, nodes_of

every_format = pytest.mark.parametrize("ending", FORMATS)
both_profiles = pytest.mark.parametrize("profile", ["portable", "web"])


def faces_of(building, village):
    """The sheds stand far apart, on ground that is one pair of triangles a tile."""
    faces, centre = stored_faces(village), building["origin"] + np.array(building["size"]) / 2 @ building["axes"]
    return faces.take(np.linalg.norm(faces.corners - centre, axis=2).max(axis=1) < 10)


def test_every_format_has_a_reader():
    assert set(FORMATS) - set(READERS) == set(), "add one to READERS in tests/exporters/formats.py"


@every_format
@both_profiles
def test_the_whole_result_and_an_area(ending, profile, villages, village, cityloom, tmp_path):
    path, stored = tmp_path / f"Mý city.{ending}", stored_faces(village)
    assert cityloom("export", villages[profile], "-o", path).code == 0
    assert_same(READERS[ending](path), stored)
    assert cityloom("export", villages[profile], "-o", path, "--area", 60, -60, 120, 0).code == 0
    assert_same(READERS[ending](path), stored.take(stored.corners[..., 0].mean(axis=1) > 60))


@every_format
@both_profiles
@pytest.mark.parametrize("root", [False, True])
def test_a_node_in_its_place(ending, profile, root, villages, village, tmp_path):
    shed, path = nodes_of(village, "Building")[-1], tmp_path / f"shed.{ending}"
    assert open_result(villages[profile]).export(path, node=shed["id"], in_place=True, root=root)[-1] == path
    assert_same(READERS[ending](path), faces_of(shed, village))


@every_format
@both_profiles
def test_each_item_about_its_pivot(ending, profile, villages, village, cityloom, tmp_path):
    assert cityloom("export", villages[profile], "--each", "Building", "--format", ending, "-o", "sheds").code == 0
    items = json.loads((tmp_path / "sheds" / "index.json").read_bytes())["items"]
    for item, shed in zip(items, nodes_of(village, "Building"), strict=True):
        assert item["file"].endswith(f".{ending}")
        corners, colors = READERS[ending](tmp_path / "sheds" / item["file"])
        assert_same(Faces(corners @ item["axes"] + item["pivot"], colors), faces_of(shed, village))


@every_format
def test_colliders_are_written_too(ending, village, tmp_path):
    shed, path = nodes_of(village, "Building")[0], tmp_path / f"shed.{ending}"
    open_result(village).export(path, node=shed["id"], collider="box")
    # By item, the model gets the box, and the shed's own 14 triangles are its collider.
    added = 12 + 14 * (ExportRequest(ending).hierarchy == "item")
    assert len(READERS[ending](path).corners) == len(faces_of(shed, village).corners) + added


@every_format
@pytest.mark.parametrize(
    "arguments", ["-o new/a.{} --area 0 10 60 60", "-o new/a.{} --node tile_9_9", "-o new --each Light --format {}"]
)
def test_a_refusal_leaves_nothing_behind(ending, arguments, village, cityloom, tmp_path):
    run = cityloom("export", village, *arguments.format(ending).split())
    assert (run.code, list(tmp_path.iterdir())) == (2, [])


@every_format
def test_a_damaged_last_shard_leaves_the_earlier_export_as_it_was(ending, village, cityloom, tmp_path):
    result = shutil.copytree(village, tmp_path / "result")
    assert cityloom("export", result, "-o", f"out/a.{ending}").code == 0
    before = listing(tmp_path / "out")
    layer_files(result, "exterior")[1, 0].write_bytes(b"x")
    run = cityloom("export", result, "-o", f"out/a.{ending}")
    assert (run.code, "is damaged" in run.err, listing(tmp_path / "out")) == (1, True, before)


@every_format
def test_the_help_and_the_errors_name_it(ending, village, cityloom):
    assert f"FILE.{ending}" in cityloom("job", "export", "--help").out
    assert f".{ending}" in cityloom("export", village, "-o", "city.none").err
    assert ending in cityloom("export", village, "-o", "sheds", "--each", "Building", "--format", "none").err


@every_format
@pytest.mark.parametrize("each", [None, "Building"])
def test_the_service_sends_the_same_files(ending, each, village, tmp_path):
    store, messages = open_store(village), []

    async def send(message):
        messages.append(message)

    async def download():
        result = ServedResult(Caches(), "account", store, store)
        response = await exports.serve_export(result, ExportRequest(ending, each=each), "city")
        await response({"type": "http"}, anyio.sleep_forever, send)

    anyio.run(download)
    headers = {name.decode(): value.decode() for name, value in messages[0]["headers"]}
    body = b"".join(message["body"] for message in messages[1:])
    open_result(village).export(tmp_path if each else tmp_path / f"city.{ending}", format=ending, each=each)
    if each or FORMATS[ending].beside:
        archive = zipfile.ZipFile(io.BytesIO(body))
        sent, media_type = {name: archive.read(name) for name in archive.namelist()}, "application/zip"
    else:
        sent, media_type = {f"city.{ending}": body}, FORMATS[ending].media_type
        assert headers.get("content-length") == (
            str(len(body)) if FORMATS[ending].length or ExportRequest(ending).hierarchy else None
        )
    assert (sent, headers["content-type"].partition(";")[0]) == (listing(tmp_path), media_type)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda faces: faces.take(slice(1, None)),
        lambda faces: faces._replace(corners=faces.corners[:, ::-1]),
        lambda faces: faces._replace(corners=faces.corners[:, ::-1] * [1, 1, -1]),
        lambda faces: faces._replace(corners=faces.corners + 0.1),
        lambda faces: faces._replace(colors=faces.colors[::-1]),
        lambda faces: faces._replace(colors=np.maximum(faces.colors, [0, 0, 0, 1])),
    ],
    ids=["a triangle short", "inside out", "mirrored", "moved", "repainted", "opaque"],
)
def test_the_comparison_finds_a_fault(spoil, village):
    with pytest.raises(AssertionError):
        assert_same(spoil(stored_faces(village)), stored_faces(village))
