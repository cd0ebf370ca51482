"""The scenes of single items: the one node that is asked for, or each of a name."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np

from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.errors import InputError
from cityloom.base.names import folded
from cityloom.encode.objects import NODE_KEY
from cityloom.encode.proxies import SUFFIXES
from cityloom.exporters.hierarchy.builder import HierarchyBuilder, Levels
from cityloom.exporters.hierarchy.labels import ThingNames
from cityloom.exporters.hierarchy.things import Things
from cityloom.exporters.names import for_engines
from cityloom.exporters.refusals import check_area_fits, counted
from cityloom.exporters.request import file_stem, word
from cityloom.exporters.scene import ExportScene, SceneNode
from cityloom.exporters.shards import ShardReader
from cityloom.exporters.subtrees import Subtrees
from cityloom.geometry.primitives import Floats
from cityloom.results.query import NodeQuery
from cityloom.results.treefile import Node


class _Item(NamedTuple):
    node: Node
    row: int
    #: Unique in the city.
    name: str
    levels: Levels
    #: Its shard's, for a hierarchy.
    things: Things | None


def item_scenes(reader: ShardReader, file: str, index: IO[bytes], files: set[str]) -> Iterator[ExportScene]:
    """`file` is for a lone item. Each item's entry is added to the `index`, and its file's name to `files`."""
    request = reader.request
    for item in _items(reader):
        node = item.node
        check_area_fits(node["size"][0] * node["size"][2], request.format)
        if request.each is not None:
            file = f"{item.name.lower()}.{request.format}"
            if node["parent"] is None or file in files:
                file = f"{file_stem(node['id'].replace(':', '_', 1))}.{request.format}"
        files.add(file)
        # The middle of its scope's base.
        pivot = node["origin"] + (np.array(node["size"]) * [0.5, 0, 0.5]) @ np.array(node["axes"])
        entry = {"file": file, "id": node["id"], "name": node["name"], "pivot": np.round(pivot, 6).tolist()}
        entry |= {"axes": node["axes"], "size": node["size"], "triangles": _drawn_triangles(item.levels[0])}
        entry["attributes"] = node["attributes"]
        index.write((b",\n" if index.tell() else b"\n") + json.dumps(entry).encode())
        nodes, credit = list(counted(_nodes(item, pivot, reader), request.format)), reader.result.manifest.credit
        yield ExportScene(file, nodes.copy, reader.texture, credit=credit, shares_textures=request.each is not None)


def _items(reader: ShardReader) -> Iterator[_Item]:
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
            levels = [reader.nodes(shard, tree), *reader.lower_levels(shard, tree)]
            subtrees, called = [Subtrees(tree, list(level)) for level in levels], ThingNames(tree)
            things = Things(tree, request.hierarchy, reader.has_objects) if request.hierarchy else None
            for row, item in zip(tree.depth_first(wanted), tree.nodes(wanted), strict=True):
                matches, own = matches + 1, [list(level.of(row)) for level in subtrees]
                if _drawn_triangles(own[0]):
                    found += 1
                    yield _Item(item, row, called.of(row), own, things)
    if found:
        return
    which = f"has the id {request.node!r}" if request.each is None else f"is named {request.each!r}"
    if matches:
        hint = "interiors and small parts are only in level 0" if request.lod or not request.interiors else ""
        hint = hint or ("`without` may have left it out" if request.without else "")
        raise InputError(Diagnostic("error", f"no node that {which} has any geometry", hint=hint))
    hint = "`cityloom nodes` lists them" if request.each is None else did_you_mean(request.each, names)
    raise InputError(Diagnostic("error", f"no node {'' if request.area is None else 'in the area '}{which}", hint=hint))


def _nodes(item: _Item, pivot: Floats, reader: ShardReader) -> list[SceneNode]:
    request, node, nodes = reader.request, item.node, item.levels[0]
    if item.things:
        root = HierarchyBuilder(request, reader.output).item(item.things, item.levels, item.row, node)
        return [root if request.in_place else replace(root, matrix=np.eye(4, 3))]
    name, axes = word(node["name"]), np.array(node["axes"])
    nodes = list(for_engines(nodes if request.in_place else [_about(one, pivot, axes) for one in nodes], name, request))
    if request.root:
        extras = {NODE_KEY: node["id"], "attributes": node["attributes"]}
        return [SceneNode(name, [], np.eye(4, 3), extras=extras, children=nodes)]
    return nodes


def _drawn_triangles(nodes: list[SceneNode]) -> int:
    return sum(len(part.triangles) for node in nodes if node.layer not in SUFFIXES for part in node.parts)


def _about(node: SceneNode, pivot: Floats, axes: Floats) -> SceneNode:
    moved = replace(node, matrix=np.vstack([node.matrix[:3], node.matrix[3] - pivot]) @ axes.T)
    return moved.baked() if node.owner is None else moved
