"""The 3D Tiles 1.1 tileset: a quadtree, and below it each shard's levels. docs/results.md describes it."""

import json
import math
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cityloom.geometry.globe import Origin, east_north_up
from cityloom.geometry.quadtree import Branch
from cityloom.mesh.layers import EXTERIOR, INTERIOR
from cityloom.storage.manifest import OVERVIEW, Bounds, FileRecord, ShardRecord

#: Viewers refine a tile when its error covers 16 pixels. With this, they do when its worst fault covers four.
ERROR_SCALE = 4
#: The range of a shard's error without its interior. On 1080 lines, that then loads from 60 to 230 m away.
_LEAST_WITHOUT_INTERIOR, _MOST_WITHOUT_INTERIOR = 1.0, 4.0
#: A tile with more than this below it in one file has its children moved to files of their own.
_MOST_TILES = 400
_EXTERNAL_FOLDER = "shards/shared"


@dataclass(frozen=True)
class _Tile:
    """`bounds` are whole millimetres, so that boxes nest exactly. `content` is a path from the result's root."""

    bounds: tuple[tuple[int, ...], tuple[int, ...]]
    error: float
    content: str | None = None
    children: Sequence["_Tile"] = ()
    refine: str = "REPLACE"
    #: How many tiles it takes in its file.
    count: int = 1


def encode_tileset(
    shards: Sequence[ShardRecord],
    overviews: Sequence[ShardRecord],
    branches: Sequence[Branch],
    origin: Origin | None,
    store: Callable[[bytes], str],
    credit: str | None = None,
    has_ground: bool = False,
) -> bytes:
    """The root tileset. `overviews` are the branches' records, if they have any.

    `store` writes an external tileset among the shared files, and returns its path.
    """

    def tile_of(number: int) -> _Tile | None:
        """Depth first, so that only the tiles which no file holds yet are in memory."""
        if (branch := number - len(shards)) < 0:
            return _shard(shards[number])
        children = list(filter(None, map(tile_of, branches[branch].children)))
        if sum(child.count for child in children) > _MOST_TILES:
            children = [_external(child, store) for child in children]
        overview = overviews[branch].layer(OVERVIEW) if overviews else []
        return _branch(overview[0] if overview else None, children) if children else None

    root = tile_of(len(shards) + len(branches) - 1)
    extras = {key: value for key, value in (("copyright", credit), ("ground", has_ground)) if value}
    return _encode(root or _Tile(((-1, -1, -1), (1, 1, 1)), 0), "", origin, extras)


def _shard(record: ShardRecord) -> _Tile | None:
    """Each level is replaced by the next finer one."""
    inside = [_over(file, 0, []) for file in record.layer(INTERIOR) if file.bounds]
    drawn = [file for file in record.layer(EXTERIOR) if file.bounds]
    # A level that came out the same as the one before is the same file.
    levels = [file for number, file in enumerate(drawn) if not number or file.path != drawn[number - 1].path]
    if inside and len(levels) == 1:
        return replace(_over(levels[0], _LEAST_WITHOUT_INTERIOR, inside), refine="ADD")
    # Full detail has clear glass. As its sibling, the interior comes in the same frame, so no building looks hollow.
    tiles = [*(_over(file, 0, []) for file in levels[:1]), *inside]
    for file in levels[1:]:
        error = ERROR_SCALE * (file.error or 0)
        if inside and file is levels[1]:
            error = min(max(error, _LEAST_WITHOUT_INTERIOR), _MOST_WITHOUT_INTERIOR)
        tiles = [_over(file, error, tiles)]
    return tiles[0] if tiles else None


def _branch(overview: FileRecord | None, children: list[_Tile]) -> _Tile:
    if overview:
        return _over(overview, ERROR_SCALE * (overview.error or 0), children)
    tile = _over(None, 0, children)
    return replace(tile, error=_unseen(tile))


def _over(file: FileRecord | None, error: float, children: list[_Tile]) -> _Tile:
    """A tile around its content and its children, with more error than any of them."""
    boxes = [child.bounds for child in children] + ([_millimetres(file.bounds)] if file and file.bounds else [])
    lows, highs = zip(*boxes, strict=True)
    bounds = tuple(map(min, zip(*lows, strict=True))), tuple(map(max, zip(*highs, strict=True)))
    error = round(max([error, *(child.error + 0.001 for child in children)]), 3)
    return _Tile(bounds, error, file.path if file else None, children, count=1 + sum(one.count for one in children))


def _millimetres(bounds: Bounds) -> tuple[tuple[int, ...], tuple[int, ...]]:
    low, high = bounds
    return tuple(math.floor(side * 1000) - 1 for side in low), tuple(math.ceil(side * 1000) + 1 for side in high)


def _unseen(tile: _Tile) -> float:
    """The error of drawing nothing in a tile's place."""
    return max(tile.error, round(ERROR_SCALE * math.dist(*tile.bounds) / 1000, 3))


def _external(tile: _Tile, store: Callable[[bytes], str]) -> _Tile:
    return _Tile(tile.bounds, tile.error, store(_encode(tile, _EXTERNAL_FOLDER, None))) if tile.children else tile


def _encode(root: _Tile, folder: str, origin: Origin | None, extras: Mapping[str, object] | None = None) -> bytes:
    placed = {"transform": east_north_up(origin)} if origin else {}
    tileset = {
        "asset": {"version": "1.1"} | ({"extras": extras} if extras else {}),
        "geometricError": root.error if folder else _unseen(root),
        "root": placed | _json(root, folder, None),
    }
    return json.dumps(tileset, separators=(",", ":")).encode()


def _json(tile: _Tile, folder: str, inherited: str | None) -> dict[str, Any]:
    found: dict[str, Any] = {"boundingVolume": {"box": _box(*tile.bounds)}, "geometricError": tile.error}
    if tile.refine != inherited and (tile.children or not inherited):
        found["refine"] = tile.refine
    if tile.content:
        found["content"] = {"uri": posixpath.relpath(f"/{tile.content}", f"/{folder}") if folder else tile.content}
    if tile.children:
        found["children"] = [_json(child, folder, tile.refine) for child in tile.children]
    return found


def _box(low: Iterable[int], high: Iterable[int]) -> list[float]:
    """A box around glTF's coordinates, in the tileset's, where z is up and y is north."""
    (x, width), (y, height), (z, depth) = (((b + a) / 2000, (b - a) / 2000) for a, b in zip(low, high, strict=True))
    return [x, 0 - z, y, width, 0, 0, 0, depth, 0, 0, 0, height]
