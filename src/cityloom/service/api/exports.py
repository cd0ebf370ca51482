"""A result as an export or as an archive of its files, for downloading."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import anyio
from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import StringConstraints
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from cityloom.exporters import FORMATS, ExportFiles, ExportFormat
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.selection import export_files
from cityloom.results.catalogue import ResultIndex, public_manifest
from cityloom.results.filters import numbers
from cityloom.results.result import StoredResult
from cityloom.service.api.concurrency import ConcurrencyLimit
from cityloom.service.api.context import promptly
from cityloom.service.api.export_formats import check_written
from cityloom.service.api.export_process import PIECE_BYTES, gathered
from cityloom.service.api.losses import once_mended
from cityloom.service.api.results import CallersResult, ServedResult
from cityloom.service.api.store_threads import patiently, relayed
from cityloom.storage.listings import PathIndex
from cityloom.storage.manifest import MANIFEST

router = APIRouter(tags=["results"])

#: Each holds a shard in memory. Those through a link count against the link's owner.
EXPORTING = ConcurrencyLimit("exports under way", 2)
_EVERYBODYS = ConcurrencyLimit("exports under way on this server", 8)
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_ZIP = ExportFormat("", "application/zip")
EXPORT_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The file; or a zip archive, for `each` and for a format of several files",
        "content": {kind.media_type: _BYTES for kind in (*FORMATS.values(), _ZIP) if not kind.beside},
    }
}
_Text = Annotated[str | None, Query(max_length=2_000)]
_Name = Annotated[str, StringConstraints(max_length=200)]
FileName = Annotated[
    str, Query(pattern="^[a-z0-9][a-z0-9_-]{0,99}$", description="The file's name, without its ending.")
]


class _Body(NamedTuple):
    first: bytes
    rest: Iterator[bytes]
    length: int | None


#: What it enters in the stack lasts until the last byte is sent.
_Begin = Callable[[ExitStack], Awaitable[_Body]]


async def _request(
    format: Annotated[str, Query(description=" or ".join(f"`{ending}`" for ending in FORMATS) + ".")] = "glb",
    area: Annotated[str | None, Query(max_length=200, description="`x_min,z_min,x_max,z_max`.")] = None,
    node: _Text = None,
    each: _Text = None,
    lod: Annotated[int, Query(ge=0, le=100)] = 0,
    interiors: bool = True,
    collider: Annotated[str, Query(description="`none`, `mesh` or `box`.")] = "none",
    naming: Annotated[str, Query(description="`godot`, `unreal` or `unity`.")] = "godot",
    occluders: bool = False,
    root: bool = False,
    in_place: bool = False,
    by: Annotated[str | None, Query(description="`building` or `item`, for a hierarchy.")] = None,
    without: Annotated[list[_Name] | None, Query(max_length=100, description="Names of nodes to leave out.")] = None,
    lods: Annotated[bool, Query(description="With `by`, every level of detail in one GLB.")] = False,
    lightmap_uvs: bool = False,
) -> ExportRequest:
    wanted = ExportRequest(
        format=format,
        area=numbers(area, "an area is four"),
        node=node,
        each=each,
        lod=lod,
        interiors=interiors,
        collider=collider,
        naming=naming,
        occluders=occluders,
        root=root,
        in_place=in_place,
        by=by,
        without=tuple(without or ()),
        lods=lods,
        lightmap_uvs=lightmap_uvs,
    )
    check_written(format)
    return wanted


ExportWanted = Annotated[ExportRequest, Depends(_request)]


@router.get(
    "/v1/jobs/{id}/archive",
    summary="Download a whole result",
    response_class=Response,
    responses={200: {"description": "The folder that `generate` writes", "content": {"application/zip": _BYTES}}},
)
async def archive(result: CallersResult, name: FileName = "city") -> Response:
    """It counts as an export. A failure after the first byte breaks the connection."""
    catalogue = await _catalogue(result)

    def files() -> ExportFiles:
        # Two levels that come out the same are one file.
        seen = PathIndex()
        for file in catalogue.entries():
            if seen.add(file.path):
                yield file.path, once_mended(partial(result.copy, file))

    return _Download(result.account, name, "zip", partial(_streamed, files(), "zip"))


async def serve_export(result: ServedResult, wanted: ExportRequest, name: str) -> Response:
    reader = _MendedFiles(result, await _catalogue(result))
    ending = wanted.format if wanted.is_one_file else "zip"
    if wanted.hierarchy or wanted.lightmap_uvs:
        return _Download(result.account, name, ending, partial(_made_apart, reader, wanted, name))
    files = export_files(StoredResult(reader, await result.manifest()), wanted, name)
    return _Download(result.account, name, ending, partial(_streamed, files, ending))


async def _catalogue(result: ServedResult) -> ResultIndex:
    """An export may rightly take long to begin, so an outage is noticed here."""
    await promptly(lambda: result.root.size(MANIFEST))
    return await result.catalogue()


@dataclass(frozen=True)
class _MendedFiles:
    result: ServedResult
    catalogue: ResultIndex
    location: str = "the result"

    def read(self, path: str) -> bytes:
        file = self.catalogue.find(path)
        assert file is not None, "an export reads only what the manifest lists"
        return once_mended(partial(self.result.whole, file))

    def stream(self, path: str) -> Iterator[bytes]:
        if path == MANIFEST:
            yield from public_manifest(once_mended(partial(self.result.copy, self.catalogue.manifest)))
        else:
            yield self.read(path)


class _Download(Response):
    """One file, or a zip archive of several. It holds its seats from before the work to after the last byte."""

    def __init__(self, account: str, name: str, ending: str, begin: _Begin) -> None:
        super().__init__()
        self._account, self._filename, self._begin = account, f"{name}.{ending}", begin
        self._media_type = FORMATS.get(ending, _ZIP).media_type

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {"Content-Disposition": f'attachment; filename="{self._filename}"', "Cache-Control": "no-store"}
        with EXPORTING.take(self._account), _EVERYBODYS.take(""), ExitStack() as held:
            # Until the status is sent, a fault can still be told.
            body = await _unless_abandoned(partial(self._begin, held), receive)
            if body.length is not None:
                headers["Content-Length"] = str(body.length)
            await StreamingResponse(relayed(body.first, body.rest), 200, headers, self._media_type)(
                scope, receive, send
            )


async def _streamed(files: ExportFiles, ending: str, held: ExitStack) -> _Body:
    """Made while it is sent."""
    kind = FORMATS.get(ending, _ZIP)
    pieces = held.enter_context(closing(gathered(files, is_zip=kind is _ZIP)))
    first = await patiently(lambda: next(pieces))
    return _Body(first, pieces, kind.length(first) if kind.length else None)


async def _made_apart(reader: _MendedFiles, wanted: ExportRequest, name: str, held: ExitStack) -> _Body:
    """Made whole first, so that a slow reader holds no process."""
    folder, result = Path(held.enter_context(TemporaryDirectory(prefix="cityloom-export-"))), reader.result
    path = await result.caches.exporter.make(result.account, wanted, name, reader.stream, folder)
    return _Body(b"", iter(partial(held.enter_context(path.open("rb")).read, PIECE_BYTES), b""), path.stat().st_size)


async def _unless_abandoned(begin: Callable[[], Awaitable[_Body]], receive: Receive) -> _Body:
    """Work stops when the client goes."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        working.cancel()

    working = anyio.CancelScope()
    watcher = asyncio.create_task(watch())
    try:
        with working:
            return await begin()
    finally:
        watcher.cancel()
    raise ClientDisconnect
