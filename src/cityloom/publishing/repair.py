"""Clearing damaged files away. Each is read whole, so this also finds what a bucket has spoilt without knowing it."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from cityloom.base.errors import MissingFileError
from cityloom.storage.manifest import MANIFEST, ROOT_FILES, SHARD_PATH, DamagedManifestError, Manifest, digest
from cityloom.storage.spool import Spool
from cityloom.storage.store import Store

#: The folder for root files that are damaged. They may be the user's own, so they are never deleted.
ASIDE = "set-aside"


def has_shards(store: Store) -> bool:
    """What shows a place to be a result's, whatever became of its manifest."""
    return any(map(SHARD_PATH.fullmatch, store.paths("shards")))


def advice(store: Store) -> str:
    return f"run cityloom verify {shlex.quote(store.location)} --repair, which moves what is damaged into {ASIDE}/"


def drop_damaged(store: Store) -> list[str]:
    """Delete each shard file that does not have its hash, and return their paths."""
    dropped = []
    with store.lock(lambda: None) as confirm:
        for path, sha256 in _hashes(store):
            if SHARD_PATH.fullmatch(path):
                with suppress(MissingFileError):
                    if digest(store.stream(path))[1] != sha256:
                        confirm()
                        store.delete(path)
                        dropped.append(path)
    return dropped


def set_aside(store: Store) -> dict[str, str]:
    """Move the root files that would stop the next run, and return where each went. With no manifest, that is all."""
    moved = {}
    with store.lock(lambda: None) as confirm:
        hashes = {path: sha256 for path, sha256 in _hashes(store) if path in ROOT_FILES}
        for path in ROOT_FILES:
            with suppress(MissingFileError):
                sha256 = digest(data := Spool(store.stream(path)))[1]
                if hashes.get(path) != sha256:
                    name = PurePosixPath(path)
                    moved[path] = f"{ASIDE}/{name.stem}-{sha256[:16]}{name.suffix}"
                    confirm()
                    store.write(moved[path], data)
                    store.delete(path)
    return moved


def _hashes(store: Store) -> Iterator[tuple[str, str]]:
    """Of a manifest and the files that it lists; none if it is lost."""
    try:
        manifest = Manifest.parse(data := Spool(store.stream(MANIFEST)), f"{store.location}/{MANIFEST}")
    except (MissingFileError, DamagedManifestError):
        return
    yield from ((file.path, file.sha256) for file in manifest.each_file())
    yield MANIFEST, digest(data)[1]
