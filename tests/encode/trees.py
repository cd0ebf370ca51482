"""Opens a tree file as docs/tree-format.md describes it, with none of cityloom's code."""

import msgpack
import numpy as np
import zstandard


def read_tree(path):
    """The head, with every array decoded."""
    file = msgpack.unpackb(path.read_bytes())
    assert file["format"] == 2

    def to_array(table):
        if not isinstance(table.get("type"), str):
            return table
        kind = np.dtype("<" + table["type"])
        data = table["data"] if "data" in table else zstandard.decompress(file["blocks"][table["block"]])
        if table.get("encoding") != "deltas":
            return np.frombuffer(data, kind).reshape(table["shape"])
        planes = np.frombuffer(data, np.uint8).reshape(kind.itemsize, -1).astype(np.uint64)
        differences = sum(plane * 256**place for place, plane in enumerate(planes))
        return (np.cumsum(differences) % 256**kind.itemsize).astype(kind).reshape(table["shape"])

    return msgpack.unpackb(zstandard.decompress(file["head"]), object_hook=to_array)
