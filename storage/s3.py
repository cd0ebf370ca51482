"""A store under a prefix of an S3 bucket, reached with the usual AWS_* variables."""

import base64
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from http import HTTPStatus
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, cast

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from cityloom.base.errors import MissingFileError, StoreError
from cityloom.storage.manifest import digest
from cityloom.storage.paths import check_folder, check_path, content_type
from cityloom.storage.s3lease import leased
from cityloom.storage.spool import Spool, SpoolReader
from cityloom.storage.store import Chunks, Entry
from cityloom.storage.streams import PIECE_BYTES, ChunkReader, check_start, opened

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_s3.type_defs import GetObjectOutputTypeDef

_CONFIG = Config(
    # Callers retry whole tasks, so an outage should reach them promptly.
    connect_timeout=5,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=256,  # One for each of the API's threads that wait for the store.
    signature_version="s3v4",
    # Some stores refuse boto3's default CRC32 and some ignore it; all check the Content-MD5 that `write` sends.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_EMPTY_TAG = f'"{hashlib.md5(usedforsecurity=False).hexdigest()}"'
#: An object's metadata: the MD5 and the SHA-256 of what was written.
_HASHES = "cityloom-hashes"
_KEYS = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
_DENIED = {"AccessDenied", "ExpiredToken", "InvalidAccessKeyId", "SignatureDoesNotMatch"}


class Look(NamedTuple):
    size: int
    tag: str
    #: The hash that was written with the object, if the server's own MD5 shows it unchanged.
    sha256: str | None


@dataclass(frozen=True)
class S3Store:
    """Objects whose keys begin with `prefix`, which is "" or ends with a slash.

    It holds no connection, so it can be pickled and outlives a fork.
    """

    bucket: str
    prefix: str = ""

    @property
    def location(self) -> str:
        return f"s3://{self.bucket}/{self.prefix}".removesuffix("/")

    def child(self, prefix: str) -> "S3Store":
        folder = check_folder(prefix)
        return S3Store(self.bucket, f"{self.prefix}{folder}/") if folder else self

    def write(self, path: str, chunks: Chunks) -> None:
        key = self._key(path)
        body, md5 = SpoolReader(chunks) if isinstance(chunks, Spool) else ChunkReader(chunks), _md5(chunks)
        with self._request("write", key) as client:
            client.put_object(
                Bucket=self.bucket,
                Key=key,
                Body=cast(BinaryIO, body),
                ContentLength=body.size,
                ContentMD5=base64.b64encode(md5).decode(),
                ContentType=content_type(path),
                Metadata={_HASHES: f"{md5.hex()}-{digest(chunks)[1]}"},
            )

    def read(self, path: str) -> bytes:
        with self._get(self._key(path), "0-") as answer:
            return answer["Body"].read() if answer else b""

    def stream(self, path: str, start: int = 0) -> Iterator[bytes]:
        check_start(start)
        return opened(self._pieces(self._key(path), start))

    def size(self, path: str) -> int | None:
        with suppress(MissingFileError):
            return self.look(path).size
        return None

    def digest(self, path: str) -> tuple[int, str] | None:
        """The object is fetched only if the server does not vouch for it."""
        with suppress(MissingFileError):
            size, _, sha256 = self.look(path)
            return (size, sha256) if sha256 else digest(self.stream(path))
        return None

    def modified(self, path: str) -> float | None:
        return next((entry.modified for entry in self._list(self._key(path)) if entry.path == path), None)

    def delete(self, path: str) -> None:
        key = self._key(path)
        with suppress(MissingFileError), self._request("delete", key) as client:
            client.delete_object(Bucket=self.bucket, Key=key)

    def paths(self, prefix: str = "") -> Iterator[str]:
        return (entry.path for entry in self.entries(prefix))

    def entries(self, prefix: str = "") -> Iterator[Entry]:
        return self._list(self.child(prefix).prefix)

    def subfolders(self, prefix: str = "") -> Iterator[str]:
        start = self.child(prefix).prefix
        with self._request("list", start) as client:
            for page in client.get_paginator("list_objects_v2").paginate(
                Bucket=self.bucket, Prefix=start, Delimiter="/"
            ):
                yield from (found["Prefix"][len(start) : -1] for found in page.get("CommonPrefixes", ()))

    def lock(self, waiting: Callable[[], None]) -> AbstractContextManager[Callable[[], None]]:
        return leased(self, waiting)

    def swap(self, path: str, data: bytes, expected: str | None) -> str | None:
        """Write a file if its tag is `expected`, or with None if it is not there. Returns its new tag, or None."""
        key = self._key(path)
        md5 = base64.b64encode(_md5([data])).decode()
        with self._request("write", key) as client:
            put = partial(client.put_object, Bucket=self.bucket, Key=key, Body=data, ContentMD5=md5)
            try:
                return (put(IfMatch=expected) if expected else put(IfNoneMatch="*"))["ETag"]
            except ClientError as error:
                if _code(error) in ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"):
                    return None
                raise

    def tagged(self, path: str) -> tuple[bytes, str]:
        """A small file, and the tag that `swap` expects."""
        with self._get(self._key(path), "0-") as answer:
            return (answer["Body"].read(), answer["ETag"]) if answer else (b"", _EMPTY_TAG)

    def presign(
        self, path: str, endpoint: str | None, seconds: int, operation: str = "get_object", caching: str | None = None
    ) -> str:
        """An address at which anybody can GET a file for a while, or do another `operation`. The signature covers the
        host, so it is signed for the `endpoint` that they will use; None is this process's own. `caching` is the
        Cache-Control of S3's answer."""
        key = self._key(path)
        parameters = {"Bucket": self.bucket, "Key": key} | ({"ResponseCacheControl": caching} if caching else {})
        with self._request("sign for", key) as client:
            region = _region(client, self.bucket)
        with self._request("sign for", key, endpoint, region) as client:
            return client.generate_presigned_url(operation, parameters, seconds)

    def look(self, path: str) -> Look:
        """What the server says of an object, without fetching it."""
        # HEAD gives the same 404 for a missing bucket as for a missing file. GET tells them apart in one request.
        with self._get(self._key(path), "0-0") as answer:
            if not answer:
                return Look(0, _EMPTY_TAG, None)
            answer["Body"].read()  # Keeps the connection fit for the next request.
            size = int(answer.get("ContentRange", "").partition("/")[2] or answer["ContentLength"])
            noted = {name.lower(): value for name, value in answer.get("Metadata", {}).items()}
            md5, _, sha256 = noted.get(_HASHES, "").partition("-")
            tag = answer.get("ETag", "")
            return Look(size, tag, sha256 if tag == f'"{md5}"' else None)

    def _key(self, path: str) -> str:
        return self.prefix + check_path(path)

    def _pieces(self, key: str, start: int) -> Iterator[bytes]:
        with self._get(key, f"{start}-") as answer:
            yield b""
            if answer:
                yield from answer["Body"].iter_chunks(PIECE_BYTES)

    def _list(self, prefix: str) -> Iterator[Entry]:
        with self._request("list", prefix) as client:
            for page in client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=prefix):
                for found in page.get("Contents", ()):
                    # Other tools mark a folder with an empty object whose key ends with a slash.
                    if not found["Key"].endswith("/"):
                        path = found["Key"].removeprefix(self.prefix)
                        yield Entry(path, found["Size"], found["LastModified"].timestamp())

    @contextmanager
    def _get(self, key: str, byte_range: str) -> Iterator["GetObjectOutputTypeDef | None"]:
        """Open a range of an object; None if it ends before that. With no range, SeaweedFS serves folders as files."""
        with self._request("read", key) as client:
            try:
                answer = client.get_object(Bucket=self.bucket, Key=key, Range=f"bytes={byte_range}")
            except ClientError as error:
                if _code(error) != "InvalidRange":
                    raise
                yield None
            else:
                with closing(answer["Body"]):
                    yield answer

    @contextmanager
    def _request(
        self, action: str, key: str, endpoint: str | None = None, region: str | None = None
    ) -> Iterator["S3Client"]:
        """Lend this process's client, and turn its failures into the store's."""
        address = f"s3://{self.bucket}/{key}"
        try:
            variables = frozenset(item for item in os.environ.items() if item[0].startswith("AWS_"))
            yield _client(os.getpid(), variables, endpoint, region)
        except (BotoCoreError, ClientError) as error:
            if _code(error) == "NoSuchKey":
                raise MissingFileError(f"{address} does not exist") from error
            raise StoreError(f"cannot {action} {address}: {self._explain(error)}") from error

    def _explain(self, error: BotoCoreError | ClientError) -> str:
        if isinstance(error, NoCredentialsError):
            return f"no credentials were found; set {_KEYS}, or AWS_PROFILE"
        if _code(error) == "NoSuchBucket":
            return f"there is no bucket {self.bucket!r}; create it, or check AWS_ENDPOINT_URL"
        if _code(error) in _DENIED:
            return f"access was denied ({_code(error)}); check {_KEYS}, and what the bucket allows them"
        return str(error)


