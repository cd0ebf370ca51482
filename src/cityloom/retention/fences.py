"""Deleting that stops working when a claim ends, however long its collector was frozen.

A look at the claim before each deletion would not do: a collector can freeze just after it, and wake when a job has
written the file anew. So the store itself refuses.
"""

import os
import shutil
import ssl
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path

from cityloom.errors import StoreError
from cityloom.scheduler.database import Database
from cityloom.storage import Store
from cityloom.storage.folder import FolderStore
from cityloom.storage.paths import check_path

#: Readies a file's deletion, which must happen before it is claimed. Calling the answer deletes it.
Prepare = Callable[[str], Callable[[], None]]

_BINS = "bins"


def deleting(home: Store, token: str, claim_seconds: float) -> AbstractContextManager[Prepare]:
    """For one claim on files of an account's folder. Enter it before claiming."""
    if isinstance(home, FolderStore):
        return _through_bin(home.root, token)
    # The rest of the claim allows for clocks that differ, and for a request under way.
    return _by_address(home, max(1, round(claim_seconds / 3)))


def end_lapsed_claim(database: Database, home: Store, account: str) -> None:
    """Free the files that a dead or frozen collector had claimed, once its time is over."""
    if token := database.run("retention/lapsed", account, ""):
        if isinstance(home, FolderStore):
            _remove_bin(home.root / _BINS / token)
        database.run("retention/lapsed", account, token)


def remove_stale_bins(home: Store, check_lease: Callable[[], None]) -> None:
    """Those of collectors that died with no claim. One that is seen while the lease is ours is no live collector's."""
    if isinstance(home, FolderStore):
        for bin_ in list(home.root.glob(f"{_BINS}/*")):
            check_lease()
            _remove_bin(bin_)


@contextmanager
def _through_bin(home: Path, token: str) -> Iterator[Prepare]:
    """A file is moved into the claim's own folder, which whoever ends the claim removes."""
    bin_ = home / _BINS / token

    def delete(name: str) -> None:
        file = home / check_path(name)
        with _reporting(file), suppress(FileNotFoundError):
            file.rename(bin_ / "file")
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                (home / folder).rmdir()

    with _reporting(bin_):
        bin_.mkdir(parents=True)
    try:
        yield lambda name: partial(delete, name)
    finally:
        _remove_bin(bin_)


def _remove_bin(bin_: Path) -> None:
    with _reporting(bin_):
        while bin_.exists():
            with suppress(FileNotFoundError):
                shutil.rmtree(bin_)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"cannot delete {path}: {error.strerror or error}") from error


@contextmanager
def _by_address(home: Store, seconds: int) -> Iterator[Prepare]:
    """A file is deleted at a presigned address, which expires before the claim does."""
    import httpx

    from cityloom.storage.s3 import S3Store

    assert isinstance(home, S3Store)

    def delete(name: str, address: str) -> None:
        try:
            answer = client.delete(address)
        except httpx.HTTPError as error:
            raise StoreError(f"cannot delete {home.location}/{name}: {error}") from error
        if not answer.is_success:
            hint = "check what the bucket allows, and this machine's clock"
            raise StoreError(f"cannot delete {home.location}/{name}: S3 answered {answer.status_code}; {hint}")

    with httpx.Client(verify=ssl.create_default_context(cafile=os.environ.get("AWS_CA_BUNDLE"))) as client:
        yield lambda name: partial(delete, name, home.presign(name, None, seconds, "delete_object"))
