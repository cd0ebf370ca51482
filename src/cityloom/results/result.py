"""A stored result, read a shard at a time."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

import numpy as np

from cityloom.diagnostics import Diagnostic, did_you_mean
from cityloom.errors import CityloomError, InputError, MissingFileError
from cityloom.results.treefile import Node, TreeFile
from cityloom.results.verify import verify
from cityloom.storage import Store, open_store
from cityloom.storage.manifest import MANIFEST, Manifest, ShardRecord, digest

_BUILDINGS = {"small building", "big building", "house", "footprint"}


class Trace(TypedDict):
    """Where a triangle came from. `building` is the outermost of the node's ancestors, or itself, that is one."""

    node: Node
    building: Node | None
    ancestors: list[Node]


class Result:
    """What `generate` or a job wrote."""

    def __init__(self, store: Store) -> None:
        self._store = store
        try:
            self.manifest = Manifest.parse(store.read(MANIFEST), f"{store.location}/{MANIFEST}")
        except MissingFileError:
            raise InputError(Diagnostic("error", f"is not a result: it has no {MANIFEST}", store.location)) from None

    def nodes(
        self,
        name: str | Sequence[str] = (),
        *,
        ontology: str | Sequence[str] = (),
        where: Mapping[str, object] | None = None,
        area: Sequence[float] | None = None,
    ) -> Iterator[Node]:
        """The nodes that pass every given filter: shard by shard, and depth first. Names ignore letter case.

        `name` is one name or several. `ontology` is a path such as "House/Window": its last name is the node's, the
        others are among its ancestors in that order, and "*" is any name. `where` gives attributes' values. `area`
        is [x_min, z_min, x_max, z_max] and holds the node's centre; shards outside it are not read.
        """
        names = [name] if isinstance(name, str) else name
        path = [part.strip() for part in ontology.split("/")] if isinstance(ontology, str) else ontology
        if area is not None and not (len(area) == 4 and area[0] <= area[2] and area[1] <= area[3]):
            raise InputError(f"an area is x_min, z_min, x_max, z_max, each least before its greatest, not {list(area)}")
        shards = [shard for shard in self.manifest.shards if area is None or _meets(shard, area)]
        return (node for shard in shards for node in _query(self._tree(shard), names, path, where or {}, area))

    def names(self) -> set[str]:
        """The name of every node."""
        return {name for shard in self.manifest.shards for name in self._tree(shard).names}

    def trace(self, path: str, node: int, primitive: int = 0, triangle: int = 0) -> Trace:
        """Trace a triangle of a full-detail GLB, given by the indices of its glTF node, its primitive and itself."""
        traceable = {
            file.path: (shard, file) for shard in self.manifest.shards for file in shard.files if file.lod == 0
        }
        if path not in traceable:
            hint = did_you_mean(path, list(traceable)[:1000])
            raise InputError(Diagnostic("error", "is not one of the result's full-detail GLB files", path, hint=hint))
        shard, file = traceable[path]
        tree = self._tree(shard)
        row = tree.owner(file.layer or "", node, primitive, triangle)
        if row is None:
            problem = f"has no triangle {triangle} in primitive {primitive} of node {node}"
            raise InputError(Diagnostic("error", problem, path))
        chain = list(tree.nodes(tree.with_ancestors(np.arange(len(tree)) == row)))
        building = next((found for found in chain if found["name"].casefold() in _BUILDINGS), None)
        return Trace(node=chain[-1], building=building, ancestors=chain[:-1])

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


def _meets(shard: ShardRecord, area: Sequence[float]) -> bool:
    own = shard.area or area
    return all(own[low] <= area[low + 2] + 1e-6 and area[low] <= own[low + 2] + 1e-6 for low in (0, 1))


def _query(
    tree: TreeFile, names: Sequence[str], path: Sequence[str], where: Mapping[str, object], area: Sequence[float] | None
) -> Iterator[Node]:
    wanted = np.ones(len(tree), bool)
    for depth, name in enumerate(path):
        wanted = (tree.below(wanted) if depth else wanted) & (True if name == "*" else tree.named(name))
    if names:
        wanted &= np.any([tree.named(name) for name in names], axis=0)
    if area is not None:
        x, _, z = tree.centres()
        wanted &= (area[0] <= x) & (x <= area[2]) & (area[1] <= z) & (z <= area[3])
    for key, value in where.items():
        wanted &= tree.having(key, value)
    return tree.nodes(wanted)