@lru_cache(maxsize=4)
def _client(
    process_id: int, variables: frozenset[tuple[str, str]], endpoint: str | None, region: str | None
) -> "S3Client":
    """One client for each process and setting, which the arguments name.

    A client takes a tenth of a second to make and can be shared by threads, but a forked process must not use its
    parent's connections.
    """
    try:
        client = boto3.Session().client("s3", endpoint_url=endpoint, region_name=region, config=_CONFIG)
    except ValueError as error:
        raise StoreError(f"cannot reach S3: {error}; check AWS_ENDPOINT_URL and AWS_DEFAULT_REGION") from error
    # boto3 would presign for S3's global endpoint, which buckets in some regions refuse.
    client.meta.events.register("before-parameter-build.s3", _stay_in_region)
    return client


def _stay_in_region(context: dict[str, object], **_: object) -> None:
    context["use_global_endpoint"] = False


@lru_cache(maxsize=16)
def _region(client: "S3Client", bucket: str) -> str | None:
    """A bucket's region, unless it is the client's or the server has none.

    boto3 follows S3 to the right region when it sends a request, but signs an address for the one that it was given.
    """
    try:
        headers = client.head_bucket(Bucket=bucket)["ResponseMetadata"]["HTTPHeaders"]
    except ClientError as error:
        # S3 names the region even to keys that may not list the bucket.
        if error.response["ResponseMetadata"]["HTTPStatusCode"] != HTTPStatus.FORBIDDEN:
            raise
        headers = error.response["ResponseMetadata"]["HTTPHeaders"]
    region = headers.get("x-amz-bucket-region")
    return region if region and region != client.meta.region_name else None


def _code(error: BotoCoreError | ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "") if isinstance(error, ClientError) else ""


def _md5(chunks: Chunks) -> bytes:
    hasher = hashlib.md5(usedforsecurity=False)
    for chunk in chunks:
        hasher.update(chunk)
    return hasher.digest()
