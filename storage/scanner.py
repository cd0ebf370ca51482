"""A manifest read a shard at a time, since a large city's would take gigabytes as objects.

ijson cannot do this job: its C parser refuses a seed from 2**63, and it is four times slower at giving both the shards
and the other keys in one pass. Here the standard library parses each value, and only the commas between them are ours.
"""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

_DECODER = json.JSONDecoder()


def scan_manifest(pieces: Iterable[bytes], as_text: bool = False) -> Iterator[tuple[str, Any]]:
    """Each top-level key with its value. The lists "shards" and "files" are iterators, to be used before the next key.

    With `as_text`, those give each entry's JSON. Raises ValueError unless the pieces are a JSON object.
    """
    text = JsonText(pieces)
    for key in text.members():
        if key in ("shards", "files") and text.peek() == "[":
            entries = (text.source() if as_text else text.value() for _ in text.entries("[", "]"))
            yield key, entries
            for _ in entries:
                pass
        else:
            yield key, text.value()
    text.finish()


def _decoded(pieces: Iterable[bytes]) -> Iterator[str]:
    """In any encoding that `json.loads` takes, since an editor may have saved the file."""
    rest, first = iter(pieces), b""
    for piece in rest:
        if len(first := first + piece) >= 4:
            break
    yield from codecs.iterdecode(chain([first], rest), json.detect_encoding(first))


class JsonText:
    """JSON, of which little more than the value being read is held."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = _decoded(pieces)
        self._held, self._start, self._at = "", 0, 0

    def members(self) -> Iterator[str]:
        """Stop before each value of an object."""
        for _ in self.entries("{", "}"):
            if not isinstance(key := self.value(), str):
                raise ValueError("a key is not text")
            self.take(":")
            yield key

    def source(self) -> str:
        """The next value, as it is written."""
        self.value()
        return self._held[self._start : self._at]

    def finish(self) -> None:
        if any(piece.strip() for piece in chain([self._held[self._at :]], self._pieces)):
            raise ValueError("something follows the JSON")

    def entries(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each entry of an array or an object."""
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        yield
        while self.take("," + closing) == ",":
            yield

    def take(self, allowed: str) -> str:
        if (mark := self.peek()) not in allowed:
            raise ValueError(f"expected one of {allowed!r}, not {mark!r}")
        self._at += 1
        return mark

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._held, self._at)
            except json.JSONDecodeError:
                pass
            else:
                # A number may go on in the next piece.
                if self._held[end : end + 1] not in "+-.eE":
                    self._start, self._at = self._at, end
                    return value
            self._read_more()

    def peek(self) -> str:
        while True:
            if self._at == len(self._held):
                self._read_more()
            if not self._held[self._at].isspace():
                return self._held[self._at]
            self._at += 1

    def _read_more(self) -> None:
        """At least double what is held, so that a long value is not tried once for each of its pieces."""
        rest = self._held[self._at :]
        self._held, self._at = rest, 0
        for piece in self._pieces:
            self._held += piece
            if len(self._held) > 2 * len(rest):
                break
        if len(self._held) == len(rest):
            raise ValueError("the JSON is damaged or cut short")
