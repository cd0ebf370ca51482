"""Reading a file that may be too large to hold, and must be checked before any of it is used."""

from cityloom.storage.blocks import damaged
from cityloom.storage.manifest import digest
from cityloom.storage.spool import Spool
from cityloom.storage.store import Store


def checked_copy(store: Store, path: str, sha256: str) -> Spool:
    """A whole file, whose hash must begin with `sha256`."""
    copy = Spool(store.stream(path))
    if not digest(copy)[1].startswith(sha256):
        raise damaged(store, path)
    return copy
