"""The packing of a tree file's arrays, and what a reader does with a damaged one."""

import hashlib
import tracemalloc

import msgpack
import numpy as np
import pytest
import zstandard

from cityloom.base.errors import CityloomError
from cityloom.encode.columns import pack
from cityloom.results.columns import unpack
from cityloom.results.treefile import TreeFile, triangle_owners
from tests.encode.trees import read_tree

NOISE = hashlib.shake_128(b"noise").digest(24_000)
ZEROS = zstandard.compress(bytes(50_000_000))


def file_of(array, *blocks):
    head = zstandard.compress(msgpack.packb({"a": {"type": "u1", "block": 0, "encoding": "plain"} | array}))
    return msgpack.packb({"format": 2, "head": head, "blocks": blocks})


@pytest.mark.parametrize("kind", ["u1", "u2", "u4", "u8", "i2", "i4", "f4", "f8"])
def test_any_array_reads_back_bit_for_bit(tmp_path, kind):
    noise = np.frombuffer(NOISE, "<" + kind)
    arrays = {"noise": noise, "turned": noise.reshape(-1, 3).T, "few": noise[:5], "none": noise[:0].reshape(3, 0)}
    (tmp_path / "tree").write_bytes(data := pack(2, {"tables": [arrays]}))
    for contents in (unpack(data, 2).contents, read_tree(tmp_path / "tree")):
        for name, array in arrays.items():
            found = contents["tables"][0][name]
            assert (found.dtype, found.shape, found.tobytes()) == (array.dtype, array.shape, array.tobytes())


@pytest.mark.parametrize("contents", [{"a": np.zeros(3_000_000)}, {"a": ["the same"] * 200_000}], ids=["array", "head"])
def test_what_compresses_to_almost_nothing_still_opens(contents):
    data = pack(2, contents)
    assert len(data) < 120_000
    assert np.array_equal(unpack(data, 2).contents["a"], contents["a"])


def test_attributes_may_be_named_like_the_keys_of_an_array():
    values = {name: {"same": 1} for name in ("type", "shape", "data", "block", "encoding")}
    assert unpack(pack(2, {"values": values}), 2).contents == {"values": values}


def test_only_the_columns_that_are_asked_for_are_decompressed():
    file = msgpack.unpackb(pack(2, {"a": np.arange(900.0), "b": np.arange(900.0)}))
    file["blocks"][1] = file["blocks"][1][:-9]
    contents, size = unpack(msgpack.packb(file), 2)
    assert "b" in contents
    assert contents["a"][899] == 899
    assert size > 2 * 900 * 8
    with pytest.raises(CityloomError, match="the tree is damaged"):
        contents["b"]


DAMAGED = {
    "empty": b"",
    "cut short": pack(2, {"a": np.arange(900)})[:-20],
    "a list": msgpack.packb([1]),
    "a huge head": msgpack.packb({"format": 2, "head": ZEROS, "blocks": []}),
    "a head of unknown size": msgpack.packb(
        {"format": 2, "head": zstandard.ZstdCompressor(write_content_size=False).compress(b"\x80"), "blocks": []}
    ),
    "a huge array": file_of({"shape": [50_000_000]}, ZEROS),
    "a huge block under a small shape": file_of({"shape": [9]}, ZEROS),
    "a negative shape": file_of({"shape": [-1, -9]}, zstandard.compress(bytes(9))),
    "text for a shape": file_of({"shape": ["x", 50_000_000]}, ZEROS),
    "objects": file_of({"shape": [1], "type": "O"}, zstandard.compress(bytes(8))),
    "no such block": file_of({"shape": [9]}),
    "no such encoding": file_of({"shape": [9], "encoding": "other"}, zstandard.compress(bytes(9))),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_refused_before_it_takes_memory(name):
    tracemalloc.start()
    try:
        with pytest.raises(CityloomError, match="the tree is damaged"):
            unpack(DAMAGED[name], 2).contents["a"]
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_a_later_format_is_named():
    with pytest.raises(CityloomError, match="has format 3, and this version reads up to 2"):
        TreeFile(pack(3, {}))


def test_a_node_cannot_be_its_own_ancestor():
    with pytest.raises(CityloomError, match="comes before its parent"):
        TreeFile(pack(2, {"names": [], "attributes": [], "nodes": {"parent": np.array([-1, 2, 1], "<i4")}}))


@pytest.mark.parametrize(("count", "triangles"), [(2**32 - 1, 0), (1, 2**32 - 1), (2**32 - 1, 2**32 - 1)])
def test_draws_cannot_ask_for_more_triangles_than_a_shard_has(count, triangles):
    draws = {"first": 0, "count": count, "triangles": triangles}
    with pytest.raises(CityloomError, match="more triangles"):
        triangle_owners({"draws": {name: np.array([value], "<u4") for name, value in draws.items()}})
