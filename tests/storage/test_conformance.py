"""What every store must do. Each test runs on a folder and on a real S3 server."""

import hashlib
import multiprocessing
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cityloom.base.errors import MissingFileError
from cityloom.storage.location import open_store
from cityloom.storage.spool import Spool

LARGE = random.Random(0).randbytes(3_000_001)
BAD_PATHS = ["..", "../x", "a/../../x", "/x", "a//b", "./a", "a\\b", "a\0b", "a\nb", ".cityloom-0123456789abcdef.tmp"]


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    return open_store(tmp_path / "store" if request.param == "folder" else request.getfixturevalue("s3_location"))


def fill(store, *paths):
    for path in paths:
        store.write(path, [path.encode()])


def test_a_file_is_its_chunks_in_order(store):
    numbers = np.arange(100_000, dtype="<f4")
    store.write("a/b/file.glb", [b"head", b"", numbers.data.cast("B"), memoryview(b"tail")])
    assert store.read("a/b/file.glb") == b"head" + numbers.tobytes() + b"tail"
    assert store.size("a/b/file.glb") == 400_008


def test_a_spool_is_written_whole(store):
    store.write("file", Spool([LARGE[:2_500_000], LARGE[2_500_000:]]))
    assert store.read("file") == LARGE


def test_a_view_of_an_array_counts_in_bytes_not_items(store):
    vertices = np.arange(12, dtype="<f4").reshape(4, 3)
    store.write("file", [vertices.data, np.empty((0, 3)).data])
    assert store.read("file") == vertices.tobytes()


def test_an_empty_file_exists(store):
    store.write("empty", [])
    assert (store.read("empty"), store.size("empty"), list(store.stream("empty"))) == (b"", 0, [])
    assert list(store.paths()) == ["empty"]


def test_a_write_replaces_the_whole_file(store):
    store.write("file", [b"a long first version"])
    store.write("file", [b"short"])
    assert store.read("file") == b"short"


def test_a_failed_write_leaves_the_old_file(store):
    store.write("file", [b"old"])
    with pytest.raises(TypeError):
        store.write("file", [b"new", None])
    assert store.read("file") == b"old"
    assert list(store.paths()) == ["file"]


def test_a_reader_sees_only_whole_files_while_they_are_replaced(store):
    versions = [letter * 200_000 for letter in (b"a", b"b", b"c")]

    def replace_and_read(version):
        store.write("file", [version[:100_000], version[100_000:]])
        return store.read("file")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(replace_and_read, versions * 10)) <= set(versions)
    assert list(store.paths()) == ["file"]


@pytest.mark.parametrize("path", ["absent", "absent/file", "folder", "folder/file/below"])
def test_what_is_not_a_file_is_missing(store, path):
    fill(store, "folder/file")
    assert store.size(path) is None
    with pytest.raises(MissingFileError, match=path):
        store.read(path)
    with pytest.raises(MissingFileError, match=path):
        store.stream(path)
    store.delete(path)
    assert list(store.paths()) == ["folder/file"]


def test_a_large_file_streams_in_pieces(store):
    store.write("file", [LARGE])
    pieces = list(store.stream("file"))
    assert b"".join(pieces) == LARGE
    assert len(pieces) > 1
    assert all(pieces)


@pytest.mark.parametrize("start", [1, 9, 10, 11, 2**62])
def test_a_stream_starts_at_any_byte(store, start):
    store.write("file", [b"0123456789"])
    assert b"".join(store.stream("file", start)) == b"0123456789"[start:]


def test_a_stream_cannot_start_before_its_file(store):
    fill(store, "file")
    with pytest.raises(ValueError, match="-1"):
        store.stream("file", -1)


def test_delete_removes_one_file_and_may_be_repeated(store):
    fill(store, "a/one", "a/one.more", "b/two")
    for path in ("a/one", "a/one", "b/two"):
        store.delete(path)
    assert store.size("a/one") is None
    assert list(store.paths()) == ["a/one.more"]


