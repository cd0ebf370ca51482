"""What the API keeps in memory of a result, and how it loads that."""

import asyncio
import json
import threading
import tracemalloc

import pytest

from cityloom.base.errors import StoreError
from cityloom.results.catalogue import ResultFile, ResultIndex
from cityloom.results.query import NodeQuery
from cityloom.service.api.cache import LoadCache
from cityloom.storage.scanner import scan_manifest


def cut(data, size):
    return (data[at : at + size] for at in range(0, len(data), size))


def scanned(pieces):
    return {key: list(value) if key in ("shards", "files") else value for key, value in scan_manifest(pieces)}


@pytest.mark.parametrize("indent", [None, 2])
def test_a_manifest_reads_the_same_however_it_is_cut(indent):
    table = {"seed": 2**64 - 1, "a": -1.5e-30, "spec": {"é": '"shards":[]}'}, "shards": [{"b": [1]}, {}], "z": True}
    data = json.dumps(table, indent=indent, ensure_ascii=False).encode()
    assert all(scanned(cut(data, size)) == table for size in range(1, len(data) + 1))
    for length in range(len(data)):
        with pytest.raises(ValueError, match=r"cut short|utf-8"):
            scanned([data[:length]])


def test_a_large_manifest_is_catalogued_in_less_memory_than_its_text():
    def shard(number):
        files = [
            {"path": f"shards/{number}_0/{layer}-{number:016x}", "layer": layer, "bytes": number, "sha256": "ab" * 32}
            for layer in ("exterior", "tree")
        ]
        area = [60 * number + 30, -30, 60 * number + 30, -30]
        return {"region": [number, 0], "files": files, "area": area, "diagnostics": [{"message": "padding" * 40}]}

    spec = {"grid": {"width": 3_000, "length": 1}, "output": {"region_size": 60}}
    data = json.dumps({"spec": spec, "shards": list(map(shard, range(3_000))), "files": []}).encode()
    ResultIndex([json.dumps({"spec": spec}).encode()])  # so that pydantic has built its models
    tracemalloc.start()
    catalogue = ResultIndex(cut(data, 16_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert catalogue.bytes < peak < 0.75 * len(data)
    tree = ResultFile(f"shards/1234_0/tree-{1234:016x}", 1234, "ab" * 32)
    assert (catalogue.tree(1234), catalogue.find(tree.path), catalogue.find(tree.path[:-1])) == (tree, tree, None)
    assert catalogue.shards(NodeQuery(area=[60, -60, 180, 0])).tolist() == [1, 2]
    assert catalogue.shards(NodeQuery(parent="tile_2999_0:00")).tolist() == [2999]
    assert catalogue.shards(NodeQuery(id="tile_3000_0")).tolist() == []


def test_a_result_whose_spec_is_of_a_newer_version_is_still_served():
    tree = {"path": "tree", "layer": "tree", "bytes": 1, "sha256": "ab" * 32}
    catalogue = ResultIndex(
        [json.dumps({"spec": {"planet": {}}, "shards": [{"region": [0, 0], "files": [tree]}] * 2}).encode()]
    )
    assert catalogue.shards(NodeQuery(id="moon_1")).tolist() == [0, 1]


def test_a_slow_load_goes_on_after_its_request_has_given_up_and_happens_once():
    gate, loads = threading.Event(), []

    def load():
        loads.append(gate.wait(30))
        return "thing", 1

    async def requests():
        shelf = LoadCache(budget=10, threads=2, seconds=0.01)
        first = await asyncio.gather(shelf.get("key", load), shelf.get("key", load), return_exceptions=True)
        assert [type(answer) for answer in first] == [StoreError, StoreError]
        gate.set()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        return await shelf.get("key", load)

    assert (asyncio.run(requests()), loads) == ("thing", [True])


def test_a_shelf_drops_what_was_used_longest_ago_and_keeps_no_failure():
    loads = []

    def load(key):
        loads.append(key)
        return key, {"a": 4, "b": 4, "c": 4, "H": 99}[key]

    async def requests():
        shelf = LoadCache(budget=10, threads=1, seconds=30)
        for key in "abacabHHa":
            assert await shelf.get(key, lambda key=key: load(key)) == key
        for _ in range(2):
            with pytest.raises(KeyError):
                await shelf.get("?", lambda: load("?"))

    asyncio.run(requests())
    assert "".join(loads) == "abcbHa??"
