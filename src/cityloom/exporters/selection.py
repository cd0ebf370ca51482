"""Picks the scenes that a request asks for out of the shards, and has an exporter write them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.errors import InputError
from cityloom.base.names import folded
from cityloom.base.roles import Role
from cityloom.encode.objects import NODE_KEY
from cityloom.encode.proxies import SUFFIXES
from cityloom.engine.hierarchy import Mask
from cityloom.exporters import FORMATS, ExportFiles
from cityloom.exporters.cutting import cut_to
from cityloom.exporters.folder import INDEX, INDEX_FORMAT, KIND
from cityloom.exporters.names import for_engines
from cityloom.exporters.request import ExportRequest, file_stem, word
from cityloom.exporters.scene import ExportScene, SceneNode
from cityloom.exporters.shards import ShardReader, owned_by
from cityloom.geometry.primitives import Floats
from cityloom.results.query import NodeQuery, within
from cityloom.results.result import StoredResult
from cityloom.results.treefile import Node, TreeFile
from cityloom.storage.streams import PIECE_BYTES


def export_files(result: StoredResult, request: ExportRequest, stem: str) -> ExportFiles:
    """`stem` is a safe name for the main file and those beside it, unless there is one file for each item."""
    reader, write = ShardReader(result, request), import_module(f"{__package__}.{FORMATS[request.format].module}").write
    file = f"{stem}.{request.format}"
    if not request.has_items:
        whole = ExportScene(file, partial(_whole, reader), reader.texture, reader.least_faces(), result.manifest.credit)
        yield from write([whole], stem)
        return
    with SpooledTemporaryFile(PIECE_BYTES) as index:
        scenes = (_item_scene(item, nodes, reader, file, index) for item, nodes in _items(reader))
        yield from write(scenes, stem if request.each is None else "materials")
        if request.each is not None:
            index.seek(0)
            head = json.dumps({"kind": KIND, "format": INDEX_FORMAT, "items": []}).encode().removesuffix(b"]}")
            yield INDEX, chain([head], iter(partial(index.read, PIECE_BYTES), b""), [b"\n]}\n"])


def _whole(reader: ShardReader) -> Iterator[SceneNode]:
    """Everything, or an area. A building is in or out as a whole, by its centre. Real ground is cut."""
    area, is_empty = reader.request.area, True
    for shard in reader.shards:
        tree = reader.result.tree(shard)
        nodes = reader.nodes(shard, tree)
        if area is not None:
            in_building = tree.playing(Role.BUILDING)[tree.buildings]
            decided_by = np.where(in_building, tree.buildings, np.arange(len(tree)))
            is_ground, is_inside = tree.drawing_ground(), within(tree, area)
            nodes = owned_by(nodes, is_inside[decided_by] | is_ground)
            nodes = _cut(nodes, area, is_ground, is_inside) if is_ground.any() else nodes
        for node in for_engines(nodes, f"city_{shard.region[0]}_{shard.region[1]}", reader.request):
            is_empty &= not node.parts
            yield node
    if is_empty:
        hint = "" if area is None else f"z is negative to the north{_where_it_lies(reader)}"
        raise InputError(Diagnostic("error", "there is no geometry to export", hint=hint))


def _where_it_lies(reader: ShardReader) -> str:
    if not (bounds := [shard.bounds for shard in reader.result.manifest.shards if shard.bounds]):
        return ""
    (west, _, north), (east, _, south) = np.min(bounds, axis=(0, 1)), np.max(bounds, axis=(0, 1))
    return f", and the city lies within {west:.0f} {north:.0f} {east:.0f} {south:.0f}"


def _cut(nodes: Iterator[SceneNode], area: Sequence[float], is_ground: Mask, is_inside: Mask) -> Iterator[SceneNode]:
    for node in nodes:
        if node.owner is not None:  # a mark or a model of the ground's own cannot be cut
            yield from [node] if is_inside[node.owner] or not is_ground[node.owner] else ()
        elif (cut := cut_to(node, area, is_ground)).parts:
            yield cut


def _items(reader: ShardReader) -> Iterator[tuple[Node, list[SceneNode]]]:
    """Each node of the parse tree that is asked for and has geometry, with all that is at or below it."""
    request, names, matches, found = reader.request, set[str](), 0, 0
    query = NodeQuery(area=request.area, id=request.node)
    for shard in reader.shards:
        tree = reader.result.tree(shard)
        names.update(tree.names)
        wanted = query.matches(tree)
        if request.each is not None:
            wanted &= tree.named(request.each) | tree.declaring(folded(request.each))
        if wanted.any():
            subtrees = _Subtrees(tree, list(reader.nodes(shard, tree)))
            for row, item in zip(tree.depth_first(wanted), tree.nodes(wanted), strict=True):
                matches, nodes = matches + 1, list(subtrees.of(row))
                if _drawn_triangles(nodes):
                    found += 1
                    yield item, nodes
    if found:
        return
    which = f"has the id {request.node!r}" if request.each is None else f"is named {request.each!r}"
    if matches:
        hint = "interiors and small parts are only in level 0" if request.lod or not request.interiors else ""
        raise InputError(Diagnostic("error", f"no node that {which} has any geometry", hint=hint))
    hint = "`cityloom nodes` lists them" if request.each is None else did_you_mean(request.each, names)
    raise InputError(Diagnostic("error", f"no node {'' if request.area is None else 'in the area '}{which}", hint=hint))


def _item_scene(item: Node, nodes: list[SceneNode], reader: ShardReader, file: str, index: IO[bytes]) -> ExportScene:
    """It also adds the item's entry to the index. The pivot is the middle of its scope's base."""
    request, name, axes = reader.request, word(item["name"]), np.array(item["axes"])
    pivot = item["origin"] + (np.array(item["size"]) * [0.5, 0, 0.5]) @ axes
    if request.each is not None:
        file = f"{file_stem(item['id'].replace(':', '_', 1))}.{request.format}"
    entry = {"file": file, "id": item["id"], "name": item["name"], "pivot": np.round(pivot, 6).tolist()}
    entry |= {"axes": item["axes"], "size": item["size"], "triangles": _drawn_triangles(nodes)}
    index.write((b",\n" if index.tell() else b"\n") + json.dumps(entry | {"attributes": item["attributes"]}).encode())
    nodes = list(for_engines(nodes if request.in_place else [_about(one, pivot, axes) for one in nodes], name, request))
    if request.root:
        extras = {NODE_KEY: item["id"], "attributes": item["attributes"]}
        nodes = [SceneNode(name, [], np.eye(4, 3), extras=extras, children=nodes)]
    return ExportScene(file, lambda: nodes, reader.texture, credit=reader.result.manifest.credit)


def _drawn_triangles(nodes: list[SceneNode]) -> int:
    return sum(len(part.triangles) for node in nodes if node.layer not in SUFFIXES for part in node.parts)


def _about(node: SceneNode, pivot: Floats, axes: Floats) -> SceneNode:
    moved = replace(node, matrix=np.vstack([node.matrix[:3], node.matrix[3] - pivot]) @ axes.T)
    return moved.baked() if node.owner is None else moved


class _Subtrees:
    """In depth-first order a subtree is a range, so each part's triangles are sorted by their owners' places in it."""

    def __init__(self, tree: TreeFile, nodes: list[SceneNode]) -> None:
        self._nodes, (self._places, self._sizes) = nodes, tree.subtrees()
        self._sorted, ranges = [], []
        for node in nodes:
            places = [self._places[part.owners] for part in node.parts] if node.owner is None else []
            self._sorted.append([(np.argsort(some, kind="stable"), np.sort(some)) for some in places])
            every = np.concatenate(places) if node.owner is None else self._places[[node.owner]]
            ranges.append((every.min(), every.max()))
        self._lows, self._highs = np.array(ranges).reshape(-1, 2).T

    def of(self, row: int) -> Iterator[SceneNode]:
        first, end = self._places[row], self._places[row] + self._sizes[row]
        for number in np.flatnonzero((self._lows < end) & (self._highs >= first)):
            node, parts = self._nodes[number], []
            for part, (by_place, places) in zip(node.parts, self._sorted[number], strict=False):
                if len(inside := by_place[places.searchsorted(first) : places.searchsorted(end)]):
                    parts.append(part.take(np.sort(inside)))
            if parts or node.owner is not None:
                yield replace(node, parts=parts or node.parts)
