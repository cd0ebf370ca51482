"""What is wrong with a request for one result, found before anything is written."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

import numpy as np

from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.errors import InputError
from cityloom.base.names import folded
from cityloom.exporters import FORMATS, ExportFiles
from cityloom.exporters.scene import ExportScene, SceneNode
from cityloom.exporters.shards import ROLES, ShardReader

_SMALLER = "export a smaller --area, one --node, or --each building"


def writer_of(ending: str) -> Callable[[Iterable[ExportScene], str], ExportFiles]:
    kind = FORMATS[ending]
    try:
        write: Callable[[Iterable[ExportScene], str], ExportFiles] = import_module(f"{__package__}.{kind.module}").write
    except ModuleNotFoundError as error:
        if kind.extra is None:
            raise
        message, hint = f"a .{ending} file needs the extra cityloom[{kind.extra}]", "add it with: pip install"
        raise InputError(Diagnostic("error", message, hint=f"{hint} 'cityloom[{kind.extra}]'")) from error
    return write


def check_left_out(reader: ShardReader) -> None:
    """A name need not occur in what is exported, so that one command serves every area. But it must occur."""
    missing, known = {folded(name): name for name in reader.request.without if folded(name) not in ROLES}, set(ROLES)
    for shards in (reader.shards, reader.result.manifest.shards):
        for shard in shards:
            if not missing:
                return
            names = reader.result.tree(shard).names
            known.update(names)
            for name in names:
                missing.pop(folded(name), None)
    for name in missing.values():
        message = f"there is no {name[:100]!r} to leave out: no node has that name or role"
        raise InputError(Diagnostic("error", message, hint=did_you_mean(name, known)))


def check_extent(reader: ShardReader) -> None:
    """Of everything, or of an area. Only where there is city counts."""
    request, total = reader.request, 0.0
    if FORMATS[request.format].most_area is None:
        return
    for bounds in (shard.bounds for shard in reader.shards if shard.bounds):
        low, high = np.array(bounds)[:, ::2]
        if request.area is not None:
            low, high = np.maximum(low, request.area[:2]), np.minimum(high, request.area[2:])
        total += float(np.maximum(high - low, 0).prod())
    check_area_fits(total, request.format)


def check_area_fits(area: float, ending: str) -> None:
    if (most := FORMATS[ending].most_area) is not None and area > most:
        message = f"this covers {area:,.0f} m², and a .{ending} file may cover at most {most:,.0f} m²"
        raise InputError(Diagnostic("error", message, hint=_SMALLER))


def counted(roots: Iterable[SceneNode], ending: str) -> Iterator[SceneNode]:
    """The nodes, until they have more triangles than the format takes."""
    most, total = FORMATS[ending].most_triangles, 0
    for root in roots:
        if most is not None and (total := total + _triangles(root)) > most:
            message = f"this has over {most:,} triangles, which is the most for a .{ending} file"
            raise InputError(Diagnostic("error", message, hint=_SMALLER))
        yield root


def _triangles(node: SceneNode) -> int:
    return sum(len(part.triangles) for part in node.parts) + sum(map(_triangles, node.children))
