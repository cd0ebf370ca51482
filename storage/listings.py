"""Sets and lists of a large result's paths, in a small part of the memory that their text would take."""

import hashlib
import marshal
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cityloom.storage.spool import SpooledList
from cityloom.storage.store import Entry

#: With 96 bits, two of a billion paths are alike in one case of 10**11.
_KEY_BYTES, _NUMBER_BYTES = 12, 4
_BUCKETS = 2048


class PathIndex:
    """Tells whether it has a path, and which numbers were noted for it. It keeps only hashes, so it lists none."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._count = 0
        for path in paths:
            self.add(path)

    def add(self, path: str) -> bool:
        """Returns whether the path is new."""
        bucket, key = _place(path)
        if is_new := key not in self._buckets[bucket]:
            self._put(bucket, key, 0)
        return is_new

    def note(self, path: str, number: int) -> None:
        self._put(*_place(path), number)

    def numbers(self, path: str) -> Iterator[int]:
        """In the order in which they were noted."""
        bucket, key = _place(path)
        held, end = self._buckets.get(bucket, b""), 0
        while (start := held.find(key, end)) >= 0:
            end = start + _KEY_BYTES + _NUMBER_BYTES
            yield int.from_bytes(held[end - _NUMBER_BYTES : end])

    def __contains__(self, path: object) -> bool:
        bucket, key = _place(str(path))
        return key in self._buckets.get(bucket, b"")

    def __len__(self) -> int:
        return self._count

    def _put(self, bucket: int, key: bytes, number: int) -> None:
        self._buckets[bucket] += key + number.to_bytes(_NUMBER_BYTES)
        self._count += 1


def _place(path: str) -> tuple[int, bytes]:
    key = hashlib.blake2s(path.encode(errors="surrogatepass"), digest_size=_KEY_BYTES).digest()
    return int.from_bytes(key[:2]) % _BUCKETS, key


def spooled_entries(entries: Iterable[Entry] = ()) -> SpooledList[Entry]:
    return SpooledList[Entry](lambda entry: marshal.dumps(tuple(entry)), _entry).extend(entries)


def _entry(data: bytes) -> Entry:
    return Entry(*marshal.loads(data))