def test_a_new_store_is_empty(store):
    assert list(store.paths()) == []
    assert store.size("manifest.json") is None


def test_a_prefix_is_a_folder_not_the_start_of_a_name(store):
    fill(store, "shards/1_1/a", "shards/1_1/deep/b", "shards/1_10/c", "top")
    assert sorted(store.paths()) == ["shards/1_1/a", "shards/1_1/deep/b", "shards/1_10/c", "top"]
    assert sorted(store.paths("shards/1_1")) == ["shards/1_1/a", "shards/1_1/deep/b"]
    assert sorted(store.paths("shards/1_1/")) == ["shards/1_1/a", "shards/1_1/deep/b"]
    assert list(store.paths("sha")) == list(store.paths("top")) == []


def test_a_listing_is_complete_beyond_one_page(store):
    paths = [f"{number % 7}/{number}" for number in range(1010)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: store.write(path, []), paths))
    assert sorted(store.paths()) == sorted(paths)


@pytest.mark.parametrize("path", ["with space+plus", "50%25 #1?&=", "straße/市", ".hidden", "shards/-1_-2/a..b"])
def test_an_unusual_name_is_kept_exactly(store, path):
    fill(store, path)
    assert list(store.paths()) == [path]
    assert store.read(path) == path.encode()


def test_a_child_sees_only_its_own_folder(store):
    fill(store, "jobs/10/other")
    child = store.child("jobs").child("1")
    fill(child, "a/file")
    assert list(child.paths()) == ["a/file"]
    assert store.read("jobs/1/a/file") == b"a/file"
    assert child.location == f"{store.location}/jobs/1"


def test_a_location_opens_the_same_store(store):
    fill(store.child("inner"), "file")
    assert open_store(store.child("inner").location).read("file") == b"file"


@pytest.mark.parametrize("path", BAD_PATHS)
def test_a_path_that_could_leave_the_store_is_refused(store, path):
    calls = [store.read, store.stream, store.size, store.delete, store.child, store.paths]
    for call in (*calls, lambda path: store.write(path, [b"x"])):
        with pytest.raises(ValueError, match="not a path inside a store"):
            call(path)


@pytest.mark.parametrize("path", ["", "folder/"])
def test_a_file_needs_a_name(store, path):
    with pytest.raises(ValueError, match="not a path inside a store"):
        store.write(path, [b"x"])


def test_a_used_store_can_be_pickled(store):
    fill(store, "file")
    assert pickle.loads(pickle.dumps(store)).read("file") == b"file"


def test_forked_processes_use_a_store_beside_their_parent(store):
    def write_and_read_back(name):
        for number in range(20):
            fill(store, f"{name}/{number}")
            assert store.read(f"{name}/{number}") == f"{name}/{number}".encode()

    fill(store, "before")
    children = [multiprocessing.get_context("fork").Process(target=write_and_read_back, args=[name]) for name in "ab"]
    for child in children:
        child.start()
    write_and_read_back("parent")
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    assert len(list(store.paths())) == 61


@pytest.mark.parametrize("data", [b"", b"some bytes"])
def test_a_files_digest_and_age_are_those_of_its_last_write(store, data):
    store.write("folder/file.bak", [b"another"])
    assert [ask(path) for ask in (store.digest, store.modified) for path in ("folder/file", "none")] == [None] * 4
    store.write("folder/file", [b"earlier"])
    store.write("folder/file", [data[:4], memoryview(data[4:])])
    assert store.digest("folder/file") == (len(data), hashlib.sha256(data).hexdigest())
    assert ("folder/file", len(data), store.modified("folder/file")) in list(store.entries())


def test_subfolders_are_those_directly_below(store):
    for path in ("a/one/x", "a/one/deep/y", "a/two/x", "a/file", "ab/three/x"):
        store.write(path, [b""])
    assert sorted(store.subfolders("a")) == sorted(store.child("a").subfolders()) == ["one", "two"]
    assert (sorted(store.subfolders()), list(store.subfolders("none"))) == (["a", "ab"], [])
