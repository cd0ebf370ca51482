"""Where results are kept: a folder or an S3 prefix, behind one protocol."""

from cityloom.storage.location import open_store
from cityloom.storage.store import Chunks, Store

__all__ = ["Chunks", "Store", "open_store"]
