"""Checks that a result's tilesets lead to all of its geometry, and to nothing that its manifest does not list."""

import hashlib
import json
import posixpath
from collections.abc import Iterator
from typing import Any

from cityloom.errors import MissingFileError
from cityloom.layout.quadtree import quadtree
from cityloom.mesh.layers import EXTERIOR, INTERIOR
from cityloom.storage.manifest import MANIFEST, OVERVIEW, RECEIPT, TILESET, Manifest
from cityloom.storage.store import Reader


def check_tiles(store: Reader, manifest: Manifest, lods: bool) -> Iterator[str]:
    """A tileset that is missing or damaged is passed over, since the check of each file reports it."""
    expected = len(quadtree([shard.region for shard in manifest.shards])) if lods else 0
    if (found := sum(file.layer == RECEIPT for file in manifest.files)) != expected:
        yield f"{MANIFEST}: {found:,} overviews are listed, and the shards need {expected:,}"
    listed = {file.path: file for file in manifest.all_files()}
    waiting, reached, is_whole = [TILESET], {TILESET}, True
    while waiting:
        path = waiting.pop()
        try:
            data = store.read(path)
        except MissingFileError:
            data = b""
        if path not in listed or hashlib.sha256(data).hexdigest() != listed[path].sha256:
            is_whole = False
            continue
        for uri in _uris(json.loads(data)["root"]):
            content = posixpath.normpath(posixpath.join(posixpath.dirname(path), uri))
            if content not in listed:
                yield f"{path}: shows {content}, which is not listed"
            elif content.endswith(".json") and content not in reached:
                waiting.append(content)
            reached.add(content)
    for path, file in listed.items():
        if is_whole and file.bounds and file.layer in (EXTERIOR, INTERIOR, OVERVIEW) and path not in reached:
            yield f"{path}: is in no tileset"


def _uris(tile: dict[str, Any]) -> Iterator[str]:
    if "content" in tile:
        yield tile["content"]["uri"]
    for child in tile.get("children", ()):
        yield from _uris(child)
