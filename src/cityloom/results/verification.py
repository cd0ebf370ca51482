"""Checks a result against its manifest: hashes, limits and completeness."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import Any

from cityloom.base.errors import MissingFileError
from cityloom.encode.glb import read_document
from cityloom.encode.web import INSTANCING
from cityloom.geometry.quadtree import quadtree
from cityloom.mesh.layers import EXTERIOR, INTERIOR
from cityloom.sources import from_spec_alone
from cityloom.sources.source import Source
from cityloom.spec.published import settings_of
from cityloom.storage.listings import PathIndex
from cityloom.storage.manifest import (
    MANIFEST,
    OVERVIEW,
    PREVIEW,
    RECEIPT,
    TILESET,
    FileRecord,
    Manifest,
    Totals,
    digest,
)
from cityloom.storage.store import Reader


def verify(store: Reader, manifest: Manifest) -> Iterator[str]:
    """Each problem, beginning with the file that has it."""
    spec = settings_of(manifest.spec, f"{store.location}/{MANIFEST}")
    yield from (f"{MANIFEST}: {problem}" for problem in _check_regions(manifest, from_spec_alone(spec)))
    yield from (f"{MANIFEST}: {problem}" for problem in _check_listing(manifest))
    yield from _check_tiles(store, manifest, spec.output.lods)
    for file in manifest.each_file():
        yield from (f"{file.path}: {problem}" for problem in _check_file(store, file, spec.output.vertex_limit))


def _check_tiles(store: Reader, manifest: Manifest, lods: bool) -> Iterator[str]:
    """A tileset that is missing or damaged is passed over, since the check of each file reports it."""
    expected = len(quadtree([shard.region for shard in manifest.shards.summaries()])) if lods else 0
    if (found := sum(file.layer == RECEIPT for file in manifest.files)) != expected:
        yield f"{MANIFEST}: {found:,} overviews are listed, and the shards need {expected:,}"
    listed = PathIndex(file.path for file in manifest.each_file())
    waiting, reached, is_whole = [TILESET], PathIndex([TILESET]), True
    while waiting:
        path = waiting.pop()
        try:
            data = store.read(path)
        except MissingFileError:
            data = b""
        if (tileset := manifest.files.find(path)) is None or digest([data])[1] != tileset.sha256:
            is_whole = False
            continue
        for uri in _uris(json.loads(data)["root"]):
            content = posixpath.normpath(posixpath.join(posixpath.dirname(path), uri))
            if content not in listed:
                yield f"{path}: shows {content}, which is not listed"
            elif content.endswith(".json") and content not in reached:
                waiting.append(content)
            reached.add(content)
    for file in manifest.each_file() if is_whole else ():
        if file.bounds and file.layer in (EXTERIOR, INTERIOR, OVERVIEW) and reached.add(file.path):
            yield f"{file.path}: is in no tileset"


def _check_regions(manifest: Manifest, source: Source | None) -> Iterator[str]:
    listed = Counter(shard.region for shard in manifest.shards.summaries())
    for region in map(source.region, range(source.shards)) if source else list(listed):
        if (times := listed.pop(region, 0)) != 1:
            yield f"region {list(region)} is listed {times} times"
    yield from (f"region {list(region)} is not in the spec" for region in listed)
    if manifest.footprints and manifest.footprints.regions != len(manifest.shards):
        yield f"the footprints lie in {manifest.footprints.regions:,} regions, and {len(manifest.shards):,} are listed"


def _check_listing(manifest: Manifest) -> Iterator[str]:
    needed = {TILESET, PREVIEW, *(path for shard in manifest.shards for path in shard.shared)}
    needed |= {manifest.footprints.skipped_file} if manifest.footprints else set()
    needed.update(manifest.streets or ())
    yield from (f"{path} is not listed" for path in sorted(needed) if manifest.files.find(path) is None)
    for shard in manifest.shards:
        if len(shard.layer("tree")) != 1:
            yield f"region {list(shard.region)} must have one tree"
        if sum(file.triangles or 0 for file in shard.files if file.lod == 0) != shard.triangles:
            yield f"the files of region {list(shard.region)} do not hold its {shard.triangles:,} triangles"
    for name, total in Totals.of(manifest.shards, manifest.files, manifest.overviews):
        if total != getattr(manifest.totals, name):
            yield f"totals.{name} is {getattr(manifest.totals, name):,}, and the shards add up to {total:,}"


def _check_file(store: Reader, file: FileRecord, vertex_limit: int) -> Iterator[str]:
    try:
        data = store.read(file.path)
    except MissingFileError:
        yield "is missing"
        return
    if len(data) != file.bytes:
        yield f"has {len(data):,} bytes, not {file.bytes:,}"
    elif digest([data])[1] != file.sha256:
        yield "does not have the manifest's hash"
    elif file.path.endswith(".glb"):
        yield from _check_meshes(data, file, vertex_limit)


def _check_meshes(data: bytes, file: FileRecord, vertex_limit: int) -> Iterator[str]:
    document = read_document(data)
    counts = [accessor["count"] for accessor in document.get("accessors", ())]
    for number, mesh in enumerate(document.get("meshes", ())):
        vertices = sum(counts[primitive["attributes"]["POSITION"]] for primitive in mesh["primitives"])
        if vertices > vertex_limit:
            yield f"mesh {number} has {vertices:,} vertices, and the limit is {vertex_limit:,}"
    triangles = 0
    for node in (node for node in document["nodes"] if "mesh" in node):
        instances = node.get("extensions", {}).get(INSTANCING)
        each = sum(counts[primitive["indices"]] // 3 for primitive in document["meshes"][node["mesh"]]["primitives"])
        triangles += each * (counts[instances["attributes"]["TRANSLATION"]] if instances else 1)
    if triangles != file.triangles:
        yield f"has {triangles:,} triangles, not {file.triangles or 0:,}"


def _uris(tile: dict[str, Any]) -> Iterator[str]:
    if "content" in tile:
        yield tile["content"]["uri"]
    for child in tile.get("children", ()):
        yield from _uris(child)
