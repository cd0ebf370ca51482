"""Picks the scenes that a request asks for out of the shards, and has an exporter write them."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from tempfile import SpooledTemporaryFile

import numpy as np

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.base.roles import Role
from cityloom.engine.hierarchy import Mask
from cityloom.exporters import FORMATS, ExportFiles
from cityloom.exporters.cutting import cut_to
from cityloom.exporters.folder import INDEX, INDEX_FORMAT, KIND, SHARING_FORMAT
from cityloom.exporters.hierarchy.builder import HierarchyBuilder
from cityloom.exporters.hierarchy.things import Things
from cityloom.exporters.items import item_scenes
from cityloom.exporters.lightmaps.unwrapping import Unwrapper
from cityloom.exporters.names import for_engines
from cityloom.exporters.refusals import check_extent, check_left_out, counted, writer_of
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.scene import ExportScene, SceneNode
from cityloom.exporters.shards import ShardReader, owned_by
from cityloom.results.query import within
from cityloom.results.result import StoredResult
from cityloom.results.treefile import TreeFile
from cityloom.storage.manifest import ShardRecord
from cityloom.storage.streams import PIECE_BYTES


def export_files(result: StoredResult, request: ExportRequest, stem: str) -> ExportFiles:
    """`stem` is a safe name for the main file and those beside it, unless there is one file for each item."""
    write, reader, file = writer_of(request.format), ShardReader(result, request), f"{stem}.{request.format}"
    check_left_out(reader)
    if not request.has_items:
        check_extent(reader)
        whole = ExportScene(file, partial(_whole, reader), reader.texture, reader.least_faces(), result.manifest.credit)
        yield from write([_finished(whole, request)], stem)
        return
    with SpooledTemporaryFile(PIECE_BYTES) as index:
        files, shared = set[str](), []
        scenes = (_finished(scene, request) for scene in item_scenes(reader, file, index, files))
        for name, pieces in write(scenes, "materials" if request.each else stem):
            shared += [] if name in files else [name]
            yield name, pieces
        if request.each is not None:
            index.seek(0)
            number = SHARING_FORMAT if shared and not FORMATS[request.format].beside else INDEX_FORMAT
            table = {"kind": KIND, "format": number, **({"shared": shared} if shared else {}), "items": []}
            head = json.dumps(table).encode().removesuffix(b"]}")
            yield INDEX, chain([head], iter(partial(index.read, PIECE_BYTES), b""), [b"\n]}\n"])


def _finished(scene: ExportScene, request: ExportRequest) -> ExportScene:
    if not request.lightmap_uvs:
        return scene
    return scene._replace(nodes=lambda: map(Unwrapper().unwrapped, scene.nodes()))


def _whole(reader: ShardReader) -> Iterator[SceneNode]:
    """Everything, or an area."""
    request, is_empty = reader.request, True
    builder = HierarchyBuilder(request, reader.output)
    for node in counted(chain.from_iterable(_roots(reader, one, builder) for one in reader.shards), request.format):
        is_empty = is_empty and not _draws(node)
        yield node
    if is_empty:
        hint = "" if request.area is None else f"z is negative to the north{_where_it_lies(reader)}"
        hint = hint or ("`without` may have left it all out" if request.without else "")
        raise InputError(Diagnostic("error", "there is no geometry to export", hint=hint))


def _roots(reader: ShardReader, shard: ShardRecord, builder: HierarchyBuilder) -> Iterator[SceneNode]:
    request, tree, name = reader.request, reader.result.tree(shard), "city_{}_{}".format(*shard.region)
    levels = [reader.nodes(shard, tree), *reader.lower_levels(shard, tree)]
    if request.area is not None:
        levels = [_in_area(level, tree, request.area) for level in levels]
    if request.hierarchy is None:
        yield from for_engines(levels[0], name, request)
    elif full := list(levels[0]):
        # Near its geometry, so that single precision is enough however far out it lies.
        place = np.round(np.mean(shard.bounds or np.zeros((2, 3)), axis=0) * [1, 0, 1]) + 0.0
        things = Things(tree, request.hierarchy, reader.has_objects)
        root = builder.shard(things, [full, *map(list, levels[1:])], name, place)
        del full, things, tree  # the shard's own meshes need not stay while the exporter writes
        yield root


def _draws(node: SceneNode) -> bool:
    return bool(node.parts) or any(map(_draws, node.children))


def _in_area(nodes: Iterator[SceneNode], tree: TreeFile, area: Sequence[float]) -> Iterator[SceneNode]:
    """A building is in or out as a whole, by its centre. Real ground is cut."""
    in_building = tree.playing(Role.BUILDING)[tree.buildings]
    decided_by = np.where(in_building, tree.buildings, np.arange(len(tree)))
    is_ground, is_inside = tree.drawing_ground(), within(tree, area)
    nodes = owned_by(nodes, is_inside[decided_by] | is_ground)
    return _cut(nodes, area, is_ground, is_inside) if is_ground.any() else nodes


def _where_it_lies(reader: ShardReader) -> str:
    if not (bounds := [shard.bounds for shard in reader.result.manifest.shards if shard.bounds]):
        return ""
    west, _, north = np.floor(np.min(bounds, axis=(0, 1))) + 0.0
    east, _, south = np.ceil(np.max(bounds, axis=(0, 1))) + 0.0
    return f", and the city lies within {west:.0f} {north:.0f} {east:.0f} {south:.0f}"


def _cut(nodes: Iterator[SceneNode], area: Sequence[float], is_ground: Mask, is_inside: Mask) -> Iterator[SceneNode]:
    for node in nodes:
        if node.owner is not None:  # a mark or a model of the ground's own cannot be cut
            yield from [node] if is_inside[node.owner] or not is_ground[node.owner] else ()
        elif (cut := cut_to(node, area, is_ground)).parts:
            yield cut
