"""A job's result, served as the folder that `generate` writes."""

from functools import lru_cache

from fastapi import APIRouter, HTTPException
from fastapi.responses import StreamingResponse

from cityloom.accounts.folders import JobFolders
from cityloom.api.context import Caller, CallersJob, TheStore, promptly
from cityloom.storage.manifest import MANIFEST, ROOT_FILES, Manifest
from cityloom.storage.paths import content_type

router = APIRouter()


@router.get("/v1/jobs/{id}/files/{path:path}", response_class=StreamingResponse)
async def download(store: TheStore, caller: Caller, job: CallersJob, path: str) -> StreamingResponse:
    """`manifest.json` of a job that has succeeded, or a file that it lists."""
    if job.state != "succeeded":
        raise HTTPException(409, f"a job has files once it has succeeded, and this one's state is {job.state}")
    folders = JobFolders(store, caller.id, job.id)
    size = (await promptly(lambda: _sizes(folders))).get(path)
    if size is None:
        raise HTTPException(404, "this job's manifest lists no such file")
    place = folders.root if path in ROOT_FILES else folders.pool
    pieces = await promptly(lambda: place.stream(path))
    headers = {"Content-Length": str(size), "X-Content-Type-Options": "nosniff"}
    return StreamingResponse(pieces, headers=headers, media_type=content_type(path))


@lru_cache(maxsize=32)
def _sizes(folders: JobFolders) -> dict[str, int]:
    """The length of each file of a result, which never changes. No other path reaches the store."""
    data = folders.root.read(MANIFEST)
    listed = Manifest.parse(data, MANIFEST).all_files()
    return {MANIFEST: len(data)} | {file.path: file.bytes for file in listed}
