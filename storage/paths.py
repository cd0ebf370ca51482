"""What a path in a store may look like, and what it says about its file."""

import re
import secrets
from pathlib import PurePosixPath

# Backslashes separate folders on Windows, and neither control characters nor lone surrogates survive an S3 listing.
_FORBIDDEN = re.compile(r"[\\\x00-\x1f\x7f\ud800-\udfff]")
_TEMPORARY = re.compile(r"\.cityloom-[0-9a-f]{16}\.tmp")

_CONTENT_TYPES = {
    ".glb": "model/gltf-binary",
    ".json": "application/json",
    ".msgpack": "application/vnd.msgpack",
    ".obj": "model/obj",
    ".png": "image/png",
}


def check_path(path: str) -> str:
    """Return `path` if it stays inside a store and means the same in all of them; raise ValueError if not."""
    if _FORBIDDEN.search(path) or any(part in ("", ".", "..") or is_temporary(part) for part in path.split("/")):
        raise ValueError(f"{path!r} is not a path inside a store")
    return path


def check_folder(prefix: str) -> str:
    """A folder's path without its optional last slash. The root is ""."""
    return check_path(prefix.removesuffix("/")) if prefix else ""


def temporary_name() -> str:
    """A name for a file that is still being written. No stored file can have it."""
    return f".cityloom-{secrets.token_hex(8)}.tmp"


def is_temporary(name: str) -> bool:
    return _TEMPORARY.fullmatch(name) is not None


def content_type(path: str) -> str:
    """The media type to serve a file with. `mimetypes` would answer differently from machine to machine."""
    return _CONTENT_TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
