"""A stored result, read a shard at a time."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from cityloom.diagnostics import Diagnostic
from cityloom.errors import CityloomError, InputError, MissingFileError
from cityloom.results.treefile import Node, TreeFile
from cityloom.results.verify import verify
from cityloom.storage import Store, open_store
from cityloom.storage.manifest import MANIFEST, Manifest, ShardRecord, digest


class Result:
    """What `generate` or a job wrote."""

    def __init__(self, store: Store) -> None:
        self._store = store
        try:
            self.manifest = Manifest.parse(store.read(MANIFEST), f"{store.location}/{MANIFEST}")
        except MissingFileError:
            raise InputError(Diagnostic("error", f"is not a result: it has no {MANIFEST}", store.location)) from None

    def nodes(self, name: str | Sequence[str] = ()) -> Iterator[Node]:
        """The parse tree's nodes, or those with any of the given names: shard by shard, and depth first."""
        names = [name] if isinstance(name, str) else name
        for shard in self.manifest.shards:
            tree = self._tree(shard)
            wanted = np.any([tree.named(one) for one in names], axis=0) if names else np.ones(len(tree), bool)
            yield from tree.nodes(wanted)

    def verify(self) -> list[str]:
        """What is wrong with the result's files, if anything."""
        return list(verify(self._store, self.manifest))

    def _tree(self, shard: ShardRecord) -> TreeFile:
        (file,) = shard.layer("tree")
        data = self._store.read(file.path)
        if digest([data]) != (file.bytes, file.sha256):
            raise CityloomError(f"{self._store.location}/{file.path} is damaged: its hash is not the manifest's")
        return TreeFile(data)


def open_result(location: str | os.PathLike[str]) -> Result:
    """Open the result in a folder, or at s3://bucket/prefix."""
    return Result(open_store(location))
