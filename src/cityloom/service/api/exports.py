"""A result as an export or as an archive of its files, made while it is sent."""

import io
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from cityloom.exporters import FORMATS, ExportFiles, ExportFormat
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.selection import export_files
from cityloom.results.catalogue import ResultIndex
from cityloom.results.filters import numbers
from cityloom.results.result import StoredResult
from cityloom.service.api.concurrency import ConcurrencyLimit
from cityloom.service.api.context import promptly
from cityloom.service.api.losses import once_mended
from cityloom.service.api.results import CallersResult, ServedResult
from cityloom.service.api.store_threads import patiently, relayed
from cityloom.storage.listings import PathIndex
from cityloom.storage.manifest import MANIFEST

router = APIRouter(tags=["results"])

#: Each holds a shard in memory. Those through a link count against the link's owner.
EXPORTING = ConcurrencyLimit("exports under way", 2)
_EVERYBODYS = ConcurrencyLimit("exports under way on this server", 8)
_PIECE_BYTES = 2**18
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_ZIP = ExportFormat("", "application/zip")
EXPORT_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The file; or a zip archive, for `each` and for a format of several files",
        "content": {kind.media_type: _BYTES for kind in (*FORMATS.values(), _ZIP) if not kind.beside},
    }
}
_Pieces = Generator[bytes, None, None]
_Text = Annotated[str | None, Query(max_length=2_000)]
FileName = Annotated[
    str, Query(pattern="^[a-z0-9][a-z0-9_-]{0,99}$", description="The file's name, without its ending.")
]


async def _request(
    format: Annotated[str, Query(description=" or ".join(f"`{ending}`" for ending in FORMATS) + ".")] = "glb",
    area: Annotated[str | None, Query(max_length=200, description="`x_min,z_min,x_max,z_max`.")] = None,
    node: _Text = None,
    each: _Text = None,
    lod: Annotated[int, Query(ge=0, le=100)] = 0,
    interiors: bool = True,
    collider: Annotated[str, Query(description="`none`, `mesh` or `box`.")] = "none",
    naming: Annotated[str, Query(description="`godot` or `unreal`.")] = "godot",
    occluders: bool = False,
    root: bool = False,
    in_place: bool = False,
) -> ExportRequest:
    bounds = numbers(area, "an area is four")
    return ExportRequest(format, bounds, node, each, lod, interiors, collider, naming, occluders, root, in_place)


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

    return _Download(result.account, name, files())


async def serve_export(result: ServedResult, wanted: ExportRequest, name: str) -> Response:
    reader = _MendedFiles(result, await _catalogue(result))
    files = export_files(StoredResult(reader, await result.manifest()), wanted, name)
    return _Download(result.account, name, files, wanted.format if wanted.is_one_file else "zip")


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
        yield self.read(path)


class _Download(Response):
    """One file, or a zip archive of several. It holds its seats from before the work to after the last byte."""

    def __init__(self, account: str, name: str, files: ExportFiles, ending: str = "zip") -> None:
        super().__init__()
        self._account, self._filename, self._kind = account, f"{name}.{ending}", FORMATS.get(ending, _ZIP)
        self._pieces = _gathered(files, is_zip=self._kind is _ZIP)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {"Content-Disposition": f'attachment; filename="{self._filename}"', "Cache-Control": "no-store"}
        with EXPORTING.take(self._account), _EVERYBODYS.take(""), closing(self._pieces) as pieces:
            # Until the status is sent, a fault can still be told.
            first = await patiently(lambda: next(pieces))
            if self._kind.length:
                headers["Content-Length"] = str(self._kind.length(first))
            await StreamingResponse(relayed(first, pieces), 200, headers, self._kind.media_type)(scope, receive, send)


class _Pipe(io.RawIOBase):
    """It cannot seek, so a ZipFile writes each file's length after that file."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)


def _gathered(files: ExportFiles, is_zip: bool) -> _Pieces:
    """The bytes to send. None come before the first file's first piece, and so before what that may raise."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) if is_zip else nullcontext() as archive:
        for name, pieces in files:
            with archive.open(name, "w", force_zip64=True) if archive else nullcontext(pipe) as target:
                for piece in pieces:
                    target.write(piece)
                    if len(pipe.held) >= _PIECE_BYTES:
                        yield bytes(pipe.held)
                        pipe.held.clear()
    yield bytes(pipe.held)
