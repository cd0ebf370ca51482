"""The models, images and fonts of one job, each read once."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import TypeVar

from cityloom.assets.conventions import Conventions
from cityloom.assets.files import AssetError, Files, Read
from cityloom.assets.font import LoadedFont
from cityloom.assets.material import Texture
from cityloom.assets.model import LoadedModel
from cityloom.assets.standins import stand_in
from cityloom.base import limits

_Asset = TypeVar("_Asset")


class AssetCache:
    """Finds each file beside the grammar that names it."""

    def __init__(self, files: Files) -> None:
        self._files = files
        #: The files that were read for them.
        self.reads: list[Read] = []
        self._models: dict[Hashable, LoadedModel] = {}
        self._images: dict[Hashable, Texture] = {}
        self._fonts: dict[Hashable, LoadedFont] = {}
        #: A model that was read, as a simpler version of another.
        self.stand_in = cache(stand_in)

    def model(self, grammar: str, name: str, frame: Conventions) -> LoadedModel:
        from cityloom.assets.readers import read_model  # few jobs need the readers, which are slow to import

        return self._fetch(self._models, (grammar, name, frame), lambda: read_model(name, self._beside(grammar), frame))

    def image(self, grammar: str, name: str) -> Texture:
        from cityloom.assets.images import read_image

        return self._fetch(self._images, (grammar, name), lambda: read_image(name, self._beside(grammar)))

    def font(self, grammar: str, name: str) -> LoadedFont:
        from cityloom.assets.font_file import read_font

        return self._fetch(self._fonts, (grammar, name), lambda: read_font(name, self._beside(grammar)))

    def _beside(self, grammar: str) -> Files:
        files = self._files.beside(grammar)
        files.reads = self.reads
        return files

    def _fetch(self, known: dict[Hashable, _Asset], key: Hashable, read: Callable[[], _Asset]) -> _Asset:
        if key not in known:
            if len(self._models) + len(self._images) + len(self._fonts) >= limits.ASSETS:
                raise AssetError(f"a job may read at most {limits.ASSETS} models, images and fonts")
            known[key] = read()
        return known[key]
