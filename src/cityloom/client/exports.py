"""The client's call that has the service export a result."""

import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Unpack
from urllib.parse import urlencode

from cityloom.client.calls import Calls
from cityloom.client.jobs import job_path
from cityloom.client.session import PassingError, ServiceError
from cityloom.exporters import ExportFiles
from cityloom.exporters.folder import save, stem_for
from cityloom.exporters.request import ExportOptions, ExportRequest
from cityloom.wire.results import ExportFormats

#: The service may read every shard before it sends the first byte.
_SILENCE_SECONDS = 600
_PIECE_BYTES = 2**20


class ExportCalls(Calls):
    def export_formats(self) -> list[str]:
        """The endings that the service can write, such as "glb"."""
        return self._call(ExportFormats, "GET", "/v1/export-formats").formats

    def export(
        self,
        job_id: str,
        path: str | os.PathLike[str],
        *,
        progress: Callable[[int], None] | None = None,
        **options: Unpack[ExportOptions],
    ) -> list[Path]:
        """Write the files that `open_result(…).export` would, made by the service. A broken transfer begins again."""
        path = Path(path)
        request = ExportRequest.to(path, **options)
        query = asdict(request) | {"area": request.area and ",".join(map(str, request.area)), "name": stem_for(path)}
        given = {key: value for key, value in query.items() if value is not None}
        text = urlencode(given, doseq=True, errors="backslashreplace")
        route, patience = f"{job_path(job_id)}/export?{text}", self._session.patience()
        while True:
            try:
                with self._session.attempt("GET", route, silence=_SILENCE_SECONDS) as sent:
                    main, pieces = f"{stem_for(path)}.{request.format}", sent.iter_bytes()
                    files = iter([(main, pieces)]) if request.is_one_file else _unzipped(pieces)
                    return save(files, path, request, progress)
            except PassingError as failure:
                patience.wait(failure)


def _unzipped(pieces: Iterator[bytes]) -> ExportFiles:
    with tempfile.TemporaryFile() as spool:
        spool.writelines(pieces)
        try:
            with zipfile.ZipFile(spool) as archive:
                for name in archive.namelist():
                    with archive.open(name) as member:
                        yield name, iter(partial(member.read, _PIECE_BYTES), b"")
        except zipfile.BadZipFile:
            raise ServiceError("the export that was sent is not a whole zip archive") from None
