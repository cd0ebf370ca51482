"""Gives textures names that say what they are, in place of their digests."""

from cityloom.exporters.hierarchy.labels import plain_word
from cityloom.exporters.request import file_stem

_DIGEST = 8


class TextureNames:
    """A result does not keep its images' own names, so each is named after the first material that uses it.

    With `keeps_digest` a name ends in a few digits of that. Then exports that share a folder never disagree on a file.
    """

    def __init__(self, keeps_digest: bool) -> None:
        self._keeps_digest = keeps_digest
        self._names: dict[str, str] = {}
        #: By a new path, the one in the result.
        self.stored: dict[str, str] = {}

    def of(self, path: str, material: str, use: str) -> str:
        if path not in self._names:
            digest, _, ending = path.rpartition("-")[2].partition(".")
            stem = file_stem(plain_word(material if use == "color" else f"{material} {use}").lower())
            name = f"textures/{stem}.{ending}"
            if self._keeps_digest or name in self.stored:
                name = f"textures/{stem}-{digest[:_DIGEST]}.{ending}"
            if name in self.stored:
                name = f"textures/{stem}-{digest}.{ending}"
            self._names[path], self.stored[name] = name, path
        return self._names[path]
