"""The models and images of one job, each read once."""

from collections.abc import Callable
from typing import TypeVar

from cityloom import limits
from cityloom.assets.files import AssetError, Files
from cityloom.assets.material import Texture
from cityloom.assets.model import Model

_Asset = TypeVar("_Asset")


class Shelf:
    """Finds each file beside the grammar that names it."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._models: dict[tuple[str, str], Model] = {}
        self._images: dict[tuple[str, str], Texture] = {}

    def model(self, grammar: str, name: str) -> Model:
        from cityloom.assets.readers import read_model  # few jobs need the readers, which are slow to import

        return self._fetch(self._models, read_model, grammar, name)

    def image(self, grammar: str, name: str) -> Texture:
        from cityloom.assets.images import read_image

        return self._fetch(self._images, read_image, grammar, name)

    def _fetch(
        self, known: dict[tuple[str, str], _Asset], read: Callable[[str, Files], _Asset], grammar: str, name: str
    ) -> _Asset:
        if (grammar, name) not in known:
            if len(self._models) + len(self._images) >= limits.ASSETS:
                raise AssetError(f"a job may read at most {limits.ASSETS} models and images")
            known[grammar, name] = read(name, self._files.beside(grammar))
        return known[grammar, name]
