"""The process in which the API has one costly export made. Its argument is a folder that holds the request.

It does not reach the store. It prints a line of JSON for each file that it needs, and the API answers with a line once
that file is in the folder. Its last line says whether the export is whole.
"""

import io
import json
import os
import pickle
import sys
import zipfile
from collections.abc import Generator, Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.base.memory import cap_memory, peak_memory
from cityloom.exporters import ExportFiles
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.selection import export_files
from cityloom.results.result import StoredResult

#: The files in the folder.
TASK, INPUT, OUTPUT = "task.pickle", "input", "output"
PIECE_BYTES = 2**18
_NICENESS = 10
_NEARLY = 0.75


class ExportTask(NamedTuple):
    request: ExportRequest
    stem: str
    most_memory: int
    most_bytes: int


def too_large(what: str) -> InputError:
    hint = "export an area at a time, or download the result and export it on your own computer"
    return InputError(Diagnostic("error", f"this export {what}, which is the service's limit", hint=hint))


def gathered(files: ExportFiles, is_zip: bool) -> Generator[bytes, None, None]:
    """The bytes to send. None come before the first file's first piece, and so before what that may raise."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) if is_zip else nullcontext() as archive:
        for name, pieces in files:
            with archive.open(name, "w", force_zip64=True) if archive else nullcontext(pipe) as target:
                for piece in pieces:
                    target.write(piece)
                    if len(pipe.held) >= PIECE_BYTES:
                        yield bytes(pipe.held)
                        pipe.held.clear()
    yield bytes(pipe.held)


class _Pipe(io.RawIOBase):
    """It cannot seek, so a ZipFile writes each file's length after that file."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)


@dataclass(frozen=True)
class _AskedFiles:
    folder: Path
    api: IO[str]
    location: str = "the result"

    def read(self, path: str) -> bytes:
        return b"".join(self.stream(path))

    def stream(self, path: str) -> Iterator[bytes]:
        print(json.dumps({"read": path}), file=self.api, flush=True)
        if not sys.stdin.readline():
            sys.exit("the API has gone")
        with (self.folder / INPUT).open("rb") as file:
            (self.folder / INPUT).unlink()
            yield from iter(partial(file.read, PIECE_BYTES), b"")


def _write(task: ExportTask, folder: Path, api: IO[str]) -> None:
    files = export_files(StoredResult(_AskedFiles(folder, api)), task.request, task.stem)
    with (folder / OUTPUT).open("wb") as output:
        for piece in gathered(files, is_zip=not task.request.is_one_file):
            if output.tell() + len(piece) > task.most_bytes:
                raise too_large(f"has more than {task.most_bytes:,} bytes")
            output.write(piece)


def main(folder: str) -> None:
    task: ExportTask = pickle.loads(Path(folder, TASK).read_bytes())
    os.nice(_NICENESS)
    cap_memory(task.most_memory)
    with os.fdopen(os.dup(1), "w") as api:
        os.dup2(2, 1)  # so that what a library prints is not taken for a message
        try:
            _write(task, Path(folder), api)
        except InputError as error:
            print(json.dumps({"refused": [asdict(found) for found in error.diagnostics]}), file=api)
        except Exception as error:
            # Silence means a lack of memory, since a library may abort for it. Others report it in ways of their own.
            if isinstance(error, MemoryError) or peak_memory() > _NEARLY * task.most_memory:
                return
            print(json.dumps({"crashed": True}), file=api)
            raise
        else:
            print(json.dumps({"done": True}), file=api)
