"""The table that gives the ground its heights."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from cityloom.base import limits
from cityloom.spec.sources import FilePath, SourceTable
from cityloom.spec.suffixes import table_for
from cityloom.spec.towns import Metres, Town
from cityloom.spec.values import KeyedError, Table


class Terrain(Table):
    """The heights of the ground. Where its files overlap, the first counts."""

    path: FilePath | Annotated[list[FilePath], Field(min_length=1, max_length=limits.TERRAIN_FILES)] | None = None
    relief: Annotated[Metres, Field(ge=0, le=limits.RELIEF_METRES)] | None = None

    @property
    def paths(self) -> list[str]:
        return [self.path] if isinstance(self.path, str) else self.path or []

    @property
    def is_picture(self) -> bool:
        """Whether a town reads its file as one. A TIFF can be either."""
        return bool(self.paths) and (self.relief is not None or table_for(self.paths[0]) != "terrain")

    @property
    def range(self) -> float:
        """The metres between a picture's darkest and its brightest."""
        return 30.0 if self.relief is None else self.relief

    def path_for(self, names: Sequence[str]) -> str | list[str]:
        """What `path` says once its files have these names."""
        return names[0] if isinstance(self.path, str) else list(names)

    def check_for(self, source: SourceTable, is_on_earth: bool) -> None:
        """Raise a KeyedError if the source cannot stand on it."""
        if not isinstance(source, Town):
            if self.relief is not None:
                raise KeyedError(
                    "terrain.relief", "is for an invented [town]: a real place has the heights of its path"
                )
            if not self.paths:
                raise KeyedError("terrain.path", "is required")
        elif not self.paths and self.relief is None:
            raise KeyedError("terrain", "needs a relief in metres, or the path of a grey picture")
        elif self.is_picture and any(".hgt" in path.lower() for path in self.paths):
            raise KeyedError("terrain.relief", "cannot go with real terrain, which has its own heights")
        elif self.is_picture and len(self.paths) > 1:
            raise KeyedError("terrain.path", "must be one picture, which covers the whole town")
        elif self.paths and not self.is_picture and not is_on_earth:
            problem = "is real terrain, so output.origin must say where on Earth the town lies"
            raise KeyedError("terrain.path", f"{problem}; to read a TIFF as a grey picture, give terrain.relief")
