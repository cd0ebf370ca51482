"""A download's order, resuming and memory, against a scripted server."""

import random
import shutil
import tracemalloc
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from cityloom.base.errors import InputError
from cityloom.client import ServiceError
from cityloom.client.download import download_result
from cityloom.client.remote import RemoteFolder
from cityloom.storage.location import open_store
from cityloom.storage.manifest import FileRecord, Manifest, ShardRecord, Totals, digest, shared_path
from tests.service.stage import Stage

TEXTURE = shared_path("texture", digest([b"wood"])[1], "png")
SHAPE = random.Random(1).randbytes(1_000)
MESH = f"shards/0_0/exterior-{digest([SHAPE])[1][:16]}.glb"


class Served(Stage):
    """A result of one shard. `cuts` holds how many bytes of the mesh each next answer has before it breaks off."""

    def __init__(self, others=(), cuts=(), ranges=True):
        super().__init__(self._file)
        self.cuts, self.ranges = list(cuts), ranges
        self.contents = {MESH: SHAPE, "tileset.json": b"{}", "preview.png": b"picture"} | dict(others)
        mesh, *files = (
            FileRecord(path=path, bytes=len(data), sha256=digest([data])[1]) for path, data in self.contents.items()
        )
        shard = ShardRecord(region=(0, 0), files=[mesh], nodes=0, leaves=0, vertices=0, triangles=0, energy=0)
        manifest = Manifest(format=1, engine="1", spec={}, totals=Totals(), shards=[shard], files=files, diagnostics=[])
        self.contents["manifest.json"] = b"".join(manifest.pieces())

    def download(self, dest, patience=30, progress=lambda done, total: None):
        self.requests.clear()
        download_result(RemoteFolder.of_link(f"{self.url}/v1/links/clk_1", patience), open_store(dest), progress)

    def ranges_asked(self, path):
        return [request.headers["Range"] for request in self.requests if path in request.path]

    def _file(self, request):
        path = urlsplit(request.path).path.removeprefix("/v1/links/clk_1/")
        data, status, headers = memoryview(self.contents[path]), 200, {}
        if self.ranges and "Range" in request.headers:
            start = int(request.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            data, status, headers = data[start:], 206, {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"}
        cut = self.cuts.pop(0) if self.cuts and path == MESH else None
        return status, headers | {"Content-Length": len(data)}, data[:cut]


def contents(location):
    store = open_store(location)
    return {path: store.read(path) for path in store.paths()}


def test_shared_textures_are_saved_and_counted_before_any_root_file(tmp_path):
    seen = {}
    with Served({TEXTURE: b"wood"}) as served:
        served.download(tmp_path, progress=lambda *count: seen.update({count: set(open_store(tmp_path).paths())}))
    assert list(seen) == [(1, 2), (2, 2)]
    assert seen[2, 2] == {MESH, TEXTURE}
    assert contents(tmp_path) == served.contents


def test_a_file_that_was_damaged_at_its_own_length_is_fetched_again(tmp_path):
    with Served() as served:
        served.download(tmp_path)
        (tmp_path / MESH).write_bytes(SHAPE[::-1])
        served.download(tmp_path)
    assert contents(tmp_path) == served.contents


def test_a_result_that_cannot_fit_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(total=10_000, free=500))
    with Served() as served, pytest.raises(InputError, match=r"needs about 1\.0 kB more"):
        served.download(tmp_path)
    assert contents(tmp_path) == {}


def test_a_manifest_cannot_replace_a_file_of_the_users(tmp_path):
    (tmp_path / "city.toml").write_text("mine")
    with Served({"city.toml": b"theirs"}) as served, pytest.raises(ServiceError, match=r"lists city\.toml"):
        served.download(tmp_path)
    assert contents(tmp_path) == {"city.toml": b"mine"}


@pytest.mark.parametrize(("ranges", "second"), [(True, "bytes=700-"), (False, "bytes=400-")], ids=["ranges", "none"])
def test_a_broken_connection_is_resumed_inside_the_file(tmp_path, ranges, second):
    with Served(cuts=[300, 400], ranges=ranges) as served:
        served.download(tmp_path)
    assert served.ranges_asked(MESH) == [None, "bytes=300-", second]
    assert contents(tmp_path) == served.contents


@pytest.mark.parametrize("damaged", [False, True], ids=["sound", "damaged"])
def test_the_next_run_goes_on_from_what_the_last_one_left(tmp_path, damaged):
    with Served(cuts=[300]) as served:
        with pytest.raises(ServiceError, match="cannot reach"):
            served.download(tmp_path, patience=0)
        ((part, data),) = contents(tmp_path).items()
        assert (part != MESH, data) == (True, SHAPE[:300])
        if damaged:
            (tmp_path / part).write_bytes(bytes(300))
        served.download(tmp_path)
    assert served.ranges_asked(MESH) == ["bytes=300-"] + [None] * damaged
    assert contents(tmp_path) == served.contents
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "manifest.json",
        "preview.png",
        "shards",
        "tileset.json",
    ]


@pytest.mark.parametrize("place", ["tmp_path", "s3_location"])
def test_only_files_that_are_missing_or_damaged_are_fetched_again(request, place):
    dest = request.getfixturevalue(place)
    with Served({TEXTURE: b"wood"}) as served:
        served.download(dest)
        open_store(dest).write(TEXTURE, [b"worm"])
        served.download(dest)
    assert (served.ranges_asked(MESH), served.ranges_asked(TEXTURE)) == ([], [None])
    assert contents(dest) == served.contents


@pytest.mark.parametrize("path", [MESH, "tileset.json"])
def test_a_file_with_the_wrong_hash_never_gets_its_name(tmp_path, path):
    with Served() as served:
        served.contents[path] = served.contents[path][::-1]
        with pytest.raises(ServiceError, match=f"{path} does not match the hash"):
            served.download(tmp_path)
    assert set(contents(tmp_path)) == {MESH} - {path}


def test_a_large_file_is_never_held_in_memory(tmp_path):
    large = bytes(40_000_000)
    path = shared_path("texture", digest([large])[1], "png")
    with Served({path: large}) as served:
        tracemalloc.start()
        served.download(tmp_path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert (tmp_path / path).stat().st_size == len(large)
    assert peak < len(large) / 4
