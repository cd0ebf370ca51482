"""A download's order and memory, from a result in a dictionary."""

from concurrent.futures import Executor, Future

import pytest

from cityloom.client import ServiceError
from cityloom.client.download import _copy, download_result
from cityloom.storage import open_store
from cityloom.storage.manifest import FileRecord, Manifest, ShardRecord, Totals, digest, shared_path

TEXTURE = shared_path("texture", digest([b"wood"])[1], "png")
MESH = f"shards/0_0/exterior-{digest([b'mesh'])[1][:16]}.glb"


def served(others):
    """A result of one shard, whose top-level files are in the order that `finish` lists them."""
    contents = {MESH: b"mesh", "tileset.json": b"{}", "preview.png": b"picture"} | others
    mesh, *files = (FileRecord(path=path, bytes=len(data), sha256=digest([data])[1]) for path, data in contents.items())
    shard = ShardRecord(region=(0, 0), files=[mesh], nodes=0, leaves=0, vertices=0, triangles=0, energy=0)
    manifest = Manifest(format=1, engine="1", spec={}, totals=Totals(), shards=[shard], files=files, diagnostics=[])
    contents["manifest.json"] = manifest.to_bytes()
    return lambda path: [contents[path][:1], contents[path][1:]]


def test_shared_textures_are_saved_and_counted_before_any_root_file(tmp_path):
    store, seen = open_store(str(tmp_path)), {}
    download_result(served({TEXTURE: b"wood"}), store, lambda *count: seen.update({count: set(store.paths())}))
    assert list(seen) == [(1, 2), (2, 2)]
    assert seen[2, 2] == {MESH, TEXTURE}
    assert store.read(TEXTURE) == b"wood"


def test_a_manifest_cannot_replace_a_file_of_the_users(tmp_path):
    (tmp_path / "city.toml").write_text("mine")
    with pytest.raises(ServiceError, match=r"lists city\.toml"):
        download_result(served({"city.toml": b"theirs"}), open_store(str(tmp_path)), lambda *count: None)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"city.toml": "mine"}


@pytest.mark.parametrize(
    ("megabytes", "expected"),
    [([100, 100, 100, 900, 1, 1], [100, 200, 200, 900, 1, 2]), ([1] * 66, [*range(1, 65), 64, 64])],
    ids=["large", "many"],
)
def test_a_download_bounds_what_it_has_in_hand(megabytes, expected):
    in_hand, totals = [], []

    class AtOnce(Executor):
        def submit(self, save, file):
            in_hand.append(file.bytes // 10**6)
            totals.append(sum(in_hand))
            saved = Future()
            saved.set_result(None)
            return saved

    for _ in _copy(AtOnce(), None, [FileRecord(path="a", bytes=size * 10**6, sha256="") for size in megabytes]):
        in_hand.pop(0)
    assert (totals, in_hand) == (expected, [])
