"""Reads what encode/columns.py packs. An array is decompressed when it is first asked for."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import msgpack
import numpy as np
import zstandard
from numpy.typing import NDArray

from cityloom.base.errors import CityloomError
from cityloom.encode.columns import HEAD_WEIGHT, MOST_GROWTH

_TYPES = {kind + size: np.dtype(f"<{kind}{size}") for kind in "uif" for size in "1248" if kind + size != "f1"}


class DamagedTreeError(CityloomError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"the tree is damaged: {cause}")


class Unpacked(NamedTuple):
    contents: Mapping[str, Any]
    #: The memory that it takes once every array has been read.
    bytes: int


class _Block(NamedTuple):
    frame: bytes
    kind: np.dtype[Any]
    shape: list[int]
    encoding: str

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.kind.itemsize

    def read(self) -> NDArray[Any]:
        with _as_damage():
            if zstandard.frame_content_size(self.frame) != self.size:
                raise ValueError("an array's block is not of its size")
            data = zstandard.decompress(self.frame)
            return _DECODERS[self.encoding](data, self.kind).reshape(self.shape)


class _PackedTable(Mapping[str, Any]):
    """A map in which some arrays are still compressed."""

    def __init__(self, entries: dict[str, Any]) -> None:
        self._entries = entries

    def __getitem__(self, key: str) -> Any:
        entry = self._entries[key]
        if type(entry) is _Block:
            entry = self._entries[key] = entry.read()
        return entry

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def unpack(data: bytes, newest: int) -> Unpacked:
    """A file of any format up to `newest`. Format 1 is a bare head, with every array in it."""
    blocks: list[bytes] = []
    size = 0

    def count(more: int) -> None:
        nonlocal size
        size += more
        if more < 0 or size > MOST_GROWTH * len(data):
            raise ValueError(f"it would unpack to more than {MOST_GROWTH} times its size")

    def decode(table: dict[str, Any]) -> Any:
        # A map of attributes may have any keys, but its values are maps.
        if isinstance(table.get("data"), bytes):
            return np.frombuffer(table["data"], _TYPES[table["type"]]).reshape(table["shape"])
        if isinstance(table.get("block"), int):
            if not all(type(side) is int and side > 0 for side in table["shape"]) or len(table["shape"]) > 8:
                raise ValueError("an array's shape is not a few whole numbers")
            block = _Block(blocks[table["block"]], _TYPES[table["type"]], table["shape"], table["encoding"])
            count(block.size)
            return block
        return _PackedTable(table) if _Block in map(type, table.values()) else table

    with _as_damage():
        file = msgpack.unpackb(data, object_hook=decode)
        if file["format"] > newest:
            raise CityloomError(f"the tree has format {file['format']}, and this version reads up to {newest}")
        if file["format"] > 1:
            blocks += file["blocks"]
            count(HEAD_WEIGHT * zstandard.frame_content_size(file["head"]))
            file = msgpack.unpackb(zstandard.decompress(file["head"]), object_hook=decode)
    return Unpacked(file, len(data) + size)


def _summed(data: bytes, kind: np.dtype[Any]) -> NDArray[Any]:
    planes = np.frombuffer(data, np.uint8).reshape(kind.itemsize, -1)
    return np.cumsum(np.stack(list(planes), axis=1).view(kind), dtype=kind)


_DECODERS: dict[str, Callable[[bytes, np.dtype[Any]], NDArray[Any]]] = {"plain": np.frombuffer, "deltas": _summed}


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, zstandard.ZstdError) as error:
        raise DamagedTreeError(f"{type(error).__name__}: {error}") from error
