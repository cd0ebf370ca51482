"""Spools and the lists in them behave as bytes and lists do, in memory and on disk."""

import copy
import os
import pickle
import random
import tempfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from cityloom.base.errors import StoreError
from cityloom.storage.listings import PathIndex
from cityloom.storage.spool import HELD_BYTES, Spool, SpooledList

DATA = random.Random(1).randbytes(5 * HELD_BYTES // 2)
PIECES = [DATA[at : at + 70_001] for at in range(0, len(DATA), 70_001)]


def test_any_part_of_a_spool_is_what_was_added():
    spool, chance = Spool(PIECES), random.Random(2)
    assert b"".join(spool) == DATA
    for start, stop in (sorted(chance.choices(range(len(DATA) + 9), k=2)) for _ in range(100)):
        assert spool.read(start, stop) == DATA[start:stop]
    assert spool == pickle.loads(pickle.dumps(spool)) == copy.deepcopy(spool) != Spool([DATA[:-1], b"?"])


def test_a_spooled_list_is_used_as_a_list_is_and_by_several_threads():
    items = [b"", *PIECES, DATA, b""]
    spooled = SpooledList(bytes, bytes).extend(items)
    assert (spooled, spooled[-2], spooled[5:1:-2], list(reversed(spooled))) == (items, DATA, items[5:1:-2], items[::-1])
    assert spooled != items[:-1]
    with pytest.raises(IndexError):
        spooled[len(items)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(spooled.__getitem__, range(len(items)))) == items


def test_a_large_spool_is_not_in_memory_and_its_file_goes_with_it():
    before = len(os.listdir("/dev/fd"))
    tracemalloc.start()
    spool = Spool(PIECES * 8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < spool.size / 8
    assert len(os.listdir("/dev/fd")) == before + 1
    del spool
    assert len(os.listdir("/dev/fd")) == before


def test_only_a_large_spool_needs_a_temporary_folder_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    assert list(Spool([b"small"])) == [b"small"]
    with pytest.raises(StoreError, match=r"cannot write a temporary file.*TMPDIR"):
        Spool(PIECES)


def test_an_index_knows_its_paths_and_their_numbers():
    index = PathIndex(f"shards/{number}" for number in range(0, 20_000, 2))
    assert [number for number in range(20_000) if f"shards/{number}" in index] == list(range(0, 20_000, 2))
    assert (index.add("shards/2"), index.add("shards/\udcff"), len(index)) == (False, True, 10_001)
    for number in (7, 2**32 - 1, 0):
        index.note("é", number)
    assert (list(index.numbers("é")), list(index.numbers("e"))) == ([7, 2**32 - 1, 0], [])
